"""What is worked out behind the painting, a little in each frame: problems, arcs and trail."""

from dataclasses import replace

import pygame
from pymunk import Vec2d

from snagless_game.editor.panels.marks import draw_problems
from snagless_game.editor.previews.arcs import Arcs
from snagless_game.editor.previews.sandbox import TRACK_THINGS, Work, advance
from snagless_game.editor.previews.trail import Run, Trail
from snagless_game.editor.workspace import Workspace
from snagless_game.level import Level
from snagless_game.problems import Problem, problems
from snagless_game.sim.grid import Cell
from snagless_game.sim.mode import Mode
from snagless_game.view.nearby import Box, Nearby, box_around

SLICE = 0.0035  # seconds of each frame
REST = 0.1  # seconds for which the cursor must keep to a cell before its jumps are shown
BATCH = 100  # things checked at a time
NO_SPAWN = "there is no spawn, so play starts on whichever floor seems safe"


class Previews:
    def __init__(self, space: Workspace) -> None:
        self._space = space
        self.trail: Trail | None = None
        self.arcs = Arcs()
        self.problems: list[Problem] = []
        self._marks, self._visits = Nearby(self.problems, _box), 0
        self._checked: Level | None = None
        self._checking: Work | None = None
        self._cursor: Cell | None = None
        self._rested = 0.0

    @property
    def is_busy(self) -> bool:
        return bool(self._checking or self.arcs.is_busy or (self.trail and self.trail.is_busy))

    def follow(self, run: Run | None, played: Level) -> None:
        """Take the game's last run. `played` is the level that the draft now stands for."""
        if run and not (self.trail and self.trail.run is run):
            self.trail = Trail(run)
            if run.level is played:
                self.trail.accept(self._space.draft.level())

    def shift(self, px: Vec2d) -> None:
        if self.trail:
            self.trail.shift(px)

    def aim(self, cursor: Cell | None, seconds: float) -> None:
        self._rested = self._rested + seconds if cursor == self._cursor else 0
        self._cursor = cursor

    def visit_next_problem(self) -> str:
        """Bring it into view, and return its words."""
        if not self.problems:
            return "No problems are known"
        x, y, text = self.problems[self._visits % len(self.problems)]
        self._visits += 1
        self._space.viewport.look_at((x, y))
        return f"At {int(x)}, {int(y)}: {text}"

    def update(self, mode: Mode, shown: set[str]) -> None:
        level = self._space.draft.level()
        if level is not self._checked and not self._checking:
            self._checked, self._checking = level, self._check(level)
        if self._checking and not advance(self._checking, SLICE / 8):
            self._checking = None
        is_aimed = "jumps" in shown and self._rested >= REST
        self.arcs.update(level, self._cursor if is_aimed else None, SLICE)
        if self.trail and "trail" in shown and not self.arcs.is_busy:
            self.trail.update(level, mode, SLICE)

    def draw(self, surface: pygame.Surface, shown: set[str]) -> None:
        viewport = self._space.viewport
        if self.trail and "trail" in shown:
            self.trail.draw(surface, viewport)
        self.arcs.draw(surface, viewport)
        near = self._marks.within(*viewport.view.topleft, *viewport.view.bottomright)
        draw_problems(surface, viewport, near, self._space.point)

    def _check(self, level: Level) -> Work:
        """Only lifts and rails depend on one another, so other things are checked in batches."""
        found = [] if self._space.draft.has_spawn else [Problem(*level.spawn, NO_SPAWN)]
        bare, tracks = replace(level, blocks=(), lights=(), lifts=()), []
        for first in range(0, len(level.things), BATCH):
            batch = level.things[first : first + BATCH]
            tracks += [thing for thing in batch if thing.name in TRACK_THINGS]
            others = tuple(thing for thing in batch if thing.name not in TRACK_THINGS)
            found += problems(replace(bare, things=others))
            yield
        found += problems(replace(level, things=tuple(tracks)))
        self.problems, self._marks = found, Nearby(found, _box)


def _box(problem: Problem) -> Box:
    return box_around(problem.x, problem.y, 8)
