"""The words that stand in a level, on a dark plate, with the names of keys picked out."""

import re
from collections.abc import Callable
from unicodedata import normalize

import numpy as np
import pygame

from snagless_game.level import Level, Sign
from snagless_game.tiles import TILE
from snagless_game.view import assets, font, palette
from snagless_game.view.areas import Nearby, area_of
from snagless_game.view.camera import Camera
from snagless_game.view.surfaces import blank

WIDTH = 200  # px, past which a sign's text wraps
MOST_LINES = 28  # as many as fit on the screen
INSET = 4, 20  # px kept from the view's sides, and from the bars at its top and foot
FADE = 0.4, 0.75  # the shares of a sign in view between which it fades in
PLATE_OPACITY = 120  # of 255

NameKeys = Callable[[str], str]  # replaces each `{action}` in a text with its key


class Signs:
    def __init__(self) -> None:
        self._signs = Nearby[Sign](lambda sign: area_of([(sign.x, sign.y)], WIDTH))

    def draw(
        self, surface: pygame.Surface, level: Level, camera: Camera, name_keys: NameKeys
    ) -> None:
        """A sign is never cut off. At the view's edge it stays inside, and fades."""
        room = surface.get_rect().inflate(-2 * INSET[0], -2 * INSET[1])
        for sign in self._signs.within(level.signs, camera.view):
            picture = sign_picture(sign.text, name_keys)
            box = picture.get_rect(center=camera.to_screen((sign.x * TILE, sign.y * TILE)))
            if seen := box.clip(surface.get_rect()):
                share = seen.w * seen.h / (box.w * box.h)
                picture.set_alpha(round(np.interp(share, FADE, (0, 255))))
                surface.blit(picture, box.clamp(room))


def sign_picture(text: str, name_keys: NameKeys) -> pygame.Surface:
    """The picture of a sign. It is shared, so any fading from its last use is undone."""
    picture = _render(tuple(map(name_keys, re.split(r"({\w+})", normalize("NFC", text)))))
    picture.set_alpha(255)
    return picture


@assets.cached(128)
def _render(parts: tuple[str, ...]) -> pygame.Surface:
    """The parts alternate between plain text and the name of a key."""
    if not (text := "".join(parts).strip()):
        return blank((0, 0))
    lines, inks = font.wrap(text, WIDTH)[:MOST_LINES], (palette.TEXT, palette.ACCENT)
    colours = (inks[n % 2] for n, part in enumerate(parts) for _ in "".join(part.split()))
    picture = blank((max(map(font.text_width, lines)) + 10, len(lines) * font.LINE_HEIGHT + 5))
    pygame.draw.rect(picture, (*palette.INK, PLATE_OPACITY), picture.get_rect(), border_radius=3)
    for number, line in enumerate(lines):
        x, y = (picture.get_width() - font.text_width(line)) // 2, 4 + number * font.LINE_HEIGHT
        for letter in line:
            colour = palette.TEXT if letter.isspace() else next(colours)
            x = font.draw_text(picture, letter, (x, y), colour).right + 1
    return picture
