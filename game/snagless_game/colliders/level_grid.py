"""A level's terrain as the library's merged grid, with blocks, polygons, rooms and a limit.

A kind's tiles, and the blocks that merge with them, are the layer whose number is its code. Its
other blocks are the layer LONE higher, and its polygons the layer POLYGONS higher. No cell ever
holds those two, and each of their pieces has a body to itself.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import ceil, floor

import numpy as np

from snagless.geometry import layers
from snagless.geometry.cells import nonzero
from snagless.geometry.chains import capsules, ends
from snagless.geometry.layers import Outline, Pieces, Tiles, as_tuples, corner_of
from snagless.geometry.masks import Floats
from snagless.geometry.merged_grid import CLUSTER, MergedGrid, bounds
from snagless.geometry.rectangles import unit_boxes
from snagless.geometry.strategies import Strategy
from snagless_game.colliders.layers import TilesAndBlocks, TooManyShapesError, gathered, layer_of
from snagless_game.colliders.offgrid import snapped
from snagless_game.colliders.pieces import (
    Collider,
    Core,
    Piece,
    as_points,
    box_pieces,
    polygon_pieces,
)
from snagless_game.level import Block, Level, Polygon
from snagless_game.tiles import KINDS, Cells, Grouping, Kind

LONE, POLYGONS = len(KINDS), 2 * len(KINDS)
TANGIBLE = [kind for kind in KINDS if kind.grouping is not Grouping.NONE]
SHAPES_PER_BOX = [len(box_pieces(kind, 0, 0, 1, 1)) for kind in KINDS]

Area = tuple[slice, slice]  # rows, columns
Key = layers.Piece  # the library's name for what becomes one or more of our Pieces


class LevelGrid(MergedGrid):
    """Any method may raise TooManyShapesError, after which the grid is of no more use."""

    def __init__(self, level: Level, strategy: Strategy, cells: Cells, limit: int) -> None:
        tiled = {kind.code: layer_of(kind, strategy, limit) for kind in TANGIBLE}
        apart = {code + offset: Tiles() for code in tiled for offset in (LONE, POLYGONS)}
        super().__init__(cells.shape, tiled | apart)
        self.shape_count, self._limit = 0, limit
        self._areas = level.areas
        self._blocks: tuple[Block, ...] = ()
        self._polygons: tuple[Polygon, ...] = ()
        self._polygon_pieces: dict[tuple[Kind, Key], tuple[Piece, ...]] = {}
        if not level.rooms:  # then it is quickest to merge tiles and blocks together, once
            self._stale = {block.kind.code for block in level.blocks if self._joins_tiles(block)}
        for area in self._areas:
            rows, columns = nonzero(solid := cells[area] != 0)
            self.assign(rows + area[0].start, columns + area[1].start, cells[area][solid])
        self.adopt(level)

    def adopt(self, level: Level) -> None:
        """Take the level's rooms, blocks and polygons, but not its cells."""
        if level.areas != self._areas:
            self._areas = level.areas
            self._stale |= {n for n, layer in self._merged_layers() if not layer.local}
        if level.blocks != self._blocks:
            old, new = _by_kind(self._blocks), _by_kind(level.blocks)
            self._blocks = level.blocks
            for kind in TANGIBLE:
                if old[kind] != new[kind]:
                    self._set_blocks(kind, new[kind])
        if level.polygons != self._polygons:
            self._polygons = level.polygons
            self._set_polygons(level.polygons)

    def colliders(self, area: tuple[float, float, float, float] | None = None) -> list[Collider]:
        """One for each body. Given an area, only the shapes of cells and blocks that touch it."""
        found = []
        for number in filter(self.counts.get, self.layers):
            kind, keys = kind_of(number), sorted(self._keys(number, area))
            groups = self.pieces_of(number, keys)
            if not self.shares_a_body(number):
                found += [Collider(kind, pieces) for pieces in groups]
            elif groups:
                found.append(Collider(kind, tuple(piece for group in groups for piece in group)))
        return found

    def shares_a_body(self, number: int) -> bool:
        return not (
            isinstance(self.layers[number], Tiles) or kind_of(number).grouping is Grouping.RUN
        )

    def is_outline(self, number: int) -> bool:
        layer = self.layers[number]
        return isinstance(layer, TilesAndBlocks) and isinstance(layer.tiles_only, Outline)

    def pieces_of(self, number: int, keys: Sequence[Key]) -> list[tuple[Piece, ...]]:
        kind = kind_of(number)
        if number > POLYGONS:
            return [self._polygon_pieces[kind, key] for key in keys]
        if not self.is_outline(number):
            return [box_pieces(kind, *map(float, key[:4])) for key in keys]
        rows = np.array(keys).reshape(-1, 9)
        faces = zip(*map(as_points, ends(rows)), strict=True)
        cores = map(Core, *map(as_points, capsules(rows, rows[:, 8:])), rows[:, 8].tolist())
        return [(Piece(face, core=core),) for face, core in zip(faces, cores, strict=True)]

    def _keys(self, number: int, area: tuple[float, float, float, float] | None) -> Iterable[Key]:
        if number > LONE or not isinstance(self.layers[number], Tiles):
            index = self._indexes[number]
            return index.touching(area) if area else index
        windows = list(map(_window, self._areas))
        if area:
            windows = [
                (ceil(area[0]) - 1, ceil(area[1]) - 1, floor(area[2]) + 1, floor(area[3]) + 1)
            ]
        keys: set[Key] = set()
        for window in windows:
            (rows, columns), (left, top) = nonzero(self._part(window) == number), corner_of(window)
            keys.update(as_tuples(unit_boxes(columns + left, rows + top)))
        return keys

    def _joins_tiles(self, block: Block) -> bool:
        return block.merge and isinstance(self.layers.get(block.kind.code), TilesAndBlocks)

    def _merged_layers(self) -> Iterator[tuple[int, TilesAndBlocks]]:
        return ((n, each) for n, each in self.layers.items() if isinstance(each, TilesAndBlocks))

    def _set_blocks(self, kind: Kind, blocks: list[Block]) -> None:
        lone = _boxes(block for block in blocks if not self._joins_tiles(block))
        keys = set(_numbered(as_tuples(lone)))
        number = kind.code + LONE
        self._count(number, len(keys) - self.counts[number])
        self._toggle(number, keys.symmetric_difference(self._indexes[number]))
        if isinstance(layer := self.layers[kind.code], TilesAndBlocks):
            boxes = _boxes(filter(self._joins_tiles, blocks))
            if kind.one_way:  # only its top matters, so it merges with any platform at that height
                boxes = snapped(np.column_stack([boxes[:, :3], boxes[:, 1] + 1]))
            self._set_merging_blocks(kind.code, layer, boxes)

    def _set_merging_blocks(self, number: int, layer: TilesAndBlocks, boxes: Floats) -> None:
        was_local, layer.local = layer.local, layer.is_local_with(boxes, self._grid.shape)
        if len(self._areas) > 1:  # merged room by room, it has joints that a local edit would miss
            layer.local &= was_local
        if not (was_local and layer.local) or number in self._stale:
            layer.blocks = boxes
            self._stale.add(number)
            return
        present, clusters = set(as_tuples(layer.blocks)), defaultdict(set)
        for box in present.symmetric_difference(as_tuples(boxes)):
            clusters[box[0] // CLUSTER, box[1] // CLUSTER].add(box)
        for changed in clusters.values():
            present ^= changed
            layer.blocks = np.array(list(present)).reshape(-1, 4)
            self._merge_again(number, layer, bounds(changed))

    def _set_polygons(self, polygons: tuple[Polygon, ...]) -> None:
        tangible = [each for each in polygons if each.kind in TANGIBLE and each.points]
        old, new = self._polygon_pieces, {}
        for polygon, key in zip(tangible, _numbered(map(_key_of, tangible)), strict=True):
            if pieces := old.get((polygon.kind, key)) or polygon_pieces(polygon):
                new[polygon.kind, key] = pieces
        self._polygon_pieces = new
        for sign, these, those in (-1, old, new), (1, new, old):
            for (kind, key), pieces in these.items():
                if (kind, key) not in those:
                    self.counts[kind.code + POLYGONS] += sign
                    self._count_shapes(sign * len(pieces))
                    self._toggle(kind.code + POLYGONS, {key})

    def _cover_whole(self, number: int) -> Pieces:
        """Room by room. A block goes with the last room that holds its corner, or the first."""
        layer = self.layers[number]
        assert isinstance(layer, TilesAndBlocks)
        windows, (x, y) = list(map(_window, self._areas)), layer.blocks[:, :2].T
        home = np.zeros(len(x), int)
        for index, (left, top, right, bottom) in enumerate(windows):
            home[(left <= x) & (x < right) & (top <= y) & (y < bottom)] = index
        parts = (
            layer.cover_with(self._part(window) == number, window, layer.blocks[home == index])
            for index, window in enumerate(windows)
        )
        return gathered(parts, self._limit)

    def _count(self, number: int, change: int) -> None:
        super()._count(number, change)
        self._count_shapes(change * SHAPES_PER_BOX[number % len(KINDS)])

    def _count_shapes(self, change: int) -> None:
        self.shape_count += change
        if self.shape_count > self._limit:
            raise TooManyShapesError


def kind_of(number: int) -> Kind:
    return KINDS[number % len(KINDS)]


def _window(area: Area) -> layers.Rect:
    rows, columns = area
    return columns.start, rows.start, columns.stop, rows.stop


def _by_kind(blocks: Iterable[Block]) -> defaultdict[Kind, list[Block]]:
    found = defaultdict(list)
    for block in blocks:
        found[block.kind].append(block)
    return found


def _boxes(blocks: Iterable[Block]) -> Floats:
    """The left, top, right and bottom of each block that has an area."""
    sides = [(b.x, b.y, b.x + b.width, b.y + b.height) for b in blocks]
    boxes = snapped(np.array(sides, float).reshape(-1, 4))
    return boxes[(boxes[:, 2:] > boxes[:, :2]).all(axis=1)]


def _key_of(polygon: Polygon) -> Key:
    xs, ys = zip(*polygon.points, strict=True)
    return min(xs), min(ys), max(xs), max(ys), polygon.closed, *xs, *ys


def _numbered(keys: Iterable[Key]) -> Iterator[Key]:
    """Equal keys made distinct, since a level may have the same block twice."""
    seen = Counter[Key]()
    for key in keys:
        seen[key] += 1
        yield *key, seen[key]
