"""Writing our own format: changes into an old file's text, or any Level as a new file."""

import math
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np

from snagless_game.formats.source import check_size
from snagless_game.formats.text.reader import (
    DIVIDER,
    LIFT_SPEEDS,
    LIFT_WIDTHS,
    MARGIN,
    MAX_BLOCKS,
    SMALLEST_BLOCK,
    split,
    split_lines,
)
from snagless_game.formats.text.settings_writer import (
    GENERAL,
    MOVEMENT,
    General,
    Settings,
    edited,
    settings_of,
)
from snagless_game.level import Block, Level, LiftPath, Thing
from snagless_game.things import THINGS
from snagless_game.tiles import EMPTY, KINDS, Cells
from snagless_game.tuning import Tuning

# All that a cell of the grid can hold, by name. A grid's codes index these, so kinds keep theirs.
GLYPHS = {kind.name: kind.glyph for kind in KINDS} | {n: kind.glyph for n, kind in THINGS.items()}
NAMES = tuple(GLYPHS)

_ALPHABET, _CODES = "".join(GLYPHS.values()).encode(), bytes(range(len(GLYPHS)))
_NEAREST_FIRST = sorted(product(range(-3, 4), repeat=2), key=lambda step: math.hypot(*step))


def grid_of(text: str) -> Cells:
    """The codes of the grid in a text that parses."""
    rows = split(text).rows
    width = max(map(len, rows))
    glyphs = "".join(_spelt_out(row, width) for row in rows).encode()
    codes = bytearray(glyphs.translate(bytes.maketrans(_ALPHABET, _CODES)))
    return np.frombuffer(codes, np.uint8).reshape(len(rows), width)


def rows_of(grid: Cells) -> list[str]:
    table = bytes.maketrans(_CODES, _ALPHABET)
    return [row.tobytes().translate(table).decode() for row in grid]


def rewrite(text: str, grid: Cells, shift: tuple[int, int], old: Settings, new: Settings) -> str:
    """The text with another grid, in which the old top left corner is at `shift`, and with
    `new` for its `old` settings. Comments, line endings and the spelling of untouched rows stay.

    >>> print(rewrite("; hall\\np\\n#", grid_of("..\\n.P\\n##"), (1, 1), {}, {}))
    ; hall
    ..
    .P
    ##
    """
    document, rows = split(text), rows_of(grid)
    groups = [[line] for line in document.lines]
    # A short or blank row keeps its meaning only while the grid keeps its size.
    resized = grid.shape != (len(document.rows), max(map(len, document.rows)))
    for index, number in enumerate(document.row_lines, shift[1]):
        if not 0 <= index < len(rows):
            groups[number] = []
        elif resized or any(shift) or _spelt_out(groups[number][0], grid.shape[1]) != rows[index]:
            groups[number] = [rows[index]]
    groups[document.row_lines[0]][:0] = rows[: max(shift[1], 0)]
    groups[document.row_lines[-1]] += rows[max(shift[1] + len(document.row_lines), 0) :]
    lines = [line for group in groups for line in group]
    if document.settings is not None:
        divider, *below = split_lines(text)[len(document.lines) :]
        lines += [divider, edited(document.settings, old, new)] if old != new else [divider, *below]
    elif old != new:
        lines += [DIVIDER, edited("", old, new)]
    newline = next((ending for ending in ("\r\n", "\r") if ending in text), "\n")
    return "\n".join(lines).replace("\n", newline)


def dumps(level: Level) -> tuple[str, list[str]]:
    """A text of the level, and what of the level it does not hold."""
    check_size(level.source, level.width, level.height)
    grid, losses = level.cells.copy(), Counter[str]()
    for thing in (Thing("spawn", *level.spawn), *level.things):
        if trouble := _place(thing, grid):
            losses[f"{thing.name} {trouble}"] += 1
    blocks = tuple(_within_margin(block, level) for block in level.blocks[:MAX_BLOCKS])
    lifts = tuple(_within_ranges(lift, level) for lift in level.lifts)
    losses["blocks trimmed to the format's limits"] = len(set(blocks) - set(level.blocks))
    losses[f"blocks past the limit of {MAX_BLOCKS:,}"] = len(level.blocks) - len(blocks)
    losses["lifts changed to suit the format"] = len(set(lifts) - set(level.lifts))
    losses["polygons"] = len(level.polygons)
    losses["the borders of rooms"] = len(level.rooms)

    settings = settings_of(replace(level, blocks=blocks, lifts=lifts))
    toml = edited("", {GENERAL: General("\0"), MOVEMENT: Tuning()}, settings)
    lost = [f"{what} ({count:,})" for what, count in losses.items() if count]
    return "\n".join([*rows_of(grid), DIVIDER, toml]), ["the map's art"] * bool(
        level.artwork
    ) + lost


def _spelt_out(row: str, width: int) -> str:
    return row.rstrip().upper().replace(" ", EMPTY.glyph).ljust(width, EMPTY.glyph)


def _place(thing: Thing, grid: Cells) -> str | None:
    """Put a thing in its cell, or else in the nearest empty one. Says if it had to."""
    height, width = grid.shape
    for down, right in _NEAREST_FIRST:
        row, column = math.floor(thing.y) + down, math.floor(thing.x) + right
        if 0 <= row < height and 0 <= column < width and grid[row, column] == EMPTY.code:
            grid[row, column] = NAMES.index(thing.name)
            return "in a taken cell, so moved" if down or right else None
    return "with no empty cell near"


def _within_margin(block: Block, level: Level) -> Block:
    def span(start: float, length: float, size: int) -> tuple[float, float]:
        inside = min(max(start, -MARGIN), size + MARGIN)
        return inside, min(max(length - abs(inside - start), SMALLEST_BLOCK), size + 2 * MARGIN)

    x, width = span(block.x, block.width, level.width)
    y, height = span(block.y, block.height, level.height)
    return replace(block, x=x, y=y, width=width, height=height)


def _within_ranges(lift: LiftPath, level: Level) -> LiftPath:
    path = np.clip(lift.path, -MARGIN, (level.width + MARGIN, level.height + MARGIN))
    width, speed = np.clip(lift.width, *LIFT_WIDTHS), np.clip(lift.speed, *LIFT_SPEEDS)
    return LiftPath(tuple(map(tuple, path.tolist())), float(width), float(speed), loop=lift.loop)
