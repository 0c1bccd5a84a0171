"""A grid of tiles whose merged shapes follow its edits."""

import math
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pymunk import BB, Arbiter, SegmentQueryInfo, Shape, ShapeFilter, Space, Vec2d

from snagless.geometry.cells import assign, nonzero, whole_numbers
from snagless.geometry.layers import Piece, Tiles
from snagless.geometry.masks import Integers, as_grid
from snagless.geometry.merged_grid import MergedGrid
from snagless.geometry.strategies import Strategy, strategy_named
from snagless.physics import one_way
from snagless.physics.material import Material, MaterialTable, pair
from snagless.physics.post_step import after_step
from snagless.physics.shapes import Point
from snagless.physics.tile_bodies import BodyPerPiece, BodyPerTile, SharedBody, Site
from snagless.physics.tile_shapes import as_size, collector_paused, make_shapes

Cell = tuple[int, int]  # row, column

NUDGE = 1e-3  # tiles; takes a point on a surface to just inside it


class TileMap:
    """Merged static shapes for a grid of whole numbers, of which 0 is empty.

    Assign to any cell, slice or mask, and the shapes become those of a fresh build:

    >>> tiles = TileMap(Space(), [[0, 0, 0], [1, 1, 1]], 16)
    >>> len(tiles.shapes)
    1
    >>> tiles[tiles.cell_at((20, 20))] = 0
    >>> sorted(shape.bb.left for shape in tiles.shapes)
    [0.0, 32.0]

    `materials` maps a value to its Material; a value that it lacks gets `Material()`. `tile_size`
    is a number, or a width and a height. `origin` is the corner with the least x and y. Row 0 is
    always the top, so with `y_up` it has the greatest y.
    """

    _wakes_on_adding = True  # the engine itself wakes bodies only when a shape is removed

    @collector_paused()
    def __init__(
        self,
        space: Space,
        cells: ArrayLike,
        tile_size: float | tuple[float, float],
        materials: Mapping[int, Material] | None = None,
        *,
        origin: Point = (0, 0),
        y_up: bool = False,
        strategy: str = "sweep",
    ) -> None:
        if not isinstance(space, Space):
            raise TypeError(f"space must be a pymunk.Space, not {space!r}")
        (width, height), (x, y) = as_size(tile_size), pair(origin, "origin")
        self._materials = MaterialTable({} if materials is None else materials)
        self._cells, self._grid = self._merge(cells, strategy_named(strategy))
        right, far = x + self._cells.shape[1] * width, y + len(self._cells) * height
        self._site = Site(space, (x, far if y_up else y), (width, -height if y_up else height))
        self._bodies: dict[int, BodyPerPiece] = {}
        self._edited: list[tuple[Integers, Integers]] = []
        self._built = self._busy = self._removed = False
        for collision_type in self._materials.one_way_types:
            one_way.install(space, collision_type)
        _wake(space, [BB(x, y, right, far)])
        self._catch_up()

    @property
    def shapes(self) -> list[Shape]:
        """The shapes that stand for it now."""
        return list(self._site.owners)

    def __getitem__(self, index: Any) -> Any:
        """A number, or a read-only copy: `tiles[row][column] = 0` would change no shape."""
        found = np.array(self._cells[index])
        found.flags.writeable = False
        return found if found.ndim else int(found)

    def __setitem__(self, index: Any, values: ArrayLike) -> None:
        if self._removed:
            raise RuntimeError("this TileMap has been removed from its space")
        self._edited.append(assign(self._cells, index, values))
        self._catch_up()

    def cell_at(self, point: Point) -> Cell | None:
        """The row and column at a point, or None if it is outside the map."""
        (x, y), (sx, sy) = self._site.origin, self._site.scale
        height, width = self._cells.shape
        row, column = (point[1] - y) / sy, (point[0] - x) / sx
        if sy < 0:  # a cell owns its edges of least x and y
            row = height - 1 - (height - row) // 1
        return (int(row), int(column)) if 0 <= row < height and 0 <= column < width else None

    def cell_of(self, hit: Arbiter | SegmentQueryInfo | None) -> Cell | None:
        """The tile that a contact or a ray has hit, or None if it has hit none of this map's."""
        if hit is None:
            return None
        if isinstance(hit, Arbiter):
            try:
                contacts = hit.contact_point_set
            except AssertionError:  # how pymunk says that the shapes have parted
                return None
            is_first = hit.shapes[0] in self._site.owners
            shape, normal = hit.shapes[not is_first], contacts.normal * (1 if is_first else -1)
            points = [each.point_a if is_first else each.point_b for each in contacts.points]
        else:
            shape, normal, points = hit.shape, hit.normal, [hit.point]
        if shape not in self._site.owners or not points:
            return None
        nudge = NUDGE * min(map(abs, self._site.scale))
        left, low, right, high = shape.bb
        inside = BB(left + nudge, low + nudge, right - nudge, high - nudge)
        middle = sum(points, Vec2d.zero()) / len(points)
        return self.cell_at(inside.clamp_vect(middle - normal * nudge))

    def remove(self) -> None:
        """Take its shapes and bodies out of the space."""
        self._removed = True
        self._catch_up()

    def _catch_up(self) -> None:
        """Bring the shapes up to date: now, or after the step if the space is in one."""
        space = self._site.space
        if self._busy:  # removing a shape has called a `separate` handler, which edited again
            return
        if space._locked:  # pymunk has no public way to ask
            after_step(space, self._catch_up)
            return
        self._busy = True
        try:
            while not self._removed and (self._edited or not self._built):
                edited, self._edited = self._edited, []
                for cells in edited:
                    self._grid.assign(*cells, self._materials.numbers(self._cells[cells]))
                self._swap(self._grid.take_changes())
                self._built = True
            if self._removed:
                self._clear()
        finally:
            self._busy = False

    def _swap(self, changes: Mapping[int, Collection[Piece]]) -> None:
        for number, pieces in changes.items():
            if number not in self._bodies:
                self._bodies[number] = self._bodies_for(number)
            added = self._bodies[number].update(pieces)
            if self._built and self._wakes_on_adding:
                _wake(self._site.space, (shape.bb for shape in added))

    def _clear(self) -> None:
        space, shapes = self._site.space, self.shapes
        ours = {shape.body for shape in shapes}
        self._site.owners.clear()
        self._bodies.clear()
        space.remove(*[shape for shape in shapes if shape.space])
        # The engine looks for a body from the front of its list, and fills the gap from the back.
        bodies = [body for body in space.bodies if body in ours]
        space.remove(*bodies[:1], *bodies[:0:-1])
        while self._materials.one_way_types:
            one_way.uninstall(space, self._materials.one_way_types.pop())

    # A subclass with other kinds of tile overrides these two.

    def _merge(self, cells: ArrayLike, strategy: Strategy) -> tuple[NDArray[Any], MergedGrid]:
        values = whole_numbers(as_grid(cells, "cells"))
        grid = MergedGrid(values.shape, self._materials.layers(strategy))
        solid = values != 0
        grid.assign(*nonzero(solid), self._materials.numbers(values[solid]))
        return values, grid

    def _bodies_for(self, number: int) -> BodyPerPiece:
        layer, material = self._grid.layers[number], self._materials.by_number[number]
        make = partial(make_shapes, layer, material, self._site.scale)
        return (BodyPerTile if isinstance(layer, Tiles) else SharedBody)(self._site, make, material)


def _wake(space: Space, areas: Iterable[BB]) -> None:
    if space.sleep_time_threshold < math.inf:
        for area in areas:
            for shape in space.bb_query(area, ShapeFilter()):
                if shape.body and shape.body.is_sleeping:
                    shape.body.activate()
