"""The cave behind the level, and any sky over it, in layers that slide past at different speeds."""

from functools import lru_cache

import numpy as np
import pygame

from snagless_game.level import Level
from snagless_game.themes import THEMES
from snagless_game.tiles import TILE, where
from snagless_game.view import assets
from snagless_game.view.sprites import load
from snagless_game.view.surfaces import black

PARALLAX = {"far": 0.15, "middle": 0.35, "near": 0.6}  # px moved for each of the camera's
SKY_PARALLAX = {"far": 0.02, "middle": 0.1, "near": 0.3}
KEPT_TARGETS = 6  # surfaces that are drawn on in turn, such as the panes of a split screen
SEE_THROUGH = (255, 0, 255)
SKIRT = 48  # px by which the nearest layer of the sky may hang below the horizon
SKY_ROWS = 128  # rows of the level in which the ground's surface is looked for


@lru_cache(maxsize=1)
def horizon(level: Level) -> int | None:
    """The world px at which a theme's sky ends: under the surface of nine columns in ten."""
    if not THEMES[level.theme].sky:
        return None
    solid = where(level.cells[:SKY_ROWS], lambda kind: kind.solid)
    surface = solid.argmax(axis=0)[solid.any(axis=0)]
    return TILE * (int(np.quantile(surface, 0.9)) + 1 if len(surface) else level.height)


def draw_backdrop(
    surface: pygame.Surface, left: int, top: int, theme: str, sky_ends: int | None = None
) -> None:
    """`left` and `top` are the view's corner, in world px, as is `sky_ends`."""
    target, skyline = surface.get_abs_parent(), -SKIRT if sky_ends is None else sky_ends - top
    # All are made ready now, so that none holds up the frame in which it comes into view.
    cave = [_layer(f"themes/{theme}/backdrop/{name}", target) for name in PARALLAX]
    sky = [] if sky_ends is None else [_layer(f"sky/{name}", target) for name in SKY_PARALLAX]
    if skyline < surface.get_height():
        for layer, share in zip(cave, PARALLAX.values(), strict=True):
            height = layer.get_height()
            for y in range(-(round(top * share) % height), surface.get_height(), height):
                _draw_row(surface, layer, round(left * share), y)
    if skyline > -SKIRT:
        y = skyline - sky[0].get_height()
        surface.fill(_picture("sky/far").get_at((0, 0)), (0, 0, surface.get_width(), max(0, y)))
        for layer, share in zip(sky, SKY_PARALLAX.values(), strict=True):
            _draw_row(surface, layer, round(left * share), y)


def _draw_row(surface: pygame.Surface, layer: pygame.Surface, scroll: int, y: int) -> None:
    width = layer.get_width()
    for x in range(-(scroll % width), surface.get_width(), width):
        surface.blit(layer, (x, y))


@assets.cached(KEPT_TARGETS * len(PARALLAX))
def _layer(name: str, target: pygame.Surface) -> pygame.Surface:
    """A picture that is run-length coded round a colour key, which blits faster than alpha.

    SDL codes it afresh whenever it goes onto another surface, so each target has its own copy.
    """
    layer = _picture(name).copy()
    if not name.endswith("far"):  # which is opaque, as nothing is behind it
        layer.set_colorkey(SEE_THROUGH, pygame.RLEACCEL)
        corner = target.get_at((0, 0))
        target.blit(layer, (0, 0), (0, 0, 1, 1))  # this has it coded
        target.set_at((0, 0), corner)
    return layer


@assets.cached(2 * len(PARALLAX))
def _picture(name: str) -> pygame.Surface:
    """An opaque copy of a picture, with the key colour wherever it was mostly transparent."""
    loaded = load(name)
    picture = black(loaded.get_size())
    picture.blit(loaded, (0, 0))
    if not name.endswith("far"):
        clear = pygame.surfarray.pixels_alpha(loaded) < 128
        np.copyto(pygame.surfarray.pixels2d(picture), picture.map_rgb(SEE_THROUGH), where=clear)
    return picture
