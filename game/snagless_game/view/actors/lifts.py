"""The pictures of lifts: their decks, and the studs along their tracks."""

from collections.abc import Iterable
from itertools import pairwise
from math import dist

import numpy as np
import pygame
from pymunk import Vec2d

from snagless_game.level import Level, LiftPath
from snagless_game.rails import lift_paths
from snagless_game.sim.lift import THICKNESS, Lift
from snagless_game.tiles import TILE, Point
from snagless_game.view import assets
from snagless_game.view.actors.animations import Props
from snagless_game.view.actors.moving import between
from snagless_game.view.areas import STRIDE, area_of
from snagless_game.view.chunks import NOWHERE
from snagless_game.view.sprites import Blit, image
from snagless_game.view.surfaces import blank
from snagless_game.view.terrain.map_art import ArtworkPainter

STUD_GAP = 8  # px


class Lifts:
    """Every lift's deck, and its track, which has a wheel at each end and bend."""

    def __init__(self) -> None:
        self.at_start: list[Lift] = []  # as the level places them
        self.props = Props()  # the tracks near the view
        self._made_from: object = None
        self._own_art: dict[LiftPath, tuple[pygame.Surface, Point]] = {}
        self._legs: list[tuple[Vec2d, Vec2d]] = []  # the straight parts of the tracks, in world px
        self._area = NOWHERE  # that the props cover

    def look_at(self, level: Level, art: ArtworkPainter | None, view: pygame.Rect) -> None:
        made_from = level.things, level.lifts, art
        if made_from != self._made_from:
            self.at_start, self._area = list(map(Lift, lift_paths(level))), NOWHERE
            self._own_art = {p: own for p in level.lifts if art and (own := art.lift_picture(p))}
            ours = (lift for lift in self.at_start if lift.path not in self._own_art)
            self._legs = [leg for lift in ours for leg in pairwise(lift.track)]
        self._made_from = made_from
        if not self._area.contains(view.inflate(TILE, TILE)):
            self._area, self.props = view.inflate(2 * STRIDE, 2 * STRIDE), Props()
            for start, end in self._legs:
                if self._area.colliderect(area_of([start / TILE, end / TILE])):
                    self._add_studs(start, end)

    def decks(
        self, lifts: Iterable[Lift], blend: float, area: pygame.Rect, view: pygame.Rect
    ) -> tuple[list[pygame.Rect], list[Blit]]:
        """The boxes of the decks in an area of world px, and their pictures placed for a view."""
        boxes, blits = [], []
        for lift in lifts:
            if not area.inflate(lift.width, 0).collidepoint(lift.position):
                continue
            x, y = between(lift, blend)
            left, top = round(x - lift.width / 2), round(y - THICKNESS / 2)
            boxes.append(pygame.Rect(left, top, lift.width, THICKNESS))
            ours = _deck(lift.width), (0, (THICKNESS - TILE) // 2)
            picture, (dx, dy) = self._own_art.get(lift.path, ours)
            blits.append((picture, (left + round(dx) - view.x, top + round(dy) - view.y)))
        return boxes, blits

    def _add_studs(self, start: Point, end: Point) -> None:
        if not (studs := round(dist(start, end) / STUD_GAP)):
            return
        places = np.linspace(start, end, studs + 1).round().astype(int)
        inside = ((places >= self._area.topleft) & (places <= self._area.bottomright)).all(axis=1)
        for stud in np.flatnonzero(inside).tolist():
            name = "sprites/rail" if stud in (0, studs) else "sprites/stud"
            self.props.add(name, tuple(places[stud].tolist()))


@assets.cached(64)
def _deck(width: int) -> pygame.Surface:
    """A deck of any width, from a sheet of three tiles: its left end, middle and right end."""
    parts, picture, half = image("sprites/lift"), blank((width, TILE)), TILE // 2
    picture.blit(parts, (0, 0), (0, 0, half, TILE))
    for x in range(half, width - half, half):
        picture.blit(parts, (x, 0), (TILE + x % TILE, 0, min(half, width - half - x), TILE))
    picture.blit(parts, (width - half, 0), (3 * TILE - half, 0, half, TILE))
    return picture
