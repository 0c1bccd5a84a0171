"""A grid of tiles whose merged shapes follow its edits."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import repeat
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pymunk import BB, Arbiter, Body, SegmentQueryInfo, Shape, ShapeFilter, Space, Vec2d

from snagless.geometry.cells import assign, nonzero, whole_numbers
from snagless.geometry.layers import Boxes, Layer, Outline, Piece, Ramps, Tiles, as_tuples
from snagless.geometry.masks import Integers, as_grid, as_mask
from snagless.geometry.merged_grid import MergedGrid
from snagless.geometry.rectangles import rows, sweep
from snagless.geometry.strategies import Strategy, strategy_named
from snagless.physics import one_way, tile_shapes
from snagless.physics.material import Material, pair
from snagless.physics.shapes import Point
from snagless.physics.tile_shapes import (
    BodyPerTile,
    Placement,
    Shapes,
    SharedBody,
    Site,
    collector_paused,
)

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
        (width, height), (x, y) = _size(tile_size), pair(origin, "origin")
        self._materials = _Materials({} if materials is None else materials)
        self._cells, self._grid = self._merge(cells, strategy_named(strategy))
        right, far = x + self._cells.shape[1] * width, y + len(self._cells) * height
        self._site = Site(space, (x, far if y_up else y), (width, -height if y_up else height))
        self._placements: dict[int, Placement] = {}
        self._edited: list[tuple[Integers, Integers]] = []
        self._removed = False
        for collision_type in self._materials.one_way_types:
            one_way.install(space, collision_type)
        _wake(space, [BB(x, y, right, far)])
        self._built = False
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

    def cell_of(self, hit: Arbiter | SegmentQueryInfo) -> Cell | None:
        """The tile that a contact or a ray has hit, or None if it has hit none of this map's."""
        if isinstance(hit, Arbiter):
            (first, second), contacts = hit.shapes, hit.contact_point_set
            if first in self._site.owners:
                shape, normal, points = first, contacts.normal, [p.point_a for p in contacts.points]
            else:
                shape, normal, points = (
                    second,
                    -contacts.normal,
                    [p.point_b for p in contacts.points],
                )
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

    def _catch_up(self, *_: object) -> None:
        """Bring the shapes up to date: now, or after the step if the space is in one."""
        space = self._site.space
        if space._locked:  # pymunk has no public way to ask
            space.add_post_step_callback(self._catch_up, self)
            return
        # Removing a shape calls the game's `separate` handlers, and they may edit again.
        while not self._removed and (self._edited or not self._built):
            edited, self._edited = self._edited, []
            for cells in edited:
                self._grid.assign(*cells, self._layer_numbers(self._cells[cells]))
            self._swap(self._grid.take_changes())
            self._built = True
        if self._removed:
            self._clear()

    def _swap(self, changes: Mapping[int, Collection[Piece]]) -> None:
        for number, pieces in changes.items():
            if number not in self._placements:
                self._placements[number] = self._placement(number)
            added = self._placements[number].update(pieces)
            if self._built and self._wakes_on_adding:
                _wake(self._site.space, (shape.bb for shape in added))

    def _clear(self) -> None:
        space, shapes = self._site.space, self.shapes
        ours = {shape.body for shape in shapes}
        self._site.owners.clear()
        self._placements.clear()
        space.remove(*[shape for shape in shapes if shape.space])
        # The engine looks for a body from the front of its list, and fills the gap from the back.
        bodies = [body for body in space.bodies if body in ours]
        space.remove(*bodies[:1], *bodies[:0:-1])
        while self._materials.one_way_types:
            one_way.uninstall(space, self._materials.one_way_types.pop())

    # A subclass with other kinds of tile overrides the rest.

    def _merge(self, cells: ArrayLike, strategy: Strategy) -> tuple[NDArray[Any], MergedGrid]:
        values = whole_numbers(as_grid(cells, "cells"))
        grid = MergedGrid(values.shape, self._materials.layers(strategy))
        solid = values != 0
        grid.assign(*nonzero(solid), self._layer_numbers(values[solid]))
        return values, grid

    def _layer_numbers(self, values: Integers) -> Integers:
        return self._materials.numbers(values)

    def _placement(self, number: int) -> Placement:
        layer, material = self._grid.layers[number], self._materials.by_number[number]
        make = partial(make_shapes, layer, material, self._site.scale)
        return (BodyPerTile if isinstance(layer, Tiles) else SharedBody)(self._site, make, material)


class _Materials:
    """From a cell's value to its layer. Each distinct material is a layer, and the default is 1."""

    def __init__(self, materials: Mapping[int, Material]) -> None:
        if not isinstance(materials, Mapping):
            raise TypeError(f"materials must map each value to a Material, not {materials!r}")
        self._number_of = {Material(): 1}
        table = {0: 0}
        for value, material in materials.items():
            if not isinstance(value, Integral) or value == 0:
                raise ValueError(f"a material's key is a whole number other than 0, not {value!r}")
            if not isinstance(material, Material):
                raise TypeError(f"materials[{value}] must be a Material, not {material!r}")
            table[int(value)] = self._number_of.setdefault(material, len(self._number_of) + 1)
        self._values, self._numbers = np.array(sorted(table.items())).T.copy()
        self.by_number = dict(enumerate(self._number_of, 1))
        self.one_way_types = {each.collision_type for each in self._number_of if each.one_way}

    def numbers(self, values: Integers) -> Integers:
        place = self._values[:-1].searchsorted(values)
        return np.where(self._values[place] == values, self._numbers[place], 1)

    def layers(self, strategy: Strategy) -> dict[int, Layer]:
        return {number: self._layer(each, strategy) for number, each in self.by_number.items()}

    def _layer(self, material: Material, strategy: Strategy) -> Layer:
        if not (strategy.merges and material.merge):
            return Tiles()
        if material.slope:
            ground = self._number_of.get(replace(material, slope=0))
            return Ramps(material.slope, frozenset([ground] if ground else []))
        if material.one_way:  # each row has a top to land on
            return Boxes(rows)
        if strategy.areas or material.sensor:  # a hollow sensor would not sense its inside
            return Boxes(strategy.areas or sweep)
        return Outline()


def make_shapes(
    layer: Layer, material: Material, scale: Point, bodies: Iterable[Body], pieces: Sequence[Piece]
) -> list[Shapes]:
    if isinstance(layer, Outline):
        shapes = tile_shapes.segments(bodies, pieces, scale)
    elif material.slope:
        shapes = tile_shapes.triangles(bodies, pieces, scale, material.slope)
    else:
        shapes = tile_shapes.boxes(bodies, pieces, scale)
    material.apply(shapes, y_up=scale[1] < 0)
    return list(zip(shapes))


@collector_paused()
def add_tiles(
    space: Space, mask: ArrayLike, tile_size: float, strategy: str = "sweep"
) -> list[Shape]:
    """Add merged static shapes for a mask's non-zero cells to the space, and return them.

    mask[row, column] covers x from column * tile_size and y from row * tile_size, so in a game
    whose y points up, row 0 is the bottom one. The strategy is one of `merge`'s, or "outline".
    The shapes are on the space's static body, and have pymunk's default friction of 0.

    >>> space = Space()
    >>> [floor] = add_tiles(space, [[0, 0, 0], [1, 1, 1]], 16)
    >>> floor.bb
    BB(left=0.0, bottom=16.0, right=48.0, top=32.0)
    """
    scale, cover, mask = _size(tile_size), strategy_named(strategy).areas, as_mask(mask)
    body = space.static_body
    if body.position != (0, 0) or body.angle:  # the game has moved it, and may do so again
        space.add(body := Body(body_type=Body.STATIC))
    layer = Boxes(cover) if cover else Outline()
    pieces = layer.cover(mask, (0, 0, mask.shape[1], len(mask)))
    shuffled = list(set(as_tuples(pieces)))  # see Placement.update
    shapes = (tile_shapes.boxes if cover else tile_shapes.segments)(repeat(body), shuffled, scale)
    space.add(*shapes)
    return shapes


def _size(tile_size: Any) -> Point:
    size = pair((tile_size,) * 2 if isinstance(tile_size, Real) else tile_size, "tile_size")
    if min(size) <= 0:
        raise ValueError(f"tile_size must be positive, not {tile_size!r}")
    return size


def _wake(space: Space, areas: Iterable[BB]) -> None:
    if space.sleep_time_threshold < math.inf:
        for area in areas:
            for shape in space.bb_query(area, ShapeFilter()):
                if shape.body and shape.body.is_sleeping:
                    shape.body.activate()
