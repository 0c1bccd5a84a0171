"""A guarded step, in order.

1. `GuardedSpace.before_step` makes sure that the guard is in each guarded body's `position_func`.
2. `GuardedBody._move` is that function. It moves the body, and cuts the move short at a wall.
3. `GuardedSpace.pre_solve` aims each contact that the engine then finds along the real surface.
4. The game's handlers run. `GuardedSpace.decided` hears of the contacts that they turn down.
5. The engine solves the contacts, as it always does.
"""

from collections.abc import Iterable
from functools import partial
from typing import Any
from weakref import WeakSet, ref

from pymunk import Arbiter, Body, Shape, Space

from snagless.physics import engine
from snagless.physics.engine import PositionFunc
from snagless.physics.guard.minkowski import PARALLEL
from snagless.physics.guard.mover import Mover
from snagless.physics.guard.push import contact_points
from snagless.physics.guard.spatial_hash import allow_spatial_hash, refuse_spatial_hash
from snagless.physics.guard.whole_body import NOTHING, catch_up, is_teleport, keep_together
from snagless.physics.hooks import Hooks, Listener, hooks_of
from snagless.physics.shapes import Solid

GUARDED = "snagless.guard"  # on a body: its GuardedBody
MOVER = "_snagless.mover"  # on a shape: its Mover, which a copy makes afresh
RESHAPERS = [f"unsafe_set_{part}" for part in ("vertices", "radius", "offset", "endpoints")]


class GuardedSpace(Listener):
    """Corrects the contacts of the guarded bodies in one space."""

    def __init__(self, hooks: Hooks) -> None:
        super().__init__(hooks)
        self.bodies: WeakSet[GuardedBody] = WeakSet()
        self._steps = 0

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"bodies": list(self.bodies)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, bodies=WeakSet(state["bodies"]))

    def before_step(self) -> None:
        steps, self._steps = self._steps, engine.steps_taken(self.hooks.space)
        for body in self.bodies:
            body.stay_attached(has_stepped=steps != self._steps)

    def begin(self, arbiter: Arbiter, a: Shape, b: Shape) -> None:
        self.pre_solve(arbiter, a, b, True)

    def pre_solve(self, arbiter: Arbiter, a: Shape, b: Shape, solid: bool) -> bool:
        if mover := b.__dict__.get(MOVER):
            _aim(arbiter, self.hooks.space, mover, a, 1.0)
        if mover := a.__dict__.get(MOVER):
            _aim(arbiter, self.hooks.space, mover, b, -1.0)
        return solid

    def decided(self, a: Shape, b: Shape, solid: bool) -> None:
        for own, other in (a, b), (b, a):
            if mover := vars(own).get(MOVER):
                mover.contacts[other] = solid
                if not solid and other in mover.pushes:
                    mover.plan_without(self.hooks.space, other)

    def release(self, body: "GuardedBody") -> None:
        self.bodies.discard(body)
        if not self.bodies:
            allow_spatial_hash(self.hooks.space)
            self.collision_types.clear()
            self.hooks.wrap_handlers()


def _aim(arbiter: Arbiter, space: Space, mover: Mover, shape: Shape, sign: float) -> None:
    """Correct one contact. `sign` is 1 if the mover is the arbiter's shape b, and -1 if it is a."""
    if shape in mover.contacts:  # it was aimed before a `begin`, and what that has set stands
        return
    mover.contacts[shape] = True
    nx, ny = arbiter.normal * sign
    is_new = shape not in mover.touched
    push = mover.pushes.get(shape)
    if push and push.lasting and not is_new and nx * push.x + ny * push.y > PARALLEL:
        is_cut = mover.turns and len(mover.pushes) > 1
        if not is_cut or mover.lies_flat(push):
            return
    if not (push := mover.push_from(space, shape, (nx, ny), is_new)):
        return
    is_wrong = nx * push.x + ny * push.y <= PARALLEL
    if is_wrong or (mover.turns and len(mover.pushes) > 1):
        points = [
            ((x + push.x * depth, y + push.y * depth), (x, y))[:: int(sign)]
            for x, y, depth in contact_points(mover, push, mover.pushes.values())
        ]
        engine.set_contact(arbiter, (sign * push.x, sign * push.y), points)
    if is_wrong:  # the engine has kept only the part of a belt's speed along the wrong surface
        (ax, ay), (bx, by) = shape.surface_velocity, mover.shape.surface_velocity
        speed = sign * ((by - ay) * push.x - (bx - ax) * push.y)
        arbiter.surface_velocity = -push.y * speed, push.x * speed


class GuardedBody:
    """Stands in for the `position_func` of a body that has guarded shapes."""

    def __init__(self, body: Body) -> None:
        self.body = body
        self.chosen: dict[Shape | Body, Solid | None] = {}  # what `guard` was given
        self._in: ref[GuardedSpace] | None = None
        self._hook: partial[None] | None = None
        self._shapes: list[tuple[Shape, bool]] = []
        self._movers: list[Mover] = []
        self._missed = 0  # steps in which the engine has not called the hook
        self._delay: Any = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_in": None, "_shapes": [], "_movers": [], "_delay": None}

    @property
    def _space(self) -> GuardedSpace | None:
        return self._in() if self._in else None

    def add(self, space: Space, chosen: Shape | Body, solid: Solid | None) -> None:
        refuse_spatial_hash(space)
        self._drop(chosen)
        self.chosen[chosen] = solid
        vars(self.body)[GUARDED] = self
        self.stay_attached(has_stepped=False)
        self._enter(space)
        self._find_movers()

    def remove(self, chosen: Shape | Body) -> None:
        self._drop(chosen)
        self._find_movers()
        if not self.chosen:
            del vars(self.body)[GUARDED]
            if self._hook and engine.position_func(self.body) is self._hook:
                engine.set_position_func(self.body, self._hook.args[0])
            if self._space:
                self._space.release(self)

    def stay_attached(self, has_stepped: bool) -> None:
        """Wrap the body's `position_func` again if the game has set another."""
        theirs = engine.position_func(self.body)
        if theirs and theirs is self._hook:
            self._missed += has_stepped
            if self._missed < 3:
                return
            self._missed = 0
            return
        self._hook = partial(self._move, theirs)
        engine.set_position_func(self.body, self._hook)

    def _drop(self, chosen: Shape | Body) -> None:
        if chosen is self.body:
            self.chosen.clear()
        self.chosen.pop(chosen, None)
        self._release(self._movers)
        self._movers = []

    def _release(self, movers: Iterable[Mover]) -> None:
        for mover in movers:
            for name in MOVER, *RESHAPERS:
                vars(mover.shape).pop(name, None)

    def _enter(self, space: Space) -> None:
        if self._space and self._space.hooks.space is not space:
            self._space.release(self)
        self._in = ref(entered := hooks_of(space).listener(GuardedSpace))
        entered.bodies.add(self)

    def _find_movers(self) -> None:
        self._shapes = [(shape, shape.sensor) for shape in self.body.shapes]
        self._release(self._movers)
        self._movers = []
        for shape, is_sensor in self._shapes:
            chosen = shape if shape in self.chosen else self.body
            if chosen in self.chosen and not is_sensor and shape.area > 0:
                self._movers.append(mover := Mover(shape, self.chosen[chosen]))
                vars(shape)[MOVER] = mover
                for name in RESHAPERS:
                    if hasattr(type(shape), name):
                        vars(shape)[name] = partial(_reshape, shape, name)

    def _move(self, theirs: PositionFunc | None, body: Body, dt: float) -> None:
        if not (self.chosen and self._hook and theirs is self._hook.args[0]):
            return (theirs or Body.update_position)(body, dt)
        self._missed = 0
        space = body.space
        assert space
        if not self._space or self._space.hooks.space is not space:
            if "use_spatial_hash" not in vars(space):
                space.add_post_step_callback(lambda *_: refuse_spatial_hash(space), GUARDED)
                return (theirs or Body.update_position)(body, dt)
            self._enter(space)
            self._shapes = []
        assert self._space
        self._space.hooks.join_step()
        if self._shapes != [(shape, shape.sensor) for shape in body.shapes]:
            self._find_movers()
        movers = self._movers
        start, angle = body.position, body.angle
        starts = [body.local_to_world(mover.centroid) for mover in movers]
        if theirs:
            usual = body.velocity * dt
            theirs(body, dt)
            if movers and is_teleport(body.position - start, usual, movers[0].size):
                start, angle = body.position, body.angle
                starts = [body.local_to_world(mover.centroid) for mover in movers]
        else:
            Body.update_position(body, dt)
        owed = NOTHING
        if self._delay:
            (behind, position, last_stops), self._delay = self._delay, None
            if position == start and not any(m.contacts.get(s, t) for m, s, t in last_stops):
                owed = catch_up(body, position, behind)
        stops = []
        for mover, first in zip(movers, starts, strict=True):
            self._space.listen_to(mover.shape.collision_type)
            goal, mover.angle = body.local_to_world(mover.centroid), body.angle
            contacts, mover.contacts = mover.contacts, {}
            mover.touched = {shape for shape, solid in contacts.items() if solid}
            mover.passable = {
                shape
                for shape in mover.passable
                if shape not in contacts and shape.bb.intersects(mover.shape.bb)
            } | (contacts.keys() - mover.touched)
            if by := mover.move(first, goal, mover.touched):
                shift = mover.centre - goal
                body.position += shift
                stops.append((mover, by, by in mover.touched))
                owed -= shift
        if stops and len(movers) > 1:
            owed += keep_together(body, movers, start, angle)
        if owed is not NOTHING:
            self._delay = owed, body.position, stops
        return None


def _reshape(shape: Shape, name: str, *args: Any, **kwargs: Any) -> None:
    getattr(type(shape), name)(shape, *args, **kwargs)
    if mover := vars(shape).get(MOVER):
        mover.reshape()
