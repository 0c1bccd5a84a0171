"""Conversions between a position in pixels, a level's place in tiles, and a cell."""

from math import floor

from snagless_game.tiles import TILE, Cell, Point


def cell_at(x: float, y: float) -> Cell:
    return floor(y / TILE), floor(x / TILE)


def in_pixels(place: Point) -> Point:
    return place[0] * TILE, place[1] * TILE


def centre_of(cell: Cell) -> Point:
    return (cell[1] + 0.5) * TILE, (cell[0] + 0.5) * TILE


def standing_at(place: Point, height: float) -> Point:
    """Return the centre, in pixels, of something that stands on the floor of a place's cell."""
    return place[0] * TILE, (place[1] + 0.5) * TILE - height / 2


def cells_under(centre: Point, half_width: float, half_height: float) -> list[Cell]:
    top, left = cell_at(centre[0] - half_width, centre[1] - half_height)
    bottom, right = cell_at(centre[0] + half_width, centre[1] + half_height)
    return [(row, column) for row in range(top, bottom + 1) for column in range(left, right + 1)]
