"""Merging blocks that do not fit the grid, by cutting the grid at their edges.

Add a grid line at every edge of every block, and tiles and blocks alike are whole cells of one
uneven grid. Any strategy can then merge that mask, knowing nothing of blocks.

Here a block is a row of left, top, right and bottom, and `corner` is the x and y of a mask's first
cell. Thousands of blocks would cut a grid too finely to fit in memory. With `halve`, such a grid is
merged in parts, at the price of a seam between them.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from snagless.geometry.masks import Floats, Mask
from snagless.geometry.rectangles import join_stacked
from snagless.geometry.strategies import Cover

NOISE = 1e-4  # tiles; edges closer than this were meant to meet, as 0.1 + 0.2 and 0.3 are
SPARE_CELLS = 2**20  # what cutting may add to a grid, beyond doubling it, before it is halved
NO_BLOCKS = np.empty((0, 4))
TRANSPOSED = [1, 0, 3, 2]  # picks a box's edges with x and y exchanged


def snapped(blocks: Floats) -> Floats:
    """Make nearly equal edges equal and nearly whole ones whole, and drop empty blocks."""
    sides = np.where(abs(blocks - blocks.round()) < NOISE, blocks.round(), blocks.round(9))
    lines = np.unique(sides)
    lines = lines[np.diff(lines, prepend=-np.inf) >= NOISE]
    blocks = lines[np.searchsorted(lines, sides, side="right") - 1]
    return blocks[(blocks[:, 2:] > blocks[:, :2]).all(axis=1)]


def is_affordable(shape: tuple[int, ...], blocks: Floats) -> bool:
    """True if a grid that is cut at these blocks is small enough to merge without halving."""
    ys, xs = (np.union1d(np.arange(shape[axis] + 1), blocks[:, 1 - axis :: 2]) for axis in (0, 1))
    return len(xs) * len(ys) <= 2 * (shape[0] + 1) * (shape[1] + 1) + SPARE_CELLS


def areas(
    mask: Mask, corner: tuple[int, int], blocks: Floats, halve: bool, cover: Cover
) -> NDArray[Any]:
    """Return boxes that cover the mask and the blocks."""
    if len(blocks) == 0:
        return cover(mask) + corner * 2
    found = []
    for cells, xs, ys in cut_grids(mask, corner, blocks, halve):
        boxes = cover(cells)
        # A cut runs across the whole grid, so join again the boxes that only a cut divides.
        for cuts in ys % 1 != 0, xs % 1 != 0:
            boxes = (join_stacked(boxes, cuts) if cuts.any() else boxes)[:, TRANSPOSED]
        found.append(np.column_stack([(xs, ys)[n % 2][boxes[:, n]] for n in range(4)]))
    return np.concatenate(found)


def strips(
    mask: Mask, corner: tuple[int, int], blocks: Floats, halve: bool, cover: Cover
) -> NDArray[Any]:
    """Return boxes that are merged only sideways, with what has the same top and bottom.

    Each distinct top and bottom is a lane, and the lanes are merged as the rows of a mask.
    """
    if len(blocks) == 0:
        return cover(mask) + corner * 2
    spans = blocks[:, 1::2]
    tile_rows = corner[1] + np.arange(len(mask))[:, None] + (0.0, 1.0)
    others, lane = np.unique(spans, axis=0, return_inverse=True)
    on_grid = np.isin(spans[:, 0], tile_rows[:, 0]) & (spans[:, 1] == spans[:, 0] + 1)
    lane = np.where(on_grid, spans[:, 0] - corner[1], len(mask) + lane.ravel())
    in_lanes = np.column_stack([blocks[:, 0], lane, blocks[:, 2], lane + 1])
    boxes = areas(mask, (corner[0], 0), in_lanes, halve, cover)
    boxes[:, 1::2] = np.concatenate([tile_rows, others])[boxes[:, 1].astype(int)]
    return boxes


def cut_grids(
    mask: Mask, corner: tuple[int, int], blocks: Floats, halve: bool
) -> Iterator[tuple[Mask, Floats, Floats]]:
    """Yield the uneven grid, or its parts: the solid cells, and the x and y of the lines."""
    xs, ys = corner[0] + np.arange(mask.shape[1] + 1.0), corner[1] + np.arange(len(mask) + 1.0)
    padded = np.pad(mask, 1)

    def cut(blocks: Floats, low: Floats, high: Floats) -> Iterator[tuple[Mask, Floats, Floats]]:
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
        cells = padded[np.ix_(rows, columns)]
        edges = (np.searchsorted(lines[n % 2], blocks[:, n]).tolist() for n in range(4))
        for left, top, right, bottom in zip(*edges, strict=True):
            cells[top:bottom, left:right] = True
        yield cells, lines[0], lines[1]

    low = np.minimum(blocks[:, :2].min(axis=0), corner)
    yield from cut(blocks, low, np.maximum(blocks[:, 2:].max(axis=0), (xs[-1], ys[-1])))
