"""Grids and masks, as numpy arrays that are indexed [row, column]."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Mask = NDArray[np.bool_]  # [row, column]
Integers = NDArray[np.intp]
Floats = NDArray[np.float64]


def as_grid(grid: ArrayLike, name: str) -> NDArray[Any]:
    """Convert any 2-D array-like of numbers to an array. An empty list is an empty grid."""
    try:
        array = np.asarray(grid)
    except ValueError as error:
        raise ValueError(f"the rows of {name} must all have the same length") from error
    if array.shape == (0,):
        array = array.reshape(0, 0)
    if array.ndim != 2:
        raise ValueError(f"{name} must be 2-D, rows of columns, not {array.ndim}-D")
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold numbers or booleans, not {array.dtype.name}")
    return array


def as_mask(mask: ArrayLike) -> Mask:
    return as_grid(mask, "a mask").astype(bool, copy=False)


def holding(grid: NDArray[Any], numbers: list[int]) -> Mask:
    """Return a mask of the cells that hold any of these numbers."""
    mask: Mask = grid == numbers[0] if len(numbers) == 1 else np.isin(grid, numbers)
    return mask
