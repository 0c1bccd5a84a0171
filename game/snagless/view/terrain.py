"""Draws a level's terrain from cached chunks. It needs only cells, so the editor can use it."""

from collections import OrderedDict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

import numpy as np
import pygame

from snagless.level import Block, Level, Polygon
from snagless.tiles import EMPTY, KIND, KINDS, TILE, Cells, Point, where
from snagless.view import fittings, materials, repaint
from snagless.view.materials import MARGIN, Patch
from snagless.view.nearby import Box, Nearby
from snagless.view.props import Layer, Props
from snagless.view.sprites import Blit, blank, sheet

CHUNK = materials.LARGEST  # px
KEPT_CHUNKS = 96  # 24 MB, which holds the whole of a level of about 25 screens
STRIP = 64  # px rows of a chunk that one frame paints ahead of time
LOOK_AHEAD = 224  # px round the view in which chunks are prepared before they are needed
OVERHANG = 2 * TILE  # px by which a chunk's props may stick out of it
MARGIN_PX = MARGIN * TILE

Cell = tuple[int, int]


@dataclass
class _Chunk:
    area: pygame.Rect
    stale: pygame.Rect  # the part that has yet to be painted
    props: Props = field(default_factory=Props)
    ready: bool = False

    @cached_property
    def picture(self) -> pygame.Surface:
        return blank(self.area.size)


class TerrainPainter:
    """`cells` and `damage` are read live: after changing a cell, call `refresh`."""

    def __init__(
        self, level: Level, cells: Cells, damage: Mapping[Cell, int] | None = None
    ) -> None:
        self._cells, self._damage = cells, {} if damage is None else damage
        self._original = level.cells
        self._art = repaint.painter_of(level.artwork) if level.artwork else None
        self.notices = self._art.notices if self._art else []
        shapes: list[Block | Polygon] = [*level.blocks, *level.polygons]
        shapes = [shape for shape in shapes if not self._art or self._art.stands_in(shape.kind)]
        self._fitted_blocks = Nearby(
            (shape for shape in shapes if isinstance(shape, Block) and _is_fitted(shape)),
            lambda block: _bounds(_patch(block).points),
        )
        self._patches = Nearby(
            (_patch(shape) for shape in shapes if not _is_fitted(shape)),
            lambda patch: _bounds(patch.points),
        )
        self._chunks: OrderedDict[Cell, _Chunk] = OrderedDict()
        self._in_view: list[_Chunk] = []
        self._view = pygame.Rect(0, 0, 0, 0)

    def refresh(self, changed: Iterable[Cell]) -> None:
        """Have the surroundings of these (column, row) cells painted again when next seen."""
        rows, columns = self._cells.shape
        for column, row in changed:
            touched = pygame.Rect(column * TILE, row * TILE, TILE, TILE)
            touched.inflate_ip(2 * MARGIN_PX, 2 * MARGIN_PX)
            # A cell on the level's edge runs on beyond it, through any number of chunks.
            if column in (0, columns - 1):
                touched.inflate_ip(2**20, 0)
            if row in (0, rows - 1):
                touched.inflate_ip(0, 2**20)
            for chunk in self._chunks.values():
                if part := touched.clip(chunk.area):
                    chunk.stale, chunk.ready = part.union(chunk.stale or part), False

    def look_at(self, view: pygame.Rect) -> None:
        """Get ready to draw this view in world px, or else do a little for a view to come."""
        self._view = view
        self._in_view = self._chunks_over(view.inflate(2 * OVERHANG, 2 * OVERHANG))
        nearby = self._chunks_over(view.inflate(2 * LOOK_AHEAD, 2 * LOOK_AHEAD))
        due = [chunk for chunk in self._in_view if not chunk.ready]
        for chunk in due:
            while not chunk.ready:
                self._advance(chunk, CHUNK)
        if not due and (coming := [chunk for chunk in nearby if not chunk.ready]):
            self._advance(min(coming, key=lambda chunk: _gap(chunk.area, view)), STRIP)
        while len(self._chunks) > max(KEPT_CHUNKS, len(nearby)):
            self._chunks.popitem(last=False)

    def draw_layer(
        self, surface: pygame.Surface, layer: Layer, clock: float, things: Iterable[Blit] = ()
    ) -> None:
        """Our terrain hides the props behind it. A map's own art may be opaque, so goes first."""
        props = [blit for c in self._in_view for blit in c.props.blits(layer, self._view, clock)]
        if layer is Layer.BEHIND and self._art:
            self._draw_chunks(surface)
        surface.blits([*props, *things], False)
        if layer is Layer.BEHIND and not self._art:
            self._draw_chunks(surface)

    def draw(self, surface: pygame.Surface, left: int, top: int, clock: float = 0) -> None:
        """Every layer at once, for a picture with no lighting."""
        self.look_at(surface.get_rect(topleft=(left, top)))
        for layer in Layer:
            self.draw_layer(surface, layer, clock)

    def _draw_chunks(self, surface: pygame.Surface) -> None:
        for chunk in self._in_view:
            corner = chunk.area.x - self._view.x, chunk.area.y - self._view.y
            surface.blit(chunk.picture, corner, None, pygame.BLEND_PREMULTIPLIED)

    def _chunks_over(self, area: pygame.Rect) -> list[_Chunk]:
        columns = range(area.left // CHUNK, (area.right - 1) // CHUNK + 1)
        keys = list(product(columns, range(area.top // CHUNK, (area.bottom - 1) // CHUNK + 1)))
        for key in keys:
            if key not in self._chunks:
                square = pygame.Rect(key[0] * CHUNK, key[1] * CHUNK, CHUNK, CHUNK)
                self._chunks[key] = _Chunk(square, stale=square)
            self._chunks.move_to_end(key)
        return [self._chunks[key] for key in keys]

    def _advance(self, chunk: _Chunk, rows: int) -> None:
        """One step towards ready: paint that many px rows or, when all are painted, add props."""
        if stale := chunk.stale:
            strip = pygame.Rect(stale.x, stale.y, stale.width, min(rows, stale.height))
            part = chunk.picture.subsurface(strip.move(-chunk.area.x, -chunk.area.y))
            self._paint(part, strip)
            self._crack(part, strip)
            chunk.stale = stale.clip(stale.move(0, rows))
        else:
            chunk.props, chunk.ready = self._furnish(chunk.area), True

    def _paint(self, surface: pygame.Surface, area: pygame.Rect) -> None:
        around = area.inflate(2 * MARGIN_PX, 2 * MARGIN_PX)
        patches = self._patches.within(*around.topleft, *around.bottomright)
        materials.paint(surface, self._ours(area), patches, area)
        if self._art:
            changed = _window(self._cells, area) != _window(self._original, area)
            art = repaint.own_art(self._art, area, changed[MARGIN:-MARGIN, MARGIN:-MARGIN])
            art.blit(surface, (0, 0))
            surface.fill((0, 0, 0, 0))
            surface.blit(art, (0, 0))

    def _crack(self, surface: pygame.Surface, area: pygame.Rect) -> None:
        stages = sheet("terrain/cracks")[0]
        for (column, row), strokes in self._damage.items():
            if area.collidepoint(column * TILE, row * TILE):
                stage = strokes * (len(stages) + 1) // KINDS[self._cells[row, column]].strokes
                surface.blit(
                    stages[max(0, stage - 1)], (column * TILE - area.x, row * TILE - area.y)
                )

    def _furnish(self, area: pygame.Rect) -> Props:
        props, cells = Props(), self._ours(area)
        fittings.dress(props, cells, area)
        fittings.fit_tiles(props, cells, area)
        for block in self._fitted_blocks.within(*area.topleft, *area.bottomright):
            fittings.fit_block(props, block, area)
        return props

    def _ours(self, area: pygame.Rect) -> Cells:
        """The window's cells, less those that the map's own art shows."""
        cells = _window(self._cells, area)
        if self._art:
            return repaint.unpictured(self._art, cells, _window(self._original, area))
        return cells


def _window(cells: Cells, area: pygame.Rect) -> Cells:
    """The cells of an area and its margin. Beyond the level, solid edges run on as ground."""
    top, left = area.top // TILE - MARGIN, area.left // TILE - MARGIN
    bottom, right = area.bottom // TILE + MARGIN, area.right // TILE + MARGIN
    height, width = cells.shape
    if top >= 0 and left >= 0 and bottom <= height and right <= width:
        return cells[top:bottom, left:right]
    rows, columns = np.arange(top, bottom)[:, None], np.arange(left, right)
    nearest = rows.clip(0, height - 1), columns.clip(0, width - 1)
    window: Cells = cells[nearest]
    beyond = (nearest[0] != rows) | (nearest[1] != columns)
    filled = where(window[beyond], lambda kind: kind.solid or kind.harmful)
    window[beyond] = np.where(filled, KIND["ground"].code, EMPTY.code)
    return window


def _is_fitted(shape: Block | Polygon) -> bool:
    return isinstance(shape, Block) and shape.kind in fittings.FITTED


def _gap(area: pygame.Rect, view: pygame.Rect) -> int:
    return max(area.x - view.right, view.x - area.right, area.y - view.bottom, view.y - area.bottom)


def _patch(shape: Block | Polygon) -> Patch:
    if isinstance(shape, Polygon):
        return Patch(shape.kind, [(x * TILE, y * TILE) for x, y in shape.points], shape.closed)
    left, top = shape.x * TILE, shape.y * TILE
    right, bottom = left + shape.width * TILE, top + shape.height * TILE
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    if shape.kind.rise:
        del corners[0 if shape.kind.rise > 0 else 1]
    return Patch(shape.kind, corners)


def _bounds(points: list[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)
