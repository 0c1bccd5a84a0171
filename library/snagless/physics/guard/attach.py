"""Share a `pre_solve` slot with its owner. pymunk keeps one callback a slot: the last one set."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pymunk import Arbiter, Space

Callback = Callable[[Arbiter, Space, Any], None]


def share_pre_solve(space: Space, collision_type: int | None, ours: Callback) -> None:
    """Run `ours` ahead of what `space.on_collision(collision_type, None)` sets, now or later."""
    _go_first(space, collision_type, ours)
    vars(space).setdefault("shared_pre_solves", {})[collision_type] = ours
    vars(space)["on_collision"] = partial(_on_collision, space)


def _on_collision(space: Space, *args: Any, **kwargs: Any) -> None:
    type(space).on_collision(space, *args, **kwargs)
    for collision_type, ours in vars(space)["shared_pre_solves"].items():
        _go_first(space, collision_type, ours)


def _go_first(space: Space, collision_type: int | None, ours: Callback) -> None:
    Space.on_collision(space, collision_type, None)  # makes the slot if there is none
    handler = space._handlers[collision_type, None]  # pymunk has no public way to read a slot
    theirs = handler.pre_solve
    if theirs is ours or (isinstance(theirs, partial) and theirs.func is _both):
        return
    handler.pre_solve = ours if theirs is None else partial(_both, ours, theirs)
    handler.data.setdefault("pre_solve", None)


def _both(ours: Callback, theirs: Callback, arbiter: Arbiter, space: Space, data: Any) -> None:
    ours(arbiter, space, data)
    theirs(arbiter, space, data)
