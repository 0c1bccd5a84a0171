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


class Surroundings:
    """`hull` is the mover as it is turned now, measured from its `centre`."""

    def __init__(self, mover: Shape, solid: Solid | None) -> None:
        self.mover, self.solid = mover, solid
        self.passable: Collection[Shape] = ()  # the game's handlers turned these contacts down
        self._obstacles: dict[Shape, Obstacle] = {}
        self.hull = Hull([], 0)
        self.measure()
        self.centre: Point = body_of(mover).local_to_world(self.centroid)

    def measure(self) -> None:
        """Read the mover's form, as it is first and whenever it changes."""
        self.area, self.centroid = self.mover.area, self.mover.center_of_gravity
        self._form = form = local_hull(self.mover).placed(*-self.centroid)
        self.size = size_of(self.mover)
        self.skin, self.flush = self.size * SKIN, self.size * FLUSH
        self.inradius = min([form.support(*each) for each in form.normals()], default=form.radius)
        self.deepest = DEEPEST * self.inradius
        self._angle = inf
        self.turn()

    def turn(self) -> None:
        """Bring `hull` up to date."""
        body = body_of(self.mover)
        angle, self.turns = body.angle, body.moment < inf
        if angle != self._angle:
            turned = self._form.placed(0, 0, cos(angle), sin(angle))
            if turned != self.hull:  # a circle's is always the same
                self.hull, self._obstacles = turned, {}
            self._angle = angle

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
        return self.colliding(space.bb_query(box, self.mover.filter))

    def colliding(self, shapes: list[Shape]) -> list[Shape]:
        """Less sensors, the mover's own body, and bodies that a joint lets it pass through."""
        body = body_of(self.mover)
        if shapes := [each for each in shapes if each.body is not body and not each.sensor]:
            joints = [joint for joint in body.constraints if not joint.collide_bodies]
            for joint in joints:
                shapes = [each for each in shapes if each.body not in (joint.a, joint.b)]
        return shapes

    def obstacles(self, shapes: list[Shape]) -> list[Obstacle]:
        """Of those shapes that are terrain."""
        return [self.obstacle(shape) for shape in shapes if self.is_terrain(shape)]

    def obstacle(self, shape: Shape) -> Obstacle:
        hull, known = world_hull(shape), self._obstacles.get(shape)
        if known is None or known.hull != hull:
            if len(self._obstacles) > REMEMBERED:
                self._obstacles.clear()
            known = self._obstacles[shape] = Obstacle(shape, hull, self.hull, self.size)
        return known


def is_upward(space: Space, nx: float, ny: float) -> bool:
    """Could something stand on a face with this normal? Up to a slope of 60 degrees."""
    x, y = space.gravity
    return nx * x + ny * y < -hypot(x, y) / 2
