"""What a kind of tile is made of, and so how it merges."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np
from pymunk import Shape, ShapeFilter

from snagless.geometry.layers import Boxes, Layer, Outline, Ramps, Tiles
from snagless.geometry.masks import Integers
from snagless.geometry.rectangles import rows, sweep
from snagless.geometry.strategies import Strategy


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


class MaterialTable:
    """From a cell's value to its layer. Each distinct material is a layer, and the default is 1."""

    def __init__(self, materials: Mapping[int, Material]) -> None:
        if not isinstance(materials, Mapping):
            raise TypeError(f"materials must map each value to a Material, not {materials!r}")
        self._number_of = {Material(): 1}
        table = {0: 0}
        for value, material in materials.items():
            if not isinstance(value, Integral) or value == 0:
                raise ValueError(f"a material's key is a whole number other than 0, not {value!r}")
            if not isinstance(material, Material):
                raise TypeError(f"materials[{value}] must be a Material, not {material!r}")
            table[int(value)] = self._number_of.setdefault(material, len(self._number_of) + 1)
        self._values, self._numbers = np.array(sorted(table.items())).T.copy()
        self.by_number = dict(enumerate(self._number_of, 1))
        self.one_way_types = {each.collision_type for each in self._number_of if each.one_way}

    def numbers(self, values: Integers) -> Integers:
        place = self._values[:-1].searchsorted(values)
        return np.where(self._values[place] == values, self._numbers[place], 1)

    def layers(self, strategy: Strategy) -> dict[int, Layer]:
        return {number: self._layer(each, strategy) for number, each in self.by_number.items()}

    def _layer(self, material: Material, strategy: Strategy) -> Layer:
        if not (strategy.merges and material.merge):
            return Tiles()
        if material.slope:
            ground = self._number_of.get(replace(material, slope=0))
            return Ramps(material.slope, frozenset([ground] if ground else []))
        if material.one_way:  # each row has a top to land on
            return Boxes(rows)
        if strategy.areas or material.sensor:  # a hollow sensor would not sense its inside
            return Boxes(strategy.areas or sweep)
        return Outline()


def pair(value: Any, name: str) -> tuple[float, float]:
    """Two finite numbers, or an error that names the argument."""
    try:
        x, y = value
        if math.isfinite(x) and math.isfinite(y):
            return float(x), float(y)
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{name} must be a pair of numbers, not {value!r}")
