"""Measuring the light that falls on each pixel of a level drawn as text."""

from dataclasses import replace
from textwrap import dedent

import numpy as np
import pygame

from snagless_game.formats.text import reader as text
from snagless_game.sim.world import World
from snagless_game.themes import THEMES
from snagless_game.view.light.lighting import Lighting

SIZE = 256, 160
GREY = 100  # dark enough that, dusty and fully lit, it still fits in a byte


def lit(drawing, ambient=0.0, **changes):
    return World(replace(text.parse(dedent(drawing)), ambient=ambient, **changes))


def light_on(world, lights, corner=(0, 0), lighting=None, **more):
    """[x, y, channel] -> what the scene was multiplied by."""
    surface = pygame.Surface(SIZE, 0, 32)
    surface.fill((GREY,) * 3)
    (lighting or Lighting(world.terrain)).draw(surface, *corner, lights, **more)
    dust = np.rint(np.multiply(THEMES["cave"].dust, 1 - world.level.ambient))
    return pygame.surfarray.array3d(surface) / (GREY + dust)
