"""A mask's outline as segments that have a thickness, and yet stay inside the solid.

An engine's segment is a capsule: a line with a radius. Drawn on the outline it would stand proud
of the tiles, so its line is moved in by the radius. Its ends then stop short of an outside corner
and run on past an inside one, where they meet the next segment's. Beside a block too thin or a
step too low for the full radius, a segment takes the largest half, quarter... that fits.
"""

from typing import NamedTuple

import numpy as np

from snagless.geometry.convex import cross
from snagless.geometry.masks import Floats, Integers, all_solid, summed_areas
from snagless.geometry.offgrid import NOISE, Patch
from snagless.geometry.outline import Loops, islands


class Chains(NamedTuple):
    """In each array, a row for each segment."""

    faces: tuple[Floats, Floats]  # its two ends on the outline
    cores: tuple[Floats, Floats, Floats, Floats]  # the ends of its line, between ghost vertices
    radii: Floats
    islands: Integers


def chains(patch: Patch, traced: Loops, radius: float) -> Chains:
    following = traced.following()
    start = patch.in_tiles(traced.corners)
    end = start[following]
    along = np.sign(end - start)
    before, after = np.empty_like(along), along[following]
    before[following] = along
    inward = along[:, ::-1] * (-1, 1)
    start_shift = inward + along * cross(before, along)[:, None]
    end_shift = inward - along * cross(along, after)[:, None]

    table = summed_areas(patch.mask)
    radii = np.minimum(radius, abs(end - start).max(axis=1) / 2)[:, None]
    while True:
        a, b = start + start_shift * radii, end + end_shift * radii
        low, high = np.minimum(a, b) - radii + NOISE / 8, np.maximum(a, b) + radii - NOISE / 8
        left, right = np.searchsorted(patch.xs, (low[:, 0], high[:, 0]))
        top, bottom = np.searchsorted(patch.ys, (low[:, 1], high[:, 1]))
        too_thick = ~all_solid(table, left - 1, top - 1, right, bottom)
        too_thick |= (a == b).all(axis=1)
        too_thick &= radii[:, 0] > NOISE / 4  # far from the origin, floats cannot settle it
        if not too_thick.any():
            break
        radii[too_thick] /= 2
    return Chains(
        faces=(start, end),
        cores=(a - before, a, b, b + after),
        radii=radii[:, 0],
        islands=np.repeat(islands(patch.mask, traced), np.diff(traced.bounds)),
    )
