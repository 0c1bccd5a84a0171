"""A level from another editor, decoded but not yet classified. Lengths are in its own pixels."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from snagless_game.artwork import NO_PARALLAX, ArtLayer, Flips, Pair, Picture, Rgba
from snagless_game.formats.source import Ledger

MAX_VALUE = 2**24  # in a grid; tables are indexed by these
MAX_DISTINCT_VALUES = 2**16 - 1  # in one layer
UNNAMED = "unnamed"  # the label of an object with no name

Grid = NDArray[np.uint16]
Properties = Mapping[str, object]


class Outline(NamedTuple):
    points: tuple[Pair, ...]
    closed: bool = True


@dataclass(frozen=True)
class Item:
    """An object, or a sort of tile or grid value that a layer's cells may hold."""

    label: str  # what messages call it, and a name that the user can always give it
    names: tuple[str, ...] = ()  # whatever its author called it: name, class, tags
    properties: Properties = field(default_factory=dict)
    outlines: tuple[Outline, ...] = ()  # from the corner of its cell, or else of its layer
    centre: Pair = (0, 0)  # of an object
    flips: Flips = Flips.NONE  # its outlines are flipped already
    picture: Picture | None = None
    colour: Rgba | None = None  # the editor's, for a grid value or entity that has no picture
    path: Outline | None = None  # of a moving object's top left corner; a closed one is a loop
    speed: float | None = None  # along its path, in pixels a second
    visible: bool = True
    id: str = ""  # by which a Tiled object is referred to
    is_often_blank: bool = False  # Ogmo's tile 0, which HaxeFlixel neither draws nor collides with
    is_line: bool = False  # drawn as a polyline or polygon
    is_text: bool = False  # its outline is the frame round its words
    is_path: bool = False  # a line that another object follows, and so not terrain

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        return bounds([p for outline in self.outlines for p in outline.points] or [self.centre])

    @property
    def size(self) -> Pair:
        left, top, right, bottom = self.bounds
        return right - left, bottom - top

    @property
    def route(self) -> Outline:
        """Its path or, if that is only in its game's code, the place where it stands."""
        return self.path or Outline((self.bounds[:2],), closed=False)

    @property
    def has_extent(self) -> bool:
        return any(len(set(outline.points)) > 1 for outline in self.outlines)


@dataclass(frozen=True, eq=False)
class Layer:
    names: tuple[str, ...]  # its name, then any class
    items: tuple[Item, ...] = ()  # with a grid, the first stands for an empty cell
    grid: Grid | None = None  # [row, column] -> index into items
    beneath: tuple[Grid, ...] = ()  # where tiles are stacked, those under the top one
    cell: Pair = (1, 1)
    offset: Pair = (0, 0)
    groups: tuple[str, ...] = ()  # the names of the groups that it is in
    properties: Properties = field(default_factory=dict)
    visible: bool = True
    logical: bool = False  # made to carry meaning and not looks: an IntGrid, an entity layer
    art: ArtLayer | None = None

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def grids(self) -> tuple[Grid, ...]:
        return () if self.grid is None else (self.grid, *self.beneath)

    @property
    def parallax(self) -> Pair:
        return self.art.parallax if self.art else NO_PARALLAX

    @property
    def opacity(self) -> float:
        return self.art.tint[3] if self.art else 1

    @property
    def is_pictured(self) -> bool:
        return self.art is not None and any(self.art.pictures)


class Place(NamedTuple):
    """Where a map's top left corner lies in a world of several."""

    world: str
    x: float
    y: float
    depth: int = 0  # maps at different depths never join
    linear: bool = False  # laid out in a row by the editor, and not by its author


@dataclass(frozen=True, eq=False)
class RawMap:
    id: str
    size: Pair
    cell: Pair  # the grid to use if no layer's own is solid
    layers: tuple[Layer, ...]  # back to front
    files: tuple[Path, ...]
    origin: Pair = (0, 0)
    properties: Properties = field(default_factory=dict)
    endless: bool = False  # its size is only that of the part drawn on
    background: Rgba | None = None
    missing: tuple[Path, ...] = ()  # files that it uses and that are not there
    left_out: tuple[str, ...] = ()  # a line for each part of the file that is not carried over
    place: Place | None = None


class Entry(NamedTuple):
    """A map that a file holds or lists, not yet decoded."""

    read: Callable[[], RawMap]
    file: Path
    place: Place | None = None
    size: Pair | None = None  # if it is known without decoding
    # Of a map that shares its file with others: a number that changes when its own part does.
    fingerprint: Callable[[], int] | None = None


def box(size: Pair, pivot: Pair = (0, 0)) -> Outline:
    """A rectangle that has its pivot, given in shares of its size, at the origin."""
    corners = ((0, 0), (1, 0), (1, 1), (0, 1))
    return Outline(tuple(((x - pivot[0]) * size[0], (y - pivot[1]) * size[1]) for x, y in corners))


def placed(outline: Outline, at: Pair, degrees: float = 0, scale: Pair = (1, 1)) -> Outline:
    """Scaled, then turned clockwise, then moved."""
    turn = complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))
    points = (complex(x * scale[0], y * scale[1]) * turn for x, y in outline.points)
    return Outline(tuple((at[0] + p.real, at[1] + p.imag) for p in points), outline.closed)


def flipped(outline: Outline, flips: Flips, size: Pair) -> Outline:
    """Mirrored within a picture of that size."""
    points, (width, height) = outline.points, size
    if flips & Flips.DIAGONAL:
        points, width, height = tuple((y, x) for x, y in points), height, width
    if flips & Flips.HORIZONTAL:
        points = tuple((width - x, y) for x, y in points)
    if flips & Flips.VERTICAL:
        points = tuple((x, height - y) for x, y in points)
    return Outline(points, outline.closed)


def turned(flips: Flips, degrees: float) -> Flips:
    """The flips, followed by the quarter turns clockwise that come nearest to that angle."""
    for _ in range(round(degrees / 90) % 4):
        before, flips = flips, ~flips & Flips.DIAGONAL
        flips |= Flips.NONE if before & Flips.VERTICAL else Flips.HORIZONTAL
        flips |= Flips.VERTICAL if before & Flips.HORIZONTAL else Flips.NONE
    return flips


def bounds(points: Iterable[Pair]) -> tuple[float, float, float, float]:
    """Left, top, right and bottom."""
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def middle(outline: Outline) -> Pair:
    left, top, right, bottom = bounds(outline.points)
    return (left + right) / 2, (top + bottom) / 2


def entity(names: Iterable[object], properties: Properties, frame: Outline) -> Item:
    """An object that is a named rectangle."""
    called = tuple(map(str, names))
    return Item(called[0], called, properties, (frame,), middle(frame))


def with_grid(
    layer: Layer, values: NDArray[np.integer], item_of: Callable[[int], Item], ledger: Ledger
) -> Layer:
    """The layer with an item for each different value, in rising order. Zero is an empty cell.

    Stacked tiles come as several grids, the top one first.
    """
    if values.min() < 0 or values.max() >= MAX_VALUE:
        raise ValueError("its data has a tile or value number that is out of range")
    indices = np.zeros(int(values.max()) + 1, np.uint16)
    indices[values] = 1
    indices[0] = 0
    used = np.flatnonzero(indices)
    if len(used) > MAX_DISTINCT_VALUES:
        raise ValueError(f"it uses more than {MAX_DISTINCT_VALUES:,} different tiles")
    ledger.spend("sorts of tile over all layers", len(used))
    indices[used] = np.arange(1, len(used) + 1)
    items = Item("nothing"), *map(item_of, used.tolist())
    grid, *beneath = indices.take(values).reshape(-1, *values.shape[-2:])
    return replace(layer, items=items, grid=grid, beneath=tuple(beneath))
