"""Where a level comes from: a path or a shipped name, and whether it has changed on disk."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

from snagless_game import formats
from snagless_game.formats import Hints
from snagless_game.formats.source import files_in, suggest
from snagless_game.level import Level, LevelError

SHIPPED_FOLDER = Path(str(files("snagless_game.levels")))
POLL_SECONDS = 0.1

Revision = tuple[int, ...] | None  # changes whenever the file does; None if there is no file


@dataclass(frozen=True)
class LevelFile:
    path: Path
    level_id: str | None = None
    hints: Hints = field(default_factory=Hints)

    @property
    def is_shipped(self) -> bool:
        return self.path.parent == SHIPPED_FOLDER

    def load(self) -> Level:
        return formats.load(self.path, self.level_id, self.hints)


def locate(name: str, suffix: str = ".txt") -> Path:
    """Find the file of that name, or else a shipped one, such as `1-seams`, `seams` or `1`."""
    path = Path(name)
    if os.path.isfile(name) or path.name != name:  # noqa: PTH113 (Path raises on a long name)
        return path
    ours = files_in(SHIPPED_FOLDER, suffix)
    for file in ours:
        if name in (file.name, file.stem, *file.stem.split("-", 1)):
            return file
    if path.suffix or os.path.lexists(name):
        return path
    advice = suggest(name, [file.stem for file in ours])
    raise LevelError(name, f"there is no such file, and none is shipped by that name; {advice}")


class Watcher:
    """Notices that files were written, replaced or removed, once they have stopped changing."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._handled: dict[Path, Revision] = {}  # as they were when a change was last reported
        self._waited = 0.0
        self.include(paths)

    def include(self, paths: Iterable[Path]) -> None:
        self._handled = self._latest = {path: stamp_of(path) for path in paths} | self._handled

    def changed(self, seconds: float) -> bool:
        """Return True once for each change. Call it every frame, with the frame's length."""
        self._waited += seconds
        if self._waited < POLL_SECONDS:
            return False
        self._waited, before = 0.0, self._latest
        self._latest = {path: stamp_of(path) for path in before}
        if self._latest != before or self._latest == self._handled:
            return False
        self._handled = self._latest
        return True


def stamp_of(path: Path) -> Revision:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
