"""Text that is being typed, with a caret and the keys that move it."""

import pygame

from snagless_game.app import clipboard
from snagless_game.app.keyboard import has_ctrl, key_name
from snagless_game.view import palette
from snagless_game.view.font import LINE_HEIGHT, draw_text, text_width, wrap

LONGEST = 2_000  # characters; more than a sign can show
PADDING = 3  # px, at each side of the text


class TextBox:
    """The text starts out selected, so that typing replaces it. Only all of it can be selected."""

    def __init__(self, text: str, longest: int = LONGEST) -> None:
        self.text, self.caret, self.selected = text, len(text), True
        self._longest = longest

    def on_event(self, event: pygame.event.Event) -> None:
        """Handle a TEXTINPUT or KEYDOWN event."""
        if event.type == pygame.TEXTINPUT:
            self.insert(event.text)
        elif has_ctrl(event):
            self._on_shortcut(key_name(event))
        else:
            self._on_key(key_name(event))

    def insert(self, typed: str, back: int = 0, ahead: int = 0) -> None:
        """Replace the selection, or else `back` characters before the caret and `ahead` after."""
        before, after = self.text[: max(self.caret - back, 0)], self.text[self.caret + ahead :]
        if self.selected:
            before = after = ""
        before += typed[: max(self._longest - len(before + after), 0)]
        self.text, self.caret, self.selected = before + after, len(before), False

    def draw(self, surface: pygame.Surface, area: pygame.Rect) -> None:
        draw_text_field(surface, area, self.text, self)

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


def draw_text_field(
    surface: pygame.Surface, area: pygame.Rect, text: str, box: TextBox | None = None
) -> None:
    """Draw text in a frame. With a `box` it is being typed, and scrolls to show the caret."""
    pygame.draw.rect(surface, palette.PANEL, area, border_radius=2)
    pygame.draw.rect(surface, palette.ACCENT if box else palette.EDGE, area, 1, border_radius=2)
    lines, room = wrap(text, area.width - 2 * PADDING), area.height // LINE_HEIGHT
    caret_line, caret_x = _caret_place(text, lines, box.caret if box else 0)
    first = max(caret_line + 1 - room, 0)
    for number, line in enumerate(lines[first : first + room]):
        corner = area.x + PADDING, area.y + 2 + number * LINE_HEIGHT
        if box and box.selected:
            surface.fill(palette.EDGE, pygame.Rect(corner, (text_width(line), 8)).inflate(2, 1))
        draw_text(surface, line, corner)
    if box and not box.selected:
        x = min(area.x + PADDING + caret_x, area.right - 2)
        surface.fill(palette.ACCENT, (x, area.y + 2 + (caret_line - first) * LINE_HEIGHT, 1, 8))


def _caret_place(text: str, lines: list[str], caret: int) -> tuple[int, int]:
    """Return which of the wrapped lines the caret is on, and how many pixels along it."""
    place, start = (0, 0), 0
    for number, line in enumerate(lines):
        start = text.index(line, start)
        if start <= caret:
            place = number, text_width(text[start:caret].split("\n")[0])
        start += len(line)
        if text.startswith("\n", start):
            start += 1
    return place
