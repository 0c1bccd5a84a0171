"""A standing and a running jump to each side of the cursor, made by the real controller."""

from dataclasses import replace
from itertools import product

import pygame

from snagless_game.controls import TICK_RATE, Controls
from snagless_game.editor.sandbox import Sandbox, Work, advance, around, sector_of
from snagless_game.editor.trace import Trace
from snagless_game.editor.viewport import Viewport
from snagless_game.level import Level
from snagless_game.sim.grid import Cell, centre_of
from snagless_game.sim.mode import Mode
from snagless_game.tiles import EMPTY, KINDS, PLAYER_SIZE, TILE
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
            box = pygame.Rect((0, 0), pygame.Vector2(PLAYER_SIZE) * viewport.zoom)
            box.center = viewport.point_of((trace.points[-1] / TILE).tolist())  # type: ignore[assignment]
            pygame.draw.rect(surface, colour, box, 1)
            trace.draw_marks(surface, viewport)

    def _jump(self, level: Level, cell: Cell) -> Work:
        if not (self._sandbox and self._sandbox.suits(level, Mode())):
            self._sandbox = Sandbox(level, Mode())
            yield
        world, tuning, home = self._sandbox.world, level.tuning, {sector_of(*cell)}
        reach = 1 + int(3 * tuning.rise_time * tuning.run_speed // 16)
        start = replace(level, spawn=(cell[0] + 0.5, cell[1] + 0.5))
        yield from self._sandbox.start(start, loaded := around(home, reach), lively=False)
        for side, running in product((1, -1), (False, True)):
            player = world.player
            world.place(player, centre_of(cell))
            if player.position.get_distance(centre_of(cell)) > 2 * TILE:
                self.jumps = {}
                return
            for _ in range(SETTLING):
                world.step(Controls.NONE)
                yield
                if player.floors:
                    break
            else:
                self.jumps = {}
                return
            player.body.velocity += (side * tuning.run_speed * TILE * running, 0)
            trace, controls = (
                Trace(),
                Controls.JUMP | (Controls.RIGHT if side > 0 else Controls.LEFT),
            )
            for tick in range(LONGEST_JUMP):
                events = world.step(controls)
                if deaths := [event for event in events if event.name == "die"]:
                    trace.marks += deaths
                    break
                trace.note(world, [])
                yield
                if (tick > 2 and player.floors) or sector_of(*player.position / TILE) not in loaded:
                    break
            if trace.ticks:
                self.jumps[side, running] = trace


def _footing(level: Level, column: int, row: int) -> Cell | None:
    """The open cell at the cursor or just above it; lower, if there is a tile to stand on."""

    def is_floor(row: int) -> bool:
        kind = KINDS[level.cells[row, column]] if 0 <= row < level.height else EMPTY
        return kind.solid or kind.one_way

    open_row = next((r for r in range(row, row - REACH, -1) if not is_floor(r)), None)
    if open_row is None:
        return None
    has_blocks = level.blocks or level.polygons  # which the fall from a higher cell will meet
    floors = (r for r in range(open_row, open_row + REACH) if is_floor(r + 1) and not has_blocks)
    return column, next(floors, open_row)
