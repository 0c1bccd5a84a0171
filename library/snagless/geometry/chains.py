"""An outline as segments that have a thickness, and yet stay inside the solid.

An engine's segment is a capsule: a line with a radius. Drawn on the outline it would stand proud
of the tiles, so its line is moved in by the radius. Its ends then stop short of an outside corner
and run on past an inside one, where they meet the next segment's.
"""

import numpy as np

from snagless.geometry.masks import Floats, Integers

# Tiles. Ghost vertices work only while a mover has sunk less than the radius, so it must exceed one
# step of a fast fall. It also rounds off ledges, so it is no larger than that needs.
RADIUS = 3 / 16


def edges(corners: Floats | Integers, following: Integers) -> Floats:
    """A row for the edge from each corner to the following one.

    It holds the edge's box, its direction, the turn at each end (1 at an outside corner, -1 at
    an inside one) and its capsule's radius.
    """
    start, end = corners, corners[following]
    along = np.sign(end - start)
    last_turn = along[:, 0] * along[following, 1] - along[:, 1] * along[following, 0]
    first_turn = np.empty_like(last_turn)
    first_turn[following] = last_turn
    box = np.minimum(start, end), np.maximum(start, end)
    return np.column_stack([*box, along, first_turn, last_turn, np.full(len(start), RADIUS)])


def ends(rows: Floats) -> tuple[Floats, Floats]:
    """Where each of these edges starts and ends."""
    low, high, forward = rows[:, :2], rows[:, 2:4], rows[:, 4:6] > 0
    return np.where(forward, low, high), np.where(forward, high, low)


def capsules(rows: Floats, inset: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """For each edge: a ghost vertex, the two ends of its capsule's line, and a ghost vertex."""
    start, end = ends(rows)
    along, first_turn, last_turn = rows[:, 4:6], rows[:, 6:7], rows[:, 7:8]
    inward = along[:, ::-1] * (-1, 1)
    start = start + (inward + along * first_turn) * inset
    end = end + (inward - along * last_turn) * inset
    # At an inside corner, a ghost vertex makes the engine drop real contacts with a sunk polygon.
    return start + inward * first_turn.clip(0), start, end, end + inward * last_turn.clip(0)
