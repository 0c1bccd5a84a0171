"""Where a level's text goes when it is saved: over its own file only if nothing is lost by it."""

import os
import re
import stat
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from snagless_game.app import level_file
from snagless_game.formats import is_text
from snagless_game.formats.source import read_bytes
from snagless_game.formats.text.reader import parse
from snagless_game.formats.text.writer import dumps
from snagless_game.level import Level, LevelError
from snagless_game.saving import unused_name, write_atomically

WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
LONGEST_STEM = 60  # characters; with what is added, within any file system's limit


def data_folder() -> Path:
    return user_data_path("snagless", appauthor=False) / "levels"


class Storage:
    def __init__(self, path: Path, level: Level) -> None:
        self.path = path
        self.text, self.losses = dumps(level)  # what editing starts from, and what that leaves out
        self._stem = path.stem if level.id == path.stem else f"{path.stem}-{level.id}"
        self._on_disk: bytes | None = None  # the file's bytes, if known to be this level
        if is_text(path):
            with suppress(LevelError, UnicodeDecodeError):
                content = read_bytes(path)
                if dumps(parse(content.decode(), path))[0] == self.text:
                    self.text, self.losses, self._on_disk = content.decode(), [], content

    def changed_on_disk(self) -> bool:
        try:
            return read_bytes(self.path) != self._on_disk
        except LevelError:
            return os.path.lexists(self.path)

    def save(self, text: str) -> str:
        """Write it somewhere, which is `path` from then on. Returns what to tell the user."""
        if not (obstacle := self._obstacle()):
            try:
                write_atomically(self.path, text)
                self._on_disk = text.encode()
                return f"Saved {self.path.name}"
            except LevelError as error:
                obstacle = f"could not be saved ({error.cause})"
        copy = self.write_copy(text)
        report = f"{self.path.name} {obstacle}, so your level is saved as {copy}{self.left_out()}"
        self.path, self._on_disk, self.losses = copy, text.encode(), []
        return report

    def write_copy(self, text: str, tag: str = "") -> Path:
        """A new file: beside the level if that can be, or else in the user's data folder."""
        name = re.sub(r"[^\w .-]", "-", self._stem[:LONGEST_STEM]) + f"{tag}.txt"
        if not self._is_installed() and _is_writable(self.path.parent):
            with suppress(LevelError):
                return _write_new(self.path.with_name(name), text)
        with suppress(OSError):  # writing will then fail, and say why
            data_folder().mkdir(parents=True, exist_ok=True)
        return _write_new(data_folder() / name, text)

    def left_out(self) -> str:
        return f"\nNot kept as it was: {', '.join(self.losses)}" if self.losses else ""

    def _obstacle(self) -> str:
        if not is_text(self.path):
            return "is another editor's file"
        if self._is_installed():
            return "is installed with the game"
        if self.changed_on_disk():
            return "has changed on disk"
        return "" if _is_writable(self.path) and _is_writable(self.path.parent) else "is read-only"

    def _is_installed(self) -> bool:
        return self.path.resolve().is_relative_to(level_file.SHIPPED_FOLDER.resolve())


def _is_writable(path: Path) -> bool:
    """An atomic save replaces even a read-only file, and root may write anywhere: so ask first."""
    try:
        return bool(path.stat().st_mode & WRITE_BITS) and os.access(path, os.W_OK)
    except OSError:
        return True


def _write_new(wanted: Path, text: str) -> Path:
    path = unused_name(wanted).absolute()
    write_atomically(path, text)
    return path
