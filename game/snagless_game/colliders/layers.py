"""How each kind of tile merges, with the blocks of its kind that need not fit the grid."""

from collections.abc import Iterable, Iterator

import numpy as np

from snagless.geometry.layers import (
    Boxes,
    Layer,
    Merged,
    Outline,
    Pieces,
    Ramps,
    Rect,
    Tiles,
    corner_of,
)
from snagless.geometry.masks import Floats, Mask
from snagless.geometry.rectangles import rows
from snagless.geometry.strategies import Strategy
from snagless_game.colliders import offgrid
from snagless_game.colliders.offgrid import NO_BLOCKS, TRANSPOSED, Corner
from snagless_game.tiles import KINDS, Grouping, Kind

GROUND = frozenset(kind.code for kind in KINDS if kind.solid and kind.grouping is Grouping.AREA)


class TooManyShapesError(Exception):
    """Raised before they are made, so that a refusal is quick."""


def layer_of(kind: Kind, strategy: Strategy, limit: int) -> Layer:
    if not strategy.merges or kind.grouping is Grouping.TILE:
        return Tiles()
    if kind.grouping is Grouping.RAMP:
        return Ramps(kind.rise, GROUND) if kind.rise else Tiles()
    return TilesAndBlocks(kind.grouping, strategy, limit)


class TilesAndBlocks(Merged):
    def __init__(self, grouping: Grouping, strategy: Strategy, limit: int) -> None:
        self.blocks = NO_BLOCKS
        self._grouping, self._limit = grouping, limit
        self._boxes = {Grouping.AREA: strategy.areas, Grouping.ROW: strategy.strips}.get(
            grouping, rows
        )
        self.tiles_only: Merged = Boxes(self._boxes) if self._boxes else Outline()
        self.local = self.tiles_only.local
        self.stacks = self.tiles_only.stacks or grouping is Grouping.COLUMN
        self.reach = 0 if self._boxes else 1  # a thin block nearby narrows a capsule

    def is_local_with(self, blocks: Floats, shape: tuple[int, ...]) -> bool:
        """Whether, with these blocks, an edit changes only the pieces that touch it."""
        if len(blocks) == 0 or not self.tiles_only.local:
            return self.tiles_only.local
        # Above and below the grid there are no rows, and a block's strips end at any other block.
        overhang = blocks[:, 1].min() < 0 or blocks[:, 3].max() > shape[0]
        by_rows = self._grouping is Grouping.AREA and self._boxes is rows
        return offgrid.is_affordable(shape, blocks) and not (by_rows and overhang)

    def cover(self, mask: Mask, window: Rect) -> Pieces:
        blocks = self.blocks
        if len(blocks):
            blocks = blocks[
                ((blocks[:, :2] < window[2:]) & (blocks[:, 2:] > window[:2])).all(axis=1)
            ]
        return self.cover_with(mask, window, blocks)

    def cover_with(self, mask: Mask, window: Rect, blocks: Floats) -> Pieces:
        if len(blocks) == 0:
            if mask.size > self._limit and fewest_boxes(mask) > self._limit:
                raise TooManyShapesError
            if self._grouping is not Grouping.COLUMN:
                return self.tiles_only.cover(mask, window)
        return gathered(self._parts(mask, corner_of(window), blocks), self._limit)

    def _parts(self, mask: Mask, corner: Corner, blocks: Floats) -> Iterator[Floats]:
        boxes, halve = self._boxes, not self.local
        if boxes is None or self._grouping is Grouping.AREA:
            for patch in offgrid.patches(mask, corner, blocks, halve):
                yield patch.cover(boxes) if boxes else patch.outline()
        elif self._grouping is Grouping.COLUMN:
            for part in offgrid.strips(mask.T, corner[::-1], blocks[:, TRANSPOSED], halve, boxes):
                yield part[:, TRANSPOSED]
        else:
            yield from offgrid.strips(mask, corner, blocks, halve, boxes)


def gathered(parts: Iterable[Pieces], limit: int) -> Pieces:
    """The pieces of all the parts, unless they are too many."""
    found, count = [], 0
    for part in parts:
        found.append(part)
        if (count := count + len(part)) > limit:
            raise TooManyShapesError
    return np.concatenate(found)


def fewest_boxes(mask: Mask) -> int:
    """A quick lower bound for any cover: each top left corner of the solid needs its own box."""
    return int(np.count_nonzero(mask[1:, 1:] & ~mask[:-1, 1:] & ~mask[1:, :-1]))
