"""The paths along which a map's objects move, and their speeds."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from snagless_game.artwork import Pair
from snagless_game.formats.maps.names import has_word, words
from snagless_game.formats.maps.raw_map import Feature, MapLayer, Outline, box, placed
from snagless_game.limits import MAX_MOVING_THINGS

MOVING_WORDS = frozenset(("moving", "mover", "lift", "elevator"))
PLATFORM_WORDS = MOVING_WORDS | {"platform"}
PATH_WORDS = frozenset(("path", "route", "track", "rail", "patrol", "waypoint", "waypoints"))
SLOWEST_IN_PIXELS = 10  # a smaller speed than this must be in tiles a second


class Reference(int):
    """The value of a Tiled property that refers to an object."""

    __slots__ = ()


def with_stops(feature: Feature, moves: Sequence[Pair], loop: bool, cell: Pair) -> Feature:
    """The object with a path. Each of the `moves` is a stop, measured from where it stands."""
    moves = [move for move, _ in groupby(moves)]
    if len(moves) > 2 and moves[0] == moves[-1]:
        moves, loop = moves[:-1], True
    if len(moves) < 2:
        return feature
    left, top, _, _ = feature.bounds
    path = placed(Outline(tuple(moves), loop and len(moves) > 2), (left, top))
    return replace(feature, path=path, speed=_speed(feature, cell))


def link_lines(layers: Sequence[MapLayer], cell: Pair) -> tuple[MapLayer, ...]:
    """Gives each Tiled object the line that it follows.

    That is the one that a property of it refers to, or else, for an object named like a moving
    platform, a line named like a path that has a point on it. A line that is itself called a
    moving platform follows itself.
    """
    features = {
        (layer, index): feature
        for layer in layers
        if layer.grid is None
        for index, feature in enumerate(layer.features)
    }
    if not any(feature.is_line or feature.properties for feature in features.values()):
        return tuple(layers)
    by_name = {
        name: key for key, feature in features.items() if feature.is_line for name in feature.names
    }
    by_id = {feature.id: key for key, feature in features.items() if feature.id}
    tracks = dict.fromkeys(
        key
        for key, feature in features.items()
        if feature.is_line and has_word(feature.names or key[0].names, PATH_WORDS)
    )
    stops = [(key, point) for key in tracks for point in _line(key, MapLayer(())).points]
    points = np.array([point for _, point in stops]).reshape(-1, 2)
    searches = MAX_MOVING_THINGS if stops else 0  # a level can have no more
    for key, feature in features.items():
        layer, names = key[0], feature.names or key[0].names
        moves = has_word(names, MOVING_WORDS)
        if feature.is_line:
            if moves and not has_word(names, PATH_WORDS):
                features[key] = _on_its_own_line(feature, cell)
            continue
        referred = (
            by_id.get(str(value)) or by_name.get(str(value))
            for name, value in feature.properties.items()
            if isinstance(value, Reference) or has_word([name], PATH_WORDS)
        )
        target = next((k for k in referred if k and (features[k].is_line or moves)), None)
        if not target and moves and searches:
            nearest, touches = _nearest(feature, points - layer.offset, cell)
            target, searches = stops[nearest][0] if touches else None, searches - 1
        if target and target != key:
            features[key] = _along(feature, _line(target, layer), cell)
            if has_word(names, PLATFORM_WORDS) or target in tracks:  # else it may be terrain
                features[target] = replace(features[target], is_path=features[target].is_line)
            if features[key].path and not features[key].speed:
                features[key] = replace(features[key], speed=_speed(features[target], cell))
    return tuple(
        replace(
            layer,
            features=tuple(features.get((layer, n), old) for n, old in enumerate(layer.features)),
        )
        for layer in layers
    )


def _line(key: tuple[MapLayer, int], seen_from: MapLayer) -> Outline:
    """An object's line, or else its centre, measured from the corner of another layer."""
    layer, index = key
    feature = layer.features[index]
    shift = layer.offset[0] - seen_from.offset[0], layer.offset[1] - seen_from.offset[1]
    return placed(
        feature.outlines[0] if feature.is_line else Outline((feature.centre,), False), shift
    )


def _nearest(feature: Feature, points: NDArray[np.float64], cell: Pair) -> tuple[int, bool]:
    """The index of the point nearest to the object, and whether it touches the object."""
    gaps = np.hypot(*(points - points.clip(feature.bounds[:2], feature.bounds[2:])).T)
    return int(gaps.argmin()), bool(gaps.min() <= cell[0] / 2)


def _along(feature: Feature, line: Outline, cell: Pair) -> Feature:
    """The object with the line as its path, held where they touch or else by its centre."""
    points, loop = list(line.points), line.closed
    if len(points) == 1:
        points.insert(0, feature.centre)
    elif points[0] == points[-1]:
        points, loop = points[:-1], True
    nearest, touches = _nearest(feature, np.array(points), cell)
    x, y = points[nearest] if touches else feature.centre
    if loop:
        points = points[nearest:] + points[:nearest]
    elif nearest == len(points) - 1:
        points.reverse()
    return with_stops(feature, [(px - x, py - y) for px, py in points], loop, cell)


def _on_its_own_line(feature: Feature, cell: Pair) -> Feature:
    [line] = feature.outlines
    platform = placed(box((3 * cell[0], cell[1] / 2), (0.5, 0)), line.points[0])
    return _along(replace(feature, outlines=(platform,), is_line=False), line, cell)


def _speed(feature: Feature, cell: Pair) -> float | None:
    for name, value in feature.properties.items():
        with suppress(ValueError):
            if "speed" in words(name) and 0 < (speed := abs(float(str(value)))) < math.inf:
                return speed if speed >= SLOWEST_IN_PIXELS else speed * cell[0]
    return None
