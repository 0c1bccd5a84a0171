"""A map's grid of whole numbers, and which of its cells an assignment changes."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from snagless.geometry.masks import Integers, as_grid
from snagless.geometry.pieces import Rect


class CellValues:
    """The values of a map's cells.

    A huge and mostly empty map takes little memory: the array keeps the narrow type that it was
    given until a value needs more, and empty cells are never written, so they take no pages.
    """

    def __init__(self, cells: ArrayLike) -> None:
        given = _whole_numbers(as_grid(cells, "cells"))
        self.values = np.zeros(given.shape, given.dtype)
        for band in self._bands():
            np.copyto(self.values[band], given[band], where=given[band] != 0)

    def tiles(self) -> tuple[Integers, Integers]:
        """Return the rows and columns of the cells that are not empty."""
        width = max(self.values.shape[1], 1)
        places = [np.flatnonzero(self.values[b] != 0) + b.start * width for b in self._bands()]
        return np.divmod(np.concatenate(places), width)

    def _bands(self) -> list[slice]:
        """Split the rows into bands, so that no temporary array is as large as the grid."""
        return [slice(top, top + 256) for top in range(0, len(self.values) or 1, 256)]

    def read(self, index: Any) -> NDArray[np.int64]:
        """Return a copy of `cells[index]`."""
        if index is None:  # numpy would take it for every cell
            raise IndexError("None is no cell: cell_at gives it for a point outside the map")
        if isinstance(index, bool | np.bool_):  # numpy would take it for every cell, or for none
            raise IndexError(f"{index} is no cell: for a mask, write tiles[:] == 1, not tiles == 1")
        return np.array(self.values[index], np.int64)

    def assign(self, index: Any, values: ArrayLike) -> tuple[Integers, Integers]:
        """Do `cells[index] = values`. Return the rows and columns that changed, in reading order.

        The cost is that of the cells indexed, however large the grid.
        """
        before, new = self.read(index), _whole_numbers(values)
        if new.dtype != self.values.dtype and (new.astype(self.values.dtype) != new).any():
            self.values = self.values.astype(np.int64)
        self.values[index] = new
        changed = before != self.values[index]
        rows, columns = (each[index][changed] for each in _coordinates(self.values.shape))
        if len(rows) < 2:
            return rows, columns
        width = self.values.shape[1]
        places = np.sort(rows * width + columns)
        return np.divmod(places[np.diff(places, prepend=-1) > 0], width)


def runs_of(rows: Integers, columns: Integers) -> list[Rect]:
    """Return a rectangle for each horizontal run of these cells, which are in reading order."""
    runs: list[Rect] = []
    for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
        continues = runs and runs[-1][1:3] == (row, column)
        runs.append((runs.pop()[0] if continues else column, row, column + 1, row + 1))
    return runs


def _whole_numbers(values: ArrayLike) -> NDArray[np.integer]:
    """Convert to integers strictly: numpy alone would round 0.5 to 0, and read "1" as 1."""
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"cells must be whole numbers, not {array.dtype.name}")
    if array.dtype.kind == "f" and not ((abs(array) < 2**63) & (array == array.round())).all():
        raise ValueError("cells must be whole numbers, with no fraction, infinity or NaN")
    if array.dtype.kind == "b":
        return array.view(np.uint8)
    return array if array.dtype.kind in "iu" else array.astype(np.int64)


@lru_cache(maxsize=8)
def _coordinates(shape: tuple[int, ...]) -> list[Integers]:
    """Return a grid of each cell's row and one of its column, as views that take no memory."""
    return [np.broadcast_to(each, shape) for each in np.indices(shape, sparse=True)]
