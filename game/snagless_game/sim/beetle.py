"""The one enemy. It walks to a wall or a ledge and turns round."""

import pymunk
from pymunk import Vec2d

from snagless_game.controls import TICK
from snagless_game.sim.grid import standing_at
from snagless_game.sim.roles import FLOORS, OBSTACLES
from snagless_game.tiles import Point

WALK_SPEED = 26.0  # px/s
FALL_SPEED = 180.0


class Beetle:
    width, height = 12, 8

    def __init__(self, place: Point) -> None:
        self.position = self.previous = Vec2d(*standing_at(place, self.height))
        self.facing = -1

    def step(self, space: pymunk.Space) -> None:
        self.previous = here = self.position
        down = (0, self.height / 2 + FALL_SPEED * TICK)
        floor = space.segment_query_first(here, here + down, 0, FLOORS)
        if not floor:
            self.position = here + (0, FALL_SPEED * TICK)
            return
        nose = here + (self.facing * self.width / 2, 0)
        blocked = space.segment_query_first(here, nose, 0, OBSTACLES)
        if blocked or not space.segment_query_first(nose, nose + down, 0, FLOORS):
            self.facing = -self.facing
        x = here.x + self.facing * WALK_SPEED * TICK
        self.position = Vec2d(x, floor.point.y - self.height / 2 if floor.alpha else here.y)

    def touches(self, centre: Vec2d, half_width: float, half_height: float) -> bool:
        dx, dy = centre - self.position
        # A pixel short on each side: a near miss should be a miss.
        return abs(dx) < half_width + self.width / 2 - 2 and abs(dy) < half_height + self.height / 2
