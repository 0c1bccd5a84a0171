"""A level that is being edited. Each edit makes a new Version of it, which undo can return to."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pygame import Rect

from snagless_game.alignment import Shift
from snagless_game.editor.document.items import moved
from snagless_game.formats.source import check_counts, check_size
from snagless_game.formats.spawn import find_spawn
from snagless_game.formats.text.grid import NAMES, SPAWN, grid_of, terrain_of, things_of
from snagless_game.formats.text.reader import ITEM_READERS, parse, split
from snagless_game.formats.text.settings_writer import (
    GENERAL,
    MOVEMENT,
    TABLES,
    EntryId,
    LevelEntry,
    LevelItem,
    LevelSettings,
    settings_of,
    toml_values,
)
from snagless_game.formats.text.writer import rewrite
from snagless_game.formats.toml_table import Table
from snagless_game.level import Level, LevelError, Polygon
from snagless_game.limits import MAX_SETTINGS_LENGTH
from snagless_game.tiles import EMPTY, Cells, Integers

_new_numbers = count(MAX_SETTINGS_LENGTH)  # for added items; no table in a file has one so high


@dataclass(frozen=True, eq=False)
class Original:
    """The text that a draft was read from. A save rewrites this text, to keep its comments."""

    text: str
    settings: LevelSettings
    polygons: tuple[Polygon, ...]  # of another editor's map; the text cannot hold them


class Version(NamedTuple):
    """A draft at one moment. Versions share the rows that they have in common, to save memory."""

    original: Original
    rows: tuple[bytes, ...]  # the code of each cell's tile or thing
    settings: LevelSettings
    shift: Shift = (0, 0)  # how far resizing has moved the original's top left corner

    @property
    def area(self) -> Rect:
        return Rect(0, 0, len(self.rows[0]), len(self.rows))

    def grid(self) -> Cells:
        return np.frombuffer(b"".join(self.rows), np.uint8).reshape(len(self.rows), -1)

    def items(self) -> dict[EntryId, LevelItem]:
        return {id_: entry for id_, entry in self.settings.items() if isinstance(entry, LevelItem)}

    def text(self) -> str:
        original = self.original
        return rewrite(original.text, self.grid(), self.shift, original.settings, self.settings)

    def resized(self, area: Rect) -> "Version":
        """Crop or extend the grid to an area. Items keep their places among the tiles."""
        check_size("", *area.size)
        old, new = self.grid(), np.zeros((area.height, area.width), np.uint8)
        if kept := area.clip(self.area):
            new[slices(kept.move(-area.x, -area.y))] = old[slices(kept)]
        items = self.items() if area.x or area.y else {}
        items = {id_: moved(item, -area.x, -area.y) for id_, item in items.items()}
        shift = self.shift[0] - area.x, self.shift[1] - area.y
        return Version(self.original, tuple(map(bytes, new)), {**self.settings, **items}, shift)


class Draft:
    """The level as it now stands. An edit that the format does not allow raises a LevelError."""

    def __init__(self, text: str, source: Path, polygons: tuple[Polygon, ...] = ()) -> None:
        self.source, self._level = source, replace(parse(text, source), polygons=polygons)
        self.grid, settings = grid_of(split(text).rows), settings_of(self._level)
        rows = tuple(map(bytes, self.grid))
        self.version = Version(Original(text, settings, polygons), rows, settings)
        self._level_version = self.version  # the one that `_level` was made from

    @property
    def area(self) -> Rect:
        return self.version.area

    @property
    def settings(self) -> LevelSettings:
        return self.version.settings

    @property
    def has_spawn(self) -> bool:
        return SPAWN in self.grid

    def level(self) -> Level:
        """The draft as a Level. Parts that have not changed are reused, and so are their caches."""
        old, new = self._level_version, self.version
        if old is new:
            return self._level
        parts: dict[str, Any] = vars(new.settings[GENERAL]) | {"tuning": new.settings[MOVEMENT]}
        if new.settings is not old.settings:
            items = sorted(new.items().items())
            for table in TABLES.values():
                parts[f"{table}s"] = tuple(item for id_, item in items if id_.table == table)
        if new.rows is not old.rows:
            parts["cells"] = terrain_of(self.grid)
            if not np.array_equal(self.grid - parts["cells"], old.grid() - self._level.cells):
                parts["things"] = things_of(self.grid)
        if (new.original, new.shift) != (old.original, old.shift):
            right, down = new.shift
            parts["polygons"] = tuple(
                replace(polygon, points=tuple((x + right, y + down) for x, y in polygon.points))
                for polygon in new.original.polygons
            )
        level = replace(self._level, **parts)
        if self.has_spawn:
            row, column = divmod(int(np.argmax(self.grid == SPAWN)), level.width)
            spawn = column + 0.5, row + 0.5
        else:
            spawn, _ = find_spawn(level.cells, level.blocks, level.things)
        self._level, self._level_version = replace(level, spawn=spawn), new
        return self._level

    def restore(self, version: Version) -> None:
        self.version, self.grid = version, version.grid()

    def paint(self, cells: Integers, codes: int | Cells) -> None:
        """Set an array of (row, column) to one code, or to one each. Painting a spawn moves it."""
        inside = ((cells >= 0) & (cells < self.grid.shape)).all(axis=1)
        codes, cells = np.broadcast_to(codes, len(cells))[inside], cells[inside]
        grid = self.grid.copy()
        grid[tuple(cells.T)] = codes
        if SPAWN in codes:
            grid[grid == SPAWN] = EMPTY.code
            grid[tuple(cells[codes == SPAWN][-1])] = SPAWN
        if (codes > SPAWN).any():
            self._check_counts(grid, self.settings)
        if changed := np.flatnonzero((grid != self.grid).any(axis=1)).tolist():
            rows = list(self.version.rows)
            for row in changed:
                rows[row] = bytes(grid[row])
            self.version, self.grid = self.version._replace(rows=tuple(rows)), grid

    def update(self, entries: Mapping[EntryId, LevelEntry | None]) -> None:
        """Add or change entries of the settings. None deletes an item."""
        settings = {id_: entry for id_, entry in {**self.settings, **entries}.items() if entry}
        if settings == self.settings:
            return
        self._check_items(entries, self.area)
        if len(settings) > len(self.settings):
            self._check_counts(self.grid, settings)
        self.version = self.version._replace(settings=settings)

    def resize(self, area: Rect) -> None:
        """Crop or extend the grid to an area, which is measured from its present corner."""
        version = self.version.resized(area)
        self.check_fit(version)
        self.restore(version)

    def check_fit(self, version: Version) -> None:
        """Raise if resizing has left one of a version's items too far outside its grid."""
        try:
            self._check_items(version.settings, version.area)
        except LevelError as error:
            cause = f"a sign, block, light or lift would be too far outside: {error.cause}"
            raise LevelError(self.source, cause) from error

    def _check_items(self, entries: Mapping[EntryId, LevelEntry | None], area: Rect) -> None:
        """Give each item to the file's reader, which knows the range of every value."""
        for (table, _), entry in entries.items():
            if isinstance(entry, LevelItem):
                values = Table(toml_values(entry), self.source, [], 1, table)
                ITEM_READERS[table](values, *area.size)

    def _check_counts(self, grid: Cells, settings: LevelSettings) -> None:
        things = Counter(dict(zip(NAMES, np.bincount(grid[grid > SPAWN]).tolist(), strict=False)))
        check_counts(self.source, things, Counter(entry_id.table for entry_id in settings))


def new_id(item: LevelItem) -> EntryId:
    """An id under which to add the item to a draft."""
    return EntryId(TABLES[type(item)], next(_new_numbers))


def shift_between(old: Version, new: Version) -> Shift:
    """How far resizing has moved the terrain between two versions of one original."""
    return new.shift[0] - old.shift[0], new.shift[1] - old.shift[1]


def slices(area: Rect) -> tuple[slice, slice]:
    """The rows and columns of an area, to index a grid with."""
    return slice(area.top, area.bottom), slice(area.left, area.right)
