"""The layers panel's view of a room: its own art, the real colliders, and a spotlight."""

import math
from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter

import numpy as np
import pygame

from snagless_game.app.viewport import Viewport
from snagless_game.artwork import NO_PARALLAX, Pair
from snagless_game.formats.maps.building.art import artwork
from snagless_game.formats.maps.building.room import ImportedRoom
from snagless_game.formats.maps.guessing.verdicts import JudgedLayer
from snagless_game.formats.maps.names import IGNORE
from snagless_game.formats.maps.raw_map import MapLayer, Outline, RawMap
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import TILE, Point
from snagless_game.view import palette
from snagless_game.view.areas import squares
from snagless_game.view.font import draw_text
from snagless_game.view.overlays.collider_layer import ColliderLayer
from snagless_game.view.overlays.diagram import Lens, draw_shapes
from snagless_game.view.overlays.movers import movers_in
from snagless_game.view.surfaces import black, blank
from snagless_game.view.terrain.map_art import ArtworkPainter

ZOOMS = [px / TILE for px in (3, 4, 5, 6, 7, 9, 11, 13, 16, 20, 25, 32)]
CHUNK = 12 * TILE  # px of the level
PAINTING_TIME = 0.002  # seconds in each frame, after which no further chunk is begun
SHADE, GLOW = (*palette.INK, 150), (*palette.WHITE, 28)  # outside the spotlight, and in it
MOST_OUTLINED = 2_000  # objects in the spotlight

Selection = tuple[MapLayer, Sequence[int]]


class MapView:
    """A place is in the room's tiles, and a point is on the screen."""

    def __init__(self, area: pygame.Rect, raw: RawMap, room: ImportedRoom, look_at: Point) -> None:
        self.raw, self.room, self.viewport = raw, room, Viewport(ZOOMS)
        width, height = room.level.width, room.level.height
        fit = min(area.width / width, area.height / height) / TILE
        if fit < ZOOMS[1]:  # too small to make out, so the room opens closer up
            fit = min(max(area.height / height / TILE, 0.5), 1)
        self.viewport.zoom = max(zoom for zoom in ZOOMS if zoom <= fit)
        self.viewport.fit(area, (width, height))
        self.viewport.look_at(look_at)
        self._painter = None
        if art := artwork(raw, [], room.origin, room.cell):  # all of it, and without parallax
            layers = tuple(replace(layer, parallax=NO_PARALLAX) for layer in art.layers)
            self._painter = ArtworkPainter(replace(art, layers=layers))
        self._chunks: dict[tuple[int, int, float], pygame.Surface] = {}  # by corner and zoom
        self._colliders = ColliderLayer()
        self._spotlight: tuple[object, pygame.Surface] = None, blank((0, 0))

    def fits(self, raw: RawMap, room: ImportedRoom) -> bool:
        """Whether it can go on to show that room, keeping its art and its place."""
        grids = [(each.origin, each.cell, each.level.cells.shape) for each in (room, self.room)]
        return raw is self.raw and grids[0] == grids[1]

    def in_map_pixels(self, place: Point | pygame.Vector2) -> Pair:
        (left, top), (width, height) = self.room.origin, self.room.cell
        return left + place[0] * width, top + place[1] * height

    def feature_at(self, point: Point) -> tuple[JudgedLayer, int] | None:
        """The smallest object there, or else the frontmost tile that is in use, or else any."""
        at = self.in_map_pixels(self.viewport.place_at(point))
        slack = 3 * self.room.cell[0] / self.viewport.scale
        found: list[tuple[float, JudgedLayer, int]] = []
        for judged in reversed(self.room.layers):
            layer = judged.layer
            x, y = at[0] - layer.offset[0], at[1] - layer.offset[1]
            if layer.grid is not None:
                row, column = int(y // layer.cell[1]), int(x // layer.cell[0])
                inside = 0 <= row < len(layer.grid) and 0 <= column < layer.grid.shape[1]
                if inside and (index := int(layer.grid[row, column])):
                    is_used = judged.verdicts[index].meaning != IGNORE
                    size = 9 * math.prod(self.room.cell)  # so that a zone does not hide it
                    found.append((size - 2 * is_used - layer.logical, judged, index))
                continue
            for index, feature in enumerate(layer.features):
                left, top, right, bottom = feature.bounds
                if left - slack <= x <= right + slack and top - slack <= y <= bottom + slack:
                    found.append((math.prod(feature.size), judged, index))
        return min(found, key=lambda hit: hit[0])[1:] if found else None

    def draw(
        self, surface: pygame.Surface, terrain: Terrain, corner: Point, lit: Selection | None
    ) -> None:
        """`corner` is the room's top left, in the world's tiles. `lit` gets the spotlight."""
        view, lens = surface.subsurface(self.viewport.area), self._lens
        view.fill(palette.INK)
        frame = pygame.Rect(lens(0, 0), [side * lens.scale for side in self.viewport.level_size])
        pygame.draw.rect(view, palette.EDGE, frame.inflate(2, 2), 1)
        view.set_clip(frame)
        self._draw_art(view)
        in_world = Lens(lens.scale, lens.left + corner[0], lens.top + corner[1])
        self._colliders.draw(view, terrain, in_world)
        self._draw_things(view, terrain, corner, in_world)
        view.set_clip(None)
        if lit:
            if (key := (lit, lens, view.get_size())) != self._spotlight[0]:
                self._spotlight = key, self._spotlight_on(*lit)
            view.blit(self._spotlight[1], (0, 0))
        self.draw_start(surface, self.room.level.spawn)

    def draw_start(self, surface: pygame.Surface, place: Point, label: str = "start") -> None:
        view, (x, y) = surface.subsurface(self.viewport.area), self._lens(*place)
        side = max(self.viewport.scale, 6)
        body = pygame.Rect(x - side // 3, y - side // 2, 2 * (side // 3) + 1, side)
        pygame.draw.rect(view, palette.INK, body.inflate(2, 2), border_radius=2)
        pygame.draw.rect(view, palette.WHITE, body, border_radius=2)
        above = max(x, 14) if x >= 0 else x, body.top - 11
        draw_text(view, label, above, palette.WHITE, align="centre")

    @property
    def _lens(self) -> Lens:
        zoom, scale = self.viewport.zoom, self.viewport.scale
        return Lens(scale, *(round(edge * zoom) / scale for edge in self.viewport.view.topleft))

    def _draw_art(self, view: pygame.Surface) -> None:
        """Chunks that have just come into view are painted over a few frames."""
        zoom, lens, deadline = self.viewport.zoom, self._lens, perf_counter() + PAINTING_TIME
        level = pygame.Rect((0, 0), [side * TILE for side in self.viewport.level_size])
        keys = [(x, y, zoom) for x, y in squares(self.viewport.view.clip(level), CHUNK)]
        self._chunks = {key: self._chunks[key] for key in keys if key in self._chunks}
        for key in keys:
            if key not in self._chunks and perf_counter() < deadline:
                self._chunks[key] = self._painted(*key)
        for (x, y, _), picture in self._chunks.items():
            view.blit(picture, lens(x / TILE, y / TILE))

    def _painted(self, x: int, y: int, zoom: float) -> pygame.Surface:
        window = pygame.Rect(x, y, CHUNK, CHUNK)
        picture, still = black(window.size), blank(window.size)
        picture.fill(palette.PANEL)
        if self._painter:
            self._painter.draw_behind(picture, window, 0)
            self._painter.paint(still, x, y)
            picture.blit(still, (0, 0), special_flags=pygame.BLEND_PREMULTIPLIED)
        resize = pygame.transform.smoothscale if zoom < 1 else pygame.transform.scale
        return resize(picture, (CHUNK * zoom, CHUNK * zoom))

    def _draw_things(
        self, view: pygame.Surface, terrain: Terrain, corner: Point, in_world: Lens
    ) -> None:
        """Crates and lifts are drawn as their shapes, and each other thing as a dot."""
        shown, lens = self.viewport.view, self._lens
        movers = movers_in(terrain, shown.move(corner[0] * TILE, corner[1] * TILE))
        draw_shapes(view, [each for each in movers if each[1] != palette.WHITE], in_world)
        radius = max(lens.scale // 4, 2)
        for _, x, y in self.room.level.things:
            if shown.collidepoint(x * TILE, y * TILE):
                pygame.draw.circle(view, palette.INK, lens(x, y), radius + 1)
                pygame.draw.circle(view, palette.ACCENT, lens(x, y), radius)

    def _spotlight_on(self, layer: MapLayer, indices: Sequence[int]) -> pygame.Surface:
        """An overlay that darkens all of the view except these features."""
        lens, veil = self._lens, blank(self.viewport.area.size)
        veil.fill(SHADE)
        corner = np.subtract(self.in_map_pixels((lens.left, lens.top)), layer.offset)
        scale = lens.scale / np.array(self.room.cell)  # px on the screen to one of the map's
        if layer.grid is not None:
            # The cell that each column of pixels lies in, and then each row of them.
            columns, rows = (
                ((corner[axis] + (np.arange(side) + 0.5) / scale[axis]) // layer.cell[axis])
                .clip(-1, layer.grid.shape[1 - axis])
                .astype(int)
                for axis, side in enumerate(veil.get_size())
            )
            lit = np.pad(layer.cells_of(indices), 1)[rows + 1][:, columns + 1]
            pygame.surfarray.pixels2d(veil)[lit.T] = veil.map_rgb(GLOW)
            return veil
        for feature in (layer.features[index] for index in indices[:MOST_OUTLINED]):
            outlines = feature.outlines if feature.has_extent else [Outline((feature.centre,))]
            for points, closed in outlines:
                on_screen = ((points - corner) * scale).clip(-9999, 9999).tolist()
                if len(on_screen) == 1:
                    pygame.draw.circle(veil, GLOW, on_screen[0], 6)
                    pygame.draw.circle(veil, palette.WHITE, on_screen[0], 6, 1)
                    continue
                if closed and len(on_screen) > 2:
                    pygame.draw.polygon(veil, GLOW, on_screen)
                pygame.draw.lines(veil, palette.WHITE, closed, on_screen)
        return veil
