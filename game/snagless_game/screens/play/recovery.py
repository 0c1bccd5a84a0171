"""Offers back the edits that were unsaved when the game last ended."""

from pathlib import Path

from snagless_game.app.level_file import LevelFile
from snagless_game.app.shell import App
from snagless_game.app.widgets.menu import Menu, MenuItem
from snagless_game.editor.document import recovery
from snagless_game.editor.document.storage import write_copy
from snagless_game.level import LevelError
from snagless_game.screens.play.screen import Play


def offer_recovery(app: App, play: Play) -> None:
    """Ask about each recovery copy in turn. Once one is restored, the rest wait for next time."""
    for copy, edits in recovery.abandoned():
        app.push(Recovery(app, play, copy, edits))


class Recovery(Menu):
    heading = "Unsaved edits"
    width = 280

    def __init__(self, app: App, play: Play, copy: Path, edits: recovery.Edits) -> None:
        super().__init__(app)
        self._play, self._copy, self._edits, self._path = play, copy, edits, Path(edits.path)

    def items(self) -> list[MenuItem]:
        return [
            MenuItem("Restore them", self._restore, self._path.name[-28:]),
            MenuItem("Ask me next time", self.back),
            MenuItem("Throw them away", self._discard),
        ]

    def _discard(self) -> None:
        recovery.discard(self._copy)
        self.back()

    def _restore(self) -> None:
        """Merge the edits with the level as it is now or, failing that, save them as a new one."""
        app, play, path = self.app, self._play, self._path
        self.back()
        try:
            if not play.open(LevelFile(path, self._edits.level_id)):
                raise LevelError(path, "it no longer opens")
            app.pop_to(play)
            document = play.edit().session.document
            app.say(app.work("Restoring the edits", document.recover, self._edits))
        except LevelError as trouble:
            try:
                copy = write_copy(path, f"{path.stem}-unsaved", self._edits.text)
            except LevelError as error:
                app.say(str(error))
                return
            play.open(LevelFile(copy))
            app.say(f"{path.name}: {trouble.cause}. So your edits are kept in {copy}")
        recovery.discard(self._copy)
