"""The colliders that a level would have, without a space to put them in."""

from snagless.geometry.strategies import Strategy, strategy_named
from snagless_game.colliders.layers import TooManyShapesError
from snagless_game.colliders.level_grid import LevelGrid
from snagless_game.colliders.pieces import Collider
from snagless_game.level import MAX_SHAPES, Level, LevelError
from snagless_game.tiles import Cells


def colliders(level: Level, strategy: str) -> list[Collider]:
    """One Collider for each static body."""
    return _merged(level, strategy).colliders()


def count_shapes(level: Level, strategy: str) -> int:
    return _merged(level, strategy).shape_count


def level_grid(level: Level, strategy: Strategy, cells: Cells) -> LevelGrid:
    return LevelGrid(level, strategy, cells, MAX_SHAPES)


def too_many_shapes(level: Level, strategy: str) -> LevelError:
    cause = f"needs more than {MAX_SHAPES:,} collision shapes with --merge {strategy}"
    return LevelError(level.source, cause)


def _merged(level: Level, strategy: str) -> LevelGrid:
    try:
        grid = level_grid(level, strategy_named(strategy), level.cells)
        grid.take_changes()
    except TooManyShapesError:
        raise too_many_shapes(level, strategy) from None
    return grid
