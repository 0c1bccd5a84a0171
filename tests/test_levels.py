"""The shipped levels. If a replay no longer wins, remake it with: python tools/routes"""

from functools import cache
from importlib import import_module
from itertools import islice
from math import dist
from pathlib import Path

import numpy as np
import pytest

from playing import PER_TILE
from snagless_game.colliders.plan import colliders
from snagless_game.controls import TICK_RATE, Controls
from snagless_game.formats import load
from snagless_game.formats.text import replay
from snagless_game.problems import problems
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.study.random_play import random_controls
from snagless_game.themes import THEMES
from snagless_game.tiles import KINDS, TILE, where

ROOT = Path(__file__).parents[1]
LEVELS = {path.stem: load(path) for path in sorted((ROOT / "levels").glob("*.txt"))}
WITH_GOAL = [name for name, level in LEVELS.items() if level.places("goal")]
RELEASED = ROOT / "tests" / "released" / "levels"
SCREEN = 40, 23  # tiles


@cache
def buttons(name):
    return list(replay.per_tick(replay.read(ROOT / "levels" / f"{name}.replay")))


def played(name, mode=Mode()):
    world = World(LEVELS[name], mode)
    for controls in buttons(name):
        world.step(controls)
    return world


@pytest.mark.parametrize("name", WITH_GOAL)
def test_the_replay_wins_with_no_snag_and_no_death(name):
    world = played(name)
    assert (world.won, world.snags, world.deaths) == (True, 0, 0)


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.txt")), ids=lambda path: path.stem)
def test_a_released_replay_still_wins_its_released_level(path):
    world = World(load(path))
    for controls in replay.per_tick(replay.read(path.with_suffix(".replay"))):
        world.step(controls)
    assert (world.won, world.snags, world.deaths) == (True, 0, 0)


def test_each_level_has_a_theme_of_its_own_and_keeps_its_released_name():
    assert sorted(LEVELS[name].theme for name in WITH_GOAL) == sorted(THEMES)
    assert sorted(path.stem for path in RELEASED.glob("*.txt")) == WITH_GOAL


@pytest.mark.parametrize("name", LEVELS)
def test_all_that_is_painted_works(name):
    assert not problems(LEVELS[name])


def test_in_the_dark_a_flame_can_be_had_by_every_flag():
    level = LEVELS["5-darkness"]
    for flag in level.places("checkpoint"):
        assert min(dist(flag, torch) for torch in level.places("torch")) < 6


def test_eight_levels_take_over_three_minutes():
    assert len(WITH_GOAL) >= 8
    assert sum(len(buttons(name)) for name in WITH_GOAL) > 180 * TICK_RATE


def test_a_route_gathers_every_gem_of_the_first_level(monkeypatch):
    """The tool checks the other levels' gems whenever it runs."""
    monkeypatch.syspath_prepend(ROOT / "tools" / "routes")
    world, _ = import_module("route").solve(LEVELS["1-seams"], detours=True)
    assert world.pickups.taken == set(world.level.places("gem"))


@pytest.mark.parametrize("name", LEVELS)
def test_a_level_fills_the_screen_and_starts_somewhere_safe(name):
    level = LEVELS[name]
    assert level.width >= SCREEN[0]
    assert level.height >= SCREEN[1]
    assert not level.guesses
    world = World(level)
    for _ in range(TICK_RATE):
        world.step(Controls.NONE)
    assert world.player.floors
    assert not world.deaths


@pytest.mark.parametrize("name", WITH_GOAL)
def test_checkpoints_stand_on_ground_that_cannot_be_dug_or_burnt(name):
    level = LEVELS[name]
    lasting = where(level.cells, lambda kind: kind.solid and not (kind.strokes or kind.burns))
    assert [(x, y) for x, y in level.places("checkpoint") if not lasting[int(y) + 1, int(x)]] == []


def test_the_first_level_holds_a_block_and_every_kind_of_tile_but_ceiling_slopes():
    level = LEVELS["1-seams"]
    kinds = [kind for kind in KINDS if not kind.name.startswith("ceiling_slope")]
    assert np.unique(level.cells).tolist() == [kind.code for kind in kinds]
    assert level.blocks


@pytest.mark.parametrize("seed", range(30))
def test_a_newcomer_snags_within_ten_seconds_of_turning_merging_off(seed):
    world = World(LEVELS["1-seams"])
    world.step(Controls.NONE)
    world.switch(PER_TILE)
    run_and_jump = Controls.LEFT | Controls.RIGHT | Controls.JUMP
    for controls in islice(random_controls(seed), 10 * TICK_RATE):
        world.step(controls & run_and_jump)
        if world.snags:
            break
    assert world.snags


def snags_at(column, mode, seed, columns):
    """Of ten seconds of running and hopping within some columns of the first level."""
    world = World(LEVELS["1-seams"], mode)
    world.place(world.player, (column * TILE, 19.5 * TILE))
    for controls in islice(random_controls(seed), 10 * TICK_RATE):
        world.step(controls & (Controls.LEFT | Controls.RIGHT | Controls.JUMP))
        if int(world.player.position.x // TILE) not in columns:
            world.place(world.player, (column * TILE, 19.5 * TILE))
    return world.snags


@pytest.mark.parametrize("seed", range(4))
def test_the_first_levels_two_steps_are_true(seed):
    assert not snags_at(26, Mode(guarded=False), seed, range(8, 45))
    assert snags_at(74, Mode(guarded=False), seed, range(61, 88))
    assert not snags_at(74, Mode(), seed, range(61, 88))


def test_the_gauntlet_tells_the_three_modes_apart():
    worlds = [played("gauntlet", mode) for mode in (PER_TILE, Mode(guarded=False), Mode())]
    per_tile, merged, guarded = worlds
    assert 8 * TICK_RATE <= guarded.tick <= 12 * TICK_RATE
    assert per_tile.snags > merged.snags > guarded.snags == 0
    assert per_tile.player.position.x < merged.player.position.x < guarded.player.position.x

    diggable = where(LEVELS["gauntlet"].cells, lambda kind: kind.strokes)
    end_of_plain_ground = diggable.any(axis=0).argmax() * TILE - 1
    assert sum(snag.point[0] < end_of_plain_ground for snag in per_tile.snag_marks) >= 2
    assert all(snag.point[0] > end_of_plain_ground for snag in merged.snag_marks)
    assert any(abs(snag.normal[1]) > abs(snag.normal[0]) for snag in merged.snag_marks)


def test_the_sprawl_needs_tens_of_thousands_of_bodies_until_it_is_merged():
    level = LEVELS["sprawl"]
    assert (level.width, level.height) == (256, 256)
    assert level.solid_cells > 20_000
    assert len(colliders(level, Mode().strategy)) < 10
