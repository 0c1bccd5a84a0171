"""The level editor."""

from snagless_game.editor.screen import Editor
from snagless_game.editor.template import create_level

__all__ = ["Editor", "create_level"]
