"""Every private name of pymunk's that the library uses, and all that differs between 6 and 7.

Each function here does something for which pymunk has no public way. None of them reads or writes
the engine's memory. `check` tries them once, so that a pymunk where they differ is refused.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

from pymunk import Arbiter, Body, Poly, Shape, Space, version
from pymunk._chipmunk_cffi import ffi, lib

from snagless.physics.shapes import Point, body_of

Callback = Callable[[Arbiter, Space, Any], Any]
PositionFunc = Callable[[Body, float], None]
Handler = Any  # pymunk's CollisionHandler, which has a `begin` and a `pre_solve`

IS_PYMUNK_6 = not hasattr(Space, "on_collision")

_kept_bodies: WeakKeyDictionary[Shape, object] = WeakKeyDictionary()


def handlers(space: Space) -> dict[Any, Handler]:
    """Return the space's collision handlers, under keys that `types_of` can read."""
    return space._handlers


def types_of(key: Any) -> tuple[int | None, int | None]:
    """Return the two collision types that a handler is for. None stands for any type."""
    return key if isinstance(key, tuple) else (key, None)


def would_crash_on_wildcard(space: Space) -> bool:
    """pymunk 6 crashes when a contact ends that is older than the first wildcard handler."""
    has_wildcard = any(types_of(key)[1] is None for key in handlers(space))
    return IS_PYMUNK_6 and space.current_time_step > 0 and not has_wildcard


def add_wildcard_handler(space: Any, collision_type: int) -> None:
    """Make sure that there is a handler for this type against any other."""
    if would_crash_on_wildcard(space):  # so end every contact first; the next step renews them
        for shape in space.shapes:
            if shape.space is space and shape.body.body_type != Body.STATIC:
                space.remove(shape)
                space.add(shape)
    if IS_PYMUNK_6:
        space.add_wildcard_collision_handler(collision_type)
    else:
        Space.on_collision(space, collision_type, None)
        handlers(space)[collision_type, None].data.setdefault("pre_solve", None)


def set_callback(handler: Handler, phase: str, callback: Callback | None) -> None:
    """Set or clear a callback. pymunk 6 cannot clear one, so it gets one that does nothing."""
    setattr(handler, phase, callback or (_collide if IS_PYMUNK_6 else None))


def _collide(*_: object) -> bool:
    return True


def position_func(body: Body) -> PositionFunc | None:
    """Return the body's `position_func`. pymunk 6.9 and 7.0.0 forget to note a reset."""
    return body._position_func


def set_position_func(body: Body, function: PositionFunc | None) -> None:
    body._position_func = None
    body.position_func = function or Body.update_position


def free_before_its_body(shape: Shape) -> None:
    """Keep the engine's copy of a shape's body for as long as the shape lasts.

    If a removed shape is in a cycle of references, pymunk 6 may free its body and then read it.
    """
    if IS_PYMUNK_6:
        _kept_bodies[shape] = body_of(shape)._body


def steps_taken(space: Space) -> int:
    """Return a number that changes at each step. It is always 0 on pymunk 6.4."""
    return lib.cpSpaceGetTimestamp(space._space) if hasattr(lib, "cpSpaceGetTimestamp") else 0


def is_locked(space: Space) -> bool:
    """True during a step or a `separate` callback, when shapes cannot be added or removed."""
    return bool(space._locked or lib.cpSpaceIsLocked(space._space))


def add_post_step_callback(space: Space, callback: Callable[[Space, Any], Any]) -> None:
    """Add a callback without raising, even while the space is running those that it has."""
    space._post_step_callbacks = dict(space._post_step_callbacks)
    space.add_post_step_callback(callback, callback)


def contact_id(arbiter: Arbiter) -> int:
    """Return a number that tells this contact from the others of the same step."""
    return hash(arbiter._arbiter)


def is_touching(arbiter: Arbiter) -> bool:
    """False once the shapes have parted, when pymunk 7 gives an assertion or made-up points."""
    return bool(lib.cpArbiterGetCount(arbiter._arbiter))


def set_contact(arbiter: Arbiter, normal: Point, points: Sequence[Iterable[Point]]) -> None:
    """Set a contact's normal and its one or two points, each given on shape a and on shape b.

    pymunk's own `contact_point_set` setter copies the first point over the second.
    """
    count = lib.cpArbiterGetCount(arbiter._arbiter)
    fields = {"count": count, "normal": normal, "points": (points[0], points[-1])}
    lib.cpArbiterSetContactPointSet(arbiter._arbiter, ffi.new("cpContactPointSet *", fields))


@cache
def check() -> None:
    """Raise RuntimeError unless all of the above works on the pymunk that is installed."""
    try:
        _try_everything()
    except Exception as error:
        raise RuntimeError(
            f"snagless does not work with pymunk {version}, whose private names differ "
            f"({error!r}). Install another pymunk: 6.4, 6.9, 7.0 and 7.4 are known to work."
        ) from error


def _try_everything() -> None:
    space, body = Space(), Body(1, 1)
    body.position = 0, 1.5
    space.add(body, Poly.create_box(body, (2, 2)), Poly.create_box(space.static_body, (4, 2)))
    points, found = [((1, 2), (3, 4)), ((5, 6), (7, 8))], list[object]()

    def move(_body: Body, _dt: float) -> None:
        found.append(position_func(body) is move and is_locked(space))

    def rewrite(arbiter: Arbiter) -> None:
        contact_id(arbiter)
        set_contact(arbiter, (1, 0), points)
        contacts = arbiter.contact_point_set
        found.extend([contacts.normal, [(p.point_a, p.point_b) for p in contacts.points]])

    def pre_solve(arbiter: Arbiter, *_: object) -> bool:
        if len(found) == 1:
            rewrite(arbiter)
        return False

    is_locked(space), steps_taken(space)
    free_before_its_body(*body.shapes)
    add_wildcard_handler(space, 0)
    [(key, handler)] = handlers(space).items()
    set_callback(handler, "pre_solve", pre_solve)
    set_position_func(body, move)
    add_post_step_callback(space, lambda *_: found.append(is_locked(space)))
    space.step(1)
    found += types_of(key), handler.pre_solve, handler.begin
    if found != [True, (1, 0), points, False, (0, None), pre_solve, None]:
        raise ValueError(f"a trial step gave {found}")
