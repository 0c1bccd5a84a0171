"""What the readers of other editors' files share: checked numbers, grids and the limits.

A reader indexes its document as the format's specification says it may, and raises ValueError
where it sees a fault. `reading` turns whatever that brings up into a LevelError with the place.
"""

import json
from array import array
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.parsers.expat import ErrorString

import numpy as np
from numpy.typing import NDArray

from snagless.artwork import Pair, Rgba
from snagless.formats.sketch import Grid
from snagless.formats.source import check_count, check_size, decoded, read_bytes
from snagless.level import MAX_CELLS, MAX_THINGS, LevelError

Node = Mapping[str, Any]

MAX_NUMBER = 10**8  # any length, position or count; far from overflowing
MAX_VALUE = 2**24  # in a grid; tables are indexed by these
MAX_DISTINCT_VALUES = 2**16 - 1  # in one layer
LIMITS = {  # for one level
    "layers": 1_000,
    "cells over all layers": 8 * MAX_CELLS,
    "objects": MAX_THINGS,
    "sorts of tile over all layers": 200_000,
    "polygon points": 200_000,
}


@dataclass
class Ledger:
    """The files that one level is read from, and how near to each limit it has come."""

    files: list[Path]
    spent: dict[str, int] = field(default_factory=lambda: dict.fromkeys(LIMITS, 0))

    def spend(self, what: str, count: int = 1) -> None:
        self.spent[what] += count
        check_count(self.files[0], self.spent[what], LIMITS[what], what)

    def reserve_grid(self, width: int, height: int) -> None:
        check_size(self.files[0], width, height)
        self.spend("cells over all layers", width * height)

    def refer(self, owner: Path, relative: str) -> Path:
        """The file that `owner` names, now listed among the level's."""
        if "\0" in relative:
            raise ValueError(f"{relative!r:.40} is not a file name")
        self.files.append(owner.parent / relative.replace("\\", "/"))
        return self.files[-1]


@contextmanager
def reading(path: Path, place: str = "") -> Iterator[None]:
    within = f"{place}: " if place else ""
    try:
        yield
    except KeyError as error:
        raise LevelError(path, f"{within}{error} is missing") from error
    except (ValueError, OverflowError) as error:
        raise LevelError(path, f"{within}{error!s:.200}") from error
    except (TypeError, AttributeError, LookupError) as error:
        raise LevelError(path, f"{within}a value has the wrong form ({error!s:.200})") from error
    except (RecursionError, MemoryError) as error:
        raise LevelError(path, f"{within}it is too large or nests too deeply") from error


def read_document(path: Path) -> ElementTree.Element | dict[str, Any]:
    """The root of an XML or JSON file."""
    content = read_bytes(path)
    with reading(path):
        try:
            if content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
                return ElementTree.fromstring(content)
            document = json.loads(decoded(path, content))
            if rb"\ud" in content or rb"\uD" in content:  # half a character could not be shown
                json.dumps(document, ensure_ascii=False).encode()
        except ElementTree.ParseError as error:
            line, column = error.position
            cause = f"not valid XML: {ErrorString(error.code)}"
            raise LevelError(path, cause, line, column + 1) from error
        except json.JSONDecodeError as error:
            cause = f"not valid JSON or XML: {error.msg}" if content else "the file is empty"
            raise LevelError(path, cause, error.lineno, error.colno) from error
    if not isinstance(document, dict):
        raise LevelError(path, "this JSON is not an object, so it is not a level")
    return document


def number(node: Node, key: str, default: float | None = None, low: float = -MAX_NUMBER) -> float:
    value = node[key] if default is None else node.get(key, default)
    try:
        if low <= float(value) <= MAX_NUMBER:
            return float(value)
    except (TypeError, ValueError):
        pass
    raise ValueError(f"'{key}' must be a number from {low:,} to {MAX_NUMBER:,}, not {value!r:.40}")


def integer(node: Node, key: str, default: int | None = None, low: int = -MAX_NUMBER) -> int:
    value = number(node, key, default, low)
    if value != int(value):
        raise ValueError(f"'{key}' must be a whole number, not {value}")
    return int(value)


def pair(node: Node, x: str, y: str, default: float | None = None, low: int = -MAX_NUMBER) -> Pair:
    return number(node, x, default, low), number(node, y, default, low)


def listed(node: Node, key: str, *parts: str) -> tuple[float, ...]:
    """A list of numbers, such as [x, y]."""
    named = {f"{key} {part}": value for part, value in zip(parts, node[key], strict=False)}
    return tuple(number(named, f"{key} {part}") for part in parts)


def share(node: Node, key: str) -> float:
    """An opacity."""
    return min(number(node, key, 1, low=0), 1)


def colour(written: str | None) -> Rgba | None:
    """From #RRGGBB or #AARRGGBB."""
    if not written:
        return None
    digits = written.removeprefix("#")
    if len(digits) not in (6, 8):
        raise ValueError(f"{written!r:.40} is not a colour")
    alpha, *rgb = bytes.fromhex(digits.rjust(8, "f"))
    return tuple(channel / 255 for channel in (*rgb, alpha))


def comma_separated(text: str) -> NDArray[np.int64]:
    if text.count(",") > MAX_CELLS:
        raise ValueError(f"its data is over the limit of {MAX_CELLS:,} cells")
    line = text.replace("\n", " ").strip().removesuffix(",")
    try:
        return np.loadtxt([line], np.int64, None, ",", ndmin=1) if line else np.zeros(0, np.int64)
    except ValueError as error:
        raise ValueError("its data must be whole numbers with commas between them") from error


def check_length(length: int, width: int, height: int) -> None:
    if length != width * height:
        raise ValueError(f"its data has {length:,} cells, not the {width}x{height} stated")


def whole_numbers(values: Any, width: int, height: int) -> NDArray[np.integer]:
    """A flat list or array of whole numbers, as rows."""
    check_length(len(values), width, height)
    try:
        flat = values if isinstance(values, np.ndarray) else np.asarray(array("q", values))
    except TypeError as error:
        raise ValueError("its data must be whole numbers") from error
    return flat.reshape(height, width)


def indexed(values: NDArray[np.integer], ledger: Ledger) -> tuple[Grid, list[int]]:
    """The grid with its values renumbered from 1, and those values. Zero stays zero."""
    if values.min() < 0 or values.max() >= MAX_VALUE:
        raise ValueError("its data has a tile or value number that is out of range")
    renumbered = np.zeros(int(values.max()) + 1, np.uint16)
    renumbered[values] = 1
    renumbered[0] = 0
    used = np.flatnonzero(renumbered)
    if len(used) > MAX_DISTINCT_VALUES:
        raise ValueError(f"it uses more than {MAX_DISTINCT_VALUES:,} different tiles")
    ledger.spend("sorts of tile over all layers", len(used))
    renumbered[used] = np.arange(1, len(used) + 1)
    return renumbered.take(values), used.tolist()
