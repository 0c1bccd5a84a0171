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
Taken = tuple[tuple[int, int, int], ...]  # the cells under a ramp: column, first row, last row
FLOOR, CEILING = 1, -1  # which way a surface faces: the step in rows from it to its ground


class Profile(NamedTuple):
    """The part of a tile's polygon that a floor, or a ceiling, runs along."""

    number: int  # of its layer
    layer: Layer
    bare: Corners  # with air on top of the tile
    covered: Corners  # with another tile on top
    sloped: bool
    area: float


class Step(NamedTuple):
    """One tile of a ridge."""

    row: int
    column: int
    path: Corners  # its part of the surface, in the map's coordinates
    profile: Profile


class Ramp(NamedTuple):
    """One convex polygon that stands for a stretch of a ridge, and the ground under it."""

    number: int  # of the layer of its first slope
    piece: Convex
    taken: Taken


class Ramps:
    """The ramps of one grid."""

    def __init__(self, grid: Grid, count: int, tiles: Mapping[int, tuple[int, Layer]]) -> None:
        """Of `count` tiles, `tiles` holds those with one layer: that layer's number, and itself."""
        self._grid = grid
        # For each ridge: its box, the cells of its slopes, and its ramps.
        self._ridges = {FLOOR: BoxIndex(), CEILING: BoxIndex()}
        substances = {each.substance for _, each in tiles.values() if each.merging is Merging.RAMPS}
        joining = Merging.RAMPS, Merging.AREAS, Merging.ROWS
        self.tiles = {  # those that can be part of a ramp, with their profiles
            tile: _profiles(number, layer)
            for tile, (number, layer) in tiles.items()
            if layer.substance in substances and layer.merging in joining
        }
        self._substances = {tile: tiles[tile][1].substance for tile in self.tiles}
        self._whole = {
            tile: self._substances[tile] for tile in self.tiles if tiles[tile][1].is_whole
        }
        self._is_slope = {facing: np.zeros(count, bool) for facing in (FLOOR, CEILING)}
        for tile, profiles in self.tiles.items():
            for facing, profile in profiles.items():
                self._is_slope[facing][tile] = profile.sloped

    def join(self, window: Piece) -> set[Ramp]:
        """Follow afresh each ridge that touches the window. Return the ramps that came or went."""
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
        x, y, is_slope = max(window[0], 0), max(window[1], 0), self._is_slope[facing]
        rows, columns = is_slope[abs(self._grid[y : window[3], x : window[2]])].nonzero()
        inside = zip((rows + y).tolist(), (columns + x).tolist(), strict=True)
        starts = chain(inside, *(ridge[4] for ridge in old))
        new, seen = [], set[tuple[int, int]]()
        for cell in starts:
            if cell not in seen and is_slope[self._tile_at(*cell)]:
                ridge = self._ridge_through(cell, facing)
                cells = tuple(step[:2] for step in ridge if step.profile.sloped)
                seen.update(cells)
                left, top, right, bottom = box_around((step.column, step.row) for step in ridge)
                box = left, top, right + 1, bottom + 1
                new.append((*box, cells, tuple(self._ramps_of(ridge, facing))))
        self._ridges[facing].toggle(old)
        self._ridges[facing].toggle(new)
        return _ramps_in(new)

    def _mark(self, ramps: set[Ramp], taken: bool) -> None:
        """Mark the cells under these ramps as taken over, or as free again."""
        for column, first, last in chain.from_iterable(ramp.taken for ramp in ramps):
            cells = self._grid[first : last + 1, column]
            cells[:] = -abs(cells) if taken else abs(cells)

    def _ridge_through(self, cell: tuple[int, int], facing: int) -> list[Step]:
        """Follow the surface both ways from a sloped tile."""

        def onwards(step: Step, way: int) -> Iterator[Step]:
            while (beside := self._beside(step, facing, way)) and (
                self._beside(beside, facing, -way) == step  # so it is the same from either end
            ):
                yield (step := beside)

        start = self._step_at(*cell, facing)
        assert start
        return [*reversed(list(onwards(start, -1))), start, *onwards(start, 1)]

    def _beside(self, step: Step, facing: int, way: int) -> Step | None:
        """Return the next tile of the ridge, or with a `way` of -1 the one before."""
        x, y = step.path[-1 if way > 0 else 0]
        column = floor(x) if way == facing else ceil(x) - 1
        for row in {floor(y), ceil(y) - 1}:
            other = (row, column) != step[:2] and self._step_at(row, column, facing)
            if other and other.profile.layer.substance == step.profile.layer.substance:
                first, second = (step.path, other.path)[::way]
                if first[-1] == second[0] and turn(first[-2], second[0], second[1]) >= 0:
                    return other
        return None

    def _step_at(self, row: int, column: int, facing: int) -> Step | None:
        """Return a cell's part of the surface, or None if it has none that a ridge can use."""
        if not (profile := self.tiles.get(self._free_tile_at(row, column, facing), {}).get(facing)):
            return None
        on_top = self._substances.get(self._tile_at(row - facing, column))
        if not (path := profile.covered if on_top == profile.layer.substance else profile.bare):
            return None
        return Step(row, column, tuple([(column + x, row + y) for x, y in path]), profile)

    def _free_tile_at(self, row: int, column: int, facing: int) -> int:
        """Return the tile in a cell. A ceiling sees 0 where a floor's ramp has taken the cell."""
        tile = self._tile_at(row, column)
        return 0 if tile and facing == CEILING and self._grid.item(row, column) < 0 else tile

    def _tile_at(self, row: int, column: int) -> int:
        height, width = self._grid.shape
        return abs(self._grid.item(row, column)) if 0 <= row < height and 0 <= column < width else 0

    def _ramps_of(self, ridge: list[Step], facing: int) -> Iterator[Ramp]:
        """Cut a ridge into the longest stretches that have the ground they need."""
        while any(step.profile.sloped for step in ridge):
            count, filled = len(ridge), self._filled(ridge, facing)
            if not filled:
                count = self._longest(ridge, facing)
                # It is better to end at a corner than part way along a side.
                count = next((n for n in range(count, 0, -1) if _turns_at(ridge, n)), count)
                filled = self._filled(ridge[:count], facing)
            stretch, ridge = ridge[:count], ridge[count:]
            if filled and (slope := next((step for step in stretch if step.profile.sloped), None)):
                yield Ramp(slope.profile.number, convex(filled[0]), filled[1])

    def _longest(self, ridge: list[Step], facing: int) -> int:
        """Return how many tiles from a ridge's start can be filled in, given that not all can."""

        def fails(count: int) -> bool:
            return not self._filled(ridge[:count], facing)

        count = 1
        while 2 * count < len(ridge) and not fails(2 * count):
            count *= 2
        return count + bisect_left(range(count + 1, min(2 * count, len(ridge))), True, key=fails)

    def _filled(self, stretch: list[Step], facing: int) -> tuple[Corners, Taken] | None:
        """Return the polygon under a stretch and the cells that it takes, or None if it would
        cover anything but those cells and the stretch's own tiles."""
        first, last = stretch[0], stretch[-1]
        if len(stretch) == 1:
            cell = first.column, first.row, first.column + 1, first.row + 1
            return stretched(first.profile.layer.parts[0], cell), ()
        deepest = max if facing == FLOOR else min
        base, substance = deepest(step.row for step in stretch), first.profile.layer.substance
        taken, covered = [], sum(step.profile.area for step in stretch)
        for column, steps in groupby(stretch, lambda step: step.column):
            row = deepest(step.row for step in steps)
            for below in range(row + facing, base + facing, facing):
                if self._whole.get(self._free_tile_at(below, column, facing)) != substance:
                    return None
            covered += abs(base - row)
            taken.append((column, min(row, base), max(row, base)))
        left, top, right, bottom = box_around(
            (step.column + x, step.row + y)
            for step in stretch
            for x, y in step.profile.layer.parts[0]
        )
        near, far, low = (left, right, bottom) if facing == FLOOR else (right, left, top)
        path = [point for step in stretch for point in step.path]
        outline = _corners_only(
            [(near, low), (near, first.path[0][1]), *path, (far, last.path[-1][1]), (far, low)]
        )
        return (outline, tuple(taken)) if abs(area(outline) - covered) < 10 * TINY else None


def _ramps_in(ridges: list[Piece]) -> set[Ramp]:
    return {ramp for ridge in ridges for ramp in ridge[5]}


def _profiles(number: int, layer: Layer) -> dict[int, Profile]:
    """Return a tile's profile for each facing. A level tile has both, and a slope just one."""
    [corners], found = layer.parts, {}
    for facing in FLOOR, CEILING:
        seen = sorted(
            (s for s in sides(corners) if (s[1][0] - s[0][0]) * facing > 0), reverse=facing < 0
        )
        clear = [(a, b) for a, b in seen if not a[1] == b[1] == (facing == CEILING)]
        bare, covered = _path(seen), _path(clear)
        if layer.merging is not Merging.RAMPS:
            found[facing] = Profile(number, layer, bare, covered, False, area(corners))
        elif facing == CEILING or any(a[1] != b[1] for a, b in seen):
            return {facing: Profile(number, layer, bare, covered or bare, True, area(corners))}
    return found


def _path(run: Sequence[Corners]) -> Corners:
    """Return the corners along some sides, or none if there is a gap between them."""
    is_unbroken = run and all(a[1] == b[0] for a, b in pairwise(run))
    return (run[0][0], *(end for _, end in run)) if is_unbroken else ()


def _turns_at(ridge: list[Step], index: int) -> bool:
    """True if the surface has a corner just before this tile."""
    before, after = ridge[index - 1].path, ridge[index].path
    return turn(before[-2], after[0], after[1]) > 0


def _corners_only(points: Sequence[tuple[float, float]]) -> Corners:
    """Return a polygon without its repeated points, or those along a straight side."""
    ring = list(dict.fromkeys(points))
    return tuple(
        b for a, (b, c) in zip([ring[-1], *ring], sides(ring), strict=False) if turn(a, b, c)
    )
