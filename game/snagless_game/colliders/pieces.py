"""A map's collision shapes as plain data, in tiles."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import pymunk

from snagless import TileMap
from snagless_game.colliders.materials import kind_of
from snagless_game.tiles import TILE, Kind, Point


class Core(NamedTuple):
    """The capsule that stands for one edge of an outline, just inside it."""

    start: Point
    end: Point
    radius: float


class Piece(NamedTuple):
    """One shape: a convex polygon, or a segment if it has two points. They lie on its surface."""

    points: tuple[Point, ...]
    sensor: bool = False
    core: Core | None = None
    traced: bool = False  # part of an outline, or of its filling


class Collider(NamedTuple):
    """The shapes of one kind on one static body."""

    kind: Kind
    shapes: tuple[Piece, ...]


def colliders_of(tiles: TileMap, shapes: Iterable[pymunk.Shape], traced: bool) -> list[Collider]:
    """Those of the shapes that are the map's, in an order that its history does not affect."""
    found: defaultdict[tuple[Kind, object], list[Piece]] = defaultdict(list)
    for shape in shapes:
        if (material := tiles.material_of(shape)) and (body := shape.body):
            points, core = tiles.corners_of(shape), None
            if isinstance(shape, pymunk.Segment) and shape.radius:
                start, end = ((body.position + each) / TILE for each in (shape.a, shape.b))
                core = Core(start, end, shape.radius / TILE)
            is_traced = traced and not (material.sensor or material.one_way)
            is_line = len(points) == 2 and not core
            points = tuple((float(x), float(y)) for x, y in points)
            piece = Piece(points, material.sensor, core, is_traced and not is_line)
            found[kind_of(material), body].append(piece)
    colliders = [
        Collider(kind, tuple(sorted(pieces, key=lambda piece: piece.points)))
        for (kind, _), pieces in found.items()
    ]
    return sorted(colliders, key=lambda each: (each.kind.code, [p.points for p in each.shapes]))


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
