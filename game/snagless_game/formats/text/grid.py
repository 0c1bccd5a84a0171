"""The grid of a text level as an array of codes, which stand for both tiles and things."""

import numpy as np

from snagless_game.level import Thing
from snagless_game.things import THINGS
from snagless_game.tiles import EMPTY, KINDS, Cells, nonzero

GLYPHS = {kind.name: kind.glyph for kind in KINDS}
GLYPHS |= {thing.name: thing.glyph for thing in THINGS.values()}
NAMES = tuple(GLYPHS)  # by code: the kinds of tile, then the spawn, then the other things
SPAWN = NAMES.index("spawn")
UNKNOWN = 255  # the code of a character that is not a glyph

_ALPHABET = "".join(GLYPHS.values()).encode()
_CODES = bytearray([UNKNOWN] * 256)  # by character
_CODES[ord(" ")] = EMPTY.code
for _code, _glyph in enumerate(GLYPHS.values()):
    _CODES[ord(_glyph)] = _CODES[ord(_glyph.lower())] = _code


def grid_of(rows: list[str]) -> Cells:
    """Turn rows of glyphs into codes. Short rows are filled out with empty cells."""
    width = max(map(len, rows))
    characters = "".join([row.ljust(width) for row in rows]).encode("ascii", "replace")
    return np.frombuffer(characters.translate(_CODES), np.uint8).reshape(len(rows), width)


def rows_of(grid: Cells) -> list[str]:
    """Turn codes back into rows of glyphs."""
    return [row.tobytes().translate(_ALPHABET.ljust(256)).decode() for row in grid]


def terrain_of(grid: Cells) -> Cells:
    """The grid with each thing replaced by an empty cell."""
    return grid * (grid < SPAWN)


def things_of(grid: Cells) -> tuple[Thing, ...]:
    """Every thing but the spawn, in reading order."""
    rows, columns = nonzero(grid > SPAWN)
    names = (NAMES[code] for code in grid[rows, columns].tolist())
    return tuple(map(Thing, names, (columns + 0.5).tolist(), (rows + 0.5).tolist()))
