"""The "outline" strategy: each island's surface as a chain of segments, with a solid core.

An engine's segment is a capsule: a line with a radius. Drawn on the surface it would stick out of
the tiles, so its line is moved in by the radius. Each end is told where the chain goes next, by a
ghost vertex. The engine then drops the contacts with that end which belong to the next segment, so
a mover crosses a joint as if it were not there, even between two bodies.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import dist, pi, tan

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
    box_around,
    corners_of,
    grown,
    turn,
)
from snagless.geometry.surface import Face, Surface, angle, unit

# In tiles. Ghost vertices work only while a mover has sunk less than the radius, so it must exceed
# one step of a fast fall. It also rounds off ledges, so it is no larger than that needs.
RADIUS = 1 / 4
THINNEST = RADIUS / 256
STRAIGHT = 1e-6  # radians
SHARP = pi / 2 + 0.01  # radians of turn; a sharper corner gets a thin capsule for its point


class Outline:
    """Turns the changes to a map's merged pieces into changes to its chains and cores."""

    def __init__(self, layers: Sequence[Layer], shape: tuple[int, ...], tile_size: Point) -> None:
        self._layers, self._shape = layers, shape
        self._stretch = tile_size[0] / min(tile_size), tile_size[1] / min(tile_size)
        self._islands: dict[int, tuple[Chains, Core]] = {}

    def follow(self, changes: Changes, edited: list[Rect]) -> Changes:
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
        reach = 2 - all(_is_within_its_cell(layer) for layer in self._layers)
        near = [grown(rect, reach) for rect in edited]
        # Tiles that differ only in their outline share segments, which go to the first one's layer.
        first_of = {layer.substance: n for n, layer in reversed(list(enumerate(self._layers)))}
        for island, toggled in traced.items():
            if island not in self._islands:
                self._islands[island] = Chains(self._stretch), Core(self._shape, RADIUS)
            chains, core = self._islands[island]
            chains.surface.update(toggled, near)
            for substance, piece in chains.update(near) | core.update(chains.surface, near):
                result[first_of[substance]].add(piece)
        return dict(sorted(result.items()))


def _is_within_its_cell(layer: Layer) -> bool:
    return all(0 <= n <= 1 for part in layer.parts for corner in part for n in corner)


class Chains:
    """An edge is a straight run of faces that have one material and one body."""

    def __init__(self, stretch: Point) -> None:
        self.surface = Surface()
        self._stretch = stretch  # from tiles to units that are as long in x as in y
        self._edges = BoxIndex()  # a box, then the edge's start, its layer and its capsules

    def update(self, edited: list[Piece]) -> set[tuple[int, Piece]]:
        """Make again the edges that touch these boxes. Returns the capsules that came or went."""
        old = {edge for box in edited for edge in self._edges.touching(box)}
        faces = [face for box in edited for face in self.surface.faces_in(box)]
        # The box round a slanting edge may touch an edit that none of its faces does.
        faces += [
            f for edge in old for f in self.surface.faces_from(edge[4]) if f.heading == edge[5]
        ]
        new, seen = set(), set[Face]()
        for face in faces:
            if face not in seen:
                (first, before), (last, after) = (self._walk(face, way, seen) for way in (-1, 1))
                capsules = tuple(self._capsules(before, first, last, after))
                box = box_around([first.start, last.end])
                new.add((*box, first.start, first.heading, face.solid.label[0], capsules))
        self._edges.toggle(old ^ new)
        before_and_after = [{(e[6], each) for e in edges for each in e[7]} for edges in (old, new)]
        return set.symmetric_difference(*before_and_after)

    def _walk(self, face: Face, way: int, seen: set[Face]) -> tuple[Face, Face]:
        """The last face of this one's edge in one direction, and the face beyond it."""
        while True:
            seen.add(face)
            beyond = self.surface.beside(face, way)
            if not beyond:  # the next was too short to keep
                return face, face
            is_straight = abs(angle(face.heading, beyond.heading)) < STRAIGHT
            if not is_straight or beyond.solid.label != face.solid.label:
                return face, beyond
            face = beyond

    def _capsules(self, before: Face, first: Face, last: Face, after: Face) -> Iterator[Capsule]:
        """One capsule for an edge, and a thin one more for each sharp point.

        Its line stops short of a convex corner, and runs on past a concave one, to meet the next.
        """
        (sx, sy), ends, owner = self._stretch, (first.start, last.end), first.solid.label[1]
        (ax, ay), (bx, by) = start, end = [(x * sx, y * sy) for x, y in ends]
        length, (dx, dy) = dist(start, end), unit(bx - ax, by - ay)
        coming, going = (unit(f.heading[0] * sx, f.heading[1] * sy) for f in (before, after))
        turns = angle(coming, (dx, dy)), angle((dx, dy), going)
        # How far from each corner the line ends, in radii. Rounding makes a square corner's 1.
        lead, trail = (max(round(tan(each / 2), 9), -1) for each in turns)
        # Only a convex corner bends the ghost. At a concave one that would drop real contacts.
        coming, going = (
            h if STRAIGHT < t < SHARP else (dx, dy)
            for h, t in zip((coming, going), turns, strict=True)
        )
        box = box_around(ends)
        near = self.surface.faces_in(grown(box, 2 * RADIUS)) if self.surface.is_odd(box) else []
        others = [[(x * sx, y * sy) for x, y in face[:2]] for face in near]

        def line(radius: float, low: float, high: float) -> tuple[Point, Point]:
            x, y = ax - dy * radius, ay + dx * radius
            return (x + dx * low, y + dy * low), (x + dx * high, y + dy * high)

        def fits(radius: float) -> bool:
            if radius * (max(lead, 0) + max(trail, 0)) > length - TINY:
                return False
            a, b = line(radius, lead * radius, length - trail * radius)
            return all(_gap(a, b, c, d) > radius - 1e-5 for c, d in others)

        def capsule(radius: float, low: float, high: float, shown: Point) -> Capsule:
            a, b = line(radius, low, high)
            ghosts = (a[0] - coming[0], a[1] - coming[1]), (b[0] + going[0], b[1] + going[1])
            points = tuple((x / sx, y / sy) for x, y in (ghosts[0], a, b, ghosts[1]))
            first, last = (((ax + dx * n) / sx, (ay + dy * n) / sy) for n in shown)
            stretch = ends[0] if shown[0] == 0 else first, ends[1] if shown[1] == length else last
            return Capsule(*box_around(stretch), stretch, owner, points, radius)

        radius = RADIUS
        while radius > THINNEST and not fits(radius):
            radius /= 2
        low, high, thin = lead * radius, length - trail * radius, radius / 4
        if low < high:
            shown = low if turns[0] > SHARP else 0, high if turns[1] > SHARP else length
            yield capsule(radius, low, high, shown)
            if turns[0] > SHARP:
                yield capsule(thin, lead * thin, low, (0, low))
            if turns[1] > SHARP:
                yield capsule(thin, high, length - trail * thin, (high, length))


def _gap(a: Point, b: Point, c: Point, d: Point) -> float:
    """The distance between two line segments."""
    if turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0:
        return 0
    return min(_away(a, c, d), _away(b, c, d), _away(c, a, b), _away(d, a, b))


def _away(point: Point, start: Point, end: Point) -> float:
    x, y, dx, dy = point[0] - start[0], point[1] - start[1], end[0] - start[0], end[1] - start[1]
    share = min(max((x * dx + y * dy) / (dx * dx + dy * dy), 0), 1)
    return dist((x, y), (dx * share, dy * share))
