"""Works out the problems, the jumps and the trail, a little in each frame."""

from dataclasses import replace
from functools import partial

import pygame

from snagless_game.editor.panels.marks import draw_problems
from snagless_game.editor.previews.arcs import Arcs
from snagless_game.editor.previews.sandbox import TRACK_THINGS, Work, advance
from snagless_game.editor.previews.trail import Run, Trail
from snagless_game.editor.tools.cells import Cell
from snagless_game.editor.workspace import Workspace
from snagless_game.level import Level
from snagless_game.problems import Problem, problems
from snagless_game.sim.mode import Mode
from snagless_game.sim.reload import moved_position
from snagless_game.view.areas import Nearby, area_of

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
        self._marks = Nearby[Problem](lambda problem: area_of([problem[:2]], 8))
        self._visits = 0
        self._checked: Level | None = None
        self._checking: Work | None = None
        self._cursor: Cell | None = None
        self._rested = 0.0

    @property
    def is_busy(self) -> bool:
        return bool(self._checking or self.arcs.is_busy or (self.trail and self.trail.is_busy))

    @property
    def shown_trail(self) -> Trail | None:
        return self.trail if "trail" in self._space.shown else None

    def follow(self, run: Run | None, played: Level) -> None:
        """Take the game's last run. `played` is the level that the game has now."""
        if run and not (self.trail and self.trail.run is run):
            self.trail, level = Trail(run), self._space.draft.level()
            if run.level is not played:
                self.trail.move(partial(moved_position, run.level, level))
            elif run.tuning == level.tuning:
                self.trail.accept(level)

    def aim(self, cursor: Cell | None, seconds: float) -> None:
        self._rested = self._rested + seconds if cursor == self._cursor else 0
        self._cursor = cursor

    def visit_next_problem(self) -> str:
        """Bring the next problem into view, and return its words."""
        if not self.problems:
            return "No problems are known"
        x, y, text = self.problems[self._visits % len(self.problems)]
        self._visits += 1
        self._space.viewport.look_at((x, y))
        return f"At {int(x)}, {int(y)}: {text}"

    def update(self, mode: Mode) -> None:
        level = self._space.draft.level()
        if level is not self._checked and not self._checking:
            self._checked, self._checking = level, self._check(level)
        if self._checking and not advance(self._checking, SLICE / 8):
            self._checking = None
        is_aimed = "jumps" in self._space.shown and self._rested >= REST
        self.arcs.update(level, self._cursor if is_aimed else None, SLICE)
        if self.shown_trail and not self.arcs.is_busy:
            self.shown_trail.update(level, mode, SLICE)

    def draw(self, surface: pygame.Surface) -> None:
        viewport = self._space.viewport
        if self.shown_trail:
            self.shown_trail.draw(surface, viewport)
        self.arcs.draw(surface, viewport)
        near = self._marks.within(self.problems, viewport.view)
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
        self.problems = found
