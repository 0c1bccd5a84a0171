"""Colliders and their seams as line drawings, for the overlays and for pictures of whole levels."""

from collections.abc import Iterable, Sequence

import pygame

from snagless.level import Level
from snagless.physics.pieces import Collider
from snagless.tiles import TILE, Kind, Point
from snagless.view import palette

LONGEST_SIDE = 2048  # px


def draw_shape(surface: pygame.Surface, points: Sequence[Point], kind: Kind) -> None:
    pygame.draw.lines(surface, kind.colour, True, points)


def collider_picture(level: Level, colliders: Iterable[Collider]) -> pygame.Surface:
    scale = min(TILE, LONGEST_SIDE / max(level.width, level.height))
    picture = pygame.Surface((level.width * scale + 1, level.height * scale + 1), depth=32)
    picture.fill(palette.INK)
    for kind, pieces, _ in colliders:
        for piece in pieces:
            draw_shape(picture, [(x * scale, y * scale) for x, y in piece.points], kind)
    return picture
