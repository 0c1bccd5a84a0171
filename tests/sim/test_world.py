import subprocess
import sys
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from playing import PER_TILE, feet, path, play, ticks_of, world_of
from snagless.geometry.strategies import STRATEGIES
from snagless_game.colliders.roles import WALLS
from snagless_game.sim.mode import Mode
from snagless_game.study.random_play import random_controls
from snagless_game.tiles import TILE

BUSY = r"""
    ....................
    ..S.....MM++++......
    ..S.===.......W.....
    .PR..C..T./\..W.E...
    ###SS#II#####>>>##^#
    ####################
"""


@settings(max_examples=5)
@given(st.integers(0, 1000), st.sampled_from([Mode(), PER_TILE, Mode("outline")]))
def test_the_same_controls_give_the_same_ticks(seed, mode):
    def run():
        world = world_of(BUSY, mode)
        controls = islice(random_controls(seed), 600)
        return [(world.step(held), world.player.position) for held in controls]

    assert run() == run()


def test_the_simulation_and_the_library_import_no_pygame():
    check = "import sys, snagless, snagless_game.sim.world; assert 'pygame' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_a_floor_of_tiles_stops_a_runner_that_a_merged_floor_does_not():
    floor = "P" + "." * 59 + "\n" + "#" * 60
    merged, per_tile = world_of(floor, Mode(guarded=False)), world_of(floor, PER_TILE)
    assert path(merged, "800 right")[-1][0] > 55 and merged.snags == 0
    assert path(per_tile, "800 right")[-1][0] < 30 and per_tile.snags == 1


def test_lands_a_running_jump_on_tiles_and_walks_on():
    world = world_of("P" + "." * 39 + "\n" + "RS" * 20)
    assert path(world, "60 right, 40 right jump, 400 right")[-1][0] > 35
    assert world.snags == 0


def test_pushes_a_crate_along_a_row_of_tiles():
    world = world_of("P.C" + "." * 37 + "\n" + "R" * 40)
    play(world, "900 right")
    assert world.crates[0].position.x / TILE > 25


def test_a_crate_lost_down_a_pit_comes_back():
    world = world_of("P.C...\n####..")
    play(world, "95 right, 20 left, 200")
    assert world.crates[0].position.x == approx(2.5 * TILE, abs=1)


@pytest.mark.parametrize("mode", [Mode(), Mode("off")])
def test_spikes_spare_a_walker_and_kill_a_faller(mode):
    spikes = "P.^^^...\n##...###"
    world = world_of(spikes, mode)
    assert path(world, "110 right")[-1] == approx((7.69, 1), abs=0.05) and world.deaths == 0
    world = world_of(spikes, mode)
    assert "die" in play(world, "45 right, 20 jump, 80")


@pytest.mark.parametrize("hazard", ["P..~..\n######", "P.....\n##...#", "P..F..\n######"])
def test_a_death_is_an_instant_return_to_the_spawn(hazard):
    world = world_of(hazard)
    while "die" not in (events := play(world, "1 right")):
        assert world.tick < 400
    assert events[-1] == "respawn" and world.deaths == 1
    assert world.player.position / TILE == (0.5, 0.5)


def test_respawns_at_the_last_checkpoint_and_keeps_gems():
    world = world_of("P*.K..~\n#######")
    events = play(world, "95 right, 30")
    assert [name for name in events if name in ("gem", "checkpoint")] == ["gem", "checkpoint"]
    assert world.deaths == 1 and len(world.pickups.taken) == 1
    assert 3.5 <= feet(world)[0] < 5


def test_a_player_placed_on_a_crate_stands_on_top_of_it():
    world = world_of("...#\n..C#\nP.C#\n####")
    play(world, "60")
    world.place(world.player, world.crates[1].position + (2, 0))
    assert path(world, "30")[-1][1] == approx(3 - 28 / TILE, abs=0.05)


@pytest.mark.parametrize("level", ["#P.E...#\n########", "FP\n#W\n##"])
def test_a_danger_at_the_spawn_does_not_kill_on_every_tick(level):
    world = world_of(level)
    play(world, "300")
    assert 1 <= world.deaths <= 2


def test_the_goal_wins_once():
    world = world_of("P..G\n####")
    assert play(world, "120 right").count("win") == 1 and world.won


def test_a_beetle_patrols_between_a_wall_and_a_ledge():
    world = world_of("P#..E..\n######.")
    xs = [world.beetles[0].position.x / TILE for _ in range(900) if play(world, "1") is not None]
    assert (min(xs), max(xs)) == approx((2.375, 5.625), abs=0.05)


def test_a_beetle_bites_a_walker_and_is_stomped_by_a_faller():
    assert "die" in play(world_of("P..E#\n#####"), "60 right")
    world = world_of(".P.\n...\n#E#\n###")
    assert "stomp" in play(world, "40") and not world.beetles and world.deaths == 0


def test_a_flag_whose_floor_was_dug_leads_to_a_floor_beside_it():
    world = world_of(".P.K....G\n###S#####")
    play(world, "60, 28 right, 60, 5 down dig, 1200")
    assert world.deaths == 1 and world.player.floors and feet(world)[1] == approx(1, abs=0.02)


def test_a_respawn_prefers_a_far_floor_to_a_sealed_pocket():
    world = world_of("########\n#.#P....\n###S...#\n...~~~~~")
    play(world, "5 down dig, 300")
    assert world.deaths == 1 and feet(world) == approx((7.5, 2), abs=0.05)


def test_the_only_floor_comes_back_for_a_respawn():
    world = world_of("P\nS")
    play(world, "5 down dig, 600")
    assert world.deaths == 1 and world.player.floors


@pytest.mark.parametrize("mode", [Mode(), Mode("outline"), PER_TILE])
def test_a_player_placed_in_deep_rock_ends_on_a_floor(mode):
    world = world_of("P" + "." * 39 + ("\n" + "#" * 40) * 40, mode)
    world.place(world.player, (20 * TILE, 20 * TILE))
    assert path(world, "30")[-1][1] == approx(1, abs=0.03)


def test_a_player_placed_in_lava_ends_on_the_bank():
    world = world_of("P.....\n##~~~~\n######")
    world.place(world.player, (3.5 * TILE, 1.5 * TILE))
    assert path(world, "60")[-1] == approx((1.5, 1), abs=0.03) and not world.deaths


def test_a_player_placed_where_they_stand_on_a_platform_stays_on_it():
    world = world_of(".P.\n===\n...\n###")
    play(world, "60")
    world.place(world.player, world.player.position)
    assert path(world, "60")[-1][1] == approx(1, abs=0.03)


def test_going_back_to_the_flag_is_not_a_death():
    world = world_of("P.K......\n#########")
    play(world, "100 right")
    world.back_to_flag()
    assert feet(world)[0] == 2.5 and "respawn" in play(world, "1") and not world.deaths


@pytest.mark.parametrize("held", ["", "jump"])
def test_a_spring_throws_twice_as_high_as_a_jump_whatever_is_held(held):
    world = world_of("...\n" * 9 + "PJ.\n###")
    assert "spring" in play(world, "14 right")
    assert 10 - min(y for _, y in path(world, f"80 {held}")) == approx(6.7, abs=0.3)


@pytest.mark.parametrize(
    ("drawing", "script", "dies"),
    [
        ("###\nVVV\n...\n.P.\n###", "60 jump", True),
        ("#####\nP.VV.\n#####", "80 right", False),
        ("P..(#\n#####", "80 right", True),
        ("P.)..\n#####", "80 right", False),
        ("#)..P\n#####", "80 left", True),
    ],
)
def test_spikes_kill_only_what_moves_onto_their_points(drawing, script, dies):
    assert ("die" in play(world_of(drawing), script)) == dies


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_beetle_walks_over_every_seam(strategy):
    world = world_of("P..........\n#........E#\n###RR>>####", Mode(strategy))
    xs = [world.beetles[0].position.x / TILE for _ in ticks_of(world, "1300")]
    assert (min(xs), max(xs)) == approx((1.375, 9.625), abs=0.05)


def test_a_beetle_notices_a_hole_dug_in_its_way():
    world = world_of("P#.......E\n##########")
    world.terrain[1, 6] = 0
    assert min(world.beetles[0].x for _ in ticks_of(world, "400")) / TILE == approx(7.375, abs=0.1)


def test_crates_sleep_and_wake_when_their_floor_goes():
    world = world_of("P.C.C\n#.C.C\n#.S.#\n#.#.#")
    play(world, "200")
    assert all(crate.body.is_sleeping for crate in world.crates)
    world.terrain[2, 2] = 0
    play(world, "100")
    assert world.crates[2].feet / TILE == approx(3, abs=0.03)


def test_a_crate_that_has_never_moved_falls_when_its_floor_goes():
    world = world_of("P.C\n#.S\n#.#")
    world.terrain[1, 2] = 0
    play(world, "100")
    assert world.crates[0].feet / TILE == approx(2, abs=0.03)


@settings(max_examples=25)
@given(st.floats(-40, 360), st.floats(-200, 160))
def test_a_player_placed_anywhere_has_room_and_is_unharmed(x, y):
    world = world_of(BUSY)
    world.place(world.player, (x, y))
    assert not world.space.point_query(world.player.position, 4, WALLS)
    assert "die" not in play(world, "2")


def test_a_spring_under_a_ceiling_rests_between_throws():
    assert play(world_of("###\nPJ#\n###"), "240 right").count("spring") <= 10


@pytest.mark.parametrize("floor", ["#>", ">#", "<>"])
def test_a_foot_on_each_of_two_floors_is_carried_by_the_belt(floor):
    world = world_of(f"P.\n{floor}")
    world.place(world.player, (TILE, 9))
    assert path(world, "6")[-1][0] > 1.02


def test_a_player_placed_on_a_crate_in_a_tunnel_goes_beside_it():
    world = world_of("######\n######\n######\nP.C###\n######")
    world.place(world.player, world.crates[0].position + (2, 0))
    assert world.player.position.x < world.crates[0].position.x - 11


@pytest.mark.parametrize(
    ("drawing", "script"),
    [
        (".P..K....\n###>>>~~#\n#########", "50 right"),
        ("#VVVV#\n......\n......\n.PJ...\n######", "30 right"),
        (".P..K.....F\n###WWWWWWWW\n###~~~~~~~~\n###########", "50 right"),
        (".P...E.#\n########", "1"),
    ],
    ids=["belt", "spring", "burning bridge", "beetle"],
)
def test_a_respawn_never_kills_a_player_who_presses_nothing(drawing, script):
    world = world_of(drawing)
    assert "die" in play(world, f"{script}, 600")
    play(world, "900")
    assert world.deaths == 1 and world.player.feet <= world.level.height * TILE
    assert "jump" in play(world, "5 jump")


def test_a_respawn_on_a_spring_or_a_belt_stays_put_until_a_button_is_pressed():
    world = world_of("......\n......\n.P..J.\n>>>>##")
    for x in 1.5, 4.5:
        world.pickups.checkpoint = x, 2.5
        world.back_to_flag()
        assert path(world, "200")[-1] == approx((x, 3), abs=0.05)
        assert path(world, "1 up, 30")[-1] != approx((x, 3), abs=0.5)


def test_switching_the_guard_or_the_players_shape_rebuilds_nothing():
    world = world_of(BUSY)
    space, shapes = world.space, set(world.terrain.kinds)
    for mode in Mode(guarded=False), Mode(player="capsule"), Mode():
        world.switch(mode)
        assert world.space is space and set(world.terrain.kinds) == shapes
        assert bool(world.player.guard) == mode.guarded


@pytest.mark.parametrize("others", [1, 400])
def test_a_crate_is_guarded_once_it_has_been_pushed_and_the_rest_pay_nothing(others):
    world = world_of("P.C" + "." * 37 + "#" + ".C" * others + "\n" + "R" * (41 + 2 * others))
    play(world, "900 right")
    pushed, *rest = sorted(world.crates, key=lambda crate: crate.position.x)
    assert pushed.guard and pushed.position.x / TILE > 25
    assert not any(crate.guard for crate in rest)
    assert pushed.shape.collision_type not in {crate.shape.collision_type for crate in rest}
    for mode in Mode(guarded=False), Mode():
        world.switch(mode)
        assert bool(pushed.guard) == mode.guarded


def test_walks_over_a_crate_that_is_sunk_in_a_pit():
    world = world_of(".P........\n####C#####\n##########")
    assert path(world, "60, 120 right")[-1][0] > 8
