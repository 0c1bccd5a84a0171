"""Tunes the movement while you play, and shows the result as level settings."""

from dataclasses import asdict, replace

import pygame

from snagless_game.app import widgets
from snagless_game.app.shell import SIZE
from snagless_game.screens.hud import TOP_BAR
from snagless_game.tuning import RANGES, Tuning
from snagless_game.view import palette
from snagless_game.view.font import draw_text

WIDTH, ROW = 212, 12  # px
PANEL = pygame.Rect(SIZE[0] - WIDTH - 4, TOP_BAR + 4, WIDTH, (len(RANGES) + 4) * ROW + 10)
SLIDERS = {
    name: pygame.Rect(PANEL.right - 72, PANEL.y + 6 + (index + 1) * ROW, 64, 7)
    for index, name in enumerate(RANGES)
}
NOTCHES = 40  # key presses from one end of a slider to the other


def as_settings(tuning: Tuning) -> list[str]:
    return ["[movement]", *(f"{name} = {value:g}" for name, value in asdict(tuning).items())]


def copy_settings(tuning: Tuning) -> str:
    """Print the settings, put them on the clipboard if there is one, and say which was done."""
    text = "\n".join(as_settings(tuning)) + "\n"
    print(text, flush=True)
    try:
        pygame.scrap.init()
        pygame.scrap.put("text/plain;charset=utf-8", text.encode())
    except pygame.error:
        return "The settings are printed in the terminal"
    return "The settings are on the clipboard, and printed in the terminal"


class Tuner:
    """Worked by the mouse, or by the arrows with Shift held, so that the player can still run."""

    def __init__(self) -> None:
        self._chosen = next(iter(RANGES))
        self._dragging = False

    def on_event(self, event: pygame.event.Event, tuning: Tuning) -> Tuning:
        names = list(RANGES)
        if event.type == pygame.MOUSEBUTTONDOWN:
            under = [n for n, bar in SLIDERS.items() if bar.inflate(8, 5).collidepoint(event.pos)]
            self._dragging, self._chosen = bool(under), next(iter(under), self._chosen)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._dragging = False
        low, high = RANGES[self._chosen]
        value = getattr(tuning, self._chosen)
        if self._dragging and event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):
            bar = SLIDERS[self._chosen]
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
        widgets.panel(surface, PANEL)
        heading, *lines = as_settings(tuning)
        x = PANEL.x + 8
        draw_text(surface, heading, (x, PANEL.y + 6), palette.COOL)
        for line, (name, bar) in zip(lines, SLIDERS.items(), strict=True):
            colour = palette.ACCENT if name == self._chosen else palette.TEXT
            low, high = RANGES[name]
            draw_text(surface, line, (x, bar.y), colour)
            widgets.gauge(surface, bar, (getattr(tuning, name) - low) / (high - low), colour)
        foot = PANEL.bottom - 2 * ROW - 3
        widgets.key_hints(surface, [("Shift + arrows", "or drag to change")], x, foot)
        widgets.key_hints(surface, [("Enter", "copy, to paste below ---")], x, foot + ROW + 1)
