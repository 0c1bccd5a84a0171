"""The end of a level, or of the whole game."""

from functools import partial

import pygame

from snagless_game.app import widgets
from snagless_game.app.level_file import campaign
from snagless_game.app.widgets.menu import ROW_HEIGHT, MenuItem
from snagless_game.screens import hud, progress
from snagless_game.screens.level_list import Game, LevelList
from snagless_game.screens.main_menu import Pause
from snagless_game.tiles import TILE
from snagless_game.view import palette
from snagless_game.view.font import draw_text

DEAF_TIME = 0.4  # seconds in which the results ignore a player who is still jumping about
SIZE, FIGURES_WIDTH = (460, 94), 340  # px; the menu is to the right of the figures


class Results(Pause):
    def __init__(self, game: Game, note: str) -> None:
        file, world, levels = game.opened.file, game.opened.world, campaign()
        self.heading, self._notes = world.level.name, [note]
        choices = [MenuItem("Again", game.restart), MenuItem("Stay here")]
        if file in levels:
            label = "From the top" if file == levels[-1] else "Next level"
            choices.insert(0, MenuItem(label, partial(game.open, progress.following(file))))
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

    def common_items(self) -> list[MenuItem]:
        return [self._opening("Levels", LevelList), MenuItem("Quit", self.app.quit)]

    def update(self, seconds: float) -> None:
        super().update(seconds)
        self._age += seconds

    def on_action(self, action: str) -> None:
        if action in ("edit", "compare"):  # every good play test ends here
            self.app.pop()
            self._game.on_action(action)
        elif self._age > DEAF_TIME:
            super().on_action(action)

    def draw(self, surface: pygame.Surface) -> None:
        if not self.is_top:
            return
        # A strip at the top or the foot, which leaves the player and the view to be seen.
        screen, box = surface.get_rect(), pygame.Rect((0, 0), SIZE)
        box.midbottom = screen.centerx, screen.bottom - hud.BOTTOM_BAR - 4
        opened = self._game.opened
        if opened.scene.camera.to_screen(opened.world.player.position)[1] > box.top - TILE:
            box.top = hud.TOP_BAR + 4
        else:
            self.notice_top = hud.TOP_BAR + 6
        widgets.panel(surface, box)
        centred, middle = partial(draw_text, surface, align="centre"), box.x + FIGURES_WIDTH // 2
        heading = widgets.clipped(self.heading, FIGURES_WIDTH // 2 - 8)
        centred(heading, (middle, box.y + 9), palette.ACCENT, scale=2)
        for row, note in enumerate(self._notes):
            centred(note, (middle, box.y + 31 + 11 * row), palette.DIM)
        for column, (label, figure) in enumerate(self._figures.items()):
            x = box.x + 56 + column * 78
            centred(figure, (x, box.y + 58), palette.TEXT, scale=2)
            centred(label, (x, box.y + 78), palette.DIM)
        top = box.centery - len(self.items()) * ROW_HEIGHT // 2
        self.draw_items(surface, box.x + FIGURES_WIDTH, top, box.width - FIGURES_WIDTH - 8)
