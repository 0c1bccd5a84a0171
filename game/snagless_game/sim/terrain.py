"""The level's tiles as they are now: the one grid that digging, sand, fire and edits assign to."""

import gc
from collections.abc import Callable, Iterator, Mapping
from time import perf_counter
from typing import Any
from weakref import WeakMethod

import numpy as np
import pymunk
from numpy.typing import ArrayLike

from snagless import STRATEGIES, TileMap
from snagless_game.colliders import plan
from snagless_game.colliders.materials import kind_of, off_grid
from snagless_game.colliders.pieces import Collider, colliders_of
from snagless_game.level import Block, Level, LevelError, Polygon
from snagless_game.tiles import (
    EMPTY,
    KINDS,
    TILE,
    Cell,
    Cells,
    Integers,
    Kind,
    distinct,
    kind_at,
    nonzero,
)

MANY_SHAPES = 50_000  # with a body each, about 170 MB
MANY_CHANGES = 20_000  # cells; replacing a shape takes four times as long as making one

Listener = Callable[[Integers, Integers], object]  # told the rows and columns that changed
Progress = Callable[[float], None]  # told the share that is built, now and then


class Kinds(Mapping[pymunk.Shape, Kind]):
    """The kind of each of a map's shapes."""

    def __init__(self, tiles: TileMap) -> None:
        self._tiles = tiles

    def __getitem__(self, shape: pymunk.Shape) -> Kind:
        if material := self._tiles.material_of(shape):
            return kind_of(material)
        raise KeyError(shape)

    def __iter__(self) -> Iterator[pymunk.Shape]:
        return iter(self._tiles.shapes)

    def __len__(self) -> int:
        return self._tiles.counts[0]


class Terrain:
    """A level's cells, and a space that holds their shapes. The space is empty until `build`."""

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
        self.revision = 0  # goes up whenever the shapes may have changed
        self.build_seconds = 0.0  # for display; play never depends on it
        self._tiles: TileMap | None = None
        self._is_behind = False  # edits went far past the limit, so the shapes stopped following
        self._listeners: list[Callable[[], Listener | None]] = []

    @property
    def body_count(self) -> int:
        return self._tiles.counts[1] if self._tiles else 0

    @property
    def shape_count(self) -> int:
        return len(self.kinds)

    @property
    def overflow(self) -> LevelError | None:
        """The error to show if edits have made the shapes too many."""
        if self.strategy and (self._is_behind or plan.is_too_many(self.shape_count)):
            return plan.too_many_shapes(self.level, self.strategy)
        return None

    def build(self, strategy: str, progress: Progress | None = None) -> None:
        """Make the shapes for the tiles as they are now, in place of any that there were.

        The old shapes are freed once the new are known to be within the limit, and before those
        are made, so that a refusal changes nothing and a large level is never held twice. At that
        moment `progress` is told 0.
        """
        started = perf_counter()

        def on_progress(made: int, total: int) -> None:
            nonlocal started
            paused = perf_counter()  # this time is not counted as building
            if made == 0 and self._tiles:
                self._free_shapes(self._tiles)
            if progress:
                progress(made / total)
            started += perf_counter() - paused

        self._tiles = plan.tile_map(self.space, self.level, self._cells, strategy, on_progress)
        self.kinds, self.strategy = Kinds(self._tiles), strategy
        self._is_behind = False
        self.revision += 1
        self.build_seconds = perf_counter() - started

    def kind_at(self, cell: Cell) -> Kind:
        return kind_at(self.cells, *cell)

    def colliders_in(self, left: float, top: float, right: float, bottom: float) -> list[Collider]:
        """Return the shapes near an area, which is given in tiles, grouped by body."""
        if not (self._tiles and self.strategy) or self.overflow:
            return []
        area = pymunk.BB(left * TILE, top * TILE, right * TILE, bottom * TILE)
        near = self.space.bb_query(area, pymunk.ShapeFilter())
        return colliders_of(self._tiles, near, STRATEGIES[self.strategy].traces)

    def subscribe(self, listener: Listener) -> None:
        """Call a listener with the cells whose kind, damage or overlying blocks change."""
        is_method = hasattr(listener, "__func__")  # held weakly, so that its object can be freed
        self._listeners.append(WeakMethod(listener) if is_method else lambda: listener)

    def __setitem__(self, index: Any, codes: ArrayLike) -> None:
        codes = np.asarray(codes)
        if ((codes < 0) | (codes >= len(KINDS)) | (codes % 1 != 0)).any():
            raise ValueError("a cell must hold the code of a kind of tile")
        places = np.broadcast_arrays(*np.indices(self.cells.shape, sparse=True))
        rows, columns = (each[index] for each in places)
        codes = np.broadcast_to(codes, np.shape(rows))
        self._notify(*distinct(*self._assign(*map(np.ravel, (rows, columns, codes)))))

    def strike(self, cell: Cell) -> bool:
        """Take one stroke at a tile that can be dug. True if that was its last."""
        self.damage[cell] = self.damage.get(cell, 0) + 1
        if self.damage[cell] < self.kind_at(cell).strokes:
            self._notify(np.array([cell[0]]), np.array([cell[1]]))
            return False
        self[cell] = EMPTY.code
        return True

    def can_adopt(self, level: Level) -> bool:
        """Whether a level is so like this one that `adopt` is quicker than a new Terrain."""
        if level.cells.shape != self.cells.shape:
            return False
        return len(_differences(self.level.cells, level.cells, level.areas)[0]) < MANY_CHANGES

    def adopt(self, level: Level) -> None:
        """Take a level of the same size, changing only what differs from `self.level`."""
        old, self.level = self.level, level
        areas = level.areas + (old.areas if old.rooms != level.rooms else [])
        differing = _differences(old.cells, level.cells, areas)
        changed = [self._assign(*differing, level.cells[differing])]
        for before, after in (old.blocks, level.blocks), (old.polygons, level.polygons):
            if before != after:
                changed += map(self._cells_under, {*before} ^ {*after})
        if self._tiles and (old.blocks, old.polygons) != (level.blocks, level.polygons):
            self._tiles.off_grid = off_grid(level)
            self.revision += 1
        self._notify(*distinct(*np.concatenate(changed, axis=1)))

    def played_cells(self) -> tuple[Integers, Integers]:
        """Return the rows and columns of the cells that play has changed."""
        return _differences(self.cells, self.level.cells, self.level.areas)

    def reset(self) -> None:
        """Undo all digging, burning and falling."""
        damaged = np.array(list(self.damage), np.intp).reshape(-1, 2).T
        self.damage.clear()
        differing = self.played_cells()
        changed = self._assign(*differing, self.level.cells[differing])
        self._notify(*distinct(*np.concatenate([damaged, changed], axis=1)))

    def _free_shapes(self, tiles: TileMap) -> None:
        """Remove the old shapes, and free their memory at once if there are many."""
        is_large = self.shape_count > MANY_SHAPES
        tiles.remove()
        self.space.step(0)  # pymunk holds removed shapes until a step
        if is_large:  # each pymunk object is in a reference cycle
            gc.collect()

    def _assign(self, rows: Integers, columns: Integers, codes: Cells) -> tuple[Integers, Integers]:
        """Put codes in some cells, and return the rows and columns that changed."""
        before = self._cells[rows, columns]
        self._cells[rows, columns] = codes
        changed = before != self._cells[rows, columns]
        rows, columns = rows[changed], columns[changed]
        if self.damage:
            for cell in zip(rows.tolist(), columns.tolist(), strict=True):
                self.damage.pop(cell, None)
        if len(rows):
            self._update_shapes(rows, columns)
        return rows, columns

    def _update_shapes(self, rows: Integers, columns: Integers) -> None:
        """Pass changed cells on to the TileMap, unless that would make far too many shapes."""
        if not (self._tiles and self.strategy):
            return
        self.revision += 1
        if self._is_behind or plan.is_too_many(self.shape_count + len(rows)):
            self._is_behind = plan.is_far_too_intricate(self.level, self._cells, self.strategy)
            if self._is_behind:
                return
            for area in self.level.areas:  # with any edits that it has missed
                self._tiles[area] = self._cells[area]
        self._tiles[rows, columns] = self._cells[rows, columns]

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


def _differences(
    old: Cells, new: Cells, areas: list[tuple[slice, slice]]
) -> tuple[Integers, Integers]:
    """Return the rows and columns at which two grids differ, within these areas."""
    found = [np.empty((2, 0), np.intp)]
    for area in areas if old is not new else []:
        corner = [area[0].start], [area[1].start]
        found.append(np.add(nonzero(old[area] != new[area]), corner))
    rows, columns = np.concatenate(found, axis=1)
    return rows, columns
