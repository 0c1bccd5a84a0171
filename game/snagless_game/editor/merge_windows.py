"""How much of a level must be merged again to see all that an edit has done."""

import math
from collections.abc import Iterable

import numpy as np
from pygame import Rect

from snagless.geometry.ramps import ramps
from snagless.geometry.rectangles import rows, sweep
from snagless.geometry.strategies import Strategy
from snagless_game.editor.draft import slices
from snagless_game.editor.tools import spanned
from snagless_game.level import Block
from snagless_game.tiles import EMPTY, KINDS, Cells

LARGEST_WINDOW = 2**15  # cells that can be merged in about a frame
LOCAL_COVERS = (rows, sweep)  # each box depends only on the runs that it is made of


def is_small(window: Rect) -> bool:
    return window.width * window.height <= LARGEST_WINDOW


class Windows:
    """A window must hold the whole of each run, ramp and block in the area, and a rim besides."""

    def __init__(self, cells: Cells, blocks: Iterable[Block], strategy: Strategy) -> None:
        self._cells, self._strategy = cells, strategy
        self._whole = Rect((0, 0), cells.shape[::-1])
        self._blocks = [block for block in blocks if block.merge]
        self._boxes = [self._cells_under(block) for block in self._blocks]
        self._uncuttable = np.zeros(cells.shape, bool)
        for box in self._boxes:
            self._uncuttable[slices(box)] = True
        self.note_slopes(self._whole)

    def note_slopes(self, window: Rect) -> None:
        """Mark each slope in the window, and all that its ramp could ever take over."""
        cells = self._cells[slices(window)]
        for kind in KINDS:
            if kind.rise and (slopes := cells == kind.code).any():
                _, beneath = ramps(slopes, kind.rise, np.ones_like(slopes))
                self._uncuttable[slices(window)] |= slopes | beneath

    def blocks_in(self, window: Rect) -> list[Block]:
        return [self._blocks[index] for index in window.collidelistall(self._boxes)]

    def enclosing(self, area: Rect) -> Rect | None:
        """A small window in which the area merges just as it does in the whole level."""
        if self._strategy.merges and self._strategy.areas not in LOCAL_COVERS:
            return self._whole if is_small(self._whole) else None
        area = self._cutting_nothing(area)
        while is_small(area):
            narrow, area = area, self._cutting_nothing(self._with_its_runs(area))
            if self.blocks_in(area) == self.blocks_in(narrow):  # a block may lead on to another run
                break
        window = area.inflate(2, 2).clip(self._whole)
        return window if is_small(window) else None

    def _cutting_nothing(self, area: Rect) -> Rect:
        """The area, grown until the rim round it is free of ramps and blocks."""
        while is_small(area):
            window = area.inflate(2, 2).clip(self._whole)
            marks = self._uncuttable[slices(window)].copy()
            marks[slices(area.move(-window.x, -window.y))] = False
            if not len(cut := np.argwhere(marks)[:, ::-1] + window.topleft):
                break
            area = area.union(spanned(cut.min(axis=0).tolist(), cut.max(axis=0).tolist()))
        return area

    def _with_its_runs(self, area: Rect) -> Rect:
        band = self._cells[area.top : area.bottom]
        left, right = _run(band[:, : area.left][:, ::-1]), _run(band[:, area.right :])
        return Rect(area.x - left, area.y, left + area.width + right, area.height)

    def _cells_under(self, block: Block) -> Rect:
        """Or, for what lies outside the grid, the nearest cells."""
        near = math.floor(block.x), math.floor(block.y)
        far = math.ceil(block.x + block.width) - 1, math.ceil(block.y + block.height) - 1
        return Rect(near, (1, 1)).clamp(self._whole).union(Rect(far, (1, 1)).clamp(self._whole))


def _run(band: Cells) -> int:
    """The length of the longest run that starts in the first column."""
    alike = (band == band[:, :1]) & (band != EMPTY.code)
    return int(np.logical_and.accumulate(alike, axis=1).sum(axis=1).max())
