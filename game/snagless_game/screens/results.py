"""The end of a level, or of the whole game."""

from functools import partial

import pygame

from snagless_game.app import widgets
from snagless_game.app.level_file import campaign
from snagless_game.screens import progress
from snagless_game.screens.level_list import Game, LevelList
from snagless_game.screens.main_menu import Pause
from snagless_game.screens.menu import ROW_HEIGHT, Item
from snagless_game.view import palette
from snagless_game.view.font import draw_text

DEAF_TIME = 0.4  # seconds in which the results ignore a player who is still jumping about
WIDTH = 340


class Results(Pause):
    def __init__(self, game: Game, note: str) -> None:
        file, world, levels = game.opened.file, game.opened.world, campaign()
        self.heading, self._notes = world.level.name, [note]
        choices = [Item("Again", game.restart), Item("Stay here")]
        if file in levels:
            label = "From the top" if file == levels[-1] else "Next level"
            choices.insert(0, Item(label, partial(game.open, progress.following(file))))
            self._notes.append(progress.summary(game.app.preferences))
        if file == levels[-1]:
            self.heading = "Daylight at last"
            self._notes[0] += ". Thank you for playing."
        super().__init__(game, *choices)
        self._figures = {
            "time": widgets.clock_text(world.tick),
            "gems": f"{len(world.pickups.taken)}/{world.pickups.gem_count}",
            "deaths": str(world.deaths),
            "snags": str(world.snags),
        }
        self._age = 0.0

    def common_items(self) -> list[Item]:
        return [self._opening("Levels", LevelList), Item("Quit", self.app.quit)]

    def update(self, seconds: float) -> None:
        super().update(seconds)
        self._age += seconds

    def on_action(self, action: str) -> None:
        if self._age > DEAF_TIME:
            super().on_action(action)

    def draw(self, surface: pygame.Surface) -> None:
        if not self.is_top:
            return
        box = widgets.dialog(surface, (WIDTH, 128 + len(self.items()) * ROW_HEIGHT), dimmed=False)
        centred = partial(draw_text, surface, align="centre")
        heading = widgets.clipped(self.heading, WIDTH // 2 - 8)
        centred(heading, (box.centerx, box.y + 12), palette.ACCENT, scale=2)
        for row, note in enumerate(self._notes):
            centred(note, (box.centerx, box.y + 36 + 12 * row), palette.DIM)
        for column, (label, figure) in enumerate(self._figures.items()):
            x = box.x + 56 + column * 78
            centred(figure, (x, box.y + 70), palette.TEXT, scale=2)
            centred(label, (x, box.y + 92), palette.DIM)
        self.draw_items(surface, box.centerx - 70, box.y + 116, 140)
