"""Follows a point smoothly, in whole pixels."""

from math import exp, sin

import pygame

from snagless_game.tiles import Point
from snagless_game.view.surfaces import Size

LEAD_TIME, LEAD_LIMIT = 0.42, 64.0  # s of running to look ahead by, and the most px
LEAD_RATE = 2.2  # per second, as are the other rates
HEADROOM = 1 / 16  # share of the view that it looks up by: there is little to see under a floor
SHAKE_FADE, SHAKE_RATE = 9.0, 70.0


class _Axis:
    def __init__(self, span: int, extent: int, rate: float, slack: float) -> None:
        """`span` is the view's and `extent` the level's. The target roams `slack` px unfollowed."""
        self._span, self._rate, self._slack = span, rate, slack
        spare = extent - span
        self._low, self._high = (0, spare) if spare >= 0 else (spare // 2, spare // 2)
        self._exact, self.start = 0.0, 0

    def jump_to(self, target: float) -> None:
        self._exact = self._clamp(target - self._span / 2)
        self.start = round(self._exact)

    def follow(self, target: float, lead: float, dt: float) -> None:
        gap = target + lead - self._span / 2 - self._exact
        gap -= max(-self._slack, min(self._slack, gap))
        exact = self._exact + gap * (1 - exp(-self._rate * dt))
        edge = self._span / 6  # however fast it falls, the target stays this far inside the view
        exact = self._clamp(max(target + edge - self._span, min(target - edge, exact)))
        # Rounded as a distance from the target, which then holds still on screen at a steady
        # speed; and only ever in the direction of travel, so that the scenery does not shiver.
        start = int(self._clamp(round(target) + round(exact - target)))
        if (start - self.start) * (exact - self._exact) > 0:
            self.start = start
        self._exact = exact

    def _clamp(self, start: float) -> float:
        return max(self._low, min(self._high, start))


class Camera:
    def __init__(self, size: Size, level_size: Size) -> None:
        self.size = size
        self._across = _Axis(size[0], level_size[0], rate=6.0, slack=6.0)
        self._down = _Axis(size[1], level_size[1], rate=5.0, slack=size[1] / 14)
        self._lead = self._shake = self._clock = 0.0

    @property
    def left(self) -> int:
        return self._across.start + round(self._shake * sin(self._clock * SHAKE_RATE * 0.77))

    @property
    def top(self) -> int:
        return self._down.start + round(self._shake * sin(self._clock * SHAKE_RATE))

    @property
    def view(self) -> pygame.Rect:
        return pygame.Rect((self.left, self.top), self.size)

    def to_screen(self, point: Point) -> tuple[int, int]:
        return round(point[0]) - self.left, round(point[1]) - self.top

    def jump_to(self, point: Point) -> None:
        self.centre_on((point[0], point[1] - HEADROOM * self.size[1]))

    def centre_on(self, point: Point) -> None:
        self._across.jump_to(point[0])
        self._down.jump_to(point[1])
        self._lead = 0.0

    def follow(self, point: Point, speed_across: float, dt: float) -> None:
        if not self.view.collidepoint(point):
            self.jump_to(point)
        limit = min(LEAD_LIMIT, self.size[0] / 8)
        wanted = max(-limit, min(limit, speed_across * LEAD_TIME))
        self._lead += (wanted - self._lead) * (1 - exp(-LEAD_RATE * dt))
        self._across.follow(point[0], self._lead, dt)
        self._down.follow(point[1], -HEADROOM * self.size[1], dt)
        self._shake *= exp(-SHAKE_FADE * dt)
        self._clock += dt

    def shake(self, pixels: float) -> None:
        self._shake = max(self._shake, pixels)
