"""Loads the pictures in assets/, once each, for every Scene to share."""

from functools import cache
from importlib.resources import files

import pygame


def blank(size: tuple[int, int]) -> pygame.Surface:
    """A transparent surface."""
    return pygame.Surface(size, pygame.SRCALPHA, 32)


@cache
def image(name: str) -> pygame.Surface:
    """A whole picture, in the pixel format that blits fastest. Needs no window."""
    with (files("snagless.assets") / f"{name}.png").open("rb") as file:
        loaded = pygame.image.load(file)
    picture = blank(loaded.get_size())
    picture.blit(loaded, (0, 0))
    return picture
