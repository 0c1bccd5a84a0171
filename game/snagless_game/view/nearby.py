"""Look up by area what never moves, so that a frame costs the same on a level of any size."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import product
from typing import Generic, TypeVar

import numpy as np
import pygame

from snagless_game.colliders.pieces import box_pieces
from snagless_game.level import Block, Polygon
from snagless_game.tiles import TILE, Point

Box = tuple[float, float, float, float]  # left, top, right, bottom
Item = TypeVar("Item")

STRIDE = 128  # px that a view travels before the whole list is searched again


def as_polygon(shape: Block | Polygon) -> Polygon:
    if isinstance(shape, Polygon):
        return shape
    box = shape.x, shape.y, shape.x + shape.width, shape.y + shape.height
    return Polygon(shape.kind, box_pieces(shape.kind, *box)[0].points)


def box_of(shape: Block | Polygon) -> Box:
    """The px that a block or a polygon covers."""
    if isinstance(shape, Block):
        return bounding_box([(shape.x, shape.y), (shape.x + shape.width, shape.y + shape.height)])
    return bounding_box(shape.points)


def bounding_box(points: Iterable[Point]) -> Box:
    """The px round some places in tiles."""
    xs, ys = zip(*points, strict=True)
    return min(xs) * TILE, min(ys) * TILE, max(xs) * TILE, max(ys) * TILE


def box_around(x: float, y: float, reach: float) -> Box:
    """The px within `reach` px of a place in tiles."""
    return x * TILE - reach, y * TILE - reach, x * TILE + reach, y * TILE + reach


def chunk_corners(area: pygame.Rect, side: int) -> list[tuple[int, int]]:
    """The top left corner of each square of a grid that the area touches."""
    xs = range(area.left - area.left % side, area.right, side)
    return list(product(xs, range(area.top - area.top % side, area.bottom, side)))


class Chunks(dict[tuple[int, int], Item]):
    """Something for each square of a grid, by its corner: made on demand, dropped once unused."""

    def __init__(self, side: int, make: Callable[[pygame.Rect], Item], most: int) -> None:
        self._side, self._make, self._most = side, make, most
        self.home = pygame.Rect(0, 0, 0, 0)  # an area in which nothing is dropped

    def over(self, area: pygame.Rect) -> list[Item]:
        side, found = self._side, []
        for key in chunk_corners(area, side):
            self[key] = self.pop(key, None) or self._make(pygame.Rect(*key, side, side))
            found.append(self[key])
        if (spare := len(self) - max(self._most, len(found))) > 0:
            for key in [k for k in self if not self.home.colliderect(*k, side, side)][:spare]:
                del self[key]
        return found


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
