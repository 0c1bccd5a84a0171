"""Where a level's text goes when it is saved: over its own file only if nothing is lost by it."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from snagless_game.app import level_file
from snagless_game.formats import is_text
from snagless_game.formats.source import decoded, read_bytes
from snagless_game.formats.text.reader import parse
from snagless_game.formats.text.writer import dumps
from snagless_game.level import Level, LevelError
from snagless_game.saving import is_writable, make_folder, unused_name, write_atomically

LONGEST_STEM = 60  # characters; with what is added, within any file system's limit


def data_folder() -> Path:
    return user_data_path("snagless", appauthor=False) / "levels"


class Storage:
    """`text` is the level as it was read or last saved: the file's own text, if that loads."""

    def __init__(self, path: Path, level: Level) -> None:
        self.path = path
        self._stem = path.stem if level.id == path.stem else f"{path.stem}-{level.id}"
        self.overruled = False  # a merge dropped something that the file holds
        self.on_disk = self._level_on_disk()  # the file's bytes, if they are what `text` came from
        self.text, self._losses = (
            (decoded(path, self.on_disk), []) if self.on_disk else dumps(level)
        )

    def has_new_level(self) -> bool:
        return self._changed_on_disk() and self._level_on_disk() is not None

    def save(self, text: str) -> str:
        """Write it somewhere, which is `path` from then on. Returns what to tell the user."""
        if not (obstacle := self._obstacle()):
            try:
                return self._write_over(text)
            except LevelError as error:
                obstacle = f"could not be saved ({error.cause})"
        copy = self.write_copy(text)
        report = f"{self.path.name} {obstacle}, so your level is saved as {copy}{self.left_out()}"
        self.path, self.text, self.on_disk = copy, text, text.encode()
        self._losses, self.overruled = [], False
        return report

    def write_copy(self, text: str, tag: str = "") -> Path:
        return write_copy(self.path, self._stem, tag, text)

    def left_out(self) -> str:
        return f"\nNot kept as it was: {', '.join(self._losses)}" if self._losses else ""

    def _obstacle(self) -> str:
        if not is_text(self.path):
            return "is another editor's file"
        if _is_installed(self.path):
            return "is installed with the game"
        if self._changed_on_disk():
            return "has changed on disk"
        return "" if is_writable(self.path) else "is read-only"

    def _write_over(self, text: str) -> str:
        report = f"Saved {self.path.name}"
        if self.overruled:
            report += f". What it held is kept in {self.write_copy(self.text, '-other')}"
            self.overruled = False
        content = text.encode(json.detect_encoding(self.on_disk or b""))
        write_atomically(self.path, content)
        self.text, self.on_disk = text, content
        return report

    def _level_on_disk(self) -> bytes | None:
        if is_text(self.path):
            with suppress(LevelError):
                parse(decoded(self.path, content := read_bytes(self.path)))
                return content
        return None

    def _changed_on_disk(self) -> bool:
        try:
            return read_bytes(self.path) != self.on_disk
        except LevelError:
            return os.path.lexists(self.path)


def write_copy(level: Path, stem: str, tag: str, text: str) -> Path:
    """A new file: beside the level if that can be, or else in the user's data folder."""
    name = re.sub(r"[^\w .-]", "-", stem[:LONGEST_STEM]) + f"{tag}.txt"
    if not _is_installed(level):
        with suppress(LevelError):
            return _write_new(level.with_name(name), text)
    make_folder(data_folder())
    return _write_new(data_folder() / name, text)


def _is_installed(path: Path) -> bool:
    return path.resolve().is_relative_to(level_file.SHIPPED_FOLDER.resolve())


def _write_new(wanted: Path, text: str) -> Path:
    path = unused_name(wanted).absolute()
    write_atomically(path, text)
    return path
