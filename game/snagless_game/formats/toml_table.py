"""Reads TOML settings, and gives each error a line and column in the file that holds them."""

import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from snagless_game.formats.source import check_count, suggest
from snagless_game.level import LevelError
from snagless_game.limits import MAX_SETTINGS_LENGTH
from snagless_game.tiles import Colour, Point
from snagless_game.tuning import RANGES, Tuning

_SYNTAX_ERROR = re.compile(r"(.*?)(?: \(at (?:line (\d+), column (\d+)|end of document)\))?", re.S)
_CURLY_QUOTE = re.compile("[\u2018-\u201f\u00ab\u00bb]")
_COLOUR = re.compile("#?([0-9a-f]{6}|[0-9a-f]{3})")
_HEADER = re.compile(r"\s*\[\[?\s*(['\"]?)([\w.-]+)\1\s*\]")


@dataclass(frozen=True)
class Table:
    """A TOML table that checks each value as it is asked for."""

    values: dict[str, Any]
    source: Path | str
    lines: list[str]
    first_line: int  # the file's number for lines[0]
    name: str = ""
    index: int = 0  # among the tables of this name

    @classmethod
    def parse(cls, text: str, source: Path | str, first_line: int = 1) -> "Table":
        check_count(source, len(text), MAX_SETTINGS_LENGTH, "characters of settings")
        lines = text.split("\n")
        try:
            return cls(tomllib.loads(text), source, lines, first_line)
        except RecursionError as error:
            raise LevelError(source, "the settings nest too deeply", first_line, 1) from error
        except ValueError as error:
            match = _SYNTAX_ERROR.fullmatch(str(error))
            assert match  # the pattern takes any text
            cause, line, column = match.groups()
            line = int(line or text.rstrip().count("\n") + 1)
            column = int(column or len(lines[line - 1]) + 1)
            if curly := _CURLY_QUOTE.search(lines[line - 1]):
                cause, column = f'{curly[0]} is a curly quote; type a straight "', curly.start() + 1
            cause = f"the settings are not valid TOML: {cause}"
            raise LevelError(source, cause, first_line + line - 1, column) from error

    def allow(self, *keys: str) -> None:
        for key in self.values:
            if key not in keys:
                within = f" in [{self.name}]" if self.name else ""
                raise self.error(key, f"unknown setting '{key}'{within}; {suggest(key, keys)}")

    def number(self, key: str, low: float, high: float, default: float | None = None) -> float:
        wanted = f"a number from {low:.10g} to {high:.10g}"
        value = self._get(key, (int, float), wanted, default)
        if not low <= value <= high:
            raise self.error(key, f"'{key}' must be {wanted}, not {value}")
        return float(value)

    def text(self, key: str, default: str | None = None) -> str:
        return str(self._get(key, (str,), "text in quotes", default))

    def choice(self, key: str, choices: Collection[str], default: str | None = None) -> str:
        word = self.text(key, default)
        if word.lower() not in choices:
            raise self.error(key, f"'{key}' cannot be '{word}'; {suggest(word, choices)}")
        return word.lower()

    def flag(self, key: str, default: bool) -> bool:
        return bool(self._get(key, (bool,), "true or false", default))

    def colour(self, key: str, default: Colour) -> Colour:
        wanted = 'a colour in quotes, such as "#ff8040"'
        given = self._get(key, (str,), wanted, bytes(default).hex())
        if not (colour := hex_colour(given)):
            raise self.error(key, f"'{key}' must be {wanted}, not {given!r:.40}")
        return colour

    def points(self, key: str, low: Point, high: Point) -> tuple[Point, ...]:
        """A list of one or more points, each inside the box from `low` to `high`."""
        wanted = "a list of points, such as [[4, 10], [12, 10]]"
        points = self._get(key, (list,), wanted, None)
        for point in points or [points]:
            if type(point) is not list or [type(n) in (int, float) for n in point] != [True] * 2:
                raise self.error(key, f"'{key}' must be {wanted}, not {point!r:.40}")
            if not all(a <= n <= b for a, n, b in zip(low, point, high, strict=True)):
                raise self.error(key, f"{point!r:.40} in '{key}' is too far outside the level")
        return tuple((float(x), float(y)) for x, y in points)

    def texts(self, key: str) -> list[str]:
        """A list of strings. A single string counts as a list of one."""
        given = self._get(key, (str, list), "a name in quotes, or a list of them", [])
        return [given] if isinstance(given, str) else list(map(str, given))

    def movement(self) -> Tuning:
        table = self.table("movement")
        table.allow(*RANGES)
        return Tuning(**{key: table.number(key, *RANGES[key]) for key in table.values})

    def table(self, key: str) -> "Table":
        return self._child(key, self._get(key, (dict,), f"a table, headed [{key}]", {}))

    def tables(self, key: str) -> list["Table"]:
        wanted = f"tables, each headed [[{key}]]"
        entries = self._get(key, (list,), wanted, [])
        if not all(isinstance(entry, dict) for entry in entries):
            raise self.error(key, f"'{key}' must be {wanted}")
        return [self._child(key, entry, index) for index, entry in enumerate(entries)]

    def error(self, key: str, cause: str) -> LevelError:
        line, column = self._locate(key)
        return LevelError(self.source, cause, self.first_line + line, column + 1)

    def _child(self, name: str, values: dict[str, Any], index: int = 0) -> "Table":
        return Table(values, self.source, self.lines, self.first_line, name, index)

    def _get(self, key: str, types: tuple[type, ...], wanted: str, default: object) -> Any:
        value = self.values.get(key, default)
        if value is None:
            raise self.error(key, f"this [[{self.name}]] needs '{key}': {wanted}")
        if type(value) not in types:
            raise self.error(key, f"'{key}' must be {wanted}, not {value!r:.40}")
        return value

    def _locate(self, key: str) -> tuple[int, int]:
        """Where the key is written, or else its table. tomllib keeps no positions."""
        headers = [
            number
            for number, line in enumerate(self.lines)
            if (header := _HEADER.match(line)) and header[2] == self.name
        ]
        start = headers[self.index] if self.index < len(headers) else 0
        if key in self.values:
            written = re.compile(rf"(?:^|[\[{{,.])\s*(['\"]?{re.escape(key)}['\"]?)\s*[=.\]]")
            for number, line in enumerate(self.lines[start:], start):
                if not line.lstrip().startswith("#") and (match := written.search(line)):
                    return number, match.start(1)
        return start, 0


def hex_colour(text: str) -> Colour | None:
    """
    >>> hex_colour("#FF8040"), hex_colour("f80"), hex_colour("orange")
    ((255, 128, 64), (255, 136, 0), None)
    """
    if not (match := _COLOUR.fullmatch(text.strip().lower())):
        return None
    digits = match[1] if len(match[1]) == 6 else "".join(digit * 2 for digit in match[1])
    red, green, blue = bytes.fromhex(digits)
    return red, green, blue
