"""One-way platforms: solid for whatever was above them a step ago."""

from pymunk import Shape


def is_one_way(shape: Shape) -> bool:
    return hasattr(shape, "one_way_up")
