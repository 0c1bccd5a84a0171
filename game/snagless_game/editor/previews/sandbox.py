"""A second World in which to try things out. It loads only the part of the level that they need."""

from collections.abc import Iterator
from dataclasses import replace
from time import perf_counter

import numpy as np
from pygame import Rect

from snagless_game.level import Block, Level, Polygon
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.tiles import TILE
from snagless_game.view.areas import shapes_in

Steps = Iterator[None]  # a generator that yields often, so that it can be spread over frames


def advance(work: Steps, seconds: float) -> bool:
    """Do some of the work, for about this long. Returns False once there is none left."""
    deadline = perf_counter() + seconds
    return any(perf_counter() >= deadline for _ in work)


class Sandbox:
    world: World

    def __init__(self) -> None:
        self._made_for: object = None

    def start(self, level: Level, mode: Mode, area: Rect) -> Steps:
        """Start the level afresh. Only this area of it, in px, is sure to be up to date."""
        if self._made_for != (level.cells.shape, mode):
            blank = Level(level.id, level.name, np.zeros_like(level.cells), (0.5, 0.5))
            self.world, self._made_for = World(blank, mode), (level.cells.shape, mode)
        terrain = self.world.terrain
        inside = area.clip(0, 0, level.width * TILE, level.height * TILE)
        columns = slice(inside.left // TILE, inside.right // TILE)
        for row in range(inside.top // TILE, inside.bottom // TILE):
            if (terrain.cells[row, columns] != level.cells[row, columns]).any():
                terrain[row, columns] = level.cells[row, columns]
                yield
        shapes = shapes_in(level, area)
        things = tuple(
            thing
            for thing in level.things  # a lift may come from afar, along its rails
            if thing.name in ("lift", "rail") or area.collidepoint(thing.x * TILE, thing.y * TILE)
        )
        part = replace(
            level,
            cells=terrain.cells.copy(),
            things=things,
            blocks=tuple(shape for shape in shapes if isinstance(shape, Block)),
            polygons=tuple(shape for shape in shapes if isinstance(shape, Polygon)),
        )
        terrain.adopt(part)
        yield
        if not terrain.overflow:
            self.world.restart(part)
