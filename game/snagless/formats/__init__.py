"""File to Level. Whatever is wrong with a file, the exception is a LevelError."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from snagless.formats import editors, replay, text
from snagless.formats.assemble import assemble
from snagless.formats.hints import Corrections, Hints, corrections
from snagless.formats.sketch import Sketch
from snagless.formats.source import read_text, suggest
from snagless.level import Level, LevelError

__all__ = ["Hints", "is_text", "level_ids", "load", "load_all", "loaders", "replay", "text"]

NO_HINTS = Hints()


def is_text(path: Path | str) -> bool:
    """Whether the file is read as our own format, and so is not another editor's."""
    return Path(path).suffix.lower() not in {*editors.SUFFIXES, *editors.COMPANIONS}


def loaders(path: Path | str, hints: Hints = NO_HINTS) -> dict[str, Callable[[], Level]]:
    """For each level in the file, in order and by id, a function that builds it. Parses once."""
    path = Path(path)
    if is_text(path):
        return {path.stem: partial(text.parse, read_text(path), path)}
    if companion := editors.COMPANIONS.get(path.suffix.lower()):
        raise LevelError(path, f"this is {companion}")
    sketches, user = editors.sketches(path), corrections(path, hints)
    return {level_id: partial(_build, sketch, user) for level_id, sketch in sketches.items()}


def _build(sketch: Callable[[], Sketch], user: Corrections) -> Level:
    return assemble(sketch(), user)


def level_ids(path: Path | str) -> list[str]:
    return list(loaders(path))


def load_all(path: Path | str, hints: Hints = NO_HINTS) -> list[Level]:
    return [build() for build in loaders(path, hints).values()]


def load(path: Path | str, level_id: str | None = None, hints: Hints = NO_HINTS) -> Level:
    """The level with that id, in any case and with or without its world; by default, the first."""
    found = loaders(path, hints)
    if not level_id or level_id in found:
        return found[level_id or next(iter(found))]()
    near = [key for key in found if f"/{key.lower()}".endswith(f"/{level_id.lower()}")]
    if len(near) != 1:
        raise LevelError(
            path, f"there is no level '{level_id}'; {suggest(level_id, near or found)}"
        )
    return found[near[0]]()
