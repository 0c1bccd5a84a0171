"""What is drawn over a level in play: the bars, the overlays, the tuner and the graph."""

import pygame

from snagless_game.app import widgets
from snagless_game.app.shell import App
from snagless_game.app.switches import relit
from snagless_game.level import LevelError
from snagless_game.screens import hud
from snagless_game.screens.open_level import OpenLevel
from snagless_game.screens.play.graph import Graph
from snagless_game.screens.play.tuner import Tuner, copy_settings
from snagless_game.sim.world import World
from snagless_game.view import palette
from snagless_game.view.overlays.lessons import Lessons
from snagless_game.view.overlays.physics import Overlays
from snagless_game.view.scene import LightingMode

LIGHTING_STATES = {"on": "", "off": "lighting off", "canvas": "light canvas"}


class Instruments:
    """Each instrument stays on or off from one level to the next."""

    def __init__(self, app: App) -> None:
        self._app, self.overlays, self.lessons = app, Overlays(), Lessons()
        self.lighting: LightingMode = "on"
        self.tuner: Tuner | None = None
        self._graph: Graph | None = None

    @property
    def top(self) -> int:
        """The first row of px that is clear of the top bar and the colliders' legend."""
        return max(hud.TOP_BAR, self.overlays.legend_bottom) + 6

    def on_action(self, action: str, world: World) -> None:
        self.overlays.on_action(action)
        match action:
            case "lighting" | "canvas":
                self.lighting = relit(self.lighting, action)
            case "graph" if self._graph:
                self.close()
            case "graph":
                self._graph = Graph()
            case "tune":
                self.tuner = None if self.tuner else Tuner(self._app)
            case "confirm" if self.tuner:
                self._app.say(copy_settings(world.player.tuning))

    def draw(
        self, surface: pygame.Surface, opened: OpenLevel, states: list[str], contacts: bool
    ) -> None:
        """`states` are words for the bottom bar. With `contacts`, this tick's are drawn."""
        world = opened.world
        self.overlays.draw(surface, world, opened.scene.camera)
        if self.lighting != "canvas":
            self.lessons.draw(surface, world, opened.scene.camera, contacts)
        status = " · ".join(filter(None, [*states, LIGHTING_STATES[self.lighting]]))
        hud.draw(surface, world, self._app.preferences, status)
        if self.tuner:
            self.tuner.draw(surface, world.player.tuning)
        if opened.error:
            widgets.notice(surface, _explained(opened.error), palette.BAD, self.top)
        elif self.lighting == "canvas" and not self._app.notice:
            hud.draw_canvas_caption(surface, self.top)

    def draw_graph(self, surface: pygame.Surface, physics: float, lit: float, drawn: float) -> None:
        """Give the seconds that this frame spent on physics, lighting and other drawing."""
        if self._graph:
            self._graph.add_frame(physics, lit, drawn)
            self._graph.draw(surface)

    def close(self) -> None:
        if self._graph:
            self._graph.close()
            self._graph = None


def _explained(error: LevelError) -> str:
    line = f", line {error.line}" if error.line else ""
    column = f", column {error.column}" if error.column else ""
    name = getattr(error.source, "name", error.source)
    return f"{name}{line}{column}: {error.cause}\nThe last good level is still running."
