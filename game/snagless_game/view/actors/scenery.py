"""The things that stay where the level put them: torches, gems, the goal and the rest."""

from collections.abc import Iterator
from math import dist

import pygame

from snagless_game.level import Thing
from snagless_game.sim.events import Event
from snagless_game.sim.terrain import Terrain
from snagless_game.sim.world import World
from snagless_game.things import THINGS, Support
from snagless_game.tiles import EMPTY, KINDS, TILE, Cells, Point
from snagless_game.view import assets
from snagless_game.view.actors.animations import Depth, Prop, Props, trim
from snagless_game.view.areas import Nearby, area_of
from snagless_game.view.sprites import Frames, exists, frames
from snagless_game.view.surfaces import blank
from snagless_game.view.terrain.tile_sprites import scramble

RATE, USED_RATE = 11, 30  # frames per second
REACH = 24  # px from a thing's centre to the edge of its picture
USED = "_used"  # ends the name of the animation that a thing plays once, as a spring bounces


class Scenery:
    def __init__(self, terrain: Terrain) -> None:
        self.terrain, self._level, self._things = terrain, terrain.level, Nearby(_area)
        self.shown: list[tuple[Thing, str]] = []  # those that show or shine, and their pictures
        self.props = Props()
        self._used: dict[Thing, int] = {}  # the frame, counted from time 0, at which each began

    def near(self, area: pygame.Rect) -> list[Thing]:
        """The things whose picture or light reaches an area of world px."""
        return self._things.within(self.terrain.level.things, area)

    def notice(self, event: Event, clock: float) -> None:
        """Start a thing's animation, if the event is named after it and happened where it is."""
        if exists(f"sprites/{event.name}{USED}"):
            for thing in self.near(pygame.Rect(event.position, (1, 1))):
                is_there = dist((thing.x * TILE, thing.y * TILE), event.position) < TILE / 2
                if is_there and thing.name == event.name:
                    self._used[thing], self.shown = int(clock * USED_RATE), []

    def look_at(self, view: pygame.Rect, clock: float, world: World | None) -> None:
        """Show things as play has left them or, with no World, as the level places them."""
        level, things = self.terrain.level, self.near(view)
        for thing, start in list(self._used.items()):
            if clock * USED_RATE >= start + len(frames(thing.name + USED)):
                del self._used[thing]
        if world:
            shown = [(thing, name) for thing in things if (name := self._picture(thing, world))]
        else:  # a lift's cells are drawn as one deck, by Lifts
            things = [Thing("spawn", *level.spawn), *things]
            shown = [(thing, thing.name) for thing in things if thing.name != "lift"]
        if shown != self.shown or level is not self._level:
            self.shown, self._level, self.props = shown, level, Props()
            for thing, picture in shown:
                self._add(thing, picture)

    def fires(self) -> Iterator[tuple[Point, float]]:
        """The places in world px that throw sparks, and their strengths."""
        for thing, picture in self.shown:
            if picture == thing.name and (sparks := THINGS[picture].sparks):
                yield (thing.x * TILE, thing.y * TILE - 6), sparks

    def _picture(self, thing: Thing, world: World) -> str | None:
        """The name of a thing's picture in play. None if it has gone, or is drawn elsewhere."""
        if THINGS[thing.name].moves or thing.name == "rail":
            return None
        match thing.name:
            case "gem" if (thing.x, thing.y) in world.pickups.taken:
                return None
            case "checkpoint" if (thing.x, thing.y) == world.pickups.checkpoint:
                return "checkpoint_on"
            case "fire" if (int(thing.y), int(thing.x)) not in world.fire.hearths:
                return "fire_out"
        return thing.name + USED if self._used and thing in self._used else thing.name

    def _add(self, thing: Thing, picture: str) -> None:
        x, y = round(thing.x * TILE), round(thing.y * TILE)
        support = THINGS[thing.name].support
        if support and (length := _length(support, int(thing.y), int(thing.x), self._level.cells)):
            column, box = _stacked(support.picture, length)
            middle = y + support.down * ((length + 1) * TILE // 2 - 2)
            self.props.place(Depth.BEHIND, Prop(column, box.move(x, middle)))
        began = self._used.get(thing)
        timing = (RATE, scramble(x, y) % 16) if began is None else (USED_RATE, -began)
        self.props.add(f"sprites/{picture}", (x, y), *timing)


def _area(thing: Thing) -> pygame.Rect:
    """The world px that a thing's picture, its pole or chain, and its light may reach."""
    glow, support = THINGS[thing.name].glow, THINGS[thing.name].support
    end = thing.y + support.down * support.longest if support else thing.y
    lit = area_of([(thing.x, thing.y)], glow.radius if glow else REACH)
    return lit.union(area_of([(thing.x, thing.y), (thing.x, end)], REACH))


@assets.cached()
def _stacked(name: str, count: int) -> tuple[Frames, pygame.Rect]:
    """`count` tiles of a pole or a chain, as one trimmed picture."""
    column = blank((TILE, count * TILE))
    column.blits([(frames(name)[0], (0, y)) for y in range(0, count * TILE, TILE)])
    return trim([column])


def _length(support: Support, row: int, column: int, cells: Cells) -> int:
    """A pole's or chain's length in tiles: to firm ground within reach, or else its default."""
    for step in range(1, support.longest + 1):
        far_row = row + support.down * step
        if not (0 <= far_row < len(cells) and 0 <= column < cells.shape[1]):
            break
        kind = KINDS[cells[far_row, column]]
        if kind is not EMPTY:
            firm = kind.solid and not (kind.loose or kind.belt)
            return step if firm else min(step, support.otherwise)
    return support.otherwise
