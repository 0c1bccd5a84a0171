"""Measures of a set of cells."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Value = TypeVar("Value", bound=np.generic)

NOTABLE, SLIGHT, MOSTLY, NEARLY_ALL = 0.04, 0.25, 0.5, 0.8  # shares
FEWEST = 3  # things or cells from which anything is concluded without a name


def neighbour(cells: NDArray[Value], *, right: int = 0, down: int = 0) -> NDArray[Value]:
    """For each cell, the value one step away; False or 0 beyond the edge."""
    height, width = cells.shape
    return np.pad(cells, 1)[1 + down : 1 + down + height, 1 + right : 1 + right + width]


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
