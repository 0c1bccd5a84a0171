"""A grid of tiles whose merged shapes follow its edits."""

import math
from collections.abc import Iterable, Mapping
from itertools import chain, product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pymunk import BB, Arbiter, Body, SegmentQueryInfo, Shape, Space, Vec2d

from snagless.geometry.cells import CellValues, runs_of
from snagless.geometry.chains import RADIUS, Outline
from snagless.geometry.masks import Integers
from snagless.geometry.merged_grid import MergedGrid
from snagless.geometry.pieces import TINY, Point, Rect, corners_of
from snagless.geometry.strategies import strategy_named
from snagless.physics import one_way
from snagless.physics.engine import is_locked, is_touching
from snagless.physics.hooks import hooks_of
from snagless.physics.material import Material, Materials, MaterialTable, pair
from snagless.physics.off_grid import Block, Polygon, blocks_and_pieces
from snagless.physics.placement import nearest_free
from snagless.physics.shapes import body_of, expect
from snagless.physics.tile_bodies import Progress, TileBodies
from snagless.physics.tile_shapes import as_size, collector_paused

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

    `off_grid` holds Blocks and Polygons. `progress(made, total)` is called before the first shape
    is made, and then now and again.
    """

    @collector_paused()
    def __init__(
        self,
        space: Space,
        cells: ArrayLike,
        tile_size: float | tuple[float, float],
        materials: Mapping[int, Materials] | None = None,
        *,
        origin: Point = (0, 0),
        y_up: bool = False,
        strategy: str = "sweep",
        off_grid: Iterable[Block | Polygon] = (),
        progress: Progress | None = None,
    ) -> None:
        expect("space", space, Space)
        size = width, height = as_size(tile_size)
        x, y = pair(origin, "origin")
        self._tile_size, self._origin, way = tile_size, origin, strategy_named(strategy)
        self._table = table = MaterialTable({} if materials is None else materials, way)
        self._cells = CellValues(cells)
        self._grid = MergedGrid(self.shape, table.tiles, table.layers)
        self._outline = Outline(table.layers, self.shape, size) if way.traces else None
        top = y + self.shape[0] * height if y_up else y
        self._bodies = TileBodies(space, (x, top), (width, -height if y_up else height), table)
        self._filled: list[Rect] = []  # new terrain, which may have buried a body
        self._one_way_types: set[int] = set()
        self._is_busy = self._is_removed = False
        self._progress = progress
        self._merge(*self._cells.tiles())
        self._set_off_grid(off_grid)
        hooks_of(space)  # installed now, so that an edit during a step can wait for its end
        self._catch_up()

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and columns."""
        rows, columns = self._cells.values.shape
        return rows, columns

    @property
    def tile_size(self) -> float | tuple[float, float]:
        """As it was given."""
        return self._tile_size

    @property
    def origin(self) -> Point:
        """As it was given."""
        return self._origin

    @property
    def shapes(self) -> list[Shape]:
        """The shapes that stand for it now."""
        return list(self._bodies.pieces)

    @property
    def counts(self) -> tuple[int, int]:
        """How many shapes and bodies it has."""
        return len(self._bodies.pieces), self._bodies.body_count

    @property
    def off_grid(self) -> tuple[Block | Polygon, ...]:
        """Its blocks and polygons. Assign others, and only what differs is changed."""
        return self._off_grid

    @off_grid.setter
    def off_grid(self, terrain: Iterable[Block | Polygon]) -> None:
        self._refuse_if_removed()
        self._filled += self._set_off_grid(terrain)
        self._catch_up()

    def __getitem__(self, index: Any) -> Any:
        """Return a number, or a copy that is read-only so that `tiles[row][column] = 0` fails."""
        found = self._cells.read(index)
        found.flags.writeable = False
        return found if found.ndim else int(found)

    def __setitem__(self, index: Any, values: ArrayLike) -> None:
        self._refuse_if_removed()
        rows, columns = self._cells.assign(index, values)
        self._merge(rows, columns)
        is_tile = self._cells.values[rows, columns] != 0
        self._filled += runs_of(rows[is_tile], columns[is_tile])
        self._catch_up()

    def cell_at(self, point: Point) -> Cell | None:
        """Return the row and column at a point, or None if it is outside the map."""
        (x, y), (sx, sy), (height, width) = self._bodies.origin, self._bodies.scale, self.shape
        row, column = (point[1] - y) / sy, (point[0] - x) / sx
        if sy < 0:  # a cell owns its edges of least x and y
            row = height - 1 - (height - row) // 1
        return (int(row), int(column)) if 0 <= row < height and 0 <= column < width else None

    def cell_of(self, hit: Arbiter | SegmentQueryInfo | None) -> Cell | None:
        """Return the tile that a contact or a ray has hit, or None if it is not this map's."""
        if hit is None or (isinstance(hit, Arbiter) and not is_touching(hit)):
            return None
        if isinstance(hit, Arbiter):
            is_first, contacts = hit.shapes[0] in self._bodies.pieces, hit.contact_point_set
            shape, other = hit.shapes if is_first else hit.shapes[::-1]
            points = [each.point_a if is_first else each.point_b for each in contacts.points]
            point = sum(points, Vec2d.zero()) / len(points)
            normal = contacts.normal * (1 if is_first else -1)
            if shape.sensor or other.sensor:  # they overlap freely, and the contact may be far off
                nearest = shape.point_query(point := other.bb.center())
                point, normal = nearest.point if nearest.distance > 0 else point, nearest.gradient
        elif hit.shape:
            shape, normal, point = hit.shape, hit.normal, hit.point
        else:
            return None
        if shape not in self._bodies.pieces:
            return None
        nudge = NUDGE * min(map(abs, self._bodies.scale))
        left, low, right, high = shape.bb
        owner = self._table.layers[self._bodies.numbers[shape]].owner_of(self._bodies.pieces[shape])
        if len(owner) == 2:  # it is one tile's, though an outline's segments reach into the next
            left, low, right, high = self.bb_of((int(owner[0]), int(owner[1])))
        inside = BB(left + nudge, low + nudge, right - nudge, high - nudge)
        return self.cell_at(inside.clamp_vect(point - normal * nudge))

    def bb_of(self, cell: Cell) -> BB:
        """Return the box that a cell fills."""
        row, column = cell
        return self._bodies.to_space((column, row, column + 1, row + 1))

    def cells_in(self, bb: BB) -> list[Cell]:
        """Return the cells that a box overlaps, and not merely touches, in reading order."""
        (left, top, right, bottom), (height, width) = self._bodies.to_tiles(bb), self.shape

        def spanned(low: float, high: float, size: int) -> range:
            return range(
                math.floor(np.clip(low + TINY, 0, size)), math.ceil(np.clip(high - TINY, 0, size))
            )

        return list(product(spanned(top, bottom, height), spanned(left, right, width)))

    def material_of(self, shape: Shape) -> Material | None:
        """Return what a shape is made of, or None if it is not one of this map's."""
        number = self._bodies.numbers.get(shape)
        return None if number is None else self._table.materials[number]

    def corners_of(self, shape: Shape) -> tuple[Point, ...]:
        """Return a shape's corners, in tiles. For a segment, they are the ends of its surface."""
        return corners_of(self._bodies.pieces[shape])

    def remove(self) -> None:
        """Take its shapes and bodies out of the space."""
        self._is_removed = True
        self._catch_up()

    def _refuse_if_removed(self) -> None:
        if self._is_removed:
            raise RuntimeError("this TileMap has been removed from its space")

    def _merge(self, rows: Integers, columns: Integers) -> None:
        self._grid.assign(rows, columns, self._table.tiles_for(self._cells.values[rows, columns]))

    def _set_off_grid(self, terrain: Iterable[Block | Polygon]) -> list[Rect]:
        """Replace the blocks and polygons, and return the rectangles in which they changed."""
        terrain = tuple(terrain)
        edited = self._grid.set_off_grid(*blocks_and_pieces(terrain, self._table))
        self._off_grid = terrain
        return edited

    def _catch_up(self) -> None:
        """Bring the shapes up to date: now, or after the step if the space is in one."""
        space = self._bodies.space
        if self._is_busy:  # removing a shape has called a `separate` handler, which edited again
            return
        if is_locked(space):
            hooks_of(space).defer(self._catch_up)
            return
        self._is_busy = True
        try:
            while not self._is_removed and self._swap_shapes():
                pass
            if self._is_removed:
                self._bodies.clear()
                while self._one_way_types:
                    one_way.uninstall(space, self._one_way_types.pop())
        finally:
            self._is_busy = False

    def _swap_shapes(self) -> bool:
        """Swap the shapes that have changed, and return False if none had."""
        changes, edited = self._grid.take_changes()
        disturbed, self._filled = self._filled, []
        progress, self._progress = self._progress, None
        if not changes:
            return False
        if self._outline:
            changes = self._outline.follow(changes, edited)
        was_reshaped = self._bodies.update(changes, progress)
        if was_reshaped:  # the engine wakes only what slept on a shape that was removed
            disturbed += edited
        for material in map(self._table.materials.__getitem__, changes):
            if material.one_way and material.collision_type not in self._one_way_types:
                self._one_way_types.add(material.collision_type)
                one_way.install(self._bodies.space, material.collision_type)
        for mover in dict.fromkeys(chain.from_iterable(map(self._bodies.movers_near, disturbed))):
            if body_of(mover).body_type == Body.DYNAMIC:
                body_of(mover).activate()
                self._dig_out(mover)
        return True

    def _dig_out(self, mover: Shape) -> None:
        """Move a body that has been built over to the nearest free place. The engine would push
        it out of each shape separately, and so perhaps through a floor."""
        space, body = self._bodies.space, body_of(mover)
        # An outline has thin gaps between its segments and its core, so it takes a wider query.
        reach = RADIUS / 2 * min(map(abs, self._bodies.scale)) if self._outline else 0
        hits = space.point_query(mover.bb.center(), reach, mover.filter)
        over = (self.material_of(hit.shape) for hit in hits if hit.shape)
        is_buried = any(each and not (each.sensor or each.one_way) for each in over)
        if is_buried and not mover.sensor and (place := nearest_free(space, mover)) is not None:
            body.position = place
            space.reindex_shapes_for_body(body)
