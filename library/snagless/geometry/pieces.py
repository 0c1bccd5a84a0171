"""Pieces: the shapes of a map as plain data, measured in tiles with y down.

A piece is a tuple that starts with its bounding box and says all there is to say about one shape.
Two pieces are equal only if their shapes are, so an edit is the difference of two sets. The
commonest piece, a box, is just those four numbers.

A polygon's corners go clockwise on the screen, so its inside is on the right of each side.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import ceil, floor
from typing import Any, NamedTuple

from numpy.typing import NDArray

Point = tuple[float, float]
Corners = tuple[Point, ...]
Rect = tuple[int, int, int, int]  # whole cells: left, top, right, bottom
Piece = tuple[Any, ...]
Changes = dict[int, set[Piece]]  # for each layer, the pieces that have come or gone

# Which body carries a piece: () for the one that its material shares, (row, column) for a tile's
# own, or some longer tuple for that of a block or polygon.
Owner = tuple[float, ...]

SQUARE: Corners = (0, 0), (1, 0), (1, 1), (0, 1)
TINY = 1e-7  # tiles; a smaller difference is rounding error


class Convex(NamedTuple):
    """A convex polygon, or a bare line if it has two corners."""

    left: float
    top: float
    right: float
    bottom: float
    corners: Corners
    owner: Owner


class Capsule(NamedTuple):
    """A thick segment that lies just under one stretch of an outline."""

    left: float
    top: float
    right: float
    bottom: float
    corners: Corners  # the two ends of that stretch
    owner: Owner
    line: Corners  # a ghost vertex, the segment's two ends, and a ghost vertex
    radius: float  # in lengths of a tile's shorter side


def convex(corners: Corners, owner: Owner = ()) -> Convex:
    return Convex(*box_around(corners), corners, owner)


def corners_of(piece: Piece) -> Corners:
    if isinstance(piece, Convex | Capsule):
        return piece.corners
    left, top, right, bottom = piece
    return (left, top), (right, top), (right, bottom), (left, bottom)


def box_around(points: Iterable[Point]) -> tuple[float, float, float, float]:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def cells_around(pieces: Iterable[Piece]) -> Rect:
    """Return the smallest rectangle of whole cells that holds all the pieces."""
    lefts, tops, rights, bottoms, *_ = zip(*pieces, strict=False)
    return floor(min(lefts)), floor(min(tops)), ceil(max(rights)), ceil(max(bottoms))


def grown(box: Piece, by: float) -> Piece:
    return box[0] - by, box[1] - by, box[2] + by, box[3] + by


def stretched(corners: Corners, box: Piece) -> Corners:
    """Fit corners that are given as fractions of a cell to a box."""
    left, top, right, bottom = box
    return tuple((left + x * (right - left), top + y * (bottom - top)) for x, y in corners)


def sides(corners: Sequence[Point]) -> Iterator[tuple[Point, Point]]:
    return zip(corners, (*corners[1:], corners[0]), strict=True)


def area(corners: Sequence[Point]) -> float:
    base = corners[0][1]
    return sum((ax - bx) * (ay + by - 2 * base) for (ax, ay), (bx, by) in sides(corners)) / 2


def turn(a: Point, b: Point, c: Point) -> float:
    """Return a number that is positive if the path a, b, c turns right, and 0 if it is straight."""
    cross = (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])
    return cross if abs(cross) > TINY else 0


def as_tuples(boxes: NDArray[Any]) -> list[Piece]:
    return list(zip(*boxes.T.tolist(), strict=True))
