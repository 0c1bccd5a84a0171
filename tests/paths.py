"""The path of a mover that is pushed about, to compare on cut and on seamless terrain."""

import math
from random import Random

import pymunk

from arena import FORMS, STEP, Arena, rectangle
from snagless import guard

FLOOR = [(x, y) for x in range(-8, 16) for y in (3, 4)]
SLAB = [rectangle(-128, 48, 256, 80)]
FRAME = {(x, y) for x in range(9) for y in range(7) if x in (0, 8) or y in (0, 6)}
UPRIGHT = [(form, math.inf) for form in FORMS] + [("circle", 25)]  # a wheel looks the same turned


def path(outlines, form, moment, seed, *, guarded=True, pre_solve=None, steps=180):
    """A mover that is pushed about and kicked upwards, on ground that may grip or bounce."""
    chance, arena, body = Random(seed), Arena(outlines), pymunk.Body(1, moment)
    # The solver takes contacts in no set order, which shows until it has converged.
    arena.space.gravity, arena.space.iterations = (0, 900), 200
    body.position = 56.3, 24.137
    shapes = FORMS[form](body)
    friction, elasticity = chance.choice([0, 0.7]), chance.choice([0, 0, 0.6])
    for shape in *shapes, *arena.shapes:
        shape.friction, shape.elasticity = math.sqrt(friction), math.sqrt(elasticity)
    arena.space.add(body, *shapes)
    if guarded:
        guard(arena.space, body)
    if pre_solve:
        for shape in shapes:
            shape.collision_type = 1
        arena.space.on_collision(1, None, pre_solve=pre_solve)
    places = []
    for step in range(steps):
        if step % 60 == 0:
            push = chance.choice([-1, 1]) * chance.uniform(200, 500)
        if chance.random() < 0.015:
            body.velocity -= 0, chance.uniform(50, 150)
        body.force = push - 4 * body.velocity.x, 0
        arena.space.step(STEP)
        places.append(body.position)
    return places


def apart(one, other):
    return max(map(math.dist, one, other))
