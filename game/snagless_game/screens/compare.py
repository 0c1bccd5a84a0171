"""The side-by-side screen: the same buttons, fed to one World for each cure."""

import os
from collections.abc import Iterator
from itertools import islice, repeat
from pathlib import Path

import pygame

from snagless_game.app import widgets
from snagless_game.app.actions import ACTIONS
from snagless_game.app.keyboard import key_name
from snagless_game.app.level_file import LevelFile
from snagless_game.app.shell import App, Screen
from snagless_game.app.switches import SWITCHES, Cures, relit
from snagless_game.app.tick_clock import TickClock
from snagless_game.controls import TICK_RATE, Controls
from snagless_game.formats.text import replay
from snagless_game.level import Level, LevelError
from snagless_game.screens.help import Help
from snagless_game.screens.pane import Pane
from snagless_game.sim.grid import in_pixels
from snagless_game.sim.mode import PER_TILE, Mode
from snagless_game.sim.world import World
from snagless_game.study.random_play import random_controls
from snagless_game.tiles import Point
from snagless_game.view import palette
from snagless_game.view.font import draw_text
from snagless_game.view.overlays.physics import Overlays
from snagless_game.view.scene import LightingMode
from snagless_game.view.surfaces import Size

DEMONSTRATION = "gauntlet"  # the level shown when none is named
IDLE_TICKS = 12 * TICK_RATE  # without a button, after which the demonstration comes back
CURTAIN_TICKS = 2 * TICK_RATE  # to read the counters at the end of a script
BOUT_TICKS = 8 * TICK_RATE  # of random play, after which the panes are lined up again
FOOT = 24  # px, at least, for the hints under the panes
PANE_KEYS = "1", "2", "3"
HINTS = (
    {"merge": "merge", "guard": "guard", "strategy": "strategy", "round": "circle"},
    {"freeze": "freeze", "step": "step", "slow": "slow", "next": "next snag",
     "colliders": "colliders", "seams": "seams", "confirm": "line up", "restart": "restart",
     "help": "help", "compare": "leave"},
)  # fmt: skip


class Compare(Screen):
    """`start` is a place in tiles. Without a `script`, the level's own replay is looked for."""

    panes: list[Pane]

    def __init__(
        self,
        app: App,
        level: Level,
        strategy: str,
        *,
        start: Point | None = None,
        script: list[replay.Stretch] | None = None,
    ) -> None:
        super().__init__(app)
        self.level, self.clock, self.chosen = level, TickClock(), 1
        self.lighting: LightingMode = "on"
        self._strategy = strategy = Cures.of(Mode(strategy)).strategy
        self._start, self._script = start, script or (None if start else _own_replay(level))
        self._overlays = [Overlays() for _ in PANE_KEYS]
        self._idle_ticks, self._awaits_snag = 0, False
        self._cures = [Cures(strategy), Cures(strategy, guarded=False), Cures(strategy)]
        self._build([Mode(PER_TILE, False), Mode(strategy, False), Mode(strategy, True)])
        self.demonstration: Iterator[Controls] | None = self._demonstrate()  # None in live play

    @property
    def pane_size(self) -> Size:
        width, height = self.app.surface.get_size()
        return width, (height - FOOT) // len(PANE_KEYS)

    def on_drop(self, path: Path) -> None:
        try:
            level = self.app.work(f"Reading {path.name}", LevelFile(path).load)
            self.app.screens[:] = [Compare(self.app, level, self._strategy)]
        except LevelError as error:
            self.app.say(str(error))

    def on_event(self, event: pygame.event.Event) -> bool:
        if event.type == pygame.KEYDOWN:
            key = key_name(event)
            if key in PANE_KEYS and not self.app.preferences.action_of(key):
                self.chosen = PANE_KEYS.index(key)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self.chosen = max(0, min(event.pos[1] // self.pane_size[1], len(self.panes) - 1))
        return False

    def on_action(self, action: str) -> None:
        self.clock.on_action(action)
        for overlays in self._overlays:
            overlays.on_action(action)
        match action:
            case _ if action in SWITCHES:
                self._switch(action)
            case "lighting" | "canvas":
                self.lighting = relit(self.lighting, action)
            case "next":
                self._awaits_snag, self.clock.frozen = not self._awaits_snag, False
            case "confirm":
                self._line_up()
            case "restart":
                self._restart()
                if self.demonstration:
                    self.demonstration = self._demonstrate()
            case "help":
                self.app.push(Help(self.app))
            case "compare" | "menu":
                self.app.pop()
                self.app.collect_soon()
            case _ if ACTIONS[action].control and self.demonstration:
                self.demonstration, self._idle_ticks = None, 0
                self._line_up()

    def update(self, seconds: float) -> None:
        if not self.is_top:
            return
        ticks, seconds = self.clock.advance(seconds)
        for _ in range(ticks):
            if self._tick() and self._awaits_snag:
                self._awaits_snag, self.clock.frozen = False, True
                break
        for each in reversed(self.panes):
            each.scene.calm = self.app.preferences.calm
            each.update(seconds, self.clock.blend, leader=self.panes[-1])

    def draw(self, surface: pygame.Surface) -> None:
        keys, leader, (width, height) = self.app.preferences, self.panes[-1], self.pane_size
        for index, (each, overlays) in enumerate(zip(self.panes, self._overlays, strict=True)):
            lane = surface.subsurface(0, index * height, width, height)
            each.scene.lighting_mode, each.scene.sign_text = self.lighting, lambda _: ""
            each.draw(lane, self.clock.blend, leader)
            overlays.draw(lane, each.world, each.scene.camera, bool(self.clock.label))
            each.draw_header(lane, PANE_KEYS[index], index == self.chosen, leader)
        top = len(self.panes) * height
        surface.fill(palette.INK, (0, top, width, surface.get_height() - top))
        rows = [[(keys.label(action), hint) for action, hint in row.items()] for row in HINTS]
        widgets.key_hints(surface, [("1 2 3", f"in pane {self.chosen + 1}:"), *rows[0]], 4, top + 3)
        widgets.key_hints(surface, rows[1], 4, top + 15)
        driver = "demonstration: move to take over" if self.demonstration else "you steer all three"
        states = self.clock.label, "to a snag" if self._awaits_snag else "", driver
        status = " · ".join(state for state in states if state)
        draw_text(surface, status, (width - 5, top + 3), palette.ACCENT, align="right")

    def _tick(self) -> bool:
        """Give every pane the same buttons. True if any of them snagged."""
        controls = self.app.devices.controls()
        self._idle_ticks = 0 if controls else self._idle_ticks + 1
        if not self.demonstration and self._idle_ticks > IDLE_TICKS:
            self._restart()
            self.demonstration = self._demonstrate()
        if self.demonstration:
            controls = next(self.demonstration)
        events = [each.step(controls) for each in self.panes]
        snags = [event for heard in events for event in heard if event.name == "snag"]
        self.app.sound.play([*(e for e in events[self.chosen] if e.name != "snag"), *snags[:1]])
        return bool(snags)

    def _demonstrate(self) -> Iterator[Controls]:
        while self._script:
            yield from replay.per_tick(self._script)
            yield from repeat(Controls.NONE, CURTAIN_TICKS)
            self._restart()
        monkey = random_controls(seed=0)
        while True:
            yield from islice(monkey, BOUT_TICKS)
            self._line_up()

    def _build(self, modes: list[Mode]) -> None:
        def build() -> list[Pane]:
            worlds = [World(self.level, mode, self.app.progress) for mode in modes]
            return [Pane(self._at_start(world), self.pane_size) for world in worlds]

        self.app.collect_soon()
        self.panes = self.app.work("Building three worlds", build)

    def _restart(self) -> None:
        try:
            if self._script:  # a replay is sure to fit only a new World
                self._build([each.world.mode for each in self.panes])
                return
            for each in self.panes:
                self.app.work("Restarting", each.world.restart)
                self._at_start(each.world)
                each.trail.clear()
        except LevelError as error:  # digging had brought some pane under the limit
            self.app.say_refused(error)

    def _at_start(self, world: World) -> World:
        if self._start:
            world.place(world.player, in_pixels(self._start))
        return world

    def _line_up(self) -> None:
        """Put every player where the last pane's is, to start level."""
        leader = self.panes[-1].world.player
        position, velocity = leader.position, leader.velocity
        for each in self.panes:
            each.world.place(each.world.player, position, velocity)
            each.trail.clear()

    def _switch(self, action: str) -> None:
        chosen = self.panes[self.chosen]
        if self._cures[self.chosen].switch(self.app, chosen.world, action):
            chosen.world.snag_marks.clear()
            chosen.trail.clear()


def _own_replay(level: Level) -> list[replay.Stretch] | None:
    path = Path(level.source).with_suffix(".replay") if level.files else None
    return replay.read(path) if path and os.path.lexists(path) else None
