"""The "outline" strategy: each island's surface as a chain of segments, with a solid core.

An engine's segment is a capsule: a line with a radius. Drawn on the surface it would stick out of
the tiles, so its line is moved in by the radius. Each end is told where the chain goes next, by a
ghost vertex. The engine then drops the contacts with that end which belong to the next segment, so
a mover crosses a joint as if it were not there, even between two bodies.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from math import dist, tan

from snagless.geometry.box_index import BoxIndex
from snagless.geometry.core import Core
from snagless.geometry.layers import Layer
from snagless.geometry.pieces import (
    TINY,
    Capsule,
    Changes,
    Piece,
    Point,
    Rect,
    corners_of,
    grown,
    turn,
)
from snagless.geometry.surface import ExposedFace, IslandSurface, angle, unit

# In tiles. Ghost vertices work only while a mover has sunk less than the radius, so it must exceed
# one step of a fast fall. It also rounds off ledges, so it is no larger than that needs.
RADIUS = 1 / 4
THINNEST = RADIUS / 256
MOST_ROUNDING = 1 / 3  # tiles; a capsule is made thinner if its corner would round off more
STRAIGHT = 1e-6  # radians


class Outline:
    """Turns the changes to a map's merged pieces into changes to its chains and cores."""

    def __init__(self, layers: Sequence[Layer], shape: tuple[int, ...], tile_size: Point) -> None:
        self._layers = layers
        self._stretch = tile_size[0] / min(tile_size), tile_size[1] / min(tile_size)
        self._shape = shape
        self._islands: dict[int, tuple[Chains, Core]] = {}

    def follow(self, changes: Changes, edited: list[Rect]) -> Changes:
        """Return the shapes that come or go. What is not outlined passes through unchanged."""
        traced: defaultdict[int, list[tuple[int, Layer, Piece]]] = defaultdict(list)
        result: defaultdict[int, set[Piece]] = defaultdict(set)
        for number, pieces in changes.items():
            layer = self._layers[number]
            for piece in pieces:
                if layer.island and len(corners_of(piece)) > 2:
                    traced[layer.island].append((number, layer, piece))
                else:
                    result[number].add(piece)
        # A capsule depends on what lies within a cell of it, and a tile may overhang its cell.
        reach = 2 if any(layer.overhangs for layer in self._layers) else 1
        near = [grown(rect, reach) for rect in edited]
        # Tiles that differ only in their polygon share segments, which go to the first one's layer.
        first_of = {layer.substance: n for n, layer in reversed(list(enumerate(self._layers)))}
        for island, toggled in traced.items():
            if island not in self._islands:
                self._islands[island] = Chains(self._stretch), Core(self._shape, RADIUS)
            chains, core = self._islands[island]
            chains.surface.update(toggled, near)
            for substance, piece in chains.update(near) | core.update(chains.surface, near):
                result[first_of[substance]].add(piece)
        return dict(sorted(result.items()))


class Chains:
    """A capsule for each edge: a straight run of faces that have one material and one body."""

    def __init__(self, stretch: Point) -> None:
        self.surface = IslandSurface()
        self._stretch = stretch  # from tiles to units that are as long in x as in y
        self._edges = BoxIndex()  # each is a box, then a heading, a substance and a capsule

    def update(self, edited: list[Piece]) -> set[tuple[int, Piece]]:
        """Remake the edges that touch these boxes, and return the capsules that came or went."""
        old = {edge for box in edited for edge in self._edges.touching(box)}
        faces = [face for box in edited for face in self.surface.faces_in(box)]
        for *_, heading, _, capsule in old:  # a slanting edge's box reaches where its faces do not
            starting = self.surface.faces_from(capsule.corners[0])
            faces += [face for face in starting if dist(face.heading, heading) < STRAIGHT]
        new, seen = set(), set[ExposedFace]()
        for face in faces:
            if face not in seen:
                first, before = self._walk(face, -1, seen)
                last, after = self._walk(face, 1, seen)
                capsule = self._capsule(before, first, last, after)
                new.add((*capsule[:4], first.heading, first.solid.substance, capsule))
        self._edges.toggle(changed := old ^ new)
        return {edge[5:] for edge in changed}

    def _walk(
        self, face: ExposedFace, way: int, seen: set[ExposedFace]
    ) -> tuple[ExposedFace, ExposedFace]:
        """Return the last face of this one's edge in one direction, and the face beyond it."""
        while True:
            seen.add(face)
            beyond = self.surface.beside(face, way)
            if not beyond:  # the next face was too short to keep
                return face, face
            if dist(face.heading, beyond.heading) > STRAIGHT or not beyond.solid.joins(face.solid):
                return face, beyond
            face = beyond

    def _capsule(
        self, before: ExposedFace, first: ExposedFace, last: ExposedFace, after: ExposedFace
    ) -> Capsule:
        """Return the thickest capsule that fits under the edge that runs from `first` to `last`.

        Its line stops short of a convex corner, and runs on past a concave one, to meet the next.
        """
        (sx, sy), (x0, y0), (x1, y1) = self._stretch, first.start, last.end
        start, end = (x0 * sx, y0 * sy), (x1 * sx, y1 * sy)
        heading, (lead, coming), (trail, going) = _joints(
            before.heading, first.heading, after.heading, self._stretch
        )
        box = min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
        others = []  # the faces on its solid side, which it must not stick out of
        if not self.surface.has_only_whole_cells(box):  # the terrain may be thinner than a capsule
            others = [
                ((a[0] * sx, a[1] * sy), (b[0] * sx, b[1] * sy))
                for a, b, _, _ in self.surface.faces_in(grown(box, 2 * RADIUS))
                if turn(first.start, last.end, a) > 0 or turn(first.start, last.end, b) > 0
            ]
        radius, length = RADIUS, dist(start, end)
        while True:
            a = _moved(start, heading, lead * radius, radius)
            b = _moved(end, heading, -trail * radius, radius)
            rounded = radius * max(lead, 0), radius * max(trail, 0)
            fits = sum(rounded) < length - TINY and max(rounded) <= MOST_ROUNDING
            if radius <= THINNEST or (fits and all(_gap(a, b, *o) > radius - 1e-5 for o in others)):
                break
            radius /= 2
        points = _moved(a, coming, -1, 0), a, b, _moved(b, going, 1, 0)
        line = tuple([(x / sx, y / sy) for x, y in points])
        return Capsule(*box, (first.start, last.end), first.solid.owner, line, radius)


@lru_cache(maxsize=1024)
def _joints(
    before: Point, along: Point, after: Point, stretch: Point
) -> tuple[Point, tuple[float, Point], tuple[float, Point]]:
    """Return an edge's heading once stretched, and two facts about each of its ends.

    Those are how many radii short of the corner its line stops, and the heading of its ghost.
    """
    coming, heading, going = (
        unit(x * stretch[0], y * stretch[1]) for x, y in (before, along, after)
    )

    def joint(bend: float, other: Point) -> tuple[float, Point]:
        # Only a convex corner bends a ghost. At a concave one that would drop real contacts.
        return max(round(tan(bend / 2), 9), -1), other if bend > STRAIGHT else heading

    return heading, joint(angle(coming, heading), coming), joint(angle(heading, going), going)


def _moved(point: Point, heading: Point, forwards: float, inwards: float) -> Point:
    """Move a point along a heading, and to the right of it, where the solid is."""
    (x, y), (dx, dy) = point, heading
    return x + dx * forwards - dy * inwards, y + dy * forwards + dx * inwards


def _gap(a: Point, b: Point, c: Point, d: Point) -> float:
    """Return the distance between the line segments ab and cd."""
    if turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0:
        return 0
    return min(_away(a, c, d), _away(b, c, d), _away(c, a, b), _away(d, a, b))


def _away(point: Point, start: Point, end: Point) -> float:
    """Return the distance from a point to a line segment."""
    x, y, dx, dy = point[0] - start[0], point[1] - start[1], end[0] - start[0], end[1] - start[1]
    share = min(max((x * dx + y * dy) / (dx * dx + dy * dy), 0), 1)
    return dist((x, y), (dx * share, dy * share))
