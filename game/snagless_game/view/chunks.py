"""The cache of whatever is worked out from terrain: paint, shadow edges and collider overlays."""

from dataclasses import dataclass
from itertools import product
from typing import Generic, TypeVar

import pygame

from snagless.geometry.masks import Integers
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import TILE

Content = TypeVar("Content")

FAR = 2**24  # px; beyond any view
NOWHERE = pygame.Rect(0, 0, 0, 0)


@dataclass(eq=False)
class Chunk(Generic[Content]):
    area: pygame.Rect  # world px
    stale: pygame.Rect  # the part that its owner has yet to work out; NOWHERE once it has
    content: Content | None = None


class ChunkCache(Generic[Content]):
    """Squares of a level, which go stale as its terrain changes and are dropped once unused."""

    def __init__(self, terrain: Terrain, side: int, most: int, reach: int = 0) -> None:
        """`side` is in px. A cell bears on the `reach` px round it."""
        self._side, self._most, self._reach = side, most, reach
        self._level = pygame.Rect(0, 0, terrain.level.width * TILE, terrain.level.height * TILE)
        self._chunks: dict[tuple[int, int], Chunk[Content]] = {}  # the least recently used first
        self.home = NOWHERE  # an area in which nothing is dropped
        terrain.subscribe(self._on_change)

    def __len__(self) -> int:
        return len(self._chunks)

    def over(self, area: pygame.Rect) -> list[Chunk[Content]]:
        """The chunks that an area touches. New ones are stale all over."""
        side, chunks, found = self._side, self._chunks, []
        xs = range(area.left - area.left % side, area.right, side)
        for corner in product(xs, range(area.top - area.top % side, area.bottom, side)):
            if not (chunk := chunks.pop(corner, None)):
                square = pygame.Rect(*corner, side, side)
                chunk = Chunk(square, stale=square)
            chunks[corner] = chunk
            found.append(chunk)
        if (spare := len(chunks) - max(self._most, len(found))) > 0:
            unused = list(chunks.values())[: -len(found)]
            for chunk in [each for each in unused if not self.home.colliderect(each.area)][:spare]:
                del chunks[chunk.area.topleft]
        return found

    def invalidate(self) -> None:
        for chunk in self._chunks.values():
            chunk.stale = chunk.area

    def _on_change(self, rows: Integers, columns: Integers) -> None:
        whole = self._reached_by(rows, columns)
        for chunk in self._chunks.values():
            if whole.colliderect(chunk.area) and chunk.stale != chunk.area:
                part = whole
                if len(rows) > 1:
                    near = self._bear_on(chunk.area, rows, columns)
                    if not len(near):
                        continue
                    part = self._reached_by(rows[near], columns[near])
                part = part.clip(chunk.area)
                chunk.stale = part.union(chunk.stale or part)

    def _bear_on(self, area: pygame.Rect, rows: Integers, columns: Integers) -> Integers:
        """The indices of the cells that reach an area."""
        near = area.inflate(2 * self._reach, 2 * self._reach)
        left, right = (min(max(x, 0), self._level.w - 1) // TILE for x in (near.x, near.right - 1))
        top, bottom = (min(max(y, 0), self._level.h - 1) // TILE for y in (near.y, near.bottom - 1))
        inside = (columns >= left) & (columns <= right) & (rows >= top) & (rows <= bottom)
        return inside.nonzero()[0]

    def _reached_by(self, rows: Integers, columns: Integers) -> pygame.Rect:
        """A cell on the level's edge runs on beyond it without end."""
        box, reach = bounds_of(rows, columns), self._reach
        left, top = (start - reach if start else -FAR for start in box.topleft)
        right = box.right + reach if box.right < self._level.right else FAR
        bottom = box.bottom + reach if box.bottom < self._level.bottom else FAR
        return pygame.Rect(left, top, right - left, bottom - top)


def bounds_of(rows: Integers, columns: Integers) -> pygame.Rect:
    """The world px round some cells."""
    left, top = int(columns.min()), int(rows.min())
    width, height = int(columns.max()) + 1 - left, int(rows.max()) + 1 - top
    return pygame.Rect(left * TILE, top * TILE, width * TILE, height * TILE)
