"""Which things in a level give light, and what each light is like."""

import math
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
from pygame import Rect

from snagless_game.level import PointLight, Polygon, Thing
from snagless_game.sim.fire import Fire
from snagless_game.sim.world import World
from snagless_game.themes import THEMES
from snagless_game.things import THINGS, Glow
from snagless_game.tiles import TILE, Point, where
from snagless_game.view.actors.fire import CROWD, burning_in
from snagless_game.view.actors.moving import between, drawn_at
from snagless_game.view.actors.scenery import Scenery
from snagless_game.view.areas import Nearby, area_of, as_polygon, shapes_in, sides_of
from snagless_game.view.light.lights import Light

MAX_LIGHTS = 256  # in one view, which bounds a frame's time and the cache's memory
STEADY_CROWD = 5  # where this many lights overlap, their flickers would only cancel out
FIRE_SQUARE = 4  # cells along the side of a square of burning wood that shares one light

LANTERN = Glow(0, (255, 208, 112), 0.8)  # its radius is the theme's
CARRIED_FLAME = Glow(144, (255, 160, 48), 1.15, flicker=0.08)
THROWN_FLAME = Glow(96, (255, 150, 40), 1.3, flicker=0.1)
BURNING = Glow(88, (255, 108, 0), 0.55, flicker=0.25, shadowed=False)
LAVA = Glow(72, (255, 80, 0), 0.6, flicker=0.12)
CHECKPOINT = Glow(72, (150, 255, 190), 0.7)
POINT_BRIGHTNESS = 1.4
GLOWS = {name: kind.glow for name, kind in THINGS.items() if kind.glow}


class LightSources:
    """Lists the lights that reach a view. Call the scenery's `look_at` with that view first."""

    def __init__(self, scenery: Scenery) -> None:
        self._scenery, self._terrain = scenery, scenery.terrain
        self._points = Nearby[PointLight](lambda at: area_of([(at.x, at.y)], at.radius * TILE))
        self._of_things: dict[Thing, Light] = {}
        self._things = self._terrain.level.things  # for which those were worked out

    def in_play(self, world: World, view: Rect, blend: float) -> Iterator[Light]:
        yield self._in_hand(drawn_at(world.player, blend), world.player.has_flame)
        for flame in world.fire.flames[:MAX_LIGHTS]:
            yield Light(between(flame, blend), *THROWN_FLAME)
        if flag := world.pickups.checkpoint:
            yield _light(CHECKPOINT, *flag)
        yield from islice(chain(self._fixed(view), _burning(world.fire, view)), MAX_LIGHTS)

    def as_placed(self, view: Rect) -> Iterator[Light]:
        """The lights that the level starts with, and the lantern at its spawn."""
        x, y = self._terrain.level.spawn
        yield self._in_hand((x * TILE, y * TILE), has_flame=False)
        yield from islice(self._fixed(view), MAX_LIGHTS)

    def _in_hand(self, player: Point, has_flame: bool) -> Light:
        lantern = LANTERN._replace(radius=THEMES[self._terrain.level.theme].lantern)
        place = round(player[0]), round(player[1]) - 3
        return Light(place, *(CARRIED_FLAME if has_flame else lantern))

    def _fixed(self, view: Rect) -> Iterator[Light]:
        level = self._terrain.level
        for light in self._points.within(level.lights, view):
            place = light.x * TILE, light.y * TILE
            yield Light(place, round(light.radius * TILE), light.colour, POINT_BRIGHTNESS)
        if level.things is not self._things or len(self._of_things) > 4 * MAX_LIGHTS:
            self._things, self._of_things = level.things, {}
        for thing, picture in self._scenery.shown:
            if thing.name in GLOWS and picture != "fire_out":
                yield self._of_things.get(thing) or self._of_thing(thing)
        near = view.inflate(2 * LAVA.radius, 2 * LAVA.radius)
        yield from self._lava(near)
        for shape in shapes_in(level, near):
            if shape.kind.harmful:
                yield from _along_top(as_polygon(shape), near)

    def _of_thing(self, thing: Thing) -> Light:
        """Lights of a kind that stand close share their brightness, or they would bleach a room."""
        glow, place = GLOWS[thing.name], (thing.x, thing.y)
        crowd = sum(
            max(0, 1 - math.dist(place, (other.x, other.y)) * TILE / glow.radius)
            for other in self._scenery.near(area_of([place]))
            if other.name == thing.name
        )
        flicker = glow.flicker if crowd < STEADY_CROWD else 0
        glow = glow._replace(brightness=glow.brightness / crowd, flicker=flicker)
        return self._of_things.setdefault(thing, _light(glow, *place))

    def _lava(self, near: Rect) -> Iterator[Light]:
        """A light on every other cell of a pool's surface, and on a pool one cell wide."""
        sides = *near.topleft, *near.bottomright
        left, top, right, bottom = (max(0, round(side / TILE)) for side in sides)
        molten = where(self._terrain.cells[top:bottom, left:right], lambda kind: kind.harmful)
        if molten.any():
            molten[1:] &= ~molten[:-1]
            odd = 1 + left % 2
            molten[:, odd::2] &= ~molten[:, odd - 1 : -1 : 2]
            for row, column in np.argwhere(molten).tolist():
                yield _light(LAVA, left + column + 0.5, top + row + 0.1)


def _light(glow: Glow, x: float, y: float) -> Light:
    """A light that stands still at a place in tiles, and flickers out of step with others."""
    return Light((x * TILE, y * TILE), *glow, phase=(23 * x + 31.3 * y) * TILE)


def _along_top(pool: Polygon, near: Rect) -> Iterator[Light]:
    """Lights two tiles apart on the upper side of a polygon of lava, where that is near."""
    (left, _), (right, _) = min(pool.points), max(pool.points)
    edges = [sorted(side) for side in sides_of(pool)]
    x = left + min(1, right - left) / 2
    x += 2 * max(0, (near.left / TILE - x) // 2)
    while x <= min(right, near.right / TILE):
        ys = [np.interp(x, (x0, x1), (y0, y1)) for (x0, y0), (x1, y1) in edges if x0 <= x <= x1]
        yield _light(LAVA, x, min(map(float, ys)))
        x += 2


def _burning(fire: Fire, view: Rect) -> Iterator[Light]:
    """One light amid the fire in each square of a grid, so that a wildfire needs few."""
    tiles = burning_in(fire, view.inflate(2 * BURNING.radius, 2 * BURNING.radius))
    if not len(tiles):
        return
    (rows, columns, _), scale = tiles.T, 2 if len(tiles) > CROWD else 1
    side, glow = scale * FIRE_SQUARE, BURNING._replace(radius=scale * BURNING.radius)
    squares = rows // side << 32 | columns // side
    _, square, counts = np.unique(squares, return_inverse=True, return_counts=True)
    xs, ys = (np.bincount(square, axis) / counts for axis in (columns + 0.5, rows))
    for x, y, count in zip(xs.tolist(), ys.tolist(), counts.tolist(), strict=True):
        brightness = BURNING.brightness * min(count, FIRE_SQUARE) ** 0.5
        yield _light(glow._replace(brightness=brightness), x, y)
