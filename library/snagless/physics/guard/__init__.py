"""The seam guard: terrain may push a mover only along the surface that it really presses on.

A resting box sits slightly inside the floor. When its corner enters the next tile by less than
that, the engine finds that the shortest way out of *that tile* is backwards, and stops it dead.
The engine looks at one shape at a time; the guard looks at them together (see `pushes.py`):

1. Lift the mover's last position out of the terrain that it had sunk into.
2. Slide it from there towards its new position, without ever entering terrain.
3. Whatever stops it is the real surface. Aim each contact along that.

No contact is rejected and nothing is moved: the solver still does the work. An answer stands for
as long as the engine agrees with it, so most steps cost one comparison.
"""

from typing import Any

from pymunk import Arbiter, Body, Poly, Shape, Space, Vec2d

from snagless.physics.guard.attach import share_pre_solve
from snagless.physics.guard.minkowski import PARALLEL, Surroundings
from snagless.physics.guard.plan import Push, Pushes, plan
from snagless.physics.guard.spatial_hash import refuse_spatial_hash
from snagless.physics.shapes import Point, Solid, body_of, is_terrain


def guard(space: Space, shape: Shape, *, solid: Solid | None = None) -> "Guard":
    """From now on this shape does not catch on the seams between static or kinematic shapes.

    `solid(other)` can say that a shape, such as a one-way platform, is not terrain. The guard
    leaves those contacts alone. Here a box lands on a floor of separate tiles, and slides on:

    >>> import math, pymunk, snagless
    >>> def distance_slid(guarded):
    ...     space = pymunk.Space()
    ...     space.gravity = 0, 1000
    ...     snagless.add_tiles(space, [[1] * 40], 16, "off")
    ...     body = pymunk.Body(1, math.inf)
    ...     body.position, body.velocity = (10, -8), (100, 200)
    ...     box = pymunk.Poly.create_box(body, (10, 14))
    ...     space.add(body, box)
    ...     if guarded:
    ...         guard(space, box)
    ...     for _ in range(120):
    ...         space.step(1 / 120)
    ...     return round(body.position.x)
    >>> distance_slid(guarded=False), distance_slid(guarded=True)
    (75, 110)
    """
    if not isinstance(shape, Poly):
        raise TypeError(f"cannot guard a {type(shape).__name__}: the mover must be a pymunk.Poly")
    if body_of(shape).body_type != Body.DYNAMIC:
        raise ValueError("cannot guard a static or kinematic body: contacts do not move it")
    if shape.sensor:
        raise ValueError("cannot guard a sensor: contacts do not move it")
    if not shape.area > 0:
        raise ValueError("cannot guard a polygon with no area")
    refuse_spatial_hash(space)
    guarded = vars(shape)["seam_guard"] = Guard(shape, solid)
    # A shape of the default type shares it with the terrain, and may yet be given another.
    share_pre_solve(space, shape.collision_type or None, _pre_solve)
    return guarded


class Guard:
    """What the guard remembers about one mover. It lives on the mover, and holds no space."""

    def __init__(self, mover: Shape, solid: Solid | None) -> None:
        self._around = Surroundings(mover, solid)
        self._pushes: Pushes = {}
        self._planned_for: tuple[Point, Point] | None = None
        self._unserved: set[Shape] = set()  # one plan serves each contact of a step, once

    def correct(self, arbiter: Arbiter, space: Space, shape: Shape, sign: int) -> bool:
        """Aim one contact. True if the engine had it right, and will while its normal stays.

        `sign` turns the arbiter's normal into one that points from the shape to the mover.
        """
        if not is_terrain(shape, self._around.solid):
            self._note_footing(arbiter, space, shape, sign)
            return False
        if not arbiter.process_collision:  # the game's own handler turned it down
            self._around.passable.add(shape)
            self._pushes.pop(shape, None)
            return False
        nx, ny = arbiter.normal

        def agrees(push: Push) -> bool:
            return sign * (nx * push.x + ny * push.y) > PARALLEL

        push = self._pushes.get(shape)
        if arbiter.is_first_contact or not (push and push.lasting and agrees(push)):
            push = self._fresh_push(space, shape)
        if push and not agrees(push):
            _aim(arbiter, Vec2d(sign * push.x, sign * push.y), push.depth)
            return False
        return bool(push and push.lasting)

    def _note_footing(self, arbiter: Arbiter, space: Space, shape: Shape, sign: int) -> None:
        """A mover also sinks into a crate or one-way platform, and then meets the ground beside."""
        self._pushes.pop(shape, None)
        if arbiter.process_collision and not shape.sensor:
            normal, gravity = sign * arbiter.normal, space.gravity
            if normal.dot(gravity) < -gravity.length / 2:
                sunk = max(-point.distance for point in arbiter.contact_point_set.points)
                self._pushes[shape] = Push(normal.x, normal.y, sunk, lasting=False)

    def _fresh_push(self, space: Space, shape: Shape) -> Push | None:
        body, dt = body_of(self._around.mover), space.current_time_step
        (x, y), (vx, vy), (ux, uy) = body.position, body.velocity, body_of(shape).velocity
        path = (x - (vx - ux) * dt, y - (vy - uy) * dt), (x, y)  # as the shape saw it
        if path != self._planned_for or shape not in self._unserved:
            self._around.passable.discard(shape)
            self._pushes = plan(space, self._around, self._pushes, *path)
            self._planned_for, self._unserved = path, set(self._pushes)
            vars(space)["_settled_normals"].clear()
        self._unserved.discard(shape)
        return self._pushes.get(shape)


def _pre_solve(arbiter: Arbiter, space: Space, _data: Any) -> None:
    # Asking an arbiter for its shapes would double the cost of this, so go by its address.
    settled: dict[object, Vec2d] = space.__dict__.setdefault("_settled_normals", {})
    address, normal = arbiter._arbiter, arbiter.normal
    if (
        settled.get(address) == normal
        and arbiter.process_collision
        and not arbiter.is_first_contact
    ):
        return
    settled.pop(address, None)
    first, second = arbiter.shapes
    for mover, shape, sign in (first, second, -1), (second, first, 1):
        guarded: Guard | None = getattr(mover, "seam_guard", None)
        if guarded and guarded.correct(arbiter, space, shape, sign):
            settled[address] = normal


def _aim(arbiter: Arbiter, normal: Vec2d, overlap: float) -> None:
    contacts = arbiter.contact_point_set
    contacts.normal = normal
    for point in contacts.points:
        point.point_b = point.point_a - normal * overlap
    arbiter.contact_point_set = contacts
    first, second = arbiter.shapes
    belt = second.surface_velocity - first.surface_velocity
    arbiter.surface_velocity = belt - normal * belt.dot(normal)
