"""The screen that lists every key."""

import pygame

from snagless_game.app import widgets
from snagless_game.app.actions import GROUPS, Action, key_label
from snagless_game.app.shell import Screen
from snagless_game.view import palette
from snagless_game.view.font import draw_text

COLUMNS = (("Move", "Game"), ("Seams", "Look closer"), ("Level",))
SIZE = 624, 270
COLUMN_LEFTS = 12, 232, 432
PAD_COLUMN_RIGHT = 196, 176, 176  # from each column's left
ROW_HEIGHT = 15
PAD_LABELS = {"Left": "←", "Right": "→", "Up": "↑", "Down": "↓"}


class Help(Screen):
    covers_all = False

    def on_action(self, action: str) -> None:
        self.app.pop()

    def on_event(self, event: pygame.event.Event) -> bool:
        if event.type == pygame.MOUSEBUTTONDOWN:
            self.app.pop()
        return False

    def draw(self, surface: pygame.Surface) -> None:
        box = widgets.dialog(surface, SIZE)
        for left, width, groups in zip(COLUMN_LEFTS, PAD_COLUMN_RIGHT, COLUMNS, strict=True):
            rows = {group: list(map(self._row, GROUPS[group])) for group in groups}
            widgets.key_list(surface, rows, (box.x + left, box.y + 14), 54, ROW_HEIGHT, width)
        left, y = box.x + COLUMN_LEFTS[-1], box.bottom - 34
        draw_text(surface, "is a gamepad's button.", (left + 17, y), palette.DIM)
        widgets.pad_button(surface, "A", left + 13, y)
        draw_text(surface, "Options has a list to change the keys.", (left, y + 15), palette.DIM)

    def _row(self, action: Action) -> widgets.KeyRow:
        labels = list(map(key_label, self.app.preferences.keys_of(action.name)))
        return widgets.KeyRow(labels, action.help, PAD_LABELS.get(action.pad, action.pad))
