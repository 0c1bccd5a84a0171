"""A World's things in their present state: gems taken, fires out, the checkpoint reached."""

from collections.abc import Iterable, Iterator

import pygame

from snagless.level import Thing
from snagless.sim.lift import Lift
from snagless.sim.world import World
from snagless.tiles import TILE, Point
from snagless.view.nearby import Box, Nearby
from snagless.view.props import Layer, Props
from snagless.view.sprites import Blit
from snagless.view.things import REACH, SUPPORTS, props_of

DRAWN_FROM_THE_WORLD = {"crate", "beetle", "lift", "rail"}
STUD_GAP = 8  # px along a lift's track
SPARKING = {"torch": 0.35, "fire": 2.0}  # strengths; see Effects.update


class Scenery:
    def __init__(self, world: World) -> None:
        self._world = world
        things = [thing for thing in world.level.things if thing.name not in DRAWN_FROM_THE_WORLD]
        tracks = [piece for lift in world.lifts for piece in _track(lift)]
        self._things = Nearby([*tracks, *things], _box)
        self._shown: list[Thing] = []
        self._props = Props()

    def look_at(self, view: pygame.Rect) -> None:
        near = self._things.within(*view.topleft, *view.bottomright)
        shown = [now for thing in near if (now := self._as_it_is(thing))]
        if shown != self._shown:
            self._shown, self._props = shown, props_of(shown, self._world.level.cells)

    def blits(self, layer: Layer, view: pygame.Rect, clock: float) -> Iterable[Blit]:
        return self._props.blits(layer, view, clock)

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
