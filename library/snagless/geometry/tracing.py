"""Tracing a mask's edge into closed loops, without ever walking along it.

1. A grid point is a corner if one or three of the four cells round it are solid. Where two solid
   cells touch only at the point, it is two corners, one for each.
2. Along any grid line, corners alternate: an edge starts, that edge ends. So in reading order
   they pair up into the horizontal edges, and in column order into the vertical ones.
3. That tells each horizontal edge which one comes next. Pointer jumping then finds every edge's
   loop and its place in it, in a number of passes that is the logarithm of the longest loop.

Loops keep the solid on their right, with y down: the shoelace formula gives an island a positive
area and a hole a negative one.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from snagless.geometry.masks import Integers, Mask, as_mask

Narrow = NDArray[np.unsignedinteger]  # no wider than needed: the time goes in moving memory


def trace(mask: ArrayLike) -> list[Integers]:
    """Return the closed loops round a mask's non-zero cells, each a (k, 2) array of x, y.

    The first corner is not repeated at the end. An island's signed area is positive and a
    hole's is negative. Cells that touch only at a corner are not joined there.

    >>> island, hole = trace([[1, 1, 1], [1, 0, 1], [1, 1, 1]])
    >>> island.tolist()
    [[0, 0], [3, 0], [3, 3], [0, 3]]
    >>> hole.tolist()
    [[2, 1], [1, 1], [1, 2], [2, 2]]
    """
    x, y, ends, crossed = _corners(as_mask(mask))
    order, bounds = _cycles(_partners_in_column(x, crossed).take(ends) >> 1)
    ends = ends.take(order)
    corners = np.empty((len(ends), 2, 2), np.intp)  # both ends of each horizontal edge
    corners[:, 0, 0], corners[:, 1, 0] = x.take(ends ^ 1), x.take(ends)
    corners[:, 0, 1] = corners[:, 1, 1] = y.take(ends)
    points = corners.reshape(-1, 2)
    return [points[start:end] for start, end in pairwise((2 * bounds).tolist())]


def _corners(mask: Mask) -> tuple[Narrow, Narrow, Integers, Integers]:
    """Find the corners in reading order, so that corners 2i and 2i + 1 make horizontal edge i.

    Return their x and their y; the corner at which each edge ends, which is the right-hand one if
    the edge has solid under it; and the first corner of each pair at which a top right cell
    touches a bottom left one.
    """
    stride = mask.shape[1] + 2
    cells = np.pad(mask, 1).ravel()  # a grid point goes by the index of the cell to its top left
    walls = cells[:-1] != cells[1:]
    floors = cells[:-stride] != cells[stride:]
    points = np.flatnonzero((walls[:-stride] | walls[stride:]) & (floors[:-1] | floors[1:]))
    doubled = np.flatnonzero(floors.take(points) & floors[1:].take(points))
    crossed = (doubled + np.arange(len(doubled)))[~cells[points[doubled]]]
    points = np.insert(points, doubled, points[doubled])
    ends = np.arange(0, len(points), 2) + cells[stride + 1 :].take(points[::2])
    y, x = np.divmod(points.astype(np.min_scalar_type(len(cells) + stride)), stride)
    return x, y, ends, crossed


def _partners_in_column(x: Narrow, crossed: Integers) -> Integers:
    """Return, for each corner, the one at the other end of its vertical edge."""
    narrowest = np.min_scalar_type(x.max(initial=0))  # 16 bits or fewer get numpy's radix sort
    by_column = np.argsort(x.astype(narrowest), kind="stable")
    # Of two corners on one point, the first has the edge to the left and would get the one above.
    # That wraps round the top left cell. Where that cell is the empty one, they trade places.
    traded = np.zeros(len(x), np.int8)
    traded[crossed], traded[crossed + 1] = 1, -1
    by_column += traded.take(by_column)
    above, below = by_column[::2], by_column[1::2]
    partners = np.empty_like(by_column)
    partners[above], partners[below] = below, above
    return partners


def _cycles(following: Integers) -> tuple[Integers, Integers]:
    """Return a permutation's cycles end to end, each from its lowest member, and their bounds.

    Each member holds the lowest member it has seen behind it and how far back that was, packed
    into one integer. Each pass looks twice as far back, until nobody learns anything new.
    """
    members = np.arange(len(following))
    behind = np.empty_like(following)
    behind[following] = members
    best = members.astype(np.int64) << 32
    reach = 1
    while True:
        seen = best.take(behind) + reach
        if not (seen < best).any():
            break
        np.minimum(best, seen, out=best)
        behind = behind.take(behind)
        reach *= 2
    lowest, place = best >> 32, best & 0xFFFFFFFF
    lengths = np.bincount(lowest)
    starts = lengths.cumsum() - lengths
    order = np.empty_like(members)
    order[starts[lowest] + place] = members
    return order, np.append(starts[lengths > 0], len(members))
