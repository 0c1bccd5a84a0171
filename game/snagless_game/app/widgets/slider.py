"""A number that is chosen by dragging along a bar, or nudged by keys."""

from typing import NamedTuple

import pygame

from snagless_game.app import widgets
from snagless_game.tiles import Colour
from snagless_game.view import palette


class Slider(NamedTuple):
    """The slider holds only the range. Its owner keeps the value."""

    low: float
    high: float
    step: float = 0.01

    def value_at(self, bar: pygame.Rect, x: int) -> float:
        """Return the value under a pointer at `x`, to the nearest step."""
        value = self.low + (self.high - self.low) * (x - bar.x) / bar.width
        return self._clamped(round(value / self.step) * self.step)

    def nudged(self, value: float, steps: float) -> float:
        return self._clamped(value + steps * self.step)

    def draw(
        self,
        surface: pygame.Surface,
        bar: pygame.Rect,
        value: float,
        colour: Colour = palette.ACCENT,
    ) -> None:
        widgets.gauge(surface, bar, (value - self.low) / (self.high - self.low), colour)

    def _clamped(self, value: float) -> float:
        return min(max(round(value, 2), self.low), self.high)
