"""What is really in a World's space near some place, read back from the engine as plain data."""

import pygame
import pymunk

from snagless.physics.shapes import body_of, hull
from snagless_game.colliders.pieces import Collider, Core, Piece
from snagless_game.colliders.seams import exposed_seams
from snagless_game.sim.roles import Role
from snagless_game.sim.world import World
from snagless_game.tiles import TILE, Colour
from snagless_game.view import palette

MOVER_COLOURS: dict[int, Colour] = {Role.PLAYER: palette.WHITE, Role.CRATE: palette.ACCENT}
LIFT_COLOUR = palette.DIM
MOVING = pymunk.ShapeFilter(mask=int(Role.PLAYER | Role.CRATE | Role.ONE_WAY))

Seam = tuple[float, ...]  # x and y in tiles, then the normal of its face


def terrain_in(world: World, area: pygame.Rect) -> list[Collider]:
    """The terrain that touches an area in px: a Collider for each shape, in tiles."""
    kinds, shapes = world.terrain.kinds, _query(world, area, pymunk.ShapeFilter())
    return [Collider(kinds[shape], (_piece(shape),)) for shape in shapes if shape in kinds]


def terrain_boxes(world: World, area: pygame.Rect) -> set[pymunk.BB]:
    """The bounding boxes of the same shapes: a quick way to tell whether they have changed."""
    kinds = world.terrain.kinds
    return {shape.bb for shape in _query(world, area, pymunk.ShapeFilter()) if shape in kinds}


def movers_in(world: World, area: pygame.Rect) -> list[tuple[Piece, Colour]]:
    """The player, crates and lifts that touch an area."""
    return [
        (_piece(shape), MOVER_COLOURS.get(shape.collision_type, LIFT_COLOUR))
        for shape in _query(world, area, MOVING)
        if shape not in world.terrain.kinds
    ]


def seams_among(terrain: list[Collider]) -> set[Seam]:
    """The exposed seams in what `terrain_in` found. Near the area's edge, some may be false."""
    # A capsule counts as the box round it. Those of one chain then overlap, but that is no seam.
    boxes = [Collider(each.kind, (each.shapes[0]._replace(core=None),)) for each in terrain]
    chained = [box for box, real in zip(boxes, terrain, strict=True) if real.shapes[0].core]
    seams = _seams(boxes)
    for kind in {box.kind for box in chained}:
        seams -= _seams([box for box in chained if box.kind is kind])
    return seams


def _seams(colliders: list[Collider]) -> set[Seam]:
    return set(map(tuple, exposed_seams(colliders).round(6).tolist()))


def _query(world: World, area: pygame.Rect, wanted: pymunk.ShapeFilter) -> list[pymunk.Shape]:
    return world.space.bb_query(pymunk.BB(area.left, area.top, area.right, area.bottom), wanted)


def _piece(shape: pymunk.Shape) -> Piece:
    """A circle or a capsule has a core, and the box round it for points."""
    (corners, radius), origin = hull(shape), body_of(shape).position
    points = tuple((origin + corner) / TILE for corner in corners)
    if not radius:
        return Piece(points, shape.sensor)
    left, top, right, bottom = (side / TILE for side in shape.bb)
    box = (left, top), (right, top), (right, bottom), (left, bottom)
    start, end = points[0], points[-1]
    return Piece(box, shape.sensor, Core(start, start, end, end, radius / TILE))
