"""Terrain as the mover meets it: each shape grown by the mover's, and the mover shrunk to a point.

Two tiles that only touch become two obstacles that overlap by the mover's whole width, so the
seam between them is gone, and every question is one about a point and some convex polygons.
"""

from functools import lru_cache
from itertools import combinations
from math import ceil, cos, inf, sin, sqrt, tau

from pymunk import Shape

from snagless.physics.shapes import Hull, Point

# A unit normal (x, y) that points out of the terrain, and the distance from the origin along it.
Plane = tuple[float, float, float]

PARALLEL = 1 - 1e-9  # the cosine between two normals that differ only by rounding
FACETS = 32  # for a curve of up to twice the mover's size, which they follow to 1% of that size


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


def _faces(hull: Hull, normals: list[Point]) -> dict[tuple[int, int], Plane]:
    """The planes that just touch it, less those that differ only by rounding."""
    return {(round(x * 1e6), round(y * 1e6)): (x, y, hull.support(x, y)) for x, y in normals}


@lru_cache(256)
def _mirror(
    corners: tuple[Point, ...], radius: float, facets: int
) -> tuple[Hull, dict[tuple[int, int], Plane]]:
    """A mover's share of every obstacle: itself turned about, and its faces."""
    hull = Hull([(-x, -y) for x, y in corners], radius)
    round_about = [(cos(tau * i / facets), sin(tau * i / facets)) for i in range(facets)]
    return hull, _faces(hull, round_about + hull.normals())


class Obstacle:
    """All the positions of the mover's centre at which it overlaps one shape."""

    def __init__(self, shape: Shape, hull: Hull, mover: Hull, size: float, rough: bool) -> None:
        """If `rough`, a smaller curve gets fewer facets, which is as much quicker."""
        self.shape, self.hull = shape, hull
        needed = FACETS * sqrt((hull.radius + mover.radius) / (2 * size or inf))
        unit = 4 if rough else FACETS
        facets = unit * ceil(needed / unit)
        self._mirrored, faces = _mirror(tuple(mover.corners), mover.radius, facets)
        faces = faces | _faces(self._mirrored, hull.normals())
        self.faces = [(x, y, hull.support(x, y) + reach) for x, y, reach in faces.values()]

    def plane_along(self, nx: float, ny: float) -> Plane:
        """The plane with this normal that just touches the obstacle."""
        return nx, ny, self.hull.support(nx, ny) + self._mirrored.support(nx, ny)

    def is_behind(self, plane: Plane, leeway: float) -> bool:
        """True if none of the obstacle stands more than `leeway` in front of the plane."""
        return self.plane_along(plane[0], plane[1])[2] <= plane[2] + leeway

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
