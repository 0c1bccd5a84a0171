"""Short rays around the player: the ground ahead, a wall in reach, a corner overhead."""

from math import copysign
from typing import NamedTuple

import pymunk
from pymunk import Vec2d

from snagless_game.sim.mover import FLOOR_TILT
from snagless_game.sim.roles import FLOORS, WALLS
from snagless_game.tiles import Point

SQUARE = 0.999  # a normal this close to an axis belongs to a flat floor or an upright wall
CLEARANCE = 0.05  # pixels


class Ground(NamedTuple):
    gap: float  # from the feet down to it; negative where it is higher
    sloped: bool
    shape: pymunk.Shape


def cast(
    space: pymunk.Space, start: Point, end: Point, seen: pymunk.ShapeFilter
) -> pymunk.SegmentQueryInfo | None:
    """The first face on the way. None from inside terrain, where every face is a buried one."""
    hit = space.segment_query_first(start, end, 0, seen)
    return hit if hit and hit.alpha > 0 else None


def ground(space: pymunk.Space, feet: Vec2d, half_stance: float, reach: float) -> Ground | None:
    """The higher ground under either foot, within reach above or below."""
    found = []
    for side in (-half_stance, half_stance):
        hit = cast(space, feet + (side, -reach), feet + (side, reach), FLOORS)
        if hit and hit.normal.y < FLOOR_TILT:
            # An outline's corners are rounded. Taken for slopes, they would let a lip be climbed.
            is_outline = isinstance(hit.shape, pymunk.Segment) and hit.shape.radius > 0
            sloped = hit.normal.y > -SQUARE and not is_outline
            found.append(Ground(hit.point.y - feet.y, sloped, hit.shape))
    return min(found, key=lambda under: under.gap, default=None)


def wall(space: pymunk.Space, centre: Vec2d, reach: float) -> pymunk.Shape | None:
    """An upright face within reach to the right, or to the left if reach is negative."""
    hit = cast(space, centre, centre + (reach, 0), WALLS)
    return hit.shape if hit and abs(hit.normal.x) > SQUARE else None


def way_round_corner(
    space: pymunk.Space, head: Vec2d, travel: Vec2d, half_width: float, most: float
) -> float:
    """The sideways shift, up to `most`, that takes a rising head past a corner; else 0.

    A wall that the head is already beside has no corner, so this never steps round a seam.
    """
    for side in (-1, 1):
        far, near = Vec2d(-side * (half_width + most), 0), Vec2d(side * half_width, 0)
        hit = cast(space, head + travel + far, head + travel + near, WALLS)
        if hit and abs(hit.normal.x) > SQUARE:
            overlap = side * (head.x + travel.x + near.x - hit.point.x)
            if overlap <= most and not cast(space, head, head + (travel.x, 0) + near, WALLS):
                return -copysign(overlap + CLEARANCE, side)
    return 0.0
