"""Where a map's candidates lie, on one grid, and what stands on them."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from snagless_game.artwork import Pair
from snagless_game.formats.maps.candidates import Candidate
from snagless_game.formats.maps.classification import ClassifiedLayer
from snagless_game.formats.maps.names import IGNORE, UNKNOWN, Clue
from snagless_game.formats.maps.raw_map import UNNAMED, Outline, RawMap, bounds, placed
from snagless_game.formats.masks import Mask, Value
from snagless_game.formats.spawn import mark_polygon
from snagless_game.limits import MAX_CELLS
from snagless_game.things import THINGS

MAX_MARKERS = 200
MAX_EDGE = 100_000  # cells of shapes' edges that are surveyed; any more add nothing but time
MAX_MARKER_SIZE = 4  # cells: anything larger is a zone, and stands on nothing
MAX_OF_A_SORT = 20  # markers, so that no one sort of object outweighs the rest
REST = 1.5  # cells between a thing's foot and a floor that it counts as standing on
LOOK_DOWN = 8  # cells searched for a floor under anything but the start

_STANDING = {*THINGS, "spikes"} - {"spawn", "lamp", "torch", "lift", "rail"}


class Marker(NamedTuple):
    """Something that a designer puts in the open, on or near a floor. In the survey's cells."""

    x: float
    y: float
    foot: float


class Footing(NamedTuple):
    """How each of some markers fares if a mask is solid."""

    buried: Mask
    stands: Mask
    lands: Mask  # it stands, or would after a fall


class Survey:
    def __init__(
        self, raw: RawMap, layers: Sequence[ClassifiedLayer], start: list[tuple[Pair, float]]
    ) -> None:
        """`start` has the centre and height of the player's start, if one is marked."""
        cells = [each.layer.cell for each in layers if each.is_grid and any(each.counts)]
        cell = min(cells, key=math.prod, default=raw.cell)
        coarser = math.ceil(math.sqrt(math.prod(raw.size) / math.prod(cell) / MAX_CELLS)) or 1
        self._origin, self._cell = raw.origin, (cell[0] * coarser, cell[1] * coarser)
        width, height = (max(math.ceil(raw.size[i] / self._cell[i]), 1) for i in (0, 1))
        self.shape = min(height, MAX_CELLS), min(width, MAX_CELLS // min(height, MAX_CELLS))
        self._edge_left = MAX_EDGE
        self.start = [self.marker(*mark) for mark in start]
        things = [marker for each in layers for marker in self._markers(each)]
        things = [m for m in things if 0 <= m.x < self.shape[1] and 0 <= m.y < self.shape[0]]
        self.things = things[:: len(things) // MAX_MARKERS + 1]

    def mask(self, candidate: Candidate) -> Mask:
        """The cells whose middles it covers. A thin shape takes a whole cell."""
        source, mask = candidate.source, np.zeros(self.shape, bool)
        if source.is_grid:
            return self.cells_of(source, candidate.indices)
        at, scale = self._in_cells(source.layer.offset), (1 / self._cell[0], 1 / self._cell[1])
        for index in candidate.indices:
            for outline in source.layer.items[index].outlines if self._edge_left > 0 else ():
                self._mark(mask, placed(outline, at, scale=scale))
        return mask

    def cells_of(self, source: ClassifiedLayer, indices: Sequence[int]) -> Mask:
        return self.resampled(source, source.cells_of(indices))

    def resampled(self, source: ClassifiedLayer, cells: NDArray[Value]) -> NDArray[Value]:
        """An array over a layer's own cells, as one over the survey's."""
        layer = source.layer
        if (cells.shape, layer.cell, layer.offset) == (self.shape, self._cell, self._origin):
            return cells
        picks = []
        for axis, count, own in zip((1, 0), self.shape, cells.shape, strict=True):
            middles = self._origin[axis] + (np.arange(count) + 0.5) * self._cell[axis]
            picks.append(((middles - layer.offset[axis]) // layer.cell[axis]).clip(-1, own) + 1)
        return np.pad(cells, 1)[np.ix_(*(pick.astype(int) for pick in picks))]

    def sizes(self, candidate: Candidate) -> NDArray[np.float64]:
        """The width and height of each of its objects, in cells."""
        items = candidate.source.layer.items
        return np.divide([items[index].size for index in candidate.indices], self._cell)

    def places(self) -> list[Pair]:
        """Where the things are, in the map's pixels."""
        (left, top), (width, height) = self._origin, self._cell
        return [(left + x * width, top + y * height) for x, y, _ in self.things]

    def cells_under(self, markers: Sequence[Marker]) -> tuple[NDArray[np.int_], NDArray[np.int_]]:
        """The row and column of each marker, or the nearest on the map."""
        x, y, _ = np.array(markers, float).reshape(-1, 3).T
        rows, columns = (y - 0.01).clip(0, self.shape[0] - 1), x.clip(0, self.shape[1] - 1)
        return rows.astype(int), columns.astype(int)

    def footing(self, mask: Mask, markers: Sequence[Marker]) -> Footing:
        rows, columns = self.cells_under(markers)
        is_start = markers is self.start
        depths = rows[:, None] + np.arange(self.shape[0] if is_start else LOOK_DOWN)
        inside, depths = depths < self.shape[0], depths.clip(max=self.shape[0] - 1)
        below = mask[depths, columns[:, None]] & inside
        # A mark that is a little way into the floor is not buried.
        buried = below[:, 0] & mask[(rows - 1).clip(0), columns]
        for side in (-1, 1) if is_start else ():  # it may be on the very edge of its floor
            beside = mask[depths, (columns[:, None] + side).clip(0, self.shape[1] - 1)] & inside
            below |= beside & ~beside[:, :1]
        lands = below.any(axis=1) & ~buried
        gaps = rows + below.argmax(axis=1) - np.array([marker.foot for marker in markers])
        return Footing(buried, lands & (gaps <= REST), lands)

    def _in_cells(self, point: Pair) -> Pair:
        (left, top), (width, height) = self._origin, self._cell
        return (point[0] - left) / width, (point[1] - top) / height

    def marker(self, centre: Pair, height: float) -> Marker:
        x, y = self._in_cells(centre)
        return Marker(x, y, y + height / self._cell[1] / 2)

    def _markers(self, source: ClassifiedLayer) -> Iterator[Marker]:
        """Coins, enemies, spikes, doors: all that is small and is neither terrain nor scenery."""
        layer, whole = source.layer, source.verdict.meaning
        (left, top), (width, height) = layer.offset, layer.cell
        if source.is_grid:
            indices = source.indices(_STANDING) if whole != IGNORE else []
            if whole in _STANDING or indices:
                cells = source.cells_of(indices or range(1, len(layer.items)))
                places = np.argwhere(cells)
                for row, column in places[:: len(places) // MAX_MARKERS + 1].tolist():
                    centre = left + (column + 0.5) * width, top + (row + 0.5) * height
                    yield self.marker(centre, height)
            return
        if whole in {*Clue} - {Clue.PROP} or (whole == IGNORE and layer.is_pictured):
            return
        for sort, indices in source.sorts().items():
            for index in indices[:: len(indices) // MAX_OF_A_SORT + 1]:
                item, own = layer.items[index], source.items[index].meaning
                is_known = own in _STANDING or whole in _STANDING or IGNORE in (own, whole)
                across, down = item.size
                is_small = max(across / self._cell[0], down / self._cell[1]) <= MAX_MARKER_SIZE
                if (
                    is_small
                    and not item.is_text
                    and (is_known or (sort != UNNAMED and own in (UNKNOWN, Clue.PROP)))
                ):
                    yield self.marker((left + item.centre[0], top + item.centre[1]), down)

    def _mark(self, mask: Mask, outline: Outline) -> None:
        points = outline.points
        left, top, right, bottom = bounds(points)
        self._edge_left -= len(points) + int(sum(map(math.dist, points, points[1:])))
        if all(x in (left, right) and y in (top, bottom) for x, y in points) and len(points) == 4:
            mask[_rounded(top, bottom), _rounded(left, right)] = True
        elif self._edge_left > 0:
            mark_polygon(mask, points, outline.closed)


def _rounded(low: float, high: float) -> slice:
    first = math.floor(low + 0.5)
    return slice(max(first, 0), max(math.floor(high + 0.5), first + 1, 0))
