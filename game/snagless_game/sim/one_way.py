"""One-way platforms: solid for whoever was above them a tick ago."""

from collections.abc import Mapping

import pymunk
from pymunk import Vec2d

from snagless_game.controls import TICK
from snagless_game.sim.mover import FLOOR_TILT, Mover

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
    rise = -arbiter.bodies[0].velocity.y * TICK
    crushing = rise > 0 and _is_pinned(mover, movers)  # a lift goes on without its rider
    arbiter.process_collision = solid = mover.sole <= top_before + rise + LEEWAY and not crushing
    if solid:
        # Left alone, the engine would push a mover that barely overlaps off the platform's end.
        touch = arbiter.contact_point_set
        touch.normal = Vec2d(0, -1)
        for point in touch.points:
            point.point_b = point.point_a + (0, feet - top)
        arbiter.contact_point_set = touch


def _is_pinned(mover: Mover, movers: Mapping[pymunk.Shape, Mover]) -> bool:
    """Whether it, or what is stacked on it, is against a ceiling."""
    overhead = [movers.get(each.shape) for each in mover.contacts if each.normal.y > -FLOOR_TILT]
    return any(not on or (on.feet < mover.feet and _is_pinned(on, movers)) for on in overhead)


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
