"""Sand stays where the level put it until the tile under it goes. Then it falls, cell by cell.

A column falls as one, so that only its two ends change however tall it is.
"""

from math import ceil

import numpy as np
import pymunk

from snagless_game.colliders.roles import FLOORS, MOVERS
from snagless_game.sim.events import Event
from snagless_game.sim.grid import centre_of
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import EMPTY, KINDS, TILE, Cell, Integers, where

TICKS_PER_CELL = 7
COLUMNS_PER_TICK = 16  # a wider collapse is spread over several ticks
CORE = TILE / 2 - 0.5  # px from a cell's centre; a body that only rests against it is further
IN_THE_WAY = pymunk.ShapeFilter(mask=FLOORS.mask | MOVERS.mask)


class Sand:
    def __init__(self, terrain: Terrain, events: list[Event]) -> None:
        self._terrain, self._events = terrain, events
        self.loose: set[Cell] = set()  # the lowest cell of each column that may be about to fall
        self._due: list[Cell] = []
        terrain.subscribe(self._loosen)

    def step(self, tick: int) -> list[Cell]:
        """Let loose sand fall, from left to right, and return the cells that it has filled."""
        if tick % TICKS_PER_CELL == 0:
            self._due, self.loose = sorted(self.loose, key=lambda cell: cell[::-1]), set()
        ticks_left = TICKS_PER_CELL - tick % TICKS_PER_CELL
        count = max(COLUMNS_PER_TICK, ceil(len(self._due) / ticks_left))
        due, self._due = self._due[:count], self._due[count:]
        changes: dict[Cell, int] = {}
        cells, filled = self._terrain.cells, []
        for foot in due:
            (row, column), kind = foot, self._terrain.kind_at(foot)
            below = row + 1, column
            if not kind.falls or self._terrain.kind_at(below) is not EMPTY:
                continue
            if self._is_occupied(below):
                self.loose.add(foot)  # it waits, and buries no one
            else:
                code = cells[row, column]
                others = cells[row::-1, column] != code
                height = int(others.argmax()) or len(others)
                changes[row + 1 - height, column] = EMPTY.code
                if self._terrain.level.holds(column, row + 1):
                    changes[below] = code
                    filled.append(below)
                self.loose.add(below if below in changes else foot)
                self._events.append(Event("sand_fall", centre_of(below), KINDS[code]))
        if changes:
            rows, columns = np.array(list(changes)).T
            self._terrain[rows, columns] = list(changes.values())
        return filled

    def _loosen(self, rows: Integers, columns: Integers) -> None:
        """Note the sand above any of these cells that is now empty."""
        cells = self._terrain.cells
        above = where(cells[rows - 1, columns], lambda kind: kind.falls) & (rows > 0)
        above &= cells[rows, columns] == EMPTY.code
        self.loose.update(zip((rows[above] - 1).tolist(), columns[above].tolist(), strict=True))

    def _is_occupied(self, cell: Cell) -> bool:
        space, core = self._terrain.space, pymunk.BB.newForCircle(centre_of(cell), CORE)
        if not (near := space.bb_query(core, IN_THE_WAY)):
            return False
        body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
        return any(
            hit.shape in near for hit in space.shape_query(pymunk.Poly.create_box_bb(body, core))
        )
