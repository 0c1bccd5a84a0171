"""Writes files safely: a crash, a full disk or a mistyped name leaves the old file whole."""

import os
import shutil
import stat
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeVar

from snagless_game.level import Level, LevelError

WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
# Other editors' files that name the pictures which they use.
PICTURE_USERS = {".tmx", ".tmj", ".tsx", ".tsj", ".json", ".xml", ".ldtk", ".ogmo", ".oep"}
# On Windows, a virus scanner or a sync client may hold a file for a moment, and deny it to others.
RETRY_PAUSES = 0.02, 0.08, 0.2, 0.5  # seconds
BETWEEN_PIECES = 10.0  # seconds; the longest that one outside save is taken to last

Result = TypeVar("Result")


class OutsideSave(NamedTuple):
    """A file's bytes as another program saved them. We may read a slow save when half written."""

    content: bytes
    time: float

    @classmethod
    def now(cls, content: bytes) -> "OutsideSave":
        return cls(content, time.monotonic())

    def is_start_of(self, later: "OutsideSave") -> bool:
        """Whether this looks like the first piece of the later save."""
        is_longer = 0 < len(self.content) < len(later.content)
        is_soon = later.time - self.time < BETWEEN_PIECES
        return is_longer and is_soon and later.content.startswith(self.content)


def patiently(act: Callable[..., Result], *arguments: object) -> Result:
    """Call a function that reads or writes a file. Retry for a moment if access is denied."""
    for pause in RETRY_PAUSES:
        try:
            return act(*arguments)
        except LevelError as error:
            if not isinstance(error.__cause__, PermissionError):
                raise
        time.sleep(pause)
    return act(*arguments)


def write_atomically(path: Path, content: str | bytes) -> None:
    patiently(_write, path, content.encode() if isinstance(content, str) else content)


def _write(path: Path, content: bytes) -> None:
    target = Path(os.path.realpath(path))  # through a link, not over it
    if os.path.lexists(target) and not target.is_file():
        raise LevelError(path, "cannot write it: it is not an ordinary file")
    if not is_writable(target):
        raise LevelError(path, "cannot write it: it is read-only")
    temporary = unused_name(target.with_name(f".{target.name}.tmp"))
    try:
        with temporary.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # the file is new, or on a share that has no permissions to set
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        with suppress(OSError):
            temporary.unlink()
        raise LevelError(path, f"cannot write it: {error.strerror}") from error


def is_writable(path: Path) -> bool:
    """Check before writing, since a rename would replace even a read-only file."""
    try:
        return bool(path.stat().st_mode & WRITE_BITS) and os.access(path, os.W_OK)
    except OSError:
        return True


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise LevelError(folder, f"cannot make this folder: {error.strerror}") from error


def refuse_own_file(
    level: Level, output: Path, *, inputs: Iterable[Path] = (), begins: bytes = b""
) -> None:
    """Raise if writing there would destroy an input, a level or a part of one.

    An existing file may be replaced only if it is empty or starts with the bytes `begins`, as an
    earlier output of this kind would.
    """
    if any(_is_same(output, path) for path in level.files):
        raise LevelError(output, "the level is read from this file; choose another place")
    if any(_is_same(output, path) for path in inputs):
        raise LevelError(output, "this file is an input of the command; choose another place")
    with suppress(OSError):  # there is nothing there to lose, or writing will say what is wrong
        if not output.is_file():
            return
        with output.open("rb") as file:
            if file.read(len(begins)) not in (begins, b""):
                cause = "this file is not an earlier output, and may be a level or a part of one"
                raise LevelError(output, f"{cause}; choose another place")
        if output.suffix.lower() == ".png" and (user := _map_that_uses(output, level)):
            raise LevelError(output, f"{user.name} uses this picture; choose another place")


def unused_name(path: Path) -> Path:
    """The path itself if it is free, else the first free one with a number added."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(p for p in numbered if not os.path.lexists(p)) if os.path.lexists(path) else path


def _is_same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)


def _map_that_uses(picture: Path, level: Level) -> Path | None:
    """Find a map that names the picture, beside the level or the picture, or one folder up."""
    picture = picture.resolve()
    names = [f"{before}{picture.name.lower()}".encode() for before in '"/\\>']
    for folder in {*picture.parents[:2], *(path.parent for path in level.files)}:
        for path in folder.glob("*"):
            if path.suffix.lower() in PICTURE_USERS and path.is_file():
                with suppress(OSError):
                    content = path.read_bytes().lower()
                    if any(name in content for name in names):
                        return path
    return None
