"""A draft and its file: what is unsaved, and how it outlives an outside save, a quit or a kill."""

import sys
from pathlib import Path

from snagless_game.app.level_file import LevelFile
from snagless_game.editor.document.draft import Draft
from snagless_game.editor.document.merge import merge
from snagless_game.editor.document.recovery import Edits, RecoveryCopy
from snagless_game.editor.document.storage import Storage
from snagless_game.escaping import printable
from snagless_game.formats.text.reader import parse
from snagless_game.level import Level, LevelError

PAUSE = 0.5  # seconds without an edit after which the recovery copy is written
LONGEST_WAIT = 3.0  # seconds, if the edits never pause
CONFLICTS_NAMED = 3


class Document:
    def __init__(self, file: LevelFile, level: Level) -> None:
        self._level_id, self._recovery = file.level_id, RecoveryCopy()
        self._take(*_read(file.path, level))
        self._seen = self._copied = self.draft.revision
        self._paused = self._waited = 0.0

    @property
    def unsaved(self) -> bool:
        return self.draft.version is not self._saved

    def update(self, seconds: float) -> str:
        """Keep the recovery copy fresh. Returns what to tell the user, if anything."""
        if self._copied != (revision := self.draft.revision):
            self._paused = self._paused + seconds if revision == self._seen else 0
            self._seen, self._waited = revision, self._waited + seconds
            if self._paused >= PAUSE or self._waited >= LONGEST_WAIT:
                self.copy_for_recovery()
        return self._recovery.trouble()

    def copy_for_recovery(self) -> None:
        if self._copied == self.draft.revision:
            return
        self._copied, self._waited = self.draft.revision, 0
        if not self.unsaved:
            self._recovery.discard()
            return
        known = str(self.storage.path.absolute()), self._level_id, self.storage.text, self._shift
        text = self.draft.snapshot()
        self._recovery.keep(lambda: Edits(*known, text()))

    def follow(self, level: Level) -> str:
        """The file has changed, and now holds this level. Returns what to tell the user."""
        self.draft.end_step()
        storage, theirs = _read(self.storage.path, level)
        if storage.text == self.storage.text and theirs.level().polygons == self._polygons:
            self.storage.on_disk = storage.on_disk
            return ""
        if not self.unsaved:
            self._take(storage, theirs)
            return ""
        name = storage.path.name
        try:
            clash = self._merge(self.storage.text, self.draft, self._shift, storage, theirs)
        except LevelError as error:
            return f"{name} has changed, but {error.cause}. Saving will make a copy of yours."
        return f"{name} has changed: your edits are merged with it.{clash}"

    def restore(self, edits: Edits) -> str:
        """Take up the edits of a process that was killed. Returns what to tell the user."""
        mine = Draft(edits.text, self.storage.path)
        theirs = Draft(self.storage.text, self.storage.path, self._polygons)
        clash = self._merge(edits.base, mine, edits.shift, self.storage, theirs)
        self.copy_for_recovery()
        return f"Your edits are back, and not yet saved.{clash}"

    def save(self) -> str:
        """Returns what to tell the user."""
        self.draft.end_step()
        news = self.follow(self.draft.level()) if self.storage.has_new_level() else ""
        parse(text := self.draft.text(), self.storage.path)  # it may have passed a limit on length
        report = self.storage.save(text)
        self._saved, self._saved_shift = self.draft.version, self.draft.shift
        self.draft.source = self.storage.path
        self._recovery.discard()
        return f"{news}\n{report}".strip()

    def close(self) -> str:
        """Put unsaved edits in a file of their own. Returns what to tell the user."""
        if not self.unsaved:
            self._recovery.discard()
            return ""
        self.draft.end_step()
        text, storage = self.draft.text(), self.storage
        try:
            path = storage.write_copy(text, "-unsaved")
            report = f"Your unsaved edits are kept in {path}{storage.left_out()}"
            self._recovery.discard()
        except LevelError as error:
            self.copy_for_recovery()
            print(*map(printable, text.splitlines()), sep="\n", file=sys.stderr)
            report = f"{error}\nSo your unsaved edits are printed in the terminal"
        self._saved = self.draft.version
        print(*map(printable, report.split("\n")), sep="\n", file=sys.stderr)
        return report

    @property
    def _shift(self) -> tuple[int, int]:
        (x, y), (saved_x, saved_y) = self.draft.shift, self._saved_shift
        return x - saved_x, y - saved_y

    def _take(self, storage: Storage, draft: Draft) -> None:
        self.storage, self.draft, self._polygons = storage, draft, draft.level().polygons
        self._saved, self._saved_shift, self._copied = draft.version, draft.shift, -1

    def _merge(
        self, base: str, mine: Draft, shift: tuple[int, int], storage: Storage, theirs: Draft
    ) -> str:
        """Theirs becomes the draft, with mine as one step that can be undone."""
        as_saved = theirs.version, theirs.shift, theirs.level().polygons
        with theirs.step():
            conflicts = merge(Draft(base, storage.path), mine, shift, theirs)
        storage.overruled = self.storage.overruled or bool(conflicts)
        self._take(storage, theirs)
        self._saved, self._saved_shift, self._polygons = as_saved
        if not conflicts:
            return ""
        more = len(conflicts) - CONFLICTS_NAMED
        named = "; ".join(conflicts[:CONFLICTS_NAMED]) + f" and {more:,} more" * (more > 0)
        return f"\nBoth changed {named}. Yours is taken, and saving keeps a copy of the other."


def _read(path: Path, level: Level) -> tuple[Storage, Draft]:
    storage = Storage(path, level)
    return storage, Draft(storage.text, path, level.polygons)
