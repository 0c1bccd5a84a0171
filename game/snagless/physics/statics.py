"""Colliders as pymunk's static bodies and shapes."""

import random
from collections.abc import Iterable
from typing import TypeVar

import pymunk
from numpy.typing import ArrayLike

from snagless.geometry.masks import as_mask
from snagless.physics.colliders import mask_colliders
from snagless.physics.pieces import Collider, Piece
from snagless.tiles import KIND

Item = TypeVar("Item")


def build(collider: Collider, scale: float) -> tuple[pymunk.Body, list[pymunk.Shape]]:
    """A body at the origin and a shape for each of the collider's, in order, not yet in a space."""
    body = pymunk.Body(body_type=pymunk.Body.STATIC)
    return body, [_shape(body, piece, scale) for piece in collider.shapes]


def _shape(body: pymunk.Body, piece: Piece, scale: float) -> pymunk.Shape:
    shape: pymunk.Shape
    points = [(x * scale, y * scale) for x, y in (piece.core[:4] if piece.core else piece.points)]
    if piece.core:
        before, start, end, after = points
        shape = pymunk.Segment(body, start, end, piece.core.radius * scale)
        shape.set_neighbors(before, after)
    elif len(points) == 2:
        shape = pymunk.Segment(body, points[0], points[1], 0)
    else:
        shape = pymunk.Poly(body, points)
    if piece.sensor:
        shape.sensor = True
    return shape


def scattered(items: Iterable[Item]) -> list[Item]:
    """The items in a shuffled order, the same one every time."""
    shuffled = list(items)
    random.Random(0).shuffle(shuffled)
    return shuffled


def add_tiles(
    space: pymunk.Space, mask: ArrayLike, tile_size: float, strategy: str = "sweep"
) -> list[pymunk.Shape]:
    """Add merged static shapes for a mask's non-zero cells to the space, and return them."""
    built = [build(c, tile_size) for c in mask_colliders(KIND["ground"], as_mask(mask), strategy)]
    shapes = [shape for _, shapes in built for shape in shapes]
    space.add(*(body for body, _ in built), *scattered(shapes))
    return shapes
