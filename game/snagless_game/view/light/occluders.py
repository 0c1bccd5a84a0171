"""The terrain as light meets it, worked out a chunk at a time and only near the view."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from snagless.geometry.outline import loops
from snagless_game.colliders.pieces import box_pieces
from snagless_game.level import Polygon
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import KINDS, TILE, Cells, Kind, Point, where
from snagless_game.view.chunks import NOWHERE, ChunkCache
from snagless_game.view.light.lights import TEXEL
from snagless_game.view.light.shadows import Edges
from snagless_game.view.nearby import Box, Shapes, as_polygon, sides

AIR, FIXTURE, SOLID = range(3)  # matter; a fixture is whatever the player uses or avoids

CELL = TILE // TEXEL  # texels
CHUNK_CELLS = 16
CHUNK = CHUNK_CELLS * CELL  # texels
RIM_DEPTH = 3  # texels of each solid that stay readable however dark it is
KEPT_CHUNKS = 96  # about 2 MB, and three times what one view's lights can reach


class _Occlusion(NamedTuple):
    edges: Edges
    rims: NDArray[np.uint8]  # [row, column] of texels


class Occluders:
    """Edges that cast shadows and the matter behind them. Areas are in world texels."""

    def __init__(self, terrain: Terrain) -> None:
        self._terrain, self._shapes = terrain, Shapes()
        self.chunks = ChunkCache[_Occlusion](terrain, CHUNK * TEXEL, KEPT_CHUNKS, TILE)

    def edges(self, area: pygame.Rect) -> Edges:
        return np.concatenate([found.edges for _, found in self._over(area)], axis=1)

    def rims(self, area: pygame.Rect) -> NDArray[np.uint8]:
        """For each texel, 0 in the air, or else 1 more than the steps of rim light that it gets."""
        rims = np.empty((area.height, area.width), np.uint8)
        for square, found in self._over(area):
            shared = square.clip(area)
            rims[_slices(shared, area)] = found.rims[_slices(shared, square)]
        return rims

    def _over(self, area: pygame.Rect) -> Iterator[tuple[pygame.Rect, _Occlusion]]:
        for chunk in self.chunks.over(pygame.Rect([side * TEXEL for side in area])):
            if chunk.stale or not chunk.content:
                chunk.content, chunk.stale = self._build(chunk.area), NOWHERE
            x, y = chunk.area.topleft
            yield pygame.Rect(x // TEXEL, y // TEXEL, CHUNK, CHUNK), chunk.content

    def _build(self, area: pygame.Rect) -> _Occlusion:
        """Outlines close along the chunk's border. That is inside rock, where no light gets."""
        # Beyond the level its outermost cells go on, so that its border has no rim.
        height, width = self._terrain.level.height, self._terrain.level.width
        around = area.inflate(2 * TILE, 2 * TILE)
        rows = np.arange(around.top // TILE, around.bottom // TILE).clip(0, height - 1)
        columns = np.arange(around.left // TILE, around.right // TILE).clip(0, width - 1)
        cells = self._terrain.cells[rows[:, None], columns]
        matter = _STAMPS.take(cells, axis=0).swapaxes(1, 2).reshape(len(rows) * CELL, -1)
        pieces = _tile_edges(cells[1:-1, 1:-1], area.topleft)
        if shapes := self._shapes.within(self._terrain.level, around):
            polygons = list(map(as_polygon, shapes))
            np.maximum(matter, _free_form_matter(polygons, around), out=matter)
            pieces.append(_free_form_edges(polygons, sides(area)))
        edges = np.concatenate(pieces).T.astype(np.float32, order="C")
        return _Occlusion(edges, _rims(matter)[CELL:-CELL, CELL:-CELL])


def _rims(matter: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Rim light is full on a fixture and at a solid's face, and there is none deep inside."""
    flat = matter.ravel()  # which numpy is fastest at: what wraps round spoils only the margin
    solid, steps = flat == SOLID, (flat == FIXTURE) * np.uint8(RIM_DEPTH) + (flat != AIR)
    buried = solid.copy()
    for _ in range(RIM_DEPTH):
        for shift in (1, matter.shape[1]):
            buried[shift:-shift] &= buried[2 * shift :] & buried[: -2 * shift]
        steps += solid ^ buried
    rims: NDArray[np.uint8] = steps.reshape(matter.shape)
    return rims


def box_edges(boxes: Sequence[pygame.Rect]) -> Edges:
    """The sides of boxes in world px."""
    left, top, right, bottom = np.array(list(map(sides, boxes)), np.float32).reshape(-1, 4).T
    xs, ys = np.array([left, right, right, left, left]), np.array([top, top, bottom, bottom, top])
    return np.array([xs[:-1], ys[:-1], xs[1:], ys[1:], 0 * xs[1:]]).reshape(5, -1)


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
    found = []
    for polygon in polygons:
        if polygon.kind.solid or polygon.kind.one_way:
            # A line is a loop that goes there and back.
            points = polygon.points + (() if polygon.closed else polygon.points[-2:0:-1])
            if sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in pairwise((*points, points[0]))) < 0:
                points = points[::-1]
            found += _sides(points, polygon.kind.one_way)
    edges = np.reshape(found, (-1, 5)) * _TO_PX
    lows, highs = np.minimum(edges[:, :2], edges[:, 2:4]), np.maximum(edges[:, :2], edges[:, 2:4])
    return np.compress(((lows <= box[2:]) & (highs >= box[:2])).all(axis=1), edges, axis=0)


def _free_form_matter(polygons: list[Polygon], area: pygame.Rect) -> NDArray[np.uint8]:
    """Drawn in px and sampled mid-texel, because pygame's polygons include their far sides."""
    picture = pygame.Surface(area.size, 0, 8)
    for polygon in polygons:
        points = [(x * TILE - area.x, y * TILE - area.y) for x, y in polygon.points]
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
    elif kind.impales:
        filled = (x - 0.5) * kind.points[0] + (y - 0.5) * kind.points[1] < 0.1
    else:
        filled = y > 0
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
