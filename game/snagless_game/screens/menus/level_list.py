"""The Levels menu: one campaign's levels with their records, and the way to the others."""

import re
from dataclasses import replace
from functools import partial

from snagless_game.app.campaign import SHIPPED, Campaign
from snagless_game.app.level_file import LevelFile, Watcher
from snagless_game.app.widgets.menu import Menu, MenuItem
from snagless_game.editor.document.storage import data_folder
from snagless_game.screens import progress
from snagless_game.screens.menus import Game
from snagless_game.screens.progress import name_of


class LevelList(Menu):
    """A file or folder that is added while the menu is open appears in it."""

    width = 340

    def __init__(self, game: Game) -> None:
        super().__init__(game.app)
        self._game = game
        self._level_ids = game.opened.level_ids()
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
        """Make the rows afresh. Return the index of the one that is being played, or else 0."""
        game, saved, campaign = self._game, self.app.preferences, self._campaign
        campaigns = progress.campaigns(saved)
        folders = [data_folder(), *(each.folder for each in campaigns)]
        self._watcher = Watcher([*folders, *campaign.paths()])
        listings = self.app.work(f"Reading {self.heading}", campaign.listings)
        self.footnote = progress.summary(saved, campaign)

        rooms, here = self._room_items()
        self._items = rooms.copy()
        place = saved.places.get(campaign.key)
        if campaign != game.campaign and place and place["level"]:
            self._items.append(MenuItem("Continue", partial(game.open_path, campaign.folder)))
        playing = campaign == game.campaign and campaign.folder / game.opened.file.path.name
        number = 0
        for listing in listings:
            if listing.path == playing and not rooms:
                here = len(self._items)
            number += listing.has_goal
            name = re.sub(r"^\d+[-_ ]+(?=.)", "", listing.name)  # "2-lake" is shown as "lake"
            label = f"{number if listing.has_goal else ' ·'}   {name}"
            choose = partial(game.open, LevelFile(listing.path))
            self._items.append(MenuItem(label, choose, progress.records(saved, campaign, listing)))
        for other in campaigns:
            if other != campaign and other.paths():
                self._items.append(MenuItem(f"→  {name_of(other)}", partial(self._show, other)))
        return here

    def _room_items(self) -> tuple[list[MenuItem], int]:
        """Return a row for each level in the open file, if it has several, and this one's index."""
        (ids, here), game = self._level_ids, self._game
        if len(ids) < 2:
            return [], 0
        files = [replace(game.opened.file, level_id=each) for each in ids]
        rows = [MenuItem(str(file.level_id), partial(game.open, file)) for file in files]
        rows[here] = rows[here]._replace(value="you are here")
        return rows, here
