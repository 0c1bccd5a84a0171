"""Keeps the level's problems, the jumps and the trail up to date, a little in each frame."""

from functools import partial

import pygame

from snagless_game.editor.panels.marks import draw_problems
from snagless_game.editor.previews.arcs import Arcs
from snagless_game.editor.previews.trail import Run, Trail
from snagless_game.editor.state import EditorState
from snagless_game.level import Level
from snagless_game.problems import Problem, problems
from snagless_game.sim.mode import Mode
from snagless_game.sim.reload import moved_position
from snagless_game.tiles import Cell
from snagless_game.view.areas import Nearby, area_of

SLICE = 0.0035  # seconds of each frame
REST = 0.1  # seconds that the cursor must rest before its jumps show, and the level before a check
NO_SPAWN = "there is no spawn, so play starts on whichever floor seems safe"


class Previews:
    def __init__(self, state: EditorState) -> None:
        self._state = state
        self.trail: Trail | None = None
        self.arcs = Arcs()
        self.problems: list[Problem] = []
        self._marks = Nearby[Problem](lambda problem: area_of([problem[:2]], 8))
        self._visits = 0  # presses of the key that goes to the next problem
        self._level: Level | None = None
        self._cursor: Cell | None = None
        self._level_rest = self._cursor_rest = 0.0  # seconds since each of those changed

    @property
    def shown_trail(self) -> Trail | None:
        return self.trail if "trail" in self._state.shown else None

    def follow(self, run: Run | None, played: Level) -> None:
        """Show the game's last run as the trail. `played` is the level that the game has now."""
        if run and not (self.trail and self.trail.run is run):
            self.trail, level = Trail(run), self._state.draft.level()
            if run.level is not played:
                self.trail.move(partial(moved_position, run.level, level))
            elif run.tuning == level.tuning:  # so there is no need to play it again
                self.trail.played = level, run.mode

    def aim(self, cursor: Cell | None, seconds: float) -> None:
        """Note the cell under the mouse. The jumps start there once it has rested."""
        self._cursor_rest = self._cursor_rest + seconds if cursor == self._cursor else 0
        self._cursor = cursor

    def visit_next_problem(self) -> str:
        """Bring the next problem into view, and return its words."""
        if not self.problems:
            return "No problems are known"
        x, y, text = self.problems[self._visits % len(self.problems)]
        self._visits += 1
        self._state.viewport.look_at((x, y))
        return f"At {int(x)}, {int(y)}: {text}"

    def update(self, mode: Mode, seconds: float) -> None:
        level = self._state.draft.level()
        if level is not self._level:
            self._level, self._level_rest = level, 0
        if self._level_rest < REST <= self._level_rest + seconds:
            self.problems = [] if self._state.draft.has_spawn else [Problem(*level.spawn, NO_SPAWN)]
            self.problems += problems(level)
        self._level_rest += seconds
        is_aimed = "jumps" in self._state.shown and self._cursor_rest >= REST
        self.arcs.update(level, self._cursor if is_aimed else None, SLICE)
        if self.shown_trail and not self.arcs.is_busy:
            self.shown_trail.update(level, mode, SLICE)

    def draw(self, surface: pygame.Surface) -> None:
        viewport = self._state.viewport
        if self.shown_trail:
            self.shown_trail.draw(surface, viewport)
        self.arcs.draw(surface, viewport)
        near = self._marks.within(self.problems, viewport.view)
        draw_problems(surface, viewport, near, self._state.point)
