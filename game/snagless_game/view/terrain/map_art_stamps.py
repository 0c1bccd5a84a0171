"""Turns the Pictures of another editor's map into surfaces."""

import math
from bisect import bisect
from dataclasses import replace
from functools import cache, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pygame

from snagless_game.artwork import WHITE, Flips, Pair, Picture, Rgba
from snagless_game.formats.source import exists
from snagless_game.limits import MAX_PIXELS
from snagless_game.view.surfaces import decode


class Stamp(NamedTuple):
    """A picture that is ready to blit. `x` and `y` lead from its place in the map to its corner."""

    frames: tuple[pygame.Surface, ...]  # with premultiplied alpha
    x: float
    y: float
    ends: tuple[float, ...] = ()  # of an animation, the second at which each frame ends

    def at(self, clock: float) -> pygame.Surface:
        return self.frames[bisect(self.ends, clock % self.ends[-1]) if self.ends else 0]


class Stamps:
    """Loads each image once, and makes each picture once."""

    def __init__(self) -> None:
        self._made: dict[tuple[Picture, Rgba, Pair], Stamp | str] = {}
        self._image, self._pixels = cache(_load), 0

    def make(self, picture: Picture, tint: Rgba, scale: Pair) -> Stamp | str:
        """The picture as a stamp or, if it cannot be made, a sentence that says why."""
        if not (made := self._made.get(key := (picture, tint, scale))):
            made = self._made[key] = self._animated(*key) if picture.frames else self._still(*key)
        return made

    def _animated(self, picture: Picture, tint: Rgba, scale: Pair) -> Stamp | str:
        stamps = []
        for image, area, index, _ in picture.frames:
            frame = replace(picture, image=image, area=area, index=index, frames=())
            if isinstance(stamp := self.make(frame, tint, scale), str):
                return self.make(replace(picture, frames=()), tint, scale)
            stamps.append(stamp)
        ends = tuple(accumulate(frame.seconds for frame in picture.frames))
        return stamps[0]._replace(frames=tuple(stamp.frames[0] for stamp in stamps), ends=ends)

    def _still(self, picture: Picture, tint: Rgba, scale: Pair) -> Stamp | str:
        if not (image := self._image(picture.image, picture.see_through, picture.embedded)):
            trouble = "cannot be read as an image" if exists(picture.image) else "is missing"
            return f"{picture.image.name} {trouble}"
        if not (area := _area(picture, image)):
            return f"{picture.image.name} lacks a tile that the map uses"
        flips, own_size = picture.flips, picture.size or area.size
        width, height = own_size[::-1] if flips & Flips.DIAGONAL else own_size
        width, height = width * scale[0], height * scale[1]
        size = max(round(width), 1), max(round(height), 1)
        pixels = (sum(size) ** 2 // 2) if picture.rotation else math.prod(size)
        if self._pixels + max(pixels, math.prod(own_size) if picture.borders else 0) > MAX_PIXELS:
            return f"{picture.image.name} is drawn too large"
        self._pixels += pixels

        surface = image.subsurface(area)
        if picture.borders:
            surface = _nine_sliced(surface, picture.borders, own_size)
        if flips & Flips.DIAGONAL:
            surface = pygame.transform.flip(pygame.transform.rotate(surface, -90), True, False)
        surface = pygame.transform.flip(surface, Flips.HORIZONTAL in flips, Flips.VERTICAL in flips)
        shrinks = size[0] < surface.get_width() or size[1] < surface.get_height()
        resize = pygame.transform.smoothscale if shrinks else pygame.transform.scale
        surface = resize(surface, size)
        if (tint := (*tint[:3], tint[3] * picture.opacity)) != WHITE:
            surface.fill(premultiplied(tint), special_flags=pygame.BLEND_RGBA_MULT)

        centre = pygame.Vector2(
            picture.offset[0] * scale[0] + (0.5 - picture.pivot[0]) * width,
            picture.offset[1] * scale[1] + (0.5 - picture.pivot[1]) * height,
        )
        if degrees := picture.rotation % 360:
            surface, centre = pygame.transform.rotate(surface, -degrees), centre.rotate(degrees)
        x, y = centre - pygame.Vector2(surface.get_size()) / 2
        return Stamp((surface,), x, y)


def premultiplied(colour: Rgba) -> tuple[int, ...]:
    *rgb, alpha = colour
    return (*(round(channel * alpha * 255) for channel in rgb), round(alpha * 255))


def straight_alpha(surface: pygame.Surface) -> pygame.Surface:
    """A copy of a stamp's surface for an ordinary blit."""
    copy = surface.copy()
    rgb, alpha = pygame.surfarray.pixels3d(copy), pygame.surfarray.array_alpha(copy)
    rgb[...] = (rgb * 255.0 / alpha.clip(1)[..., None]).clip(0, 255)
    return copy


@lru_cache(maxsize=512)
def thumbnail(picture: Picture, side: int) -> pygame.Surface | None:
    """The picture, scaled to fit a square; None if its image cannot be read."""
    image = _recent_image(picture.image, picture.see_through, picture.embedded)
    if not image or not (area := _area(picture, image)):
        return None
    fit = side / max(area.size)
    resize = pygame.transform.smoothscale if fit < 1 else pygame.transform.scale
    size = max(round(area.width * fit), 1), max(round(area.height * fit), 1)
    return straight_alpha(resize(image.subsurface(area), size))


def _load(path: Path, see_through: Rgba | None, embedded: bytes) -> pygame.Surface | None:
    try:
        image = decode(path.read_bytes() if exists(path) else embedded)
    except (pygame.error, OSError):
        return None
    if see_through:
        is_key = pygame.surfarray.pixels3d(image) == premultiplied((*see_through[:3], 1))[:3]
        pygame.surfarray.pixels2d(image)[is_key.all(axis=2)] = 0
    return image.premul_alpha()


_recent_image = lru_cache(maxsize=4)(_load)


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


def _nine_sliced(surface: pygame.Surface, borders: tuple[int, ...], size: Pair) -> pygame.Surface:
    """Grow a picture to a size by repeating what lies inside its four borders."""

    def sources(length: float, own: int, first: int, last: int) -> np.ndarray:
        at = np.arange(max(round(length), 1))
        inner = first + (at - first) % max(own - first - last, 1)
        found = np.select([at < first, at >= len(at) - last], [at, at - len(at) + own], inner)
        return found.clip(0, own - 1)

    top, right, bottom, left = borders
    xs = sources(size[0], surface.get_width(), left, right)
    ys = sources(size[1], surface.get_height(), top, bottom)
    grown = pygame.Surface((len(xs), len(ys)), pygame.SRCALPHA, surface)
    pygame.surfarray.pixels2d(grown)[...] = pygame.surfarray.pixels2d(surface)[np.ix_(xs, ys)]
    return grown
