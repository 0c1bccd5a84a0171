"""The screens around a level: title, pause, the level list and the results."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pygame

from snagless.app import widgets
from snagless.app.level_file import LevelFile, shipped
from snagless.app.menu import ROW_HEIGHT, Item, Menu
from snagless.app.options import Help, Options
from snagless.app.shell import App
from snagless.level import LevelError
from snagless.view import palette
from snagless.view.font import draw_text
from snagless.view.sprites import image

OpenLevel = Callable[[LevelFile], object]


class Score(NamedTuple):
    ticks: int
    gems: int
    gem_count: int
    deaths: int
    snags: int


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


class Results(Pause):
    """The end of a level, or of the whole game."""

    def __init__(
        self, app: App, open_level: OpenLevel, *leading: Item, heading: str, note: str, score: Score
    ) -> None:
        super().__init__(app, open_level, *leading)
        self.heading, self._note, self._score = heading, note, score
        self._age = 0.0

    def update(self, seconds: float) -> None:
        self._age += seconds

    def on_action(self, action: str) -> None:
        if self._age > 0.4:  # the player may still be jumping about
            super().on_action(action)

    def draw(self, surface: pygame.Surface) -> None:
        if not self.is_top:
            return
        widgets.dim(surface, surface.get_rect(), 110)
        box = pygame.Rect(0, 0, 340, 118 + len(self.items()) * ROW_HEIGHT)
        box.center = surface.get_rect().center
        widgets.panel(surface, box)
        centred = partial(draw_text, surface, align="centre")
        centred(self.heading, (box.centerx, box.y + 12), palette.ACCENT, scale=2)
        centred(self._note, (box.centerx, box.y + 36), palette.DIM)
        score = self._score
        figures = {
            "time": widgets.clock_text(score.ticks),
            "gems": f"{score.gems}/{score.gem_count}",
            "deaths": str(score.deaths),
            "snags": str(score.snags),
        }
        for column, (label, figure) in enumerate(figures.items()):
            x = box.x + 56 + column * 78
            centred(figure, (x, box.y + 60), palette.TEXT, scale=2)
            centred(label, (x, box.y + 82), palette.DIM)
        self.draw_items(surface, box.centerx - 70, box.y + 106, 140)
