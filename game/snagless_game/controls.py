"""The buttons that the simulation understands, whatever device or file they came from."""

from enum import Flag, auto

TICK_RATE = 120  # ticks per second
TICK = 1 / TICK_RATE


class Controls(Flag):
    """The buttons held during one tick."""

    NONE = 0
    LEFT = auto()
    RIGHT = auto()
    UP = auto()
    DOWN = auto()
    JUMP = auto()
    DIG = auto()
    THROW = auto()
