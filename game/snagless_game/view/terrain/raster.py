"""Turns cells and polygons into an array with a number for each pixel, for paint and for light."""

from collections.abc import Callable, Iterable

import numpy as np
import pygame
from numpy.typing import NDArray

from snagless_game.level import Polygon
from snagless_game.tiles import EMPTY, KIND, TILE, WHOLE_TILE, Cells, Kind, Mask, where

Raster = NDArray[np.uint8]  # [y, x]

LINE_WIDTH = 4  # px, of an open polygon, which is drawn hanging under its line
Y, X = (np.indices((TILE, TILE)) + 0.5) / TILE  # the middle of each pixel of a tile, from 0 to 1


def cells_around(cells: Cells, area: pygame.Rect, margin: int) -> Cells:
    """The cells of an area in px and `margin` more. Beyond the level, solids run on as ground."""
    top, left = area.top // TILE - margin, area.left // TILE - margin
    bottom, right = area.bottom // TILE + margin, area.right // TILE + margin
    height, width = cells.shape
    if top >= 0 and left >= 0 and bottom <= height and right <= width:
        return cells[top:bottom, left:right]
    rows, columns = np.arange(top, bottom)[:, None], np.arange(left, right)
    nearest = rows.clip(0, height - 1), columns.clip(0, width - 1)
    found: Cells = cells[nearest]
    beyond = (nearest[0] != rows) | (nearest[1] != columns)
    filled = where(found[beyond], lambda kind: kind.solid or kind.harmful)
    found[beyond] = np.where(filled, KIND["ground"].code, EMPTY.code)
    return found


def silhouette(kind: Kind) -> Mask:
    """The pixels of a tile that lie in its polygon, which is convex and clockwise."""
    corners, inside = kind.polygon or WHOLE_TILE, np.ones((TILE, TILE), bool)
    for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True):
        inside &= (x1 - x0) * (Y - y0) >= (y1 - y0) * (X - x0)
    return inside


def of_cells(tiles: Raster, cells: Cells) -> Raster:
    """Replace each cell with its kind's square of pixels, out of `tiles[kind, y, x]`."""
    return tiles.take(cells, axis=0).swapaxes(1, 2).reshape(len(cells) * TILE, -1)


def draw_polygons(
    raster: Raster, area: pygame.Rect, polygons: Iterable[Polygon], number: Callable[[Kind], int]
) -> None:
    """Fill each polygon with its kind's number, on a raster that covers this area of world px."""
    canvas = pygame.image.frombuffer(raster.data, area.size, "P")
    for polygon in polygons:
        points = [(x * TILE - area.x, y * TILE - area.y) for x, y in polygon.points]
        # pygame fills up to and including the far corners, so those are drawn a pixel short.
        right, bottom = (max(axis) - 1 for axis in zip(*points, strict=True))
        corners = [(round(min(x, right)), round(min(y, bottom))) for x, y in points]
        if polygon.closed:
            pygame.draw.polygon(canvas, number(polygon.kind), corners)
        else:
            lowered = [(x, y + LINE_WIDTH // 2) for x, y in corners]
            pygame.draw.lines(canvas, number(polygon.kind), False, lowered, LINE_WIDTH)
