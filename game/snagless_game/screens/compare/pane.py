"""One pane of the side-by-side: a World, the trail of its player, its counters and its close-up."""

from collections import deque
from typing import NamedTuple

import pygame

from snagless_game.app import widgets
from snagless_game.controls import TICK, Controls
from snagless_game.sim.events import Event
from snagless_game.sim.world import World
from snagless_game.study.cures import UNCURED, UNCURED_VERDICT, cures_in, name_of
from snagless_game.study.price import PathMeter, overhang
from snagless_game.tiles import TILE, Colour
from snagless_game.view import palette
from snagless_game.view.actors.moving import between
from snagless_game.view.font import draw_text
from snagless_game.view.overlays import magnifier
from snagless_game.view.overlays.contacts import ghost
from snagless_game.view.overlays.physics import Overlays
from snagless_game.view.scene import Scene
from snagless_game.view.surfaces import Size
from snagless_game.wording import noun_for

HEADER, CAPTION = 16, 13  # px, for the counters and for the verdict under them
MARGINS = 6 * TILE, HEADER + CAPTION + 16  # px of width and height that the player is kept out of
DOT_TICKS = 4  # between the dots of a trail, which therefore bunch where the player was held up
TRAIL_DOTS, BOLD_DOTS = 360, 90  # twelve seconds, and three
ASTRAY = TILE / 4  # px from the leader's player, past which the gap is shown
STILL_TICKS = 480  # for which the close-up of a ghost contact stays, so that it can be read


class Still(NamedTuple):
    """The close-up as it was on one tick."""

    picture: pygame.Surface
    tick: int


class Pane:
    """The last pane is the leader: the others share its view, and are measured against it."""

    def __init__(self, world: World, size: Size) -> None:
        self.world, self.scene = world, Scene(world, _view_size(size))
        self.scene.sign_text = lambda _: ""
        self.trail: deque[tuple[int, int]] = deque(maxlen=TRAIL_DOTS)
        self.still: Still | None = None
        self.count_afresh()

    def count_afresh(self) -> None:
        self.meter = PathMeter(self.world)
        self.world.snag_marks.clear()
        self.forget_path()

    def forget_path(self) -> None:
        """Call this when the player has been put somewhere else."""
        self.meter.interrupt()
        self.trail.clear()
        self.still = None

    def step(self, controls: Controls) -> list[Event]:
        events = self.world.step(controls)
        self.scene.notice(events)
        self.meter.measure(events)
        if self.world.tick % DOT_TICKS == 0:
            self.trail.append(self.world.player.position.int_tuple)
        return events

    def catch_ghost(self, any_snagged: bool) -> None:
        """Keep a close-up of this tick's ghost contact. Only a snag replaces an earlier one."""
        if self.still and self.world.tick - self.still.tick > STILL_TICKS:
            self.still = None
        is_wanted = any_snagged or (self.world.mode.guarded and not self.still)
        if is_wanted and (found := ghost(self.world)):
            self.still = Still(magnifier.card(self.world, found), self.world.tick)

    def update(self, seconds: float, blend: float, leader: "Pane") -> None:
        self.scene.update(seconds, blend)
        if leader is not self:  # look where the leader does, unless that would lose our player
            near_player = self.scene.camera.view.inflate(-MARGINS[0], -MARGINS[1])
            near_player.center = self._player_box(blend).move(0, -(HEADER + CAPTION) // 2).center
            middle = pygame.Rect(leader.scene.camera.view.center, (0, 0)).clamp(near_player)
            self.scene.camera.centre_on(middle.topleft)

    def draw_view(
        self, area: pygame.Surface, blend: float, leader: "Pane", overlays: Overlays, normals: bool
    ) -> None:
        surface = area.subsurface((0, 0), _view_size(area.get_size()))
        self.scene.draw(surface, blend)
        overlays.draw(surface, self.world, self.scene.camera)
        view, colour = self.scene.camera.view, self._colour
        for age, (x, y) in enumerate(reversed(self.trail)):
            if view.collidepoint(x, y):
                size = 2 if age < BOLD_DOTS else 1
                surface.fill(colour, (x - view.x, y - view.y, size, size))
        gap = leader.world.player.position.get_distance(self.world.player.position)
        if gap > ASTRAY:
            outline = leader._player_box(blend).move(-view.x, -view.y)
            pygame.draw.rect(surface, leader._colour, outline, 1)
            words = f"{gap / TILE:,.1f} tiles off course"
            draw_text(surface, words, (view.w - 4, HEADER + CAPTION + 3), align="right")
        cures = cures_in(self.world.mode)
        verdict = cures[-1].verdict if cures else UNCURED_VERDICT
        widgets.dim(surface, pygame.Rect(0, HEADER, view.w, CAPTION))
        draw_text(surface, verdict, (5, HEADER + 3), colour)
        if normals:
            magnifier.draw_normals(surface, self.world, self.scene.camera, ghost(self.world))

    def draw_close_up(self, area: pygame.Surface) -> None:
        world, left = self.world, _view_size(area.get_size())[0]
        if not self.still:
            area.blit(magnifier.card(world, ghost(world)), (left, HEADER))
            return
        area.blit(self.still.picture, (left, HEADER))
        if age := (world.tick - self.still.tick) * TICK:
            corner = area.get_width() - 5, HEADER + magnifier.SIZE[1] - 13
            draw_text(area, f"{max(age, 0.1):.1f} s ago", corner, palette.DIM, align="right")

    def draw_header(self, area: pygame.Surface, key: str, is_chosen: bool) -> None:
        world, price, right, y = self.world, self.meter.price, area.get_width(), 5
        area.fill(palette.PANEL if is_chosen else palette.INK, (0, 0, right, HEADER))
        x = widgets.keycap(area, f"{key} →" if is_chosen else key, 4, y) + 5
        draw_text(area, widgets.clipped(name_of(world.mode), right - 478 - x), (x, y), self._colour)
        ledge = overhang(world.mode)
        for from_right, figure, noun, is_poor in (
            (446, f"{world.terrain.body_count:,}", "bodies", False),
            (386, f"{ledge:.1f}", "px over a ledge", ledge < overhang(UNCURED)),
            (276, f"{price.speed_lost:.1%}", "speed lost", price.speed_lost >= 0.0005),
            (202, f"{price.bumps:,}", noun_for(price.bumps, "bump"), price.bumps > 0),
            (142, f"{price.stops:,}", noun_for(price.stops, "dead stop"), price.stops > 0),
        ):
            colour = palette.BAD if is_poor else palette.TEXT
            draw_text(area, figure, (right - from_right, y), colour, align="right")
            draw_text(area, noun, (right - from_right + 4, y), palette.DIM)
        colour = palette.BAD if world.snags else palette.GOOD
        draw_text(area, f"{world.snags:,}", (right - 36, 1), colour, align="right", scale=2)
        draw_text(area, noun_for(world.snags, "snag"), (right - 31, y), colour)

    @property
    def _colour(self) -> Colour:
        if self.world.mode.guarded:
            return palette.GOOD
        return palette.ACCENT if cures_in(self.world.mode) else palette.BAD

    def _player_box(self, blend: float) -> pygame.Rect:
        player = self.world.player
        centre = between(player, blend)
        return pygame.Rect(centre.int_tuple, (0, 0)).inflate(player.width, player.height)


def _view_size(area: Size) -> Size:
    return area[0] - magnifier.SIZE[0], area[1]
