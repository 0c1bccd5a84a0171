"""Where a player went, tick by tick, and what befell them on the way."""

import numpy as np
import pygame
from pygame import Rect

from snagless_game.editor.viewport import Viewport
from snagless_game.sim.events import Event
from snagless_game.sim.world import World
from snagless_game.tiles import TILE, Colour
from snagless_game.view import palette

MARKS = {"snag": palette.BAD, "die": palette.EMBER, "win": palette.GOOD}
LEAP = TILE  # px between two ticks, past which the player was respawned


class Trace:
    def __init__(self) -> None:
        self.ticks = 0
        self.marks: list[Event] = []
        self._points = np.empty((256, 2), np.float32)

    @property
    def points(self) -> np.ndarray:
        """The player's centre after each tick, in px."""
        return self._points[: self.ticks]

    def note(self, world: World, events: list[Event]) -> None:
        if self.ticks == len(self._points):
            self._points = np.resize(self._points, (2 * self.ticks, 2))
        self._points[self.ticks] = world.player.position
        self.ticks += 1
        self.marks += [event for event in events if event.name in MARKS]

    def count(self, name: str) -> int:
        return sum(mark.name == name for mark in self.marks)

    def draw(
        self, surface: pygame.Surface, viewport: Viewport, colour: Colour, first: int = 0
    ) -> None:
        """The line from that tick on."""
        view, points = viewport.view, self.points[first:]
        seen = np.flatnonzero((abs(points - view.center) < np.add(view.size, LEAP) / 2).all(axis=1))
        steps = abs(np.diff(points[seen], axis=0)).max(axis=1, initial=0)
        on_screen = (points[seen] - view.topleft) * viewport.zoom + viewport.area.topleft
        for line in np.split(on_screen, np.flatnonzero((np.diff(seen) > 1) | (steps > LEAP)) + 1):
            if len(line) > 1:
                corners = np.concatenate([line[::2], line[-1:]])
                pygame.draw.lines(surface, palette.INK, False, (corners + (0, 1)).tolist())
                pygame.draw.lines(surface, colour, False, corners.tolist())

    def draw_marks(self, surface: pygame.Surface, viewport: Viewport) -> None:
        view = viewport.view
        for name, position, *_ in (m for m in self.marks if view.collidepoint(m.position)):
            box = Rect(viewport.point_of((position[0] / TILE, position[1] / TILE)), (0, 0))
            if name != "snag":
                pygame.draw.circle(surface, palette.INK, box.center, 7)
                pygame.draw.circle(surface, MARKS[name], box.center, 6, 1 if name == "die" else 4)
            if name != "win":
                box.inflate_ip(5, 5)
                for ends in (box.topleft, box.bottomright), (box.bottomleft, box.topright):
                    pygame.draw.line(surface, MARKS[name], *ends, 2)
