"""What a cure costs, read from the path."""

from dataclasses import fields
from itertools import islice

import pytest

from playing import PER_TILE, ticks_of, world_of
from random_levels import rough_level
from snagless_game.controls import TICK
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.study import cures
from snagless_game.study.bouts import pick_bouts
from snagless_game.study.price import PathMeter, overhang
from snagless_game.study.random_play import random_controls
from snagless_game.study.trial import run_bouts
from snagless_game.tiles import TILE

FLOOR = "\n".join(["." * 60] * 5 + [".P" + "." * 58, "#" * 60])
HOPPING = "20 right jump, 100 right," * 6


def price_of(world, script):
    meter = PathMeter(world)
    for events in ticks_of(world, script):
        meter.measure(events)
    return meter.price


def test_a_dead_stop_costs_all_the_distance_that_is_not_run():
    world = world_of(FLOOR, PER_TILE)
    meter = PathMeter(world)
    for events in ticks_of(world, HOPPING):
        meter.measure(events)
        if world.snags:
            break
    for events in ticks_of(world, "40 right"):
        meter.measure(events)
    assert meter.price.stops == 1
    full_step = world.player.tuning.run_speed * TILE * TICK
    assert meter.price.lost == pytest.approx(40 * full_step, rel=0.05)


def test_a_bevel_turns_stops_into_bumps():
    box, bevelled = (
        price_of(world_of(FLOOR, mode), HOPPING)
        for mode in (PER_TILE, cures.cured([cures.BEVELLED]))
    )
    assert box.stops > bevelled.stops
    assert bevelled.bumps > box.bumps == 0


@pytest.mark.parametrize("seed", [0, 2, 3])
@pytest.mark.parametrize("player", ["box", "capsule"])
def test_walls_slopes_belts_crates_and_jumps_are_never_blamed_on_a_seam(seed, player):
    world = World(rough_level(seed, everything=True), Mode("off", player=player))
    meter = PathMeter(world)
    for controls in islice(random_controls(seed), 1500):
        meter.measure(world.step(controls))
    assert meter.price.run > 5 * TILE
    assert (meter.price.stops, meter.price.bumps) == (0, 0)
    assert meter.price.speed_lost < 0.0005


def test_a_box_stands_until_its_last_corner_leaves_the_ledge():
    assert overhang(PER_TILE) == pytest.approx(5, abs=0.1)
    assert overhang(cures.cured([cures.BEVELLED])) == pytest.approx(3, abs=0.5)


def test_bouts_find_surfaces_that_are_not_tiles():
    blocks = "".join(f"[[block]]\nx = {x}.5\ny = 3.5\nwidth = 1\nheight = 1\n" for x in range(9))
    world = world_of("P.........\n" + "..........\n" * 5 + f"---\n{blocks}")
    bouts = pick_bouts(world, 40, seed=0)
    assert {bout.situation for bout in bouts} >= {"landing", "running", "ceiling"}
    assert run_bouts(world, PER_TILE, bouts).snags > 0


def test_no_bout_starts_inside_a_slope():
    world = world_of("P.......\n.../\\...\n../##\\..\n########", Mode("off"))
    bouts = pick_bouts(world, 100, seed=0)
    assert any(3 < bout.position.x / TILE < 5 for bout in bouts)
    for bout in bouts:
        world.player.teleport(bout.position)
        for hit in world.space.shape_query(world.player.shape):
            assert all(point.distance > -0.02 for point in hit.contact_point_set.points)


def test_each_pane_of_a_folk_line_up_differs_from_the_uncured_in_one_setting():
    shown = [pane for panes in cures.line_ups().values() for pane in panes]
    for cure in *cures.FOLK_CURES, cures.merging("outline"):
        assert [cure] in shown
        mode = cures.cured([cure])
        names = [field.name for field in fields(Mode)]
        assert sum(getattr(mode, name) != getattr(PER_TILE, name) for name in names) == 1
        assert cures.name_of(mode) == cure.name
