"""A draft together with its file: undo, saving, merging an outside save, and the recovery copy.

An outside save is one that another program, such as a text editor, makes to the level's file.
"""

import sys
from pathlib import Path
from typing import NamedTuple

from snagless_game.app.level_file import LevelFile
from snagless_game.editor.document.draft import Draft, Version, shift_between
from snagless_game.editor.document.merge import MergeReport, merge
from snagless_game.editor.document.recovery import Edits, RecoveryCopy
from snagless_game.editor.document.storage import Storage
from snagless_game.escaping import printable
from snagless_game.formats.text.reader import parse
from snagless_game.level import Level, LevelError
from snagless_game.saving import OutsideSave

PAUSE = 0.5  # seconds without an edit after which the recovery copy is written
LONGEST_WAIT = 3.0  # seconds, if the edits never pause


class Base(NamedTuple):
    """What the file held before some edits were made. A merge finds them by comparing with it."""

    version: Version
    backups: dict[str, str]  # texts that a merge overruled; the next save keeps each in a file


class LastMerge(NamedTuple):
    """Enough to do the last merge again, if its save proves to have been only half written."""

    save: OutsideSave
    before: Version
    after: Version


class Document:
    """An open level. A string that a method returns is a message for the user, and may be empty."""

    def __init__(self, file: LevelFile, level: Level) -> None:
        self._level_id, self._recovery = file.level_id, RecoveryCopy()
        self.storage = Storage(file.path, level)
        self.draft = Draft(self.storage.text, file.path, level.polygons)
        self._in_file = version = self.draft.version
        self._history, self._step = [version], 0
        # Each outside save brings a new original, and undo can go back to an earlier one.
        self._bases = {version.original: Base(version, {})}
        self._last_merge: LastMerge | None = None
        self._seen, self._paused = version, 0.0  # the last frame's version, and its age in seconds
        self._copied, self._waited = version, 0.0  # the recovery copy's, and how long it is stale

    @property
    def unsaved(self) -> bool:
        return self.draft.version != self._in_file

    def end_step(self) -> None:
        """Make the edits since the last call into one step of the history."""
        if self.draft.version != self._history[self._step]:
            self._step += 1
            self._history[self._step :] = [self.draft.version]

    def undo(self, steps: int = 1) -> None:
        """Go back through the history, or forwards if `steps` is negative."""
        self.end_step()
        self._step = min(max(self._step - steps, 0), len(self._history) - 1)
        self.draft.restore(self._history[self._step])

    def update(self, seconds: float) -> str:
        """Keep the recovery copy fresh. Call this on every frame."""
        if (version := self.draft.version) is not self._copied:
            self._paused = self._paused + seconds if version is self._seen else 0
            self._seen, self._waited = version, self._waited + seconds
            if self._paused >= PAUSE or self._waited >= LONGEST_WAIT:
                self._copy_for_recovery()
        return self._recovery.trouble()

    def follow(self, level: Level) -> str:
        """Merge the unsaved edits into an outside save, from which the game has read this level."""
        storage, name = Storage(self.storage.path, level), self.storage.path.name
        if (storage.text, level.polygons) == (self.storage.text, self._in_file.original.polygons):
            self.storage.on_disk = storage.on_disk
            return ""
        self.end_step()
        save, now = OutsideSave.now(storage.on_disk or b""), self.draft.version
        # If the last save was only the first piece of this one, its merge is done again.
        last = self._last_merge
        is_rest = last and last.after.original is now.original and last.save.is_start_of(save)
        piece = last if is_rest else None
        mine = piece.before if piece else now
        theirs = Draft(storage.text, storage.path, level.polygons)
        in_file = theirs.version
        try:
            report = merge(self._bases[mine.original].version, mine, theirs)
            merged = theirs.version
            if piece:
                merge(piece.after, now, theirs)  # the edits that were made between the pieces
        except LevelError as error:
            if piece and piece.after == now:
                self.undo()
            return f"{name} has changed, but {error.cause}. Saving will make a copy."
        while piece and self.draft.version.original is now.original:
            self.undo()  # so that the half-written level is no step of the history
        self.storage, self._last_merge = storage, LastMerge(save, mine, merged)
        self._adopt(theirs, in_file, mine, report)
        return f"{name} has changed: your edits are merged with it.{report}" if self.unsaved else ""

    def recover(self, edits: Edits) -> str:
        """Merge the edits from a recovery copy into the file as it is now."""
        path = self.storage.path
        mine = Draft(edits.text, path).version._replace(shift=edits.shift)
        theirs = Draft(self.storage.text, path, self._in_file.original.polygons)
        in_file = theirs.version
        report = merge(Draft(edits.base, path).version, mine, theirs)
        self._adopt(theirs, in_file, mine, report)
        self._copy_for_recovery()
        return f"Your edits are back, and not yet saved.{report}"

    def save(self, new_path: Path | None = None) -> str:
        """Write the draft, after merging any outside save that the game has not yet noticed."""
        has_unnoticed_save = not new_path and self.storage.has_new_level()
        news = self.follow(self.draft.level()) if has_unnoticed_save else ""
        version, text = self.draft.version, self.draft.version.text()
        parse(text, self.storage.path)  # raises if the text has passed a limit on its length
        if new_path:
            report = self.storage.save_as(new_path, text)
        else:
            report = self.storage.save(text, self._bases[version.original].backups)
        self._in_file, self._last_merge = version, None
        self._bases[version.original] = Base(version, {})
        self._copy_for_recovery()
        return f"{news}\n{report}".strip()

    def close(self, keeps_edits: bool) -> None:
        """Unsaved edits that are kept go to the recovery copy or, failing that, to the terminal."""
        if not (keeps_edits and self.unsaved):
            self._recovery.discard()
            return
        self._copy_for_recovery()
        if self._recovery.abandon():
            lines = [f"The next start will offer your unsaved edits to {self.storage.path.name}."]
        else:
            lines = [*self.draft.version.text().splitlines(), "Your unsaved level is above."]
        print(*map(printable, lines), sep="\n", file=sys.stderr)

    def _adopt(self, merged: Draft, in_file: Version, mine: Version, report: MergeReport) -> None:
        """Make the result of a merge the next step, and note which versions it overruled."""
        backups = dict(self._bases[mine.original].backups) if mine.original in self._bases else {}
        if report.conflicts or report.unclear or backups:
            backups["other"] = in_file.original.text
        if report.unclear:
            backups["mine"] = mine.text()
        self._in_file, self._bases[in_file.original] = in_file, Base(in_file, backups)
        self.draft.restore(merged.version)
        self.end_step()

    def _copy_for_recovery(self) -> None:
        self._copied = version = self.draft.version
        self._waited = 0
        if not self.unsaved:
            self._recovery.discard()
            return
        path, base = str(self.storage.path.absolute()), self._bases[version.original].version
        shift = shift_between(base, version)
        self._recovery.keep(lambda: Edits(path, self._level_id, base.text(), shift, version.text()))
