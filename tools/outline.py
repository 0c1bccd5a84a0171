"""How well the "outline" strategy does with no guard, and what it costs beside the guard.

python tools/outline.py play     # the game's random play, on the shipped levels and on caves
python tools/outline.py snags    # bare pymunk bodies, at 120 Hz and at 60 Hz
python tools/outline.py cost     # 1,000 walkers
"""

import argparse
import math
import time
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
import pymunk

from audit import faults_in_random_play
from snagless import Material, SnagMeter, TileMap, guard
from snagless_game import formats
from snagless_game.bench.masks import cave
from snagless_game.colliders.materials import MATERIALS
from snagless_game.level import Level
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.tiles import KIND, TILE

LEVELS = Path(__file__).parents[1] / "levels"
CURES = ("sweep", False), ("outline", False), ("sweep", True)  # a strategy, and whether guarded
FILLINGS = [KIND[name].code for name in ("ground", "ground", "ice", "rock", "wood", "sand")]
MOVERS = {  # the shape and the moment
    "upright box": (lambda body: pymunk.Poly.create_box(body, (10, 14)), math.inf),
    "wheel": (lambda body: pymunk.Circle(body, 7), 25),
    "tumbling box": (lambda body: pymunk.Poly.create_box(body, (10, 14)), 25),
}


def with_slopes(cells):
    """The same cells, with a slope in each corner where a floor meets a wall."""
    solid = np.pad(cells != 0, 1, constant_values=True)
    left, right = solid[1:-1, :-2], solid[1:-1, 2:]
    on_floor = (cells == 0) & solid[2:, 1:-1] & ~solid[:-2, 1:-1]
    slopes = [KIND["slope_up"].code, KIND["slope_down"].code]
    return np.select([on_floor & right & ~left, on_floor & left & ~right], slopes, cells)


def mixed_cave(seed, size=48):
    """A walled cave with slopes, in which each tile is of a material picked at random."""
    mask = np.pad(cave(size - 2, seed), 1, constant_values=True)
    return with_slopes(mask * np.random.default_rng(seed).choice(FILLINGS, mask.shape))


def cave_level(seed):
    cells = mixed_cave(seed).astype(np.uint8)
    row, column = np.argwhere(cells == 0)[0].tolist()
    return Level(f"cave-{seed}", "Cave", cells, (column + 0.5, row + 0.5))


def play(count):
    groups = {
        "shipped levels": [formats.load(path) for path in sorted(LEVELS.glob("*.txt"))],
        "mixed caves": [cave_level(seed) for seed in range(count)],
    }
    for name, levels in groups.items():
        for strategy, player in ("sweep", "box"), ("outline", "box"), ("outline", "circle"):
            total = Counter()
            for seed, level in enumerate(levels):
                world = World(level, Mode(strategy, guarded=False, player=player))
                total.update(fault.trouble for fault in faults_in_random_play(world, 6000, seed))
                total["seams"] += world.seams
            print(f"{name:16}{strategy:9}{player:8}{summary(total)}", flush=True)


def summary(total):
    return (
        f"{total['snag']:5} snags in {total['seams']:6,} seams, "
        f"{total['fall'] + total['burial']} times inside the terrain"
    )


def roam(seed, mover, rate, strategy, guarded):
    """Push a body about a cave for a minute, and put it down somewhere else every two seconds."""
    space, cells, chance = pymunk.Space(), mixed_cave(seed), Random(seed)
    space.gravity = 0, 1400
    tiles = TileMap(space, cells, TILE, MATERIALS, strategy=strategy)
    make, moment = MOVERS[mover]
    shape = make(body := pymunk.Body(1, moment))
    shape.friction = 0 if moment == math.inf else 0.7
    space.add(body, shape)
    if guarded:
        guard(space, body)
    meter, total, places = SnagMeter(space, shape, TILE), Counter(), np.argwhere(cells == 0)
    for _ in range(30):
        body.position = tiles.bb_of(chance.choice(places)).center()
        body.velocity, body.angle, body.angular_velocity = (0, 0), 0, 0
        for step in range(2 * rate):
            if step % (rate // 2) == 0:
                speed = chance.choice([-140, 140])
                body.velocity -= 0, chance.choice([0, 250])
            body.velocity = body.velocity.x, np.clip(body.velocity.y, -340, 340)
            body.force = 12 * (speed - body.velocity.x), 0
            space.step(1 / rate)
            total["snag"] += bool(meter.measure())
        cell = tiles.cell_at(body.position)
        total["fall"] += cell is None or tiles[cell] in FILLINGS
    return total + Counter(seams=meter.seams)


def snags(count):
    for mover in MOVERS:
        for rate in 120, 60:
            for strategy, guarded in CURES:
                runs = (roam(seed, mover, rate, strategy, guarded) for seed in range(count))
                cure = strategy + (", guarded" if guarded else "")
                print(
                    f"{mover:14}{rate:4} Hz  {cure:16}{summary(sum(runs, Counter()))}", flush=True
                )


def walk(strategy, guarded, callback=False, walkers=1000, steps=60):
    """Return the milliseconds of a step, with boxes walking on floors of three materials."""
    space, floors = pymunk.Space(), walkers // 10
    space.gravity = 0, 1400
    cells = np.zeros((4 * floors, 120), int)
    cells[3::4] = np.random.default_rng(0).integers(1, 4, (floors, 30)).repeat(4, axis=1)
    materials = {2: Material(name="ice"), 3: Material(merge=False)}
    TileMap(space, cells, TILE, materials, strategy=strategy)
    bodies = [pymunk.Body(1, math.inf) for _ in range(walkers)]
    for index, body in enumerate(bodies):
        body.position = 40 + index % 10 * 170, (index // 10 * 4 + 3) * TILE - 7
        space.add(body, pymunk.Poly.create_box(body, (10, 14)))
        if guarded:
            guard(space, body)
    if callback:
        space.on_collision(pre_solve=lambda *_: None)
    times = []
    for _ in range(steps):
        for body in bodies:
            body.velocity = 90, body.velocity.y
        started = time.process_time()
        space.step(1 / 120)
        times.append(1000 * (time.process_time() - started))
    return np.median(times)


def cost(_count):
    ways = {
        "sweep, which snags": ("sweep", False),
        "outline": ("outline", False),
        "sweep, an empty callback": ("sweep", False, True),
        "sweep, guarded": ("sweep", True),
    }
    times = np.min([[walk(*way) for way in ways.values()] for _ in range(3)], axis=0)
    for name, each in zip(ways, times, strict=True):
        print(f"{name:26}{each:7.2f} ms a step{each / times[2]:7.2f}x")


def main():
    jobs = {"play": play, "snags": snags, "cost": cost}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--caves", type=int, default=4, help="how many to generate")
    options = parser.parse_args()
    jobs[options.job](options.caves)


if __name__ == "__main__":
    main()
