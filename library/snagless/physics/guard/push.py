"""How one shape pushes the mover: along which plane, and at which points."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf

from pymunk import BB, Shape

from snagless.physics.guard.minkowski import PARALLEL
from snagless.physics.guard.surroundings import Surroundings
from snagless.physics.shapes import Hull, Point, is_static

ContactPoint = tuple[float, float, float]  # x and y on the mover, and how deep that lies


@dataclass(slots=True)
class Push:
    x: float  # the normal, out of the terrain
    y: float
    level: float  # of the surface, along the normal
    low: float  # the stretch of the tangent (-y, x) over which the shape reaches that level
    high: float
    lasting: bool  # False if it hangs on a neighbour, as for the tile diagonally behind a corner
    touching: float  # the level below which the mover's centre has sunk into static terrain
    hull: Hull  # the shape and its bounds, as they were
    bounds: BB
    is_corner: bool = False  # a real one, that no other shape shares: the engine is right about it

    def covers_shape(self, flush: float) -> bool:
        """Is all of the shape behind the plane? If not, it was only aimed so as to add nothing."""
        return self.lasting or self.hull.support(self.x, self.y) <= self.level + flush

    def height(self, point: Point) -> float:
        """How far in front of the plane the point is."""
        return point[0] * self.x + point[1] * self.y - self.level

    def corner(self) -> Point:
        """The shape's corner at the low end of its stretch."""
        level = self.level - self.hull.radius
        return self.x * level - self.y * self.low, self.y * level + self.x * self.low

    def cosine(self, other: "Push") -> float:
        return self.x * other.x + self.y * other.y

    def is_parallel(self, other: "Push") -> bool:
        return self.x * other.x + self.y * other.y > PARALLEL


Pushes = dict[Shape, Push]


def push_along(
    around: Surroundings,
    shape: Shape,
    hull: Hull,
    normal: Point,
    level: float = inf,
    lasting: bool = True,
) -> Push:
    """A push from the shape's own outermost plane, or from `level` if that is further in."""
    nx, ny = normal
    level = min(level, hull.support(nx, ny))
    low, high = hull.span(nx, ny, level - around.skin)
    reach = around.inradius if around.turns else around.sole(nx, ny)[0]
    touching = level + reach if is_static(shape) else -inf
    return Push(nx, ny, level, low, high, lasting, touching, hull, shape.bb)


def contact_points(around: Surroundings, push: Push, pushes: Iterable[Push]) -> list[ContactPoint]:
    """Where the engine would have the mover touch a surface that was all one shape.

    That is the ends of its deepest side, cut off where the surface ends. A wrong point would give
    a false torque, and stop a wheel. The end that is over this push's own shape comes first.
    """
    nx, ny, (x, y) = push.x, push.y, around.centre
    height, middle = x * nx + y * ny - push.level, y * nx - x * ny  # of the centre
    reach, start, other_reach, end = around.sole(nx, ny)
    if start == end:
        return [(x - nx * reach - ny * start, y - ny * reach + nx * start, reach - height)]

    low, high = push.low, push.high
    for other in pushes:
        if other is not push and other.is_parallel(push):
            low = other.low if other.low < low else low  # min and max are slow
            high = other.high if other.high > high else high
    # For a mover that cannot turn, only the depth matters.
    slope = (other_reach - reach) / (end - start) if around.turns else 0.0
    points: list[ContactPoint] = []
    for aside in (start, end) if around.turns or other_reach > height else (start,):
        if low <= high and not low <= middle + aside <= high:
            aside = (low if middle + aside < low else high) - middle
        down = reach + slope * (aside - start)
        if down >= height or not points:
            points.append((x - nx * down - ny * aside, y - ny * down + nx * aside, down - height))
    if (end > start) == (push.low > low):
        points.reverse()
    return points
