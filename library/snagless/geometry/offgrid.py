"""Merging rectangles that do not fit the grid, by cutting the grid at their edges.

Add a grid line at every edge of every block, and tiles and blocks alike are whole cells of one
uneven grid. Any strategy can then merge that mask, knowing nothing of blocks.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from snagless.geometry.masks import Floats, Integers, Mask, paint
from snagless.geometry.rectangles import join_stacked
from snagless.geometry.strategies import Cover

NOISE = 1e-4  # tiles; edges closer than this were meant to meet, as 0.1 + 0.2 and 0.3 are
SPARE_CELLS = 2**20  # what cutting may add to a grid, beyond doubling it, before it is halved
NO_BLOCKS = np.empty((0, 4))
TRANSPOSED = [1, 0, 3, 2]  # picks a box's edges with x and y exchanged


class Patch(NamedTuple):
    """An uneven grid: mask[row, column] spans xs[column : column + 2] and ys[row : row + 2]."""

    mask: Mask
    xs: Floats
    ys: Floats

    def cover(self, cover: Cover) -> Floats:
        """The strategy's boxes, in tiles.

        A cut runs across the whole level. Boxes that only a cut divides are joined again.
        """
        boxes = cover(self.mask)
        for cuts in self.ys % 1 != 0, self.xs % 1 != 0:
            boxes = (join_stacked(boxes, cuts) if cuts.any() else boxes)[:, TRANSPOSED]
        return self.in_tiles(boxes.reshape(-1, 2)).reshape(-1, 4)

    def in_tiles(self, points: Integers) -> Floats:
        return np.column_stack([self.xs[points[:, 0]], self.ys[points[:, 1]]])


def snapped(blocks: Floats) -> Floats:
    """Boxes with nearly equal edges made equal, and nearly whole ones made whole."""
    edges = np.where(abs(blocks - blocks.round()) < NOISE, blocks.round(), blocks.round(9))
    lines = np.unique(edges)
    lines = lines[np.diff(lines, prepend=-np.inf) >= NOISE]
    return lines[np.searchsorted(lines, edges, side="right") - 1]


def patches(mask: Mask, blocks: Floats = NO_BLOCKS) -> Iterator[Patch]:
    """The tiles and the blocks (left, top, right, bottom) as one cut grid, if that is affordable.

    Each block adds whole rows and columns, so thousands of them would need billions of cells.
    Then the grid is halved until its parts are small, at the price of a joint between parts.
    """
    xs, ys = (np.arange(size + 1.0) for size in mask.shape[::-1])
    whole = Patch(mask, xs, ys)
    if len(blocks) == 0:
        yield whole
    else:
        low = np.minimum(blocks[:, :2].min(axis=0), 0)
        high = np.maximum(blocks[:, 2:].max(axis=0), (xs[-1], ys[-1]))
        yield from _cut(np.pad(mask, 1), blocks, low, high)


def _cut(padded: Mask, blocks: Floats, low: Floats, high: Floats) -> Iterator[Patch]:
    """The patches of the window from `low` to `high`; `padded` has a rim of empty tiles."""
    window = np.concatenate([low, high])
    blocks = np.clip(blocks, np.tile(low, 2), np.tile(high, 2))
    blocks = blocks[(blocks[:, 2:] > blocks[:, :2]).all(axis=1)]
    if (blocks == window).all(axis=1).any():  # one block hides all the others
        blocks = window[None]
    grid = [np.arange(padded.shape[1 - axis] - 1).clip(low[axis], high[axis]) for axis in (0, 1)]
    grid = [np.union1d(grid[axis], window[axis::2]) for axis in (0, 1)]
    xs, ys = lines = [np.union1d(grid[axis], blocks[:, axis::2]) for axis in (0, 1)]
    if len(xs) * len(ys) > 2 * len(grid[0]) * len(grid[1]) + SPARE_CELLS:
        axis = int(len(ys) > len(xs))
        near, far = high.copy(), low.copy()
        near[axis] = far[axis] = lines[axis][len(lines[axis]) // 2]
        yield from _cut(padded, blocks, low, near)
        yield from _cut(padded, blocks, far, high)
        return
    columns, rows = (
        (lines[axis][:-1] + 1).clip(0, padded.shape[1 - axis] - 1).astype(int) for axis in (0, 1)
    )
    boxes = np.column_stack(
        [np.searchsorted(lines[side % 2], blocks[:, side]) for side in range(4)]
    )
    tiles = padded[np.ix_(rows, columns)]
    yield Patch(tiles | paint(tiles.shape, boxes), xs, ys)


def strips(mask: Mask, blocks: Floats, cover: Cover) -> Iterator[Floats]:
    """Boxes merged along rows only: with what has the same top and bottom, and touches.

    Each distinct top and bottom is a lane, and the lanes are merged as the rows of a mask.
    """
    spans = blocks[:, 1::2]
    tile_rows = np.arange(len(mask))[:, None] + (0.0, 1.0)
    others, lane = np.unique(spans, axis=0, return_inverse=True)
    on_grid = np.isin(spans[:, 0], tile_rows[:, 0]) & (spans[:, 1] == spans[:, 0] + 1)
    lane = np.where(on_grid, spans[:, 0], len(mask) + lane.ravel())
    lanes = np.concatenate([tile_rows, others])
    for patch in patches(mask, np.column_stack([blocks[:, 0], lane, blocks[:, 2], lane + 1])):
        boxes = patch.cover(cover)
        boxes[:, 1::2] = lanes[boxes[:, 1].astype(int)]
        yield boxes
