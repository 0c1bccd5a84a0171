"""Merging rectangles that do not fit the grid, by cutting the grid at their edges.

Add a grid line at every edge of every block, and tiles and blocks alike are whole cells of one
uneven grid. Any strategy can then merge that mask, knowing nothing of blocks.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from snagless.geometry.chains import capsules, edges
from snagless.geometry.masks import Floats, Integers, Mask, summed_areas
from snagless.geometry.outline import loops
from snagless.geometry.rectangles import join_stacked
from snagless.geometry.strategies import Cover

Corner = tuple[int, int]  # x, y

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

    def outline(self) -> Floats:
        """Its edges. Beside a block too thin or a step too low for a capsule's full radius, an
        edge takes the largest half, quarter... that fits."""
        traced = loops(self.mask)
        rows = edges(self.in_tiles(traced.corners), traced.following())
        table, radii = summed_areas(self.mask), rows[:, 8:]
        np.minimum(radii, (rows[:, 2:4] - rows[:, :2]).max(axis=1, keepdims=True) / 2, out=radii)
        while True:
            _, a, b, _ = capsules(rows, radii)
            low, high = np.minimum(a, b) - radii + NOISE / 8, np.maximum(a, b) + radii - NOISE / 8
            left, right = np.searchsorted(self.xs, (low[:, 0], high[:, 0]))
            top, bottom = np.searchsorted(self.ys, (low[:, 1], high[:, 1]))
            too_thick = ~_all_solid(table, left - 1, top - 1, right, bottom)
            too_thick |= (a == b).all(axis=1)
            too_thick &= radii[:, 0] > NOISE / 4  # far from the origin, floats cannot settle it
            if not too_thick.any():
                return rows
            radii[too_thick] /= 2

    def in_tiles(self, points: Integers) -> Floats:
        return np.column_stack([self.xs[points[:, 0]], self.ys[points[:, 1]]])


def snapped(blocks: Floats) -> Floats:
    """Boxes with nearly equal edges made equal, and nearly whole ones made whole."""
    sides = np.where(abs(blocks - blocks.round()) < NOISE, blocks.round(), blocks.round(9))
    lines = np.unique(sides)
    lines = lines[np.diff(lines, prepend=-np.inf) >= NOISE]
    return lines[np.searchsorted(lines, sides, side="right") - 1]


def is_affordable(shape: tuple[int, ...], blocks: Floats) -> bool:
    """Whether a grid can be cut whole. Each block adds rows and columns, so thousands of them
    would need billions of cells."""
    ys, xs = (np.union1d(np.arange(shape[axis] + 1), blocks[:, 1 - axis :: 2]) for axis in (0, 1))
    return len(xs) * len(ys) <= 2 * (shape[0] + 1) * (shape[1] + 1) + SPARE_CELLS


def patches(mask: Mask, corner: Corner, blocks: Floats, halve: bool) -> Iterator[Patch]:
    """Tiles whose first is at `corner`, and blocks (left, top, right, bottom), as a cut grid.

    With `halve`, it is halved until its parts are small, at the price of a joint between parts.
    """
    xs, ys = (
        start + np.arange(size + 1.0) for start, size in zip(corner, mask.shape[::-1], strict=True)
    )
    if len(blocks) == 0:
        yield Patch(mask, xs, ys)
        return
    padded = np.pad(mask, 1)

    def cut(blocks: Floats, low: Floats, high: Floats) -> Iterator[Patch]:
        window = np.concatenate([low, high])
        blocks = np.clip(blocks, np.tile(low, 2), np.tile(high, 2))
        blocks = blocks[(blocks[:, 2:] > blocks[:, :2]).all(axis=1)]
        if halve and (blocks == window).all(axis=1).any():  # one block hides all the others
            blocks = window[None]
        grid = [np.union1d((xs, ys)[n].clip(low[n], high[n]), window[n::2]) for n in (0, 1)]
        lines = [np.union1d(grid[n], blocks[:, n::2]) for n in (0, 1)]
        if halve and len(lines[0]) * len(lines[1]) > 2 * len(grid[0]) * len(grid[1]) + SPARE_CELLS:
            axis = int(len(lines[1]) > len(lines[0]))
            near, far = high.copy(), low.copy()
            near[axis] = far[axis] = lines[axis][len(lines[axis]) // 2]
            yield from cut(blocks, low, near)
            yield from cut(blocks, far, high)
            return
        columns, rows = (np.searchsorted((xs, ys)[n], lines[n][:-1], "right") for n in (0, 1))
        boxes = np.column_stack([np.searchsorted(lines[n % 2], blocks[:, n]) for n in range(4)])
        tiles = padded[np.ix_(rows, columns)]
        yield Patch(tiles | _painted(tiles.shape, boxes), *lines)

    low = np.minimum(blocks[:, :2].min(axis=0), corner)
    yield from cut(blocks, low, np.maximum(blocks[:, 2:].max(axis=0), (xs[-1], ys[-1])))


def strips(
    mask: Mask, corner: Corner, blocks: Floats, halve: bool, cover: Cover
) -> Iterator[Floats]:
    """Boxes merged along rows only: with what has the same top and bottom, and touches.

    Each distinct top and bottom is a lane, and the lanes are merged as the rows of a mask.
    """
    spans = blocks[:, 1::2]
    tile_rows = corner[1] + np.arange(len(mask))[:, None] + (0.0, 1.0)
    others, lane = np.unique(spans, axis=0, return_inverse=True)
    on_grid = np.isin(spans[:, 0], tile_rows[:, 0]) & (spans[:, 1] == spans[:, 0] + 1)
    lane = np.where(on_grid, spans[:, 0] - corner[1], len(mask) + lane.ravel())
    lanes = np.concatenate([tile_rows, others])
    in_lanes = np.column_stack([blocks[:, 0], lane, blocks[:, 2], lane + 1])
    for patch in patches(mask, (corner[0], 0), in_lanes, halve):
        boxes = patch.cover(cover)
        boxes[:, 1::2] = lanes[boxes[:, 1].astype(int)]
        yield boxes


def _all_solid(
    table: NDArray[np.int32], left: Integers, top: Integers, right: Integers, bottom: Integers
) -> Mask:
    """For each rectangle, whether it lies inside the table's mask and is solid throughout."""
    area = (right - left) * (bottom - top)
    top, bottom = (np.clip(edge, 0, table.shape[0] - 1) for edge in (top, bottom))
    left, right = (np.clip(edge, 0, table.shape[1] - 1) for edge in (left, right))
    solid = table[bottom, right] - table[top, right] - table[bottom, left] + table[top, left]
    return np.equal(solid, area)


def _painted(shape: tuple[int, ...], boxes: Integers) -> Mask:
    """The mask that boxes of left, top, right, bottom cover: a summed-area table run backwards."""
    left, top, right, bottom = boxes.T
    marks = np.zeros((shape[0] + 1, shape[1] + 1), np.int32)
    for rows, columns, sign in (
        (top, left, 1),
        (top, right, -1),
        (bottom, left, -1),
        (bottom, right, 1),
    ):
        np.add.at(marks, (rows, columns), sign)
    return marks.cumsum(axis=1, dtype=np.int32).cumsum(axis=0, dtype=np.int32)[:-1, :-1] > 0
