"""One-way platforms: solid for whoever was above them a tick ago."""

from collections.abc import Mapping

import pymunk
from pymunk import Vec2d

from snagless.controls import TICK
from snagless.sim.mover import Mover

LEEWAY = 0.05  # pixels, for rounding


def decide(
    arbiter: pymunk.Arbiter, space: pymunk.Space, movers: Mapping[pymunk.Shape, Mover]
) -> None:
    """The pre_solve callback between a one-way shape and a mover."""
    platform, visitor = arbiter.shapes
    mover = movers.get(visitor)
    if mover is None:
        return
    feet = mover.body.position.y + mover.height / 2
    top = _surface_under(platform, visitor.bb)
    # On a tilted platform the surface under the mover changes as it runs.
    top_before = _surface_under(platform, visitor.bb, -mover.body.velocity.x * TICK)
    top_before -= arbiter.bodies[0].velocity.y * TICK
    arbiter.process_collision = solid = mover.sole <= top_before + LEEWAY
    if solid:
        # Left alone, the engine would push a mover that barely overlaps off the platform's end.
        touch = arbiter.contact_point_set
        touch.normal = Vec2d(0, -1)
        for point in touch.points:
            point.point_b = point.point_a + (0, feet - top)
        arbiter.contact_point_set = touch


def _surface_under(platform: pymunk.Shape, box: pymunk.BB, shift: float = 0.0) -> float:
    """The height of the platform beneath a box's two bottom corners, whichever is higher."""
    bounds = platform.bb
    top, bottom = bounds.bottom, bounds.top  # pymunk names a box's sides for y up
    heights = []
    for x in (box.left + shift, box.right + shift):
        x = min(max(x, bounds.left + LEEWAY), bounds.right - LEEWAY)
        hit = platform.segment_query((x, top - 1), (x, bottom))
        heights.append(hit.point.y if hit else top)
    return min(heights)
