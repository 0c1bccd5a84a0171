"""A standing and a running jump to each side of the cursor, made by the real controller."""

from collections.abc import Generator
from dataclasses import replace
from itertools import product

import pygame

from snagless_game.controls import TICK_RATE, Controls
from snagless_game.editor.previews.sandbox import (
    SECTOR,
    Sandbox,
    Sector,
    Work,
    advance,
    around,
    sector_of,
)
from snagless_game.editor.previews.trace import Trace
from snagless_game.editor.viewport import Viewport
from snagless_game.level import Level
from snagless_game.sim.grid import Cell, centre_of
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.tiles import PLAYER_SIZE, TILE, kind_at
from snagless_game.view import palette

REACH = 4  # cells above or below the cursor in which a floor is looked for
SETTLING = TICK_RATE // 2  # ticks in which the player must find that floor
LONGEST_JUMP = 3 * TICK_RATE  # ticks
STANDING, RUNNING = palette.WHITE, palette.GEM


class Arcs:
    def __init__(self) -> None:
        self.jumps: dict[tuple[int, bool], Trace] = {}  # by side, and whether it has a run-up
        self._work: Work | None = None
        self._sandbox: Sandbox | None = None
        self._cell: Cell | None = None
        self._level: Level | None = None

    @property
    def is_busy(self) -> bool:
        return self._work is not None

    def update(self, level: Level, cursor: Cell | None, seconds: float) -> None:
        """Work for about that long."""
        cell = cursor and _footing(level, *cursor)
        if cell != self._cell:
            self._cell, self._level, self.jumps, self._work = cell, None, {}, None
        if cell and level is not self._level and not self._work:
            self._level, self._work = level, self._jump(level, cell)
        if self._work and not advance(self._work, seconds):
            self._work = None

    def draw(self, surface: pygame.Surface, viewport: Viewport) -> None:
        """Each is the path of the player's centre, with the player's outline where it lands."""
        for (_, running), trace in self.jumps.items():
            colour = RUNNING if running else STANDING
            trace.draw(surface, viewport, colour)
            if not trace.count("die"):
                size = pygame.Vector2(PLAYER_SIZE) * viewport.zoom
                corner = viewport.point_of((trace.points[-1] / TILE).tolist()) - size / 2
                pygame.draw.rect(surface, colour, (corner, size), 1)

    def _jump(self, level: Level, cell: Cell) -> Work:
        if not (self._sandbox and self._sandbox.suits(level, Mode())):
            self._sandbox = Sandbox(level, Mode())
            yield
        world, tuning = self._sandbox.world, level.tuning
        farthest = 3 * tuning.rise_time * tuning.run_speed  # tiles, more or less
        loaded = around({sector_of(*cell)}, 1 + int(farthest // SECTOR))
        start = replace(level, spawn=(cell[0] + 0.5, cell[1] + 0.5))
        yield from self._sandbox.start(start, loaded, lively=False)
        for side, running in product((1, -1), (False, True)):
            if not (yield from _stand(world, cell)):
                self.jumps = {}
                return
            world.player.body.velocity += (side * tuning.run_speed * TILE * running, 0)
            self.jumps[side, running] = yield from _leap(world, side, loaded)


def _stand(world: World, cell: Cell) -> Generator[None, None, bool]:
    """Drop the player from a cell. False if there is no room there, or no floor close below."""
    world.place(world.player, centre_of(cell))
    is_there = world.player.position.get_distance(centre_of(cell)) < 2 * TILE
    for _ in range(SETTLING * is_there):
        if any(event.name == "die" for event in world.step(Controls.NONE)):
            break
        if world.player.floors:
            return True
        yield
    return False


def _leap(world: World, side: int, loaded: set[Sector]) -> Generator[None, None, Trace]:
    player, trace = world.player, Trace()
    for tick in range(LONGEST_JUMP):
        events = world.step(Controls.JUMP | (Controls.RIGHT if side > 0 else Controls.LEFT))
        deaths = [event for event in events if event.name == "die"]
        trace.note(deaths[0].position if deaths else player.position, deaths)
        if (
            deaths
            or (tick > 2 and player.floors)
            or sector_of(*player.position / TILE) not in loaded
        ):
            break
        yield
    return trace


def _footing(level: Level, column: int, row: int) -> Cell | None:
    """The open cell at the cursor or just above it; lower, if there is a tile to stand on."""

    def is_floor(row: int) -> bool:
        kind = kind_at(level.cells, column, row)
        return kind.solid or kind.one_way

    open_row = next((r for r in range(row, row - REACH, -1) if not is_floor(r)), None)
    if open_row is None:
        return None
    has_blocks = level.blocks or level.polygons  # which the fall from a higher cell will meet
    floors = (r for r in range(open_row, open_row + REACH) if is_floor(r + 1) and not has_blocks)
    return column, next(floors, open_row)
