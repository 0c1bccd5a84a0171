"""Where to start a player in a level that does not say: on safe footing, with room to move."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from snagless_game.formats.masks import Parts, covered, neighbour, span
from snagless_game.level import Block, Thing
from snagless_game.things import THINGS
from snagless_game.tiles import KIND, PLAYER_SIZE, TILE, Cells, Mask, Point, where

PERILS = {name for name, thing in THINGS.items() if thing.perilous}
HEAD_ROOM = 3  # a floor with fewer open cells over it is in a cavity, not a room
INDOORS = 2  # a closed room's floor counts this many times as much as one under the sky


def has_floor_under(place: Point, cells: Cells, parts: Parts = ()) -> bool:
    """Whether a player who is dropped there lands on anything at all."""
    wide = PLAYER_SIZE[0] / TILE
    below = np.s_[max(int(place[1]), 0) :, span(place[0] - wide / 2, wide)]
    return bool(covered(cells, parts, lambda kind: kind.solid or kind.one_way)[below].any())


def clear_spawn(marked: Point, cells: Cells, parts: Parts = (), room_below: bool = False) -> Point:
    """The marked point if the player fits there and lands safely, or else the nearest floor.

    With a room below this one, it is safe to fall out of the bottom.
    """
    danger, footing, standing = _floors(cells, parts)
    taken = covered(cells, parts, lambda kind: kind.solid or kind.harmful)
    (x, y), (height, width) = marked, cells.shape
    wide, tall = PLAYER_SIZE[0] / TILE, PLAYER_SIZE[1] / TILE
    across, down = span(x - wide / 2, wide), span(y - tall / 2, tall)
    below = np.s_[down.start :, across]
    landings = np.flatnonzero((footing[below] | danger[below]).any(axis=1))
    lands = not danger[below][landings[0]].any() if len(landings) else room_below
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
        places = standing & _play_area(~solid, standing)
        steady = neighbour(~where(cells, lambda kind: kind.belt or kind.rise), down=1)
        level_floor = neighbour(standing, right=-1) & neighbour(standing, right=1)
        for wish in (steady, neighbour(free, down=-1), level_floor):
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
    return danger, footing, ~(footing | danger) & neighbour(footing, down=1)


def _play_area(open_cells: Mask, standing: Mask) -> Mask:
    """The connected open space with the most floor, which is never a sealed pocket.

    Floors indoors count for more, so that play starts in a room and not on its roof.
    """
    regions = _regions(open_cells)
    count = int(regions.max()) + 1
    roomy = standing.copy()
    for rise in range(1, HEAD_ROOM):
        roomy[rise:] &= open_cells[:-rise]
    floor, room_floor = (np.bincount(regions[mask], minlength=count) for mask in (standing, roomy))
    room_floor[regions[0]] = 0
    best: Mask = regions == (floor + (INDOORS - 1) * room_floor).argmax()
    return best


def _regions(open_cells: Mask) -> NDArray[np.int32]:
    """A number for each connected open space, and 0 for the other cells."""
    starts = open_cells & ~neighbour(open_cells, right=-1)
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
    return region.take(runs) * open_cells
