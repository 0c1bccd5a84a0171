"""What the player and crates share: an upright dynamic body that knows what it touches."""

from math import inf
from typing import NamedTuple

import pymunk
from pymunk import Vec2d

from snagless.character.body_shapes import body_shape
from snagless_game.sim.roles import Role, mark
from snagless_game.tiles import Point

FLOOR_TILT = -0.6  # a normal's y below this is something to stand on; 45 degrees gives -0.71


class Contact(NamedTuple):
    shape: pymunk.Shape
    point: Vec2d
    normal: Vec2d  # out of what was touched
    depth: float

    @property
    def is_floor(self) -> bool:
        return self.normal.y < FLOOR_TILT


class Mover:
    width: float
    height: float
    role: Role
    body: pymunk.Body
    shape: pymunk.Shape

    def __init__(self, position: Point) -> None:
        self.body = pymunk.Body(mass=1, moment=inf)
        self.body.position = position

    @property
    def position(self) -> Vec2d:
        return self.body.position

    @property
    def velocity(self) -> Vec2d:
        return self.body.velocity

    @property
    def feet(self) -> float:
        return self.body.position.y + self.height / 2

    def enter(self, space: pymunk.Space, shape: str = "box") -> None:
        """Take a new body in this space, as placed and as fast as the last one."""
        body = pymunk.Body(mass=1, moment=inf)
        body.position, body.velocity = self.position, self.velocity
        self.body = body
        self.shape = body_shape(shape, body, self.width, self.height)
        mark(self.shape, self.role)
        space.add(body, self.shape)

    def leave(self, space: pymunk.Space) -> None:
        space.remove(self.shape, self.body)

    def teleport(self, position: Point, velocity: Point = (0, 0)) -> None:
        self.body.position, self.body.velocity = position, velocity

    def touching(self) -> list[Contact]:
        """The contacts that the engine found in its latest step."""
        contacts = []

        def note(arbiter: pymunk.Arbiter) -> None:
            touch = arbiter.contact_point_set
            deepest = min(touch.points, key=lambda point: point.distance)
            normal, depth = -touch.normal, -deepest.distance
            contacts.append(Contact(arbiter.shapes[1], deepest.point_b, normal, depth))

        self.body.each_arbiter(note)
        return contacts


def floor_depth(contacts: list[Contact]) -> float:
    """How far below the surface the solver has let the feet rest."""
    return max((c.depth / -c.normal.y for c in contacts if c.is_floor), default=0.0)
