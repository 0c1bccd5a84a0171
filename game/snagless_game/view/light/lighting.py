"""The lighting pass: shade each light, take it from the canvas, darken the scene."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pygame

from snagless.geometry.masks import Integers
from snagless_game.sim.terrain import Terrain
from snagless_game.themes import THEMES
from snagless_game.tiles import Colour
from snagless_game.view.chunks import bounds_of
from snagless_game.view.light.canvas import Canvas
from snagless_game.view.light.lights import HEADROOM, TEXEL, Light, sprite
from snagless_game.view.light.occluders import Occluders, box_edges
from snagless_game.view.light.shadows import lit_polygons
from snagless_game.view.palette import WHITE
from snagless_game.view.surfaces import black
from snagless_game.view.terrain.backdrop import horizon


@dataclass
class _Shaded:
    """A light with its shadows. Places are in world texels."""

    white: pygame.Surface
    place: pygame.Rect
    movers: list[pygame.Rect]  # that stood within its reach
    tint: Colour | None = None
    tinted: pygame.Surface | None = None


class Lighting:
    def __init__(self, terrain: Terrain) -> None:
        self._terrain, self._occluders = terrain, Occluders(terrain)
        self._canvas: Canvas | None = None
        # The still lights of the last frame, which bounds the memory that they take.
        self._kept: dict[tuple[object, ...], _Shaded] = {}
        terrain.subscribe(self._forget_shadows)

    def draw(
        self,
        surface: pygame.Surface,
        left: int,
        top: int,
        lights: Iterable[Light],
        movers: Sequence[pygame.Rect] = (),
        canvas_only: bool = False,
    ) -> None:
        """Darken the scene on `surface`, whose corner is at (left, top) in world px.

        `movers` are boxes in world px that cast shadows. `canvas_only` shows the canvas instead.
        """
        level = self._terrain.level
        if level.ambient >= 1 and not canvas_only:
            return
        wanted = surface.get_size(), level.ambient, THEMES[level.theme]
        if not self._canvas or self._canvas.made_for != wanted:
            self._canvas = Canvas(*wanted)
        canvas = self._canvas
        canvas.clear(left, top)
        self._subtract(canvas, lights, movers)
        canvas.soften(self._occluders.matter(canvas.area))
        if (sky_ends := horizon(level)) is not None:
            canvas.let_in_day(sky_ends)
        if canvas_only:
            canvas.show(surface)
        else:
            canvas.lay_over(surface)

    def keep(self, area: pygame.Rect) -> None:
        """Never drop what is known of this area in world px, however far the view goes."""
        self._occluders.chunks.home = area

    def _forget_shadows(self, rows: Integers, columns: Integers) -> None:
        changed = pygame.Rect([side // TEXEL for side in bounds_of(rows, columns)]).inflate(4, 4)
        self._kept = {
            key: kept for key, kept in self._kept.items() if not kept.place.colliderect(changed)
        }

    def _subtract(
        self, canvas: Canvas, lights: Iterable[Light], movers: Sequence[pygame.Rect]
    ) -> None:
        earlier, self._kept, to_cast = self._kept, {}, []
        boxes = [
            pygame.Rect(m.x // TEXEL, m.y // TEXEL, m.w // TEXEL, m.h // TEXEL) for m in movers
        ]
        for light in lights:
            key, place = _key(light), _place(light)
            if not place.colliderect(canvas.area):
                continue
            near = [movers[i] for i in place.collidelistall(boxes)] if light.shadowed else []
            shaded = earlier.get(key)
            if not shaded or shaded.movers != near:
                shaded = _Shaded(sprite(light.radius, light.cone), place, near)
                if light.shadowed:
                    to_cast.append((light, shaded))
                    continue
            self._shine(canvas, light, shaded)
        if to_cast:
            self._cast(canvas, to_cast, movers)

    def _cast(
        self, canvas: Canvas, uncast: list[tuple[Light, _Shaded]], movers: Sequence[pygame.Rect]
    ) -> None:
        lights, places = [light for light, _ in uncast], [shaded.place for _, shaded in uncast]
        edges = self._occluders.edges(places[0].unionall(places))
        if any(shaded.movers for _, shaded in uncast):
            edges = np.concatenate([edges, box_edges(movers)], axis=1)
        for (light, shaded), polygon in zip(uncast, lit_polygons(lights, edges), strict=True):
            picture = black(shaded.place.size)
            lit = pygame.draw.polygon(picture, WHITE if light.still else self._tint(light), polygon)
            picture.blit(shaded.white, lit, lit, pygame.BLEND_RGB_MULT)
            shaded.white, shaded.place = picture.subsurface(lit), lit.move(shaded.place.topleft)
            if light.still:
                self._shine(canvas, light, shaded)
            else:
                canvas.subtract(shaded.white, shaded.place)

    def _shine(self, canvas: Canvas, light: Light, shaded: _Shaded) -> None:
        tint, (width, height) = self._tint(light), shaded.place.size
        if tint != shaded.tint or not shaded.tinted:
            # A plain fill and a blit, because `fill` with a blend flag is slow. It is quickest on
            # rows of whole 64-byte blocks.
            shaded.tint, shaded.tinted = tint, shaded.tinted or black((width + -width % 16, height))
            shaded.tinted.fill(tint)
            shaded.tinted.blit(shaded.white, (0, 0), None, pygame.BLEND_RGB_MULT)
        canvas.subtract(shaded.tinted, shaded.place)
        if light.still:
            self._kept[_key(light)] = shaded

    def _tint(self, light: Light) -> Colour:
        """Lights count for less as the ambient rises, so that a bright level is not bleached."""
        share = min(1.0, light.brightness * (1 - self._terrain.level.ambient) / HEADROOM)
        red, green, blue = light.colour
        return round(red * share), round(green * share), round(blue * share)


def _key(light: Light) -> tuple[object, ...]:
    return light.position, light.radius, light.cone, light.shadowed, light.colour


def _place(light: Light) -> pygame.Rect:
    """Where a light's sprite lies, in world texels."""
    (x, y), reach = light.position, light.radius // TEXEL
    return pygame.Rect(x // TEXEL - reach, y // TEXEL - reach, 2 * reach + 1, 2 * reach + 1)
