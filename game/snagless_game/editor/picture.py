"""The level as the play's own Scene draws it, at the editor's zoom, under its collision shapes."""

import pygame
from pygame import Rect

from snagless_game.editor.live_level import Game
from snagless_game.editor.viewport import Viewport
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import TILE
from snagless_game.view import palette
from snagless_game.view.overlays.diagram import Lens, coloured, draw_pieces
from snagless_game.view.surfaces import black, blank

SHAPES_VEIL = 50  # opacity, of 255, so that pale edges show on pale tiles


class Picture:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._world = self._scaled = black((0, 0))
        self._shapes = blank((0, 0))
        self._drawn: object = None
        self._shapes_drawn: object = None

    def draw(self, surface: pygame.Surface, viewport: Viewport, lit: bool, shapes: bool) -> None:
        terrain, view, area = self._game.world.terrain, viewport.view, viewport.area
        state = view, area, lit, terrain.level, terrain.revision
        if viewport.zoom >= 1 or state != self._drawn:  # from afar, a picture costs many frames
            self._drawn = state
            self._render(view, viewport.zoom, lit)
        surface.blit(self._scaled, area)
        if shapes and not terrain.overflow:
            self._update_shapes(terrain, viewport)
            surface.blit(self._shapes, area)

    def _render(self, view: Rect, zoom: float, lit: bool) -> None:
        if self._world.get_size() != view.size:
            self._world = black(view.size)
        picture, level = self._world, self._game.world.level
        self._game.scene.draw_layout(picture, view.topleft, lit)
        inside = Rect(-view.x, -view.y, level.width * TILE, level.height * TILE)
        for outside in (
            (0, 0, view.width, inside.top),
            (0, inside.bottom, view.width, view.height),
            (0, 0, inside.left, view.height),
            (inside.right, 0, view.width, view.height),
        ):
            picture.fill(
                palette.INK,
                picture.get_rect().clip(outside) if min(outside[2:]) > 0 else (0, 0, 0, 0),
            )
        scale = pygame.transform.smoothscale_by if zoom < 1 else pygame.transform.scale_by
        self._scaled = picture if zoom == 1 else scale(picture, zoom)

    def _update_shapes(self, terrain: Terrain, viewport: Viewport) -> None:
        view, cells = viewport.view, viewport.cells
        if self._shapes_drawn == (state := (view, viewport.area, terrain.level, terrain.revision)):
            return
        self._shapes_drawn, self._shapes = state, blank(viewport.area.size)
        self._shapes.fill((*palette.INK, SHAPES_VEIL))
        pieces = coloured(terrain.colliders_in(*cells.topleft, *cells.bottomright))
        draw_pieces(self._shapes, pieces, Lens(viewport.scale, view.x / TILE, view.y / TILE))
