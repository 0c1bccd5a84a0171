"""Keep a mover from passing through static terrain, before the engine looks for contacts.

The engine sees only where a step ends. A mover can get through a wall in two ways:

- It jumps it, in one long step. So a long step ends where it first meets terrain.
- It is pressed through, when the game sets its velocity into the wall at every step. So it may
  sink only so far into what it already touches, and slides along that instead.

Either way it is left just inside the surface, where the engine finds the contact by itself.
A mover that turns or is squeezed can defeat both rules, so last of all its centre is cast as a ray.
"""

from collections.abc import Collection
from math import dist, inf

from pymunk import BB, Shape, Space, Vec2d

from snagless.physics.guard.minkowski import Obstacle, Plane, cosine, depth
from snagless.physics.guard.push import Push, Pushes
from snagless.physics.guard.slide import between, project
from snagless.physics.guard.surroundings import Surroundings
from snagless.physics.shapes import (
    Point,
    body_of,
    filters_meet,
    is_dropping_through,
    is_static,
    solid_side,
    world_hull,
)

SUDDEN = 0.9  # the cosine of 25 degrees: a surface that turns further has a corner
TURNS = 12  # of the path in one step, after which it stops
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
    planes: dict[Plane, Shape] = {}  # that it may slide along, and the shape that each is a face of
    is_known = True  # all that it touches is behind one of them
    for shape, push in pushes.items():
        level = push.level + around.sole(push.x, push.y)[0] if around.turns else push.touching
        plane = push.x, push.y, level
        if plane not in planes and _still_blocks(space, around, shape, push):
            planes[plane] = shape
        is_known &= plane in planes and push.covers_shape(around.flush)
    end, pressed = _held_back(around, pushes, planes, start, goal)
    if is_known and dist(start, end) <= around.deepest:  # too short to go deep into anything else
        return end, pressed
    stop = None  # where it last met something
    for _ in range(TURNS):
        count, shapes = len(planes), _in_the_way(space, around, start, end)
        if impact := _first_impact(around, shapes, planes, touched, start, end):
            point, shape, face = impact
            stop = point, shape
            if all(cosine(face, plane) < SUDDEN for plane in planes):
                end, pressed = stop
                break
            planes[face] = shape  # it slides on, as round a curve
        tried = end
        if len(planes) > count:
            end, pressed = _held_back(around, pushes, planes, start, goal)
        if end == tried:
            # Only a contact can turn its velocity, so it may not slide right off what it met.
            near = map(around.obstacle, shapes)
            if stop and not any(each.depth(start) < 0 < each.depth(end) for each in near):
                end, pressed = stop
            break
    else:
        end, pressed = stop or (start, pressed)
    return (centre_impact(space, around, start, end) if shapes else None) or (end, pressed)


def _still_blocks(space: Space, around: Surroundings, shape: Shape, push: Push) -> bool:
    is_there = push.touching > -inf and shape.space is space and shape.bb == push.bounds
    return is_there and not (shape.sensor or not filters_meet(shape, around.shape))


def _first_impact(
    around: Surroundings,
    shapes: list[Shape],
    planes: dict[Plane, Shape],
    touched: Collection[Shape],
    start: Point,
    end: Point,
) -> tuple[Point, Shape, Plane] | None:
    """Where the step must stop or turn. A face that it can slide along is added to `planes`."""

    def is_behind(shape: Shape, plane: Plane) -> bool:
        nx, ny, level = plane
        reach = world_hull(shape).support(nx, ny) + around.hull.support(-nx, -ny)
        return reach <= level + around.flush

    obstacles = [
        around.obstacle(shape)
        for shape in shapes
        if not any(is_behind(shape, plane) for plane in planes)
    ]
    if not obstacles:
        return None
    # Had it not sunk, it would meet a gentle slope by its face, and later than by its buried end.
    lift = Vec2d(*project(start, list(planes), around.skin)) - start
    hits = [(span, each) for each in obstacles if (span := _entry(around, each, start, end, lift))]
    length = dist(start, end)
    is_long = length > around.size
    for (share, _, face), obstacle in sorted(hits, key=lambda hit: hit[0][0]):
        shape = obstacle.shape
        set_off_inside = share * length < (around.flush if shape in touched else 0)
        if set_off_inside:
            face = obstacle.nearest_faces(start)[0]
        was_put_there = depth(face, start) > around.hull.support(-face[0], -face[1])
        if was_put_there or any(is_behind(shape, each) for each in planes):
            continue
        if not _blocks(obstacle, face, set_off_inside and shape not in touched):
            continue
        # It ends in this surface: in the same plane, or further round a gentle curve.
        lands = any(each.depth(end) >= 0 and is_behind(each.shape, face) for each in obstacles)
        lands |= any(out > 1 and cosine(way_in, face) > SUDDEN for (_, out, way_in), _ in hits)
        if is_long and not set_off_inside and (not lands or depth(face, end) > around.deepest):
            return between(start, end, share), shape, face
        if lands or is_long:  # else it only cuts a corner, as slow movers do
            planes[face] = shape
            if depth(face, end) > max(around.deepest, depth(face, start)) + around.skin:
                # Being held back will turn its path.
                return None if set_off_inside else (between(start, end, share), shape, face)
    return None


def _entry(
    around: Surroundings, obstacle: Obstacle, start: Point, end: Point, lift: Vec2d
) -> tuple[float, float, Plane] | None:
    """Where a path is inside, both as it is and lifted out of the ground."""
    span = obstacle.crossing(start, end, around.flush)
    if not span or not lift.length:
        return span
    lifted = obstacle.crossing(lift + start, lift + end, around.flush)
    return lifted and max(span, lifted)


def _held_back(
    around: Surroundings, pushes: Pushes, planes: dict[Plane, Shape], start: Point, goal: Point
) -> tuple[Point, Shape | None]:
    """The goal, or if that is too deep behind a plane, the nearest point that is no deeper."""
    limits, pressed = [], None
    for plane, shape in planes.items():
        if (sunk := depth(plane, start)) > around.deepest:
            # Round a curve each piece is a little nearer than the last, and that must not add up:
            # once the centre is almost in the wall, the mover is put back on the surface.
            reach = around.hull.support(-plane[0], -plane[1])
            if 0 < reach - sunk < around.inradius - around.deepest - around.skin:
                sunk = reach - around.inradius
        allowed = max(around.deepest, sunk)
        if depth(plane, goal) > allowed + around.skin:
            pressed, push = shape, pushes.get(shape)
            # A wall that it has barely reached may not be pushing yet: then let it go deeper.
            if not push or push.covers_shape(around.flush):
                allowed = max(sunk, around.flush)
        limits.append((plane[0], plane[1], plane[2] - allowed))
    if not pressed:
        return goal, None
    end = project(goal, limits, around.skin)
    return start if end == goal else end, pressed  # no point is within all the limits


def centre_impact(
    space: Space, around: Surroundings, start: Point, end: Point
) -> tuple[Point, Shape] | None:
    """Where the centre must stop so as not to enter static terrain, and what stops it."""
    hits = {
        hit.shape: hit
        for hit in space.segment_query(start, end, 0, around.shape.filter)
        if hit.shape and is_static(hit.shape) and around.is_terrain(hit.shape)
    }
    if not (walls := around.colliding(list(hits))):
        return None
    wall = min(walls, key=lambda each: hits[each].alpha)
    if hits[wall].alpha == 0:
        return None  # it was put inside, and is on its way out
    return between(start, end, max(hits[wall].alpha - around.deepest / dist(start, end), 0)), wall


def _in_the_way(space: Space, around: Surroundings, start: Point, goal: Point) -> list[Shape]:
    """The static shapes whose bounding boxes the mover's would cross."""

    def could_block(shape: Shape) -> bool:
        one_way = solid_side(shape) and shape not in around.passable
        one_way = one_way and not is_dropping_through(body_of(around.shape), shape)
        return is_static(shape) and bool(one_way or around.is_terrain(shape))

    if dist(start, goal) > LONG * around.size:  # it gets no further than its centre does
        goal, _ = centre_impact(space, around, start, goal) or (goal, None)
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
