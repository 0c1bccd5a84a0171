"""The cave behind the level, in layers that slide past at different speeds."""

from functools import lru_cache

import pygame

from snagless_game.view.sprites import image, themed
from snagless_game.view.surfaces import black

PARALLAX = {"far": 0.15, "middle": 0.35, "near": 0.6}  # px moved for each of the camera's
KEPT_TARGETS = 6  # surfaces drawn on by turns, such as the panes of a split screen
SEE_THROUGH = (255, 0, 255)


def draw_backdrop(surface: pygame.Surface, left: int, top: int, theme: str = "cave") -> None:
    for name, share in PARALLAX.items():
        layer = _layer(themed(f"backdrop/{name}", theme), surface.get_abs_parent())
        width, height = layer.get_size()
        for y in range(-(round(top * share) % height), surface.get_height(), height):
            for x in range(-(round(left * share) % width), surface.get_width(), width):
                surface.blit(layer, (x, y))


@lru_cache(maxsize=KEPT_TARGETS * len(PARALLAX))
def _layer(name: str, target: pygame.Surface) -> pygame.Surface:
    """Run-length coded with a colour key, which blits faster than alpha.

    SDL codes it afresh whenever it goes onto another surface, so each target has its own copy.
    """
    picture = image(name)
    layer = black(picture.get_size())
    layer.fill(SEE_THROUGH)
    layer.blit(picture, (0, 0))
    layer.set_colorkey(SEE_THROUGH, pygame.RLEACCEL)
    return layer
