"""Small menus that ask one thing and close: a question, and the name of a new file."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame

from snagless_game.app.keyboard import key_name
from snagless_game.app.shell import App
from snagless_game.app.widgets.menu import Menu, MenuItem
from snagless_game.app.widgets.text_box import TextBox
from snagless_game.level import LevelError
from snagless_game.view.font import text_width

LONGEST_NAME = 40
MENU_KEYS = {"return": "confirm", "enter": "confirm", "escape": "menu", "up": "up", "down": "down"}


class Question(Menu):
    """A menu that closes when an answer is chosen, and then calls that answer's `choose`."""

    def __init__(self, app: App, heading: str, *answers: MenuItem, footnote: str = "") -> None:
        super().__init__(app)
        self.heading, self.footnote, self._answers = heading, footnote, answers
        wanted = max(2 * text_width(heading), text_width(footnote)) + 24
        self.width = min(max(self.width, wanted), 600)

    def items(self) -> list[MenuItem]:
        return [answer._replace(choose=partial(self._answer, answer)) for answer in self._answers]

    def _answer(self, answer: MenuItem) -> None:
        self.app.pop()
        if answer.choose:
            answer.choose()


class NameBox(Menu):
    """Asks for the name of a new text level in `folder`, closes, and gives `accept` its path.

    If `accept` raises a LevelError, the box comes back and the error is shown.
    """

    width = 340
    typing = True

    def __init__(
        self,
        app: App,
        heading: str,
        folder: Path,
        suggestion: str,
        accept: Callable[[Path], object],
    ) -> None:
        super().__init__(app)
        self.heading, self._accept = heading, accept
        self.offer(folder, suggestion)

    def offer(self, folder: Path, suggestion: str) -> None:
        self.folder, self.box = folder, TextBox(suggestion, LONGEST_NAME)
        self.footnote = f"It is kept in {short_path(folder)}"

    def items(self) -> list[MenuItem]:
        return [MenuItem("Name", self._finish), MenuItem("Cancel", self.back)]

    def on_event(self, event: pygame.event.Event) -> bool:
        if event.type == pygame.KEYDOWN and key_name(event) in MENU_KEYS:
            self.on_action(MENU_KEYS[key_name(event)])
        elif event.type in (pygame.KEYDOWN, pygame.TEXTINPUT):
            self.index = 0
            self.box.on_event(event)
        return super().on_event(event)

    def draw(self, surface: pygame.Surface) -> None:
        super().draw(surface)
        if self.is_top:
            row = self.scrolling.row(0)
            self.box.draw(surface, pygame.Rect(row.x + 42, row.y + 2, row.width - 46, 12))

    def _finish(self) -> None:
        stem = re.sub(r"[^\w .-]", "", self.box.text).removesuffix(".txt").strip(" .-")
        path = self.folder / f"{stem}.txt"
        if not stem:
            self.app.say("Type a name first")
        elif os.path.lexists(path):
            self.app.say(f"There is a {path.name} there already: choose another name")
        else:
            self.app.pop()
            try:
                self._accept(path)
            except LevelError as error:
                self.app.push(self)
                self.app.say(str(error))


def short_path(folder: Path) -> str:
    """Return the whole path, with ~ for the user's home."""
    home, folder = Path.home(), folder.absolute()
    return str("~" / folder.relative_to(home) if folder.is_relative_to(home) else folder)
