"""What each light can see, worked out for all lights in one numpy batch.

Each light casts a fan of rays. An edge that faces it covers a run of those rays, and each ray
keeps the nearest edge that covers it. The rays' ends are the corners of the lit polygon.

Rays store nearness, which is 1 / distance. Along a straight edge, nearness is a sinusoid of the
ray's angle. So it takes no division to compute, and a ray that breaks the pattern marks a corner.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from snagless_game.view.light.lights import TEXEL, Light

# Rows x0, y0, x1, y1 in px, then 1 for a one-way edge; a column for each edge. An edge runs
# clockwise on screen round its solid, and blocks only the light that is outside it.
Edges = NDArray[np.float32]

RAYS = 256  # a power of two; a texel apart at 80 px, beyond which most lights have faded
RAY_ANGLE = 2 * np.pi / RAYS
STRAIGHT = 1e-3  # a smaller relative bend in nearness is rounding, not a corner
GRAZING = 0.01  # px; a light this close to an edge's line sees it end on

# Half a step off the axes and diagonals, so that no ray runs along a row of tile corners.
_ANGLES = (np.arange(RAYS) + 0.5) * RAY_ANGLE
_COS, _SIN = np.cos(_ANGLES).astype(np.float32), np.sin(_ANGLES).astype(np.float32)
_UNIT_SQUARE = np.maximum(abs(_COS), abs(_SIN))


def lit_polygons(lights: Sequence[Light], edges: Edges) -> Iterator[list[tuple[int, int]]]:
    """For each light, the outline of all that it shines on, in the texels of its sprite."""
    x, y, radius, cone = np.array(
        [(*light.position, light.radius, light.cone) for light in lights], np.float32
    ).T
    nearness = _cast(x, y, radius, cone, edges)

    wrapped = np.concatenate([nearness[:, -1:], nearness, nearness[:, :1]], axis=1)
    beside = wrapped[:, :-2] + wrapped[:, 2:]
    bend = abs(beside / nearness - np.float32(2 * np.cos(RAY_ANGLE)))
    light, ray = np.divmod(np.flatnonzero(bend > STRAIGHT), RAYS)
    distance = 1 / nearness[light, ray]
    corners = []
    for centre, direction in ((x, _COS), (y, _SIN)):
        in_sprite = centre % TEXEL / TEXEL + radius // TEXEL
        # Faces lie on whole and half texels, so round a little off both.
        texels = in_sprite[light] + distance * direction[ray] / TEXEL + 0.25
        corners.append(texels.astype(np.int32).tolist())
    xs, ys = corners
    # One at a time: thousands of points alive at once would set off the garbage collector.
    for start, end in pairwise(np.searchsorted(light, np.arange(len(lights) + 1)).tolist()):
        yield list(zip(xs[start:end], ys[start:end], strict=True))


def _cast(
    x: np.ndarray, y: np.ndarray, radius: np.ndarray, cone: np.ndarray, edges: Edges
) -> NDArray[np.float32]:
    """For each light and ray, the nearness of the first edge, or else of the sprite's border."""
    light, edge = _within_reach(x, y, radius, edges)
    x, y, ends = x.take(light), y.take(light), edges.take(edge, axis=1)
    ends[:4] -= (x, y, x, y)
    x0, y0, x1, y1, one_way = ends
    area = x1 * y0 - x0 * y1
    blocks = (area > GRAZING * np.hypot(x1 - x0, y1 - y0)) & (one_way <= cone[light])
    light, area, ends = light[blocks], area[blocks], ends.compress(blocks, axis=1)
    x0, y0, x1, y1, _ = ends

    # Edges that share a corner round it to the same ray, so none slips between them.
    last, first = _next_ray(ends[0:4:2], ends[1:4:2])
    count = (last - first) % RAYS
    ray = (first - count.cumsum() + count).repeat(count)
    ray += np.arange(len(ray), dtype=np.int32)
    ray &= RAYS - 1
    hits = ((y0 - y1) / area).repeat(count) * _COS.take(ray)
    hits += ((x1 - x0) / area).repeat(count) * _SIN.take(ray)

    nearness: NDArray[np.float32] = _UNIT_SQUARE / radius[:, None]
    ray += (light * RAYS).astype(np.int32).repeat(count)
    np.maximum.at(nearness.reshape(-1), ray, hits)
    return nearness


def _within_reach(
    x: np.ndarray, y: np.ndarray, radius: np.ndarray, edges: Edges
) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of a light and an edge that enters its square, as two arrays of indices."""
    x0, y0, x1, y1, _ = edges
    near = np.ones((len(x), len(x0)), bool)
    for centre, start, end in ((x, x0, x1), (y, y0, y1)):
        near &= np.minimum(start, end) < (centre + radius)[:, None]
        near &= np.maximum(start, end) > (centre - radius)[:, None]
    return np.divmod(np.flatnonzero(near), len(x0))


def _next_ray(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The first ray clockwise from each direction."""
    rays: np.ndarray = np.ceil(np.arctan2(y, x) / RAY_ANGLE - 0.5).astype(np.intp) % RAYS
    return rays
