"""Caches what is worked out from terrain, such as its picture, in squares called chunks."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from pygame import Rect

from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import TILE, Integers
from snagless_game.view.areas import squares

Content = TypeVar("Content")

FAR = 2**24  # px; beyond any view
NOWHERE = Rect(0, 0, 0, 0)


@dataclass(eq=False)
class Chunk(Generic[Content]):
    area: Rect  # world px
    stale: Rect  # the part whose content is out of date; its owner sets it to NOWHERE
    content: Content | None = None


class ChunkCache(Generic[Content]):
    """Squares of a level, which go stale as its terrain changes and are dropped once unused."""

    def __init__(self, terrain: Terrain, side: int, most: int, reach: int = 0) -> None:
        """Keep `most` squares of `side` px. A changed cell makes `reach` px round it stale."""
        self._side, self._most, self._reach, self._shape = side, most, reach, terrain.cells.shape
        self._chunks: dict[tuple[int, int], Chunk[Content]] = {}  # the least recently used first
        terrain.subscribe(self._on_change)

    def __len__(self) -> int:
        return len(self._chunks)

    def over(self, area: Rect) -> list[Chunk[Content]]:
        """The chunks that an area touches. New ones are stale all over."""
        chunks, found = self._chunks, []
        for corner in squares(area, self._side):
            if not (chunk := chunks.pop(corner, None)):
                square = Rect(*corner, self._side, self._side)
                chunk = Chunk(square, stale=square)
            chunks[corner] = chunk
            found.append(chunk)
        while len(chunks) > max(self._most, len(found)):
            del chunks[next(iter(chunks))]
        return found

    def invalidate(self) -> None:
        for chunk in self._chunks.values():
            chunk.stale = chunk.area

    def _on_change(self, rows: Integers, columns: Integers) -> None:
        # The px that each cell affects. One on the level's edge is repeated outwards without end.
        cells, last = np.array([columns, rows]), np.subtract(self._shape[::-1], 1)[:, None]
        starts = np.where(cells > 0, cells * TILE - self._reach, -FAR)
        ends = np.where(cells < last, (cells + 1) * TILE + self._reach, FAR)
        whole = _spanning(starts, ends)
        for chunk in self._chunks.values():
            if whole.colliderect(area := chunk.area) and chunk.stale != area:
                near = (ends[0] > area.left) & (starts[0] < area.right)
                near &= (ends[1] > area.top) & (starts[1] < area.bottom)
                if near.any():
                    part = _spanning(starts[:, near], ends[:, near]).clip(area)
                    chunk.stale = part.union(chunk.stale or part)


def bounds_of(rows: Integers, columns: Integers) -> Rect:
    """The world px round some cells."""
    corners = np.array([columns, rows]) * TILE
    return _spanning(corners, corners + TILE)


def _spanning(starts: Integers, ends: Integers) -> Rect:
    corner = starts.min(axis=1)
    return Rect(corner.tolist(), (ends.max(axis=1) - corner).tolist())
