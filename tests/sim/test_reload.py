from itertools import islice
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from playing import PER_TILE, feet, path, play, world_of
from random_levels import rough_level
from snagless_game.formats.text.reader import parse
from snagless_game.level import LevelError
from snagless_game.sim.mode import Mode
from snagless_game.sim.reload import reload
from snagless_game.sim.world import World
from snagless_game.study.random_play import random_controls
from snagless_game.tiles import EMPTY, TILE

MINE = """\
..............
P*KS.C.......E
##############
"""


def level(drawing):
    return parse(dedent(drawing))


def played():
    world = world_of(MINE)
    play(world, "50 right, 5 right dig, 60 right, 60")
    assert world.terrain.kind_at((1, 3)) is EMPTY and world.crates[0].position.x > 6 * TILE
    return world


@pytest.mark.parametrize("saved", ["#" + MINE[1:], MINE + "#\n", MINE.replace("E", "E.")])
def test_what_a_save_did_not_touch_stays_as_it_was(saved):
    world = played()

    def state():
        movers = world.player, *world.crates, *world.beetles
        pickups = world.pickups
        return [m.position for m in movers], {*pickups.taken}, pickups.checkpoint, world.tick

    before = state()
    reload(world, level(saved))
    assert state() == before and world.terrain.kind_at((1, 3)) is EMPTY
    assert path(world, "60")[-1][1] == approx(2, abs=0.03)


def test_what_a_save_changed_is_changed():
    world = played()
    reload(world, level("..*.*....C....\nP..R..........\n##############"))
    assert world.terrain.kind_at((1, 3)).name == "rock" and not world.beetles
    assert [crate.place for crate in world.crates] == [(9.5, 0.5)]
    assert (world.pickups.gem_count, world.pickups.taken) == (2, set())
    assert world.pickups.checkpoint is None


@pytest.mark.parametrize("mode", [Mode(), PER_TILE])
@pytest.mark.parametrize("saved", ["P.C.#\n====.\n.....", "P.C..\n=====\n.....", "P.C...\n====\n."])
def test_what_stood_on_a_platform_still_stands(mode, saved):
    world = world_of("P.C..\n====.\n.....", mode)
    play(world, "30")
    reload(world, level(saved))
    play(world, "60")
    assert (world.player.feet, world.crates[0].feet) == approx((TILE, TILE), abs=0.3)


def test_a_rider_stays_on_a_lift():
    ride = "..P.......\n..MM+++++.\n.........."
    world = world_of(ride)
    play(world, "80")
    reload(world, level("*" + ride[1:]))
    assert path(world, "200")[-1][1] == approx(1, abs=0.03)


def test_a_player_who_is_built_over_is_lifted_out():
    world = world_of("P...\n....\n....\n####")
    play(world, "30 right, 90")
    reload(world, level("P...\n####\n####\n####"))
    assert path(world, "30")[-1][1] == approx(1, abs=0.03)


def test_sand_over_a_hole_that_the_save_made_stays():
    world = world_of("P.S\n#.#\n#.#")
    reload(world, level("P.S\n#..\n#.#"))
    assert "sand_fall" not in play(world, "30")


@pytest.mark.parametrize("change", [reload, World.restart])
def test_a_level_with_too_many_shapes_changes_nothing(change, shape_limit):
    shape_limit(5)
    world = world_of("P.......\n########")
    with pytest.raises(LevelError, match="collision shapes"):
        change(world, level("P.......\nSRSRSRSR"))
    assert world.terrain.shape_count == 1
    assert path(world, "30 right")[-1][1] == approx(1, abs=0.03)


@settings(max_examples=4)
@given(st.integers(0, 1000))
def test_a_restart_leaves_what_a_fresh_world_has(seed):
    def state(world):
        movers = world.player, *world.crates, *world.beetles, *world.lifts
        counts = len(world.space.shapes), len(world.space.bodies), world.tick, world.deaths
        return world.terrain.cells.tolist(), [mover.position for mover in movers], counts

    world = World(rough_level(seed, everything=True))
    for controls in islice(random_controls(seed), 400):
        world.step(controls)
    edited = rough_level(seed + 1, everything=True)
    world.restart(edited)
    assert state(world) == state(World(edited)) and feet(world) == feet(World(edited))


CAVE = [
    "................",
    "################",
    "#..............#",
    "#P*K*.S..C..R..#",
    "################",
]


def played_cave():
    world = world_of("\n".join(CAVE))
    play(world, "90 right, 5 right dig, 80 right, 90")
    world.terrain.strike((3, 12))
    assert len(world.pickups.taken) == 2 and world.crates[0].position.x > 10 * TILE
    return world


def progress(world, right=0, down=0):
    """All that play has changed, as it would be in a level moved so far."""
    rows, columns = world.terrain.played_cells()
    places = [*sorted(world.pickups.taken), world.pickups.checkpoint]
    places += [(column, row) for row, column in world.terrain.damage]
    places += [*zip(columns, rows, strict=True), *(m.position / TILE for m in world.crates)]
    return [(round(x + right, 2), round(y + down, 2)) for x, y in [*places, feet(world)]]


@pytest.mark.parametrize(
    ("saved", "right", "down"),
    [
        ([CAVE[0], *CAVE], 0, 1),
        ([CAVE[0]] * 3 + CAVE, 0, 3),
        (CAVE[1:], 0, -1),
        ([*CAVE[:3], CAVE[2], CAVE[2], *CAVE[3:]], 0, 2),
        ([*CAVE[1:], CAVE[-1]], 0, -1),
        ([f"..{row[:-1]}" for row in (CAVE[0], *CAVE)], 2, 1),
    ],
)
def test_what_play_changed_follows_added_and_deleted_rows_and_columns(saved, right, down):
    world = played_cave()
    expected = progress(world, right, down)
    reload(world, parse("\n".join(saved)))
    assert progress(world) == expected


def test_a_dead_beetle_stays_dead_and_a_smothered_fire_stays_out():
    world = world_of("P.E.E#F\n#######")
    del world.beetles[0]
    world.fire.smother([(0, 6)])
    reload(world, level(".......\nP.E.E#F\n#######"))
    assert ([beetle.place for beetle in world.beetles], world.fire.hearths) == ([(4.5, 1.5)], set())


LIFT = "...P........\n............\n............\n~~~~~~~~~~~~\n---\n[[lift]]\n"
RIDE = "path = [[2, 1], [5, 2], [8, 1]]\n"


@pytest.mark.parametrize(
    "saved",
    [
        LIFT + RIDE + "speed = 7",
        LIFT + RIDE + "speed = 0.5\nwidth = 1",
        LIFT + "path = [[0, 0], [4, 0]]",
        LIFT + "path = [[9, 0]]\n[[lift]]\n" + RIDE + "speed = 2",
        "............\n" + LIFT + RIDE,
    ],
)
def test_a_rider_stays_on_a_lift_that_the_save_changed(saved):
    world = world_of(LIFT + RIDE)
    play(world, "100")
    reload(world, level(saved))
    play(world, "300")
    assert world.deaths == 0 and world.player.floors == [world.lifts[-1].shape]


@pytest.mark.parametrize("sunk", [0.5, 2])
def test_a_rider_whose_feet_had_sunk_into_the_lift_stays_on_it(sunk):
    world = world_of(LIFT + RIDE)
    play(world, "100")
    world.player.body.position += 0, sunk  # as a landing or a sharp turn leaves them
    reload(world, level(LIFT + RIDE + "speed = 1"))
    play(world, "120")
    assert world.player.floors == [world.lifts[0].shape]


def test_each_of_many_lifts_goes_on_from_where_it_was_when_a_row_is_added():
    rows = "P" + "\n".join(["." * 12, *(f".M{'+' * n}\n" for n in range(2, 9))]) + "#"
    world = world_of(rows)
    play(world, "40")
    before = [lift.position for lift in world.lifts]
    reload(world, level(f".\n{rows}"))
    moves = [lift.position - was for lift, was in zip(world.lifts, before, strict=True)]
    assert moves == [pytest.approx((0, 16), abs=1)] * 7


def test_a_save_that_changes_most_cells_is_played_on_in_a_new_terrain(monkeypatch):
    monkeypatch.setattr("snagless_game.sim.terrain.MANY_CHANGES", 5)
    world = world_of("......\n......\nP*....\n######")
    play(world, "30 right")
    terrain = world.terrain
    reload(world, level("......\nP*....\n######\n######"))
    assert world.terrain is not terrain
    assert (world.player.position.y // 16, world.pickups.taken) == (1, {(1.5, 1.5)})


@settings(max_examples=8)
@given(st.integers(0, 1000))
def test_a_reload_before_any_play_equals_a_fresh_load(seed):
    def state(world):
        movers = *world.crates, *world.beetles, *world.lifts
        places = [tuple(round(n, 6) for n in mover.position) for mover in movers]
        counts = len(world.space.shapes), world.pickups.gem_count, world.fire.hearths
        return world.terrain.cells.tolist(), places, counts

    world, saved = World(rough_level(seed, everything=True)), rough_level(seed + 1, everything=True)
    reload(world, saved)
    assert state(world) == state(World(saved))
