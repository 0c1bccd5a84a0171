"""The menus that lead to the player's own files: New, Open and Recent."""

import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from snagless_game import formats
from snagless_game.app.campaign import SHIPPED, Campaign
from snagless_game.app.level_file import LevelFile
from snagless_game.app.widgets.dialogs import NameBox, short_path
from snagless_game.app.widgets.menu import Menu, MenuItem
from snagless_game.editor import create_level
from snagless_game.editor.document.storage import data_folder
from snagless_game.saving import make_folder, unused_name
from snagless_game.screens import progress
from snagless_game.screens.menus import Game
from snagless_game.wording import counted

LEVEL_SUFFIXES = {".txt", *formats.MAP_SUFFIXES}


class NewLevel(NameBox):
    """The level goes into the open campaign's folder, or else into the user's data folder."""

    def __init__(self, game: Game, campaign: Campaign | None = None) -> None:
        super().__init__(game.app, "New level", data_folder(), "", self._create)
        homes = dict.fromkeys([campaign or game.campaign, Campaign.at(data_folder())])
        self._game, self._homes = game, [home for home in homes if home and home != SHIPPED]
        self._suggest()

    def items(self) -> list[MenuItem]:
        items = super().items()
        if len(self._homes) > 1:
            items.insert(
                1, MenuItem("Folder", self._change_folder, progress.name_of(self._homes[0]))
            )
        return items

    def _change_folder(self) -> None:
        self._homes.reverse()
        self._suggest()

    def _suggest(self) -> None:
        """After 3-lava.txt, start the name with "4-", so that the new level is played last."""
        home = self._homes[0]
        before_first = "" if home == Campaign.at(data_folder()) else "0-"
        last = next((path.stem for path in reversed(home.paths())), before_first)
        if numbered := re.match(r"(\D*)(\d+)([-_ ]?)", last):
            before, number, after = numbered.groups()
            self.offer(home.folder, f"{before}{int(number) + 1:0{len(number)}}{after}")
            self.box.selected = False
        else:
            self.offer(home.folder, unused_name(home.folder / "my-level.txt").stem)

    def _create(self, path: Path) -> None:
        if self._game.asks_before(partial(self._create, path)):
            return
        make_folder(path.parent)
        create_level(path)
        progress.enter(self.app.preferences, self._homes[0])
        if self._game.open(LevelFile(path)):
            self._game.on_action("edit")


class FileBrowser(Menu):
    heading = "Open"
    width = 420

    def __init__(self, game: Game) -> None:
        super().__init__(game.app)
        self._game, file = game, game.opened.file
        self._items: list[MenuItem] = []
        self._show(Path(os.path.abspath("." if file.is_shipped else file.path.parent)))  # noqa: PTH100

    def items(self) -> list[MenuItem]:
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
                    folders.append(MenuItem(f"{path.name}/", partial(self._show, path)))
                elif path.suffix.lower() in LEVEL_SUFFIXES:
                    files.append(MenuItem(path.name, partial(self._game.open, LevelFile(path))))
        count = len(formats.levels_in(folder))
        label = "Play this folder" if count else "Start a campaign here…"
        whole = MenuItem(
            label, partial(self._game.open_path, folder), counted(count, "level") if count else ""
        )
        self._items = [*self._ways_out(folder), whole, *files, *folders]
        self.index, self.footnote = 0, short_path(folder)

    def _ways_out(self, folder: Path) -> list[MenuItem]:
        places = {"..": (folder.parent, "the folder above")}
        if folder == folder.parent:  # on Windows, the way to the other drives
            places = {d.mountpoint: (Path(d.mountpoint), "") for d in psutil.disk_partitions()}
        places["Home"] = Path.home(), short_path(Path.home())
        if data_folder().is_dir():
            places["My levels"] = data_folder(), short_path(data_folder())
        return [
            MenuItem(label, partial(self._show, place), note)
            for label, (place, note) in places.items()
        ]


class Recent(Menu):
    heading = "Recent"
    width = 420

    def __init__(self, game: Game) -> None:
        super().__init__(game.app)
        self._items = [
            MenuItem(path.name, partial(game.open_path, path), short_path(path.parent))
            for path in map(Path, self.app.preferences.recent)
        ]

    def items(self) -> list[MenuItem]:
        return self._items
