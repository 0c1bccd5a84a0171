"""Decide how each shape that a mover overlaps is to push it."""

from functools import partial
from math import dist
from typing import NamedTuple

from pymunk import Shape, Space

from snagless.physics.guard.minkowski import (
    PARALLEL,
    Obstacle,
    Plane,
    Surroundings,
    cosine,
    depth,
    is_between,
)
from snagless.physics.guard.slide import project, slide
from snagless.physics.placement import way_out
from snagless.physics.shapes import Point, is_terrain

CLOSE = 1.5  # times its depth: far enough to leave a corner
BURIED_REACH = 8  # sizes of the mover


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

    footing = [
        around.obstacle(shape)
        for shape in last
        if shape.space is space and not is_terrain(shape, around.solid)
    ]
    start = _unsunk(before, last, nearby + footing, travel + around.flush, skin)
    if over := {each: deep for each in nearby if (deep := each.depth(start)) > 2 * skin}:
        # It was teleported, turned or squeezed. Unless it is buried, only a close exit will do.
        touched_depth = max([over.get(each, 0) for each in touched], default=0)
        buried = touched_depth >= around.size / 2
        reach = BURIED_REACH * around.size if buried else CLOSE * max(over.values())
        free = way_out(space, around, start, reach)
        if free is not None:
            start = free
        elif buried:  # siding with the engine spares a search at every step
            return {each.shape: _push(each.nearest_faces(now)[0], now, True) for each in touched}
        elif touched_depth:  # in a gap too narrow for it
            return _by_nearest_faces(touched, now)
        else:  # by sinking, it has got under something that it does not touch
            nearby = [each for each in nearby if each not in over]

    footing = [each for each in footing if each.depth(start) <= 2 * skin <= each.depth(now)]
    touched += footing
    rest, surface = slide(start, now, nearby + footing, skin, around.flush)
    if not surface:  # it only grazes
        return _by_nearest_faces(touched, now)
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
        else:  # only by sinking has the mover reached it, so it may add nothing to the surface
            plane, _ = obstacle.nearest_faces(now)
            if not is_between(plane, surface):
                plane = min(surface, key=partial(_depth_along, obstacle, rest))
        overlap = min(depth(plane, now), _depth_along(obstacle, now, plane))
        lasting = bool(planes) and all(cosine(plane, each) > PARALLEL for each in planes)
        pushes[obstacle.shape] = Push(plane[0], plane[1], overlap, lasting)
    return pushes


def _depth_along(obstacle: Obstacle, point: Point, plane: Plane) -> float:
    """How far the point would have to go along the plane's normal to clear all of the obstacle."""
    return depth(obstacle.plane_along(plane[0], plane[1]), point)


def _by_nearest_faces(touched: list[Obstacle], now: Point) -> Pushes:
    """With no surface to go by, lift the mover out of one face at a time, the squarest first."""
    spots, pushes = [now], {}
    for obstacle in sorted(touched, key=lambda each: -depth(each.nearest_faces(now)[1], now)):
        face, _ = obstacle.nearest_faces(min(spots, key=obstacle.depth))
        spots.append(project(now, [face], 0))
        pushes[obstacle.shape] = _push(face, now, lasting=False)
    return pushes


def _push(face: Plane, now: Point, lasting: bool) -> Push:
    return Push(face[0], face[1], depth(face, now), lasting)
