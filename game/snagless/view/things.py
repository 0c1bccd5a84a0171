"""The things that stay where the level put them: torches, gems, the goal and the rest."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
import pygame

from snagless.level import Level, Thing
from snagless.tiles import KINDS, TILE, Cells, Kind
from snagless.view import fittings
from snagless.view.props import Layer, Props
from snagless.view.sprites import blank
from snagless.view.terrain import TerrainPainter

RATE = 11  # frames per second
LONGEST_CHAIN = 24  # tiles from a lamp up to its ceiling
REACH = 24  # px from a thing's centre to the edge of its picture


def props_of(things: Iterable[Thing], cells: Cells) -> Props:
    """Things as the level places them. A thing's name is that of its picture."""
    props = Props()
    for thing in things:
        x, y = round(thing.x * TILE), round(thing.y * TILE)
        if thing.name == "lamp":
            for height in _chain(int(thing.x), int(thing.y), cells):
                props.add("sprites/chain", (x, y - height * TILE + 2))
        props.add(f"sprites/{thing.name}", (x, y), RATE, fittings.scramble(x, y) % 16)
    return props


def _chain(column: int, row: int, cells: Cells) -> Iterator[int]:
    """The heights above a lamp, in tiles, up to and into whatever it hangs from."""
    for height in range(1, LONGEST_CHAIN):
        yield height
        if 0 <= row - height < len(cells) and 0 <= column < cells.shape[1]:
            kind = KINDS[cells[row - height, column]]
            if kind.solid or kind.one_way:
                return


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
    side = TILE if subject == "lamp" else max(TILE, *ink.size)  # a lamp without all its chain
    square = blank((side, side))
    square.blit(picture, (side // 2 - ink.centerx, side - ink.bottom - max(0, side - ink.h) // 2))
    return pygame.transform.smoothscale(square, (TILE, TILE))
