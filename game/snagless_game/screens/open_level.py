"""One level file being played: its World and Scene, which follow the file as it changes."""

from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from textwrap import shorten

from snagless_game import formats
from snagless_game.app.level_file import LevelFile, Watcher
from snagless_game.app.shell import App
from snagless_game.app.switches import Cures, described
from snagless_game.controls import TICK_RATE
from snagless_game.level import Level, LevelError
from snagless_game.screens import hud
from snagless_game.sim.mode import Mode
from snagless_game.sim.reload import reload
from snagless_game.sim.world import World
from snagless_game.tiles import Point
from snagless_game.view.scene import Scene

GUESSES_SHOWN = 3
HASTY_TICKS = 5 * TICK_RATE  # between two saves, of which the first may have been half written


class OpenLevel:
    """Whatever fails leaves the last good World running, and the reason in `error`."""

    world: World
    scene: Scene

    def __init__(self, app: App, file: LevelFile, level: Level, mode: Mode, cures: Cures) -> None:
        self._app, self.file, self.cures = app, file, cures
        self.error: LevelError | None = None
        self.is_edited = False  # the level is the editor's, and may not be the file's
        self.is_fair_run = True  # only a whole run, as the level has it, sets a best time
        # A file caught half written can be a legal level with no floor. The save that completes
        # it puts the player back, unless they have moved meanwhile.
        self.before_resize: tuple[int, Point] | None = None  # the tick, and the player's place
        self._watcher = Watcher(level.files)
        self._build(level, mode)

    @property
    def is_imported(self) -> bool:
        return not (formats.is_text(self.file.path) or self.is_edited)

    @property
    def is_tuned(self) -> bool:
        return self.world.player.tuning != self.world.level.tuning

    def restart(self, level: Level | None = None, place: Point | None = None) -> None:
        """Play this level again, or the editor's; from the spawn, or from a place in pixels."""
        try:
            self._change(self.world.restart, level or self.world.level)
        except LevelError as error:
            self._app.say_refused(error)
            return
        if place:
            self.world.place(self.world.player, place)
        self.is_edited |= level is not None
        self.before_resize = None
        self.is_fair_run = not (place or self.is_tuned or self.is_edited)

    def rebuild(self) -> None:
        """Start again in a new World, which is the only kind that a replay is sure to fit."""
        try:
            self._build(self.world.level, self.world.mode)
        except LevelError as error:
            self._app.say_refused(error)
            return
        self.is_fair_run = not self.is_edited

    def switch(self, action: str) -> bool:
        """Change the strategy, the guard or the player's shape. False if that is refused."""
        world = self.world
        before = f"\nBefore this switch: {hud.snags_text(world)} {hud.seams_text(world)}"
        news = before if world.seams else ""
        if done := self.cures.switch(self._app, world, action):
            self._app.say(described(world.mode) + news)
        return done

    def follow(self, file: LevelFile) -> None:
        """From now on the level lives in this file, as it has just been saved."""
        self.file, self.error = file, None
        self._watcher = Watcher((file.path,))
        self._app.note_opened(file)

    def file_changed(self, seconds: float) -> bool:
        return self._watcher.changed(seconds)

    def reload(self, merge: Callable[[Level], Level] | None = None) -> bool:
        """Read the file again, and play what `merge` makes of it. False if it is broken."""
        try:
            level = self._app.work(f"Reading {self.file.path.name}", self.file.load)
            self._app.say(f"Reloaded {self.file.path.name}")
            self._apply(merged := merge(level) if merge else level)
        except LevelError as error:
            self._app.say("")
            # A copy, since the traceback would keep a World alive.
            self.error = LevelError(error.source, error.cause, error.line, error.column)
            if isinstance(error.source, Path):  # it may be a tileset that is new to the map
                self._watcher.include((error.source,))
            return False
        self.is_edited = merged is not level
        self._watcher.include(level.files)
        return True

    def adopt(self, level: Level) -> None:
        """Play on in a level that was read from the files as they now stand."""
        self._apply(level)
        self._watcher = Watcher(level.files)

    def tell_guesses(self) -> None:
        """Say what was taken for what in another editor's map, and what art it lacks."""
        lines = [*self.scene.notices, *self.world.level.guesses][:GUESSES_SHOWN]
        if self.is_imported:
            lines.append(
                self._app.preferences.name_keys(
                    "{layers} shows every layer, and changes what it means"
                )
            )
        if lines:
            self._app.say_also("\n".join(shorten(line, 110, placeholder="…") for line in lines))

    def _apply(self, level: Level) -> None:
        world, earlier = self.world, self.before_resize
        if earlier and world.tick - earlier[0] > HASTY_TICKS:
            earlier = None
        is_resized = level.cells.shape != world.level.cells.shape
        now = world.tick, world.player.position
        self._change(partial(reload, world), level)
        if earlier:
            world.place(world.player, earlier[1])
        self.before_resize = (earlier or now) if is_resized else None
        self.error, self.is_fair_run = None, False

    def _change(self, change: Callable[[Level], object], level: Level) -> None:
        """The tuner's values stay, except those that the new level itself changes."""
        world, app = self.world, self._app
        terrain, tuned, old = world.terrain, world.player.tuning, asdict(world.level.tuning)
        app.work(f"Building {level.name[:32]}", change, level)
        news = {name: value for name, value in asdict(level.tuning).items() if value != old[name]}
        world.player.tuning = replace(tuned, **news)
        if world.terrain is not terrain:
            app.collect_soon()
            self.scene = app.work("Painting", Scene, world, app.surface.get_size())

    def _build(self, level: Level, mode: Mode) -> None:
        def build() -> None:
            world = World(level, mode, self._app.progress)
            self.world, self.scene = world, Scene(world, self._app.surface.get_size())

        self._app.collect_soon()
        self._app.work(f"Building {level.name[:32]}", build)
