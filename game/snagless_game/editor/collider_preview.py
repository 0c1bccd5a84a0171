"""The merged shapes and their counts, kept up to date by merging only round what changed.

Merge a window before and after an edit, and the difference in its counts is that in the level's,
provided that the window cuts through nothing that the edit could alter. Where no small window
will do, the difference is only an estimate, and `exact` is false until the next `recount`.
"""

from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
from pygame import Rect

from snagless.geometry.strategies import STRATEGIES
from snagless_game.colliders.pieces import Collider, Piece
from snagless_game.colliders.plan import colliders, mask_colliders
from snagless_game.editor.draft import slices
from snagless_game.editor.merge_windows import Windows, is_small
from snagless_game.level import Level, LevelError
from snagless_game.sim.grid import Cell
from snagless_game.tiles import TILE, Cells, Colour, Kind
from snagless_game.view.nearby import Box, Nearby, bounding_box
from snagless_game.view.overlays.diagram import coloured

Shape = tuple[Piece, Colour]


class Survey:
    """`cells` is read live: after changing some, call `update`."""

    def __init__(self, level: Level, cells: Cells, strategy: str) -> None:
        self.strategy = STRATEGIES[strategy]
        self._level, self._live, self._whole = level, cells, Rect(0, 0, level.width, level.height)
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
            shapes > 0 if _shares_a_body(kind, self.strategy.name) else self._bodies[kind]
            for kind, shapes in self._shapes.items()
        )
        return bodies + len(self._apart), self._shapes.total() + self._apart_shapes

    def recount(self) -> None:
        self._cells, self.exact, self.trouble = self._live.copy(), True, ""
        self._windows = Windows(self._cells, self._level.blocks, self.strategy)
        self._bodies, self._shapes = Counter[Kind](), Counter[Kind]()
        self._everything: list[Collider] | None = self._count(self._whole, 1)  # until an edit
        self._index: Nearby[Shape] | None = None

    def update(self, changed: Rect) -> None:
        edited = slices(changed)
        if np.array_equal(self._cells[edited], self._live[edited]):
            return
        enclosure = self._windows.enclosing(changed)
        if enclosure == self._whole:
            self.recount()
            return
        window = enclosure or changed.inflate(2, 2).clip(self._whole)
        affordable = not self.trouble and is_small(window)
        if affordable:
            self._count(window, -1)
        self._cells[edited] = self._live[edited]
        if affordable:
            self._count(window, 1)
            self._windows.note_slopes(window)
        self.exact &= affordable and enclosure is not None
        self._everything = self._index = None

    def shapes_in(self, view: Rect) -> list[tuple[list[Shape], Cell]]:
        """The shapes that touch these cells, in groups, each with the cell that is its origin.

        Outside the view they may be cut short.
        """
        box = view.left * TILE, view.top * TILE, view.right * TILE, view.bottom * TILE
        if self.trouble or not (view := view.clip(self._whole)):
            return []
        apart, window = self._apart_index.within(*box), self._windows.enclosing(view)
        if self._everything is not None and window in (None, self._whole):
            self._index = self._index or Nearby(coloured(self._everything), _box)
            return [(self._index.within(*box) + apart, (0, 0))]
        self.exact &= window is not None
        window = window or view.inflate(2, 2).clip(self._whole)
        left, right = view.left - window.x, view.right - window.x
        found = [  # one long run can make the window much wider than the view
            shape
            for shape in coloured(self._merged(window))
            if min(shape[0].points)[0] <= right and max(shape[0].points)[0] >= left
        ]
        return [(found, window.topleft), (apart, (0, 0))]

    def _count(self, window: Rect, sign: int) -> list[Collider]:
        found = self._merged(window)
        for collider in found:
            self._bodies[collider.kind] += sign
            self._shapes[collider.kind] += sign * len(collider.shapes)
        return found

    def _merged(self, window: Rect) -> list[Collider]:
        blocks = self._windows.blocks_in(window)
        moved = tuple(replace(b, x=b.x - window.x, y=b.y - window.y) for b in blocks)
        part = replace(self._level, cells=self._cells[slices(window)], blocks=moved, polygons=())
        try:
            return colliders(part, self.strategy.name)
        except LevelError as error:
            self.trouble = error.cause
            return []


@cache
def _shares_a_body(kind: Kind, strategy: str) -> bool:
    """Whether all of a kind goes on one body. Two tiles that do not touch will show it."""
    return len(mask_colliders(kind, np.array([[True, False, True]]), strategy)) == 1


def _box(shape: Shape) -> Box:
    return bounding_box(shape[0].points)
