"""What each event looks like: dust, debris, sparks, and short animations."""

from collections.abc import Iterable
from random import Random
from typing import NamedTuple

import numpy as np
import pygame

from snagless_game.sim.events import Event
from snagless_game.tiles import Colour, Kind, Point
from snagless_game.view import assets
from snagless_game.view.actors.particles import Particles, Spray
from snagless_game.view.palette import ACCENT, BAD, COOL, DIM, EDGE, EMBER, GEM, GOOD, TEXT, WHITE
from snagless_game.view.sprites import centred, frames
from snagless_game.view.terrain import materials

FIRE = (TEXT, ACCENT, EMBER)
DUST = Spray(3, 22, 0.35, (TEXT, DIM, DIM), lift=14, drag=4, spread=(3, 0), large=0.3)
CHIPS = Spray(7, 70, 0.5, lift=50, gravity=520, spread=(6, 6), large=0.4)
RUBBLE = Spray(30, 75, 0.7, lift=55, gravity=520, spread=(7, 7), large=0.7)
TRICKLE = Spray(5, 14, 0.4, gravity=300, spread=(7, 7))
SPARKS = Spray(10, 95, 0.4, FIRE, lift=25, gravity=200, drag=3, glows=True)
BURST = Spray(28, 130, 0.8, FIRE, lift=20, gravity=60, drag=4, large=0.4, glows=True)
EMBERS = Spray(1, 12, 1.3, (ACCENT, EMBER, BAD), lift=22, gravity=-14, spread=(4, 2), glows=True)
SMOKE = Spray(1, 6, 2.0, (EDGE, DIM, EDGE), lift=20, spread=(4, 2), large=1)
MOTES = Spray(6, 5, 6.0, (DIM, TEXT, DIM), gravity=0.6)
MOTE_RATE = 4e-5  # sprays per second, for each square px in view
FIRE_RATE = 3.0  # sparks per second, from a fire of strength 1
SPARK_GAP = 0.06  # seconds between batches of sparks, since many cost as little as one
FLIPBOOK_RATE = 20  # frames per second
HARD_LANDING = 220  # px/s


class Effect(NamedTuple):
    sprays: tuple[Spray, ...] = ()
    flipbook: str = ""
    shake: float = 0.0  # px


EFFECTS = {
    "step": Effect((DUST._replace(number=2),)),
    "jump": Effect((DUST,), "puff"),
    "wall_jump": Effect((DUST,), "puff"),
    "land": Effect((DUST._replace(number=8, speed=45, spread=(6, 0)),)),
    "snag": Effect((SPARKS._replace(colours=(WHITE, BAD, BAD)),), shake=1.5),
    "die": Effect((BURST._replace(colours=(WHITE, ACCENT, BAD)),), "death", shake=4),
    "respawn": Effect(flipbook="ring"),
    "spring": Effect((DUST._replace(number=8, speed=50, lift=40),), shake=1),
    "stomp": Effect((RUBBLE._replace(number=16, colours=(BAD, BAD, EDGE)),), "puff", shake=2),
    "chip": Effect((CHIPS, SPARKS._replace(number=4)), shake=1),
    "break": Effect((RUBBLE,), "puff", shake=2),
    "sand_fall": Effect((TRICKLE,)),
    "gem": Effect((BURST._replace(number=16, speed=90, colours=(WHITE, GEM, GEM)),), "sparkle"),
    "checkpoint": Effect((BURST._replace(colours=(WHITE, GOOD, GOOD)),), "ring"),
    "win": Effect(
        (BURST._replace(number=70, life=1.6), BURST._replace(colours=(COOL,) * 3)), "ring"
    ),
    "take_flame": Effect((SPARKS,)),
    "throw": Effect((SPARKS._replace(number=4),)),
    "fizzle": Effect((SPARKS, SMOKE._replace(number=4))),
    "ignite": Effect((SPARKS._replace(number=5),)),
    "burn_out": Effect((CHIPS, EMBERS._replace(number=8, speed=35), SMOKE._replace(number=6))),
    "smother": Effect((SMOKE._replace(number=14, speed=18),), "puff"),
}
GLOWING_FLIPBOOKS = {"death", "ring", "sparkle"}


class Effects:
    def __init__(self) -> None:
        self._particles = Particles()
        self._flipbooks: list[tuple[str, Point, float]] = []  # name, place, when it started
        self._clock = self._last_sparks = 0.0
        self._random = Random(0)

    def show(self, event: Event) -> float:
        """Start an event's effect. Returns how many px it should shake the view."""
        effect = EFFECTS.get(event.name, Effect())
        place = event.position
        for spray in effect.sprays:
            if event.kind and not spray.colours:
                spray = spray._replace(colours=_shades(event.kind))
            self._particles.emit(spray, place)
        if effect.flipbook:
            self._flipbooks.append((effect.flipbook, place, self._clock))
        if event.strength > HARD_LANDING:
            self._flipbooks += [("puff", (place[0] + dx, place[1]), self._clock) for dx in (-7, 7)]
        return effect.shake

    def now_and_then(self, spray: Spray, place: Point, chance: float) -> None:
        if self._random.random() < chance:
            self._particles.emit(spray, place)

    def update(self, dt: float, view: pygame.Rect, fires: Iterable[tuple[Point, float]]) -> None:
        """`fires` are the places in view that give off sparks and smoke, each with a strength."""
        self._clock += dt
        if (waited := self._clock - self._last_sparks) >= SPARK_GAP:
            self._last_sparks = self._clock
            for (x, y), strength in fires:
                if self._random.random() < FIRE_RATE * strength * waited:
                    self._particles.emit(EMBERS, (x, y))
                    self.now_and_then(SMOKE, (x, y - 8), 0.5)
            motes = MOTES._replace(spread=view.size)
            self.now_and_then(motes, view.center, MOTE_RATE * waited * view.w * view.h)
        self._particles.update(dt)
        self._flipbooks = [
            (name, place, start)
            for name, place, start in self._flipbooks
            if (self._clock - start) * FLIPBOOK_RATE < len(frames(name))
        ]

    def draw(self, surface: pygame.Surface, view: pygame.Rect, glowing: bool) -> None:
        for name, (x, y), start in self._flipbooks:
            if (name in GLOWING_FLIPBOOKS) == glowing:
                frame = frames(name)[int((self._clock - start) * FLIPBOOK_RATE)]
                surface.blit(*centred(frame, round(x) - view.x, round(y) - view.y))
        self._particles.draw(surface, view.x, view.y, glowing)


@assets.cached()
def _shades(kind: Kind) -> tuple[Colour, ...]:
    """Three colours for a kind's debris, from light to dark, out of its own texture."""
    mean = materials.texture(kind).view("4u1")[::8].mean(axis=(0, 1))[2::-1]  # from BGRA
    shades = np.outer((1.35, 1.1, 0.8), mean).clip(0, 255).astype(int)
    return tuple(map(tuple, shades.tolist()))
