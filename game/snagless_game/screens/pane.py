"""One lane of the side-by-side: a World, the trail of its player, and its counters."""

from collections import deque

import pygame

from snagless_game.app import widgets
from snagless_game.controls import Controls
from snagless_game.sim.events import Event
from snagless_game.sim.world import World
from snagless_game.tiles import TILE, Colour
from snagless_game.view import palette
from snagless_game.view.actors.moving import between
from snagless_game.view.font import draw_text
from snagless_game.view.scene import Scene
from snagless_game.view.surfaces import Size

HEADER = 16  # px
MARGINS = 6 * TILE, HEADER + 20  # px of the view's width and height that the player is kept out of
DOT_TICKS = 4  # between the dots of a trail, which therefore bunch where the player was held up
TRAIL_DOTS, BOLD_DOTS = 360, 90  # twelve seconds, and three
ASTRAY = TILE / 4  # px from the leader's player, past which the gap is shown


class Pane:
    """The `leader` is the pane that the others are measured against, and whose view they share."""

    def __init__(self, world: World, size: Size) -> None:
        self.world, self.scene = world, Scene(world, size)
        self.trail: deque[tuple[int, int]] = deque(maxlen=TRAIL_DOTS)

    def step(self, controls: Controls) -> list[Event]:
        events = self.world.step(controls)
        self.scene.notice(events)
        if self.world.tick % DOT_TICKS == 0:
            self.trail.append(self.world.player.position.int_tuple)
        return events

    def update(self, seconds: float, blend: float, leader: "Pane") -> None:
        self.scene.update(seconds, blend)
        if leader is not self:
            near_player = self.scene.camera.view.inflate(-MARGINS[0], -MARGINS[1])
            near_player.center = self._player_box(blend).move(0, -HEADER // 2).center
            middle = pygame.Rect(leader.scene.camera.view.center, (0, 0)).clamp(near_player)
            self.scene.camera.centre_on(middle.topleft)

    def draw(self, surface: pygame.Surface, blend: float, leader: "Pane") -> None:
        self.scene.draw(surface, blend)
        view, colour = self.scene.camera.view, self._colour
        for age, (x, y) in enumerate(reversed(self.trail)):
            if view.collidepoint(x, y):
                size = 2 if age < BOLD_DOTS else 1
                surface.fill(colour, (x - view.x, y - view.y, size, size))
        if self._gap_to(leader):
            where_it_should_be = leader._player_box(blend).move(-view.x, -view.y)
            pygame.draw.rect(surface, leader._colour, where_it_should_be, 1)

    def draw_header(self, surface: pygame.Surface, key: str, chosen: bool, leader: "Pane") -> None:
        world, mode, y = self.world, self.world.mode, 5
        right = surface.get_width()
        surface.fill(palette.PANEL if chosen else palette.INK, (0, 0, right, HEADER))
        title = f"Merged ({mode.strategy})" if mode.merged else "A body per tile"
        title += " + seam guard" * mode.guarded
        if mode.player != "box":
            title += f", {mode.player}"
        x = widgets.keycap(surface, f"{key} →" if chosen else key, 4, y)
        x = draw_text(surface, title, (x + 5, y), self._colour).right
        if gap := self._gap_to(leader):
            draw_text(surface, f"{gap / TILE:,.1f} tiles off course", (x + 10, y), palette.DIM)
        for x, count, noun in (
            (right - 290, world.terrain.body_count, "bodies"),
            (right - 214, world.terrain.shape_count, "shapes"),
            (right - 140, world.seams, "seams met"),
        ):
            draw_text(surface, f"{count:,}", (x, y), align="right")
            draw_text(surface, noun, (x + 4, y), palette.DIM)
        verdict = palette.BAD if world.snags else palette.GOOD
        draw_text(surface, f"{world.snags:,}", (right - 36, 1), verdict, align="right", scale=2)
        draw_text(surface, "snag" if world.snags == 1 else "snags", (right - 31, y), verdict)

    @property
    def _colour(self) -> Colour:
        mode = self.world.mode
        if mode.guarded:
            return palette.GOOD
        return palette.ACCENT if mode.merged else palette.BAD

    def _player_box(self, blend: float) -> pygame.Rect:
        player = self.world.player
        centre = between(player, blend)
        return pygame.Rect(centre.int_tuple, (0, 0)).inflate(player.width, player.height)

    def _gap_to(self, leader: "Pane") -> float:
        gap = leader.world.player.position.get_distance(self.world.player.position)
        return gap if gap > ASTRAY else 0
