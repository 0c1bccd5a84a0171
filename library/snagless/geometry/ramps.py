"""Joining 45-degree slopes into ramps.

A long polygon laid over a flight of slopes is not enough: the ground under it is a staircase
whose corners still reach the surface, and each is a seam. So a ramp is one right triangle that
takes over the ground beneath it, down to its foot. Where that ground is missing, a new triangle
starts, so that a ramp never fills a cell that is empty.
"""

import numpy as np

from snagless.geometry.masks import Integers, Mask, all_solid, paint, summed_areas


def ramps(slopes: Mask, rise: int, ground: Mask) -> tuple[Integers, Mask]:
    """The box round each triangle, and the ground cells that the triangles took over.

    Slopes climb to the right if `rise` is 1, to the left if -1. All flights are climbed together.
    """
    padded = np.pad(slopes, 1)
    table = summed_areas(ground)
    y, x = np.nonzero(slopes & ~np.roll(padded, (-1, rise), axis=(0, 1))[1:-1, 1:-1])
    size = np.ones_like(x)
    triangles, pillars = [np.empty((0, 4), np.intp)], [np.empty((0, 4), np.intp)]
    while len(x):
        goes_on = padded[y, x + rise + 1]
        pillar = np.column_stack([x + rise, y, x + rise + 1, y + size])
        grows = goes_on & all_solid(table, *pillar.T)
        left = x + 1 - size if rise > 0 else x
        triangles.append(np.column_stack([left, y, left + size, y + size])[~grows])
        pillars.append(pillar[grows])
        x, y, size = x[goes_on] + rise, y[goes_on] - 1, np.where(grows, size + 1, 1)[goes_on]
    return np.concatenate(triangles), paint(slopes.shape, np.concatenate(pillars))
