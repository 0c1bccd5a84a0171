"""The main menu, as the title screen and as a pause, and its list of levels."""

from collections.abc import Callable
from functools import partial

import pygame

from snagless_game.app import widgets
from snagless_game.app.level_file import LevelFile, shipped
from snagless_game.app.shell import App
from snagless_game.level import LevelError
from snagless_game.screens.menu import ROW_HEIGHT, Item, Menu
from snagless_game.screens.options import Help, Options
from snagless_game.view import palette
from snagless_game.view.font import draw_text
from snagless_game.view.sprites import image

OpenLevel = Callable[[LevelFile], object]


class Pause(Menu):
    heading = "Paused"
    width = 160

    def __init__(self, app: App, open_level: OpenLevel, *leading: Item) -> None:
        super().__init__(app)
        self._open_level, self._leading = open_level, leading

    def items(self) -> list[Item]:
        app = self.app
        return [
            *(item._replace(choose=partial(self._leave, item)) for item in self._leading),
            Item("Levels", lambda: app.push(LevelList(app, self._open_level))),
            Item("Options", lambda: app.push(Options(app))),
            Item("Help", lambda: app.push(Help(app))),
            Item("Quit", app.quit),
        ]

    def _leave(self, item: Item) -> None:
        self.app.pop()
        if item.choose:
            item.choose()


class Title(Pause):
    def draw(self, surface: pygame.Surface) -> None:
        screen, logo = surface.get_rect(), image("logo")
        widgets.dim(surface, screen, 70)
        if not self.is_top:
            return
        below = surface.blit(logo, logo.get_rect(midtop=(screen.centerx, 44))).bottom
        motto = "Why boxes catch on tile seams, and the cure"
        draw_text(surface, motto, (screen.centerx, below + 8), palette.TEXT, align="centre")
        box = pygame.Rect(screen.centerx - 66, 150, 132, len(self.items()) * ROW_HEIGHT + 12)
        widgets.panel(surface, box)
        self.draw_items(surface, box.x + 6, box.y + 6, box.width - 12)


class LevelList(Menu):
    heading = "Levels"
    width = 280

    def __init__(self, app: App, open_level: OpenLevel) -> None:
        super().__init__(app)
        self._open_level = open_level
        self._items = [self._item(file) for file in shipped()]

    def items(self) -> list[Item]:
        return self._items

    def _item(self, file: LevelFile) -> Item:
        stem = file.path.stem
        try:
            name = file.load().name
        except LevelError:
            name = stem  # choosing it shows the error
        best = self.app.preferences.best_ticks.get(stem)
        label = f"{stem[0] if stem[0].isdigit() else ' ·'}   {name}"
        return Item(label, partial(self._pick, file), widgets.clock_text(best) if best else "")

    def _pick(self, file: LevelFile) -> None:
        while not self.app.screens[-1].covers_all:
            self.app.pop()
        self._open_level(file)
