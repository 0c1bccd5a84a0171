"""The draft as play would draw it, with its collision shapes. It has a terrain of its own."""

from contextlib import suppress

import pygame
from pygame import Rect

from snagless_game.app.shell import App
from snagless_game.app.viewport import Viewport
from snagless_game.level import Level, LevelError
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import TILE, Integers, Point
from snagless_game.view import palette
from snagless_game.view.chunks import NOWHERE, bounds_of
from snagless_game.view.overlays.collider_layer import ColliderLayer
from snagless_game.view.overlays.diagram import Lens
from snagless_game.view.stage import Stage
from snagless_game.view.surfaces import black

REACH = 4 * TILE  # px to each side within which a tile can change the picture


class DraftPicture:
    """Make a new one for a level that its terrain cannot adopt, such as one of another size."""

    def __init__(self, app: App, level: Level) -> None:
        self._app, self.terrain = app, Terrain(level)
        self._stage, self._colliders = Stage(self.terrain), ColliderLayer()
        self._strategy = ""  # the last one that was tried
        self._full_size = self._scaled = black((0, 0))
        self._drawn: object = None
        self._changed = NOWHERE  # the px of the level whose tiles changed since the last draw
        self.terrain.subscribe(self._on_change)

    def follow(self, level: Level, strategy: str) -> None:
        """Bring the terrain and its shapes up to date. Call this on every frame."""
        if level is not self.terrain.level:
            self._app.work("Merging", self.terrain.adopt, level)
        if strategy != self._strategy:
            self._strategy = strategy
            with suppress(LevelError):  # there are too many shapes, which the status line says
                self._app.work("Merging", self.terrain.build, strategy, self._app.progress)

    def draw(self, surface: pygame.Surface, viewport: Viewport, lit: bool) -> None:
        """A zoomed-out view is slow to draw, so then only the strip that changed is redrawn."""
        level, view, area = self.terrain.level, viewport.view, viewport.area
        things = level.spawn, level.things, level.lifts, level.theme
        wanted = view, area, things, lit and (level.lights, level.ambient)
        if self._full_size.get_size() != view.size:
            self._full_size = black(view.size)
        if viewport.zoom >= 1 or wanted != self._drawn or (lit and self._changed):
            self._stage.draw_layout(self._full_size, view.topleft, lit)
            self._scaled = _scaled(self._full_size, viewport.zoom)
        elif strip := Rect(self._changed.x, view.y, self._changed.w, view.h).clip(view):
            strip.move_ip(-view.x, -view.y)  # full height, since poles and chains reach far
            self._full_size.set_clip(strip)
            self._stage.draw_layout(self._full_size, view.topleft, lit)
            self._full_size.set_clip(None)
            part = _scaled(self._full_size.subsurface(strip), viewport.zoom)
            self._scaled.blit(part, (strip.x * viewport.zoom, 0))
        self._drawn, self._changed = wanted, NOWHERE
        inside = viewport.on_screen(Rect((0, 0), viewport.level_size)).clip(area)
        if inside != area:
            surface.fill(palette.INK, area)
        surface.blit(self._scaled, inside, inside.move(-area.x, -area.y))

    def draw_shapes(self, surface: pygame.Surface, viewport: Viewport, mouse: Point) -> None:
        if self.terrain.strategy == self._strategy and not self.terrain.overflow:
            area, view = viewport.area, viewport.view
            lens = Lens(viewport.scale, view.left / TILE, view.top / TILE)
            focus = mouse[0], mouse[1] - area.y
            self._colliders.draw(surface.subsurface(area), self.terrain, lens, focus)

    def _on_change(self, rows: Integers, columns: Integers) -> None:
        box = bounds_of(rows, columns).inflate(2 * REACH, 0)
        self._changed = box.union(self._changed or box)


def _scaled(picture: pygame.Surface, zoom: float) -> pygame.Surface:
    scale = pygame.transform.smoothscale_by if zoom < 1 else pygame.transform.scale_by
    return picture if zoom == 1 else scale(picture, zoom)
