"""Lets ladders through floors. Many games let a climber pass, so their maps leave no hole."""

from dataclasses import replace

import numpy as np

from snagless_game.level import Level
from snagless_game.tiles import EMPTY, where


def with_hatches(level: Level) -> Level:
    """The level with a hole wherever a ladder object crosses a floor."""
    hatches = []
    for ladder in (block for block in level.blocks if block.kind.climbable):
        top = max(round(ladder.y), 1)
        columns = range(max(round(ladder.x), 0), min(round(ladder.x + ladder.width), level.width))
        for column in columns:
            shaft = level.cells[top - 1 : max(round(ladder.y + ladder.height), 0), column]
            solid = where(shaft, lambda kind: kind.solid)
            if len(air := np.flatnonzero(~solid)):
                rows = np.flatnonzero(solid[air[0] : air[-1]]) + air[0] + top - 1
                hatches += [(row, column) for row in rows.tolist()]
    if not hatches:
        return level
    cells = level.cells.copy()
    cells[tuple(np.transpose(hatches))] = EMPTY.code
    return replace(level, cells=cells, guesses=(*level.guesses, "ladders pass through floors"))
