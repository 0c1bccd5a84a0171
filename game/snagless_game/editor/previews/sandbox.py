"""A second World for trying things out, which holds only the part of the level that they need.

Its work is done by generators that yield often, so that it can be spread over frames.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from time import perf_counter

import numpy as np

from snagless_game.editor.document.items import bounds
from snagless_game.formats.text.settings_writer import LevelItem
from snagless_game.level import Block, Level, LiftPath
from snagless_game.rails import lift_paths
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.things import THINGS
from snagless_game.tiles import Point

SECTOR = 16  # tiles along the side of the squares in which the level is loaded
BATCH = 24  # cells assigned between yields
TRACK_THINGS = "lift", "rail"

Sector = tuple[int, int]  # row, column
Work = Iterator[None]


def sector_of(x: float, y: float) -> Sector:
    """The sector that holds a place, which is given in tiles."""
    return int(y // SECTOR), int(x // SECTOR)


def around(sectors: set[Sector], reach: int) -> set[Sector]:
    steps = list(product(range(-reach, reach + 1), repeat=2))
    return {(row + down, column + right) for row, column in sectors for down, right in steps}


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

    def start(self, level: Level, sectors: set[Sector], has_movers: bool = True) -> Work:
        """Start afresh with these sectors of the level. Movers are crates, beetles and lifts."""
        terrain = self.world.terrain
        self._loaded |= sectors
        for sector in sorted(self._loaded):
            top, left = sector[0] * SECTOR, sector[1] * SECTOR
            square = np.s_[max(top, 0) : max(top + SECTOR, 0), max(left, 0) : max(left + SECTOR, 0)]
            wanted = level.cells[square] * (sector in sectors)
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
            return any(left <= x <= right and top <= y <= bottom for y, x in sectors)

        near, things = list[LevelItem](), []
        for item in (*level.blocks, *(lift_paths(level) if has_movers else ())):
            if reaches(bounds(item)[:2], bounds(item)[2:]):
                near.append(item)
            yield
        for thing in level.things:
            is_wanted = thing.name not in TRACK_THINGS and (
                has_movers or not THINGS[thing.name].moves
            )
            if is_wanted and sector_of(thing.x, thing.y) in sectors:
                things.append(thing)
            yield
        part = replace(
            self.world.level,
            cells=terrain.cells.copy(),
            spawn=level.spawn,
            things=tuple(things),
            blocks=tuple(item for item in near if isinstance(item, Block)),
            polygons=tuple(polygon for polygon in level.polygons if reaches(*polygon.points)),
            lifts=tuple(item for item in near if isinstance(item, LiftPath)),
            tuning=level.tuning,
        )
        yield
        terrain.adopt(part)
        yield
        if not terrain.overflow:
            self.world.restart(part)
        yield
