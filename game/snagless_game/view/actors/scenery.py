"""The things that stay where the level put them: torches, gems, the goal and the rest."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import pygame

from snagless_game.level import Level, Thing
from snagless_game.sim.lift import Lift
from snagless_game.sim.world import World
from snagless_game.tiles import EMPTY, KINDS, TILE, Cells, Grouping, Kind, Point
from snagless_game.view.actors.animations import Layer, Props
from snagless_game.view.nearby import Box, Nearby
from snagless_game.view.surfaces import blank
from snagless_game.view.terrain import tile_sprites
from snagless_game.view.terrain.painter import TerrainPainter

RATE = 11  # frames per second
REACH = 24  # px from a thing's centre to the edge of its picture
DRAWN_FROM_THE_WORLD = {"crate", "beetle", "lift", "rail"}
STUD_GAP = 8  # px along a lift's track
SPARKING = {"torch": 0.35, "fire": 2.0}  # strengths; see Effects.update


class Support(NamedTuple):
    """What holds a thing up. Lengths are in tiles."""

    picture: str
    down: int  # 1 for a pole, -1 for a chain
    longest: int
    otherwise: int  # its length when it finds nothing


SUPPORTS = {"lamp": Support("chain", -1, 24, 24), "torch": Support("pole", 1, 4, 0)}


class Scenery:
    """A World's things as they are now: gems taken, fires out, the checkpoint reached."""

    def __init__(self, world: World) -> None:
        self._world = world
        things = [thing for thing in world.level.things if thing.name not in DRAWN_FROM_THE_WORLD]
        tracks = [piece for lift in world.lifts for piece in _track(lift)]
        self._things = Nearby([*tracks, *things], _box)
        self._shown: list[Thing] = []
        self.props = Props()

    def look_at(self, view: pygame.Rect) -> None:
        near = self._things.within(*view.topleft, *view.bottomright)
        shown = [now for thing in near if (now := self._as_it_is(thing))]
        if shown != self._shown:
            self._shown, self.props = shown, props_of(shown, self._world.level.cells)

    def fires(self) -> Iterator[tuple[Point, float]]:
        for thing in self._shown:
            if thing.name in SPARKING:
                yield (thing.x * TILE, thing.y * TILE - 6), SPARKING[thing.name]

    def _as_it_is(self, thing: Thing) -> Thing | None:
        pickups, place = self._world.pickups, (thing.x, thing.y)
        match thing.name:
            case "gem" if place in pickups.taken:
                return None
            case "checkpoint" if place == pickups.checkpoint:
                return Thing("checkpoint_on", *place)
            case "fire" if (int(thing.x), int(thing.y)) not in self._world.fire.hearths:
                return Thing("fire_out", *place)
        return thing


def _track(lift: Lift) -> Iterator[Thing]:
    start, end = lift.track
    if studs := round(start.get_distance(end) / STUD_GAP):
        for stud in range(studs + 1):
            place = start.interpolate_to(end, stud / studs) / TILE
            yield Thing("rail" if stud in (0, studs) else "stud", *place)


def _box(thing: Thing) -> Box:
    x, y = thing.x * TILE, thing.y * TILE
    support = SUPPORTS.get(thing.name)
    end = y + support.down * support.longest * TILE if support else y
    return x - REACH, min(y, end) - REACH, x + REACH, max(y, end) + REACH


def props_of(things: Iterable[Thing], cells: Cells) -> Props:
    """Things as the level places them. A thing's name is that of its picture."""
    props = Props()
    for thing in things:
        x, y = round(thing.x * TILE), round(thing.y * TILE)
        if support := SUPPORTS.get(thing.name):
            for step in range(1, _length(support, int(thing.x), int(thing.y), cells) + 1):
                props.add(f"sprites/{support.picture}", (x, y + support.down * (step * TILE - 2)))
        props.add(f"sprites/{thing.name}", (x, y), RATE, tile_sprites.scramble(x, y) % 16)
    return props


def _length(support: Support, column: int, row: int, cells: Cells) -> int:
    """In tiles, up to and into the first tile that it meets. A pole needs firm ground."""
    for step in range(1, support.longest + 1):
        far_row = row + support.down * step
        if not (0 <= far_row < len(cells) and 0 <= column < cells.shape[1]):
            break
        kind = KINDS[cells[far_row, column]]
        if kind is not EMPTY:
            firm = kind.solid and kind.grouping in (Grouping.AREA, Grouping.RAMP)
            return step if firm else min(step, support.otherwise)
    return support.otherwise


def draw_things(
    surface: pygame.Surface, things: Iterable[Thing], cells: Cells, left: int, top: int
) -> None:
    """Every layer at once, for a picture with no World and no lighting."""
    props, view = props_of(things, cells), surface.get_rect(topleft=(left, top))
    for layer in Layer:
        surface.blits(list(props.blits(layer, view, 0)), False)


@cache
def icon(subject: Kind | str) -> pygame.Surface:
    """A tile-sized picture of a kind, or of a thing by its name."""
    cells, picture = np.zeros((3, 3), np.uint8), blank((3 * TILE, 3 * TILE))
    if isinstance(subject, Kind):
        cells[1, 1] = subject.code
        TerrainPainter(Level("icon", "icon", cells, (0, 0)), cells).draw(picture, 0, 0)
        return picture.subsurface(TILE, TILE, TILE, TILE)
    draw_things(picture, [Thing(subject, 1.5, 1.5)], cells, 0, 0)
    ink = picture.get_bounding_rect()
    side = TILE if subject in SUPPORTS else max(TILE, *ink.size)  # without all of its chain
    square = blank((side, side))
    square.blit(picture, (side // 2 - ink.centerx, side - ink.bottom - max(0, side - ink.h) // 2))
    return pygame.transform.smoothscale(square, (TILE, TILE))
