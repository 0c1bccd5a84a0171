"""A level being edited: its grid, and a history that holds only what each step changed."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pygame import Rect

from snagless.geometry.masks import Integers
from snagless_game.formats.source import MOVING_THINGS, check_count, check_size
from snagless_game.formats.text.reader import parse, terrain_of
from snagless_game.formats.text.writer import NAMES, grid_of, rewrite
from snagless_game.level import MAX_MOVING_THINGS, MAX_THINGS, Level, LevelError, Polygon
from snagless_game.things import THINGS
from snagless_game.tiles import EMPTY, Cells

SPAWN = NAMES.index("spawn")
LIMITS = (
    (THINGS.keys() - {"spawn"}, MAX_THINGS, "things"),
    (MOVING_THINGS, MAX_MOVING_THINGS, "crates, beetles and lift cells"),
)


class Repaint(NamedTuple):
    places: Integers  # indices into the flattened grid
    before: Cells
    after: Cells


class Reframe(NamedTuple):
    """The grid's bounds, measured from the corner that it had in the file."""

    before: Rect
    after: Rect


Step = list[Repaint | Reframe]


class Draft:
    """Refuses, with a LevelError, any change after which its text would not load."""

    def __init__(self, text: str, source: Path, polygons: tuple[Polygon, ...] = ()) -> None:
        self._text, self.source, self._polygons = text, source, polygons
        self.grid = grid_of(text)
        self.cells = terrain_of(self.grid)  # changed in place, but replaced by a resize
        self._bounds = self.area
        self._tally = np.bincount(self.grid.ravel(), minlength=len(NAMES))
        self._spawn = np.flatnonzero(self.grid == SPAWN)
        self._done: list[Step] = []
        self._undone: list[Step] = []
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
    def is_edited(self) -> bool:
        return bool(self._done)

    @property
    def version(self) -> object:
        """The very same object whenever undo and redo come back to this state."""
        return self._done[-1] if self.is_edited else self

    def text(self) -> str:
        return rewrite(self._text, self.grid, self.shift)

    def level(self) -> Level:
        right, down = self.shift
        polygons = tuple(
            replace(polygon, points=tuple((x + right, y + down) for x, y in polygon.points))
            for polygon in self._polygons
        )
        return replace(parse(self.text(), self.source), polygons=polygons)

    def paint(self, cells: Integers, code: int) -> None:
        """Set these (column, row) cells, as a part of the step that `end_step` will close."""
        inside = cells[((cells >= 0) & (cells < self.area.size)).all(axis=1)]
        places = inside[:, 1] * self.area.width + inside[:, 0]
        if code == SPAWN and len(places):
            places = places[-1:]
            self._repaint(self._spawn[self._spawn != places], EMPTY.code)
        self._repaint(places, code)

    def resize(self, area: Rect) -> None:
        """Make this part of the plane the grid, as one step."""
        if area == self.area:
            return
        check_size(self.source, *area.size)
        bounds = area.move(self._bounds.topleft)
        try:
            parse(rewrite(self._text, np.zeros(area.size[::-1], np.uint8), (-bounds.x, -bounds.y)))
        except LevelError as error:
            cause = f"that would leave a block or sign too far outside: {error.cause}"
            raise LevelError(self.source, cause) from error
        self.end_step()
        cut = np.ones(self.grid.shape, bool)
        cut[slices(area.clip(self.area))] = False
        self._repaint(np.flatnonzero(cut), EMPTY.code)
        self._record(Reframe(self._bounds, bounds))
        self.end_step()

    def end_step(self) -> None:
        self._step_is_open = False

    def undo(self) -> None:
        self.end_step()
        if self._done:
            self._undone.append(self._done.pop())
            for change in reversed(self._undone[-1]):
                self._apply(change, undoing=True)

    def redo(self) -> None:
        if self._undone:
            self._done.append(self._undone.pop())
            for change in self._done[-1]:
                self._apply(change)

    def take_changes(self) -> Integers:
        """The (column, row) of each cell that was set since the last call or resize."""
        places, self._changed = np.concatenate([np.empty(0, np.intp), *self._changed]), []
        return np.column_stack(np.divmod(places, self.area.width)[::-1])

    def _repaint(self, places: Integers, code: int) -> None:
        places = places[self.grid.take(places) != code]
        if not len(places):
            return
        change = Repaint(places, self.grid.take(places), np.full(len(places), code, np.uint8))
        tally = self._tally + _gain(change.before, change.after)
        for names, limit, what in LIMITS:
            check_count(self.source, sum(tally[NAMES.index(n)] for n in names), limit, what)
        self._record(change)

    def _record(self, change: Repaint | Reframe) -> None:
        if not self._step_is_open:
            self._done.append([])
            self._undone, self._step_is_open = [], True
        self._done[-1].append(change)
        self._apply(change)

    def _apply(self, change: Repaint | Reframe, undoing: bool = False) -> None:
        if isinstance(change, Reframe):
            self._reframe(change.before if undoing else change.after)
            return
        codes = change.before if undoing else change.after
        was = self.grid.take(change.places)
        self.grid.put(change.places, codes)
        self.cells.put(change.places, terrain_of(codes))
        self._tally += _gain(was, codes)
        spawns = np.append(self._spawn, change.places[codes == SPAWN])
        self._spawn = spawns[self.grid.take(spawns) == SPAWN]
        self._changed.append(change.places)

    def _reframe(self, bounds: Rect) -> None:
        grid, kept = np.zeros(bounds.size[::-1], np.uint8), bounds.clip(self._bounds)
        if kept:
            grid[slices(kept.move(-bounds.x, -bounds.y))] = self.grid[slices(kept.move(self.shift))]
        self.grid, self.cells, self._bounds, self._changed = grid, terrain_of(grid), bounds, []
        self._spawn = np.flatnonzero(grid == SPAWN)


def slices(area: Rect) -> tuple[slice, slice]:
    return slice(area.top, area.bottom), slice(area.left, area.right)


def _gain(before: Cells, after: Cells) -> Integers:
    return np.bincount(after, minlength=len(NAMES)) - np.bincount(before, minlength=len(NAMES))
