"""The cave behind the level, and any sky over it, in layers that slide past at different speeds."""

from functools import lru_cache
from itertools import product

import numpy as np
import pygame

from snagless_game.level import Level
from snagless_game.themes import THEMES
from snagless_game.tiles import TILE, where
from snagless_game.view import assets
from snagless_game.view.sprites import Blit, load
from snagless_game.view.surfaces import Size, black

PARALLAX = {"far": 0.15, "middle": 0.35, "near": 0.6}  # px moved for each of the camera's
SKY_PARALLAX = {"far": 0.02, "middle": 0.1, "near": 0.3}
KEPT_SIZES = 6  # of views that are drawn in turn, such as a split screen's panes and close-ups
PATCH = 256, 128  # px
SEE_THROUGH = (255, 0, 255)
SKIRT = 48  # px by which the nearest layer of the sky may hang below the horizon
SKY_ROWS = 128  # rows of the level in which the ground's surface is looked for


@lru_cache(maxsize=1)
def horizon(level: Level) -> int | None:
    """The y in world px at which the sky ends, just under the ground in nine columns of ten."""
    if not THEMES[level.theme].sky:
        return None
    solid = where(level.cells[:SKY_ROWS], lambda kind: kind.solid)
    surface = solid.argmax(axis=0)[solid.any(axis=0)]
    return TILE * (int(np.quantile(surface, 0.9)) + 1 if len(surface) else level.height)


def draw_backdrop(surface: pygame.Surface, left: int, top: int, level: Level) -> None:
    """`left` and `top` are the view's corner, in world px."""
    surface.blit(_composed(surface.get_size(), left, top, level), (0, 0))


@assets.cached(1)  # so a view that stands still costs one copy
def _composed(size: Size, left: int, top: int, level: Level) -> pygame.Surface:
    surface, sky_ends = _target(size), horizon(level)
    skyline = -SKIRT if sky_ends is None else sky_ends - top
    # All are made ready now, so that none holds up the frame in which it comes into view.
    cave = [_picture(f"themes/{level.theme}/backdrop/{name}", surface) for name in PARALLAX]
    sky = [] if sky_ends is None else [_picture(f"sky/{name}", surface) for name in SKY_PARALLAX]
    if skyline < surface.get_height():
        for layer, share in zip(cave, PARALLAX.values(), strict=True):
            for y in range(
                -(round(top * share) % layer.height), surface.get_height(), layer.height
            ):
                layer.draw_row(surface, round(left * share), y)
    if skyline > -SKIRT:
        y = skyline - sky[0].height
        surface.fill(sky[0].top_colour, (0, 0, surface.get_width(), max(0, y)))
        for layer, share in zip(sky, SKY_PARALLAX.values(), strict=True):
            layer.draw_row(surface, round(left * share), y)
    return surface


class _ParallaxPicture:
    """One layer of a backdrop. It has a run-length encoded colour key, to blit quickly.

    SDL walks all the runs of a surface, seen or not, so the picture is cut into patches. SDL also
    encodes a patch again whenever it goes onto another target, so each target has its own copy.
    """

    def __init__(self, name: str, target: pygame.Surface) -> None:
        loaded = _load(name)
        (self.width, self.height), self.top_colour = loaded.get_size(), loaded.get_at((0, 0))
        picture = black(loaded.get_size())
        picture.blit(loaded, (0, 0))
        if not name.endswith("far"):  # which is opaque, as nothing is behind it
            clear = pygame.surfarray.pixels_alpha(loaded) < 128
            np.copyto(pygame.surfarray.pixels2d(picture), picture.map_rgb(SEE_THROUGH), where=clear)
        self._patches: list[Blit] = []
        for corner in product(range(0, self.width, PATCH[0]), range(0, self.height, PATCH[1])):
            patch = picture.subsurface(picture.get_rect().clip(corner, PATCH)).copy()
            patch.set_colorkey(SEE_THROUGH, pygame.RLEACCEL)
            self._patches.append((patch, corner))
        target.blits([(patch, (0, 0), (0, 0, 1, 1)) for patch, _ in self._patches])  # encodes them

    def draw_row(self, surface: pygame.Surface, scroll: int, y: int) -> None:
        for x in range(-(scroll % self.width), surface.get_width(), self.width):
            surface.blits([(patch, (x + dx, y + dy)) for patch, (dx, dy) in self._patches], False)


_load = assets.cached(2 * len(PARALLAX))(load)
_target = lru_cache(KEPT_SIZES)(black)
_picture = assets.cached(KEPT_SIZES * len(PARALLAX))(_ParallaxPicture)
