"""The guard as a guest: other units, other axes, and a game with handlers of its own."""

import gc
import math
import pickle
import sys
import weakref
from collections import Counter

import pymunk
import pytest

from arena import STEP, Arena, cells, rectangle, row, stray, tiles
from snagless import Character, TileMap, guard
from snagless.physics import engine
from versions import HAS_PYMUNK_7, needs_pymunk_7, on_collision

PLAYER, GROUND, PLATFORM = 1, 2, 3
FLOOR = tiles(row(30))
CAVE = tiles(
    cells("""
    ########
    #......#
    #...#..#
    ##....##
    ########""")
)
CLEAR_RUN = 270  # px from the left, after 240 steps at 130 px/s without a snag


def run_along(arena, **options):
    return arena.runner((20, -40), speed=130, **options)


@pytest.mark.parametrize("up", [False, True])
@pytest.mark.parametrize("scale", [1 / 1024, 1 / 16, 1, 64])
def test_any_units_and_either_way_up_give_the_same_path(scale, up):
    pixels = Arena(CAVE).runner((40.3, 30)).roam(300, 5)
    other = Arena(CAVE, scale=scale, up=up).runner((40.3, 30)).roam(300, 5)
    assert stray(pixels, other) < 0.01
    assert other.snags == []


def test_metres_with_the_default_slop_which_sinks_the_mover_by_a_ninth_of_its_height():
    arena = Arena(FLOOR, scale=1 / 16, up=True)
    arena.space.collision_slop = pymunk.Space().collision_slop
    runner = run_along(arena)
    arena.run(240)
    assert runner.position.y > -6
    assert runner.position.x > CLEAR_RUN


def test_far_from_the_origin():
    arena = Arena(tiles([(x + 60_000, 60_000) for x in range(30)]))
    runner = arena.runner((960_020, 960_000 - 40), speed=130)
    arena.run(240)
    assert runner.position.x - 960_000 > CLEAR_RUN


@pytest.mark.parametrize("types", [(0, 0, 0), (1, 1, 1), (0, 1, 2)])
def test_each_guarded_mover_is_guarded_and_no_other(types):
    arena = Arena(tiles(row(30) + row(30, 5) + row(30, 10)))
    runners = [
        arena.runner((20, 80 * floor - 40), speed=130, collision_type=kind, guarded=floor != 1)
        for floor, kind in enumerate(types)
    ]
    arena.run(240)
    assert [runner.position.x > CLEAR_RUN for runner in runners] == [True, False, True]


def test_a_default_collision_type_can_be_changed_afterwards():
    arena = Arena(FLOOR)
    runner = run_along(arena)
    runner.shape.collision_type = PLAYER
    arena.run(240)
    assert runner.position.x > CLEAR_RUN


def test_a_mover_that_lies_down_is_swept_as_it_now_is():
    arena = Arena([[(100, -99), (100, -6)], [(100, 6), (100, 99)]])
    arena.space.gravity = 0, 0
    runner = arena.runner((0, 0), velocity=(6000, 0), speed=None)
    runner.shape.unsafe_set_vertices(rectangle(-7, -5, 7, 5))
    arena.run(6)
    assert runner.position == pytest.approx((300, 0))


def test_a_mover_that_crouches_passes_under_what_stopped_it():
    arena = Arena([*FLOOR, rectangle(100, -30, 116, -10)])
    runner = run_along(arena)
    arena.run(120)
    assert runner.position.x < 96
    runner.shape.unsafe_set_vertices(rectangle(-5, 0, 5, 7))
    arena.run(120)
    assert runner.position.x > 215


@pytest.mark.parametrize("registered", ["before", "after", "both"])
@pytest.mark.parametrize(
    ("mover_type", "slot"),
    [
        (PLAYER, (PLAYER, GROUND)),
        (PLAYER, (GROUND, PLAYER)),
        (PLAYER, (PLAYER, None)),
        (PLAYER, (GROUND, None)),
        (PLAYER, (None, None)),
        (0, (0, None)),
        (0, (None, None)),
    ],
)
def test_the_games_own_handlers_are_still_called_once_with_their_data(mover_type, slot, registered):
    arena, calls = Arena(FLOOR), []
    for shape in arena.shapes:
        shape.collision_type = GROUND
    runner = run_along(arena, collision_type=mover_type, guarded=False)
    phases = {
        phase: lambda arbiter, space, data, phase=phase: calls.append((phase, data))
        for phase in ("begin", "pre_solve", "post_solve", "separate")
    }
    if registered != "after":
        on_collision(arena.space, *slot, **phases, data="mine")
    guard(arena.space, runner.shape)
    if registered != "before":
        on_collision(arena.space, *slot, **phases, data="mine")
    arena.run(240)
    assert runner.position.x > CLEAR_RUN
    assert set(calls) == {(phase, "mine") for phase in phases}
    assert calls.count(("pre_solve", "mine")) == calls.count(("post_solve", "mine"))
    assert runner.shape.collision_type == mover_type


@needs_pymunk_7
def test_clearing_a_handler_leaves_the_guard():
    arena, calls = Arena(FLOOR), []
    runner = run_along(arena, collision_type=PLAYER)
    on_collision(arena.space, PLAYER, None, pre_solve=lambda *_: calls.append(1))
    on_collision(arena.space, PLAYER, None, pre_solve=pymunk.empty_callback)
    arena.run(240)
    assert runner.position.x > CLEAR_RUN
    assert calls == []


@pytest.mark.parametrize("is_round", [False, True])
@pytest.mark.parametrize("phase", ["begin", "pre_solve", "post_solve"])
@pytest.mark.parametrize(
    "slot", [(PLAYER, GROUND), (GROUND, PLAYER), (PLAYER, None), (GROUND, None), (None, None)]
)
def test_every_handler_sees_the_true_normal(slot, phase, is_round):
    arena, normals = Arena(FLOOR), []
    for shape in arena.shapes:
        shape.collision_type = GROUND
    run_along(arena, collision_type=PLAYER, is_round=is_round)
    on_collision(arena.space, *slot, **{phase: lambda arbiter, *_: normals.append(arbiter.normal)})
    arena.run(120)
    assert min(abs(normal.y) for normal in normals) == pytest.approx(1)


@pytest.mark.parametrize("slot", [(PLAYER, 0), (0, PLAYER), (0, None), (None, None)])
def test_what_a_handler_sets_stands(slot):
    arena, found = Arena(FLOOR), set()
    run_along(arena, collision_type=PLAYER, is_round=True)
    on_collision(
        arena.space,
        *slot,
        pre_solve=lambda arbiter, *_: setattr(arbiter, "surface_velocity", (130, 0)),
        post_solve=lambda arbiter, *_: found.add(arbiter.surface_velocity),
    )
    arena.run(120)
    assert found == {(130, 0)}


@pytest.mark.parametrize("phase", ["begin", "pre_solve"])
@pytest.mark.parametrize(
    "slot", [(PLATFORM, PLAYER), (PLATFORM, None), (PLAYER, None), (None, None)]
)
def test_a_one_way_platform_beside_a_wall_works_without_being_declared(slot, phase):
    arena = Arena(FLOOR + tiles([(4, y) for y in range(-9, 0)]))
    platform = arena.add(rectangle(0, -48, 64, -32))
    platform.collision_type = PLATFORM
    runner = arena.runner((59, -7), speed=100, collision_type=PLAYER)

    def one_way(arbiter, space, data):
        if platform in arbiter.shapes:
            arbiter.process_collision = runner.position.y < -51 and runner.velocity.y >= -1e-6

    on_collision(arena.space, *slot, **{phase: one_way})
    arena.run(10)
    runner.leap = 460
    arena.run(200)
    assert min(position.y for position in runner.path) == pytest.approx(-84.5, abs=1)
    assert runner.position == pytest.approx((59.1, -54.9), abs=0.11)


def test_what_solid_turns_down_is_left_to_the_engine():
    arena, plain = Arena(FLOOR), Arena(FLOOR)
    runners = run_along(arena, solid=lambda shape: False), run_along(plain, guarded=False)
    arena.run(240)
    plain.run(240)
    assert runners[0].path == runners[1].path


@pytest.mark.parametrize("passes", ["sensor", "filter"])
def test_what_the_mover_passes_through_is_no_obstacle(passes):
    arena = Arena(FLOOR)
    curtain = arena.add(rectangle(64, -64, 200, 0))
    runner = run_along(arena)
    if passes == "sensor":
        curtain.sensor = True
    else:
        curtain.filter = runner.shape.filter = pymunk.ShapeFilter(group=1)
    arena.run(240)
    assert runner.position == pytest.approx((274, -6.9), abs=0.5)


def plain_game():
    """No closures, so that it can be pickled."""
    space, body = Arena(FLOOR).space, pymunk.Body(1, math.inf)
    body.position, body.velocity = (20, -40), (130, 0)
    box = pymunk.Poly.create_box(body, (10, 14))
    space.add(body, box)
    return space, box, guard(space, box)


@pytest.mark.parametrize("copy", [pymunk.Space.copy, lambda s: pickle.loads(pickle.dumps(s))])
def test_a_copy_of_the_space_is_guarded_too(copy):
    space, _, _ = plain_game()
    for _ in range(40):
        space.step(STEP)
    twin = copy(space)
    on_collision(twin, None, None, pre_solve=lambda *_: None)
    for _ in range(200):
        twin.step(STEP)
    [body] = (body for body in twin.bodies if body.body_type == pymunk.Body.DYNAMIC)
    assert body.position.x == pytest.approx(280)


def test_a_copy_is_guarded_from_its_first_step():
    space, box, _ = plain_game()
    box.body.position, box.body.velocity = (25.95, -6.8), (130, 0)
    twin = space.copy()
    twin.step(STEP)
    assert [body.velocity.x for body in twin.bodies] == [130]


def test_the_guard_keeps_alive_neither_a_space_nor_a_mover_that_was_removed():
    space, box, guarded = plain_game()
    for _ in range(60):
        space.step(STEP)
    dead_space = weakref.ref(space)
    del space
    gc.collect()
    assert dead_space() is None

    space, box, guarded = plain_game()
    space.remove(box, box.body)
    space.step(STEP)
    dead_box = weakref.ref(box)
    del box, guarded
    gc.collect()
    assert dead_box() is None


def test_what_cannot_be_guarded_is_refused_by_name():
    space, body = pymunk.Space(), pymunk.Body(1, 1)
    sensor = pymunk.Poly.create_box(body, (1, 1))
    sensor.sensor = True
    refused = {
        "a Segment with no area": pymunk.Segment(body, (0, 0), (1, 0), 0),
        "no solid shapes": pymunk.Body(1, 1),
        "a str": "player",
        "a sensor": sensor,
        "static or kinematic": pymunk.Poly.create_box(space.static_body, (1, 1)),
        "no body": pymunk.Poly.create_box(None, (1, 1)),
        "no area": pymunk.Poly(body, [(0, 0), (1, 1), (2, 2)]),
    }
    for name, shape in refused.items():
        with pytest.raises((TypeError, ValueError), match=name):
            guard(space, shape)


@pytest.mark.parametrize("drive", ["velocity", "force", "feet"])
def test_any_of_the_usual_ways_to_drive_a_player_runs_clear(drive):
    space, box, _ = plain_game()
    for shape in space.shapes:
        shape.friction = 1 if drive == "feet" else 0
    box.surface_velocity = -130, 0
    for _ in range(240):
        if drive == "velocity":
            box.body.velocity = 130, box.body.velocity.y
        elif drive == "force":
            box.body.force = 20 * (130 - box.body.velocity.x), 0
        space.step(STEP)
    assert box.body.position == pytest.approx((280, -6.9), abs=0.01)


def test_a_body_of_two_guarded_shapes_runs_clear():
    arena = Arena(FLOOR)
    runner = run_along(arena)
    guard(arena.space, arena.add(rectangle(5, 0, 12, 7), runner.body))
    arena.run(240)
    assert runner.position.x > CLEAR_RUN


def test_a_row_of_sunken_posts_that_are_circles_is_no_obstacle():
    arena = Arena(FLOOR)
    arena.space.add(*(pymunk.Circle(arena.space.static_body, 5, (x, 5)) for x in range(0, 300, 9)))
    runner = run_along(arena)
    arena.run(240)
    assert runner.position == pytest.approx((274, -6.9), abs=0.5)


@pytest.mark.parametrize("radius", [0, 1])
@pytest.mark.parametrize("kind", ["polygons", "segments"])
def test_static_shapes_are_where_they_were_added_though_their_body_has_moved(kind, radius):
    arena = Arena()
    ground = arena.space.static_body
    for x in range(30):
        ground.position, ground.angle = (16 * x + 8, 8 + radius), x * math.pi / 2
        corners = [pymunk.Vec2d(*each).rotated(-ground.angle) for each in rectangle(-8, -8, 8, 8)]
        arena.add(corners if kind == "polygons" else corners[:2], radius=radius)
    runner = run_along(arena)
    arena.run(240)
    assert runner.position == pytest.approx((274, -6.9), abs=0.5)


def test_it_follows_a_mover_into_another_space():
    first, second = Arena(FLOOR), Arena(FLOOR)
    runner = run_along(first)
    first.run(60)
    first.space.remove(runner.body, runner.shape)
    second.space.add(runner.body, runner.shape)
    runner.put((20, -40))
    second.run(240)
    assert runner.position.x > CLEAR_RUN


def calls_in_a_step(space):
    """How many times the engine calls Python."""
    calls = []
    sys.setprofile(lambda frame, event, _: event == "call" and calls.append(frame.f_code.co_name))
    space.step(STEP)
    sys.setprofile(None)
    return sum(name.startswith("ext_cp") for name in calls)


@pytest.mark.parametrize("whole_body", [False, True])
def test_once_removed_it_is_as_if_never_there(whole_body):
    arena, plain = Arena(FLOOR), Arena(FLOOR)
    runners = [run_along(each, guarded=False) for each in (arena, plain)]
    guarded = guard(arena.space, runners[0].body if whole_body else runners[0].shape)
    for each in arena, plain:
        each.run(5)
    guarded.remove()
    guarded.remove()
    for each in arena, plain:
        each.run(235)
    assert runners[0].path == runners[1].path
    if HAS_PYMUNK_7:  # pymunk 6 cannot clear a callback
        assert calls_in_a_step(arena.space) == calls_in_a_step(plain.space)
    guard(arena.space, runners[0].shape)
    runners[0].put((20, -40))
    arena.run(240)
    assert runners[0].position.x > CLEAR_RUN


def stack_of_crates(space, collision_type):
    crates = []
    for level in range(5):
        body = pymunk.Body(1, math.inf)
        body.position = 408, -7 - 13.95 * level
        crates.append(crate := pymunk.Poly.create_box(body, (14, 14)))
        crate.collision_type = collision_type
        engine.free_before_its_body(crate)
        space.add(body, crate)
    return crates


def test_loose_bodies_pay_nothing_if_the_mover_has_a_type_of_its_own():
    counts = []
    for crowded in False, True:
        arena = Arena(FLOOR)
        arena.runner((24, -7), collision_type=PLAYER)
        if crowded:
            stack_of_crates(arena.space, 0)
        arena.run(60)
        counts.append(calls_in_a_step(arena.space))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("ground", [0, GROUND])
@pytest.mark.parametrize(
    "slot", [(0, 0), (0, GROUND), (GROUND, 0), (0, None), (GROUND, None), (None, None)]
)
def test_handlers_cannot_tell_that_a_mover_of_the_default_type_is_guarded(slot, ground):
    def calls_made(guarded):
        arena, calls = Arena([rectangle(0, 0, 500, 16)]), []
        arena.shapes[0].collision_type = ground
        crates = stack_of_crates(arena.space, 0)[:3]
        for crate in crates[:2] * guarded:
            guard(arena.space, crate)
        for phase in "begin", "pre_solve", "post_solve", "separate":

            def note(arbiter, _space, data):
                calls.append((data, *[shape.collision_type for shape in arbiter.shapes]))

            on_collision(arena.space, *slot, **{phase: note}, data=phase)
        arena.run(20)
        arena.space.remove(*crates)
        return Counter((data, *(sorted(k) if slot[0] is None else k)) for data, *k in calls)

    assert calls_made(guarded=True) == calls_made(guarded=False)


@pytest.mark.parametrize("collision_type", [0, PLAYER])
def test_guarded_crates_cost_no_callbacks_while_they_sleep(collision_type):
    arena = Arena(FLOOR)
    for crate in stack_of_crates(arena.space, collision_type):
        guard(arena.space, crate)
    arena.run(40)
    assert calls_in_a_step(arena.space) > 0
    arena.space.sleep_time_threshold = 0.5
    arena.run(100)
    assert calls_in_a_step(arena.space) == 0


@pytest.mark.parametrize("when", ["before", "after", "post-step", "after, and then taken back"])
def test_the_games_own_position_func_is_kept_and_so_is_the_guard(when):
    def move(body, dt):
        calls.append(dt)
        pymunk.Body.update_position(body, dt)

    arena, calls = Arena([*FLOOR, [(400, 0), (400, -99)]]), []
    runner = run_along(arena, guarded=when != "before")
    if when == "post-step":
        arena.space.add_post_step_callback(
            lambda *_: setattr(runner.body, "position_func", move), 0
        )
        arena.run(1)
    else:
        runner.body.position_func = move
    if when == "before":
        guard(arena.space, runner.shape)
    arena.run(120)
    if "back" in when:
        runner.body.position_func = pymunk.Body.update_position
    arena.run(120)
    assert runner.position.x > CLEAR_RUN
    assert len(calls) == (120 if "back" in when else 240)
    runner.body.velocity = 50_000, 0
    arena.run(1)
    assert runner.position.x < 400


def test_a_body_is_guarded_with_whatever_shapes_it_is_later_given():
    arena = Arena(FLOOR)
    runner = run_along(arena, guarded=False)
    guard(arena.space, runner.body)
    arena.runners.clear()
    arena.run(5)
    arena.space.remove(runner.shape)
    runner.shape.body = None
    arena.add(rectangle(-4, -3, 4, 7), runner.body)
    arena.run(235)
    assert runner.position.x > CLEAR_RUN


def test_a_mover_that_is_already_resting_or_changes_its_type_is_guarded():
    arena = Arena(FLOOR)
    runner = arena.runner((32.4, -6.5), is_round=True, guarded=False, collision_type=PLAYER)
    arena.run(1)
    guard(arena.space, runner.shape)
    runner.speed = 130
    for kind in PLAYER, 0, 9:
        runner.shape.collision_type = kind
        arena.run(80)
        assert runner.velocity == pytest.approx((130, 0))


def test_a_pymunk_whose_private_names_differ_is_refused_clearly(monkeypatch):
    monkeypatch.setattr(engine, "lib", object())
    engine.check.cache_clear()
    with pytest.raises(RuntimeError, match="snagless does not work with pymunk"):
        plain_game()


@pytest.mark.parametrize("is_round", [False, True])
@pytest.mark.parametrize("phase", ["begin", "pre_solve"])
@pytest.mark.parametrize("slot", [(PLAYER, PLATFORM), (PLATFORM, None), (None, None)])
def test_ladders_that_a_handler_turns_down_make_no_snag_in_the_floor(slot, phase, is_round):
    def let_through(arbiter, *_):
        if any(shape.collision_type == PLATFORM for shape in arbiter.shapes):
            arbiter.process_collision = False

    runners = []
    for ladders in [], range(48, 400, 48):
        arena = Arena(FLOOR)
        for x in ladders:
            arena.add(rectangle(x, -96, x + 16, 0)).collision_type = PLATFORM
        on_collision(arena.space, *slot, **{phase: let_through})
        runners.append(arena.runner((20, -9), speed=200, collision_type=PLAYER, is_round=is_round))
        arena.run(200)
    assert stray(*runners) < 1e-6


def test_a_sensor_of_a_guarded_body_is_guarded_once_it_turns_solid():
    arena = Arena(FLOOR)
    runner = run_along(arena, guarded=False)
    crouched = arena.add(rectangle(-5, 0, 5, 7), runner.body)
    crouched.sensor = True
    guard(arena.space, runner.body)
    arena.runners.clear()
    arena.run(5)
    runner.shape.sensor, crouched.sensor = True, False
    arena.run(235)
    assert runner.position.x > CLEAR_RUN


def removed_shape(kind):
    space = pymunk.Space()
    space.gravity = 0, 10
    if kind == "guarded":
        space.add(body := pymunk.Body(1, 1), shape := pymunk.Circle(body, 1))
        guard(space, shape)
        space.remove(body, shape)
    elif kind == "character":
        (hero := Character(space, (0, 0), (1, 1), guarded=False)).remove()
        shape = hero.shape
    elif kind == "refused character":
        with pytest.raises(ValueError, match="position") as refusal:
            Character(space, (math.nan, 0), (1, 1))
        shape = refusal.traceback[1].locals["self"].shape
    else:
        [shape] = (terrain := TileMap(space, [[1]], 1, strategy="off")).shapes
        terrain.remove()
        space.terrain = terrain
    return shape


@pytest.mark.skipif(HAS_PYMUNK_7, reason="pymunk 7 frees them in a safe order")
@pytest.mark.parametrize("kind", ["guarded", "character", "refused character", "tile"])
def test_a_removed_shape_is_freed_before_its_body(kind, caplog):
    gc.collect()
    shape = removed_shape(kind)
    addresses = [repr(each).split()[-1] for each in (shape._shape, shape.body._body)]
    with caplog.at_level("DEBUG", "pymunk"):
        del shape
        gc.collect()
    freed = [text.split()[-1] for text in caplog.messages if "free free" in text]
    assert [each for each in freed if each in addresses] == addresses
