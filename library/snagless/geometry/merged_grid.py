"""A grid whose merged pieces follow its edits, and always equal those of a fresh merge.

Only boxes that touch an edit can change, and what replaces them lies within their bounds. So:

1. Look up the old boxes that touch the edited cells.
2. Merge a window that holds them, and a rim of one cell, just as a whole map is merged.
3. Keep the new boxes that touch the edited cells. The window has cut none of those.

There are no chunks, and so no seams between chunks.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import product

import numpy as np

from snagless.geometry.blocks import NO_BLOCKS
from snagless.geometry.box_index import BoxIndex
from snagless.geometry.layers import Layer
from snagless.geometry.masks import Floats, Integers, Mask, holding
from snagless.geometry.pieces import Changes, Piece, Rect, as_tuples, cells_around, grown
from snagless.geometry.ramps import Grid, Ramps
from snagless.geometry.rectangles import unit_boxes

CLUSTER = 64  # cells; edits much further apart than this are merged one after another
WIDEST = 2048  # cells; a layer that must be merged whole is merged in squares of this size


class MergedGrid:
    """A grid of tile numbers, and the pieces that they merge into.

    `tiles[number]` lists a tile's layers. Most tiles have one. A tile with several shapes, such as
    spikes on a base, has a layer for each.
    """

    def __init__(
        self, shape: tuple[int, ...], tiles: Sequence[tuple[int, ...]], layers: Sequence[Layer]
    ) -> None:
        self._tiles, self._layers = tiles, layers
        self._grid: Grid = np.zeros(shape, np.min_scalar_type(-len(tiles)))
        self._tiles_in: defaultdict[int, list[int]] = defaultdict(list)
        for tile, numbers in enumerate(tiles):
            for number in numbers:
                self._tiles_in[number].append(tile)
        simple = {tile: (n[0], layers[n[0]]) for tile, n in enumerate(tiles) if len(n) == 1}
        self._ramps = Ramps(self._grid, len(tiles), simple)
        self._boxes: defaultdict[int, BoxIndex] = defaultdict(BoxIndex)
        self._blocks: dict[int, Floats] = {}
        self._lone: set[tuple[int, Piece]] = set()  # off-grid pieces that merge with nothing
        self._is_local: dict[int, bool] = {}  # see Layer.is_local
        self._stale: set[int] = set()  # layers that must be merged whole
        self._changes: defaultdict[int, set[Piece]] = defaultdict(set)
        self._edited: list[Rect] = []

    def assign(self, rows: Integers, columns: Integers, tiles: Integers) -> None:
        """Put new tiles in some cells, none of them named twice."""
        for cluster, rect in _clusters(rows, columns):
            at, after = (rows[cluster], columns[cluster]), tiles[cluster]
            before = abs(self._grid[at])
            differs = before != after
            self._grid[at[0][differs], at[1][differs]] = after[differs]
            involved = _distinct(before) | _distinct(after)
            joined = involved & self._ramps.tiles.keys()
            merged = self._join_ramps(rect, involved) if joined else rect
            for number in {number for tile in involved for number in self._tiles[tile]}:
                if self._layers[number].makes_boxes:
                    self._merge_again(number, merged)
                elif single := [t for t in self._tiles_in[number] if t not in self._ramps.tiles]:
                    changed = holding(before, single) != holding(after, single)
                    self._toggle(number, as_tuples(unit_boxes(at[1][changed], at[0][changed])))
            self._edited.append(rect)

    def set_off_grid(
        self, blocks: Mapping[int, Floats], lone: set[tuple[int, Piece]]
    ) -> list[Rect]:
        """Replace each layer's blocks, and the pieces that merge with nothing.

        Return rectangles that hold all that has changed.
        """
        edited = list(map(cells_around, _nearby({piece for _, piece in self._lone ^ lone})))
        for number in sorted({*self._blocks, *blocks}):
            edited += self._set_blocks(number, blocks.get(number, NO_BLOCKS))
        for number, piece in self._lone ^ lone:
            self._changes[number] ^= {piece}
        self._lone = lone
        self._edited += edited
        return edited

    def take_changes(self) -> tuple[Changes, list[Rect]]:
        """Return the pieces that came or went since the last call, and where the edits were."""
        while self._stale:
            number = self._stale.pop()
            self._toggle(number, set(self._boxes[number]) ^ set(self._merge_whole(number)))
        changes = {number: pieces for number, pieces in sorted(self._changes.items()) if pieces}
        edited, self._edited, self._changes = self._edited, [], defaultdict(set)
        return changes, edited

    def _join_ramps(self, rect: Rect, involved: set[int]) -> Rect:
        """Remake the ramps near an edit, and return the rectangle that must be merged again.

        That includes the ground that ramps took or gave back, whose tiles are added to `involved`.
        """
        ramps = self._ramps.join(grown(rect, 1))
        for ramp in ramps:
            self._changes[ramp.number] ^= {ramp.piece}
        if moved := [ramp.piece for ramp in ramps if ramp.taken]:
            involved.update(self._ramps.tiles)
        return cells_around([rect, *moved])

    def _set_blocks(self, number: int, blocks: Floats) -> list[Rect]:
        """Replace a layer's blocks, and return the rectangles in which they differ."""
        present = set(as_tuples(self._blocks.get(number, NO_BLOCKS)))
        groups = _nearby(present.symmetric_difference(as_tuples(blocks)))
        if groups:
            is_local = self._layers[number].is_local(blocks, self._grid.shape)
            if not (is_local and self._is_local.get(number, True)):
                self._stale.add(number)
            self._is_local[number] = is_local
        for changed in groups:
            if number not in self._stale:
                present ^= changed
                self._blocks[number] = np.array(list(present)).reshape(-1, 4)
                self._merge_again(number, cells_around(changed))
        self._blocks[number] = blocks
        return list(map(cells_around, groups))

    def _merge_again(self, number: int, rect: Rect) -> None:
        """Merge one layer again round an edit, by the three steps at the top of this module."""
        layer, blocks = self._layers[number], self._blocks.get(number, NO_BLOCKS)
        if number in self._stale or not self._is_local.get(number, layer.is_local(NO_BLOCKS, ())):
            self._stale.add(number)
            return
        old = self._boxes[number].touching(rect)
        left, top, right, bottom = grown(cells_around([rect, *old]), 1)
        if layer.stacks:  # a tall box is not merged again: see `_regrown`
            top, bottom = rect[1] - 1, rect[3] + 1
        if len(blocks):
            overlap = (blocks[:, :2] < (right, bottom)) & (blocks[:, 2:] > (left, top))
            blocks = blocks[overlap.all(axis=1)]
        corner = max(left, 0), max(top, 0)
        found = layer.boxes(self._mask(number, (*corner, right, bottom)), corner, blocks, False)
        near = (found[:, :2] <= rect[2:]) & (found[:, 2:4] >= rect[:2])
        new = as_tuples(found.compress(near[:, 0] & near[:, 1], axis=0))
        if layer.stacks and old:
            new = _regrown(new, old, top, bottom)
        self._toggle(number, set(old).symmetric_difference(new) if old else new)

    def _merge_whole(self, number: int) -> Iterator[Piece]:
        """Yield all of a layer's boxes. A block is merged in the square nearest its top left."""
        (height, width), blocks = self._grid.shape, self._blocks.get(number, NO_BLOCKS)
        homes = blocks[:, :2].clip(0, (max(width - 1, 0), max(height - 1, 0))) // WIDEST * WIDEST
        for left, top in product(range(0, width or 1, WIDEST), range(0, height or 1, WIDEST)):
            mask = self._mask(number, (left, top, left + WIDEST, top + WIDEST))
            here = blocks[(homes == (left, top)).all(axis=1)]
            if len(here) or mask.any():
                yield from as_tuples(self._layers[number].boxes(mask, (left, top), here, True))

    def _mask(self, number: int, window: Rect) -> Mask:
        """Return a layer's cells within a window, but for those that a ramp has taken over."""
        left, top, right, bottom = window
        cells = self._grid[top : max(bottom, 0), left : max(right, 0)]
        return holding(cells, self._tiles_in[number])

    def _toggle(self, number: int, boxes: Collection[Piece]) -> None:
        """Remove each of these boxes that a layer has, and add each that it lacks."""
        if (layer := self._layers[number]).makes_boxes:
            self._boxes[number].toggle(boxes)
        self._changes[number].symmetric_difference_update(layer.fitted(boxes))


def _regrown(new: list[Piece], old: list[Piece], top: int, bottom: int) -> list[Piece]:
    """Extend each box that the window cut, as far as the old box of the same width went."""
    tops = {(box[0], box[2]): box[1] for box in old if box[1] <= top}
    bottoms = {(box[0], box[2]): box[3] for box in old if box[3] >= bottom}
    return [
        (x0, y0 if y0 > top else tops[x0, x1], x1, y1 if y1 < bottom else bottoms[x0, x1])
        for x0, y0, x1, y1 in new
    ]


def _distinct(tiles: Integers) -> set[int]:
    return set((tiles if len(tiles) < CLUSTER else np.flatnonzero(np.bincount(tiles))).tolist())


def _nearby(pieces: set[Piece]) -> list[set[Piece]]:
    """Split pieces into groups that lie close together."""
    groups = defaultdict(set)
    for piece in pieces:
        groups[piece[0] // CLUSTER, piece[1] // CLUSTER].add(piece)
    return list(groups.values())


def _clusters(rows: Integers, columns: Integers) -> Iterator[tuple[Integers | slice, Rect]]:
    """Yield groups of cells that lie close together: their indices, and their bounds."""

    def around(group: Integers | slice) -> Rect:
        ys, xs = rows[group], columns[group]
        # argmin and argmax have a fraction of the overhead of min and max.
        left, right = xs.item(xs.argmin()), xs.item(xs.argmax())
        top, bottom = ys.item(ys.argmin()), ys.item(ys.argmax())
        return left, top, right + 1, bottom + 1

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
