"""A map in its own art, touched up where play has changed it or the art shows nothing."""

from functools import lru_cache

import numpy as np
import pygame

from snagless.artwork import Artwork
from snagless.tiles import EMPTY, TILE, Cells, where
from snagless.view.artwork import ArtworkPainter
from snagless.view.sprites import blank


@lru_cache(maxsize=1)
def painter_of(artwork: Artwork) -> ArtworkPainter:
    """Shared, so that a split screen loads the map's images once."""
    return ArtworkPainter(artwork)


def unpictured(painter: ArtworkPainter, cells: Cells, original: Cells) -> Cells:
    """Only the cells that our own tiles must show."""
    return np.where((cells != original) | where(cells, painter.stands_in), cells, EMPTY.code)


def own_art(painter: ArtworkPainter, area: pygame.Rect, changed: Cells) -> pygame.Surface:
    """An area's art with premultiplied alpha, less the cells marked in `changed`."""
    picture = blank(area.size)
    painter.paint(picture, *area.topleft)
    behind = [round(share * 255) for share in painter.artwork.background or (0, 0, 0, 0)]
    for row, column in np.argwhere(changed).tolist():
        picture.fill(pygame.Color(*behind).premul_alpha(), (column * TILE, row * TILE, TILE, TILE))
    return picture
