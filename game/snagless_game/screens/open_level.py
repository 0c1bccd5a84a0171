"""One level file being played: its World and Scene, rebuilt whenever the file changes."""

from pathlib import Path
from textwrap import shorten

from snagless_game.app.level_file import LevelFile, Watcher
from snagless_game.app.shell import App
from snagless_game.controls import TICK_RATE
from snagless_game.level import Level, LevelError
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.tiles import Point
from snagless_game.view.scene import Scene

GUESSES_SHOWN = 4
HASTY_TICKS = 5 * TICK_RATE


class Sitting:
    """Whatever fails leaves the last good World running, and the reason in `error`."""

    world: World
    scene: Scene

    def __init__(self, app: App, file: LevelFile, level: Level, mode: Mode) -> None:
        self._app, self.file = app, file
        self.error: LevelError | None = None
        # A file caught half-written can be a legal level with no floor. The save that completes
        # it puts the player back, unless they have moved meanwhile.
        self.place_before_reload: Point | None = None
        self._watcher = Watcher(level.files)
        self._build(level, mode)

    def start(self, level: Level, place: Point | None = None) -> None:
        """Play a level from its spawn, or from a place in pixels."""
        self.place_before_reload = None
        try:
            self._build(level, self.world.mode, place)
        except LevelError as error:
            self._app.say_refused(error)

    def follow(self, file: LevelFile) -> None:
        """From now on the level lives in this file, as it has just been saved."""
        self.file, self.error = file, None
        self._watcher = Watcher((file.path,))

    def file_changed(self, seconds: float) -> bool:
        return self._watcher.changed(seconds)

    def reload(self) -> bool:
        """Read the file again, and carry the player over. False if it is broken."""
        player, checkpoint = self.world.player, self.world.pickups.checkpoint
        looked_at = self.scene.camera.view.center
        if not self.place_before_reload or self.world.tick > HASTY_TICKS:
            self.place_before_reload = player.position
        try:
            level = self._app.work(f"Reading {self.file.path.name}", self.file.load)
            self._build(level, self.world.mode, self.place_before_reload, player.velocity)
        except LevelError as error:
            self.error = error
            if isinstance(error.source, Path):  # it may be a tileset that is new to the map
                self._watcher.include((error.source,))
            return False
        self.error = None
        self._watcher.include(level.files)
        self.world.player.facing = player.facing
        if checkpoint in level.places("checkpoint"):
            self.world.pickups.checkpoint = checkpoint
        self.scene.camera.centre_on(looked_at)
        return True

    def tell_guesses(self) -> None:
        """Say what was taken for what in another editor's map, and what art it lacks."""
        if lines := [*self.scene.notices, *self.world.level.guesses]:
            if len(lines) > GUESSES_SHOWN:
                lines[GUESSES_SHOWN:] = ["`snagless check` lists the rest, and what was ignored"]
            self._app.say("\n".join(shorten(line, 110, placeholder="…") for line in lines))

    def _build(
        self, level: Level, mode: Mode, place: Point | None = None, velocity: Point = (0, 0)
    ) -> None:
        def build() -> None:
            self.world = World(level, mode, self._app.progress)
            if place:
                self.world.place(self.world.player, place, velocity)
            self.scene = Scene(self.world, self._app.surface.get_size())

        self._app.work(f"Building {level.name[:32]}", build)
        self.is_fair_run = place is None  # only a whole run as the level has it sets a best time
