"""Time a guarded Character and its step beside Arcade 3's PhysicsEnginePlatformer.update.

All take the same buttons over the same tiles at 60 Hz, by turns, in one process. Two more columns
show where the time goes: the Character unguarded, and a guarded box that only runs and jumps.

Arcade 3 pins pymunk 6.9, so use a separate environment: `pip install "arcade<4" ./library`.
"""

import random
from functools import partial
from math import inf
from time import process_time

import arcade
import pymunk

import snagless

TILE, SIZE, RATE = 32, (20, 28), 60
START = 48, 5 * TILE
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


def space_of(cells):
    space = pymunk.Space()
    space.gravity = 0, -1800
    snagless.TileMap(space, cells, TILE, y_up=True)
    return space


def character(cells, guarded=True):
    space, tuning = space_of(cells), {"run_speed": SPEED * RATE, "jump_height": JUMP**2}
    hero = snagless.Character(space, START, SIZE, guarded=guarded, rise_time=0.37, **tuning)

    def frame(move, jump):
        hero.control(move, jump)
        space.step(1 / RATE)

    return frame, lambda: hero.body.position.x


def guarded_box(cells):
    """The least that any guarded controller must do: read its contacts, and set a velocity."""
    space, body, held = space_of(cells), pymunk.Body(1, inf), [0, False]

    def integrate(body, gravity, damping, dt):
        (move, jump), normals = held, []
        body.each_arbiter(lambda arbiter: normals.append(arbiter.normal))
        jumps = jump and (0, -1) in normals
        body.velocity = move * SPEED * RATE, JUMP * RATE if jumps else body.velocity.y - RATE / 2

    body.position, body.velocity_func = START, integrate
    space.add(body, pymunk.Poly.create_box(body, SIZE))
    snagless.guard(space, body)

    def frame(*buttons):
        held[:] = buttons
        space.step(1 / RATE)

    return frame, lambda: body.position.x


def arcades(cells):
    walls = arcade.SpriteList(use_spatial_hash=True, lazy=True)
    for row, line in enumerate(cells):
        for column in (column for column, solid in enumerate(line) if solid):
            centre = (column + 0.5) * TILE, (ROWS - row - 0.5) * TILE
            walls.append(arcade.SpriteSolidColor(TILE, TILE, *centre))
    player = arcade.SpriteSolidColor(*SIZE, *START)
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
    return (process_time() - started) / len(buttons) * 1e6, (x() - START[0]) / TILE


MAKERS = {
    "Arcade": arcades,
    "Character": character,
    "Unguarded": partial(character, guarded=False),
    "Guarded box": guarded_box,
}


def main():
    print(f"Arcade {arcade.__version__}, pymunk {pymunk.version}; the best of {ROUNDS} rounds")
    print("Each cell: µs a frame, its ratio to Arcade's, and the tiles covered\n")
    print("| Run |", " | ".join(MAKERS), "|\n|---" + "|---" * len(MAKERS) + "|")
    for name, (roughness, buttons) in RUNS.items():
        cells = level(roughness)
        rounds = [[timed(make, cells, buttons) for make in MAKERS.values()] for _ in range(ROUNDS)]
        best = list(map(min, zip(*rounds, strict=True)))
        results = (f"{us:.0f} µs, {us / best[0][0]:.2f}x, {tiles:.0f}" for us, tiles in best)
        print(f"| {name} |", " | ".join(results), "|")


if __name__ == "__main__":
    main()
