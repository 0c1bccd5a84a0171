"""The invisible walls round a level, or round the rooms of a world. The bottom stays open."""

import numpy as np
import pymunk
from numpy.typing import NDArray

from snagless_game.level import Level
from snagless_game.tiles import TILE, Box, Point

SKY = 8  # tiles above a room, so that a jump from its top row is not cut short
PIT = 2  # tiles below a room at which a fall ends


class Border:
    """Walls at each room's sides and over its sky, except where another room lies beyond."""

    def __init__(self, level: Level, space: pymunk.Space) -> None:
        self._rooms = [(x.start, y.start, x.stop, y.stop) for y, x in level.areas]
        self._latest = self._rooms[0]  # the room that last held a point, which is tried first
        inside = np.array(self._rooms) + (0, -SKY, 0, SKY)
        self._walls = [
            pymunk.Poly.create_box_bb(space.static_body, pymunk.BB(*(n * TILE for n in part)))
            for left, top, right, bottom in inside.tolist()
            for wall in (
                (left - 1, top, left, bottom),
                (right, top, right + 1, bottom),
                (left - 1, top - 1, right + 1, top),
            )
            for part in _outside(wall, inside)
        ]
        for wall in self._walls:
            wall.is_border, wall.grip = True, 0  # too smooth to slide down or jump off
        space.add(*self._walls)

    def leave(self, space: pymunk.Space) -> None:
        space.remove(*self._walls)

    def holds(self, point: Point, margin: float = 0) -> bool:
        """Return True if a point, in px, is within `margin` tiles of a room or its sky."""
        x, y = point[0] / TILE, point[1] / TILE
        for rooms in [self._latest], self._rooms:
            for room in rooms:
                left, top, right, bottom = room
                if (
                    left - margin <= x <= right + margin
                    and top - SKY - margin < y <= bottom + margin
                ):
                    self._latest = room
                    return True
        return False

    def fell_out(self, point: Point) -> bool:
        return not self.holds(point, PIT)


def is_wall(shape: pymunk.Shape) -> bool:
    return hasattr(shape, "is_border")


def _outside(box: Box, holes: NDArray[np.int_]) -> list[Box]:
    """Return the parts of a box that none of the holes covers."""
    left, top, right, bottom = box
    if left >= right or top >= bottom:
        return []
    holes = holes[((holes[:, :2] < box[2:]) & (holes[:, 2:] > box[:2])).all(axis=1)]
    if not len(holes):
        return [box]
    x0, y0, x1, y1 = holes[0].clip((left, top) * 2, (right, bottom) * 2).tolist()
    parts = (
        (left, top, right, y0),
        (left, y1, right, bottom),
        (left, y0, x0, y1),
        (x1, y0, right, y1),
    )
    return [piece for part in parts for piece in _outside(part, holes[1:])]
