"""A campaign is a folder of levels, played in order. The eight caves are the folder that ships."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from snagless_game import formats
from snagless_game.app.level_file import SHIPPED_FOLDER, LevelFile, Revision, stamp_of
from snagless_game.fingerprint import layout_of
from snagless_game.level import LevelError

NO_LEVELS = "this folder holds no level: no text level, and no Tiled, LDtk or Ogmo map"

Result = TypeVar("Result")


class Listing(NamedTuple):
    """What the menus show of one level in a campaign."""

    path: Path
    name: str
    layout: str = ""  # its fingerprint
    gems: int = 0
    has_goal: bool = False
    error: str = ""  # why it cannot be read


@dataclass(frozen=True)
class Campaign:
    """The folder is listed afresh at every call, so a file added outside counts at once."""

    folder: Path
    key: str  # what its progress is saved under
    name: str
    farewell: str = "The end"

    @staticmethod
    def at(folder: Path) -> "Campaign":
        folder = Path(os.path.realpath(folder))
        if folder == Path(os.path.realpath(SHIPPED.folder)):
            return SHIPPED
        return Campaign(folder, str(folder), folder.name)

    def paths(self) -> list[Path]:
        return formats.levels_in(self.folder)

    def listings(self) -> list[Listing]:
        return [listing_of(path) for path in self.paths()]

    def key_of(self, path: Path) -> str:
        """Return the name that a level's gems are saved under."""
        return f"{self.key}/{path.name}"

    def files_from(self, name: str = "") -> list[LevelFile]:
        """Return every level, starting with the file of this name and wrapping round."""
        files = [LevelFile(path) for path in self.paths()]
        start = next((at for at, file in enumerate(files) if file.path.name == name), 0)
        return files[start:] + files[:start]

    def files_after(self, path: Path) -> list[LevelFile]:
        """Return the levels between this one and the ending, which follows the last goal."""
        paths = self.paths()
        later = paths[paths.index(here) + 1 :] if (here := self.folder / path.name) in paths else []
        while later and not ((last := listing_of(later[-1])).has_goal or last.error):
            later.pop()
        return [LevelFile(each) for each in later]


SHIPPED = Campaign(SHIPPED_FOLDER, "caves", "The eight caves", "Daylight at last")
_listings: dict[Path, tuple[dict[Path, Revision], Listing]] = {}


def listing_of(path: Path) -> Listing:
    """Read a level for the menus. It is read again only when one of its files has changed."""
    if path in _listings:
        stamps, listing = _listings[path]
        if all(stamp_of(file) == stamp for file, stamp in stamps.items()):
            return listing
    try:
        level = formats.load(path)
    except LevelError as error:
        return Listing(path, path.name, error=str(error))
    gems, goals = level.places("gem"), level.places("goal")
    listing = Listing(path, level.name, layout_of(level), len(gems), bool(goals))
    _listings[path] = {file: stamp_of(file) for file in level.files}, listing
    return listing


def first_that_opens(
    files: Iterable[LevelFile],
    open_file: Callable[[LevelFile], Result],
    warn: Callable[[str], None],
) -> Result:
    """Try each file in turn, and `warn` of the broken ones before the first that opens.

    If none opens, the error of the first is raised.
    """
    errors = []
    for file in files:
        try:
            opened = open_file(file)
        except LevelError as error:
            errors.append(error)
            continue
        for each in errors:
            warn(f"Skipped a broken level: {each}")
        return opened
    raise errors[0] if errors else LevelError("snagless", NO_LEVELS)
