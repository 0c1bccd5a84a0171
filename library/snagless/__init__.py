"""Merged tile colliders that follow their edits, and a seam guard, for pymunk."""

from snagless.geometry.outline import trace
from snagless.geometry.strategies import merge
from snagless.physics.guard import guard
from snagless.physics.material import Material
from snagless.physics.one_way import drop_through
from snagless.physics.tile_shapes import add_tiles
from snagless.physics.tilemap import TileMap

__all__ = ["Material", "TileMap", "add_tiles", "drop_through", "guard", "merge", "trace"]
