"""The ways in which the tiles of one material become pieces.

A piece is a tuple that starts with its bounding box, in tiles, and says all there is to say about
one shape. Two pieces are equal only if their shapes are, so an edit is a difference of two sets.
"""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from snagless.geometry.chains import edges
from snagless.geometry.masks import Mask
from snagless.geometry.outline import loops
from snagless.geometry.rectangles import rows, sweep
from snagless.geometry.strategies import Cover

Piece = tuple[float, ...]
Pieces = NDArray[Any]  # a row for each
Rect = tuple[int, int, int, int]  # left, top, right, bottom


class Tiles:
    """A piece for each tile."""


@dataclass(frozen=True)
class Ramps:
    """Slopes, joined into triangles that take over the ground beneath them."""

    rise: int  # 1 if they climb to the right, -1 if to the left
    ground: frozenset[int]  # the layers that may be taken over


class Merged:
    """Tiles that are merged from a mask."""

    local = True  # an edit changes only the pieces that touch it
    stacks = False  # its pieces are runs, joined downwards where they are equally wide
    reach = 0  # tiles beyond its box on which a piece depends

    def cover(self, mask: Mask, window: Rect) -> Pieces:
        """The pieces, in the map's coordinates. The mask is the window's part of the map."""
        raise NotImplementedError


class Boxes(Merged):
    def __init__(self, boxes: Cover) -> None:
        self.boxes, self.local, self.stacks = boxes, boxes in (rows, sweep), boxes is sweep

    def cover(self, mask: Mask, window: Rect) -> Pieces:
        return self.boxes(mask) + corner_of(window) * 2


class Outline(Merged):
    def cover(self, mask: Mask, window: Rect) -> Pieces:
        traced = loops(mask)
        return edges(traced.corners + corner_of(window), traced.following())


Layer = Tiles | Ramps | Merged


def corner_of(window: Rect) -> tuple[int, int]:
    """Where the window's part of the map starts."""
    return max(window[0], 0), max(window[1], 0)


def as_tuples(pieces: Pieces) -> list[Piece]:
    return list(zip(*pieces.T.tolist(), strict=True))
