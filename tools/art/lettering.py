"""The font's sheet."""

from paint import canvas, pixel_maps, stamp

from snagless_game.view import font


def pictures():
    (width, height), columns = font.CELL, font.SHEET_COLUMNS
    picture = canvas(width * columns, height * -(-len(font.CHARACTERS) // columns))
    for index, glyph in enumerate(pixel_maps("font")["glyphs"], start=1):
        stamp(picture, glyph, index % columns * width, index // columns * height)
    yield "font", picture
