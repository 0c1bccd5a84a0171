"""Loads the pictures in assets/, once each, for every Scene to share."""

from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

import pygame

from snagless_game.view.surfaces import Size, blank

Frames = list[pygame.Surface]
Blit = tuple[pygame.Surface, tuple[int, int]]


def asset(path: str) -> Traversable:
    return files("snagless_game.assets") / path


@cache
def themed(name: str, theme: str) -> str:
    """The name of a theme's own version of a picture, if it has one."""
    own = f"themes/{theme}/{name}"
    return own if asset(f"{own}.png").is_file() else name


def load(name: str) -> pygame.Surface:
    """A whole picture, in the pixel format that blits fastest. Needs no window."""
    with asset(f"{name}.png").open("rb") as file:
        loaded = pygame.image.load(file)
    picture = blank(loaded.get_size())
    picture.blit(loaded, (0, 0))
    return picture


image = cache(load)


@cache
def preload() -> None:
    """Read every animation now, so that none holds up the frame in which it first appears."""
    for folder in ("sprites", "terrain", "tiles"):
        for path in asset(folder).iterdir():
            if path.name.endswith(".png"):
                image(f"{folder}/{path.name.removesuffix('.png')}")


@cache
def sheet(name: str, size: Size | None = None) -> list[Frames]:
    """Each row's frames, less the blank ones. With no size, one row of squares."""
    picture = image(name)
    width, height = size or (picture.get_height(),) * 2
    rows = [
        [picture.subsurface(x, y, width, height) for x in range(0, picture.get_width(), width)]
        for y in range(0, picture.get_height(), height)
    ]
    return [[frame.copy() for frame in row if frame.get_bounding_rect()] for row in rows]


def frames(name: str) -> Frames:
    return sheet(f"sprites/{name}")[0]


def centred(picture: pygame.Surface, x: int, y: int) -> Blit:
    return picture, (x - picture.get_width() // 2, y - picture.get_height() // 2)
