"""Keep the guard attached to a body, whatever the game does to that body between steps.

The game may set its own `position_func`, add, remove or reshape shapes, change their collision
types, copy the space, or move the body to another one.
"""

from functools import partial
from typing import Any
from weakref import WeakKeyDictionary, ref

from pymunk import Body, Shape, Space

from snagless.physics import engine
from snagless.physics.engine import PositionFunc
from snagless.physics.guard.mover import Mover, can_be_mover
from snagless.physics.guard.spatial_hash import allow_spatial_hash, refuse_spatial_hash
from snagless.physics.guard.step import MOVER, Aiming, Motion
from snagless.physics.hooks import Hooks, hooks_of
from snagless.physics.shapes import Solid

GUARDED = "snagless.guard"  # on a body: its GuardedBody
RESHAPERS = [f"unsafe_set_{part}" for part in ("vertices", "radius", "offset", "endpoints")]


class GuardedSpace(Aiming):
    """Knows the guarded bodies of one space, but does not keep them alive."""

    def __init__(self, hooks: Hooks) -> None:
        super().__init__(hooks)
        self.bodies: WeakKeyDictionary[GuardedBody, None] = WeakKeyDictionary()

    def __getstate__(self) -> dict[str, Any]:
        present = [each for each in self.bodies if each.body.space is self.hooks.space]
        return vars(self) | {"bodies": dict.fromkeys(present)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, bodies=WeakKeyDictionary(state["bodies"]))

    def before_step(self) -> None:
        for reference in self.bodies.keyrefs():
            if body := reference():
                body.wrap_position_func(self.hooks.space)

    def release(self, body: "GuardedBody") -> None:
        """Forget a body. After the last one, stop listening to contacts."""
        self.bodies.pop(body, None)
        if not self.bodies:
            allow_spatial_hash(self.hooks.space)
            self.collision_types.clear()
            self.hooks.wrap_handlers()


class GuardedBody:
    """Stands in for the `position_func` of a body that has guarded shapes."""

    def __init__(self, body: Body) -> None:
        self.body, self._motion = body, Motion(body)
        self._chosen: dict[Shape | Body, Solid | None] = {}  # the arguments of `guard`
        self._hook = partial(self._move, None)  # its argument is the game's own position_func
        self._was_called = True  # whether the engine called the hook in the last step
        self._missed_in: int | None = None  # the step count when it was last found not to have
        self._space: ref[GuardedSpace] | None = None
        self._shapes: list[tuple[Shape, bool, int]] = []  # each with its `sensor` and its type

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_space": None, "_shapes": [], "_motion": Motion(self.body)}

    def choose(self, space: Space, chosen: Shape | Body, solid: Solid | None) -> None:
        """Guard one of its shapes, or all of them."""
        can_enter = refuse_spatial_hash(space)
        self._forget(chosen)
        self._chosen[chosen] = solid
        vars(self.body)[GUARDED] = self
        self.wrap_position_func(space)
        if can_enter:  # or else it enters in the next step
            self._enter(space)

    def remove(self, chosen: Shape | Body) -> None:
        """Undo `choose`. With nothing left to guard, give the game its position_func back."""
        self._forget(chosen)
        if not self._chosen:
            del vars(self.body)[GUARDED]
            [theirs] = self._hook.args
            if engine.position_func(self.body) is self._hook:
                engine.set_position_func(self.body, theirs)
            if guarded := self._space and self._space():
                guarded.release(self)

    def wrap_position_func(self, space: Space) -> None:
        """Wrap the body's `position_func`, unless it is still wrapped."""
        theirs: Any = engine.position_func(self.body)
        was_called, self._was_called = self._was_called, False
        if theirs is self._hook:
            if was_called or not self._was_reset(space):
                return
            theirs = None
        elif isinstance(theirs, partial) and theirs.func == self._move:
            [theirs] = theirs.args  # the game has put back a hook that it had kept
        self._hook, self._missed_in = partial(self._move, theirs), None
        engine.set_position_func(self.body, self._hook)

    def _was_reset(self, space: Space) -> bool:
        """True if the game has set the default `position_func` again.

        pymunk 6.9 and 7.0.0 do not record that. It shows only as a step in which the body was
        awake and yet the hook was not called.
        """
        body, earlier, now = self.body, self._missed_in, engine.steps_taken(space)
        is_due = body.space is space and not body.is_sleeping and body.body_type != Body.STATIC
        self._missed_in = now if is_due else None
        return is_due and earlier is not None and earlier + 1 == now

    def _move(self, theirs: PositionFunc | None, body: Body, dt: float) -> None:
        """The hook, which the engine calls in place of the game's own function, `theirs`."""
        is_current = self._chosen and theirs is self._hook.args[0]  # the game may call an old hook
        if is_current and (space := body.space) and self._follow(space):
            self._motion.move(theirs, space, dt)
        else:
            (theirs or Body.update_position)(body, dt)

    def _follow(self, space: Space) -> bool:
        """Notice a new space and changes to the shapes. Return whether this step can be guarded."""
        self._was_called, self._missed_in = True, None
        guarded = self._space and self._space()
        if not guarded or guarded.hooks.space is not space:
            if not refuse_spatial_hash(space):
                return False
            guarded = self._enter(space)
        if not guarded.hooks.is_stepping:
            guarded.hooks.join_step()
        shapes = [(each, each.sensor, each.collision_type) for each in self.body.shapes]
        if shapes != self._shapes:
            self._find_movers(guarded)
            self._shapes = shapes
        return True

    def _enter(self, space: Space) -> GuardedSpace:
        """Register the body with this space, and with no other."""
        guarded, left = hooks_of(space).listener(GuardedSpace), self._space and self._space()
        if left and left is not guarded:
            left.release(self)
        self._space = ref(guarded)
        guarded.bodies[self] = None
        self._find_movers(guarded)
        return guarded

    def _find_movers(self, guarded: GuardedSpace) -> None:
        old = {mover.shape: mover for mover in self._motion.movers}
        self._drop_movers()
        # The largest first. pymunk 6 lists them in an order that changes from run to run.
        for shape in sorted(self.body.shapes, key=lambda s: (-s.area, s.center_of_gravity)):
            engine.free_before_its_body(shape)
            chosen = shape if shape in self._chosen else self.body
            if chosen in self._chosen and can_be_mover(shape):
                mover = vars(shape)[MOVER] = old.get(shape) or Mover(shape, self._chosen[chosen])
                self._motion.movers.append(mover)
                guarded.listen_to(shape.collision_type)
                for name in RESHAPERS:
                    if hasattr(type(shape), name):
                        vars(shape)[name] = partial(_reshape, shape, name)

    def _forget(self, chosen: Shape | Body) -> None:
        """Take back one call of `guard`. The whole body stands for all of its shapes."""
        if chosen is self.body:
            self._chosen.clear()
        self._chosen.pop(chosen, None)
        self._drop_movers()

    def _drop_movers(self) -> None:
        for mover in self._motion.movers:
            for name in MOVER, *RESHAPERS:
                vars(mover.shape).pop(name, None)
        self._shapes, self._motion.movers = [], []


def _reshape(shape: Shape, name: str, *args: Any, **kwargs: Any) -> None:
    """Call one of pymunk's `unsafe_set_` methods, and then measure the shape again."""
    getattr(type(shape), name)(shape, *args, **kwargs)
    if mover := vars(shape).get(MOVER):
        mover.measure()
