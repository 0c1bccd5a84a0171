"""What a game could do before it was guarded, it can still do."""

import gc
import math
import signal
from random import Random

import pymunk
import pytest

from snagless import Guard, Material, TileMap, guard
from versions import on_collision

FLOOR = [[0] * 60] * 2 + [[1] * 60] * 2
WALL = [[0, 0, 0, 0, 0, 1]] * 3 + [[1] * 6]


def world(cells=FLOOR, **options):
    space = pymunk.Space()
    space.gravity = 0, 1000
    TileMap(space, cells, 16, **options)
    return space


def add_box(space, position, size=(10, 14), moment=math.inf):
    body = pymunk.Body(1, moment)
    body.position = position
    space.add(body, shape := pymunk.Poly.create_box(body, size))
    assert isinstance(guard(space, body), Guard)
    return body, shape


def run(space, steps):
    for _ in range(steps):
        space.step(1 / 60)


@pytest.mark.parametrize("then", ["sets its own", "calls the old one", "puts the old one back"])
def test_a_game_that_keeps_its_old_position_func_stays_guarded(then):
    space = world(WALL)
    body, _ = add_box(space, (10, 20))
    run(space, 1)
    old = body._position_func  # pymunk 6 has no getter
    body.position_func = old if "back" in then else lambda *args: move(*args)
    move = old if "calls" in then else pymunk.Body.update_position
    body.velocity = 2900, 0
    run(space, 5)
    assert body.position.x == pytest.approx(75, abs=0.5)


def test_steps_of_no_time_do_not_cost_the_game_its_position_func():
    space, calls = world(), []
    body, _ = add_box(space, (20, 25))
    body.position_func = lambda *_: calls.append(1)
    for dt in 0.01, 0, 0, 0, 0, 0, 0.01, 0, 0.01:
        space.step(dt)
    assert len(calls) == 3


def test_a_body_moves_to_the_next_level_once_the_last_is_freed():
    space = world()
    on_collision(space, 1, 2, begin=lambda *_: None)
    body, crouching = add_box(space, (20, 25))
    standing = pymunk.Poly.create_box(body, (10, 13))
    run(space, 30)
    space.remove(crouching, body)
    space = world(strategy="off")
    gc.collect()
    space.add(body, standing)
    body.velocity = 130, 0
    run(space, 60)
    assert body.position == pytest.approx((150, 25.6), abs=0.1)


def test_a_game_that_is_saved_during_a_step_keeps_its_collision_types():
    space, copies = world(), []
    add_box(space, (20, 25))
    space.add_post_step_callback(lambda space, _: copies.append(space.copy()), "save")
    run(space, 1)
    assert {shape.collision_type for shape in copies[0].shapes} == {0}


def test_it_adds_no_attribute_that_a_game_could_have_too():
    space, body = world(), pymunk.Body(1, math.inf)
    body.position = 20, 25
    space.add(body, shape := pymunk.Poly.create_box(body, (10, 14)))
    things = [space, body, *space.shapes]
    run(space, 1)
    before = [{*dir(each), "_position_func"} for each in things]
    guard(space, shape)
    run(space, 9)
    added = [set(vars(each)) - names for each, names in zip(things, before, strict=True)]
    assert [name for names in added for name in names if name.isidentifier()] == []


@pytest.mark.parametrize("speed", [30, 100, 400])
def test_a_player_whose_velocity_is_set_at_every_step_rests_against_a_wall(speed):
    space = world(WALL)
    body, shape = add_box(space, (60, 35), (12, 26))
    for _ in range(90):
        body.velocity = speed, body.velocity.y
        run(space, 1)
    assert 80 <= shape.bb.right < 80.5


@pytest.mark.parametrize("fall", [600, 1500])
def test_a_hard_landing_takes_no_distance(fall):
    space = world()
    body, _ = add_box(space, (20, 24))
    body.velocity = 200, fall
    run(space, 60)
    assert body.position.x == pytest.approx(220)


@pytest.mark.parametrize("seeds", [range(12), pytest.param(range(12, 100), marks=pytest.mark.slow)])
def test_tumbling_bodies_do_not_fall_through_one_way_tiles(seeds):
    ledge = Material(one_way=True, friction=0.7, collision_type=3)
    for chance in map(Random, seeds):
        space = world([[0] * 60] * 10 + [[1] * 60], materials={1: ledge})
        size = chance.choice([(14, 14), (30, 6), (40, 4), (8, 20)])
        moment = pymunk.moment_for_box(1, size)
        body, shape = add_box(space, (480, chance.uniform(20, 130)), size, moment)
        body.angle, body.velocity = chance.uniform(0, 6), (chance.uniform(-100, 100), 0)
        shape.friction = 0.7
        run(space, 180)
        assert body.position.y < 162


def test_ctrl_c_during_a_callback_is_raised_when_the_step_ends():
    space = world()
    body, _ = add_box(space, (20, 25))
    body.position_func = lambda *_: signal.default_int_handler(signal.SIGINT, None)
    with pytest.raises(KeyboardInterrupt):
        run(space, 1)
    body.position_func = lambda *_: None
    run(space, 1)


@pytest.mark.parametrize("joins", ["between steps", "in a handler", "from another space"])
def test_contacts_that_are_older_than_the_guard_may_end(joins):
    """Left to itself, pymunk 6 crashes on those once it is given a wildcard handler."""
    space, events = world(WALL), []
    space.sleep_time_threshold = 0.2
    crate, sleeper = pymunk.Body(1, math.inf), pymunk.Body(1, math.inf)
    crate.position, sleeper.position = (10, 43), (30, 43)
    boxes = [pymunk.Poly.create_box(each, (10, 10)) for each in (crate, sleeper)]
    space.add(crate, sleeper, *boxes)
    run(space, 30)
    assert sleeper.is_sleeping

    elsewhere = world()
    body, shape = add_box(elsewhere, (60, 42))
    shape.collision_type = 1
    elsewhere.remove(body, shape)
    space.add(body, shape)
    on_collision(space, 1, 0, separate=lambda *_: events.append(-1))
    on_collision(space, 1, 0, begin=lambda *_: events.append(1))
    if joins == "between steps":
        guard(space, body)
    elif joins == "in a handler":
        on_collision(space, 1, 0, post_solve=lambda *_: guard(space, body))
    for step in range(4):
        crate.position = 10, 20 if step % 2 == 0 else 43.2
        run(space, 1)
    sleeper.position = 30, 20
    body.velocity = 2900, 0
    run(space, 5)
    assert body.position.x == pytest.approx(75, abs=0.5)
    assert sum(events) == len(space.shape_query(shape))


def test_a_body_with_feelers_that_have_no_area_is_guarded_by_its_other_shapes():
    space = world(WALL)
    body, _ = add_box(space, (10, 20))
    space.add(pymunk.Segment(body, (-3, 0), (3, 0), 0))
    guard(space, body)
    body.velocity = 2900, 0
    run(space, 5)
    assert body.position.x == pytest.approx(75, abs=0.5)
