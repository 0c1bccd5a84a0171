"""The geometry of a level's items: its signs, blocks, lights and lift paths. All is in tiles."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from math import dist
from typing import NamedTuple

from snagless_game.formats.text.reader import LIFT_WIDTHS, LIGHT_RADII, SMALLEST_BLOCK
from snagless_game.formats.text.settings_writer import LevelItem
from snagless_game.level import Block, LiftPath, PointLight
from snagless_game.tiles import Box, Point

DECK = 0.375  # how thick a lift looks


class Handle(NamedTuple):
    """A spot on the selected item that can be dragged."""

    place: Point
    dragged: Callable[[float, float], LevelItem]  # gives the item after a drag right and down
    adds: bool = False  # dragging it adds a point to a lift's path
    removed: LevelItem | None = None  # the item without this point


def moved(item: LevelItem, right: float, down: float) -> LevelItem:
    if isinstance(item, LiftPath):
        return replace(item, path=tuple(_sum(point, right, down) for point in item.path))
    x, y = _sum((item.x, item.y), right, down)
    return replace(item, x=x, y=y)


def bounds(item: LevelItem) -> Box:
    """The box around an item. For a sign or a light, that is a single point."""
    if isinstance(item, LiftPath):
        xs, ys = zip(*item.path, strict=True)
        return min(xs), min(ys), max(xs) + item.width, max(ys) + DECK
    width, height = (item.width, item.height) if isinstance(item, Block) else (0, 0)
    return item.x, item.y, item.x + width, item.y + height


def centre(item: LevelItem) -> Point:
    left, top, right, bottom = bounds(item)
    return (left + right) / 2, (top + bottom) / 2


def handles(item: LevelItem) -> list[Handle]:
    """The item's handles. Where two lie together, the mouse grabs the first."""
    match item:
        case Block():
            left, top, right, bottom = bounds(item)
            corners = [(right, bottom), (left, bottom), (left, top), (right, top)]
            return [
                Handle(corner, partial(_with_corners, item, corners[index - 2], corner))
                for index, corner in enumerate(corners)
            ]
        case PointLight():
            return [Handle((item.x + item.radius, item.y), partial(_with_radius, item))]
        case LiftPath():
            return _lift_handles(item)
    return []


def _lift_handles(lift: LiftPath) -> list[Handle]:
    def handle(before: int, after: int, point: Point) -> Handle:
        """A handle that puts a point in place of `path[before:after]`."""
        head, tail = lift.path[:before], lift.path[after:]
        return Handle(
            (point[0] + lift.width / 2, point[1] + DECK / 2),
            lambda right, down: replace(lift, path=(*head, _sum(point, right, down), *tail)),
            adds=before == after,
            removed=replace(lift, path=head + tail) if before < after and head + tail else None,
        )

    (x, y), end = lift.path[0], len(lift.path)
    middles = [
        handle(index, index, (a[0] + (b[0] - a[0]) // 2, a[1] + (b[1] - a[1]) // 2))
        for index, (a, b) in enumerate(pairwise(lift.path), 1)
        if dist(a, b) >= 2
    ]
    return [
        *(handle(index, index + 1, lift.path[index]) for index in reversed(range(end))),
        Handle((x + lift.width, y + DECK / 2), partial(_with_width, lift)),
        *middles,
        handle(end, end, _sum(lift.path[-1], 0, -1)),
    ]


def _with_corners(
    block: Block, fixed: Point, corner: Point, right: float, down: float
) -> LevelItem:
    corner = _sum(corner, right, down)
    width, height = (max(round(abs(corner[n] - fixed[n]), 10), SMALLEST_BLOCK) for n in (0, 1))
    x, y = map(min, fixed, corner)
    return replace(block, x=x, y=y, width=width, height=height)


def _with_radius(light: PointLight, right: float, down: float) -> LevelItem:
    return replace(light, radius=_within(LIGHT_RADII, light.radius + right))


def _with_width(lift: LiftPath, right: float, down: float) -> LevelItem:
    return replace(lift, width=_within(LIFT_WIDTHS, lift.width + right))


def _within(limits: tuple[float, float], value: float) -> float:
    return min(max(round(value, 10), limits[0]), limits[1])


def _sum(point: Point, right: float, down: float) -> Point:
    """Rounded, so that 0.1 + 0.2 is not saved as 0.30000000000000004."""
    return round(point[0] + right, 10), round(point[1] + down, 10)
