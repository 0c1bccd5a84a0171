"""Look up by area what never moves, so that a frame costs the same on a level of any size."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Generic, TypeVar

import numpy as np

Box = tuple[float, float, float, float]  # left, top, right, bottom
Item = TypeVar("Item")

STRIDE = 128  # px that a view travels before the whole list is searched again


class Nearby(Generic[Item]):
    """An index of items, each by the box in pixels that it covers.

    >>> posts = Nearby([10, 500, 9000], lambda x: (x, 0, x + 4, 16))
    >>> posts.within(0, 0, 640, 360)
    [10, 500]
    """

    def __init__(self, items: Iterable[Item], box: Callable[[Item], Box]) -> None:
        self._items = list(items)
        self._boxes = [box(item) for item in self._items]
        self._sides = np.array(self._boxes, np.float32).reshape(-1, 4).T.copy()
        self._candidates = lru_cache(maxsize=16)(self._search)

    def within(self, left: float, top: float, right: float, bottom: float) -> list[Item]:
        """The items whose boxes touch this one, in the order they were given."""
        strides = left // STRIDE, top // STRIDE, right // STRIDE + 1, bottom // STRIDE + 1
        return [
            item
            for item, box in self._candidates(*strides)
            if box[0] <= right and box[1] <= bottom and box[2] >= left and box[3] >= top
        ]

    def _search(self, *strides: float) -> list[tuple[Item, Box]]:
        left, top, right, bottom = (stride * STRIDE for stride in strides)
        lefts, tops, rights, bottoms = self._sides
        touching = (lefts <= right) & (tops <= bottom) & (rights >= left) & (bottoms >= top)
        return [(self._items[i], self._boxes[i]) for i in np.flatnonzero(touching).tolist()]
