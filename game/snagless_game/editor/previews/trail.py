"""The last run's path over the level. After each edit its buttons are played again."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field

import pygame
from pymunk import Vec2d

from snagless_game.app.viewport import Viewport
from snagless_game.controls import TICK_RATE, Controls
from snagless_game.editor.previews.sandbox import Sandbox, Work, advance, around, sector_of
from snagless_game.editor.previews.trace import Trace
from snagless_game.level import Level
from snagless_game.sim.events import Event
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.tiles import TILE, Point
from snagless_game.tuning import Tuning
from snagless_game.view import palette

LONGEST_RUN = 5 * 60 * TICK_RATE  # ticks; then a new run begins
LINGER = 10 * TICK_RATE  # ticks played again after the last button: a fall, or a ride
PATIENCE = 30  # frames for which a replay goes on although the level has changed again


@dataclass
class Run:
    level: Level
    mode: Mode
    tuning: Tuning
    test_start: Point | None  # px; as in World
    start: Point | None  # px; None is the spawn, wherever that is moved to
    velocity: Vec2d
    held: list[Controls] = field(default_factory=list)
    trace: Trace = field(default_factory=Trace)


class LastRun:
    """Records play. A run ends at any change that is not a button, such as a switch."""

    def __init__(self) -> None:
        self.run: Run | None = None  # the latest in which a button was pressed
        self._current: Run | None = None
        self._expected: object = None

    def step(self, world: World, controls: Controls) -> list[Event]:
        """Step the world, and take note."""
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
    def __init__(self, run: Run) -> None:
        self.run, self.trace = run, run.trace
        self._work: Work | None = None
        self._sandbox: Sandbox | None = None
        self._played: tuple[Level, Mode] | None = None  # what the trace shows
        self._age = 0
        self._visited = {sector_of(x, y) for x, y in (run.trace.points[::8] / TILE).tolist()}

    @property
    def is_busy(self) -> bool:
        return self._work is not None

    def move(self, moved: Callable[[Point], Point]) -> None:
        """Follow the terrain, which a resize or an outside save has moved."""
        run = self.run
        run.start = run.start and moved(run.start)
        run.test_start = run.test_start and moved(run.test_start)
        self.trace, self._work, self._played = Trace(), None, None

    def accept(self, level: Level) -> None:
        """This level plays just as the run's own did, so the run need not be played again."""
        self._played = level, self.run.mode

    def update(self, level: Level, mode: Mode, seconds: float) -> None:
        """Go on playing the run again, for about that many seconds."""
        self._age += 1
        if (level, mode) != self._played and (not self._work or self._age > PATIENCE):
            self._played, self._work, self._age = (level, mode), self._replay(level, mode), 0
        if self._work and not advance(self._work, seconds):
            self._work = None

    def draw(self, surface: pygame.Surface, viewport: Viewport) -> None:
        self.trace.draw(surface, viewport, palette.COOL)

    def _replay(self, level: Level, mode: Mode) -> Work:
        if not (self._sandbox and self._sandbox.suits(level, mode)):
            self._sandbox = Sandbox(level, mode)
            yield
        run, world = self.run, self._sandbox.world
        self._visited.add(sector_of(*level.spawn))
        if self.trace is run.trace:  # play may still add to that one
            self.trace = deepcopy(run.trace)
        while True:
            yield from self._sandbox.start(level, around(self._visited, 2))
            if world.terrain.overflow:
                return
            world.test_start = run.test_start
            if run.start:
                world.place(world.player, run.start, run.velocity)
            safe = around(self._visited, 1)
            self.trace.rewind()
            for controls in _until_idle(run.held):
                events = world.step(controls)
                self.trace.note(world.player.position, events)
                yield
                if (here := sector_of(*world.player.position / TILE)) not in safe:
                    self._visited.add(here)  # it has strayed: load more, and begin again
                    break
            else:
                self.trace.end()
                return


def _until_idle(held: list[Controls]) -> list[Controls]:
    pressed = next(tick for tick in range(len(held), 0, -1) if held[tick - 1])
    return held[: pressed + LINGER]


def _state(world: World) -> object:
    return world.tick, world.level, world.mode, world.player.tuning, world.player.position
