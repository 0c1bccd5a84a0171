"""The level's tiles as they are now, and the static bodies that stand for them."""

from collections.abc import Callable, Iterator
from time import perf_counter
from typing import TypeVar

import pymunk

from snagless_game.colliders import statics
from snagless_game.colliders.pieces import Collider
from snagless_game.colliders.plan import colliders, tile_collider
from snagless_game.level import Level
from snagless_game.sim.grid import Cell
from snagless_game.sim.roles import Role, mark
from snagless_game.tiles import EMPTY, KINDS, TILE, Kind

Progress = Callable[[float], None]  # told the share that is built, now and then
Item = TypeVar("Item")

FRICTION = 0.6  # between a crate and firm ground; the player has none
HEADROOM = 8 * TILE  # above the level, so that a jump from its top row is not cut short
ITEMS_PER_REPORT = 500


class Terrain:
    def __init__(self, level: Level) -> None:
        self.level = level
        self.cells = level.cells.copy()
        self.damage: dict[Cell, int] = {}
        self.changes: list[Cell] = []  # only grows: each reader keeps its own place in it
        self.kinds: dict[pymunk.Shape, Kind] = {}
        self.body_count = 0
        self.build_seconds = 0.0  # for display; play never depends on it
        self.space = pymunk.Space()
        self._tile_bodies: dict[Cell, pymunk.Body] = {}

    @property
    def shape_count(self) -> int:
        return len(self.kinds)

    def build(self, strategy: str, progress: Progress | None) -> None:
        """Replace the space with a new one that holds today's tiles."""
        started = perf_counter()
        wanted = colliders(self.level, strategy, self.cells)
        self.space, self.kinds, self._tile_bodies = pymunk.Space(), {}, {}
        self.body_count = 0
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
            self.changes.append(cell)
            return False
        self.remove(cell)
        return True

    def remove(self, cell: Cell) -> None:
        """Take away a tile that has a body of its own. Nothing else is rebuilt."""
        body = self._tile_bodies.pop(cell)
        shapes = list(body.shapes)
        self.space.remove(*shapes, body)
        for shape in shapes:
            del self.kinds[shape]
        self.body_count -= 1
        self.damage.pop(cell, None)
        self._record(cell, EMPTY)

    def place(self, cell: Cell, kind: Kind) -> None:
        self.space.add(*self._add_body(tile_collider(kind, *cell)))
        self._record(cell, kind)

    def _record(self, cell: Cell, kind: Kind) -> None:
        self.cells[cell[1], cell[0]] = kind.code
        self.changes.append(cell)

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
        self.body_count += 1
        if collider.cell:
            self._tile_bodies[collider.cell] = body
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
