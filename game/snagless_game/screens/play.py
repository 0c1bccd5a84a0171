"""The screen on which a level is played."""

from collections.abc import Iterator
from time import perf_counter

import pygame

from snagless_game.app import widgets
from snagless_game.app.level_file import LevelFile
from snagless_game.app.shell import App, Screen
from snagless_game.app.switches import described, merging_for, rebuild, relit, switched
from snagless_game.app.tick_clock import Pace
from snagless_game.controls import Controls
from snagless_game.editor import Editor
from snagless_game.level import Level, LevelError
from snagless_game.screens import hud
from snagless_game.screens.compare import Compare
from snagless_game.screens.graph import Graph
from snagless_game.screens.main_menu import Pause, Title
from snagless_game.screens.menu import Item
from snagless_game.screens.open_level import Sitting
from snagless_game.screens.options import Help
from snagless_game.screens.recorder import Recorder
from snagless_game.screens.scores import Scores
from snagless_game.screens.tuner import Tuner, copy_settings
from snagless_game.sim.grid import in_pixels
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.tiles import TILE, Point
from snagless_game.view import palette
from snagless_game.view.overlays.physics import Overlays
from snagless_game.view.scene import LightingMode


class Play(Screen):
    def __init__(self, app: App, file: LevelFile, level: Level, mode: Mode) -> None:
        super().__init__(app)
        self.sitting = Sitting(app, file, level, mode)
        self.script: Iterator[Controls] | None = None  # a replay, in place of the devices
        self.recorder: Recorder | None = None
        self.pace, self.overlays = Pace(), Overlays()
        self._scores = Scores(app, self.open, self._restart)
        self.lighting: LightingMode = "on"
        self._merging = merging_for(mode.strategy)
        self._editor: Editor | None = None
        self._tuner: Tuner | None = None
        self._graph: Graph | None = None
        self._away = False  # another window has the focus
        self._physics_seconds = self._effects_seconds = 0.0
        self.sitting.tell_guesses()

    @property
    def world(self) -> World:
        return self.sitting.world

    def show_title(self) -> None:
        self.app.push(Title(self.app, self.open, Item("Play")))

    def open(self, file: LevelFile) -> None:
        try:
            level = self.app.work(f"Reading {file.path.name}", file.load)
            self.sitting = Sitting(self.app, file, level, self.world.mode)
        except LevelError as error:
            self.app.say(str(error))
            return
        self._close_editor()
        self._depart_from_replay()
        self.sitting.tell_guesses()

    def edit(self) -> None:
        sitting = self.sitting
        if not self._editor:
            level = self.world.level
            self._editor = Editor(self.app, sitting.file, level, self._play_test, sitting.follow)
        self._editor.open_at(self.world.player.position / TILE, self.world.mode)

    def close(self) -> None:
        self._close_editor()
        if self._graph:
            self._graph.close()
        if self.recorder:
            self.recorder.save()

    def on_event(self, event: pygame.event.Event) -> bool:
        if event.type == pygame.WINDOWFOCUSLOST:
            self._away = True
        elif event.type in (pygame.WINDOWFOCUSGAINED, pygame.KEYDOWN, pygame.CONTROLLERBUTTONDOWN):
            self._away = False
        player = self.world.player
        if self._tuner and (tuning := self._tuner.on_event(event, player.tuning)) != player.tuning:
            player.tuning, self.sitting.is_fair_run = tuning, False
            self._depart_from_replay()
        return False

    def on_action(self, action: str) -> None:
        app, world = self.app, self.world
        self.pace.on_action(action)
        self.overlays.on_action(action)
        match action:
            case "merge" | "guard" | "strategy" | "round":
                self._switch(switched(world.mode, action, self._merging))
            case "lighting" | "canvas":
                self.lighting = relit(self.lighting, action)
            case "graph" if self._graph:
                self._graph.close()
                self._graph = None
            case "graph":
                self._graph = Graph()
            case "tune":
                self._tuner = None if self._tuner else Tuner()
            case "confirm" if self._tuner:
                app.say(copy_settings(world.player.tuning))
            case "reload":
                self._reload()
            case "restart":
                self._restart()
            case "previous" | "next":
                self._step_level(1 if action == "next" else -1)
            case "edit":
                self.edit()
            case "compare":
                self._compare()
            case "help":
                app.push(Help(app))
            case "menu":
                app.push(Pause(app, self.open, Item("Resume"), Item("Restart", self._restart)))

    def update(self, seconds: float) -> None:
        if self.sitting.file_changed(seconds):
            self._reload()
        started = perf_counter()
        if self.is_top and not self._away:
            ticks, seconds = self.pace.advance(seconds)
            for _ in range(ticks):
                self._tick()
            self._scores.update(seconds, self.world)
        self._physics_seconds = perf_counter() - started
        self.sitting.scene.calm = self.app.preferences.calm
        self.sitting.scene.update(seconds, self.pace.blend)
        self._effects_seconds = perf_counter() - started - self._physics_seconds

    def draw(self, surface: pygame.Surface) -> None:
        started, scene, keys = perf_counter(), self.sitting.scene, self.app.preferences
        under_title = any(isinstance(screen, Title) for screen in self.app.screens)
        scene.lighting_mode = self.lighting
        scene.sign_text = keys.name_keys if self.is_top else lambda _: ""
        scene.draw(surface, self.pace.blend)
        if under_title:
            return
        self.overlays.draw(surface, self.world, scene.camera, contacts=bool(self.pace.label))
        hud.draw(surface, self.world, keys, self._status())
        is_low = scene.camera.to_screen(self.world.player.position)[1] > 0.7 * surface.get_height()
        self.notice_top = hud.TOP_BAR + 6 if is_low and not self.sitting.error else None
        if self._tuner:
            self._tuner.draw(surface, self.world.player.tuning)
        if error := self.sitting.error:
            widgets.notice(surface, _explained(error), palette.BAD, top=hud.TOP_BAR + 6)
        if self._graph:
            drawing = perf_counter() - started - scene.lighting_seconds + self._effects_seconds
            self._graph.add_frame(self._physics_seconds, scene.lighting_seconds, drawing)
            self._graph.draw(surface)

    def _tick(self) -> None:
        controls = self.app.devices.controls()
        if self._tuner and pygame.key.get_mods() & pygame.KMOD_SHIFT:
            controls = Controls.NONE
        if self.script:
            scripted = next(self.script, None)
            if scripted is None:
                self.script = None
                self.app.say("The replay is over: the controls are yours")
            controls, self.sitting.is_fair_run = scripted or Controls.NONE, False
        if controls:
            self.sitting.place_before_reload = None
        if self.recorder:
            self.recorder.note(self.world, controls)
        events = self.world.step(controls)
        self.sitting.scene.notice(events)
        self.app.sound.play(events)
        if any(event.name == "win" for event in events):
            self._scores.record(self.sitting)

    def _switch(self, mode: Mode) -> None:
        world, news = self.world, described(mode)
        if world.seams:
            news += f"\nBefore this switch: {hud.snags_text(world)} {hud.seams_text(world)}"
        if mode != world.mode and rebuild(self.app, world, mode):
            if mode.merged:
                self._merging = mode.strategy
            self.app.say(news)
            self._stop_recording()

    def _reload(self) -> None:
        if self.sitting.reload():
            self._depart_from_replay()
            self.app.say(f"Reloaded {self.sitting.file.path.name}")
            if self._editor:
                self._editor.follow(self.world.level)

    def _restart(self) -> None:
        tuning = self.world.player.tuning
        self.script = None
        self.sitting.start(self.world.level)
        self.world.player.tuning = tuning
        self.sitting.is_fair_run = tuning == self.world.level.tuning and not self._editor

    def _play_test(self, level: Level, place: Point | None) -> None:
        """Come back from the editor, to play its level from a place in tiles."""
        self._depart_from_replay()
        self.sitting.start(level, place and in_pixels(place))
        self.sitting.is_fair_run = False

    def _step_level(self, step: int) -> None:
        try:
            file = self.sitting.file.neighbour(self.world.level, step)
        except LevelError as error:
            self.app.say(str(error))
            return
        if file:
            self.open(file)
        else:
            self.app.say("This file holds one level only")

    def _compare(self) -> None:
        try:
            place = self.world.player.position / TILE
            self.app.push(Compare(self.app, self.world.level, self._merging, start=place))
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
            self.pace.label: self.pace.label,
            "replay": self.script,
            "recording": self.recorder is not None,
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
