"""Moving one-way platforms, which swing between the ends of their rails."""

from itertools import count, takewhile
from math import acos, cos, pi

import pymunk
from pymunk import Vec2d

from snagless_game.controls import TICK
from snagless_game.level import Level
from snagless_game.sim.grid import Cell
from snagless_game.sim.roles import Role, mark
from snagless_game.tiles import TILE

THICKNESS = 6  # px
MEAN_SPEED = 4.0 * TILE  # px/s


class Lift:
    def __init__(self, position: Vec2d, width: int, track: tuple[Vec2d, Vec2d]) -> None:
        self.position = self.previous = position
        self.width, self.track = width, track
        length = track[0].get_distance(track[1])
        self._phase = acos(1 - 2 * track[0].get_distance(position) / length) if length else 0.0
        self._phase_per_tick = pi * MEAN_SPEED * TICK / length if length else 0.0
        self._velocity = Vec2d.zero()

    def enter(self, space: pymunk.Space) -> None:
        body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
        body.position, body.velocity = self.position, self._velocity
        body.velocity_func = self._swing
        shape = pymunk.Poly.create_box(body, (self.width, THICKNESS))
        shape.friction = 1.0
        mark(shape, Role.ONE_WAY)
        space.add(body, shape)

    def _swing(self, body: pymunk.Body, gravity: Vec2d, damping: float, dt: float) -> None:
        # Set inside the step, so that riders are solved against the move that comes next.
        self.previous, self.position = self.position, body.position
        self._phase += self._phase_per_tick
        target = self.track[0].interpolate_to(self.track[1], (1 - cos(self._phase)) / 2)
        body.velocity = self._velocity = (target - self.position) / dt


def lifts_of(level: Level) -> list[Lift]:
    decks, rails = ({(int(x), int(y)) for x, y in level.places(name)} for name in ("lift", "rail"))
    lifts = []
    for first, row in sorted(decks):
        if (first - 1, row) in decks:
            continue
        last = first + _line_length(decks, (first, row), 1, 0)
        back = Vec2d(-_line_length(rails, (first, row), -1, 0), 0)
        forth = Vec2d(_line_length(rails, (last, row), 1, 0), 0)
        if back == forth:  # no rail on either side, so look above and below
            deck = [(column, row) for column in range(first, last + 1)]
            back = Vec2d(0, -max(_line_length(rails, cell, 0, -1) for cell in deck))
            forth = Vec2d(0, max(_line_length(rails, cell, 0, 1) for cell in deck))
        centre = Vec2d((first + last + 1) / 2 * TILE, row * TILE + THICKNESS / 2)
        track = centre + back * TILE, centre + forth * TILE
        lifts.append(Lift(centre, (last + 1 - first) * TILE, track))
    return lifts


def _line_length(cells: set[Cell], start: Cell, dx: int, dy: int) -> int:
    """How many of `cells` follow on from `start` without a break."""
    line = ((start[0] + dx * step, start[1] + dy * step) for step in count(1))
    return len(list(takewhile(cells.__contains__, line)))
