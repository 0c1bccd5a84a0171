"""The level's tiles as they are now: the one grid that digging, sand, fire and edits assign to."""

from collections.abc import Callable, Mapping
from time import perf_counter
from typing import Any
from weakref import WeakMethod

import numpy as np
import pymunk
from numpy.typing import ArrayLike

from snagless.geometry.cells import assign, distinct, nonzero
from snagless.geometry.masks import Integers
from snagless_game.colliders.layers import TooManyShapesError
from snagless_game.colliders.level_grid import Area
from snagless_game.colliders.pieces import SPIKE_BASE, Collider
from snagless_game.colliders.plan import too_many_shapes
from snagless_game.level import Block, Level, LevelError, Polygon
from snagless_game.sim.grid import Cell
from snagless_game.sim.level_map import LevelMap, Progress
from snagless_game.tiles import EMPTY, KINDS, Cells, Kind, kind_at

Listener = Callable[[Integers, Integers], object]  # told the rows and columns that changed


class Terrain:
    """Until it is built, it is only a grid, and its space is empty."""

    def __init__(self, level: Level) -> None:
        self.level = level
        self._cells = np.zeros(level.cells.shape, np.uint8)
        for area in level.areas:
            self._cells[area] = level.cells[area]
        self.cells = self._cells.view()
        self.cells.flags.writeable = False
        self.damage: dict[Cell, int] = {}
        self.space = pymunk.Space()
        self.kinds: Mapping[pymunk.Shape, Kind] = {}
        self.strategy: str | None = None
        self.revision = 0  # goes up whenever a shape comes or goes
        self.build_seconds = 0.0  # for display; play never depends on it
        self._map: LevelMap | None = None
        self._listeners: list[Callable[[], Listener | None]] = []

    @property
    def body_count(self) -> int:
        return self._map.body_count if self._map else 0

    @property
    def shape_count(self) -> int:
        return len(self.kinds)

    @property
    def overflow(self) -> LevelError | None:
        """Why the shapes have stopped following the cells, if edits have made them too many."""
        if self.strategy and self._map and self._map.overflows:
            return too_many_shapes(self.level, self.strategy)
        return None

    def build(self, strategy: str, progress: Progress | None = None) -> None:
        """Replace the space with a new one that holds today's tiles."""
        started = perf_counter()
        try:
            self._map = LevelMap(self.level, self._cells, strategy, progress)
        except TooManyShapesError:
            raise too_many_shapes(self.level, strategy) from None
        self.space, self.kinds, self.strategy = self._map.space, self._map.kinds, strategy
        self.revision += 1
        self.build_seconds = perf_counter() - started

    def kind_at(self, cell: Cell) -> Kind:
        return kind_at(self.cells, *cell)

    def colliders_in(self, left: float, top: float, right: float, bottom: float) -> list[Collider]:
        """The bodies near an area, in tiles, each with only its shapes that are near it."""
        area = left, top - SPIKE_BASE, right, bottom
        return self._map.colliders_in(area) if self._map else []

    def subscribe(self, listener: Listener) -> None:
        """Have it told of each cell whose kind, damage or overlying blocks change."""
        is_method = hasattr(listener, "__func__")
        self._listeners.append(WeakMethod(listener) if is_method else lambda: listener)

    def __setitem__(self, index: Any, codes: ArrayLike) -> None:
        codes = np.asarray(codes)
        if ((codes < 0) | (codes >= len(KINDS))).any():
            raise ValueError("a cell must hold the code of a kind of tile")
        self._notify(*self._assign(index, codes))

    def strike(self, cell: Cell) -> bool:
        """Take one stroke at a tile that can be dug. True if that was its last."""
        self.damage[cell] = self.damage.get(cell, 0) + 1
        if self.damage[cell] < self.kind_at(cell).strokes:
            self._notify(np.array([cell[1]]), np.array([cell[0]]))
            return False
        self[cell[1], cell[0]] = EMPTY.code
        return True

    def adopt(self, level: Level) -> None:
        """Take a level of the same size, changing only what differs from `self.level`."""
        old, self.level = self.level, level
        areas = level.areas + (old.areas if old.rooms != level.rooms else [])
        differing = _differences(old.cells, level.cells, areas)
        changed = [self._assign(differing, level.cells[differing])]
        for before, after in (old.blocks, level.blocks), (old.polygons, level.polygons):
            if before != after:
                changed += map(self._cells_under, {*before} ^ {*after})
        self._notify(*distinct(*np.concatenate(changed, axis=1)))

    def played_cells(self) -> tuple[Integers, Integers]:
        """The rows and columns that are no longer as the level has them."""
        return _differences(self.cells, self.level.cells, self.level.areas)

    def reset(self) -> None:
        """Undo all digging, burning and falling."""
        damaged = np.array(list(self.damage), np.intp).reshape(-1, 2).T[::-1]
        self.damage.clear()
        differing = self.played_cells()
        changed = self._assign(differing, self.level.cells[differing])
        self._notify(*distinct(*np.concatenate([damaged, changed], axis=1)))

    def _assign(self, index: Any, codes: ArrayLike) -> tuple[Integers, Integers]:
        rows, columns = assign(self._cells, index, codes)
        if self.damage:
            for cell in zip(columns.tolist(), rows.tolist(), strict=True):
                self.damage.pop(cell, None)
        if self._map and self._map.follow(self.level, rows, columns):
            self.revision += 1
        return rows, columns

    def _notify(self, rows: Integers, columns: Integers) -> None:
        self._listeners = [reference for reference in self._listeners if reference()]
        for reference in self._listeners:
            if len(rows) and (listener := reference()):
                listener(rows, columns)

    def _cells_under(self, part: Block | Polygon) -> tuple[Integers, Integers]:
        if isinstance(part, Block):
            points = np.array([(part.x, part.y), (part.x + part.width, part.y + part.height)])
        else:
            points = np.array(part.points)
        last = self.level.width - 1, self.level.height - 1
        left, top = points.min(axis=0).clip(0, last).astype(int)
        right, bottom = points.max(axis=0).clip(0, last).astype(int)
        rows, columns = np.mgrid[top : bottom + 1, left : right + 1]
        return rows.ravel(), columns.ravel()


def _differences(old: Cells, new: Cells, areas: list[Area]) -> tuple[Integers, Integers]:
    """The rows and columns at which two grids differ, within these areas."""
    found = [np.empty((2, 0), np.intp)]
    for area in areas if old is not new else []:
        corner = [area[0].start], [area[1].start]
        found.append(np.add(nonzero(old[area] != new[area]), corner))
    rows, columns = np.concatenate(found, axis=1)
    return rows, columns
