"""Reading shapes back from the engine as plain data, so that what is drawn is what is there."""

import pygame
import pymunk

from snagless_game.colliders.pieces import Collider, Core, Piece
from snagless_game.colliders.seams import exposed_seams
from snagless_game.sim.roles import Role
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import TILE, Colour
from snagless_game.view import palette
from snagless_game.view.overlays.diagram import rounded

MOVER_COLOURS: dict[int, Colour] = {Role.PLAYER: palette.WHITE, Role.CRATE: palette.ACCENT}
LIFT_COLOUR = palette.DIM
MOVING = pymunk.ShapeFilter(mask=int(Role.PLAYER | Role.CRATE | Role.ONE_WAY))

Seam = tuple[float, ...]  # x and y in tiles, then the normal of its face


def terrain_shapes(terrain: Terrain, area: pygame.Rect) -> list[pymunk.Shape]:
    """The terrain's shapes that touch an area in world px."""
    kinds = terrain.kinds
    return [shape for shape in _query(terrain, area, pymunk.ShapeFilter()) if shape in kinds]


def colliders_of(terrain: Terrain, shapes: list[pymunk.Shape]) -> list[Collider]:
    """One Collider for each shape, in tiles."""
    return [Collider(terrain.kinds[shape], (piece_of(shape),)) for shape in shapes]


def movers_in(terrain: Terrain, area: pygame.Rect) -> list[tuple[Piece, Colour]]:
    """The player, crates and lifts that touch an area in world px."""
    return [
        (piece_of(shape), MOVER_COLOURS.get(shape.collision_type, LIFT_COLOUR))
        for shape in _query(terrain, area, MOVING)
        if shape not in terrain.kinds
    ]


def seams_among(colliders: list[Collider]) -> set[Seam]:
    """The exposed seams in part of the terrain. Near the edge of that part, some may be false."""
    # A capsule counts as the box round it. Those of one chain then overlap, but that is no seam.
    boxes = [Collider(each.kind, (each.shapes[0]._replace(core=None),)) for each in colliders]
    chained = [box for box, real in zip(boxes, colliders, strict=True) if real.shapes[0].core]
    seams = _seams(boxes)
    for kind in {box.kind for box in chained}:
        seams -= _seams([box for box in chained if box.kind is kind])
    return seams


def piece_of(shape: pymunk.Shape) -> Piece:
    assert isinstance(shape, pymunk.Poly | pymunk.Segment | pymunk.Circle) and shape.body
    if isinstance(shape, pymunk.Poly):
        corners = shape.get_vertices()
    else:
        corners = [shape.a, shape.b] if isinstance(shape, pymunk.Segment) else [shape.offset]
    (x, y), radius = shape.body.position, shape.radius / TILE  # nothing in this game rotates
    points = [((x + dx) / TILE, (y + dy) / TILE) for dx, dy in corners]
    if radius and isinstance(shape, pymunk.Segment):
        left, top, right, bottom = (side / TILE for side in shape.bb)
        box, (start, end) = ((left, top), (right, top), (right, bottom), (left, bottom)), points
        return Piece(box, shape.sensor, Core(start, start, end, end, radius))
    return Piece(tuple(rounded(points, radius)), shape.sensor)


def _seams(colliders: list[Collider]) -> set[Seam]:
    return set(map(tuple, exposed_seams(colliders).round(6).tolist()))


def _query(terrain: Terrain, area: pygame.Rect, wanted: pymunk.ShapeFilter) -> list[pymunk.Shape]:
    return terrain.space.bb_query(pymunk.BB(area.left, area.top, area.right, area.bottom), wanted)
