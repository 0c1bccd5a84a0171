"""A level being edited: its grid, its settings, and the history of each change to them."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pygame import Rect

from snagless_game.editor.document.items import moved
from snagless_game.formats.source import check_counts, check_size
from snagless_game.formats.spawn import find_spawn
from snagless_game.formats.text.reader import TABLE_READERS, parse, terrain_of
from snagless_game.formats.text.settings_writer import (
    GENERAL,
    MOVEMENT,
    TABLES,
    Entry,
    EntryId,
    LevelItem,
    settings_of,
    toml_values,
)
from snagless_game.formats.text.writer import NAMES, grid_of, rewrite
from snagless_game.formats.toml_table import Table
from snagless_game.level import Level, LevelError, Polygon, Thing
from snagless_game.tiles import EMPTY, KINDS, Cells, Integers

SPAWN = NAMES.index("spawn")

Shift = tuple[int, int]  # tiles to the right and down


class Repaint(NamedTuple):
    places: Integers  # indices into the flattened grid
    before: Cells
    after: Cells


class Reframe(NamedTuple):
    """A change to the grid's bounds, which are measured from the corner that it first had."""

    before: Rect
    after: Rect


class Setting(NamedTuple):
    """A change to one entry of the settings. None stands for no entry."""

    id: EntryId
    before: Entry | None
    after: Entry | None


Change = Repaint | Reframe | Setting


class Draft:
    """Raises a LevelError for any change after which its text would not load.

    Changes gather into one step of the history until `end_step` is called.
    """

    def __init__(self, text: str, source: Path, polygons: tuple[Polygon, ...] = ()) -> None:
        self._text, self.source, self.polygons = text, source, polygons
        self._level = replace(parse(text, source), polygons=polygons)
        self._stale: set[str] = set()  # the parts of `_level` that are out of date
        self.grid = grid_of(text)  # holds the codes of things as well as those of tiles
        self._settings_in_text = settings_of(self._level)
        self.settings = dict(self._settings_in_text)
        self.revision = 0  # goes up with every change, undo included
        self._numbers = count(len(self.settings))
        self._bounds = self.area
        self._tally = np.bincount(self.grid[self.grid >= len(KINDS)], minlength=len(NAMES))
        self._tables = Counter(entry_id.table for entry_id in self.settings)
        self._things = self._things_in_grid()
        self._first_version: object = text
        self.done: list[list[Change]] = []
        self.undone: list[list[Change]] = []
        self._step_is_open = False

    @property
    def area(self) -> Rect:
        return Rect((0, 0), self.grid.shape[::-1])

    @property
    def shift(self) -> Shift:
        """How far resizing has moved everything since the text was read."""
        return -self._bounds.x, -self._bounds.y

    @property
    def version(self) -> object:
        """A token that is the same object whenever undo and redo come back to this state."""
        return self.done[-1] if self.done else self._first_version

    @property
    def has_spawn(self) -> bool:
        return bool(self._tally[SPAWN])

    def items(self) -> dict[EntryId, LevelItem]:
        return {id_: entry for id_, entry in self.settings.items() if isinstance(entry, LevelItem)}

    def text(self) -> str:
        return self.snapshot()()

    def snapshot(self) -> Callable[[], str]:
        """A function that gives the text as it is now. It may be called later, on any thread."""
        old, new = self._settings_in_text, dict(self.settings)
        return partial(rewrite, self._text, self.grid.copy(), self.shift, old, new)

    def level(self) -> Level:
        """The draft as a Level, whose unchanged parts are the objects that they were.

        If the spawn has been erased, the level still has the last one.
        """
        if not self._stale:
            return self._level
        parts: dict[str, Any] = vars(self.settings[GENERAL]) | {"tuning": self.settings[MOVEMENT]}
        for table in self._stale.intersection(TABLES.values()):
            ids = sorted(entry_id for entry_id in self.settings if entry_id.table == table)
            parts[f"{table}s"] = tuple(self.settings[entry_id] for entry_id in ids)
        if "cells" in self._stale:
            parts["cells"] = terrain_of(self.grid)
        if "things" in self._stale:
            things = [self._things[place] for place in sorted(self._things)]
            parts["things"] = tuple(thing for thing in things if thing.name != "spawn")
            spawns = ((thing.x, thing.y) for thing in things if thing.name == "spawn")
            parts["spawn"] = next(spawns, self._level.spawn)
        if is_resized := "bounds" in self._stale:
            right, down = self.shift
            parts["polygons"] = tuple(
                replace(polygon, points=tuple((x + right, y + down) for x, y in polygon.points))
                for polygon in self.polygons
            )
        self._level, self._stale = replace(self._level, **parts), set()
        return self.level_to_play() if is_resized else self._level

    def level_to_play(self) -> Level:
        """The level as its text would load. It is slower: a missing spawn must be searched for."""
        level = self.level()
        if not self.has_spawn:
            spawn, _ = find_spawn(level.cells, level.blocks, level.things)
            self._level = replace(level, spawn=spawn)
        return self._level

    def paint(self, cells: Integers, codes: int | Cells) -> None:
        """Set an array of (row, column) to one code, or to one each. Painting a spawn moves it."""
        inside = ((cells >= 0) & (cells < self.grid.shape)).all(axis=1)
        places = cells[inside, 0] * self.area.width + cells[inside, 1]
        after = np.broadcast_to(codes, len(cells)).astype(np.uint8)[inside]
        if len(spawns := places[after == SPAWN]):
            old = np.flatnonzero(self.grid == SPAWN)
            self._repaint(old[old != spawns[-1]], EMPTY.code)
            kept = (after != SPAWN) | (places == spawns[-1])
            places, after = places[kept], after[kept]
        self._repaint(places, after)

    def set(self, entry_id: EntryId, entry: Entry | None) -> None:
        """Change an entry of the settings, or delete it by passing None."""
        if entry == (before := self.settings.get(entry_id)):
            return
        if isinstance(entry, LevelItem):
            table = Table(toml_values(entry), self.source, [], 1, entry_id.table)
            TABLE_READERS[entry_id.table](table, *self.area.size)
        if not before:
            self._check(self._tally, self._tables + Counter([entry_id.table]))
        self._record(Setting(entry_id, before, entry))

    def add(self, item: LevelItem) -> EntryId:
        self.set(entry_id := EntryId(TABLES[type(item)], next(self._numbers)), item)
        return entry_id

    def resize(self, area: Rect) -> None:
        """Crop or extend the grid to this area, which is measured from its present corner."""
        if area == self.area:
            return
        check_size(self.source, *area.size)
        cut = np.ones(self.grid.shape, bool)
        cut[slices(area.clip(self.area))] = False
        self._repaint(np.flatnonzero(cut), EMPTY.code)
        self._record(Reframe(self._bounds, area.move(self._bounds.topleft)))
        for entry_id, item in self.items().items():
            self._record(Setting(entry_id, item, None))  # so that one that stays put is checked too
            try:
                self.set(entry_id, moved(item, -area.x, -area.y) if any(area.topleft) else item)
            except LevelError as error:
                cause = f"that would leave a {entry_id.table} too far outside: {error.cause}"
                raise LevelError(self.source, cause) from error

    @contextmanager
    def step(self) -> Iterator[None]:
        """Make the changes inside one step of the history. If one is refused, none is made."""
        self.end_step()
        try:
            yield
        except LevelError:
            if self._step_is_open:
                self.undo()
                self.undone.clear()
            raise
        self.end_step()

    def end_step(self) -> None:
        self._step_is_open = False

    def forget_history(self) -> None:
        self._first_version, self.done, self.undone = self.version, [], []

    def undo(self) -> None:
        self.end_step()
        if self.done:
            self.undone.append(self.done.pop())
            for change in reversed(self.undone[-1]):
                self._apply(change, change.before)

    def redo(self) -> None:
        if self.undone:
            self.done.append(self.undone.pop())
            for change in self.done[-1]:
                self._apply(change, change.after)

    def _repaint(self, places: Integers, codes: int | Cells) -> None:
        before, after = self.grid.take(places), np.broadcast_to(codes, len(places))
        if (differs := before != after).any():
            change = Repaint(places[differs], before[differs], after[differs].astype(np.uint8))
            self._check(self._tally + _gain(change.before, change.after), self._tables)
            self._record(change)

    def _check(self, tally: Integers, tables: Counter[str]) -> None:
        things = Counter(dict(zip(NAMES[SPAWN + 1 :], tally[SPAWN + 1 :].tolist(), strict=True)))
        check_counts(self.source, things, tables)

    def _record(self, change: Change) -> None:
        if not self._step_is_open:
            self.done.append([])
            self.undone, self._step_is_open = [], True
        self.done[-1].append(change)
        self._apply(change, change.after)

    def _apply(self, change: Change, state: Any) -> None:
        """Bring about the change's `before` or its `after`, whichever is given as `state`."""
        self.revision += 1
        match change:
            case Repaint(places):
                self._put(places, state)
            case Reframe():
                self._reframe(state)
            case Setting(entry_id):
                if self.settings.pop(entry_id, None):
                    self._tables[entry_id.table] -= 1
                if state:
                    self._tables[entry_id.table] += 1
                    self.settings[entry_id] = state
                self._stale.add(entry_id.table)

    def _put(self, places: Integers, codes: Cells) -> None:
        was = self.grid.take(places)
        self.grid.put(places, codes)
        self._tally += _gain(was, codes)
        if (terrain_of(was) != terrain_of(codes)).any():
            self._stale.add("cells")
        for place in places[np.maximum(was, codes) >= len(KINDS)].tolist():
            self._things.pop(place, None)
            self._stale.add("things")
        self._things |= self._things_at(places[codes >= len(KINDS)])

    def _reframe(self, bounds: Rect) -> None:
        grid, kept = np.zeros(bounds.size[::-1], np.uint8), bounds.clip(self._bounds)
        if kept:
            grid[slices(kept.move(-bounds.x, -bounds.y))] = self.grid[slices(kept.move(self.shift))]
        self.grid, self._bounds = grid, bounds
        self._things = self._things_in_grid()
        self._stale |= {"cells", "things", "bounds"}

    def _things_in_grid(self) -> dict[int, Thing]:
        return self._things_at(np.flatnonzero(self.grid >= len(KINDS)))

    def _things_at(self, places: Integers) -> dict[int, Thing]:
        width = self.area.width
        return {
            place: Thing(NAMES[code], place % width + 0.5, place // width + 0.5)
            for place, code in zip(places.tolist(), self.grid.take(places).tolist(), strict=True)
        }


def minus(one: Shift, other: Shift) -> Shift:
    return one[0] - other[0], one[1] - other[1]


def slices(area: Rect) -> tuple[slice, slice]:
    """The rows and columns of an area, to index a grid with."""
    return slice(area.top, area.bottom), slice(area.left, area.right)


def _gain(before: Cells, after: Cells) -> Integers:
    """For each code, how many more cells hold it."""
    return np.bincount(after, minlength=len(NAMES)) - np.bincount(before, minlength=len(NAMES))
