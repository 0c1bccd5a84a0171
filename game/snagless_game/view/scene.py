"""One World, drawn through one camera. `draw` gives the order of the layers."""

from collections.abc import Iterable
from itertools import chain
from time import perf_counter
from typing import Literal

import pygame

from snagless_game.sim.events import Event
from snagless_game.sim.world import World
from snagless_game.tiles import TILE
from snagless_game.view import palette
from snagless_game.view.actors.animations import Layer
from snagless_game.view.actors.effects import DUST, Effects
from snagless_game.view.actors.moving import Actors, drawn_at
from snagless_game.view.actors.scenery import Scenery
from snagless_game.view.actors.signs import NameKeys, Signs
from snagless_game.view.camera import Camera
from snagless_game.view.light import Lighting, LightSources
from snagless_game.view.sprites import Blit, preload
from snagless_game.view.surfaces import Size, black
from snagless_game.view.terrain.backdrop import draw_backdrop
from snagless_game.view.terrain.painter import TerrainPainter

SLIDE_DUST_RATE = 14  # puffs per second

LightingMode = Literal["on", "canvas", "off"]


class Scene:
    def __init__(self, world: World, size: Size) -> None:
        preload()
        level, terrain = world.level, world.terrain
        self.world = world
        self.lighting_mode: LightingMode = "on"
        self.calm = False  # no flicker or shake
        self.lighting_seconds = 0.0  # spent in the last draw
        self.sign_text: NameKeys = str
        self.camera = Camera(size, (level.width * TILE, level.height * TILE))
        self.camera.jump_to(world.player.position)
        self._terrain = TerrainPainter(level, terrain.cells, terrain.damage)
        self.notices = self._terrain.notices  # what to tell the player about the level's own art
        self._changes_seen = len(terrain.changes)
        self._scenery, self._actors = Scenery(world), Actors(world, self.camera)
        self._effects = Effects()
        self._lighting, self._lights = Lighting(world, size), LightSources(world, size)
        self._signs = Signs(level)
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
        self.camera.follow(drawn_at(player, blend), player.velocity.x, dt)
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
        self._signs.draw(surface, self.camera, self.sign_text)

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


def _cut_out(surface: pygame.Surface, body: Blit) -> Blit:
    """The scene's pixels in a body's shape, with whatever stands in front of the body."""
    shape, (x, y) = body
    cutting = shape.copy()
    for blend in (pygame.BLEND_RGB_MAX, pygame.BLEND_RGB_MIN):  # together, they copy all but alpha
        cutting.blit(surface, (-x, -y), None, blend)
    return cutting, (x, y)
