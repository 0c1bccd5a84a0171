"""Merged tile colliders that follow their edits, and a seam guard, for pymunk."""

from snagless.character.body_shapes import BODY_SHAPES
from snagless.character.character import Character
from snagless.geometry.strategies import STRATEGIES, merge
from snagless.geometry.tracing import trace
from snagless.physics.guard import Guard, guard
from snagless.physics.material import Material
from snagless.physics.meter import Snag, SnagMeter
from snagless.physics.off_grid import Block, Polygon
from snagless.physics.one_way import drop_through, make_one_way
from snagless.physics.placement import nearest_free
from snagless.physics.tile_shapes import add_tiles
from snagless.physics.tilemap import TileMap

__all__ = [
    "BODY_SHAPES",
    "STRATEGIES",
    "Block",
    "Character",
    "Guard",
    "Material",
    "Polygon",
    "Snag",
    "SnagMeter",
    "TileMap",
    "add_tiles",
    "drop_through",
    "guard",
    "make_one_way",
    "merge",
    "nearest_free",
    "trace",
]
