"""What the player and crates share: an upright dynamic body that knows what it touches."""

from math import inf
from typing import NamedTuple

import pymunk
from pymunk import Vec2d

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
        self.position = self.previous = Vec2d(*position)
        self.velocity = Vec2d.zero()
        self.contacts: list[Contact] = []
        self.sole = self.feet  # where the feet were, had they not sunk into the floor

    @property
    def feet(self) -> float:
        return self.position.y + self.height / 2

    @property
    def floor_depth(self) -> float:
        """How far below the surface the solver has let the feet rest."""
        return max((c.depth / -c.normal.y for c in self.contacts if c.is_floor), default=0.0)

    def enter(self, space: pymunk.Space, is_round: bool = False) -> None:
        """Take a new body in this space, as placed and as fast as the last one."""
        self.body = body = pymunk.Body(mass=1, moment=inf)
        body.position, body.velocity = self.position, self.velocity
        body.velocity_func = self._integrate
        if is_round:
            self.shape = pymunk.Circle(body, self.height / 2)
        else:
            self.shape = pymunk.Poly.create_box(body, (self.width, self.height))
        mark(self.shape, self.role)
        space.add(body, self.shape)

    def teleport(self, position: Point, velocity: Point = (0, 0)) -> None:
        self.body.position = self.position = self.previous = Vec2d(*position)
        self.body.velocity = self.velocity = Vec2d(*velocity)
        self.contacts = []
        self.sole = self.feet

    def next_velocity(self, velocity: Vec2d, gravity: float) -> Point:
        raise NotImplementedError

    def _integrate(self, body: pymunk.Body, gravity: Vec2d, damping: float, dt: float) -> None:
        # The engine calls this after it has moved the body and found its contacts, and before it
        # solves them. A velocity set anywhere else would carry the body into walls.
        self.previous, self.position = self.position, body.position
        self.contacts = []
        body.each_arbiter(self._note_contact)
        self.sole = self.feet - self.floor_depth
        body.velocity = self.next_velocity(body.velocity, gravity.y)

    def _note_contact(self, arbiter: pymunk.Arbiter) -> None:
        touch = arbiter.contact_point_set
        deepest = min(touch.points, key=lambda point: point.distance)
        contact = Contact(arbiter.shapes[1], deepest.point_b, -touch.normal, -deepest.distance)
        self.contacts.append(contact)
