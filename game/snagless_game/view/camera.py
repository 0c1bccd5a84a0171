"""The camera, which follows a point smoothly and always stands on a whole pixel."""

from math import exp, sin

import pygame

from snagless_game.tiles import Point
from snagless_game.view.surfaces import Size

LEAD_TIME, LEAD_LIMIT = 0.42, 64.0  # s of running to look ahead by, and the most px
LEAD_RATE = 2.2  # per second, as are the other rates
LOOK_UP = 1 / 16  # share of the view that it looks up by: there is little to see under a floor
SHAKE_FADE, SHAKE_RATE = 9.0, 70.0
PAN_RATE = 12.0  # from one room to the next, which then takes half a second
DOORWAY = 64  # px beyond the view within which a new room is panned to, not cut to


class _Axis:
    def __init__(self, rate: float, slack: float) -> None:
        """Follow at `rate` per second, once the target is off centre by `slack` of the view."""
        self._rate, self._slack = rate, slack
        self._span = self._low = self._high = self.start = 0
        self._exact = 0.0

    def fit(self, span: int, low: int, extent: int) -> None:
        """Keep the same centre, but show `span` px, out of the `extent` px that start at `low`."""
        spare, centre = extent - span, self._exact + self._span / 2
        self._span = span
        self._low, self._high = (low, low + spare) if spare >= 0 else (low + spare // 2,) * 2
        self.jump_to(centre)

    def jump_to(self, target: float) -> None:
        self._exact = self._clamp(target - self._span / 2)
        self.start = round(self._exact)

    def follow(self, target: float, lead: float, dt: float) -> None:
        gap = target + lead - self._span / 2 - self._exact
        slack = self._slack * self._span
        gap -= max(-slack, min(slack, gap))
        exact = self._exact + gap * (1 - exp(-self._rate * dt))
        edge = self._span / 6  # however fast it falls, the target stays this far inside the view
        exact = self._clamp(max(target + edge - self._span, min(target - edge, exact)))
        # Rounding the distance from the target keeps a steady runner still on screen. Moving only
        # in the direction of travel keeps the scenery from shivering.
        start = int(self._clamp(round(target) + round(exact - target)))
        if (start - self.start) * (exact - self._exact) > 0:
            self.start = start
        self._exact = exact

    def _clamp(self, start: float) -> float:
        return max(self._low, min(self._high, start))


class Camera:
    """Its view stays within `bounds`, in world px, or is centred on them if it is larger."""

    def __init__(self, size: Size, bounds: pygame.Rect) -> None:
        self._across, self._down = _Axis(rate=6.0, slack=0.01), _Axis(rate=5.0, slack=0.07)
        self._lead = self._shake = self._clock = 0.0
        self._pan, self._pan_eased = pygame.Vector2(), pygame.Vector2()  # px still to go
        self.bounds = bounds
        self.resize(size)

    @property
    def view(self) -> pygame.Rect:
        phase, (x, y) = self._clock * SHAKE_RATE, self._pan_eased
        left = self._across.start + round(x + self._shake * sin(phase * 0.77))
        return pygame.Rect(left, self._down.start + round(y + self._shake * sin(phase)), *self.size)

    def to_screen(self, point: Point) -> tuple[int, int]:
        left, top = self.view.topleft
        return round(point[0]) - left, round(point[1]) - top

    def resize(self, size: Size) -> None:
        self.size = size
        self._across.fit(size[0], self.bounds.x, self.bounds.width)
        self._down.fit(size[1], self.bounds.y, self.bounds.height)

    def enter(self, bounds: pygame.Rect, point: Point) -> None:
        """Pan to a point in new bounds, as when it has gone through a door."""
        before, self.bounds = self.view, bounds
        self.resize(self.size)
        self.jump_to(point)
        if before.inflate(2 * DOORWAY, 2 * DOORWAY).collidepoint(point):
            self._pan = self._pan_eased = pygame.Vector2(before.topleft) - self.view.topleft

    def jump_to(self, point: Point) -> None:
        self.centre_on((point[0], point[1] - LOOK_UP * self.size[1]))

    def centre_on(self, point: Point) -> None:
        self._across.jump_to(point[0])
        self._down.jump_to(point[1])
        self._lead, self._pan, self._pan_eased = 0.0, pygame.Vector2(), pygame.Vector2()

    def follow(self, point: Point, speed_across: float, dt: float) -> None:
        settled = pygame.Rect((self._across.start, self._down.start), self.size)
        if not settled.inflate(2 * DOORWAY, 2 * DOORWAY).collidepoint(point):
            self.jump_to(point)
        left_to_go = exp(-PAN_RATE * dt)  # eased twice, so that it starts gently too
        self._pan = self._pan * left_to_go
        self._pan_eased = self._pan.lerp(self._pan_eased, left_to_go)
        limit = min(LEAD_LIMIT, self.size[0] / 8)
        wanted = max(-limit, min(limit, speed_across * LEAD_TIME))
        self._lead += (wanted - self._lead) * (1 - exp(-LEAD_RATE * dt))
        self._across.follow(point[0], self._lead, dt)
        self._down.follow(point[1], -LOOK_UP * self.size[1], dt)
        self._shake *= exp(-SHAKE_FADE * dt)
        self._clock += dt

    def shake(self, pixels: float) -> None:
        self._shake = max(self._shake, pixels)
