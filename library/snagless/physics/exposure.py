"""The snag meter's test of whether a face that a mover touches is exposed, by lines of sight."""

from typing import NamedTuple

from pymunk import SegmentQueryInfo, Shape, Space, Vec2d

from snagless.physics.shapes import Solid, is_solid, world_hull

SLIVER = 1 / 40  # of the mover's size: a face that shows less than this is not exposed
HAIR = 1e-5  # of the mover's size: how far off a face the lines of sight end
SAMPLES = (0.5, 0, 1, 0.25, 0.75)  # where along a face to look, likeliest first
SAME = 1 - 1e-9  # the cosine between two normals that differ only by rounding


class ShapeFace(NamedTuple):
    """The side or corner of a shape that reaches furthest along a normal."""

    shape: Shape
    normal: Vec2d


def is_in_plain_view(space: Space, mover: Shape, solid: Solid | None, face: ShapeFace) -> bool:
    """True if a flat face lies straight ahead of the mover's middle, which proves it exposed."""
    box = mover.bb
    middle, reach = box.center(), box.right - box.left + box.top - box.bottom
    hits = _hits(space, mover, solid, middle, middle - face.normal * reach)
    first = min(hits, key=lambda hit: hit.alpha, default=None)
    is_flat = first and first.shape is face.shape and not face.shape.radius
    return bool(first and is_flat and first.alpha > 0 and first.normal.dot(face.normal) > SAME)


def _hits(
    space: Space, mover: Shape, solid: Solid | None, start: Vec2d, end: Vec2d
) -> list[SegmentQueryInfo]:
    """Return what blocks the mover's line of sight."""
    return [
        hit
        for hit in space.segment_query(start, end, 0, mover.filter)
        if hit.shape and hit.shape.body is not mover.body and is_solid(hit.shape, solid)
    ]


class Exposure:
    """The view from a mover at one instant, given the faces it touched and how deeply."""

    def __init__(
        self,
        space: Space,
        mover: Shape,
        size: float,
        solid: Solid | None,
        touched: dict[ShapeFace, float],
    ) -> None:
        self._space, self._mover, self._solid, self._touched = space, mover, solid, touched
        self._sliver, self._hair = size * SLIVER, size * HAIR
        self._hulls = {
            shape: world_hull(shape) for shape in (mover, *(face.shape for face in touched))
        }
        self._seen: dict[ShapeFace, bool] = {}
        self._sunk, lift = 0.0, Vec2d.zero()
        for face, depth in touched.items():
            lift += face.normal * max(0, depth - lift.dot(face.normal))
            self._sunk = max(self._sunk, depth)
        self._eye = mover.bb.center() + lift  # where its middle would be, had it not sunk

    def is_exposed(self, face: ShapeFace) -> bool:
        """True if the mover's middle can see the face, and it would be touched without sinking."""
        return self._is_seen(face) and not any(
            self._is_behind(face, other) and not self._is_behind(other, face)
            for other in self._touched
            if other.normal.dot(face.normal) < SAME and self._is_seen(other)
        )

    def real_normals(self) -> list[Vec2d]:
        """Return every direction in which an exposed face could push, used or not."""
        overlaps = self._space.shape_query(self._mover)
        raw = [
            ShapeFace(hit.shape, -hit.contact_point_set.normal)
            for hit in overlaps
            if hit.shape in self._hulls
        ]
        sides = [
            ShapeFace(shape, Vec2d(*normal))
            for shape, _ in self._touched
            for normal in self._hulls[shape].normals()
        ]
        return [face.normal for face in (*self._touched, *raw, *sides) if self.is_exposed(face)]

    def middle(self, face: ShapeFace) -> Vec2d:
        """Return the middle of the part of the face that the mover covers."""
        first, last = self._ends(face, spare=0)
        return (first + last) / 2

    def _is_behind(self, face: ShapeFace, other: ShapeFace) -> bool:
        """True if all of one face's shape is behind the other. At a convex corner, both are."""
        return self._depth(ShapeFace(face.shape, other.normal)) - self._depth(other) <= self._sliver

    def _is_seen(self, face: ShapeFace) -> bool:
        if face not in self._seen:
            in_reach = -self._sliver <= self._depth(face) <= self._sunk + self._sliver
            self._seen[face] = in_reach and self._shows_a_sliver(face)
        return self._seen[face]

    def _shows_a_sliver(self, face: ShapeFace) -> bool:
        """True if the mover can see more than a single point of the face."""
        first, last = self._ends(face, spare=self._sunk + 2 * self._sliver)
        spots = dict.fromkeys(first.interpolate_to(last, share) for share in SAMPLES)
        if face.shape.radius:  # only one point of a curve has this normal: come close to it
            short = (spot + (self._eye - spot).scale_to_length(2 * self._sliver) for spot in spots)
            return any(map(self._in_sight, short))
        off, aside = face.normal * self._hair, face.normal.perpendicular() * self._sliver
        return any(
            self._in_sight(spot + off + aside) and self._in_sight(spot + off - aside)
            for spot in spots
        )

    def _in_sight(self, point: Vec2d) -> bool:
        return not _hits(self._space, self._mover, self._solid, self._eye, point)

    def _depth(self, face: ShapeFace) -> float:
        return self._reach(*face) + self._reach(self._mover, -face.normal)

    def _ends(self, face: ShapeFace, spare: float) -> list[Vec2d]:
        """Return the ends of the part of the face that the mover covers, widened by `spare`."""
        normal, height = face.normal, self._reach(*face)
        low, high = self._hulls[face.shape].span(*normal, height - self._sliver)
        nearest = self._reach(self._mover, -normal) - self._sliver
        first, last = self._hulls[self._mover].span(*-normal, nearest)  # along the opposite tangent
        return [
            normal * height + normal.perpendicular() * min(max(end, low), high)
            for end in (-last - spare, -first + spare)
        ]

    def _reach(self, shape: Shape, direction: Vec2d) -> float:
        return self._hulls[shape].support(*direction)
