"""The lighting pass: shade each light, take it from the canvas, darken the scene."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from heapq import nlargest
from math import sin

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

FLICKER_RATE = 0.075  # radians per tick, of the slowest wave: about one and a half a second
FLICKER_TICKS = 8  # for which a light keeps one brightness, and so one picture
RECASTS = 10  # lights a frame whose shadows are brought up to date; any others wait their turn


@dataclass(slots=True)
class _Shaded:
    """A light with its shadows."""

    white: pygame.Surface
    place: pygame.Rect  # world texels
    reach: pygame.Rect  # world px
    movers: list[pygame.Rect]  # that stood within its reach
    frames_stale: int = 0
    tinted: pygame.Surface | None = None
    tinted_at: float | None = None  # the step of its flicker


class Lighting:
    def __init__(self, terrain: Terrain) -> None:
        self._terrain, self._occluders = terrain, Occluders(terrain)
        self._canvas: Canvas | None = None
        # The lights of the last frame, which bounds the memory that they take.
        self._kept: dict[Light, _Shaded] = {}
        terrain.subscribe(self._on_change)

    def draw(
        self,
        surface: pygame.Surface,
        left: int,
        top: int,
        lights: Iterable[Light],
        movers: Sequence[pygame.Rect] = (),
        tick: float | None = None,
        canvas_only: bool = False,
    ) -> None:
        """Darken the scene on `surface`, whose corner is at (left, top) in world px.

        `movers` are boxes in world px that cast shadows. With no `tick`, no light flickers.
        `canvas_only` shows the canvas in place of the scene.
        """
        level = self._terrain.level
        if level.ambient >= 1 and not canvas_only:
            return
        wanted = surface.get_size(), level.ambient, THEMES[level.theme]
        if not self._canvas or self._canvas.made_for != wanted:
            self._canvas, self._kept = Canvas(*wanted), {}
        canvas = self._canvas
        canvas.clear(left, top)
        counts = Counter(lights)
        self._kept = self._shade(canvas.area, counts, movers)
        for light, shaded in self._kept.items():
            for _ in range(counts[light]):
                canvas.subtract(self._tinted(light, shaded, tick), shaded.place)
        canvas.soften(self._occluders.rims(canvas.area))
        if (sky_ends := horizon(level)) is not None:
            canvas.let_in_day(sky_ends)
        if canvas_only:
            canvas.show(surface)
        else:
            canvas.lay_over(surface)

    def keep(self, area: pygame.Rect) -> None:
        """Never drop what is known of this area in world px, however far the view goes."""
        self._occluders.chunks.home = area

    def catch_up(self) -> None:
        """Have the next draw cast every shadow that is out of date, however many there are."""
        self._kept = {light: kept for light, kept in self._kept.items() if not kept.frames_stale}

    def _on_change(self, rows: Integers, columns: Integers) -> None:
        changed = bounds_of(rows, columns).inflate(4 * TEXEL, 4 * TEXEL)
        for kept in self._kept.values():
            if not kept.frames_stale and kept.reach.colliderect(changed):
                kept.frames_stale = 1

    def _shade(
        self, area: pygame.Rect, lights: Iterable[Light], movers: Sequence[pygame.Rect]
    ) -> dict[Light, _Shaded]:
        """The lights that reach an area of texels. Casts only the shadows that it has not kept."""
        found, uncast, stale = {}, [], []
        for light in lights:
            if shaded := self._kept.get(light):
                found[light] = shaded
                moved = (movers or shaded.movers) and shaded.movers != _among(movers, shaded.reach)
                if light.shadowed and (shaded.frames_stale or moved):
                    shaded.frames_stale += 1
                    stale.append(light)
            elif _place(light).colliderect(area):
                uncast.append(light)
        uncast += nlargest(RECASTS, stale, key=lambda light: found[light].frames_stale)
        for light in uncast:
            place = _place(light)
            reach = pygame.Rect([side * TEXEL for side in place])
            white = sprite(light.radius, light.cone)
            found[light] = _Shaded(white, place, reach, _among(movers, reach))
        if shadowed := [(light, found[light]) for light in uncast if light.shadowed]:
            self._cast(shadowed, movers)
        return found

    def _cast(self, uncast: list[tuple[Light, _Shaded]], movers: Sequence[pygame.Rect]) -> None:
        lights, places = [light for light, _ in uncast], [shaded.place for _, shaded in uncast]
        area = places[0].unionall(places)
        edges = self._occluders.edges(area)
        if near := _among(movers, pygame.Rect([side * TEXEL for side in area])):
            edges = np.concatenate([edges, box_edges(near)], axis=1)
        for (light, shaded), polygon in zip(uncast, lit_polygons(lights, edges), strict=True):
            picture = black(shaded.place.size)
            lit = pygame.draw.polygon(
                picture, WHITE if light.flicker else self._tint(light), polygon
            )
            picture.blit(shaded.white, lit, lit, pygame.BLEND_RGB_MULT)
            shaded.white, shaded.place = picture.subsurface(lit), lit.move(shaded.place.topleft)
            if not light.flicker:  # its one tint is already in
                shaded.tinted = shaded.white

    def _tinted(self, light: Light, shaded: _Shaded, tick: float | None) -> pygame.Surface:
        step = None if tick is None or not light.flicker else (tick + light.phase) // FLICKER_TICKS
        if step != shaded.tinted_at or not shaded.tinted:
            # A plain fill and a blit, because `fill` with a blend flag is slow. It is quickest on
            # rows of whole 64-byte blocks.
            width, height = shaded.place.size
            shaded.tinted = shaded.tinted or black((width + -width % 16, height))
            shaded.tinted_at = step
            shaded.tinted.fill(self._tint(light, step))
            shaded.tinted.blit(shaded.white, (0, 0), None, pygame.BLEND_RGB_MULT)
        return shaded.tinted

    def _tint(self, light: Light, step: float | None = None) -> Colour:
        # Lights count for less as the ambient rises, so that a bright level is not bleached.
        share = light.brightness * (1 - self._terrain.level.ambient) / HEADROOM
        if step is not None:
            share *= 1 + light.flicker * _waver(step * FLICKER_TICKS * FLICKER_RATE)
        share, (red, green, blue) = min(share, 1), light.colour
        return round(red * share), round(green * share), round(blue * share)


def _among(movers: Sequence[pygame.Rect], area: pygame.Rect) -> list[pygame.Rect]:
    return [movers[index] for index in area.collidelistall(movers)] if movers else []


def _waver(phase: float) -> float:
    """Between -1 and 1, from three waves that seldom line up."""
    return 0.5 * sin(phase) + 0.3 * sin(2.3 * phase) + 0.2 * sin(5.1 * phase)


def _place(light: Light) -> pygame.Rect:
    """Where a light's sprite lies, in world texels."""
    (x, y), reach = light.position, light.radius // TEXEL
    return pygame.Rect(x // TEXEL - reach, y // TEXEL - reach, 2 * reach + 1, 2 * reach + 1)
