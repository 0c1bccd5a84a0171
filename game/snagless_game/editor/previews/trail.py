"""The last run's path over the level. After each edit its buttons are played again."""

from collections.abc import Callable
from dataclasses import dataclass, field

import pygame
from pymunk import Vec2d

from snagless_game.app.viewport import Viewport
from snagless_game.controls import TICK_RATE, Controls
from snagless_game.editor.previews.sandbox import Sandbox, Steps, advance
from snagless_game.editor.previews.trace import Trace
from snagless_game.level import Level
from snagless_game.sim.events import Event
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.tiles import TILE, Point
from snagless_game.tuning import Tuning
from snagless_game.view import palette
from snagless_game.view.areas import area_of

LONGEST_RUN = 5 * 60 * TICK_RATE  # ticks; then a new run begins
LINGER = 10 * TICK_RATE  # ticks played again after the last button: a fall, or a ride
PATIENCE = 30  # frames for which a replay goes on although the level has changed again
REACH = 16 * TILE  # px around the player that must be loaded
FAINT = 72, 124, 156


@dataclass
class Run:
    """A stretch of play, with all that is needed to play it again."""

    level: Level
    mode: Mode
    tuning: Tuning
    test_start: Point | None  # px; where a death returns the player to, in a play test
    start: Point | None  # px; None is the spawn, wherever that is moved to
    velocity: Vec2d
    held: list[Controls] = field(default_factory=list)
    trace: Trace = field(default_factory=Trace)


class LastRun:
    """Records play. A run ends at any change that is not a button, such as a switch."""

    def __init__(self) -> None:
        self.run: Run | None = None  # the latest in which a button was pressed
        self._current: Run | None = None
        self._expected: object = None  # the world's state after the last recorded tick

    def step(self, world: World, controls: Controls) -> list[Event]:
        """Step the world, and record the tick."""
        player, run = world.player, self._current
        if not run or self._expected != _state(world) or len(run.held) == LONGEST_RUN:
            from_spawn = (player.position / TILE).get_distance(world.level.spawn) < 0.5
            start = None if from_spawn and not world.tick else player.position
            rules = world.level, world.mode, player.tuning, world.test_start
            self._current = run = Run(*rules, start, player.velocity)
        events = world.step(controls)
        run.held.append(controls)
        run.trace.note(player.position, events)
        self._expected = _state(world)
        if controls:
            self.run = run
        return events


class Trail:
    """`trace` is from the last replay that finished. It is faint while another is under way."""

    def __init__(self, run: Run) -> None:
        self.run, self.trace, self._new_trace = run, run.trace, Trace()
        self.played: tuple[Level, Mode] | None = None  # what the latest replay was begun with
        self._sandbox, self._frames = Sandbox(), 0
        self._work: Steps | None = None
        corners = run.trace.points.min(axis=0) / TILE, run.trace.points.max(axis=0) / TILE
        self._area = area_of(corners, 2 * REACH)

    @property
    def is_busy(self) -> bool:
        return self._work is not None

    def move(self, moved: Callable[[Point], Point]) -> None:
        """Follow the terrain, which a resize or an outside save has moved."""
        run = self.run
        run.start = run.start and moved(run.start)
        run.test_start = run.test_start and moved(run.test_start)
        self.trace, self._work, self.played = Trace(), None, None

    def update(self, level: Level, mode: Mode, seconds: float) -> None:
        """Go on playing the run again, for about that many seconds."""
        self._frames += 1
        if (level, mode) != self.played and (not self._work or self._frames > PATIENCE):
            self.played, self._work, self._frames = (level, mode), self._replay(level, mode), 0
        if self._work and not advance(self._work, seconds):
            self._work = None

    def draw(self, surface: pygame.Surface, viewport: Viewport) -> None:
        if self.is_busy:
            self.trace.draw_line(surface, viewport, FAINT)
        trace = self._new_trace if self.is_busy else self.trace
        trace.draw_line(surface, viewport, palette.COOL)
        trace.draw_marks(surface, viewport)

    def _replay(self, level: Level, mode: Mode) -> Steps:
        run, self._new_trace = self.run, Trace()
        yield from self._sandbox.start(level, mode, self._area)
        world = self._sandbox.world
        if world.terrain.overflow:
            return
        world.test_start = run.test_start
        if run.start:
            world.place(world.player, run.start, run.velocity)
        last_press = next(tick for tick in reversed(range(len(run.held))) if run.held[tick])
        for controls in run.held[: last_press + LINGER]:
            needed = area_of([world.player.position / TILE], REACH)
            if not self._area.contains(needed):  # load more, and begin again
                self._area.union_ip(needed.inflate(4 * REACH, 4 * REACH))
                yield from self._replay(level, mode)
                return
            events = world.step(controls)
            self._new_trace.note(world.player.position, events)
            yield
        self.trace = self._new_trace


def _state(world: World) -> object:
    return world.tick, world.level, world.mode, world.player.tuning, world.player.position
