"""Play's link to the editor, which keeps a level's unsaved edits while it is being tested."""

from snagless_game.app.shell import App
from snagless_game.editor import Editor, LastRun
from snagless_game.level import LevelError
from snagless_game.screens.open_level import OpenLevel


class Editing:
    """One for each level that is opened. The editor is not made until it is first needed."""

    def __init__(self, app: App, opened: OpenLevel) -> None:
        self._app, self._opened = app, opened
        self.editor: Editor | None = None
        self.last_run = LastRun()  # the editor draws it as a trail

    def show(self) -> Editor:
        self.editor = self.editor or Editor(self._app, self._opened)
        self.editor.open(self.last_run.run)
        return self.editor

    def save(self, as_new: bool) -> None:
        """Save the edits and any tuned movement, without leaving play."""
        if not (self.editor or self._opened.is_tuned or as_new):
            self._app.say("There is nothing to save")
            return
        try:
            self.editor = self.editor or Editor(self._app, self._opened)
        except LevelError as error:
            self._app.say(f"This cannot be saved as text: {error.cause}")
            return
        session = self.editor.session
        if as_new:
            session.save_as()
        elif session.save():
            session.resume()  # saving may have merged in a change from another program

    def reload(self) -> None:
        """Read the file again, and keep any unsaved edits."""
        self._opened.reload(self.editor.follow if self.editor else None)

    def update(self, seconds: float) -> None:
        """Reload the file if it has changed, but not in the middle of a drag."""
        if editor := self.editor:
            editor.session.update(seconds)
        if not (editor and editor.is_dragging) and self._opened.file_changed(seconds):
            self.reload()

    def close(self) -> None:
        if self.editor:
            self.editor.session.close()
