"""Draws a level's terrain from cached chunks. It needs only cells, so the editor can use it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeGuard

import numpy as np
import pygame

from snagless_game.level import Block, Level, Polygon
from snagless_game.sim.grid import Cell
from snagless_game.tiles import EMPTY, KIND, KINDS, TILE, Cells, where
from snagless_game.view.actors.animations import Layer, Props
from snagless_game.view.nearby import Chunks, Nearby, as_polygon, box_of
from snagless_game.view.sprites import Blit, sheet
from snagless_game.view.surfaces import blank
from snagless_game.view.terrain import materials, tile_sprites
from snagless_game.view.terrain.map_art import ArtworkPainter
from snagless_game.view.terrain.materials import MARGIN

CHUNK = materials.LARGEST  # px
KEPT_CHUNKS = 96  # 24 MB, which holds the whole of a level of about 25 screens
STRIP = 64  # px rows of a chunk that one frame paints ahead of time
LOOK_AHEAD = 224  # px round the view in which chunks are prepared before they are needed
OVERHANG = 2 * TILE  # px by which a chunk's props may stick out of it
MARGIN_PX = MARGIN * TILE

_painter_of = lru_cache(maxsize=1)(ArtworkPainter)  # a split screen loads a map's images once


@dataclass
class _Chunk:
    area: pygame.Rect
    stale: pygame.Rect  # the part that has yet to be painted
    props: Props | None = None
    ready: bool = False  # all painted, and its props are up to date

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
        self._art = _painter_of(level.artwork) if level.artwork else None
        self.notices = self._art.notices if self._art else []
        shapes: list[Block | Polygon] = [*level.blocks, *level.polygons]
        shapes = [shape for shape in shapes if not self._art or self._art.stands_in(shape.kind)]
        self._fitted_blocks = Nearby(filter(_is_fitted, shapes), box_of)
        self._polygons = Nearby((as_polygon(s) for s in shapes if not _is_fitted(s)), box_of)
        self.chunks = Chunks(CHUNK, lambda area: _Chunk(area, stale=area), KEPT_CHUNKS)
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
            for chunk in self.chunks.values():
                if part := touched.clip(chunk.area):
                    chunk.stale, chunk.ready = part.union(chunk.stale or part), False

    def look_at(self, view: pygame.Rect) -> None:
        """Get ready to draw this view in world px, or else do a little for a view to come.

        After a change, props lag a frame behind the paint, which spreads the cost over two.
        """
        nearby = self.chunks.over(view.inflate(2 * LOOK_AHEAD, 2 * LOOK_AHEAD))
        self._view, self._in_view = view, [c for c in nearby if _gap(c.area, view) < OVERHANG]
        due = [chunk for chunk in self._in_view if chunk.stale or not chunk.props]
        for chunk in due:
            while chunk.stale or not chunk.props:
                self._advance(chunk, CHUNK)
        if not due and (coming := [chunk for chunk in nearby if not chunk.ready]):
            self._advance(min(coming, key=lambda chunk: _gap(chunk.area, view)), STRIP)

    def draw_layer(
        self, surface: pygame.Surface, layer: Layer, clock: float, things: Iterable[Blit] = ()
    ) -> None:
        """Our terrain hides the props behind it. A map's own art may be opaque, so goes first."""
        view, groups = self._view, [chunk.props for chunk in self._in_view if chunk.props]
        props = [blit for group in groups for blit in group.blits(layer, view, clock)]
        if layer is Layer.BEHIND and self._art:
            self._draw_chunks(surface)
        surface.blits([*props, *things], False)
        if layer is Layer.BEHIND and not self._art:
            self._draw_chunks(surface)

    def draw(
        self, surface: pygame.Surface, left: int, top: int, things: Props | None = None
    ) -> None:
        """Every layer at once, for a still picture with no lighting."""
        self.look_at(surface.get_rect(topleft=(left, top)))
        for chunk in self._in_view:
            if not chunk.ready:
                self._advance(chunk, CHUNK)
        for layer in Layer:
            self.draw_layer(surface, layer, 0, things.blits(layer, self._view, 0) if things else ())

    def _draw_chunks(self, surface: pygame.Surface) -> None:
        for chunk in self._in_view:
            corner = chunk.area.x - self._view.x, chunk.area.y - self._view.y
            surface.blit(chunk.picture, corner, None, pygame.BLEND_PREMULTIPLIED)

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
        polygons = self._polygons.within(*around.topleft, *around.bottomright)
        materials.paint(surface, self._ours(area), polygons, area)
        if self._art:
            art = blank(area.size)  # the map's own, with premultiplied alpha, less what has changed
            self._art.paint(art, *area.topleft)
            shares = self._art.artwork.background or (0, 0, 0, 0)
            behind = pygame.Color(*(round(share * 255) for share in shares)).premul_alpha()
            changed = _window(self._cells, area) != _window(self._original, area)
            for row, column in np.argwhere(changed[MARGIN:-MARGIN, MARGIN:-MARGIN]).tolist():
                art.fill(behind, (column * TILE, row * TILE, TILE, TILE))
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
        tile_sprites.dress(props, cells, area)
        tile_sprites.fit_tiles(props, cells, area)
        for block in self._fitted_blocks.within(*area.topleft, *area.bottomright):
            tile_sprites.fit_block(props, block, area)
        return props

    def _ours(self, area: pygame.Rect) -> Cells:
        """The window's cells, less those that the map's own art shows."""
        cells = _window(self._cells, area)
        if self._art:
            ours = (cells != _window(self._original, area)) | where(cells, self._art.stands_in)
            return np.where(ours, cells, EMPTY.code)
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


def _is_fitted(shape: Block | Polygon) -> TypeGuard[Block]:
    return isinstance(shape, Block) and shape.kind in materials.FITTED


def _gap(area: pygame.Rect, view: pygame.Rect) -> int:
    return max(area.x - view.right, view.x - area.right, area.y - view.bottom, view.y - area.bottom)
