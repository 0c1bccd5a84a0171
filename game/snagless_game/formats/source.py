"""What every reader starts from: a file's bytes or text, and checks against the limits."""

import difflib
import json
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from snagless_game.level import LevelError, Thing
from snagless_game.limits import (
    MAX_BLOCKS,
    MAX_CELLS,
    MAX_FILE_BYTES,
    MAX_LINES,
    MAX_MOVING_THINGS,
    MAX_THINGS,
)
from snagless_game.things import THINGS

MOVING_THINGS = frozenset(name for name, kind in THINGS.items() if kind.moves)


def read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise LevelError(path, "this is a folder, not a file")
        with path.open("rb") as file:
            size = path.stat().st_size
            if size > MAX_FILE_BYTES:
                raise LevelError(path, f"the file is over the limit of {MAX_FILE_BYTES >> 20} MiB")
            return file.read(size)
    except OSError as error:
        raise LevelError(path, f"cannot read it: {error.strerror}") from error


def exists(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110 (Path.exists raises on some names and folders)


def files_in(folder: Path, suffix: str = "") -> list[Path]:
    """The folder's files that end in the suffix, sorted by name; none if it cannot be read.

    Hidden files are left out, such as the `._NAME` that a Mac leaves beside each file on a share.
    """
    try:
        names = sorted(entry.name for entry in os.scandir(folder) if not entry.is_dir())
    except OSError:
        return []
    return [folder / n for n in names if n.lower().endswith(suffix) and not n.startswith(".")]


def read_text(path: Path) -> str:
    return decoded(path, read_bytes(path))


def decoded(path: Path, content: bytes) -> str:
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        lines = error.object[: error.start].split(b"\n")
        cause = "this is not UTF-8 text; save the file as UTF-8"
        raise LevelError(path, cause, len(lines), len(lines[-1]) + 1) from error


def check_size(source: Path | str, width: int, height: int) -> None:
    if width < 1 or height < 1:
        raise LevelError(source, f"a size of {width}x{height} cells holds nothing")
    if width * height > MAX_CELLS:
        raise LevelError(source, f"{width}x{height} cells is over the limit of {MAX_CELLS:,}")


def check_count(source: Path | str, count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LevelError(source, f"{count:,} {what} is over the limit of {limit:,}")


def check_lines(source: Path | str, text: str) -> None:
    breaks = max(text.count("\n"), text.count("\r") if "\r" in text else 0)
    check_count(source, breaks, MAX_LINES, "lines")


def check_things(
    source: Path | str, things: Sequence[Thing], lifts: int = 0, lights: int = 0
) -> None:
    check_counts(source, Counter(thing.name for thing in things), Counter(lift=lifts, light=lights))


def check_counts(source: Path | str, things: Counter[str], tables: Counter[str]) -> None:
    """Refuse a level that holds too much. Its things and its tables are counted by name."""
    check_count(source, things.total() + tables["light"], MAX_THINGS, "things")
    moving = sum(things[name] for name in MOVING_THINGS) + tables["lift"]
    check_count(source, moving, MAX_MOVING_THINGS, "crates, beetles and lift cells")
    check_count(source, tables["block"], MAX_BLOCKS, "blocks")


def suggest(word: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown word: the likely one, or else all of them."""
    spelt = {choice.lower(): choice for choice in choices}
    if likely := difflib.get_close_matches(word.lower(), spelt, n=1):
        return f"did you mean '{spelt[likely[0]]}'?"
    return f"choose from {', '.join(spelt.values())}"
