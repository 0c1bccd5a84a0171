"""One World, drawn through one camera. `draw` gives the order of the layers."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import chain
from time import perf_counter
from typing import Literal

import numpy as np
import pygame

from snagless.sim.events import Event
from snagless.sim.world import World
from snagless.tiles import TILE
from snagless.view import font, palette
from snagless.view.actors import Actors
from snagless.view.backdrop import draw_backdrop
from snagless.view.camera import Camera
from snagless.view.effects import DUST, Effects
from snagless.view.light import Lighting, LightSources
from snagless.view.nearby import Nearby, box_around
from snagless.view.props import Layer
from snagless.view.sprites import Blit, Size, black, blank, preload
from snagless.view.terrain import TerrainPainter
from snagless.view.things import Scenery

SIGN_WIDTH = 200  # px, past which a sign's text wraps
SIGN_LINES = 28  # as many as fit on the screen
SIGN_INSET = 4, 20  # px kept from the view's sides, and from the bars at its top and foot
SIGN_FADE = 0.4, 0.75  # the shares of a sign in view between which it fades in
SIGN_SHADE = 120  # of 255: the opacity of the plate behind the words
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
        self.notices = self._terrain.notices  # what to tell the player about the level's own art
        self._changes_seen = len(terrain.changes)
        self._scenery, self._actors = Scenery(world), Actors(world, self.camera)
        self._effects = Effects()
        self._lighting, self._lights = Lighting(world, size), LightSources(world, size)
        self._signs = Nearby(level.signs, lambda sign: box_around(sign.x, sign.y, SIGN_WIDTH))
        self._clock = 0.0
        self._remember_home()
        # The first view is made ready as part of loading, so that no frame has to wait for it.
        self._terrain.look_at(self.camera.view)
        self._light(black(size), self.camera.view, 1)

    def notice(self, events: Iterable[Event]) -> None:
        """Start the effects of a tick's events."""
        near = self.camera.view.inflate(8 * TILE, 8 * TILE)
        for event in events:
            self._actors.notice(event)
            if event.name == "checkpoint":
                self._remember_home()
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
        unlit = [_cut_out(surface, body) for body in bodies]  # never bleached, nor lost in the dark
        self._light(surface, view, blend)
        if self.lighting_mode == "canvas":
            return
        self._draw_layer(surface, Layer.GLOW, view)
        surface.blits([*unlit, *self._actors.glows(blend)], False)
        self._effects.draw(surface, view, glowing=True)
        self._draw_signs(surface, view)

    def _remember_home(self) -> None:
        """The player will respawn here: keep the view ready, with room for the camera's lag."""
        self._terrain.chunks.home = home = self.camera.view.inflate(12 * TILE, 12 * TILE)
        self._lighting.keep(home)

    def _draw_layer(self, surface: pygame.Surface, layer: Layer, view: pygame.Rect) -> None:
        things = self._scenery.props.blits(layer, view, self._clock)
        self._terrain.draw_layer(surface, layer, self._clock, things)

    def _light(self, surface: pygame.Surface, view: pygame.Rect, blend: float) -> None:
        started = perf_counter()
        if self.lighting_mode != "off":
            lights = self._lights.in_view(view.x, view.y, blend, self.calm)
            self._lighting.draw(surface, view.x, view.y, lights, self.lighting_mode == "canvas")
        self.lighting_seconds = perf_counter() - started

    def _draw_signs(self, surface: pygame.Surface, view: pygame.Rect) -> None:
        """A sign is never cut off: at the view's edge it holds back, and fades."""
        room = surface.get_rect().inflate(-2 * SIGN_INSET[0], -2 * SIGN_INSET[1])
        for sign in self._signs.within(*view.topleft, *view.bottomright):
            picture = _sign(tuple(map(self.sign_text, re.split(r"({\w+})", sign.text))))
            box = picture.get_rect(center=self.camera.to_screen((sign.x * TILE, sign.y * TILE)))
            if seen := box.clip(surface.get_rect()):
                share = seen.w * seen.h / (box.w * box.h)
                picture.set_alpha(round(np.interp(share, SIGN_FADE, (0, 255))))
                surface.blit(picture, box.clamp(room))


def _cut_out(surface: pygame.Surface, body: Blit) -> Blit:
    """The scene's pixels in a body's shape, with whatever stands in front of the body."""
    shape, (x, y) = body
    cutting = shape.copy()
    for blend in (pygame.BLEND_RGB_MAX, pygame.BLEND_RGB_MIN):  # together, they copy all but alpha
        cutting.blit(surface, (-x, -y), None, blend)
    return cutting, (x, y)


@lru_cache(maxsize=128)
def _sign(parts: tuple[str, ...]) -> pygame.Surface:
    """The parts are words and the names of keys, by turns."""
    if not (text := "".join(parts).strip()):
        return blank((0, 0))
    lines, inks = font.wrap(text, SIGN_WIDTH)[:SIGN_LINES], (palette.TEXT, palette.ACCENT)
    colours = (inks[n % 2] for n, part in enumerate(parts) for _ in "".join(part.split()))
    picture = blank((max(map(font.text_width, lines)) + 10, len(lines) * font.LINE_HEIGHT + 5))
    pygame.draw.rect(picture, (*palette.INK, SIGN_SHADE), picture.get_rect(), border_radius=3)
    for number, line in enumerate(lines):
        x, y = (picture.get_width() - font.text_width(line)) // 2, 4 + number * font.LINE_HEIGHT
        for letter in line:
            colour = palette.TEXT if letter.isspace() else next(colours)
            x = font.draw_text(picture, letter, (x, y), colour).right + 1
    return picture
