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
    assert world.terrain.kind_at((3, 1)) is EMPTY and world.crates[0].position.x > 6 * TILE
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
    assert state() == before and world.terrain.kind_at((3, 1)) is EMPTY
    assert path(world, "60")[-1][1] == approx(2, abs=0.03)


def test_what_a_save_changed_is_changed():
    world = played()
    reload(world, level("..*.*....C....\nP..R..........\n##############"))
    assert world.terrain.kind_at((3, 1)).name == "rock" and not world.beetles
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
