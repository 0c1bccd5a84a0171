"""The paths along which a map's objects move, and their speeds."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from snagless_game.artwork import Pair
from snagless_game.formats.maps.names import words
from snagless_game.formats.maps.raw_map import Item, Layer, Outline, box, placed
from snagless_game.limits import MAX_MOVING_THINGS

MOVING_WORDS = frozenset(("moving", "mover", "lift", "elevator"))
PLATFORM_WORDS = MOVING_WORDS | {"platform"}
PATH_WORDS = frozenset(("path", "route", "track", "rail", "patrol", "waypoint", "waypoints"))
SLOWEST_IN_PIXELS = 10  # a smaller speed than this must be in tiles a second


class Reference(int):
    """The value of a Tiled property that refers to an object."""

    __slots__ = ()


def has_word(names: Iterable[str], wanted: frozenset[str]) -> bool:
    return any(not wanted.isdisjoint(words(name)) for name in names)


def with_stops(item: Item, moves: Sequence[Pair], loop: bool, cell: Pair) -> Item:
    """The object, visiting in turn the places that are these distances from where it stands."""
    moves = [move for move, _ in groupby(moves)]
    if len(moves) > 2 and moves[0] == moves[-1]:
        moves, loop = moves[:-1], True
    if len(moves) < 2:
        return item
    left, top, _, _ = item.bounds
    path = placed(Outline(tuple(moves), loop and len(moves) > 2), (left, top))
    return replace(item, path=path, speed=_speed(item, cell))


def link_lines(layers: Sequence[Layer], cell: Pair) -> tuple[Layer, ...]:
    """Gives each Tiled object the line that it follows.

    That is the one that a property of it refers to, or else, for an object named like a moving
    platform, a line named like a path that has a point on it. A line that is itself called a
    moving platform follows itself.
    """
    items = {
        (layer, index): item
        for layer in layers
        if layer.grid is None
        for index, item in enumerate(layer.items)
    }
    if not any(item.is_line or item.properties for item in items.values()):
        return tuple(layers)
    by_name = {name: key for key, item in items.items() if item.is_line for name in item.names}
    by_id = {item.id: key for key, item in items.items() if item.id}
    tracks = dict.fromkeys(
        key
        for key, item in items.items()
        if item.is_line and has_word(item.names or key[0].names, PATH_WORDS)
    )
    stops = [(key, point) for key in tracks for point in _line(key, Layer(())).points]
    points = np.array([point for _, point in stops]).reshape(-1, 2)
    searches = MAX_MOVING_THINGS if stops else 0  # a level can have no more
    for key, item in items.items():
        layer, names = key[0], item.names or key[0].names
        moves = has_word(names, MOVING_WORDS)
        if item.is_line:
            if moves and not has_word(names, PATH_WORDS):
                items[key] = _on_its_own_line(item, cell)
            continue
        referred = (
            by_id.get(str(value)) or by_name.get(str(value))
            for name, value in item.properties.items()
            if isinstance(value, Reference) or has_word([name], PATH_WORDS)
        )
        target = next((k for k in referred if k and (items[k].is_line or moves)), None)
        if not target and moves and searches:
            nearest, touches = _nearest(item, points - layer.offset, cell)
            target, searches = stops[nearest][0] if touches else None, searches - 1
        if target and target != key:
            items[key] = _along(item, _line(target, layer), cell)
            if has_word(names, PLATFORM_WORDS) or target in tracks:  # else it may be terrain
                items[target] = replace(items[target], is_path=items[target].is_line)
            if items[key].path and not items[key].speed:
                items[key] = replace(items[key], speed=_speed(items[target], cell))
    return tuple(
        replace(layer, items=tuple(items.get((layer, n), old) for n, old in enumerate(layer.items)))
        for layer in layers
    )


def _line(key: tuple[Layer, int], seen_from: Layer) -> Outline:
    layer, index = key
    item = layer.items[index]
    shift = layer.offset[0] - seen_from.offset[0], layer.offset[1] - seen_from.offset[1]
    return placed(item.outlines[0] if item.is_line else Outline((item.centre,), False), shift)


def _nearest(item: Item, points: NDArray[np.float64], cell: Pair) -> tuple[int, bool]:
    """The index of the point nearest to the object, and whether it is as good as on it."""
    gaps = np.hypot(*(points - points.clip(item.bounds[:2], item.bounds[2:])).T)
    return int(gaps.argmin()), bool(gaps.min() <= cell[0] / 2)


def _along(item: Item, line: Outline, cell: Pair) -> Item:
    """If the line has a point on the object, it is held there; if not, by its centre."""
    points, loop = list(line.points), line.closed
    if len(points) == 1:
        points.insert(0, item.centre)
    elif points[0] == points[-1]:
        points, loop = points[:-1], True
    nearest, touches = _nearest(item, np.array(points), cell)
    x, y = points[nearest] if touches else item.centre
    if loop:
        points = points[nearest:] + points[:nearest]
    elif nearest == len(points) - 1:
        points.reverse()
    return with_stops(item, [(px - x, py - y) for px, py in points], loop, cell)


def _on_its_own_line(item: Item, cell: Pair) -> Item:
    [line] = item.outlines
    platform = placed(box((3 * cell[0], cell[1] / 2), (0.5, 0)), line.points[0])
    return _along(replace(item, outlines=(platform,), is_line=False), line, cell)


def _speed(item: Item, cell: Pair) -> float | None:
    for name, value in item.properties.items():
        with suppress(ValueError):
            if "speed" in words(name) and 0 < (speed := abs(float(str(value)))) < math.inf:
                return speed if speed >= SLOWEST_IN_PIXELS else speed * cell[0]
    return None
