"""Our bitmap font: proportional, outlined so that it reads over anything.

What it lacks comes from the font that pygame ships.
"""
# ruff: noqa: RUF001

from typing import Literal
from unicodedata import combining, normalize

import pygame

from snagless_game.tiles import Colour, Point
from snagless_game.view import assets, palette
from snagless_game.view.sprites import image
from snagless_game.view.surfaces import blank

STAND_IN = "□"
ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
CHARACTERS = (
    "".join(map(chr, range(32, 127)))
    + f"←→↑↓×·°…{STAND_IN}БГДЖЗИЛПУФЦЧШЩЪЫЬЭЮЯЄбвгджзиклмнптфцчшщъыьэюяє"
    + f"ßæøłı‘’“”„«»–—{ACCENTS}"
)
LOOKS_LIKE = str.maketrans("АВЕКМНОРСТХІЈЅаеорсухіјѕ", "ABEKMHOPCTXIJSaeopcyxijs")
SHEET_COLUMNS = 16
CELL = (8, 9)  # px: capitals take the top 7 rows, descenders the other 2
BASELINE = 7
ABOVE = 3  # px over the capitals, for their accents
LINE_HEIGHT = 11
SPACE_WIDTH = 3  # px, besides the 1 px gap that follows every character
LONGEST_LINE = 400  # characters drawn; more than fit on any screen
SPARE_SIZE = 15  # at which the capitals of pygame's font are as tall as ours

Align = Literal["left", "centre", "right"]


@assets.cached(1024)
def _glyph(character: str) -> pygame.Surface:
    """A character in white, as wide as its ink. An accented one is put together from parts."""
    letter, *accents = list(normalize("NFD", " " if character.isspace() else character))
    letter = letter.translate(LOOKS_LIKE)
    if letter == "i" and accents and accents != ["\u0328"]:
        letter = "ı"
    if not all(part in CHARACTERS for part in (letter, *accents)):
        return _spare_glyph(character) or _glyph(letter if accents else STAND_IN)
    parts = [_cell(part) for part in (letter, *accents)]
    glyph = blank((max(part.get_width() for part in parts), ABOVE + CELL[1]))
    for part in parts:
        goes_on_top = part is not parts[0] and part.get_bounding_rect().top < BASELINE
        y = glyph.get_bounding_rect().top - ABOVE if goes_on_top else ABOVE
        glyph.blit(part, ((glyph.get_width() - part.get_width() + 1) // 2, y))
    return glyph


def _cell(character: str) -> pygame.Surface:
    row, column = divmod(CHARACTERS.index(character), SHEET_COLUMNS)
    cell = image("font").subsurface((column * CELL[0], row * CELL[1]), CELL)
    return cell.subsurface(0, 0, cell.get_bounding_rect().right or SPACE_WIDTH, CELL[1])


def _spare_glyph(character: str) -> pygame.Surface | None:
    """A character from the font that comes with pygame, if that has it."""
    if not character.isprintable() or combining(character):
        return None
    pygame.font.init()
    font = pygame.font.Font(None, SPARE_SIZE)
    drawn, missing = (font.render(each, True, palette.WHITE) for each in (character, "\uffff"))
    ink = drawn.get_bounding_rect(64)
    if not ink or pygame.image.tobytes(drawn, "RGBA") == pygame.image.tobytes(missing, "RGBA"):
        return None
    glyph = blank((ink.width, ABOVE + CELL[1]))
    glyph.blit(drawn, (-ink.x, ABOVE + BASELINE - font.get_ascent()))
    return glyph


def _spell(text: str) -> list[pygame.Surface]:
    return list(map(_glyph, normalize("NFC", text[:LONGEST_LINE])))


@assets.cached(1024)
def text_width(text: str) -> int:
    """The width in px at scale 1, without the outline."""
    return max(0, sum(glyph.get_width() + 1 for glyph in _spell(text)) - 1)


def wrap(text: str, width: int) -> list[str]:
    """Lines no wider than `width` px, broken at newlines, at spaces, or else inside a word."""
    lines = []
    for paragraph in normalize("NFC", text).split("\n"):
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


@assets.cached(512)
def _render(text: str, colour: Colour, scale: int) -> pygame.Surface:
    ink = blank((text_width(text) + 2, ABOVE + CELL[1] + 2))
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
    picture, left, top = _render(text, colour, scale), round(position[0]), round(position[1])
    width = picture.get_width() - 2 * scale
    if align != "left":
        left -= width if align == "right" else width // 2
    surface.blit(picture, (left - scale, top - (ABOVE + 1) * scale))
    return pygame.Rect(left, top, width, CELL[1] * scale)
