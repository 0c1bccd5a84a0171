"""The seam guard: terrain may push a mover only along the surface that it really presses on.

A resting box sits slightly inside the floor. When its corner enters the next tile by less than
that, the engine finds that the shortest way out of *that tile* is backwards, and stops it dead.
The engine looks at one shape at a time; the guard looks at them together:

1. Lift the mover's last position out of the terrain that it had sunk into.
2. Slide it from there towards its new position, without ever entering terrain.
3. Whatever stops it is the real surface. Aim each contact along that.

The answer stands for as long as the engine agrees with it, so most steps cost one comparison.
"""

from math import hypot
from typing import Any, NamedTuple

from pymunk import Arbiter, Body, Poly, Shape, Space, Vec2d

from snagless.physics.hook import share_pre_solve
from snagless.physics.obstacles import PARALLEL, Obstacle, Plane, Surroundings, cosine, depth
from snagless.physics.placement import REACH, way_out
from snagless.physics.slide import project, slide
from snagless.physics.solids import Point, Solid, body_of, is_terrain, size_of

FLUSH = 1 / 40  # of the mover's size: a lower step is a flaw in the map, not a lip


class Push(NamedTuple):
    """How one terrain shape is to push the mover."""

    x: float
    y: float
    depth: float
    lasting: bool  # False for the tile diagonally behind a corner: that depends on its neighbours


class Guard:
    """What the guard remembers about one mover. It lives on the mover, and holds no space."""

    def __init__(self, mover: Shape, solid: Solid | None) -> None:
        self._around = Surroundings(mover, solid)
        self._flush = self._around.size * FLUSH
        self._pushes: dict[Shape, Push] = {}
        self._passable: set[Shape] = set()  # the game turned these contacts down
        self._planned_for: tuple[Point, Point] | None = None
        self._unused: set[Shape] = set()  # one plan serves each contact of a step, once

    def _correct(self, arbiter: Arbiter, space: Space, shape: Shape, sign: int) -> None:
        """`sign` turns the arbiter's normal into one that points from the shape to the mover."""
        if not is_terrain(shape, self._around.solid):
            return
        if not arbiter.process_collision:
            self._passable.add(shape)
            self._pushes.pop(shape, None)
            return
        self._passable.discard(shape)
        mover = self._around.mover
        body = body_of(mover)
        (x, y), (vx, vy), (ux, uy) = body.position, body.velocity, body_of(shape).velocity
        dt = space.current_time_step
        path = (x - (vx - ux) * dt, y - (vy - uy) * dt), (x, y)  # as the shape saw it
        if path != self._planned_for or shape not in self._unused:
            self._pushes = self._plan(space, *path)
            self._planned_for, self._unused = path, set(self._pushes)
        self._unused.discard(shape)
        push = self._pushes.get(shape)
        nx, ny = arbiter.normal
        if push and sign * (nx * push.x + ny * push.y) < PARALLEL:
            _aim(arbiter, Vec2d(sign * push.x, sign * push.y), push.depth)

    def _plan(self, space: Space, before: Point, now: Point) -> dict[Shape, Push]:
        """The push of every shape that the mover overlaps, having moved from `before` to `now`."""
        around, skin = self._around, self._around.rounding
        travel = hypot(now[0] - before[0], now[1] - before[1])
        met = [each for each in around.near(space, travel) if each.crossing(before, now, -skin)]
        if self._passable:
            self._passable &= {each.shape for each in met}
            met = [each for each in met if each.shape not in self._passable]
        start = self._lifted(before, met, travel)
        buried = max([obstacle.depth(start) for obstacle in met], default=0)
        if buried > 2 * skin:  # teleported, turned, built over or squeezed
            free = way_out(space, around, start, REACH * min(buried, around.size / 2))
            if free is None:
                return {}
            start = free
        rest, surface = slide(start, now, met, skin, self._flush)
        touched = [obstacle for obstacle in met if obstacle.depth(now) >= -skin]
        if len(touched) < len(met):  # what it has left behind can no longer hold it
            rest, surface = slide(rest, now, touched, skin, self._flush)
        # The tile behind a corner can count as wall or as floor. As wall it carries no weight.
        if len(surface) > 1:
            gx, gy = space.gravity
            surface.sort(key=lambda plane: abs(plane[0] * gx + plane[1] * gy))
        return {each.shape: self._push(each, surface, rest, now) for each in touched}

    def _lifted(self, before: Point, met: list[Obstacle], travel: float) -> Point:
        """Where the mover would have been a step ago, had it not sunk into anything."""
        planes = set()
        for obstacle in met:
            if push := self._pushes.get(obstacle.shape):
                plane = obstacle.plane_along(push.x, push.y)
                still_there = depth(plane, before) <= push.depth + travel + self._flush
                if still_there and obstacle.depth(before) >= -self._around.rounding:
                    planes.add(plane)
        return project(before, sorted(planes), self._around.rounding)

    def _push(self, obstacle: Obstacle, surface: list[Plane], rest: Point, now: Point) -> Push:
        """Along the plane of the surface that the obstacle lies behind."""
        if not surface:  # it only grazes
            surface = [obstacle.nearest_face(now)]
        levels = {plane: obstacle.plane_along(plane[0], plane[1]) for plane in surface}
        behind = [plane for plane in surface if depth(levels[plane], rest) <= self._flush]
        plane = behind[0] if behind else min(surface, key=lambda each: depth(levels[each], rest))
        lasting = bool(behind) and cosine(plane, behind[-1]) > PARALLEL
        overlap = min(depth(plane, now), depth(levels[plane], now))
        return Push(plane[0], plane[1], overlap, lasting)


def _aim(arbiter: Arbiter, normal: Vec2d, overlap: float) -> None:
    contacts = arbiter.contact_point_set
    contacts.normal = normal
    for point in contacts.points:
        point.point_b = point.point_a - normal * overlap
    arbiter.contact_point_set = contacts
    first, second = arbiter.shapes
    belt = second.surface_velocity - first.surface_velocity
    arbiter.surface_velocity = belt - normal * belt.dot(normal)


def _pre_solve(arbiter: Arbiter, space: Space, _data: Any) -> None:
    mover, shape = arbiter.shapes
    sign = -1
    guarded: Guard | None = getattr(mover, "_seam_guard", None)
    if guarded is None:
        mover, shape, sign = shape, mover, 1
        guarded = getattr(mover, "_seam_guard", None)
        if guarded is None:
            return
    push = guarded._pushes.get(shape)
    if push is not None and not arbiter.is_first_contact and arbiter.process_collision:
        (nx, ny), (x, y, _, lasting) = arbiter.normal, push
        if lasting and sign * (nx * x + ny * y) > PARALLEL:
            return
    guarded._correct(arbiter, space, shape, sign)


def guard(space: Space, shape: Shape, *, solid: Solid | None = None) -> Guard:
    """From now on this shape does not catch on the seams between static or kinematic shapes.

    `solid(other)` can say that a shape, such as a one-way platform, is not terrain. The guard
    leaves those contacts alone.
    """
    if not isinstance(shape, Poly):
        raise TypeError(f"cannot guard a {type(shape).__name__}: the mover must be a pymunk.Poly")
    if body_of(shape).body_type != Body.DYNAMIC:
        raise ValueError("cannot guard a static or kinematic body: contacts do not move it")
    if shape.sensor:
        raise ValueError("cannot guard a sensor: contacts do not move it")
    if not size_of(shape) > 0:
        raise ValueError("cannot guard a polygon with no area")
    guarded = vars(shape)["_seam_guard"] = Guard(shape, solid)
    # A shape of the default type shares it with the terrain, and may yet be given another.
    share_pre_solve(space, shape.collision_type or None, _pre_solve)
    return guarded
