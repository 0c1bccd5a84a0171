"""Which things in a World give light, and what each light is like."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

import numpy as np
import pygame

from snagless_game.level import PointLight, Polygon, Thing
from snagless_game.sim.grid import in_pixels
from snagless_game.sim.world import World
from snagless_game.themes import THEMES
from snagless_game.things import THINGS, Glow
from snagless_game.tiles import TILE, Point, where
from snagless_game.view.actors.fire import CROWD, burning_in
from snagless_game.view.actors.moving import between, drawn_at
from snagless_game.view.actors.scenery import picture_now
from snagless_game.view.light.lights import Light, sprite
from snagless_game.view.nearby import Box, Nearby, Shapes, as_polygon, box_around, box_of, sides

MAX_LIGHTS = 256  # in one view, which bounds a frame's time and the cache's memory
STEADY_CROWD = 5  # lights that overlap, whose flickers would only cancel out
BLAZE = 4  # cells along the side of a square of burning wood that shares one light

LANTERN = Glow(0, (255, 208, 112), 0.8)  # its radius is the theme's
CARRIED_FLAME = Glow(144, (255, 160, 48), 1.15, flicker=0.08)
THROWN_FLAME = Glow(96, (255, 150, 40), 1.3, flicker=0.1)
BURNING = Glow(88, (255, 108, 0), 0.55, flicker=0.25, shadowed=False)
LAVA = Glow(72, (255, 80, 0), 0.6, flicker=0.12)
CHECKPOINT = Glow(72, (150, 255, 190), 0.7)
POINT_BRIGHTNESS = 1.4
DARK = None, "fire_out"  # the pictures of things that have stopped shining
GLOWS = {name: kind.glow for name, kind in THINGS.items() if kind.glow}


class LightSources:
    def __init__(self, world: World) -> None:
        self._world, self._shapes = world, Shapes()
        self._things = Nearby[Thing]((), _thing_box)
        self._points = Nearby[PointLight]((), lambda at: box_around(at.x, at.y, at.radius * TILE))
        self._of_things: dict[Thing, Light] = {}
        for glow in (CARRIED_FLAME, THROWN_FLAME, BURNING, LAVA, CHECKPOINT, *GLOWS.values()):
            sprite(glow.radius, glow.cone)  # now, and not as each first comes into view

    def in_view(self, view: pygame.Rect, blend: float) -> Iterator[Light]:
        """The lights that reach a view in world px."""
        world, flag = self._world, self._world.pickups.checkpoint
        yield from islice(self._moving(blend), MAX_LIGHTS)
        things = [
            thing for thing in self._things_near(view) if picture_now(thing, world) not in DARK
        ]
        reached = [_light(CHECKPOINT, in_pixels(flag))] if flag else []
        yield from islice(
            chain(reached, self._fixed(view, things), self._burning(view)), MAX_LIGHTS
        )

    def as_placed(self, view: pygame.Rect) -> Iterator[Light]:
        """The lights that the level starts with, the lantern among them, whatever play has done."""
        yield self._in_hand(in_pixels(self._world.level.spawn), has_flame=False)
        yield from islice(self._fixed(view, self._things_near(view)), MAX_LIGHTS)

    def _in_hand(self, player: Point, has_flame: bool) -> Light:
        lantern = LANTERN._replace(radius=THEMES[self._world.level.theme].lantern)
        place = round(player[0]), round(player[1]) - 3
        return Light(place, *(CARRIED_FLAME if has_flame else lantern))

    def _moving(self, blend: float) -> Iterator[Light]:
        world, player = self._world, self._world.player
        yield self._in_hand(drawn_at(player, blend), player.has_flame)
        for flame in world.fire.flames:
            yield Light(between(flame, blend), *THROWN_FLAME)

    def _things_near(self, view: pygame.Rect) -> list[Thing]:
        changed = self._things.update(self._world.level.things)
        if changed or len(self._of_things) > 4 * MAX_LIGHTS:
            self._of_things.clear()
        return [thing for thing in self._things.within(*sides(view)) if thing.name in GLOWS]

    def _fixed(self, view: pygame.Rect, things: Iterable[Thing]) -> Iterator[Light]:
        level = self._world.level
        self._points.update(level.lights)
        for light in self._points.within(*sides(view)):
            place = in_pixels((light.x, light.y))
            yield Light(place, round(light.radius * TILE), light.colour, POINT_BRIGHTNESS)
        yield from (self._of_things.get(thing) or self._of_thing(thing) for thing in things)
        near = view.inflate(2 * LAVA.radius, 2 * LAVA.radius)
        yield from self._lava(sides(near))
        for shape in self._shapes.within(level, near):
            if shape.kind.harmful:
                yield from (_light(LAVA, at) for at in _along_top(as_polygon(shape), sides(near)))

    def _of_thing(self, thing: Thing) -> Light:
        """Lights of a kind that stand close share their brightness, or they would bleach a room."""
        glow, (x, y) = GLOWS[thing.name], in_pixels((thing.x, thing.y))
        crowd = sum(
            max(0, 1 - math.dist((x, y), (other.x * TILE, other.y * TILE)) / glow.radius)
            for other in self._things.within(x, y, x, y)
            if other.name == thing.name
        )
        flicker = glow.flicker if crowd < STEADY_CROWD else 0
        glow = glow._replace(brightness=glow.brightness / crowd, flicker=flicker)
        self._of_things[thing] = _light(glow, (x, y))
        return self._of_things[thing]

    def _lava(self, near: Box) -> Iterator[Light]:
        """A light on every other cell of a pool's surface, and on a pool one cell wide."""
        left, top, right, bottom = (max(0, round(side / TILE)) for side in near)
        molten = where(self._world.terrain.cells[top:bottom, left:right], lambda k: k.harmful)
        if molten.any():
            molten[1:] &= ~molten[:-1]
            odd = 1 + left % 2
            molten[:, odd::2] &= ~molten[:, odd - 1 : -1 : 2]
            for row, column in np.argwhere(molten).tolist():
                yield _light(LAVA, in_pixels((left + column + 0.5, top + row + 0.1)))

    def _burning(self, view: pygame.Rect) -> Iterator[Light]:
        """One light amid the fire in each square of a grid, so that a wildfire needs few."""
        tiles = burning_in(self._world.fire, view.inflate(2 * BURNING.radius, 2 * BURNING.radius))
        if not len(tiles):
            return
        (columns, rows, _), scale = tiles.T, 2 if len(tiles) > CROWD else 1
        side, glow = scale * BLAZE, BURNING._replace(radius=scale * BURNING.radius)
        _, square, counts = np.unique(
            rows // side << 32 | columns // side, return_inverse=True, return_counts=True
        )
        xs, ys = (np.bincount(square, axis) / counts * TILE for axis in (columns + 0.5, rows))
        for x, y, count in zip(xs.tolist(), ys.tolist(), counts.tolist(), strict=True):
            brightness = BURNING.brightness * min(count, BLAZE) ** 0.5
            yield _light(glow._replace(brightness=brightness), (x, y))


def _light(glow: Glow, place: Point) -> Light:
    """One that stands still, and flickers out of step with its neighbours."""
    return Light(place, *glow, 23 * place[0] + 31.3 * place[1])


def _along_top(pool: Polygon, near: Box) -> Iterator[Point]:
    """Points two tiles apart on a polygon's upper side, between the sides of `near`."""
    left, _, right, _ = box_of(pool)
    corners = [(x * TILE, y * TILE) for x, y in pool.points]
    edges = [sorted(edge) for edge in pairwise(corners + corners[:1] if pool.closed else corners)]
    x, gap = left + min(TILE, right - left) / 2, 2 * TILE
    x += gap * max(0, (near[0] - x) // gap)
    while x <= min(right, near[2]):
        ys = [np.interp(x, (x0, x1), (y0, y1)) for (x0, y0), (x1, y1) in edges if x0 <= x <= x1]
        yield x, min(map(float, ys))
        x += gap


def _thing_box(thing: Thing) -> Box:
    glow = THINGS[thing.name].glow
    return box_around(thing.x, thing.y, glow.radius if glow else 0)
