"""The yardstick: the same inputs on cut and on seamless terrain give the same path."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena import FORMS, Arena, edges, merged, rectangle, tiles, triangles
from paths import FLOOR, FRAME, SLAB, UPRIGHT, apart, path

CAVES = st.sets(st.tuples(st.integers(1, 7), st.integers(3, 5)), max_size=12)
CUTS = st.sampled_from([tiles, triangles, edges])
SEEDS = st.integers(0, 9999)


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
