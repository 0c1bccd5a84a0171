"""Drawn collision shapes as terrain: whole cells where they can be, blocks or polygons if not."""

import math
from itertools import groupby

import numpy as np

from snagless_game.artwork import Flips, Pair
from snagless_game.formats.maps.names import GROUND, words
from snagless_game.formats.maps.raw_map import Item, Outline, bounds, box, flipped, placed
from snagless_game.formats.text.reader import LIFT_SPEEDS, LIFT_WIDTHS
from snagless_game.level import LIFT_SPEED, Block, LiftPath, Polygon
from snagless_game.tiles import KIND, KINDS, Kind, Point

SLACK = 0.04  # tiles by which a hand-drawn corner may miss its cell's edge; under a pixel for us
GAP = 0.5  # tiles between the ends of a line that was meant to be a loop
LINE_THICKNESS = 0.25  # tiles, given to a one-way platform that was drawn as a level line
_DIGITS = 6  # rounding away what turning and scaling add

_SQUARE = frozenset(box((1, 1)).points)
_SLOPES = {_SQUARE - {(0, 0) if kind.rise > 0 else (1, 0)}: kind for kind in KINDS if kind.rise}


def shape(kind: Kind, outline: Outline) -> Block | Polygon | None:
    """An outline in tiles as terrain; None for a mere point."""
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


def tile_outlines(kind: Kind, item: Item, cell: Pair) -> tuple[Kind, list[Outline]]:
    """The kind that fills the tile's cell, and no outlines; or its outlines, with the cell as 1."""
    drawn = item.outlines or _slope_by_heights(item, cell)
    if kind.rise and not drawn:  # turned over, it may hang from a ceiling
        triangle = Outline(((0, 1), (1, 1), (1, 0) if kind.rise > 0 else (0, 0)))
        drawn = (placed(flipped(triangle, item.flips, (1, 1)), (0, 0), scale=cell),)
        kind = KIND[GROUND]
    kind = mirrored(kind, item.flips)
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


def mirrored(kind: Kind, flips: Flips) -> Kind:
    """What a slope, a belt or spikes become when their picture is flipped."""
    across = -1 if flips & Flips.HORIZONTAL else 1
    if kind.impales:
        x, y = kind.points[::-1] if flips & Flips.DIAGONAL else kind.points
        points = x * across, -y if flips & Flips.VERTICAL else y
        return next(other for other in KINDS if other.impales and other.points == points)
    if kind.rise or kind.belt:
        return next(
            k for k in KINDS if (k.rise, k.belt) == (kind.rise * across, kind.belt * across)
        )
    return kind


def lift_path(item: Item, corner: Point, cell: Pair) -> LiftPath:
    """An object as a lift. `corner` is where its layer's top left is, in tiles."""
    points, loop = placed(item.route, corner, scale=(1 / cell[0], 1 / cell[1]))
    left, _, right, _ = item.bounds
    width = float(np.clip((right - left) / cell[0] or LiftPath.width, *LIFT_WIDTHS))
    speed = float(np.clip(item.speed / cell[0], *LIFT_SPEEDS)) if item.speed else LIFT_SPEED
    return LiftPath(points, width, speed, loop=loop)


def _snap(share: float) -> float:
    return round(share) if abs(share - round(share)) <= SLACK else share


def _slope_by_heights(item: Item, cell: Pair) -> tuple[Outline, ...]:
    """A slope given by two properties: how many pixels down its left and right ends are."""
    width, height = cell
    drops = {
        side: int(str(value))
        for key, value in item.properties.items()
        for side in ("left", "right")
        if {"slope", side} <= set(words(key)) and str(value).isdecimal() and len(str(value)) < 6
    }
    if len(drops) < 2:
        return ()
    left, right = (
        height if drops[side] >= height - 1 else drops[side] for side in ("left", "right")
    )
    outline = Outline(((0, left), (width, right), (width, height), (0, height)))
    return (flipped(outline, item.flips, cell),)
