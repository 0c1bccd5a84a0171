"""Puts the layers of a Sketch, their meanings settled, onto one grid of tiles."""

import math
from operator import attrgetter

import numpy as np

from snagless.artwork import Pair
from snagless.formats.names import GROUND, SPAWN_WORDS, spawn_rank
from snagless.formats.outlines import shape, tile_outlines
from snagless.formats.sketch import Grid, Item, Layer, Outline, Sketch, bounds, box, placed
from snagless.formats.source import check_count, check_size, check_things
from snagless.formats.spawn import covered
from snagless.formats.verdicts import Reading, Verdict
from snagless.level import MAX_THINGS, Block, LevelError, Polygon, Thing
from snagless.tiles import EMPTY, KIND, KINDS, THING_GLYPHS, Cells, Kind, Point, where

MAX_PARTS = 50_000  # blocks and polygons
MAX_PART_POINTS = 400_000
MAX_POLYGON_POINTS = 2_000  # in one: cutting it into convex pieces takes the square of this
MAX_EDGE_LENGTH = 500_000  # tiles, over all parts; finding the cells that they cover walks them
MAX_REACH = 100_000  # tiles from the level's corner to any point of a shape

# Where layers overlap, the later kind here takes the cell.
_BY_WEIGHT = sorted(
    KINDS, key=lambda k: (k is not EMPTY, k.solid, k.name != GROUND, k.harmful, k.climbable)
)
_CODE_OF_WEIGHT = np.array([kind.code for kind in _BY_WEIGHT], np.uint8)


class Layout:
    """The grid is that of the layer with the most solid ground; what does not fit it is blocks."""

    def __init__(self, sketch: Sketch, readings: list[Reading]) -> None:
        self.source = sketch.files[0]
        grids = [r for r in readings if r.layer.grid is not None]
        main = max(grids, key=lambda r: r.solid_count * math.prod(r.layer.cell), default=None)
        main_layer = main.layer if main and main.solid_count else Layer((), cell=sketch.cell)
        self.cell, self.origin = main_layer.cell, main_layer.offset

        left, top = map(round, self._in_tiles(sketch.origin))
        right = left + math.ceil(sketch.size[0] / self.cell[0])
        bottom = top + math.ceil(sketch.size[1] / self.cell[1])
        for reading in grids:  # an offset may have moved terrain beyond the map's edge
            terrain = [index for index, _, verdict in reading.present() if verdict.meaning in KIND]
            if terrain and (corner := self._corner(reading.layer)):
                (x, y), mask = corner, reading.cells_of(terrain)
                columns, rows = (np.flatnonzero(mask.any(axis)).tolist() for axis in (0, 1))
                left, right = min(left, x + columns[0]), max(right, x + columns[-1] + 1)
                top, bottom = min(top, y + rows[0]), max(bottom, y + rows[-1] + 1)
        width, height = right - left, bottom - top
        check_size(self.source, width, height)
        self.origin = self.origin[0] + left * self.cell[0], self.origin[1] + top * self.cell[1]

        self.weights = np.zeros((height, width), np.uint8)
        self.part_cells = np.zeros((height, width), bool)  # those whose solid tile is not whole
        self.blocks: list[Block] = []
        self.polygons: list[Polygon] = []
        self.drawn: list[Block | Polygon] = []  # those of them that are objects, not tiles
        self.things: list[Thing] = []
        self.spawns: list[tuple[int, Point, str]] = []  # each with its rank and its label
        self.point_count, self.edge_length = 0, 0.0
        for reading in readings:
            self._add(reading)
        check_things(self.source, self.things)

    def _add(self, reading: Reading) -> None:
        layer = reading.layer
        if layer.grid is not None:
            self._add_grid(reading, layer.grid)
            return
        for _, item, verdict in reading.present():
            if verdict.meaning in KIND:
                for outline in item.outlines:
                    points = placed(outline, layer.offset).points
                    outline = Outline(tuple(map(self._in_tiles, points)), outline.closed)
                    self.drawn += self._add_part(KIND[verdict.meaning], outline)
            elif verdict.meaning in THING_GLYPHS:
                centre = item.centre[0] + layer.offset[0], item.centre[1] + layer.offset[1]
                self._add_thing(layer, item, verdict, self._in_tiles(centre))

    @property
    def cells(self) -> Cells:
        return _CODE_OF_WEIGHT.take(self.weights)

    def count_part_tiles(self) -> int:
        """The cells, not solid themselves, with a solid part tile or some of a solid object."""
        if not self.blocks and not self.polygons:
            return 0
        cells, solid = self.cells, attrgetter("solid")
        blocks = [part for part in self.drawn if isinstance(part, Block)]
        polygons = [part for part in self.drawn if isinstance(part, Polygon)]
        reached = self.part_cells | covered(cells, blocks, polygons, solid)
        return int(np.count_nonzero(reached & ~where(cells, solid)))

    def _in_tiles(self, point: Pair) -> Point:
        return (point[0] - self.origin[0]) / self.cell[0], (point[1] - self.origin[1]) / self.cell[
            1
        ]

    def _corner(self, layer: Layer) -> tuple[int, int] | None:
        """The cell at the layer's top left, if its cells coincide with the level's."""
        x, y = self._in_tiles(layer.offset)
        aligned = math.dist((x, y), (round(x), round(y))) < 1e-6
        return (round(x), round(y)) if aligned and layer.cell == self.cell else None

    def _add_grid(self, reading: Reading, grid: Grid) -> None:
        layer, corner = reading.layer, self._corner(reading.layer)
        weights = np.zeros(len(layer.items), np.uint8)
        parts: dict[int, tuple[Kind, list[Outline]]] = {}
        things = []
        for index, item, verdict in reading.present():
            if verdict.meaning in THING_GLYPHS:
                things.append(index)
            elif verdict.meaning in KIND:
                kind, outlines = tile_outlines(KIND[verdict.meaning], item, layer.cell)
                if outlines or not corner:
                    parts[index] = kind, outlines or [box((1, 1))]
                else:
                    weights[index] = _BY_WEIGHT.index(kind)
        if corner and weights.any():
            column, row = corner
            target = self.weights[max(row, 0) :, max(column, 0) :]
            source = grid[max(-row, 0) :, max(-column, 0) :][: len(target), : target.shape[1]]
            target = target[: len(source), : source.shape[1]]
            np.maximum(target, weights.take(source), out=target)

        for indices, limit, what in (
            (parts, MAX_PARTS, "part tiles"),
            (things, MAX_THINGS, "things"),
        ):
            check_count(self.source, sum(reading.counts[index] for index in indices), limit, what)
        if not parts and not things:
            return
        left, top = self._in_tiles(layer.offset)
        scale = layer.cell[0] / self.cell[0], layer.cell[1] / self.cell[1]
        for row, column in np.argwhere(reading.cells_of([*parts, *things])).tolist():
            index, at = int(grid[row, column]), (left + column * scale[0], top + row * scale[1])
            x, y = at[0] + scale[0] / 2, at[1] + scale[1] / 2
            if index not in parts:
                self._add_thing(layer, layer.items[index], reading.items[index], (x, y))
                continue
            kind, outlines = parts[index]
            for outline in outlines:
                self._add_part(kind, placed(outline, at, scale=scale))
            if kind.solid and x >= 0 and y >= 0:
                self.part_cells[int(y) : int(y) + 1, int(x) : int(x) + 1] = True

    def _add_part(self, kind: Kind, outline: Outline) -> list[Block | Polygon]:
        if max(map(abs, bounds(outline.points))) > MAX_REACH:
            raise LevelError(self.source, f"a shape reaches past the limit of {MAX_REACH:,} tiles")
        points = outline.points
        self.point_count += len(points)
        self.edge_length += sum(map(math.dist, points, points[1:]))
        for count, limit, what in (
            (len(self.blocks) + len(self.polygons) + 1, MAX_PARTS, "shapes"),
            (len(points), MAX_POLYGON_POINTS, "corners in one shape"),
            (self.point_count, MAX_PART_POINTS, "corners of shapes"),
            (int(self.edge_length), MAX_EDGE_LENGTH, "tiles of shapes' edges"),
        ):
            check_count(self.source, count, limit, what)
        part = shape(kind, outline)
        if isinstance(part, Block):
            self.blocks.append(part)
        elif part:
            self.polygons.append(part)
        return [part] if part else []

    def _add_thing(self, layer: Layer, item: Item, verdict: Verdict, at: Point) -> None:
        if verdict.meaning != "spawn":
            self.things.append(Thing(str(verdict.meaning), *at))
            return
        names = item.names or layer.names
        ranks = [rank for rank in map(spawn_rank, names) if rank is not None]
        rank = -1 if verdict.told else min(ranks, default=len(SPAWN_WORDS))
        self.spawns.append((rank, at, names[0]))
