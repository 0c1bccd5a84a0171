"""One table of figures, written as Markdown or drawn as bar charts."""

from typing import NamedTuple

import pygame

from snagless_game.tiles import Colour
from snagless_game.view import palette
from snagless_game.view.font import draw_text, text_width
from snagless_game.view.surfaces import black

WIDTH, MARGIN, LABELS, ROW = 720, 12, 150, 15  # px, before the picture is doubled


class Column(NamedTuple):
    heading: str
    texts: list[str]
    bars: list[float] | None = None  # the figures as numbers; without them it is not charted
    colour: Colour = palette.COOL


def markdown(columns: list[Column]) -> str:
    """Return a Markdown table that is padded, so that it also reads as plain text."""
    padded = []
    for heading, texts, bars, _ in columns:
        width = max(map(len, [heading, *texts]))
        pad, rule = (str.rjust, "-" * (width - 1) + ":") if bars else (str.ljust, "-" * width)
        padded.append([pad(text, width) for text in (heading, rule, *texts)])
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*padded, strict=True))


def chart(title: str, tables: dict[str, list[Column]]) -> pygame.Surface:
    """Draw each table under its heading. Its first column names its rows."""
    rows = sum(len(columns[0].texts) + 3 for columns in tables.values())
    top = 3 * MARGIN + 4
    picture = black((WIDTH, top + rows * ROW))
    picture.fill(palette.INK)
    draw_text(picture, title, (MARGIN, MARGIN), scale=2)
    for heading, (names, *columns) in tables.items():
        draw_text(picture, heading, (MARGIN, top), palette.ACCENT)
        for row, name in enumerate(names.texts):
            draw_text(picture, name, (MARGIN, top + (row + 2) * ROW))
        charted = [column for column in columns if column.bars]
        for index, column in enumerate(charted):
            pitch = (WIDTH - MARGIN - LABELS) // len(charted)
            _draw_bars(picture, column, MARGIN + LABELS + index * pitch, top + ROW, pitch - MARGIN)
        top += (len(names.texts) + 3) * ROW
    return pygame.transform.scale_by(picture, 2)


def _draw_bars(picture: pygame.Surface, column: Column, x: int, y: int, width: int) -> None:
    draw_text(picture, column.heading, (x, y), palette.DIM)
    bars, texts = column.bars or [], [text.split()[0] for text in column.texts]
    scale = (width - max(map(text_width, texts)) - 8) / (max(bars) or 1)
    for bar, text in zip(bars, texts, strict=True):
        y, length = y + ROW, round(max(bar, 0) * scale)
        picture.fill(palette.PANEL, (x, y - 2, width, ROW - 4))
        picture.fill(column.colour, (x, y - 2, length, ROW - 4))
        draw_text(picture, text, (x + length + 4, y))
