"""Finding the boxes that touch a rectangle, at a cost that does not grow with the map.

A hierarchy of loose grids: each box is filed once, by its top left corner, in the finest grid whose
squares are as large as it is. A query then looks at a few squares of each grid.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product

from snagless.geometry.pieces import Piece

FINEST = 8  # tiles along a square of the finest grid
STEP = 4  # each grid's squares are this many times as wide as the last one's


class BoxIndex:
    """A set of tuples that each start with a box: left, top, right and bottom."""

    def __init__(self) -> None:
        self._grids: defaultdict[int, defaultdict[tuple[float, float], list[Piece]]]
        self._grids = defaultdict(partial(defaultdict, list))

    def __bool__(self) -> bool:
        """Return True if it has ever held a box."""
        return bool(self._grids)

    def __iter__(self) -> Iterator[Piece]:
        return (box for grid in self._grids.values() for square in grid.values() for box in square)

    def toggle(self, boxes: Iterable[Piece]) -> None:
        """Remove each box that is here, and add each that is not."""
        grids, was_empty = self._grids, not self
        for box in boxes:
            left, top, side = box[0], box[1], FINEST
            while box[2] - left > side or box[3] - top > side:
                side *= STEP
            square = grids[side][left // side, top // side]
            if not was_empty and box in square:
                square.remove(box)
            else:
                square.append(box)

    def touching(self, rect: Piece) -> list[Piece]:
        """Return the boxes that overlap the rectangle, or meet it at an edge or a corner."""
        left, top, right, bottom = rect
        near: list[Iterable[Piece]] = []
        for side, grid in self._grids.items():
            xs = range(int(left // side) - 1, int(right // side) + 1)
            ys = range(int(top // side) - 1, int(bottom // side) + 1)
            few = len(xs) * len(ys) < len(grid)
            near += filter(None, map(grid.get, product(xs, ys))) if few else grid.values()
        return [
            box
            for square in near
            for box in square
            if box[0] <= right and box[2] >= left and box[1] <= bottom and box[3] >= top
        ]
