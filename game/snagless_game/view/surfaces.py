"""Making surfaces in the formats that pygame is quick with, and saving them."""

from io import BytesIO

import pygame

Size = tuple[int, int]


def blank(size: Size) -> pygame.Surface:
    """A transparent surface."""
    return pygame.Surface(size, pygame.SRCALPHA, 32)


def black(size: Size) -> pygame.Surface:
    """An opaque surface of 32 bits, the only depth that pygame blends quickly."""
    return pygame.Surface(size, 0, 32)


def png_of(surface: pygame.Surface) -> bytes:
    file = BytesIO()
    pygame.image.save(surface, file, "picture.png")
    return file.getvalue()
