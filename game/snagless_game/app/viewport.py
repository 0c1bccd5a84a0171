"""A part of the screen that shows a level, and can be panned and zoomed."""

import math
from collections.abc import Sequence

import pygame
from pygame import Rect, Vector2

from snagless_game.tiles import TILE, Box, Colour, Point

MARGIN = 10  # px of the level's surroundings that `look_at` leaves in view
SLACK = 48  # screen px by which panning can pass the level's edge


class Viewport:
    """A place is in the level, in tiles. A point is on the screen, in px."""

    def __init__(self, zooms: Sequence[float]) -> None:
        self.zooms, self.zoom = zooms, 1.0  # screen px to one of the level's
        self.centre = Vector2()  # in the level's px
        self.area = Rect(0, 0, 1, 1)  # on the screen
        self.level_size = (1, 1)  # width and height, in tiles

    def fit(self, area: Rect, level_size: tuple[int, int]) -> None:
        self.area, self.level_size = area, level_size

    @property
    def view(self) -> Rect:
        """The area that shows, in the level's px."""
        view = Rect((0, 0), [math.ceil(side / self.zoom) for side in self.area.size])
        step = max(1, round(1 / self.zoom))  # whole screen px, or the picture would shimmer
        view.center = int(self.centre.x // step * step), int(self.centre.y // step * step)
        return view

    @property
    def scale(self) -> float:
        """Screen px to a tile."""
        return TILE * self.zoom

    @property
    def cells(self) -> Rect:
        """The tiles that show, even in part."""
        first, last = (
            self.cell_at(point)[::-1] for point in (self.area.topleft, self.area.bottomright)
        )
        return Rect(first, (1, 1)).union(last, (1, 1))

    def look_at(self, place: Point) -> None:
        """Show this place, and as little as possible of what is outside the level."""
        view, level = self.view, Rect((0, 0), Vector2(self.level_size) * TILE)
        view.center = round(place[0] * TILE), round(place[1] * TILE)
        self.centre = Vector2(view.clamp(level.inflate(2 * MARGIN, 2 * MARGIN)).center)

    def pan(self, screen_px: Point | Vector2) -> None:
        self.centre += Vector2(screen_px) / self.zoom
        for axis in (0, 1):
            inset = (self.area.size[axis] / 2 - SLACK) / self.zoom
            low, high = sorted((inset, self.level_size[axis] * TILE - inset))
            self.centre[axis] = min(max(self.centre[axis], low), high)

    def zoom_at(self, point: Point, steps: int) -> None:
        """Move `steps` entries along `zooms`, and keep what is under this point where it is."""
        offset = Vector2(point) - self.area.center if self.area.collidepoint(point) else Vector2()
        old, index = self.zoom, self.zooms.index(self.zoom) + steps
        self.zoom = self.zooms[min(max(index, 0), len(self.zooms) - 1)]
        self.pan(offset * (self.zoom / old - 1))

    def place_at(self, point: Point) -> Vector2:
        return ((Vector2(point) - self.area.topleft) / self.zoom + self.view.topleft) / TILE

    def cell_at(self, point: Point) -> tuple[int, int]:
        """The row and column under a point. They may be outside the level."""
        x, y = self.place_at(point)
        return math.floor(y), math.floor(x)

    def point_of(self, place: Point | Vector2) -> Vector2:
        return (Vector2(place) * TILE - self.view.topleft) * self.zoom + self.area.topleft

    def on_screen(self, tiles: Rect | Box) -> Rect:
        box = (*tiles.topleft, *tiles.bottomright) if isinstance(tiles, Rect) else tiles
        corner = self.point_of(box[:2])
        return Rect(corner, self.point_of(box[2:]) - corner)

    def outline(self, surface: pygame.Surface, box: Rect, colour: Colour) -> None:
        """Draw a line just outside a box on the screen."""
        pygame.draw.rect(surface, colour, box.inflate(2, 2).clip(self.area.inflate(4, 4)), 1)
