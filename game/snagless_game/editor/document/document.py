"""A level's file and the edits to it, which outlive an outside save, a quit and a kill."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from snagless_game.app.level_file import LevelFile
from snagless_game.editor.document.draft import Draft, Shift, minus
from snagless_game.editor.document.merge import Doubts, merge
from snagless_game.editor.document.recovery import Edits, RecoveryCopy
from snagless_game.editor.document.storage import Storage
from snagless_game.escaping import printable
from snagless_game.formats.text.reader import parse
from snagless_game.level import Level, LevelError
from snagless_game.saving import OutsideSave

PAUSE = 0.5  # seconds without an edit after which the recovery copy is written
LONGEST_WAIT = 3.0  # seconds, if the edits never pause
DOUBTS_NAMED = 3
MOST_CHAPTERS = 50


@dataclass
class Chapter:
    """The history between two outside saves. Each chapter has a draft of its own."""

    draft: Draft
    base: str  # the file's text, when the draft was last read from it or saved to it
    base_version: object  # the draft's version at that time
    base_shift: Shift = (0, 0)  # and its shift
    last_version: object = None  # when the next chapter began
    copies: dict[str, str] = field(default_factory=dict)  # texts to keep at the next save, by tag

    @property
    def shift(self) -> Shift:
        """Where the base's corner is in the draft."""
        return minus(self.draft.shift, self.base_shift)


class Document:
    """The methods that return a string return what to tell the user, if anything."""

    def __init__(self, file: LevelFile, level: Level) -> None:
        self._level_id, self._recovery = file.level_id, RecoveryCopy()
        self.storage, self._polygons = Storage(file.path, level), level.polygons
        self._chapters, self._at = [self._new_chapter(self.storage)], 0
        # The last outside save, with the text and the shift that merging it gave.
        self._last_merge: tuple[OutsideSave, Callable[[], str], Shift] | None = None
        self._seen = self._copied = self.state
        self._paused = self._waited = 0.0

    @property
    def draft(self) -> Draft:
        return self._chapters[self._at].draft

    @property
    def state(self) -> tuple[Draft, int]:
        """A value that changes with every edit."""
        return self.draft, self.draft.revision

    @property
    def unsaved(self) -> bool:
        chapter = self._chapters[self._at]
        return self.draft.version is not chapter.base_version or chapter.base != self.storage.text

    def undo(self) -> None:
        """Take back the last step, which may be an outside save."""
        if self.draft.done or not self._at:
            self.draft.undo()
        else:
            self._at, self._last_merge = self._at - 1, None

    def redo(self) -> None:
        if self.draft.undone:
            self.draft.redo()
        elif self.draft.version is self._chapters[self._at].last_version:
            self._at += 1

    def update(self, seconds: float) -> str:
        """Keep the recovery copy fresh. Call this on every frame."""
        if self._copied != self.state:
            self._paused = self._paused + seconds if self.state == self._seen else 0
            self._seen, self._waited = self.state, self._waited + seconds
            if self._paused >= PAUSE or self._waited >= LONGEST_WAIT:
                self._copy_for_recovery()
        return self._recovery.trouble()

    def follow(self, level: Level) -> str:
        """Merge the edits with the file, which has been saved from outside and holds this level."""
        storage, last_merge = Storage(self.storage.path, level), self._last_merge
        if storage.text == self.storage.text and level.polygons == self._polygons:
            self.storage.on_disk = storage.on_disk
            return ""
        self._polygons, save = level.polygons, OutsideSave.now(storage.on_disk or b"")
        is_rest = bool(last_merge and last_merge[0].is_start_of(save))
        at, chapter = self._at - is_rest, self._new_chapter(storage)
        try:
            doubts = self._merge_into(chapter, self._chapters[at])
            merged = save, chapter.draft.snapshot(), chapter.draft.shift
            if last_merge and is_rest and self.draft.done:  # edits were made between the pieces
                _, text, shift = last_merge
                with chapter.draft.step():
                    base = Draft(text(), self.draft.source)
                    merge(base, self.draft, minus(self.draft.shift, shift), chapter.draft)
        except LevelError as error:
            return f"{storage.path.name} has changed, but {error.cause}. Saving will make a copy."
        self.storage, self._at, self._last_merge = storage, at, merged
        self._begin(chapter)
        if not self.unsaved:
            return ""
        return f"{storage.path.name} has changed: your edits are merged with it.{_told(doubts)}"

    def restore(self, edits: Edits) -> str:
        """Take up the edits from a recovery copy."""
        mine = Draft(edits.text, self.storage.path)
        chapter = self._new_chapter(self.storage)
        doubts = self._merge_into(
            chapter, Chapter(mine, edits.base, None, minus((0, 0), edits.shift))
        )
        self._begin(chapter)
        self._copy_for_recovery()
        return f"Your edits are back, and not yet saved.{_told(doubts)}"

    def save(self, new_path: Path | None = None) -> str:
        self.draft.end_step()
        is_behind = not new_path and self.storage.has_new_level()
        news = self.follow(self.draft.level()) if is_behind else ""
        chapter, text = self._chapters[self._at], self.draft.text()
        parse(text, self.storage.path)  # it may have passed a limit on its length
        if new_path:
            report = self.storage.save_as(new_path, text)
        else:
            report = self.storage.save(text, chapter.copies)
        chapter.base, chapter.base_version = text, self.draft.version
        chapter.base_shift, chapter.copies, self._last_merge = self.draft.shift, {}, None
        self._copy_for_recovery()
        return f"{news}\n{report}".strip()

    def close(self, keeps_edits: bool) -> None:
        """Leave unsaved edits for the next start to offer, or else print them, if they are kept."""
        if not (keeps_edits and self.unsaved):
            self._recovery.discard()
            return
        self._copy_for_recovery()
        if self._recovery.abandon():
            lines = [f"The next start will offer your unsaved edits to {self.storage.path.name}."]
        else:
            lines = [*self.draft.text().splitlines(), "Your unsaved level is printed above."]
        print(*map(printable, lines), sep="\n", file=sys.stderr)

    def _copy_for_recovery(self) -> None:
        self._copied, self._waited = self.state, 0
        if not self.unsaved:
            self._recovery.discard()
            return
        chapter, text = self._chapters[self._at], self.draft.snapshot()
        known = str(self.storage.path.absolute()), self._level_id, chapter.base, chapter.shift
        self._recovery.keep(lambda: Edits(*known, text()))

    def _new_chapter(self, storage: Storage) -> Chapter:
        draft = Draft(storage.text, storage.path, self._polygons)
        return Chapter(draft, storage.text, draft.version)

    def _merge_into(self, theirs: Chapter, mine: Chapter) -> Doubts:
        doubts, theirs.copies = Doubts([], []), dict(mine.copies)
        if mine.draft.version is not mine.base_version:
            with theirs.draft.step():
                base = Draft(mine.base, mine.draft.source)
                doubts = merge(base, mine.draft, mine.shift, theirs.draft)
            theirs.draft.forget_history()
        if doubts.conflicts or doubts.guesses or mine.copies:
            theirs.copies["other"] = theirs.base
        if doubts.guesses:
            theirs.copies["mine"] = mine.draft.text()
        return doubts

    def _begin(self, chapter: Chapter) -> None:
        """Make the chapter the next step of the history, in place of any that were undone."""
        self.draft.end_step()
        self.draft.undone.clear()
        self._chapters[self._at].last_version = self.draft.version
        self._chapters = [*self._chapters[: self._at + 1], chapter][-MOST_CHAPTERS:]
        self._at = len(self._chapters) - 1


def _told(doubts: Doubts) -> str:
    def listed(names: list[str]) -> str:
        more = len(names) - DOUBTS_NAMED
        return "; ".join(names[:DOUBTS_NAMED]) + (f" and {more:,} more" if more > 0 else "")

    words = ""
    if doubts.conflicts:
        words += f"\nBoth changed {listed(doubts.conflicts)}. Yours is taken."
    if doubts.guesses:
        words += f"\nCheck {listed(doubts.guesses)}: it is not clear where that edit now belongs."
        return f"{words} Saving keeps copies of both versions."
    return words and f"{words} Saving keeps a copy of the other version."
