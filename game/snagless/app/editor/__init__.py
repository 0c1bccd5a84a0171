"""The level editor."""

from snagless.app.editor.screen import Editor
from snagless.app.editor.template import create_level

__all__ = ["Editor", "create_level"]
