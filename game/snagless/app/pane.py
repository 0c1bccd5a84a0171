"""One lane of the side-by-side: a World, the trail of its player, and its counters."""

from collections import deque

import pygame
from pymunk import Vec2d

from snagless.app import widgets
from snagless.controls import TICK_RATE, Controls
from snagless.sim.events import Event
from snagless.sim.mode import Mode
from snagless.sim.terrain import Progress
from snagless.sim.world import World
from snagless.tiles import TILE, Colour
from snagless.view import palette
from snagless.view.font import draw_text
from snagless.view.overlays import Overlays
from snagless.view.scene import Scene

SIZE = 640, 112  # px: seven rows of tiles
HEADER = 17  # px
KEEP_IN = 3 * TILE, TILE  # px between a player and the sides of its pane, and the top or bottom
DOT_TICKS = 4  # between the dots of a trail, which therefore bunch where the player was held up
TRAIL_SECONDS = 12
ASTRAY = TILE / 4  # px from the last pane's player, past which the gap is shown


class Pane:
    def __init__(self, world: World, overlays: Overlays) -> None:
        self.world, self.overlays, self.scene = world, overlays, Scene(world, SIZE)
        self.trail: deque[Vec2d] = deque(maxlen=TRAIL_SECONDS * TICK_RATE // DOT_TICKS)

    def step(self, controls: Controls) -> list[Event]:
        events = self.world.step(controls)
        self.scene.notice(events)
        if self.world.tick % DOT_TICKS == 0:
            self.trail.append(self.world.player.position)
        return events

    def update(self, seconds: float, blend: float, leader: "Pane") -> None:
        """Keep the view as near to the leader's as still shows our own player."""
        self.scene.update(seconds, blend)
        if leader is not self:
            centres = pygame.Rect((0, 0), SIZE).inflate(-2 * KEEP_IN[0], -2 * KEEP_IN[1])
            centres.center = self._drawn_at(blend)
            wanted = pygame.Rect(leader.scene.camera.view.center, (0, 0))
            self.scene.camera.jump_to(wanted.clamp(centres).topleft)

    def switch(self, mode: Mode, progress: Progress) -> None:
        """Change the mode, and count afresh: one cure must not be blamed for another's snags."""
        world = self.world
        world.switch(mode, progress)
        world.snags = world.seams = 0
        world.snag_marks.clear()
        self.trail.clear()

    def draw(self, surface: pygame.Surface, blend: float, contacts: bool, leader: "Pane") -> None:
        camera = self.scene.camera
        self.scene.draw(surface, blend)
        for point in self.trail:
            pygame.draw.rect(surface, self._colour, (camera.to_screen(point), (1, 2)))
        self._draw_gap(surface, blend, leader)
        self.overlays.draw(surface, self.world, camera, contacts)

    def draw_header(self, surface: pygame.Surface, key: str, is_chosen: bool) -> None:
        world, mode, y = self.world, self.world.mode, 5
        widgets.dim(surface, pygame.Rect(0, 0, SIZE[0], HEADER), 225)
        title = f"Merged ({mode.strategy})" if mode.merged else "A body per tile"
        title += ", circle player" if mode.round_player else " + seam guard" * mode.guarded
        x = widgets.keycap(surface, key, 4, y)
        x = draw_text(surface, title, (x + 5, y), self._colour).right
        if is_chosen:
            draw_text(surface, "← keys act here", (x + 8, y), palette.DIM)
        for x, count, noun in (
            (350, world.terrain.body_count, "bodies"),
            (434, world.terrain.shape_count, "shapes"),
            (518, world.seams, "seams"),
        ):
            draw_text(surface, f"{count:,}", (x, y), align="right")
            draw_text(surface, noun, (x + 4, y), palette.DIM)
        verdict = palette.BAD if world.snags else palette.GOOD
        draw_text(surface, f"{world.snags:,}", (604, 2), verdict, align="right", scale=2)
        draw_text(surface, "snags", (609, y), verdict)

    @property
    def _colour(self) -> Colour:
        mode = self.world.mode
        if mode.guarded and not mode.round_player:
            return palette.GOOD
        return palette.ACCENT if mode.merged else palette.BAD

    def _drawn_at(self, blend: float) -> tuple[int, int]:
        player = self.world.player
        return player.previous.interpolate_to(player.position, blend).int_tuple

    def _draw_gap(self, surface: pygame.Surface, blend: float, leader: "Pane") -> None:
        """An outline where the leader's player is, and how far away that is."""
        player = leader.world.player
        gap = player.position.get_distance(self.world.player.position)
        if gap > ASTRAY:
            box = pygame.Rect(0, 0, player.width, player.height)
            box.center = self.scene.camera.to_screen(leader._drawn_at(blend))
            pygame.draw.rect(surface, palette.DIM, box, 1)
            words = f"{gap / TILE:,.1f} tiles off pane 3's course"
            draw_text(surface, words, (SIZE[0] // 2, SIZE[1] - 12), self._colour, align="centre")
