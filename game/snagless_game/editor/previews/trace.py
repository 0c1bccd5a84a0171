"""Where a player went, tick by tick, and where they snagged, died or won."""

from array import array

import numpy as np
import pygame

from snagless_game.app.viewport import Viewport
from snagless_game.sim.events import Event
from snagless_game.tiles import TILE, Colour, Floats, Point
from snagless_game.view import palette

MARKS = {"snag": palette.BAD, "die": palette.EMBER, "win": palette.GOOD}
LONGEST_STEP = TILE  # px in one tick; a longer one is a respawn, and breaks the line


class Trace:
    def __init__(self) -> None:
        self._coordinates, self.marks = array("d"), list[Event]()

    @property
    def points(self) -> Floats:
        """The player's centre after each tick, in px."""
        return np.array(self._coordinates).reshape(-1, 2)

    def note(self, position: Point, events: list[Event]) -> None:
        self._coordinates.extend(position)
        self.marks += [event for event in events if event.name in MARKS]

    def count(self, event_name: str) -> int:
        return sum(mark.name == event_name for mark in self.marks)

    def draw_line(self, surface: pygame.Surface, viewport: Viewport, colour: Colour) -> None:
        points, view = self.points, viewport.view
        reach = np.add(view.size, LONGEST_STEP) / 2
        ticks = np.flatnonzero((abs(points - view.center) < reach).all(axis=1))
        steps = abs(np.diff(points[ticks], axis=0)).max(axis=1, initial=0)
        breaks = np.flatnonzero((np.diff(ticks) > 1) | (steps > LONGEST_STEP)) + 1
        on_screen = (points[ticks] - view.topleft) * viewport.zoom + viewport.area.topleft
        for line in np.split(on_screen.astype(int), breaks):
            corners = line[np.diff(line, axis=0, prepend=-1).any(axis=1)]  # without repeats
            if len(corners) > 1:
                pygame.draw.lines(surface, palette.INK, False, (corners + (0, 1)).tolist())
                pygame.draw.lines(surface, colour, False, corners.tolist())

    def draw_marks(self, surface: pygame.Surface, viewport: Viewport) -> None:
        """A snag is a cross, a death is a cross in a ring, and a win is a thick ring."""
        for mark in self.marks:
            x, y = viewport.point_of(pygame.Vector2(mark.position) / TILE)
            colour = MARKS[mark.name]
            if mark.name != "snag":
                pygame.draw.circle(surface, palette.INK, (x, y), 7)
                pygame.draw.circle(surface, colour, (x, y), 6, 1 if mark.name == "die" else 4)
            if mark.name != "win":
                pygame.draw.line(surface, colour, (x - 3, y - 3), (x + 1, y + 2), 2)
                pygame.draw.line(surface, colour, (x + 1, y - 3), (x - 3, y + 2), 2)
