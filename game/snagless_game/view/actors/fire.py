"""Burning wood: its charring, flames and sparks, worked out in bulk for a wildfire's sake."""

from collections.abc import Iterator

import numpy as np
import pygame

from snagless_game.sim.fire import BURN_TICKS, SCALD_TICKS, Fire
from snagless_game.tiles import TILE, Integers, Point
from snagless_game.view.sprites import Blit, Frames, frames, sheet
from snagless_game.view.terrain.tile_sprites import scramble

RATE = 12  # frames per second
CROWD = 200  # burning tiles in view, past which only every other one shows flames
SPARKS, MOST_SPARKING = 2.0, 24  # the strength of each tile's, and how many tiles throw any


def burning_in(fire: Fire, area: pygame.Rect) -> Integers:
    """Return (row, column, ticks alight) for each burning tile in an area of world px."""
    return fire.burning_in(*(side // TILE for side in (*area.topleft, *area.bottomright)))


class Blaze:
    """The tiles that are burning in one view."""

    def __init__(self, fire: Fire, view: pygame.Rect) -> None:
        self._view, self._tiles = view, burning_in(fire, view.inflate(4 * TILE, 4 * TILE))

    def charring(self) -> list[Blit]:
        if not len(self._tiles):
            return []
        stages = sheet("terrain/char")[0]
        return self._blits(stages, self._tiles[:, 2] * len(stages) // BURN_TICKS, self._tiles, 0)

    def flames(self, clock: float) -> list[Blit]:
        if not len(tiles := self._tiles):
            return []
        if len(tiles) > CROWD:
            tiles = tiles[(tiles[:, 0] + tiles[:, 1]) % 2 == 0]
        small, large = frames("flame"), frames("blaze")
        steps = int(clock * RATE) + scramble(tiles[:, 1], tiles[:, 0])
        has_caught = tiles[:, 2] >= SCALD_TICKS / 2
        chosen = np.where(has_caught, len(small) + steps % len(large), steps % len(small))
        return self._blits(small + large, chosen, tiles, TILE // 2)

    def sparks(self, clock: float) -> Iterator[tuple[Point, float]]:
        """The places in world px that throw sparks, and their strengths. Many tiles take turns."""
        every = len(self._tiles) // MOST_SPARKING + 1
        for row, column, _ in self._tiles[int(clock * RATE) % every :: every].tolist():
            yield ((column + 0.5) * TILE, (row + 0.5) * TILE), SPARKS

    def _blits(self, pictures: Frames, chosen: Integers, tiles: Integers, up: int) -> list[Blit]:
        inset = (TILE - pictures[0].get_width()) // 2
        xs = tiles[:, 1] * TILE + inset - self._view.x
        ys = tiles[:, 0] * TILE + inset - self._view.y - up
        corners = zip(xs.tolist(), ys.tolist(), strict=True)
        return list(zip(map(pictures.__getitem__, chosen.tolist()), corners, strict=True))
