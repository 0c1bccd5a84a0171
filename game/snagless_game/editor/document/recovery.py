"""Copies of unsaved edits, which the next start offers if this process is killed.

An editor holds a lock for as long as its copy is in use. The system frees it when the process ends.
"""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from uuid import uuid4

from platformdirs import user_state_path

from snagless_game.alignment import Shift
from snagless_game.formats.source import files_in
from snagless_game.level import LevelError
from snagless_game.saving import make_folder, write_atomically

if TYPE_CHECKING:
    from filelock import BaseFileLock


class Edits(NamedTuple):
    """What a recovery copy holds."""

    path: str  # of the level's file
    level_id: str | None
    base: str  # the level's text as it was last read or saved
    shift: Shift  # where that text's top left corner is in `text`
    text: str  # the level with the edits

    def packed(self) -> str:
        """A line of JSON, then both texts as they are. Escaping large ones would cost a frame."""
        header = json.dumps([self.path, self.level_id, self.shift, len(self.base)])
        return f"{header}\n{self.base}{self.text}"

    @classmethod
    def unpacked(cls, packed: str) -> "Edits":
        header, _, texts = packed.partition("\n")
        path, level_id, (right, down), length = json.loads(header)
        return cls(path, level_id, texts[:length], (right, down), texts[length:])


def folder() -> Path:
    return user_state_path("snagless", appauthor=False) / "recovery"


class RecoveryCopy:
    """One editor's copy. It is written on another thread, so a slow disk delays no frame."""

    def __init__(self) -> None:
        self._path = folder() / f"{uuid4().hex}.edits"
        self._lock, self._writer = _lock_of(self._path), ThreadPoolExecutor(1)
        self._last: Future[str] | None = None

    def keep(self, edits: Callable[[], Edits]) -> None:
        """`edits` is called on the other thread too, since making a large text is slow."""
        self._last = self._writer.submit(self._write, edits)

    def abandon(self) -> bool:
        """Finish writing, and leave the copy to the next start. False if it was not written."""
        is_written = bool(self._last and not self._last.result())
        self._lock.release(force=True)
        return is_written

    def discard(self) -> None:
        self.abandon()
        discard(self._path)

    def trouble(self) -> str:
        """Say why the last copy could not be written. Each failure is returned only once."""
        if not (self._last and self._last.done()):
            return ""
        last, self._last = self._last, None
        return last.result()

    def _write(self, edits: Callable[[], Edits]) -> str:
        try:
            make_folder(self._path.parent)
            with suppress(OSError, NotImplementedError):  # some network drives have no locks
                self._lock.acquire(timeout=1)
            write_atomically(self._path, edits().packed())
        except LevelError as error:
            return f"No recovery copy is being kept, so save often. {error}"
        return ""


def abandoned() -> Iterator[tuple[Path, Edits]]:
    """The copies that no running editor is using."""
    for path in files_in(folder(), ".edits"):
        try:
            with _lock_of(path).acquire(blocking=False):
                pass
        except TimeoutError:
            continue
        except (OSError, NotImplementedError):  # this drive has no locks, so offer the copy
            pass
        with suppress(OSError, ValueError, TypeError):
            yield path, Edits.unpacked(path.read_bytes().decode())


def discard(path: Path) -> None:
    for each in path, path.with_suffix(".lock"):
        with suppress(OSError):
            each.unlink()


def _lock_of(path: Path) -> "BaseFileLock":
    from filelock import FileLock  # only now, since it would add 40 ms to every start

    return FileLock(path.with_suffix(".lock"), thread_local=False)
