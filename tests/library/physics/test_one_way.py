import copy
import itertools
import math

import pymunk
import pytest
from pytest import approx

import snagless
from snagless import Material, TileMap
from versions import HAS_PYMUNK_7, on_collision


class Scene:
    """A mover among tiles, measured in tiles from the top whichever way y points."""

    def __init__(self, drawing, y_up, strategy, mover, guarded):
        self.space = pymunk.Space()
        cells = [[".#=".index(glyph) for glyph in row] for row in drawing.split()]
        self.down, self.top = (-16, 16 * len(cells)) if y_up else (16, 0)
        self.space.gravity = 0, 80 * self.down
        materials = {2: Material(one_way=True)}
        self.tiles = TileMap(self.space, cells, 16, materials, y_up=y_up, strategy=strategy)
        self.body = body = pymunk.Body(1, math.inf)
        shape = (
            pymunk.Circle(body, 7) if mover == "ball" else pymunk.Poly.create_box(body, (10, 14))
        )
        self.space.add(body, shape)
        if guarded:
            snagless.guard(self.space, shape)

    def put(self, x, feet, rise=0):
        self.body.position = 16 * x, self.top + (feet - 7 / 16) * self.down
        self.body.velocity = 0, -rise * self.down

    def feet_after(self, steps, speed=0):
        for _ in range(steps):
            self.body.velocity = 16 * speed, self.body.velocity.y
            self.space.step(1 / 120)
        return (self.body.position.y - self.top) / self.down + 7 / 16


@pytest.fixture(
    params=[
        (y_up, strategy, mover, y_up == (mover == "box"))
        for y_up, strategy, mover in itertools.product(
            [False, True], ["sweep", "off"], ["box", "ball"]
        )
    ],
    ids=lambda param: "-".join(map(str, param)),
)
def scene(request):
    return lambda drawing: Scene(drawing, *request.param)


def test_jumps_up_through_a_platform_and_lands_on_it(scene):
    play = scene("... === ... ###")
    play.put(1.1, 3, rise=21)
    assert play.feet_after(150) == approx(1, abs=0.02)


def test_a_jump_that_falls_short_comes_back_down(scene):
    play = scene("... === ... ###")
    play.put(1.1, 3, rise=17)
    assert play.feet_after(150) == approx(3, abs=0.02)


def test_drops_through_one_of_a_stack_at_a_time(scene):
    play = scene("... === === ... ###")
    play.put(1.1, 0)
    rests = []
    for _ in range(3):
        rests.append(play.feet_after(100))
        snagless.drop_through(play.body)
    assert rests == approx([1, 2, 4], abs=0.02)


def test_lands_again_on_a_platform_that_it_dropped_through(scene):
    play = scene("... === ### ###")
    play.put(1.1, 1)
    play.feet_after(30)
    snagless.drop_through(play.body)
    assert play.feet_after(100) == approx(2, abs=0.02)
    play.put(1.1, 2, rise=16)
    assert play.feet_after(150) == approx(1, abs=0.02)


@pytest.mark.parametrize("wait", [0, 2])
@pytest.mark.parametrize("floor", ["#" + "=" * 11, "=" * 12])
def test_runs_on_from_a_hard_landing_without_falling_or_snagging(scene, floor, wait):
    play = scene(f"{'.' * 12} {floor}")
    play.put(0.5, 0.97, rise=-24)
    play.feet_after(1 + wait)
    assert play.feet_after(120, speed=9) == approx(1, abs=0.02)
    assert play.body.position.x / 16 == approx(9.5, abs=0.1)


def test_passes_through_the_side_of_a_platform(scene):
    play = scene("..... ..=.. #####")
    play.put(0.5, 2)
    assert play.feet_after(60, speed=7) == approx(2, abs=0.02)
    assert play.body.position.x / 16 == approx(4, abs=0.4)


def test_a_box_lands_on_one_pixel_of_a_platform():
    play = Scene("... ..= ... ###", False, "sweep", "box", False)
    play.put(2 - 4 / 16, -3)
    assert play.feet_after(150) == approx(1, abs=0.02)


def test_dropping_wakes_a_body():
    play = Scene("... === ... ###", False, "sweep", "box", False)
    play.space.sleep_time_threshold = 0.2
    play.put(1.5, 1)
    play.feet_after(1)
    play.body.sleep()
    snagless.drop_through(play.body)
    assert not play.body.is_sleeping
    assert play.feet_after(100) == approx(3, abs=0.02)


def test_the_games_own_handlers_run_whenever_they_are_set():
    play, seen = Scene("... === ... ###", False, "sweep", "box", False), set()
    on_collision(play.space, 0, None, pre_solve=lambda hit, *_: seen.add(hit.process_collision))
    play.put(1.5, 3, rise=21)
    assert play.feet_after(150) == approx(1, abs=0.02)
    assert seen == {not HAS_PYMUNK_7, True}  # pymunk 6 has no way to tell it


def test_a_contact_that_the_game_turns_down_stays_down():
    play = Scene("... === ... ###", False, "sweep", "box", False)

    def ignore_platforms(arbiter, *_):
        arbiter.process_collision = not any(hasattr(each, "one_way") for each in arbiter.shapes)

    on_collision(play.space, begin=ignore_platforms)
    play.put(1.5, 0)
    assert play.feet_after(150) == approx(3, abs=0.02)


def test_removing_one_map_leaves_the_platforms_of_another_working():
    play = Scene("... === ... ###", False, "sweep", "box", False)
    TileMap(play.space, [[1]], 16, {1: Material(one_way=True)}).remove()
    play.put(1.5, 3, rise=21)
    assert play.feet_after(150) == approx(1, abs=0.02)


def dig_the_far_end(play):
    play.tiles[1, -1] = 0


def go_on_in_a_copy(play):
    play.space, play.tiles, play.body = copy.deepcopy((play.space, play.tiles, play.body))


def change_shape(play):
    [old] = play.body.shapes
    play.space.remove(old)
    old.body = None
    play.space.add(pymunk.Poly.create_box(play.body, (8, 14)))


@pytest.mark.parametrize("change", [dig_the_far_end, go_on_in_a_copy, change_shape])
def test_new_shapes_neither_drop_what_has_landed_nor_catch_what_is_dropping(scene, change):
    for drops, wait in (False, 1), (False, 90), (True, 0), (True, 1):
        play = scene("..... ===== ..... #####")
        play.put(1.1, 0.97, rise=-24)
        if drops:
            play.feet_after(120)
            snagless.drop_through(play.body)
        play.feet_after(wait)
        change(play)
        assert play.feet_after(90) == approx(3 if drops else 1, abs=0.02)


def test_walks_from_level_ground_onto_a_platform_that_it_once_dropped_through(scene):
    play = scene("...... ##==== ...... ######")
    play.put(4, 1)
    play.feet_after(30)
    snagless.drop_through(play.body)
    play.feet_after(60)
    play.put(1, 1)
    assert play.feet_after(100, speed=4) == approx(1, abs=0.02)


@pytest.mark.parametrize("turns", [False, True])
def test_a_body_of_several_shapes_does_not_hang_by_its_head(scene, turns):
    play = scene("... ... === ... ... ###")
    play.space.add(pymunk.Circle(play.body, 4, (0, -play.down * 0.7)))
    play.body.moment = 1e9 if turns else math.inf
    play.put(1.5, 2)
    play.feet_after(30)
    snagless.drop_through(play.body)
    assert play.feet_after(90) == approx(5, abs=0.03)
    if not turns:
        play.put(1.5, 5, rise=20.5)  # its head gets above the platform, but not its feet
        assert play.feet_after(120) == approx(5, abs=0.03)
