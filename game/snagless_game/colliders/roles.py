"""The part that each shape plays: its collision type, and which queries can see it."""

from enum import IntFlag, auto

import pymunk


class Role(IntFlag):
    SOLID = 0  # pymunk's default type, so most shapes need no marking
    ONE_WAY = auto()
    SENSOR = auto()
    PLAYER = auto()
    CRATE = auto()
    GUARDED = auto()  # added to the collision type of a crate that is guarded


_SOLID_ONLY = 1 << 8  # a category that no marked shape keeps

WALLS = pymunk.ShapeFilter(mask=_SOLID_ONLY)
FLOORS = pymunk.ShapeFilter(mask=_SOLID_ONLY | int(Role.ONE_WAY))
OBSTACLES = pymunk.ShapeFilter(mask=_SOLID_ONLY | int(Role.CRATE))
SENSORS = pymunk.ShapeFilter(mask=int(Role.SENSOR))
MOVERS = pymunk.ShapeFilter(mask=int(Role.PLAYER | Role.CRATE))


def filter_of(role: Role) -> pymunk.ShapeFilter:
    return pymunk.ShapeFilter(categories=int(role)) if role else pymunk.ShapeFilter()


def mark(shape: pymunk.Shape, role: Role) -> None:
    shape.collision_type = int(role)
    shape.filter = filter_of(role)
    if role is Role.ONE_WAY:
        shape.one_way = 0, -1


def blocks_every_side(shape: pymunk.Shape) -> bool:
    return shape.collision_type == Role.SOLID
