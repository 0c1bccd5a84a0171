"""The parts of a swept step that concern the whole body, and not one of its shapes."""

from collections.abc import Sequence
from math import remainder, tau

from pymunk import Body, Vec2d

from snagless.physics.guard.mover import Mover
from snagless.physics.guard.sweep import centre_impact
from snagless.physics.shapes import Point

NOTHING = Vec2d.zero()
DASH = 4  # sizes of the mover, in one step
RETREATS = 1, 1 / 2, 1 / 4, 1 / 8, 1 / 32, 1 / 256, 0  # shares of a step


def keep_together(body: Body, movers: Sequence[Mover], start: Point, angle: float) -> Vec2d:
    """Stopping one shape shifts the others. Go back until none is in a wall, and say how far."""
    end, turn = body.position, remainder(body.angle - angle, tau)
    angle = body.angle - turn
    for share in RETREATS:
        if share < 1:
            body.angle = angle + turn * share
            body.position = end * share + Vec2d(*start) * (1 - share)
        for mover in movers:
            mover.centre, mover.angle = body.local_to_world(mover.centroid), body.angle
        if not any(map(_has_entered_a_wall, movers)):
            break
    return end - body.position


def _has_entered_a_wall(mover: Mover) -> bool:
    space = None if mover.shape.sensor else mover.shape.space
    return bool(space and centre_impact(space, mover, mover.before, mover.centre))


def catch_up(body: Body, start: Point, owed: Vec2d) -> Vec2d:
    """Make up for a needless stop, at no more than twice its speed. Returns what is still owed."""
    step = body.position - start
    if step.dot(owed) <= 0:  # it has turned back
        return NOTHING
    paid = owed * min(1, step.length / owed.length)
    body.position += paid
    return NOTHING if paid == owed else owed - paid


def is_teleport(moved: Vec2d, usual: Vec2d, size: float) -> bool:
    """A game's own position_func may run time four times as fast, or dash. The rest is a jump."""
    return (moved - 2 * usual).length > 2 * usual.length + DASH * size
