"""Puts the layers of a Sketch, their meanings settled, onto one grid of tiles."""

import math

import numpy as np

from snagless_game.artwork import Pair
from snagless_game.formats.maps.classification import SOLID_KINDS, Reading
from snagless_game.formats.maps.collision_shapes import shape, tile_outlines
from snagless_game.formats.maps.names import GROUND
from snagless_game.formats.maps.raw_map import Grid, Layer, Outline, Sketch, bounds, box, placed
from snagless_game.formats.source import Ledger, check_count, check_size, check_things
from snagless_game.formats.spawn import covered
from snagless_game.level import Block, LevelError, Polygon, Thing
from snagless_game.things import THINGS
from snagless_game.tiles import EMPTY, KIND, KINDS, Kind, Point, where

MAX_POLYGON_POINTS = 2_000  # in one: cutting it into convex pieces takes the square of this
MAX_REACH = 100_000  # tiles from the level's corner to any point of a shape

# Where layers overlap, the later kind here takes the cell.
_BY_WEIGHT = sorted(
    KINDS, key=lambda k: (k is not EMPTY, k.solid, k.name != GROUND, k.harmful, k.climbable)
)


class Layout:
    """The grid is that of the layer with the most solid ground; what does not fit it is parts."""

    def __init__(self, sketch: Sketch, readings: list[Reading]) -> None:
        self._source, self._ledger = sketch.files[0], Ledger([sketch.files[0]])
        grids = [r for r in readings if r.is_grid]
        firm = [r for r in grids if r.has(*SOLID_KINDS)]
        most = max(firm, key=lambda r: r.count(SOLID_KINDS) * math.prod(r.layer.cell), default=None)
        main = most.layer if most else Layer((), cell=sketch.cell)
        self.cell, self.origin = main.cell, main.offset
        left, top, right, bottom = self._extent(sketch, grids)
        check_size(self._source, right - left, bottom - top)
        self.origin = self.origin[0] + left * self.cell[0], self.origin[1] + top * self.cell[1]

        self.parts: list[Block | Polygon] = []
        self.things: list[Thing] = []
        self.spawns: list[tuple[Point, Reading, int]] = []  # each with the item that marks it
        self._weights = np.zeros((bottom - top, right - left), np.uint8)
        self._part_cells = np.zeros(self._weights.shape, bool)  # those with a solid part tile
        for reading in readings:
            if reading.layer.grid is not None:
                self._add_grid(reading, reading.layer.grid)
        first_object = len(self.parts)
        for reading in readings:
            if not reading.is_grid:
                self._add_objects(reading)
        check_things(self._source, self.things)
        self.cells = np.array([kind.code for kind in _BY_WEIGHT], np.uint8).take(self._weights)
        self.part_tiles = self._count_part_tiles(self.parts[first_object:]) if self.parts else 0

    def _extent(self, sketch: Sketch, grids: list[Reading]) -> tuple[int, int, int, int]:
        """The map's cells, and any terrain that a layer's offset has moved beyond them."""
        left, top = map(round, self._in_tiles(sketch.origin))
        right = left + math.ceil(sketch.size[0] / self.cell[0])
        bottom = top + math.ceil(sketch.size[1] / self.cell[1])
        for reading in grids:
            terrain = [index for index, _, _ in reading.holding(KIND)]
            if terrain and (corner := self._corner(reading.layer)):
                (x, y), mask = corner, reading.cells_of(terrain)
                columns, rows = (np.flatnonzero(mask.any(axis)).tolist() for axis in (0, 1))
                left, right = min(left, x + columns[0]), max(right, x + columns[-1] + 1)
                top, bottom = min(top, y + rows[0]), max(bottom, y + rows[-1] + 1)
        return left, top, right, bottom

    def _count_part_tiles(self, objects: list[Block | Polygon]) -> int:
        """The cells, not solid themselves, with a solid part tile or some of a solid object."""
        reached = self._part_cells | covered(self.cells, objects, lambda kind: kind.solid)
        return int(np.count_nonzero(reached & ~where(self.cells, lambda kind: kind.solid)))

    def _in_tiles(self, point: Pair) -> Point:
        (left, top), (width, height) = self.origin, self.cell
        return (point[0] - left) / width, (point[1] - top) / height

    def _corner(self, layer: Layer) -> tuple[int, int] | None:
        """The cell at the layer's top left, if its cells coincide with the level's."""
        x, y = self._in_tiles(layer.offset)
        aligned = math.dist((x, y), (round(x), round(y))) < 1e-6
        return (round(x), round(y)) if aligned and layer.cell == self.cell else None

    def _add_objects(self, reading: Reading) -> None:
        at, scale = self._in_tiles(reading.layer.offset), (1 / self.cell[0], 1 / self.cell[1])
        for _, item, verdict in reading.holding(KIND):
            for outline in item.outlines:
                self._add_part(KIND[verdict.meaning], placed(outline, at, scale=scale))
        for index, item, _ in reading.holding(THINGS):
            x, y = item.centre[0] / self.cell[0], item.centre[1] / self.cell[1]
            self._add_thing(reading, index, (at[0] + x, at[1] + y))

    def _add_grid(self, reading: Reading, grid: Grid) -> None:
        layer, corner = reading.layer, self._corner(reading.layer)
        weights = np.zeros(len(layer.items), np.uint8)
        parts: dict[int, tuple[Kind, list[Outline]]] = {}
        for index, item, verdict in reading.holding(KIND):
            kind, outlines = tile_outlines(KIND[verdict.meaning], item, layer.cell)
            if outlines or not corner:
                parts[index] = kind, outlines or [box((1, 1))]
            else:
                weights[index] = _BY_WEIGHT.index(kind)
        if corner and weights.any():
            column, row = corner
            target = self._weights[max(row, 0) :, max(column, 0) :]
            source = grid[max(-row, 0) :, max(-column, 0) :][: len(target), : target.shape[1]]
            target = target[: len(source), : source.shape[1]]
            np.maximum(target, weights.take(source), out=target)

        singles = [*parts, *(index for index, _, _ in reading.holding(THINGS))]
        self._ledger.spend("part tiles and painted things", sum(reading.counts[i] for i in singles))
        left, top = self._in_tiles(layer.offset)
        scale = layer.cell[0] / self.cell[0], layer.cell[1] / self.cell[1]
        for row, column in np.argwhere(reading.cells_of(singles)).tolist() if singles else ():
            index, at = int(grid[row, column]), (left + column * scale[0], top + row * scale[1])
            x, y = at[0] + scale[0] / 2, at[1] + scale[1] / 2
            if index not in parts:
                self._add_thing(reading, index, (x, y))
                continue
            kind, outlines = parts[index]
            for outline in outlines:
                self._add_part(kind, placed(outline, at, scale=scale))
            if kind.solid and x >= 0 and y >= 0:
                self._part_cells[int(y) : int(y) + 1, int(x) : int(x) + 1] = True

    def _add_part(self, kind: Kind, outline: Outline) -> None:
        points = outline.points
        if max(map(abs, bounds(points))) > MAX_REACH:
            raise LevelError(self._source, f"a shape reaches past the limit of {MAX_REACH:,} tiles")
        check_count(self._source, len(points), MAX_POLYGON_POINTS, "corners in one shape")
        self._ledger.spend("shapes")
        self._ledger.spend("corners of shapes", len(points))
        self._ledger.spend("tiles of shapes' edges", int(sum(map(math.dist, points, points[1:]))))
        if part := shape(kind, outline):
            self.parts.append(part)

    def _add_thing(self, reading: Reading, index: int, at: Point) -> None:
        if (name := reading.items[index].meaning) == "spawn":
            self.spawns.append((at, reading, index))
        else:
            self.things.append(Thing(name, *at))
