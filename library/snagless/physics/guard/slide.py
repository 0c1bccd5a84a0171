"""Slide a point towards a goal, round obstacles, until it can get no nearer."""

from functools import partial
from itertools import combinations
from math import dist
from typing import NamedTuple

from snagless.physics.guard.minkowski import (
    PARALLEL,
    Obstacle,
    Plane,
    cosine,
    depth,
    is_between,
    sine,
)
from snagless.physics.shapes import Point

TURNS = 16  # a corner takes up to six; the rest are for curves, which turn at every facet
SMOOTH = 0.99  # the cosine of 8 degrees: a gentler turn needs no smoothing


class Stop(NamedTuple):
    plane: Plane
    leeway: float  # the plane holds while the point is this close to its obstacle


def slide(
    start: Point, goal: Point, obstacles: list[Obstacle], skin: float, flush: float
) -> tuple[Point, list[Plane]]:
    """Where the point comes to rest, and the surface there: a plane, or more in a corner.

    Closer than `skin` is touching. A step no higher than `flush` is slid over.
    """
    here, target = start, goal
    stops: dict[Obstacle, Stop] = {}
    tried: set[Obstacle] = set()
    for _ in range(TURNS):
        hits = [
            (span[0], span[2], obstacle)
            for obstacle in obstacles
            if obstacle not in stops and (span := obstacle.crossing(here, target, skin))
        ]
        if hits:
            share, face, obstacle = min(hits, key=lambda hit: hit[0])
            if share < 0:  # rounding has left it just inside
                share, face = 0, obstacle.nearest_faces(here)[0]
            here = between(here, target, share)
            plane = _smoothest(obstacle, face, obstacles, here, flush)
            stops[obstacle] = Stop(plane, 2 * skin if plane is face else flush)
        else:
            here = target
            held = {each: stop for each, stop in stops.items() if each.depth(here) >= -stop.leeway}
            for each in [each for each in held if each not in tried]:
                if depth(each.nearest_faces(here)[1], here) <= 2 * skin:
                    tried.add(each)  # at the very end of its face, a gap that just fits may open
                    del held[each]
            if len(held) == len(stops):
                break
            stops = held  # it has slid off the end of a face
        target = project(goal, [stop.plane for stop in stops.values()], skin)
    surface = [plane for plane, _ in stops.values() if depth(plane, here) >= -2 * skin]
    return here, surface if len(obstacles) < 2 else _sides(surface, obstacles, here, skin, flush)


def project(point: Point, planes: list[Plane], skin: float) -> Point:
    """The nearest point that is behind none of the planes, or the same point if there is none.

    >>> project((-1.0, -2.0), [(1, 0, 3), (0, 1, 0)], 1e-9)
    (3.0, 0.0)
    """
    is_clear = True
    for plane in planes:
        if (behind := depth(plane, point)) > 0:
            is_clear, spot = False, (point[0] + plane[0] * behind, point[1] + plane[1] * behind)
            if all(other is plane or depth(other, spot) <= skin for other in planes):
                return spot
    if is_clear:
        return point
    spots = []  # in the corners
    for first, second in combinations(planes, 2):
        if abs(cosine(first, second)) < PARALLEL:
            (ax, ay, a), (bx, by, b), turn = first, second, sine(first, second)
            spots.append(((a * by - b * ay) / turn, (b * ax - a * bx) / turn))
    clear = [spot for spot in spots if all(depth(plane, spot) <= skin for plane in planes)]
    return min(clear, key=lambda spot: dist(spot, point), default=point)


def _smoothest(
    obstacle: Obstacle, face: Plane, obstacles: list[Obstacle], here: Point, flush: float
) -> Plane:
    """An obstacle's very corner offers a choice of planes: take the most like its neighbour's.

    This is what makes the foot of a slope a slope, and not a wall of no height.
    """
    beside = [
        each.nearest_faces(here)
        for each in obstacles
        if each is not obstacle and each.depth(here) >= -flush
    ]
    # The neighbour whose second face is furthest away is the one met most squarely.
    for other, _ in sorted(beside, key=lambda faces: -depth(faces[1], here)):
        if cosine(face, other) > SMOOTH:
            break
        choices = [f for f in obstacle.faces if depth(f, here) <= flush * abs(sine(f, face))]
        level = obstacle.plane_along(other[0], other[1])
        if level[2] - other[2] <= flush:  # all of it barely stands proud of the other
            choices.append(level)
        best = max([face, *choices], key=partial(cosine, other))
        if cosine(best, other) > 1 - PARALLEL:  # one that faces the other way is no guide
            return best
    return face


def _sides(
    planes: list[Plane], obstacles: list[Obstacle], rest: Point, skin: float, flush: float
) -> list[Plane]:
    """The planes that really bound the room round a point, out of those that pass through it."""
    found = dict.fromkeys(planes)
    for obstacle in obstacles:
        face, second = obstacle.nearest_faces(rest)
        if -2 * skin <= depth(face, rest) <= flush < depth(second, rest):  # squarely on one face
            found[face] = None
    return [plane for plane in found if not is_between(plane, list(found))]


def between(start: Point, end: Point, share: float) -> Point:
    """The point that lies this share of the way along."""
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
