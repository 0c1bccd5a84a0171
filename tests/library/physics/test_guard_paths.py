"""The yardstick: the same inputs on cut and on seamless terrain give the same path."""

import math
from random import Random

import pymunk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena import FORMS, STEP, Arena, edges, merged, rectangle, tiles, triangles
from snagless import guard

FLOOR = [(x, y) for x in range(-8, 16) for y in (3, 4)]
SLAB = [rectangle(-128, 48, 256, 80)]
FRAME = {(x, y) for x in range(9) for y in range(7) if x in (0, 8) or y in (0, 6)}
CAVES = st.sets(st.tuples(st.integers(1, 7), st.integers(3, 5)), max_size=12)
CUTS = st.sampled_from([tiles, triangles, edges])
SEEDS = st.integers(0, 9999)
UPRIGHT = [(form, math.inf) for form in FORMS] + [("circle", 25)]  # a wheel looks the same turned


def path(outlines, form, moment, seed, *, guarded=True, steps=180):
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


@pytest.mark.parametrize(("form", "moment"), UPRIGHT)
@settings(max_examples=10)
@given(CUTS, SEEDS)
def test_on_a_cut_floor_it_moves_as_it_does_unguarded_on_a_slab(form, moment, cut, seed):
    slab = path(SLAB, form, moment, seed, guarded=False)
    assert apart(slab, path(cut(FLOOR), form, moment, seed)) < 1e-3


@pytest.mark.parametrize(("form", "moment"), UPRIGHT)
@settings(max_examples=10)
@given(CAVES, CUTS, SEEDS)
def test_in_a_cave_it_does_not_matter_how_the_rock_is_cut(form, moment, inside, cut, seed):
    solid = sorted(FRAME | inside)
    whole, pieces = (path(way(solid), form, moment, seed) for way in (merged, cut))
    assert apart(whole, pieces) < 0.1


@pytest.mark.parametrize("form", [form for form in FORMS if form != "circle"])
def test_a_tumbling_mover_follows_the_slab_with_the_guard_and_not_without(form):
    """Tumbling magnifies rounding, so this goes by the usual run and not by the worst."""
    strays = {True: [], False: []}
    for seed in range(12):
        slab = path(SLAB, form, 25, seed, guarded=False)
        for guarded, found in strays.items():
            cut = [tiles, triangles, edges][seed % 3](FLOOR)
            found.append(apart(slab, path(cut, form, 25, seed, guarded=guarded)))
    assert sorted(strays[True])[9] < 0.01
    assert sorted(strays[False])[9] > 1


@pytest.mark.parametrize("guarded", [True, False])
def test_a_wheel_keeps_its_speed_and_spin(guarded):
    arena = Arena(tiles([(x, 0) for x in range(30)]))
    wheel = arena.runner(
        (31.3, -6.9), velocity=(151, 0), speed=None, is_round=True, moment=24.5, guarded=guarded
    )
    wheel.body.angular_velocity = 151 / 7
    for shape in arena.space.shapes:
        shape.friction = 1
    arena.run(300)
    kept = wheel.velocity.x, 7 * wheel.body.angular_velocity
    assert (kept == pytest.approx((151, 151), abs=0.01)) == guarded


def test_a_box_that_can_turn_does_not_creep_into_a_wall_with_its_corner():
    arena = Arena([rectangle(-99, 0, 99, 16), rectangle(20, -50, 60, 0)])
    runner = arena.runner((15.1, -30), speed=60, moment=25)
    for step in range(120):
        runner.body.angle = 0.002 * math.sin(step)
        arena.run(1)
    assert runner.position.x == pytest.approx(15.1, abs=0.2)
