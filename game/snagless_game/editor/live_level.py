"""Shows a draft through the play's own Terrain, so that its shapes exist only once."""

from dataclasses import replace
from typing import Protocol

import numpy as np

from snagless_game.app.level_file import LevelFile
from snagless_game.app.shell import App
from snagless_game.editor.document.draft import Draft
from snagless_game.level import Level
from snagless_game.sim.terrain import Terrain
from snagless_game.sim.world import World
from snagless_game.tiles import Integers, Point
from snagless_game.view.scene import Scene

CELLS_PER_FRAME = 32  # a larger edit reaches the terrain over several frames
MOST_SPREAD = 90 * CELLS_PER_FRAME  # and one larger than this at once, under a progress bar


class Game(Protocol):
    """The level being played, as the editor needs it."""

    file: LevelFile
    world: World
    scene: Scene

    def restart(self, level: Level, place: Point | None = None) -> object: ...
    def switch(self, action: str) -> object: ...
    def follow(self, file: LevelFile) -> object: ...


class LiveLevel:
    """It borrows the terrain for a visit to the editor, and can give it back as play had it."""

    def __init__(self, app: App, game: Game) -> None:
        self._app, self._game = app, game
        self._pending: Integers = np.empty(0, np.intp)
        self._shown: tuple[Draft, int] | None = None  # None while the game has the terrain
        self._first_shown: object = None

    @property
    def terrain(self) -> Terrain:
        return self._game.world.terrain

    @property
    def is_behind(self) -> bool:
        return bool(len(self._pending))

    @property
    def is_edited(self) -> bool:
        """During this visit."""
        return self._shown != self._first_shown

    def show(self, draft: Draft, at_once: bool = False) -> None:
        """Call it on every frame."""
        before, self._shown = self._shown, (draft, draft.revision)
        if before == self._shown and not self.is_behind:
            return
        if not before:
            self._first_shown = self._shown
            self._borrow()
        self._pending = np.concatenate([self._pending, draft.take_changes()])
        if self.terrain.cells.shape != draft.cells.shape:
            self._pending = self._pending[:0]
            self._game.restart(draft.level())
            self._borrow()
        elif not before or before[0] is not draft or at_once or len(self._pending) > MOST_SPREAD:
            self._app.work("Merging", self._become, self._level_of(draft))
        else:
            batch, self._pending = np.split(self._pending, [CELLS_PER_FRAME])
            cells = np.divmod(batch, draft.area.width)
            self.terrain[cells] = draft.cells[cells]
            if not self.is_behind:
                self.terrain.adopt(self._level_of(draft))

    def hand_over(self) -> None:
        """The game is about to restart on the terrain as it is."""
        self._shown = None

    def give_back(self) -> None:
        """Leave the terrain as it was found, since the World knows nothing of the edits."""
        if not self._shown:
            return
        self._shown = None
        self._become(self._played)
        self.terrain[self._dug] = self._dug_codes
        for cell, strokes in self._damage.items():
            for _ in range(strokes):
                self.terrain.strike(cell)

    def _level_of(self, draft: Draft) -> Level:
        """With the old movement, so that the game can tell at the end which values changed."""
        return replace(draft.level(), tuning=self._played.tuning)

    def _borrow(self) -> None:
        terrain = self.terrain
        self._played, self._damage = terrain.level, dict(terrain.damage)
        self._dug = terrain.played_cells()
        self._dug_codes = terrain.cells[self._dug]

    def _become(self, level: Level) -> None:
        self._pending = self._pending[:0]
        self.terrain.adopt(level)
        self.terrain.reset()
