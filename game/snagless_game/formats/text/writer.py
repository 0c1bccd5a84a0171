"""Writing our own format: a new grid into an old file's text, or any Level as a new file."""

import json
import math
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from itertools import product

import numpy as np

from snagless_game.formats.text.reader import (
    DIVIDER,
    MARGIN,
    MAX_BLOCKS,
    SMALLEST_BLOCK,
    split,
    split_lines,
)
from snagless_game.level import Block, Level, Thing
from snagless_game.things import THINGS
from snagless_game.tiles import EMPTY, KINDS, Cells
from snagless_game.tuning import Tuning

# All that a cell of the grid can hold, by name. A grid's codes index these, so kinds keep theirs.
GLYPHS = {kind.name: kind.glyph for kind in KINDS} | {n: kind.glyph for n, kind in THINGS.items()}
NAMES = tuple(GLYPHS)

_ALPHABET, _CODES = "".join(GLYPHS.values()).encode(), bytes(range(len(GLYPHS)))
_BOM = "\ufeff"
_NEAREST_FIRST = sorted(product(range(-3, 4), repeat=2), key=lambda step: math.hypot(*step))
# Only blocks and signs have an x and a y. Comments and strings are matched so as to be skipped.
_COORDINATE = re.compile(
    r"""(?P<key>(?<![\w-])(["']?)(?P<axis>[xy])\2[ \t]*=[ \t]*)(?P<number>[\w.+-]+)"""
    r"""|[;#].*|"{3}(?:\\[\s\S]|[^\\])*?"{3,5}|'{3}[\s\S]*?'{3,5}|"(?:\\.|[^\\"])*"|'[^']*'"""
)


def grid_of(text: str) -> Cells:
    """The codes of the grid in a text that parses."""
    rows = split(text).rows
    width = max(map(len, rows))
    glyphs = "".join(_spelt_out(row, width) for row in rows).encode()
    codes = bytearray(glyphs.translate(bytes.maketrans(_ALPHABET, _CODES)))
    return np.frombuffer(codes, np.uint8).reshape(len(rows), width)


def rewrite(text: str, grid: Cells, shift: tuple[int, int] = (0, 0)) -> str:
    """The text with another grid, in which the old top left corner is at `shift`.

    Comments, settings, line endings and the spelling of untouched rows all stay.

    >>> print(rewrite("; hall\\np\\n#\\n---\\nsign = [{x = 1, y = 0, text = 'y = 0'}]",
    ...               grid_of("..\\n.P\\n##"), shift=(1, 1)))
    ; hall
    ..
    .P
    ##
    ---
    sign = [{x = 2, y = 1, text = 'y = 0'}]
    """
    document, rows = split(text), _rows(grid)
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
    if below := split_lines(text)[len(document.lines) :]:
        lines.append(_shifted("\n".join(below), shift))
    newline = next((ending for ending in ("\r\n", "\r") if ending in text), "\n")
    return _BOM * text.startswith(_BOM) + "\n".join(lines).replace("\n", newline)


def dumps(level: Level) -> tuple[str, list[str]]:
    """A text that always parses, and what of the level it does not hold."""
    grid, losses = level.cells.copy(), Counter[str]()
    for thing in (Thing("spawn", *level.spawn), *level.things):
        if trouble := _place(thing, grid):
            losses[f"{thing.name} {trouble}"] += 1
    blocks = [_within_margin(block, level) for block in level.blocks[:MAX_BLOCKS]]
    losses["blocks trimmed to the format's limits"] = len(set(blocks) - set(level.blocks))
    losses[f"blocks past the limit of {MAX_BLOCKS:,}"] = len(level.blocks) - len(blocks)
    losses["polygons"] = len(level.polygons)

    usual = asdict(Tuning())
    movement = {key: value for key, value in asdict(level.tuning).items() if value != usual[key]}
    lines = [*_rows(grid), DIVIDER, *_pairs({"name": level.name, "ambient": level.ambient})]
    if movement:
        lines += ["", "[movement]", *_pairs(movement)]
    for block in blocks:
        lines += ["", "[[block]]", *_pairs(vars(block) | {"kind": block.kind.name})]
    for sign in level.signs:
        lines += ["", "[[sign]]", *_pairs(vars(sign))]
    lost = [f"{what} ({count:,})" for what, count in losses.items() if count]
    return "\n".join(lines) + "\n", ["the map's art"] * bool(level.artwork) + lost


def _spelt_out(row: str, width: int) -> str:
    return row.rstrip().upper().replace(" ", EMPTY.glyph).ljust(width, EMPTY.glyph)


def _rows(grid: Cells) -> list[str]:
    table = bytes.maketrans(_CODES, _ALPHABET)
    return [row.tobytes().translate(table).decode() for row in grid]


def _shifted(settings: str, shift: tuple[int, int]) -> str:
    """Edited in place: TOML writers regroup [[block]] and [[sign]] tables that alternate."""

    def moved(match: re.Match[str]) -> str:
        if not (match["key"] and (step := shift["xy".index(match["axis"])])):
            return match[0]
        old = tomllib.loads(f"number = {match['number']}")["number"]
        return f"{match['key']}{round(old + step, 10)}"

    return _COORDINATE.sub(moved, settings)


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


def _pairs(values: Mapping[str, object]) -> Iterator[str]:
    """JSON's numbers, booleans and strings are also TOML's, but for the delete character."""
    for key, value in values.items():
        written = json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
        yield f"{key} = {written.encode(errors='replace').decode()}"
