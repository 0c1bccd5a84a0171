"""One level file being played: its World, rebuilt whenever the file or the mode changes."""

from pathlib import Path

from snagless.app.level_file import LevelFile, Watcher
from snagless.app.shell import App
from snagless.level import Level, LevelError
from snagless.sim.mode import Mode
from snagless.sim.world import World
from snagless.tiles import Point
from snagless.view.scene import Scene


class Sitting:
    """Whatever fails leaves the last good World running, and the reason in `error`."""

    world: World
    scene: Scene

    def __init__(self, app: App, file: LevelFile, level: Level, mode: Mode) -> None:
        self._app, self.file = app, file
        self.error: LevelError | None = None
        self._watcher = Watcher(level.files)
        self._build(level, mode)

    def start(self, level: Level, place: Point | None = None) -> None:
        """Play a level from its spawn, or from a place in pixels."""
        try:
            self._build(level, self.world.mode, place)
        except LevelError as error:
            self._app.say(error.cause)

    def switch(self, mode: Mode) -> bool:
        try:
            with self._app.working(f"Building with --merge {mode.strategy}") as progress:
                self.world.switch(mode, progress)
        except LevelError as error:
            self._app.say(f"This level {error.cause}")
        return self.world.mode == mode

    def follow(self, file: LevelFile) -> None:
        """From now on the level lives in this file, as it has just been saved."""
        self.file, self.error = file, None
        self._watcher = Watcher((file.path,))

    def file_changed(self, seconds: float) -> bool:
        return self._watcher.changed(seconds)

    def reload(self) -> bool:
        """Read the file again, and carry the player over. False if it is broken."""
        old, camera = self.world, self.scene.camera
        try:
            level = self.file.load()
            self._build(level, old.mode, old.player.position, old.player.velocity)
        except LevelError as error:
            self.error = error
            if isinstance(error.source, Path):  # it may be a tileset that is new to the map
                self._watcher.include((error.source,))
            return False
        self.error = None
        self._watcher.include(level.files)
        self.world.player.facing = old.player.facing
        if old.pickups.checkpoint in level.places("checkpoint"):
            self.world.pickups.checkpoint = old.pickups.checkpoint
        self.scene.camera.jump_to(camera.view.center)
        return True

    def _build(
        self, level: Level, mode: Mode, place: Point | None = None, velocity: Point = (0, 0)
    ) -> None:
        with self._app.working(f"Building {level.name[:32]}") as progress:
            self.world = World(level, mode, progress)
            if place:
                self.world.place(self.world.player, place, velocity)
            self.scene = Scene(self.world, self._app.surface.get_size())
        self.is_fair_run = place is None  # only a whole run as the level has it sets a best time
