"""Draws a Terrain from cached chunks, which are painted again where it changes."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pygame

from snagless_game.level import Block, Polygon
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import EMPTY, KIND, KINDS, TILE, Cells, where
from snagless_game.view import palette
from snagless_game.view.actors.animations import Layer, Props
from snagless_game.view.chunks import NOWHERE, Chunk, ChunkCache
from snagless_game.view.nearby import Shapes, as_polygon, room_area
from snagless_game.view.sprites import Blit, sheet
from snagless_game.view.surfaces import blank
from snagless_game.view.terrain import materials, tile_sprites
from snagless_game.view.terrain.backdrop import draw_backdrop, horizon
from snagless_game.view.terrain.map_art import ArtworkPainter
from snagless_game.view.terrain.materials import MARGIN

CHUNK = materials.LARGEST  # px
KEPT_CHUNKS = 96  # 24 MB, which holds the whole of a level of about 25 screens
STRIP = 64  # px rows of a chunk that one frame paints ahead of time
LOOK_AHEAD = 224  # px round the view in which chunks are prepared before they are needed
OVERHANG = 2 * TILE  # px by which a chunk's props may stick out of it
MARGIN_PX = MARGIN * TILE


@dataclass
class _Painted:
    picture: pygame.Surface
    props: Props | None = None
    props_are_stale: bool = True


class TerrainPainter:
    def __init__(self, terrain: Terrain) -> None:
        self._terrain, self._shapes = terrain, Shapes()
        self.chunks = ChunkCache[_Painted](terrain, CHUNK, KEPT_CHUNKS, MARGIN_PX)
        self._level = terrain.level
        self._in_view: list[Chunk[_Painted]] = []
        self._view = NOWHERE
        self._take_art()

    @property
    def notices(self) -> list[str]:
        """What to tell the player about the level's own art."""
        self._follow_level()
        return self.art.notices if self.art else []

    def look_at(self, view: pygame.Rect, next_view: pygame.Rect | None = None) -> None:
        """Get ready to draw this view in world px, or else do a little for a view to come.

        After a change, props lag a frame behind the paint, which spreads the cost over two.
        """
        self._follow_level()
        ahead = view.inflate(2 * LOOK_AHEAD, 2 * LOOK_AHEAD).union(next_view or view)
        nearby, reach = self.chunks.over(ahead), view.inflate(2 * OVERHANG, 2 * OVERHANG)
        self._view, self._in_view = view, [c for c in nearby if reach.colliderect(c.area)]
        due = [chunk for chunk in self._in_view if _cannot_be_drawn(chunk)]
        for chunk in due:
            while _cannot_be_drawn(chunk):
                self._advance(chunk, CHUNK)
        if not due and (coming := list(filter(_is_unfinished, nearby))):
            self._advance(min(coming, key=lambda chunk: _gap(chunk.area, view)), STRIP)

    def finish(self) -> None:
        """Bring the view's props up to date too, for a picture that no other frame will follow."""
        for chunk in filter(_is_unfinished, self._in_view):
            self._advance(chunk, CHUNK)

    def draw_background(self, surface: pygame.Surface, clock: float) -> None:
        if self.art and self.art.complete:
            surface.fill(palette.DIM)  # the cave would muddle art that was not drawn for it
        else:
            draw_backdrop(surface, *self._view.topleft, self._level.theme, horizon(self._level))
        if self.art:
            self.art.draw_behind(surface, self._view, clock)

    def draw_foreground(self, surface: pygame.Surface, clock: float) -> None:
        if self.art:
            self.art.draw_over(surface, self._view, clock)

    def blits(self, layer: Layer, clock: float) -> list[Blit]:
        """The view's sprite tiles and decorations on a layer."""
        blits = []
        for chunk in self._in_view:
            if chunk.content and chunk.content.props:
                blits += chunk.content.props.blits(layer, self._view, clock)
        return blits

    def draw(self, surface: pygame.Surface, clock: float, things: Iterable[Blit] = ()) -> None:
        """The terrain and all that is behind it. A map's own art may be opaque, so goes first."""
        props = [*self.blits(Layer.BEHIND, clock), *things]
        if not self.art:
            surface.blits(props, False)
        for chunk in self._in_view:
            if chunk.content:
                corner = chunk.area.x - self._view.x, chunk.area.y - self._view.y
                surface.blit(chunk.content.picture, corner, None, pygame.BLEND_PREMULTIPLIED)
        if self.art:
            surface.blits(props, False)

    def _follow_level(self) -> None:
        """The terrain tells of its cells and shapes. Anything else repaints it all."""
        old, new = self._level, self._terrain.level
        if new is not old:
            self._level = new
            if old.artwork or new.artwork or (old.theme, old.rooms) != (new.theme, new.rooms):
                self._take_art()
                self.chunks.invalidate()

    def _take_art(self) -> None:
        level = self._level
        self.art = ArtworkPainter(level.artwork) if level.artwork else None
        self._rooms = [room_area(room) for room in level.rooms]

    def _advance(self, chunk: Chunk[_Painted], rows: int) -> None:
        """One step towards ready: paint that many px rows or, when all are painted, add props."""
        painted = chunk.content = chunk.content or _Painted(blank(chunk.area.size))
        if stale := chunk.stale:
            strip = pygame.Rect(stale.x, stale.y, stale.width, min(rows, stale.height))
            self._paint(painted.picture.subsurface(strip.move(-chunk.area.x, -chunk.area.y)), strip)
            chunk.stale, painted.props_are_stale = stale.clip(stale.move(0, rows)), True
        else:
            painted.props, painted.props_are_stale = self._props_in(chunk.area), False

    def _paint(self, surface: pygame.Surface, area: pygame.Rect) -> None:
        rooms = [self._rooms[index] for index in area.collidelistall(self._rooms)]
        if self._rooms and not rooms:
            surface.fill(palette.INK)
            return
        shapes = self._our_shapes(area.inflate(2 * MARGIN_PX, 2 * MARGIN_PX))
        polygons = [as_polygon(shape) for shape in shapes if not _is_sprites(shape)]
        cells = self._our_cells(area)
        surface.fill((0, 0, 0, 0))
        if self.art:
            self._paint_art(surface, self.art, area)
        if polygons or cells.any():
            ours = blank(area.size) if self.art else surface
            materials.paint(ours, cells, polygons, self._level.theme, area)
            if self.art:
                surface.blit(ours, (0, 0))
        self._crack(surface, area)
        if rooms and not rooms[0].contains(area):
            painted = surface.copy()
            surface.fill(palette.INK)
            for room in rooms:
                part = room.clip(area).move(-area.x, -area.y)
                surface.fill((0, 0, 0, 0), part)
                surface.blit(painted, part, part)

    def _paint_art(
        self, surface: pygame.Surface, painter: ArtworkPainter, area: pygame.Rect
    ) -> None:
        """The map's own art, with premultiplied alpha, less the cells that play has changed."""
        painter.paint(surface, *area.topleft)
        changed = _window(self._terrain.cells, area) != _window(self._level.cells, area)
        for row, column in np.argwhere(changed[MARGIN:-MARGIN, MARGIN:-MARGIN]).tolist():
            surface.fill((0, 0, 0, 0), (column * TILE, row * TILE, TILE, TILE))

    def _crack(self, surface: pygame.Surface, area: pygame.Rect) -> None:
        stages, cells = sheet("terrain/cracks")[0], self._terrain.cells
        for (column, row), strokes in self._terrain.damage.items():
            if area.collidepoint(column * TILE, row * TILE):
                stage = strokes * (len(stages) + 1) // KINDS[cells[row, column]].strokes
                surface.blit(
                    stages[max(0, stage - 1)], (column * TILE - area.x, row * TILE - area.y)
                )

    def _props_in(self, area: pygame.Rect) -> Props:
        props, cells = Props(), self._our_cells(area)
        tile_sprites.add_decorations(props, cells, self._level.theme, area)
        tile_sprites.add_tiles(props, cells, area)
        for shape in self._our_shapes(area):
            if isinstance(shape, Block) and _is_sprites(shape):
                tile_sprites.add_block(props, shape, area)
        return props

    def _our_cells(self, area: pygame.Rect) -> Cells:
        """The cells of an area and its margin, less those that the map's own art shows."""
        cells = _window(self._terrain.cells, area)
        if self.art:
            shown = self.art.shows(cells, area.top // TILE - MARGIN, area.left // TILE - MARGIN)
            ours = ~shown | (cells != _window(self._level.cells, area))
            return np.where(ours, cells, EMPTY.code)
        return cells

    def _our_shapes(self, area: pygame.Rect) -> list[Block | Polygon]:
        shapes = self._shapes.within(self._level, area)
        return [shape for shape in shapes if not (self.art and self.art.shows_shape(shape))]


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


def _is_sprites(shape: Block | Polygon) -> bool:
    return isinstance(shape, Block) and shape.kind in materials.SPRITE_KINDS


def _cannot_be_drawn(chunk: Chunk[_Painted]) -> bool:
    return bool(chunk.stale) or not (chunk.content and chunk.content.props)


def _is_unfinished(chunk: Chunk[_Painted]) -> bool:
    return bool(chunk.stale) or not chunk.content or chunk.content.props_are_stale


def _gap(area: pygame.Rect, view: pygame.Rect) -> int:
    return max(area.x - view.right, view.x - area.right, area.y - view.bottom, view.y - area.bottom)
