"""One World, drawn through one camera. `draw` gives the order of the layers."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from time import perf_counter
from typing import Literal

import pygame

from snagless_game.sim.events import Event
from snagless_game.sim.world import World
from snagless_game.tiles import TILE
from snagless_game.view.actors.animations import Layer
from snagless_game.view.actors.effects import DUST, Effects
from snagless_game.view.actors.fire import Blaze
from snagless_game.view.actors.lifts import Lifts
from snagless_game.view.actors.moving import Actors, crate_box, drawn_at
from snagless_game.view.actors.scenery import Scenery
from snagless_game.view.actors.signs import NameKeys, Signs
from snagless_game.view.camera import Camera
from snagless_game.view.light import Lighting, LightSources
from snagless_game.view.nearby import room_area
from snagless_game.view.sprites import Blit, preload
from snagless_game.view.surfaces import Size, black
from snagless_game.view.terrain.painter import TerrainPainter

SLIDE_DUST_RATE = 14  # puffs per second
SHADOW_REACH = 6 * TILE  # px from the view within which a crate or a lift blocks light
UNLIT_SHADE = (140, 140, 150)  # multiplies a layout's backdrop, so that it is not taken for terrain

LightingMode = Literal["on", "canvas", "off"]


class Scene:
    """It follows all that happens to the World, for as long as that has the same Terrain."""

    def __init__(self, world: World, size: Size) -> None:
        preload()
        self.world = world
        self.lighting_mode: LightingMode = "on"
        self.calm = False  # no flicker or shake
        self.lighting_seconds = 0.0  # spent in the last draw
        self.sign_text: NameKeys = str
        self.camera = Camera(size, self._bounds())
        self.camera.jump_to(world.player.position)
        self._terrain, self._lifts = TerrainPainter(world.terrain), Lifts()
        self._scenery, self._actors = Scenery(world), Actors(world, self.camera)
        self._effects, self._signs = Effects(), Signs()
        self._lighting, self._lights = Lighting(world.terrain), LightSources(world)
        self._clock = 0.0
        self._remember_home()
        self.draw(black(size), 1)  # as part of loading, so that no frame has to wait for it

    @property
    def notices(self) -> list[str]:
        """What to tell the player about the level's own art."""
        return self._terrain.notices

    def notice(self, events: Iterable[Event]) -> None:
        """Start the effects of a tick's events."""
        near = self.camera.view.inflate(8 * TILE, 8 * TILE)
        for event in events:
            if near.collidepoint(event.position) or event.name == "respawn":
                self._actors.notice(event)
                self._scenery.notice(event, self._clock)
                shake = self._effects.show(event)
                self.camera.shake(0 if self.calm else shake)
                if event.name == "checkpoint":
                    self._remember_home()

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
        fires = chain(self._scenery.fires(), actors.fires(blend), sparks)
        self._effects.update(dt, self.camera.view, fires)

    def draw(self, surface: pygame.Surface, blend: float) -> None:
        """Fill a surface of any size. The camera takes that size."""
        if surface.get_size() != self.camera.size:
            self.camera.resize(surface.get_size())
        view, level = self.camera.view, self.world.level
        self._terrain.look_at(view, self._next_views())
        self._scenery.look_at(view, self._clock)
        self._lifts.look_at(level, self._terrain.art, view)
        near = view.inflate(2 * SHADOW_REACH, 2 * SHADOW_REACH)
        blaze = Blaze(self.world.fire, view)
        lifts, decks = self._lifts.decks(self.world.lifts, blend, near, view)
        crates = self._actors.crates(blend, near)
        *bodies, miner = *decks, *self._actors.bodies(crates, blend)
        in_front = self._props(Layer.FRONT, view)
        covered, clear = _split_by_cover(bodies, in_front)

        self._terrain.draw_background(surface, self._clock)
        self._draw_terrain(surface, view)
        surface.blits([*blaze.charring(), *covered, miner, *in_front], False)
        self._effects.draw(surface, view, glowing=False)
        self._terrain.draw_foreground(surface, self._clock)
        # What moves is drawn after the lighting: never bleached, nor lost in the dark.
        unlit = [*clear, *(_cut_out(surface, body) for body in (*covered, miner))]
        started = perf_counter()
        if self.lighting_mode != "off":
            lights, canvas_only = self._lights.in_view(view, blend), self.lighting_mode == "canvas"
            tick = None if self.calm else self.world.tick
            self._lighting.draw(surface, *view.topleft, lights, lifts + crates, tick, canvas_only)
        self.lighting_seconds = perf_counter() - started
        if self.lighting_mode == "canvas":
            return
        surface.blits([*self._props(Layer.GLOW, view), *unlit], False)
        surface.blits([*blaze.flames(self._clock), *self._actors.glows(blend)], False)
        self._effects.draw(surface, view, glowing=True)
        self._signs.draw(surface, level, self.camera, self.sign_text)

    def draw_layout(self, surface: pygame.Surface, corner: tuple[int, int], lit: bool) -> None:
        """The terrain as it is, with everything else but signs where its level places it.

        `corner` is the world px at the surface's top left. The camera plays no part.
        """
        view = surface.get_rect(topleft=corner)
        self._terrain.look_at(view)
        self._terrain.finish()
        things = self._scenery.look_at_layout(view)
        self._lifts.look_at(self.world.level, self._terrain.art, view)
        lifts, decks = self._lifts.decks(self._lifts.at_start, 1, view.inflate(TILE, TILE), view)

        self._terrain.draw_background(surface, self._clock)
        if not lit:
            surface.blit(_veil(view.size), (0, 0), None, pygame.BLEND_RGB_MULT)
        self._draw_terrain(surface, view)
        surface.blits(self._props(Layer.FRONT, view), False)
        self._terrain.draw_foreground(surface, self._clock)
        if lit:
            crates = [crate_box(t.x * TILE, t.y * TILE + 1) for t in things if t.name == "crate"]
            self._lighting.catch_up()
            self._lighting.draw(surface, *corner, self._lights.as_placed(view), lifts + crates)
        surface.blits([*self._props(Layer.GLOW, view), *decks], False)

    def _bounds(self) -> pygame.Rect:
        room, level = self.world.room, self.world.level
        return (
            room_area(room) if room else pygame.Rect(0, 0, level.width * TILE, level.height * TILE)
        )

    def _next_views(self) -> pygame.Rect | None:
        """All that the camera would pan to, if the player went into another room from here."""
        if not self.world.level.rooms:
            return None
        width, height = self.camera.size
        return pygame.Rect(self.world.player.position, (0, 0)).inflate(2 * width, 2 * height)

    def _remember_home(self) -> None:
        """The player will respawn here: keep the view ready, with room for the camera's lag."""
        self._terrain.chunks.home = home = self.camera.view.inflate(12 * TILE, 12 * TILE)
        self._lighting.keep(home)

    def _things(self, layer: Layer, view: pygame.Rect) -> list[Blit]:
        tracks, things = self._lifts.props, self._scenery.props
        return tracks.blits(layer, view, self._clock) + things.blits(layer, view, self._clock)

    def _props(self, layer: Layer, view: pygame.Rect) -> list[Blit]:
        return [*self._terrain.blits(layer, self._clock), *self._things(layer, view)]

    def _draw_terrain(self, surface: pygame.Surface, view: pygame.Rect) -> None:
        self._terrain.draw(surface, self._clock, self._things(Layer.BEHIND, view))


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


@lru_cache(maxsize=1)
def _veil(size: Size) -> pygame.Surface:
    """To multiply by: a blit does that many times faster than a fill."""
    veil = black(size)
    veil.fill(UNLIT_SHADE)
    return veil
