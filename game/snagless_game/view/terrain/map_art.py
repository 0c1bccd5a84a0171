"""Draws a map in the art of the editor that made it, at TILE pixels to the cell."""

import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from snagless_game.artwork import WHITE, ArtLayer, Artwork, Flips, Picture, Rgba
from snagless_game.formats.source import exists
from snagless_game.tiles import TILE, Kind

Whole = NDArray[np.int64]

MAX_PIXELS = 64 * 2**20  # over all of a map's pictures once scaled: 256 MB
SMALLEST_REPEAT = 4  # pixels; an image repeated more finely would take too many blits


class Stamp(NamedTuple):
    """A picture ready to blit, with premultiplied alpha, and its corner from its place."""

    surface: pygame.Surface
    x: float
    y: float


class ArtworkPainter:
    def __init__(self, artwork: Artwork) -> None:
        self.artwork = artwork
        studio = _Studio((TILE / artwork.cell[0], TILE / artwork.cell[1]))
        self._layers = [_LayerPainter(layer, artwork, studio) for layer in artwork.layers]
        problems = list(dict.fromkeys(studio.problems))
        more = f" (and {len(problems) - 1} more like it)" if len(problems) > 1 else ""
        self.notices = [f"{first}{more}, so our tiles stand in" for first in problems[:1]]
        self.complete = not problems

    def stands_in(self, kind: Kind) -> bool:
        """Whether the view must draw its own tiles for terrain of this kind."""
        return not self.complete or kind.name in self.artwork.unpictured

    def paint(self, surface: pygame.Surface, left: int, top: int) -> None:
        """Draw the window of the level that starts at that pixel and is the surface's size."""
        if background := self.artwork.background:
            surface.fill(_bytes(background, premultiplied=True))
        window = surface.get_rect(topleft=(left, top))
        for layer in self._layers:
            blits = [
                (image, (x - left, y - top), None, pygame.BLEND_PREMULTIPLIED)
                for image, x, y in layer.visible(window)
            ]
            surface.blits(blits, False)  # type: ignore[arg-type]


class _Studio:
    """Loads each image once, and makes each picture once."""

    def __init__(self, scale: tuple[float, float]) -> None:
        self.scale = scale
        self.problems: list[str] = []
        self.stamp, self._image = cache(self._make), cache(_load)
        self._pixels = 0

    def _make(self, picture: Picture, tint: Rgba) -> Stamp | None:
        if not (image := self._image(picture.image, picture.see_through)):
            trouble = "cannot be read as an image" if exists(picture.image) else "is missing"
            self.problems.append(f"{picture.image.name} {trouble}")
            return None
        area = _area(picture, image)
        if not area:
            self.problems.append(f"{picture.image.name} lacks a tile that the map uses")
            return None
        surface, (width, height) = image.subsurface(area), picture.size or area.size
        flips = picture.flips
        if flips & Flips.DIAGONAL:
            surface = pygame.transform.flip(pygame.transform.rotate(surface, -90), True, False)
            width, height = height, width
        surface = pygame.transform.flip(surface, Flips.HORIZONTAL in flips, Flips.VERTICAL in flips)

        width, height = width * self.scale[0], height * self.scale[1]
        size = max(round(width), 1), max(round(height), 1)
        pixels = (sum(size) ** 2 // 2) if picture.rotation else math.prod(size)
        if self._pixels + pixels > MAX_PIXELS:
            self.problems.append(f"{picture.image.name} is drawn too large")
            return None
        self._pixels += pixels
        shrinks = size[0] < surface.get_width() or size[1] < surface.get_height()
        resize = pygame.transform.smoothscale if shrinks else pygame.transform.scale
        surface = resize(surface, size)
        if (tint := (*tint[:3], tint[3] * picture.opacity)) != WHITE:
            surface.fill(_bytes(tint, premultiplied=True), special_flags=pygame.BLEND_RGBA_MULT)

        centre = pygame.Vector2(
            picture.offset[0] * self.scale[0] + (0.5 - picture.pivot[0]) * width,
            picture.offset[1] * self.scale[1] + (0.5 - picture.pivot[1]) * height,
        )
        if degrees := picture.rotation % 360:
            surface, centre = pygame.transform.rotate(surface, -degrees), centre.rotate(degrees)
        return Stamp(surface, *(centre - pygame.Vector2(surface.get_size()) / 2))


def _load(path: Path, see_through: Rgba | None) -> pygame.Surface | None:
    try:
        loaded = pygame.image.load(path)
    except (pygame.error, OSError):
        return None
    pixels = bytearray(pygame.image.tobytes(loaded, "RGBA"))  # `convert_alpha` needs a window
    rgba = np.frombuffer(pixels, np.uint8).reshape(-1, 4)
    if see_through:
        rgba[(rgba[:, :3] == _bytes(see_through)[:3]).all(axis=1)] = 0
    rgba[:, [0, 2]] = rgba[:, [2, 0]]  # the order that pygame blits fastest
    return pygame.image.frombuffer(pixels, loaded.get_size(), "BGRA").premul_alpha()


def _area(picture: Picture, image: pygame.Surface) -> pygame.Rect:
    """The picture's part of the image; empty if it lies outside."""
    if picture.area is None:
        return image.get_rect()
    x, y, width, height = picture.area
    across, down = width + picture.spacing, height + picture.spacing
    if picture.index and across:
        columns = max((image.get_width() - x + picture.spacing) // across, 1)
        row, column = divmod(picture.index, columns)
        x, y = x + column * across, min(y + row * down, image.get_height())
    return pygame.Rect(x, y, max(width, 0), max(height, 0)).clip(image.get_rect())


def _bytes(colour: Rgba, premultiplied: bool = False) -> tuple[int, ...]:
    *rgb, alpha = colour
    shares = (*(channel * alpha for channel in rgb), alpha) if premultiplied else colour
    return tuple(round(share * 255) for share in shares)


class _LayerPainter:
    """Finds what of one layer shows in a window."""

    def __init__(self, layer: ArtLayer, artwork: Artwork, studio: _Studio) -> None:
        self.layer = layer
        stamps = [picture and studio.stamp(picture, layer.tint) for picture in layer.pictures]
        self.surfaces = [stamp and stamp.surface for stamp in stamps]
        self.corners = np.array([stamp[1:] if stamp else (0, 0) for stamp in stamps])
        self.sizes = np.array([stamp.surface.get_size() if stamp else (0, 0) for stamp in stamps])
        self.shown = self.sizes[:, 0] > 0
        self.offset = np.subtract(layer.offset, artwork.origin) * studio.scale
        self.step = np.multiply(layer.cell, studio.scale)
        places = np.array(layer.places, float).reshape(-1, 3)
        self.placed = places[:, 2].astype(int)
        self.starts = self._starts(places[:, :2] * studio.scale, self.placed)
        self.ends = self.starts + self.sizes[self.placed]

    def visible(self, window: pygame.Rect) -> Iterator[tuple[pygame.Surface | None, int, int]]:
        """Surfaces and their corners in level pixels, back to front."""
        if self.layer.grid is not None:
            indices, starts = self._on_grid(self.layer.grid, window)
        elif any(self.layer.repeat):
            indices, starts = self._repeated(window)
        else:
            (left, top), (right, bottom) = self.starts.T, self.ends.T
            near = (right > window.left) & (left < window.right)
            near &= (bottom > window.top) & (top < window.bottom)
            indices, starts = self.placed[near], self.starts[near]
        shown = self.shown[indices]
        for index, (x, y) in zip(indices[shown].tolist(), starts[shown].tolist(), strict=True):
            yield self.surfaces[index], x, y

    def _starts(self, places: NDArray[np.number], indices: Whole) -> Whole:
        corners = places + self.offset + self.corners[indices]
        return np.asarray(np.floor(corners + 0.5), np.int64)

    def _on_grid(self, grid: NDArray[np.uint16], window: pygame.Rect) -> tuple[Whole, Whole]:
        """Cells some way outside the window count too, if pictures reach that far from theirs."""
        first = (window.topleft - self.offset - (self.corners + self.sizes).max(axis=0)) / self.step
        last = (window.bottomright - self.offset - self.corners.min(axis=0)) / self.step
        columns, rows = (
            np.arange(max(math.floor(low), 0), min(math.ceil(high), count))[::order]
            for low, high, count, order in zip(
                first, last, grid.shape[::-1], self.layer.order, strict=True
            )
        )
        cells = _pairs(columns, rows)
        indices = grid[cells[:, 1], cells[:, 0]].astype(np.int64)
        return indices, self._starts(cells * self.step, indices)

    def _repeated(self, window: pygame.Rect) -> tuple[Whole, Whole]:
        periods = np.maximum(self.sizes[0], SMALLEST_REPEAT)
        edges = window.topleft, window.bottomright
        axes = zip(self.starts[0], periods, *edges, self.layer.repeat, strict=True)
        xs, ys = (
            np.arange(low - (low - start) % period, high, period) if repeats else np.array([start])
            for start, period, low, high, repeats in axes
        )
        return np.zeros(len(xs) * len(ys), np.int64), _pairs(xs, ys)


def _pairs(xs: Whole, ys: Whole) -> Whole:
    """Every x with every y, row by row."""
    return np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
