"""The subtractive canvas: white, less the ambient, less each light, laid over the scene.

What it holds is darkness. Lights are taken from it at 1 / HEADROOM of their strength and the
scene is brightened as much at the end. That, and a warm ceiling, keep overlapping flames from
clipping to grey-green:

    picture = scene * min(CEILING, ambient + (1 - ambient) * sum of lights)
"""

import numpy as np
import pygame
from numpy.typing import NDArray

from snagless.view.light.lights import HEADROOM, TEXEL, blank
from snagless.view.light.occluders import AIR, FIXTURE, MOLTEN, SOLID

MARGIN = 8  # texels round the view; more than seeping and blurring together reach
WHITE = (255, 255, 255)
CEILING = (HEADROOM, 1.45, 1.35)  # the most red, green and blue that light can add up to
COOLNESS = (1.15, 1.04, 0.8)  # red, green and blue are the ambient level to these powers
RIM_DEPTH = 3  # texels of each solid that stay readable however dark it is
RIM_LIGHT = (0.40, 0.39, 0.42)  # added to the outermost of them, in pitch dark


class Canvas:
    """Darkness for one view. It keeps to the world's grid of texels, so nothing shimmers."""

    def __init__(self, size: tuple[int, int], ambient: float) -> None:
        width, height = (side // TEXEL + 2 for side in size)
        self.surface = blank(width + 2 * MARGIN, height + 2 * MARGIN)
        self.area = self.surface.get_rect()  # in world texels
        self._visible = pygame.Rect(MARGIN, MARGIN, width, height)
        self._light = blank(width, height)
        self._ceiling = blank(width, height)
        self._ceiling.fill([round(255 * most / HEADROOM) for most in CEILING])
        self._enlarged = blank(width * TEXEL, height * TEXEL)
        self._offset = (0, 0)
        self._unlit = [255 - round(255 * ambient**power / HEADROOM) for power in COOLNESS]
        rim_step = [int(255 * part * (1 - ambient) / HEADROOM / RIM_DEPTH) for part in RIM_LIGHT]
        self._rim_step = np.uint32(self.surface.map_rgb(rim_step))

    def clear(self, left: int, top: int) -> None:
        """Start a frame whose view has this corner, in world px."""
        self.area.topleft = left // TEXEL - MARGIN, top // TEXEL - MARGIN
        self._offset = -(left % TEXEL), -(top % TEXEL)
        self.surface.fill(self._unlit)

    def subtract(self, light: pygame.Surface, place: pygame.Rect) -> None:
        corner = place.x - self.area.x, place.y - self.area.y
        self.surface.blit(light, corner, None, pygame.BLEND_RGB_SUB)

    def soften(self, matter: NDArray[np.uint8]) -> None:
        """Let light seep into faces, blur the shadows, and lift the rims out of the dark.

        The arrays are flat, which numpy is fastest at: what wraps round spoils only the margin.
        """
        matter, row = matter.ravel(), self.area.width
        darkness = pygame.surfarray.pixels2d(self.surface).T.reshape(-1).view(np.uint8)
        _seep(darkness, matter == AIR, 4 * row)
        _blur(darkness, 4 * row)
        lift = (_rims(matter, row) * self._rim_step).view(np.uint8)
        darkness -= np.minimum(darkness, lift)

    def show(self, scene: pygame.Surface) -> None:
        """Draw the canvas itself in place of the scene."""
        scene.blit(self._enlarge(self.surface.subsurface(self._visible)), self._offset)

    def lay_over(self, scene: pygame.Surface) -> None:
        self._light.fill(WHITE)
        self._light.blit(self.surface, (0, 0), self._visible, pygame.BLEND_RGB_SUB)
        self._light.blit(self._ceiling, (0, 0), None, pygame.BLEND_RGB_MIN)
        scene.blit(self._enlarge(self._light), self._offset, None, pygame.BLEND_RGB_MULT)
        scene.blit(scene, (0, 0), None, pygame.BLEND_RGB_ADD)

    def _enlarge(self, texels: pygame.Surface) -> pygame.Surface:
        return pygame.transform.scale(texels, self._enlarged.get_size(), self._enlarged)


def _seep(darkness: NDArray[np.uint8], air: NDArray[np.bool_], row: int) -> None:
    """Give each texel of matter the least darkness near it. Shadows in the air stay exact."""
    least = darkness
    for shift in (4, 8, 8, row, 2 * row, 2 * row):
        least = np.minimum(least[shift:], least[:-shift])
    # Lit polygons already reach one texel into floors and right-hand walls: lean the other way.
    inner = slice(2 * (row + 4), 2 * (row + 4) + len(least))
    shield = (air * np.uint32(0xFFFFFFFF)).view(np.uint8)
    np.minimum(darkness[inner], least | shield[inner], out=darkness[inner])


def _blur(darkness: NDArray[np.uint8], row: int) -> None:
    """Weights of 1 2 2 2 1 each way, as six sums of shifted copies."""
    total = darkness.astype(np.uint16)
    for shift in (4, 4, 8, row, row, 2 * row):
        total = total[shift:] + total[:-shift]
    centre = 2 * (row + 4)
    darkness[centre:-centre] = total >> 6


def _rims(matter: NDArray[np.uint8], row: int) -> NDArray[np.uint8]:
    """How many steps of rim light each texel gets: most at a solid's face, none deep inside."""
    solid = matter == SOLID
    steps: NDArray[np.uint8] = (matter == FIXTURE) * np.uint8(RIM_DEPTH)
    steps += (matter == MOLTEN) * np.uint8(2 * RIM_DEPTH)
    buried = solid.copy()
    for _ in range(RIM_DEPTH):
        for shift in (1, row):
            buried[shift:-shift] &= buried[2 * shift :] & buried[: -2 * shift]
        steps += solid ^ buried
    return steps
