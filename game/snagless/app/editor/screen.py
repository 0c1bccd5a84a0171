"""The editor's screen."""

from collections.abc import Callable

import pygame

from snagless.app.level_file import LevelFile
from snagless.app.shell import App, Screen
from snagless.level import Level
from snagless.sim.mode import Mode
from snagless.tiles import Point
from snagless.view import palette


class Editor(Screen):
    unsaved = False

    def __init__(
        self,
        app: App,
        file: LevelFile,
        level: Level,
        on_test: Callable[[Level, Point | None], None],
        on_saved: Callable[[LevelFile], None],
    ) -> None:
        super().__init__(app)
        self._level = level

    def open_at(self, place: Point, mode: Mode) -> None:
        self.app.push(self)

    def follow(self, level: Level) -> None:
        self._level = level

    def on_action(self, action: str) -> None:
        if action in ("edit", "menu"):
            self.app.pop()

    def draw(self, surface: pygame.Surface) -> None:
        surface.fill(palette.INK)
