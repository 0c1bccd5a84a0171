"""The menus: title, pause, levels, files, options, and the results of a level."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from snagless_game.app.campaign import Campaign
from snagless_game.app.level_file import LevelFile
from snagless_game.app.shell import App
from snagless_game.screens.open_level import OpenLevel


class Game(Protocol):
    """What the menus need of the Play screen."""

    app: App
    opened: OpenLevel

    @property
    def campaign(self) -> Campaign | None: ...
    def open(self, *files: LevelFile) -> bool: ...
    def open_path(self, path: Path) -> None: ...
    def asks_before(self, leave: Callable[[], object]) -> bool: ...
    def on_action(self, action: str) -> None: ...
    def restart(self) -> None: ...
