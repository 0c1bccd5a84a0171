"""The screen on which a level is played. It lies under all the others, from start to quit."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import perf_counter

import pygame

from snagless_game.app.campaign import Campaign, first_that_opens
from snagless_game.app.level_file import LevelFile
from snagless_game.app.recorder import Recorder
from snagless_game.app.shell import App, Screen
from snagless_game.app.switches import SWITCHES, Switches
from snagless_game.app.tick_clock import TickClock
from snagless_game.app.widgets.menu import MenuItem
from snagless_game.controls import Controls
from snagless_game.editor import Editor
from snagless_game.level import Level, LevelError
from snagless_game.screens import progress
from snagless_game.screens.compare import Compare
from snagless_game.screens.help import Help
from snagless_game.screens.layers import Layers
from snagless_game.screens.menus.file_menus import NewLevel
from snagless_game.screens.menus.main_menu import Pause, Title
from snagless_game.screens.menus.results import Results
from snagless_game.screens.open_level import OpenLevel
from snagless_game.screens.play.editing import Editing
from snagless_game.screens.play.instruments import Instruments
from snagless_game.screens.play.level_keys import LevelKeys
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.tiles import TILE

CELEBRATION = 0.7  # seconds between reaching the goal and the results


class Play(Screen):
    def __init__(self, app: App, file: LevelFile, level: Level, mode: Mode) -> None:
        super().__init__(app)
        self.script: Iterator[Controls] | None = None  # a replay, in place of the devices
        self.recorder: Recorder | None = None
        self.clock, self.instruments = TickClock(), Instruments(app)
        self._level_keys = LevelKeys(self)
        self._results_in = 0.0  # seconds
        self._is_away = False  # another window has the focus
        self._physics_seconds = self._effects_seconds = 0.0
        self._begin(OpenLevel(app, file, level, mode, Switches.of(mode)))

    @property
    def world(self) -> World:
        return self.opened.world

    @property
    def campaign(self) -> Campaign | None:
        return progress.campaign_of(self.app.preferences, self.opened.file)

    @property
    def typing(self) -> bool:  # type: ignore[override]
        return bool(self.instruments.tuner and self.instruments.tuner.panel.box)

    def open(self, *files: LevelFile) -> bool:
        """Play the first of these levels that is not broken. Return False if none was opened."""
        app = self.app
        if self.asks_before(partial(self.open, *files)):
            return False

        def open_file(file: LevelFile) -> OpenLevel:
            level = app.work(f"Reading {file.path.name}", file.load)
            return OpenLevel(app, file, level, self.world.mode, self.opened.switches)

        app.say("")
        try:
            opened = first_that_opens(files, open_file, app.say_also)
        except LevelError as error:
            app.say(str(error))
            return False
        app.pop_to(self)
        if self.opened.is_tuned:
            app.say_also("This level has its own movement, without your tuning")
        self._leave_level()
        self._begin(opened)
        self._end_replays()
        self.ask_about_doubts()
        return True

    def open_path(self, path: Path) -> None:
        """Play a file, or continue a folder's campaign. If it has no level, offer to make one."""
        saved, campaign = self.app.preferences, Campaign.at(path)
        if not os.path.isdir(path):  # noqa: PTH112 (Path raises on a long name)
            self.open(LevelFile(path))
        elif not campaign.paths():
            self.app.push(NewLevel(self, campaign))
        elif not self.asks_before(partial(self.open_path, path)):
            progress.remember_place(saved, self.opened)
            if self.open(*progress.enter(saved, campaign)):
                progress.resume(saved, self.opened)

    def show_title(self, is_resumed: bool = False) -> None:
        self.app.push(Title(self, MenuItem("Continue" if is_resumed else "Play")))

    def ask_about_doubts(self) -> None:
        if self.world.level.doubts:
            self._show_layers()

    def restart(self) -> None:
        self.script = None
        if self.recorder:
            self.opened.rebuild()
        else:
            self.opened.restart()

    def edit(self) -> Editor:
        return self._editing.show()

    def on_drop(self, path: Path) -> None:
        self.open_path(path)

    def on_save(self, as_new: bool) -> None:
        self._editing.save(as_new)

    def asks_before(self, leave: Callable[[], object]) -> bool:
        editor = self._editing.editor
        return bool(editor and editor.session.asks_before(leave))

    def close(self) -> None:
        self._leave_level()
        self.instruments.close()
        if self.recorder:
            self.recorder.save()

    def on_event(self, event: pygame.event.Event) -> bool:
        if event.type == pygame.WINDOWFOCUSLOST:
            self._is_away = True
        elif event.type in (pygame.WINDOWFOCUSGAINED, pygame.KEYDOWN, pygame.CONTROLLERBUTTONDOWN):
            if self._is_away:  # the maker may be back from a paint program
                self.opened.refresh_assets()
            self._is_away = False
        player = self.world.player
        if tuner := self.instruments.tuner:
            tuning = tuner.on_event(event, player.tuning, self.opened.saved_tuning)
            if tuning != player.tuning:
                player.tuning, self.opened.is_fair_run = tuning, False
                self._end_replays()
                if self._editing.editor:
                    self._editing.editor.session.take_tuning()
        return False

    def on_action(self, action: str) -> None:
        self.clock.on_action(action)
        self.instruments.on_action(action, self.world)
        self._level_keys.on_action(action)
        match action:
            case _ if action in SWITCHES:
                self.opened.switch(action)
            case "reload":
                self._editing.reload()
                self.opened.refresh_assets()
            case "flag":
                self._back_to_flag()
            case "edit":
                try:
                    self.edit()
                except LevelError as error:
                    self.app.say(f"This cannot be edited as text: {error.cause}")
            case "layers":
                self.app.say("")
                self._show_layers()
            case "compare":
                self._compare(line_up=0)
            case "cures":
                self._compare(line_up=1)  # the first of the folk cures
            case "help":
                self.app.push(Help(self.app))
            case "menu":
                self._pause()

    def update(self, seconds: float) -> None:
        self._editing.update(seconds)
        if self._changes_seen != self.opened.changes:
            self._end_replays()
        if self.recorder and not self.recorder.fits(self.world):
            self._stop_recording()
        started = perf_counter()
        if self.is_top and not self._is_away:
            ticks, seconds = self.clock.advance(seconds)
            for _ in range(ticks):
                self._tick()
            self._show_results_when_due(seconds)
        self._physics_seconds = perf_counter() - started
        self.opened.scene.calm = self.app.preferences.calm
        self.opened.scene.update(seconds, self.clock.blend)
        self._effects_seconds = perf_counter() - started - self._physics_seconds

    def draw(self, surface: pygame.Surface) -> None:
        started, scene, instruments = perf_counter(), self.opened.scene, self.instruments
        scene.lighting_mode = instruments.lighting
        scene.sign_text = self.app.preferences.name_keys if self.is_top else lambda _: ""
        scene.draw(surface, self.clock.blend)
        if any(isinstance(screen, Title) for screen in self.app.screens):
            return
        instruments.draw(surface, self.opened, self._states(), contacts=self.clock.is_slowed)
        # Notices move to the top when they would cover the player.
        is_low = scene.camera.to_screen(self.world.player.position)[1] > 0.7 * surface.get_height()
        self.notice_top = instruments.top if is_low and not self.opened.error else None
        drawing = perf_counter() - started - scene.lighting_seconds + self._effects_seconds
        instruments.draw_graph(surface, self._physics_seconds, scene.lighting_seconds, drawing)

    def _begin(self, opened: OpenLevel) -> None:
        self.opened, self._editing = opened, Editing(self.app, opened)
        self._changes_seen = opened.changes
        self._results: Results | None = None  # made at the goal, and shown a moment later
        campaign = None if opened.world.level.places("goal") else self.campaign
        if campaign and campaign.files_after(opened.file.path):
            hint = "This level has no goal. {next} goes on to the next."
            self.app.say_also(self.app.preferences.name_keys(hint))

    def _leave_level(self) -> None:
        progress.remember_place(self.app.preferences, self.opened)
        self._editing.close()

    def _tick(self) -> None:
        opened, saved, controls = self.opened, self.app.preferences, self.app.devices.controls()
        if self.instruments.tuner and pygame.key.get_mods() & pygame.KMOD_SHIFT:
            controls = Controls.NONE  # Shift and the arrows work the tuner
        if self.script:
            scripted = next(self.script, None)
            if scripted is None:
                self.script = None
                self.app.say_also("The replay is over: the controls are yours")
            controls = scripted or Controls.NONE
        if self.script or self.clock.is_slowed:
            opened.is_fair_run = False
        if controls:
            opened.is_played_by_hand = not self.script
        events = self._editing.last_run.step(self.world, controls)
        if self.recorder:
            self.recorder.note(self.world, controls)
        opened.scene.notice(events)
        self.instruments.lessons.notice(events, self.world)
        self.app.sound.play(events)
        names = {event.name for event in events}
        if "win" in names:
            note = "" if self.script else progress.record_win(saved, opened)
            self._results, self._results_in = Results(self, note), CELEBRATION
        if names & {"win", "checkpoint"}:
            progress.remember_place(saved, opened)
            self.app.keep_preferences()

    def _show_results_when_due(self, seconds: float) -> None:
        self._results_in -= seconds
        if self._results and self._results_in <= 0:
            if self.world.won:  # the player may have restarted since
                self.app.push(self._results)
            self._results = None

    def _pause(self) -> None:
        flag = MenuItem("Back to the last flag", self._back_to_flag)
        items = [MenuItem("Resume"), flag, MenuItem("Restart", self.restart)]
        if self.opened.is_imported:
            items.append(MenuItem("Layers", self._show_layers))
        self.app.say("")
        self.app.push(Pause(self, *items))

    def _show_layers(self) -> None:
        if not self.opened.is_imported:
            self.app.say("Only another editor's map has layers, until it is edited here")
            return
        try:
            self.app.push(Layers(self.app, self.opened))
            self._end_replays()
        except LevelError as error:
            self.app.say(str(error))

    def _back_to_flag(self) -> None:
        self._end_replays()
        self.world.back_to_flag()

    def _compare(self, line_up: int) -> None:
        world, strategy = self.world, self.opened.switches.strategy
        level = replace(world.level, tuning=world.player.tuning)
        place = world.player.position / TILE
        try:
            self.app.push(Compare(self.app, level, strategy, start=place, line_up=line_up))
        except LevelError as error:
            self.app.say_refused(error)

    def _end_replays(self) -> None:
        """Stop playing back or recording. A replay holds only buttons, and more has changed."""
        self.script, self._changes_seen = None, self.opened.changes
        self._stop_recording()

    def _stop_recording(self) -> None:
        if self.recorder:
            self.app.say_also(self.recorder.end_early())
            self.recorder = None

    def _states(self) -> list[str]:
        """Return the words for the bottom bar."""
        editor = self._editing.editor
        states = {
            "paused": self._is_away,
            self.clock.label: self.clock.is_slowed,
            "replay": self.script,
            "recording": self.recorder,
            "tuned": self.opened.is_tuned,
            "unsaved edits": editor and editor.session.document.unsaved,
        }
        return [state for state, holds in states.items() if holds]
