"""The screen on which a level is played."""

from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

import pygame

from snagless_game.app import widgets
from snagless_game.app.level_file import LevelFile
from snagless_game.app.shell import App, Screen
from snagless_game.app.switches import SWITCHES, Cures, relit
from snagless_game.app.tick_clock import TickClock
from snagless_game.controls import TICK_RATE, Controls
from snagless_game.editor import Editor, LastRun
from snagless_game.level import Level, LevelError
from snagless_game.screens import hud, progress
from snagless_game.screens.compare import Compare
from snagless_game.screens.graph import Graph
from snagless_game.screens.help import Help
from snagless_game.screens.layers import Layers
from snagless_game.screens.main_menu import Pause, Title
from snagless_game.screens.menu import Item
from snagless_game.screens.open_level import OpenLevel
from snagless_game.screens.recorder import Recorder
from snagless_game.screens.results import Results
from snagless_game.screens.tuner import Tuner, copy_settings
from snagless_game.sim.grid import in_pixels
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.tiles import TILE, Point
from snagless_game.view import palette
from snagless_game.view.overlays.physics import Overlays
from snagless_game.view.scene import LightingMode

CELEBRATION = 0.7  # seconds between reaching the goal and the results
SHORT_ATTEMPT = 3 * TICK_RATE  # ticks; with no flag or gem, this little restarts without asking


class Play(Screen):
    def __init__(self, app: App, file: LevelFile, level: Level, mode: Mode) -> None:
        super().__init__(app)
        self.opened = OpenLevel(app, file, level, mode, Cures.of(mode))
        self.script: Iterator[Controls] | None = None  # a replay, in place of the devices
        self.recorder: Recorder | None = None
        self.clock, self.overlays = TickClock(), Overlays()
        self.lighting: LightingMode = "on"
        self.tuner: Tuner | None = None
        self._editor: Editor | None = None
        self._last_run = LastRun()
        self._graph: Graph | None = None
        self._results: Results | None = None
        self._results_in = 0.0  # seconds
        self._by_hand = False  # the last buttons in this level were the player's
        self._away = False  # another window has the focus
        self._physics_seconds = self._effects_seconds = 0.0
        self._introduce()

    @property
    def world(self) -> World:
        return self.opened.world

    def show_title(self) -> None:
        """Over the level, with the player back at the flag where they stopped."""
        is_resumed = progress.resume(self.app.preferences, self.opened)
        self.app.push(Title(self, Item("Continue" if is_resumed else "Play")))

    def open(self, file: LevelFile) -> bool:
        """Close whatever covers the game, and play another level. False if it is broken."""
        app = self.app
        try:
            level = app.work(f"Reading {file.path.name}", file.load)
            opened = OpenLevel(app, file, level, self.world.mode, self.opened.cures)
        except LevelError as error:
            app.say(str(error))
            return False
        app.pop_to(self)
        app.say("This level has its own movement, without your tuning" * self.opened.is_tuned)
        self._remember_place()
        self._close_editor()
        self.opened, self._by_hand, self._results = opened, False, None
        self._last_run = LastRun()
        self._introduce()
        self._depart_from_replay()
        self.ask_about_doubts()
        return True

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
        self._stop_recording()  # the editor works on this very World
        self._editor = self._editor or Editor(self.app, self.opened, self._play_test)
        self._editor.open(self._last_run.run)
        return self._editor

    def close(self) -> None:
        self._remember_place()
        self._close_editor()
        if self._graph:
            self._graph.close()
        if self.recorder:
            self.recorder.save()

    def on_drop(self, path: Path) -> None:
        self.open(LevelFile(path))

    def on_event(self, event: pygame.event.Event) -> bool:
        if event.type == pygame.WINDOWFOCUSLOST:
            self._away = True
        elif event.type in (pygame.WINDOWFOCUSGAINED, pygame.KEYDOWN, pygame.CONTROLLERBUTTONDOWN):
            self._away = False
        player = self.world.player
        if self.tuner:
            tuning = self.tuner.on_event(event, player.tuning, self.world.level.tuning)
            if tuning != player.tuning:
                player.tuning, self.opened.is_fair_run = tuning, False
                self._depart_from_replay()
        return False

    def on_action(self, action: str) -> None:
        app = self.app
        self.clock.on_action(action)
        self.overlays.on_action(action)
        match action:
            case _ if action in SWITCHES:
                self.opened.switch(action)
            case "lighting" | "canvas":
                self.lighting = relit(self.lighting, action)
            case "graph" if self._graph:
                self._graph.close()
                self._graph = None
            case "graph":
                self._graph = Graph()
            case "tune":
                self.tuner = None if self.tuner else Tuner(app)
            case "confirm" if self.tuner:
                app.say(copy_settings(self.world.player.tuning))
            case "reload":
                self._reload()
            case "flag":
                self._back_to_flag()
            case "restart":
                self._restart_if_sure()
            case "previous" | "next":
                self._step_level(1 if action == "next" else -1)
            case "edit":
                try:
                    self.edit()
                except LevelError as error:
                    app.say(f"This cannot be edited as text: {error.cause}")
            case "layers":
                self._show_layers()
            case "compare":
                self._compare()
            case "help":
                app.push(Help(app))
            case "menu":
                self._pause()

    def update(self, seconds: float) -> None:
        if self.opened.file_changed(seconds):
            self._reload()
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
        started, scene, keys = perf_counter(), self.opened.scene, self.app.preferences
        under_title = any(isinstance(screen, Title) for screen in self.app.screens)
        scene.lighting_mode = self.lighting
        scene.sign_text = keys.name_keys if self.is_top else lambda _: ""
        scene.draw(surface, self.clock.blend)
        if under_title:
            return
        self.overlays.draw(surface, self.world, scene.camera, contacts=bool(self.clock.label))
        hud.draw(surface, self.world, keys, self._status())
        top = max(hud.TOP_BAR, self.overlays.legend_bottom) + 6
        is_low = scene.camera.to_screen(self.world.player.position)[1] > 0.7 * surface.get_height()
        self.notice_top = top if is_low and not self.opened.error else None
        if self.tuner:
            self.tuner.draw(surface, self.world.player.tuning)
        if error := self.opened.error:
            widgets.notice(surface, _explained(error), palette.BAD, top)
        if self._graph:
            drawing = perf_counter() - started - scene.lighting_seconds + self._effects_seconds
            self._graph.add_frame(self._physics_seconds, scene.lighting_seconds, drawing)
            self._graph.draw(surface)

    def _tick(self) -> None:
        opened, controls = self.opened, self.app.devices.controls()
        if self.tuner and pygame.key.get_mods() & pygame.KMOD_SHIFT:
            controls = Controls.NONE
        if self.script:
            scripted = next(self.script, None)
            if scripted is None:
                self.script = None
                self.app.say("The replay is over: the controls are yours")
            controls = scripted or Controls.NONE
        if self.script or self.clock.label:
            opened.is_fair_run = False
        if controls:
            opened.before_resize, self._by_hand = None, not self.script
        if self.recorder:
            self.recorder.note(self.world, controls)
        events = self._last_run.step(self.world, controls)
        opened.scene.notice(events)
        self.overlays.notice(events, self.world)
        self.app.sound.play(events)
        names = {event.name for event in events}
        if "win" in names:
            note = progress.record_win(self.app.preferences, opened, counts=not self.script)
            self._results, self._results_in = Results(self, note), CELEBRATION
        if names & {"win", "checkpoint"}:
            self._remember_place()
            self.app.keep_preferences()

    def _show_results_when_due(self, seconds: float) -> None:
        self._results_in -= seconds
        if self._results and self._results_in <= 0:
            if self.world.won:  # or play has started afresh since
                self.app.push(self._results)
            self._results = None

    def _introduce(self) -> None:
        self.app.note_opened(self.opened.file)
        self.opened.tell_guesses()

    def _remember_place(self) -> None:
        if self._by_hand:
            progress.remember_place(self.app.preferences, self.opened)

    def _reload(self) -> None:
        if self.opened.reload(self._editor.follow if self._editor else None):
            self._depart_from_replay()

    def _pause(self) -> None:
        flag = Item("Back to the last flag", self._back_to_flag)
        layers = [Item("Layers", self._show_layers)] * self.opened.is_imported
        self.app.say("")
        self.app.push(Pause(self, Item("Resume"), flag, Item("Restart", self.restart), *layers))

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

    def _restart_if_sure(self) -> None:
        pickups = self.world.pickups
        is_far = pickups.checkpoint or pickups.taken or self.world.tick > SHORT_ATTEMPT
        question = self.app.preferences.name_keys(
            "{restart} again starts the whole level afresh. {flag} goes back to the last flag."
        )
        if is_far and not self.world.won and self.app.notice != question:
            self.app.say(question)
        else:
            self.app.say("")
            self.restart()

    def _play_test(self, level: Level, place: Point | None) -> None:
        """Come back from the editor, to play its level from a place in tiles."""
        self._depart_from_replay()
        self.opened.restart(level, place and in_pixels(place))

    def _step_level(self, step: int) -> None:
        room = self.world.room or self.world.level
        try:
            file = self.opened.file.neighbour(room.id, step)
        except LevelError as error:
            self.app.say(str(error))
            return
        if file:
            self.open(file)
        else:
            self.app.say("This file holds one level only")

    def _compare(self) -> None:
        world, strategy = self.world, self.opened.cures.strategy
        try:
            place = world.player.position / TILE
            self.app.push(Compare(self.app, world.level, strategy, start=place))
        except LevelError as error:
            self.app.say_refused(error)

    def _close_editor(self) -> None:
        if self._editor:
            self._editor.close()
            self._editor = None

    def _depart_from_replay(self) -> None:
        self.script = None
        self._stop_recording()

    def _stop_recording(self) -> None:
        """A replay holds buttons only, so it ends at the first change that is not a button."""
        if self.recorder:
            self.app.say(self.recorder.end_early())
            self.recorder = None

    def _status(self) -> str:
        states = {
            "paused": self._away,
            self.clock.label: self.clock.label,
            "replay": self.script,
            "recording": self.recorder is not None,
            "tuned": self.opened.is_tuned,
            "unsaved edits": self._editor and self._editor.unsaved,
            "lighting off": self.lighting == "off",
            "light canvas": self.lighting == "canvas",
        }
        return " · ".join(state for state, holds in states.items() if holds)


def _explained(error: LevelError) -> str:
    line = f", line {error.line}" if error.line else ""
    column = f", column {error.column}" if error.column else ""
    name = getattr(error.source, "name", error.source)
    return f"{name}{line}{column}: {error.cause}\nThe last good level is still running."
