"""The menus that lead to the player's own files: New, Open and Recent."""

import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil
import pygame

from snagless_game import formats
from snagless_game.app import clipboard
from snagless_game.app.keyboard import key_name
from snagless_game.app.level_file import LevelFile, shipped
from snagless_game.editor import create_level
from snagless_game.editor.storage import data_folder
from snagless_game.level import LevelError
from snagless_game.saving import make_folder, unused_name
from snagless_game.screens.level_list import Game
from snagless_game.screens.menu import Item, Menu

LEVEL_SUFFIXES = {".txt", *formats.MAP_SUFFIXES}
LONGEST_NAME = 40


class NewLevel(Menu):
    heading = "New level"
    width = 340
    typing = True

    def __init__(self, game: Game) -> None:
        super().__init__(game.app)
        self._game, self._name = game, ""
        self._suggestion = unused_name(data_folder() / "my-level.txt").stem
        self.footnote = f"It is kept in {_shown(data_folder())}"

    def items(self) -> list[Item]:
        label = f"Name: {self._name or self._suggestion}_"
        return [Item(label, self._create, "Enter creates it"), Item("Back", self.back)]

    def on_event(self, event: pygame.event.Event) -> bool:
        if event.type == pygame.TEXTINPUT:
            self._type(event.text)
        elif event.type == pygame.KEYDOWN:
            match key_name(event):
                case "backspace":
                    self._name = self._name[:-1]
                case "v" if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
                    self._type(clipboard.get_text())
                case "return" | "enter":
                    self.on_action("confirm")
                case "escape":
                    self.back()
                case "up" | "down" as direction:
                    self.on_action(direction)
        return super().on_event(event)

    def _type(self, text: str) -> None:
        self._name = (self._name + re.sub(r"[^\w .-]", "", text))[:LONGEST_NAME]

    def _create(self) -> None:
        stem = self._name.removesuffix(".txt").strip(" .") or self._suggestion
        path = data_folder() / f"{stem}.txt"
        try:
            make_folder(path.parent)
            create_level(path)
        except LevelError as error:
            self.app.say(str(error))
            return
        if self._game.open(LevelFile(path)):
            self._game.edit()


class FileBrowser(Menu):
    heading = "Open"
    width = 420

    def __init__(self, game: Game) -> None:
        super().__init__(game.app)
        self._game, file = game, game.opened.file
        self._items: list[Item] = []
        self._show(Path(os.path.abspath("." if file in shipped() else file.path.parent)))  # noqa: PTH100

    def items(self) -> list[Item]:
        return self._items

    def _show(self, folder: Path) -> None:
        folders, files = [], []
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name.casefold())
        except OSError as error:
            entries = []
            self.app.say(f"Cannot read {folder}: {error.strerror}")
        for entry in (entry for entry in entries if not entry.name.startswith(".")):
            path = Path(entry.path)
            with suppress(OSError):
                if entry.is_dir():
                    folders.append(Item(f"{path.name}/", partial(self._show, path)))
                elif path.suffix.lower() in LEVEL_SUFFIXES:
                    files.append(Item(path.name, partial(self._game.open, LevelFile(path))))
        self._items = [*self._ways_out(folder), *files, *folders]
        self.index, self.footnote = 0, _shown(folder)

    def _ways_out(self, folder: Path) -> list[Item]:
        places = {"..": (folder.parent, "the folder above")}
        if folder == folder.parent:  # on Windows, the way to the other drives
            places = {d.mountpoint: (Path(d.mountpoint), "") for d in psutil.disk_partitions()}
        places["Home"] = Path.home(), _shown(Path.home())
        if data_folder().is_dir():
            places["My levels"] = data_folder(), _shown(data_folder())
        return [
            Item(label, partial(self._show, place), note) for label, (place, note) in places.items()
        ]


class Recent(Menu):
    heading = "Recent"
    width = 420

    def __init__(self, game: Game) -> None:
        super().__init__(game.app)
        self._items = [
            Item(path.name, partial(game.open, LevelFile(path)), _shown(path.parent))
            for path in map(Path, self.app.preferences.recent)
        ]

    def items(self) -> list[Item]:
        return self._items


def _shown(folder: Path) -> str:
    home = Path.home()
    return str("~" / folder.relative_to(home) if folder.is_relative_to(home) else folder)
