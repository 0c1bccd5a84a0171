"""Playing a replay back, and saying where it differs from the run that was recorded."""

from pathlib import Path

from snagless_game.app import released
from snagless_game.fingerprint import layout_of
from snagless_game.formats.text import replay
from snagless_game.level import Level
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.tiles import TILE


def ending_of(world: World) -> str:
    """The fingerprint of how a run ends, if it ends now."""
    x, y = world.player.position / TILE
    return (
        f"ticks={world.tick} x={x:.2f} y={y:.2f} gems={len(world.pickups.taken)} "
        f"deaths={world.deaths} won={'yes' if world.won else 'no'}"
    )


class Playback:
    """`warnings` holds a sentence for each difference that has been found so far."""

    def __init__(self, path: Path, level: Level) -> None:
        self.stretches, self._heading = replay.read(path), replay.heading_of(path)
        self._layout = layout_of(level)
        self.warnings: list[str] = []
        if self._heading.layout not in (None, self._layout):
            self.warnings.append("The level has changed since this replay was recorded.")
        elif self._heading.strategy and not self._heading.layout:
            self.warnings.append(
                "This recording has no fingerprint, so it cannot be checked. "
                "If it is from before 0.3.0 it may stray, as the physics has changed since."
            )

    def finish(self, world: World) -> None:
        """Call after the last tick."""
        heading, ending = self._heading, ending_of(world)
        if heading.ending not in (None, ending):
            self.warnings.append(
                f"The run has strayed. It ends with {ending}, "
                f"but was recorded with {heading.ending:.100}."
            )
        # With no fingerprint, only a shipped level's past is known. A replay that was typed by hand
        # (it has no heading), or that is run with a cure switched off, need not win anyway.
        should_win = heading.is_present and world.mode == Mode()
        if should_win and not world.won and not heading.layout:
            self.warnings += [
                f"The level has changed since 0.1.0: {name} was redrawn in 0.2.0, "
                "so an older replay no longer fits it."
                for name in released.REDRAWN
                if released.LAYOUTS[name] == self._layout
            ]
