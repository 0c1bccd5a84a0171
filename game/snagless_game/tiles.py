"""The table of the kinds of tile, and helpers for grids of them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

TILE = 16  # pixels; levels are measured in tiles, the simulation and the screen in pixels
PLAYER_SIZE = 10, 14  # pixels: it fits a gap of one tile

Cell = tuple[int, int]  # row, column
Cells = NDArray[np.uint8]  # [row, column] -> index into KINDS
Mask = NDArray[np.bool_]
Integers = NDArray[np.intp]
Floats = NDArray[np.float64]
Colour = tuple[int, int, int]
Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, right, bottom


@dataclass(frozen=True, eq=False)
class Kind:
    """One kind of tile. The rest of the code asks these properties, never the name."""

    name: str
    glyph: str
    colour: Colour  # in overlays and charts
    solid: bool = True  # blocks from every side
    grip: float = 1.0  # share of the usual acceleration, and of a crate's friction
    one_way: bool = False
    impales: bool = False  # kills what moves onto its points
    points: tuple[int, int] = (0, -1)  # the way that those face
    harmful: bool = False  # kills at a touch
    climbable: bool = False
    strokes: int = 0  # to dig it out; 0 cannot be dug
    falls: bool = False
    burns: bool = False
    belt: float = 0.0  # tiles per second, to the right
    rise: int = 0  # a slope climbs this many tiles for each one to the right
    polygon: tuple[Point, ...] | None = None  # its corners in the cell, y down; None fills the cell

    @property
    def loose(self) -> bool:
        """True if play can take one tile of it away, so that each has a body of its own."""
        return bool(self.strokes or self.falls or self.burns)

    @property
    def code(self) -> int:
        """The number that stands for this kind in a level's cells."""
        return KINDS.index(self)


WHOLE_TILE = (0, 0), (1, 0), (1, 1), (0, 1)
SLOPE_UP = (0, 1), (1, 0), (1, 1)
SLOPE_DOWN = (0, 1), (0, 0), (1, 1)
CEILING_UP = (0, 0), (1, 0), (0, 1)
CEILING_DOWN = (0, 0), (1, 0), (1, 1)

KINDS = (
    Kind("empty", ".", (0, 0, 0), solid=False),
    Kind("ground", "#", (110, 220, 130)),
    Kind("ice", "I", (130, 220, 255), grip=0.1),
    Kind("sand", "S", (250, 215, 110), strokes=1, falls=True),
    Kind("rock", "R", (190, 160, 235), strokes=3),
    Kind("wood", "W", (220, 140, 80), burns=True),
    Kind("platform", "=", (255, 160, 210), solid=False, one_way=True),
    Kind("spikes", "^", (255, 90, 90), solid=False, impales=True),
    Kind("conveyor_left", "<", (90, 150, 255), belt=-4.0),
    Kind("conveyor_right", ">", (90, 190, 235), belt=4.0),
    Kind("slope_up", "/", (170, 235, 110), rise=1, polygon=SLOPE_UP),
    Kind("slope_down", "\\", (170, 235, 110), rise=-1, polygon=SLOPE_DOWN),
    Kind("ladder", "H", (235, 235, 200), solid=False, climbable=True),
    Kind("lava", "~", (255, 130, 40), solid=False, harmful=True),
    *(
        Kind(name, glyph, (255, 90, 90), solid=False, impales=True, points=points)
        for name, glyph, points in (
            ("spikes_down", "V", (0, 1)),
            ("spikes_left", "(", (-1, 0)),
            ("spikes_right", ")", (1, 0)),
        )
    ),
    # The diagonal of each letter runs the way that the slope does.
    Kind("ceiling_slope_up", "Z", (170, 235, 110), polygon=CEILING_UP),
    Kind("ceiling_slope_down", "N", (170, 235, 110), polygon=CEILING_DOWN),
)
KIND = {kind.name: kind for kind in KINDS}
EMPTY = KIND["empty"]


def where(cells: Cells, test: Callable[[Kind], object]) -> Mask:
    """Return a mask of the cells whose kind passes the test."""
    return np.array([bool(test(kind)) for kind in KINDS]).take(cells)


def nonzero(mask: Mask) -> tuple[Integers, Integers]:
    """Return a mask's rows and columns. `np.nonzero` is several times slower on a 2-D array."""
    return np.divmod(np.flatnonzero(mask), max(mask.shape[1], 1))


def distinct(rows: Integers, columns: Integers) -> tuple[Integers, Integers]:
    """Return the same cells, each once, in reading order."""
    if len(rows) < 2:
        return rows, columns
    width = columns.max() + 1
    places = np.sort(rows * width + columns)
    return np.divmod(places[np.diff(places, prepend=-1) > 0], width)


def kind_at(cells: Cells, row: int, column: int) -> Kind:
    """Return the kind in a cell. Outside the grid it is EMPTY."""
    height, width = cells.shape
    return KINDS[cells[row, column]] if 0 <= column < width and 0 <= row < height else EMPTY


def mirrored(kind: Kind, across: bool = False, down: bool = False, diagonal: bool = False) -> Kind:
    """Return what spikes, a slope or a belt become when flipped, diagonally first.

    >>> mirrored(KIND["slope_up"], across=True).name, mirrored(KIND["spikes"], down=True).name
    ('slope_down', 'spikes_down')
    """

    def flipped(x: float, y: float) -> Point:  # about the cell's centre
        x, y = (y, x) if diagonal else (x, y)
        return -x if across else x, -y if down else y

    def corners(of: Kind) -> set[Point]:
        return {(x - 0.5, y - 0.5) for x, y in of.polygon or ()}

    if kind.impales:
        return next(k for k in KINDS if k.impales and k.points == flipped(*kind.points))
    if kind.polygon:
        return next((k for k in KINDS if corners(k) == {flipped(*c) for c in corners(kind)}), kind)
    if kind.belt and across:
        return next(k for k in KINDS if k.belt == -kind.belt)
    return kind
