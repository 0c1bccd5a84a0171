"""Moving one-way platforms, which ease from one end of their path to the other and back."""

from bisect import bisect
from itertools import accumulate, groupby, pairwise
from math import acos, cos, dist, pi

import pymunk
from pymunk import Vec2d

from snagless import drop_through, make_one_way
from snagless_game.colliders.roles import MOVERS, WALLS, Role, mark
from snagless_game.level import LiftPath
from snagless_game.tiles import TILE, Point

THICKNESS = 6  # px
SHOULDER = 2  # px at each side of a rider's head in which a wall is not taken for a ceiling
OVERHEAD = pymunk.ShapeFilter(mask=WALLS.mask | MOVERS.mask)


class Lift:
    """Its `phase` grows steadily with time, by pi for each trip from one end to the other."""

    def __init__(self, path: LiftPath, phase: float = 0.0) -> None:
        self.path, self.width = path, round(path.width * TILE)
        points = path.path + path.path[:1] if path.loop else path.path
        corners = [corner for corner, _ in groupby(points)]  # without repeats
        middle = self.width / 2, THICKNESS / 2
        self.track = [Vec2d(*corner) * TILE + middle for corner in corners]  # px, of its centre
        self._distances = [0.0, *accumulate(dist(*leg) for leg in pairwise(self.track))]
        length = self._distances[-1]
        share = min(path.start * TILE / length, 1) if length else 0.0
        self._first_phase = pi * share if path.loop else acos(1 - 2 * share)
        self.phase = phase
        self._phase_rate = pi * path.speed * TILE / length if length else 0.0
        self.position = self.previous = Vec2d(*self._along(self._share() if phase else share))
        self._velocity = 0.0, 0.0

    def enter(self, space: pymunk.Space) -> None:
        self._body = body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
        body.position, body.velocity = self.position, self._velocity
        if self._phase_rate:
            body.velocity_func = self._advance
        self.shape = pymunk.Poly.create_box(body, (self.width, THICKNESS))
        self.shape.friction = 1.0
        mark(self.shape, Role.ONE_WAY)
        space.add(body, self.shape)
        make_one_way(space, self.shape)

    def leave(self, space: pymunk.Space) -> None:
        space.remove(self.shape, self._body)

    def after_step(self) -> None:
        """Drop any rider whom this lift would otherwise crush against a ceiling."""
        if self._velocity[1] < 0:
            self._body.each_arbiter(_drop_if_crushed)

    def _advance(self, body: pymunk.Body, gravity: Vec2d, damping: float, dt: float) -> None:
        # Set inside the step, so that riders are solved against the move that comes next.
        self.previous, self.position = self.position, body.position
        self.phase += self._phase_rate * dt
        (x, y), (to_x, to_y) = self.position, self._along(self._share())
        body.velocity = self._velocity = (to_x - x) / dt, (to_y - y) / dt

    def _share(self) -> float:
        """Return the share of the track that lies behind it."""
        phase = self._first_phase + self.phase
        return phase / pi % 1 if self.path.loop else (1 - cos(phase)) / 2

    def _along(self, share: float) -> Point:
        """Return the point that is this share of the way along the track."""
        track, distances = self.track, self._distances
        distance = share * distances[-1]
        leg = bisect(distances, distance)
        if leg == len(track):
            return track[-1]
        (x0, y0), (x1, y1) = track[leg - 1], track[leg]
        part = (distance - distances[leg - 1]) / (distances[leg] - distances[leg - 1])
        return x0 + (x1 - x0) * part, y0 + (y1 - y0) * part


def _drop_if_crushed(arbiter: pymunk.Arbiter) -> None:
    rider = arbiter.shapes[1]
    if rider.body and _is_under_a_ceiling(rider):
        rider.body.velocity = rider.body.velocity.x, 0
        drop_through(rider.body)


def _is_under_a_ceiling(rider: pymunk.Shape) -> bool:
    """Return True if it, or whatever is stacked on it, touches a ceiling."""
    assert rider.space
    left, head, right, _ = rider.bb  # pymunk names a box's sides for y up
    hits = rider.space.segment_query((left + SHOULDER, head), (right - SHOULDER, head), 0, OVERHEAD)
    return any(
        hit.shape.collision_type == Role.SOLID
        or (hit.shape.bb.bottom < head - SHOULDER and _is_under_a_ceiling(hit.shape))
        for hit in hits
    )
