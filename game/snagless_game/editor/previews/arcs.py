"""A standing and a running jump to each side of the cursor, made by the real controller."""

from collections.abc import Generator
from dataclasses import replace
from itertools import product

import pygame
from pymunk import Vec2d

from snagless_game.app.viewport import Viewport
from snagless_game.controls import TICK_RATE, Controls
from snagless_game.editor.previews.sandbox import Sandbox, Steps, advance
from snagless_game.editor.previews.trace import Trace
from snagless_game.level import Level
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.things import THINGS
from snagless_game.tiles import PLAYER_SIZE, TILE, Cell, Point, kind_at
from snagless_game.view import palette
from snagless_game.view.areas import area_of

REACH = 4  # cells above or below the cursor in which a floor is looked for
SETTLING = TICK_RATE // 2  # ticks in which the player must find that floor
LONGEST_JUMP = 3 * TICK_RATE  # ticks
STANDING, RUNNING = palette.WHITE, palette.GEM


class Arcs:
    def __init__(self) -> None:
        self.jumps: dict[tuple[int, bool], Trace] = {}  # by side, and whether it has a run-up
        self._work: Steps | None = None
        self._sandbox = Sandbox()
        self._start: Point | None = None
        self._level: Level | None = None

    @property
    def is_busy(self) -> bool:
        return self._work is not None

    def update(self, level: Level, cursor: Cell | None, seconds: float) -> None:
        """Go on working out the jumps, for about that many seconds."""
        start = cursor and _start_near(level, *cursor)
        if start != self._start:
            self._start, self._level, self.jumps, self._work = start, None, {}, None
        if start and level is not self._level and not self._work:
            self._level, self._work = level, self._jump(level, start)
        if self._work and not advance(self._work, seconds):
            self._work = None

    def draw(self, surface: pygame.Surface, viewport: Viewport) -> None:
        """Draw the path of the player's centre in each jump, and their outline where it lands."""
        for (_, running), trace in self.jumps.items():
            colour = RUNNING if running else STANDING
            trace.draw_line(surface, viewport, colour)
            trace.draw_marks(surface, viewport)
            if not trace.count("die"):
                size = pygame.Vector2(PLAYER_SIZE) * viewport.zoom
                corner = viewport.point_of((trace.points[-1] / TILE).tolist()) - size / 2
                pygame.draw.rect(surface, colour, (corner, size), 1)

    def _jump(self, level: Level, start: Point) -> Steps:
        tuning = level.tuning
        farthest = 3 * tuning.rise_time * tuning.run_speed + tuning.jump_height  # tiles, at most
        area = area_of([start], (farthest + REACH) * TILE)
        still = tuple(thing for thing in level.things if not THINGS[thing.name].moves)
        level = replace(level, spawn=start, things=still, lifts=())
        yield from self._sandbox.start(level, Mode(), area)
        world = self._sandbox.world
        for side, running in product((1, -1), (False, True)):
            if not (yield from _stand(world, Vec2d(*start) * TILE)):
                self.jumps = {}
                return
            world.player.body.velocity += (side * tuning.run_speed * TILE * running, 0)
            self.jumps[side, running] = yield from _leap(world, side, area)


def _stand(world: World, position: Vec2d) -> Generator[None, None, bool]:
    """Drop the player from here. False if there is no room, or no floor close below."""
    world.place(world.player, position)
    if world.player.position.get_distance(position) >= 2 * TILE:
        return False
    for _ in range(SETTLING):
        if any(event.name == "die" for event in world.step(Controls.NONE)):
            break
        if world.player.floors:
            return True
        yield
    return False


def _leap(world: World, side: int, area: pygame.Rect) -> Generator[None, None, Trace]:
    """Jump to one side, until the player lands, dies or leaves the loaded area."""
    player, trace = world.player, Trace()
    for tick in range(LONGEST_JUMP):
        events = world.step(Controls.JUMP | (Controls.RIGHT if side > 0 else Controls.LEFT))
        deaths = [event for event in events if event.name == "die"]
        trace.note(deaths[0].position if deaths else player.position, deaths)
        if deaths or (tick > 2 and player.floors) or not area.collidepoint(player.position):
            break
        yield
    return trace


def _start_near(level: Level, row: int, column: int) -> Point | None:
    """Where to drop the player: just over the floor that is under the cursor, or around it."""

    def is_floor(row: int) -> bool:
        kind = kind_at(level.cells, row, column)
        return kind.solid or kind.one_way

    open_row = next((r for r in range(row, row - REACH, -1) if not is_floor(r)), None)
    if open_row is None:
        return None
    has_blocks = level.blocks or level.polygons  # not in the grid, so the fall must find them
    floors = (r for r in range(open_row, open_row + REACH) if is_floor(r + 1) and not has_blocks)
    return column + 0.5, next(floors, open_row) + 0.5
