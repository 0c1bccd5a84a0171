"""The lighting pass: shade each light, take it from the canvas, darken the scene."""

from collections.abc import Iterable

import pygame

from snagless_game.sim.world import World
from snagless_game.view.light.canvas import Canvas
from snagless_game.view.light.lights import HEADROOM, TEXEL, Light, sprite
from snagless_game.view.light.occluders import CELL, Occluders
from snagless_game.view.light.shadows import lit_polygons
from snagless_game.view.palette import WHITE
from snagless_game.view.surfaces import Size, black


class Lighting:
    def __init__(self, world: World, size: Size) -> None:
        self._ambient = world.level.ambient
        self._changes = world.terrain.changes
        self._changes_seen = len(self._changes)
        self._occluders = Occluders(world.level, world.terrain.cells)
        self._canvas = Canvas(size, self._ambient)
        # The still lights of the last frame, which bounds the memory that they take.
        self._kept: dict[tuple[object, ...], tuple[pygame.Surface, pygame.Rect]] = {}

    def draw(
        self,
        surface: pygame.Surface,
        left: int,
        top: int,
        lights: Iterable[Light],
        canvas_only: bool = False,
    ) -> None:
        """Darken the scene on `surface`, whose corner is at (left, top) in world px."""
        if self._ambient >= 1 and not canvas_only:
            return
        self._follow_terrain()
        self._canvas.clear(left, top)
        self._subtract(lights)
        self._canvas.soften(self._occluders.matter(self._canvas.area))
        if canvas_only:
            self._canvas.show(surface)
        else:
            self._canvas.lay_over(surface)

    def keep(self, area: pygame.Rect) -> None:
        """Never drop what is known of this area in world px, however far the view goes."""
        self._occluders.chunks.home = pygame.Rect([side // TEXEL for side in area])

    def _follow_terrain(self) -> None:
        changed = []
        for column, row in self._changes[self._changes_seen :]:
            self._occluders.forget(column, row)
            changed.append(pygame.Rect(column * CELL, row * CELL, CELL, CELL).inflate(4, 4))
        self._changes_seen = len(self._changes)
        if changed:
            self._kept = {
                key: (picture, place)
                for key, (picture, place) in self._kept.items()
                if place.collidelist(changed) < 0
            }

    def _subtract(self, lights: Iterable[Light]) -> None:
        earlier, self._kept = self._kept, {}
        to_cast = []
        for light in lights:
            if light.still and (kept := earlier.get(key := _key(light))):
                self._kept[key] = kept
                self._subtract_dimmed(light, *kept)
            elif (place := _place(light)).colliderect(self._canvas.area):
                if light.shadowed:
                    to_cast.append((light, place))
                else:
                    self._subtract_dimmed(light, _sprite(light), place)
        if to_cast:
            self._cast(to_cast)

    def _cast(self, placed: list[tuple[Light, pygame.Rect]]) -> None:
        lights, places = zip(*placed, strict=True)
        edges = self._occluders.edges(places[0].unionall(places))
        for light, place, polygon in zip(lights, places, lit_polygons(lights, edges), strict=True):
            picture = black(place.size)
            lit = pygame.draw.polygon(picture, WHITE if light.still else self._grey(light), polygon)
            picture.blit(_sprite(light), lit, lit, pygame.BLEND_RGB_MULT)
            picture, place = picture.subsurface(lit), lit.move(place.topleft)
            if light.still:
                self._kept[_key(light)] = picture, place
                self._subtract_dimmed(light, picture, place)
            else:
                self._canvas.subtract(picture, place)

    def _subtract_dimmed(self, light: Light, picture: pygame.Surface, place: pygame.Rect) -> None:
        # A plain fill and a blit, because `fill` with a blend flag is slow. It is quickest on
        # rows of whole 64-byte blocks.
        dimmed = black((place.width + -place.width % 16, place.height))
        dimmed.fill(self._grey(light))
        dimmed.blit(picture, (0, 0), None, pygame.BLEND_RGB_MULT)
        self._canvas.subtract(dimmed, place)

    def _grey(self, light: Light) -> tuple[int, int, int]:
        """Lights count for less as the ambient rises, so that a bright level is not bleached."""
        level = min(255, round(255 * light.brightness * (1 - self._ambient) / HEADROOM))
        return level, level, level


def _key(light: Light) -> tuple[object, ...]:
    return light.position, light.radius, light.colour, light.cone, light.shadowed


def _sprite(light: Light) -> pygame.Surface:
    return sprite(light.radius, light.colour, light.cone)


def _place(light: Light) -> pygame.Rect:
    """Where a light's sprite lies, in world texels."""
    (x, y), reach = light.position, light.radius // TEXEL
    return pygame.Rect(x // TEXEL - reach, y // TEXEL - reach, 2 * reach + 1, 2 * reach + 1)
