"""All of a level that stays in place: its backdrop, terrain, things, tracks and lights."""

from functools import lru_cache

import numpy as np
import pygame

from snagless_game.level import Level
from snagless_game.sim.terrain import Terrain
from snagless_game.sim.world import World
from snagless_game.things import THINGS
from snagless_game.tiles import TILE, Kind
from snagless_game.view import assets
from snagless_game.view.actors.animations import Depth, Props
from snagless_game.view.actors.lifts import Lifts
from snagless_game.view.actors.moving import crate_box
from snagless_game.view.actors.scenery import Scenery
from snagless_game.view.chunks import NOWHERE
from snagless_game.view.light.lighting import Lighting
from snagless_game.view.light.sources import LightSources
from snagless_game.view.sprites import Blit
from snagless_game.view.surfaces import Size, black, blank
from snagless_game.view.terrain.painter import TerrainPainter

UNLIT_SHADE = (140, 140, 150)  # multiplies an unlit backdrop, so that it is not taken for terrain


class Stage:
    """Draws a terrain and follows its changes. A Scene adds what moves; the editor does not."""

    def __init__(self, terrain: Terrain) -> None:
        self.painter, self.scenery, self.lifts = TerrainPainter(terrain), Scenery(terrain), Lifts()
        self.lighting, self.lights = Lighting(terrain), LightSources(self.scenery)
        self._terrain, self._view, self._clock = terrain, NOWHERE, 0.0

    def look_at(self, view: pygame.Rect, clock: float = 0, world: World | None = None) -> None:
        """Get ready to draw a view in world px. With no World, things are as the level has them."""
        self._view, self._clock, level = view, clock, self._terrain.level
        ahead = view
        if world and level.rooms:  # all that the camera might pan to, on entering another room
            ahead = pygame.Rect(world.player.position, (0, 0)).inflate(2 * view.w, 2 * view.h)
        self.painter.look_at(view, ahead)
        self.scenery.look_at(view, clock, world)
        self.lifts.look_at(level, self.painter.art, view)

    def draw_terrain(self, surface: pygame.Surface) -> None:
        """Draw the terrain over the rear props, or under them if a map's art might hide them."""
        if self.painter.art:
            self.painter.draw(surface)
        surface.blits(self.props(Depth.BEHIND), False)
        if not self.painter.art:
            self.painter.draw(surface)

    def props(self, depth: Depth) -> list[Blit]:
        blits = []
        for props in (*self.painter.props, self.lifts.props, self.scenery.props):
            blits += props.blits(depth, self._view, self._clock)
        return blits

    def draw_layout(self, surface: pygame.Surface, corner: tuple[int, int], lit: bool) -> None:
        """Draw all but the signs, as before play. `corner` is the world px at the top left."""
        self.look_at(view := surface.get_rect(topleft=corner))
        lifts, decks = self.lifts.decks(self.lifts.at_start, 1, view.inflate(TILE, TILE), view)
        self.painter.draw_background(surface, 0)
        if not lit:
            surface.blit(_veil(view.size), (0, 0), None, pygame.BLEND_RGB_MULT)
        self.draw_terrain(surface)
        surface.blits(self.props(Depth.FRONT), False)
        self.painter.draw_foreground(surface, 0)
        if lit:
            things = self.scenery.near(view)
            crates = [crate_box(t.x * TILE, t.y * TILE + 1) for t in things if t.name == "crate"]
            self.lighting.catch_up()
            self.lighting.draw(surface, *corner, self.lights.as_placed(view), lifts + crates)
        surface.blits([*self.props(Depth.GLOW), *decks], False)


@assets.cached()
def icon(subject: Kind | str) -> pygame.Surface:
    """A tile-sized picture of a kind of tile, or of a thing by its name."""
    if isinstance(subject, Kind):
        cells = np.pad(np.uint8([[subject.code]]), 1)  # type: ignore[arg-type]
        stage, tile = Stage(Terrain(Level("icon", "icon", cells, (-9, -9)))), blank((TILE, TILE))
        stage.look_at(tile.get_rect(topleft=(TILE, TILE)))
        stage.draw_terrain(tile)
        tile.blits([*stage.props(Depth.FRONT), *stage.props(Depth.GLOW)])
        return tile
    props, picture = Props(), blank((3 * TILE, 3 * TILE))
    props.add(f"sprites/{subject}", picture.get_rect().center)
    picture.blits([blit for depth in Depth for blit in props.blits(depth, picture.get_rect(), 0)])
    ink = picture.get_bounding_rect()
    side = TILE if THINGS[subject].support else max(TILE, *ink.size)
    square = blank((side, side))
    square.blit(picture, (side // 2 - ink.centerx, side - ink.bottom - max(0, side - ink.h) // 2))
    return pygame.transform.smoothscale(square, (TILE, TILE))


@lru_cache(maxsize=1)
def _veil(size: Size) -> pygame.Surface:
    """A surface to multiply by, which a blit does many times faster than a fill."""
    veil = black(size)
    veil.fill(UNLIT_SHADE)
    return veil
