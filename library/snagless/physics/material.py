"""What a kind of tile is made of."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from numbers import Integral, Real
from typing import Any

from pymunk import Shape, ShapeFilter


@dataclass(frozen=True)
class Material:
    """The first six fields are those of `pymunk.Shape`. Tiles of equal materials merge."""

    friction: float = 0
    elasticity: float = 0
    collision_type: int = 0
    filter: ShapeFilter = ShapeFilter()  # noqa: RUF009 (it is a tuple)
    surface_velocity: tuple[float, float] = (0, 0)
    sensor: bool = False
    one_way: bool = False  # solid only from above
    merge: bool = True  # False gives a body per tile
    slope: int = 0  # 1 climbs to the right at 45 degrees, and -1 to the left

    def __post_init__(self) -> None:
        object.__setattr__(
            self, "surface_velocity", pair(self.surface_velocity, "surface_velocity")
        )
        for name, kind, in_words in (
            ("friction", Real, "a number"),
            ("elasticity", Real, "a number"),
            ("collision_type", Integral, "a whole number"),
        ):
            value = getattr(self, name)
            if not (isinstance(value, kind) and 0 <= float(value) < 2**64):
                raise ValueError(f"{name} must be {in_words}, 0 or more, not {value!r}")
        if not isinstance(self.filter, ShapeFilter):
            raise TypeError(f"filter must be a pymunk.ShapeFilter, not {self.filter!r}")
        if self.slope not in (-1, 0, 1):
            raise ValueError(f"slope must be 1, -1 or 0, not {self.slope!r}")
        if self.one_way and (self.sensor or self.slope):
            raise ValueError("a one-way material cannot also be a sensor or a slope")

    def apply(self, shapes: Sequence[Shape], y_up: bool = False) -> None:
        """Give its properties to new shapes."""
        one_way = [("one_way", (0, 1 if y_up else -1))] if self.one_way else []
        for name, value in *self._settings, *one_way:
            for shape in shapes:
                setattr(shape, name, value)

    @cached_property
    def _settings(self) -> list[tuple[str, object]]:
        """Those of a shape's properties that are not as pymunk makes them."""
        values = ((field, getattr(self, field.name)) for field in fields(self)[:6])
        return [(field.name, value) for field, value in values if value != field.default]


def pair(value: Any, name: str) -> tuple[float, float]:
    """Two finite numbers, or an error that names the argument."""
    try:
        x, y = value
        if math.isfinite(x) and math.isfinite(y):
            return float(x), float(y)
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{name} must be a pair of numbers, not {value!r}")
