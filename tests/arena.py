"""Somebody else's pymunk game: terrain and a box, with nothing of our simulation.

Tests speak in pixels with y down. `scale` and `up` change what pymunk is told.
"""

import math
from itertools import pairwise
from random import Random
from textwrap import dedent

import pymunk
from pymunk import Vec2d

from snagless import guard, merge
from snagless.physics.engine import free_before_its_body
from snagless.physics.meter import SnagMeter

TILE, STEP, GRAVITY = 16, 1 / 120, 1400
ACCELERATION = 13  # px/s in each step


def rectangle(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


FORMS = {  # each about 10 by 14
    "box": lambda body: [pymunk.Poly(body, rectangle(-5, -7, 5, 7))],
    "circle": lambda body: [pymunk.Circle(body, 7)],
    "capsule": lambda body: [pymunk.Segment(body, (0, -3), (0, 3), 4)],
    "rounded box": lambda body: [pymunk.Poly(body, rectangle(-3, -5, 3, 5), radius=2)],
    "bevelled box": lambda body: [pymunk.Poly(body, rectangle(-4.5, -6.5, 4.5, 6.5), radius=0.5)],
    "box on a ball": lambda body: [
        pymunk.Circle(body, 5, (0, 2)),
        pymunk.Poly(body, rectangle(-3, -7, 3, 0)),
    ],
}


def cells(drawing):
    rows = dedent(drawing).strip("\n").splitlines()
    return [(x, y) for y, row in enumerate(rows) for x, glyph in enumerate(row) if glyph == "#"]


def tiles(solid):
    return [rectangle(x * TILE, y * TILE, (x + 1) * TILE, (y + 1) * TILE) for x, y in solid]


def merged(solid):
    width, height = (max(axis) + 1 for axis in zip(*solid, strict=True))
    mask = [[(x, y) in solid for x in range(width)] for y in range(height)]
    return [rectangle(x, y, x + w, y + h) for x, y, w, h in (merge(mask) * TILE).tolist()]


def triangles(solid):
    return [half for a, b, c, d in tiles(solid) for half in ([a, b, c], [c, d, a])]


def edges(solid):
    """A segment for each side of a tile that faces the air."""
    sides = [side for corners in tiles(solid) for side in pairwise([*corners, corners[0]])]
    inner = set(sides)
    return [[a, b] for a, b in sides if (b, a) not in inner]


def row(count, y=0):
    return [(x, y) for x in range(count)]


class Arena:
    def __init__(self, outlines=(), *, scale=1.0, up=False, radius=0.0):
        self.scale, self._flip = scale, -1 if up else 1
        self.space = pymunk.Space()
        self.space.gravity = self.outward((0, GRAVITY))
        self.space.collision_slop = 0.1 * scale
        self.shapes = [self.add(outline, radius=radius) for outline in outlines]
        self.runners = []

    def outward(self, point):
        return Vec2d(point[0], point[1] * self._flip) * self.scale

    def inward(self, point):
        return Vec2d(point[0], point[1] * self._flip) / self.scale

    def add(self, outline, body=None, radius=0.0):
        body, points = body or self.space.static_body, [self.outward(each) for each in outline]
        if len(points) == 2:
            shape = pymunk.Segment(body, *points, radius * self.scale)
        else:
            shape = pymunk.Poly(body, points, radius=radius * self.scale)
        free_before_its_body(shape)
        self.space.add(shape)
        return shape

    def runner(self, position, **options):
        self.runners.append(Runner(self, position, **options))
        return self.runners[-1]

    def run(self, steps):
        for _ in range(steps):
            self.space.step(STEP)
            for runner in self.runners:
                runner.record()


class Runner:
    """Accelerates towards `speed`, or coasts while that is None."""

    def __init__(
        self,
        arena,
        position,
        *,
        speed=0,
        velocity=(0, 0),
        guarded=True,
        outline=None,
        is_round=False,
        moment=math.inf,
        collision_type=0,
        solid=None,
    ):
        self.arena, self.speed, self.leap = arena, speed, None
        self.body = pymunk.Body(1, moment)
        self.body.velocity_func = self._steer
        self.put(position, velocity)
        arena.space.add(self.body)
        if is_round:
            self.shape = pymunk.Circle(self.body, 7 * arena.scale)
            arena.space.add(self.shape)
        else:
            self.shape = arena.add(outline or rectangle(-5, -7, 5, 7), self.body)
        self.shape.collision_type = collision_type
        if guarded:
            guard(arena.space, self.shape, solid=solid)
        self.meter = SnagMeter(arena.space, self.shape, TILE * arena.scale, solid=solid)
        self.path, self.snags = [], []

    @property
    def position(self):
        return self.arena.inward(self.body.position)

    @property
    def velocity(self):
        return self.arena.inward(self.body.velocity)

    def put(self, position, velocity=(0, 0)):
        self.body.position = self.arena.outward(position)
        self.body.velocity = self.arena.outward(velocity)

    def record(self):
        self.path.append(self.position)
        if snag := self.meter.measure():
            self.snags.append(snag)

    def roam(self, steps, seed):
        """Run and leap at random. The same seed gives the same inputs whatever happens."""
        chance = Random(seed)
        for _ in range(steps):
            if self.speed == 0 or chance.random() < 0.02:
                self.speed = chance.choice([-1, 1]) * chance.uniform(90, 140)
            if chance.random() < 0.02:
                self.leap = chance.uniform(100, 400)
            self.arena.run(1)
        return self

    def _steer(self, body, gravity, damping, dt):
        vx, vy = self.velocity + self.arena.inward(gravity) * dt
        if self.speed is not None:
            vx += max(-ACCELERATION, min(ACCELERATION, self.speed - vx))
        if self.leap:
            vy, self.leap = -self.leap, None
        body.velocity = self.arena.outward((vx, vy))


def stray(one, other):
    """The furthest apart that two runners ever were."""
    return max(a.get_distance(b) for a, b in zip(one.path, other.path, strict=True))
