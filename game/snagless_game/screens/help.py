"""The screen that lists every key."""

from collections.abc import Mapping

import pygame

from snagless_game.app import widgets
from snagless_game.app.actions import ACTIONS, GROUPS, key_label
from snagless_game.app.shell import App, Screen
from snagless_game.view import palette
from snagless_game.view.font import draw_text

Groups = Mapping[str, Mapping[str, str]]  # under each heading, actions and what they do

COLUMNS = ("Move", "Game"), ("Seams", "Look closer")
IN_PLAY = {name: {action.name: action.help for action in group} for name, group in GROUPS.items()}
SIZE = 624, 285
COLUMN_LEFTS = 12, 232, 432
PAD_COLUMN_RIGHT = 196, 176, 176  # from each column's left
ROW_HEIGHT = 15
PAD_LABELS = {"Left": "←", "Right": "→", "Up": "↑", "Down": "↓"}


class Help(Screen):
    covers_all = False

    def __init__(self, app: App, own: Groups | None = None) -> None:
        """`own` holds one screen's own meanings for keys, which take the last column."""
        super().__init__(app)
        app.say("")
        own = own or {"Level": IN_PLAY["Level"]}
        taken = {action for group in own.values() for action in group}
        self.columns: list[Groups] = [
            {name: {a: h for a, h in IN_PLAY[name].items() if a not in taken} for name in column}
            for column in COLUMNS
        ]
        self.columns.append(own)

    def on_action(self, action: str) -> None:
        self.app.pop()

    def on_event(self, event: pygame.event.Event) -> bool:
        if event.type == pygame.MOUSEBUTTONDOWN:
            self.app.pop()
        return False

    def draw(self, surface: pygame.Surface) -> None:
        box = widgets.dialog(surface, SIZE)
        for left, width, groups in zip(COLUMN_LEFTS, PAD_COLUMN_RIGHT, self.columns, strict=True):
            rows = {
                name: [self._row(*row) for row in groups[name].items() if row[1]] for name in groups
            }
            widgets.key_list(surface, rows, (box.x + left, box.y + 14), 54, ROW_HEIGHT, width)
        left, y = box.x + COLUMN_LEFTS[-1], box.bottom - 34
        draw_text(surface, "is a gamepad's button.", (left + 17, y), palette.DIM)
        widgets.pad_button(surface, "A", left + 13, y)
        draw_text(surface, "Options has a list to change the keys.", (left, y + 15), palette.DIM)

    def _row(self, action: str, meaning: str) -> widgets.KeyRow:
        labels, pad = map(key_label, self.app.preferences.keys_of(action)), ACTIONS[action].pad
        return widgets.KeyRow(list(labels), meaning, PAD_LABELS.get(pad, pad))
