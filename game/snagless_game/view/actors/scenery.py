"""The things that stay where the level put them: torches, gems, the goal and the rest."""

from collections.abc import Iterator
from math import dist

import numpy as np
import pygame

from snagless_game.level import Level, Thing
from snagless_game.sim.events import Event
from snagless_game.sim.terrain import Terrain
from snagless_game.sim.world import World
from snagless_game.things import THINGS, Support
from snagless_game.tiles import EMPTY, KINDS, TILE, Cells, Grouping, Kind, Point
from snagless_game.view import assets
from snagless_game.view.actors.animations import Layer, Prop, Props
from snagless_game.view.nearby import Box, Nearby, sides
from snagless_game.view.sprites import exists, frames
from snagless_game.view.surfaces import blank
from snagless_game.view.terrain import tile_sprites
from snagless_game.view.terrain.painter import TerrainPainter

RATE, USED_RATE = 11, 30  # frames per second
REACH = 24  # px from a thing's centre to the edge of its picture
USED = "_used"  # ends the name of what a thing plays once, at the event of its own name

Shown = tuple[Thing, str]  # with the name of its picture


class Scenery:
    def __init__(self, world: World) -> None:
        self._world, self._level = world, world.level
        self._things = Nearby[Thing]((), _box)
        self._shown: list[Shown] = []
        self._used: dict[Thing, int] = {}  # the frame, counted from time 0, at which each began
        self.props = Props()

    def notice(self, event: Event, clock: float) -> None:
        if event.name in THINGS and exists(f"sprites/{event.name}{USED}"):
            for thing in self._near(pygame.Rect(event.position, (0, 0))):
                is_there = dist((thing.x * TILE, thing.y * TILE), event.position) < TILE / 2
                if is_there and thing.name == event.name:
                    self._used[thing], self._shown = int(clock * USED_RATE), []

    def look_at(self, view: pygame.Rect, clock: float) -> None:
        """Show things as they are now: gems taken, fires out, the checkpoint reached."""
        self._used = {
            thing: start
            for thing, start in self._used.items()
            if clock * USED_RATE < start + len(frames(thing.name + USED))
        }
        self._show(
            [
                (thing, picture + USED if self._used and thing in self._used else picture)
                for thing in self._near(view)
                if (picture := picture_now(thing, self._world))
            ]
        )

    def look_at_layout(self, view: pygame.Rect) -> list[Thing]:
        """Show things as the level places them, and return those. Lifts have decks instead."""
        things = [Thing("spawn", *self._world.level.spawn), *self._near(view)]
        self._show([(thing, thing.name) for thing in things if thing.name != "lift"])
        return things

    def fires(self) -> Iterator[tuple[Point, float]]:
        for thing, picture in self._shown:
            if picture == thing.name and (sparks := THINGS[picture].sparks):
                yield (thing.x * TILE, thing.y * TILE - 6), sparks

    def _near(self, view: pygame.Rect) -> list[Thing]:
        self._things.update(self._world.level.things)
        return self._things.within(*sides(view))

    def _show(self, shown: list[Shown]) -> None:
        level = self._world.level
        if shown != self._shown or level is not self._level:
            self._shown, self._level, self.props = shown, level, Props()
            for thing, picture in shown:
                _add(self.props, thing, picture, level.cells, self._used.get(thing))


def picture_now(thing: Thing, world: World) -> str | None:
    """The name of a thing's picture, after what play has done. None if it is not there."""
    if THINGS[thing.name].moves or thing.name == "rail":  # lifts draw their own tracks
        return None
    match thing.name:
        case "gem" if (thing.x, thing.y) in world.pickups.taken:
            return None
        case "checkpoint" if (thing.x, thing.y) == world.pickups.checkpoint:
            return "checkpoint_on"
        case "fire" if (int(thing.x), int(thing.y)) not in world.fire.hearths:
            return "fire_out"
    return thing.name


def _box(thing: Thing) -> Box:
    x, y = thing.x * TILE, thing.y * TILE
    support = THINGS[thing.name].support
    end = y + support.down * support.longest * TILE if support else y
    return x - REACH, min(y, end) - REACH, x + REACH, max(y, end) + REACH


def _add(props: Props, thing: Thing, picture: str, cells: Cells, began: int | None = None) -> None:
    x, y = round(thing.x * TILE), round(thing.y * TILE)
    support = THINGS[thing.name].support
    if support and (length := _length(support, int(thing.x), int(thing.y), cells)):
        column, ink = _stacked(support.picture, length)
        top = y + TILE // 2 - 2 if support.down > 0 else y - TILE // 2 + 2 - length * TILE
        props.place(Layer.BEHIND, Prop([column], ink.move(x - TILE // 2, top)))
    timing = (RATE, tile_sprites.scramble(x, y) % 16) if began is None else (USED_RATE, -began)
    props.add(f"sprites/{picture}", (x, y), *timing)


@assets.cached()
def _stacked(name: str, count: int) -> tuple[pygame.Surface, pygame.Rect]:
    """So many tiles of a pole or a chain as one picture, cut down to its ink, and where that is."""
    column = blank((TILE, count * TILE))
    column.blits([(frames(name)[0], (0, y)) for y in range(0, count * TILE, TILE)])
    ink = column.get_bounding_rect()
    return column.subsurface(ink).copy(), ink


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


@assets.cached()
def icon(subject: Kind | str) -> pygame.Surface:
    """A tile-sized picture of a kind, or of a thing by its name."""
    cells, picture = np.zeros((3, 3), np.uint8), blank((3 * TILE, 3 * TILE))
    if isinstance(subject, Kind):
        cells[1, 1] = subject.code
        painter = TerrainPainter(Terrain(Level("icon", "icon", cells, (0, 0))))
        painter.look_at(picture.get_rect())
        painter.draw(picture, 0)
        picture.blits([*painter.blits(Layer.FRONT, 0), *painter.blits(Layer.GLOW, 0)])
        return picture.subsurface(TILE, TILE, TILE, TILE).copy()
    _add(props := Props(), Thing(subject, 1.5, 1.5), subject, cells)
    picture.blits([blit for layer in Layer for blit in props.blits(layer, picture.get_rect(), 0)])
    ink = picture.get_bounding_rect()
    side = TILE if THINGS[subject].support else max(TILE, *ink.size)  # without all of its chain
    square = blank((side, side))
    square.blit(picture, (side // 2 - ink.centerx, side - ink.bottom - max(0, side - ink.h) // 2))
    return pygame.transform.smoothscale(square, (TILE, TILE))
