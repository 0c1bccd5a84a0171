"""Where a player went, tick by tick, and where they snagged, died or won."""

from math import dist

import numpy as np
import pygame
from numpy.typing import NDArray

from snagless_game.app.viewport import Viewport
from snagless_game.sim.events import Event
from snagless_game.tiles import TILE, Colour, Point
from snagless_game.view import palette

MARKS = {"snag": palette.BAD, "die": palette.EMBER, "win": palette.GOOD}
OUTDATED = (72, 124, 156)
LEAP = TILE  # px between two ticks, past which the player was respawned


class Trace:
    """After `rewind`, each new tick replaces an old one, so the line is redrawn from its start."""

    def __init__(self) -> None:
        self.ticks = self._next = 0
        self._points = np.empty((256, 2), np.float32)
        self._marks: dict[int, list[Event]] = {}  # by tick
        self._has_diverged = False  # from the old ticks, which are then drawn faint

    @property
    def points(self) -> NDArray[np.float32]:
        """The player's centre after each tick, in px."""
        return self._points[: self.ticks]

    def note(self, position: Point, events: list[Event]) -> None:
        tick = self._next
        if tick == len(self._points):
            self._points = np.resize(self._points, (2 * tick, 2))
        self._has_diverged = tick < self.ticks and dist(self._points[tick], position) > 1
        self._points[tick], self._next, self.ticks = position, tick + 1, max(self.ticks, tick + 1)
        self._marks.pop(tick, None)
        if marks := [event for event in events if event.name in MARKS]:
            self._marks[tick] = marks

    def rewind(self) -> None:
        self._next, self._has_diverged = 0, False

    def end(self) -> None:
        """Drop the old ticks that are left."""
        self.ticks = self._next

    def count(self, name: str) -> int:
        return sum(mark.name == name for mark in self._marks_before(self.ticks))

    def draw(self, surface: pygame.Surface, viewport: Viewport, colour: Colour) -> None:
        trusted = self._next if self._has_diverged else self.ticks
        _draw_line(surface, viewport, self.points[trusted:], OUTDATED)
        _draw_line(surface, viewport, self.points[:trusted], colour)
        for mark in self._marks_before(trusted):
            _draw_mark(surface, viewport, mark)

    def _marks_before(self, end: int) -> list[Event]:
        return [mark for tick, marks in self._marks.items() if tick < end for mark in marks]


def _draw_line(
    surface: pygame.Surface, viewport: Viewport, points: NDArray[np.float32], colour: Colour
) -> None:
    view = viewport.view
    seen = np.flatnonzero((abs(points - view.center) < np.add(view.size, LEAP) / 2).all(axis=1))
    steps = abs(np.diff(points[seen], axis=0)).max(axis=1, initial=0)
    on_screen = (points[seen] - view.topleft) * viewport.zoom + viewport.area.topleft
    for line in np.split(on_screen, np.flatnonzero((np.diff(seen) > 1) | (steps > LEAP)) + 1):
        if len(line) > 1:
            corners = np.concatenate([line[::2], line[-1:]]).astype(int)
            corners = corners[np.diff(corners, axis=0, prepend=-1).any(axis=1)].tolist()
            for down, ink in (1, palette.INK), (0, colour):
                pygame.draw.lines(
                    surface, ink, False, [(x, y + down) for x, y in corners[:1] + corners]
                )


def _draw_mark(surface: pygame.Surface, viewport: Viewport, mark: Event) -> None:
    x, y = viewport.point_of((mark.position[0] / TILE, mark.position[1] / TILE))
    if mark.name != "snag":
        pygame.draw.circle(surface, palette.INK, (x, y), 7)
        pygame.draw.circle(surface, MARKS[mark.name], (x, y), 6, 1 if mark.name == "die" else 4)
    for lean in (2, -2) if mark.name != "win" else ():
        pygame.draw.line(surface, MARKS[mark.name], (x - lean - 1, y - 3), (x + lean - 1, y + 2), 2)
