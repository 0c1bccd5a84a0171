"""Grids of whole numbers, and which of their cells an assignment changes."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from snagless.geometry.masks import Integers


def whole_numbers(values: ArrayLike) -> NDArray[np.int64]:
    """A new array of the values. numpy alone would round 0.5 to 0, and read "1" as 1."""
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"cells must be whole numbers, not {array.dtype.name}")
    if array.dtype.kind == "f" and not ((abs(array) < 2**63) & (array == array.round())).all():
        raise ValueError("cells must be whole numbers, with no fraction, infinity or NaN")
    return array.astype(np.int64)


def assign(cells: NDArray[Any], index: Any, values: ArrayLike) -> tuple[Integers, Integers]:
    """Do `cells[index] = values`. Returns the rows and columns that changed, each cell once.

    The cost is that of the cells indexed, however large the grid.
    """
    if index is None:  # numpy would take it for every cell
        raise IndexError("None is no cell: cell_at gives it for a point outside the map")
    before = np.array(cells[index])
    cells[index] = whole_numbers(values)
    changed = before != cells[index]
    return distinct(*(each[index][changed] for each in _coordinates(cells.shape)))


def distinct(rows: Integers, columns: Integers) -> tuple[Integers, Integers]:
    """The same cells, each once, in reading order."""
    if len(rows) < 2:
        return rows, columns
    width = columns.max() + 1
    places = np.sort(rows * width + columns)
    return np.divmod(places[np.concatenate([[True], places[1:] != places[:-1]])], width)


def nonzero(mask: NDArray[np.bool_]) -> tuple[Integers, Integers]:
    """As `np.nonzero`, which is several times slower on a 2-D array."""
    return np.divmod(np.flatnonzero(mask), max(mask.shape[1], 1))


@lru_cache(maxsize=8)
def _coordinates(shape: tuple[int, ...]) -> list[Integers]:
    """Each cell's row and each cell's column, as views that take no room."""
    return [np.broadcast_to(each, shape) for each in np.indices(shape, sparse=True)]
