"""What is drawn over a lit scene to show its physics: colliders, seams and the marks of snags."""

import pygame

from snagless_game.controls import TICK_RATE
from snagless_game.sim.world import World
from snagless_game.tiles import TILE
from snagless_game.view import palette
from snagless_game.view.camera import Camera
from snagless_game.view.font import draw_text
from snagless_game.view.overlays.collider_layer import ColliderLayer
from snagless_game.view.overlays.diagram import Lens, draw_shapes, legend
from snagless_game.view.overlays.movers import movers_in
from snagless_game.view.surfaces import blank

FRESH_TICKS = 0.75 * TICK_RATE  # for which a new snag is ringed
LEGEND_PLACE, LEGEND_WIDTH = (5, 21), 396  # px; under the top bar, and clear of the close-up


class Overlays:
    """Draws whichever overlays are switched on. They stay on from one level to the next."""

    def __init__(self) -> None:
        self.legend_bottom = 0  # px; 0 while there is no legend
        self._layer = ColliderLayer(colliders=False)
        self._snag_ticks: dict[int, int] = {}  # when each snag, by its id, was first drawn

    def on_action(self, action: str) -> None:
        colliders, seams = self._layer.colliders, self._layer.seams
        if action == "colliders":
            self._layer = ColliderLayer(not colliders, seams)
        elif action == "seams":
            self._layer = ColliderLayer(colliders, not seams)

    def draw(self, surface: pygame.Surface, world: World, camera: Camera) -> None:
        view, self.legend_bottom = camera.view, 0
        lens = Lens(TILE, view.left / TILE, view.top / TILE)
        if self._layer.colliders or self._layer.seams:
            self._layer.draw(surface, world.terrain, lens)
        if self._layer.colliders:
            movers = blank(view.size)
            draw_shapes(movers, movers_in(world.terrain, view), lens)
            surface.blit(movers, (0, 0))
            key = legend(self._layer.styles, LEGEND_WIDTH)
            plate = surface.fill(palette.INK, key.get_rect(topleft=LEGEND_PLACE).inflate(4, 2))
            surface.blit(key, LEGEND_PLACE)
            self.legend_bottom = plate.bottom
        self._draw_snags(surface, world, camera)

    def _draw_snags(self, surface: pygame.Surface, world: World, camera: Camera) -> None:
        self._snag_ticks = {
            mark: min(self._snag_ticks.get(mark, world.tick), world.tick)
            for mark in map(id, world.snag_marks)
        }
        for snag, tick in zip(world.snag_marks, self._snag_ticks.values(), strict=True):
            x, y = camera.to_screen(snag.point)
            for colour, width, arm in (palette.INK, 5, 3), (palette.BAD, 2, 2):
                pygame.draw.line(surface, colour, (x - arm, y - arm), (x + arm, y + arm), width)
                pygame.draw.line(surface, colour, (x + arm, y - arm), (x - arm, y + arm), width)
            age = min((world.tick - tick) / FRESH_TICKS, 1)
            if age < 1:
                width = 2 if age < 0.5 else 1
                pygame.draw.circle(surface, palette.BAD, (x, y), 17 + 6 * age, width)
            is_latest = world.snags and snag is world.snag_marks[-1]
            if is_latest and (age < 1 or snag.point.get_distance(world.player.position) < TILE):
                draw_text(surface, "SNAG", (x, y - 30 - 6 * age), palette.BAD, align="centre")
