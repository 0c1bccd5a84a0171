"""The lighting pass: cut the shadows out of each light, subtract it, and darken the scene."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from math import sin

import pygame
from pygame import Rect

from snagless_game.sim.terrain import Terrain
from snagless_game.themes import THEMES
from snagless_game.tiles import TILE, Colour, Integers
from snagless_game.view.chunks import NOWHERE, bounds_of
from snagless_game.view.light.canvas import Canvas
from snagless_game.view.light.lights import HEADROOM, TEXEL, Light, sprite
from snagless_game.view.light.occluders import Obstacles, Occluders
from snagless_game.view.light.shadows import lit_polygons
from snagless_game.view.palette import WHITE
from snagless_game.view.surfaces import black
from snagless_game.view.terrain.backdrop import horizon

FLICKER_RATE = 0.075  # radians per tick, of the slowest wave: about one and a half a second
FLICKER_TICKS = 8  # a flickering light keeps one brightness, and so one picture, for this long
RECASTS = 10  # lights a frame whose shadows are brought up to date; any others wait their turn


@dataclass(slots=True)
class _Shaded:
    """A light's picture, with its shadows cut out."""

    light: Light
    white: pygame.Surface
    place: Rect  # of the picture, in world texels
    reach: Rect  # the world px in which a change may move its shadows
    movers: list[Rect]  # that stood within its reach
    frames_stale: int = 0
    tinted: pygame.Surface | None = None
    flicker_step: float | None = None  # for which it was tinted


class Lighting:
    """Lights a terrain, and follows its changes. A level whose ambient is 1 costs nothing."""

    def __init__(self, terrain: Terrain) -> None:
        self._terrain, self._occluders = terrain, Occluders(terrain)
        self._canvas: Canvas | None = None
        self._in_view: Obstacles | None = None  # kept until the view or the terrain changes
        self._kept: dict[Light, _Shaded] = {}  # only the last frame's, which bounds the memory
        terrain.subscribe(self._on_change)

    def draw(
        self,
        surface: pygame.Surface,
        left: int,
        top: int,
        lights: Iterable[Light],
        movers: Sequence[Rect] = (),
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
        canvas, lights = self._canvas, list(lights)
        canvas.clear(left, top)
        self._kept = self._shade(canvas.area, lights, movers)
        shaded = filter(None, map(self._kept.get, lights))
        canvas.subtract((self._tinted(each, tick), each.place) for each in shaded)
        if not self._in_view or self._in_view.area != canvas.area:
            self._in_view = self._occluders.within(canvas.area.copy())
        canvas.soften(self._in_view.rims)
        if (sky_ends := horizon(level)) is not None:
            canvas.let_in_day(sky_ends)
        if canvas_only:
            canvas.show(surface)
        else:
            canvas.lay_over(surface)

    def catch_up(self) -> None:
        """Have the next draw cast every shadow that is out of date, however many there are."""
        self._kept = {light: kept for light, kept in self._kept.items() if not kept.frames_stale}

    def _on_change(self, rows: Integers, columns: Integers) -> None:
        changed, self._in_view = bounds_of(rows, columns), None
        for kept in self._kept.values():
            if not kept.frames_stale and kept.reach.colliderect(changed):
                kept.frames_stale = 1

    def _shade(
        self, area: Rect, lights: list[Light], movers: Sequence[Rect]
    ) -> dict[Light, _Shaded]:
        """Each light that reaches an area of texels. Only new and stale shadows are cast afresh."""
        found, new, stale = {}, [], []
        for light in lights:
            if shaded := self._kept.get(light):
                found[light] = shaded
                moved = (movers or shaded.movers) and shaded.movers != _among(movers, shaded.reach)
                if shaded.frames_stale or moved:
                    shaded.frames_stale += 1
                    stale.append(light)
            elif (place := _place(light)).colliderect(area):
                if light.shadowed:
                    new.append(light)
                else:
                    white = sprite(light.radius, light.cone)
                    found[light] = _Shaded(light, white, place, reach=NOWHERE, movers=[])
        if due := new + nlargest(RECASTS, stale, key=lambda light: found[light].frames_stale):
            found.update(zip(due, self._cast(due, movers), strict=True))
        return found

    def _cast(self, lights: list[Light], movers: Sequence[Rect]) -> Iterator[_Shaded]:
        reaches = list(map(_reach, lights))
        area = reaches[0].unionall(reaches)
        obstacles = self._occluders.within(
            Rect([side // TEXEL for side in area]), _among(movers, area)
        )
        lights = list(map(obstacles.in_open_air, lights))
        polygons = lit_polygons(lights, obstacles.edges)
        for light, reach, polygon in zip(lights, reaches, polygons, strict=True):
            place = _place(light)
            picture = black(place.size)
            # A steady light has only one tint, so that goes in now, which saves a pass.
            colour = WHITE if light.flicker else self._tint(light)
            lit = pygame.draw.polygon(picture, colour, polygon)
            picture.blit(sprite(light.radius, light.cone), lit, lit, pygame.BLEND_RGB_MULT)
            picture = picture.subsurface(lit)
            shaded = _Shaded(light, picture, lit.move(place.topleft), reach, _among(movers, reach))
            shaded.tinted = None if light.flicker else picture
            yield shaded

    def _tinted(self, shaded: _Shaded, tick: float | None) -> pygame.Surface:
        light = shaded.light
        step = None if tick is None or not light.flicker else (tick + light.phase) // FLICKER_TICKS
        if step != shaded.flicker_step or not shaded.tinted:
            # A plain fill and a blit, because `fill` with a blend flag is slow. It is quickest on
            # rows of whole 64-byte blocks.
            width, height = shaded.place.size
            shaded.tinted = shaded.tinted or black((width + -width % 16, height))
            shaded.flicker_step = step
            shaded.tinted.fill(self._tint(light, step))
            shaded.tinted.blit(shaded.white, (0, 0), None, pygame.BLEND_RGB_MULT)
        return shaded.tinted

    def _tint(self, light: Light, step: float | None = None) -> Colour:
        # Lights count for less as the ambient rises, so that a bright level is not bleached.
        share = light.brightness * (1 - self._terrain.level.ambient) / HEADROOM
        if step is not None:  # three waves that seldom line up
            phase = step * FLICKER_TICKS * FLICKER_RATE
            waver = 0.5 * sin(phase) + 0.3 * sin(2.3 * phase) + 0.2 * sin(5.1 * phase)
            share *= 1 + light.flicker * waver
        share, (red, green, blue) = min(share, 1), light.colour
        return round(red * share), round(green * share), round(blue * share)


def _among(movers: Sequence[Rect], area: Rect) -> list[Rect]:
    return [movers[index] for index in area.collidelistall(movers)] if movers else []


def _reach(light: Light) -> Rect:
    """The world px that a light may shine on, even once it has been moved out of a solid."""
    (x, y), reach = light.position, light.radius + TILE + TEXEL
    return Rect(x - reach, y - reach, 2 * reach, 2 * reach)


def _place(light: Light) -> Rect:
    """Where a light's sprite lies, in world texels."""
    (x, y), reach = light.position, light.radius // TEXEL
    return Rect(x // TEXEL - reach, y // TEXEL - reach, 2 * reach + 1, 2 * reach + 1)
