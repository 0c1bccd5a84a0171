"""A folder of levels, played in order. The eight caves are the folder that ships."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from snagless_game import formats
from snagless_game.app.level_file import SHIPPED_FOLDER, LevelFile, Stamp, stamp_of
from snagless_game.fingerprint import layout_of
from snagless_game.level import LevelError


class Listing(NamedTuple):
    """What the menus show of one level in a campaign."""

    path: Path
    name: str
    layout: str = ""
    gems: int = 0
    has_goal: bool = False  # a level without one cannot be won, so the campaign passes over it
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
        """What a level's gems are saved under."""
        return f"{self.key}/{path.name}"

    def following(self, path: Path | None) -> tuple[Path | None, list[str]]:
        """The next level that can be won, and the errors of any broken ones before it.

        After None comes the first level, and after the last level comes None.
        """
        paths = self.paths()
        errors: list[str] = []
        names = [each.name for each in paths]
        start = names.index(path.name) + 1 if path and path.name in names else 0
        for listing in map(listing_of, paths[start:]):
            if listing.has_goal:
                return listing.path, errors
            if listing.error:
                errors.append(listing.error)
        return None, errors

    def start(self, name: str = "") -> tuple[LevelFile, list[str]]:
        """The level of this file name if it still opens, or else the first level.

        With it come the errors of any broken levels that were skipped.
        """
        if name and not listing_of(self.folder / name).error:
            return LevelFile(self.folder / name), []
        path, errors = self.following(None)
        if not path:  # none has a goal, but they can still be played
            listings = sorted(self.listings(), key=lambda listing: bool(listing.error))
            if not listings:
                raise LevelError(self.folder, NO_LEVELS)
            path = listings[0].path
        return LevelFile(path), errors


NO_LEVELS = "this folder holds no level: no text level, and no Tiled, LDtk or Ogmo map"
SHIPPED = Campaign(SHIPPED_FOLDER, "caves", "The eight caves", "Daylight at last")
_read: dict[Path, tuple[dict[Path, Stamp], Listing]] = {}


def listing_of(path: Path) -> Listing:
    """A level is read once, and again only when one of its files has changed."""
    if path in _read:
        stamps, listing = _read[path]
        if all(stamp_of(file) == stamp for file, stamp in stamps.items()):
            return listing
    try:
        level = formats.load(path)
    except LevelError as error:
        return Listing(path, path.name, error=str(error))
    gems, goals = level.places("gem"), level.places("goal")
    listing = Listing(path, level.name, layout_of(level), len(gems), bool(goals))
    _read[path] = {file: stamp_of(file) for file in level.files}, listing
    return listing
