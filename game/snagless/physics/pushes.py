"""Decide how each shape that a mover overlaps is to push it."""

from functools import partial
from math import dist, inf
from typing import NamedTuple

from pymunk import Shape, Space

from snagless.physics.obstacles import PARALLEL, Obstacle, Plane, Surroundings, cosine, depth
from snagless.physics.placement import REACH, way_out
from snagless.physics.slide import project, slide
from snagless.physics.solids import Point

SQUEEZE = 0.3  # of the mover's size


class Push(NamedTuple):
    x: float
    y: float
    depth: float
    lasting: bool  # False if it hangs on a neighbour, as for the tile diagonally behind a corner


Pushes = dict[Shape, Push]


def plan(space: Space, around: Surroundings, last: Pushes, before: Point, now: Point) -> Pushes:
    """The pushes on a mover that has come from `before` to `now`, given those it last had."""
    skin, travel = around.skin, dist(before, now)
    sunk = max([push.depth for push in last.values()], default=0)
    nearby = around.near(space, travel + sunk)
    touched = [each for each in nearby if each.depth(now) >= -skin]

    start = _unsunk(before, last, nearby, travel + around.flush, skin)
    over = [each for each in nearby if each.depth(start) > 2 * skin]
    if buried := [each.depth(start) for each in over if each.crossing(before, now, -skin)]:
        # It was teleported, turned or squeezed. The deeper it is, the further it may be moved.
        free = way_out(space, around, start, REACH * min(max(buried), around.size / 2))
        if free is None:
            # In a gap that is a little too narrow, seams still matter. Walled in, they do not,
            # and siding with the engine spares a search at every step.
            squeezed = max(buried) < SQUEEZE * around.size
            return _by_nearest_faces(touched, now, around.flush if squeezed else -inf)
        start = free
    elif over:  # by sinking it has got under something that it does not touch
        nearby = [each for each in nearby if each not in over]

    rest, surface = slide(start, now, nearby, skin, around.flush)
    if not surface:  # it only grazes
        return _by_nearest_faces(touched, now, around.flush)
    if len(surface) > 1:  # walls first, so that a tile buried behind a corner is not stood on
        down = (*space.gravity, 0.0)
        surface.sort(key=lambda plane: abs(cosine(plane, down)))
    return _share_out(surface, touched, rest, now, around.flush)


def _unsunk(before: Point, last: Pushes, nearby: list[Obstacle], give: float, skin: float) -> Point:
    """Where the mover would have been, had it not sunk into what was pushing it."""
    planes = set()
    for obstacle in nearby:
        if push := last.get(obstacle.shape):
            plane = obstacle.plane_along(push.x, push.y)
            if depth(plane, before) <= push.depth + give and obstacle.depth(before) >= -skin:
                planes.add(plane)  # otherwise it has left that face, or been teleported
    return project(before, sorted(planes), skin)


def _share_out(
    surface: list[Plane], touched: list[Obstacle], rest: Point, now: Point, flush: float
) -> Pushes:
    """Have each obstacle push along the plane of the surface that it lies behind."""
    behind = {
        obstacle: [plane for plane in surface if _depth_along(obstacle, rest, plane) <= flush]
        for obstacle in touched
    }
    pushes = {}
    for obstacle, planes in behind.items():
        if planes:  # with a choice, it sides with an obstacle that has none
            plane = next((each for each in planes if [each] in behind.values()), planes[0])
        else:  # only by sinking has the mover reached it
            plane = min(surface, key=partial(_depth_along, obstacle, rest))
        overlap = min(depth(plane, now), _depth_along(obstacle, now, plane))
        lasting = bool(planes) and cosine(planes[0], planes[-1]) > PARALLEL
        pushes[obstacle.shape] = Push(plane[0], plane[1], overlap, lasting)
    return pushes


def _depth_along(obstacle: Obstacle, point: Point, plane: Plane) -> float:
    """How far the point would have to go along the plane's normal to clear all of the obstacle."""
    return depth(obstacle.plane_along(plane[0], plane[1]), point)


def _by_nearest_faces(touched: list[Obstacle], now: Point, flush: float) -> Pushes:
    """With no surface to go by, the faces met most squarely speak for all that lies behind them."""
    faces = {obstacle: obstacle.nearest_faces(now) for obstacle in touched}
    planes: list[Plane] = []
    pushes = {}
    for obstacle in sorted(touched, key=lambda each: -depth(faces[each][1], now)):
        level = (p for p in planes if _depth_along(obstacle, now, p) - depth(p, now) <= flush)
        plane = next(level, faces[obstacle][0])
        planes.append(plane)
        pushes[obstacle.shape] = Push(plane[0], plane[1], depth(plane, now), lasting=True)
    return pushes
