"""Another editor's own pictures for a level, described without loading them.

Lengths are in the map's own pixels.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntFlag
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Pair = tuple[float, float]
Rgba = tuple[float, ...]  # four shares, each from 0 to 1
Area = tuple[int, int, int, int]  # x, y, width, height

WHITE: Rgba = (1.0, 1.0, 1.0, 1.0)
NO_PARALLAX: Pair = (1.0, 1.0)


class Flips(IntFlag):
    """Mirrorings, applied in the order written."""

    NONE = 0
    DIAGONAL = 2  # x and y change places
    HORIZONTAL = 8
    VERTICAL = 4


class Frame(NamedTuple):
    """One picture of an animation, which stands in for the Picture's own."""

    image: Path
    area: Area | None
    index_in_sheet: int
    seconds: float


@dataclass(frozen=True)
class Picture:
    """A part of an image file, and how it sits at the place where it is drawn."""

    image: Path
    area: Area | None = None  # None is all of it
    index: int = 0  # in a sheet, how many tiles on from `area`; rows are as long as the image
    spacing: int = 0  # between a sheet's tiles
    see_through: Rgba | None = None  # a colour that stands for transparency
    size: Pair | None = None  # as drawn, before flipping; None is its own size
    flips: Flips = Flips.NONE
    pivot: Pair = (0, 0)  # the point, in shares of its size, that goes on the place
    offset: Pair = (0, 0)
    rotation: float = 0  # degrees clockwise about the place
    opacity: float = 1
    frames: tuple[Frame, ...] = ()
    # Top, right, bottom and left. With these, it fills its size by repeating what is inside them.
    borders: tuple[int, ...] | None = None
    embedded: bytes = field(default=b"", repr=False)  # a copy of the image, for when it is missing


@dataclass(frozen=True, eq=False)
class ArtLayer:
    """Pictures on a grid, or at free places."""

    pictures: tuple[Picture | None, ...]
    offset: Pair = (0, 0)
    tint: Rgba = WHITE  # multiplies the pictures; its alpha is the layer's opacity
    grid: NDArray[np.uint16] | None = None  # [row, column] -> index into pictures
    order: tuple[int, int] = (1, 1)  # the steps in x and y from one cell drawn to the next
    cell: Pair = (1, 1)
    # A row of x, y and index into pictures for each place, back to front.
    places: NDArray[np.float64] = field(default_factory=lambda: np.zeros((0, 3)))
    repeat: tuple[bool, bool] = (False, False)  # without end, along x and y
    parallax: Pair = NO_PARALLAX  # how fast it scrolls, as a share of the level's speed
    parallax_origin: Pair = (0, 0)  # with the view centred here, it lies where it was drawn
    scale: float = 1  # of the whole layer, about the map's origin
    has_terrain: bool = False  # if it cannot be drawn, our tiles must stand in


@dataclass(frozen=True, eq=False)
class Artwork:
    """One map's art or, for a world, its rooms'."""

    layers: tuple[ArtLayer, ...] = ()  # back to front
    origin: Pair = (0, 0)  # where the level's top left corner is
    cell: Pair = (1, 1)  # the size of one of the level's cells
    background: Rgba | None = None
    unpictured: frozenset[str] = frozenset()  # the kinds of terrain that these layers do not show
    lifts: Mapping[Pair, Picture] = field(default_factory=dict)  # by where each starts, in cells
    rooms: Mapping[Area, "Artwork"] = field(default_factory=dict)  # by the world's cells
