"""Puts the layers of a RawMap, their meanings settled, onto one grid of tiles."""

import math
from dataclasses import replace

import numpy as np

from snagless_game import limits
from snagless_game.artwork import Pair
from snagless_game.formats.maps.building.shapes import as_drawn, lift_path, shape, tile_outlines
from snagless_game.formats.maps.guessing.verdicts import SOLID_KINDS, JudgedLayer
from snagless_game.formats.maps.names import GROUND
from snagless_game.formats.maps.raw_map import Grid, MapLayer, Outline, RawMap, bounds, box, placed
from snagless_game.formats.maps.readers.sources import Tally
from snagless_game.formats.masks import covered, neighbour
from snagless_game.formats.source import check_count, check_size, check_things
from snagless_game.level import Block, LevelError, LiftPath, Polygon, Thing
from snagless_game.things import THINGS
from snagless_game.tiles import EMPTY, KIND, KINDS, Kind, Point, where

BY_THE_EDGE = 2  # tiles from the map's lower edge within which a start is on that edge

# Where layers overlap, the later kind here takes the cell.
_BY_WEIGHT = sorted(
    KINDS, key=lambda k: (k is not EMPTY, k.solid, k.name != GROUND, k.harmful, k.climbable)
)
_PLACED = THINGS.keys() - {"spawn"}
_SPIKES = KIND["spikes"]
_SPIKES_BY_PREFERENCE = [KIND[f"spikes{way}"] for way in ("_left", "_right", "_down", "")]


class Layout:
    """It uses the main solid layer's grid. Terrain off that grid becomes blocks and polygons."""

    def __init__(self, raw: RawMap, layers: list[JudgedLayer], main_layer: str) -> None:
        self._file, self._tally = raw.files[0], Tally(raw.files[0])
        grids = [judged for judged in layers if judged.layer.is_grid]

        def weight(judged: JudgedLayer) -> tuple[bool, float]:
            area = judged.layer.count(judged.indices(SOLID_KINDS)) * math.prod(judged.layer.cell)
            return judged.layer.name == main_layer, area

        solid = [judged for judged in grids if any(weight(judged))]
        main = max(solid, key=weight).layer if solid else MapLayer((), cell=raw.cell)
        self.cell, self.origin = main.cell, main.offset
        left, top, right, bottom = self._extent(raw, grids)
        check_size(self._file, right - left, bottom - top)
        self.origin = self.origin[0] + left * self.cell[0], self.origin[1] + top * self.cell[1]

        self.parts: list[Block | Polygon] = []
        self.things: list[Thing] = []
        self.lifts: list[LiftPath] = []
        self._weights = np.zeros((bottom - top, right - left), np.uint8)  # indices of _BY_WEIGHT
        self._part_cells = np.zeros_like(self._weights, bool)  # their tiles have shapes
        for judged in layers:
            for grid in judged.layer.grids:
                self._add_grid(judged, grid)
        first_object = len(self.parts)
        for judged in layers:
            if not judged.layer.is_grid:
                self._add_objects(judged)
        check_things(self._file, self.things, lifts=len(self.lifts))
        self.cells = np.array([kind.code for kind in _BY_WEIGHT], np.uint8).take(self._weights)
        self.part_tiles = self._count_part_tiles(self.parts[first_object:]) if self.parts else 0
        self._turn_spikes()

    def _extent(self, raw: RawMap, grids: list[JudgedLayer]) -> tuple[int, int, int, int]:
        """The edges, in cells, around the map and any terrain that an offset moves outside it."""
        left, top = map(round, self.in_tiles(raw.origin))
        right = left + math.ceil(raw.size[0] / self.cell[0])
        bottom = top + math.ceil(raw.size[1] / self.cell[1])
        for judged in grids:
            terrain = judged.indices(KIND)
            if terrain and (corner := self._corner(judged.layer)):
                (y, x), mask = corner, judged.layer.cells_of(terrain)
                columns, rows = (np.flatnonzero(mask.any(axis)).tolist() for axis in (0, 1))
                left, right = min(left, x + columns[0]), max(right, x + columns[-1] + 1)
                top, bottom = min(top, y + rows[0]), max(bottom, y + rows[-1] + 1)
        return left, top, right, bottom

    def _count_part_tiles(self, objects: list[Block | Polygon]) -> int:
        """How many cells are partly solid, through a tile's own shape or an object."""
        reached = self._part_cells | covered(self.cells, objects, lambda kind: kind.solid)
        return int(np.count_nonzero(reached & ~where(self.cells, lambda kind: kind.solid)))

    def in_tiles(self, point: Pair) -> Point:
        (left, top), (width, height) = self.origin, self.cell
        return (point[0] - left) / width, (point[1] - top) / height

    def floor_at_edge(self, start: Pair) -> Point | None:
        """If the start is on the map's lower edge, lay a floor there and return where to stand.

        Many games have no floor there, and keep the player inside the map by code.
        """
        (x, y), (height, width) = self.in_tiles(start), self.cells.shape
        if not (0 < x < width and height - BY_THE_EDGE <= y <= height):
            return None
        self.parts.append(Block(KIND[GROUND], 0, height, width, 1))
        return x, min(y, height - 0.5)

    def _corner(self, layer: MapLayer) -> tuple[int, int] | None:
        """The row and column of the layer's top left cell, if its grid fits the level's."""
        x, y = self.in_tiles(layer.offset)
        aligned = math.dist((x, y), (round(x), round(y))) < 1e-6
        return (round(y), round(x)) if aligned and layer.cell == self.cell else None

    def _add_objects(self, judged: JudgedLayer) -> None:
        at, scale = self.in_tiles(judged.layer.offset), (1 / self.cell[0], 1 / self.cell[1])
        for index in judged.indices(KIND):
            feature = judged.layer.features[index]
            kind = as_drawn(judged.verdicts[index].meaning, feature.flips)
            is_whole = index in judged.whole_tiles
            for outline in [feature.frame] if is_whole and feature.frame else feature.outlines:
                self._add_part(kind, placed(outline, at, scale=scale))
        for index in judged.indices(_PLACED):
            feature, name = judged.layer.features[index], judged.verdicts[index].meaning
            if name == "lift" and (feature.path or feature.has_extent):
                self.lifts.append(lift_path(feature, at, self.cell))
            else:
                x, y = feature.centre[0] * scale[0], feature.centre[1] * scale[1]
                self.things.append(Thing(name, at[0] + x, at[1] + y))

    def _add_grid(self, judged: JudgedLayer, grid: Grid) -> None:
        layer, corner = judged.layer, self._corner(judged.layer)
        weights = np.zeros(len(layer.features), np.uint8)
        parts: dict[int, tuple[Kind, list[Outline]]] = {}
        for index in judged.indices(KIND):
            feature = layer.features[index]
            kind = as_drawn(judged.verdicts[index].meaning, feature.flips)
            drawn = () if index in judged.whole_tiles else feature.outlines
            kind, outlines = tile_outlines(kind, drawn, layer.cell)
            if outlines or not corner:
                parts[index] = kind, outlines or [Outline(kind.polygon or box((1, 1)).points)]
            else:
                weights[index] = _BY_WEIGHT.index(kind)
        if corner and weights.any():
            row, column = corner
            target = self._weights[max(row, 0) :, max(column, 0) :]
            shown = grid[max(-row, 0) :, max(-column, 0) :][: len(target), : target.shape[1]]
            target = target[: len(shown), : shown.shape[1]]
            np.maximum(target, weights.take(shown), out=target)

        # Tiles with shapes of their own, and painted things, are added one at a time.
        singles = [*parts, *judged.indices(_PLACED)]
        places = np.argwhere(np.isin(grid, singles)) if singles else np.empty((0, 2), int)
        self._tally.add(len(places), 2 * limits.MAX_THINGS, "part tiles and painted things")
        left, top = self.in_tiles(layer.offset)
        scale = layer.cell[0] / self.cell[0], layer.cell[1] / self.cell[1]
        for row, column in places.tolist():
            index, at = int(grid[row, column]), (left + column * scale[0], top + row * scale[1])
            x, y = at[0] + scale[0] / 2, at[1] + scale[1] / 2
            if index not in parts:
                self.things.append(Thing(judged.verdicts[index].meaning, x, y))
                continue
            kind, outlines = parts[index]
            for outline in outlines:
                self._add_part(kind, placed(outline, at, scale=scale))
            if kind.solid and x >= 0 and y >= 0:
                self._part_cells[int(y) : int(y) + 1, int(x) : int(x) + 1] = True

    def _add_part(self, kind: Kind, outline: Outline) -> None:
        points = outline.points
        if max(map(abs, bounds(points))) > limits.MAX_REACH:
            cause = f"a shape reaches past the limit of {limits.MAX_REACH:,} tiles"
            raise LevelError(self._file, cause)
        check_count(self._file, len(points), limits.MAX_CORNERS_IN_PART, "corners in one shape")
        self._tally.add(1, limits.MAX_PARTS, "shapes")
        self._tally.add(len(points), limits.MAX_CORNERS, "corners of shapes")
        length = int(sum(map(math.dist, points, points[1:])))
        self._tally.add(length, limits.MAX_EDGE_LENGTH, "tiles of shapes' edges")
        if part := shape(kind, outline):
            self.parts.append(part)

    def _turn_spikes(self) -> None:
        """Spikes with no floor under them point away from the ceiling or wall that they touch."""
        upright = self.cells == _SPIKES.code
        blocks = [i for i, p in enumerate(self.parts) if p.kind is _SPIKES and isinstance(p, Block)]
        if not blocks and not upright.any():
            return
        support = covered(self.cells, self.parts, lambda kind: kind.solid or kind.one_way)
        turned = np.full(self.cells.shape, _SPIKES.code, np.uint8)
        for kind in _SPIKES_BY_PREFERENCE:
            turned[neighbour(support, right=-kind.points[0], down=-kind.points[1])] = kind.code
        self.cells[upright] = turned[upright]
        for index in blocks:
            block = self.parts[index]
            assert isinstance(block, Block)
            row, column = int(block.y + block.height / 2), int(block.x + block.width / 2)
            if 0 <= row < len(turned) and 0 <= column < len(turned[0]) and not support[row, column]:
                self.parts[index] = replace(block, kind=KINDS[turned[row, column]])
