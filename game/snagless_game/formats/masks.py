"""Measures of a set of cells."""

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]

SLIGHT, MOSTLY, NEARLY_ALL = 0.25, 0.5, 0.8  # shares


def neighbour(mask: Mask, *, right: int = 0, down: int = 0) -> Mask:
    """For each cell, the mask's value one step away; False beyond the edge."""
    height, width = mask.shape
    return np.pad(mask, 1)[1 + down : 1 + down + height, 1 + right : 1 + right + width]


def floors(mask: Mask) -> Mask:
    """The solid cells with an open one above."""
    tops = mask & ~neighbour(mask, down=-1)
    tops[0] = False
    return tops


def walkable(tops: Mask) -> int:
    """How much floor there is. A level run counts for more than scattered cells, such as plants."""
    return int(np.count_nonzero(tops) + 2 * np.count_nonzero(tops[:, 1:] & tops[:, :-1]))


def share(cells: Mask, within: Mask) -> float:
    """How much of the first mask lies in the second."""
    return int(np.count_nonzero(cells & within)) / max(int(np.count_nonzero(cells)), 1)
