"""The screen on which a level is played."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import perf_counter

import pygame

from snagless_game.app.campaign import Campaign
from snagless_game.app.level_file import LevelFile
from snagless_game.app.playback import Playback
from snagless_game.app.recorder import Recorder
from snagless_game.app.shell import App, Screen
from snagless_game.app.switches import SWITCHES, Switches
from snagless_game.app.tick_clock import TickClock
from snagless_game.app.widgets.menu import MenuItem
from snagless_game.controls import TICK_RATE, Controls
from snagless_game.editor import Editor, LastRun
from snagless_game.formats.text.replay import per_tick
from snagless_game.level import Level, LevelError
from snagless_game.screens import progress
from snagless_game.screens.compare import Compare
from snagless_game.screens.help import Help
from snagless_game.screens.layers import Layers
from snagless_game.screens.menus.file_menus import NewLevel
from snagless_game.screens.menus.main_menu import Pause, Title
from snagless_game.screens.menus.results import Results
from snagless_game.screens.open_level import OpenLevel
from snagless_game.screens.play.instruments import Instruments
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.tiles import TILE

CELEBRATION = 0.7  # seconds between reaching the goal and the results
SHORT_ATTEMPT = 3 * TICK_RATE  # ticks; with no flag or gem, this little is wiped without asking
WARNINGS = {  # by the action that must be pressed twice
    "restart": "{restart} again starts the whole level afresh. {flag} goes back to the last flag.",
    "previous": "{previous} again goes to the previous level, and loses your place in this one.",
    "next": "{next} again goes to the next level, and loses your place in this one.",
}


class Play(Screen):
    def __init__(self, app: App, file: LevelFile, level: Level, mode: Mode) -> None:
        super().__init__(app)
        self._use_assets(file)
        self.opened = OpenLevel(app, file, level, mode, Switches.of(mode))
        self.script: Iterator[Controls] | None = None  # a replay, in place of the devices
        self._playback: Playback | None = None  # where the script came from, if from a file
        self.recorder: Recorder | None = None
        self.clock, self.instruments = TickClock(), Instruments(app)
        self._editor: Editor | None = None
        self._last_run, self._changes_seen = LastRun(), 0
        self._results: Results | None = None  # made at the goal, and shown a moment later
        self._results_in = 0.0  # seconds
        self._asked_about = ""  # the action that must be pressed again to take effect
        self._by_hand = False  # the last buttons in this level were the player's
        self._away = False  # another window has the focus
        self._physics_seconds = self._effects_seconds = 0.0
        self._introduce()

    @property
    def world(self) -> World:
        return self.opened.world

    @property
    def campaign(self) -> Campaign | None:
        return progress.campaign_of(self.app.preferences, self.opened.file)

    def show_title(self, is_resumed: bool = False) -> None:
        self.app.push(Title(self, MenuItem("Continue" if is_resumed else "Play")))

    def open(self, file: LevelFile) -> bool:
        """Close whatever covers the game, and play another level. False if that was not done."""
        app = self.app
        if self.asks_before(partial(self.open, file)):
            return False
        try:
            level = app.work(f"Reading {file.path.name}", file.load)
            app.say("")
            self._use_assets(file)
            opened = OpenLevel(app, file, level, self.world.mode, self.opened.switches)
        except LevelError as error:
            self._use_assets(self.opened.file)
            app.say(str(error))
            return False
        app.pop_to(self)
        if self.opened.is_tuned:
            app.say_also("This level has its own movement, without your tuning")
        self._remember_place()
        self._close_editor()
        self.opened, self._by_hand, self._results = opened, False, None
        self._last_run = LastRun()
        self._introduce()
        self._depart_from_replay()
        self.ask_about_doubts()
        return True

    def open_path(self, path: Path) -> None:
        """Play a file, or go on with a folder's campaign. A folder with no level gets its first."""
        app, campaign = self.app, Campaign.at(path)
        if self.asks_before(partial(self.open_path, path)):
            return
        if not os.path.isdir(path):  # noqa: PTH112 (Path raises on a long name)
            self.open(LevelFile(path))
        elif not campaign.paths():
            app.push(NewLevel(self, campaign))
        else:
            self._remember_place()
            file, errors = app.work(
                f"Reading {path.name}", progress.enter, app.preferences, campaign
            )
            if self.open(file):
                progress.resume(app.preferences, self.opened)
                progress.tell_skipped(app, errors)

    def play_back(self, playback: Playback) -> None:
        self.script, self._playback = per_tick(playback.stretches), playback
        for warning in playback.warnings:
            self.app.say_also(warning)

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
        self._editor = self._editor or Editor(self.app, self.opened)
        self._editor.open(self._last_run.run)
        return self._editor

    @property
    def typing(self) -> bool:  # type: ignore[override]
        return bool(self.instruments.tuner and self.instruments.tuner.panel.box)

    def asks_before(self, leave: Callable[[], object]) -> bool:
        return bool(self._editor and self._editor.session.asks_before(leave))

    def on_save(self, as_new: bool) -> None:
        if not (self._editor or self.opened.is_tuned or as_new):
            self.app.say("There is nothing to save")
            return
        try:
            self._editor = self._editor or Editor(self.app, self.opened)
        except LevelError as error:
            self.app.say(f"This cannot be saved as text: {error.cause}")
            return
        session = self._editor.session
        if as_new:
            session.save_as()
        elif session.save():
            session.resume()  # the save may have merged an outside one

    def close(self) -> None:
        self._remember_place()
        self._close_editor()
        self.instruments.close()
        if self.recorder:
            self.recorder.save()

    def on_drop(self, path: Path) -> None:
        self.open_path(path)

    def on_event(self, event: pygame.event.Event) -> bool:
        if event.type == pygame.WINDOWFOCUSLOST:
            self._away = True
        elif event.type in (pygame.WINDOWFOCUSGAINED, pygame.KEYDOWN, pygame.CONTROLLERBUTTONDOWN):
            self._away = False
        player = self.world.player
        if tuner := self.instruments.tuner:
            tuning = tuner.on_event(event, player.tuning, self.opened.saved_tuning)
            if tuning != player.tuning:
                player.tuning, self.opened.is_fair_run = tuning, False
                self._depart_from_replay()
                if self._editor:
                    self._editor.session.take_tuning()
        return False

    def on_action(self, action: str) -> None:
        app = self.app
        if action != self._asked_about:
            self._asked_about = ""
        self.clock.on_action(action)
        self.instruments.on_action(action, self.world)
        match action:
            case _ if action in SWITCHES:
                self.opened.switch(action)
            case "reload":
                self._reload()
            case "flag":
                self._back_to_flag()
            case "restart":
                if self._is_sure(action):
                    self.restart()
            case "previous" | "next":
                self._step_level(action)
            case "edit":
                try:
                    self.edit()
                except LevelError as error:
                    app.say(f"This cannot be edited as text: {error.cause}")
            case "layers":
                self._show_layers()
            case "compare":
                self._compare()
            case "cures":
                self._compare(line_up=1)  # the first of the folk cures
            case "help":
                app.push(Help(app))
            case "menu":
                self._pause()

    def update(self, seconds: float) -> None:
        if editor := self._editor:
            editor.session.update(seconds)
        if not (editor and editor.is_dragging) and self.opened.file_changed(seconds):
            self._reload()
        if self._changes_seen != self.opened.changes:
            self._depart_from_replay()
        if self.recorder and not self.recorder.fits(self.world):
            self._stop_recording()
        started = perf_counter()
        if self.is_top and not self._away:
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
        under_title = any(isinstance(screen, Title) for screen in self.app.screens)
        scene.lighting_mode = instruments.lighting
        scene.sign_text = self.app.preferences.name_keys if self.is_top else lambda _: ""
        scene.draw(surface, self.clock.blend)
        if under_title:
            return
        instruments.draw(surface, self.opened, self._states(), contacts=bool(self.clock.label))
        is_low = scene.camera.to_screen(self.world.player.position)[1] > 0.7 * surface.get_height()
        self.notice_top = instruments.top if is_low and not self.opened.error else None
        drawing = perf_counter() - started - scene.lighting_seconds + self._effects_seconds
        instruments.draw_graph(surface, self._physics_seconds, scene.lighting_seconds, drawing)

    def _tick(self) -> None:
        opened, controls = self.opened, self.app.devices.controls()
        if self.instruments.tuner and pygame.key.get_mods() & pygame.KMOD_SHIFT:
            controls = Controls.NONE
        if self.script:
            scripted = next(self.script, None)
            if scripted is None:
                self._end_replay()
            controls = scripted or Controls.NONE
        if self.script or self.clock.label:
            opened.is_fair_run = False
        if controls:
            opened.has_moved, self._by_hand = True, not self.script
        events = self._last_run.step(self.world, controls)
        if self.recorder:
            self.recorder.note(self.world, controls)
        opened.scene.notice(events)
        self.instruments.lessons.notice(events, self.world)
        self.app.sound.play(events)
        names = {event.name for event in events}
        if "win" in names:
            note = "" if self.script else progress.record_win(self.app.preferences, opened)
            self._results, self._results_in = Results(self, note), CELEBRATION
        if names & {"win", "checkpoint"}:
            self._remember_place()
            self.app.keep_preferences()

    def _end_replay(self) -> None:
        self.script = None
        self.app.say("The replay is over: the controls are yours")
        if self._playback:
            self._playback.finish(self.world)
            for warning in self._playback.warnings:
                self.app.say_also(warning)

    def _show_results_when_due(self, seconds: float) -> None:
        self._results_in -= seconds
        if self._results and self._results_in <= 0:
            if self.world.won:  # the player may have restarted since
                self.app.push(self._results)
            self._results = None

    def _use_assets(self, file: LevelFile) -> None:
        campaign = progress.campaign_of(self.app.preferences, file)
        self.app.use_assets(campaign.folder if campaign else None)

    def _introduce(self) -> None:
        self.app.note_opened(self.opened.file)
        self.opened.tell_guesses()

    def _remember_place(self) -> None:
        if self._by_hand:
            progress.remember_place(self.app.preferences, self.opened)

    def _reload(self) -> None:
        self.opened.reload(self._editor.follow if self._editor else None)

    def _pause(self) -> None:
        flag = MenuItem("Back to the last flag", self._back_to_flag)
        layers = [MenuItem("Layers", self._show_layers)] if self.opened.is_imported else []
        self.app.say("")
        self.app.push(
            Pause(self, MenuItem("Resume"), flag, MenuItem("Restart", self.restart), *layers)
        )

    def _show_layers(self) -> None:
        if not self.opened.is_imported:
            self.app.say("Only another editor's map has layers, until it is edited here")
            return
        try:
            layers = Layers(self.app, self.opened)
        except LevelError as error:
            self.app.say(str(error))
            return
        self.app.say("")
        self._depart_from_replay()
        self.app.push(layers)

    def _back_to_flag(self) -> None:
        self._depart_from_replay()
        self.world.back_to_flag()

    def _is_sure(self, action: str) -> bool:
        """A key that would wipe some progress must be pressed again while its warning shows."""
        app, pickups = self.app, self.world.pickups
        is_far = pickups.checkpoint or pickups.taken or self.world.tick > SHORT_ATTEMPT
        is_repeated = action == self._asked_about and bool(app.notice)
        is_sure = not is_far or self.world.won or is_repeated
        self._asked_about = "" if is_sure else action
        app.say("" if is_sure else app.preferences.name_keys(WARNINGS[action]))
        return is_sure

    def _step_level(self, action: str, is_sure: bool = False) -> None:
        here = (self.world.room or self.world.level).id
        others = self.opened.file.neighbours(here, self.campaign.paths() if self.campaign else [])
        if not others:
            self.app.say("There is no other level here. Open a folder to play all of its levels.")
        elif is_sure or self._is_sure(action):
            if self.asks_before(partial(self._step_level, action, is_sure=True)):
                return
            errors: list[str] = []
            for file in others if action == "next" else reversed(others):
                if self.open(file):
                    progress.tell_skipped(self.app, errors)
                    break
                errors.append(self.app.notice)

    def _compare(self, line_up: int = 0) -> None:
        world, strategy = self.world, self.opened.switches.strategy
        try:
            place = world.player.position / TILE
            level = replace(world.level, tuning=world.player.tuning)
            self.app.push(Compare(self.app, level, strategy, start=place, line_up=line_up))
        except LevelError as error:
            self.app.say_refused(error)

    def _close_editor(self) -> None:
        if self._editor:
            self._editor.session.close()
            self._editor = None

    def _depart_from_replay(self) -> None:
        self.script, self._changes_seen = None, self.opened.changes
        self._stop_recording()

    def _stop_recording(self) -> None:
        """A replay holds buttons only, so it ends at the first change that is not a button."""
        if self.recorder:
            self.app.say(self.recorder.end_early())
            self.recorder = None

    def _states(self) -> list[str]:
        states = {
            "paused": self._away,
            self.clock.label: self.clock.label,
            "replay": self.script,
            "recording": self.recorder is not None,
            "tuned": self.opened.is_tuned,
            "unsaved edits": self._editor and self._editor.session.document.unsaved,
        }
        return [state for state, holds in states.items() if holds]
