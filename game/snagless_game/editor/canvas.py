"""The part of the screen that shows the level: where it looks, and what it sees there."""

import math
from functools import lru_cache

import numpy as np
import pygame
from pygame import Rect, Vector2

from snagless_game.app.shell import SIZE
from snagless_game.editor.collider_preview import Survey
from snagless_game.editor.draft import Draft, slices
from snagless_game.editor.tools import spanned
from snagless_game.formats.text.writer import NAMES
from snagless_game.level import Thing
from snagless_game.sim.grid import Cell
from snagless_game.tiles import KINDS, TILE, Point
from snagless_game.view import palette
from snagless_game.view.actors.scenery import props_of
from snagless_game.view.actors.signs import NameKeys, Signs, sign_picture
from snagless_game.view.overlays.diagram import Lens, draw_pieces
from snagless_game.view.surfaces import black, blank
from snagless_game.view.terrain.backdrop import draw_backdrop
from snagless_game.view.terrain.painter import TerrainPainter

AREA = Rect(0, 48, SIZE[0], SIZE[1] - 64)  # between the bars; whole px at every zoom
ZOOMS = (0.25, 0.5, 1, 2)
SLACK = 48  # screen px by which the view can pass the level's edge, to reach that edge's grip
THING_MARGIN = 2  # tiles by which a thing's picture may stick out of its cell
BACKDROP_SHADE = (140, 140, 150)  # multiplies it, so that it is not taken for terrain
SHAPES_VEIL = 50  # opacity, of 255, so that pale edges show on pale tiles
MOST_REFRESHED = 256  # cells; past this it is quicker to paint the view afresh


class Canvas:
    def __init__(self, draft: Draft, strategy: str) -> None:
        self.centre, self.zoom, self.shows_shapes = Vector2(), 1.0, True  # centre is in world px
        self.show(draft, strategy)

    def show(self, draft: Draft, strategy: str) -> None:
        """Start afresh, which takes time in proportion to the level."""
        self._draft, self._cells, self._level = draft, draft.cells, draft.level()
        self._shift = draft.shift
        draft.take_changes()
        self._painter = TerrainPainter(self._level, self._cells)
        self._signs = Signs(self._level)
        self.survey = Survey(self._level, self._cells, strategy)
        self._drawn: object = None
        self.pan((0, 0))

    @property
    def view(self) -> Rect:
        """In world px."""
        view = Rect(0, 0, AREA.width / self.zoom, AREA.height / self.zoom)
        step = max(1, round(1 / self.zoom))  # whole screen px, or the picture would shimmer
        view.center = int(self.centre.x // step * step), int(self.centre.y // step * step)
        return view

    @property
    def is_outgrown(self) -> bool:
        return self._cells is not self._draft.cells

    def follow_resize(self) -> None:
        self.centre += (Vector2(self._draft.shift) - self._shift) * TILE
        self.show(self._draft, self.survey.strategy.name)

    def follow_paint(self) -> None:
        changed = self._draft.take_changes()
        if not len(changed):
            return
        if len(changed) > MOST_REFRESHED:
            self._painter = TerrainPainter(self._level, self._cells)
        else:
            self._painter.refresh(changed.tolist())
        self.survey.update(spanned(changed.min(axis=0).tolist(), changed.max(axis=0).tolist()))
        self._drawn = None

    def look_at(self, place: Point) -> None:
        """Show this place, in tiles, and as little as can be of what is outside the level."""
        view, level = self.view, Rect((0, 0), Vector2(self._draft.area.size) * TILE)
        view.center = round(place[0] * TILE), round(place[1] * TILE)
        self.centre = Vector2(view.clamp(level.inflate(2 * TILE, 2 * TILE)).center)
        self._drawn = None  # the keys that signs name may have been rebound since the last visit

    def pan(self, screen_px: Point | Vector2) -> None:
        self.centre += Vector2(screen_px) / self.zoom
        for axis in (0, 1):
            inset = (AREA.size[axis] / 2 - SLACK) / self.zoom
            low, high = sorted((inset, self._draft.area.size[axis] * TILE - inset))
            self.centre[axis] = min(max(self.centre[axis], low), high)

    def zoom_at(self, point: Point, steps: int) -> None:
        """Keep what is under this screen point where it is."""
        offset, old = Vector2(point) - AREA.center, self.zoom
        self.zoom = ZOOMS[min(max(ZOOMS.index(old) + steps, 0), len(ZOOMS) - 1)]
        self.pan(offset * (self.zoom / old - 1))

    def cell_at(self, point: Point) -> Cell:
        x, y = ((Vector2(point) - AREA.topleft) / self.zoom + self.view.topleft) / TILE
        return math.floor(x), math.floor(y)

    def on_screen(self, cells: Rect) -> Rect:
        corner = (Vector2(cells.topleft) * TILE - self.view.topleft) * self.zoom + AREA.topleft
        return Rect(corner, Vector2(cells.size) * TILE * self.zoom)

    def draw(self, surface: pygame.Surface, name_keys: NameKeys) -> None:
        state = self.view, self.shows_shapes, self.survey.exact
        if state != self._drawn:
            self._drawn, self._picture = state, self._render(name_keys)
        surface.blit(self._picture, AREA)

    def _render(self, name_keys: NameKeys) -> pygame.Surface:
        view, zoom = self.view, self.zoom
        seen = spanned(self.cell_at(AREA.topleft), self.cell_at(AREA.bottomright))
        world = _sheet(view.size)
        world.set_clip(None)
        world.fill(palette.INK)
        world.set_clip((-view.x, -view.y, self._level.width * TILE, self._level.height * TILE))
        draw_backdrop(world, *view.topleft)
        world.blit(_veil(view.size), (0, 0), None, pygame.BLEND_RGB_MULT)
        self._painter.draw(world, *view.topleft, props_of(self._things_in(seen), self._cells))
        scale = pygame.transform.smoothscale if zoom < 1 else pygame.transform.scale
        picture = scale(world, AREA.size)
        if self.shows_shapes:
            layer = blank(AREA.size)
            layer.fill((*palette.INK, SHAPES_VEIL))
            for shapes, origin in self.survey.shapes_in(seen):
                draw_pieces(
                    layer, shapes, Lens(TILE * zoom, *(Vector2(view.topleft) / TILE - origin))
                )
            picture.blit(layer, (0, 0))
        for sign in self._signs.near(view):
            words = sign_picture(sign.text if zoom >= 1 else "sign", name_keys)
            centre = (Vector2(sign.x, sign.y) * TILE - view.topleft) * zoom
            picture.blit(words, words.get_rect(center=centre))
        return picture

    def _things_in(self, seen: Rect) -> list[Thing]:
        near = seen.inflate(2 * THING_MARGIN, 2 * THING_MARGIN).clip(self._draft.area)
        codes = self._draft.grid[slices(near)]
        return [
            Thing(NAMES[codes[row, column]], near.x + column + 0.5, near.y + row + 0.5)
            for row, column in np.argwhere(codes >= len(KINDS)).tolist()
        ]


@lru_cache(maxsize=1)
def _sheet(size: tuple[int, int]) -> pygame.Surface:
    """Kept, because SDL encodes the backdrop again for each new surface that it is drawn on."""
    return black(size)


@lru_cache(maxsize=1)
def _veil(size: tuple[int, int]) -> pygame.Surface:
    """To multiply by: a blit does that many times faster than a fill."""
    veil = black(size)
    veil.fill(BACKDROP_SHADE)
    return veil
