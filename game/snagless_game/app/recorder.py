"""Records the buttons of one attempt at a level, with fingerprints to check a replay against."""

import os
from pathlib import Path

from snagless_game.app.playback import ending_of
from snagless_game.app.switches import as_flags
from snagless_game.controls import Controls
from snagless_game.escaping import printable
from snagless_game.fingerprint import layout_of
from snagless_game.formats.text import replay
from snagless_game.level import LevelError
from snagless_game.limits import MAX_TICKS
from snagless_game.saving import is_writable, write_atomically
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World


class Recorder:
    def __init__(self, path: Path) -> None:
        if path.suffix != ".replay" and os.path.lexists(path):
            raise LevelError(path, "this is not a .replay file, so it will not be recorded over")
        if not os.path.isdir(path.parent):  # noqa: PTH112 (Path raises on a long name)
            raise LevelError(path, "cannot write it: there is no such folder")
        if not (is_writable(path) and is_writable(path.parent)):
            raise LevelError(path, "cannot write it: it is read-only")
        self.path = path
        self._title = self._layout = self._ending = ""
        self._mode = Mode()
        self._held: list[Controls] = []

    def fits(self, world: World) -> bool:
        """Return False once merging, the guard or the player is switched: a replay has one mode."""
        return not self._held or world.mode == self._mode

    def note(self, world: World, controls: Controls) -> None:
        """Record the tick that has just been run. A world's first tick starts afresh."""
        if world.tick == 1:
            self._title = f"{printable(world.level.id)} {as_flags(world.mode)}"
            self._mode, self._layout, self._held = world.mode, layout_of(world.level), []
        if len(self._held) < MAX_TICKS:
            self._ending = ending_of(world)  # now, since Ctrl+C may cut the next step short
            self._held.append(controls)

    def save(self) -> None:
        if self._held:
            heading = replay.dumps_heading(self._title, self._layout, self._ending)
            write_atomically(self.path, heading + replay.dumps(self._held))

    def end_early(self) -> str:
        """Save while play goes on. Return what to tell the player."""
        try:
            self.save()
        except LevelError as error:
            return str(error)
        return f"The recording ends here, in {self.path}"
