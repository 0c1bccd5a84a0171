"""The layers panel's view of a room: its own art, the real colliders, and a spotlight."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from time import perf_counter

import numpy as np
import pygame

from snagless_game.artwork import NO_PARALLAX, Pair
from snagless_game.formats.maps.art import artwork
from snagless_game.formats.maps.assemble import ImportedRoom
from snagless_game.formats.maps.classification import ClassifiedLayer
from snagless_game.formats.maps.names import IGNORE
from snagless_game.formats.maps.raw_map import RawMap
from snagless_game.sim.world import World
from snagless_game.tiles import TILE, Point
from snagless_game.view import palette
from snagless_game.view.font import draw_text
from snagless_game.view.overlays.collider_layer import ColliderLayer
from snagless_game.view.overlays.diagram import Lens, draw_pieces
from snagless_game.view.overlays.movers import movers_in
from snagless_game.view.surfaces import black, blank
from snagless_game.view.terrain.map_art import ArtworkPainter

ZOOMS = 3, 4, 5, 6, 7, 9, 11, 13, 16, 20, 25, 32  # px to a tile
TIGHTEST_FIT = 4  # px to a tile: a room that needs less opens closer up, and is scrolled
CHUNK = 12  # tiles
PAINTING_TIME = 0.001  # seconds in each frame, after which no further chunk is begun
VEIL = 150  # opacity, of 255
MAX_OUTLINED = 2_000  # objects in the spotlight

Selection = tuple[ClassifiedLayer, Sequence[int]]


@dataclass
class _Chunk:
    art: pygame.Surface
    picture: pygame.Surface  # the art, with the things over it
    is_stale: bool = False


class MapView:
    """Positions are in the room's tiles, unless they are called pixels of the screen."""

    def __init__(self, area: pygame.Rect, raw: RawMap, room: ImportedRoom, look_at: Point) -> None:
        self.area, self.raw, self.room = area, raw, room
        self._size = room.level.width, room.level.height
        fit = min(area.width / self._size[0], area.height / self._size[1])
        fit = fit if fit >= TIGHTEST_FIT else min(max(area.height / self._size[1], 8), TILE)
        self._zoom = max(zoom for zoom in ZOOMS if zoom <= fit)
        self._centre = pygame.Vector2(look_at)
        self._painter = None
        if art := artwork(raw, {}, room.origin, room.cell):  # all of it, laid flat
            layers = tuple(replace(layer, parallax=NO_PARALLAX) for layer in art.layers)
            self._painter = ArtworkPainter(replace(art, layers=layers))
        self._chunks: dict[tuple[int, int], _Chunk] = {}
        self._colliders = ColliderLayer()
        self._spotlight: tuple[object, pygame.Surface] = None, blank((0, 0))
        self.pan((0, 0))

    def fits(self, raw: RawMap, room: ImportedRoom) -> bool:
        """Whether it can go on to show this, keeping its art and its place."""
        grid = room.origin, room.cell, (room.level.width, room.level.height)
        return raw is self.raw and grid == (self.room.origin, self.room.cell, self._size)

    def follow(self, room: ImportedRoom) -> None:
        self.room = room
        for chunk in self._chunks.values():
            chunk.is_stale = True

    def pan(self, pixels: Point) -> None:
        self._centre -= pygame.Vector2(pixels) / self._zoom
        for axis in (0, 1):
            half = min((self.area.size[axis] / 2 - TILE) / self._zoom, self._size[axis] / 2)
            self._centre[axis] = min(max(self._centre[axis], half), self._size[axis] - half)

    def zoom(self, steps: int, about: Point) -> None:
        """The place under that pixel stays under it."""
        zoom = ZOOMS[min(max(ZOOMS.index(self._zoom) + steps, 0), len(ZOOMS) - 1)]
        if zoom != self._zoom:
            place, self._zoom, self._chunks = self.place_at(about), zoom, {}
            x, y = self.place_at(about)
            self.pan(((x - place[0]) * zoom, (y - place[1]) * zoom))

    def place_at(self, pixel: Point) -> Point:
        _, left, top = self._lens
        x, y = pixel[0] - self.area.x, pixel[1] - self.area.y
        return left + x / self._zoom, top + y / self._zoom

    def in_map_pixels(self, place: Point) -> Pair:
        (left, top), (width, height) = self.room.origin, self.room.cell
        return left + place[0] * width, top + place[1] * height

    def item_at(self, pixel: Point) -> tuple[ClassifiedLayer, int] | None:
        """The smallest object there, or else the frontmost tile or value, ignored ones last."""
        at, slack = self.in_map_pixels(self.place_at(pixel)), 3 * self.room.cell[0] / self._zoom
        found: list[tuple[float, ClassifiedLayer, int]] = []
        for source in reversed(self.room.layers):
            layer = source.layer
            x, y = at[0] - layer.offset[0], at[1] - layer.offset[1]
            if layer.grid is not None:
                row, column = int(y // layer.cell[1]), int(x // layer.cell[0])
                inside = 0 <= row < len(layer.grid) and 0 <= column < layer.grid.shape[1]
                if inside and (index := int(layer.grid[row, column])):
                    is_used = source.items[index].meaning != IGNORE
                    size = 9 * math.prod(self.room.cell) - 2 * is_used - layer.logical
                    found.append((size, source, index))
                continue
            for index, item in enumerate(layer.items):
                left, top, right, bottom = item.bounds
                if left - slack <= x <= right + slack and top - slack <= y <= bottom + slack:
                    found.append(((right - left) * (bottom - top), source, index))
        return min(found, key=lambda hit: hit[0])[1:] if found else None

    def draw(
        self, surface: pygame.Surface, world: World, corner: Point, lit: Selection | None
    ) -> None:
        """`corner` is the room's, in the world's tiles."""
        view, lens = surface.subsurface(self.area), self._lens
        view.fill(palette.INK)
        frame = pygame.Rect(lens(0, 0), [side * self._zoom for side in self._size])
        pygame.draw.rect(view, palette.EDGE, frame.inflate(2, 2), 1)
        self._draw_chunks(view, world, corner)
        view.set_clip(frame)
        in_world = Lens(lens.scale, lens.left + corner[0], lens.top + corner[1])
        self._colliders.draw(view, world.terrain, in_world)
        view.set_clip(None)
        if lit:
            key = lit[0], lit[1], lens, self.area.size
            if key != self._spotlight[0]:
                self._spotlight = key, self._spotlight_on(*lit)
            view.blit(self._spotlight[1], (0, 0))
        self.draw_start(surface, self.room.level.spawn)

    def draw_start(self, surface: pygame.Surface, place: Point, label: str = "start") -> None:
        view, (x, y) = surface.subsurface(self.area), self._lens(*place)
        side = max(self._zoom, 6)
        body = pygame.Rect(x - side // 3, y - side // 2, 2 * (side // 3) + 1, side)
        pygame.draw.rect(view, palette.INK, body.inflate(2, 2), border_radius=2)
        pygame.draw.rect(view, palette.WHITE, body, border_radius=2)
        draw_text(
            view, label, (max(x, 14) if x >= 0 else x, body.top - 11), palette.WHITE, align="centre"
        )

    @property
    def _lens(self) -> Lens:
        left, top = self._centre * self._zoom - pygame.Vector2(self.area.size) / 2
        return Lens(self._zoom, round(left) / self._zoom, round(top) / self._zoom)

    def _draw_chunks(self, view: pygame.Surface, world: World, corner: Point) -> None:
        """Those that are missing or stale are painted over a few frames, from the middle out."""
        lens, first, last = (
            self._lens,
            *map(self.place_at, (self.area.topleft, self.area.bottomright)),
        )
        spans = [
            range(max(int(low // CHUNK), 0), min(int(high // CHUNK), (side - 1) // CHUNK) + 1)
            for low, high, side in zip(first, last, self._size, strict=True)
        ]
        keys, old = list(product(spans[0], spans[1])), self._chunks
        self._chunks = {key: old[key] for key in keys if key in old}
        due = [key for key in keys if key not in old or old[key].is_stale]
        deadline = perf_counter() + PAINTING_TIME
        for key in sorted(due, key=(self._centre / CHUNK - (0.5, 0.5)).distance_to):
            x, y = key[0] * CHUNK, key[1] * CHUNK
            art = old[key].art if key in old else self._art(x, y)
            self._chunks[key] = _Chunk(art, self._with_things(art, world, corner, (x, y)))
            if perf_counter() > deadline:
                break
        blits = [(c.picture, lens(x * CHUNK, y * CHUNK)) for (x, y), c in self._chunks.items()]
        view.blits(blits, False)

    def _art(self, x: int, y: int) -> pygame.Surface:
        size = min(CHUNK, self._size[0] - x), min(CHUNK, self._size[1] - y)
        window = pygame.Rect([n * TILE for n in (x, y, *size)])
        picture, still = black(window.size), blank(window.size)
        picture.fill(palette.PANEL)
        if self._painter:
            self._painter.draw_behind(picture, window, 0)
            self._painter.paint(still, *window.topleft)
            picture.blit(still, (0, 0), special_flags=pygame.BLEND_PREMULTIPLIED)
        resize = pygame.transform.smoothscale if self._zoom < TILE else pygame.transform.scale
        return resize(picture, [side * self._zoom for side in size])

    def _with_things(
        self, art: pygame.Surface, world: World, corner: Point, at: Point
    ) -> pygame.Surface:
        left, top = corner[0] + at[0], corner[1] + at[1]
        area, lines = (
            pygame.Rect([n * TILE for n in (left, top, CHUNK, CHUNK)]),
            blank(art.get_size()),
        )
        pieces = movers_in(world.terrain, area)
        shown = [(piece, colour) for piece, colour in pieces if colour != palette.WHITE]
        draw_pieces(lines, shown, Lens(self._zoom, left, top))
        lens, radius = Lens(self._zoom, *at), max(self._zoom // 4, 2)
        for thing in self.room.level.things:
            if (
                abs(thing.x - at[0] - CHUNK / 2) < CHUNK
                and abs(thing.y - at[1] - CHUNK / 2) < CHUNK
            ):
                pygame.draw.circle(lines, palette.INK, lens(thing.x, thing.y), radius + 1)
                pygame.draw.circle(lines, palette.ACCENT, lens(thing.x, thing.y), radius)
        picture = art.copy()
        picture.blit(lines, (0, 0))
        return picture

    def _spotlight_on(self, source: ClassifiedLayer, indices: Sequence[int]) -> pygame.Surface:
        """A veil over all the view but these items."""
        layer, lens, veil = source.layer, self._lens, blank(self.area.size)
        shade, glow = (*palette.INK, VEIL), (*palette.WHITE, 28)
        veil.fill(shade)

        def on_screen(x: float, y: float) -> Point:
            (left, top), (width, height) = self.room.origin, self.room.cell
            x, y = lens((x + layer.offset[0] - left) / width, (y + layer.offset[1] - top) / height)
            return min(max(x, -9999), 9999), min(max(y, -9999), 9999)

        if layer.grid is None:
            for item in (layer.items[index] for index in indices[:MAX_OUTLINED]):
                for points, closed in item.outlines if item.has_extent else ():
                    corners = [on_screen(*point) for point in points]
                    if closed and len(corners) > 2:
                        pygame.draw.polygon(veil, glow, corners)
                    if len(corners) > 1:
                        pygame.draw.lines(veil, palette.WHITE, closed, corners)
                if not item.has_extent:
                    pygame.draw.circle(veil, glow, on_screen(*item.centre), 6)
                    pygame.draw.circle(veil, palette.WHITE, on_screen(*item.centre), 6, 1)
            return veil
        corners = [
            self.in_map_pixels(self.place_at(p)) for p in (self.area.topleft, self.area.bottomright)
        ]
        first, last = ((np.subtract(c, layer.offset) // layer.cell).astype(int) for c in corners)
        left, top = first.clip(0).tolist()
        lit = source.cells_of(indices, np.s_[top : max(last[1] + 1, 0), left : max(last[0] + 1, 0)])
        if lit.any():
            cells = np.array([shade, glow], np.uint8)[lit.view(np.uint8)]
            small = pygame.image.frombuffer(
                cells[..., [2, 1, 0, 3]].tobytes(), lit.shape[::-1], "BGRA"
            )
            x, y = on_screen(left * layer.cell[0], top * layer.cell[1])
            right, bottom = on_screen(*np.add((left, top), lit.shape[::-1]) * layer.cell)
            box = pygame.Rect(x, y, right - x, bottom - y)
            veil.fill((0, 0, 0, 0), box.clip(veil.get_rect()))
            veil.blit(pygame.transform.scale(small, box.size), box)
        return veil
