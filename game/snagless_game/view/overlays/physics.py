"""What is drawn over a lit scene to show its physics: snags, colliders, seams and contacts."""

from collections.abc import Iterable

import pygame

from snagless.physics.meter import Snag
from snagless_game.controls import TICK_RATE
from snagless_game.sim.events import Event
from snagless_game.sim.world import World
from snagless_game.tiles import TILE
from snagless_game.view import palette
from snagless_game.view.camera import Camera
from snagless_game.view.font import draw_text
from snagless_game.view.overlays import magnifier
from snagless_game.view.overlays.collider_layer import ColliderLayer
from snagless_game.view.overlays.diagram import Lens, draw_pieces, legend
from snagless_game.view.overlays.space_query import movers_in
from snagless_game.view.surfaces import blank

FRESH_TICKS = 0.75 * TICK_RATE
LESSON_TICKS = 7 * TICK_RATE  # for which the first snag's close-up stays
LEGEND_PLACE = 5, 21  # px; under the top bar


class Overlays:
    """It holds no World, so it can go from one to the next."""

    def __init__(self) -> None:
        self._layer = ColliderLayer(colliders=False)
        self.legend_bottom = 0  # px; 0 while there is no legend
        self._snag_ticks: dict[int, int] = {}  # when each snag, by its id, was first drawn
        self._first_snag: tuple[pygame.Surface, Snag, int] | None = None  # and its tick

    def on_action(self, action: str) -> None:
        colliders, seams = self._layer.colliders, self._layer.seams
        if action == "colliders":
            self._layer = ColliderLayer(not colliders, seams)
        elif action == "seams":
            self._layer = ColliderLayer(colliders, not seams)

    def notice(self, events: Iterable[Event], world: World) -> None:
        """Call after each tick, to have the first snag explain itself."""
        is_first = not self._first_snag and any(event.name == "snag" for event in events)
        if is_first and magnifier.ghost_contact(world):
            self._first_snag = magnifier.explained(world), world.snag_marks[-1], world.tick

    def draw(self, surface: pygame.Surface, world: World, camera: Camera, contacts: bool) -> None:
        self.legend_bottom = 0
        if self._layer.colliders or self._layer.seams:
            self._layer.draw(surface, world.terrain, _lens_on(camera.view))
        if self._layer.colliders:
            self._draw_movers_and_legend(surface, world, camera.view)
        self._draw_snags(surface, world, camera)
        if contacts:
            magnifier.draw_contacts(surface, world, camera)
        elif self._first_snag:
            picture, snag, tick = self._first_snag
            if 0 <= world.tick - tick < LESSON_TICKS and snag in world.snag_marks:
                magnifier.draw_inset(surface, picture, world, camera)

    def _draw_movers_and_legend(
        self, surface: pygame.Surface, world: World, view: pygame.Rect
    ) -> None:
        layer = blank(view.size)
        draw_pieces(layer, movers_in(world.terrain, view), _lens_on(view))
        surface.blit(layer, (0, 0))
        key = legend(self._layer.styles, view.width - LEGEND_PLACE[0] - magnifier.SIZE[0] - 8)
        plate = surface.fill(palette.INK, key.get_rect(topleft=LEGEND_PLACE).inflate(4, 2))
        surface.blit(key, LEGEND_PLACE)
        self.legend_bottom = plate.bottom

    def _draw_snags(self, surface: pygame.Surface, world: World, camera: Camera) -> None:
        self._snag_ticks = {
            mark: min(self._snag_ticks.get(mark, world.tick), world.tick)
            for mark in map(id, world.snag_marks)
        }
        for snag, tick in zip(world.snag_marks, self._snag_ticks.values(), strict=True):
            x, y = camera.to_screen(snag.point)
            for colour, width, arm in ((palette.INK, 5, 3), (palette.BAD, 2, 2)):
                for lean in (arm, -arm):
                    pygame.draw.line(
                        surface, colour, (x - lean, y - arm), (x + lean, y + arm), width
                    )
            age = (world.tick - tick) / FRESH_TICKS
            if age < 1:
                pygame.draw.circle(
                    surface, palette.BAD, (x, y), 17 + 6 * age, 2 if age < 0.5 else 1
                )
            is_latest = world.snags and snag is world.snag_marks[-1]
            if is_latest and (age < 1 or snag.point.get_distance(world.player.position) < TILE):
                draw_text(
                    surface, "SNAG", (x, y - 30 - 6 * min(age, 1)), palette.BAD, align="centre"
                )


def _lens_on(area: pygame.Rect) -> Lens:
    return Lens(TILE, area.left / TILE, area.top / TILE)
