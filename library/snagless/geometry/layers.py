"""A layer is all the tiles and blocks of one material. It says how they merge into pieces."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from snagless.geometry.blocks import TRANSPOSED, areas, is_affordable, strips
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
    """How the tiles of one layer merge."""

    AREAS = auto()  # into boxes of any size
    ROWS = auto()  # into horizontal strips
    COLUMNS = auto()  # into vertical strips
    RAMPS = auto()  # into ramps and hills: see ramps.py
    SINGLY = auto()  # not at all, but they share a body
    BODY_EACH = auto()  # not at all, and each has its own body


@dataclass(frozen=True)
class Layer:
    """What the geometry needs to know of one material."""

    parts: tuple[Corners, ...] = (SQUARE,)  # one tile's convex parts, as fractions of its cell
    merging: Merging = Merging.AREAS
    cover: Cover = sweep  # turns a mask into boxes
    substance: int = 0  # equal for materials that differ only in their polygon
    island: int = 0  # layers with the same number, other than 0, are traced as one
    rank: tuple[float, str] = (0, "")  # where two layers lie flush, the higher is the one exposed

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
        """True if its tiles merge into boxes."""
        return self.merging in (Merging.AREAS, Merging.ROWS, Merging.COLUMNS)

    @cached_property
    def stacks(self) -> bool:
        """True if its boxes are runs of tiles, joined downwards where they are equally wide."""
        return self.cover is sweep or self.merging is Merging.COLUMNS

    def is_local(self, blocks: Floats, shape: tuple[int, ...]) -> bool:
        """True if an edit changes only the boxes that touch it, given these blocks and grid."""
        if self.cover not in (rows, sweep):
            return False
        if len(blocks) == 0:
            return True
        # Above and below the grid there are no rows, so a block's strips end at any other block.
        overhang = blocks[:, 1].min() < 0 or blocks[:, 3].max() > shape[0]
        by_rows = self.merging is Merging.AREAS and self.cover is rows
        return is_affordable(shape, blocks) and not (by_rows and overhang)

    def boxes(self, mask: Mask, corner: tuple[int, int], blocks: Floats, halve: bool) -> Floats:
        """Return boxes that cover the blocks, and a mask whose first cell is at `corner`."""
        if self.merging is Merging.COLUMNS:
            turned = blocks[:, TRANSPOSED]
            found = strips(mask.T, corner[::-1], turned, halve, self.cover)
            return found[:, TRANSPOSED]
        if self.merging is Merging.ROWS:
            return strips(mask, corner, blocks, halve, self.cover)
        return areas(mask, corner, blocks, halve, self.cover)

    def fitted(self, boxes: Iterable[Piece], owner: Owner | None = None) -> Iterable[Piece]:
        """Return the pieces that a tile's polygon makes when it is stretched over each box."""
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
    """Return a tile's bounding box if its parts are one upright rectangle, or else None."""
    box = box_around(parts[0])
    return box if len(parts) == 1 and set(parts[0]) == set(corners_of(box)) else None
