"""Another editor's own pictures for a level, described without loading them.

Lengths are in the map's own pixels.
"""

from dataclasses import dataclass
from enum import IntFlag
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Pair = tuple[float, float]
Rgba = tuple[float, ...]  # four shares, each from 0 to 1

WHITE: Rgba = (1.0, 1.0, 1.0, 1.0)


class Flips(IntFlag):
    """Mirrorings, applied in the order written."""

    NONE = 0
    DIAGONAL = 2  # x and y change places
    HORIZONTAL = 8
    VERTICAL = 4


@dataclass(frozen=True)
class Picture:
    """A part of an image file, and how it sits at the place where it is drawn."""

    image: Path
    area: tuple[int, int, int, int] | None = None  # x, y, width, height; None is all of it
    index: int = 0  # in a sheet, how many tiles on from `area`; rows are as long as the image
    spacing: int = 0  # between a sheet's tiles
    see_through: Rgba | None = None  # a colour that stands for transparency
    size: Pair | None = None  # as drawn, before flipping; None is its own size
    flips: Flips = Flips.NONE
    pivot: Pair = (0, 0)  # the point, in shares of its size, that goes on the place
    offset: Pair = (0, 0)
    rotation: float = 0  # degrees clockwise about the place
    opacity: float = 1


@dataclass(frozen=True, eq=False)
class ArtLayer:
    """Pictures on a grid, at free places, or both."""

    pictures: tuple[Picture | None, ...]
    offset: Pair = (0, 0)
    tint: Rgba = WHITE  # multiplies the pictures; its alpha is the layer's opacity
    grid: NDArray[np.uint16] | None = None  # [row, column] -> index into pictures
    order: tuple[int, int] = (1, 1)  # the steps in x and y from one cell drawn to the next
    cell: Pair = (1, 1)
    places: tuple[tuple[float, float, int], ...] = ()  # x, y, index into pictures; back to front
    repeat: tuple[bool, bool] = (False, False)  # without end, along x and y


@dataclass(frozen=True, eq=False)
class Artwork:
    layers: tuple[ArtLayer, ...]  # back to front
    origin: Pair  # where the level's top left corner is
    cell: Pair  # the size of one of the level's cells
    background: Rgba | None = None
    unpictured: frozenset[str] = frozenset()  # the kinds of terrain that these layers do not show
