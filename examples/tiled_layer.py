"""A Tiled layer, read with pytmx, in a space whose y points up. A ball rolls down it.

Each tile's custom properties in the tileset are the fields of its Material.
"""

from pathlib import Path

import pymunk
import pytmx

import snagless

tiled = pytmx.TiledMap(str(Path(__file__).with_name("hillside.tmx")))
materials = {
    gid: snagless.Material(friction=tile.get("friction", 0.8), slope=tile.get("slope", 0))
    for gid, tile in tiled.tile_properties.items()
}

space = pymunk.Space()
space.gravity = 0, -900
cells, size = tiled.get_layer_by_name("ground").data, (tiled.tilewidth, tiled.tileheight)
tiles = snagless.TileMap(space, cells, size, materials, y_up=True)

start = tiled.get_object_by_name("ball")
ball = pymunk.Body(mass=1, moment=pymunk.moment_for_circle(1, 0, 6))
ball.position = start.x, tiled.height * tiled.tileheight - start.y  # Tiled's y points down
circle = pymunk.Circle(ball, 6)
circle.friction = 1
space.add(ball, circle)
snagless.guard(space, ball)

for _ in range(600):
    space.step(1 / 120)

print(f"{(tiles[:] != 0).sum()} tiles became {len(tiles.shapes)} shapes.")
print("The ball ended in row {}, column {}.".format(*tiles.cell_at(ball.position)))
