"""The screens for settings and for rebinding keys."""

from functools import partial

import pygame

from snagless_game.app.actions import ACTIONS, FIXED, key_label
from snagless_game.app.keyboard import key_name
from snagless_game.app.shell import App, Toggle
from snagless_game.app.widgets.menu import Menu, MenuItem


class Options(Menu):
    heading = "Options"

    def items(self) -> list[MenuItem]:
        chosen = self.app.preferences
        return [
            MenuItem(
                "Volume", partial(self._turn_volume, 1), str(chosen.volume), self._turn_volume
            ),
            self._switch("Sound", "muted", not chosen.muted),
            self._switch("Flicker and shake", "calm", not chosen.calm),
            self._switch("Full screen", "fullscreen", chosen.fullscreen),
            self._switch("Whole-number scaling", "whole_pixels", chosen.whole_pixels),
            MenuItem("Keys…", lambda: self.app.push(Rebinding(self.app))),
            MenuItem("Back", self.back),
        ]

    def _turn_volume(self, step: int) -> None:
        self.app.preferences.volume = min(max(self.app.preferences.volume + step, 0), 10)
        self.app.keep_preferences()

    def _switch(self, label: str, setting: Toggle, is_on: bool) -> MenuItem:
        flip = partial(self.app.flip, setting)
        return MenuItem(label, flip, "on" if is_on else "off", lambda _step: flip())


class Rebinding(Menu):
    heading = "Keys"
    footnote = "Choose an action, then press its new key"
    width = 280

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._awaited: str | None = None

    def items(self) -> list[MenuItem]:
        actions = [action for action in ACTIONS.values() if action.name not in FIXED]
        return [
            *(MenuItem(a.help, partial(self._await, a.name), self._keys(a.name)) for a in actions),
            MenuItem("Restore the defaults", self._restore),  # last, out of a stray Enter's way
        ]

    def on_event(self, event: pygame.event.Event) -> bool:
        if not self._awaited:
            return super().on_event(event)
        if event.type == pygame.KEYDOWN:
            self._bind(self._awaited, key_name(event))
        elif event.type not in (pygame.MOUSEBUTTONDOWN, pygame.CONTROLLERBUTTONDOWN):
            return False
        self._awaited = None
        return True

    def _bind(self, action: str, key: str) -> None:
        chosen, label = self.app.preferences, key_label(key)
        loser = chosen.action_of(key)  # the action that has this key now
        if loser in FIXED:
            self.app.say(f"Nothing is changed: the menus need {label}")
            return
        chosen.bind(action, key)
        if loser and loser != action:
            keys = " or ".join(map(key_label, chosen.keys_of(loser)))
            self.app.say(f'{label} was the key for "{ACTIONS[loser].help}", which is now {keys}')
        self.app.keep_preferences()

    def _await(self, action: str) -> None:
        self._awaited = action

    def _restore(self) -> None:
        self.app.preferences.keys.clear()
        self.app.say("Every action has its default keys again")
        self.app.keep_preferences()

    def _keys(self, action: str) -> str:
        if action == self._awaited:
            return "press a key…"
        return " or ".join(map(key_label, self.app.preferences.keys_of(action)))
