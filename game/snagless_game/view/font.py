"""Our bitmap font: proportional, outlined so that it reads over anything."""

from functools import cache, lru_cache
from typing import Literal

import pygame

from snagless_game.tiles import Colour, Point
from snagless_game.view import palette
from snagless_game.view.sprites import image
from snagless_game.view.surfaces import blank

STAND_IN = "□"
CHARACTERS = "".join(map(chr, range(32, 127))) + "←→↑↓×·°…" + STAND_IN  # noqa: RUF001
SHEET_COLUMNS = 16
CELL = (8, 9)  # px: capitals take the top 7 rows, descenders the other 2
LINE_HEIGHT = 11
SPACE_WIDTH = 3  # px, besides the 1 px gap that follows every character
LONGEST_LINE = 400  # characters drawn; more than fit on any screen

Align = Literal["left", "centre", "right"]


@cache
def _glyphs() -> dict[str, pygame.Surface]:
    """Each character's picture, as wide as its ink."""
    glyphs = {}
    for index, character in enumerate(CHARACTERS):
        row, column = divmod(index, SHEET_COLUMNS)
        cell = image("font").subsurface((column * CELL[0], row * CELL[1]), CELL)
        glyphs[character] = cell.subsurface(
            0, 0, cell.get_bounding_rect().right or SPACE_WIDTH, CELL[1]
        )
    return glyphs


def _spell(text: str) -> list[pygame.Surface]:
    glyphs = _glyphs()
    return [glyphs.get(character, glyphs[STAND_IN]) for character in text[:LONGEST_LINE]]


@lru_cache(maxsize=1024)
def text_width(text: str) -> int:
    """In px at scale 1, without the outline."""
    return max(0, sum(glyph.get_width() + 1 for glyph in _spell(text)) - 1)


def wrap(text: str, width: int) -> list[str]:
    """Lines no wider than `width` px, broken at newlines, at spaces, or else inside a word."""
    lines = []
    for paragraph in text.split("\n"):
        rest = paragraph
        while (fitting := _fitting(rest, width)) < len(rest):
            space = rest.rfind(" ", 1, fitting + 1)
            cut = space if space > 0 else fitting
            lines.append(rest[:cut].rstrip(" "))
            rest = rest[cut:].lstrip(" ")
        if rest or not paragraph:
            lines.append(rest)
    return lines


def _fitting(text: str, width: int) -> int:
    """How many of the first characters fit; always one, so that wrapping ends."""
    used = -1
    for count, glyph in enumerate(_spell(text)):
        used += glyph.get_width() + 1
        if used > width:
            return max(1, count)
    return min(len(text), LONGEST_LINE)


@lru_cache(maxsize=512)
def _render(text: str, colour: Colour, scale: int) -> pygame.Surface:
    ink = blank((text_width(text) + 2, CELL[1] + 2))
    x = 1
    for glyph in _spell(text):
        ink.blit(glyph, (x, 1))
        x += glyph.get_width() + 1
    shadow, picture = _tinted(ink, palette.INK), blank(ink.get_size())
    picture.blits([(shadow, (dx, dy)) for dx in (-1, 0, 1) for dy in (-1, 0, 1)])
    picture.blit(_tinted(ink, colour), (0, 0))
    return pygame.transform.scale_by(picture, scale)


def _tinted(ink: pygame.Surface, colour: Colour) -> pygame.Surface:
    # A multiply blit is many times faster than a multiply fill.
    tinted = blank(ink.get_size())
    tinted.fill(colour)
    tinted.blit(ink, (0, 0), special_flags=pygame.BLEND_RGBA_MULT)
    return tinted


def draw_text(
    surface: pygame.Surface,
    text: str,
    position: Point,
    colour: Colour = palette.TEXT,
    *,
    align: Align = "left",
    scale: int = 1,
) -> pygame.Rect:
    """Draws one line with the top of its capitals at y. Returns its box, less the outline."""
    width = text_width(text) * scale
    left = round(position[0]) - {"left": 0, "centre": width // 2, "right": width}[align]
    box = pygame.Rect(left, round(position[1]), width, CELL[1] * scale)
    surface.blit(_render(text, colour, scale), box.move(-scale, -scale))
    return box
