"""The part of the screen that shows the level: where it looks, and how closely."""

import math

import pygame
from pygame import Rect, Vector2

from snagless_game.editor.document.items import Box
from snagless_game.sim.grid import Cell
from snagless_game.tiles import TILE, Colour, Point

TOP, FOOT = 38, 30  # px taken by the bars
ZOOMS = (0.25, 0.5, 1, 2)
GRIP = 9  # screen px outside the level's edge in which a drag resizes it
SLACK = 48  # screen px by which the view can pass the level's edge, to reach that edge's grip


class Viewport:
    def __init__(self) -> None:
        self.centre, self.zoom = Vector2(), 1.0  # the centre is in world px
        self.area = Rect(0, TOP, 1, 1)  # on the screen
        self.level_size = (1, 1)  # tiles

    def fit(self, screen: Rect, level_size: tuple[int, int]) -> None:
        self.area = Rect(0, TOP, screen.width, screen.height - TOP - FOOT)
        self.level_size = level_size

    @property
    def view(self) -> Rect:
        """In world px."""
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
        """Those that show, even in part."""
        corner = self.cell_at(self.area.topleft)
        return Rect(corner, (1, 1)).union(self.cell_at(self.area.bottomright), (1, 1))

    def look_at(self, place: Point) -> None:
        """Show this place, in tiles, and as little as can be of what is outside the level."""
        view, level = self.view, Rect((0, 0), Vector2(self.level_size) * TILE)
        view.center = round(place[0] * TILE), round(place[1] * TILE)
        self.centre = Vector2(view.clamp(level.inflate(2 * GRIP + 2, 2 * GRIP + 2)).center)

    def pan(self, screen_px: Point | Vector2) -> None:
        self.centre += Vector2(screen_px) / self.zoom
        for axis in (0, 1):
            inset = (self.area.size[axis] / 2 - SLACK) / self.zoom
            low, high = sorted((inset, self.level_size[axis] * TILE - inset))
            self.centre[axis] = min(max(self.centre[axis], low), high)

    def zoom_at(self, point: Point, steps: int) -> None:
        """Keep what is under this screen point where it is."""
        inside = self.area.collidepoint(point)
        offset, old = (Vector2(point) - self.area.center) * inside, self.zoom
        self.zoom = ZOOMS[min(max(ZOOMS.index(old) + steps, 0), len(ZOOMS) - 1)]
        self.pan(offset * (self.zoom / old - 1))

    def place_at(self, point: Point) -> Vector2:
        """From the screen to tiles."""
        return ((Vector2(point) - self.area.topleft) / self.zoom + self.view.topleft) / TILE

    def cell_at(self, point: Point) -> Cell:
        x, y = self.place_at(point)
        return math.floor(x), math.floor(y)

    def point_of(self, place: Point | Vector2) -> Vector2:
        """From tiles to the screen."""
        return (Vector2(place) * TILE - self.view.topleft) * self.zoom + self.area.topleft

    def on_screen(self, tiles: Rect | Box) -> Rect:
        box = (*tiles.topleft, *tiles.bottomright) if isinstance(tiles, Rect) else tiles
        corner = self.point_of(box[:2])
        return Rect(corner, self.point_of(box[2:]) - corner)

    def outline(self, surface: pygame.Surface, box: Rect, colour: Colour) -> None:
        """Just outside a box on the screen."""
        pygame.draw.rect(surface, colour, box.inflate(2, 2).clip(self.area.inflate(4, 4)), 1)
