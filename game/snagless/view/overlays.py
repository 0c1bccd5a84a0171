"""What is drawn over a scene to show its physics."""

import pygame

from snagless.sim.world import World
from snagless.view import palette
from snagless.view.camera import Camera


class Overlays:
    def __init__(self) -> None:
        self.colliders = self.seams = False

    def on_action(self, action: str) -> None:
        self.colliders ^= action == "colliders"
        self.seams ^= action == "seams"

    def draw(self, surface: pygame.Surface, world: World, camera: Camera, contacts: bool) -> None:
        for snag in world.snag_marks:
            pygame.draw.circle(surface, palette.BAD, camera.to_screen(snag.point), 4, 1)
