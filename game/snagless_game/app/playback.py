"""Playing a replay back, and saying where it differs from the run that was recorded."""

from collections.abc import Callable, Iterator
from pathlib import Path

from snagless_game.app import released
from snagless_game.controls import Controls
from snagless_game.fingerprint import layout_of
from snagless_game.formats.text import replay
from snagless_game.level import Level
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.tiles import TILE


def ending_of(world: World) -> str:
    """Return the fingerprint of how a run ends, if it ends now."""
    x, y = world.player.position / TILE
    return (
        f"ticks={world.tick} x={x:.2f} y={y:.2f} gems={len(world.pickups.taken)} "
        f"deaths={world.deaths} won={'yes' if world.won else 'no'}"
    )


class Playback:
    """A replay of one level. Each `warn` is given a sentence for each difference that is found."""

    def __init__(self, path: Path, level: Level) -> None:
        self.stretches, self._heading = replay.read(path), replay.heading_of(path)
        self._layout = layout_of(level)

    def check_level(self, warn: Callable[[str], None]) -> None:
        if self._heading.layout not in (None, self._layout):
            warn("The level has changed since this replay was recorded.")
        elif self._heading.strategy and not self._heading.layout:
            warn("This recording has no fingerprint. If it is from before 0.3.0, it may stray.")

    def script(self, world: World, warn: Callable[[str], None]) -> Iterator[Controls]:
        """Check the level, yield the buttons for each tick, and then check how the run ended."""
        self.check_level(warn)
        yield from replay.per_tick(self.stretches)
        heading, ending = self._heading, ending_of(world)
        if heading.ending not in (None, ending):
            recorded = f"{heading.ending:.100}"
            warn(f"The run has strayed. It ends with {ending}, but was recorded with {recorded}.")
        # With no fingerprint, a loss on a level that was redrawn is the only sign. A replay that
        # was typed (it has no heading), or is run with a cure switched off, need not win anyway.
        should_win = heading.strategy or (heading.is_present and world.mode == Mode())
        redrawn = {released.LAYOUTS[name]: name for name in released.REDRAWN}.get(self._layout)
        if redrawn and should_win and not (world.won or heading.layout):
            warn(
                f"The level has changed since 0.1.0: {redrawn} was redrawn in 0.2.0, "
                "so an older replay no longer fits it."
            )
