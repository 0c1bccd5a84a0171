"""Refuse a space with a spatial hash, which hangs the engine if it is queried during a step."""

from typing import NoReturn

from pymunk import Body, Circle, ShapeFilter, Space

from snagless.physics import engine

SPECK = 1e-6  # far smaller than any cell of a spatial hash


def refuse_spatial_hash(space: Space) -> bool:
    """Raise ValueError if the space has a spatial hash, and make `use_spatial_hash` raise too.

    Return True if it has none. During a step the check must wait for its end, so return False.
    """
    if "use_spatial_hash" not in vars(space):
        if engine.is_locked(space):
            engine.add_post_step_callback(space, lambda *_: refuse_spatial_hash(space))
            return False
        if _uses_spatial_hash(space):
            _refuse()
        vars(space)["use_spatial_hash"] = _refuse
    return True


def allow_spatial_hash(space: Space) -> None:
    vars(space).pop("use_spatial_hash", None)


def _refuse(*_args: object, **_kwargs: object) -> NoReturn:
    raise ValueError("cannot guard a space with use_spatial_hash: keep pymunk's default tree")


def _uses_spatial_hash(space: Space) -> bool:
    """pymunk does not say, so move a tiny shape without reindexing: only a hash still finds it."""
    body = Body(body_type=Body.STATIC)
    speck = Circle(body, SPECK, (5 * SPECK, 5 * SPECK))
    space.add(body, speck)
    body.position = 10 * SPECK, 0
    found = speck in space.bb_query(speck.cache_bb(), ShapeFilter())
    space.remove(speck, body)
    engine.free_before_its_body(speck)
    return found
