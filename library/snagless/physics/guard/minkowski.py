"""Terrain as the mover meets it: each shape grown by the mover's, and the mover shrunk to a point.

Two tiles that only touch become two obstacles that overlap by the mover's whole width, so the
seam between them is gone, and every question is one about a point and some convex polygons.
Each obstacle is the Minkowski difference of a shape and the mover.
"""

from functools import lru_cache
from itertools import combinations
from math import ceil, cos, dist, inf, sin, sqrt, tau

from pymunk import Shape

from snagless.physics.shapes import Hull, Point

# A unit normal (x, y) that points out of the terrain, and the distance from the origin along it.
Plane = tuple[float, float, float]

PARALLEL = 1 - 1e-9  # the cosine between two normals that differ only by rounding
FACETS = 32  # for a curve of up to twice the mover's size, which they follow to 1% of that size


def depth(plane: Plane, point: Point) -> float:
    """Return how far behind the plane the point is. In front of it, that is negative."""
    return plane[2] - plane[0] * point[0] - plane[1] * point[1]


def cosine(first: Plane, second: Plane) -> float:
    """Return 1 for planes that face the same way, and down to -1 for opposite ways."""
    return first[0] * second[0] + first[1] * second[1]


def project(point: Point, planes: list[Plane], skin: float) -> Point:
    """Return the nearest point that is behind none of the planes, or else the same point.

    >>> project((-1.0, -2.0), [(1, 0, 3), (0, 1, 0)], 1e-9)
    (3.0, 0.0)
    """
    is_clear = True
    for plane in planes:
        if (behind := depth(plane, point)) > 0:
            is_clear, spot = False, (point[0] + plane[0] * behind, point[1] + plane[1] * behind)
            if all(other is plane or depth(other, spot) <= skin for other in planes):
                return spot
    if is_clear:
        return point
    spots = []  # in the corners
    for first, second in combinations(planes, 2):
        if abs(cosine(first, second)) < PARALLEL:
            (ax, ay, a), (bx, by, b) = first, second
            sine = ax * by - ay * bx
            spots.append(((a * by - b * ay) / sine, (b * ax - a * bx) / sine))
    clear = [spot for spot in spots if all(depth(plane, spot) <= skin for plane in planes)]
    return min(clear, key=lambda spot: dist(spot, point), default=point)


def between(start: Point, end: Point, fraction: float) -> Point:
    return start[0] + (end[0] - start[0]) * fraction, start[1] + (end[1] - start[1]) * fraction


def _faces(hull: Hull, normals: list[Point]) -> dict[tuple[int, int], Plane]:
    """Return the planes with these normals that just touch the hull, each only once."""
    return {(round(x * 1e6), round(y * 1e6)): (x, y, hull.support(x, y)) for x, y in normals}


@lru_cache(256)
def _mirror(
    corners: tuple[Point, ...], radius: float, facets: int
) -> tuple[Hull, dict[tuple[int, int], Plane]]:
    """Return a mover turned by 180 degrees, and its faces. Each of its obstacles needs them."""
    hull = Hull([(-x, -y) for x, y in corners], radius)
    round_about = [(cos(tau * i / facets), sin(tau * i / facets)) for i in range(facets)]
    return hull, _faces(hull, round_about + hull.normals())


class Obstacle:
    """All the positions of the mover's centre at which it overlaps one shape."""

    def __init__(self, shape: Shape, hull: Hull, mover: Hull, size: float, rough: bool) -> None:
        """Curves are cut into flat facets. If `rough`, a small curve gets fewer, to save time."""
        self.shape, self.hull = shape, hull
        needed = FACETS * sqrt((hull.radius + mover.radius) / (2 * size or inf))
        unit = 4 if rough else FACETS
        facets = unit * ceil(needed / unit)
        self._mirrored, faces = _mirror(tuple(mover.corners), mover.radius, facets)
        faces = faces | _faces(self._mirrored, hull.normals())
        self.faces = [(x, y, hull.support(x, y) + reach) for x, y, reach in faces.values()]

    def is_behind(self, plane: Plane, leeway: float) -> bool:
        """True if none of the obstacle stands more than `leeway` in front of the plane."""
        nx, ny, level = plane
        return self.hull.support(nx, ny) + self._mirrored.support(nx, ny) <= level + leeway

    def is_side(self, face: Plane) -> bool:
        """True if the face comes from a side of the shape, and not from one of its corners."""
        return any(x * face[0] + y * face[1] > PARALLEL for x, y in self.hull.normals())

    def depth(self, point: Point) -> float:
        """Return how far inside the point is. Outside, that is negative."""
        x, y = point
        return min([offset - nx * x - ny * y for nx, ny, offset in self.faces])

    def nearest_faces(self, point: Point) -> list[Plane]:
        """Return the face by which the point could leave soonest, and the next soonest."""
        x, y = point
        return sorted(self.faces, key=lambda face: face[2] - face[0] * x - face[1] * y)[:2]

    def crossing(self, start: Point, end: Point, skin: float) -> tuple[float, float, Plane] | None:
        """Clip a path to the part that is more than `skin` inside, as Cyrus and Beck do.

        Return the times at which it enters and leaves (0 is `start`, 1 is `end`), and the way in.
        """
        (x0, y0), (x1, y1) = start, end
        enters, leaves, way_in = -inf, inf, self.faces[0]
        for face in self.faces:
            nx, ny, offset = face
            before = offset - skin - nx * x0 - ny * y0
            after = offset - skin - nx * x1 - ny * y1
            if before <= 0 and after <= 0:
                return None
            if before != after:
                time = before / (before - after)
                if after < before:
                    leaves = min(leaves, time)
                elif time > enters:
                    enters, way_in = time, face
        return (enters, leaves, way_in) if enters < leaves else None
