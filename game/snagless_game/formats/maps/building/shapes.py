"""Drawn collision shapes as terrain: whole cells where they can be, blocks or polygons if not."""

import math
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from snagless_game.artwork import Flips, Pair
from snagless_game.formats.maps.names import GROUND
from snagless_game.formats.maps.raw_map import Feature, Outline, bounds, box, placed
from snagless_game.formats.text.reader import LIFT_SPEEDS, LIFT_WIDTHS
from snagless_game.level import LIFT_SPEED, Block, LiftPath, Polygon
from snagless_game.tiles import KIND, KINDS, Kind, Point, mirrored

SLACK = 0.04  # tiles by which a hand-drawn corner may miss its cell's edge
GAP = 0.5  # tiles between the ends of a line that was meant to be a loop
LINE_THICKNESS = 0.25  # tiles, given to a one-way platform that was drawn as a level line
_DIGITS = 6  # kept of each coordinate, which drops the error of turning and scaling

_SQUARE = frozenset(box((1, 1)).points)
_SLOPES = {frozenset(kind.polygon): kind for kind in KINDS if kind.polygon}


def shape(kind: Kind, outline: Outline) -> Block | Polygon | None:
    """The block or polygon that an outline makes, or None if it is only a point."""
    points = [(round(x, _DIGITS), round(y, _DIGITS)) for x, y in outline.points]
    closed = outline.closed or (len(points) > 3 and math.dist(points[0], points[-1]) <= GAP)
    points = [point for point, _ in groupby(points)]
    if closed and points[0] == points[-1]:
        points.pop()
    if len(points) < 2:
        return None
    left, top, right, bottom = bounds(points)
    if kind.one_way and top == bottom:
        return Block(kind, left, top, right - left, LINE_THICKNESS)
    sides = zip(points, points[1:] + points[:1], strict=True)
    upright = len(set(points)) == len(points) == 4 and all(
        a[0] == b[0] or a[1] == b[1] for a, b in sides
    )
    if closed and upright and left < right and top < bottom:
        return Block(kind, left, top, right - left, bottom - top)
    return Polygon(kind, tuple(points), closed and len(points) > 2)


def tile_outlines(kind: Kind, drawn: Sequence[Outline], cell: Pair) -> tuple[Kind, list[Outline]]:
    """A tile's collision shapes, in fractions of its cell; none if a kind of tile has its shape."""
    outlines = [
        Outline(tuple((_snap(x / cell[0]), _snap(y / cell[1])) for x, y in points), closed)
        for points, closed in drawn
        if len(set(points)) > 1
    ]
    if not outlines or kind.climbable:
        return kind, []
    if kind.one_way:  # only the top edge matters
        left, top, right, _ = bounds(point for outline in outlines for point in outline.points)
        whole = (left, top, right) == (0, 0, 1)
        return kind, [] if whole else [Outline(((left, top), (right, top)), closed=False)]
    for points, closed in outlines:
        corners = frozenset(points)
        if closed or points[0] == points[-1]:
            if corners == _SQUARE:
                return kind, []
            if corners in _SLOPES and len(outlines) == 1 and kind.name == GROUND:
                return _SLOPES[corners], []
    return kind, outlines


def as_drawn(name: str, flips: Flips) -> Kind:
    """The kind of that name, facing the way that its picture does."""
    ways = Flips.HORIZONTAL, Flips.VERTICAL, Flips.DIAGONAL
    return mirrored(KIND[name], *(way in flips for way in ways))


def lift_path(feature: Feature, corner: Point, cell: Pair) -> LiftPath:
    """An object as a lift. `corner` is where its layer's top left is, in tiles."""
    points, loop = placed(feature.route, corner, scale=(1 / cell[0], 1 / cell[1]))
    left, _, right, _ = feature.bounds
    width = float(np.clip((right - left) / cell[0] or LiftPath.width, *LIFT_WIDTHS))
    speed = float(np.clip(feature.speed / cell[0], *LIFT_SPEEDS)) if feature.speed else LIFT_SPEED
    return LiftPath(points, width, speed, loop=loop)


def _snap(share: float) -> float:
    return round(share) if abs(share - round(share)) <= SLACK else share
