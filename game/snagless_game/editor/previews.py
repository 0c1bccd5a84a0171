"""What is worked out behind the painting, a little in each frame: trail, arcs and problems."""

import pygame
from pymunk import Vec2d

from snagless_game.editor.arcs import Arcs
from snagless_game.editor.marks import draw_problems
from snagless_game.editor.trail import Run, Trail
from snagless_game.editor.workspace import Workspace
from snagless_game.level import Level
from snagless_game.problems import Problem, problems
from snagless_game.sim.grid import Cell
from snagless_game.sim.mode import Mode
from snagless_game.view.nearby import Nearby, box_around

SLICE = 0.002  # seconds of each frame
REST = 0.1  # seconds for which the cursor must keep to a cell before its jumps are shown


class Previews:
    def __init__(self, space: Workspace) -> None:
        self._space = space
        self.trail: Trail | None = None
        self.arcs = Arcs()
        self.problems: list[Problem] = []
        self._checked: Level | None = None
        self._marks = Nearby(self.problems, lambda problem: box_around(problem.x, problem.y, 8))
        self._cursor: Cell | None = None
        self._rested = 0.0

    @property
    def is_busy(self) -> bool:
        return self.arcs.is_busy or bool(self.trail and self.trail.is_busy)

    def follow(self, run: Run | None, played: Level) -> None:
        """Take the game's last run. `played` is the level that the draft now stands for."""
        if run and not (self.trail and self.trail.run is run):
            self.trail = Trail(run)
            if run.level is played:
                self.trail.accept(self._space.draft.level())

    def shift(self, px: Vec2d) -> None:
        if self.trail:
            self.trail.shift(px)

    def update(self, seconds: float, mode: Mode, shown: set[str], dragging: bool) -> None:
        level, cursor = self._space.draft.level(), self._space.cell
        self._rested = self._rested + seconds if cursor == self._cursor else 0
        self._cursor = cursor
        if level is not self._checked and not dragging:
            self._checked, self.problems = level, problems(level)
            self._marks = Nearby(self.problems, lambda p: box_around(p.x, p.y, 8))
            return
        wanted = "jumps" in shown and self._rested >= REST and not dragging
        self.arcs.update(level, cursor if wanted else None, SLICE)
        if self.trail and "trail" in shown and not self.arcs.is_busy:
            self.trail.update(level, mode, SLICE)

    def draw(self, surface: pygame.Surface, shown: set[str]) -> None:
        viewport = self._space.viewport
        if self.trail and "trail" in shown:
            self.trail.draw(surface, viewport)
        self.arcs.draw(surface, viewport)
        near = self._marks.within(*viewport.view.topleft, *viewport.view.bottomright)
        draw_problems(surface, viewport, near, self._space.point)
