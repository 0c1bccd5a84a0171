"""The Levels menu: one campaign's levels with their records, and the way to the others."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol

from snagless_game import formats
from snagless_game.app.campaign import SHIPPED, Campaign
from snagless_game.app.level_file import LevelFile, Watcher
from snagless_game.app.shell import App
from snagless_game.app.widgets.menu import Menu, MenuItem
from snagless_game.editor.document.storage import data_folder
from snagless_game.level import LevelError
from snagless_game.screens import progress
from snagless_game.screens.open_level import OpenLevel


class Game(Protocol):
    """What the menus need of the Play screen."""

    app: App
    opened: OpenLevel

    @property
    def campaign(self) -> Campaign | None: ...
    def open(self, file: LevelFile) -> bool: ...
    def open_path(self, path: Path) -> None: ...
    def on_action(self, action: str) -> None: ...
    def restart(self) -> None: ...
    def edit(self) -> object: ...


def name_of(campaign: Campaign) -> str:
    return "My levels" if campaign == Campaign.at(data_folder()) else campaign.name


class LevelList(Menu):
    """It follows the folders while it is open."""

    width = 340

    def __init__(self, game: Game) -> None:
        super().__init__(game.app)
        self._game = game
        self._rooms = self._room_items()
        self._show(game.campaign or SHIPPED)

    def items(self) -> list[MenuItem]:
        return self._items

    def update(self, seconds: float) -> None:
        super().update(seconds)
        if self._watcher.changed(seconds):
            self._list()

    def _show(self, campaign: Campaign) -> None:
        self._campaign, self.heading, self.index = campaign, name_of(campaign), 0
        self.index = self._list()

    def _list(self) -> int:
        """Make the rows afresh. Returns the index of the one that is being played, or else 0."""
        game, saved, campaign = self._game, self.app.preferences, self._campaign
        everything = progress.campaigns(saved)
        folders = [data_folder(), *(each.folder for each in everything)]
        self._watcher = Watcher([*folders, *campaign.paths()])
        listings = self.app.work(f"Reading {self.heading}", campaign.listings)
        self.footnote = progress.summary(saved, campaign)

        rooms, here = self._rooms
        self._items = rooms.copy()
        place = saved.places.get(campaign.key)
        if campaign != game.campaign and place and place["level"]:
            self._items.append(MenuItem("Continue", partial(game.open_path, campaign.folder)))
        number = 0
        for listing in listings:
            if (
                not rooms
                and campaign == game.campaign
                and listing.path.name == game.opened.file.path.name
            ):
                here = len(self._items)
            number += listing.has_goal
            name = re.sub(r"^\d+[-_ ]+(?=.)", "", listing.name)  # it may be named after its file
            label = f"{number if listing.has_goal else ' ·'}   {name}"
            choose = partial(game.open, LevelFile(listing.path))
            self._items.append(MenuItem(label, choose, progress.records(saved, campaign, listing)))
        for other in everything:
            if other != campaign and other.paths():
                show = partial(self._show, other)
                self._items.append(MenuItem(f"→  {name_of(other)}", show))
        return here

    def _room_items(self) -> tuple[list[MenuItem], int]:
        """A row for each level in the open file, if it has several, and the index of this one."""
        game, file, world = self._game, self._game.opened.file, self._game.opened.world
        try:
            ids = self.app.work(f"Reading {file.path.name}", formats.level_ids, file.path)
        except LevelError:  # the game is already showing why
            return [], 0
        here = (world.room or world.level).id
        if len(ids) == 1 or here not in ids:
            return [], 0
        rows = [MenuItem(room, partial(game.open, replace(file, level_id=room))) for room in ids]
        index = ids.index(here)
        rows[index] = rows[index]._replace(value="you are here")
        return rows, index
