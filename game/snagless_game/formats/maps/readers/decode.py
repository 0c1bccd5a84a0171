"""What the readers of other editors' files share: documents, checked numbers and grids.

A reader assumes that its document follows the format, and raises ValueError where it sees a fault.
`reading` turns that, and the KeyError or TypeError of a damaged file, into a LevelError.
"""

import json
from array import array
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.parsers.expat import ErrorString

import numpy as np
from numpy.typing import NDArray

from snagless_game.artwork import Pair, Rgba
from snagless_game.formats.source import check_count, decoded, read_bytes
from snagless_game.level import LevelError
from snagless_game.limits import MAX_CELLS, MAX_ELEMENTS, MAX_NUMBER, MAX_STRINGS


class Node(dict[str, Any]):
    """A JSON object or an XML element's attributes. A key is required unless given a default."""

    def number(self, key: str, default: float | None = None, low: int = -MAX_NUMBER) -> float:
        return _number(key, self[key] if default is None else self.get(key, default), low)

    def integer(self, key: str, default: int | None = None, low: int = -MAX_NUMBER) -> int:
        if (value := self.number(key, default, low)) % 1:
            raise ValueError(f"'{key}' must be a whole number, not {value}")
        return int(value)

    def pair(self, x: str, y: str, default: float | None = None, low: int = -MAX_NUMBER) -> Pair:
        return self.number(x, default, low), self.number(y, default, low)

    def numbers(self, key: str, count: int) -> list[float]:
        if len(self[key]) != count:
            raise ValueError(f"'{key}' must be a list of {count} numbers")
        return [_number(key, value, -MAX_NUMBER) for value in self[key]]

    def opacity(self, key: str) -> float:
        return min(self.number(key, 1, low=0), 1)

    def colour(self, key: str) -> Rgba | None:
        """From #RRGGBB or #AARRGGBB."""
        if not (digits := (self.get(key) or "").removeprefix("#")):
            return None
        if len(digits) not in (6, 8):
            raise ValueError(f"'{key}' must be a colour, not {self[key]!r:.40}")
        alpha, *rgb = bytes.fromhex(digits.rjust(8, "f"))
        return tuple(channel / 255 for channel in (*rgb, alpha))

    def child(self, key: str) -> "Node":
        return self.get(key) or Node()

    def children(self, key: str) -> list["Node"]:
        return self.get(key) or []

    def find(self, key: str, field: str, value: object) -> "Node":
        """The child whose field has that value, or else an empty one."""
        return next((child for child in self.children(key) if child[field] == value), Node())


def _number(key: str, value: Any, low: int) -> float:
    with suppress(TypeError, ValueError):
        if low <= float(value) <= MAX_NUMBER:
            return float(value)
    raise ValueError(f"'{key}' must be a number from {low:,} to {MAX_NUMBER:,}, not {value!r:.40}")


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


def read_document(path: Path) -> Any:
    """An XML file's root Element, or a JSON file's value with each object a Node."""
    content = read_bytes(path)
    # Counting is far quicker than parsing, so an oversized file is refused at once.
    check_count(path, sum(map(content.count, b"<[{")), MAX_ELEMENTS, "tags, lists and objects")
    strings = content.count(b'"') // 2 + content.count(b".")
    check_count(path, strings, MAX_STRINGS, "strings and fractions")
    with reading(path):
        try:
            if content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
                return ElementTree.fromstring(content)
            document = json.loads(decoded(path, content), object_hook=Node)
        except ElementTree.ParseError as error:
            line, column = error.position
            cause = f"not valid XML: {ErrorString(error.code)}"
            raise LevelError(path, cause, line, column + 1) from error
        except json.JSONDecodeError as error:
            cause = f"not valid JSON or XML: {error.msg}" if content else "the file is empty"
            raise LevelError(path, cause, error.lineno, error.colno) from error
        if rb"\ud" in content or rb"\uD" in content:
            json.dumps(document, ensure_ascii=False).encode()  # raises on half a surrogate pair
    return document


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
