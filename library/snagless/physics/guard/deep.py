"""Correct the pushes on a mover that is so deep in terrain that the shortest way out is through."""

from math import inf

from pymunk import Vec2d

from snagless.physics.guard.push import Push, Pushes, push_along
from snagless.physics.guard.surroundings import Surroundings
from snagless.physics.shapes import is_static


def away_from_centre(around: Surroundings, pushes: Pushes) -> Pushes:
    """While the centre is in the open, static terrain that comes near it must push it away."""
    centre, flush = around.centre, around.flush
    dragging = {shape for shape, push in pushes.items() if push.height(centre) <= around.skin}
    doubtful = dragging | {
        shape
        for shape, push in pushes.items()
        if push.touching == -inf or not push.covers_shape(flush)
    }
    if not doubtful:
        return pushes
    nearest = {shape: shape.point_query(centre) for shape in pushes if is_static(shape)}
    if any(hit.distance <= around.skin for hit in nearest.values()):
        return pushes
    surface: list[Push] = []
    for shape, hit in sorted(nearest.items(), key=lambda each: each[1].distance):
        push = pushes[shape]
        if shape in dragging or (shape in doubtful and hit.distance < around.inradius / 2):
            normal, level = hit.gradient, inf
            for plane in reversed(surface):
                if plane.height(hit.point) <= flush:  # that point is buried
                    normal, level = Vec2d(plane.x, plane.y), plane.level
            push = pushes[shape] = push_along(around, shape, push.hull, normal, level, False)
        surface.append(push)
    return pushes
