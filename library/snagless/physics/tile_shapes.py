"""Pieces as pymunk shapes."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import repeat
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pymunk import Body, Poly, Segment, Shape, Space

from snagless.geometry.chains import capsules
from snagless.geometry.layers import Boxes, Layer, Outline, Piece, as_tuples
from snagless.geometry.masks import as_mask
from snagless.geometry.strategies import strategy_named
from snagless.physics.material import Material, pair
from snagless.physics.shapes import Point

Shapes = tuple[Shape, ...]  # those of one piece


@contextmanager
def collector_paused() -> Iterator[None]:
    """Building makes many objects and no garbage. Scanning them as they pile up is not linear."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def boxes(bodies: Iterable[Body], pieces: Sequence[Piece], scale: Point) -> list[Shape]:
    box: Callable[[Body, Any], Poly] = Poly.create_box_bb  # a tuple is quicker to make than a BB
    sx, sy = scale
    low, high = (1, 3) if sy > 0 else (3, 1)
    return [
        box(body, (piece[0] * sx, piece[low] * sy, piece[2] * sx, piece[high] * sy))
        for body, piece in zip(bodies, pieces, strict=False)
    ]


def triangles(
    bodies: Iterable[Body], pieces: Sequence[Piece], scale: Point, rise: int
) -> list[Shape]:
    shapes: list[Shape] = []
    for body, (left, top, right, bottom, *_) in zip(bodies, pieces, strict=False):
        corners = (left, bottom), (right if rise > 0 else left, top), (right, bottom)
        shapes.append(Poly(body, [(x * scale[0], y * scale[1]) for x, y in corners]))
    return shapes


def segments(bodies: Iterable[Body], pieces: Sequence[Piece], scale: Point) -> list[Shape]:
    rows, size = np.array(pieces).reshape(-1, 9), np.abs(scale)
    radii = rows[:, 8:] * size.min()
    columns = [(points * scale).tolist() for points in capsules(rows, radii / size)]
    shapes: list[Shape] = []
    for body, before, start, end, after, [radius] in zip(
        bodies, *columns, radii.tolist(), strict=False
    ):
        shapes.append(segment := Segment(body, start, end, radius))
        segment.set_neighbors(before, after)
    return shapes


def make_shapes(
    layer: Layer, material: Material, scale: Point, bodies: Iterable[Body], pieces: Sequence[Piece]
) -> list[Shapes]:
    if isinstance(layer, Outline):
        shapes = segments(bodies, pieces, scale)
    elif material.slope:
        shapes = triangles(bodies, pieces, scale, material.slope)
    else:
        shapes = boxes(bodies, pieces, scale)
    material.apply(shapes, y_up=scale[1] < 0)
    return list(zip(shapes))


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
    scale, cover, mask = as_size(tile_size), strategy_named(strategy).areas, as_mask(mask)
    body = space.static_body
    if body.position != (0, 0) or body.angle:  # the game has moved it, and may do so again
        space.add(body := Body(body_type=Body.STATIC))
    layer = Boxes(cover) if cover else Outline()
    pieces = layer.cover(mask, (0, 0, mask.shape[1], len(mask)))
    shuffled = list(set(as_tuples(pieces)))  # see BodyPerPiece.update
    shapes = (boxes if cover else segments)(repeat(body), shuffled, scale)
    space.add(*shapes)
    return shapes


def as_size(tile_size: Any) -> Point:
    size = pair((tile_size,) * 2 if isinstance(tile_size, Real) else tile_size, "tile_size")
    if min(size) <= 0:
        raise ValueError(f"tile_size must be positive, not {tile_size!r}")
    return size
