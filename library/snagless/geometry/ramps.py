"""Joining 45-degree slopes into ramps.

A long polygon laid over a flight of slopes is not enough: the ground under it is a staircase
whose corners still reach the surface, and each is a seam. So a ramp is one right triangle that
takes over the ground beneath it, down to its foot. Where that ground is missing, a new triangle
starts, so that a ramp never fills a cell that is empty.

The grid holds a layer's number in each cell, negated where a ramp has taken the cell over.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from snagless.geometry.layers import Piece, Ramps

Grid = NDArray[np.signedinteger]
Cell = tuple[int, int]  # row, column


def flight_through(grid: Grid, cell: Cell, rise: int) -> list[Cell]:
    """The unbroken diagonal of slopes that a slope is part of, from its foot up."""
    (height, width), number = grid.shape, grid[cell]

    def onwards(row: int, column: int, step: int) -> Iterator[Cell]:
        while 0 <= row < height and 0 <= column < width and grid[row, column] == number:
            yield row, column
            row, column = row + step, column - step * rise

    *_, foot = onwards(*cell, 1)
    return list(onwards(*foot, -1))


def triangles(grid: Grid, flight: list[Cell], layer: Ramps) -> Iterator[Piece]:
    """The box round each of a flight's triangles."""
    size = 0
    for row, column in flight:
        size += 1
        beyond = column + layer.rise
        if (row, column) == flight[-1] or not layer.ground.issuperset(
            map(abs, grid[row : row + size, beyond].tolist())
        ):
            left = column + 1 - size if layer.rise > 0 else column
            yield left, row, left + size, row + size
            size = 0


def foot_of(triangle: Piece, rise: int) -> Cell:
    left, _, right, bottom = map(int, triangle)
    return bottom - 1, left if rise > 0 else right - 1


def take_over(grid: Grid, triangle: Piece, rise: int, taken: bool) -> None:
    """Mark the cells under a triangle's slopes as taken, or as free."""
    left, top, right, bottom = map(int, triangle)
    if right - left > 1:
        cells = grid[top:bottom, left:right][:, ::-rise]
        under = np.tri(len(cells), k=-1, dtype=bool)
        cells[under] = abs(cells[under]) * (-1 if taken else 1)
