"""An Arcade game whose walls are a TileMap. Arrows run and jump, and a click digs.

The sprites only draw the tiles: unlike the player, they are never given to the physics engine.
"""

import arcade
import pymunk

import snagless

TILE = 48
LEVEL = [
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
        self.engine, self.held = arcade.PymunkPhysicsEngine(gravity=(0, -1800)), set()
        cells = [[glyph == "#" for glyph in row] for row in LEVEL]
        self.tiles = snagless.TileMap(self.engine.space, cells, TILE, y_up=True)

        self.sprites, self.walls = arcade.SpriteList(), {}
        for x in range(TILE // 2, self.width, TILE):
            for y in range(TILE // 2, self.height, TILE):
                if self.tiles[cell := self.tiles.cell_at((x, y))]:
                    self.walls[cell] = arcade.SpriteSolidColor(TILE, TILE, x, y, (110, 84, 62))
        self.player = arcade.SpriteSolidColor(30, 42, 2 * TILE, 3 * TILE)
        self.sprites.extend([*self.walls.values(), self.player])
        self.engine.add_sprite(self.player, moment_of_inertia=self.engine.MOMENT_INF)
        self.body = self.engine.get_physics_object(self.player).body
        if hasattr(pymunk.Space, "on_collision"):  # Arcade 3 has pymunk 6, which only merges
            snagless.guard(self.engine.space, self.body)

    def on_update(self, delta_time):
        wanted = 300 * ((arcade.key.RIGHT in self.held) - (arcade.key.LEFT in self.held))
        for _ in range(2):
            self.engine.apply_force(self.player, (12 * (wanted - self.body.velocity.x), 0))
            self.engine.step(1 / 120)

    def on_draw(self):
        self.clear((24, 26, 40))
        self.sprites.draw()

    def on_key_press(self, symbol, modifiers):
        self.held.add(symbol)
        if symbol == arcade.key.UP and self.engine.is_on_ground(self.player):
            self.engine.apply_impulse(self.player, (0, 700))

    def on_key_release(self, symbol, modifiers):
        self.held.discard(symbol)

    def on_mouse_press(self, x, y, button, modifiers):
        if (cell := self.tiles.cell_at((x, y))) in self.walls:
            self.tiles[cell] = 0
            self.walls.pop(cell).kill()


if __name__ == "__main__":
    Game().run()
