"""Colliders as pymunk's static bodies and shapes."""

import random
from collections.abc import Iterable
from typing import TypeVar

import pymunk

from snagless_game.colliders.pieces import Collider, Piece

Item = TypeVar("Item")

FEW = 16  # shapes; seeding a shuffle costs more than the worst order of so few


def build(collider: Collider, scale: float) -> tuple[pymunk.Body, list[pymunk.Shape]]:
    """A body at the origin and its shapes, in a good order for adding to a space."""
    body = pymunk.Body(body_type=pymunk.Body.STATIC)
    return body, [_shape(body, piece, scale) for piece in scattered(collider.shapes)]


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
    """The items in a shuffled order, the same one every time.

    The engine never rebalances its tree of static shapes. Added from left to right, they grow it
    into a list, and the time to build a long level goes up with the square of its length.
    """
    shuffled = list(items)
    if len(shuffled) > FEW:
        random.Random(0).shuffle(shuffled)
    return shuffled
