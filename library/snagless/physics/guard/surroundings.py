"""One mover's form and tolerances, and the shapes around it."""

from collections.abc import Collection
from math import cos, hypot, inf, sin

from pymunk import BB, Shape, Space

from snagless.physics.guard.minkowski import Obstacle
from snagless.physics.shapes import (
    Hull,
    Point,
    Solid,
    body_of,
    is_terrain,
    local_hull,
    size_of,
    world_hull,
)

FLUSH = 1 / 40  # of the mover's size: a lower step is a flaw in the map, not a lip
SKIN = 1e-6  # of the mover's size: far above the error of floats, far below anything visible
DEEPEST = 0.9  # of the way to its centre, past which a thin wall would push it out the far side
REMEMBERED = 512  # obstacles; many more than a mover can touch at once

# How far down, and how far along the surface, each end of a side is from the centre: deeper first.
Sole = tuple[float, float, float, float]


class Surroundings:
    """A mover with its centre of area at `centre`, turned by `angle`."""

    def __init__(self, shape: Shape, solid: Solid | None) -> None:
        self.shape, self.solid = shape, solid
        self.passable: Collection[Shape] = ()  # the game's handlers turned these contacts down
        self.measure()
        body = body_of(shape)
        self.centre: Point = body.local_to_world(self.centroid)
        self.angle, self.turns = body.angle, body.moment < inf

    def measure(self) -> None:
        """Read the mover's form, as it is first and whenever it changes."""
        self.centroid = x, y = self.shape.center_of_gravity
        self.is_offset = bool(x or y)
        self.form = form = local_hull(self.shape).placed(-x, -y)
        self.size = size_of(self.shape)
        self.skin, self.flush = self.size * SKIN, self.size * FLUSH
        self.inradius = min([form.support(*each) for each in form.normals()], default=form.radius)
        self.deepest, self.is_sharp = DEEPEST * self.inradius, form.radius < self.inradius / 4
        self._hull, self._hull_angle = form, 0.0
        self._sole: Sole = (form.radius, 0, form.radius, 0)  # a circle's, always
        self._sole_for = 0.0, 0.0, 0.0  # normal and angle
        self._obstacles: dict[Shape, Obstacle] = {}

    @property
    def hull(self) -> Hull:
        """Measured from its centre, along the world's axes."""
        if self.angle != self._hull_angle and len(self.form.corners) > 1:
            self._hull = self.form.placed(0, 0, cos(self.angle), sin(self.angle))
            self._hull_angle, self._obstacles = self.angle, {}
        return self._hull

    def sole(self, nx: float, ny: float) -> Sole:
        """Its side that faces a surface with this normal."""
        if self._sole_for != (key := (nx, ny, self.angle)) and len(self.form.corners) > 1:
            c, s, (corners, radius) = cos(self.angle), sin(self.angle), self.form
            u, v = nx * c + ny * s, ny * c - nx * s
            down, first = -inf, 0
            for index, (x, y) in enumerate(corners):
                if (reach := radius - x * u - y * v) > down:
                    down, aside, first = reach, y * u - x * v, index
            (ax, ay), (bx, by) = corners[first - 1], corners[first + 1 - len(corners)]
            before = radius - ax * u - ay * v, ay * u - ax * v
            after = radius - bx * u - by * v, by * u - bx * v
            # Of the two sides at the deepest corner, take the one that rises less steeply.
            rise_before = (down - before[0]) * abs(aside - after[1])
            rise_after = (down - after[0]) * abs(aside - before[1])
            self._sole_for = key
            self._sole = (down, aside) + (before if rise_before < rise_after else after)
        return self._sole

    def is_terrain(self, shape: Shape) -> bool:
        return shape not in self.passable and is_terrain(shape, self.solid)

    def near(self, space: Space, start: Point, end: Point, margin: float = 0.0) -> list[Shape]:
        """What the mover could collide with, within `margin` of a path of its centre."""
        left, bottom, right, top = self.hull.bounds()
        (x0, y0), (x1, y1) = start, end
        box = BB(
            min(x0, x1) + left - margin,
            min(y0, y1) + bottom - margin,
            max(x0, x1) + right + margin,
            max(y0, y1) + top + margin,
        )
        return self.colliding(space.bb_query(box, self.shape.filter))

    def colliding(self, shapes: list[Shape]) -> list[Shape]:
        """Less sensors, the mover's own body, and bodies that a joint lets it pass through."""
        body = body_of(self.shape)
        shapes = [each for each in shapes if each.body is not body and not each.sensor]
        if shapes and (joints := body.constraints):
            apart = {end for each in joints if not each.collide_bodies for end in (each.a, each.b)}
            shapes = [each for each in shapes if each.body not in apart]
        return shapes

    def obstacles(self, shapes: list[Shape]) -> list[Obstacle]:
        """Of those shapes that are terrain."""
        return [self.obstacle(shape) for shape in shapes if self.is_terrain(shape)]

    def obstacle(self, shape: Shape) -> Obstacle:
        mover, hull = self.hull, world_hull(shape)
        known = self._obstacles.get(shape)
        if known is None or known.hull != hull:
            if len(self._obstacles) > REMEMBERED:
                self._obstacles.clear()
            known = self._obstacles[shape] = Obstacle(shape, hull, mover, self.size, self.turns)
        return known


def is_upward(space: Space, nx: float, ny: float) -> bool:
    """Could something stand on a face with this normal? Up to a slope of 60 degrees."""
    x, y = space.gravity
    return nx * x + ny * y < -hypot(x, y) / 2
