"""Draws a map in the art of the editor that made it, at TILE pixels to the cell.

What stands still is painted once, into the caller's cached chunks. Parallax layers are drawn in
every frame, behind or over those. Where a tile is animated, the painting leaves a hole, and in
every frame all the layers of that cell are drawn behind it, so the tile keeps its place among them.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from weakref import WeakKeyDictionary

import numpy as np
from pygame import BLEND_PREMULTIPLIED, Rect, Surface

from snagless_game.artwork import NO_PARALLAX, WHITE, Artwork
from snagless_game.level import Block, LiftPath, Polygon
from snagless_game.tiles import TILE, Cells, Kind, Mask, Point, where
from snagless_game.view.areas import STRIDE, area_of, as_polygon, scaled, squares
from snagless_game.view.chunks import FAR
from snagless_game.view.surfaces import CLEAR
from snagless_game.view.terrain.map_art_layers import LayerIndex, Placed
from snagless_game.view.terrain.map_art_stamps import Stamp, Stamps, premultiplied, straight_alpha
from snagless_game.wording import first_of

EVERYWHERE = Rect(-FAR, -FAR, 2 * FAR, 2 * FAR)
KEPT_SQUARES = 128  # of STRIDE px, in which what fills the holes is remembered


class ArtworkPainter:
    """The art of one map, or of each room in a world. Views and positions are in world px."""

    def __init__(self, artwork: Artwork) -> None:
        stamps, arts = Stamps(), artwork.rooms.values() or [artwork]
        for art in arts:
            if art not in _PAINTERS:
                _PAINTERS[art] = _MapPainter(art, stamps)
        self._maps = [_PAINTERS[art] for art in arts]
        self._boxes = [scaled(area, TILE) for area in artwork.rooms] or [EVERYWHERE]
        self._corners = [box.topleft for box in self._boxes] if artwork.rooms else [(0, 0)]
        self.complete = all(painter.complete for painter in self._maps)
        problems = list(dict.fromkeys(line for painter in self._maps for line in painter.problems))
        outcome = "it is left out" if self.complete else "our tiles stand in"
        self.notices = [f"{first_of(problems)}, so {outcome}"] if problems else []

    def shows(self, cells: Cells, row: int, column: int) -> Mask:
        """Which cells the map's art shows, in a block whose top left cell is (row, column)."""
        window = scaled((column, row, *cells.shape[::-1]), TILE)
        shown = np.ones(cells.shape, bool)  # nothing is drawn between rooms
        for index in window.collidelistall(self._boxes):
            part = window.clip(self._boxes[index]).move(-window.x, -window.y)
            left, top, width, height = (side // TILE for side in part)
            area = np.s_[top : top + height, left : left + width]
            shown[area] = where(cells[area], self._maps[index].shows)
        return shown

    def shows_shape(self, shape: Block | Polygon) -> bool:
        index = Rect(area_of(as_polygon(shape).points).center, (1, 1)).collidelist(self._boxes)
        return index >= 0 and self._maps[index].shows(shape.kind)

    def lift_picture(self, lift: LiftPath) -> tuple[Surface, Point] | None:
        """The map's own picture of a lift, and where its corner is from the lift's."""
        for painter, (left, top) in zip(self._maps, self._corners, strict=True):
            for (x, y), picture in painter.lifts.items():
                if math.dist((x + left / TILE, y + top / TILE), lift.path[0]) < 1e-3:
                    return picture
        return None

    def paint(self, surface: Surface, left: int, top: int) -> None:
        """Paint the still layers on a clear surface, whose corner is at that px."""
        for painter, part, window, _ in self._parts(surface, surface.get_rect(topleft=(left, top))):
            for index in painter.still:
                _draw(part, index.within(window), window, 0)
            for hole in _holes(painter.still, window):
                part.fill(CLEAR, hole.clip(window).move(-window.x, -window.y))

    def draw_behind(self, surface: Surface, view: Rect, clock: float) -> None:
        for painter, part, window, centre in self._parts(surface, view):
            if painter.background:
                part.fill(premultiplied(painter.background))
            _draw_parallax(part, painter.behind, window, centre, clock)
            for square in squares(window, STRIDE) if painter.is_animated else ():
                _draw(part, painter.in_holes(*square), window, clock)

    def draw_over(self, surface: Surface, view: Rect, clock: float) -> None:
        for painter, part, window, centre in self._parts(surface, view):
            _draw_parallax(part, painter.over, window, centre, clock)

    def _parts(
        self, surface: Surface, view: Rect
    ) -> Iterator[tuple["_MapPainter", Surface, Rect, Point]]:
        """Each map in view, and its part of the surface.

        With them come that part's area and the view's centre, both in px from the map's corner.
        """
        for index in view.collidelistall(self._boxes):
            window, (left, top) = view.clip(self._boxes[index]), self._corners[index]
            part = surface.subsurface(window.move(-view.x, -view.y))
            yield self._maps[index], part, window.move(-left, -top), view.move(-left, -top).center


class _MapPainter:
    """One map's layers, sorted by when they are drawn."""

    def __init__(self, artwork: Artwork, stamps: Stamps) -> None:
        self.background, self._unpictured = artwork.background, artwork.unpictured
        layers = [LayerIndex(layer, artwork, stamps) for layer in artwork.layers]
        self.problems = [line for index in layers for line in index.problems]
        self.complete = not any(index.problems and index.layer.has_terrain for index in layers)
        # The chunks can hold only one unbroken run of layers that scroll with the level: the last.
        flat = [index.layer.parallax == NO_PARALLAX for index in layers]
        end = max((n + 1 for n in range(len(flat)) if flat[n]), default=len(flat))
        start = max((n + 1 for n in range(end) if not flat[n]), default=0)
        self.behind, self.still, self.over = layers[:start], layers[start:end], layers[end:]
        self.is_animated = any(index.is_animated for index in self.still)
        self.in_holes = lru_cache(KEPT_SQUARES)(partial(_in_holes, self.still))

        self.lifts: dict[Point, tuple[Surface, Point]] = {}
        scale = TILE / artwork.cell[0], TILE / artwork.cell[1]
        for place, picture in artwork.lifts.items():
            if isinstance(stamp := stamps.make(picture, WHITE, scale), Stamp):
                self.lifts[place] = straight_alpha(stamp.frames[0]), (stamp.x, stamp.y)

    def shows(self, kind: Kind) -> bool:
        return self.complete and kind.name not in self._unpictured


_PAINTERS = WeakKeyDictionary[Artwork, _MapPainter]()  # shared by split screens, and over reloads


def _holes(layers: Sequence[LayerIndex], window: Rect) -> list[Rect]:
    """The cells in a window that an animated picture reaches."""
    around = window.inflate(2 * TILE, 2 * TILE)
    cells = {
        cell
        for index in layers
        if index.is_animated
        for stamp, x, y, _ in index.within(around)
        if stamp.ends
        for cell in squares(stamp.frames[0].get_rect(topleft=(x, y)).clip(around), TILE)
    }
    return [hole for cell in cells if (hole := Rect(cell, (TILE, TILE))).clip(window)]


def _in_holes(layers: Sequence[LayerIndex], left: int, top: int) -> list[Placed]:
    """The parts of the layers' pictures that lie in the holes of one square, back to front."""
    square = Rect(left, top, STRIDE, STRIDE)
    holes, parts = _holes(layers, square), list[Placed]()
    for index in layers if holes else ():
        for stamp, x, y, _ in index.within(square):
            box = stamp.frames[0].get_rect(topleft=(x, y))
            for part in (box.clip(holes[n]) for n in box.collidelistall(holes)):
                parts.append((stamp, part.x, part.y, part.move(-x, -y)))
    return parts


def _draw_parallax(
    surface: Surface, layers: list[LayerIndex], window: Rect, centre: Point, clock: float
) -> None:
    for index in layers:
        scrolled = window.move(index.scroll(centre))
        _draw(surface, index.near(scrolled), scrolled, clock)


def _draw(surface: Surface, placed: Iterable[Placed], window: Rect, clock: float) -> None:
    left, top, blit = window.x, window.y, surface.blit
    for stamp, x, y, part in placed:
        blit(stamp.at(clock), (x - left, y - top), part, BLEND_PREMULTIPLIED)
