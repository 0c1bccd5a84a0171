"""Writing files so that a crash or a full disk leaves the old one whole."""

import os
import shutil
from itertools import count
from pathlib import Path

from snagless_game.level import Level, LevelError


def write_atomically(path: Path, content: str | bytes) -> None:
    target = path.resolve()  # through a link, not over it
    if os.path.lexists(target) and not target.is_file():
        raise LevelError(path, "cannot write it: it is not an ordinary file")
    draft = unused_name(target.with_name(f".{target.name}.tmp"))
    try:
        with draft.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if os.path.lexists(draft):
            draft.unlink()
        raise LevelError(path, f"cannot write it: {error.strerror}") from error


def refuse_own_file(level: Level, output: Path) -> None:
    """Raise if writing there would destroy something that the level is read from."""
    if output.resolve() in [path.resolve() for path in level.files]:
        raise LevelError(output, "the level is read from this file; choose another place")


def unused_name(path: Path) -> Path:
    """The path itself if it is free, else the first free one with a number added."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(p for p in numbered if not os.path.lexists(p)) if os.path.lexists(path) else path
