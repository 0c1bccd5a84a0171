"""Slide a point towards a goal, round obstacles, until it can get no nearer."""

from itertools import combinations
from math import dist

from snagless.physics.obstacles import PARALLEL, Obstacle, Plane, cosine, depth
from snagless.physics.solids import Point

TURNS = 12  # a corner takes three; the rest are for curves, which turn at every facet
SMOOTH = 0.99  # the cosine of 8 degrees: a gentler turn needs no smoothing


def project(point: Point, planes: list[Plane], skin: float) -> Point:
    """The nearest point that is behind none of the planes, or the same point if there is none.

    >>> project((-1, -2), [(1, 0, 0), (0, 1, 0)], 1e-9)
    (0.0, 0.0)
    """
    spots = []
    for plane in planes:
        if (behind := depth(plane, point)) > 0:
            spots.append((point[0] + plane[0] * behind, point[1] + plane[1] * behind))
    if len(planes) == 1 or not spots:
        return spots[0] if spots else point
    for (ax, ay, a), (bx, by, b) in combinations(planes, 2):
        if abs(cross := ax * by - ay * bx) > 1e-9:
            spots.append(((a * by - b * ay) / cross, (b * ax - a * bx) / cross))
    clear = [spot for spot in spots if all(depth(plane, spot) <= skin for plane in planes)]
    return min(clear, key=lambda spot: dist(spot, point), default=point)


def slide(
    start: Point, goal: Point, obstacles: list[Obstacle], skin: float, flush: float
) -> tuple[Point, list[Plane]]:
    """Where the point comes to rest, and the planes that keep it from the goal.

    An obstacle that stands no more than `flush` proud of another's plane is slid over.
    """
    here, target = start, goal
    stops: dict[Obstacle, Plane] = {}
    leeway: dict[Obstacle, float] = {}
    for _ in range(TURNS):
        hits = [
            (span[0], span[2], obstacle)
            for obstacle in obstacles
            if obstacle not in stops and (span := obstacle.crossing(here, target, skin))
        ]
        if hits:
            share, face, obstacle = min(hits, key=lambda hit: hit[0])
            share = max(share, 0)
            here = here[0] + (target[0] - here[0]) * share, here[1] + (target[1] - here[1]) * share
            plane = face
            for other in obstacles:
                if other is not obstacle and other.depth(here) >= -flush:
                    plane = _smoothest(obstacle, plane, other.nearest_face(here), here, flush)
            stops[obstacle] = plane
            leeway[obstacle] = 2 * skin if plane is face else flush
        else:
            here = target
            touched = {each: stops[each] for each in stops if each.depth(here) >= -leeway[each]}
            if len(touched) == len(stops):
                break
            stops = touched  # it has slid off the end of a face
        target = project(goal, list(stops.values()), skin)
    surface = [plane for plane in stops.values() if depth(plane, here) >= -2 * skin]
    return here, surface if len(obstacles) < 2 else _sides(surface, obstacles, here, skin, flush)


def _sides(
    planes: list[Plane], obstacles: list[Obstacle], corner: Point, skin: float, flush: float
) -> list[Plane]:
    """The two sides of a corner. Any plane between them only touches its tip."""
    for obstacle in obstacles:
        close = [face for face in obstacle.faces if depth(face, corner) <= flush]
        if len(close) == 1 and depth(close[0], corner) >= -2 * skin:
            planes = planes + close
    planes = list(dict.fromkeys(planes))
    pairs = [pair for pair in combinations(planes, 2) if cosine(*pair) > -PARALLEL]
    return list(min(pairs, key=lambda pair: cosine(*pair), default=planes))


def _smoothest(obstacle: Obstacle, face: Plane, other: Plane, here: Point, flush: float) -> Plane:
    """At an obstacle's very corner there is a choice of planes: take the most like `other`."""
    if cosine(face, other) > SMOOTH:
        return face
    planes = [face]
    for each in obstacle.faces:
        sine = abs(each[0] * face[1] - each[1] * face[0])
        if depth(each, here) <= flush * sine:  # the two faces meet within `flush` of here
            planes.append(each)
    level = obstacle.plane_along(other[0], other[1])
    if level[2] - other[2] <= flush:  # it barely stands proud of the other
        planes.append(level)
    return max(planes, key=lambda plane: cosine(plane, other))
