"""Terrain as the mover meets it: each shape grown by the mover's, and the mover shrunk to a point.

Two tiles that only touch become two obstacles that overlap by the mover's whole width, so the
seam between them is gone, and every question is one about a point and some convex polygons.
"""

from itertools import combinations
from math import cos, dist, hypot, inf, sin, tau

from pymunk import BB, Shape, Space

from snagless.physics.shapes import Point, Solid, body_of, hull, is_terrain, size_of

# A unit normal (x, y) that points out of the terrain, and the distance from the origin along it.
Plane = tuple[float, float, float]

FLUSH = 1 / 40  # of the mover's size: a lower step is a flaw in the map, not a lip
SKIN = 1e-6  # of the mover's size: far above the error of floats, far below anything visible
PARALLEL = 1 - 1e-9  # the cosine between two normals that differ only by rounding
FACETS = [(cos(tau * i / 32), sin(tau * i / 32)) for i in range(32)]  # within 0.5% of a curve
REMEMBERED = 512  # obstacles; many more than a mover can touch at once


def depth(plane: Plane, point: Point) -> float:
    """How far behind the plane the point is; negative in front of it."""
    return plane[2] - plane[0] * point[0] - plane[1] * point[1]


def cosine(first: Plane, second: Plane) -> float:
    """1 for planes that face the same way, down to -1 for opposite ways."""
    return first[0] * second[0] + first[1] * second[1]


def sine(first: Plane, second: Plane) -> float:
    """Of the turn from the first plane's normal to the second's."""
    return first[0] * second[1] - first[1] * second[0]


def is_between(plane: Plane, planes: list[Plane]) -> bool:
    """Do two of the planes make a corner whose tip is all that this one touches?"""
    return any(
        abs(cosine(first, second)) < PARALLEL
        and sine(first, plane) * sine(first, second) > 0
        and sine(plane, second) * sine(first, second) > 0
        for first, second in combinations(planes, 2)
    )


def _normals(corners: list[Point]) -> list[Point]:
    edges = zip(corners, corners[1:] + corners[:1], strict=True)
    return [
        ((by - ay) / length, (ax - bx) / length)
        for (ax, ay), (bx, by) in edges
        if (length := hypot(bx - ax, by - ay))
    ]


class Obstacle:
    """All the positions of the mover's body at which it overlaps one terrain shape."""

    def __init__(self, shape: Shape, mover_corners: list[Point], mover_radius: float) -> None:
        corners, radius = hull(shape)
        x, y = body_of(shape).position
        self.shape = shape
        self._corners = [(x + dx, y + dy) for dx, dy in corners]
        self._mirrored = [(-dx, -dy) for dx, dy in mover_corners]
        self._radius = radius + mover_radius
        normals = (FACETS if self._radius else []) + _normals(self._mirrored) + _normals(corners)
        distinct = {(round(x * 1e6), round(y * 1e6)): (x, y) for x, y in dict.fromkeys(normals)}
        self._facing = {normal: self._support(*normal) for normal in distinct.values()}
        self.faces = list(self._facing.values())

    def plane_along(self, nx: float, ny: float) -> Plane:
        """The plane with this normal that just touches the obstacle."""
        return self._facing.get((nx, ny)) or self._support(nx, ny)

    def _support(self, nx: float, ny: float) -> Plane:
        terrain = max([x * nx + y * ny for x, y in self._corners])
        mover = max([x * nx + y * ny for x, y in self._mirrored])
        return nx, ny, terrain + mover + self._radius

    def depth(self, point: Point) -> float:
        """How far inside the point is; negative outside."""
        x, y = point
        least = inf
        for nx, ny, offset in self.faces:
            if (behind := offset - nx * x - ny * y) < least:
                least = behind
        return least

    def nearest_faces(self, point: Point) -> list[Plane]:
        """The face by which the point could leave soonest, and the next."""
        x, y = point
        return sorted(self.faces, key=lambda face: face[2] - face[0] * x - face[1] * y)[:2]

    def crossing(self, start: Point, end: Point, skin: float) -> tuple[float, float, Plane] | None:
        """Where a path is more than `skin` inside: from, to (as shares of it), and the way in."""
        (x0, y0), (x1, y1) = start, end
        enters, leaves, way_in = -inf, inf, self.faces[0]
        for face in self.faces:
            nx, ny, offset = face
            before = offset - skin - nx * x0 - ny * y0
            after = offset - skin - nx * x1 - ny * y1
            if before <= 0 and after <= 0:
                return None
            if before != after:
                share = before / (before - after)
                if after < before:
                    leaves = min(leaves, share)
                elif share > enters:
                    enters, way_in = share, face
        return (enters, leaves, way_in) if enters < leaves else None


class Surroundings:
    """Finds the obstacles around one mover, and remembers them until either shape changes."""

    def __init__(self, mover: Shape, solid: Solid | None) -> None:
        self.mover = mover
        self.solid = solid
        self.size = size_of(mover)
        self.skin, self.flush = self.size * SKIN, self.size * FLUSH
        self.passable: set[Shape] = set()  # not terrain, for as long as it stays nearby
        self._known: dict[Shape, tuple[BB, Obstacle]] = {}
        self._pose = (inf, inf, inf, inf, inf)
        self._hull = hull(mover)

    def near(self, space: Space, reach: float) -> list[Obstacle]:
        """The obstacles that the mover could meet by moving `reach` from where it is."""
        mover, body = self.mover, body_of(self.mover)
        left, bottom, right, top = mover.bb
        x, y = body.position
        pose = (body.angle * self.size, left - x, bottom - y, right - x, top - y)
        if dist(pose, self._pose) > self.skin / 10 or len(self._known) > REMEMBERED:
            self._pose, self._hull, self._known = pose, hull(mover), {}
        around = BB(left - reach, bottom - reach, right + reach, top + reach)
        shapes = space.bb_query(around, mover.filter)
        self.passable.intersection_update(shapes)
        return [
            self.obstacle(shape)
            for shape in shapes
            if shape is not mover and shape not in self.passable and is_terrain(shape, self.solid)
        ]

    def obstacle(self, shape: Shape) -> Obstacle:
        bounds, known = shape.bb, self._known.get(shape)
        if known is None or known[0] != bounds:
            known = self._known[shape] = bounds, Obstacle(shape, *self._hull)
        return known[1]
