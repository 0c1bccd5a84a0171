"""A guarded shape, which is called a mover, and the faces that push it."""

from collections.abc import Iterable
from math import cos, dist, hypot, inf, sin
from typing import NamedTuple

from pymunk import BB, Body, Shape, Space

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
DEEPEST = 0.9  # of the inradius: a mover that sinks further may leave a thin wall by its far side


class Face(NamedTuple):
    """The part of the real surface along which one shape pushes the mover."""

    x: float  # the normal, which points out of the surface
    y: float
    level: float  # where the surface is, along the normal
    low: float  # from where to where the shape reaches that level, along the tangent (-y, x)
    high: float
    bounds: BB | None  # of the shape if it is static, to tell when it has changed
    is_loose: bool  # True if the shape can be pushed, as a crate can
    is_stable: bool  # True if later steps may reuse it; False if it depends on a neighbour
    hides_shape: bool  # True if all of the shape is behind the surface

    def height(self, point: Point) -> float:
        """Return how far in front of the surface a point is."""
        return point[0] * self.x + point[1] * self.y - self.level

    def cosine(self, other: "Face") -> float:
        return self.x * other.x + self.y * other.y


Faces = dict[Shape, Face]
Side = tuple[Point, Point]  # for each end: its place along a surface, and its penetration


class Mover:
    """A shape whose centre of area has moved from `before` to `centre` in this step."""

    def __init__(self, shape: Shape, solid: Solid | None) -> None:
        self.shape, self.solid, self.body = shape, solid, body_of(shape)
        self.measure()
        self.centre: Point = self.body.local_to_world(self.centroid)
        self.before: Point = self.centre
        self.angle, self.turns = self.body.angle, self.body.moment < inf
        self.contacts: dict[Shape, bool] = {}  # in this step so far, and whether each is solid
        self.passable: set[Shape] = set()  # the shapes whose contacts have been turned down
        self.faces: Faces = {}  # for each shape that it touches
        self.planned_from: Point | None = None  # set once `faces` has been found in this step

    def measure(self) -> None:
        """Read the shape's form, at first and whenever it changes."""
        self.centroid = x, y = self.shape.center_of_gravity
        self.is_offset = bool(x or y)
        self.form = form = local_hull(self.shape).placed(-x, -y)
        self.size = size_of(self.shape)
        self.skin, self.flush = self.size * SKIN, self.size * FLUSH
        # The inradius reaches from the centre to the nearest side, the arm to the furthest corner.
        self.inradius = min([form.support(*each) for each in form.normals()], default=form.radius)
        self.arm = max(hypot(*corner) for corner in form.corners)  # 0 for a circle
        self.deepest = DEEPEST * self.inradius
        self._hull, self._hull_angle = form, 0.0
        self._side_for, self._side = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0, 0.0)

    def begin_step(self, before: Point, centre: Point, angle: float) -> None:
        """Take the new position, and forget the faces of shapes that it has ceased to touch."""
        contacts, self.contacts = self.contacts, {}
        if before != self.centre and dist(before, self.centre) > self.deepest:
            contacts = {}  # it has been teleported
        if self.passable or False in contacts.values():
            # A shape stays passable while it is near, since pymunk 6 reports no more of a contact
            # that a `begin` has turned down.
            box = self.shape.bb
            self.passable = {each for each in self.passable if each.bb.intersects(box)}
            self.passable -= contacts.keys()
            self.passable |= {shape for shape, solid in contacts.items() if not solid}
            contacts = {shape: True for shape, solid in contacts.items() if solid}
        if not self.faces.keys() <= contacts.keys():
            self.faces = {shape: self.faces[shape] for shape in contacts if shape in self.faces}
        self.before, self.centre, self.angle, self.planned_from = before, centre, angle, None

    @property
    def hull(self) -> Hull:
        """Its form as it is now turned, measured from its centre."""
        if self.angle != self._hull_angle and self.arm:
            self._hull = self.form.placed(0, 0, cos(self.angle), sin(self.angle))
            self._hull_angle = self.angle
        return self._hull

    def lowest_side(self, face: Face) -> Side:
        """Return the ends of its side that faces a surface, the deeper first."""
        nx, ny, level = face[:3]
        key = nx, ny, self.angle * self.arm // self.skin  # the same while it only trembles
        if key != self._side_for:
            self._side_for, self._side = key, self.form.side_facing(nx, ny, self.angle)
        (x, y), (start, reach, end, other_reach) = self.centre, self._side
        middle, height = y * nx - x * ny, x * nx + y * ny - level
        return (middle + start, reach - height), (middle + end, other_reach - height)

    def sunk_span(self, side: Side) -> tuple[float, float]:
        """Return from where to where, along a surface, its lowest side is sunk in it."""
        (start, deep), (end, other_deep) = side
        if not self.turns and other_deep < deep - self.skin:
            end = start  # it stands on a corner, and will stay so
        elif other_deep < 0 <= deep:
            end = start + (end - start) * deep / (deep - other_deep)
        return (start, end) if start < end else (end, start)

    def penetration(self, face: Face) -> float:
        return self.lowest_side(face)[0][1]

    def face_of(
        self, shape: Shape, hull: Hull, normal: Point, level: float = inf, is_stable: bool = True
    ) -> Face:
        """Return the shape's outermost face along a normal, or one at `level` if that is lower."""
        top = hull.support(*normal)
        level = min(level, top)
        low, high = hull.span(*normal, level - self.skin)
        hides = top <= level + self.flush
        kind = body_of(shape).body_type
        bounds, is_loose = shape.bb if kind == Body.STATIC else None, kind == Body.DYNAMIC
        return Face(*normal, level, low, high, bounds, is_loose, is_stable and hides, hides)

    def is_terrain(self, shape: Shape) -> bool:
        return shape not in self.passable and is_terrain(shape, self.solid)

    def near(self, space: Space, start: Point, end: Point, margin: float = 0.0) -> list[Shape]:
        """Return what it could collide with, within `margin` of a path of its centre."""
        left, bottom, right, top = self.hull.bounds()
        (x0, x1), (y0, y1) = sorted((start[0], end[0])), sorted((start[1], end[1]))
        box = BB(x0 + left - margin, y0 + bottom - margin, x1 + right + margin, y1 + top + margin)
        return self.colliding(space.bb_query(box, self.shape.filter))

    def colliding(self, shapes: Iterable[Shape]) -> list[Shape]:
        """Leave out sensors, its own body, and bodies that a joint lets it pass through."""
        joints = [each for each in self.body.constraints if not each.collide_bodies]
        apart = {self.body, *(end for each in joints for end in (each.a, each.b))}
        return [each for each in shapes if each.body not in apart and not each.sensor]

    def obstacle(self, shape: Shape) -> Obstacle:
        return Obstacle(shape, world_hull(shape), self.hull, self.size, self.turns)

    def obstacles(self, shapes: list[Shape]) -> list[Obstacle]:
        """Return an obstacle for each of these shapes that is terrain."""
        return [self.obstacle(shape) for shape in shapes if self.is_terrain(shape)]


def can_be_mover(shape: Shape) -> bool:
    """True if the shape is solid and has an area, as a segment with no radius has not."""
    return not shape.sensor and shape.area > 0


def is_upward(space: Space, face: Face) -> bool:
    """True if something could stand on this face: a slope of up to 60 degrees."""
    x, y = space.gravity
    return face.x * x + face.y * y < -hypot(x, y) / 2
