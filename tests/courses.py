"""Courses for a Character, written once and run in any units, either way up, at any rate.

Lengths here are in pixels with y up. The character is 10 by 14, and its position is its feet's.
"""

from itertools import pairwise, product
from typing import NamedTuple

import pymunk
import pytest
from pymunk import Vec2d

import snagless
from snagless.character.settings import Setting, Settings

LENGTHS = {name for name, each in vars(Settings).items() if isinstance(each, Setting) and each.per}


class Conditions(NamedTuple):
    unit: float  # the length of a pixel
    up: int
    rate: int

    def __str__(self):
        units = "pixels" if self.unit == 1 else "metres"
        return f"{units}-{'up' if self.up > 0 else 'down'}-{self.rate}Hz"


QUICK = [Conditions(1, -1, 60), Conditions(1 / 16, 1, 30), Conditions(1 / 16, -1, 240)]
QUICK_SHAPED = [(QUICK[0], "box"), (QUICK[1], "capsule")]
GRID = list(map(Conditions._make, product((1, 1 / 16), (1, -1), (30, 60, 240))))
EVERY = [
    pytest.param(each, id=str(each), marks=() if each in QUICK else pytest.mark.slow)
    for each in GRID
]
EVERY_SHAPED = [
    pytest.param(
        each, id=f"{each[1]}-{each[0]}", marks=() if each in QUICK_SHAPED else pytest.mark.slow
    )
    for each in product(GRID, snagless.BODY_SHAPES)
]


class Course:
    def __init__(self, conditions, shape="box"):
        self.unit, self.up, self.rate = conditions
        self.shape, self.time = shape, 0.0
        self.space = pymunk.Space()
        self.space.gravity = self.at(0, -1000)
        self.scripts = []  # each is called before every step

    def at(self, x, y):
        return Vec2d(x, y * self.up) * self.unit

    def read(self, vector):
        return Vec2d(vector.x, vector.y * self.up) / self.unit

    def poly(self, *corners, body=None, **properties):
        shape = pymunk.Poly(body or self.space.static_body, [self.at(*each) for each in corners])
        for name, value in properties.items():
            setattr(shape, name, value)
        self.space.add(shape)
        return shape

    def block(self, left, bottom, right, top, **properties):
        return self.poly((left, bottom), (right, bottom), (right, top), (left, top), **properties)

    def floor(self, **properties):
        return self.block(-1000, -32, 1000, 0, **properties)

    def chain(self, *points):
        for a, b in pairwise(points):
            self.space.add(pymunk.Segment(self.space.static_body, self.at(*a), self.at(*b), 0))

    def platform(self, left, right, top, **properties):
        shape = self.block(left, top - 4, right, top, collision_type=7, **properties)
        snagless.make_one_way(self.space, shape)
        return shape

    def ladder(self, left, bottom, top):
        return self.block(left, bottom, left + 16, top, sensor=True, ladder=True)

    def body(self, x, y, mass=None, moment=float("inf")):
        """A dynamic body if it has a mass, and otherwise a kinematic one."""
        body = pymunk.Body(mass, moment) if mass else pymunk.Body(body_type=pymunk.Body.KINEMATIC)
        body.position = self.at(x, y)
        self.space.add(body)
        return body

    def crate(self, x, y, friction=0.5):
        body = self.body(x, y + 7, mass=1)
        snagless.guard(self.space, self.block(-7, -7, 7, 7, body=body, friction=friction))
        return body

    def start(self, x=0, y=0, settle=0.3, **settings):
        scaled = {name: value * self.unit for name, value in settings.items() if name in LENGTHS}
        size = Vec2d(10, 14) * self.unit
        self.hero = snagless.Character(
            self.space, self.at(x, y + 7), size, shape=self.shape, **settings | scaled
        )
        self.play(settle)
        return self.hero

    @property
    def feet(self):
        return self.read(self.hero.body.position) - (0, 7)

    @property
    def velocity(self):
        return self.read(self.hero.body.velocity)

    def steps(self, seconds, **held):
        """Hold these controls, and yield the feet after each step."""
        self.hero.control(**held)
        for _ in range(max(round(seconds * self.rate), 1 if seconds else 0)):
            for script in self.scripts:
                script()
            self.space.step(1 / self.rate)
            self.time += 1 / self.rate
            yield self.feet

    def play(self, seconds, **held):
        return list(self.steps(seconds, **held))

    def peak(self, seconds, **held):
        return max(y for _, y in self.steps(seconds, **held))

    def steps_in_the_air(self, seconds, **held):
        return sum(not self.hero.on_ground for _ in self.steps(seconds, **held))
