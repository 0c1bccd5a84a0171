"""What a light is, and its picture before any shadow falls on it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame

from snagless_game.tiles import Colour, Point
from snagless_game.view.surfaces import black

TEXEL = 2  # px; light is worked out at half resolution, which softening hides
HEADROOM = 2  # lights add up to this many times full brightness before a channel clips

CONE_EDGE = 0.56  # radians from straight down at which a cone has faded to nothing
CONE_CORE = 0.36  # radians within which it is at full strength
BULB_RADIUS = 56  # px of glow all round a cone's lamp
BULB = 0.45  # its strength, beside the beam's


class Light(NamedTuple):
    """A light at a place. Its fields follow Glow's, so `Light(position, *glow)` makes one."""

    position: Point  # world px
    radius: int  # px at which it has faded to nothing
    colour: Colour = (255, 255, 255)
    brightness: float = 1.0  # at its centre, up to HEADROOM
    flicker: float = 0.0  # the share of its brightness that comes and goes
    cone: bool = False  # shines down, and one-way platforms block it too
    shadowed: bool = True
    phase: float = 0.0  # ticks by which its flicker is out of step


@lru_cache(maxsize=32)
def sprite(radius: int, cone: bool) -> pygame.Surface:
    """A square of texels with a white light on the middle one. Shared: never draw on it."""
    reach = radius // TEXEL
    y = np.arange(-reach, reach + 1, dtype=np.float32) * TEXEL
    x = y[:, None]
    distance = np.hypot(x, y)
    if cone:
        across = np.clip((CONE_EDGE - np.arctan2(abs(x), y)) / (CONE_EDGE - CONE_CORE), 0, 1)
        beam = across * across * (3 - 2 * across) * np.clip(1 - distance / radius, 0, 1)
        strength = beam + (1 - beam) * BULB * _falloff(distance / BULB_RADIUS) ** 2
    else:
        strength = _falloff(distance / radius)
    picture = black(strength.shape)
    pygame.surfarray.blit_array(picture, np.rint(strength * 255).astype(np.uint32) * 0x010101)
    return picture


def _falloff(share_of_radius: np.ndarray) -> np.ndarray:
    """A smoothstep, which is flat at both ends, so that no spot or ring shows."""
    share = np.minimum(share_of_radius, 1)
    strength: np.ndarray = (1 - share) ** 2 * (1 + 2 * share)
    return strength
