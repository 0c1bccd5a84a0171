"""Cutting a polygon into convex pieces, which is all that a physics engine can collide with.

Clip ears (corners whose triangle holds no other corner) until only triangles are left. Then rub
out every cut whose two sides still make a convex piece together: Hertel and Mehlhorn's method.
Cuts run from corner to corner, so none ends in the middle of a flat face.
"""

from collections import deque
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from snagless.geometry.masks import Floats
from snagless.geometry.pieces import Corners

FLAT = 1e-9  # a turn smaller than this is float noise on a straight line


def cross(a: Floats, b: Floats) -> Floats:
    """Return the 2-D cross product, which is positive where b turns right from a, with y down."""
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


@lru_cache(maxsize=1024)
def convex_parts(points: Corners) -> tuple[Corners, ...]:
    """Return `convex_pieces` as tuples, cached because a map repeats a few polygons."""
    return tuple(tuple(map(tuple, piece.tolist())) for piece in convex_pieces(points))


def convex_pieces(points: ArrayLike) -> list[Floats]:
    """Return convex polygons that cover this one, or none if it is flat or crosses itself."""
    ring = _corners_only(np.array(points, float).reshape(-1, 2))
    if len(ring) < 3 or _crosses_itself(ring):
        return []
    if cross(ring - ring[0], np.roll(ring, -1, axis=0) - ring[0]).sum() < 0:
        ring = ring[::-1]
    if _laps(ring) != 1:  # it crosses itself at one of its corners
        return []
    if (_turns(ring) > 0).all():
        return [ring]
    return [_corners_only(ring[piece]) for piece in _rejoined(ring, _triangles(ring))]


def _turns(ring: Floats) -> Floats:
    return cross(ring - np.roll(ring, 1, axis=0), np.roll(ring, -1, axis=0) - ring)


def _laps(ring: Floats) -> int:
    """Return how many full turns one makes in walking round a ring."""
    steps = np.roll(ring, -1, axis=0) - ring
    angles = np.arctan2(_turns(ring), (np.roll(steps, 1, axis=0) * steps).sum(axis=1))
    return round(float(angles.sum()) / (2 * np.pi))


def _corners_only(ring: Floats) -> Floats:
    """Drop repeated points, points along a straight line, and spurs that go out and back."""
    while True:
        ring = ring[(ring != np.roll(ring, 1, axis=0)).any(axis=1)]
        turning = abs(_turns(ring)) > FLAT
        if turning.all():
            return np.asarray(ring)
        ring = ring[turning]


def _crosses_itself(ring: Floats) -> bool:
    ends = np.roll(ring, -1, axis=0)
    steps = ends - ring
    for start, end, step in zip(ring, ends, steps, strict=True):
        astride = cross(step, ring - start) * cross(step, ends - start) < -FLAT
        if (astride & (cross(steps, start - ring) * cross(steps, end - ring) < -FLAT)).any():
            return True
    return False


def _triangles(ring: Floats) -> list[list[int]]:
    """Clip ears, and return their corners' indices. A ring that touches itself may give none."""
    remaining = deque(range(len(ring)))
    uncut = np.ones(len(ring), bool)
    triangles = []
    misses = 0
    while len(remaining) > 2:
        ear = [remaining[-1], remaining[0], remaining[1]]
        a, b, c = ring[ear]
        turn = cross(b - a, c - b)
        if abs(turn) <= FLAT or (turn > 0 and not _holds_any(ring[ear], ring[uncut])):
            uncut[remaining.popleft()] = False
            if turn > FLAT:
                triangles.append(ear)
            misses = 0
        elif (misses := misses + 1) > len(remaining):
            return []
        remaining.rotate(-1)
    return triangles


def _holds_any(triangle: Floats, points: Floats) -> bool:
    """Return True if a point other than the triangle's own corners is in it or on its edge."""
    for start, end in zip(triangle, triangle[[1, 2, 0]], strict=True):
        points = points[cross(end - start, points - start) >= -FLAT]
    return bool((points[:, None] != triangle).any(axis=2).all(axis=1).any())


def _rejoined(ring: Floats, triangles: list[list[int]]) -> list[list[int]]:
    """Join each ear to the earlier pieces on its two outer sides, where that stays convex."""
    pieces: dict[tuple[int, int], list[int]] = {}  # by the cut that each still has open
    done = []
    for a, b, c in triangles:
        piece = [a]
        for start, end, rest in (a, b, [c]), (b, c, []):
            neighbour = pieces.pop((start, end), [start, end])
            if (_turns(ring[piece + neighbour[1:] + rest]) >= -FLAT).all():
                piece += neighbour[1:]
            else:
                done.append(neighbour)
                piece.append(end)
        pieces[a, c] = piece
    return done + list(pieces.values())
