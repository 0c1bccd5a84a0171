"""What a kind of tile is made of, and so how it merges."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np
from pymunk import Shape, ShapeFilter

from snagless.geometry.convex import convex_parts
from snagless.geometry.layers import Layer, Merging, rectangle_in
from snagless.geometry.masks import Integers
from snagless.geometry.pieces import SQUARE, Corners, Point, box_around, corners_of
from snagless.geometry.rectangles import rows
from snagless.geometry.strategies import Strategy

SLOPES: dict[int, Corners] = {0: SQUARE, 1: ((0, 1), (1, 0), (1, 1)), -1: ((0, 1), (0, 0), (1, 1))}
NOT_ON_SHAPES = "one_way", "merge", "slope", "polygon", "name"  # other fields are copied to them


@dataclass(frozen=True)
class Material:
    """What a tile is made of, and its shape. Tiles of equal materials merge.

    The first six fields are those of `pymunk.Shape`. The corners of a `polygon` are fractions of
    the cell, from its top left with y down. This is the lower half of a 1:2 slope:

    >>> gentle = Material(friction=0.8, polygon=[(0, 1), (1, 0.5), (1, 1)])
    """

    friction: float = 0
    elasticity: float = 0
    collision_type: int = 0
    filter: ShapeFilter = ShapeFilter()  # noqa: RUF009 (it is a tuple)
    surface_velocity: tuple[float, float] = (0, 0)
    sensor: bool = False
    one_way: bool = False  # solid only from above
    merge: bool | Literal["rows", "columns"] = True  # False: a body for each tile
    slope: int = 0  # 1 climbs to the right at 45 degrees, and -1 to the left
    polygon: Sequence[Point] | None = None
    grip: float = 1  # how well a Character's feet hold; ice has about 0.1
    ladder: bool = False  # a sensor that a Character can climb
    name: str = ""  # yours, to tell materials apart that are otherwise equal

    def __post_init__(self) -> None:
        vars(self)["surface_velocity"] = pair(self.surface_velocity, "surface_velocity")
        vars(self)["sensor"] = bool(self.sensor or self.ladder)
        for name in "friction", "elasticity", "grip", "collision_type":
            value, is_whole = getattr(self, name), name == "collision_type"
            if not (
                isinstance(value, Integral if is_whole else Real) and 0 <= float(value) < 2**64
            ):
                kind = "a whole number" if is_whole else "a number"
                raise ValueError(f"{name} must be {kind}, 0 or more, not {value!r}")
        if not isinstance(self.filter, ShapeFilter):
            raise TypeError(f"filter must be a pymunk.ShapeFilter, not {self.filter!r}")
        if isinstance(self.merge, str) and self.merge not in ("rows", "columns"):
            raise ValueError(f"merge must be True, False, 'rows' or 'columns', not {self.merge!r}")
        if self.slope not in (-1, 0, 1):
            raise ValueError(f"slope must be 1, -1 or 0, not {self.slope!r}")
        if self.polygon is not None:
            self._check_polygon()
        if self.one_way and (self.sensor or not rectangle_in(parts_of(self))):
            fault = "a ladder" if self.ladder else "a sensor" if self.sensor else "a slope"
            raise ValueError(f"a one-way tile must be a solid rectangle, not {fault}")

    def _check_polygon(self) -> None:
        corners = vars(self)["polygon"] = as_corners(self.polygon, "polygon")
        if self.slope:
            raise ValueError("a material has a slope or a polygon, not both")
        if not all(-1 <= n <= 2 for corner in corners for n in corner):
            raise ValueError(f"a polygon's corners are fractions of the cell, not {corners}")
        if not convex_parts(corners):
            raise ValueError(f"a polygon must have an area, and not cross itself: {corners}")

    @cached_property
    def _settings(self) -> list[tuple[str, object]]:
        """The properties to set on each shape: those that differ from their defaults."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return [(f.name, v) for f, v in values if f.name not in NOT_ON_SHAPES and v != f.default]


Materials = Material | Sequence[Material]  # several give a tile several shapes


def apply(material: Material, shapes: Sequence[Shape], y_up: bool) -> None:
    """Give a material's properties to new shapes."""
    one_way = [("one_way", (0, 1 if y_up else -1))] if material.one_way else []
    for name, value in *material._settings, *one_way:
        for shape in shapes:
            setattr(shape, name, value)


def parts_of(material: Material) -> tuple[Corners, ...]:
    """Return a tile's convex parts. A rectangle starts at its top left, however it was given."""
    parts = convex_parts(tuple(material.polygon or SLOPES[material.slope]))
    return (corners_of(box),) if (box := rectangle_in(parts)) else parts


class MaterialTable:
    """Turns a map's materials into the numbers that the geometry works with.

    Each distinct material is a layer, and each distinct list of layers is a tile.
    """

    def __init__(self, materials: Mapping[int, Materials], strategy: Strategy) -> None:
        if not isinstance(materials, Mapping):
            raise TypeError(f"materials must map each value to a Material, not {materials!r}")
        self.materials: list[Material] = []
        self.layers: list[Layer] = []
        self._strategy, self._is_listing = strategy, True
        self._numbers: dict[Material, int] = {}
        self._by_polygon: dict[tuple[int, frozenset[frozenset[Point]]], int] = {}
        self._substances: dict[Material, int] = {}
        self._islands: dict[ShapeFilter, int] = {}
        tiles, table = {(): 0, self.numbers_of(Material(), ""): 1}, {0: 0}
        for value, given in materials.items():
            if not isinstance(value, Integral) or value == 0:
                raise ValueError(f"a material's key is a whole number other than 0, not {value!r}")
            numbers = self.numbers_of(given, f"materials[{value}]")
            table[int(value)] = tiles.setdefault(numbers, len(tiles))
        self.tiles, self._is_listing = list(tiles), False
        self._values, self._tile_numbers = np.array(sorted(table.items())).T.copy()

    def tiles_for(self, values: Integers) -> Integers:
        """Return the number of the tile for each value. Tile 1 is the default material."""
        place = self._values[:-1].searchsorted(values)
        return np.where(self._values[place] == values, self._tile_numbers[place], 1)

    def numbers_of(self, given: Materials, name: str) -> tuple[int, ...]:
        """Return the layers of one or more materials. `name` is what an error calls them."""
        materials: Any = given if isinstance(given, list | tuple) else [given]
        if not all(isinstance(each, Material) for each in materials):
            raise TypeError(f"{name} must be a Material, or a list of them, not {given!r}")
        for material in materials:
            if material not in self._numbers:
                self._numbers[material] = self._layer_for(material)
        return tuple(dict.fromkeys(self._numbers[material] for material in materials))

    def _layer_for(self, material: Material) -> int:
        """Return the number of a material's layer, which is added if it is new."""
        strategy, parts, number = self._strategy, parts_of(material), len(self.layers)
        plain = replace(material, slope=0, polygon=None)
        substance = self._substances.setdefault(plain, len(self._substances))
        # One polygon can be given in several ways, as a slope or from any of its corners.
        key = substance, frozenset(map(frozenset, parts))
        if self._by_polygon.setdefault(key, number) != number:
            return self._by_polygon[key]
        island = 0
        if strategy.traces and not (material.sensor or material.one_way):
            # What one mover passes through must not hide the ground behind it from another.
            island = self._islands.setdefault(material.filter, len(self._islands) + 1)
        merging = _merging(material, parts, strategy, traced=bool(island))
        cover = strategy.areas if merging is Merging.AREAS else rows
        if merging is Merging.ROWS and material.merge is True and parts != (SQUARE,):
            cover = strategy.strips
        # Materials rank in the order listed. The rest are met in any order, so they go by name.
        rank = (number if self._is_listing else math.inf), repr(material)
        self.materials.append(material)
        self.layers.append(Layer(parts, merging, cover, substance, island, rank))
        return number


def _merging(
    material: Material, parts: tuple[Corners, ...], strategy: Strategy, traced: bool
) -> Merging:
    """Decide how a material's tiles merge: boxes do so along each axis that they span."""
    if not (strategy.merges and material.merge):
        return Merging.BODY_EACH
    left, top, right, bottom = box = box_around(parts[0])
    if not rectangle_in(parts):
        joins = len(parts) == 1 and min(box) >= 0 and max(box) <= 1 and material.merge is True
        return Merging.RAMPS if joins and not traced else Merging.SINGLY
    is_wide = (left, right) == (0, 1) and material.merge != "columns"
    is_tall = (top, bottom) == (0, 1) and material.merge != "rows"
    if is_tall and not material.one_way:  # each row of one-way tiles has a top to land on
        return Merging.AREAS if is_wide else Merging.COLUMNS
    return Merging.ROWS if is_wide else Merging.SINGLY


def as_corners(points: Any, name: str) -> Corners:
    try:
        return tuple((round(x, 9), round(y, 9)) for x, y in (pair(each, name) for each in points))
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be a list of (x, y) corners, not {points!r}") from None


def pair(value: Any, name: str) -> tuple[float, float]:
    """Return two finite numbers, or raise an error that names the argument."""
    try:
        x, y = value
        if math.isfinite(x) and math.isfinite(y):
            return float(x), float(y)
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{name} must be a pair of numbers, not {value!r}")
