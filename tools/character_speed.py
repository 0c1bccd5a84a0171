"""Time a guarded Character and its step beside Arcade 3's PhysicsEnginePlatformer.update.

Both take the same buttons over the same tiles at 60 Hz, by turns, in one process. It needs
`pip install "arcade<4" ./library` in an environment of its own, as Arcade 3 pins pymunk 6.9.
"""

import random
from time import process_time

import arcade
import pymunk

import snagless

TILE, SIZE, RATE = 32, (20, 28), 60
SPEED, JUMP = 4, 11  # Arcade's, in pixels a frame; its gravity is 0.5
FRAMES, ROUNDS = 1200, 7
ROWS, COLUMNS = 12, 200


def level(roughness):
    """Return ground that steps up or down at this share of its columns, with row 0 on top."""
    chance, height, heights = random.Random(0), 3, []
    for _ in range(COLUMNS):
        if chance.random() < roughness:
            height = min(max(height + chance.choice((-1, 1)), 2), 6)
        heights.append(height)
    return [[ROWS - row <= height for height in heights] for row in range(ROWS)]


def ours(cells):
    space = pymunk.Space()
    space.gravity = 0, -1800
    snagless.TileMap(space, cells, TILE, y_up=True)
    hero = snagless.Character(
        space, (48, 5 * TILE), SIZE, run_speed=SPEED * RATE, jump_height=JUMP**2, rise_time=0.37
    )

    def frame(move, jump):
        hero.control(move, jump)
        space.step(1 / RATE)

    return frame, lambda: hero.body.position.x


def arcades(cells):
    walls = arcade.SpriteList(use_spatial_hash=True, lazy=True)
    for row, line in enumerate(cells):
        for column in (column for column, solid in enumerate(line) if solid):
            centre = (column + 0.5) * TILE, (ROWS - row - 0.5) * TILE
            walls.append(arcade.SpriteSolidColor(TILE, TILE, *centre))
    player = arcade.SpriteSolidColor(*SIZE, 48, 5 * TILE)
    engine, held = arcade.PhysicsEnginePlatformer(player, walls=walls), False

    def frame(move, jump):
        nonlocal held
        if jump and not held and engine.can_jump():
            engine.jump(JUMP)
        player.change_x, held = move * SPEED, jump
        engine.update()

    return frame, lambda: player.center_x


RUNS = {  # the ground's roughness, and the buttons in each frame
    "standing": (0, [(0, False)] * FRAMES),
    "running on the flat": (0, [(1, False)] * FRAMES),
    "running and jumping over steps": (0.25, [(1, n % 60 > 35) for n in range(FRAMES)]),
}


def timed(make, cells, buttons):
    """Return the microseconds for each frame, and the tiles covered."""
    frame, x = make(cells)
    started = process_time()
    for move, jump in buttons:
        frame(move, jump)
    return (process_time() - started) / len(buttons) * 1e6, (x() - 48) / TILE


def main():
    print(f"Arcade {arcade.__version__}, pymunk {pymunk.version}; the best of {ROUNDS} rounds\n")
    print("| Run | Character, µs | Arcade, µs | Ratio | Tiles covered |\n|---|---|---|---|---|")
    for name, (roughness, buttons) in RUNS.items():
        cells = level(roughness)
        rounds = [[timed(make, cells, buttons) for make in (ours, arcades)] for _ in range(ROUNDS)]
        (us, here), (them, there) = map(min, zip(*rounds, strict=True))
        print(f"| {name} | {us:.0f} | {them:.0f} | {us / them:.2f} | {here:.0f}, {there:.0f} |")


if __name__ == "__main__":
    main()
