"""Colliders as plain data, in tiles, and the shapes that each kind of tile has."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from snagless.geometry.masks import Floats
from snagless_game.colliders.convex import convex_pieces
from snagless_game.level import Polygon
from snagless_game.tiles import Kind, Point

PLATFORM_THICKNESS = 0.25  # tiles; it is decided by height, so this only has to be hit in a fall
SPIKE_HEIGHT = 0.5  # share of the cell, from its bottom, that harms
SPIKE_BASE = 0.125  # tiles, under the cell, so that its top is level with the floor beside it
LAVA_DEPTH = 0.75  # share of the cell; the rest spares feet that overhang the bank


class Core(NamedTuple):
    """The capsule that stands for one edge of an outline, just inside it."""

    before: Point  # a ghost vertex: which way the chain came from
    start: Point
    end: Point
    after: Point
    radius: float


class Piece(NamedTuple):
    """One shape: a convex polygon, or a segment if it has two points. They lie on its surface."""

    points: tuple[Point, ...]
    sensor: bool = False
    core: Core | None = None


class Collider(NamedTuple):
    """One static body."""

    kind: Kind
    shapes: tuple[Piece, ...]


def is_sensor(kind: Kind) -> bool:
    return not (kind.solid or kind.one_way)


def box_pieces(
    kind: Kind, left: float, top: float, right: float, bottom: float
) -> tuple[Piece, ...]:
    """The shapes of a tile, a block or a merged box of this kind."""

    def band(upper: float, lower: float, sensor: bool = False) -> Piece:
        return Piece(((left, upper), (right, upper), (right, lower), (left, lower)), sensor)

    if kind.polygon:
        width, height = right - left, bottom - top
        return (Piece(tuple((left + x * width, top + y * height) for x, y in kind.polygon)),)
    if kind.one_way:
        return (band(top, top + PLATFORM_THICKNESS),)
    if kind.impales and kind.points != (0, -1):  # on a wall or ceiling, which is its base
        across, down = (SPIKE_HEIGHT * step for step in kind.points)
        width, height = right - left, bottom - top
        left, right = left - min(across, 0) * width, right - max(across, 0) * width
        return (band(top, bottom - down * height, sensor=True),)
    if kind.impales:
        tips = bottom - SPIKE_HEIGHT * (bottom - top)
        return band(tips, bottom, sensor=True), band(bottom, bottom + SPIKE_BASE)
    if kind.harmful:
        return (band(bottom - LAVA_DEPTH * (bottom - top), bottom, is_sensor(kind)),)
    return (band(top, bottom, is_sensor(kind)),)


def polygon_pieces(polygon: Polygon) -> tuple[Piece, ...]:
    """Convex pieces; or its edges as segments, if it is open, flat or crosses itself."""
    points = polygon.points
    convex = convex_pieces(points) if polygon.closed else []
    outlines = [tuple(as_points(piece)) for piece in convex]
    if not outlines:
        path = points + points[:1] if polygon.closed else points
        edges = {frozenset(edge): edge for edge in pairwise(path) if edge[0] != edge[1]}
        outlines = list(edges.values())
    return tuple(Piece(outline, is_sensor(polygon.kind)) for outline in outlines)


def as_points(array: Floats) -> Iterator[Point]:
    return zip(*array.T.tolist(), strict=True)


def as_json(colliders: Iterable[Collider]) -> dict[str, Any]:
    """What `export` prints, ready for `json.dumps`."""
    return {
        "bodies": [
            {
                "kind": kind.name,
                "shapes": [
                    {"points": [list(point) for point in piece.points], "sensor": piece.sensor}
                    for piece in shapes
                ],
            }
            for kind, shapes in colliders
        ]
    }
