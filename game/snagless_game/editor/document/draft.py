"""A level being edited: its grid, its settings, and a history of what each step changed."""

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
from snagless_game.formats.source import MOVING_THINGS, check_count, check_size
from snagless_game.formats.spawn import find_spawn
from snagless_game.formats.text.reader import MAX_BLOCKS, TABLE_READERS, parse, terrain_of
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
from snagless_game.level import MAX_MOVING_THINGS, MAX_THINGS, Level, LevelError, Polygon, Thing
from snagless_game.things import THINGS
from snagless_game.tiles import EMPTY, KINDS, Cells, Integers

SPAWN = NAMES.index("spawn")
LIMITS = (  # the names in the grid and the table that count together, their limit, and its name
    (THINGS.keys() - {"spawn"}, "light", MAX_THINGS, "things"),
    (MOVING_THINGS, "lift", MAX_MOVING_THINGS, "crates, beetles and lift cells"),
    ((), "block", MAX_BLOCKS, "blocks"),
)


class Repaint(NamedTuple):
    places: Integers  # indices into the flattened grid
    before: Cells
    after: Cells


class Reframe(NamedTuple):
    """The grid's bounds, measured from the corner that it had in the file."""

    before: Rect
    after: Rect


class Setting(NamedTuple):
    """One entry of the settings. None where it is absent."""

    key: EntryId
    before: Entry | None
    after: Entry | None


Change = Repaint | Reframe | Setting


class Draft:
    """Refuses, with a LevelError, any change after which its text would not load.

    Changes gather in one step of the history until `end_step`.
    """

    def __init__(self, text: str, source: Path, polygons: tuple[Polygon, ...] = ()) -> None:
        self._text, self.source, self._polygons = text, source, polygons
        self._level = replace(parse(text, source), polygons=polygons)
        self._stale: set[str] = set()  # the parts of `_level` that no longer hold
        self.grid = grid_of(text)
        self.cells = self._level.cells.copy()  # changed in place, but replaced by a resize
        self._settings_in_text = settings_of(self._level)
        self.settings = dict(self._settings_in_text)
        self.revision = 0  # goes up with every change, undo included
        self._numbers = count(len(self.settings))
        self._bounds = self.area
        self._tally = np.bincount(self.grid[self.grid >= len(KINDS)], minlength=len(NAMES))
        self._tables = Counter(key.table for key in self.settings)
        self._things = self._things_in_grid()
        self._done: list[list[Change]] = []
        self._undone: list[list[Change]] = []
        self._step_is_open = False
        self._changed: list[Integers] = []

    @property
    def area(self) -> Rect:
        return Rect((0, 0), self.grid.shape[::-1])

    @property
    def shift(self) -> tuple[int, int]:
        """How far resizing has moved everything from where the file had it."""
        return -self._bounds.x, -self._bounds.y

    @property
    def version(self) -> object:
        """The very same object whenever undo and redo come back to this state."""
        return self._done[-1] if self._done else self._text

    @property
    def has_spawn(self) -> bool:
        return bool(self._tally[SPAWN])

    def items(self) -> dict[EntryId, LevelItem]:
        return {key: entry for key, entry in self.settings.items() if isinstance(entry, LevelItem)}

    def text(self) -> str:
        return self.snapshot()()

    def snapshot(self) -> Callable[[], str]:
        """Gives today's text whenever it is called, on any thread."""
        old, new = self._settings_in_text, dict(self.settings)
        return partial(rewrite, self._text, self.grid.copy(), self.shift, old, new)

    def level(self) -> Level:
        """Each part that has not changed is the object it was. An erased spawn lingers."""
        if not self._stale:
            return self._level
        parts: dict[str, Any] = vars(self.settings[GENERAL]) | {"tuning": self.settings[MOVEMENT]}
        for table in self._stale.intersection(TABLES.values()):
            keys = sorted(key for key in self.settings if key.table == table)
            parts[f"{table}s"] = tuple(self.settings[key] for key in keys)
        if "cells" in self._stale:
            parts["cells"] = self.cells.copy()
        if "things" in self._stale:
            things = [self._things[place] for place in sorted(self._things)]
            parts["things"] = tuple(thing for thing in things if thing.name != "spawn")
            spawns = ((thing.x, thing.y) for thing in things if thing.name == "spawn")
            parts["spawn"] = next(spawns, self._level.spawn)
        if "bounds" in self._stale:
            right, down = self.shift
            parts["polygons"] = tuple(
                replace(polygon, points=tuple((x + right, y + down) for x, y in polygon.points))
                for polygon in self._polygons
            )
        self._level, is_resized = replace(self._level, **parts), "bounds" in self._stale
        self._stale = set()
        return self.level_to_play() if is_resized else self._level

    def level_to_play(self) -> Level:
        """What the text would load as. Finding a place for a missing spawn takes time."""
        level = self.level()
        if not self.has_spawn:
            spawn, _ = find_spawn(level.cells, level.blocks, level.things)
            self._level = replace(level, spawn=spawn)
        return self._level

    def paint(self, cells: Integers, codes: int | Cells) -> None:
        """Set these (column, row) cells, to one code or to one each. The spawn moves."""
        inside = ((cells >= 0) & (cells < self.area.size)).all(axis=1)
        places = cells[inside, 1] * self.area.width + cells[inside, 0]
        after = np.broadcast_to(codes, len(cells)).astype(np.uint8)[inside]
        if len(spawns := places[after == SPAWN]):
            old = np.flatnonzero(self.grid == SPAWN)
            self._repaint(old[old != spawns[-1]], EMPTY.code)
            kept = (after != SPAWN) | (places == spawns[-1])
            places, after = places[kept], after[kept]
        self._repaint(places, after)

    def set(self, key: EntryId, entry: Entry | None) -> None:
        """Change an entry of the settings, or with None delete it."""
        if entry == (before := self.settings.get(key)):
            return
        if isinstance(entry, LevelItem):
            table = Table(toml_values(entry), self.source, [], 1, key.table)
            TABLE_READERS[key.table](table, *self.area.size)
        if not before:
            self._check_counts(self._tally, self._tables + Counter([key.table]))
        self._record(Setting(key, before, entry))

    def add(self, item: LevelItem) -> EntryId:
        self.set(key := EntryId(TABLES[type(item)], next(self._numbers)), item)
        return key

    def resize(self, area: Rect) -> None:
        """Make this part of the plane the grid."""
        if area == self.area:
            return
        check_size(self.source, *area.size)
        cut = np.ones(self.grid.shape, bool)
        cut[slices(area.clip(self.area))] = False
        self._repaint(np.flatnonzero(cut), EMPTY.code)
        self._record(Reframe(self._bounds, area.move(self._bounds.topleft)))
        for key, item in self.items().items():
            self._record(Setting(key, item, None))  # so that one that stays put is checked too
            try:
                self.set(key, moved(item, -area.x, -area.y) if any(area.topleft) else item)
            except LevelError as error:
                cause = f"that would leave a {key.table} too far outside: {error.cause}"
                raise LevelError(self.source, cause) from error

    @contextmanager
    def step(self) -> Iterator[None]:
        """A step of its own, which is made whole or not at all."""
        self.end_step()
        try:
            yield
        except LevelError:
            if self._step_is_open:
                self.undo()
                self._undone.clear()
            raise
        self.end_step()

    def end_step(self) -> None:
        self._step_is_open = False

    def undo(self) -> None:
        self.end_step()
        if self._done:
            self._undone.append(self._done.pop())
            for change in reversed(self._undone[-1]):
                self._apply(change, change.before)

    def redo(self) -> None:
        if self._undone:
            self._done.append(self._undone.pop())
            for change in self._done[-1]:
                self._apply(change, change.after)

    def take_changes(self) -> Integers:
        """Where tiles changed since the last call or resize, as indices into the flattened grid."""
        places, self._changed = np.concatenate([np.empty(0, np.intp), *self._changed]), []
        return places

    def _repaint(self, places: Integers, codes: int | Cells) -> None:
        before, after = self.grid.take(places), np.broadcast_to(codes, len(places))
        if (differs := before != after).any():
            change = Repaint(places[differs], before[differs], after[differs].astype(np.uint8))
            self._check_counts(self._tally + _gain(change.before, change.after), self._tables)
            self._record(change)

    def _check_counts(self, tally: Integers, tables: Counter[str]) -> None:
        for names, table, limit, what in LIMITS:
            total = tables[table] + sum(tally[NAMES.index(name)] for name in names)
            check_count(self.source, total, limit, what)

    def _record(self, change: Change) -> None:
        if not self._step_is_open:
            self._done.append([])
            self._undone, self._step_is_open = [], True
        self._done[-1].append(change)
        self._apply(change, change.after)

    def _apply(self, change: Change, state: Any) -> None:
        """`state` is the change's `before` or `after`."""
        self.revision += 1
        match change:
            case Repaint(places):
                self._put(places, state)
            case Reframe():
                self._reframe(state)
            case Setting(key):
                self._tables[key.table] += bool(state) - bool(self.settings.pop(key, None))
                self.settings |= {key: state} if state else {}
                self._stale.add(key.table)

    def _put(self, places: Integers, codes: Cells) -> None:
        was, tiles = self.grid.take(places), terrain_of(codes)
        self.grid.put(places, codes)
        self._tally += _gain(was, codes)
        if len(retiled := places[self.cells.take(places) != tiles]):
            self.cells.put(places, tiles)
            self._changed.append(retiled)
            self._stale.add("cells")
        for place in places[np.maximum(was, codes) >= len(KINDS)].tolist():
            self._things.pop(place, None)
            self._stale.add("things")
        self._things |= self._things_at(places[codes >= len(KINDS)])

    def _reframe(self, bounds: Rect) -> None:
        grid, kept = np.zeros(bounds.size[::-1], np.uint8), bounds.clip(self._bounds)
        if kept:
            grid[slices(kept.move(-bounds.x, -bounds.y))] = self.grid[slices(kept.move(self.shift))]
        self.grid, self.cells, self._bounds, self._changed = grid, terrain_of(grid), bounds, []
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


def slices(area: Rect) -> tuple[slice, slice]:
    return slice(area.top, area.bottom), slice(area.left, area.right)


def _gain(before: Cells, after: Cells) -> Integers:
    return np.bincount(after, minlength=len(NAMES)) - np.bincount(before, minlength=len(NAMES))
