"""How large to draw the picture, and where it goes, so that it fills a window of any size."""

from math import ceil, prod
from typing import NamedTuple

import pygame

from snagless_game.view.surfaces import Size

SIZE = 640, 360  # px; the least that the picture can be
LARGEST_SIZE = 1280, 720  # px; a picture of another shape may have as many pixels, and no more


class Fit(NamedTuple):
    size: Size  # of the picture
    area: pygame.Rect  # that it covers in the window; part of a pixel may overhang

    @property
    def scale(self) -> float:
        return self.area.width / self.size[0]

    def to_picture(self, x: float, y: float) -> tuple[int, int]:
        """The picture's pixel under one of the window's."""
        area, (width, height) = self.area, self.size
        return int((x - area.x) * width // area.w), int((y - area.y) * height // area.h)


def fit(window: Size, whole_pixels: bool = False) -> Fit:
    """Magnify SIZE as far as the window allows, and show more of the level to fill the rest.

    >>> fit((1000, 700)).size, fit((1920, 1040)).size, fit((1920, 1040), whole_pixels=True).size
    ((640, 448), (665, 360), (960, 520))
    """
    window = max(window[0], 1), max(window[1], 1)
    scale = min(window[0] / SIZE[0], window[1] / SIZE[1])
    if whole_pixels and scale > 1:
        scale = int(scale)
    width, height = (ceil(round(side / scale, 6)) for side in window)
    width = min(width, max(LARGEST_SIZE[0], prod(LARGEST_SIZE) // height))
    height = min(height, prod(LARGEST_SIZE) // width)
    area = pygame.Rect(0, 0, round(width * scale), round(height * scale))
    if scale % 1:  # squeeze it by part of a pixel, since SDL is slow to clip what it scales
        area = area.clip((0, 0), window)
    area.topleft = max(0, (window[0] - area.width) // 2), max(0, (window[1] - area.height) // 2)
    return Fit((width, height), area)
