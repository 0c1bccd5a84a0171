"""Joining sloped tiles into ramps and hills, each of them one convex polygon.

A long polygon laid over a flight of slopes is not enough: the ground under it is a staircase whose
corners still reach the surface, and each is a seam. So a ramp takes over the ground beneath it.

1. From a sloped tile, follow the surface both ways for as long as it is convex: up the slope, over
   the crest, along the level top and down the other side. That is a ridge.
2. Fill it in, down to its lowest tile. Where the ground for that is missing, start a new polygon.

A ceiling is the same, upside down. The grid holds a tile's number in each cell, negated where a
ramp has taken the cell over.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, groupby, pairwise
from math import ceil, floor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from snagless.geometry.box_index import BoxIndex
from snagless.geometry.layers import Layer, Merging
from snagless.geometry.masks import holding
from snagless.geometry.pieces import (
    TINY,
    Convex,
    Corners,
    Piece,
    area,
    box_around,
    cells_around,
    convex,
    grown,
    sides,
    stretched,
    turn,
)

Grid = NDArray[np.signedinteger]
FLOOR, CEILING = 1, -1  # also the way in x that such a surface runs, and the way in y to its ground


class Profile(NamedTuple):
    """A tile's outline as seen from above, or from below."""

    number: int  # of its layer
    layer: Layer
    bare: Corners
    covered: Corners  # what shows when the next cell holds a tile too
    sloped: bool


class Step(NamedTuple):
    """One tile of a ridge."""

    row: int
    column: int
    path: Corners  # its part of the surface, in the map's coordinates
    profile: Profile

    @property
    def box(self) -> Piece:
        return self.column, self.row, self.column + 1, self.row + 1


class Ramp(NamedTuple):
    number: int  # of the layer of its first slope
    piece: Convex
    taken: tuple[tuple[int, int, int], ...]  # the cells under it: column, first row, last row


class Ramps:
    def __init__(self, grid: Grid, tiles: Mapping[int, tuple[int, Layer]]) -> None:
        """`tiles` gives, for each tile that has just one layer, that layer and its number."""
        self._grid = grid
        # For each ridge: its box, the cells of its slopes, and its ramps.
        self._ridges = {FLOOR: BoxIndex(), CEILING: BoxIndex()}
        substances = {each.substance for _, each in tiles.values() if each.merging is Merging.RAMPS}
        joining = Merging.RAMPS, Merging.AREAS, Merging.ROWS
        self.tiles = {
            tile: _profiles(number, layer)
            for tile, (number, layer) in tiles.items()
            if layer.substance in substances and layer.merging in joining
        }
        self._substances = {tile: tiles[tile][1].substance for tile in self.tiles}
        self._whole = {
            tile: self._substances[tile] for tile in self.tiles if tiles[tile][1].is_whole
        }
        self._slopes = {
            facing: [t for t, each in self.tiles.items() if facing in each and each[facing].sloped]
            for facing in (FLOOR, CEILING)
        }

    def join(self, window: Piece) -> set[Ramp]:
        """Follow afresh each ridge that touches the window. Returns the ramps that came or went."""
        old_floors = self._ridges[FLOOR].touching(window)
        floors = self._follow(FLOOR, window, old_floors)
        changed = _ramps_in(old_floors) ^ floors
        # Ceilings make do with the ground that floors leave, so they depend on those that changed.
        window = cells_around([window, *(grown(ramp.piece, 1) for ramp in changed)])
        old_ceilings = self._ridges[CEILING].touching(window)
        self._mark(_ramps_in(old_floors + old_ceilings), taken=False)
        self._mark(floors, taken=True)
        ceilings = self._follow(CEILING, window, old_ceilings)
        self._mark(ceilings, taken=True)
        return changed | (_ramps_in(old_ceilings) ^ ceilings)

    def _follow(self, facing: int, window: Piece, old: list[Piece]) -> set[Ramp]:
        """Replace the old ridges with those that pass through their slopes, or the window's."""
        left, top, slopes = max(window[0], 0), max(window[1], 0), self._slopes[facing]
        if not slopes:
            return set()
        inside = np.argwhere(holding(abs(self._grid[top : window[3], left : window[2]]), slopes))
        starts = chain(map(tuple, (inside + (top, left)).tolist()), *(ridge[4] for ridge in old))
        new, seen = [], set[tuple[int, int]]()
        for cell in starts:
            if cell not in seen and self._tile_at(*cell) in slopes:
                ridge = self._ridge_through(cell, facing)
                cells = tuple(step[:2] for step in ridge if step.profile.sloped)
                seen.update(cells)
                box = cells_around(step.box for step in ridge)
                new.append((*box, cells, tuple(self._ramps_of(ridge, facing))))
        self._ridges[facing].toggle(old)
        self._ridges[facing].toggle(new)
        return _ramps_in(new)

    def _mark(self, ramps: set[Ramp], taken: bool) -> None:
        for column, first, last in chain.from_iterable(ramp.taken for ramp in ramps):
            cells = self._grid[first : last + 1, column]
            cells[:] = -abs(cells) if taken else abs(cells)

    def _ridge_through(self, cell: tuple[int, int], facing: int) -> list[Step]:
        def onwards(step: Step, way: int) -> Iterator[Step]:
            while (beside := self._beside(step, facing, way)) and (
                self._beside(beside, facing, -way) == step  # so it is the same from either end
            ):
                yield (step := beside)

        start = self._step_at(*cell, facing)
        assert start
        return [*reversed(list(onwards(start, -1))), start, *onwards(start, 1)]

    def _beside(self, step: Step, facing: int, way: int) -> Step | None:
        """The next tile of the ridge, or with a `way` of -1 the one before."""
        x, y = step.path[-1 if way > 0 else 0]
        for row in {floor(y), ceil(y) - 1}:
            column = floor(x) if way == facing else ceil(x) - 1
            other = (row, column) != step[:2] and self._step_at(row, column, facing)
            if other and other.profile.layer.substance == step.profile.layer.substance:
                first, second = (step.path, other.path)[::way]
                if first[-1] == second[0] and turn(first[-2], second[0], second[1]) >= 0:
                    return other
        return None

    def _step_at(self, row: int, column: int, facing: int) -> Step | None:
        if not (profile := self.tiles.get(self._free_tile_at(row, column, facing), {}).get(facing)):
            return None
        is_covered = self._substances.get(self._tile_at(row - facing, column))
        path = profile.covered if is_covered == profile.layer.substance else profile.bare
        placed = tuple((column + x, row + y) for x, y in path)
        return Step(row, column, placed, profile) if path else None

    def _free_tile_at(self, row: int, column: int, facing: int) -> int:
        """The tile in a cell, or 0 if it is wanted for a ceiling and a floor has taken it."""
        tile = self._tile_at(row, column)
        return 0 if tile and facing == CEILING and self._grid.item(row, column) < 0 else tile

    def _tile_at(self, row: int, column: int) -> int:
        height, width = self._grid.shape
        return abs(self._grid.item(row, column)) if 0 <= row < height and 0 <= column < width else 0

    def _ramps_of(self, ridge: list[Step], facing: int) -> Iterator[Ramp]:
        """Cut a ridge into the longest stretches that have the ground they need."""
        while any(step.profile.sloped for step in ridge):
            count = self._longest(ridge, facing)
            corners = [n for n in range(1, min(count + 1, len(ridge))) if _turns_at(ridge, n)]
            if count < len(ridge) and corners:  # rather end at a corner than part way along a side
                count = corners[-1]
            stretch, ridge = ridge[:count], ridge[count:]
            if slope := next((step for step in stretch if step.profile.sloped), None):
                outline, taken = self._filled(stretch, facing) or ((), ())
                yield Ramp(slope.profile.number, convex(outline), taken)

    def _longest(self, ridge: list[Step], facing: int) -> int:
        """How many tiles from its start can be filled in as one. It searches by doubling."""

        def fails(count: int) -> bool:
            return not self._filled(ridge[:count], facing)

        count = 1
        while count < len(ridge) and not fails(more := min(2 * count, len(ridge))):
            count = more
        return count + bisect_left(range(count + 1, min(2 * count, len(ridge))), True, key=fails)

    def _filled(
        self, stretch: list[Step], facing: int
    ) -> tuple[Corners, tuple[tuple[int, int, int], ...]] | None:
        """The polygon under a stretch and the cells that it takes, if the ground is all there."""
        tiles = [stretched(step.profile.layer.parts[0], step.box) for step in stretch]
        if len(tiles) == 1:
            return tiles[0], ()
        deepest = max if facing == FLOOR else min
        base, substance = deepest(step.row for step in stretch), stretch[0].profile.layer.substance
        taken, filled = [], sum(map(area, tiles))
        for column, steps in groupby(stretch, lambda step: step.column):
            row = deepest(step.row for step in steps)
            for below in range(row + facing, base + facing, facing):
                if self._whole.get(self._free_tile_at(below, column, facing)) != substance:
                    return None
            filled += abs(base - row)
            taken.append((column, min(row, base), max(row, base)))
        left, top, right, bottom = box_around(chain(*tiles))
        near, far, low = (left, right, bottom) if facing == FLOOR else (right, left, top)
        path = [point for step in stretch for point in step.path]
        outline = _corners_only(
            [(near, low), (near, path[0][1]), *path, (far, path[-1][1]), (far, low)]
        )
        return (outline, tuple(taken)) if abs(area(outline) - filled) < 10 * TINY else None


def _ramps_in(ridges: list[Piece]) -> set[Ramp]:
    return {ramp for ridge in ridges for ramp in ridge[5]}


def _profiles(number: int, layer: Layer) -> dict[int, Profile]:
    """A level tile can be part of a floor or a ceiling. A slope is part of just one."""
    [corners], found = layer.parts, {}
    for facing in FLOOR, CEILING:
        seen = sorted(
            (s for s in sides(corners) if (s[1][0] - s[0][0]) * facing > 0), reverse=facing < 0
        )
        clear = [(a, b) for a, b in seen if not a[1] == b[1] == (facing == CEILING)]
        bare, covered = _path(seen), _path(clear)
        if layer.merging is not Merging.RAMPS:
            found[facing] = Profile(number, layer, bare, covered, False)
        elif facing == CEILING or any(a[1] != b[1] for a, b in seen):
            return {facing: Profile(number, layer, bare, covered or bare, True)}
    return found


def _path(run: Sequence[Corners]) -> Corners:
    """The corners along some sides, or none if there is a gap between them."""
    is_unbroken = run and all(a[1] == b[0] for a, b in pairwise(run))
    return (run[0][0], *(end for _, end in run)) if is_unbroken else ()


def _turns_at(ridge: list[Step], index: int) -> bool:
    before, after = ridge[index - 1].path, ridge[index].path
    return turn(before[-2], after[0], after[1]) > 0


def _corners_only(points: Sequence[tuple[float, float]]) -> Corners:
    ring = list(dict.fromkeys(points))
    return tuple(
        b for a, (b, c) in zip([ring[-1], *ring], sides(ring), strict=False) if turn(a, b, c)
    )
