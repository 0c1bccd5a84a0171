"""The surface of a set of convex solids: the parts of their sides that no other solid buries.

Each side is clipped against the solids that touch it, by Cyrus and Beck's method, so it makes no
difference whether they are boxes or slopes, on the grid or off it, side by side or overlapping.
"""

from collections.abc import Iterator
from math import atan2, dist, hypot
from typing import NamedTuple

from snagless.geometry.box_index import BoxIndex
from snagless.geometry.layers import Layer
from snagless.geometry.pieces import TINY, Piece, Point, corners_of, grown, sides

DECIMALS = 6  # points that agree this far are the same


class SolidPiece:
    """One merged piece, and the parts of its sides that are exposed."""

    __slots__ = "box", "faces", "is_box", "owner", "planes", "rank", "sides", "substance"

    def __init__(self, layer: Layer, piece: Piece) -> None:
        corners = corners_of(piece)
        self.box = piece[0], piece[1], piece[2], piece[3]
        self.substance, self.owner = layer.substance, layer.owner_of(piece)
        self.rank = layer.rank, self.owner, corners  # of two flush sides, the higher is exposed
        self.sides = [(a, b, unit(b[0] - a[0], b[1] - a[1])) for a, b in sides(corners)]
        # A point's depth behind a side is nx * x + ny * y - offset.
        self.planes = [(-dy, dx, dx * a[1] - dy * a[0]) for a, _, (dx, dy) in self.sides]
        self.is_box = len(piece) == 4 or all(0 in heading for _, _, heading in self.sides)
        self.faces: list[ExposedFace] = []

    def joins(self, other: "SolidPiece") -> bool:
        """True if one shape can stand for both, because they have one material and one body."""
        return self.substance == other.substance and self.owner == other.owner


class ExposedFace(NamedTuple):
    """An exposed part of a solid's side. The solid is on its right."""

    start: Point
    end: Point
    heading: Point  # a unit vector
    solid: SolidPiece


class IslandSurface:
    """The faces of one island, which can be found by place or followed from one to the next."""

    def __init__(self) -> None:
        self._solids: dict[tuple[int, Piece], SolidPiece] = {}
        self._index = BoxIndex()
        self._irregular = BoxIndex()  # the solids that are not made of whole cells
        self._starting: dict[Point, list[ExposedFace]] = {}
        self._ending: dict[Point, list[ExposedFace]] = {}

    def update(self, toggled: list[tuple[int, Layer, Piece]], edited: list[Piece]) -> None:
        """Remove each piece that is here, and add each that is not. Outside the `edited` boxes,
        the new pieces must cover just what the old ones did."""
        new, gone = [], []
        for number, layer, piece in toggled:
            if solid := self._solids.pop((number, piece), None):
                self._set_faces(solid, [])
                gone.append(solid)
            else:
                new.append(self._solids.setdefault((number, piece), SolidPiece(layer, piece)))
        entries: list[Piece] = [(*solid.box, solid) for solid in gone + new]
        self._index.toggle(entries)
        self._irregular.toggle(e for e in entries if not e[4].is_box or any(n % 1 for n in e[:4]))
        for solid in dict.fromkeys(new + [each for box in edited for each in self.solids_in(box)]):
            self._set_faces(solid, list(self._exposed(solid)))

    def has_only_whole_cells(self, box: Piece) -> bool:
        """True if every solid within half a tile of the box is made of whole cells."""
        return not (self._irregular and self._irregular.touching(grown(box, 0.5)))

    def solids_in(self, box: Piece) -> list[SolidPiece]:
        return [entry[4] for entry in self._index.touching(box)]

    def faces_in(self, box: Piece) -> list[ExposedFace]:
        """Return the faces whose bounding boxes touch this box."""
        left, top, right, bottom = box
        return [
            face
            for solid in self.solids_in(box)
            for face in solid.faces
            for (ax, ay), (bx, by), _, _ in [face]
            if (ax <= right or bx <= right) and (ax >= left or bx >= left)
            if (ay <= bottom or by <= bottom) and (ay >= top or by >= top)
        ]

    def faces_from(self, point: Point) -> list[ExposedFace]:
        return self._starting.get(point, [])

    def beside(self, face: ExposedFace, way: int) -> ExposedFace | None:
        """Return the next face along the surface, or with a `way` of -1 the one before.

        Where two solids touch at just a point, the sharpest turn keeps to the same solid.
        """
        faces = self._starting.get(face.end) if way > 0 else self._ending.get(face.start)
        if faces and len(faces) > 1:
            return max(faces, key=lambda other: way * angle(face.heading, other.heading))
        return faces[0] if faces else None

    def _set_faces(self, solid: SolidPiece, faces: list[ExposedFace]) -> None:
        """Replace a solid's faces, and file the new ones under their two ends."""
        for face in solid.faces:
            for table, point in (self._starting, face.start), (self._ending, face.end):
                table[point].remove(face)
                if not table[point]:
                    del table[point]
        for face in faces:
            self._starting.setdefault(face.start, []).append(face)
            self._ending.setdefault(face.end, []).append(face)
        solid.faces = faces

    def _exposed(self, solid: SolidPiece) -> Iterator[ExposedFace]:
        """Yield what is left of a solid's sides once the buried parts are taken out."""
        near = self._index.touching(grown(solid.box, TINY))
        for start, end, heading in solid.sides:
            (ax, ay), (bx, by) = start, end
            x0, x1 = (ax - TINY, bx + TINY) if ax < bx else (bx - TINY, ax + TINY)
            y0, y1 = (ay - TINY, by + TINY) if ay < by else (by - TINY, ay + TINY)
            buried = [
                span
                for left, top, right, bottom, other in near
                if left <= x1 and right >= x0 and top <= y1 and bottom >= y0 and other is not solid
                if (span := _buried(start, end, heading, solid, other))
            ]
            shown, length = 0.0, dist(start, end)
            for enters, leaves in [*sorted(buried), (1.0, 1.0)]:
                if (enters - shown) * length > 10**-DECIMALS:
                    yield ExposedFace(
                        _along(start, end, shown), _along(start, end, enters), heading, solid
                    )
                shown = max(shown, leaves)


def _buried(
    start: Point, end: Point, heading: Point, solid: SolidPiece, other: SolidPiece
) -> tuple[float, float] | None:
    """Return the part of a solid's side that another hides, as shares of the way along it."""
    (ax, ay), (bx, by), enters, leaves = start, end, 0.0, 1.0
    for nx, ny, offset in other.planes:
        first, last = nx * ax + ny * ay - offset, nx * bx + ny * by - offset
        if first <= TINY and last <= TINY:
            if first < -TINY or last < -TINY:
                return None
            if heading[0] * ny > heading[1] * nx and solid.rank > other.rank:
                return None  # the two are flush, and this one has the surface
        elif first < 0:
            enters = max(enters, first / (first - last))
        elif last < 0:
            leaves = min(leaves, first / (first - last))
    return (enters, leaves) if (leaves - enters) * dist(start, end) > TINY else None


def _along(start: Point, end: Point, share: float) -> Point:
    x, y = start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
    return (round(x, DECIMALS), round(y, DECIMALS)) if x % 1 or y % 1 else (x, y)


def unit(x: float, y: float) -> Point:
    length = hypot(x, y)
    return x / length, y / length


def angle(first: Point, second: Point) -> float:
    """Return the turn from one heading to another, in radians: positive at a convex corner."""
    (ax, ay), (bx, by) = first, second
    return atan2(ax * by - ay * bx, ax * bx + ay * by)
