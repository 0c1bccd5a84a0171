"""Draws a Terrain from cached chunks, which are painted again where it changes."""

from dataclasses import dataclass, field

import numpy as np
import pygame
from pygame import Rect

from snagless_game.level import Block, Polygon
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import EMPTY, KINDS, TILE, Cells, Mask
from snagless_game.view import palette
from snagless_game.view.actors.animations import Props
from snagless_game.view.areas import as_polygon, scaled, shapes_in
from snagless_game.view.chunks import NOWHERE, Chunk, ChunkCache
from snagless_game.view.sprites import sheet
from snagless_game.view.surfaces import CLEAR, blank
from snagless_game.view.terrain import materials, tile_sprites
from snagless_game.view.terrain.backdrop import draw_backdrop
from snagless_game.view.terrain.map_art import ArtworkPainter
from snagless_game.view.terrain.materials import MARGIN
from snagless_game.view.terrain.raster import cells_around

CHUNK = materials.LARGEST  # px
KEPT_CHUNKS = 96  # 24 MB, which holds the whole of a level of about 25 screens
STRIP = 64  # px rows of a chunk that one frame paints ahead of time
LOOK_AHEAD = 224  # px round the view in which chunks are painted before they are needed
OVERHANG = 2 * TILE  # px by which a chunk's props may stick out of it


@dataclass
class _Painted:
    picture: pygame.Surface  # with premultiplied alpha
    props: Props = field(default_factory=Props)


class TerrainPainter:
    def __init__(self, terrain: Terrain) -> None:
        self._terrain, self._level, self._view = terrain, terrain.level, NOWHERE
        self._chunks = ChunkCache[_Painted](terrain, CHUNK, KEPT_CHUNKS, MARGIN * TILE)
        self._in_view: list[tuple[Rect, _Painted]] = []
        self._start_afresh()

    @property
    def notices(self) -> list[str]:
        """What to tell the player about the level's own art."""
        self._follow_level()
        return self.art.notices if self.art else []

    @property
    def props(self) -> list[Props]:
        """The view's sprite tiles and decorations."""
        return [painted.props for _, painted in self._in_view]

    def look_at(self, view: Rect, ahead: Rect | None = None) -> None:
        """Paint the stale chunks in a view. With none, paint one strip near it or in `ahead`."""
        self._follow_level()
        near = self._chunks.over(view.inflate(2 * LOOK_AHEAD, 2 * LOOK_AHEAD).union(ahead or view))
        reach, stale = view.inflate(2 * OVERHANG, 2 * OVERHANG), [c for c in near if c.stale]
        due = [chunk for chunk in stale if reach.colliderect(chunk.area)]
        for chunk in due:
            self._refresh(chunk, CHUNK)
        if stale and not due:
            self._refresh(min(stale, key=lambda chunk: _gap(chunk.area, view)), STRIP)
        self._view, shown = view, [chunk for chunk in near if reach.colliderect(chunk.area)]
        self._in_view = [(chunk.area, chunk.content) for chunk in shown if chunk.content]

    def draw_background(self, surface: pygame.Surface, clock: float) -> None:
        if self.art and self.art.complete:
            surface.fill(palette.DIM)  # the cave would muddle art that was not drawn for it
        else:
            draw_backdrop(surface, *self._view.topleft, self._level)
        if self.art:
            self.art.draw_behind(surface, self._view, clock)

    def draw(self, surface: pygame.Surface) -> None:
        for area, painted in self._in_view:
            corner = area.x - self._view.x, area.y - self._view.y
            surface.blit(painted.picture, corner, None, pygame.BLEND_PREMULTIPLIED)

    def draw_foreground(self, surface: pygame.Surface, clock: float) -> None:
        if self.art:
            self.art.draw_over(surface, self._view, clock)

    def _follow_level(self) -> None:
        """The chunks hear of changed cells and shapes, but not of new art, rooms or themes."""
        old, new = self._level, self._terrain.level
        self._level = new
        if (old.artwork, old.theme, old.rooms) != (new.artwork, new.theme, new.rooms):
            self._start_afresh()

    def _start_afresh(self) -> None:
        level = self._terrain.level
        self.art = ArtworkPainter(level.artwork) if level.artwork else None
        self._rooms = [scaled((r.x, r.y, r.width, r.height), TILE) for r in level.rooms]
        self._chunks.invalidate()

    def _refresh(self, chunk: Chunk[_Painted], rows: int) -> None:
        """Paint the top `rows` px of a chunk's stale part. When none is left, find its props."""
        painted = chunk.content = chunk.content or _Painted(blank(chunk.area.size))
        strip = chunk.stale.clip(chunk.stale.x, chunk.stale.y, CHUNK, rows)
        self._paint(painted.picture.subsurface(strip.move(-chunk.area.x, -chunk.area.y)), strip)
        chunk.stale = chunk.stale.clip(chunk.stale.move(0, rows))
        if not chunk.stale:
            cells, shapes = self._our_cells(chunk.area), self._our_shapes(chunk.area)
            painted.props = tile_sprites.props_in(chunk.area, cells, shapes, self._level.theme)

    def _paint(self, surface: pygame.Surface, area: Rect) -> None:
        surface.fill(CLEAR)
        if self.art:
            self.art.paint(surface, *area.topleft)
            for row, column in np.argwhere(self._played(area)[MARGIN:-MARGIN, MARGIN:-MARGIN]):
                surface.fill(CLEAR, scaled((column, row, 1, 1), TILE))
        shapes = self._our_shapes(area.inflate(2 * MARGIN * TILE, 2 * MARGIN * TILE))
        polygons = [as_polygon(shape) for shape in shapes if not tile_sprites.covers(shape)]
        if (cells := self._our_cells(area)).any() or polygons:
            ours = blank(area.size) if self.art else surface
            materials.paint(ours, cells, polygons, self._level.theme, area)
            if self.art:
                surface.blit(ours, (0, 0))
        self._crack(surface, area)
        if self._rooms:  # between them is solid darkness
            between = blank(area.size)
            between.fill(palette.INK)
            for index in area.collidelistall(self._rooms):
                between.fill(CLEAR, self._rooms[index].clip(area).move(-area.x, -area.y))
            surface.blit(between, (0, 0))

    def _crack(self, surface: pygame.Surface, area: Rect) -> None:
        stages, cells = sheet("terrain/cracks")[0], self._terrain.cells
        for (row, column), strokes in self._terrain.damage.items():
            if area.collidepoint(x := column * TILE, y := row * TILE):
                stage = strokes * (len(stages) + 1) // KINDS[cells[row, column]].strokes
                surface.blit(stages[max(0, stage - 1)], (x - area.x, y - area.y))

    def _played(self, area: Rect) -> Mask:
        """The cells of an area and its margin that play has changed, where a map's art is wrong."""
        now, before = (cells_around(of.cells, area, MARGIN) for of in (self._terrain, self._level))
        return np.asarray(now != before)

    def _our_cells(self, area: Rect) -> Cells:
        """The cells of an area and its margin, less those that the map's own art shows."""
        cells = cells_around(self._terrain.cells, area, MARGIN)
        if not self.art:
            return cells
        shown = self.art.shows(cells, area.top // TILE - MARGIN, area.left // TILE - MARGIN)
        return np.where(shown & ~self._played(area), EMPTY.code, cells)

    def _our_shapes(self, area: Rect) -> list[Block | Polygon]:
        shapes = shapes_in(self._level, area)
        return [shape for shape in shapes if not (self.art and self.art.shows_shape(shape))]


def _gap(area: Rect, view: Rect) -> int:
    return max(area.x - view.right, view.x - area.right, area.y - view.bottom, view.y - area.bottom)
