"""The things that stay where the level put them: torches, gems, the goal and the rest."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
import pygame

from snagless.level import Level, Thing
from snagless.tiles import EMPTY, KINDS, TILE, Cells, Grouping, Kind
from snagless.view import fittings
from snagless.view.props import Layer, Props
from snagless.view.sprites import blank
from snagless.view.terrain import TerrainPainter

RATE = 11  # frames per second
REACH = 24  # px from a thing's centre to the edge of its picture


class Support(NamedTuple):
    """What holds a thing up. Lengths are in tiles."""

    picture: str
    down: int  # 1 for a pole, -1 for a chain
    longest: int
    otherwise: int  # its length when it finds nothing


SUPPORTS = {"lamp": Support("chain", -1, 24, 24), "torch": Support("pole", 1, 4, 0)}


def props_of(things: Iterable[Thing], cells: Cells) -> Props:
    """Things as the level places them. A thing's name is that of its picture."""
    props = Props()
    for thing in things:
        x, y = round(thing.x * TILE), round(thing.y * TILE)
        if support := SUPPORTS.get(thing.name):
            for step in range(1, _length(support, int(thing.x), int(thing.y), cells) + 1):
                props.add(f"sprites/{support.picture}", (x, y + support.down * (step * TILE - 2)))
        props.add(f"sprites/{thing.name}", (x, y), RATE, fittings.scramble(x, y) % 16)
    return props


def _length(support: Support, column: int, row: int, cells: Cells) -> int:
    """In tiles, up to and into the first tile that it meets. A pole needs firm ground."""
    for step in range(1, support.longest + 1):
        far_row = row + support.down * step
        if not (0 <= far_row < len(cells) and 0 <= column < cells.shape[1]):
            break
        kind = KINDS[cells[far_row, column]]
        if kind is not EMPTY:
            firm = kind.solid and kind.grouping in (Grouping.AREA, Grouping.RAMP)
            return step if firm else min(step, support.otherwise)
    return support.otherwise


def draw_things(
    surface: pygame.Surface, things: Iterable[Thing], cells: Cells, left: int, top: int
) -> None:
    """Every layer at once, for a picture with no World and no lighting."""
    props, view = props_of(things, cells), surface.get_rect(topleft=(left, top))
    for layer in Layer:
        surface.blits(list(props.blits(layer, view, 0)), False)


@cache
def icon(subject: Kind | str) -> pygame.Surface:
    """A tile-sized picture of a kind, or of a thing by its name."""
    cells, picture = np.zeros((3, 3), np.uint8), blank((3 * TILE, 3 * TILE))
    if isinstance(subject, Kind):
        cells[1, 1] = subject.code
        TerrainPainter(Level("icon", "icon", cells, (0, 0)), cells).draw(picture, 0, 0)
        return picture.subsurface(TILE, TILE, TILE, TILE)
    draw_things(picture, [Thing(subject, 1.5, 1.5)], cells, 0, 0)
    ink = picture.get_bounding_rect()
    side = TILE if subject in SUPPORTS else max(TILE, *ink.size)  # without all of its chain
    square = blank((side, side))
    square.blit(picture, (side // 2 - ink.centerx, side - ink.bottom - max(0, side - ink.h) // 2))
    return pygame.transform.smoothscale(square, (TILE, TILE))
