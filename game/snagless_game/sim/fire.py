"""Fire: the hearths that a level places, the flames that the player throws, and burning wood.

Tiles that catch together spread and burn out together, so each such batch is one array.
"""

from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pymunk import Vec2d

from snagless_game.colliders.roles import OBSTACLES
from snagless_game.controls import TICK, Controls
from snagless_game.sim.events import Event, EventName
from snagless_game.sim.grid import cells_under, centre_of
from snagless_game.sim.player import Player
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import EMPTY, TILE, Cell, Integers, distinct, where

SPREAD_TICKS = 42  # 2.9 tiles a second: a runner keeps well ahead of it
SCALD_TICKS = 54  # a tile burns for this long before it hurts
BURN_TICKS = 170
SPREADS_PER_TICK = 2000
BURN_OUTS_PER_TICK = 48  # each takes a body out of the space; the rest of a wildfire waits
EVENTS_AT_ONCE = 16  # only the tiles nearest to the player get sounds and sparks
FLAME_GRAVITY = 520.0  # px/s/s
FLAME_SPLASH = 5.0  # px around where a flame lands
THROWS = {Controls.UP: (60, -290), Controls.DOWN: (40, 60), Controls.NONE: (190, -120)}  # px/s
AROUND = np.array([(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1)])
NO_CELLS = np.empty((0, 2), np.intp)

Batch = tuple[int, Integers]  # the tick on which some cells caught fire, and those cells


@dataclass(eq=False)
class Flame:
    position: Vec2d
    previous: Vec2d
    velocity: Vec2d


class Fire:
    def __init__(self, terrain: Terrain, player: Player, events: list[Event]) -> None:
        self._terrain, self._player, self._events = terrain, player, events
        self.hearths: set[Cell] = {(int(y), int(x)) for x, y in terrain.level.places("fire")}
        self.flames: list[Flame] = []
        self._now = 1  # in ticks
        # The tick on which each cell caught fire, or 0 if it is not burning.
        self._caught_at: NDArray[np.uint32] = np.zeros(terrain.cells.shape, np.uint32)
        self._to_spread: deque[Batch] = deque()
        self._to_burn_out: deque[Batch] = deque()
        terrain.subscribe(self._forget)
        self.ignite(_around(sorted(self.hearths)))

    def burning_in(self, left: int, top: int, right: int, bottom: int) -> Integers:
        """Return (row, column, age in ticks) for each burning cell in an area, given in tiles."""
        if not self._to_burn_out:
            return np.empty((0, 3), np.intp)
        left, top, right, bottom = (max(0, side) for side in (left, top, right, bottom))
        caught_at = self._caught_at[top:bottom, left:right]
        rows, columns = np.nonzero(caught_at)
        ages = np.minimum(self._now - caught_at[rows, columns], BURN_TICKS - 1)
        return np.column_stack([rows + top, columns + left, ages])

    def throw(self) -> None:
        """Throw the player's flame: up or down while that button is held, or else ahead."""
        player = self._player
        ahead, down = next(speed for aim, speed in THROWS.items() if aim in player.held)
        velocity = Vec2d(player.facing * ahead + player.velocity.x / 2, down)
        self.flames.append(Flame(player.position, player.position, velocity))
        player.has_flame = False
        self._events.append(Event("throw", player.position))

    def step(self) -> None:
        self.flames = [flame for flame in self.flames if self._flies_on(flame)]
        self._now += 1
        if len(cells := self._due(self._to_spread, SPREAD_TICKS, SPREADS_PER_TICK)):
            self.ignite(_around(cells))
        if len(cells := self._due(self._to_burn_out, BURN_TICKS, BURN_OUTS_PER_TICK)):
            self._announce("burn_out", cells)
            self._terrain[cells[:, 0], cells[:, 1]] = EMPTY.code

    def ignite(self, cells: ArrayLike) -> None:
        """Set light to whichever of these cells can burn."""
        rows, columns = self._inside(cells).T
        fresh = self._caught_at[rows, columns] == 0
        fresh &= where(self._terrain.cells[rows, columns], lambda kind: kind.burns)
        if fresh.any():
            rows, columns = distinct(rows[fresh], columns[fresh])
            self._caught_at[rows, columns] = self._now
            x, y = self._player.position / TILE
            nearest_first = np.argsort((columns - x) ** 2 + (rows - y) ** 2, kind="stable")
            caught = np.column_stack([rows, columns])[nearest_first]
            self._to_spread.append((self._now, caught))
            self._to_burn_out.append((self._now, caught))
            self._announce("ignite", caught)

    def smother(self, sand: list[Cell]) -> None:
        """Put out the hearths that fallen sand has filled, and the burning wood beside it."""
        out = sorted(self.hearths.intersection(sand))
        self.hearths.difference_update(out)
        if sand and self._to_burn_out:
            rows, columns = self._inside(_around(sand)).T
            lit = self._caught_at[rows, columns] > 0
            out += dict.fromkeys(zip(rows[lit].tolist(), columns[lit].tolist(), strict=True))
            self._forget(rows, columns)
        self._events += [Event("smother", centre_of(cell)) for cell in out[:EVENTS_AT_ONCE]]

    def hurts(self) -> bool:
        """Return True if the player is in a hearth, or touches wood that is well alight."""
        player = self._player
        if self.hearths and not self.hearths.isdisjoint(cells_under(player.position, 1, 3)):
            return True
        if not self._to_burn_out:
            return False
        touched = cells_under(player.position, player.width / 2 + 0.5, player.height / 2 + 0.5)
        (top, left), (bottom, right) = touched[0], touched[-1]
        return bool((self.burning_in(left, top, right + 1, bottom + 1)[:, 2] > SCALD_TICKS).any())

    def _due(self, queue: deque[Batch], age: int, most: int) -> Integers:
        """Take from a queue up to `most` cells that have burnt for `age` ticks and still burn."""
        due = NO_CELLS
        while queue and self._now - queue[0][0] >= age and len(due) < most:
            caught_at, cells = queue.popleft()
            cells, rest = np.split(cells, [most - len(due)])
            if len(rest):
                queue.appendleft((caught_at, rest))
            still = self._caught_at[cells[:, 0], cells[:, 1]] == caught_at
            due = np.concatenate([due, cells[still]])
        return due

    def _flies_on(self, flame: Flame) -> bool:
        """Move a thrown flame, and return False once it has hit something or left the level."""
        flame.velocity += 0, FLAME_GRAVITY * TICK
        flame.previous, flame.position = flame.position, flame.position + flame.velocity * TICK
        hit = self._terrain.space.segment_query_first(flame.previous, flame.position, 0, OBSTACLES)
        if hit:
            self.ignite(cells_under(hit.point, FLAME_SPLASH, FLAME_SPLASH))
            self._events.append(Event("fizzle", hit.point))
        return not hit and flame.position.y < self._terrain.level.height * TILE

    def _inside(self, cells: ArrayLike) -> Integers:
        cells = np.asarray(cells, np.intp).reshape(-1, 2)
        (rows, columns), (height, width) = cells.T, self._caught_at.shape
        inside = (columns >= 0) & (columns < width) & (rows >= 0) & (rows < height)
        return cells.compress(inside, axis=0)

    def _forget(self, rows: Integers, columns: Integers) -> None:
        self._caught_at[rows, columns] = 0

    def _announce(self, name: EventName, cells: Integers) -> None:
        for row, column in cells[:EVENTS_AT_ONCE].tolist():
            kind = self._terrain.kind_at((row, column)) if name == "burn_out" else None
            self._events.append(Event(name, centre_of((row, column)), kind))


def _around(cells: ArrayLike) -> Integers:
    """Return each cell and its eight neighbours."""
    around: Integers = np.asarray(cells, np.intp).reshape(-1, 1, 2) + AROUND
    return around
