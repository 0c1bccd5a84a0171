"""A Tiled layer, read with pytmx, in a space whose y points up. A ball rolls down it.

Each tile has the collision shapes and the friction that its tileset gives it, or else is a box.
"""

from itertools import chain
from pathlib import Path

import pymunk
import pytmx

import snagless

tiled = pytmx.TiledMap(str(Path(__file__).with_name("hillside.tmx")))
size = width, height = tiled.tilewidth, tiled.tileheight


def outline(collider, flips):
    """A polygon or rectangle from Tiled's collision editor, as fractions of the cell."""
    for x, y in collider.apply_transformations():
        x, y = x / width, y / height
        x, y = (y, x) if flips.flipped_diagonally else (x, y)
        yield 1 - x if flips.flipped_horizontally else x, 1 - y if flips.flipped_vertically else y


materials = {}
for gid, flips in chain(*tiled.gidmap.values()):  # pytmx numbers each flip of a tile apart
    tile = tiled.get_tile_properties_by_gid(gid) or {}
    polygons = [list(outline(each, flips)) for each in tile.get("colliders", [])] or [None]
    materials[gid] = [snagless.Material(tile.get("friction", 0.8), polygon=p) for p in polygons]

space = pymunk.Space()
space.gravity = 0, -900
cells = tiled.get_layer_by_name("ground").data
tiles = snagless.TileMap(space, cells, size, materials, y_up=True)

start = tiled.get_object_by_name("ball")
ball = pymunk.Body(mass=1, moment=pymunk.moment_for_circle(1, 0, 6))
ball.position = start.x, tiled.height * height - start.y  # Tiled's y points down
circle = pymunk.Circle(ball, 6)
circle.friction = 1
space.add(ball, circle)
snagless.guard(space, ball)

for _ in range(600):
    space.step(1 / 120)

print(f"{(tiles[:] != 0).sum()} tiles became {len(tiles.shapes)} shapes.")
print("The ball ended in row {}, column {}.".format(*tiles.cell_at(ball.position)))
