"""Plan the pushes on a mover that has landed on flat ground: the usual case, and the quickest."""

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
        for nx, ny in hull.normals():
            level, height = hull.support(nx, ny), x * nx + y * ny
            if min(height, x0 * nx + y0 * ny) < level or any(
                each.support(nx, ny) > level + around.flush for each in hulls.values()
            ):
                continue
            reach, aside, _, _ = around.sole(nx, ny)
            sunk = level + reach - height
            spans = sorted(each.span(nx, ny, level - around.skin) for each in hulls.values())
            # Its deepest corner must be well in from the surface's ends, and have been so before.
            now, then = y * nx - x * ny + aside, y0 * nx - x0 * ny + aside
            low, high = min(now, then) - sunk, max(now, then) + sunk
            for first, last in spans:
                if first <= low + around.skin:
                    low = max(low, last)
            if sunk >= 0 and low > high:
                return {
                    shape: push_along(around, shape, each, (nx, ny), level)
                    for shape, each in hulls.items()
                }
    return None
