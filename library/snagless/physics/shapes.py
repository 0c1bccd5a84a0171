"""Plain facts about pymunk shapes: which are terrain, and where their corners are."""

from collections.abc import Callable

from pymunk import Body, Circle, Poly, Segment, Shape

Point = tuple[float, float]
Solid = Callable[[Shape], bool]


def body_of(shape: Shape) -> Body:
    body = shape.body
    if body is None:
        raise ValueError(f"this {type(shape).__name__} is attached to no body")
    return body


def is_terrain(shape: Shape, solid: Solid | None) -> bool:
    """Terrain is what blocks and cannot be pushed: static or kinematic, and not a sensor."""
    if shape.sensor or body_of(shape).body_type == Body.DYNAMIC:
        return False
    return solid is None or solid(shape)


def hull(shape: Shape) -> tuple[list[Point], float]:
    """The shape's corners, measured from its body along the world's axes, and their radius."""
    if isinstance(shape, Poly):
        corners = shape.get_vertices()
    elif isinstance(shape, Segment):
        corners = [shape.a, shape.b]
    else:
        assert isinstance(shape, Circle)
        corners = [shape.offset]
    cos, sin = body_of(shape).rotation_vector
    return [(x * cos - y * sin, x * sin + y * cos) for x, y in corners], shape.radius


def size_of(shape: Shape) -> float:
    """The shorter side of the shape's bounding box: the scale for every tolerance."""
    left, bottom, right, top = shape.cache_bb()
    return min(right - left, top - bottom)
