"""What the guard costs a step, in microseconds a mover, and against the floor.

    python tools/guard_cost.py [SCENE ...]

The floor is the same step with a pre_solve callback that does nothing. Each figure is the best of
three runs, taken by turns, of the processor time spent in `space.step`.
"""

import math
import sys
import time
from random import Random

import numpy as np
import pymunk

import snagless

MOVERS, TILE, STEP, WARM_UP, STEPS = 200, 16, 1 / 60, 60, 90
MOVER_TYPE = 1


def box(body):
    return pymunk.Poly.create_box(body, (11, 13))


def ball(body):
    return pymunk.Circle(body, 6)


def capsule(body):
    return pymunk.Segment(body, (0, -3), (0, 3), 4)


def rest(body, tick, way):
    pass


def walk(body, tick, way):
    body.velocity = way * (90 if tick // 50 % 2 else -90), body.velocity.y


def press(body, tick, way):
    body.velocity = way * 200, body.velocity.y


def hop(body, tick, way):
    walk(body, tick, way)
    if tick % 40 == 0:
        body.velocity = body.velocity.x, -190


def spin(body, tick, way):
    body.angular_velocity = way * 14


def kick(body, tick, way):
    if tick % 70 == 0:
        body.velocity, body.angular_velocity = (way * 100, -150), way * 7


def shoot(body, tick, way):
    if tick % 20 == 0:
        body.velocity = way * 1500, 700


# The shape, its moment and friction, what drives it, and whether the floors have steps in them.
SCENES = {
    "resting boxes": (box, 24, 0.6, rest, False),
    "resting balls": (ball, 18, 0.6, rest, False),
    "walking boxes": (box, math.inf, 0, walk, False),
    "walking capsules": (capsule, math.inf, 0, walk, False),
    "rolling wheels": (ball, 18, 0.9, spin, False),
    "boxes driven into steps": (box, math.inf, 0, press, True),
    "hopping boxes, on steps": (box, math.inf, 0, hop, True),
    "hopping balls, on steps": (ball, math.inf, 0, hop, True),
    "tumbling boxes": (box, 24, 0.5, kick, False),
    "tumbling boxes, on steps": (box, 24, 0.5, kick, True),
    "bullets": (ball, 18, 0, shoot, False),
}


def microseconds(scene, strategy, cure):
    make, moment, friction, drive, stepped = SCENES[scene]
    chance, space, floors = Random(7), pymunk.Space(), MOVERS // 8
    space.gravity = 0, 900
    cells = np.zeros((7 * floors, 120), int)
    cells[6::7] = cells[:, [0, -1]] = 1
    if stepped:
        cells[5::7] |= np.random.default_rng(7).random((floors, 30)).repeat(4, axis=1) < 0.4
    snagless.TileMap(space, cells, TILE, {1: snagless.Material(friction=0.8)}, strategy=strategy)
    movers = []
    for index in range(MOVERS):
        body = pymunk.Body(1, moment)
        body.position = 120 + index % 8 * 230 + chance.uniform(0, 50), index // 8 * 7 * TILE + 60
        shape = make(body)
        shape.friction, shape.collision_type = friction, MOVER_TYPE
        shape.filter = pymunk.ShapeFilter(group=1)  # they pass through each other
        space.add(body, shape)
        movers.append((body, chance.randrange(100), chance.choice([-1, 1])))
        if cure == "guard":
            snagless.guard(space, shape)
    if cure == "floor":
        space.on_collision(MOVER_TYPE, None, pre_solve=lambda *_: None)

    spent = 0
    for tick in range(WARM_UP + STEPS):
        for body, phase, way in movers:
            drive(body, tick + phase, way)
        started = time.process_time()
        space.step(STEP)
        spent += (time.process_time() - started) * (tick >= WARM_UP)
    return spent / STEPS / MOVERS * 1e6


def main():
    print(f"{'':26}{'tiles':8}{'plain':>7}{'floor':>7}{'guard':>7}{'added':>7}  against the floor")
    for scene in sys.argv[1:] or SCENES:
        for strategy in "sweep", "off":
            runs = [
                [microseconds(scene, strategy, cure) for cure in (None, "floor", "guard")]
                for _ in range(3)
            ]
            plain, floor, guarded = np.min(runs, axis=0)
            figures = "".join(f"{each:7.1f}" for each in (plain, floor, guarded, guarded - plain))
            print(f"{scene:26}{strategy:8}{figures}{guarded / floor:7.1f}x", flush=True)


if __name__ == "__main__":
    main()
