"""A list of choices, worked by keys, gamepad or mouse."""

from collections.abc import Callable
from typing import NamedTuple

import pygame

from snagless_game.app import widgets
from snagless_game.app.actions import CHOOSING, GOING_BACK
from snagless_game.app.shell import App, Screen
from snagless_game.view import palette
from snagless_game.view.font import draw_text

ROW_HEIGHT = 15
MOST_ROWS = 17


class Item(NamedTuple):
    label: str
    choose: Callable[[], object] | None = None
    value: str = ""
    adjust: Callable[[int], object] | None = None  # given -1 for left, 1 for right


class Menu(Screen):
    covers_all = False
    heading = ""
    width = 220

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.index = 0
        self._rows: dict[int, pygame.Rect] = {}

    def items(self) -> list[Item]:
        raise NotImplementedError

    def back(self) -> None:
        self.app.pop()

    def on_action(self, action: str) -> None:
        items = self.items()
        item, sound = items[self.index], self.app.sound
        if action in ("up", "down"):
            self.index = (self.index + (1 if action == "down" else -1)) % len(items)
            sound.effect("menu_move")
        elif action in ("left", "right") and item.adjust:
            item.adjust(1 if action == "right" else -1)
            sound.effect("menu_move")
        elif action in CHOOSING and item.choose:
            sound.effect("menu_select")
            item.choose()
        elif action in GOING_BACK:
            self.back()

    def on_event(self, event: pygame.event.Event) -> bool:
        clicked = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT
        if clicked or event.type == pygame.MOUSEMOTION:
            for index, row in self._rows.items():
                if row.collidepoint(event.pos):
                    self.index = index
                    if clicked:
                        self.on_action("confirm")
                        break
        return False

    def draw(self, surface: pygame.Surface) -> None:
        if not self.is_top:
            return
        height = min(len(self.items()), MOST_ROWS) * ROW_HEIGHT + 46
        box = widgets.dialog(surface, (self.width, height))
        centre = box.centerx, box.y + 11
        draw_text(surface, self.heading, centre, palette.ACCENT, align="centre", scale=2)
        self.draw_items(surface, box.x + 8, box.y + 38, box.width - 16)

    def draw_items(self, surface: pygame.Surface, x: int, y: int, width: int) -> None:
        items = self.items()
        first = min(self._rows, default=0)  # scroll only when the choice would leave the list
        first = max(min(first, self.index), self.index - MOST_ROWS + 1)
        self._rows = {}
        for index, item in list(enumerate(items))[first : first + MOST_ROWS]:
            row = pygame.Rect(x, y + (index - first) * ROW_HEIGHT, width, ROW_HEIGHT)
            self._rows[index], chosen = row, index == self.index
            colour = palette.ACCENT if chosen else palette.TEXT
            if chosen:
                pygame.draw.rect(surface, palette.PANEL, row, border_radius=2)
                surface.fill(palette.ACCENT, (row.x, row.y + 1, 2, row.height - 2))
            draw_text(surface, item.label, (row.x + 8, row.y + 4), colour)
            value = f"← {item.value} →" if chosen and item.adjust else item.value
            shade = colour if chosen else palette.DIM
            draw_text(surface, value, (row.right - 6, row.y + 4), shade, align="right")
