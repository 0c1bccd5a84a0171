"""One World, drawn through one camera. `draw` gives the order of the layers."""

from collections.abc import Iterable
from itertools import chain
from time import perf_counter
from typing import Literal

import pygame

from snagless_game.sim.events import Event
from snagless_game.sim.world import World
from snagless_game.tiles import TILE
from snagless_game.view.actors.animations import Depth
from snagless_game.view.actors.effects import DUST, Effects
from snagless_game.view.actors.fire import Blaze
from snagless_game.view.actors.moving import Actors, drawn_at
from snagless_game.view.actors.signs import NameKeys, Signs
from snagless_game.view.areas import scaled
from snagless_game.view.camera import Camera
from snagless_game.view.sprites import Blit
from snagless_game.view.stage import Stage
from snagless_game.view.surfaces import Size, black

SLIDE_DUST_RATE = 14  # puffs per second
SHADOW_REACH = 6 * TILE  # px from the view within which a crate or a lift blocks light

LightingMode = Literal["on", "canvas", "off"]


class Scene:
    """Draws a World and the effects of its events. A new Terrain needs a new Scene."""

    def __init__(self, world: World, size: Size) -> None:
        self.world, self.stage = world, Stage(world.terrain)
        self.lighting_mode: LightingMode = "on"
        self.calm = False  # no flicker or shake
        self.lighting_seconds = 0.0  # spent in the last draw
        self.sign_text: NameKeys = str
        self.camera = Camera(size, self._bounds())
        self.camera.jump_to(world.player.position)
        self._actors, self._effects, self._signs = Actors(world, self.camera), Effects(), Signs()
        self._clock = 0.0
        self.draw(black(size), 1)  # as part of loading, so that no frame has to wait for paint

    @property
    def notices(self) -> list[str]:
        """What to tell the player about the level's own art."""
        return self.stage.painter.notices

    def notice(self, events: Iterable[Event]) -> None:
        """Start the effects of a tick's events."""
        near = self.camera.view.inflate(8 * TILE, 8 * TILE)
        for event in events:
            if near.collidepoint(event.position) or event.name == "respawn":
                self._actors.notice(event)
                self.stage.scenery.notice(event, self._clock)
                shake = self._effects.show(event)
                self.camera.shake(0 if self.calm else shake)

    def update(self, dt: float, blend: float) -> None:
        """Let `dt` seconds pass. `blend` is how far the frame lies between the last two ticks."""
        player, actors = self.world.player, self._actors
        self._clock += dt
        actors.update(dt)
        if (bounds := self._bounds()) != self.camera.bounds:
            self.camera.enter(bounds, drawn_at(player, blend))
        self.camera.follow(drawn_at(player, blend), player.velocity.x, dt)
        if player.pose == "slide":
            hand = player.position.x + player.facing * player.width / 2, player.position.y
            self._effects.now_and_then(DUST._replace(number=1), hand, SLIDE_DUST_RATE * dt)
        sparks = Blaze(self.world.fire, self.camera.view).sparks(self._clock)
        fires = chain(self.stage.scenery.fires(), actors.fires(blend), sparks)
        self._effects.update(dt, self.camera.view, fires)

    def draw(self, surface: pygame.Surface, blend: float) -> None:
        """Fill a surface of any size. The camera takes that size."""
        if surface.get_size() != self.camera.size:
            self.camera.resize(surface.get_size())
        view, world, stage = self.camera.view, self.world, self.stage
        stage.look_at(view, self._clock, world)
        near, blaze = view.inflate(2 * SHADOW_REACH, 2 * SHADOW_REACH), Blaze(world.fire, view)
        lifts, decks = stage.lifts.decks(world.lifts, blend, near, view)
        crates = self._actors.crates(blend, near)
        *bodies, miner = *decks, *self._actors.bodies(crates, blend)
        in_front = stage.props(Depth.FRONT)
        covered, clear = _split_by_cover(bodies, in_front)

        stage.painter.draw_background(surface, self._clock)
        stage.draw_terrain(surface)
        surface.blits([*blaze.charring(), *covered, miner, *in_front], False)
        self._effects.draw(surface, view, glowing=False)
        stage.painter.draw_foreground(surface, self._clock)
        # What moves is drawn after the lighting, so it is never bleached, nor lost in the dark.
        unlit = [*clear, *(_cut_out(surface, body) for body in (*covered, miner))]
        started = perf_counter()
        if self.lighting_mode != "off":
            lights = stage.lights.in_play(world, view, blend)
            tick, canvas_only = None if self.calm else world.tick, self.lighting_mode == "canvas"
            stage.lighting.draw(surface, *view.topleft, lights, lifts + crates, tick, canvas_only)
        self.lighting_seconds = perf_counter() - started
        if self.lighting_mode != "canvas":
            surface.blits([*stage.props(Depth.GLOW), *unlit], False)
            surface.blits([*blaze.flames(self._clock), *self._actors.glows(blend)], False)
            self._effects.draw(surface, view, glowing=True)
            self._signs.draw(surface, world.level, self.camera, self.sign_text)

    def _bounds(self) -> pygame.Rect:
        """The world px that the camera keeps within."""
        if room := self.world.room:
            return scaled((room.x, room.y, room.width, room.height), TILE)
        return scaled((0, 0, self.world.level.width, self.world.level.height), TILE)


def _split_by_cover(bodies: list[Blit], in_front: list[Blit]) -> tuple[list[Blit], list[Blit]]:
    """The bodies that have something in front of them, and those that have not."""
    boxes = [picture.get_rect(topleft=corner) for picture, corner in in_front]
    covered, clear = list[Blit](), list[Blit]()
    for body in bodies:
        is_covered = pygame.Rect(body[1], body[0].get_size()).collidelist(boxes) >= 0
        (covered if is_covered else clear).append(body)
    return covered, clear


def _cut_out(surface: pygame.Surface, body: Blit) -> Blit:
    """The scene's pixels in a body's shape, with whatever stands in front of the body."""
    shape, (x, y) = body
    cutting = shape.copy()
    for blend in (pygame.BLEND_RGB_MAX, pygame.BLEND_RGB_MIN):  # together, they copy all but alpha
        cutting.blit(surface, (-x, -y), None, blend)
    return cutting, (x, y)
