"""Between pixels and cells."""

from math import floor

from snagless_game.tiles import TILE, Point

Cell = tuple[int, int]  # column, row


def cell_at(x: float, y: float) -> Cell:
    return floor(x / TILE), floor(y / TILE)


def in_pixels(place: Point) -> Point:
    return place[0] * TILE, place[1] * TILE


def centre_of(cell: Cell) -> Point:
    return (cell[0] + 0.5) * TILE, (cell[1] + 0.5) * TILE


def standing_at(place: Point, height: float) -> Point:
    """The centre, in pixels, of something that stands in the cell around a level's position."""
    return place[0] * TILE, (place[1] + 0.5) * TILE - height / 2


def cells_under(centre: Point, half_width: float, half_height: float) -> list[Cell]:
    left, top = cell_at(centre[0] - half_width, centre[1] - half_height)
    right, bottom = cell_at(centre[0] + half_width, centre[1] + half_height)
    return [(column, row) for row in range(top, bottom + 1) for column in range(left, right + 1)]
