"""The time and memory that it takes to build a level's terrain, C allocations included.

They are measured in a new process, because an old one reuses what it has freed and does not grow.
"""

import copyreg
import pickle
import subprocess
import sys

import numpy as np
import psutil

from snagless_game.level import Level
from snagless_game.sim.mode import PER_TILE
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import KIND, Kind

Costs = dict[str, tuple[float, int]]  # for each strategy, its quickest build in seconds, and bytes

ENOUGH = 3 << 20  # bytes; a process grows in steps, so a small terrain is built many times over
HUGE = 64 << 20  # bytes, beside which spare memory does not matter, and one build will do
MOST_COPIES = 200

# Kinds are compared by identity, so one is sent by its name.
copyreg.pickle(Kind, lambda kind: (_kind_named, (kind.name,)))


def build_costs(level: Level, strategies: list[str]) -> Costs:
    bare = Level(
        "", "", level.cells, (0, 0), blocks=level.blocks, polygons=level.polygons, rooms=level.rooms
    )
    command, job = [sys.executable, "-P", "-m", __name__], pickle.dumps((bare, strategies))
    answer = subprocess.run(command, input=job, capture_output=True, check=True)
    costs: Costs = pickle.loads(answer.stdout)
    return costs


def _kind_named(name: str) -> Kind:
    return KIND[name]


def _measure(level: Level, strategies: list[str]) -> Costs:
    kept: list[Terrain] = []  # nothing is freed, or a later build would reuse its memory
    process, costs = psutil.Process(), {}

    def grow(level: Level, strategy: str) -> tuple[float, int]:
        """Build copies until the process has grown by ENOUGH, and give the cost of one."""
        before, copies, grown = process.memory_info().rss, list[Terrain](), 0
        while grown < ENOUGH and len(copies) < MOST_COPIES:
            copies.append(Terrain(level))
            copies[-1].build(strategy)
            grown = process.memory_info().rss - before
        kept.extend(copies)
        return min(copy.build_seconds for copy in copies), grown // len(copies)

    ballast = Level("", "", np.full((2, 2), KIND["ground"].code, np.uint8), (0, 0))
    for strategy in reversed(strategies):
        costs[strategy] = grow(level, strategy)
        if costs[strategy][1] < HUGE:  # use up what imports and that round left to spare
            grow(ballast, PER_TILE)
            costs[strategy] = grow(level, strategy)
    return costs


if __name__ == "__main__":
    pickle.dump(_measure(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
