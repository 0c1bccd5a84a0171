"""Finds what lies in a rectangle of a level, so that a frame costs the same at any level size."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise, product
from typing import Generic, TypeVar

from pygame import Rect

from snagless_game.level import Block, Level, Polygon
from snagless_game.tiles import TILE, WHOLE_TILE, Point

T = TypeVar("T")

STRIDE = 128  # px that a view travels before an index searches its whole list again
KEPT_SEARCHES = 16


def area_of(points: Iterable[Point], reach: float = 1) -> Rect:
    """The bounding box in px of some points in tiles, grown by `reach` px on each side."""
    xs, ys = zip(*points, strict=True)
    left, top = min(xs) * TILE - reach, min(ys) * TILE - reach
    return Rect(left, top, max(xs) * TILE + reach - left, max(ys) * TILE + reach - top)


def scaled(area: Sequence[int] | Rect, factor: int) -> Rect:
    return Rect([side * factor for side in area])


def in_strides(area: Rect) -> tuple[int, int, int, int]:
    """The area grown to whole strides. It seldom changes as a view moves, so it can key a cache."""
    left, top = area.left - area.left % STRIDE, area.top - area.top % STRIDE
    right, bottom = area.right + -area.right % STRIDE, area.bottom + -area.bottom % STRIDE
    return left, top, right - left, bottom - top


def squares(area: Rect, side: int) -> Iterable[tuple[int, int]]:
    """The top left corner of each square of a grid that the area touches."""
    xs = range(area.left - area.left % side, area.right, side) if area else ()
    return product(xs, range(area.top - area.top % side, area.bottom, side))


def as_polygon(shape: Block | Polygon) -> Polygon:
    if isinstance(shape, Polygon):
        return shape
    corners = shape.kind.polygon or WHOLE_TILE
    points = [(shape.x + x * shape.width, shape.y + y * shape.height) for x, y in corners]
    return Polygon(shape.kind, tuple(points))


def sides_of(polygon: Polygon) -> Iterable[tuple[Point, Point]]:
    return pairwise(polygon.points + polygon.points[:1] if polygon.closed else polygon.points)


class Nearby(Generic[T]):
    """A spatial index of items that seldom change. It is rebuilt when given different ones.

    >>> Nearby(lambda x: Rect(x, 0, 4, 16)).within([10, 500, 9000], Rect(0, 0, 640, 360))
    [10, 500]
    """

    def __init__(self, area_of_item: Callable[[T], Rect]) -> None:
        self._area_of = area_of_item
        self._items: Sequence[T] = ()
        self._areas: list[Rect] = []
        self._searches: dict[tuple[int, int, int, int], tuple[list[T], list[Rect]]] = {}

    def within(self, items: Sequence[T], area: Rect) -> list[T]:
        """The items that overlap the area, in their own order."""
        if items is not self._items and items != self._items:
            self._areas, self._searches = list(map(self._area_of, items)), {}
        self._items = items
        strides = in_strides(area)
        if strides not in self._searches:
            if len(self._searches) == KEPT_SEARCHES:
                del self._searches[next(iter(self._searches))]
            found = Rect(strides).collidelistall(self._areas)
            self._searches[strides] = [items[i] for i in found], [self._areas[i] for i in found]
        near, areas = self._searches[strides]
        return [near[index] for index in area.collidelistall(areas)]


_BLOCKS = Nearby[Block](lambda block: area_of(as_polygon(block).points, 2))
_POLYGONS = Nearby[Polygon](lambda polygon: area_of(polygon.points, 2))


def shapes_in(level: Level, area: Rect) -> list[Block | Polygon]:
    """A level's blocks and polygons in an area. Paint and light share the one index."""
    return [*_BLOCKS.within(level.blocks, area), *_POLYGONS.within(level.polygons, area)]
