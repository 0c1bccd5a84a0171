"""Building a level's TileMap, within the limit on shapes."""

from collections.abc import Callable

import numpy as np
import pymunk

from snagless import STRATEGIES, TileMap, merge
from snagless_game.colliders.materials import MATERIALS, off_grid
from snagless_game.colliders.pieces import Collider, colliders_of
from snagless_game.level import Level, LevelError
from snagless_game.limits import MAX_SHAPES
from snagless_game.tiles import EMPTY, KINDS, TILE, Cells, where


def tile_map(
    space: pymunk.Space,
    level: Level,
    cells: Cells,
    strategy: str,
    progress: Callable[[int, int], object] = lambda made, total: None,
) -> TileMap:
    """Build a level's TileMap, or raise LevelError, having made nothing, if it is too large."""

    def within_limit(made: int, total: int) -> None:
        if is_too_many(total):
            raise too_many_shapes(level, strategy)
        progress(made, total)

    if is_far_too_intricate(level, cells, strategy):
        raise too_many_shapes(level, strategy)
    extras = off_grid(level)
    return TileMap(
        space, cells, TILE, MATERIALS, strategy=strategy, off_grid=extras, progress=within_limit
    )


def colliders(level: Level, strategy: str) -> list[Collider]:
    """Return a level's collision shapes as plain data."""
    tiles = tile_map(pymunk.Space(), level, level.cells, strategy)
    found = colliders_of(tiles, tiles.shapes, STRATEGIES[strategy].traces)
    tiles.remove()  # left to itself, pymunk frees many bodies slowly
    return found


class _Counted(Exception):  # noqa: N818 (it is no error)
    """Stops a build, and carries the number of shapes that it would have made."""


def count_shapes(level: Level, strategy: str) -> int:
    """Return how many shapes a level needs, by stopping its build before any is made."""

    def stop(_made: int, total: int) -> None:
        raise _Counted(total)

    try:
        return tile_map(pymunk.Space(), level, level.cells, strategy, stop).counts[0]
    except _Counted as counted:
        return int(counted.args[0])


def is_too_many(shapes: int) -> bool:
    return shapes > MAX_SHAPES


def too_many_shapes(level: Level, strategy: str) -> LevelError:
    cause = f"needs more than {MAX_SHAPES:,} collision shapes with --merge {strategy}"
    return LevelError(level.source, cause)


def is_far_too_intricate(level: Level, cells: Cells, strategy: str) -> bool:
    """True if even a low estimate of the shapes is too many. It is far quicker than a build."""
    way, fewest = STRATEGIES[strategy], 0
    for area in (cells[each] for each in level.areas):
        for kind in (KINDS[code] for code in np.flatnonzero(np.bincount(area.ravel()))):
            if kind is EMPTY:
                continue
            mask = area == kind.code
            if kind.loose or not way.merges:
                fewest += int(np.count_nonzero(mask))
            elif mask.size > MAX_SHAPES and not kind.polygon:
                boxes = len(merge(mask, "rows" if strategy == "rows" else "sweep"))
                fewest += boxes if way.traces else boxes // 2  # ramps and `sizes` may do better
        if way.traces:  # it needs a segment for each wall, and one to join it to the next
            solid = where(area, lambda kind: kind.solid and not kind.polygon)
            walls = np.diff(solid.view(np.int8))
            fewest += 2 * int(np.count_nonzero((walls[1:] != walls[:-1]) & (walls[1:] != 0)))
    return is_too_many(fewest)
