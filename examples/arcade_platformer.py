"""An Arcade game with a Character on a TileMap. Arrows run and jump, and a click digs.

The sprites only draw. The physics is a plain pymunk space, in which y points up as Arcade's does.
"""

import arcade
import pymunk

import snagless

TILE = 48
LEVEL = [
    "#..................#",
    "#..................#",
    "#..................#",
    "#..........###.....#",
    "#.......#..........#",
    "#......###.......###",
    "####################",
    "####################",
]


class Game(arcade.Window):
    def __init__(self):
        super().__init__(len(LEVEL[0]) * TILE, len(LEVEL) * TILE, "Click to dig")
        self.space, self.held = pymunk.Space(), set()
        self.space.gravity = 0, -1800
        cells = [[glyph == "#" for glyph in row] for row in LEVEL]
        self.tiles = snagless.TileMap(self.space, cells, TILE, y_up=True)
        self.hero = snagless.Character(self.space, (2 * TILE, 3 * TILE), (30, 42))

        self.sprites, self.walls = arcade.SpriteList(), {}
        for x in range(TILE // 2, self.width, TILE):
            for y in range(TILE // 2, self.height, TILE):
                if self.tiles[cell := self.tiles.cell_at((x, y))]:
                    self.walls[cell] = arcade.SpriteSolidColor(TILE, TILE, x, y, (110, 84, 62))
        self.player = arcade.SpriteSolidColor(30, 42)
        self.sprites.extend([*self.walls.values(), self.player])

    def on_fixed_update(self, delta_time):
        move = (arcade.key.RIGHT in self.held) - (arcade.key.LEFT in self.held)
        self.hero.control(move, jump=arcade.key.UP in self.held)
        self.space.step(delta_time)
        if self.hero.body.position.y < -TILE:  # it has fallen out of the level
            self.hero.teleport((2 * TILE, self.height))
        self.player.position = tuple(self.hero.body.position)

    def on_draw(self):
        self.clear((24, 26, 40))
        self.sprites.draw()

    def on_key_press(self, symbol, modifiers):
        self.held.add(symbol)

    def on_key_release(self, symbol, modifiers):
        self.held.discard(symbol)

    def on_mouse_press(self, x, y, button, modifiers):
        if (cell := self.tiles.cell_at((x, y))) in self.walls:
            self.tiles[cell] = 0
            self.walls.pop(cell).kill()


if __name__ == "__main__":
    Game().run()
