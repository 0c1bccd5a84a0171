"""Keep a mover from passing through static terrain, before the engine looks for contacts.

The engine sees only where a step ends. A mover can get through a wall in two ways:

- It jumps it, in one long step. So a long step ends where it first meets terrain.
- It is pressed through, when the game sets its velocity into the wall at every step. So it may
  sink only so far into what it already touches, and slides along that instead.

Either way it is left just inside the surface, where the engine finds the contact by itself.
"""

from collections.abc import Collection
from math import dist

from pymunk import BB, Shape, Space

from snagless.physics.guard.minkowski import Obstacle, Plane, depth
from snagless.physics.guard.push import Pushes
from snagless.physics.guard.slide import between, project
from snagless.physics.guard.surroundings import Surroundings
from snagless.physics.shapes import Point, is_static, solid_side, world_hull

TURNS = 6  # of the path in one step, after which it stays where it is
LONG = 16  # sizes of the mover: the box round a longer path may hold a great many shapes


def sweep(
    space: Space,
    around: Surroundings,
    pushes: Pushes,
    touched: Collection[Shape],
    start: Point,
    goal: Point,
) -> tuple[Point, Shape | None]:
    """Where a step of the mover's centre ends, and the shape that cut it short, if any.

    `touched` is what it was in contact with as it set off, and `pushes` how that pushed it.
    """
    # The planes that it may slide along, and the shape that each is a face of.
    planes = {
        (push.x, push.y, push.level + around.hull.support(-push.x, -push.y)): shape
        for shape, push in pushes.items()
        if is_static(shape) and shape.space is space and world_hull(shape) == push.hull
        if not (shape.sensor or shape.filter.rejects_collision(around.shape.filter))
    }
    end, pressed = _held_back(around, planes, start, goal)
    if dist(start, end) <= around.flush:  # it is held still, as when it walks into a wall
        return end, pressed
    for _ in range(TURNS):
        known = len(planes)
        if impact := _first_impact(space, around, planes, touched, start, end):
            return impact
        tried = end
        if len(planes) > known:
            end, pressed = _held_back(around, planes, start, goal)
        if end == tried:
            return end, pressed
    return start, pressed


def _first_impact(
    space: Space,
    around: Surroundings,
    planes: dict[Plane, Shape],
    touched: Collection[Shape],
    start: Point,
    end: Point,
) -> tuple[Point, Shape] | None:
    """Where a long step must stop. A face that it need not stop at is added to `planes`."""

    def is_behind(shape: Shape, plane: Plane) -> bool:
        nx, ny, level = plane
        reach = world_hull(shape).support(nx, ny) + around.hull.support(-nx, -ny)
        return reach <= level + around.flush

    obstacles = [
        around.obstacle(shape)
        for shape in _in_the_way(space, around, start, end)
        if not any(is_behind(shape, plane) for plane in planes)
    ]
    hits = [(span, each) for each in obstacles if (span := each.crossing(start, end, around.flush))]
    is_long = dist(start, end) > around.size
    for (share, _, face), obstacle in sorted(hits, key=lambda hit: hit[0][0]):
        shape, set_off_inside = obstacle.shape, share < 0
        if set_off_inside:
            face = obstacle.nearest_faces(start)[0]
        was_put_there = depth(face, start) > around.hull.support(-face[0], -face[1])
        if was_put_there or any(is_behind(shape, each) for each in planes):
            continue
        if not _blocks(obstacle, face, set_off_inside and shape not in touched):
            continue
        lands = any(each.depth(end) >= 0 and is_behind(each.shape, face) for each in obstacles)
        if is_long and not set_off_inside and (not lands or depth(face, end) > around.deepest):
            return between(start, end, share), shape
        if lands or is_long:  # else it only cuts a corner, as slow movers do
            planes[face] = shape
            if depth(face, end) > max(around.deepest, depth(face, start)) + around.skin:
                break  # being held back will turn its path
    return None


def _held_back(
    around: Surroundings, planes: dict[Plane, Shape], start: Point, goal: Point
) -> tuple[Point, Shape | None]:
    """The goal, or if that is too deep behind a plane, the nearest point that is no deeper."""
    limits, pressed = [], None
    # A side that turns can work its way in, so it gives up half its depth. Others hold still.
    kept = 0.5 if around.turns and len(around.form.corners) > 1 else 1.0
    for plane, shape in planes.items():
        allowed = max(around.deepest, depth(plane, start))
        if depth(plane, goal) > allowed + around.skin:
            allowed, pressed = max(kept * depth(plane, start), around.flush), shape
        limits.append((plane[0], plane[1], plane[2] - allowed))
    if not pressed:
        return goal, None
    end = project(goal, limits, around.skin)
    return start if end == goal else end, pressed  # no point is within all the limits


def _in_the_way(space: Space, around: Surroundings, start: Point, goal: Point) -> list[Shape]:
    """The static shapes whose bounding boxes the mover's would cross."""

    def could_block(shape: Shape) -> bool:
        one_way = solid_side(shape) and shape not in around.passable
        return is_static(shape) and bool(one_way or around.is_terrain(shape))

    if dist(start, goal) > LONG * around.size:  # it gets no further than its centre does
        hits = space.segment_query(start, goal, 0, around.shape.filter)
        shares = {hit.shape: hit.alpha for hit in hits if hit.shape and hit.alpha > 0}
        walls = [each for each in around.colliding(list(shares)) if around.is_terrain(each)]
        goal = between(start, goal, min((shares[w] for w in walls if is_static(w)), default=1))
    shapes = [shape for shape in around.near(space, start, goal) if could_block(shape)]
    if len(shapes) < 2:
        return shapes
    left, bottom, right, top = around.hull.bounds()
    return [
        shape
        for shape in shapes
        for x0, y0, x1, y1 in [shape.bb]
        if BB(x0 - right, y0 - top, x1 - left, y1 - bottom).intersects_segment(start, goal)
    ]


def _blocks(obstacle: Obstacle, face: Plane, passing_through: bool) -> bool:
    """A one-way platform blocks only what comes at its solid side."""
    side = solid_side(obstacle.shape)
    return not side or (not passing_through and face[0] * side[0] + face[1] * side[1] > 0.5)
