"""The level editor."""

from snagless_game.editor.screen import Editor
from snagless_game.editor.template import create_level
from snagless_game.editor.trail import LastRun

__all__ = ["Editor", "LastRun", "create_level"]
