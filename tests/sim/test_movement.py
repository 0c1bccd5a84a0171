from itertools import pairwise

import pymunk
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from playing import PER_TILE, feet, path, play, ticks_of, world_of
from snagless.character.body_shapes import body_shape
from snagless.geometry.strategies import STRATEGIES
from snagless_game.controls import Controls
from snagless_game.sim.mode import Mode
from snagless_game.tiles import PLAYER_SIZE, TILE
from snagless_game.tuning import Tuning

FLAT = """
    ..P.....................
    ########################
"""
LEDGE = """
    P...........
    ##..........
    ##..........
    ##..........
    ############
"""
SHAFT = """
    ..P#
    ...#
    ...#
    ...#
    ...#
    ...#
    ...#
    ####
"""
HILL = r"""
    ..................
    ....../##\../\....
    .P.../####\/##\...
    ##################
"""


def jump_height(world, script):
    floor = feet(world)[1]
    return floor - min(y for _, y in path(world, script))


def test_reaches_the_tuned_speed_and_stops_short():
    world = world_of(FLAT)
    play(world, "12 right")
    assert world.player.velocity.x == approx(Tuning().run_speed * TILE)
    play(world, "12")
    assert world.player.velocity.x == 0


@given(st.floats(1, 6))
def test_a_held_jump_rises_the_tuned_height(height):
    world = world_of(FLAT + f"    ---\n    [movement]\n    jump_height = {height}")
    assert height <= jump_height(world, "120 jump") <= height + 0.35


def test_a_tap_jumps_lower_than_a_hold():
    tap, hold = (jump_height(world_of(FLAT), s) for s in ("4 jump, 90", "90 jump"))
    assert 1 < tap < hold / 2


def test_gravity_is_lighter_at_the_apex():
    world = world_of(FLAT)
    speeds = [world.player.velocity.y for _ in ticks_of(world, "70 jump")]
    pulls = {round(before): after - before for before, after in pairwise(speeds)}
    assert pulls[min(pulls, key=abs)] < 0.6 * pulls[min(pulls)]


@pytest.mark.parametrize(("late", "jumps"), [(10, True), (16, False)])
def test_coyote_time(late, jumps):
    world = world_of(LEDGE)
    while world.player.floors:
        world.step(Controls.RIGHT)
    assert ("jump" in play(world, f"{late} right, 1 jump")) == jumps


@pytest.mark.parametrize(("early", "jumps"), [(12, True), (20, False)])
def test_jump_buffer(early, jumps):
    trial = world_of(FLAT)
    flight = [e and e[0].name for e in ticks_of(trial, "2 jump, 120")].index("land")
    events = play(world_of(FLAT), f"2 jump, {flight - early - 2}, 40 jump")
    assert events.count("jump") == 1 + jumps


def test_slides_down_a_wall_and_jumps_off_it():
    world = world_of(SHAFT)
    play(world, "60 right")
    assert world.player.pose == "slide"
    assert world.player.velocity.y == approx(Tuning().wall_slide_speed * TILE)
    assert "wall_jump" in play(world, "8 right jump")
    assert world.player.velocity.x < 0 and world.player.velocity.y < 0


def test_an_ice_wall_gives_no_grip():
    world = world_of(SHAFT.replace(".#", ".I").replace("P#", "PI"))
    assert "wall_jump" not in play(world, "20 right, 4 right jump, 8 right")
    assert world.player.pose == "fall"


def test_ice_is_slippery():
    def skid(floor):
        world = world_of(FLAT.replace("#", floor))
        play(world, "120 right")
        x = feet(world)[0]
        return path(world, "120")[-1][0] - x

    assert skid("I") > 8 * skid("#")
    assert skid("S") == approx(skid("#")) == approx(skid("R"))


@pytest.mark.parametrize(("belt", "speed"), [(">", 4), ("<", -4)])
def test_belts_carry_the_player_and_crates(belt, speed):
    world = world_of(f"........P..C........\n{belt * 20}")
    play(world, "60")
    assert world.player.velocity.x == approx(speed * TILE)
    assert world.crates[0].velocity.x == approx(speed * TILE)


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("shape", ["box", "circle"])
def test_runs_over_hills_without_a_hop(strategy, shape):
    world = world_of(HILL, Mode(strategy, player=shape))
    player, lower = world.player, pymunk.Body()
    probe = body_shape(shape, lower, *PLAYER_SIZE)
    for script, end in ("220 right", 16.6), ("220 left", 2):
        for events in ticks_of(world, script):
            assert player.on_ground and "land" not in [event.name for event in events]
            lower.position = player.position + (0, 1)
            assert any(hit.shape is not player.shape for hit in world.space.shape_query(probe))
        assert feet(world)[0] == approx(end, abs=0.8)
    assert world.snags == 0


@pytest.mark.parametrize("arrival", ["62 right", "20 right, 30 right jump, 60"])
def test_stands_still_on_a_slope(arrival):
    world = world_of(HILL)
    play(world, f"{arrival}, 90")
    x, y = feet(world)
    assert 1 < y < 3
    assert path(world, "240")[-1] == approx((x, y), abs=0.005)


def test_a_round_player_slides_off_a_ledge_that_holds_a_box():
    def height_after_waiting(mode):
        world = world_of(LEDGE, mode)
        world.place(world.player, (2 * TILE + 4, TILE - 7))
        return path(world, "240")[-1][1]

    assert height_after_waiting(Mode()) == approx(1, abs=0.05)
    assert height_after_waiting(Mode(player="circle")) == approx(4, abs=0.05)


@pytest.mark.parametrize(("overlap", "clears"), [(3, True), (6, False)])
def test_a_jump_slips_round_a_corner_that_it_barely_clips(overlap, clears):
    world = world_of("""
        ....
        ##..
        ....
        .P..
        ####
    """)
    world.place(world.player, (2 * TILE + 5 - overlap, world.player.position.y))
    assert (jump_height(world, "60 jump") > 3) == clears


def test_corner_correction_hides_no_seam():
    wall = "...#\n" * 6 + "..P#\n####"
    snagged = 0
    for run_up in range(6, 26):
        world = world_of(wall, PER_TILE)
        xs = [x for x, _ in path(world, f"{run_up} right, 40 right jump")]
        assert min(after - before for before, after in pairwise(xs)) > -0.1 / TILE
        snagged += world.snags
    assert snagged


LADDER = """
    .....
    ##H##
    ..H..
    ..H..
    .PH..
    #####
"""


@pytest.mark.parametrize("mode", [Mode(), Mode("off")])
def test_climbs_a_ladder_stands_on_its_top_and_climbs_down(mode):
    world = world_of(LADDER, mode)
    play(world, "14 right, 40 up")
    hanging = feet(world)[1]
    assert path(world, "60")[-1][1] == approx(hanging, abs=0.06) and world.player.pose == "climb"
    assert path(world, "120 up, 60")[-1] == approx((2.5, 1), abs=0.02)
    assert world.player.pose == "idle"
    assert path(world, "140 down")[-1][1] == approx(5, abs=0.05)


def test_climbs_on_through_a_platform_that_crosses_the_ladder():
    world = world_of("...\n.H.\n===\n.H.\nPH.\n###")
    assert path(world, "12 right, 140 up")[-1][1] == approx(1, abs=0.02)


def test_walks_across_the_top_of_a_ladder():
    world = world_of("P.....\n##H###\n..H...\n######")
    assert max(y for _, y in path(world, "70 right")) < 1.02
    assert feet(world)[0] > 4


def test_a_seam_that_slows_a_rounded_player_is_counted():
    """The controller must leave such a stop to the solver, where the meter can see it."""
    room, slowed = "P" + "." * 19 + ("\n" + "." * 20) * 7 + "\n" + "#" * 20, 0
    for start in range(0, 80, 4):
        world = world_of(room, Mode("off", guarded=False, player="rounded"))
        world.place(world.player, (20 + 0.41 * start, start % 7 * 3))
        play(world, "20 right")
        if min(world.player.velocity.x for _ in ticks_of(world, "110 right")) < 100:
            slowed += 1
            assert world.snags
    assert slowed
