"""A second World for trying things out, which holds only the part of the level that they need.

Its work is done by generators that yield often, so that it can be spread over frames.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from time import perf_counter

import numpy as np

from snagless_game.editor.document.items import bounds
from snagless_game.level import Level
from snagless_game.rails import lift_paths
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.things import THINGS
from snagless_game.tiles import Point

SECTOR = 16  # tiles along the side of the squares in which the level is loaded
BATCH = 24  # cells assigned between yields
TRACK_THINGS = "lift", "rail"

Sector = tuple[int, int]  # column, row
Work = Iterator[None]


def sector_of(x: float, y: float) -> Sector:
    """Of a place in tiles."""
    return int(x // SECTOR), int(y // SECTOR)


def around(sectors: set[Sector], reach: int) -> set[Sector]:
    steps = list(product(range(-reach, reach + 1), repeat=2))
    return {(x + right, y + down) for x, y in sectors for right, down in steps}


def advance(work: Work, seconds: float) -> bool:
    """Do some of the work, for about this long. False once there is none left."""
    deadline = perf_counter() + seconds
    return any(perf_counter() >= deadline for _ in work)


class Sandbox:
    def __init__(self, level: Level, mode: Mode) -> None:
        self.world = World(
            Level(level.id, level.name, np.zeros_like(level.cells), (0.5, 0.5)), mode
        )
        self._loaded: set[Sector] = set()

    def suits(self, level: Level, mode: Mode) -> bool:
        return (level.cells.shape, mode) == (self.world.level.cells.shape, self.world.mode)

    def start(self, level: Level, sectors: set[Sector], lively: bool = True) -> Work:
        """Start afresh with these sectors of the level. If not `lively`, nothing else moves."""
        terrain = self.world.terrain
        self._loaded |= sectors
        for x, y in sorted(self._loaded):
            top, left = y * SECTOR, x * SECTOR
            square = np.s_[max(top, 0) : max(top + SECTOR, 0), max(left, 0) : max(left + SECTOR, 0)]
            wanted = level.cells[square] * ((x, y) in sectors)
            rows, columns = np.nonzero(terrain.cells[square] != wanted)
            for first in range(0, len(rows), BATCH):
                down, right = rows[first : first + BATCH], columns[first : first + BATCH]
                terrain[top + down, left + right] = wanted[down, right]
                yield
            yield
        self._loaded = set(sectors)

        def reaches(*corners: Point) -> bool:
            (left, right), (top, bottom) = (
                (min(axis) // SECTOR, max(axis) // SECTOR) for axis in zip(*corners, strict=True)
            )
            return any(left <= x <= right and top <= y <= bottom for x, y in sectors)

        blocks, lifts = [], []
        for block in level.blocks:
            blocks += [block] * reaches(bounds(block)[:2], bounds(block)[2:])
            yield
        for lift in lift_paths(level) if lively else ():
            lifts += [lift] * reaches(bounds(lift)[:2], bounds(lift)[2:])
            yield
        things = []
        for thing in level.things:
            is_wanted = thing.name not in TRACK_THINGS and lively >= THINGS[thing.name].moves
            things += [thing] * (is_wanted and sector_of(thing.x, thing.y) in sectors)
            yield
        part = replace(
            self.world.level,
            cells=terrain.cells.copy(),
            spawn=level.spawn,
            things=tuple(things),
            blocks=tuple(blocks),
            polygons=tuple(polygon for polygon in level.polygons if reaches(*polygon.points)),
            lifts=tuple(lifts),
            tuning=level.tuning,
        )
        yield
        terrain.adopt(part)
        yield
        if not terrain.overflow:
            self.world.restart(part)
        yield
