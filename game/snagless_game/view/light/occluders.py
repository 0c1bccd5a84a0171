"""Finds the terrain's edges that cast shadows, a chunk at a time and only near the view."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from pygame import Rect

from snagless import trace
from snagless_game.level import Block, Polygon
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import KIND, KINDS, TILE, Cells, Kind, where
from snagless_game.view.areas import as_polygon, scaled, shapes_in, sides_of
from snagless_game.view.chunks import NOWHERE, ChunkCache
from snagless_game.view.light.lights import TEXEL, Light
from snagless_game.view.light.shadows import Edges
from snagless_game.view.terrain import raster
from snagless_game.view.terrain.raster import Raster, X, Y

# What a pixel is made of. Fixtures, such as ladders and hazards, let light by. They and whatever
# can be dug or burnt show whole in the dark, where other solids show only their rims.
AIR, FIXTURE, BREAKABLE, SOLID = range(4)

CELL = TILE // TEXEL  # texels
CHUNK = 16 * CELL  # texels
RIM_DEPTH = 3  # texels of each solid that can be seen however dark it is
KEPT_CHUNKS = 96  # about 3 MB, and three times what one view's lights can reach


class Obstacles(NamedTuple):
    """What light meets in an area. The arrays have a number for each texel."""

    area: Rect  # world texels
    edges: Edges
    rims: Raster  # 0 in the air, or else 1 more than the steps of rim light that it gets
    blocked: Raster  # 1 in or beside a solid

    def in_open_air(self, light: Light) -> Light:
        """Move a light that touches a solid to the nearest open air, or put it out if it is buried.

        An edge blocks only a light that is outside it, so any other would shine through the wall.
        """
        x, y = int(light.position[0] // TEXEL), int(light.position[1] // TEXEL)
        row, column = y - self.area.y, x - self.area.x
        if not self.blocked[row, column]:
            return light
        around = self.blocked[row - CELL : row + CELL + 1, column - CELL : column + CELL + 1]
        if not len(ways := np.argwhere(around == 0) - CELL):
            return light._replace(brightness=0)
        down, across = ways[(ways**2).sum(axis=1).argmin()].tolist()
        return light._replace(position=((x + across + 0.5) * TEXEL, (y + down + 0.5) * TEXEL))


class Occluders:
    """Finds the Obstacles in any area of a terrain, and follows the terrain's changes."""

    def __init__(self, terrain: Terrain) -> None:
        self._terrain = terrain
        self.chunks = ChunkCache[Obstacles](terrain, CHUNK * TEXEL, KEPT_CHUNKS, TILE)

    def within(self, area: Rect, boxes: Sequence[Rect] = ()) -> Obstacles:
        """The terrain in an area of world texels, with the edges of some boxes in world px."""
        edges = [_box_edges(boxes)] if boxes else []
        rims, blocked = np.empty((2, area.height, area.width), np.uint8)
        for chunk in self.chunks.over(scaled(area, TEXEL)):
            if chunk.stale or not chunk.content:
                chunk.content, chunk.stale = self._build(chunk.area), NOWHERE
            part, shared = chunk.content, chunk.content.area.clip(area)
            here, there = _slices(shared, area), _slices(shared, part.area)
            rims[here], blocked[here] = part.rims[there], part.blocked[there]
            edges.append(part.edges)
        return Obstacles(area, np.concatenate(edges, axis=1), rims, blocked)

    def _build(self, square: Rect) -> Obstacles:
        """The chunk in a square of px. A solid that it cuts is closed along the cut, unseen."""
        around = square.inflate(2 * TILE, 2 * TILE)
        cells = raster.cells_around(self._terrain.cells, square, 1)
        polygons = list(map(as_polygon, shapes_in(self._terrain.level, around)))
        matter, off_grid = raster.of_cells(_TILE_MATTER, cells), np.zeros(around.size, np.uint8)
        polygons.sort(key=lambda polygon: polygon.kind.solid)  # so that solids are drawn last
        raster.draw_polygons(off_grid, around, polygons, _matter)
        np.maximum(matter, off_grid, out=matter)
        # Two pixels of each texel are tried, so that no solid is too thin to be found.
        opaque = np.maximum(matter[::TEXEL, ::TEXEL], matter[1::TEXEL, 1::TEXEL]) > FIXTURE
        rims, blocked = _rims(matter[1::TEXEL, 1::TEXEL]), ~_shrunk(~opaque)
        # A polygon may be drawn either way round, or be a mere line, so it is taken both ways.
        both_ways = [replace(polygon, points=polygon.points[::-1]) for polygon in polygons]
        edges = _edges([*_outlines(cells[1:-1, 1:-1], square), *polygons, *both_ways], around)
        area, inner = Rect([side // TEXEL for side in square]), np.s_[CELL:-CELL, CELL:-CELL]
        return Obstacles(area, edges, rims[inner], blocked[inner].view(np.uint8))


def _outlines(cells: Cells, square: Rect) -> Iterable[Polygon]:
    """The merged outline of the whole tiles in a square of px, then each slope and platform."""
    left, top = square.x // TILE, square.y // TILE
    for loop in trace(where(cells, lambda kind: kind.solid and not kind.polygon)):
        yield Polygon(KIND["ground"], (loop + (left, top)).tolist())
    for row, column in np.argwhere(where(cells, lambda k: k.polygon or k.one_way)).tolist():
        kind = KINDS[cells[row, column]]
        yield as_polygon(Block(kind, left + column, top + row, 1, 0 if kind.one_way else 1))


def _edges(outlines: list[Polygon], area: Rect) -> Edges:
    """Those sides of some outlines that cast shadows and touch an area of px."""
    sides = [
        (x0 * TILE, y0 * TILE, x1 * TILE, y1 * TILE, each.kind.one_way)
        for each in outlines
        if each.kind.solid or each.kind.one_way
        for (x0, y0), (x1, y1) in sides_of(each)
    ]
    edges = np.array(sides, np.float32).reshape(-1, 5)
    lows, highs = np.minimum(edges[:, :2], edges[:, 2:4]), np.maximum(edges[:, :2], edges[:, 2:4])
    return edges.T.compress(((lows <= area.bottomright) & (highs >= area.topleft)).all(1), axis=1)


def _box_edges(boxes: Sequence[Rect]) -> Edges:
    left, top, width, height = np.array(list(map(tuple, boxes)), np.float32).T
    right, bottom = left + width, top + height
    xs, ys = np.array([left, right, right, left, left]), np.array([top, top, bottom, bottom, top])
    return np.array([xs[:-1], ys[:-1], xs[1:], ys[1:], 0 * xs[1:]]).reshape(5, -1)


def _rims(matter: Raster) -> Raster:
    """Rim light is full at a solid's face and fades to none inside. Other matter has it all."""
    solid = buried = matter == SOLID
    steps: Raster = (matter != AIR) * np.where(solid, 1, 1 + RIM_DEPTH).astype(np.uint8)
    for _ in range(RIM_DEPTH):
        buried = _shrunk(buried)
        steps += solid ^ buried
    return steps


def _shrunk(mask: np.ndarray) -> np.ndarray:
    """True where a texel and its eight neighbours are. It wraps, which spoils only the margin."""
    flat = mask.flatten()
    for shift in (1, mask.shape[1]):
        flat[shift:-shift] &= flat[2 * shift :] & flat[: -2 * shift]
    return flat.reshape(mask.shape)


def _slices(part: Rect, whole: Rect) -> tuple[slice, slice]:
    part = part.move(-whole.x, -whole.y)
    return slice(part.top, part.bottom), slice(part.left, part.right)


def _matter(kind: Kind) -> int:
    if kind.solid:
        return BREAKABLE if kind.strokes or kind.burns else SOLID
    return FIXTURE if kind.one_way or kind.impales or kind.harmful or kind.climbable else AIR


def _tile_matter(kind: Kind) -> np.ndarray:
    """The matter in each pixel of a tile: roughly, where its picture is."""
    filled = raster.silhouette(kind)
    if kind.one_way:
        filled = Y < 0.4
    elif kind.climbable:
        filled = abs(X - 0.5) < 0.4
    elif kind.impales:
        filled = (X - 0.5) * kind.points[0] + (Y - 0.5) * kind.points[1] < 0.1
    return filled * _matter(kind)


_TILE_MATTER = np.array([_tile_matter(kind) for kind in KINDS], np.uint8)
