"""The hardest scene for the lighting: many shadowed lights, all on the move."""

from itertools import cycle

import numpy as np
import pygame

from snagless_game.app.scaling import SIZE
from snagless_game.bench.timing import Work
from snagless_game.sim.world import World
from snagless_game.tiles import TILE
from snagless_game.view.light.lighting import Lighting
from snagless_game.view.light.lights import Light
from snagless_game.view.surfaces import black

LIGHTS, RADIUS, COLOUR, BRIGHTNESS = 64, 96, (255, 160, 80), 0.4


def frame_unit() -> Work:
    """F, the unit of the drawing budgets: one fill and one multiplying blit of the screen."""
    light, scene = black(SIZE), black(SIZE)
    return lambda: (light.fill((110,) * 3), scene.blit(light, (0, 0), None, pygame.BLEND_RGB_MULT))


def light_paths(world: World) -> list[list[list[float]]]:
    """For each of ten frames, where every light is: each goes round an open cell."""
    cells = np.random.default_rng(0).choice(np.argwhere(world.level.cells == 0), LIGHTS, False)
    turns = np.linspace(0, 2 * np.pi, 10, endpoint=False)
    centres = (cells[:, ::-1] + 0.5) * TILE
    return [(centres + 5 * np.array([np.cos(turn), np.sin(turn)])).tolist() for turn in turns]


def moving_lights(world: World, surface: pygame.Surface) -> Work:
    """Each call lights the surface for the next frame."""
    lighting, frames = Lighting(world.terrain), cycle(light_paths(world))

    def draw() -> None:
        lights = [Light((x, y), RADIUS, COLOUR, BRIGHTNESS) for x, y in next(frames)]
        lighting.draw(surface, 0, 0, lights)

    return draw
