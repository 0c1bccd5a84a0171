"""The main menu, which is shown on the title screen and when play is paused."""

from collections.abc import Callable
from functools import partial

import pygame

from snagless_game.app import widgets
from snagless_game.app.campaign import SHIPPED
from snagless_game.app.shell import Screen
from snagless_game.app.widgets.dialogs import Question
from snagless_game.app.widgets.menu import ROW_HEIGHT, MenuItem
from snagless_game.screens import progress
from snagless_game.screens.help import Help
from snagless_game.screens.menus import Game
from snagless_game.screens.menus.file_menus import FileBrowser, NewLevel, Recent
from snagless_game.screens.menus.level_list import LevelList
from snagless_game.screens.menus.options import Options
from snagless_game.view import palette
from snagless_game.view.font import draw_text
from snagless_game.view.sprites import image

TITLE_HEIGHT = 290  # px, from the top of the logo to the last line


class Pause(Question):
    def __init__(self, game: Game, *leading: MenuItem) -> None:
        """The `leading` items come first, and choosing one of them closes the menu."""
        super().__init__(game.app, "Paused", *leading)
        self._game, self.width = game, 170

    def items(self) -> list[MenuItem]:
        return super().items() + self.common_items()

    def common_items(self) -> list[MenuItem]:
        app = self.app
        recent = [self._opening("Recent", Recent)] if app.preferences.recent else []
        return [
            self._opening("Levels", LevelList),
            self._opening("New level…", NewLevel),
            self._opening("Open…", FileBrowser),
            *recent,
            MenuItem("Options", lambda: app.push(Options(app))),
            MenuItem("Help", lambda: app.push(Help(app))),
            MenuItem("Quit", app.ask_to_quit),
        ]

    def _opening(self, label: str, screen: Callable[[Game], Screen]) -> MenuItem:
        return MenuItem(label, lambda: self.app.push(screen(self._game)))


class Title(Pause):
    def __init__(self, game: Game, start: MenuItem) -> None:
        super().__init__(game, start)
        app, campaign = game.app, game.campaign or SHIPPED
        summary = app.work(f"Reading {campaign.name}", progress.summary, app.preferences, campaign)
        self._progress = ": ".join(filter(None, [progress.name_of(campaign), summary]))

    def draw(self, surface: pygame.Surface) -> None:
        screen, logo = surface.get_rect(), image("logo")
        widgets.dim(surface, screen, 70)
        if not self.is_top:
            return
        centred = partial(draw_text, surface, align="centre")
        x, top = screen.centerx, (screen.height - TITLE_HEIGHT) // 2
        below = surface.blit(logo, logo.get_rect(midtop=(x, top))).bottom
        centred("Why boxes catch on tile seams, and the cure", (x, below + 8))
        box = pygame.Rect(x - 66, top + 106, 132, len(self.items()) * ROW_HEIGHT + 12)
        widgets.panel(surface, box)
        self.draw_items(surface, box.x + 6, box.y + 6, box.width - 12)
        centred(self._progress, (x, box.bottom + 9), palette.COOL)
        centred("Drop a map or a folder here to play it", (x, screen.bottom - 16), palette.DIM)
