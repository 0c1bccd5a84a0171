"""The panel at the end of a level, and the screen at the end of a campaign."""

from functools import partial

import pygame

from snagless_game.app import widgets
from snagless_game.app.campaign import Campaign
from snagless_game.app.widgets.menu import ROW_HEIGHT, MenuItem
from snagless_game.screens import hud, progress
from snagless_game.screens.menus import Game
from snagless_game.screens.menus.level_list import LevelList
from snagless_game.screens.menus.main_menu import Pause
from snagless_game.tiles import TILE
from snagless_game.view import palette
from snagless_game.view.font import LINE_HEIGHT, draw_text

IGNORE_TIME = 0.4  # seconds in which the results ignore a player who is still jumping about
SIZE, FIGURES_WIDTH = (460, 94), 340  # px; the menu is to the right of the figures
ENDING_SIZE = 460, 216  # px
TAKING_IT_HOME = (
    ("pip install ./library", "in a clone; it needs only pymunk and numpy"),
    ("snagless.TileMap(space, cells, 16)", "merges the tiles"),
    ("snagless.guard(space, body)", "guards the seams that remain"),
    ("snagless.Character(space, at, size)", "runs and jumps as you just did"),
)


class _AfterWinning(Pause):
    def common_items(self) -> list[MenuItem]:
        return [self._opening("Levels", LevelList), MenuItem("Quit", self.app.ask_to_quit)]


class Results(_AfterWinning):
    def __init__(self, game: Game, note: str) -> None:
        app, world, campaign = game.app, game.opened.world, game.campaign
        self._notes = [note or "Complete"]
        choices = [MenuItem("Again", game.restart), MenuItem("Stay here")]
        if campaign:
            reading = f"Reading {campaign.name}"
            self._notes.append(app.work(reading, progress.summary, app.preferences, campaign))
            later = app.work(reading, campaign.files_after, game.opened.file.path)
            go_on = partial(self._go_on, campaign)
            choices.insert(0, MenuItem("Next level" if later else "Finish", go_on))
        super().__init__(game, *choices)
        self.heading = world.level.name
        self.figures = {
            "time": widgets.clock_text(world.tick),
            "gems": f"{len(world.pickups.taken)}/{world.pickups.gem_count}",
            "deaths": str(world.deaths),
            "snags": str(world.snags),
        }
        self._age = 0.0

    def update(self, seconds: float) -> None:
        super().update(seconds)
        self._age += seconds

    def on_action(self, action: str) -> None:
        if action in ("edit", "compare"):  # a play test ends here, so these must still work
            self.app.pop()
            self._game.on_action(action)
        elif self._age > IGNORE_TIME:
            super().on_action(action)

    def draw(self, surface: pygame.Surface) -> None:
        if not self.is_top:
            return
        # The panel is a strip at the foot, or at the top if that would cover the player.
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
        for column, (label, figure) in enumerate(self.figures.items()):
            x = box.x + 56 + column * 78
            centred(figure, (x, box.y + 58), palette.TEXT, scale=2)
            centred(label, (x, box.y + 78), palette.DIM)
        top = box.centery - len(self.items()) * ROW_HEIGHT // 2
        self.draw_items(surface, box.x + FIGURES_WIDTH, top, box.width - FIGURES_WIDTH - 8)

    def _go_on(self, campaign: Campaign) -> None:
        game = self._game
        later = campaign.files_after(game.opened.file.path)
        if later and game.asks_before(partial(self._go_on, campaign)):
            return
        if not (later and game.open(*later)):
            self.app.push(Ending(game, campaign))


class Ending(_AfterWinning):
    def __init__(self, game: Game, campaign: Campaign) -> None:
        again = MenuItem("From the top", partial(game.open, *campaign.files_from()))
        super().__init__(game, again, MenuItem("Stay here"))
        saved, self.heading = game.app.preferences, campaign.farewell
        summary = progress.summary(saved, campaign) or "complete"
        self._lines = [f"{progress.name_of(campaign)}: {summary}"]
        layouts = [listing.layout for listing in campaign.listings() if listing.has_goal]
        times = [saved.best_ticks.get(layout, 0) for layout in layouts]
        if times and all(times):
            self._lines.append(f"Your best times add up to {widgets.clock_text(sum(times))}")
        self._lines.append("Thank you for playing")

    def draw(self, surface: pygame.Surface) -> None:
        if not self.is_top:
            return
        box = widgets.dialog(surface, ENDING_SIZE)
        centred, middle = partial(draw_text, surface, align="centre"), box.x + FIGURES_WIDTH // 2
        centred(self.heading, (middle, box.y + 18), palette.ACCENT, scale=2)
        for row, line in enumerate(self._lines):
            centred(widgets.clipped(line, FIGURES_WIDTH - 16), (middle, box.y + 46 + 13 * row))
        self.draw_items(surface, box.x + FIGURES_WIDTH, box.y + 20, box.width - FIGURES_WIDTH - 8)

        x, y = box.x + 16, box.y + 112
        surface.fill(palette.EDGE, (x, y - 12, box.width - 32, 1))
        draw_text(surface, "Take the cure home, to your own pymunk game", (x, y), palette.ACCENT)
        for code, meaning in TAKING_IT_HOME:
            y += LINE_HEIGHT + 4
            draw_text(surface, code, (x, y), palette.COOL)
            draw_text(surface, meaning, (x + 206, y), palette.DIM)
        draw_text(surface, "docs/library.md begins with a whole program.", (x, y + 21))
