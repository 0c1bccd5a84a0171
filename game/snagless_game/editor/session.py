"""The editor's dealings with the game and the file: play tests, outside saves, saving, leaving."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from snagless_game.alignment import Shift
from snagless_game.app.level_file import LevelFile
from snagless_game.app.shell import App
from snagless_game.app.widgets.dialogs import NameBox, Question
from snagless_game.app.widgets.menu import MenuItem
from snagless_game.editor.document.document import Document
from snagless_game.editor.document.draft import Version, shift_between
from snagless_game.formats import is_text
from snagless_game.formats.text.settings_writer import MOVEMENT
from snagless_game.level import Level, LevelError
from snagless_game.saving import unused_name
from snagless_game.sim.world import World
from snagless_game.tiles import Point


class RunningGame(Protocol):
    """The level being played, as the editor needs it. A method that is refused returns False."""

    file: LevelFile
    world: World

    def restart(self, level: Level, position: Point | None = None) -> bool: ...
    def resume(self, level: Level, shift: Shift | None) -> bool: ...
    def switch(self, action: str) -> bool: ...
    def saved(self, file: LevelFile, level: Level) -> None: ...


class Session:
    """A session lasts for as long as the level is open, so the edits outlive each play test."""

    def __init__(self, app: App, game: RunningGame) -> None:
        self._app, self.game = app, game
        self.document = app.work("Opening the editor", Document, game.file, game.world.level)
        self._played_level = game.world.level
        self._played_version: Version | None = None  # the draft's, when the game was last given it
        self._given_up: Version | None = None  # the edits that the user has chosen to throw away
        self._question: Question | None = None
        self.take_tuning()
        if not is_text(game.file.path):
            app.say(f"Saving will make a text copy of this map.{self.document.storage.left_out()}")

    def update(self, seconds: float) -> None:
        if trouble := self.document.update(seconds):
            self._app.say(trouble)

    def take_tuning(self) -> None:
        """Make the movement that the player has tuned an edit like any other."""
        self.catch_up()
        self.document.draft.update({MOVEMENT: self.game.world.player.tuning})
        self._mark_as_played(self.game.world.level)

    def follow(self, level: Level) -> Level:
        """Merge an outside save, which gave this level. Returns it with any unsaved edits."""
        if news := self._app.work("Reading the level", self.document.follow, level):
            self._app.say(news)
        self._mark_as_played(self.document.draft.level() if self.document.unsaved else level)
        return self._played_level

    def hold_back(self) -> Level:
        """Put off rebuilding the game's level until play resumes. Returns the one that it has."""
        self._played_level, self._played_version = self.game.world.level, None
        return self._played_level

    def catch_up(self) -> None:
        """Take in any outside save that the game has reloaded while the editor was not in use."""
        if self.game.world.level is not self._played_level:
            self.follow(self.game.world.level)

    def test(self, position: Point | None) -> bool:
        """Play the draft afresh, from a position in px or else from its spawn."""
        return self._hand_over(lambda level: self.game.restart(level, position))

    def resume(self) -> bool:
        """Let play go on from where it was, with the edits."""
        old, new = self._played_version, self.document.draft.version
        shift = shift_between(old, new) if old and old.original is new.original else None
        return old == new or self._hand_over(lambda level: self.game.resume(level, shift))

    def save(self) -> bool:
        try:
            self._save()
        except LevelError as error:
            self._app.say(f"Not saved: {error}")
            return False
        return True

    def save_as(self) -> None:
        folder, stem = self.document.storage.folder, self.document.storage.path.stem
        suggestion = unused_name(folder / f"{stem}.txt").stem
        self._app.push(NameBox(self._app, "Save as", folder, suggestion, self._save))

    def asks_before(self, leave: Callable[[], object]) -> bool:
        """If edits would be left unsaved, ask what to do with them, and return True.

        `leave` is called if the answer allows it. Leaving again while the question shows, as by
        closing the window twice, is not stopped: the edits then wait in their recovery copy.
        """
        is_settled = not self.document.unsaved or self._given_up == self.document.draft.version
        if is_settled or self._question in self._app.screens:
            return False

        def give_up() -> None:
            self._given_up = self.document.draft.version
            leave()

        self._question = Question(
            self._app,
            "Unsaved edits",
            MenuItem("Save them", lambda: self.save() and leave()),
            MenuItem("Throw them away", give_up),
            MenuItem("Stay here"),
            footnote=self.document.storage.path.name,
        )
        self._app.say("")
        self._app.push(self._question)
        return True

    def close(self) -> None:
        self.document.close(keeps_edits=self._given_up != self.document.draft.version)

    def _hand_over(self, play: Callable[[Level], bool]) -> bool:
        self.document.end_step()
        if is_taken := play(level := self.document.draft.level()):
            self._mark_as_played(level)
        return is_taken

    def _mark_as_played(self, level: Level) -> None:
        """Note that the game has the edits as they are now, in this level."""
        self._played_level = level
        self._played_version = self.document.draft.version

    def _save(self, new_path: Path | None = None) -> None:
        self.catch_up()
        self._app.say(self._app.work("Saving", self.document.save, new_path))
        self.game.saved(LevelFile(self.document.storage.path), self.document.draft.level())
