"""Loads the game's pictures, once each, for every Scene to share."""

import pygame

from snagless_game.view import assets
from snagless_game.view.surfaces import Size, decode

Frames = list[pygame.Surface]
Blit = tuple[pygame.Surface, tuple[int, int]]  # a picture, and where its top left corner goes


def exists(name: str) -> bool:
    return assets.exists(f"{name}.png")


def load(name: str) -> pygame.Surface:
    """A whole picture, by a name such as "sprites/crate"."""
    return decode(assets.read(f"{name}.png"))


image = assets.cached()(load)


@assets.cached()
def sheet(name: str, size: Size | None = None) -> list[Frames]:
    """Each row's frames, less any blank ones after the first. With no size, frames are square."""
    picture, rows = image(name), []
    width, height = size or (picture.get_height(),) * 2
    for y in range(0, picture.get_height(), height):
        xs = range(0, picture.get_width(), width)
        row = [picture.subsurface(x, y, width, height).copy() for x in xs]
        rows.append([frame for frame in row if frame.get_bounding_rect()] or row[:1])
    return rows


def frames(name: str) -> Frames:
    return sheet(f"sprites/{name}")[0]


def centred(picture: pygame.Surface, x: int, y: int) -> Blit:
    return picture, (x - picture.get_width() // 2, y - picture.get_height() // 2)
