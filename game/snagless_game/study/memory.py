"""How much a process grows to hold a level's terrain, C allocations included.

It is measured in a new process, because an old one reuses what it has freed and does not grow.
"""

import copyreg
import pickle
import subprocess
import sys

import psutil

from snagless_game.level import Level
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import KIND, Kind

ENOUGH = 24 << 20  # bytes; a process grows in steps, so small spaces are built many times over
MOST_COPIES = 2000

# Kinds are compared by identity, so one is sent by its name.
copyreg.pickle(Kind, lambda kind: (_kind_named, (kind.name,)))


def terrain_bytes(level: Level, strategy: str) -> int:
    bare = Level(
        "", "", level.cells, (0, 0), blocks=level.blocks, polygons=level.polygons, rooms=level.rooms
    )
    command, job = [sys.executable, "-P", "-m", __name__], pickle.dumps((bare, strategy))
    return int(subprocess.run(command, input=job, capture_output=True, check=True).stdout)


def _kind_named(name: str) -> Kind:
    return KIND[name]


def _built(level: Level, strategy: str) -> Terrain:
    terrain = Terrain(level)
    terrain.build(strategy)
    return terrain


def _growth_per_copy(level: Level, strategy: str) -> int:
    process, grown = psutil.Process(), 0
    copies: list[Terrain] = []
    before = process.memory_info().rss
    while grown < ENOUGH and len(copies) < MOST_COPIES:
        copies.append(_built(level, strategy))
        grown = process.memory_info().rss - before
    return grown // len(copies)


if __name__ == "__main__":
    print(_growth_per_copy(*pickle.load(sys.stdin.buffer)))
