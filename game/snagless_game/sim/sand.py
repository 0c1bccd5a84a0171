"""Sand stays where the level put it until what held it goes. Then it falls a cell at a time."""

import pymunk

from snagless_game.sim.events import Event
from snagless_game.sim.grid import Cell, centre_of
from snagless_game.sim.roles import FLOORS, MOVERS
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import EMPTY, TILE

TICKS_PER_CELL = 7
CORE = TILE / 2 - 0.5  # px; what merely rests against a cell is not in it


class Sand:
    def __init__(self, terrain: Terrain, events: list[Event]) -> None:
        self._terrain, self._events = terrain, events
        self._loose: set[Cell] = set()
        self._changes_seen = 0

    def step(self, tick: int) -> list[Cell]:
        """Returns the cells that sand has just fallen into."""
        if tick % TICKS_PER_CELL:
            return []
        terrain = self._terrain
        for column, row in terrain.changes[self._changes_seen :]:
            self._loose.add((column, row - 1))
        self._changes_seen = len(terrain.changes)

        loose, self._loose, filled = self._loose, set(), []
        for cell in sorted(loose, reverse=True):
            kind, below = terrain.kind_at(cell), (cell[0], cell[1] + 1)
            if not kind.falls or terrain.kind_at(below) is not EMPTY:
                continue
            if self._holds(below, MOVERS) or self._holds(below, FLOORS):
                self._loose.add(cell)  # it waits, and buries no one
                continue
            terrain.remove(cell)
            if below[1] < terrain.level.height:
                terrain.place(below, kind)
                self._loose.add(below)
                filled.append(below)
            self._events.append(Event("sand_fall", centre_of(below), kind))
        return filled

    def _holds(self, cell: Cell, seen: pymunk.ShapeFilter) -> bool:
        space = self._terrain.space
        core = pymunk.BB.newForCircle(centre_of(cell), CORE)
        probe = pymunk.Poly.create_box_bb(pymunk.Body(body_type=pymunk.Body.STATIC), core)
        probe.cache_bb()
        return any(shape.shapes_collide(probe).points for shape in space.bb_query(core, seen))
