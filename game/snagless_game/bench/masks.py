"""Seeded masks of any size, for benchmarks: each is hard on merging in its own way."""

import numpy as np

from snagless_game.tiles import Mask

CAVE_FILL = 0.47
CAVE_SMOOTHINGS = 4
PLATFORM_SPACING = (4, 12)  # rows and columns; each plot of this size holds one platform


def cave(size: int, seed: int = 0) -> Mask:
    """Random fill, smoothed: a cell becomes what most of its 3x3 is. Beyond the edge is solid."""
    mask = np.random.default_rng(seed).random((size, size)) < CAVE_FILL
    for _ in range(CAVE_SMOOTHINGS):
        padded = np.pad(mask, 1, constant_values=True).astype(np.uint8)
        threes = padded[:-2] + padded[1:-1] + padded[2:]
        mask = threes[:, :-2] + threes[:, 1:-1] + threes[:, 2:] >= 5
    return mask


def maze(size: int, seed: int = 0) -> Mask:
    """Corridors one tile wide. Each room opens upwards or leftwards, so all are connected."""
    mask = np.ones((size, size), bool)
    y, x = np.mgrid[1 : size - 1 : 2, 1 : size - 1 : 2]
    up = (np.random.default_rng(seed).random(y.shape) < 0.5) & (y > 1) | (x == 1) & (y > 1)
    left = ~up & (x > 1)
    mask[y, x] = mask[y - up, x - left] = False
    return mask


def platforms(size: int, seed: int = 0) -> Mask:
    """Open air over a floor, with short ledges scattered through it."""
    random = np.random.default_rng(seed)
    mask = np.zeros((size, size), bool)
    rows, columns = PLATFORM_SPACING
    for row in range(rows, size - rows + 1, rows):
        for column in range(0, size, columns):
            top, left = row + random.integers(2), column + random.integers(columns // 2)
            mask[top, left : left + random.integers(2, columns // 2 + 1)] = True
    mask[-1:] = True
    return mask


def checkerboard(size: int, seed: int = 0) -> Mask:
    """The worst case: nothing can merge, and every tile touches four others at a corner."""
    mask = np.zeros((size, size), bool)
    mask[::2, 1::2] = mask[1::2, ::2] = True
    return mask


def solid(size: int, seed: int = 0) -> Mask:
    """The best case: everything merges."""
    return np.ones((size, size), bool)


TERRAINS = {each.__name__: each for each in (cave, maze, platforms, checkerboard, solid)}


def mask_of(terrain: str, size: int, cut_from: int = 256) -> Mask:
    """A size of 0 gives one screen, cut from the corner of a larger level."""
    mask = TERRAINS[terrain](size or cut_from, 0)
    return mask if size else mask[:23, :40]
