"""The guard queries the space during a step. With a spatial hash, that hangs the engine."""

from typing import NoReturn

from pymunk import Body, Circle, ShapeFilter, Space

SPECK = 1e-6  # far smaller than any cell of a spatial hash


def refuse_spatial_hash(space: Space) -> None:
    """Raise if the space has one, and from now on if it is given one."""
    if "use_spatial_hash" not in vars(space) and _uses_spatial_hash(space):
        _refuse()
    vars(space)["use_spatial_hash"] = _refuse


def allow_spatial_hash(space: Space) -> None:
    vars(space).pop("use_spatial_hash", None)


def _refuse(*_args: object, **_kwargs: object) -> NoReturn:
    raise ValueError("cannot guard a space with use_spatial_hash: keep pymunk's default tree")


def _uses_spatial_hash(space: Space) -> bool:
    """pymunk does not say. But nudge a shape unannounced, and only a hash still finds it."""
    body = Body(body_type=Body.STATIC)
    speck = Circle(body, SPECK, (5 * SPECK, 5 * SPECK))
    space.add(body, speck)
    body.position = 10 * SPECK, 0
    found = speck in space.bb_query(speck.cache_bb(), ShapeFilter())
    space.remove(speck, body)
    return found
