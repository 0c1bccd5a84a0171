"""File to Level."""

from pathlib import Path

from snagless.formats import replay, text
from snagless.formats.hints import Hints
from snagless.formats.source import read_text
from snagless.level import Level

__all__ = ["Hints", "level_ids", "load", "load_all", "replay", "text"]

NO_HINTS = Hints()


def load(path: Path | str, level_id: str | None = None, hints: Hints = NO_HINTS) -> Level:
    return text.parse(read_text(Path(path)), Path(path))


def load_all(path: Path | str, hints: Hints = NO_HINTS) -> list[Level]:
    return [load(path, None, hints)]


def level_ids(path: Path | str) -> list[str]:
    return [Path(path).stem]
