"""The close-up during play. It appears at the first snag, and when the guard first cures one."""

from collections.abc import Iterable
from weakref import ref

import pygame

from snagless_game.controls import TICK_RATE
from snagless_game.sim.events import Event
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.view.camera import Camera
from snagless_game.view.overlays import magnifier
from snagless_game.view.overlays.contacts import ghost

LESSON_TICKS = 7 * TICK_RATE  # for which a close-up stays
PLACE = 4, 20  # px in from the side, and down from the top


class Lessons:
    def __init__(self) -> None:
        self._has_shown_snag = self._has_shown_cure = False
        # The close-up that is showing, with the World, mode and tick that it was taken in.
        self._showing: tuple[pygame.Surface, ref[World], Mode, int] | None = None

    def notice(self, events: Iterable[Event], world: World) -> None:
        """Call this after each tick."""
        if self._has_shown_snag:
            is_due = world.mode.guarded and not self._has_shown_cure
        else:
            is_due = any(event.name == "snag" for event in events)
        if is_due and (found := ghost(world)):
            self._has_shown_snag, self._has_shown_cure = True, bool(found.turned_to)
            self._showing = magnifier.card(world, found), ref(world), world.mode, world.tick

    def draw(self, surface: pygame.Surface, world: World, camera: Camera, live: bool) -> None:
        """With `live`, as when time is frozen, draw the contacts of this very tick instead."""
        if live:
            found = ghost(world)
            magnifier.draw_normals(surface, world, camera, found)
            _draw_clear_of_player(surface, magnifier.card(world, found), world, camera)
        elif self._showing:
            picture, shown, mode, tick = self._showing
            if shown() is world and world.mode == mode and 0 <= world.tick - tick < LESSON_TICKS:
                _draw_clear_of_player(surface, picture, world, camera)
            else:
                self._showing = None


def _draw_clear_of_player(
    surface: pygame.Surface, picture: pygame.Surface, world: World, camera: Camera
) -> None:
    inset = picture.get_rect(topright=(surface.get_width() - PLACE[0], PLACE[1]))
    if inset.inflate(48, 48).collidepoint(camera.to_screen(world.player.position)):
        inset.left = PLACE[0]
    surface.blit(picture, inset)
