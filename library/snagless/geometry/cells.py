"""A map's grid of whole numbers, and which of its cells an assignment changes."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from snagless.geometry.masks import Integers, as_grid


class Cells:
    """It keeps the type of number that it was given until that is too narrow, and never writes
    an empty cell, so a huge and mostly empty map takes little memory."""

    def __init__(self, cells: ArrayLike) -> None:
        given = _whole_numbers(as_grid(cells, "cells"))
        self.values = np.zeros(given.shape, given.dtype)
        for band in self._bands():
            np.copyto(self.values[band], given[band], where=given[band] != 0)

    def tiles(self) -> tuple[Integers, Integers]:
        """The rows and columns of the cells that are not empty."""
        width = max(self.values.shape[1], 1)
        places = [np.flatnonzero(self.values[b] != 0) + b.start * width for b in self._bands()]
        return np.divmod(np.concatenate(places), width)

    def _bands(self) -> list[slice]:
        """A few rows at a time, so that no mask is as large as the grid."""
        return [slice(top, top + 256) for top in range(0, len(self.values) or 1, 256)]

    def read(self, index: Any) -> NDArray[np.int64]:
        if index is None:  # numpy would take it for every cell
            raise IndexError("None is no cell: cell_at gives it for a point outside the map")
        return np.array(self.values[index], np.int64)

    def assign(self, index: Any, values: ArrayLike) -> tuple[Integers, Integers]:
        """Do `cells[index] = values`. Returns the rows and columns that changed, each cell once.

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


def _whole_numbers(values: ArrayLike) -> NDArray[np.integer]:
    """The values as an array of integers. numpy alone would round 0.5 to 0, and read "1" as 1."""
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
    """Each cell's row and each cell's column, as views that take no room."""
    return [np.broadcast_to(each, shape) for each in np.indices(shape, sparse=True)]
