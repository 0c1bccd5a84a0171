"""`--record`: the buttons of one attempt at one level."""

import os
from pathlib import Path

from snagless_game.app.switches import as_flags
from snagless_game.controls import Controls
from snagless_game.escaping import printable
from snagless_game.formats.text import replay
from snagless_game.level import LevelError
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
        self._heading, self._mode = "", Mode()
        self._held: list[Controls] = []

    def fits(self, world: World) -> bool:
        """False once the world has been switched, since a replay names one mode."""
        return not self._held or world.mode == self._mode

    def note(self, world: World, controls: Controls) -> None:
        """Call before each step. A world at its first tick starts the recording afresh."""
        if not world.tick:
            self._mode, self._held = world.mode, []
            self._heading = f"; {printable(world.level.id)} {as_flags(world.mode)}\n"
        if len(self._held) < replay.MAX_TICKS:
            self._held.append(controls)

    def save(self) -> None:
        if self._held:
            write_atomically(self.path, self._heading + replay.dumps(self._held))

    def end_early(self) -> str:
        """Save while play goes on. Returns what to tell the player."""
        try:
            self.save()
        except LevelError as error:
            return str(error)
        return f"The recording ends here, in {self.path}"
