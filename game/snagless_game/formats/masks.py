"""Which cells terrain reaches into, and what lies beside each."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from snagless_game.level import Block, Polygon
from snagless_game.tiles import Cells, Kind, Mask, Point, where

Parts = Sequence[Block | Polygon]

GRAZE = 0.01  # tiles; a shape that reaches no further into a cell leaves it free


def neighbour(mask: Mask, *, right: int = 0, down: int = 0) -> Mask:
    """For each cell, the value one step away. It is False beyond the edge."""
    height, width = mask.shape
    return np.pad(mask, 1)[1 + down : 1 + down + height, 1 + right : 1 + right + width]


def covered(cells: Cells, parts: Parts, test: Callable[[Kind], object]) -> Mask:
    """The cells reached by any terrain whose kind passes the test."""
    mask = where(cells, test)
    for part in (part for part in parts if test(part.kind)):
        if isinstance(part, Block):
            mask[span(part.y, part.height), span(part.x, part.width)] = True
        else:
            mark_polygon(mask, part.points, part.closed)
    return mask


def span(start: float, length: float) -> slice:
    """The rows or columns that a length reaches into."""
    first = math.floor(start + GRAZE)
    return slice(max(first, 0), max(math.ceil(start + length - GRAZE), first + 1, 0))


def mark_polygon(mask: Mask, corners: tuple[Point, ...], closed: bool) -> None:
    """Mark the cells that its edges pass through and, if it is closed, those within."""
    points = corners + corners[:closed]
    crossings: dict[int, list[float]] = {}
    for (x0, y0), (x1, y1) in pairwise(points):
        top, bottom = sorted((y0, y1))
        for row in range(len(mask))[span(top, bottom - top)]:
            left, middle, right = x0, x0, x1
            if top < bottom:
                left, middle, right = (
                    x0 + (min(max(y, top), bottom) - y0) * (x1 - x0) / (y1 - y0)
                    for y in (row, row + 0.5, row + 1)
                )
            mask[row, span(min(left, right), abs(right - left))] = True
            if closed and top <= row + 0.5 < bottom:
                crossings.setdefault(row, []).append(middle)
    for row, xs in crossings.items():
        xs.sort()
        for enter, leave in zip(xs[::2], xs[1::2], strict=False):
            mask[row, span(enter, leave - enter)] = True
