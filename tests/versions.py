"""The library's tests run on pymunk 6 and 7, and set their handlers in the words of 7."""

import pymunk
import pytest
from pymunk import Vec2d

HAS_PYMUNK_7 = hasattr(pymunk.Space, "on_collision")  # in 7.0.0, pymunk.version is "2.0.0"
needs_pymunk_7 = pytest.mark.skipif(not HAS_PYMUNK_7, reason="needs pymunk 7")


def on_collision(space, a=None, b=None, data=None, **callbacks):
    """`Space.on_collision`, on any pymunk. A callback may set `arbiter.process_collision`."""
    if HAS_PYMUNK_7:
        return space.on_collision(a, b, data=data, **callbacks)
    if a is None:
        handler = space.add_default_collision_handler()
    elif b is None:
        handler = space.add_wildcard_collision_handler(a)
    else:
        handler = space.add_collision_handler(a, b)
    for phase, callback in callbacks.items():

        def answer(arbiter, space, _data, callback=callback, phase=phase):
            arbiter.process_collision = True
            callback(arbiter, space, data)
            return bool(arbiter.process_collision) if phase in ("begin", "pre_solve") else None

        setattr(handler, phase, answer)
    return None


def polar(length, angle):
    """`Vec2d.from_polar`, which pymunk 6 lacks."""
    return Vec2d(length, 0).rotated(angle)
