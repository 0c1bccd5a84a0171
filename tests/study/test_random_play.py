"""The real game, played at random. `tools/soak.py` is the long version."""

from collections import Counter
from itertools import islice

import pytest

from audit import Audit, faults_in_random_play
from playing import PER_TILE, world_of
from random_levels import rough_level
from snagless import STRATEGIES
from snagless_game.controls import Controls
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.study.random_play import random_controls, wander
from snagless_game.tiles import KINDS, TILE

MIXED_ROOM = """
    #R##RR#R###RRR##
    R..............#
    #..............R
    R.....#RR#.....R
    R..............#
    #.P.........R..R
    #R.......#R#R..#
    R##RR#R#RR##RR#R
    """


@pytest.mark.parametrize(("seed", "strategy"), list(enumerate(STRATEGIES)))
def test_with_the_guard_no_strategy_snags_buries_or_drops_the_player(seed, strategy):
    world = World(rough_level(seed), Mode(strategy))
    assert faults_in_random_play(world, 4000, seed) == []
    assert world.seams > 50


@pytest.mark.parametrize("is_round", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize("guarded", [pytest.param(False, marks=pytest.mark.slow), True])
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_digging_and_burning_among_every_tile_and_thing(strategy, guarded, is_round):
    seed = 4 * list(STRATEGIES).index(strategy) + 2 * guarded + is_round
    level = rough_level(seed, everything=True)
    world = World(level, Mode(strategy, guarded, "circle" if is_round else "box"))
    faults = faults_in_random_play(world, 1500, seed, wrecking=True)
    assert world.seams and world.tick == 1500
    assert not (guarded and faults)


def test_the_same_inputs_snag_on_separate_tiles_without_the_guard():
    *_, world = wander(World(rough_level(0), PER_TILE), 4000)
    assert world.snags > 5


def test_rough_levels_hold_every_material():
    levels = [rough_level(seed, everything=True) for seed in range(len(STRATEGIES))]
    found = {KINDS[code] for level in levels for code in level.cells.flat}
    assert found >= set(KINDS)
    assert all(level.blocks for level in levels)
    assert any(level.places("crate") for level in levels)


@pytest.mark.parametrize(("mode", "strays"), [(Mode(), False), (Mode(guarded=False), True)])
def test_mixed_ground_and_rock_give_the_path_of_plain_ground_only_with_the_guard(mode, strays):
    mixed, plain = world_of(MIXED_ROOM, mode), world_of(MIXED_ROOM.replace("R", "#"), mode)
    furthest = 0
    for controls in islice(random_controls(1), 3000):
        for world in (mixed, plain):
            world.step(controls & ~Controls.DIG)
        furthest = max(furthest, mixed.player.position.get_distance(plain.player.position))
    assert (furthest > 0.5) == strays


@pytest.mark.parametrize("pixels", [1, 2, 3, 5])
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_real_lip_stops_the_player_and_is_no_snag(strategy, pixels):
    lip = f"[[block]]\nx = 5\ny = {1 - pixels / TILE}\nwidth = 2\nheight = {pixels / TILE}"
    world = world_of(f"P.......\n########\n---\n{lip}", Mode(strategy))
    world.player.step_height = 0  # or it would walk up the lower ones
    for _ in range(120):
        world.step(Controls.RIGHT)
    assert world.player.position.x + 5 == pytest.approx(5 * TILE, abs=0.2)
    assert world.snags == 0


def test_the_audit_notices_a_player_in_the_ground():
    world = world_of("P...\n" + "####\n" * 4, PER_TILE)
    world.player.teleport((2 * TILE, 3 * TILE))
    audit = Audit(world)
    for _ in range(150):
        world.step(Controls.NONE)
        audit.check()
    troubles = Counter(fault.trouble for fault in audit.faults)
    assert (troubles["fall"], troubles["burial"]) == (1, 1)
