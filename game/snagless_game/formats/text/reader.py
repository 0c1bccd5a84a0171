"""Reads a text level: a grid of glyphs, then optionally a line `---` and TOML settings."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from snagless_game.formats.source import check_count, check_lines, check_size, check_things
from snagless_game.formats.spawn import find_spawn
from snagless_game.formats.text.grid import GLYPHS, SPAWN, UNKNOWN, grid_of, terrain_of, things_of
from snagless_game.formats.toml_table import Table
from snagless_game.level import (
    DEFAULT_AMBIENT,
    LIFT_SPEED,
    Block,
    Level,
    LevelError,
    LiftPath,
    PointLight,
    Sign,
)
from snagless_game.limits import MAX_BLOCKS, MAX_THINGS
from snagless_game.themes import DEFAULT_THEME, THEMES
from snagless_game.tiles import EMPTY, KINDS, Cells, Point

COMMENT = ";"
DIVIDER = "---"
SMALLEST_BLOCK = 1 / 16  # tiles: one pixel
MARGIN = 64  # tiles that a block, sign, light or lift may lie outside the grid
LIFT_WIDTHS = 0.5, 64  # tiles
LIFT_SPEEDS = 0.1, 20  # tiles per second
LIGHT_RADII = 0.5, 24  # tiles

_BLOCK_KINDS = {kind.name: kind for kind in KINDS if kind is not EMPTY}


@dataclass(frozen=True)
class LevelText:
    """A level's text taken apart, so that its grid can be replaced and all the rest kept."""

    lines: list[str]  # everything above the divider: comments, blank lines and rows
    row_lines: list[int]  # which of `lines` are the grid's rows
    settings: str | None  # everything below the divider, if there is one

    @property
    def rows(self) -> list[str]:
        return [self.lines[number].rstrip() for number in self.row_lines]


def split_lines(text: str) -> list[str]:
    """Split lines as a text editor does. `str.splitlines` would break at form feeds too."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removeprefix("\ufeff").split("\n")


def split(text: str) -> LevelText:
    lines, settings = split_lines(text), None
    stripped = [line.strip() for line in lines]
    if DIVIDER in stripped:
        divider = stripped.index(DIVIDER)
        lines, settings = lines[:divider], "\n".join(lines[divider + 1 :])
    rows = [number for number in range(len(lines)) if not stripped[number].startswith(COMMENT)]
    filled = [index for index, number in enumerate(rows) if stripped[number]]
    return LevelText(lines, rows[filled[0] : filled[-1] + 1] if filled else [], settings)


def parse(text: str, source: Path | str = "<text>") -> Level:
    """Read a level from its text. Errors name `source`; if it is a Path, it is the level's file.

    >>> level = parse("P.*\\n##I")
    >>> level.spawn, level.solid_cells, level.places("gem")
    ((0.5, 0.5), 3, [(2.5, 0.5)])
    """
    check_lines(source, text)
    parts = split(text)
    grid = _read_grid(parts, source)
    height, width = grid.shape
    check_count(source, int(np.count_nonzero(grid > SPAWN)), MAX_THINGS, "things")
    cells, things = terrain_of(grid), things_of(grid)

    settings = _read_settings(parts, source)
    settings.allow("name", "ambient", "theme", "block", "sign", "lift", "light", "movement")
    block_tables = settings.tables("block")
    check_count(source, len(block_tables), MAX_BLOCKS, "blocks")
    blocks = tuple(_block(table, width, height) for table in block_tables)

    lifts = tuple(_lift(table, width, height) for table in settings.tables("lift"))
    lights = tuple(_light(table, width, height) for table in settings.tables("light"))
    check_things(source, things, len(lifts), len(lights))

    spawn, guesses = _marked_spawn(grid, parts, source), []
    if spawn is None:
        spawn, reason = find_spawn(cells, blocks, things)
        guesses.append(f"no {GLYPHS['spawn']} in the grid: {reason}")
    stem = Path(source).stem
    return Level(
        id=stem,
        name=settings.text("name", stem),
        cells=cells,
        spawn=spawn,
        things=things,
        blocks=blocks,
        signs=tuple(_sign(table, width, height) for table in settings.tables("sign")),
        lifts=lifts,
        lights=lights,
        theme=settings.choice("theme", THEMES, DEFAULT_THEME),
        ambient=settings.number("ambient", 0, 1, DEFAULT_AMBIENT),
        tuning=settings.movement(),
        guesses=tuple(guesses),
        files=(source,) if isinstance(source, Path) else (),
    )


def _read_grid(parts: LevelText, source: Path | str) -> Cells:
    rows = parts.rows
    if not rows:
        raise LevelError(source, "there is no grid; draw one, such as a row of # below a P", 1, 1)
    check_size(source, max(map(len, rows)), len(rows))
    grid = grid_of(rows)
    if grid.max() == UNKNOWN:
        row, column = divmod(int(grid.argmax()), grid.shape[1])
        cause = _why_unknown(rows[row], column)
        raise LevelError(source, cause, parts.row_lines[row] + 1, column + 1)
    return grid


def _why_unknown(row: str, column: int) -> str:
    glyph = row[column]
    if glyph == "\t":
        return "a tab has no fixed width; use spaces or dots"
    if glyph == COMMENT:
        return f"a comment needs a line of its own, starting with {COMMENT}"
    if glyph in '-["' or " = " in row:
        return f"unknown glyph {glyph!r}; settings go below a line of exactly {DIVIDER}"
    return f"unknown glyph {glyph!r}; the glyphs are {' '.join(GLYPHS.values())}"


def _marked_spawn(grid: Cells, parts: LevelText, source: Path | str) -> Point | None:
    marks = [divmod(int(index), grid.shape[1]) for index in np.flatnonzero(grid == SPAWN)[:2]]
    if len(marks) > 1:
        first, second = [(parts.row_lines[row] + 1, column + 1) for row, column in marks]
        cause = f"a second spawn; the first is at line {first[0]}, column {first[1]}"
        raise LevelError(source, cause, *second)
    return next(((column + 0.5, row + 0.5) for row, column in marks), None)


def _read_settings(parts: LevelText, source: Path | str) -> Table:
    text = parts.settings or ""
    lines = ("" if line.lstrip().startswith(COMMENT) else line for line in text.split("\n"))
    return Table.parse("\n".join(lines), source, first_line=len(parts.lines) + 2)


def _position(table: Table, width: int, height: int) -> Point:
    return table.number("x", -MARGIN, width + MARGIN), table.number("y", -MARGIN, height + MARGIN)


def _block(table: Table, width: int, height: int) -> Block:
    table.allow("kind", "x", "y", "width", "height", "merge")
    return Block(
        _BLOCK_KINDS[table.choice("kind", _BLOCK_KINDS, "ground")],
        *_position(table, width, height),
        table.number("width", SMALLEST_BLOCK, width + 2 * MARGIN),
        table.number("height", SMALLEST_BLOCK, height + 2 * MARGIN),
        table.flag("merge", default=True),
    )


def _sign(table: Table, width: int, height: int) -> Sign:
    table.allow("x", "y", "text")
    return Sign(*_position(table, width, height), table.text("text"))


def _lift(table: Table, width: int, height: int) -> LiftPath:
    table.allow("path", "width", "speed", "loop")
    return LiftPath(
        table.points("path", (-MARGIN, -MARGIN), (width + MARGIN, height + MARGIN)),
        table.number("width", *LIFT_WIDTHS, LiftPath.width),
        table.number("speed", *LIFT_SPEEDS, LIFT_SPEED),
        loop=table.flag("loop", default=False),
    )


def _light(table: Table, width: int, height: int) -> PointLight:
    table.allow("x", "y", "radius", "colour", "color")
    return PointLight(
        *_position(table, width, height),
        table.number("radius", *LIGHT_RADII, PointLight.radius),
        table.colour("color" if "color" in table.values else "colour", PointLight.colour),
    )


ITEM_READERS = {"block": _block, "sign": _sign, "lift": _lift, "light": _light}
