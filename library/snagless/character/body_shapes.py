"""The shapes that a character's body can take."""

import pymunk

BODY_SHAPES = "box", "bevelled", "rounded", "capsule", "circle"
CORNER = 0.2  # how much of the shorter side a bevel or a rounded corner takes


def body_shape(name: str, body: pymunk.Body, width: float, height: float) -> pymunk.Shape:
    """Make one of BODY_SHAPES, centred on the body. A circle is as wide as it is high."""
    x, y, corner = width / 2, height / 2, CORNER * min(width, height)
    match name:
        case "box":
            return pymunk.Poly.create_box(body, (width, height))
        case "bevelled":
            quarter = (x - corner, y), (x, y - corner)
            corners = [(a * i, b * j) for a, b in quarter for i in (-1, 1) for j in (-1, 1)]
            return pymunk.Poly(body, corners)
        case "rounded":
            return pymunk.Poly.create_box(body, (width - 2 * corner, height - 2 * corner), corner)
        case "capsule" if x != y:
            radius = min(x, y)
            return pymunk.Segment(body, (radius - x, radius - y), (x - radius, y - radius), radius)
        case "capsule" | "circle":
            return pymunk.Circle(body, y)
    raise ValueError(f"shape must be one of {', '.join(BODY_SHAPES)}, not {name!r}")
