"""Text being typed: a caret, and the keys that move it."""

import pygame

from snagless_game.app import clipboard
from snagless_game.app.keyboard import key_name
from snagless_game.editor.keys import has_ctrl

LONGEST = 2_000  # characters; more than a sign can show


class TextBox:
    """It opens with all of its text selected, so that typing replaces it."""

    def __init__(self, text: str) -> None:
        self.text, self.caret, self.selected = text, len(text), True

    def on_event(self, event: pygame.event.Event) -> None:
        if event.type == pygame.TEXTINPUT:
            self.insert(event.text)
        elif has_ctrl(event):
            self._on_shortcut(key_name(event))
        else:
            self._on_key(key_name(event))

    def insert(self, typed: str, back: int = 0, ahead: int = 0) -> None:
        """In place of the selection, or of so many characters on each side of the caret."""
        before, after = self.text[: max(self.caret - back, 0)], self.text[self.caret + ahead :]
        before, after = ("", "") if self.selected else (before, after)
        before += typed[: max(LONGEST - len(before + after), 0)]
        self.text, self.caret, self.selected = before + after, len(before), False

    def _on_shortcut(self, key: str) -> None:
        if key == "a":
            self.selected = True
        elif key == "v":
            self.insert(clipboard.get_text())
        elif key in ("c", "x") and self.selected:
            clipboard.put_text(self.text)
            if key == "x":
                self.insert("")

    def _on_key(self, key: str) -> None:
        end = len(self.text)
        steps = (0, end) if self.selected else (max(self.caret - 1, 0), min(self.caret + 1, end))
        places = {"left": steps[0], "right": steps[1], "home": 0, "up": 0, "end": end, "down": end}
        if key in places:
            self.caret, self.selected = places[key], False
        elif key in ("backspace", "delete"):
            self.insert("", back=key == "backspace", ahead=key == "delete")
