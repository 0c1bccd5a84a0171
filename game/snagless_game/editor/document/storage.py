"""Saves a level's text: over its own file if that loses nothing, and otherwise as a copy."""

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
from snagless_game.saving import is_writable, make_folder, patiently, unused_name, write_atomically

LONGEST_STEM = 60  # characters, so that a copy's name is within any file system's limit


def data_folder() -> Path:
    return user_data_path("snagless", appauthor=False) / "levels"


class Storage:
    """A level's file. `text` is what was last read or saved.

    For another editor's map, or a file that has since broken, it is the loaded level as text.
    """

    def __init__(self, path: Path, level: Level) -> None:
        self.path = path
        self._stem = path.stem if level.id == path.stem else f"{path.stem}-{level.id}"
        self.on_disk = self._level_on_disk()  # the file's bytes, if `text` came from them
        self.text, self._losses = (
            (decoded(path, self.on_disk), []) if self.on_disk else dumps(level)
        )

    @property
    def folder(self) -> Path:
        """Where to offer a new file."""
        return data_folder() if _is_installed(self.path) else self.path.parent

    def has_new_level(self) -> bool:
        """Whether another program has since saved a level that loads."""
        return self._changed_on_disk() and self._level_on_disk() is not None

    def save(self, text: str, backups: dict[str, str]) -> str:
        """Write over the file, or else make a copy and edit that from now on. Returns a message.

        `backups` are other texts to write beside it. Each key is added to that file's name.
        """
        if obstacle := self._obstacle():
            copy = write_copy(self.path, self._stem, text)
        else:
            try:
                return self._write_over(text, backups)
            except LevelError as error:
                # A copy beside it could not be saved over either, and each save would add another.
                obstacle = f"could not be saved ({error.cause})"
                copy = _write_new(data_folder(), self._stem, text)
        return self._move_to(copy, text, f"{self.path.name} {obstacle}, so your level is saved as")

    def save_as(self, path: Path, text: str) -> str:
        make_folder(path.parent)
        write_atomically(path, text)
        return self._move_to(path.absolute(), text, "Saved as")

    def left_out(self) -> str:
        """A line for the user, about what was lost in converting another editor's map to text."""
        return f"\nNot kept as it was: {', '.join(self._losses)}" if self._losses else ""

    def _move_to(self, path: Path, text: str, news: str) -> str:
        """Make a file that was just written the level's own. Returns `news` with its path."""
        report = f"{news} {path}{self.left_out()}"
        self.path, self._stem, self._losses = path, path.stem, []
        self.text, self.on_disk = text, text.encode()
        return report

    def _obstacle(self) -> str:
        """Why the file must not be written over, or an empty string."""
        if not is_text(self.path):
            return "is another editor's file"
        if _is_installed(self.path):
            return "is installed with the game"
        if self._changed_on_disk():
            return "has changed on disk"
        return "" if is_writable(self.path) else "is read-only"

    def _write_over(self, text: str, backups: dict[str, str]) -> str:
        report = f"Saved {self.path.name}"
        for tag, version in backups.items():
            report += f"\nAlso kept: {write_copy(self.path, f'{self._stem}-{tag}', version)}"
        content = text.encode(json.detect_encoding(self.on_disk or b""))
        write_atomically(self.path, content)
        self.text, self.on_disk = text, content
        return report

    def _level_on_disk(self) -> bytes | None:
        if is_text(self.path):
            with suppress(LevelError):
                parse(decoded(self.path, content := patiently(read_bytes, self.path)))
                return content
        return None

    def _changed_on_disk(self) -> bool:
        try:
            return patiently(read_bytes, self.path) != self.on_disk
        except LevelError:
            return os.path.lexists(self.path)


def write_copy(level: Path, stem: str, text: str) -> Path:
    """Write a new file beside the level or, if that cannot be done, in the user's data folder."""
    if not _is_installed(level) and os.path.lexists(level.parent):
        with suppress(LevelError):
            return _write_new(level.parent, stem, text)
    return _write_new(data_folder(), stem, text)


def _is_installed(path: Path) -> bool:
    return path.resolve().is_relative_to(level_file.SHIPPED_FOLDER.resolve())


def _write_new(folder: Path, stem: str, text: str) -> Path:
    make_folder(folder)
    name = re.sub(r"[^\w .-]", "-", stem[-LONGEST_STEM:])
    path = unused_name(folder / f"{name}.txt").absolute()
    write_atomically(path, text)
    return path
