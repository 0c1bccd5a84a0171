"""One World, drawn through one camera. `draw` gives the order of the layers."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import chain
from time import perf_counter
from typing import Literal

import pygame

from snagless.level import Sign
from snagless.sim.events import Event
from snagless.sim.world import World
from snagless.tiles import TILE
from snagless.view import font, palette
from snagless.view.actors import Actors
from snagless.view.backdrop import draw_backdrop
from snagless.view.camera import Camera
from snagless.view.effects import DUST, Effects
from snagless.view.light import Lighting, LightSources
from snagless.view.nearby import Box, Nearby
from snagless.view.props import Layer
from snagless.view.scenery import Scenery
from snagless.view.sprites import Blit, Size, preload
from snagless.view.terrain import TerrainPainter

SIGN_WIDTH = 200  # px, past which a sign's text wraps
OWN_LIGHT = 90  # of 255: how much of its unlit colour a moving body keeps in the dark
SLIDE_DUST_RATE = 14  # puffs per second

LightingMode = Literal["on", "canvas", "off"]


class Scene:
    def __init__(self, world: World, size: Size = (640, 360)) -> None:
        preload()
        level, terrain = world.level, world.terrain
        self.world = world
        self.lighting_mode: LightingMode = "on"
        self.calm = False  # no flicker or shake
        self.lighting_seconds = 0.0  # spent in the last draw
        self.sign_text: Callable[[str], str] = str  # lets the app put in the names of keys
        self.camera = Camera(size, (level.width * TILE, level.height * TILE))
        self.camera.jump_to(world.player.position)
        self._terrain = TerrainPainter(level, terrain.cells, terrain.damage)
        self._changes_seen = len(terrain.changes)
        self._scenery, self._actors = Scenery(world), Actors(world, self.camera)
        self._effects = Effects()
        self._lighting, self._lights = Lighting(world, size), LightSources(world, size)
        self._signs = Nearby(level.signs, _sign_box)
        self._clock = 0.0

    @property
    def notices(self) -> list[str]:
        """What the player should be told about the level's own art."""
        return self._terrain.notices

    def notice(self, events: Iterable[Event]) -> None:
        """Start the effects of a tick's events."""
        near = self.camera.view.inflate(8 * TILE, 8 * TILE)
        for event in events:
            self._actors.notice(event)
            if near.collidepoint(event.position) or event.name == "respawn":
                shake = self._effects.show(event)
                self.camera.shake(0 if self.calm else shake)

    def update(self, dt: float, blend: float) -> None:
        """Let `dt` seconds pass. `blend` is how far the frame lies between the last two ticks."""
        player, actors = self.world.player, self._actors
        self._clock += dt
        actors.update(dt)
        self.camera.follow(actors.player_at(blend), player.velocity.x, dt)
        if player.pose == "slide":
            hand = player.position.x + player.facing * player.width / 2, player.position.y
            self._effects.now_and_then(DUST._replace(number=1), hand, SLIDE_DUST_RATE * dt)
        fires = chain(self._scenery.fires(), actors.fires(blend))
        self._effects.update(dt, self.camera.view, fires)

    def draw(self, surface: pygame.Surface, blend: float) -> None:
        view, changes = self.camera.view, self.world.terrain.changes
        self._terrain.refresh(changes[self._changes_seen :])
        self._changes_seen = len(changes)
        self._terrain.look_at(view)
        self._scenery.look_at(view)
        bodies = self._actors.bodies(blend)

        if self.world.level.artwork and not self.notices:
            surface.fill(palette.DIM)  # the cave would muddle art that was not drawn for it
        else:
            draw_backdrop(surface, view.x, view.y)
        self._draw_layer(surface, Layer.BEHIND, view)
        surface.blits([*self._actors.charring(), *bodies], False)
        self._draw_layer(surface, Layer.FRONT, view)
        self._effects.draw(surface, view, glowing=False)
        unlit = [_cut_out(surface, body) for body in bodies]
        self._light(surface, view, blend)
        if self.lighting_mode == "canvas":
            return
        lit_bodies = [blit for body in unlit for blit in _half_lit(surface, body)]
        self._draw_layer(surface, Layer.GLOW, view)
        surface.blits([*lit_bodies, *self._actors.glows(blend)], False)
        self._effects.draw(surface, view, glowing=True)
        self._draw_signs(surface, view)

    def _draw_layer(self, surface: pygame.Surface, layer: Layer, view: pygame.Rect) -> None:
        things = self._scenery.blits(layer, view, self._clock)
        self._terrain.draw_layer(surface, layer, self._clock, things)

    def _light(self, surface: pygame.Surface, view: pygame.Rect, blend: float) -> None:
        started = perf_counter()
        if self.lighting_mode != "off":
            lights = self._lights.in_view(view.x, view.y, blend, self.calm)
            self._lighting.draw(surface, view.x, view.y, lights, self.lighting_mode == "canvas")
        self.lighting_seconds = perf_counter() - started

    def _draw_signs(self, surface: pygame.Surface, view: pygame.Rect) -> None:
        for sign in self._signs.within(*view.topleft, *view.bottomright):
            lines = _lines(self.sign_text(sign.text))
            x, y = self.camera.to_screen((sign.x * TILE, sign.y * TILE))
            top = y - len(lines) * font.LINE_HEIGHT // 2 + 2
            for number, line in enumerate(lines):
                place = x, top + number * font.LINE_HEIGHT
                font.draw_text(surface, line, place, palette.TEXT, align="centre")


def _cut_out(surface: pygame.Surface, body: Blit) -> Blit:
    """The scene's pixels in a body's shape, with whatever stands in front of the body."""
    shape, (x, y) = body
    cutting = shape.copy()
    for blend in (pygame.BLEND_RGB_MAX, pygame.BLEND_RGB_MIN):  # together, they copy all but alpha
        cutting.blit(surface, (-x, -y), None, blend)
    return cutting, (x, y)


def _half_lit(surface: pygame.Surface, body: Blit) -> list[Blit]:
    """A cutting to lay over the glowing scenery: never bleached, and never lost in the dark."""
    unlit, (x, y) = body
    lit = unlit.copy()
    lit.blit(surface, (-x, -y), None, pygame.BLEND_RGB_MIN)
    unlit.set_alpha(OWN_LIGHT)
    return [(lit, (x, y)), body]


@lru_cache(maxsize=128)
def _lines(text: str) -> list[str]:
    return font.wrap(text, SIGN_WIDTH)


def _sign_box(sign: Sign) -> Box:
    x, y = sign.x * TILE, sign.y * TILE
    return x - SIGN_WIDTH, y - SIGN_WIDTH, x + SIGN_WIDTH, y + SIGN_WIDTH
