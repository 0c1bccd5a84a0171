"""Our own format: a grid of glyphs, then optionally a line `---` and TOML settings."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from snagless_game.formats.source import check_count, check_lines, check_size, check_things
from snagless_game.formats.spawn import find_spawn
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
    Thing,
)
from snagless_game.limits import MAX_BLOCKS, MAX_THINGS
from snagless_game.themes import DEFAULT_THEME, THEMES
from snagless_game.things import THINGS
from snagless_game.tiles import EMPTY, KINDS, Point, nonzero

COMMENT = ";"
DIVIDER = "---"
SMALLEST_BLOCK = 1 / 16  # tiles: one pixel
MARGIN = 64  # tiles that a block, sign, light or lift may lie outside the grid
LIFT_WIDTHS = 0.5, 64  # tiles
LIFT_SPEEDS = 0.1, 20  # tiles per second
LIGHT_RADII = 0.5, 24  # tiles

_THING_NAMES = tuple(THINGS)
_SPAWN = len(KINDS) + _THING_NAMES.index("spawn")  # things' codes start here
_UNKNOWN = 255
GLYPHS = [kind.glyph for kind in KINDS] + [thing.glyph for thing in THINGS.values()]
_BLOCK_KINDS = {kind.name: kind for kind in KINDS if kind is not EMPTY}

# Each character's code. Kinds of tile have the low codes, and things follow them.
_CODES = bytearray([_UNKNOWN] * 256)
_CODES[ord(" ")] = EMPTY.code
for _code, _glyph in enumerate(GLYPHS):
    _CODES[ord(_glyph)] = _CODES[ord(_glyph.lower())] = _code


@dataclass(frozen=True)
class Document:
    """A file taken apart, so that its grid can be replaced and all the rest kept."""

    lines: list[str]  # everything above the divider: comments, blank lines and rows
    row_lines: list[int]  # which of `lines` are the grid's rows
    settings: str | None  # everything below the divider, if there is one

    @property
    def rows(self) -> list[str]:
        return [self.lines[number].rstrip() for number in self.row_lines]


def split_lines(text: str) -> list[str]:
    """Lines as a text editor numbers them. `str.splitlines` would break at form feeds too."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removeprefix("\ufeff").split("\n")


def split(text: str) -> Document:
    lines, settings = split_lines(text), None
    stripped = [line.strip() for line in lines]
    if DIVIDER in stripped:
        divider = stripped.index(DIVIDER)
        lines, settings = lines[:divider], "\n".join(lines[divider + 1 :])
    rows = deque(number for number in range(len(lines)) if stripped[number][:1] != COMMENT)
    for end, drop in (0, rows.popleft), (-1, rows.pop):
        while rows and not stripped[rows[end]]:
            drop()
    return Document(lines, list(rows), settings)


def parse(text: str, source: Path | str = "<text>") -> Level:
    """The level that the text draws. A `source` that is a Path is recorded as its file.

    >>> level = parse("P.*\\n##I")
    >>> level.spawn, level.solid_cells, level.places("gem")
    ((0.5, 0.5), 3, [(2.5, 0.5)])
    """
    check_lines(source, text)
    document = split(text)
    codes = _read_grid(document, source)
    height, width = codes.shape
    cells = terrain_of(codes)
    things = _things(codes, source)

    settings = _read_settings(document, source)
    settings.allow("name", "ambient", "theme", "block", "sign", "lift", "light", "movement")
    block_tables = settings.tables("block")
    check_count(source, len(block_tables), MAX_BLOCKS, "blocks")
    blocks = tuple(_block(table, width, height) for table in block_tables)

    lifts = tuple(_lift(table, width, height) for table in settings.tables("lift"))
    lights = tuple(_light(table, width, height) for table in settings.tables("light"))
    check_things(source, things, len(lifts), len(lights))

    spawn, guesses = _marked_spawn(codes, document, source), []
    if spawn is None:
        spawn, reason = find_spawn(cells, blocks, things)
        guesses.append(f"no {THINGS['spawn'].glyph} in the grid: {reason}")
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


def terrain_of(codes: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A grid of codes with each thing replaced by an empty cell."""
    return codes * (codes < len(KINDS))


def _read_grid(document: Document, source: Path | str) -> NDArray[np.uint8]:
    rows = document.rows
    if not rows:
        raise LevelError(source, "there is no grid; draw one, such as a row of # below a P", 1, 1)
    width = max(map(len, rows))
    check_size(source, width, len(rows))
    characters = "".join([row.ljust(width) for row in rows]).encode("ascii", "replace")
    codes = np.frombuffer(characters.translate(_CODES), np.uint8).reshape(len(rows), width)
    if codes.max() == _UNKNOWN:
        row, column = divmod(int(codes.argmax()), width)
        cause = _why_unknown(rows[row], column)
        raise LevelError(source, cause, document.row_lines[row] + 1, column + 1)
    return codes


def _why_unknown(row: str, column: int) -> str:
    glyph = row[column]
    if glyph == "\t":
        return "a tab has no fixed width; use spaces or dots"
    if glyph == COMMENT:
        return f"a comment needs a line of its own, starting with {COMMENT}"
    if glyph in '-["' or " = " in row:
        return f"unknown glyph {glyph!r}; settings go below a line of exactly {DIVIDER}"
    return f"unknown glyph {glyph!r}; the glyphs are {' '.join(GLYPHS)}"


def _things(codes: NDArray[np.uint8], source: Path | str) -> tuple[Thing, ...]:
    placed = codes > _SPAWN
    check_count(source, int(np.count_nonzero(placed)), MAX_THINGS, "things")
    rows, columns = nonzero(placed)
    names = (_THING_NAMES[code - len(KINDS)] for code in codes[rows, columns].tolist())
    return tuple(map(Thing, names, (columns + 0.5).tolist(), (rows + 0.5).tolist()))


def _marked_spawn(codes: NDArray[np.uint8], document: Document, source: Path | str) -> Point | None:
    marks = [divmod(int(index), codes.shape[1]) for index in np.flatnonzero(codes == _SPAWN)[:2]]
    if len(marks) > 1:
        first, second = [(document.row_lines[row] + 1, column + 1) for row, column in marks]
        cause = f"a second spawn; the first is at line {first[0]}, column {first[1]}"
        raise LevelError(source, cause, *second)
    return next(((column + 0.5, row + 0.5) for row, column in marks), None)


def _read_settings(document: Document, source: Path | str) -> Table:
    text = document.settings or ""
    lines = ("" if line.lstrip().startswith(COMMENT) else line for line in text.split("\n"))
    return Table.parse("\n".join(lines), source, first_line=len(document.lines) + 2)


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


TABLE_READERS = {"block": _block, "sign": _sign, "lift": _lift, "light": _light}
