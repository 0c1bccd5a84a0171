"""Plan the pushes on a mover that has landed on flat ground: the usual case, and the quickest."""

from math import hypot

from pymunk import Space

from snagless.physics.guard.push import Pushes, push_along
from snagless.physics.guard.surroundings import Surroundings
from snagless.physics.shapes import Point, world_hull


def plan_on_flat(space: Space, around: Surroundings, before: Point) -> Pushes | None:
    """None unless all the terrain that it touches lies behind one face, which it came down on."""
    shapes = space.bb_query(around.shape.bb, around.shape.filter)
    hulls = {each: world_hull(each) for each in around.colliding(shapes) if around.is_terrain(each)}
    (x, y), (x0, y0) = around.centre, before
    for hull in hulls.values():
        ax, ay = hull.corners[-1]
        for bx, by in hull.corners:
            nx, ny, ax, ay = by - ay, ax - bx, bx, by
            if (x - bx) * nx + (y - by) * ny <= 0 or (x0 - bx) * nx + (y0 - by) * ny <= 0:
                continue  # it faces away
            length = hypot(nx, ny)
            normal = nx / length, ny / length
            level = hull.support(*normal)
            for each in hulls.values():
                if each.support(*normal) > level + around.flush:
                    break
            else:
                pushes = {s: push_along(around, s, h, normal, level) for s, h in hulls.items()}
                if _is_well_inside(around, pushes, normal, level, before):
                    return pushes
    return None


def _is_well_inside(
    around: Surroundings, pushes: Pushes, normal: Point, level: float, before: Point
) -> bool:
    """Is the mover's deepest corner sunk in the face, far from its ends and gaps, as it came?"""
    (nx, ny), (x, y) = normal, around.centre
    reach, aside, _, _ = around.sole(nx, ny)
    sunk = level + reach - x * nx - y * ny
    low, high = sorted((y * nx - x * ny + aside, before[1] * nx - before[0] * ny + aside))
    covered = low - sunk
    faces = [(push.low, push.high) for push in pushes.values() if push.level >= level - around.skin]
    for first, last in sorted(faces):
        if first <= covered + around.skin and last > covered:
            covered = last
    return sunk >= 0 and covered > high + sunk
