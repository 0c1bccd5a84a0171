"""The level's tiles as they are now, and the static bodies that stand for them."""

from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any, TypeVar
from weakref import WeakMethod

import numpy as np
import pymunk
from numpy.typing import ArrayLike

from snagless.geometry.masks import Integers
from snagless_game.colliders import statics
from snagless_game.colliders.pieces import Collider
from snagless_game.colliders.plan import colliders, tile_collider
from snagless_game.level import Block, Level, LevelError, Polygon
from snagless_game.sim.grid import Cell
from snagless_game.sim.roles import Role, mark
from snagless_game.tiles import EMPTY, KINDS, TILE, Cells, Grouping, Kind, where

Progress = Callable[[float], None]  # told the share that is built, now and then
Listener = Callable[[Integers, Integers], object]  # told the rows and columns that changed
Item = TypeVar("Item")

FRICTION = 0.6  # between a crate and firm ground; the player has none
HEADROOM = 8 * TILE  # above the level, so that a jump from its top row is not cut short
ITEMS_PER_REPORT = 500


class Terrain:
    def __init__(self, level: Level, cells: Cells | None = None) -> None:
        self.level = level
        self._cells = (level.cells if cells is None else cells).copy()
        self.cells = self._cells.view()
        self.cells.flags.writeable = False
        self.strategy: str | None = None  # None until it is built
        self.revision = 0  # goes up whenever a shape comes or goes
        self.overflow: LevelError | None = None  # why it has no shapes, if it needs too many
        self._listeners: list[Callable[[], Listener | None]] = []
        self._bodies: dict[Collider, pymunk.Body] = {}
        self.damage: dict[Cell, int] = {}
        self.changes: list[Cell] = []  # only grows: each reader keeps its own place in it
        self.kinds: dict[pymunk.Shape, Kind] = {}
        self.build_seconds = 0.0  # for display; play never depends on it
        self.space = pymunk.Space()

    @property
    def body_count(self) -> int:
        return len(self._bodies)

    @property
    def shape_count(self) -> int:
        return len(self.kinds)

    def build(self, strategy: str, progress: Progress | None = None) -> None:
        """Replace the space with a new one that holds today's tiles."""
        started = perf_counter()
        wanted = colliders(self.level, strategy, self.cells)
        self.space, self.kinds, self._bodies = pymunk.Space(), {}, {}
        self.strategy, self.overflow = strategy, None
        self.revision += 1
        for collider in _reported(wanted, progress, 0.0):
            self._add_body(collider)
        for shape in _reported(statics.scattered(self.kinds), progress, 0.5):
            self.space.add(shape)
        self._enclose()
        self.build_seconds = perf_counter() - started

    def kind_at(self, cell: Cell) -> Kind:
        column, row = cell
        inside = 0 <= column < self.level.width and 0 <= row < self.level.height
        return KINDS[self.cells[row, column]] if inside else EMPTY

    def strike(self, cell: Cell) -> bool:
        """Take one stroke at a tile that can be dug. True if that was its last."""
        self.damage[cell] = self.damage.get(cell, 0) + 1
        if self.damage[cell] < self.kind_at(cell).strokes:
            self._notify(np.array([cell[1]]), np.array([cell[0]]))
            return False
        self.remove(cell)
        return True

    def remove(self, cell: Cell) -> None:
        self.place(cell, EMPTY)

    def place(self, cell: Cell, kind: Kind) -> None:
        self[cell[1], cell[0]] = kind.code

    def __setitem__(self, index: Any, codes: ArrayLike) -> None:
        before = self._cells.copy()
        self._cells[index] = codes
        rows, columns = np.nonzero(before != self._cells)
        for cell in zip(columns.tolist(), rows.tolist(), strict=True):
            self.damage.pop(cell, None)
        both = np.concatenate([before[rows, columns], self._cells[rows, columns]])
        if where(both, lambda k: k.grouping not in (Grouping.TILE, Grouping.NONE)).any():
            self._merge_again()
        elif self.strategy and not self.overflow:
            for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
                if old := before[row, column]:
                    self._remove_body(tile_collider(KINDS[old], column, row))
                if new := self._cells[row, column]:
                    self.space.add(*self._add_body(tile_collider(KINDS[new], column, row)))
            self.revision += 1
        self._notify(rows, columns)

    def subscribe(self, listener: Listener) -> None:
        """Have it told of each cell whose kind, damage or overlying blocks change."""
        bound = hasattr(listener, "__func__")
        self._listeners.append(WeakMethod(listener) if bound else lambda: listener)

    def adopt(self, level: Level) -> None:
        """Take a level of the same size, changing only what differs from `self.level`."""
        old, self.level = self.level, level
        differs = old.cells != level.cells
        self[differs] = level.cells[differs]
        if loose := {*old.blocks, *old.polygons} ^ {*level.blocks, *level.polygons}:
            self._merge_again()
            under = np.zeros_like(differs)
            for each in loose:
                under[_cells_under(each)] = True
            self._notify(*np.nonzero(under))

    def reset(self) -> None:
        """Undo all digging, burning and falling."""
        damaged = np.array(list(self.damage), np.intp).reshape(-1, 2)
        self.damage.clear()
        self._notify(damaged[:, 1], damaged[:, 0])
        self[:] = self.level.cells

    def colliders_in(self, left: float, top: float, right: float, bottom: float) -> list[Collider]:
        """The bodies that reach into an area, in tiles, each with only the shapes that do."""

        def reaches(points: tuple[tuple[float, float], ...]) -> bool:
            xs, ys = zip(*points, strict=True)
            return min(xs) <= right and max(xs) >= left and min(ys) <= bottom and max(ys) >= top

        return [
            collider._replace(shapes=shapes)
            for collider in self._bodies
            if (shapes := tuple(piece for piece in collider.shapes if reaches(piece.points)))
        ]

    def _notify(self, rows: Integers, columns: Integers) -> None:
        self.changes += zip(columns.tolist(), rows.tolist(), strict=True)
        self._listeners = [reference for reference in self._listeners if reference()]
        for reference in self._listeners:
            if len(rows) and (listener := reference()):
                listener(rows, columns)

    def _merge_again(self) -> None:
        if self.strategy is None:
            return
        try:
            wanted, self.overflow = colliders(self.level, self.strategy, self.cells), None
        except LevelError as error:
            wanted, self.overflow = [], error.with_traceback(None)
        kept = set(wanted)
        for collider in [each for each in self._bodies if each not in kept]:
            self._remove_body(collider)
        for collider in statics.scattered(each for each in wanted if each not in self._bodies):
            self.space.add(*self._add_body(collider))
        self.revision += 1

    def _remove_body(self, collider: Collider) -> None:
        body = self._bodies.pop(collider)
        shapes = list(body.shapes)
        self.space.remove(*shapes, body)
        for shape in shapes:
            del self.kinds[shape]

    def _add_body(self, collider: Collider) -> list[pymunk.Shape]:
        """Add a collider's body to the space, and return its shapes for adding."""
        kind = collider.kind
        body, shapes = statics.build(collider, TILE)
        for shape in shapes:
            shape.friction = FRICTION * kind.grip
            if kind.belt:
                shape.surface_velocity = kind.belt * TILE, 0
            if shape.sensor:
                mark(shape, Role.SENSOR)
            elif kind.one_way:
                mark(shape, Role.ONE_WAY)
            self.kinds[shape] = kind
        self.space.add(body)
        self._bodies[collider] = body
        return shapes

    def _enclose(self) -> None:
        """Wall in the sides and the sky. The bottom stays open: falling out is a death."""
        right, depth = self.level.width * TILE, self.level.height * TILE + HEADROOM
        for box in (
            pymunk.BB(-TILE, -HEADROOM, 0, depth),
            pymunk.BB(right, -HEADROOM, right + TILE, depth),
            pymunk.BB(-TILE, -HEADROOM - TILE, right + TILE, -HEADROOM),
        ):
            self.space.add(pymunk.Poly.create_box_bb(self.space.static_body, box))


def _reported(items: list[Item], progress: Progress | None, done: float) -> Iterator[Item]:
    """The items, reported as one half of the work."""
    for start in range(0, len(items), ITEMS_PER_REPORT):
        if progress:
            progress(done + start / len(items) / 2)
        yield from items[start : start + ITEMS_PER_REPORT]


def _cells_under(part: Block | Polygon) -> tuple[slice, slice]:
    if isinstance(part, Block):
        points = np.array([(part.x, part.y), (part.x + part.width, part.y + part.height)])
    else:
        points = np.array(part.points)
    left, top = np.floor(points.min(axis=0)).clip(0).astype(int)
    right, bottom = (np.floor(points.max(axis=0)) + 1).clip(0).astype(int)
    return slice(top, bottom), slice(left, right)
