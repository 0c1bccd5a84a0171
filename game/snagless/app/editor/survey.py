"""The merged shapes and their counts, kept up to date by merging only round what changed.

Merge a window before and after an edit, and the difference in its counts is that in the level's,
provided that the window cuts through nothing that the edit could alter. Where no small window
will do, the difference is only an estimate, and `exact` is false until the next `recount`.
"""

import math
from collections import Counter
from dataclasses import replace

import numpy as np
from pygame import Rect

from snagless.app.editor.draft import slices
from snagless.geometry.masks import Mask
from snagless.geometry.rectangles import rows, sweep
from snagless.geometry.strategies import STRATEGIES
from snagless.level import Level, LevelError
from snagless.physics.colliders import Collider, Piece, colliders
from snagless.sim.grid import Cell
from snagless.tiles import EMPTY, TILE, Cells, Colour, Grouping, Kind, where
from snagless.view.diagram import coloured
from snagless.view.nearby import Box, Nearby

LARGEST_WINDOW = 2**15  # cells that can be merged in about a frame
LOCAL_COVERS = (rows, sweep)  # each box depends only on the runs that it is made of

Shape = tuple[Piece, Colour]


class Survey:
    """`cells` is read live: after changing some, call `update`."""

    def __init__(self, level: Level, cells: Cells, strategy: str) -> None:
        self.strategy = STRATEGIES[strategy]
        self._level, self._live, self._whole = level, cells, Rect(0, 0, level.width, level.height)
        self._blocks = [block for block in level.blocks if block.merge]
        spans = [(math.floor(b.y), math.ceil(b.y + b.height) - 1) for b in self._blocks]
        self._block_rows = np.array(spans, int).reshape(-1, 2).clip(0, level.height - 1)
        lone = tuple(block for block in level.blocks if not block.merge)
        # No edit alters these or the polygons, so they are merged once, apart from the rest.
        self._apart = colliders(
            replace(level, cells=np.zeros((1, 1), np.uint8), blocks=lone), strategy
        )
        self._apart_index = Nearby(coloured(self._apart), _box)
        self._apart_shapes = sum(len(collider.shapes) for collider in self._apart)
        self.recount()

    @property
    def counts(self) -> tuple[int, int]:
        """Of bodies and of shapes."""
        bodies = sum(
            shapes > 0 if self._shares_a_body(kind) else self._bodies[kind]
            for kind, shapes in self._shapes.items()
        )
        return bodies + len(self._apart), self._shapes.total() + self._apart_shapes

    def recount(self) -> None:
        self._cells, self.exact, self.trouble = self._live.copy(), True, ""
        self._bodies, self._shapes = Counter[Kind](), Counter[Kind]()
        self._everything: list[Collider] | None = None  # known until the next edit
        self._index: Nearby[Shape] | None = None
        try:
            self._everything = self._count(self._whole, 1)
        except LevelError as error:
            self.trouble = error.cause

    def update(self, changed: Rect) -> None:
        edited = slices(changed)
        if np.array_equal(self._cells[edited], self._live[edited]):
            return
        enclosure = self._enclosure(changed)
        if enclosure == self._whole:
            self.recount()
            return
        window = enclosure or changed.inflate(2, 2).clip(self._whole)
        affordable = not self.trouble and window.width * window.height <= LARGEST_WINDOW
        if affordable:
            self._count(window, -1)
        self._cells[edited] = self._live[edited]
        if affordable:
            self._count(window, 1)
        self.exact &= affordable and enclosure is not None
        self._everything = self._index = None

    def shapes_in(self, view: Rect) -> list[tuple[list[Shape], Cell]]:
        """The shapes that touch these cells, in groups, each with the cell that is its origin.

        Outside the view they may be cut short.
        """
        box = view.left * TILE, view.top * TILE, view.right * TILE, view.bottom * TILE
        if self.trouble or not (view := view.clip(self._whole)):
            return []
        apart, window = self._apart_index.within(*box), self._enclosure(view)
        if self._everything is not None and window in (None, self._whole):
            self._index = self._index or Nearby(coloured(self._everything), _box)
            return [(self._index.within(*box) + apart, (0, 0))]
        self.exact &= window is not None
        window = window or view.inflate(2, 2).clip(self._whole)
        return [(coloured(self._merged(window)), window.topleft), (apart, (0, 0))]

    def _count(self, window: Rect, sign: int) -> list[Collider]:
        found = self._merged(window)
        for collider in found:
            self._bodies[collider.kind] += sign
            self._shapes[collider.kind] += sign * len(collider.shapes)
        return found

    def _merged(self, window: Rect) -> list[Collider]:
        first, last = self._block_rows.T
        near = np.flatnonzero((first < window.bottom) & (last >= window.top)).tolist()
        blocks = (self._blocks[index] for index in near)
        moved = tuple(replace(b, x=b.x - window.x, y=b.y - window.y) for b in blocks)
        part = replace(self._level, cells=self._cells[slices(window)], blocks=moved, polygons=())
        return colliders(part, self.strategy.name)

    def _shares_a_body(self, kind: Kind) -> bool:
        if kind.grouping is Grouping.AREA and not self.strategy.areas:
            return False
        return self.strategy.merges and kind.grouping not in (Grouping.TILE, Grouping.RUN)

    def _enclosure(self, area: Rect) -> Rect | None:
        """A small window in which the area merges just as it does in the whole level."""
        window = area.inflate(2, 2).clip(self._whole)
        if self.strategy.areas not in LOCAL_COVERS:
            window = self._whole if self.strategy.merges else window
        elif self._tangled(window.top, window.bottom).any():
            reach = LARGEST_WINDOW // self._whole.width
            above = self._tangled(max(window.top - reach, 0), window.top + 1)[::-1]
            below = self._tangled(window.bottom - 1, min(window.bottom + reach, self._whole.bottom))
            top, bottom = window.top - _leading(above), window.bottom + _leading(below)
            window = Rect(0, top, self._whole.width, bottom - top).clip(self._whole)
        else:
            band = self._cells[area.top : area.bottom]
            left, right = _run(band[:, : area.left][:, ::-1]), _run(band[:, area.right :])
            window = Rect(area.x - left - 1, window.y, left + area.width + right + 2, window.height)
            window = window.clip(self._whole)
        return window if window.width * window.height <= LARGEST_WINDOW else None

    def _tangled(self, top: int, bottom: int) -> Mask:
        """Which of these rows have slopes or blocks, whose effects reach past their neighbours."""
        both = np.hstack([self._cells[top:bottom], self._live[top:bottom]])
        row, (first, last) = np.arange(top, bottom)[:, None], self._block_rows.T
        marks = np.hstack([where(both, lambda kind: kind.rise), (first <= row) & (row <= last)])
        return np.asarray(marks.any(axis=1))


def _leading(marks: Mask) -> int:
    """How many are true before the first that is not."""
    return int(np.append(marks, False).argmin())


def _run(band: Cells) -> int:
    """The length of the longest run that starts in the first column."""
    alike = (band == band[:, :1]) & (band != EMPTY.code)
    return int(np.logical_and.accumulate(alike, axis=1).sum(axis=1).max())


def _box(shape: Shape) -> Box:
    xs, ys = zip(*shape[0].points, strict=True)
    return min(xs) * TILE, min(ys) * TILE, max(xs) * TILE, max(ys) * TILE
