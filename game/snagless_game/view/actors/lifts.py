"""The pictures of lifts: their decks, and the studs along their tracks."""

from functools import lru_cache
from itertools import pairwise
from math import dist

import numpy as np
import pygame

from snagless_game.level import Level
from snagless_game.rails import lift_paths
from snagless_game.sim.lift import THICKNESS, Lift
from snagless_game.tiles import TILE, Point
from snagless_game.view.actors.animations import Props
from snagless_game.view.nearby import STRIDE, Box, Nearby, sides
from snagless_game.view.sprites import Blit, centred, frames
from snagless_game.view.surfaces import blank

STUD_GAP = 8  # px

Leg = tuple[Point, Point]  # a straight part of the way of a deck's centre, in world px


class Tracks:
    """Every lift's track, with a wheel at each end and bend."""

    def __init__(self) -> None:
        self._made_from: object = None
        self._lifts: list[Lift] = []  # as they start
        self._legs = Nearby[Leg]((), _leg_box)
        self._area = pygame.Rect(0, 0, 0, 0)  # that the props cover
        self.props = Props()

    def look_at(self, level: Level, view: pygame.Rect) -> None:
        if (level.things, level.lifts) != self._made_from:
            self._lifts = list(map(Lift, lift_paths(level)))
            legs: list[Leg] = [leg for lift in self._lifts for leg in pairwise(lift.track)]
            if self._legs.update(legs):
                self._area = pygame.Rect(0, 0, 0, 0)
        self._made_from = level.things, level.lifts
        if not self._area.contains(view.inflate(TILE, TILE)):
            self._area, self.props = view.inflate(2 * STRIDE, 2 * STRIDE), Props()
            for leg in self._legs.within(*sides(self._area)):
                self._add_studs(*leg)

    def decks_at_start(self) -> list[pygame.Rect]:
        return [deck_box(lift.position, lift.width) for lift in self._lifts]

    def _add_studs(self, start: Point, end: Point) -> None:
        if not (studs := round(dist(start, end) / STUD_GAP)):
            return
        places = np.linspace(start, end, studs + 1).round().astype(int)
        inside = ((places >= self._area.topleft) & (places <= self._area.bottomright)).all(axis=1)
        for stud in np.flatnonzero(inside).tolist():
            name = "sprites/rail" if stud in (0, studs) else "sprites/stud"
            self.props.add(name, tuple(places[stud].tolist()))


def deck_box(centre: Point, width: int) -> pygame.Rect:
    box = pygame.Rect(0, 0, width, THICKNESS)
    box.center = round(centre[0]), round(centre[1])
    return box


def deck(box: pygame.Rect) -> Blit:
    return centred(_deck(box.width), *box.center)


def _leg_box(leg: Leg) -> Box:
    (left, right), (top, bottom) = map(sorted, zip(*leg, strict=True))
    return left, top, right, bottom


@lru_cache(maxsize=64)
def _deck(width: int) -> pygame.Surface:
    left, middle, right = frames("lift")
    picture, half = blank((width, TILE)), TILE // 2
    picture.blit(left, (0, 0), (0, 0, half, TILE))
    for x in range(half, width - half, half):
        picture.blit(middle, (x, 0), (x % TILE, 0, min(half, width - half - x), TILE))
    picture.blit(right, (width - half, 0), (half, 0, half, TILE))
    return picture
