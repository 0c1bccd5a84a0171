"""Keep a mover from passing through static terrain, before the engine looks for contacts.

The engine sees only where a step ends. So a mover can get through a wall in two ways:

- It is pressed through, when the game sets its velocity into the wall at every step. So it is
  held back by the faces that it touches, and slides along those instead.
- It jumps the wall in one long step. So each face that it would hit holds it back as well.

Either way it is left just inside the surface, where the engine finds the contact by itself.
"""

from math import dist, hypot

from pymunk import BB, Shape, Space, Vec2d

from snagless.physics.guard.minkowski import Obstacle, Plane, between, depth, project
from snagless.physics.guard.mover import Mover
from snagless.physics.shapes import (
    Point,
    filters_meet,
    is_dropping_through,
    is_static,
    solid_side,
)

CREEP = 1 / 100  # of `flush` in a step: a slower push into a wall is left to the engine
TURNS = 12  # how many walls it may slide along in one step
SKID = 2  # sizes of the mover: how far it may slide from the point of a steep impact


def needs_sweep(mover: Mover) -> bool:
    """True if the step is long, or takes the mover too deep into a static shape that it touches."""
    (x0, y0), (x, y) = mover.before, mover.centre
    dx, dy = x - x0, y - y0
    for face in mover.faces.values():
        if face.bounds:
            if face.x * x + face.y * y - face.level < mover.inradius / 2 or not face.hides_shape:
                return True
            is_sinking = face.x * dx + face.y * dy < -CREEP * mover.flush
            if is_sinking and mover.penetration(face) > mover.flush:
                return True
    return hypot(dx, dy) > mover.deepest


def sweep(space: Space, mover: Mover, pressing: Vec2d, spin: float) -> tuple[Point, list[Shape]]:
    """Return where the mover's centre should end this step, and the shapes that held it back.

    `pressing` is how far its velocity has moved it, and `spin` how far turning has moved a corner.
    """
    start, goal = mover.before, mover.centre
    walls: dict[Plane, Shape] = {}  # where its centre is when it just touches each shape
    limits: dict[Plane, Shape] = {}  # the same, set back by as far as it may sink
    room = mover.deepest  # how far it can go without our having to look for new walls

    def hold(wall: Plane, shape: Shape, pressed: float = 0.0) -> None:
        """Add a wall. The mover may sink into it as usual, but not too deep, nor if pressed."""
        was, now = depth(wall, start), depth(wall, end)
        allowed = max(was, mover.deepest)
        if now > allowed + mover.skin:
            allowed = max(min(was, mover.deepest), mover.flush)
        if pressed > 0:
            allowed = min(allowed, max(now - pressed, space.collision_slop + mover.flush))
        walls[wall] = limits[wall[0], wall[1], wall[2] - allowed] = shape

    # First the walls that it is touching already.
    end = goal
    for shape, face in mover.faces.items():
        is_there = face.bounds and shape.space is space and shape.bb == face.bounds
        if is_there and face.height(start) > 0:  # or else it is on its way out of the rock
            if face.hides_shape and _could_block(mover, shape) and filters_meet(shape, mover.shape):
                wall = face.x, face.y, face.level + mover.hull.support(-face.x, -face.y)
                hold(wall, shape, -pressing.dot(face[:2]) - spin)
                room = min(room, mover.deepest - depth(wall, start))
            else:
                room = 0
    end, impact = _within(limits, start, goal, mover.skin), None

    # Then those that it would hit. A steep impact ends its step, and a glancing one turns it.
    if dist(start, end) > room:
        for _ in range(TURNS):
            if not (hit := _first_impact(space, mover, walls, end)):
                break
            point, wall, shape = hit
            skid = min(depth(wall, end), dist(point, project(end, [wall], 0)))
            if point != start and skid > SKID * mover.size:
                return point, [shape]
            hold(wall, shape)
            tried, end = end, _within(limits, start, goal, mover.skin)
            if end != tried or dist(start, end) > mover.size:
                impact = impact or hit
        else:
            return point, [shape]

    # Only a contact can turn its velocity, so it may not slide right off what it has hit.
    if impact and not any(
        each.depth(start) < 0 < each.depth(end) for each in _in_the_way(space, mover, end, end)
    ):
        return impact[0], [impact[2]]
    return end, [shape for limit, shape in limits.items() if depth(limit, goal) > mover.skin]


def _within(limits: dict[Plane, Shape], start: Point, goal: Point, skin: float) -> Point:
    """Return the nearest point to the goal that is within all the limits, or else the start."""
    end = project(goal, list(limits), skin)
    return end if all(depth(limit, end) <= skin for limit in limits) else start


def _first_impact(
    space: Space, mover: Mover, walls: dict[Plane, Shape], end: Point
) -> tuple[Point, Plane, Shape] | None:
    """Return the point and face at which the step first enters something that no wall hides."""
    start, flush = mover.before, mover.flush
    # Lift the path out of the floor, or else it would meet a gentle slope by its buried end.
    lifted_start, lifted_end = (project(each, list(walls), mover.skin) for each in (start, end))
    obstacles = [
        each
        for each in _in_the_way(space, mover, start, end)
        if not any(each.is_behind(wall, flush) for wall in walls)
    ]
    hits = [
        (span, each)
        for each in obstacles
        if each.crossing(start, end, flush)
        and (span := each.crossing(lifted_start, lifted_end, flush))
    ]
    for (time, _, face), obstacle in sorted(hits, key=lambda hit: hit[0][0]):
        side = solid_side(obstacle.shape)
        if time < 0:
            time, face = 0, obstacle.nearest_faces(start)[0]
            if side or depth(face, start) > mover.hull.support(-face[0], -face[1]):
                continue  # it was put there, and is on its way out
        if side and face[0] * side[0] + face[1] * side[1] <= 0.5:
            continue
        lands = any(each.depth(end) >= 0 and each.is_behind(face, flush) for each in obstacles)
        if lands or dist(start, end) > mover.size:  # or else it cuts a corner, as slow movers do
            return between(start, end, time), face, obstacle.shape
    return None


def _in_the_way(space: Space, mover: Mover, start: Point, end: Point) -> list[Obstacle]:
    """Return the static shapes whose bounding boxes the mover's would cross."""
    if dist(start, end) > 16 * mover.size:  # the box round a long path may hold very many shapes
        end = between(start, end, time_of_entry(space, mover, end))
    left, bottom, right, top = mover.hull.bounds()
    return [
        mover.obstacle(shape)
        for shape in mover.near(space, start, end)
        for x0, y0, x1, y1 in [shape.bb]
        if start == end
        or BB(x0 - right, y0 - top, x1 - left, y1 - bottom).intersects_segment(start, end)
        if is_static(shape) and _could_block(mover, shape)
    ]


def _could_block(mover: Mover, shape: Shape) -> bool:
    if solid_side(shape):
        return shape not in mover.passable and not is_dropping_through(mover.body, shape)
    return mover.is_terrain(shape)


def time_of_entry(space: Space, mover: Mover, end: Point) -> float:
    """Return the fraction of the way to `end` at which its centre enters static terrain, or 1."""
    hits = space.segment_query(mover.before, end, 0, mover.shape.filter)
    times = {hit.shape: hit.alpha for hit in hits if hit.shape and is_static(hit.shape)}
    first = min((times[s] for s in mover.colliding(times) if mover.is_terrain(s)), default=1.0)
    return first or 1.0  # at 0 it was put inside, and is on its way out
