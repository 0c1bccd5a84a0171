"""The subtractive canvas: white, less the ambient, less each light, laid over the scene.

What it holds is darkness. Lights are taken from it at 1 / HEADROOM of their strength and the
scene is brightened as much at the end. That, and a warm ceiling, keep overlapping flames from
clipping to grey-green:

    picture = (scene + (1 - ambient) * dust) * min(CEILING, ambient + (1 - ambient) * sum of lights)
"""

from collections.abc import Iterable

import numpy as np
import pygame
from numpy.typing import NDArray

from snagless_game.themes import Theme
from snagless_game.view.light.lights import HEADROOM, TEXEL
from snagless_game.view.light.occluders import RIM_DEPTH
from snagless_game.view.surfaces import Size, black, blank

MARGIN = 7  # texels round the view, which is further than seeping and blurring reach
CEILING = (1.8, 1.5, 1.25)  # the most red, green and blue that light can add up to
DUSK = 64  # texels under the horizon over which daylight fades
RIM_LIGHT = (0.40, 0.39, 0.42)  # added to the outermost texels of solids, in pitch dark


class Canvas:
    """Darkness for one view. Its texels keep to the world's grid, so scrolling cannot shimmer."""

    def __init__(self, size: Size, ambient: float, theme: Theme) -> None:
        self.made_for = size, ambient, theme
        width, height = (side // TEXEL + 2 for side in size)
        self.surface = black((width + 2 * MARGIN, height + 2 * MARGIN))
        self.area = self.surface.get_rect()  # in world texels
        self._visible = pygame.Rect(MARGIN, MARGIN, width, height)
        ceiling = self.surface.map_rgb([round(255 * most / HEADROOM) for most in CEILING])
        self._ceiling = np.full(self.area.w * self.area.h, ceiling, np.uint32).view(np.uint8)
        self._dust = black(size)
        self._dust.fill([round(part * (1 - ambient)) for part in theme.dust])
        self._enlarged = black((width * TEXEL, height * TEXEL))
        # Made once: arrays this large would each cost page faults on every frame.
        self._sums = np.empty((2, 4 * self.area.width * self.area.height), np.uint16)
        self._least = self._sums[0].view(np.uint8).reshape(2, -1)  # the same memory, reused
        self._view = pygame.Rect((0, 0), size)  # within the enlarged picture
        unlit = [255 - round(255 * ambient**power / HEADROOM) for power in theme.shade]
        self._unlit = self.surface.map_rgb(unlit)
        rim = 255 * theme.rim * (1 - ambient) / HEADROOM / RIM_DEPTH
        rim_step = [int(rim * part) for part in RIM_LIGHT]
        self._rim_step = np.uint32(self.surface.map_rgb(rim_step))

    def clear(self, left: int, top: int) -> None:
        """Start a frame whose view has this corner, in world px."""
        self.area.topleft = left // TEXEL - MARGIN, top // TEXEL - MARGIN
        self._view.topleft = left % TEXEL, top % TEXEL
        self._texels().fill(self._unlit)

    def subtract(self, lights: Iterable[tuple[pygame.Surface, pygame.Rect]]) -> None:
        """Take away pictures of lights, each with its place in world texels."""
        left, top, blit = self.area.x, self.area.y, self.surface.blit
        for picture, (x, y, width, height) in lights:
            blit(picture, (x - left, y - top), (0, 0, width, height), pygame.BLEND_RGB_SUB)

    def soften(self, rims: NDArray[np.uint8]) -> None:
        """Let light seep into faces, blur the shadows, and lift the rims out of the dark.

        numpy is fastest on flat arrays. Rows then wrap round, but that spoils only the margin.
        """
        rims, row = rims.ravel(), self.area.width
        darkness = self._texels().view(np.uint8)
        _seep(darkness, rims == 0, 4 * row, self._least)
        _blur(darkness, 4 * row, self._sums)
        steps = (rims - (rims > 0).view(np.uint8)).astype(np.uint32)
        lift = np.multiply(steps, self._rim_step, out=steps).view(np.uint8)
        darkness -= np.minimum(darkness, lift, out=lift)

    def let_in_day(self, horizon: int) -> None:
        """Make it plain daylight above a horizon in world px, fading out below it."""
        row, day = horizon // TEXEL - self.area.y, (255 - 255 // HEADROOM,) * 3
        if row > -DUSK:
            self.surface.fill(day, (0, 0, self.area.width, max(0, row)))
            fade = blank((self.area.width, DUSK))
            fade.fill(day)
            pygame.surfarray.pixels_alpha(fade)[:] = np.linspace(255, 0, DUSK)
            self.surface.blit(fade, (0, row))

    def show(self, scene: pygame.Surface) -> None:
        """Draw the canvas itself in place of the scene."""
        scene.blit(self._enlarge(), (0, 0), self._view)

    def lay_over(self, scene: pygame.Surface) -> None:
        """Darken the scene. The canvas is turned from darkness into light, so must be cleared."""
        light = self._texels().view(np.uint8)
        np.minimum(np.invert(light, out=light), self._ceiling, out=light)
        scene.blit(self._dust, (0, 0), None, pygame.BLEND_RGB_ADD)
        # Doubled from a copy: pygame blends a surface with itself ten times slower.
        half = self._enlarge()
        half.blit(scene, self._view, None, pygame.BLEND_RGB_MULT)
        scene.blit(half, (0, 0), self._view)
        scene.blit(half, (0, 0), self._view, pygame.BLEND_RGB_ADD)

    def _texels(self) -> NDArray[np.uint32]:
        """The canvas's own memory, flat."""
        return pygame.surfarray.pixels2d(self.surface).T.reshape(-1)

    def _enlarge(self) -> pygame.Surface:
        texels = self.surface.subsurface(self._visible)
        return pygame.transform.scale(texels, self._enlarged.get_size(), self._enlarged)


def _seep(darkness: NDArray[np.uint8], air: NDArray[np.bool_], row: int, spare: np.ndarray) -> None:
    """Give each texel of matter the least darkness near it. Shadows in the air stay exact."""
    least = _fold(np.minimum, darkness, (4, 8, 8, row, 2 * row, 2 * row), spare)
    # Light seeps 2 texels down and right and 3 up and left. That evens it out, because lit
    # polygons already reach one texel into floors and right-hand walls.
    inner = slice(2 * (row + 4), 2 * (row + 4) + len(least))
    least |= np.negative(air.view(np.int8)).astype(np.int32).view(np.uint8)[inner]  # 255 in air
    np.minimum(darkness[inner], least, out=darkness[inner])


def _blur(darkness: NDArray[np.uint8], row: int, spare: np.ndarray) -> None:
    """Blur with weights of 1 2 2 2 1 each way, as six sums of shifted copies."""
    spare[1] = darkness
    total = _fold(np.add, spare[1], (4, 4, 8, row, row, 2 * row), spare)
    total += 32  # rounds to nearest
    total >>= 6
    centre = 2 * (row + 4)
    darkness[centre:-centre] = total


def _fold(
    combine: np.ufunc, values: np.ndarray, shifts: tuple[int, ...], spare: np.ndarray
) -> np.ndarray:
    """Combine values with themselves at each shift in turn, writing to the spare rows by turns."""
    for turn, shift in enumerate(shifts):
        values = combine(
            values[shift:], values[:-shift], out=spare[turn % 2, : len(values) - shift]
        )
    return values
