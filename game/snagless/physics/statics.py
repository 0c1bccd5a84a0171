"""Colliders as pymunk's static bodies and shapes."""

import math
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


def add_tiles(
    space: pymunk.Space, mask: ArrayLike, tile_size: float, strategy: str = "sweep"
) -> list[pymunk.Shape]:
    """Add merged static shapes for a mask's non-zero cells to the space, and return them.

    mask[row, column] covers x from column * tile_size and y from row * tile_size, so in a game
    whose y points up, row 0 is the bottom one. The strategy is one of `merge`'s, or "outline".
    The shapes come with static bodies of their own, and with pymunk's default friction of 0.

    >>> space = pymunk.Space()
    >>> [floor] = add_tiles(space, [[0, 0, 0], [1, 1, 1]], 16)
    >>> floor.bb
    BB(left=0.0, bottom=16.0, right=48.0, top=32.0)
    """
    if not 0 < tile_size < math.inf:
        raise ValueError(f"tile_size must be a positive number, not {tile_size!r}")
    added = []
    for collider in scattered(mask_colliders(KIND["ground"], as_mask(mask), strategy)):
        body, shapes = build(collider, tile_size)
        space.add(body, *shapes)
        added += shapes
    return added
