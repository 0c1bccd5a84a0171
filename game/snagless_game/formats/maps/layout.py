"""Puts the layers of a RawMap, their meanings settled, onto one grid of tiles."""

import math
from dataclasses import replace

import numpy as np

from snagless_game.artwork import Pair
from snagless_game.formats.maps.classification import SOLID_KINDS, ClassifiedLayer
from snagless_game.formats.maps.collision_shapes import lift_path, mirrored, shape, tile_outlines
from snagless_game.formats.maps.names import GROUND
from snagless_game.formats.maps.raw_map import (
    Grid,
    Layer,
    Outline,
    RawMap,
    bounds,
    box,
    placed,
)
from snagless_game.formats.masks import neighbour
from snagless_game.formats.source import Ledger, check_count, check_size, check_things
from snagless_game.formats.spawn import covered
from snagless_game.level import Block, LevelError, LiftPath, Polygon, Thing
from snagless_game.things import THINGS
from snagless_game.tiles import EMPTY, KIND, KINDS, Kind, Point, where

MAX_POLYGON_POINTS = 2_000  # in one: cutting it into convex pieces takes the square of this
MAX_REACH = 100_000  # tiles from the level's corner to any point of a shape
BY_THE_EDGE = 2  # tiles

# Where layers overlap, the later kind here takes the cell.
_BY_WEIGHT = sorted(
    KINDS, key=lambda k: (k is not EMPTY, k.solid, k.name != GROUND, k.harmful, k.climbable)
)
_PLACED = THINGS.keys() - {"spawn"}
_SPIKES = KIND["spikes"]
_SPIKES_BY_PREFERENCE = [KIND[f"spikes{way}"] for way in ("_left", "_right", "_down", "")]


class Layout:
    """The grid is that of the main solid layer; what does not fit it is blocks and polygons."""

    def __init__(self, raw: RawMap, layers: list[ClassifiedLayer], main_layer: str) -> None:
        self._file, self._ledger = raw.files[0], Ledger([raw.files[0]])
        grids = [source for source in layers if source.is_grid]

        def weight(source: ClassifiedLayer) -> tuple[bool, float]:
            area = source.count(source.indices(SOLID_KINDS)) * math.prod(source.layer.cell)
            return source.layer.name == main_layer, area

        firm = [source for source in grids if any(weight(source))]
        main = max(firm, key=weight).layer if firm else Layer((), cell=raw.cell)
        self.cell, self.origin = main.cell, main.offset
        left, top, right, bottom = self._extent(raw, grids)
        check_size(self._file, right - left, bottom - top)
        self.origin = self.origin[0] + left * self.cell[0], self.origin[1] + top * self.cell[1]

        self.parts: list[Block | Polygon] = []
        self.things: list[Thing] = []
        self.lifts: list[LiftPath] = []
        self._weights = np.zeros((bottom - top, right - left), np.uint8)
        self._part_cells = np.zeros(self._weights.shape, bool)  # those with a solid part tile
        for source in layers:
            for grid in source.layer.grids:
                self._add_grid(source, grid)
        first_object = len(self.parts)
        for source in layers:
            if not source.is_grid:
                self._add_objects(source)
        check_things(self._file, self.things, lifts=len(self.lifts))
        self.cells = np.array([kind.code for kind in _BY_WEIGHT], np.uint8).take(self._weights)
        self.part_tiles = self._count_part_tiles(self.parts[first_object:]) if self.parts else 0
        self._turn_spikes()

    def _extent(self, raw: RawMap, grids: list[ClassifiedLayer]) -> tuple[int, int, int, int]:
        """The map's cells, and any terrain that a layer's offset has moved beyond them."""
        left, top = map(round, self.in_tiles(raw.origin))
        right = left + math.ceil(raw.size[0] / self.cell[0])
        bottom = top + math.ceil(raw.size[1] / self.cell[1])
        for source in grids:
            terrain = source.indices(KIND)
            if terrain and (corner := self._corner(source.layer)):
                (x, y), mask = corner, source.cells_of(terrain)
                columns, rows = (np.flatnonzero(mask.any(axis)).tolist() for axis in (0, 1))
                left, right = min(left, x + columns[0]), max(right, x + columns[-1] + 1)
                top, bottom = min(top, y + rows[0]), max(bottom, y + rows[-1] + 1)
        return left, top, right, bottom

    def _count_part_tiles(self, objects: list[Block | Polygon]) -> int:
        """The cells, not solid themselves, with a solid part tile or some of a solid object."""
        reached = self._part_cells | covered(self.cells, objects, lambda kind: kind.solid)
        return int(np.count_nonzero(reached & ~where(self.cells, lambda kind: kind.solid)))

    def in_tiles(self, point: Pair) -> Point:
        (left, top), (width, height) = self.origin, self.cell
        return (point[0] - left) / width, (point[1] - top) / height

    def floor_at_edge(self, start: Pair) -> Point | None:
        """For a start by the map's lower edge: lays a floor there, and gives the place to stand.

        Many games keep the player inside the map by code.
        """
        (x, y), (height, width) = self.in_tiles(start), self.cells.shape
        if not (0 < x < width and height - BY_THE_EDGE <= y <= height):
            return None
        self.parts.append(Block(KIND[GROUND], 0, height, width, 1))
        return x, min(y, height - 0.5)

    def _corner(self, layer: Layer) -> tuple[int, int] | None:
        """The cell at the layer's top left, if its cells coincide with the level's."""
        x, y = self.in_tiles(layer.offset)
        aligned = math.dist((x, y), (round(x), round(y))) < 1e-6
        return (round(x), round(y)) if aligned and layer.cell == self.cell else None

    def _add_objects(self, source: ClassifiedLayer) -> None:
        at, scale = self.in_tiles(source.layer.offset), (1 / self.cell[0], 1 / self.cell[1])
        for _, item, verdict in source.holding(KIND):
            kind = mirrored(KIND[verdict.meaning], item.flips)
            for outline in item.outlines:
                self._add_part(kind, placed(outline, at, scale=scale))
        for _, item, verdict in source.holding(_PLACED):
            if verdict.meaning == "lift" and (item.path or item.has_extent):
                self.lifts.append(lift_path(item, at, self.cell))
            else:
                x, y = item.centre[0] * scale[0], item.centre[1] * scale[1]
                self.things.append(Thing(verdict.meaning, at[0] + x, at[1] + y))

    def _add_grid(self, source: ClassifiedLayer, grid: Grid) -> None:
        layer, corner = source.layer, self._corner(source.layer)
        weights = np.zeros(len(layer.items), np.uint8)
        parts: dict[int, tuple[Kind, list[Outline]]] = {}
        for index, item, verdict in source.holding(KIND):
            kind, outlines = tile_outlines(KIND[verdict.meaning], item, layer.cell)
            if outlines or not corner:
                parts[index] = kind, outlines or [box((1, 1))]
            else:
                weights[index] = _BY_WEIGHT.index(kind)
        if corner and weights.any():
            column, row = corner
            target = self._weights[max(row, 0) :, max(column, 0) :]
            shown = grid[max(-row, 0) :, max(-column, 0) :][: len(target), : target.shape[1]]
            target = target[: len(shown), : shown.shape[1]]
            np.maximum(target, weights.take(shown), out=target)

        singles = [*parts, *source.indices(_PLACED)]
        places = np.argwhere(np.isin(grid, singles)) if singles else np.empty((0, 2), int)
        self._ledger.spend("part tiles and painted things", len(places))
        left, top = self.in_tiles(layer.offset)
        scale = layer.cell[0] / self.cell[0], layer.cell[1] / self.cell[1]
        for row, column in places.tolist():
            index, at = int(grid[row, column]), (left + column * scale[0], top + row * scale[1])
            x, y = at[0] + scale[0] / 2, at[1] + scale[1] / 2
            if index not in parts:
                self.things.append(Thing(source.items[index].meaning, x, y))
                continue
            kind, outlines = parts[index]
            for outline in outlines:
                self._add_part(kind, placed(outline, at, scale=scale))
            if kind.solid and x >= 0 and y >= 0:
                self._part_cells[int(y) : int(y) + 1, int(x) : int(x) + 1] = True

    def _add_part(self, kind: Kind, outline: Outline) -> None:
        points = outline.points
        if max(map(abs, bounds(points))) > MAX_REACH:
            raise LevelError(self._file, f"a shape reaches past the limit of {MAX_REACH:,} tiles")
        check_count(self._file, len(points), MAX_POLYGON_POINTS, "corners in one shape")
        self._ledger.spend("shapes")
        self._ledger.spend("corners of shapes", len(points))
        self._ledger.spend("tiles of shapes' edges", int(sum(map(math.dist, points, points[1:]))))
        if part := shape(kind, outline):
            self.parts.append(part)

    def _turn_spikes(self) -> None:
        """Spikes with no floor under them point away from the ceiling or wall that they touch."""
        upright = self.cells == _SPIKES.code
        blocks = [i for i, p in enumerate(self.parts) if p.kind is _SPIKES and isinstance(p, Block)]
        if not blocks and not upright.any():
            return
        firm = covered(self.cells, self.parts, lambda kind: kind.solid or kind.one_way)
        turned = np.full(self.cells.shape, _SPIKES.code, np.uint8)
        for kind in _SPIKES_BY_PREFERENCE:
            turned[neighbour(firm, right=-kind.points[0], down=-kind.points[1])] = kind.code
        self.cells[upright] = turned[upright]
        for index in blocks:
            block = self.parts[index]
            assert isinstance(block, Block)
            row, column = int(block.y + block.height / 2), int(block.x + block.width / 2)
            if 0 <= row < len(turned) and 0 <= column < len(turned[0]) and not firm[row, column]:
                self.parts[index] = replace(block, kind=KINDS[turned[row, column]])
