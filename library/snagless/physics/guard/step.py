"""A guarded step, in order.

1. `GuardedSpace.before_step` sees that the guard is still in each guarded body's `position_func`.
2. `GuardedBody._move` is that function. It moves the body, and holds it back at a wall.
3. `GuardedSpace.pre_solve` aims each contact that the engine then finds along the real surface.
4. The game's handlers run. `GuardedSpace.decided` hears of the contacts that they turn down.
5. The engine solves the contacts, as it always does.
"""

from functools import partial
from math import dist, remainder, tau
from typing import Any
from weakref import WeakSet, ref

from pymunk import Arbiter, Body, Shape, Space, Vec2d

from snagless.physics import engine
from snagless.physics.engine import PositionFunc
from snagless.physics.guard.contact import aim
from snagless.physics.guard.mover import Mover
from snagless.physics.guard.spatial_hash import allow_spatial_hash, refuse_spatial_hash
from snagless.physics.guard.sweep import needs_sweep, sweep, time_of_entry
from snagless.physics.hooks import Hooks, Listener, hooks_of
from snagless.physics.shapes import Point, Solid

GUARDED = "snagless.guard"  # on a body: its GuardedBody
MOVER = "_snagless.mover"  # on a shape: its Mover, which a copy makes afresh
RESHAPERS = [f"unsafe_set_{part}" for part in ("vertices", "radius", "offset", "endpoints")]
DASH = 4  # sizes of the mover: a position_func that moves it further than this has teleported it
RETREATS = 1 / 2, 1 / 4, 1 / 8, 1 / 32, 1 / 256, 0  # fractions of a step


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
            body.stay_attached(self.hooks.space, steps != self._steps)

    def pre_solve(self, arbiter: Arbiter, a: Shape, b: Shape, solid: bool = True) -> bool:
        first, second = a.__dict__.get(MOVER), b.__dict__.get(MOVER)
        if first or second:
            normal = arbiter.normal
            # A contact that has been aimed for a `begin` is left as that handler has set it.
            if first and b not in first.contacts:
                aim(arbiter, self.hooks.space, first, b, normal, -1)
            if second and a not in second.contacts:
                aim(arbiter, self.hooks.space, second, a, normal, 1)
        return solid

    def begin(self, arbiter: Arbiter, a: Shape, b: Shape) -> None:
        self.pre_solve(arbiter, a, b)

    def decided(self, a: Shape, b: Shape, solid: bool) -> None:
        for own, other in (a, b), (b, a):
            if mover := vars(own).get(MOVER):
                mover.contacts[other] = solid
                if not solid and mover.faces.pop(other, None):  # the plan took it for terrain
                    mover.passable.add(other)
                    mover.planned_from = None

    def release(self, body: "GuardedBody") -> None:
        self.bodies.discard(body)
        if not self.bodies:
            allow_spatial_hash(self.hooks.space)
            self.collision_types.clear()
            self.hooks.wrap_handlers()


class GuardedBody:
    """Stands in for the `position_func` of a body that has guarded shapes."""

    def __init__(self, body: Body) -> None:
        self.body = body
        self.chosen: dict[Shape | Body, Solid | None] = {}  # the arguments of `guard`
        self._hook = partial(self._move, None)
        self._missed = 0  # how many steps have begun since the engine called the hook
        self._space: ref[GuardedSpace] | None = None
        self._shapes: list[tuple[Shape, bool, int]] = []  # as the body last had them
        self._movers: list[Mover] = []
        self._delay: tuple[Vec2d, Vec2d, list[tuple[Mover, Shape]]] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_space": None, "_shapes": [], "_movers": [], "_delay": None}

    def _move(self, theirs: PositionFunc | None, body: Body, dt: float) -> None:
        is_current = self.chosen and theirs is self._hook.args[0]  # the game may keep an old hook
        if not (is_current and self._is_ready(body)):
            (theirs or Body.update_position)(body, dt)
            return
        start, start_angle = body.position, body.angle
        (theirs or Body.update_position)(body, dt)
        if theirs and self._has_teleported(start, dt):
            start, start_angle = body.position, body.angle
        behind = self._catch_up(start) if self._delay else None

        goal, angle, is_at_risk = body.position, body.angle, False
        for mover in self._movers:
            if mover.is_offset:
                before = start + mover.centroid.rotated(start_angle)
                mover.begin_step(before, goal + mover.centroid.rotated(angle), angle)
            else:
                mover.begin_step(start, goal, angle)
            is_at_risk |= needs_sweep(mover)
        stops = (
            self._hold_back(start, remainder(angle - start_angle, tau), dt) if is_at_risk else []
        )
        if stops or behind:
            self._delay = goal - body.position + (behind or (0, 0)), body.position, stops

    def _hold_back(self, start: Vec2d, turn: float, dt: float) -> list[tuple[Mover, Shape]]:
        """Sweep each shape, and return what held it back."""
        body, space, stops = self.body, self.body.space, []
        if not space or body.body_type != Body.DYNAMIC:
            return []
        movers = [each for each in self._movers if each.shape.space]
        pressing = body.velocity * dt
        for mover in movers:
            spin = abs(turn) * (mover.arm + dist(mover.centroid, body.center_of_gravity))
            (x, y), shapes = sweep(space, mover, pressing, spin)
            if shapes:
                pressing += (shift := Vec2d(x, y) - mover.centre)
                self._put(body.position + shift, body.angle)
                stops += [(mover, shape) for shape in shapes]

        # A turn, a squeeze or another of its shapes can still put a centre through a wall.
        end, angle = body.position, body.angle
        for fraction in RETREATS:
            if all(time_of_entry(space, each, each.centre) == 1 for each in movers):
                break
            self._put(start.interpolate_to(end, fraction), angle - turn * (1 - fraction))
        return stops

    def _put(self, position: Point, angle: float) -> None:
        if angle != self.body.angle:
            self.body.angle = angle
        self.body.position = position
        for mover in self._movers:
            mover.centre, mover.angle = self.body.local_to_world(mover.centroid), angle

    def _catch_up(self, start: Vec2d) -> Vec2d | None:
        """Make up, at twice its speed, for stops at shapes that a handler then turned down."""
        assert self._delay
        (behind, position, stops), self._delay = self._delay, None
        step = self.body.position - start
        answers = {mover.contacts.get(shape) for mover, shape in stops}
        was_let_through = not stops or (False in answers and True not in answers)
        if not was_let_through or position != start or step.dot(behind) <= 0:
            return None
        extra = behind * min(1, step.length / behind.length)
        self.body.position += extra
        return None if extra == behind else behind - extra

    def _has_teleported(self, start: Vec2d, dt: float) -> bool:
        """A game's own position_func may run time four times as fast, or dash. More is a jump."""
        usual, size = self.body.velocity * dt, max((each.size for each in self._movers), default=0)
        return (self.body.position - start - 2 * usual).length > 2 * usual.length + DASH * size

    # The rest keeps up with what the game does to the body.

    def choose(self, space: Space, chosen: Shape | Body, solid: Solid | None) -> None:
        refuse_spatial_hash(space)
        self._forget(chosen)
        self.chosen[chosen] = solid
        vars(self.body)[GUARDED] = self
        self.stay_attached(space, False)
        self._enter(space)

    def remove(self, chosen: Shape | Body) -> None:
        self._forget(chosen)
        if not self.chosen:
            del vars(self.body)[GUARDED]
            if engine.position_func(self.body) is self._hook:
                engine.set_position_func(self.body, self._hook.args[0])
            if guarded := self._space and self._space():
                guarded.release(self)

    def stay_attached(self, space: Space, has_stepped: bool) -> None:
        """Wrap the body's `position_func` again if the game has set another."""
        body = self.body
        theirs: Any = engine.position_func(body)
        if theirs is self._hook:
            self._missed += has_stepped
            if self._missed < 2:
                return
            if body.is_sleeping or body.space is not space or body.body_type == Body.STATIC:
                self._missed = 0
            if self._missed < 4:
                return
            theirs = None  # the game has gone back to the default, of which pymunk left no trace
        elif isinstance(theirs, partial) and theirs.func == self._move:
            [theirs] = theirs.args
        self._hook, self._missed = partial(self._move, theirs), 0
        engine.set_position_func(body, self._hook)

    def _is_ready(self, body: Body) -> bool:
        """Follow the body into another space, and notice changes to its shapes."""
        self._missed, space, guarded = 0, body.space, self._space and self._space()
        assert space
        if not guarded or guarded.hooks.space is not space:
            if "use_spatial_hash" not in vars(
                space
            ):  # looking for one must wait for the step's end
                space.add_post_step_callback(lambda *_: refuse_spatial_hash(space), GUARDED)
                return False
            guarded = self._enter(space)
        if not guarded.hooks.is_stepping:
            guarded.hooks.join_step()
        if self._shapes != [(each, each.sensor, each.collision_type) for each in body.shapes]:
            self._find_movers(guarded)
        return True

    def _enter(self, space: Space) -> GuardedSpace:
        guarded, left = hooks_of(space).listener(GuardedSpace), self._space and self._space()
        if left and left is not guarded:
            left.release(self)
        self._space = ref(guarded)
        guarded.bodies.add(self)
        self._find_movers(guarded)
        return guarded

    def _find_movers(self, guarded: GuardedSpace) -> None:
        old = {mover.shape: mover for mover in self._movers}
        self._forget(None)
        self._shapes = [(each, each.sensor, each.collision_type) for each in self.body.shapes]
        for shape, is_sensor, collision_type in self._shapes:
            chosen = shape if shape in self.chosen else self.body
            if chosen in self.chosen and not is_sensor and shape.area > 0:
                mover = vars(shape)[MOVER] = old.get(shape) or Mover(shape, self.chosen[chosen])
                self._movers.append(mover)
                guarded.listen_to(collision_type)
                for name in RESHAPERS:
                    if hasattr(type(shape), name):
                        vars(shape)[name] = partial(_reshape, shape, name)

    def _forget(self, chosen: Shape | Body | None) -> None:
        """Take back a choice, and let go of the shapes until they are next looked for."""
        self.chosen = {k: v for k, v in self.chosen.items() if chosen not in (k, self.body)}
        for mover in self._movers:
            for name in MOVER, *RESHAPERS:
                vars(mover.shape).pop(name, None)
        self._shapes, self._movers = [], []


def _reshape(shape: Shape, name: str, *args: Any, **kwargs: Any) -> None:
    getattr(type(shape), name)(shape, *args, **kwargs)
    if mover := vars(shape).get(MOVER):
        mover.measure()
