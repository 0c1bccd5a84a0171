"""Writes a text level, either by changing an old file's text or from any Level."""

import math
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np

from snagless_game.formats.source import check_size
from snagless_game.formats.text.grid import NAMES, rows_of
from snagless_game.formats.text.reader import (
    DIVIDER,
    LIFT_SPEEDS,
    LIFT_WIDTHS,
    MARGIN,
    SMALLEST_BLOCK,
    split,
    split_lines,
)
from snagless_game.formats.text.settings_writer import (
    GENERAL,
    MOVEMENT,
    General,
    LevelSettings,
    edited,
    settings_of,
)
from snagless_game.level import Block, Level, LiftPath, Thing
from snagless_game.limits import MAX_BLOCKS
from snagless_game.tiles import EMPTY, Cells
from snagless_game.tuning import Tuning

_NEAREST_FIRST = sorted(product(range(-3, 4), repeat=2), key=lambda step: math.hypot(*step))


def rewrite(
    text: str, grid: Cells, shift: tuple[int, int], old: LevelSettings, new: LevelSettings
) -> str:
    """Put a new grid and `new` settings into a text whose settings are `old`.

    `shift` is the (x, y) in the new grid of the old grid's top left corner. Comments, line endings
    and the spelling of untouched rows are kept.

    >>> from snagless_game.formats.text.grid import grid_of
    >>> print(rewrite("; hall\\np\\n#", grid_of(["..", ".P", "##"]), (1, 1), {}, {}))
    ; hall
    ..
    .P
    ##
    """
    parts, rows = split(text), rows_of(grid)
    groups = [[line] for line in parts.lines]  # what each old line becomes
    # A short or blank row keeps its meaning only while the grid keeps its size.
    resized = grid.shape != (len(parts.rows), max(map(len, parts.rows)))
    for index, number in enumerate(parts.row_lines, shift[1]):
        if not 0 <= index < len(rows):
            groups[number] = []
        elif resized or any(shift) or _spelt_out(groups[number][0], grid.shape[1]) != rows[index]:
            groups[number] = [rows[index]]
    groups[parts.row_lines[0]][:0] = rows[: max(shift[1], 0)]
    groups[parts.row_lines[-1]] += rows[max(shift[1] + len(parts.row_lines), 0) :]
    lines = [line for group in groups for line in group]
    if parts.settings is not None:
        divider, *below = split_lines(text)[len(parts.lines) :]
        lines += [divider, edited(parts.settings, old, new)] if old != new else [divider, *below]
    elif old != new:
        lines += [DIVIDER, edited("", old, new)]
    newline = next((ending for ending in ("\r\n", "\r") if ending in text), "\n")
    return "\n".join(lines).replace("\n", newline)


def dumps(level: Level) -> tuple[str, list[str]]:
    """Write any level as text. Also returns a list of what the text format could not keep."""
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
    defaults: LevelSettings = {
        GENERAL: General("\0"),
        MOVEMENT: Tuning(),
    }  # any name differs from this
    toml = edited("", defaults, settings)
    lost = ["the map's art"] if level.artwork else []
    lost += [f"{what} ({count:,})" for what, count in losses.items() if count]
    return "\n".join([*rows_of(grid), DIVIDER, toml]), lost


def _spelt_out(row: str, width: int) -> str:
    return row.rstrip().upper().replace(" ", EMPTY.glyph).ljust(width, EMPTY.glyph)


def _place(thing: Thing, grid: Cells) -> str | None:
    """Put a thing in its cell, or else in the nearest empty one. If so, returns what went wrong."""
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
