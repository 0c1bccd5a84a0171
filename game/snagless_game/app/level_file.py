"""Where a level comes from: a path or a shipped name, and whether it has changed on disk."""

import os
from dataclasses import dataclass, field, replace
from importlib.resources import files
from pathlib import Path

from snagless_game import formats
from snagless_game.formats.maps.overrides import Hints
from snagless_game.formats.source import suggest
from snagless_game.level import Level, LevelError

SHIPPED_FOLDER = Path(str(files("snagless_game.levels")))
POLL_SECONDS = 0.1

Stamp = tuple[int, ...] | None


@dataclass(frozen=True)
class LevelFile:
    path: Path
    level_id: str | None = None
    hints: Hints = field(default_factory=Hints)

    def load(self) -> Level:
        return formats.load(self.path, self.level_id, self.hints)

    def neighbour(self, level_id: str, step: int) -> "LevelFile | None":
        """The level before or after this one, among the shipped ones or within its own file."""
        if self in (row := shipped()):
            index = row.index(self)
        else:
            ids = formats.level_ids(self.path)
            row = [replace(self, level_id=other) for other in ids]
            index = ids.index(level_id) if level_id in ids else 0
        return row[(index + step) % len(row)] if len(row) > 1 else None


def shipped() -> list[LevelFile]:
    return [LevelFile(path) for path in sorted(SHIPPED_FOLDER.glob("*.txt"))]


def campaign() -> list[LevelFile]:
    """The numbered levels, in order."""
    return [file for file in shipped() if file.path.stem[0].isdigit()]


def locate(name: str, suffix: str = ".txt") -> Path:
    """The file of that name, or else a shipped one: `1-seams`, `seams` and `1` are the same."""
    path = Path(name)
    if os.path.isfile(name) or path.name != name:  # noqa: PTH113 (Path raises on a long name)
        return path
    ours = sorted(SHIPPED_FOLDER.glob(f"*{suffix}"))
    for file in ours:
        if name in (file.name, file.stem, *file.stem.split("-", 1)):
            return file
    if path.suffix or os.path.lexists(name):
        return path
    advice = suggest(name, [file.stem for file in ours])
    raise LevelError(name, f"there is no such file, and none is shipped by that name; {advice}")


class Watcher:
    """Notices that files were written, replaced or removed, once they have stopped changing."""

    def __init__(self, paths: tuple[Path, ...]) -> None:
        self._handled: dict[Path, Stamp] = {}
        self._waited = 0.0
        self.include(paths)

    def include(self, paths: tuple[Path, ...]) -> None:
        self._handled = self._latest = {path: _stamp(path) for path in paths} | self._handled

    def changed(self, seconds: float) -> bool:
        self._waited += seconds
        if self._waited < POLL_SECONDS:
            return False
        self._waited, before, self._latest = 0.0, self._latest, {p: _stamp(p) for p in self._latest}
        if self._latest != before or self._latest == self._handled:
            return False
        self._handled = self._latest
        return True


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
