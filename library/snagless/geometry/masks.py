"""Masks, and the summed-area table that counts any rectangle of one in four look-ups."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Mask = NDArray[np.bool_]  # [row, column]
Integers = NDArray[np.intp]
Floats = NDArray[np.float64]


def as_mask(mask: ArrayLike) -> Mask:
    """Any 2-D array-like of numbers, as booleans. An empty list is an empty mask."""
    try:
        array = np.asarray(mask)
    except ValueError as error:
        raise ValueError("a mask's rows must all have the same length") from error
    if array.shape == (0,):
        array = array.reshape(0, 0)
    if array.ndim != 2:
        raise ValueError(f"a mask must be 2-D, rows of columns, but this one is {array.ndim}-D")
    if array.dtype.kind not in "biuf":
        raise ValueError(f"a mask must hold numbers or booleans, not {array.dtype.name}")
    return array.astype(bool, copy=False)


def summed_areas(mask: Mask) -> NDArray[np.int32]:
    """table[row, column] counts the solid cells above and to the left of that grid point."""
    table = np.zeros((mask.shape[0] + 1, mask.shape[1] + 1), np.int32)
    table[1:, 1:] = mask
    np.cumsum(table, axis=1, out=table)
    return np.cumsum(table, axis=0, out=table)


def all_solid(
    table: NDArray[np.int32], left: Integers, top: Integers, right: Integers, bottom: Integers
) -> Mask:
    """For each rectangle, whether it lies inside the table's mask and is solid throughout."""
    area = (right - left) * (bottom - top)
    top, bottom = (np.clip(edge, 0, table.shape[0] - 1) for edge in (top, bottom))
    left, right = (np.clip(edge, 0, table.shape[1] - 1) for edge in (left, right))
    solid = table[bottom, right] - table[top, right] - table[bottom, left] + table[top, left]
    return np.equal(solid, area)


def paint(shape: tuple[int, ...], boxes: Integers) -> Mask:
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
