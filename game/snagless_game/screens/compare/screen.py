"""The side-by-side screen: the same buttons, fed to one World for each cure."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, repeat
from pathlib import Path

import pygame

from snagless_game.app import widgets
from snagless_game.app.actions import ACTIONS
from snagless_game.app.keyboard import key_name
from snagless_game.app.level_file import LevelFile
from snagless_game.app.shell import App, Screen
from snagless_game.app.switches import SWITCHES, Switches, relit
from snagless_game.app.tick_clock import TickClock
from snagless_game.controls import TICK_RATE, Controls
from snagless_game.formats.text import replay
from snagless_game.level import Level, LevelError
from snagless_game.screens.compare.pane import Pane
from snagless_game.screens.help import Help
from snagless_game.screens.hud import draw_canvas_caption
from snagless_game.sim.grid import in_pixels
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.study.cures import UNCURED, cured, line_ups
from snagless_game.study.random_play import random_controls
from snagless_game.tiles import Point
from snagless_game.view import palette
from snagless_game.view.font import draw_text, text_width
from snagless_game.view.overlays.physics import Overlays
from snagless_game.view.scene import LightingMode
from snagless_game.view.surfaces import Size

DEMONSTRATION = "gauntlet"  # the level shown when none is named
IDLE_TICKS = 12 * TICK_RATE  # without a button, after which the demonstration comes back
CURTAIN_TICKS = 2 * TICK_RATE  # to wait at the end of a replay, so that the counters can be read
REGROUP_TICKS = 8 * TICK_RATE  # of random play, after which the players are brought together
TOP, FOOT = 15, 15  # px for the line-ups above the panes, and for the key hints below them
PANE_KEYS = "1", "2", "3"
HINTS = {
    "next": "next snag",
    "freeze": "freeze",
    "colliders": "colliders",
    "help": "more keys",
    "compare": "leave",
}
PANE_HINTS = {"merge": "merge", "guard": "guard", "strategy": "strategy", "round": "circle"}
HELP = {  # the keys that mean something else here than in play, or nothing
    "cures": "next line-up of cures",
    "next": "run to the next snag",
    "confirm": "bring the players together",
    "restart": "start again",
    "compare": "leave",
    "graph": "",
}


class Compare(Screen):
    """Shows three panes. Until the user steers, a replay or else random play does."""

    panes: list[Pane]

    def __init__(
        self,
        app: App,
        level: Level,
        strategy: str,
        *,
        player: str = "box",
        start: Point | None = None,
        script: list[replay.Stretch] | None = None,
        line_up: int = 0,
    ) -> None:
        """`strategy` is for panes that merge, and `player` for those with no shape of their own.

        `start` is a place in tiles. Without it or a `script`, the level's own replay is played.
        """
        super().__init__(app)
        self.level, self.clock, self.chosen = level, TickClock(), 1
        self.lighting: LightingMode = "on"
        self._strategy, self._player = Switches.of(Mode(strategy)).strategy, player
        self._line_ups = line_ups(self._strategy)
        self._start, self._script = start, script or (None if start else _own_replay(level))
        self._overlays = [Overlays() for _ in PANE_KEYS]
        self._tabs: list[pygame.Rect] = []  # where the name of each line-up was drawn
        self._idle_ticks, self.awaits_snag = 0, False
        self._show(line_up)
        app.say("")  # clear any notice that was about play
        self.demonstration: Iterator[Controls] | None = self._demonstrate()  # None in live play

    @property
    def pane_size(self) -> Size:
        width, height = self.app.surface.get_size()
        return width, (height - TOP - FOOT) // len(PANE_KEYS)

    def on_drop(self, path: Path) -> None:
        try:
            level = self.app.work(f"Reading {path.name}", LevelFile(path).load)
            self.app.screens[:] = [Compare(self.app, level, self._strategy, player=self._player)]
        except LevelError as error:
            self.app.say(str(error))

    def on_event(self, event: pygame.event.Event) -> bool:
        if event.type == pygame.KEYDOWN:
            key = key_name(event)
            if key in PANE_KEYS and not self.app.preferences.action_of(key):
                self.chosen = PANE_KEYS.index(key)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            if (tab := pygame.Rect(event.pos, (1, 1)).collidelist(self._tabs)) >= 0:
                self._change_line_up(tab)
            elif 0 <= (row := (event.pos[1] - TOP) // self.pane_size[1]) < len(self.panes):
                self.chosen = row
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
                self.awaits_snag, self.clock.frozen = not self.awaits_snag, False
                self._regroup()  # so that every pane meets the same seam on the same tick
            case "cures":
                self._change_line_up((self.line_up + 1) % len(self._line_ups))
            case "step":
                for pane in self.panes:
                    pane.still = None
            case "confirm":
                self._regroup()
            case "restart":
                self._restart()
                if self.demonstration:
                    self.demonstration = self._demonstrate()
            case "help":
                self.app.push(Help(self.app, {"Side by side": HELP}))
            case "compare" | "menu":
                self.app.pop()
                self.app.collect_soon()
            case _ if ACTIONS[action].control and self.demonstration:
                self.demonstration, self._idle_ticks = None, 0
                self._regroup()

    def update(self, seconds: float) -> None:
        if not self.is_top:
            return
        ticks, seconds = self.clock.advance(seconds)
        for _ in range(ticks):
            if self._tick() and self.awaits_snag:
                self.awaits_snag, self.clock.frozen = False, True
                break
        for each in reversed(self.panes):
            each.scene.calm = self.app.preferences.calm
            each.update(seconds, self.clock.blend, leader=self.panes[-1])

    def draw(self, surface: pygame.Surface) -> None:
        leader, (width, height) = self.panes[-1], self.pane_size
        surface.fill(palette.INK)
        for index, (pane, overlays) in enumerate(zip(self.panes, self._overlays, strict=True)):
            area = surface.subsurface(0, TOP + index * height, width, height)
            pane.scene.lighting_mode = self.lighting
            pane.draw_view(area, self.clock.blend, leader, overlays, bool(self.clock.label))
            pane.draw_header(area, PANE_KEYS[index], index == self.chosen)
            pane.draw_close_up(area)
        if self.lighting == "canvas":
            draw_canvas_caption(surface, TOP + 20)
        self._draw_line_ups(surface)
        keys, y = self.app.preferences, surface.get_height() - FOOT + 4
        hints = [(keys.label(action), hint) for action, hint in (HINTS | PANE_HINTS).items()]
        hints.insert(len(HINTS), ("1 2 3", "pane:"))
        widgets.key_hints(surface, hints, 4, y)

    def _draw_line_ups(self, surface: pygame.Surface) -> None:
        x, y = widgets.keycap(surface, self.app.preferences.label("cures"), 4, 4) + 2, 4
        self._tabs = []
        for index, name in enumerate(self._line_ups):
            tab = pygame.Rect(x, 0, text_width(name) + 12, TOP)
            colour = palette.ACCENT if index == self.line_up else palette.DIM
            if index == self.line_up:
                surface.fill(colour, (tab.x + 4, tab.bottom - 2, tab.width - 8, 1))
            draw_text(surface, name, (tab.x + 6, y), colour)
            self._tabs.append(tab)
            x = tab.right
        driver = "demonstration: move to take over" if self.demonstration else "you steer all three"
        states = self.clock.label, "running to a snag" if self.awaits_snag else ""
        status = " · ".join(filter(None, states)) or driver
        draw_text(surface, status, (surface.get_width() - 5, y), align="right")

    def _tick(self) -> bool:
        """Give every pane the same buttons. Return True if any of them snagged."""
        controls = self.app.devices.controls()
        self._idle_ticks = 0 if controls else self._idle_ticks + 1
        if not self.demonstration and self._idle_ticks > IDLE_TICKS:
            self._restart()
            self.demonstration = self._demonstrate()
        if self.demonstration:
            controls = next(self.demonstration)
        events = [each.step(controls) for each in self.panes]
        snags = [event for heard in events for event in heard if event.name == "snag"]
        for pane in self.panes:
            pane.catch_ghost(any_snagged=bool(snags))
        self.app.sound.play([*(e for e in events[self.chosen] if e.name != "snag"), *snags[:1]])
        return bool(snags)

    def _demonstrate(self) -> Iterator[Controls]:
        while self._script:
            yield from replay.per_tick(self._script)
            yield from repeat(Controls.NONE, CURTAIN_TICKS)
            self._restart()
        buttons = random_controls(seed=0)
        while True:
            yield from islice(buttons, REGROUP_TICKS)
            self._regroup()

    def _show(self, line_up: int) -> None:
        plain = replace(UNCURED, player=self._player)
        modes = [cured(cures, plain) for cures in list(self._line_ups.values())[line_up]]
        self._build(modes)
        self.line_up = line_up
        self._switches = [Switches(self._strategy, mode.guarded) for mode in modes]

    def _change_line_up(self, line_up: int) -> None:
        try:
            self._show(line_up)
        except LevelError as error:
            self.app.say_refused(error)
            return
        self.clock.frozen = False
        if self.demonstration:
            self.demonstration = self._demonstrate()

    def _build(self, modes: list[Mode]) -> None:
        def build() -> list[Pane]:
            worlds = [World(self.level, mode, self.app.progress) for mode in modes]
            return [Pane(self._at_start(world), self.pane_size) for world in worlds]

        self.app.collect_soon()
        self.panes = self.app.work("Building three worlds", build)

    def _restart(self) -> None:
        try:
            if self._script:  # only a new World is sure to repeat a replay exactly
                self._build([each.world.mode for each in self.panes])
                return
            for each in self.panes:
                self.app.work("Restarting", each.world.restart)
                self._at_start(each.world)
                each.count_afresh()
        except LevelError as error:  # undoing the digging can take a pane over the shape limit
            self.app.say_refused(error)

    def _at_start(self, world: World) -> World:
        if self._start:
            world.place(world.player, in_pixels(self._start))
        return world

    def _regroup(self) -> None:
        """Put every player where the last pane's is."""
        leader = self.panes[-1].world.player
        position, velocity = leader.position, leader.velocity
        for each in self.panes:
            each.world.place(each.world.player, position, velocity)
            each.forget_path()

    def _switch(self, action: str) -> None:
        chosen = self.panes[self.chosen]
        if self._switches[self.chosen].switch(self.app, chosen.world, action):
            chosen.count_afresh()


def _own_replay(level: Level) -> list[replay.Stretch] | None:
    path = Path(level.source).with_suffix(".replay") if level.files else None
    return replay.read(path) if path and os.path.lexists(path) else None
