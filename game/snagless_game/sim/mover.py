"""What the player and crates share. Each is a mover: an upright body that can be guarded."""

import pymunk
from pymunk import Vec2d

from snagless import Guard
from snagless_game.tiles import Point

FLOOR_TILT = -0.6  # a normal whose y is below this belongs to a floor; 45 degrees gives -0.71


class Mover:
    width: float
    height: float
    body: pymunk.Body
    shape: pymunk.Shape
    guard: Guard | None = None

    @property
    def position(self) -> Vec2d:
        return self.body.position

    @property
    def velocity(self) -> Vec2d:
        return self.body.velocity

    @property
    def feet(self) -> float:
        return self.body.position.y + self.height / 2

    @property
    def sunk(self) -> Vec2d:
        """How far the solver has let it sink into a wall and a floor. It is drawn that far out."""
        across, down = [0.0], [0.0]

        def note(arbiter: pymunk.Arbiter) -> None:
            touch = arbiter.contact_point_set
            normal, depth = -touch.normal, max(-point.distance for point in touch.points)
            if normal.y < FLOOR_TILT:
                down.append(depth / -normal.y)
            else:
                across.append(normal.x * -depth)

        self.body.each_arbiter(note)
        return Vec2d(max(across, key=abs), max(down))

    def teleport(self, position: Point, velocity: Point = (0, 0)) -> None:
        self.body.position, self.body.velocity = position, velocity
