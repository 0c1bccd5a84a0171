"""Specks of one or two pixels, moved and drawn in bulk by numpy."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pygame

from snagless_game.tiles import Colour, Point

MAX_PARTICLES = 4000
SHADES = 3  # colours that a speck passes through as it ages

SPECK = np.dtype(
    [
        ("place", np.complex128),  # x + iy, so that one operation moves both
        ("velocity", np.complex128),
        ("gravity", np.float64),
        ("drag", np.float64),
        ("age", np.float64),  # from 0 to 1
        ("ageing", np.float64),  # per second
        ("large", np.bool_),
        ("colours", np.uint32, SHADES),  # as 0xAARRGGBB
    ],
    align=True,
)


class Spray(NamedTuple):
    number: int
    speed: float  # px/s, at most, in any direction
    life: float  # seconds, at most
    colours: tuple[Colour, ...] = ()  # SHADES of them, young to old; none takes the material's
    lift: float = 0.0  # px/s upward, on top of the speed
    gravity: float = 0.0
    drag: float = 0.0  # per second
    spread: Point = (2, 2)  # px either side of the source
    large: float = 0.0  # the share that start 2 px wide
    glows: bool = False


class Particles:
    def __init__(self) -> None:
        self._specks = np.zeros(MAX_PARTICLES, SPECK)
        self._count = 0
        self._waiting: dict[Spray, list[complex]] = {}
        self._random = np.random.default_rng(0)

    def __len__(self) -> int:
        self._release()
        return self._count

    def emit(self, spray: Spray, source: Point) -> None:
        self._waiting.setdefault(spray, []).append(complex(*source))

    def _release(self) -> None:
        """All of one spray at once, which costs about as much as one."""
        while self._waiting:
            self._add(*self._waiting.popitem())

    def _add(self, spray: Spray, sources: list[complex]) -> None:
        new = self._specks[self._count : self._count + spray.number * len(sources)]
        x, y, turn, speed, life, size = self._random.random((6, len(new)))
        scatter = (2 * x - 1) * spray.spread[0] + (2j * y - 1j) * spray.spread[1]
        new["place"] = np.repeat(sources, spray.number)[: len(new)] + scatter
        new["velocity"] = np.exp(2j * np.pi * turn) * spray.speed * speed**0.5 - 1j * spray.lift
        new["gravity"], new["drag"], new["colours"] = (
            spray.gravity,
            spray.drag,
            _packed(spray.colours),
        )
        new["age"], new["ageing"] = 0, 2 / (spray.life * (1 + life))
        new["large"] = size < spray.large
        self._count += len(new)

    def update(self, dt: float) -> None:
        if not len(self):
            return
        live = self._specks[: self._count]
        live["velocity"] = live["velocity"] * np.exp(-dt * live["drag"]) + 1j * dt * live["gravity"]
        live["place"] += live["velocity"] * dt
        live["age"] += live["ageing"] * dt
        young = live["age"] < 1
        if (count := np.count_nonzero(young)) < self._count:
            self._count = int(count)
            self._specks[: self._count] = live.compress(young)

    def draw(self, surface: pygame.Surface, left: int, top: int) -> None:
        if not len(self):
            return
        live = self._specks[: self._count]
        x, y = live["place"].real.astype(int) - left, live["place"].imag.astype(int) - top
        width, height = surface.get_size()
        seen = np.flatnonzero((x >= 0) & (x < width - 1) & (y >= 0) & (y < height - 1))
        x, y, age = x[seen], y[seen], live["age"][seen]
        colours = live["colours"][seen, (age * SHADES).astype(int)]
        wide = live["large"][seen] & (age < 0.7)
        pixels = pygame.surfarray.pixels2d(surface)
        right, below = x + wide, y + wide
        for corner in ((x, y), (right, y), (x, below), (right, below)):
            pixels[corner] = colours


@cache
def _packed(colours: tuple[Colour, ...]) -> list[int]:
    return [int.from_bytes((255, *colour)) for colour in colours]
