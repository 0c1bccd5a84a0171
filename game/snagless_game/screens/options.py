"""The screens for settings, rebinding keys, and help."""

from functools import partial

import pygame

from snagless_game.app import widgets
from snagless_game.app.actions import ACTIONS, FIXED, GROUPS, Action, key_label
from snagless_game.app.shell import App, Screen, Switch
from snagless_game.screens.menu import Item, Menu
from snagless_game.view import palette
from snagless_game.view.font import draw_text

HELP_COLUMNS = (("Move", "Game"), ("Seams", "Look closer"), ("Level",))


class Options(Menu):
    heading = "Options"

    def items(self) -> list[Item]:
        chosen = self.app.preferences
        return [
            Item("Volume", partial(self._turn_volume, 1), str(chosen.volume), self._turn_volume),
            self._switch("Sound", "muted", not chosen.muted),
            self._switch("Flicker and shake", "calm", not chosen.calm),
            self._switch("Full screen", "fullscreen", chosen.fullscreen),
            Item("Keys…", lambda: self.app.push(Rebinding(self.app))),
            Item("Back", self.back),
        ]

    def _turn_volume(self, step: int) -> None:
        self.app.preferences.volume = min(max(self.app.preferences.volume + step, 0), 10)
        self.app.keep_preferences()

    def _switch(self, label: str, setting: Switch, is_on: bool) -> Item:
        flip = partial(self.app.flip, setting)
        return Item(label, flip, "on" if is_on else "off", lambda _step: flip())


class Rebinding(Menu):
    heading = "Keys"
    width = 280

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._awaited: str | None = None

    def items(self) -> list[Item]:
        actions = [action for action in ACTIONS.values() if action.name not in FIXED]
        return [
            Item("Restore the defaults", self._restore),
            *(Item(a.help, partial(self._await, a.name), self._keys(a.name)) for a in actions),
        ]

    def on_event(self, event: pygame.event.Event) -> bool:
        if not self._awaited or event.type != pygame.KEYDOWN:
            return super().on_event(event)
        if key := pygame.key.name(event.key):
            self.app.preferences.bind(self._awaited, key)
            self.app.keep_preferences()
        self._awaited = None
        return True

    def _await(self, action: str) -> None:
        self._awaited = action

    def _restore(self) -> None:
        self.app.preferences.keys.clear()
        self.app.keep_preferences()

    def _keys(self, action: str) -> str:
        if action == self._awaited:
            return "press a key…"
        return " or ".join(map(key_label, self.app.preferences.keys_of(action)))


class Help(Screen):
    covers_all = False

    def on_action(self, action: str) -> None:
        self.app.pop()

    def draw(self, surface: pygame.Surface) -> None:
        box = surface.get_rect().inflate(-24, -90)
        widgets.panel(surface, box)
        for column, groups in enumerate(HELP_COLUMNS):
            rows = {group: list(map(self._row, GROUPS[group])) for group in groups}
            corner = box.x + 14 + column * 210, box.y + 14
            widgets.key_list(surface, rows, corner, indent=50, row_height=15)
        corner = box.right - 14, box.bottom - 20
        draw_text(surface, "Gamepad buttons are in blue", corner, palette.COOL, align="right")

    def _row(self, action: Action) -> widgets.KeyRow:
        labels = list(map(key_label, self.app.preferences.keys_of(action.name)))
        return widgets.KeyRow(labels, action.help, action.pad)
