"""A layer is all the tiles and blocks of one material. It says how they merge into pieces."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from snagless.geometry import offgrid
from snagless.geometry.masks import Floats, Mask
from snagless.geometry.pieces import (
    SQUARE,
    Corners,
    Owner,
    Piece,
    box_around,
    convex,
    corners_of,
    stretched,
)
from snagless.geometry.rectangles import rows, sweep
from snagless.geometry.strategies import Cover


class Merging(Enum):
    AREAS = auto()  # into boxes of any size
    ROWS = auto()  # into horizontal strips
    COLUMNS = auto()  # into vertical strips
    RAMPS = auto()  # see ramps.py
    SINGLY = auto()  # not at all, but they share a body
    BODY_EACH = auto()  # not at all, and each has its own body


@dataclass(frozen=True)
class Layer:
    parts: tuple[Corners, ...] = (SQUARE,)  # one tile's convex parts, as fractions of its cell
    merging: Merging = Merging.AREAS
    cover: Cover = sweep  # turns a mask into boxes
    substance: int = 0  # equal for materials that differ only in their outline
    island: int = 0  # layers with the same number, other than 0, are traced as one
    rank: tuple[float, str] = (0, "")  # where two overlap, the higher has the surface

    @cached_property
    def is_whole(self) -> bool:
        """True if a tile fills its cell."""
        return self.parts == (SQUARE,)

    @cached_property
    def overhangs(self) -> bool:
        """True if a tile reaches outside its cell."""
        return not all(0 <= n <= 1 for part in self.parts for corner in part for n in corner)

    @cached_property
    def makes_boxes(self) -> bool:
        return self.merging in (Merging.AREAS, Merging.ROWS, Merging.COLUMNS)

    @cached_property
    def stacks(self) -> bool:
        """True if its boxes are runs of tiles, joined downwards where they are equally wide."""
        return self.cover is sweep or self.merging is Merging.COLUMNS

    def is_local(self, blocks: Floats, shape: tuple[int, ...]) -> bool:
        """True if an edit changes only the boxes that touch it, given these blocks and grid."""
        if self.cover not in (rows, sweep) or len(blocks) == 0:
            return self.cover in (rows, sweep)
        # Above and below the grid there are no rows, so a block's strips end at any other block.
        overhang = blocks[:, 1].min() < 0 or blocks[:, 3].max() > shape[0]
        by_rows = self.merging is Merging.AREAS and self.cover is rows
        return offgrid.is_affordable(shape, blocks) and not (by_rows and overhang)

    def boxes(self, mask: Mask, corner: tuple[int, int], blocks: Floats, halve: bool) -> Floats:
        """Boxes that cover the blocks, and a mask whose first cell is at `corner` (x, y)."""
        if self.merging is Merging.COLUMNS:
            turned = blocks[:, offgrid.TRANSPOSED]
            found = offgrid.strips(mask.T, corner[::-1], turned, halve, self.cover)
            return found[:, offgrid.TRANSPOSED]
        if self.merging is Merging.ROWS:
            return offgrid.strips(mask, corner, blocks, halve, self.cover)
        return offgrid.areas(mask, corner, blocks, halve, self.cover)

    def fitted(self, boxes: Iterable[Piece], owner: Owner | None = None) -> Iterable[Piece]:
        """The pieces that a tile's outline makes when it is stretched over each box."""
        if self.is_whole and owner is None:
            return boxes
        return [
            convex(stretched(part, box), owner or self.owner_of(box))
            for box in boxes
            for part in self.parts
        ]

    def owner_of(self, piece: Piece) -> Owner:
        """Return the key of the body that carries a piece."""
        if len(piece) > 4:
            owner: Owner = piece[5]
            return owner
        return (piece[1], piece[0]) if self.merging is Merging.BODY_EACH else ()


def rectangle_in(parts: tuple[Corners, ...]) -> Piece | None:
    """The box that a tile's parts are, if they are one upright rectangle."""
    box = box_around(parts[0])
    return box if len(parts) == 1 and set(parts[0]) == set(corners_of(box)) else None
