"""The terrain's collision shapes, drawn over the level in squares that are kept between frames."""

from typing import NamedTuple

import pygame
from pygame import Vector2

from snagless_game.colliders.pieces import Piece
from snagless_game.editor.viewport import Viewport
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import TILE, Colour, Point
from snagless_game.view import palette
from snagless_game.view.chunks import NOWHERE, Chunk, ChunkCache
from snagless_game.view.overlays.diagram import Lens, coloured, draw_pieces
from snagless_game.view.surfaces import blank

SIDE = 96  # screen px
KEPT = 160  # squares; more than the largest view
VEIL = 50  # opacity, of 255, so that pale edges show on pale tiles
SHAPES_PER_FRAME = 150  # read again after an edit; squares further from the mouse wait their turn


class _Square(NamedTuple):
    pieces: set[tuple[Piece, Colour]]
    picture: pygame.Surface


class ShapeLayer:
    def __init__(self, terrain: Terrain, zoom: float) -> None:
        self._terrain, self.zoom, self._revision = terrain, zoom, terrain.revision
        self._squares = ChunkCache[_Square](terrain, round(SIDE / zoom), KEPT)

    def draw(self, surface: pygame.Surface, viewport: Viewport, mouse: Point) -> None:
        squares, focus = self._squares.over(viewport.view), viewport.place_at(mouse) * TILE
        is_swept = all(each.stale != each.area for each in squares)
        if self._revision != self._terrain.revision and is_swept:
            self._revision = self._terrain.revision
            self._squares.invalidate()  # a merged shape can change far from any cell
        allowance = SHAPES_PER_FRAME
        for square in sorted(squares, key=lambda each: focus.distance_to(each.area.center)):
            if not square.content or (square.stale and allowance > 0):
                allowance -= self._refresh(square)
            assert square.content
            surface.blit(
                square.content.picture, viewport.point_of(Vector2(square.area.topleft) / TILE)
            )

    def _refresh(self, square: Chunk[_Square]) -> int:
        """Returns its cost, in shapes read."""
        left, top, right, bottom = (
            px / TILE for px in (*square.area.topleft, *square.area.bottomright)
        )
        pieces = coloured(self._terrain.colliders_in(left, top, right, bottom))
        square.stale = NOWHERE
        if square.content and square.content.pieces == set(pieces):
            return len(pieces) + 2
        square.content = _Square(set(pieces), picture := blank((SIDE, SIDE)))
        picture.fill((*palette.INK, VEIL))
        draw_pieces(picture, pieces, Lens(TILE * self.zoom, left, top))
        return 3 * len(pieces) + 2
