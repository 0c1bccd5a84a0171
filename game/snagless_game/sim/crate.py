"""A box to push. Belts and lifts carry it by the engine's own friction."""

import pymunk
from pymunk import Vec2d

from snagless_game.controls import TICK
from snagless_game.sim.grid import standing_at
from snagless_game.sim.mover import Mover
from snagless_game.sim.roles import Role
from snagless_game.tiles import Point

FALL_SPEED = 320.0  # px/s


class Crate(Mover):
    width = height = 14
    role = Role.CRATE

    def __init__(self, place: Point) -> None:
        self.home = standing_at(place, self.height)
        super().__init__(self.home)

    def enter(self, space: pymunk.Space, is_round: bool = False) -> None:
        super().enter(space, is_round)
        self.shape.friction = 1.0  # the engine multiplies it by the floor's

    def next_velocity(self, velocity: Vec2d, gravity: float) -> Point:
        return velocity.x, min(velocity.y + gravity * TICK, FALL_SPEED)
