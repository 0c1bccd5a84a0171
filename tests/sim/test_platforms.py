import pytest
from pytest import approx

from playing import PER_TILE, feet, path, play, ticks_of, world_of
from snagless_game.formats.text import reader as text
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.tiles import TILE

STACK = """
    .P..
    ====
    ====
    ====
    ....
    ####
"""


@pytest.mark.parametrize("mode", [Mode(), PER_TILE])
def test_each_of_a_stack_of_platforms_holds_in_turn(mode):
    world = world_of(STACK, mode)
    rests = [path(world, "2 down jump, 70")[-1][1] for _ in range(3)]
    assert rests == approx([2, 3, 5], abs=0.03)


def test_holding_drop_passes_one_platform_only():
    assert path(world_of(STACK), "120 down jump")[-1][1] == approx(2, abs=0.03)


def test_jumps_up_through_a_platform_and_lands_on_it():
    world = world_of("....\n====\n.P..\n####")
    assert path(world, "30 jump, 120")[-1][1] == approx(1, abs=0.03)


def test_drop_does_nothing_with_one_foot_on_ground():
    world = world_of(".P..\n##==\n....\n####")
    world.place(world.player, (2 * TILE, world.player.position.y))
    play(world, "10")
    assert all(y == approx(1, abs=0.02) for _, y in path(world, "60 down jump"))


@pytest.mark.parametrize("wait", range(12))
def test_runs_from_a_hard_landing_onto_a_level_platform(wait):
    world = world_of(".P........\n" + "..........\n" * 6 + "###=======\n..........\n##########")
    assert path(world, f"{45 + wait}, 70 right")[-1][1] == approx(7, abs=0.03)


@pytest.mark.parametrize("wait", range(0, 40, 2))
def test_runs_from_a_hard_landing_on_a_platform_onto_level_ground(wait):
    world = world_of("..P.......\n" + "..........\n" * 6 + "====######")
    play(world, f"{45 + wait}, 60 right")
    assert feet(world) == approx((6.3, 7), abs=0.2)


def test_lands_on_one_pixel_of_a_platform():
    world = world_of("P...\n....\n....\n..==\n....\n####")
    world.place(world.player, (2 * TILE - 4, 8))
    assert path(world, "120")[-1][1] == approx(3, abs=0.03)


def test_a_platform_holds_a_crate():
    world = world_of("P.C.\n#...\n#===\n#...\n####")
    play(world, "200")
    assert world.crates[0].feet / TILE == approx(2, abs=0.03)


FERRY = """
    ..P.........
    ..MM+++++++.
    ............
    ############
"""


def test_a_lift_carries_the_player_there_and_back():
    world = world_of(FERRY)
    (lift,) = world.lifts
    offset = world.player.position - lift.position
    reached = []
    for _ in ticks_of(world, "600"):
        assert world.player.position - lift.position == approx(offset, abs=0.6)
        reached.append(lift.position.x / TILE)
    assert (min(reached), max(reached)) == approx((3, 10), abs=0.01)


def test_a_jump_keeps_the_speed_of_a_lift():
    world = world_of(FERRY)
    play(world, "100")
    speed = world.player.velocity.x
    play(world, "30 jump")
    assert world.player.velocity.x == approx(speed, abs=1) and speed > 3 * TILE


def test_the_player_keeps_their_feet_on_a_lift_going_up_and_down():
    world = world_of(".+.\n.+.\n.+.\n.+.\n.P.\n.M.\n.+.\n.+.\n.+.\n.+.\n...\n###")
    play(world, "60")
    heights = []
    for _ in ticks_of(world, "500"):
        assert world.player.floors
        heights.append(feet(world)[1])
    assert (min(heights), max(heights)) == approx((5, 9), abs=0.03)


@pytest.mark.parametrize(
    "mode", [Mode(), pytest.param(Mode("outline"), marks=pytest.mark.slow), PER_TILE]
)
@pytest.mark.parametrize("riders", ["..+.\n.P+.", ".P+.\n.C+.", "..+.\nPC+."])
def test_a_lift_does_not_push_its_riders_into_the_ceiling(mode, riders):
    world = world_of(f"####\n..+.\n..+.\n{riders}\n.MM.\n####", mode)
    movers = world.player, *world.crates
    heads = [mover.feet - mover.height for _ in ticks_of(world, "700") for mover in movers]
    assert min(heads) == approx(TILE, abs=1.5)


def test_a_lift_carries_a_crate():
    world = world_of(FERRY.replace("..P.", "P.C."))
    furthest = max(world.crates[0].position.x for _ in ticks_of(world, "300"))
    assert furthest / TILE == approx(9.5, abs=0.3)


def test_a_lift_carries_the_player_round_a_bend():
    world = world_of("........\n......+.\n......+.\n.P....+.\n.MM++++.\n########")
    assert min(path(world, "200"), key=lambda place: place[1]) == approx((5.5, 1), abs=0.1)


@pytest.mark.parametrize(("loop", "ticks"), [("false", 960), ("true", 720)])
def test_a_declared_lift_follows_its_path_at_its_speed(loop, ticks):
    lift = f"[[lift]]\npath = [[1, 0], [5, 0], [5, 3]]\nwidth = 2\nspeed = 2\nloop = {loop}"
    world = World(text.parse(f"P......\n#......\n---\n{lift}"))
    places = [world.lifts[0].position / TILE for _ in ticks_of(world, str(ticks))]
    assert max(x for x, _ in places) == approx(6, abs=0.02)
    assert max(y for _, y in places) - places[0].y == approx(3, abs=0.02)
    assert places[719 if loop == "true" else 839] == approx(places[0], abs=0.03)


@pytest.mark.parametrize("speed", [8, 20])
def test_the_player_keeps_their_place_on_a_fast_lift_that_turns_corners(speed):
    lift = f"---\n[[lift]]\npath = [[1, 6], [1, 2], [7, 2], [7, 6]]\nspeed = {speed}"
    world = world_of("............\n" * 5 + "..P.........\n" + "............\n" * 2 + lift)
    places = [world.player.position - world.lifts[0].position for _ in ticks_of(world, "500")]
    assert max(place.get_distance(places[0]) for place in places) < 0.5
