"""Specks of one or two pixels, moved and drawn in bulk by numpy."""

from typing import NamedTuple

import numpy as np
import pygame

from snagless_game.tiles import Colour, Point

MAX_PARTICLES = 4000
SHADES = 3  # colours that a speck passes through as it ages

# The rows of the table of specks, which has a column for each. Age runs from 0 to 1, and AGEING is
# its gain per second. COLOURS is the first of SHADES rows, each a pixel as 0xAARRGGBB.
X, Y, VX, VY, GRAVITY, DRAG, AGE, AGEING, LARGE, GLOWS, COLOURS = range(11)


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
        self._specks = np.zeros((COLOURS + SHADES, 0))
        self._waiting: dict[Spray, list[Point]] = {}
        self._random = np.random.default_rng(0)

    def __len__(self) -> int:
        return int(self._specks.shape[1])

    def emit(self, spray: Spray, source: Point) -> None:
        """Queue a spray for the next update or draw, where many of a kind cost as little as one."""
        self._waiting.setdefault(spray, []).append(source)

    def update(self, dt: float) -> None:
        self._start_waiting()
        if len(self):
            specks = self._specks
            specks[VX : VY + 1] *= np.exp(-dt * specks[DRAG])
            specks[VY] += dt * specks[GRAVITY]
            specks[: Y + 1] += dt * specks[VX : VY + 1]
            specks[AGE] += dt * specks[AGEING]
            self._specks = specks.compress(specks[AGE] < 1, axis=1)

    def draw(self, surface: pygame.Surface, left: int, top: int, glowing: bool) -> None:
        self._start_waiting()
        if not len(self):
            return
        specks, (width, height) = self._specks, surface.get_size()
        x, y = specks[X].astype(int) - left, specks[Y].astype(int) - top
        inside = (x >= 0) & (x < width - 1) & (y >= 0) & (y < height - 1)
        seen = (inside & (specks[GLOWS] == glowing)).nonzero()[0]
        x, y, age = x[seen], y[seen], specks[AGE][seen]
        colours = specks[COLOURS + (age * SHADES).astype(int), seen].astype(np.uint32)
        wide = specks[LARGE][seen] * 0.7 > age  # a large one shrinks late in its life
        pixels, right, below = pygame.surfarray.pixels2d(surface), x + wide, y + wide
        pixels[x, y] = pixels[right, y] = pixels[x, below] = pixels[right, below] = colours

    def _start_waiting(self) -> None:
        while self._waiting:
            self._add(*self._waiting.popitem())

    def _add(self, spray: Spray, sources: list[Point]) -> None:
        new = np.empty((COLOURS + SHADES, spray.number * len(sources)))
        across, down, turn, speed, life, size = self._random.random((6, new.shape[1]))
        velocity = np.exp(2j * np.pi * turn) * spray.speed * speed**0.5
        new[: Y + 1] = np.repeat(sources, spray.number, axis=0).T
        new[X] += (2 * across - 1) * spray.spread[0]
        new[Y] += (2 * down - 1) * spray.spread[1]
        new[VX], new[VY] = velocity.real, velocity.imag - spray.lift
        new[GRAVITY], new[DRAG], new[GLOWS] = spray.gravity, spray.drag, spray.glows
        new[AGE], new[AGEING], new[LARGE] = 0, 2 / (spray.life * (1 + life)), size < spray.large
        new[COLOURS:] = [[int.from_bytes((255, *colour))] for colour in spray.colours]
        self._specks = np.concatenate([self._specks, new], axis=1)[:, :MAX_PARTICLES]
