"""The nearest place where a shape overlaps no terrain."""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from math import dist

from pymunk import Shape, Space, Vec2d

from snagless.physics.guard.minkowski import Obstacle, Plane, depth
from snagless.physics.guard.mover import Mover
from snagless.physics.shapes import Point, Solid, body_of, expect

REACH = 16  # sizes of the shape; the search costs the cube of its reach


def nearest_free(
    space: Space,
    shape: Shape,
    *,
    solid: Solid | None = None,
    allowed: Callable[[Vec2d], bool] | None = None,
    reach: float | None = None,
) -> Vec2d | None:
    """Return the nearest position for the shape's body at which it overlaps no terrain.

    Nothing is moved. The answer is None if there is no such place within `reach`. Terrain made
    of segments is hollow, and its inside looks free: `allowed(position)` can rule that out.

    >>> import pymunk
    >>> space, body = pymunk.Space(), pymunk.Body(1, 1)
    >>> box = pymunk.Poly.create_box(body, (10, 10))
    >>> space.add(body, box, pymunk.Poly.create_box(space.static_body, (100, 40)))
    >>> body.position = 3, 8
    >>> nearest_free(space, box)
    Vec2d(3.0, 25.0)
    """
    expect("space", space, Space)
    expect("shape", shape, Shape)
    mover = Mover(shape, solid)
    reach = REACH * mover.size if reach is None else reach
    offset = body_of(shape).position - mover.centre
    spot = way_out(space, mover, mover.centre, reach, allowed and (lambda at: allowed(at + offset)))
    return None if spot is None else offset + spot


def way_out(
    space: Space,
    mover: Mover,
    point: Point,
    reach: float,
    allowed: Callable[[Vec2d], bool] | None = None,
) -> Point | None:
    """Return the nearest point within `reach` that is in no obstacle, looking close by first."""
    radius = min(mover.size, reach)
    while True:
        obstacles = mover.obstacles(mover.near(space, point, point, radius))
        for spot in _free_spots(obstacles, point, radius, mover.skin):
            if allowed is None or allowed(Vec2d(*spot)):
                return spot
        if radius >= reach:
            return None
        radius = min(2 * radius, reach)


def _free_spots(
    obstacles: list[Obstacle], point: Point, radius: float, skin: float
) -> Iterator[Point]:
    """Yield free spots, nearest first: the point itself, then places along obstacles' faces."""
    if all(obstacle.depth(point) <= skin for obstacle in obstacles):
        yield point
    faces = {face for each in obstacles for face in each.faces if abs(depth(face, point)) <= radius}
    spots: list[tuple[float, Point]] = []
    for away, face in [*sorted((abs(depth(face, point)), face) for face in faces), (radius, None)]:
        while spots and spots[0][0] <= away:  # no face that is left has a nearer one
            yield heappop(spots)[1]
        for spot in _gaps_along(face, obstacles, point, radius, skin) if face else ():
            heappush(spots, (dist(spot, point), spot))


def _gaps_along(
    line: Plane, obstacles: list[Obstacle], point: Point, radius: float, skin: float
) -> Iterator[Point]:
    """Yield the spot nearest to the point in each part of the line that no obstacle covers."""
    nx, ny, _ = line
    away = depth(line, point)

    def at(share: float) -> Point:
        along = (2 * share - 1) * radius
        return point[0] + nx * away - ny * along, point[1] + ny * away + nx * along

    start, end = at(0), at(1)
    covers = [span[:2] for each in obstacles if (span := each.crossing(start, end, skin))]
    free_from = 0.0
    for enters, leaves in [*sorted(covers), (1.0, 1.0)]:
        if enters > free_from:
            yield at(min(max(0.5, free_from), enters))
        free_from = max(free_from, leaves)
