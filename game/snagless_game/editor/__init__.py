"""The level editor."""

from snagless_game.editor.document.template import create_level
from snagless_game.editor.previews.trail import LastRun
from snagless_game.editor.screen import Editor

__all__ = ["Editor", "LastRun", "create_level"]
