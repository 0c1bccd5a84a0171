"""How one shape pushes the mover: along which plane, and at which points."""

from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from pymunk import Shape

from snagless.physics.guard.minkowski import PARALLEL
from snagless.physics.guard.surroundings import Surroundings
from snagless.physics.shapes import Hull


class Push(NamedTuple):
    x: float  # the normal, out of the terrain
    y: float
    level: float  # of the surface, along the normal
    low: float  # the stretch of the tangent over which the shape itself reaches that level
    high: float
    hull: Hull  # the shape, as it was
    lasting: bool  # False if it hangs on a neighbour, as for the tile diagonally behind a corner
    too_deep: float  # the level of the mover's centre at which it has sunk as far as it may


Pushes = dict[Shape, Push]
ContactPoint = tuple[float, float, float]  # x and y on the mover, and how deep that lies


def push_along(
    around: Surroundings, hull: Hull, nx: float, ny: float, level: float = inf, lasting: bool = True
) -> Push:
    """A push from the shape's own outermost plane, or from `level` if that is further in."""
    level = min(level, hull.support(nx, ny))
    low, high = hull.span(nx, ny, level - around.skin)
    reach = around.inradius if around.turns else around.hull.support(-nx, -ny)
    return Push(nx, ny, level, low, high, hull, lasting, level + reach - around.deepest)


def contact_points(around: Surroundings, push: Push, pushes: Iterable[Push]) -> list[ContactPoint]:
    """Where the engine would have the mover touch a surface made of one shape.

    That is the ends of its deepest side, cut off where the surface ends. A wrong point would give
    a false torque, and stop a wheel. The end that is nearer to this push's own shape comes first.
    """
    nx, ny, (x, y), (corners, radius) = push.x, push.y, around.centre, around.hull
    level = push.level + radius - nx * x - ny * y
    # Measured from the centre: how deep each corner lies, and how far along the surface.
    ends = [(level - u * nx - v * ny, v * nx - u * ny) for u, v in corners]
    along = y * nx - x * ny
    if len(ends) > 1:
        first = ends.index(max(ends))
        ends = [ends[first], max(ends[first - 1], ends[(first + 1) % len(ends)])]
        low, high = push.low, push.high
        for other in pushes:
            if other.x * nx + other.y * ny > PARALLEL:
                low, high = min(low, other.low), max(high, other.high)
        ends = _cut(ends, low - along, high - along, around.turns)
        if push.low > low:
            ends.sort(key=lambda end: -end[1])
        else:
            ends.sort(key=lambda end: end[1])
    return [
        (x + nx * (out := level - radius - deep) - ny * aside, y + ny * out + nx * aside, deep)
        for deep, aside in ends
    ]


def _cut(
    ends: list[tuple[float, float]], low: float, high: float, turns: bool
) -> list[tuple[float, float]]:
    """The ends of the part of a side from `low` to `high`, less one that is in the air."""
    (deep, start), (shallow, end) = ends
    # For a mover that cannot turn, only the depth matters.
    slope = (shallow - deep) / (end - start) if turns and end != start else 0.0
    spots = [
        min(max(each, low), high) for each in ((start, end) if turns or shallow > 0 else [start])
    ]
    cut = [(deep + slope * (spot - start), spot) for spot in spots]
    return [each for each in cut if each[0] >= 0] or cut[:1]
