"""Seams between loose bodies, such as a row of crates: the guard cures them, the meter counts."""

import math
from random import Random

import pymunk
import pytest

from arena import Arena, rectangle
from snagless import Character, guard

PIT = [rectangle(-99, 0, 0, 32), rectangle(0, 16, 320, 32), rectangle(320, 0, 900, 32)]


def add_crate(arena, position, *, guarded, moment=math.inf, side=16):
    body = pymunk.Body(1, moment)
    body.position = position
    arena.space.add(body)
    crate = arena.add(rectangle(-side / 2, -side / 2, side / 2, side / 2), body)
    crate.friction = 0.5
    if guarded:
        guard(arena.space, crate)
    return body


def run_over_crates(seed, *, guarded, crates_guarded=False, moment=math.inf, is_round=False):
    chance, arena = Random(seed), Arena(PIT)
    for x in range(8, 320, 16):
        add_crate(arena, (x, 8), guarded=crates_guarded, moment=moment)
    arena.run(30)
    start, speed = (chance.uniform(-20, 40), chance.uniform(-50, -7)), chance.uniform(100, 200)
    runner = arena.runner(start, speed=speed, guarded=guarded, is_round=is_round)
    arena.run(int(400 / speed * 120))
    return runner


@pytest.mark.parametrize("is_round", [False, True])
@pytest.mark.parametrize("moment", [math.inf, 43])
@pytest.mark.parametrize("crates_guarded", [False, True])
@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2))])
def test_a_row_of_crates_is_as_smooth_as_a_floor(seed, crates_guarded, moment, is_round):
    runner = run_over_crates(
        seed, guarded=True, crates_guarded=crates_guarded, moment=moment, is_round=is_round
    )
    paces = [(b.x - a.x) * 120 for a, b in zip(runner.path[20:], runner.path[21:], strict=False)]
    assert paces == pytest.approx([runner.speed] * len(paces), rel=0.02)
    assert runner.snags == []


@pytest.mark.parametrize("seed", range(4))
def test_with_no_guard_the_row_stops_the_mover_and_the_meter_says_so(seed):
    runner = run_over_crates(seed, guarded=False)
    assert runner.position.x < 300
    assert 0 < len(runner.snags) <= runner.meter.seams


@pytest.mark.parametrize("guarded", [True, False])
def test_a_mover_that_jumps_against_a_stack_of_crates_slides_down_it(guarded):
    snags = []
    for x in -5.1, -5.5, -5.9, -6.3:
        arena = Arena([rectangle(-99, 0, 99, 16), rectangle(16, -200, 32, 0)])
        for y in range(-8, -160, -16):
            add_crate(arena, (8, y), guarded=guarded).mass = 20
        arena.run(30)
        runner = arena.runner((x, -138), speed=200, velocity=(200, 100), guarded=guarded)
        arena.run(56)
        snags += runner.snags
        assert runner.position.y > -8 or not guarded
    assert (snags == []) == guarded


@pytest.mark.parametrize("guarded", [True, False])
def test_a_crate_in_the_way_is_pushed_and_is_no_snag(guarded):
    arena = Arena([rectangle(-99, 0, 900, 16)])
    crates = [add_crate(arena, (x, -8), guarded=guarded, moment=43) for x in (40, 60)]
    runner = arena.runner((0, -7), speed=60, guarded=guarded)
    arena.run(240)
    assert runner.position.x > 100
    assert crates[0].position.x - runner.position.x == pytest.approx(13, abs=0.5)
    assert runner.snags == []


def test_a_crate_that_stands_a_pixel_higher_than_the_floor_is_a_real_lip():
    arena = Arena([rectangle(-99, 0, 0, 32), rectangle(0, 15, 16, 32), rectangle(16, 0, 99, 32)])
    add_crate(arena, (8, 7), guarded=True)
    runner = arena.runner((-20, -7), speed=60)
    arena.run(120)
    assert runner.position.x == pytest.approx(-5, abs=0.5)
    assert runner.snags == []


@pytest.mark.parametrize("height", range(30, 36))
def test_a_guarded_crate_does_not_take_a_ball_that_rises_past_its_ledge_for_the_floor(height):
    arena = Arena([rectangle(-99, 0, 99, 16), rectangle(0, -height, 99, 0)])
    add_crate(arena, (6.7, -height - 7), guarded=True, side=14)
    ball = Character(arena.space, (-7, -7), (14, 14), shape="circle", jump_height=52)
    arena.run(30)
    ball.control(move=1, jump=True)
    arena.run(45)
    assert ball.body.position.y < -52
