"""Makes surfaces in the formats that pygame is quick with, and reads and writes images."""

from io import BytesIO

import numpy as np
import pygame

Size = tuple[int, int]

CLEAR = (0, 0, 0, 0)


def blank(size: Size) -> pygame.Surface:
    """A transparent surface."""
    return pygame.Surface(size, pygame.SRCALPHA, 32)


def black(size: Size) -> pygame.Surface:
    """An opaque surface of 32 bits, the only depth that pygame blends quickly."""
    return pygame.Surface(size, 0, 32)


def decode(data: bytes) -> pygame.Surface:
    """The bytes of an image file as a surface with alpha. Unlike `convert`, it needs no window."""
    loaded = pygame.image.load(BytesIO(data))
    picture = blank(loaded.get_size())
    if loaded.get_bitsize() == 16 and data.startswith(b"\x89PNG"):
        # pygame's SDL_image reads a grey PNG with a transparent colour as a byte of grey and a
        # byte of alpha, and then takes the pair for one RGB565 pixel.
        grey, alpha = pygame.surfarray.pixels2d(loaded)[..., None].view(np.uint8).transpose(2, 0, 1)
        pygame.surfarray.pixels3d(picture)[:] = grey[..., None]
        pygame.surfarray.pixels_alpha(picture)[:] = alpha
    else:
        picture.blit(loaded, (0, 0))
    return picture


def png_of(surface: pygame.Surface) -> bytes:
    file = BytesIO()
    pygame.image.save(surface, file, "picture.png")
    return file.getvalue()
