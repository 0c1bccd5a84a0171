"""Boxes to push. The engine alone moves them, so that hundreds cost little and can sleep."""

from math import inf

import pymunk
from pymunk import Vec2d

from snagless import guard
from snagless_game.colliders.roles import Role, mark
from snagless_game.controls import TICK
from snagless_game.sim.grid import cell_at, standing_at
from snagless_game.sim.mover import Mover
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import TILE, Cell, Integers, Point

FALL_SPEED = 320.0  # px/s
SLID = 0.01  # px: a crate that is this far to one side of its home has been pushed
VISITS_PER_TICK = 32  # if there are more crates than this, they take turns


class Crate(Mover):
    width = height = 14

    def __init__(self, place: Point, space: pymunk.Space) -> None:
        self.place = place  # in tiles, as the level gives it
        self.home = standing_at(place, self.height)
        self._space, self.body = space, pymunk.Body(mass=1, moment=inf)
        self.body.position = self.home
        self.shape = pymunk.Poly.create_box(self.body, (self.width, self.height))
        self.shape.friction = 1.0  # the engine multiplies it by the floor's
        mark(self.shape, Role.CRATE)
        space.add(self.body, self.shape)

    @property
    def previous(self) -> Vec2d:
        return self.position if self.body.is_sleeping else self.position - self.velocity * TICK

    def update_guard(self, is_on: bool) -> None:
        """Guard it once it has slid sideways. Until then it meets no seam, and need cost nothing.

        The guard is called for every contact of a guarded shape's type, so that type is its own.
        """
        if is_on and not self.guard and abs(self.position.x - self.home[0]) > SLID:
            self.shape.collision_type = int(Role.CRATE | Role.GUARDED)
            self.guard = guard(self._space, self.shape)
        elif self.guard and not is_on:
            self.guard.remove()
            self.guard, self.shape.collision_type = None, int(Role.CRATE)

    def leave(self, space: pymunk.Space) -> None:
        space.remove(self.shape, self.body)


class Crates(list[Crate]):
    """A level's crates."""

    def __init__(self, terrain: Terrain) -> None:
        super().__init__(Crate(place, terrain.space) for place in terrain.level.places("crate"))
        self._turn = 0  # the index of the next crate to visit
        # A tall pile needs more passes than pymunk's ten, or it sways and is slow to sleep.
        terrain.space.iterations = 10 + len(self) // 40

        # A crate that stands squarely on a plain tile starts asleep, and so costs nothing. It has
        # no contacts through which the engine could wake it, so `_wake` watches that tile.
        self._asleep_on: dict[Cell, Crate] = {}
        for crate in self:
            x, feet = crate.position.x, crate.feet
            floor = terrain.kind_at(cell := cell_at(x, feet + 1))
            is_centred = abs(x % TILE - TILE / 2) < 1 and abs(feet - cell[0] * TILE) < 1
            if is_centred and floor.solid and not (floor.belt or floor.rise):
                crate.body.sleep()
                self._asleep_on[cell] = crate
        terrain.subscribe(self._wake)

    def step(self, guarded: bool) -> list[Crate]:
        """Guard the next few crates and limit their fall. Return those of them that move."""
        if self._turn >= len(self):
            self._turn = 0
        moving = []
        for crate in self[self._turn : self._turn + VISITS_PER_TICK]:
            if not crate.body.is_sleeping:
                crate.update_guard(guarded)
                vx, vy = crate.velocity
                if vy > FALL_SPEED:
                    crate.body.velocity = vx, FALL_SPEED
                if abs(vx) + abs(vy) > 1:
                    moving.append(crate)
        self._turn += VISITS_PER_TICK
        return moving

    def _wake(self, rows: Integers, columns: Integers) -> None:
        for cell in self._asleep_on.keys() & zip(rows.tolist(), columns.tolist(), strict=True):
            self._asleep_on.pop(cell).body.activate()
