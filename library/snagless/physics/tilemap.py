"""A mask as merged static shapes in a pymunk space."""

import math
import random

import pymunk
from numpy.typing import ArrayLike

from snagless.geometry.chains import chains
from snagless.geometry.masks import as_mask
from snagless.geometry.offgrid import patches
from snagless.geometry.outline import loops
from snagless.geometry.strategies import strategy_named

# Tiles. Ghost vertices work only while a mover has sunk less than the radius, so it must exceed one
# tick of the fastest fall, 2.8 px. It also rounds off ledges, so it is no larger than that needs.
OUTLINE_RADIUS = 3 / 16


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
    how, [patch] = strategy_named(strategy), patches(as_mask(mask))
    body = pymunk.Body(body_type=pymunk.Body.STATIC)
    shapes: list[pymunk.Shape] = []
    if how.areas:
        for box in (how.areas(patch.mask) * tile_size).tolist():
            own = body if how.merges else pymunk.Body(body_type=pymunk.Body.STATIC)
            shapes.append(pymunk.Poly.create_box_bb(own, pymunk.BB(*box)))
            if own.space is None:
                space.add(own)
    else:
        _, cores, radii, _ = chains(patch, loops(patch.mask), OUTLINE_RADIUS)
        space.add(body)
        columns = [(each * tile_size).tolist() for each in (*cores, radii)]
        for before, start, end, after, radius in zip(*columns, strict=True):
            shapes.append(segment := pymunk.Segment(body, start, end, radius))
            segment.set_neighbors(before, after)
    random.Random(0).shuffle(shapes)
    space.add(*shapes)
    return shapes
