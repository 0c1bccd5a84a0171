"""A surface as the bytes of a picture file."""

from io import BytesIO

import pygame


def png_of(surface: pygame.Surface) -> bytes:
    file = BytesIO()
    pygame.image.save(surface, file, "picture.png")
    return file.getvalue()
