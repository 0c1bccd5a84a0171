"""A map's collision shapes as plain data, in tiles."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import pymunk

from snagless import TileMap
from snagless_game.colliders.materials import kind_of
from snagless_game.tiles import TILE, Kind, Point


class Capsule(NamedTuple):
    """The thick segment that stands for one edge of an outline, and lies just inside it."""

    start: Point
    end: Point
    radius: float


class ColliderShape(NamedTuple):
    """A convex polygon, or a segment if it has two points. The points lie on its surface."""

    points: tuple[Point, ...]
    sensor: bool = False
    capsule: Capsule | None = None
    traced: bool = False  # part of an outline, or of the boxes inside it


class Collider(NamedTuple):
    """The shapes of one kind on one static body."""

    kind: Kind
    shapes: tuple[ColliderShape, ...]


def colliders_of(tiles: TileMap, shapes: Iterable[pymunk.Shape], traced: bool) -> list[Collider]:
    """Group those of the shapes that are the map's by body, sorted so that edits leave no trace."""
    found: defaultdict[tuple[Kind, object], list[ColliderShape]] = defaultdict(list)
    for shape in shapes:
        if (material := tiles.material_of(shape)) and (body := shape.body):
            points, capsule = tiles.corners_of(shape), None
            if isinstance(shape, pymunk.Segment) and shape.radius:
                start, end = ((body.position + each) / TILE for each in (shape.a, shape.b))
                capsule = Capsule(start, end, shape.radius / TILE)
            is_traced = traced and not (material.sensor or material.one_way)
            is_line = len(points) == 2 and not capsule
            points = tuple((float(x), float(y)) for x, y in points)
            plain = ColliderShape(points, material.sensor, capsule, is_traced and not is_line)
            found[kind_of(material), body].append(plain)
    colliders = [
        Collider(kind, tuple(sorted(group, key=lambda each: each.points)))
        for (kind, _), group in found.items()
    ]
    return sorted(colliders, key=lambda each: (each.kind.code, [p.points for p in each.shapes]))


def as_json(colliders: Iterable[Collider]) -> dict[str, Any]:
    """Return the bodies as `export` prints them, ready for `json.dumps`."""
    return {
        "bodies": [
            {
                "kind": kind.name,
                "shapes": [
                    {"points": [list(point) for point in shape.points], "sensor": shape.sensor}
                    for shape in shapes
                ],
            }
            for kind, shapes in colliders
        ]
    }
