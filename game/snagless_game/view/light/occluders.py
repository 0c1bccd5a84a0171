"""The terrain as light meets it, worked out a chunk at a time and only near the view."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from snagless.geometry.outline import loops
from snagless_game.colliders.pieces import box_pieces
from snagless_game.level import Level, Polygon
from snagless_game.tiles import KINDS, TILE, Cells, Kind, Point, where
from snagless_game.view.light.lights import TEXEL
from snagless_game.view.light.shadows import Edges
from snagless_game.view.nearby import Box, Chunks, Nearby, as_polygon, box_of

AIR, FIXTURE, SOLID = range(3)  # matter; a fixture is whatever the player uses or avoids

CELL = TILE // TEXEL  # texels
CHUNK_CELLS = 16
CHUNK = CHUNK_CELLS * CELL  # texels
KEPT_CHUNKS = 96  # about 2 MB, and three times what one view's lights can reach


class Chunk(NamedTuple):
    area: pygame.Rect
    edges: Edges
    matter: NDArray[np.uint8]  # [row, column] of texels


class Occluders:
    """Edges that cast shadows and the matter behind them. Areas are in world texels."""

    def __init__(self, level: Level, cells: Cells) -> None:
        self._cells = cells
        self._free_forms = Nearby([*map(as_polygon, level.blocks), *level.polygons], box_of)
        self.chunks = Chunks(CHUNK, self._build, KEPT_CHUNKS)

    def edges(self, area: pygame.Rect) -> Edges:
        return np.concatenate([chunk.edges for chunk in self.chunks.over(area)], axis=1)

    def matter(self, area: pygame.Rect) -> NDArray[np.uint8]:
        matter = np.empty((area.height, area.width), np.uint8)
        for chunk in self.chunks.over(area):
            shared = chunk.area.clip(area)
            matter[_slices(shared, area)] = chunk.matter[_slices(shared, chunk.area)]
        return matter

    def forget(self, column: int, row: int) -> None:
        """Have the chunk that holds this cell worked out again."""
        self.chunks.pop((column // CHUNK_CELLS * CHUNK, row // CHUNK_CELLS * CHUNK), None)

    def _build(self, area: pygame.Rect) -> Chunk:
        """Outlines close along the chunk's border. That is inside rock, where no light gets."""
        column, row = area.x // CELL, area.y // CELL
        # Beyond the level its outermost cells go on, so that its border has no rim.
        rows = self._cells.take(np.arange(row, row + CHUNK_CELLS), axis=0, mode="clip")
        cells = rows.take(np.arange(column, column + CHUNK_CELLS), axis=1, mode="clip")
        matter = _STAMPS.take(cells, axis=0).swapaxes(1, 2).reshape(CHUNK, CHUNK)
        left, top = column * TILE, row * TILE
        pieces = _tile_edges(cells, (left, top))
        box = left, top, left + CHUNK * TEXEL, top + CHUNK * TEXEL
        if free_forms := self._free_forms.within(*box):
            np.maximum(matter, _free_form_matter(free_forms, (left, top)), out=matter)
            pieces.append(_free_form_edges(free_forms, box))
        return Chunk(area, np.concatenate(pieces).T.astype(np.float32, order="C"), matter)


def _tile_edges(cells: Cells, corner: Point) -> list[np.ndarray]:
    """The merged outline of whole tiles, then the sides of slopes and ledges. A row per edge."""
    outline = loops(where(cells, lambda kind: kind.solid and not kind.rise))
    starts = outline.corners
    pieces = [np.column_stack([starts, starts[outline.following()], np.zeros(len(starts))])]
    for code, own_sides in _OWN_SIDES.items():
        rows, columns = np.nonzero(cells == code)
        if len(rows):
            places = np.stack([columns, rows, columns, rows, 0 * rows], axis=1)
            pieces.append((places[:, None] + own_sides).reshape(-1, 5))
    return [piece * _TO_PX + (*corner, *corner, 0) for piece in pieces]


def _free_form_edges(polygons: list[Polygon], box: Box) -> np.ndarray:
    sides = []
    for polygon in polygons:
        if polygon.kind.solid or polygon.kind.one_way:
            # A line is a loop that goes there and back.
            points = polygon.points + (() if polygon.closed else polygon.points[-2:0:-1])
            if sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in pairwise((*points, points[0]))) < 0:
                points = points[::-1]
            sides += _sides(points, polygon.kind.one_way)
    edges = np.reshape(sides, (-1, 5)) * _TO_PX
    lows, highs = np.minimum(edges[:, :2], edges[:, 2:4]), np.maximum(edges[:, :2], edges[:, 2:4])
    return np.compress(((lows <= box[2:]) & (highs >= box[:2])).all(axis=1), edges, axis=0)


def _free_form_matter(polygons: list[Polygon], corner: Point) -> NDArray[np.uint8]:
    """Drawn in px and sampled mid-texel, because pygame's polygons include their far sides."""
    picture = pygame.Surface((CHUNK * TEXEL, CHUNK * TEXEL), 0, 8)
    for polygon in polygons:
        points = [(x * TILE - corner[0], y * TILE - corner[1]) for x, y in polygon.points]
        if polygon.closed:
            pygame.draw.polygon(picture, _matter(polygon.kind), points)
        else:
            pygame.draw.lines(picture, _matter(polygon.kind), False, points, 2 * TEXEL)
    return np.array(pygame.surfarray.pixels2d(picture)[1::TEXEL, 1::TEXEL].T, np.uint8)


def _sides(loop: Sequence[Point], one_way: bool) -> list[tuple[float, ...]]:
    return [(*start, *end, one_way) for start, end in pairwise((*loop, loop[0]))]


def _slices(part: pygame.Rect, whole: pygame.Rect) -> tuple[slice, slice]:
    part = part.move(-whole.x, -whole.y)
    return slice(part.top, part.bottom), slice(part.left, part.right)


def _matter(kind: Kind) -> int:
    if kind.solid:
        return FIXTURE if kind.strokes or kind.burns else SOLID
    return FIXTURE if kind.one_way or kind.impales or kind.harmful or kind.climbable else AIR


def _stamp(kind: Kind) -> NDArray[np.uint8]:
    """The matter in one cell of a kind."""
    y, x = (np.indices((CELL, CELL)) + 0.5) / CELL
    if kind.rise:
        filled = y >= 0.5 - kind.rise * (x - 0.5)
    elif kind.one_way:
        filled = y < 0.4
    elif kind.climbable:
        filled = abs(x - 0.5) < 0.4
    else:
        filled = y > (0.4 if kind.impales else 0)
    return np.where(filled, _matter(kind), AIR).astype(np.uint8)


_TO_PX = np.array([TILE, TILE, TILE, TILE, 1])
_STAMPS = np.array([_stamp(kind) for kind in KINDS])
_OWN_SIDES = {
    kind.code: np.array(
        _sides(box_pieces(kind, 0, 0, 1, 1)[0].points, False) if kind.rise else [(0, 0, 1, 0, True)]
    )
    for kind in KINDS
    if kind.rise or kind.one_way
}
