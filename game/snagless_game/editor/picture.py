"""The level as the play's own Scene draws it, at the editor's zoom."""

import pygame
from pygame import Rect

from snagless.geometry.masks import Integers
from snagless_game.editor.viewport import Viewport
from snagless_game.tiles import TILE, Point
from snagless_game.view import palette
from snagless_game.view.chunks import NOWHERE, bounds_of
from snagless_game.view.overlays.collider_layer import ColliderLayer
from snagless_game.view.overlays.diagram import Lens
from snagless_game.view.scene import Scene
from snagless_game.view.surfaces import black

REACH = 4 * TILE  # px to each side in which a tile bears on the picture


class Picture:
    """Of one terrain. From afar it costs many frames, so then only what changed is drawn."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self._terrain = scene, scene.world.terrain
        self._world = self._scaled = black((0, 0))
        self._drawn: object = None
        self._changed = NOWHERE  # world px
        self._colliders = ColliderLayer()
        self._terrain.subscribe(self._on_change)

    def draw(self, surface: pygame.Surface, viewport: Viewport, lit: bool) -> None:
        level, view, area = self._terrain.level, viewport.view, viewport.area
        things = level.spawn, level.things, level.lifts, level.theme
        state = view, area, things, lit and (level.lights, level.ambient)
        if self._world.get_size() != view.size:
            self._world = black(view.size)
        if viewport.zoom >= 1 or state != self._drawn or (lit and self._changed):
            self.scene.draw_layout(self._world, view.topleft, lit)
            self._scaled = _scaled(self._world, viewport.zoom)
        elif strip := Rect(self._changed.x, view.y, self._changed.w, view.h).clip(view):
            strip.move_ip(-view.x, -view.y)  # all the way down, for poles and chains
            self._world.set_clip(strip)
            self.scene.draw_layout(self._world, view.topleft, lit)
            self._world.set_clip(None)
            part = _scaled(self._world.subsurface(strip), viewport.zoom)
            self._scaled.blit(part, (strip.x * viewport.zoom, 0))
        self._drawn, self._changed = state, NOWHERE
        inside = viewport.on_screen(Rect((0, 0), viewport.level_size)).clip(area)
        if inside != area:
            surface.fill(palette.INK, area)
        surface.blit(self._scaled, inside, inside.move(-area.x, -area.y))

    def draw_shapes(self, surface: pygame.Surface, viewport: Viewport, mouse: Point) -> None:
        if not self._terrain.overflow:
            area, (left, top) = viewport.area, viewport.view.topleft
            lens, focus = (
                Lens(viewport.scale, left / TILE, top / TILE),
                (mouse[0], mouse[1] - area.y),
            )
            self._colliders.draw(surface.subsurface(area), self._terrain, lens, focus)

    def _on_change(self, rows: Integers, columns: Integers) -> None:
        box = bounds_of(rows, columns).inflate(2 * REACH, 0)
        self._changed = box.union(self._changed or box)


def _scaled(picture: pygame.Surface, zoom: float) -> pygame.Surface:
    scale = pygame.transform.smoothscale_by if zoom < 1 else pygame.transform.scale_by
    return picture if zoom == 1 else scale(picture, zoom)
