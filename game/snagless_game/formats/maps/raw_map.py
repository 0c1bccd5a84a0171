"""A level from another editor, decoded but not yet given meanings. Lengths are in its pixels."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from snagless_game.artwork import ArtLayer, Flips, Pair, Picture, Rgba
from snagless_game.tiles import Box, Floats, Mask

UNNAMED = "unnamed"  # the label of an object with no name
COVERAGE_CELLS = 1024  # along each side of the mask that objects are drawn on, at most

Grid = NDArray[np.uint16]
Properties = Mapping[str, object]


class Outline(NamedTuple):
    points: tuple[Pair, ...]
    closed: bool = True


@dataclass(frozen=True)
class Feature:
    """What a layer holds: one object, or one tile or value that any number of cells may have."""

    label: str  # what messages call it; the user can always refer to it by this
    names: tuple[str, ...] = ()  # whatever its author called it: name, class, tags
    properties: Properties = field(default_factory=dict)
    outlines: tuple[Outline, ...] = ()  # measured from the corner of its cell, or of its layer
    centre: Pair = (0, 0)  # of an object
    flips: Flips = Flips.NONE  # its outlines are flipped already
    picture: Picture | None = None
    colour: Rgba | None = None  # the editor's colour for a value or entity with no picture
    frame: Outline | None = None  # around a tile object, if `outlines` are its tile's own shapes
    path: Outline | None = None  # followed by a moving object's top left corner
    speed: float | None = None  # along its path, in pixels a second
    id: str = ""  # by which other Tiled objects refer to it
    is_line: bool = False  # it is a polyline or a polygon
    is_text: bool = False
    is_path: bool = False  # it is a line that another object follows

    @cached_property
    def bounds(self) -> Box:
        return bounds([p for outline in self.outlines for p in outline.points] or [self.centre])

    @property
    def size(self) -> Pair:
        left, top, right, bottom = self.bounds
        return right - left, bottom - top

    @property
    def route(self) -> Outline:
        """Its path or, if the map gives none, the place where it stands."""
        return self.path or Outline((self.bounds[:2],), closed=False)

    @property
    def has_extent(self) -> bool:
        return any(len(set(outline.points)) > 1 for outline in self.outlines)


class Coverage(NamedTuple):
    """A mask, and where it lies on the map."""

    mask: Mask
    corner: Floats
    cell: Floats

    def holds(self, points: Floats) -> Mask:
        """For each row of x and y, whether that point is on the mask."""
        columns, rows = np.floor((points - self.corner) / self.cell).astype(int).T
        height, width = self.mask.shape
        inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        return np.asarray(inside & self.mask[rows.clip(0, height - 1), columns.clip(0, width - 1)])


@dataclass(frozen=True, eq=False)
class MapLayer:
    """A grid of tiles or values, or a list of objects. Indices refer to its `features`."""

    names: tuple[str, ...]  # its name, then any class
    features: tuple[Feature, ...] = ()  # in a grid, the first stands for an empty cell
    grid: Grid | None = None  # [row, column] -> index
    beneath: tuple[Grid, ...] = ()  # where tiles are stacked, those under the top one
    cell: Pair = (1, 1)
    offset: Pair = (0, 0)
    groups: tuple[str, ...] = ()  # the names of the groups that it is in
    properties: Properties = field(default_factory=dict)
    visible: bool = True
    logical: bool = False  # it holds game data, not pictures: an IntGrid or a layer of entities
    art: ArtLayer | None = None

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def grids(self) -> tuple[Grid, ...]:
        return () if self.grid is None else (self.grid, *self.beneath)

    @property
    def is_grid(self) -> bool:
        return self.grid is not None

    @property
    def is_painted(self) -> bool:
        """Whether it holds tiles, as against objects or an IntGrid's values."""
        return self.is_grid and not self.logical

    @property
    def is_pictured(self) -> bool:
        return self.art is not None and any(self.art.pictures)

    @cached_property
    def counts(self) -> list[int]:
        """How many there are of each feature."""
        if not self.is_grid:
            return [1] * len(self.features)
        counts = sum(np.bincount(grid.ravel(), minlength=len(self.features)) for grid in self.grids)
        return [0, *np.asarray(counts)[1:].tolist()]

    def with_objects(self, objects: Sequence[tuple[Feature, Pair]], look: ArtLayer) -> "MapLayer":
        """The layer holding these objects. Each comes with the place where its picture goes."""
        features = tuple(feature for feature, _ in objects)
        places = np.array([(*at, n) for n, (_, at) in enumerate(objects)], float).reshape(-1, 3)
        art = replace(look, pictures=tuple(each.picture for each in features), places=places)
        return replace(self, features=features, art=art)

    def with_tile_art(self, look: ArtLayer) -> "MapLayer":
        """The layer with art that shows the picture of each tile in its grid."""
        pictures = tuple(feature.picture for feature in self.features)
        art = replace(look, pictures=pictures, offset=self.offset, grid=self.grid, cell=self.cell)
        return replace(self, art=art)

    def count(self, indices: Iterable[int]) -> int:
        return sum(self.counts[index] for index in indices)

    def cells_of(self, indices: Sequence[int], area: tuple[slice, slice] = np.s_[:, :]) -> Mask:
        """The mask of the grid's cells that hold any of these features."""
        wanted = np.zeros(len(self.features), bool)
        wanted[list(indices)] = True
        return np.asarray(np.logical_or.reduce([wanted.take(grid[area]) for grid in self.grids]))

    def centres(self, cells: Mask, most: int) -> Floats:
        """The x and y of these cells' centres, or of an even sample if there are too many."""
        found = np.flatnonzero(cells)
        rows, columns = np.divmod(found[:: len(found) // (most + 1) + 1], cells.shape[1])
        return np.asarray((np.column_stack([columns, rows]) + 0.5) * self.cell + self.offset)

    def coverage(self, indices: Sequence[int]) -> Coverage:
        """Where these features are. An object covers each cell that its bounds reach into."""
        if self.is_grid:
            return Coverage(self.cells_of(indices), np.array(self.offset), np.array(self.cell))
        boxes = np.array([self.features[index].bounds for index in indices]).reshape(-1, 2, 2)
        corner = boxes[:, 0].min(axis=0) // self.cell * self.cell
        cell = np.maximum(self.cell, (boxes[:, 1].max(axis=0) - corner) / COVERAGE_CELLS)
        firsts = ((boxes[:, 0] - corner) // cell).astype(int)
        ends = np.maximum(np.ceil((boxes[:, 1] - corner) / cell).astype(int), firsts + 1)
        mask = np.zeros(ends.max(axis=0)[::-1], bool)
        for (left, top), (right, bottom) in zip(firsts.tolist(), ends.tolist(), strict=True):
            mask[top:bottom, left:right] = True
        return Coverage(mask, corner + self.offset, cell)


class Place(NamedTuple):
    """Where a map's top left corner lies in a world of several."""

    world: str
    x: float
    y: float
    depth: int = 0  # maps at different depths never join
    linear: bool = False  # the editor put the maps in a row, so they may not be meant to touch


@dataclass(frozen=True, eq=False)
class RawMap:
    size: Pair
    cell: Pair  # the size of cell to use if no grid is solid
    layers: tuple[MapLayer, ...]  # back to front
    files: tuple[Path, ...]  # all that it refers to, its own first
    left_out: tuple[str, ...]  # a line for each part of the file that is not carried over
    properties: Properties
    background: Rgba | None
    origin: Pair = (0, 0)
    endless: bool = False  # it is an infinite map, and its size is only that of the part drawn on
    missing: tuple[Path, ...] = ()  # tilesets and templates that were not found


class Entry(NamedTuple):
    """A map that a file holds or lists, not yet decoded."""

    read: Callable[[], RawMap]
    file: Path
    place: Place | None = None
    size: Pair | None = None  # if that is known without decoding


def box(size: Pair, pivot: Pair = (0, 0)) -> Outline:
    """A rectangle with its pivot at the origin. The pivot is in fractions of the size."""
    corners = ((0, 0), (1, 0), (1, 1), (0, 1))
    return Outline(tuple(((x - pivot[0]) * size[0], (y - pivot[1]) * size[1]) for x, y in corners))


def placed(outline: Outline, at: Pair, degrees: float = 0, scale: Pair = (1, 1)) -> Outline:
    """The outline scaled, then turned clockwise, then moved."""
    turn = complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))
    points = (complex(x * scale[0], y * scale[1]) * turn for x, y in outline.points)
    return Outline(tuple((at[0] + p.real, at[1] + p.imag) for p in points), outline.closed)


def flipped(outline: Outline, flips: Flips, size: Pair) -> Outline:
    """The outline mirrored within a picture of that size."""
    points, (width, height) = outline.points, size
    if flips & Flips.DIAGONAL:
        points, width, height = tuple((y, x) for x, y in points), height, width
    if flips & Flips.HORIZONTAL:
        points = tuple((width - x, y) for x, y in points)
    if flips & Flips.VERTICAL:
        points = tuple((x, height - y) for x, y in points)
    return Outline(points, outline.closed)


def turned(flips: Flips, degrees: float) -> Flips:
    """The flips that equal these followed by a clockwise turn, rounded to a right angle."""
    for _ in range(round(degrees / 90) % 4):
        before, flips = flips, ~flips & Flips.DIAGONAL
        flips |= Flips.NONE if before & Flips.VERTICAL else Flips.HORIZONTAL
        flips |= Flips.VERTICAL if before & Flips.HORIZONTAL else Flips.NONE
    return flips


def bounds(points: Iterable[Pair]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def middle(outline: Outline) -> Pair:
    left, top, right, bottom = bounds(outline.points)
    return (left + right) / 2, (top + bottom) / 2


def entity(names: Iterable[object], properties: Properties, frame: Outline) -> Feature:
    """An object that is a named rectangle."""
    called = tuple(map(str, names))
    return Feature(called[0], called, properties, (frame,), middle(frame))
