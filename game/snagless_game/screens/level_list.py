"""The Levels menu: the rooms of the open file, and the shipped levels with their records."""

from dataclasses import replace
from functools import partial
from typing import Protocol

from snagless_game import formats
from snagless_game.app import widgets
from snagless_game.app.level_file import LevelFile, campaign, shipped
from snagless_game.app.shell import App
from snagless_game.app.widgets.menu import Menu, MenuItem
from snagless_game.level import LevelError
from snagless_game.screens import progress
from snagless_game.screens.open_level import OpenLevel


class Game(Protocol):
    """What the menus need of the Play screen."""

    app: App
    opened: OpenLevel

    def open(self, file: LevelFile) -> bool: ...
    def on_action(self, action: str) -> None: ...
    def restart(self) -> None: ...
    def edit(self) -> object: ...


class LevelList(Menu):
    heading = "Levels"
    width = 340

    def __init__(self, game: Game) -> None:
        super().__init__(game.app)
        self._game, opened = game, game.opened
        self.footnote = progress.summary(self.app.preferences)
        rooms, here = self._room_ids(), (opened.world.room or opened.world.level).id
        self._items = [
            *(self._room(room, room == here) for room in rooms),
            *map(self._shipped, shipped()),
        ]
        if here in rooms:
            self.index = rooms.index(here)
        elif opened.file in shipped():
            self.index = shipped().index(opened.file)

    def items(self) -> list[MenuItem]:
        return self._items

    def _room_ids(self) -> list[str]:
        path = self._game.opened.file.path
        try:
            ids = self.app.work(f"Reading {path.name}", formats.level_ids, path)
        except LevelError:  # the game is showing why
            return []
        return ids if len(ids) > 1 else []

    def _room(self, room_id: str, is_here: bool) -> MenuItem:
        file = replace(self._game.opened.file, level_id=room_id)
        return MenuItem(room_id, partial(self._game.open, file), "you are here" * is_here)

    def _shipped(self, file: LevelFile) -> MenuItem:
        stem, saved, choose = file.path.stem, self.app.preferences, partial(self._game.open, file)
        try:
            level = file.load()
        except LevelError:
            return MenuItem(stem, choose)  # choosing it shows the error
        if file not in campaign():
            return MenuItem(f" ·   {level.name}", choose)
        records = []
        if saved.has_finished(stem):
            best, gems = saved.best_ticks.get(stem), saved.gems.get(stem)
            records.append(f"best {widgets.clock_text(best)}" if best else "finished")
            if gems is not None:  # the first release kept times only
                records.append(f"gems {gems}/{len(level.places('gem'))}")
        return MenuItem(f"{stem[0]}   {level.name}", choose, "    ".join(records))
