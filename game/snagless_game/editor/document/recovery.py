"""Copies of unsaved edits, for the next start to offer if this process is killed."""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import psutil
from platformdirs import user_state_path

from snagless_game.level import LevelError
from snagless_game.saving import make_folder, write_atomically


class Edits(NamedTuple):
    path: str  # of the level's file
    level_id: str | None
    base: str  # the level's text as it was last read or saved
    shift: tuple[int, int]  # where that text's corner is in `text`
    text: str

    def packed(self) -> str:
        """A line of JSON, then both texts as they are: escaping large ones would cost a frame."""
        header = json.dumps([self.path, self.level_id, self.shift, len(self.base)])
        return f"{header}\n{self.base}{self.text}"

    @classmethod
    def unpacked(cls, packed: str) -> "Edits":
        header, _, texts = packed.partition("\n")
        path, level_id, (x, y), length = json.loads(header)
        return cls(path, level_id, texts[:length], (x, y), texts[length:])


def folder() -> Path:
    return user_state_path("snagless", appauthor=False) / "recovery"


class RecoveryCopy:
    """Written on another thread, so that a slow disk holds up no frame."""

    def __init__(self) -> None:
        self._path = folder() / f"{_process_name(psutil.Process())}-{uuid4().hex}.edits"
        self._writer = ThreadPoolExecutor(1)
        self._last: Future[str] | None = None

    def keep(self, edits: Callable[[], Edits]) -> None:
        self._last = self._writer.submit(self._write, edits)

    def discard(self) -> None:
        self._writer.submit(discard, self._path).result()

    def trouble(self) -> str:
        """Why the last copy could not be written, once."""
        if not (self._last and self._last.done()):
            return ""
        last, self._last = self._last, None
        return last.result()

    def _write(self, edits: Callable[[], Edits]) -> str:
        try:
            make_folder(self._path.parent)
            write_atomically(self._path, edits().packed())
        except LevelError as error:
            return f"No recovery copy is being kept, so save often. {error}"
        return ""


def abandoned() -> Iterator[tuple[Path, Edits]]:
    """The copies whose processes have gone."""
    for path in sorted(folder().glob("*.edits")):
        with suppress(psutil.Error, ValueError):
            owner = psutil.Process(int(path.name.split("-")[0]))
            if path.name.startswith(_process_name(owner)) and owner.status() != "zombie":
                continue
        with suppress(OSError, ValueError, TypeError):
            yield path, Edits.unpacked(path.read_bytes().decode())


def discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _process_name(process: psutil.Process) -> str:
    """A process id alone may be given out again."""
    return f"{process.pid}-{process.create_time():.0f}"
