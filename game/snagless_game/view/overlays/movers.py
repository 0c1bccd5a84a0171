"""The shapes of the player, crates and lifts, read back from the engine for drawing."""

import pygame
import pymunk

from snagless_game.colliders.pieces import ColliderShape
from snagless_game.colliders.roles import Role
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import TILE, Colour
from snagless_game.view import palette
from snagless_game.view.overlays.diagram import rounded

COLOURS: dict[int, Colour] = {Role.PLAYER: palette.WHITE, Role.CRATE: palette.ACCENT}
LIFT_COLOUR = palette.DIM
MOVING = pymunk.ShapeFilter(mask=int(Role.PLAYER | Role.CRATE | Role.ONE_WAY))


def movers_in(terrain: Terrain, area: pygame.Rect) -> list[tuple[ColliderShape, Colour]]:
    """Return the shape and colour of each mover that touches an area, given in world px."""
    box = pymunk.BB(area.left, area.top, area.right, area.bottom)
    return [
        (_plain(shape), COLOURS.get(shape.filter.categories, LIFT_COLOUR))
        for shape in terrain.space.bb_query(box, MOVING)
        if shape not in terrain.kinds
    ]


def _plain(shape: pymunk.Shape) -> ColliderShape:
    assert isinstance(shape, pymunk.Poly | pymunk.Segment | pymunk.Circle) and shape.body
    if isinstance(shape, pymunk.Poly):
        corners = shape.get_vertices()
    else:
        corners = [shape.a, shape.b] if isinstance(shape, pymunk.Segment) else [shape.offset]
    points = [shape.body.local_to_world(corner) / TILE for corner in corners]
    return ColliderShape(tuple(rounded(points, shape.radius / TILE)))
