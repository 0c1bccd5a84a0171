"""The level that is being played: its file, World and Scene, kept in step as the file changes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from textwrap import shorten

from snagless_game import formats
from snagless_game.alignment import Shift
from snagless_game.app.campaign import Campaign
from snagless_game.app.level_file import LevelFile, Watcher
from snagless_game.app.shell import App
from snagless_game.app.switches import Switches, described
from snagless_game.formats.source import read_bytes
from snagless_game.level import Level, LevelError
from snagless_game.saving import OutsideSave, patiently
from snagless_game.screens import hud
from snagless_game.sim.mode import Mode
from snagless_game.sim.reload import Played, reload
from snagless_game.sim.world import World
from snagless_game.tiles import Point
from snagless_game.tuning import Tuning
from snagless_game.view.scene import Scene

GUESSES_SHOWN = 3


class OpenLevel:
    """If a reload fails, the last good World goes on running, and `error` says why."""

    def __init__(
        self, app: App, file: LevelFile, level: Level, mode: Mode, switches: Switches
    ) -> None:
        self._app, self.file, self.switches = app, file, switches
        self.error: LevelError | None = None
        self.is_edited = False  # the level came from the editor, so it may differ from the file
        self.is_played_by_hand = False  # the latest buttons were the player's, not a replay's
        self.is_fair_run = True  # it may set a best time: a whole run with no edit, tuning or help
        self.saved_tuning = level.tuning  # the movement that the file has
        self.changes = 0  # counts the restarts and reloads
        # A file that is caught half written can be a legal level. When the rest arrives, play goes
        # on from how it stood before this first piece.
        self._first_piece: tuple[OutsideSave, Played] | None = None
        self._watcher = Watcher(level.files)
        self._build(level, mode)
        app.note_opened(file)
        if not level.doubts:  # with doubts, the layers panel opens and says more
            self._tell_guesses()

    @property
    def is_imported(self) -> bool:
        return not (formats.is_text(self.file.path) or self.is_edited)

    @property
    def is_tuned(self) -> bool:
        return self.world.player.tuning != self.saved_tuning

    def neighbours(self, campaign: Campaign | None) -> list[LevelFile]:
        """List the other levels in this file and campaign, from the next round to the previous."""
        ids, here = self.level_ids()
        rooms = [replace(self.file, level_id=each) for each in ids]
        files = campaign.files_from(self.file.path.name) if campaign else []
        others = [file for file in files if file.path.name != self.file.path.name]
        return rooms[here + 1 :] + others + rooms[:here]

    def level_ids(self) -> tuple[list[str], int]:
        """Return the ids of the levels in this file, and the index of the one being played."""
        path, here = self.file.path, (self.world.room or self.world.level).id
        with suppress(LevelError, ValueError):  # it was broken or changed after it was opened
            ids = self._app.work(f"Reading {path.name}", formats.level_ids, path)
            return ids, ids.index(here)
        return [], 0

    def refresh_assets(self) -> None:
        """Take up any change to the pictures and sounds in the `assets` folder beside the level."""
        if self._app.use_assets(self.file.path.parent):
            self._paint()

    def restart(self, level: Level | None = None, position: Point | None = None) -> bool:
        """Start this level again, or else the editor's, at the spawn or at a position in px."""
        world, tuning = self.world, (level or self.world.player).tuning
        if not self._try(world.restart, level or world.level, tuning):
            return False
        if position:
            world.place(world.player, position)
            world.test_start = world.player.position
        self.is_edited |= level is not None
        self.is_fair_run = not (position or self.is_tuned or self.is_edited)
        return True

    def resume(self, level: Level, shift: Shift | None) -> bool:
        """Go on playing from the same place, in the editor's version of the level."""
        if not self._try(partial(reload, self.world, shift=shift), level, level.tuning):
            return False
        self.is_edited, self.is_fair_run = True, False
        return True

    def rebuild(self) -> None:
        """Restart in a new World. A recording needs one, since its replay will start in one."""
        try:
            self._build(self.world.level, self.world.mode)
        except LevelError as error:
            self._app.say_refused(error)
            return
        self.is_fair_run = not self.is_edited

    def switch(self, action: str) -> bool:
        """Change the strategy, the guard or the player's shape. Return False if refused."""
        world = self.world
        before = f"\nBefore this switch: {hud.snags_text(world)} {hud.seams_text(world)}"
        news = before if world.seams else ""
        if done := self.switches.switch(self._app, world, action):
            self._app.say(described(world.mode) + news)
        return done

    def saved(self, file: LevelFile, level: Level) -> None:
        """Watch this file from now on, since the editor has just saved its level in it."""
        self.file, self.error, self.saved_tuning = file, None, level.tuning
        self.is_edited |= level.tuning != self.world.level.tuning
        self._watcher = Watcher((file.path,))
        self._app.note_opened(file)

    def file_changed(self, seconds: float) -> bool:
        return self._watcher.changed(seconds)

    def reload(self, merge: Callable[[Level], Level] | None = None) -> None:
        """Read the file again, and go on playing in it. `merge` adds any unsaved edits."""
        try:
            level = self._app.work(f"Reading {self.file.path.name}", patiently, self.file.load)
            self._app.say(f"Reloaded {self.file.path.name}")
            self._apply(level, merged := merge(level) if merge else level)
        except LevelError as error:
            self._app.say("")
            # A copy, since the traceback would keep a World alive.
            self.error = LevelError(error.source, error.cause, error.line, error.column)
            if isinstance(error.source, Path):  # it may be a tileset that is new to the map
                self._watcher.include((error.source,))
        else:
            self.is_edited = merged is not level
            self._watcher.include(level.files)

    def adopt(self, level: Level) -> None:
        """Go on playing in a level that the caller has just read from the files."""
        self._apply(level, level)
        self._watcher = Watcher(level.files)

    def _tell_guesses(self) -> None:
        """Say how another editor's map was understood, and what art it lacks."""
        lines = [*self.scene.notices, *self.world.level.guesses][:GUESSES_SHOWN]
        if self.is_imported:
            key = self._app.preferences.label("layers")
            lines.append(f"{key} shows every layer, and changes what it means")
        if lines:
            self._app.say_also("\n".join(shorten(line, 110, placeholder="…") for line in lines))

    def _apply(self, saved: Level, level: Level) -> None:
        """Play on in `level`, which is the saved one with any unsaved edits."""
        world, path = self.world, self.file.path
        save = OutsideSave.now(patiently(read_bytes, path) if formats.is_text(path) else b"")
        played = Played(world)
        if self._first_piece and self._first_piece[0].is_start_of(save):
            played = self._first_piece[1]
        # Tuned values stay, except those that the save changed. Edits already include them.
        old = asdict(self.saved_tuning)
        news = {name: value for name, value in asdict(saved.tuning).items() if value != old[name]}
        tuning = replace(world.player.tuning, **news) if level is saved else level.tuning
        self._change(lambda level: reload(world, level, played), level, tuning)
        self._first_piece = (save, played) if played.had_more_than(saved) else None
        self.saved_tuning = saved.tuning
        self.error, self.is_fair_run = None, False

    def _try(self, change: Callable[[Level], object], level: Level, tuning: Tuning) -> bool:
        try:
            self._change(change, level, tuning)
        except LevelError as error:
            self._app.say_refused(error)
            return False
        return True

    def _change(self, change: Callable[[Level], object], level: Level, tuning: Tuning) -> None:
        world, app, terrain = self.world, self._app, self.world.terrain
        app.work(f"Building {level.name[:32]}", change, level)
        world.player.tuning, self._first_piece = tuning, None
        self.changes += 1
        if world.terrain is not terrain:
            app.collect_soon()
            self._paint()

    def _build(self, level: Level, mode: Mode) -> None:
        app = self._app
        app.collect_soon()
        self.world: World = app.work(
            f"Building {level.name[:32]}", World, level, mode, app.progress
        )
        app.use_assets(self.file.path.parent)
        self._paint()

    def _paint(self) -> None:
        self.scene = self._app.work("Painting", Scene, self.world, self._app.surface.get_size())
