"""Tunes the movement while you play, and shows the result as level settings."""

from contextlib import suppress
from dataclasses import asdict, replace

import pygame

from snagless_game.app import clipboard, widgets
from snagless_game.app.shell import App
from snagless_game.screens.hud import TOP_BAR
from snagless_game.tuning import RANGES, Tuning
from snagless_game.view import palette
from snagless_game.view.font import draw_text

WIDTH, ROW = 212, 12  # px
NOTCHES = 40  # key presses from one end of a slider to the other
HINTS = {
    "Shift + arrows": "or drag to change",
    "Enter": "copy, to paste below ---",
    "Delete": "back to the level's own",
}


def as_settings(tuning: Tuning) -> list[str]:
    return ["[movement]", *(f"{name} = {value:g}" for name, value in asdict(tuning).items())]


def copy_settings(tuning: Tuning) -> str:
    """Print the settings, put them on the clipboard if there is one, and say which was done."""
    text = "\n".join(as_settings(tuning)) + "\n"
    with suppress(OSError):  # a closed pipe or a full disk is no reason to end the game
        print(text, flush=True)
    if clipboard.put_text(text):
        return "The settings are on the clipboard, and printed in the terminal"
    return "The settings are printed in the terminal"


class Tuner:
    """Worked by the mouse, or by the arrows with Shift held, so that the player can still run."""

    def __init__(self, app: App) -> None:
        self._app, self._chosen = app, next(iter(RANGES))
        self._dragging = False

    @property
    def sliders(self) -> dict[str, pygame.Rect]:
        panel = self._panel
        return {
            name: pygame.Rect(panel.right - 72, panel.y + 6 + row * ROW, 64, 7)
            for row, name in enumerate(RANGES, 1)
        }

    @property
    def _panel(self) -> pygame.Rect:
        left = self._app.surface.get_width() - WIDTH - 4
        return pygame.Rect(left, TOP_BAR + 4, WIDTH, (len(RANGES) + 5) * ROW + 11)

    def on_event(self, event: pygame.event.Event, tuning: Tuning, untuned: Tuning) -> Tuning:
        if event.type == pygame.KEYDOWN and event.key == pygame.K_DELETE:
            return untuned
        names = list(RANGES)
        if event.type == pygame.MOUSEBUTTONDOWN:
            bars = self.sliders.items()
            under = [name for name, bar in bars if bar.inflate(8, 5).collidepoint(event.pos)]
            self._dragging, self._chosen = bool(under), next(iter(under), self._chosen)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._dragging = False
        low, high = RANGES[self._chosen]
        value = getattr(tuning, self._chosen)
        if self._dragging and event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):
            bar = self.sliders[self._chosen]
            value = low + (high - low) * (event.pos[0] - bar.x) / bar.width
        elif event.type == pygame.KEYDOWN and event.mod & pygame.KMOD_SHIFT:
            across = (event.key == pygame.K_RIGHT) - (event.key == pygame.K_LEFT)
            if not across:
                down = (event.key == pygame.K_DOWN) - (event.key == pygame.K_UP)
                self._chosen = names[(names.index(self._chosen) + down) % len(names)]
                return tuning
            value += across * (high - low) / NOTCHES
        else:
            return tuning
        return replace(tuning, **{self._chosen: min(max(round(value, 2), low), high)})

    def draw(self, surface: pygame.Surface, tuning: Tuning) -> None:
        panel = self._panel
        widgets.panel(surface, panel)
        heading, *lines = as_settings(tuning)
        x = panel.x + 8
        draw_text(surface, heading, (x, panel.y + 6), palette.COOL)
        for line, (name, bar) in zip(lines, self.sliders.items(), strict=True):
            colour = palette.ACCENT if name == self._chosen else palette.TEXT
            low, high = RANGES[name]
            draw_text(surface, line, (x, bar.y), colour)
            widgets.gauge(surface, bar, (getattr(tuning, name) - low) / (high - low), colour)
        for row, hint in enumerate(HINTS.items(), -len(HINTS)):
            widgets.key_hints(surface, [hint], x, panel.bottom - 1 + row * (ROW + 1))
