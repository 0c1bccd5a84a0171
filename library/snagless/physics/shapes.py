"""Plain facts about pymunk shapes: which are terrain, and where their corners are."""

from collections.abc import Callable
from math import cos, dist, hypot, inf, sin
from typing import NamedTuple

from pymunk import Body, Circle, Poly, Segment, Shape

from snagless.geometry.pieces import Point as Point

Solid = Callable[[Shape], bool]  # a game's own test of whether a shape blocks a mover

DROPPING = "snagless.dropping"  # on a body: the keys of the platforms that it is dropping through
ROUNDING = 1e-7  # of a shape's size: a smaller difference is rounding error
FULL = 1e-12  # of its area: a shape this close to filling its bounding box is that box
FAR = 1e6  # in sizes of a shape; from this far, its nearest point is its outermost


class Hull(NamedTuple):
    """A circle, segment or convex polygon: everything within `radius` of its corners' hull."""

    corners: list[Point]
    radius: float

    def support(self, nx: float, ny: float) -> float:
        """Return how far it reaches along a unit normal."""
        furthest = -inf
        for x, y in self.corners:
            if (along := x * nx + y * ny) > furthest:
                furthest = along
        return furthest + self.radius

    def span(self, nx: float, ny: float, level: float) -> tuple[float, float]:
        """Return the range, along the tangent (-ny, nx), of the corners that reach `level`."""
        low, high, level = inf, -inf, level - self.radius
        for x, y in self.corners:
            if x * nx + y * ny >= level:
                along = y * nx - x * ny
                low, high = along if along < low else low, along if along > high else high
        return low, high

    def side_facing(self, nx: float, ny: float, angle: float) -> tuple[float, float, float, float]:
        """Return the side that would face a surface with this normal, if the hull were turned.

        For each end, the lower first, that is how far along the tangent (-ny, nx) and how far down.
        """
        c, s = cos(angle), sin(angle)
        u, v = nx * c + ny * s, ny * c - nx * s
        ends = [(self.radius - x * u - y * v, y * u - x * v) for x, y in self.corners]
        down, along = lowest = max(ends)
        index = ends.index(lowest)
        a, b = ends[index - 1], ends[index + 1 - len(ends)]
        # Of the two sides at the lowest corner, take the one that rises less steeply.
        other = a if (down - a[0]) * abs(along - b[1]) < (down - b[0]) * abs(along - a[1]) else b
        return along, down, other[1], other[0]

    def normals(self) -> list[Point]:
        """Return the outward unit normal of each side."""
        sides = zip(self.corners, self.corners[1:] + self.corners[:1], strict=True)
        return [
            ((by - ay) / length, (ax - bx) / length)
            for (ax, ay), (bx, by) in sides
            if (length := hypot(bx - ax, by - ay))
        ]

    def placed(self, x: float, y: float, cos: float = 1.0, sin: float = 0.0) -> "Hull":
        """Return it turned about the origin, and then moved."""
        corners = [(x + u * cos - v * sin, y + u * sin + v * cos) for u, v in self.corners]
        return Hull(corners, self.radius)

    def bounds(self) -> tuple[float, float, float, float]:
        """Return its left, bottom, right and top, as in a `BB`."""
        (xs, ys), radius = zip(*self.corners, strict=True), self.radius
        return min(xs) - radius, min(ys) - radius, max(xs) + radius, max(ys) + radius


def expect(name: str, value: object, *kinds: type) -> None:
    """Raise an error that names an argument, unless it is of one of these classes of pymunk's."""
    if not isinstance(value, kinds):
        wanted = " or ".join(f"pymunk.{kind.__name__}" for kind in kinds)
        raise TypeError(f"{name} must be a {wanted}, not a {type(value).__name__}")


def body_of(shape: Shape) -> Body:
    body = shape.body
    if body is None:
        raise ValueError(f"this {type(shape).__name__} is attached to no body")
    return body


def is_static(shape: Shape) -> bool:
    return (body := shape.body) is not None and body.body_type == Body.STATIC


def is_solid(shape: Shape, solid: Solid | None) -> bool:
    """True if the shape blocks from every side, and the game's `solid` does not deny it."""
    return not (shape.sensor or solid_side(shape)) and (solid is None or solid(shape))


def is_terrain(shape: Shape, solid: Solid | None) -> bool:
    """True if the shape is solid and cannot be pushed: its body is static or kinematic."""
    return body_of(shape).body_type != Body.DYNAMIC and is_solid(shape, solid)


def filters_meet(first: Shape, second: Shape) -> bool:
    """True if the filters of two shapes let them collide."""
    (group, categories, mask), other = first.filter, second.filter
    is_same_group = group and group == other.group
    return bool(categories & other.mask and other.categories & mask and not is_same_group)


def solid_side(shape: Shape) -> Point | None:
    """Return the normal of a one-way platform's blocking side, or None for any other shape."""
    side = vars(shape).get("one_way")
    return side if isinstance(side, tuple) else None  # a game may have a flag of the same name


def platform_top(platform: Shape) -> float:
    """Return the height of a one-way platform's top, measured upwards."""
    return platform.bb.top if vars(platform)["one_way"][1] > 0 else -platform.bb.bottom


def platform_key(platform: Shape) -> float:
    """Return what tells a one-way platform from others: its height, unless it can move."""
    return platform_top(platform) if is_static(platform) else id(platform)


def is_dropping_through(body: Body, platform: Shape) -> bool:
    dropping = vars(body).get(DROPPING)
    return bool(dropping and platform_key(platform) in dropping)


def size_of(shape: Shape) -> float:
    """Return the shorter side of the shape's unturned bounding box. Tolerances scale with it."""
    left, bottom, right, top = local_hull(shape).bounds()
    return min(right - left, top - bottom)


def local_hull(shape: Shape) -> Hull:
    """Return a shape's hull in its body's own coordinates."""
    if isinstance(shape, Poly):
        return Hull(list(shape.get_vertices()), shape.radius)
    if isinstance(shape, Segment):
        return Hull([shape.a, shape.b], shape.radius)
    assert isinstance(shape, Circle)
    return Hull([shape.offset], shape.radius)


def hull(shape: Shape) -> Hull:
    """Return a shape's hull as it is turned now, measured from its body's position."""
    return local_hull(shape).placed(0, 0, *body_of(shape).rotation_vector)


def world_hull(shape: Shape) -> Hull:
    """Return a shape's hull in the world, where the engine collides with it.

    For a static shape that is where it was last indexed, even if its body has moved since. The
    hull of one that is not a plain box is cached on the shape, until the shape changes.
    """
    body = body_of(shape)
    if body.body_type != Body.STATIC:
        return local_hull(shape).placed(*body.position, *body.rotation_vector)
    left, bottom, right, top = bounds = shape.bb
    if abs((area := shape.area) - (right - left) * (top - bottom)) < area * FULL:
        return Hull([(right, bottom), (right, top), (left, top), (left, bottom)], 0.0)  # a tile
    key = bounds, body.angle, shape.a if isinstance(shape, Segment) else shape.center_of_gravity
    known: tuple[object, Hull] | None = shape.__dict__.get("_snagless.hull")
    if known is None or known[0] != key:
        found = local_hull(shape).placed(*body.position, *body.rotation_vector)
        size = dist(bounds[:2], bounds[2:])
        if dist(found.bounds(), bounds) > size * ROUNDING:
            found = _probed(shape, size, found.radius)
        known = shape.__dict__["_snagless.hull"] = key, found
    return known[1]


def _probed(shape: Shape, size: float, radius: float) -> Hull:
    """Find a shape's hull by point queries, for when its body no longer says where it is.

    This is Quickhull: add the corner furthest beyond each side, until there is none.
    """
    middle = shape.bb.center()

    def outermost(nx: float, ny: float) -> Point:
        hit = shape.point_query(middle + (nx * size * FAR, ny * size * FAR))
        return hit.point - hit.gradient * radius

    def beyond(a: Point, b: Point) -> list[Point]:
        [(nx, ny), _] = Hull([a, b], 0).normals()
        x, y = corner = outermost(nx, ny)
        if (x - a[0]) * nx + (y - a[1]) * ny <= size * ROUNDING:
            return []
        return [*beyond(a, corner), corner, *beyond(corner, b)]

    # Askew, so as to find corners and not the middles of level sides.
    ends = [(outermost(x, y), outermost(-x, -y)) for x, y in ((0.96, 0.28), (-0.28, 0.96))]
    a, b = max(ends, key=lambda pair: dist(*pair))
    if dist(a, b) <= size * ROUNDING:
        return Hull([a], radius)
    return Hull([a, *beyond(a, b), b, *beyond(b, a)], radius)
