"""Draws a map in the art of the editor that made it, at TILE pixels to the cell.

What stands still is painted once, into the caller's cached chunks. Parallax layers are drawn in
every frame, behind or over those. Animated tiles are drawn behind them too, through holes that
the painting leaves, so that they keep their place among the layers.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import product
from weakref import WeakKeyDictionary

import numpy as np
import pygame
from numpy.typing import NDArray

from snagless_game.artwork import NO_PARALLAX, WHITE, Artwork
from snagless_game.level import Block, LiftPath, Polygon
from snagless_game.tiles import TILE, Cells, Kind, Point, where
from snagless_game.view.terrain.map_art_layers import LayerIndex, Placed
from snagless_game.view.terrain.map_art_stamps import (
    Stamp,
    Stamps,
    premultiplied,
    straight_alpha,
    thumbnail,
)
from snagless_game.wording import first_of

__all__ = ["ArtworkPainter", "thumbnail"]

STRIDE = 8 * TILE  # px; what is drawn in every frame is looked up in steps of this
KEPT_LOOKUPS = 128
ENDLESS = pygame.Rect(-(2**29), -(2**29), 2**30, 2**30)

Piece = tuple[Stamp, int, int, pygame.Rect]  # a corner, and the part of the stamp to draw there


class ArtworkPainter:
    """Views and positions are in the level's px."""

    def __init__(self, artwork: Artwork) -> None:
        stamps = Stamps()
        self._boxes = [pygame.Rect([n * TILE for n in area]) for area in artwork.rooms] or [ENDLESS]
        self._corners = [box.topleft for box in self._boxes] if artwork.rooms else [(0, 0)]
        self._maps = []
        for art in artwork.rooms.values() or [artwork]:
            if art not in _PAINTERS:
                _PAINTERS[art] = _MapPainter(art, stamps)
            self._maps.append(_PAINTERS[art])
        self.complete = all(painter.complete for painter in self._maps)
        problems = list(dict.fromkeys(line for painter in self._maps for line in painter.problems))
        outcome = "it is left out" if self.complete else "our tiles stand in"
        self.notices = [f"{first_of(problems)}, so {outcome}"] if problems else []

    def shows(self, cells: Cells, row: int, column: int) -> NDArray[np.bool_]:
        """Which cells of a window with that top left cell are not for our tiles to show."""
        window = pygame.Rect([n * TILE for n in (column, row, *cells.shape[::-1])])
        shown = np.ones(cells.shape, bool)  # nothing is drawn between rooms
        for index in window.collidelistall(self._boxes):
            part = window.clip(self._boxes[index]).move(-window.x, -window.y)
            area = np.s_[
                part.top // TILE : part.bottom // TILE, part.left // TILE : part.right // TILE
            ]
            shown[area] = where(cells[area], self._maps[index].shows)
        return shown

    def shows_shape(self, shape: Block | Polygon) -> bool:
        if isinstance(shape, Block):
            x, y = shape.x + shape.width / 2, shape.y + shape.height / 2
        else:
            x, y = np.mean(shape.points, axis=0)
        index = pygame.Rect(x * TILE, y * TILE, 1, 1).collidelist(self._boxes)
        return index >= 0 and self._maps[index].shows(shape.kind)

    def lift_picture(self, lift: LiftPath) -> tuple[pygame.Surface, Point] | None:
        """The map's own picture of a lift, and where its corner is from the lift's."""
        for painter, (left, top) in zip(self._maps, self._corners, strict=True):
            for (x, y), picture in painter.lifts.items():
                if math.dist((x + left / TILE, y + top / TILE), lift.path[0]) < 1e-3:
                    return picture
        return None

    def paint(self, surface: pygame.Surface, left: int, top: int) -> None:
        """On a clear surface, the still layers in the window that starts at that px."""
        for painter, part, window, _ in self._parts(surface, surface.get_rect(topleft=(left, top))):
            painter.paint(part, window)

    def draw_behind(self, surface: pygame.Surface, view: pygame.Rect, clock: float) -> None:
        for painter, part, window, centre in self._parts(surface, view):
            if background := painter.background:
                part.fill(premultiplied(background))
            painter.draw_parallax(painter.behind, part, window, centre, clock)
            painter.fill_holes(part, window, clock)

    def draw_over(self, surface: pygame.Surface, view: pygame.Rect, clock: float) -> None:
        for painter, part, window, centre in self._parts(surface, view):
            painter.draw_parallax(painter.over, part, window, centre, clock)

    def _parts(
        self, surface: pygame.Surface, view: pygame.Rect
    ) -> Iterator[tuple["_MapPainter", pygame.Surface, pygame.Rect, Point]]:
        """Each map in view: its part of the surface, and that and the view's centre in its px."""
        view = view.clip(surface.get_rect(topleft=view.topleft))
        for index in view.collidelistall(self._boxes):
            painter, window = self._maps[index], view.clip(self._boxes[index])
            part = surface.subsurface(window.move(-view.x, -view.y))
            left, top = self._corners[index]
            yield painter, part, window.move(-left, -top), view.move(-left, -top).center


class _MapPainter:
    """One map's layers. Windows are in px from that map's own top left corner."""

    def __init__(self, artwork: Artwork, stamps: Stamps) -> None:
        self.background, self._unpictured = artwork.background, artwork.unpictured
        layers = [LayerIndex(layer, artwork, stamps) for layer in artwork.layers]
        self.problems = [line for index in layers for line in index.problems]
        self.complete = not any(index.problems and index.layer.has_terrain for index in layers)
        # The chunks can hold one unbroken run of layers that scroll with the level: the last.
        flat = [index.layer.parallax == NO_PARALLAX for index in layers]
        end = max((n + 1 for n in range(len(flat)) if flat[n]), default=len(flat))
        start = max((n + 1 for n in range(end) if not flat[n]), default=0)
        self.behind, self._still, self.over = layers[:start], layers[start:end], layers[end:]
        self._is_animated = any(index.is_animated for index in self._still)
        self._pieces = lru_cache(KEPT_LOOKUPS)(partial(_pieces, self._still))
        self._nearby = lru_cache(4 * (len(layers) - len(self._still)))(_within)

        self.lifts: dict[Point, tuple[pygame.Surface, Point]] = {}
        scale = TILE / artwork.cell[0], TILE / artwork.cell[1]
        for place, picture in artwork.lifts.items():
            if isinstance(stamp := stamps.make(picture, WHITE, scale), Stamp):
                self.lifts[place] = straight_alpha(stamp.frames[0]), (stamp.x, stamp.y)

    def shows(self, kind: Kind) -> bool:
        return self.complete and kind.name not in self._unpictured

    def paint(self, surface: pygame.Surface, window: pygame.Rect) -> None:
        for index in self._still:
            _draw(surface, index.within(window), window, 0)
        for hole in _holes(self._still, window):
            surface.fill((0, 0, 0, 0), hole.clip(window).move(-window.x, -window.y))

    def draw_parallax(
        self,
        layers: Sequence[LayerIndex],
        surface: pygame.Surface,
        window: pygame.Rect,
        centre: Point,
        clock: float,
    ) -> None:
        for index in layers:
            part = window.move(index.scroll(centre))
            strides = (edge // STRIDE for edge in (*part.topleft, *part.bottomright))
            _draw(surface, self._nearby(index, *strides), part, clock)

    def fill_holes(self, surface: pygame.Surface, window: pygame.Rect, clock: float) -> None:
        if self._is_animated:
            left, top = window.topleft
            blits = [
                (stamp.at(clock), (x - left, y - top), part, pygame.BLEND_PREMULTIPLIED)
                for square in _squares(window, STRIDE)
                for stamp, x, y, part in self._pieces(*square)
            ]
            surface.blits(blits, False)


_PAINTERS = WeakKeyDictionary[Artwork, _MapPainter]()  # shared by split screens, and over reloads


def _holes(layers: Sequence[LayerIndex], window: pygame.Rect) -> list[pygame.Rect]:
    """The cells in the window that an animated picture reaches."""
    around = window.inflate(2 * TILE, 2 * TILE)
    cells = {
        cell
        for index in layers
        if index.is_animated
        for stamp, x, y in index.within(around)
        if stamp.ends
        for cell in _squares(_box(stamp, x, y).clip(around), TILE)
    }
    return [hole for cell in cells if (hole := pygame.Rect(cell, (TILE, TILE))).clip(window)]


def _pieces(layers: Sequence[LayerIndex], left: int, top: int) -> list[Piece]:
    """What the layers have in the holes of one square, back to front."""
    square = pygame.Rect(left, top, STRIDE, STRIDE)
    holes, pieces = _holes(layers, square), []
    for index in layers if holes else ():
        for stamp, x, y in index.within(square):
            box = _box(stamp, x, y)
            for part in (box.clip(holes[n]) for n in box.collidelistall(holes)):
                pieces.append((stamp, part.x, part.y, part.move(-x, -y)))
    return pieces


def _within(index: LayerIndex, left: int, top: int, right: int, bottom: int) -> list[Placed]:
    strides = left, top, right + 1 - left, bottom + 1 - top
    return index.within(pygame.Rect([count * STRIDE for count in strides]))


def _box(stamp: Stamp, x: int, y: int) -> pygame.Rect:
    return stamp.frames[0].get_rect(topleft=(x, y))


def _squares(area: pygame.Rect, side: int) -> Iterable[tuple[int, int]]:
    """The top left corner of each square of a grid that the area touches."""
    xs = range(area.left - area.left % side, area.right, side) if area else ()
    return product(xs, range(area.top - area.top % side, area.bottom, side))


def _draw(surface: pygame.Surface, placed: list[Placed], window: pygame.Rect, clock: float) -> None:
    left, top = window.topleft
    blits = [
        (stamp.at(clock), (x - left, y - top), None, pygame.BLEND_PREMULTIPLIED)
        for stamp, x, y in placed
    ]
    surface.blits(blits, False)  # type: ignore[arg-type]
