"""The time and memory that it takes to build a level's terrain, C allocations included."""

from typing import NamedTuple

import numpy as np
import psutil

from snagless_game.level import Level
from snagless_game.sim.mode import PER_TILE
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import KIND

ENOUGH = 3 << 20  # bytes; a process grows in steps, so a small terrain is built many times over
HUGE = 64 << 20  # bytes; a terrain this large is measured well enough by one build
MOST_COPIES = 200


class BuildCost(NamedTuple):
    build_seconds: float  # of the quickest build
    memory_bytes: int


def build_costs(level: Level, strategies: list[str]) -> dict[str, BuildCost]:
    """Call this in a new process. An old one reuses what it has freed, and so does not grow."""
    kept: list[Terrain] = []  # nothing is freed, or a later build would reuse its memory
    process, costs = psutil.Process(), {}

    def grow(level: Level, strategy: str) -> BuildCost:
        """Build copies until the process has grown by ENOUGH, and return the cost of one."""
        before, grown = process.memory_info().rss, 0
        copies: list[Terrain] = []
        while grown < ENOUGH and len(copies) < MOST_COPIES:
            copies.append(Terrain(level))
            copies[-1].build(strategy)
            grown = process.memory_info().rss - before
        kept.extend(copies)
        return BuildCost(min(copy.build_seconds for copy in copies), grown // len(copies))

    filler = Level("", "", np.full((2, 2), KIND["ground"].code, np.uint8), (0, 0))
    for strategy in reversed(strategies):
        costs[strategy] = grow(level, strategy)
        if costs[strategy].memory_bytes < HUGE:
            grow(filler, PER_TILE)  # uses up the memory that imports and that first try have freed
            costs[strategy] = grow(level, strategy)
    return costs
