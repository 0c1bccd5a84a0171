"""A grid whose merged pieces follow its edits, and always equal those of a fresh merge.

Only pieces that touch an edit can change, and what replaces them lies within their bounds. So:

1. Look up the old pieces that touch the edited cells.
2. Merge a window that holds them, and a rim of one cell, just as a whole map is merged.
3. Keep the new pieces that touch the edited cells. The window has cut none of those.

There are no chunks, and so no seams between chunks.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain
from math import ceil, floor

import numpy as np

from snagless.geometry import ramps
from snagless.geometry.box_index import BoxIndex
from snagless.geometry.layers import (
    Layer,
    Merged,
    Piece,
    Pieces,
    Ramps,
    Rect,
    Tiles,
    as_tuples,
    corner_of,
)
from snagless.geometry.masks import Integers
from snagless.geometry.rectangles import unit_boxes

CLUSTER = 64  # cells; edits much further apart than this are merged one after another


class MergedGrid:
    """Each cell holds the number of a layer, from 1 up, or 0 if it is empty."""

    def __init__(self, shape: tuple[int, ...], layers: Mapping[int, Layer]) -> None:
        self.layers = layers
        self.counts = dict.fromkeys(layers, 0)  # of pieces
        most = max(layers, default=0)
        self._grid: ramps.Grid = np.zeros(shape, np.min_scalar_type(-most - 1))
        self._merges = np.zeros(most + 1, bool)
        self._merges[list(layers)] = [not isinstance(each, Tiles) for each in layers.values()]
        self._ramps = {n: layer for n, layer in layers.items() if isinstance(layer, Ramps)}
        self._indexes: defaultdict[int, BoxIndex] = defaultdict(BoxIndex)
        self._changes: defaultdict[int, set[Piece]] = defaultdict(set)
        self._stale: set[int] = set()  # layers that must be merged whole

    def assign(self, rows: Integers, columns: Integers, numbers: Integers) -> None:
        """Give new layers to some cells, none of them named twice."""
        before = abs(self._grid[rows, columns])
        if np.count_nonzero(differs := before != numbers) < len(rows):
            rows, columns, before, numbers = (a[differs] for a in (rows, columns, before, numbers))
        involved = _distinct(before) | _distinct(numbers)
        if unmerged := [number for number in involved if not self._merges[number]]:
            for number in unmerged:
                went, came = before == number, numbers == number
                self._count(number, int(np.count_nonzero(came) - np.count_nonzero(went)))
                tiles = unit_boxes(columns[went | came], rows[went | came])
                self._changes[number].symmetric_difference_update(as_tuples(tiles))
            merges = self._merges[before] | self._merges[numbers]
            self._grid[rows[~merges], columns[~merges]] = numbers[~merges]
            rows, columns, numbers = rows[merges], columns[merges], numbers[merges]
        for cluster, rect in _clusters(rows, columns):
            self._grid[rows[cluster], columns[cluster]] = numbers[cluster]
            self._merge_around(rect, involved)

    def take_changes(self) -> dict[int, set[Piece]]:
        """For each layer, the pieces that have come or gone since the last call."""
        while self._stale:
            number = self._stale.pop()
            old, new = set(self._indexes[number]), self._cover_whole(number)
            self._count(number, len(new) - len(old))
            self._toggle(number, old.symmetric_difference(as_tuples(new)))
        changes, self._changes = self._changes, defaultdict(set)
        return {number: pieces for number, pieces in sorted(changes.items()) if pieces}

    def _merge_around(self, rect: Rect, numbers: set[int]) -> None:
        if moved := self._join_ramps(rect, numbers):
            rect = bounds([rect, *moved])
            numbers = numbers.union(*(layer.ground for layer in self._ramps.values()))
        for number in numbers:
            if isinstance(layer := self.layers[number], Merged):
                self._merge_again(number, layer, rect)

    def _merge_again(self, number: int, layer: Merged, rect: Rect) -> None:
        if not layer.local or number in self._stale:
            self._stale.add(number)
            return
        rect = _grown(rect, layer.reach)
        old = self._indexes[number].touching(rect)
        left, top, right, bottom = _grown(bounds([rect, *old]), 1)
        if layer.stacks:  # a tall box is not merged again: see `_regrown`
            top, bottom = rect[1] - 1, rect[3] + 1
        window = left, top, right, bottom
        found = layer.cover(self._part(window) == number, window)
        near = (found[:, :2] <= rect[2:]) & (found[:, 2:4] >= rect[:2])
        found = found.compress(near[:, 0] & near[:, 1], axis=0)
        self._count(number, len(found) - len(old))
        new = as_tuples(found)
        if layer.stacks and old:
            new = _regrown(new, old, top, bottom)
        self._toggle(number, set(old).symmetric_difference(new) if old else new)

    def _cover_whole(self, number: int) -> Pieces:
        layer, (height, width) = self.layers[number], self._grid.shape
        assert isinstance(layer, Merged)
        return layer.cover(self._grid == number, (0, 0, width, height))

    def _join_ramps(self, rect: Rect, numbers: set[int]) -> list[Piece]:
        """Climb again each flight of slopes that touches the rectangle. Returns what changed."""
        found = {
            number: self._climb(number, layer, rect)
            for number, layer in self._ramps.items()
            if number in numbers or (self.counts[number] and not numbers.isdisjoint(layer.ground))
        }
        for taken in False, True:  # free the old ones' ground, then take the new ones'
            for number, old_and_new in found.items():
                for triangle in old_and_new[taken]:
                    ramps.take_over(self._grid, triangle, self._ramps[number].rise, taken)
        for number, (old, new) in found.items():
            self._toggle(number, old ^ new)
        return [triangle for old, new in found.values() for triangle in old ^ new]

    def _climb(self, number: int, layer: Ramps, rect: Rect) -> tuple[set[Piece], set[Piece]]:
        """The old and the new triangles of the flights that touch the rectangle."""
        index, window = self._indexes[number], _grown(rect, 1)
        old, new = set(index.touching(rect)), set[Piece]()
        self._count(number, -len(old))
        starts = [ramps.foot_of(triangle, layer.rise) for triangle in old]
        slopes = np.argwhere(self._part(window) == number) + corner_of(window)[::-1]
        climbed: set[ramps.Cell] = set()
        for row, column in chain(starts, map(np.ndarray.tolist, slopes)):
            if (row, column) not in climbed and self._grid[row, column] == number:
                flight = ramps.flight_through(self._grid, (row, column), layer.rise)
                climbed.update(flight)
                triangles = list(ramps.triangles(self._grid, flight, layer))
                self._count(number, len(triangles))
                new.update(triangles)
        further = index.touching(bounds([rect, *new]))
        further = [t for t in further if t not in old and ramps.foot_of(t, layer.rise) in climbed]
        self._count(number, -len(further))
        return old.union(further), new

    def _count(self, number: int, change: int) -> None:
        """Called before the pieces are made, so that a subclass can refuse too many."""
        self.counts[number] += change

    def _toggle(self, number: int, pieces: Collection[Piece]) -> None:
        self._indexes[number].toggle(pieces)
        self._changes[number].symmetric_difference_update(pieces)

    def _part(self, window: Rect) -> ramps.Grid:
        left, top = corner_of(window)
        return self._grid[top : max(window[3], 0), left : max(window[2], 0)]


def bounds(pieces: Iterable[Piece]) -> Rect:
    """The whole cells that hold all the pieces."""
    lefts, tops, rights, bottoms, *_ = zip(*pieces, strict=False)
    return floor(min(lefts)), floor(min(tops)), ceil(max(rights)), ceil(max(bottoms))


def _grown(rect: Rect, by: int) -> Rect:
    return rect[0] - by, rect[1] - by, rect[2] + by, rect[3] + by


def _regrown(new: list[Piece], old: list[Piece], top: int, bottom: int) -> list[Piece]:
    """A box that the window cut goes on as far as did the old box of the same width."""
    tops = {(box[0], box[2]): box[1] for box in old if box[1] <= top}
    bottoms = {(box[0], box[2]): box[3] for box in old if box[3] >= bottom}
    return [
        (x0, y0 if y0 > top else tops[x0, x1], x1, y1 if y1 < bottom else bottoms[x0, x1])
        for x0, y0, x1, y1 in new
    ]


def _distinct(numbers: Integers) -> set[int]:
    few = numbers if len(numbers) < CLUSTER else np.flatnonzero(np.bincount(numbers))
    return set(few.tolist()) - {0}


def _clusters(rows: Integers, columns: Integers) -> Iterator[tuple[Integers | slice, Rect]]:
    """The cells in groups that lie close together, each with the rectangle round it."""

    def around(group: Integers | slice) -> Rect:
        ys, xs = rows[group], columns[group]
        # argmin and argmax have a fraction of the overhead of min and max.
        left, top, right, bottom = (
            xs[xs.argmin()],
            ys[ys.argmin()],
            xs[xs.argmax()],
            ys[ys.argmax()],
        )
        return int(left), int(top), int(right) + 1, int(bottom) + 1

    if len(rows) == 0:
        return
    left, top, right, bottom = whole = around(slice(None))
    area = (right - left) * (bottom - top)
    if area > CLUSTER * max(len(rows), CLUSTER):
        squares = rows // CLUSTER * right + columns // CLUSTER
        order = np.argsort(squares)
        groups = np.split(order, np.flatnonzero(np.diff(squares[order])) + 1)
        if area > len(groups) * CLUSTER**2:
            yield from ((group, around(group)) for group in groups)
            return
    yield slice(None), whole
