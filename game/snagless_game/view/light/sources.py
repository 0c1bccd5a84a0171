"""Which things in a World give light, and what each light is like."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from snagless_game.level import Polygon, Thing
from snagless_game.sim.world import World
from snagless_game.tiles import TILE, Colour, Point, where
from snagless_game.view.actors.moving import between, drawn_at
from snagless_game.view.light.lights import Light, sprite
from snagless_game.view.nearby import Box, Nearby, as_polygon, box_around, box_of
from snagless_game.view.surfaces import Size

MAX_LIGHTS = 256  # in one view, which bounds a frame's time and the cache's memory
FLICKER_RATE = 0.075  # radians per tick, of the slowest wave: about one and a half a second


class Source(NamedTuple):
    radius: int  # px
    colour: Colour
    brightness: float
    flicker: float = 0.0  # the share of its brightness that comes and goes
    cone: bool = False
    shadowed: bool = True


LANTERN = Source(112, (255, 208, 112), 0.8)
CARRIED_FLAME = Source(136, (255, 160, 48), 1.1, flicker=0.08)
THROWN_FLAME = Source(80, (255, 150, 40), 1.3, flicker=0.1)
BURNING = Source(72, (255, 108, 0), 0.6, flicker=0.25)
LAVA = Source(72, (255, 80, 0), 0.6, flicker=0.12)
CHECKPOINT = Source(72, (150, 255, 190), 0.7)
THINGS = {
    "torch": Source(104, (255, 144, 12), 1.7, flicker=0.12),
    "fire": Source(128, (255, 72, 8), 1.2, flicker=0.16),
    "lamp": Source(208, (255, 240, 156), 1.8, cone=True),
    "crystal": Source(104, (40, 170, 255), 1.45),
    "goal": Source(96, (255, 216, 96), 1.1),
    "gem": Source(22, (255, 110, 200), 0.9, shadowed=False),
    "checkpoint": Source(26, (200, 220, 255), 0.5, shadowed=False),
}
SOURCES = (LANTERN, CARRIED_FLAME, THROWN_FLAME, BURNING, LAVA, CHECKPOINT)

Shining = tuple[Source, Point]


class LightSources:
    def __init__(self, world: World, size: Size) -> None:
        self._world, self._size = world, size
        self._things = Nearby((t for t in world.level.things if t.name in THINGS), _thing_box)
        shapes = [*map(as_polygon, world.level.blocks), *world.level.polygons]
        self._pools = Nearby((shape for shape in shapes if shape.kind.harmful), box_of)
        self._source_of = lru_cache(maxsize=4 * MAX_LIGHTS)(self._dimmed_by_crowd)
        for source in (*SOURCES, *THINGS.values()):  # now, and not as each first comes into view
            sprite(source.radius, source.colour, source.cone)

    def in_view(self, left: int, top: int, blend: float, calm: bool = False) -> Iterator[Light]:
        """The lights that reach the view with this corner. `calm` keeps them from flickering."""
        view = left, top, left + self._size[0], top + self._size[1]
        phase = (self._world.tick + blend) * FLICKER_RATE
        for still, shining in ((False, self._moving(blend)), (True, self._still(view))):
            for (radius, colour, brightness, flicker, cone, shadowed), at in islice(
                shining, MAX_LIGHTS
            ):
                if flicker and not calm:
                    own_phase = phase + (1.7 * at[0] + 2.3 * at[1] if still else 0)
                    brightness *= 1 + flicker * _waver(own_phase)
                yield Light(at, radius, colour, brightness, cone, still, shadowed)

    def _moving(self, blend: float) -> Iterator[Shining]:
        world, player = self._world, self._world.player
        x, y = drawn_at(player, blend)
        yield CARRIED_FLAME if player.has_flame else LANTERN, (x, y - 3)
        for flame in world.fire.flames:
            yield THROWN_FLAME, between(flame, blend)

    def _still(self, view: Box) -> Iterator[Shining]:
        fire, pickups = self._world.fire, self._world.pickups
        if pickups.checkpoint:
            yield CHECKPOINT, (pickups.checkpoint[0] * TILE, pickups.checkpoint[1] * TILE)
        for thing in self._things.within(*view):
            is_out = thing.name == "fire" and (int(thing.x), int(thing.y)) not in fire.hearths
            if not (is_out or (thing.x, thing.y) in pickups.taken):
                yield self._source_of(thing), (thing.x * TILE, thing.y * TILE)
        reach = max(LAVA.radius, BURNING.radius + TILE)
        near = view[0] - reach, view[1] - reach, view[2] + reach, view[3] + reach
        yield from self._lava(near)
        for pool in self._pools.within(*near):
            yield from ((LAVA, at) for at in _along_top(pool, near))
        yield from self._burning(near)

    def _dimmed_by_crowd(self, thing: Thing) -> Source:
        """Lights of a kind that stand close share their brightness, or they would bleach a room."""
        source, x, y = THINGS[thing.name], thing.x * TILE, thing.y * TILE
        crowd = sum(
            max(0, 1 - math.dist((x, y), (other.x * TILE, other.y * TILE)) / source.radius)
            for other in self._things.within(x, y, x, y)
            if other.name == thing.name
        )
        return source._replace(brightness=source.brightness / crowd)

    def _lava(self, near: Box) -> Iterator[Shining]:
        """A light on every other cell of a pool's surface, and on a pool one cell wide."""
        left, top, right, bottom = (max(0, round(side / TILE)) for side in near)
        molten = where(self._world.terrain.cells[top:bottom, left:right], lambda k: k.harmful)
        if molten.any():
            molten[1:] &= ~molten[:-1]
            odd = 1 + left % 2
            molten[:, odd::2] &= ~molten[:, odd - 1 : -1 : 2]
            for row, column in np.argwhere(molten).tolist():
                yield LAVA, ((left + column + 0.5) * TILE, (top + row + 0.1) * TILE)

    def _burning(self, near: Box) -> Iterator[Shining]:
        """Wood is solid, so its light stands just outside each face that is open to the air."""
        for column, row in self._world.fire.burning:
            if not (near[0] < column * TILE < near[2] and near[1] < row * TILE < near[3]):
                continue
            for across, down in ((0, -1), (-1, 0), (1, 0), (0, 1)):
                x, y = column + across, row + down
                if not self._world.terrain.kind_at((x, y)).solid:
                    yield BURNING, ((x + 0.5 - across / 4) * TILE, (y + 0.5 - down / 4) * TILE)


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


def _waver(phase: float) -> float:
    """Between -1 and 1, from three waves that seldom line up."""
    return 0.5 * math.sin(phase) + 0.3 * math.sin(2.3 * phase) + 0.2 * math.sin(5.1 * phase)


def _thing_box(thing: Thing) -> Box:
    return box_around(thing.x, thing.y, THINGS[thing.name].radius)
