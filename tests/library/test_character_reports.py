"""Ten courses, each from a public bug report about another engine's character controller."""

import math

import pytest

import snagless
from courses import EVERY, Course

WIDTH, JUMP = 10, 3.75 * 14


@pytest.fixture(params=EVERY)
def course(request):
    return Course(request.param)


def hold(course, seconds, **held):
    """Return the x and the height of its feet after each step, and whether it then stood."""
    steps = [(*feet, course.hero.on_ground) for feet in course.steps(seconds, **held)]
    return zip(*steps, strict=True)


def lift(course, x, y):
    body = course.body(0, 0)
    body.velocity = course.at(x, y)
    return body


def spread(values):
    return max(values) - min(values)


def test_it_rests_in_a_v_of_steep_slopes_and_can_jump_out(course):
    """Noah-Erz/Ultimate-Platformer-Controller-2D, pull request 5."""
    course.poly((0, 0), (-20, 40), (-20, 0))
    course.poly((0, 0), (20, 40), (20, 0))
    course.start(3, 45, settle=0)
    course.play(1.5)
    xs, rest, _ = hold(course, 0.5)
    assert spread(xs) < 0.2 and spread(rest) < 0.2
    _, feet, _ = hold(course, 0.6, jump=True)
    assert max(feet) - rest[-1] > 0.9 * JUMP


def test_it_does_not_jitter_when_it_walks_at_a_steep_slope(course):
    """jrouwe/JoltPhysics, pull request 696."""
    course.block(-100, -16, 200, 0)
    course.poly((40, 0), (100, 0), (100, 60 * math.tan(math.radians(58))))
    course.start(0, 0, settle=0)
    course.play(1, move=1)
    xs, feet, standing = hold(course, 1, move=1)
    assert spread(xs) < 0.3 and spread(feet) < 0.3 and max(feet) < 1 and all(standing)


def test_an_overhang_stops_it_on_a_slope_and_lets_it_go_back(course):
    """SebLague/2DPlatformer-Tutorial, issue 8; cjddmut/Unity-2D-Platformer-Controller, issue 46."""
    course.block(-300, -16, 200, 0)
    course.poly((20, 0), (120, 0), (120, 50))
    course.poly((40, 70), (120, 50), (120, 70))
    course.start(0, 0, settle=0)
    course.play(1.5, move=1)
    xs, feet, standing = hold(course, 1, move=1)
    assert spread(xs) < 0.3 and spread(feet) < 0.3 and all(standing)
    overlap = course.space.collision_slop / course.unit  # in metres, pymunk allows 1.6 px
    assert 96 < xs[-1] < 96.5 + 2 * overlap  # both of its right-hand corners touch at 96.3
    xs, _, _ = hold(course, 1, move=-1)
    assert xs[-1] < 0


def test_a_jump_while_running_up_a_ramp_is_neither_lost_nor_boosted(course):
    """Scirra/Construct-bugs, issue 2532; idanarye/bevy-tnua, issue 117."""
    course.block(-100, -16, 400, 0)
    course.poly((20, 0), (80, 0), (80, 60))
    course.start(0, 0, settle=0)
    xs, feet = [0], [0]
    while xs[-1] < 62:
        xs, feet, _ = hold(course, 1 / course.rate, move=1)
    _, flight, standing = hold(course, 0.6, move=1, jump=True)
    assert not any(standing)
    assert max(flight) - feet[-1] == pytest.approx(JUMP, rel=0.1)


def test_it_lands_on_a_rising_one_way_lift_and_is_carried(course):
    """godotengine/godot, issues 9399 and 28794."""
    riser = lift(course, 0, 120)
    snagless.make_one_way(course.space, course.block(-24, -4, 24, 0, body=riser))
    course.start(0, 120, settle=0)
    course.play(1)
    for _ in range(3):
        course.play(0.5, jump=True)
        course.play(0.8)
        _, feet, standing = hold(course, 0.2)
        assert all(standing)
        assert feet[-1] == pytest.approx(course.read(riser.position).y, abs=0.6)


def test_one_way_ledges_do_not_help_a_jump_along(course):
    """godotengine/godot, issues 42914 and 1854."""
    course.block(-100, -16, 300, 0)
    for top in (18, 30, 42, JUMP + 6):
        snagless.make_one_way(course.space, course.block(160, top - 4, 240, top))
    course.start(0, 0, settle=0)
    course.play(0.3)
    _, free, _ = hold(course, 0.45, jump=True)
    course.hero.teleport(course.at(200, 7))
    course.play(0.3)
    _, through, _ = hold(course, 0.45, jump=True)
    assert through == pytest.approx(free, abs=0.3)
    _, feet, _ = hold(course, 1)
    assert feet[-1] == pytest.approx(42, abs=0.5)


@pytest.mark.parametrize("foothold", [0.5, 2])
def test_jumping_on_the_very_edge_of_a_one_way_ledge_never_falls_through(course, foothold):
    """godotengine/godot, issue 28895."""
    snagless.make_one_way(course.space, course.block(-48, -8, 0, 0))
    course.start(WIDTH / 2 - foothold, 0, settle=0)
    course.play(0.3)
    for held in (0.1, 0.2, 0.3, 0.4, 0.5):
        course.play(held, jump=True)
        _, feet, standing = hold(course, 0.8)
        assert standing[-1] and feet[-1] == pytest.approx(0, abs=0.5)


def test_it_stays_put_between_two_blocks_of_a_moving_platform(course):
    """pythonarcade/arcade, issue 2782."""
    for left in range(-64, 64, 16):
        course.block(left, -16, left + 16, 0, body=lift(course, 45, 0))
    course.start(-30, 0, settle=0)
    course.play(0.3)
    course.play(0.2, move=1)
    course.play(0.3)
    xs, _, standing = hold(course, 2)
    on_platform = [x - 45 * step / course.rate for step, x in enumerate(xs)]
    assert spread(on_platform) < 0.2 and all(standing)


def test_running_into_an_oncoming_block_does_not_trap_it(course):
    """cjddmut/Unity-2D-Platformer-Controller, issue 13."""
    course.block(-600, -16, 300, 0)
    block = lift(course, -80, 0)
    course.block(60, 0, 92, 32, body=block)
    course.start(0, 0, settle=0)
    xs, feet, _ = hold(course, 1.5, move=1)
    face = 60 + block.position.x / course.unit
    assert xs[-1] + WIDTH / 2 == pytest.approx(face, abs=1) and spread(feet) < 0.5
    _, feet, _ = hold(course, 0.6, jump=True)
    assert max(feet) > 0.9 * JUMP


def test_down_and_jump_drop_it_through_a_sloping_one_way_platform(course):
    """prime31/CharacterController2D, issues 58 and 108."""
    course.block(-200, -16, 200, 0)
    snagless.make_one_way(course.space, course.poly((-40, 36), (40, 76), (40, 80), (-40, 40)))
    course.start(0, 70, settle=0)
    _, before, standing = hold(course, 0.6)
    assert standing[-1] and before[-1] == pytest.approx(62.5, abs=0.6)
    _, feet, _ = hold(course, 0.1, climb=-1, jump=True)
    _, after, standing = hold(course, 1)
    assert max(feet + after) < before[-1] + 0.5
    assert standing[-1] and after[-1] == pytest.approx(0, abs=0.5)
