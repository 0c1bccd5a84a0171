"""Look up by area what never moves, so that a frame costs the same on a level of any size."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar

import numpy as np
import pygame

from snagless_game.level import Block, Level, Polygon, Room
from snagless_game.tiles import TILE, Point

Box = tuple[float, float, float, float]  # left, top, right, bottom
Item = TypeVar("Item")

STRIDE = 128  # px that a view travels before the whole list is searched again
KEPT_SEARCHES = 16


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


class Nearby(Generic[Item]):
    """An index of items, each by the box in pixels that it covers.

    >>> posts = Nearby([10, 500, 9000], lambda x: (x, 0, x + 4, 16))
    >>> posts.within(0, 0, 640, 360)
    [10, 500]
    """

    def __init__(self, items: Sequence[Item], box: Callable[[Item], Box]) -> None:
        self._box, self._items = box, items
        self._index(items)

    def update(self, items: Sequence[Item]) -> bool:
        """Index these instead. Quick, and False, if they are those that it has."""
        changed = items is not self._items and items != self._items
        if changed:
            self._index(items)
        self._items = items
        return changed

    def within(self, left: float, top: float, right: float, bottom: float) -> list[Item]:
        """The items whose boxes touch this one, in the order they were given."""
        strides = left // STRIDE, top // STRIDE, right // STRIDE + 1, bottom // STRIDE + 1
        if strides not in self._searches:
            if len(self._searches) == KEPT_SEARCHES:
                del self._searches[next(iter(self._searches))]
            self._searches[strides] = self._search(*(stride * STRIDE for stride in strides))
        return [
            item
            for item, box in self._searches[strides]
            if box[0] <= right and box[1] <= bottom and box[2] >= left and box[3] >= top
        ]

    def _index(self, items: Sequence[Item]) -> None:
        self._boxes = list(map(self._box, items))
        self._sides = np.array(self._boxes, np.float32).reshape(-1, 4).T.copy()
        self._searches: dict[Box, list[tuple[Item, Box]]] = {}

    def _search(
        self, left: float, top: float, right: float, bottom: float
    ) -> list[tuple[Item, Box]]:
        lefts, tops, rights, bottoms = self._sides
        touching = (lefts <= right) & (tops <= bottom) & (rights >= left) & (bottoms >= top)
        return [(self._items[i], self._boxes[i]) for i in np.flatnonzero(touching).tolist()]


class Shapes:
    """An index of a level's blocks and polygons."""

    def __init__(self) -> None:
        self._blocks, self._polygons = Nearby[Block]((), box_of), Nearby[Polygon]((), box_of)

    def within(self, level: Level, area: pygame.Rect) -> list[Block | Polygon]:
        self._blocks.update(level.blocks)
        self._polygons.update(level.polygons)
        return [*self._blocks.within(*sides(area)), *self._polygons.within(*sides(area))]


def sides(area: pygame.Rect) -> Box:
    return area.left, area.top, area.right, area.bottom


def room_area(room: Room) -> pygame.Rect:
    return pygame.Rect(room.x * TILE, room.y * TILE, room.width * TILE, room.height * TILE)
