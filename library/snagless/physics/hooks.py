"""Take part in a space's steps ahead of the game's own collision handlers, on pymunk 6 and 7.

pymunk keeps one callback in each slot, and on pymunk 6 a handler for a pair of types replaces the
wildcard. So before each step, every `begin` and `pre_solve` of the game's that could see a contact
of ours is wrapped. Whichever the engine calls first then lets the listeners go first.

The library's state is kept in `vars()` of pymunk's objects, under keys with a dot in them, which
no attribute can have. pymunk copies and pickles those, unless they start with an underscore.
"""

import sys
from collections.abc import Callable
from functools import partial
from threading import current_thread, main_thread
from typing import Any, TypeVar

from pymunk import Arbiter, Shape, Space

from snagless.physics import engine
from snagless.physics.engine import IS_PYMUNK_6, Callback

KEY = "snagless.hooks"


class Listener:
    """Is called for every contact of its `collision_types`, and may be called for others."""

    def __init__(self, hooks: "Hooks") -> None:
        self.hooks = hooks
        self.collision_types: set[int] = set()

    def listen_to(self, collision_type: int) -> None:
        if collision_type not in self.collision_types:
            self.collision_types.add(collision_type)
            self.hooks.wrap_handlers()

    def before_step(self) -> None:
        """Prepare for a step."""

    def begin(self, arbiter: Arbiter, a: Shape, b: Shape) -> None:
        """See a new contact just before a `begin` callback of the game's does."""

    def pre_solve(self, arbiter: Arbiter, a: Shape, b: Shape, solid: bool) -> bool:
        """See a contact once in each step, and return whether it is solid."""
        return solid

    def decided(self, a: Shape, b: Shape, solid: bool) -> None:
        """Learn that a contact has been turned down, or taken up again."""


AnyListener = TypeVar("AnyListener", bound=Listener)


def hooks_of(space: Space) -> "Hooks":
    """Return the space's hooks, which are made the first time."""
    hooks: Hooks = vars(space).get(KEY) or Hooks(space)
    return hooks


class Hooks:
    """Stands in for one space's `step`, and calls its listeners."""

    def __init__(self, space: Space) -> None:
        engine.check()
        self.space = space
        self.listeners: list[Listener] = []
        self._games_step = vars(space).get("step")  # if the game has wrapped it too
        self._deferred: dict[Callable[[], None], None] = {}
        self._wrapped: list[object] = []  # the callbacks, as we left them
        self.is_stepping = self._is_interrupted = False
        self._contact, self._is_solid = 0, True  # the contact whose callbacks are being called
        vars(space).update({KEY: self, "step": self.step})

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"is_stepping": False, "_contact": 0}  # a copy starts between steps

    def listener(self, kind: type[AnyListener]) -> AnyListener:
        """Return the listener of this class, which is made the first time."""
        for each in self.listeners:
            if isinstance(each, kind):
                return each
        self.listeners.append(made := kind(self))
        return made

    def step(self, *args: Any, **kwargs: Any) -> Any:
        """Take a step. A Ctrl+C that pymunk has swallowed in a callback is raised afterwards."""
        self._prepare()
        report, gets_signals = sys.unraisablehook, current_thread() is main_thread()
        try:
            self.is_stepping = True
            if gets_signals:
                sys.unraisablehook = partial(self._note_interrupt, report)
            if self._games_step:
                result = self._games_step(*args, **kwargs)
            else:
                result = type(self.space).step(self.space, *args, **kwargs)
        finally:
            self.is_stepping, self._contact = False, 0
            if gets_signals:
                sys.unraisablehook = report
        if self._deferred:
            self._do_deferred()
        if self._is_interrupted:
            self._is_interrupted = False
            raise KeyboardInterrupt
        return result

    def join_step(self) -> None:
        """Take part in a step that did not begin in `step`, since the game kept the original."""
        if not self.is_stepping:
            self.is_stepping = True
            engine.add_post_step_callback(self.space, self._end_joined_step)

    def defer(self, work: Callable[[], None]) -> None:
        """Do some work when this step ends, or else before the next one."""
        self._deferred[work] = None
        if not self.is_stepping:
            engine.add_post_step_callback(self.space, self._do_deferred)

    def wrap_handlers(self) -> None:
        """Wrap the callbacks that could see a listener's contacts, and unwrap all others."""
        if engine.would_crash_on_wildcard(self.space) and engine.is_locked(self.space):
            self.defer(self.wrap_handlers)
            return
        ours = {kind for each in self.listeners for kind in each.collision_types}
        for kind in ours:
            engine.add_wildcard_handler(self.space, kind)
        for key, handler in engine.handlers(self.space).items():
            a, b = engine.types_of(key)
            may_see_ours = ours and (b is None or a in ours or b in ours)
            for phase, wrapper in ("begin", self._begin), ("pre_solve", self._pre_solve):
                theirs = current = getattr(handler, phase)
                if isinstance(current, partial) and current.func == wrapper:
                    [theirs] = current.args
                is_needed = phase == "pre_solve" and a in ours and b is None
                if is_needed or (theirs and may_see_ours):
                    engine.set_callback(handler, phase, partial(wrapper, theirs))
                elif theirs is not current:
                    engine.set_callback(handler, phase, theirs)
        self._wrapped = self._callbacks()

    def _callbacks(self) -> list[object]:
        return [(each.begin, each.pre_solve) for each in engine.handlers(self.space).values()]

    def _prepare(self) -> None:
        if self._deferred:
            self._do_deferred()
        for listener in self.listeners:
            listener.before_step()
        if self.listeners and self._wrapped != self._callbacks():
            self.wrap_handlers()

    def _end_joined_step(self, *_: object) -> None:
        self.is_stepping, self._contact = False, 0
        self._prepare()

    def _do_deferred(self, *_: object) -> None:
        while self._deferred:
            del self._deferred[work := next(iter(self._deferred))]
            work()

    def _note_interrupt(self, report: Callable[[Any], object], unraisable: Any) -> None:
        if unraisable.exc_type is KeyboardInterrupt:
            self._is_interrupted = True
        else:
            report(unraisable)

    def _begin(self, theirs: Callback, arbiter: Arbiter, space: Space, data: Any) -> bool:
        a, b = arbiter.shapes
        for listener in self.listeners:
            listener.begin(arbiter, a, b)
        self._is_solid = True
        return self._ask_the_game(theirs, arbiter, space, data)

    def _pre_solve(
        self, theirs: Callback | None, arbiter: Arbiter, space: Space, data: Any
    ) -> bool:
        """Tell the listeners of a contact, unless another handler's wrapper has just done so."""
        if (contact := engine.contact_id(arbiter)) != self._contact:
            self._contact = contact
            if not self.is_stepping:
                self.join_step()
            a, b = arbiter.shapes
            solid = was_solid = IS_PYMUNK_6 or bool(arbiter.process_collision)
            for listener in self.listeners:
                solid = listener.pre_solve(arbiter, a, b, solid)
            if solid != was_solid and not IS_PYMUNK_6:
                arbiter.process_collision = solid
            self._is_solid = True
            if not solid:
                self._decide(arbiter, False)
        return self._ask_the_game(theirs, arbiter, space, data) if theirs else self._is_solid

    def _ask_the_game(self, theirs: Callback, arbiter: Arbiter, space: Space, data: Any) -> bool:
        """Call a handler. On pymunk 6 it answers with its result, and on 7 through the arbiter."""
        result = theirs(arbiter, space, data)
        solid = self._is_solid and result is not False if IS_PYMUNK_6 else arbiter.process_collision
        if solid != self._is_solid:
            self._decide(arbiter, bool(solid))
        return self._is_solid

    def _decide(self, arbiter: Arbiter, solid: bool) -> None:
        self._is_solid = solid
        for listener in self.listeners:
            listener.decided(*arbiter.shapes, solid)
