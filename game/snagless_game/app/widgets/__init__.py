"""The widgets that the game and the editor share.

This file draws the passive ones, such as panels and key caps. Those that take input have a file
each: `menu`, `dialogs`, `text_box`, `slider` and `scrolling`.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import sin
from time import monotonic
from typing import NamedTuple

import pygame

from snagless_game.controls import TICK_RATE
from snagless_game.tiles import Colour
from snagless_game.view import palette
from snagless_game.view.font import LINE_HEIGHT, draw_text, text_width, wrap
from snagless_game.view.surfaces import Size, blank

MOST_NOTICE_LINES = 6


class KeyRow(NamedTuple):
    keys: list[str]
    meaning: str
    pad: str = ""  # the gamepad's button


@lru_cache(maxsize=16)
def _veil(size: Size, opacity: int) -> pygame.Surface:
    veil = blank(size)
    veil.fill((*palette.INK, opacity))
    return veil


def dim(surface: pygame.Surface, area: pygame.Rect, opacity: int = 170) -> None:
    surface.blit(_veil(area.size, opacity), area)


def panel(surface: pygame.Surface, area: pygame.Rect, edge: Colour = palette.EDGE) -> None:
    dim(surface, area, 244)
    pygame.draw.rect(surface, edge, area, 1, border_radius=2)


def dialog(surface: pygame.Surface, size: Size, dimmed: bool = True) -> pygame.Rect:
    """Draw a panel in the middle of the screen, and return its box."""
    box = pygame.Rect((0, 0), size)
    box.center = surface.get_rect().center
    if dimmed:
        dim(surface, surface.get_rect(), 110)
    panel(surface, box)
    return box


def keycap(surface: pygame.Surface, label: str, x: int, y: int) -> int:
    """Draw a key cap, in line with text at `y`. Return its right edge."""
    cap = pygame.Rect(x, y - 2, text_width(label) + 6, LINE_HEIGHT)
    pygame.draw.rect(surface, palette.EDGE, cap, border_radius=2)
    draw_text(surface, label, (x + 3, y), palette.TEXT)
    return cap.right


def pad_button(surface: pygame.Surface, label: str, right: int, y: int) -> None:
    """Draw a gamepad's button, which is round where a key is square."""
    button = pygame.Rect(0, y - 3, max(13, text_width(label) + 8), 13)
    button.right = right
    pygame.draw.rect(surface, palette.COOL, button, 1, border_radius=6)
    draw_text(surface, label, (button.centerx, y), palette.COOL, align="centre")


@lru_cache(maxsize=256)
def clipped(text: str, width: int, keep_end: bool = False) -> str:
    """Return as much of the text as fits in `width` px, with an ellipsis for the rest."""
    kept, shown = len(text), text
    while kept and text_width(shown) > width:
        kept = max(0, min(kept - 1, width))
        shown = f"…{text[len(text) - kept :]}" if keep_end else f"{text[:kept]}…"
    return shown


def key_hints(surface: pygame.Surface, hints: Iterable[tuple[str, str]], x: int, y: int) -> int:
    """Draw a row of keys, each with what it does. Return its right edge."""
    for key, meaning in hints:
        x = draw_text(surface, meaning, (keycap(surface, key, x, y) + 3, y), palette.DIM).right + 9
    return x


def key_list(
    surface: pygame.Surface,
    groups: Mapping[str, list[KeyRow]],
    corner: tuple[int, int],
    indent: int,
    row_height: int,
    pad_right: int = 0,
) -> None:
    """Draw a column of help: under each heading, its keys, with their meanings `indent` px in."""
    x, y = corner
    for heading, rows in groups.items():
        draw_text(surface, heading, (x, y), palette.ACCENT)
        for keys, meaning, pad in rows:
            y, right = y + row_height, x
            for key in keys:
                right = keycap(surface, key, right, y) + 2
            draw_text(surface, meaning, (max(right + 3, x + indent), y))
            if pad:
                pad_button(surface, pad, x + pad_right, y)
        y += row_height + 9


def notice(
    surface: pygame.Surface, text: str, colour: Colour = palette.TEXT, top: int | None = None
) -> None:
    """Draw wrapped text in a centred box, at the bottom of the screen unless `top` is given."""
    screen = surface.get_rect()
    lines = wrap(text[:1000], screen.width - 60)[:MOST_NOTICE_LINES]
    box = pygame.Rect(0, 0, max(map(text_width, lines)) + 16, len(lines) * LINE_HEIGHT + 8)
    box.midtop = screen.centerx, screen.bottom - 20 - box.height if top is None else top
    panel(surface, box, palette.EDGE if colour == palette.TEXT else colour)
    for index, line in enumerate(lines):
        draw_text(surface, line, (box.x + 8, box.y + 6 + index * LINE_HEIGHT), colour)


def progress_bar(surface: pygame.Surface, label: str, share: float | None) -> None:
    """`share` is how much is done, from 0 to 1. If it is None, a block sweeps to and fro."""
    box = pygame.Rect(0, 0, 240, 38)
    box.center = surface.get_rect().center
    surface.fill(palette.INK, box)
    panel(surface, box)
    draw_text(surface, label, (box.centerx, box.y + 8), align="centre")
    bar = pygame.Rect(box.x + 10, box.y + 23, box.width - 20, 6)
    gauge(surface, bar, share or 0, palette.ACCENT)
    if share is None:
        surface.fill(palette.ACCENT, (bar.centerx - 15 + 95 * sin(3 * monotonic()), bar.y, 30, 6))


def gauge(surface: pygame.Surface, area: pygame.Rect, share: float, colour: Colour) -> None:
    surface.fill(palette.EDGE, area)
    surface.fill(colour, (area.topleft, (round(area.width * share), area.height)))


def clock_text(ticks: int) -> str:
    minutes, tenths = divmod(ticks * 10 // TICK_RATE, 600)
    return f"{minutes}:{tenths / 10:04.1f}"
