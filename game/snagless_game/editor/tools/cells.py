"""Which cells each tool sets, as an array of (row, column)."""

import numpy as np
from pygame import Rect

from snagless_game.tiles import Cell, Cells, Integers


def line(start: Cell, end: Cell) -> Integers:
    """Every cell on the way, each sharing a side with the last, so that a stroke is watertight.

    >>> line((0, 0), (2, -1)).tolist()
    [[0, 0], [1, 0], [1, -1], [2, -1]]
    """
    offset = np.subtract(end, start)
    steps = np.arange(abs(offset).sum() + 1)
    down = np.rint(np.linspace(0, abs(offset[0]), len(steps)) + 1e-9).astype(np.intp)
    cells: Integers = start + np.column_stack([down, steps - down]) * np.sign(offset)
    return cells


def spanned(corner: Cell, opposite: Cell) -> Rect:
    """The smallest area that holds both cells."""
    return Rect(corner[::-1], (1, 1)).union(opposite[::-1], (1, 1))


def cells_of(area: Rect) -> Integers:
    return np.argwhere(np.ones((area.height, area.width), bool)) + (area.top, area.left)


def flood(grid: Cells, start: Cell) -> Integers:
    """The cells that are like this one and joined to it by their sides: a scanline flood fill."""
    alike = np.pad(grid == grid[start], 1)
    stride, left_to_fill = alike.shape[1], bytearray(alike.tobytes())
    seeds = [(start[0] + 1) * stride + start[1] + 1]
    while seeds:
        if left_to_fill[seed := seeds.pop()]:
            first, end = left_to_fill.rfind(0, 0, seed) + 1, left_to_fill.find(0, seed)
            left_to_fill[first:end] = bytes(end - first)
            for step in (-stride, stride):
                at = first + step
                while (at := left_to_fill.find(1, at, end + step)) >= 0:
                    seeds.append(at)
                    at = left_to_fill.find(0, at)
    filled = alike & ~np.frombuffer(left_to_fill, bool).reshape(alike.shape)
    return np.argwhere(filled[1:-1, 1:-1])


def resized(area: Rect, edges: tuple[int, int], moves: tuple[int, int]) -> Rect:
    """Move edges of an area by `moves`, which is (right, down).

    `edges` is (x, y). In each, -1 is the left or top edge, 1 is the other, and 0 is neither.
    """
    corner, size = [0, 0], list(area.size)
    for axis in (0, 1):
        size[axis] = max(1, size[axis] + edges[axis] * moves[axis])
        corner[axis] = area.size[axis] - size[axis] if edges[axis] < 0 else 0
    return Rect(corner, size)
