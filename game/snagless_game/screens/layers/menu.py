"""The choices for a row of the layers panel, and the menu that lists them."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import pygame

from snagless_game.app import widgets
from snagless_game.formats.maps.guessing import side_file
from snagless_game.formats.maps.guessing.verdicts import spoken
from snagless_game.formats.maps.names import MEANINGS
from snagless_game.screens.layers.rows import Row, colour_of
from snagless_game.view import palette
from snagless_game.view.font import draw_text, text_width


class Choice(NamedTuple):
    label: str
    edit: Callable[[str], str]  # of the side file's text
    meaning: str = ""


def as_meaning(row: Row, meaning: str) -> Choice:
    edit = partial(side_file.with_meaning, name=row.name, meaning=spoken(meaning))
    return Choice(spoken(meaning).replace("_", " "), edit, meaning)


def choices_for(row: Row) -> Iterator[Choice]:
    yield from (as_meaning(row, meaning) for meaning in dict.fromkeys(MEANINGS.values()))
    yield Choice("guess", partial(side_file.with_meaning, name=row.name, meaning=None))
    if row.has_shapes:
        edit = partial(side_file.with_whole_tiles, name=row.name, is_whole=not row.is_whole)
        yield Choice("use tile's shape" if row.is_whole else "use whole tile", edit)


class MeaningMenu:
    """Every choice for a row, as a table of words beside it."""

    COLUMNS, HEIGHT = 3, 14

    def __init__(self, row: Row, near: pygame.Rect, within: pygame.Rect) -> None:
        self.row, choices = row, list(choices_for(row))
        width = max(text_width(choice.label) for choice in choices) + 8
        rows = math.ceil(len(choices) / self.COLUMNS)
        self.box = pygame.Rect(0, near.bottom, self.COLUMNS * width + 8, rows * self.HEIGHT + 8)
        self.box.right = within.right - 4
        self.box.clamp_ip(within)
        first = pygame.Rect(self.box.x + 4, self.box.y + 4, width, self.HEIGHT)
        self.choices = {
            choice: first.move(n // rows * width, n % rows * self.HEIGHT)
            for n, choice in enumerate(choices)
        }

    def at(self, pixel: tuple[int, int] | None) -> Choice | None:
        under = (each for each, box in self.choices.items() if pixel and box.collidepoint(pixel))
        return next(under, None)

    def draw(self, surface: pygame.Surface, pointer: tuple[int, int] | None) -> None:
        surface.fill(palette.INK, self.box)
        widgets.panel(surface, self.box, palette.DIM)
        for choice, box in self.choices.items():
            if choice is self.at(pointer) or choice.meaning == self.row.meaning:
                pygame.draw.rect(surface, palette.EDGE, box, border_radius=2)
            colour = colour_of(choice.meaning) if choice.meaning else palette.TEXT
            draw_text(surface, choice.label, (box.x + 4, box.y + 3), colour)
