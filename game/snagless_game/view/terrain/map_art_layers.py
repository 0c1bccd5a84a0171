"""Finds which pictures of one layer of a map's art show in a window."""

import math

import numpy as np
import pygame
from numpy.typing import NDArray

from snagless_game.artwork import ArtLayer, Artwork
from snagless_game.tiles import TILE, Integers, Point
from snagless_game.view.areas import in_strides
from snagless_game.view.terrain.map_art_stamps import Stamp, Stamps

Placed = tuple[Stamp, int, int, pygame.Rect | None]  # its corner, and its part if not all of it

SMALLEST_REPEAT = 4  # px; an image repeated more finely would take too many blits


class LayerIndex:
    """Positions are in px from the top left corner of the layer's own map."""

    def __init__(self, layer: ArtLayer, artwork: Artwork, stamps: Stamps) -> None:
        self.layer = layer
        to_px = np.divide(TILE, artwork.cell)
        scale = to_px * layer.scale
        key = layer.tint, tuple(scale.tolist())
        made = [picture and stamps.make(picture, *key) for picture in layer.pictures]
        self.problems = [stamp for stamp in made if isinstance(stamp, str)]
        self._stamps = {i: stamp for i, stamp in enumerate(made) if isinstance(stamp, Stamp)}
        self.is_animated = any(stamp.ends for stamp in self._stamps.values())
        self._corners, self._sizes = np.zeros((len(made), 2)), np.zeros((len(made), 2), np.intp)
        for index, stamp in self._stamps.items():
            self._corners[index] = stamp.x, stamp.y
            self._sizes[index] = stamp.frames[0].get_size()
        self._offset = scale * layer.offset - to_px * artwork.origin
        self._parallax_origin = (
            to_px * np.subtract(layer.parallax_origin, artwork.origin)
        ).tolist()
        self._step = scale * layer.cell
        self._placed = layer.places[:, 2].astype(np.intp)
        self._starts = self._corners_at(layer.places[:, :2] * scale, self._placed)
        self._ends = self._starts + self._sizes[self._placed]
        self._near: tuple[object, list[Placed]] = None, []

    def scroll(self, centre: Point) -> tuple[int, int]:
        """How far parallax moves the window on the layer, with the view centred there."""
        axes = zip(centre, self._parallax_origin, self.layer.parallax, strict=True)
        x, y = (round((at - rest) * (factor - 1)) for at, rest, factor in axes)
        return (x, y) if max(abs(x), abs(y)) < 2**28 else (0, 0)  # beyond that, a Rect overflows

    def near(self, window: pygame.Rect) -> list[Placed]:
        """Like `within`, for a window that is asked about in every frame."""
        if self._near[0] != (area := in_strides(window)):
            self._near = area, self.within(pygame.Rect(area))
        return self._near[1]

    def within(self, window: pygame.Rect) -> list[Placed]:
        """The pictures that show in a window, back to front, and perhaps a few just outside it."""
        if self.layer.grid is not None:
            indices, starts = self._on_grid(self.layer.grid, window)
        elif any(self.layer.repeat):
            indices, starts = self._repeated(window)
        else:
            (left, top), (right, bottom) = self._starts.T, self._ends.T
            near = (right > window.left) & (left < window.right)
            near &= (bottom > window.top) & (top < window.bottom)
            indices, starts = self._placed[near], self._starts[near]
        shown = self._sizes[indices, 0] > 0
        found = zip(indices[shown].tolist(), starts[shown].tolist(), strict=True)
        return [(self._stamps[index], x, y, None) for index, (x, y) in found]

    def _corners_at(self, places: NDArray[np.number], indices: Integers) -> Integers:
        corners = places + self._offset + self._corners[indices]
        return np.asarray(np.floor(corners + 0.5), np.intp)

    def _on_grid(self, grid: NDArray[np.uint16], window: pygame.Rect) -> tuple[Integers, Integers]:
        """Cells some way outside the window count too, if pictures reach that far from theirs."""
        reach = (self._corners + self._sizes).max(axis=0)
        first = (window.topleft - self._offset - reach) / self._step
        last = (window.bottomright - self._offset - self._corners.min(axis=0)) / self._step
        columns, rows = (
            np.arange(max(math.floor(low), 0), min(math.ceil(high), count))[::order]
            for low, high, count, order in zip(
                first, last, grid.shape[::-1], self.layer.order, strict=True
            )
        )
        cells = _pairs(columns, rows)
        indices = grid[cells[:, 1], cells[:, 0]].astype(np.intp)
        return indices, self._corners_at(cells * self._step, indices)

    def _repeated(self, window: pygame.Rect) -> tuple[Integers, Integers]:
        periods = np.maximum(self._sizes[0], SMALLEST_REPEAT)
        edges = window.topleft, window.bottomright
        axes = zip(self._starts[0], periods, *edges, self.layer.repeat, strict=True)
        xs, ys = (
            np.arange(low - (low - start) % period, high, period) if repeats else np.array([start])
            for start, period, low, high, repeats in axes
        )
        return np.zeros(len(xs) * len(ys), np.intp), _pairs(xs, ys)


def _pairs(xs: Integers, ys: Integers) -> Integers:
    """Every x with every y, row by row."""
    return np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
