"""The editor's panel of movement values, shown during play."""

from contextlib import suppress
from dataclasses import asdict

import pygame

from snagless_game.app import clipboard, widgets
from snagless_game.app.shell import App
from snagless_game.editor.panels.panel import Panel
from snagless_game.formats.text.settings_writer import MOVEMENT, LevelSettings
from snagless_game.level import LevelError
from snagless_game.screens.hud import TOP_BAR
from snagless_game.tuning import Tuning

HINT_HEIGHT = 13  # px
HINTS = {
    "Shift + arrows": "or drag to change",
    "Ctrl+S": "keep them in the level",
    "Enter": "copy them as text",
    "Delete": "back to the file's own",
}


def copy_settings(tuning: Tuning) -> str:
    """Print the settings, put them on the clipboard if there is one, and say which was done."""
    lines = [f"{name} = {value:g}\n" for name, value in asdict(tuning).items()]
    text = "".join(["[movement]\n", *lines])
    with suppress(OSError):  # a closed pipe or a full disk is no reason to end the game
        print(text, flush=True)
    if clipboard.put_text(text):
        return "The settings are on the clipboard, and printed in the terminal"
    return "The settings are printed in the terminal"


class Tuner:
    def __init__(self, app: App) -> None:
        self._app, self._tuning, self.panel = app, Tuning(), Panel(self._on_change)

    def on_event(self, event: pygame.event.Event, tuning: Tuning, saved: Tuning) -> Tuning:
        """Returns `tuning` as the event has changed it. `saved` is what the level's file has."""
        if event.type == pygame.KEYDOWN and event.key == pygame.K_DELETE and not self.panel.box:
            return saved
        self._show(tuning)
        try:
            self.panel.on_event(event)
        except LevelError as error:
            self._app.say(f"Not done: {error.cause}")
        return self._tuning

    def draw(self, surface: pygame.Surface, tuning: Tuning) -> None:
        self._show(tuning)
        self.panel.draw(surface)
        x, y = self.panel.area.move(0, -1).bottomleft
        widgets.panel(
            surface, pygame.Rect(x, y, self.panel.area.width, 6 + len(HINTS) * HINT_HEIGHT)
        )
        for row, hint in enumerate(HINTS.items()):
            widgets.key_hints(surface, [hint], x + 6, y + 6 + row * HINT_HEIGHT)

    def _show(self, tuning: Tuning) -> None:
        self._tuning, screen = tuning, self._app.surface.get_rect(y=TOP_BAR)
        self.panel.lay_out({MOVEMENT: tuning}, screen.inflate(-8, -8))

    def _on_change(self, entries: LevelSettings) -> None:
        tuning = entries[MOVEMENT]
        assert isinstance(tuning, Tuning)
        self._tuning = tuning
