"""How much a process grows to hold some colliders in a space, C allocations included.

It is measured in a new process, because an old one reuses what it has freed and does not grow.
"""

import pickle
import subprocess
import sys

import psutil
import pymunk

from snagless_game.colliders import statics
from snagless_game.colliders.pieces import Collider
from snagless_game.tiles import TILE

ENOUGH = 24 << 20  # bytes; a process grows in steps, so small spaces are built many times over
MOST_COPIES = 2000


def bytes_held(colliders: list[Collider]) -> int:
    command = [sys.executable, "-P", "-m", __name__]
    answer = subprocess.run(command, input=pickle.dumps(colliders), capture_output=True, check=True)
    return int(answer.stdout)


def _space_of(colliders: list[Collider]) -> pymunk.Space:
    space = pymunk.Space()
    for collider in statics.scattered(colliders):
        body, shapes = statics.build(collider, TILE)
        space.add(body, *shapes)
    return space


def _growth_per_space(colliders: list[Collider]) -> int:
    process, grown = psutil.Process(), 0
    spaces: list[pymunk.Space] = []
    before = process.memory_info().rss
    while grown < ENOUGH and len(spaces) < MOST_COPIES:
        spaces.append(_space_of(colliders))
        grown = process.memory_info().rss - before
    return grown // len(spaces)


if __name__ == "__main__":
    print(_growth_per_space(pickle.load(sys.stdin.buffer)))
