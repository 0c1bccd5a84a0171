import math
import pickle
from itertools import pairwise

import pymunk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import snagless
from courses import EVERY, EVERY_SHAPED, QUICK, Course
from snagless import BODY_SHAPES
from versions import on_collision


@pytest.fixture(params=EVERY)
def course(request):
    return Course(request.param)


@pytest.fixture(params=EVERY_SHAPED)
def shaped(request):
    return Course(*request.param)


def rise(degrees, run):
    return math.tan(math.radians(degrees)) * run


# Running and jumping


def test_it_runs_at_its_speed_and_stops(shaped):
    shaped.floor()
    hero = shaped.start(run_speed=140)
    shaped.play(0.3, move=-1)
    assert (shaped.velocity.x, hero.facing) == (approx(-140), -1)
    shaped.play(0.3, move=0.5)
    assert shaped.velocity.x == approx(70)
    assert shaped.play(0.3)[-1] == approx(shaped.play(1)[-1], abs=0.01)


@pytest.mark.parametrize("height", [8, 52, 200])
def test_a_held_jump_is_as_high_as_it_says(course, height):
    course.floor()
    course.start(jump_height=height, rise_time=0.5)
    heights = [y for _, y in course.play(1, jump=True)]
    assert max(heights) == approx(height, rel=0.015, abs=0.1)
    assert heights.index(max(heights)) / course.rate == approx(0.5, abs=0.04)


def test_letting_go_cuts_a_jump_short_unless_that_is_turned_off(course):
    course.floor()
    hero = course.start(jump_height=52)
    course.play(1 / 15, jump=True)
    assert 20 < course.peak(1) < 35
    hero.release_gravity = 1
    course.play(1 / 15, jump=True)
    assert course.peak(1) > 50


def test_holding_jump_jumps_once_and_a_tap_between_steps_is_not_lost(course):
    course.floor()
    hero = course.start()
    assert sum(hero.just_jumped for _ in course.steps(2, jump=True)) == 1
    hero.control()
    hero.control(jump=True)
    assert course.peak(0.5) > 10


@pytest.mark.parametrize(("coyote", "late", "jumps"), [(0.1, 0.03, 1), (0.1, 0.15, 0), (0, 0, 0)])
def test_coyote_time(course, coyote, late, jumps):
    course.block(-50, -8, 10, 0)
    hero = course.start(coyote_time=coyote, wall_jump_push=0)
    while hero.on_ground:
        course.play(0.001, move=1)
    course.play(late, move=1)
    assert sum(hero.just_jumped for _ in course.steps(0.1, jump=True)) == jumps


@pytest.mark.parametrize(("buffer", "jumps"), [(0.2, 1), (0, 0)])
def test_a_jump_pressed_before_landing_is_kept(course, buffer, jumps):
    course.floor()
    hero = course.start(y=8, settle=0, jump_buffer=buffer, jump_height=52)
    heights = [course.feet.y for _ in course.steps(0.8, jump=True) if not hero.on_ground]
    assert max(heights) == approx(52 if jumps else 8, abs=1)


@pytest.mark.parametrize(
    ("overlap", "most", "clears"), [(3, 4, True), (6, 4, False), (3, 0, False)]
)
def test_a_jump_slips_round_a_corner(course, overlap, most, clears):
    course.floor()
    course.block(-50, 30, overlap - 5, 46)
    course.start(corner_correction=most)
    assert (course.peak(0.6, jump=True) > 50) == clears


def test_it_sinks_into_no_floor_wall_or_ceiling(shaped):
    shaped.floor()
    shaped.block(40, 0, 80, 400)
    shaped.block(-100, 30, -20, 60)
    hero = shaped.start(y=300, settle=0)
    landings = [hero.landing_speed for _ in shaped.steps(1.5) if hero.just_landed]
    assert landings == [approx(hero.fall_speed)]
    assert shaped.feet.y == approx(0, abs=0.2)
    half_width = 7 if shaped.shape == "circle" else 5
    assert max(x for x, _ in shaped.play(0.6, move=1)) == approx(40 - half_width, abs=0.3)
    assert hero.on_wall == 1
    shaped.play(0.7, move=-1)
    assert shaped.peak(0.5, jump=True) == approx(16, abs=0.3)


# Slopes, lips and seams


@pytest.mark.parametrize("degrees", [2, 20, 45, -49])
def test_it_stands_still_on_a_slope(shaped, degrees):
    shaped.chain((-200, -rise(degrees, 200)), (200, rise(degrees, 200)))
    hero = shaped.start(y=30, settle=0.6)
    assert shaped.feet.x == approx(0, abs=0.3)
    assert shaped.play(2)[-1] == approx(shaped.play(0.001)[-1], abs=0.01) and hero.on_ground
    assert shaped.feet.x == approx(0, abs=0.3)


HILLS = (-50, 0), (20, 0), (52, 32), (90, 32), (122, 0), (150, 0), (182, 32), (214, 0), (246, 16)
HILLS += (260, 16), (324, 0), (600, 0)


@pytest.mark.parametrize("of", ["polygons", "segments"])
def test_it_keeps_its_feet_and_its_pace_over_hills(shaped, of):
    if of == "segments":
        shaped.chain(*HILLS)
    for a, b in pairwise(HILLS) if of == "polygons" else ():
        shaped.poly(a, b, (b[0], -20), (a[0], -20))
    hero = shaped.start(run_speed=140)
    for move, end in (1, 380), (-1, 0):
        for _ in shaped.steps(2.75, move=move):
            assert hero.on_ground and not hero.just_landed
        assert shaped.play(0.2)[-1].x == approx(end, abs=20)


def test_it_keeps_to_hills_with_stepping_turned_off(course):
    course.chain(*HILLS)
    course.start(step_height=0, run_speed=140)
    assert course.steps_in_the_air(2.75, move=1) == 0 and course.feet.x > 360


@pytest.mark.parametrize(("degrees", "limit"), [(55, 50), (70, 50), (30, 25)])
def test_it_cannot_climb_a_steeper_slope_and_slides_off_it(shaped, degrees, limit):
    shaped.floor()
    shaped.poly((20, 0), (120, 0), (120, rise(degrees, 100)))
    hero = shaped.start(max_slope=limit, air_control_time=0.02)
    assert shaped.peak(1.5, move=1) < 1 and hero.on_ground
    hero.teleport(shaped.at(60, rise(degrees, 50) + 14))
    assert shaped.play(2, move=1)[-1].y < 1


def test_it_can_jump_out_from_between_two_steep_slopes(shaped):
    shaped.chain((-40, 100), (0, 0), (40, 100))
    shaped.start(y=40, settle=1)
    assert shaped.feet.y + 40 < shaped.peak(0.5, jump=True)


@pytest.mark.parametrize(
    ("lip", "step", "mounts"), [(1, 3.5, 1), (3.4, 3.5, 1), (6, 3.5, 0), (6, 7, 1)]
)
def test_it_steps_up_and_down_a_lip(shaped, lip, step, mounts):
    shaped.floor()
    shaped.block(30, 0, 60, lip)
    shaped.start(step_height=step, run_speed=140)
    assert shaped.steps_in_the_air(1, move=1) == 0
    assert shaped.feet.x > 125 if mounts else shaped.feet.x < 30
    assert shaped.feet.y == approx(0, abs=0.2)


def test_it_steps_up_from_a_standstill_and_climbs_stairs(shaped):
    shaped.floor()
    for stair in range(10):
        shaped.block(7 + 8 * stair, 0, 300, 3 + 3 * stair)
    shaped.start()
    assert shaped.steps_in_the_air(1.2, move=1) == 0
    assert shaped.feet.y == approx(30, abs=0.2)
    assert shaped.steps_in_the_air(1.5, move=-1) == 0


def test_a_wall_built_of_thin_layers_is_no_staircase(shaped):
    shaped.floor()
    for layer in range(20):
        shaped.block(30, 2 * layer, 60, 2 * layer + 2)
    shaped.start()
    assert shaped.peak(1, move=1) < 0.2


def test_it_rests_against_a_wall_at_the_top_of_a_slope(shaped):
    shaped.chain((-50, 0), (10, 0), (100, 60))
    shaped.block(60, 0, 90, 200)
    shaped.start()
    shaped.play(1, move=1)
    heights = [y for _, y in shaped.play(0.5, move=1) + shaped.play(0.5)]
    assert max(heights) - min(heights) < 0.4


@pytest.mark.parametrize("strategy", ["off", "sweep", "outline"])
def test_it_runs_and_hops_along_tiles_without_a_snag(shaped, strategy):
    origin = shaped.at(0, -32 if shaped.up > 0 else 0)
    cells, tile = [[1] * 40] * 2, 16 * shaped.unit
    snagless.TileMap(
        shaped.space, cells, tile, origin=origin, y_up=shaped.up > 0, strategy=strategy
    )
    shaped.start(x=20, run_speed=140)
    shaped.play(0.2, move=1)
    for jump in True, False, True, False:
        assert min(shaped.velocity.x for _ in shaped.steps(0.8, move=1, jump=jump)) > 0
    assert shaped.feet.x == approx(20 + 3.35 * 140, abs=10)


# Walls, ladders and one-way platforms


def test_it_slides_down_a_wall_and_jumps_off_it(shaped):
    shaped.block(8, -500, 40, 500)
    hero = shaped.start(settle=0, wall_slide_speed=60)
    shaped.play(0.6, move=1)
    assert (hero.sliding, hero.on_wall, shaped.velocity.y) == (True, 1, approx(-60))
    assert any(hero.just_wall_jumped for _ in shaped.steps(0.1, move=1, jump=True))
    assert shaped.velocity.x < 0 < shaped.velocity.y


@pytest.mark.parametrize(
    ("grip", "off"), [(0.1, {}), (1, {"wall_slide_speed": 0, "wall_jump_push": 0})]
)
def test_an_icy_wall_or_a_setting_of_zero_gives_no_hold(course, grip, off):
    course.block(8, -500, 40, 500, grip=grip)
    hero = course.start(settle=0, **off)
    course.play(0.5, move=1)
    course.play(0.1, move=1, jump=True)
    assert not hero.sliding and course.velocity.y == approx(-hero.fall_speed / course.unit)


def test_it_climbs_a_ladder_hangs_stands_on_top_and_climbs_down(shaped):
    shaped.floor()
    shaped.ladder(-8, 0, 80)
    shaped.platform(-30, 30, 40)
    hero = shaped.start()
    shaped.play(0.3, climb=1)
    assert shaped.play(0.1)[-1] == approx(shaped.play(1)[-1]) and hero.climbing
    assert shaped.play(1.5, climb=1)[-1].y == approx(80, abs=0.2)
    assert hero.on_ground and not hero.climbing
    shaped.play(0.1, jump=True)
    assert min(y for _, y in shaped.play(1)) == approx(80, abs=0.2)
    assert shaped.play(1.5, climb=-1)[-1].y == approx(0, abs=0.2)
    hero.climb_speed = 0
    assert shaped.peak(0.5, climb=1) < 0.2


def test_it_jumps_up_through_platforms_and_drops_through_one_at_a_time(shaped):
    shaped.floor()
    for top in 20, 40:
        shaped.platform(-30, 30, top)
    hero = shaped.start(can_drop=True)
    assert shaped.play(1.2, jump=True)[-1].y == approx(40, abs=0.2)
    for rest in 20, 0:
        shaped.play(0.1)
        assert shaped.play(1, jump=True, climb=-1)[-1].y == approx(rest, abs=0.2)
    hero.can_drop = False
    hero.teleport(shaped.at(0, 30))
    shaped.play(0.3)
    assert shaped.play(1.5, jump=True, climb=-1)[-1].y >= 19.8


@pytest.mark.parametrize("degrees", [-40, 15])
def test_a_sloping_platform_is_a_slope_from_above_and_nothing_from_below(shaped, degrees):
    shaped.floor()
    low, high = 45 - rise(degrees, 40), 45 + rise(degrees, 40)
    ramp = shaped.poly((-40, low), (40, high), (40, high - 3), (-40, low - 3))
    snagless.make_one_way(shaped.space, ramp)
    hero = shaped.start(jump_height=60, run_speed=60)
    rest = shaped.play(1.2, jump=True)[-1]
    assert hero.floors == [ramp] and rest.x == approx(0, abs=0.5)
    for move, seconds in (1, 0.4), (-1, 0.8), (1, 0.4), (0, 0.3):
        assert shaped.steps_in_the_air(seconds, move=move) == 0
    assert shaped.play(1, jump=True, climb=-1)[-1].y == approx(0, abs=0.2)


# Floors that move


def test_ice_is_slippery_and_a_belt_carries(course):
    course.block(-1000, -32, 0, 0, grip=0.1)
    course.block(0, -32, 1000, 0, surface_velocity=course.at(60, 0))
    course.start(x=-400)
    x = course.play(1, move=1)[-1].x
    assert course.play(1.5)[-1].x - x > 50
    course.hero.teleport(course.at(100, 7))
    course.play(0.5)
    assert course.velocity.x == approx(60)


@pytest.mark.parametrize("one_way", [False, True])
@pytest.mark.parametrize(
    "legs",
    [[(0, 130), (130, 0), (0, -130), (-130, 0)], [(150, 0), (-150, 0)], [(0, 150), (0, -150)],
     [(0, 0), (0, -300)]],
    ids=["corners", "reverses", "bounces", "drops"],
)  # fmt: skip
def test_it_stays_in_its_place_on_a_lift(shaped, legs, one_way):
    lift = shaped.body(0, 0)
    (shaped.platform(-10, 10, 0, body=lift) if one_way else shaped.block(-10, -4, 10, 0, body=lift))
    hero = shaped.start()
    for leg in legs * 2:
        lift.velocity = shaped.at(*leg)
        assert shaped.steps_in_the_air(0.4) == 0
        assert shaped.feet == approx(shaped.read(lift.position), abs=0.5)
    assert hero.floors == list(lift.shapes)


@pytest.mark.parametrize("kept", [1, 0])
def test_a_jump_keeps_a_lifts_speed_unless_that_is_turned_off(course, kept):
    lift = course.body(0, 0)
    course.block(-30, -4, 30, 0, body=lift)
    lift.velocity = course.at(80, 0)
    course.start(floor_momentum=kept)
    course.play(0.3, jump=True)
    assert course.velocity.x == approx(80 * kept, abs=1)


def test_it_lands_on_a_lift_that_is_rising_fast(course):
    lift = course.body(0, 0)
    course.block(-30, -8, 30, 0, body=lift)
    hero = course.start()
    course.play(0.1, jump=True)
    lift.velocity = course.at(0, 250)
    course.play(0.6)
    assert hero.on_ground


def test_it_rides_a_turning_plank(course):
    plank = course.body(0, 0)
    course.block(-60, -4, 60, 0, body=plank)
    hero = course.start(x=40)
    before = plank.world_to_local(hero.body.position)
    for turn in 0.5, -0.5, -0.5, 0.5:
        plank.angular_velocity = turn
        assert course.steps_in_the_air(1) == 0
    assert (plank.world_to_local(hero.body.position) - before).length / course.unit < 2


def test_its_weight_tips_a_seesaw(course):
    plank = course.body(0, 0, mass=3, moment=3600 * course.unit**2)
    course.block(-60, -4, 60, 0, body=plank)
    course.space.add(pymunk.PivotJoint(plank, course.space.static_body, plank.position))
    course.block(-100, -60, 100, -30)
    course.start(x=40, settle=2)
    assert plank.angle * course.up < -0.4
    assert course.feet == approx(course.play(1)[-1], abs=0.5)


def test_it_tips_a_seesaw_about_as_fast_as_a_loose_box_does(shaped):
    def tilt(rider):
        course = Course((shaped.unit, shaped.up, shaped.rate), shaped.shape)
        course.space.collision_slop *= course.unit
        plank = course.body(0, 0, mass=5, moment=6000 * course.unit**2)
        course.block(-60, -6, 60, 0, body=plank, friction=1)
        course.space.add(pymunk.PivotJoint(plank, course.space.static_body, plank.position))
        rider(course)
        for _ in range(round(0.4 * course.rate)):
            course.space.step(1 / course.rate)
        return plank.angle

    box = tilt(lambda on: on.block(-5, -7, 5, 7, body=on.body(32, 10, mass=1), friction=1))
    assert tilt(lambda on: on.start(32, 3, settle=0)) == approx(box, rel=0.3)


def test_it_runs_up_a_thick_one_way_ramp_from_its_foot_and_under_it_from_behind(shaped):
    shaped.floor()
    ramp = pymunk.Segment(
        shaped.space.static_body, shaped.at(0, 0), shaped.at(150, 60), shaped.unit
    )
    shaped.space.add(ramp)
    snagless.make_one_way(shaped.space, ramp)
    shaped.start(x=100)
    assert shaped.peak(1, move=-1) < 3  # a round foot may ride over its tip
    assert shaped.play(1, move=1)[-1].y > 20


@pytest.mark.parametrize(("pace", "low", "high"), [(0.5, 100, 150), (0, 30, 45)])
def test_it_pushes_a_crate_at_its_pushing_pace(course, pace, low, high):
    course.floor(friction=0.6)
    crate = course.crate(30, 0)
    course.start(push_pace=pace)
    course.play(1.5, move=1)
    assert low <= course.read(crate.position).x + 0.01 < high


def test_it_stands_on_a_crate_and_jumps_its_full_height_from_it(course):
    course.floor(friction=0.6)
    crate = course.crate(0, 0)
    course.start(y=30, settle=1, jump_height=52)
    top = course.read(crate.position).y + 7
    assert course.steps_in_the_air(1) == 0
    assert course.peak(1, jump=True) - top == approx(52, abs=2)


# As a body in someone's game


@pytest.mark.parametrize("where", ["flat", "slope", "ladder"])
def test_an_impulse_knocks_it_back(course, where):
    course.chain((-500, 0), (500, 0)) if where != "slope" else course.chain((-200, -90), (200, 90))
    course.ladder(-8, 0, 200 if where == "ladder" else -1)
    hero = course.start(y=3)
    start = course.play(0.4, climb=where == "ladder")[-1]
    hero.body.apply_impulse_at_local_point(course.at(-200, 250))
    flight = course.play(0.2, climb=where == "ladder")
    assert not hero.on_ground and not hero.climbing
    assert flight[-1].x < start.x - 15 and flight[-1].y > start.y + 25


def test_a_force_lifts_it(course):
    course.floor()
    hero = course.start()
    course.scripts.append(lambda: hero.body.apply_force_at_local_point(course.at(0, 2000)))
    assert course.peak(0.5) > 50


def test_a_game_can_add_a_double_jump_and_a_spring(course):
    course.floor()
    hero = course.start(jump_height=52)
    first = course.play(0.4, jump=True)[-1].y
    hero.jump(30 * course.unit)
    assert course.peak(1.5, jump=True) == approx(first + 30, abs=1)
    course.play(0.1)
    hero.jump(100 * course.unit, full=True)
    assert course.peak(1.5) == approx(100, rel=0.03)


def test_it_falls_through_what_a_handler_or_a_filter_lets_it_into(course):
    course.block(-50, -16, 20, 0)
    course.block(20, -16, 200, 0, collision_type=5)
    course.block(-500, -50, 500, -40, filter=pymunk.ShapeFilter(categories=2))
    course.block(-500, -80, 500, -70, sensor=True)
    course.block(-500, -200, 500, -100)
    on_collision(
        course.space,
        5,
        None,
        begin=lambda arbiter, *_: setattr(arbiter, "process_collision", False),
    )
    course.start().shape.filter = pymunk.ShapeFilter(mask=1)
    assert course.play(1.2, move=1)[-1].y == approx(-100, abs=0.2)


def test_several_can_be_teleported_removed_and_put_back(course):
    course.floor()
    other, hero = course.start(x=50), course.start()
    hero.teleport(course.at(50, 40))
    assert course.play(1)[-1] == approx((50, 14), abs=0.1 / course.unit + 0.2)
    other.remove()
    assert course.play(0.5)[-1].y == approx(0, abs=0.2)
    other.teleport(course.at(-50, 20))
    other.enter(course.space, "capsule")
    course.play(0.5)
    assert other.on_ground and len(course.space.bodies) == 2


@pytest.mark.parametrize("shape", [None, "circle"])
def test_in_a_new_space_it_keeps_all_that_the_game_gave_it(shape):
    first, second = Course(QUICK[0], "capsule"), Course(QUICK[0])
    hero = first.start(guarded=False)
    hero.shape.collision_type, hero.shape.filter = 7, pymunk.ShapeFilter(group=3)
    capsule, hitbox = hero.shape, pymunk.Circle(hero.body, 9)
    first.space.add(hitbox)
    hero.enter(second.space, shape)
    assert (hero.shape.collision_type, hero.shape.filter.group, hero.guard) == (7, 3, None)
    assert (hero.shape is capsule) == (shape is None)
    assert set(second.space.shapes) == {hero.shape, hitbox} and not first.space.shapes


def test_a_space_refuses_to_be_saved_with_it_and_is_saved_once_it_has_gone():
    course = Course(QUICK[0])
    course.floor()
    hero = course.start()
    with pytest.raises(TypeError, match="remove"):
        pickle.dumps(course.space)
    hero.remove()
    assert len(pickle.loads(pickle.dumps(course.space)).shapes) == 1


def test_a_character_given_in_place_of_its_body_or_shape_is_named():
    course = Course(QUICK[0])
    hero = course.start()
    for call in snagless.guard, snagless.nearest_free, snagless.make_one_way:
        with pytest.raises(TypeError, match=r"shape must be a pymunk\.Shape.*not a Character"):
            call(course.space, hero)
    with pytest.raises(TypeError, match=r"body must be a pymunk\.Body, not a Character"):
        snagless.drop_through(hero)


def test_it_wakes_for_a_control_and_follows_gravity_when_that_flips(course):
    course.floor()
    course.block(-500, 60, 500, 90)
    course.space.sleep_time_threshold = 0.1
    hero = course.start(settle=1)
    assert course.play(0.3, move=1)[-1].x > 20
    course.space.gravity = -course.space.gravity
    assert course.play(1)[-1].y == approx(46, abs=0.2) and hero.on_ground


@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    st.sampled_from(QUICK),
    st.sampled_from(BODY_SHAPES),
    st.lists(st.floats(-1, 1), min_size=12, max_size=12),
    st.lists(st.tuples(st.sampled_from([-1, 0, 1]), st.booleans()), min_size=8, max_size=8),
)
def test_on_any_gentle_ground_it_leaves_only_by_jumping(conditions, shape, slopes, moves):
    course, y = Course(conditions, shape), 0
    for index, slope in enumerate(slopes):
        x, before, y = 24 * index - 144, y, y + 24 * slope
        course.poly((x, before), (x + 24, y), (x + 24, -400), (x, -400))
    for x in -170, 144:
        course.block(x, -400, x + 26, 600)
    hero = course.start(y=300, settle=2)
    for move, jump in moves:
        was_on_ground = hero.on_ground
        for _ in course.steps(0.3, move=move, jump=jump):
            assert hero.on_ground or hero.just_jumped or not was_on_ground
            was_on_ground = hero.on_ground


@pytest.mark.parametrize(
    ("wrong", "error", "message"),
    [
        ({"space": None}, TypeError, "space must be a pymunk.Space"),
        ({"space": pymunk.Space()}, ValueError, "space.gravity"),
        ({"position": (0, math.nan)}, ValueError, "position must be a pair"),
        ({"size": 10}, ValueError, "size must be a pair"),
        ({"size": (10, 0)}, ValueError, "size must be more than 0"),
        ({"shape": "star"}, ValueError, "one of box, bevelled"),
        ({"mass": 0}, ValueError, "mass must be more than 0"),
        ({"run_speed": -1}, ValueError, "run_speed must be at least 0"),
        ({"run_speed": "fast"}, TypeError, "run_speed must be a number"),
        ({"max_slope": 90}, ValueError, "at most 80"),
        ({"jump_hieght": 3}, TypeError, "the nearest is 'jump_height'"),
    ],
)
def test_a_bad_argument_is_named_and_adds_nothing(wrong, error, message):
    space = pymunk.Space()
    space.gravity = 0, 10
    with pytest.raises(error, match=message):
        snagless.Character(**{"space": space, "position": (0, 0), "size": (10, 14)} | wrong)
    assert not space.bodies


def test_a_bad_control_or_setting_is_refused_later_too():
    hero = Course(QUICK[0]).start()
    with pytest.raises(ValueError, match="move must be at least -1 and at most 1"):
        hero.control(move=200)
    with pytest.raises(ValueError, match="rise_time must be more than 0"):
        hero.rise_time = 0
    with pytest.raises(ValueError, match="run_speed must be a finite number"):
        hero.run_speed = math.inf


def test_it_refuses_to_change_its_space_during_a_step():
    course, errors = Course(QUICK[0]), []
    course.floor(collision_type=5)
    hero = course.start(settle=0)

    def touch(*_):
        with pytest.raises(RuntimeError, match="during a step") as error:
            hero.enter(course.space, "circle")
        errors.append(error)

    on_collision(course.space, 5, None, begin=touch)
    course.play(0.3)
    assert len(errors) == 1 and hero.on_ground
