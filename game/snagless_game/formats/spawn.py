"""Where to start a player in a level that does not say: on safe footing, with room to move."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from snagless_game.level import Block, Polygon, Thing
from snagless_game.tiles import KIND, PLAYER_SIZE, TILE, Cells, Kind, Point, where

Mask = NDArray[np.bool_]
Parts = Sequence[Block | Polygon]

PERILS = ("fire", "beetle", "goal")  # things not to start on
GRAZE = 0.01  # tiles; a shape that reaches no further into a cell leaves it free


def covered(cells: Cells, parts: Parts, test: Callable[[Kind], object]) -> Mask:
    """The cells that any terrain whose kind passes the test reaches into."""
    mask = where(cells, test)
    for part in (part for part in parts if test(part.kind)):
        if isinstance(part, Block):
            mask[_span(part.y, part.height), _span(part.x, part.width)] = True
        else:
            _mark_polygon(mask, part)
    return mask


def clear_spawn(marked: Point, cells: Cells, parts: Parts = ()) -> Point:
    """The marked point if the player fits there and lands safely, or else the nearest floor."""
    danger, footing, standing = _floors(cells, parts)
    taken = covered(cells, parts, lambda kind: kind.solid or kind.harmful)
    (x, y), (height, width) = marked, cells.shape
    wide, tall = PLAYER_SIZE[0] / TILE, PLAYER_SIZE[1] / TILE
    across, down = _span(x - wide / 2, wide), _span(y - tall / 2, tall)
    below = np.s_[down.start :, across]
    landings = np.flatnonzero((footing[below] | danger[below]).any(axis=1))
    lands = len(landings) > 0 and not danger[below][landings[0]].any()
    fits = 0 < x < width and 0 < y < height and not taken[down, across].any()
    if (fits and lands) or not standing.any():
        return marked
    rows, columns = np.ogrid[:height, :width]
    distances = np.where(standing, (columns + 0.5 - x) ** 2 + (rows + 0.5 - y) ** 2, np.inf)
    row, column = divmod(int(distances.argmin()), width)
    return column + 0.5, row + 0.5


def find_spawn(cells: Cells, parts: Parts = (), things: Sequence[Thing] = ()) -> tuple[Point, str]:
    """The centre of the best cell to start in, and a few words on the choice.

    The player is smaller than a cell, so any cell that nothing reaches into will hold it.
    """
    perils = [Block(KIND["lava"], t.x - 0.5, t.y - 0.5, 1, 1) for t in things if t.name in PERILS]
    danger, footing, standing = _floors(cells, [*parts, *perils])
    free = ~(footing | danger)
    if standing.any():
        solid = covered(cells, parts, lambda kind: kind.solid)
        places = standing & _roomiest_region(~solid, standing)
        steady = _neighbour(~where(cells, lambda kind: kind.belt or kind.rise), down=1)
        level_floor = _neighbour(standing, right=-1) & _neighbour(standing, right=1)
        for wish in (steady, _neighbour(free, down=-1), level_floor):
            if (places & wish).any():
                places &= wish
        column = int(places.any(axis=0).argmax())
        row, reason = int(np.flatnonzero(places[:, column])[-1]), "on a floor with room to move"
    elif footing[0].any():
        row, column, reason = -1, int(footing[0].argmax()), "on top of the level"
    else:
        row, column = divmod(int(free.argmax()), free.shape[1])
        reason = "with nothing safe to stand on"
    x, y = column + 0.5, row + 0.5
    return (x, y), f"the player starts at {x}, {y}, {reason}"


def _floors(cells: Cells, parts: Parts) -> tuple[Mask, Mask, Mask]:
    """The cells that harm, those that are safe to stand on, and the free ones just above those."""
    danger = covered(cells, parts, lambda kind: kind.harmful or kind.impales)
    footing = covered(cells, parts, lambda kind: kind.solid or kind.one_way) & ~danger
    return danger, footing, ~(footing | danger) & _neighbour(footing, down=1)


def _neighbour(mask: Mask, *, right: int = 0, down: int = 0) -> Mask:
    """For each cell, the mask's value one step away; False beyond the edge."""
    height, width = mask.shape
    return np.pad(mask, 1)[1 + down : 1 + down + height, 1 + right : 1 + right + width]


def _span(start: float, length: float) -> slice:
    first = math.floor(start + GRAZE)
    return slice(max(first, 0), max(math.ceil(start + length - GRAZE), first + 1, 0))


def _mark_polygon(mask: Mask, polygon: Polygon) -> None:
    """Mark the cells that its edges pass through and, if it is closed, those within."""
    points = polygon.points + polygon.points[: polygon.closed]
    crossings: dict[int, list[float]] = {}
    for (x0, y0), (x1, y1) in pairwise(points):
        top, bottom = sorted((y0, y1))
        for row in range(len(mask))[_span(top, bottom - top)]:
            left, middle, right = x0, x0, x1
            if top < bottom:
                left, middle, right = (
                    x0 + (min(max(y, top), bottom) - y0) * (x1 - x0) / (y1 - y0)
                    for y in (row, row + 0.5, row + 1)
                )
            mask[row, _span(min(left, right), abs(right - left))] = True
            if polygon.closed and top <= row + 0.5 < bottom:
                crossings.setdefault(row, []).append(middle)
    for row, xs in crossings.items():
        xs.sort()
        for enter, leave in zip(xs[::2], xs[1::2], strict=False):
            mask[row, _span(enter, leave - enter)] = True


def _roomiest_region(open_cells: Mask, standing: Mask) -> Mask:
    """The connected open space that has the most floor, so never a sealed pocket."""
    starts = open_cells & ~_neighbour(open_cells, right=-1)
    runs = np.cumsum(starts, dtype=np.int32).reshape(starts.shape)  # each row's runs, numbered
    links = open_cells[:-1] & open_cells[1:] & (starts[:-1] | starts[1:])
    upper, lower = runs[:-1][links], runs[1:][links]
    region = np.arange(runs[-1, -1] + 1, dtype=np.int32)
    # Union-find on all links at once: hang the higher root on the lower, then flatten the trees.
    while len(upper):
        region[np.maximum(upper, lower)] = np.minimum(upper, lower)
        while not np.array_equal(region, roots := region[region]):
            region = roots
        upper, lower = region[upper], region[lower]
        apart = upper != lower
        upper, lower = upper[apart], lower[apart]
    roomiest: Mask = region == np.bincount(region[runs[standing]]).argmax()
    return roomiest.take(runs)
