"""Turning pieces into pymunk shapes."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import remainder
from numbers import Real
from typing import Any

from numpy.typing import ArrayLike
from pymunk import Body, Poly, Segment, Shape, Space, Transform

from snagless.geometry.chains import Outline
from snagless.geometry.layers import Layer
from snagless.geometry.masks import as_mask
from snagless.geometry.pieces import Capsule, Corners, Piece, Point, as_tuples, corners_of
from snagless.geometry.strategies import strategy_named
from snagless.physics.material import pair

GRAIN = 2.0**-32  # a capsule's coordinates are multiples of this

_box: Callable[[Body, Any], Poly] = Poly.create_box_bb  # a tuple is quicker to make than a BB


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the garbage collector, which would scan a build's objects again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def make_shape(body: Body, piece: Piece, scale: Point, at: Point = (0, 0)) -> Shape:
    """Return the shape for a piece, on a body that stands at `at`, in tiles."""
    if len(piece) == 4:
        (left, top, right, bottom), (sx, sy), (x, y) = piece, scale, at
        low, high = (top, bottom) if sy > 0 else (bottom, top)
        return _box(body, ((left - x) * sx, (low - y) * sy, (right - x) * sx, (high - y) * sy))
    if isinstance(piece, Capsule):
        before, start, end, after = _line_of(piece, scale, at)
        segment = Segment(body, start, end, piece.radius * min(scale[0], abs(scale[1])))
        segment.set_neighbors(before, after)
        return segment
    points = _placed(piece[4], scale, at)
    return Poly(body, points) if len(points) > 2 else Segment(body, points[0], points[1], 0)


def reshape(shape: Shape, piece: Piece, scale: Point, at: Point) -> None:
    """Make a shape that is in a space into another piece of the same sort."""
    if isinstance(shape, Poly):
        shape.unsafe_set_vertices(_placed(corners_of(piece), scale, at), Transform.identity())
    else:
        assert isinstance(shape, Segment) and isinstance(piece, Capsule)
        before, start, end, after = _line_of(piece, scale, at)
        shape.unsafe_set_endpoints(start, end)
        shape.unsafe_set_radius(piece.radius * min(scale[0], abs(scale[1])))
        shape.set_neighbors(before, after)


def _line_of(capsule: Capsule, scale: Point, at: Point) -> list[Point]:
    """Return a capsule's ghost vertices and ends, rounded to multiples of GRAIN.

    The engine heeds a ghost only where an interpolated point equals the segment's end exactly,
    and a number whose last bits are 0 more often comes through that arithmetic unchanged.
    """
    points = _placed(capsule.line, scale, at)
    return [(x - remainder(x, GRAIN), y - remainder(y, GRAIN)) for x, y in points]


def _placed(points: Corners, scale: Point, at: Point) -> list[Point]:
    return [((x - at[0]) * scale[0], (y - at[1]) * scale[1]) for x, y in points]


@collector_paused()
def add_tiles(
    space: Space, mask: ArrayLike, tile_size: float, strategy: str = "sweep"
) -> list[Shape]:
    """Add merged static shapes for a mask's non-zero cells to the space, and return them.

    mask[row, column] covers x from column * tile_size and y from row * tile_size, so in a game
    whose y points up, row 0 is the bottom one. The strategy is one of `merge`'s, or "outline".
    The shapes are on the space's static body, and have pymunk's default friction of 0.

    >>> space = Space()
    >>> [floor] = add_tiles(space, [[0, 0, 0], [1, 1, 1]], 16)
    >>> floor.bb
    BB(left=0.0, bottom=16.0, right=48.0, top=32.0)
    """
    scale, way, mask = as_size(tile_size), strategy_named(strategy), as_mask(mask)
    body = space.static_body
    if body.position != (0, 0) or body.angle:  # the game has moved it, and may do so again
        space.add(body := Body(body_type=Body.STATIC))
    pieces = set(as_tuples(way.areas(mask)))  # a set shuffles them: see TileBodies.update
    if way.traces and pieces:
        outline = Outline([Layer(island=1)], mask.shape, scale)
        pieces = outline.follow({0: pieces}, [(0, 0, mask.shape[1], len(mask))])[0]
    shapes = [make_shape(body, piece, scale) for piece in pieces]
    space.add(*shapes)
    return shapes


def as_size(tile_size: Any) -> Point:
    size = pair((tile_size,) * 2 if isinstance(tile_size, Real) else tile_size, "tile_size")
    if min(size) <= 0:
        raise ValueError(f"tile_size must be positive, not {tile_size!r}")
    return size
