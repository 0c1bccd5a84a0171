import numpy as np
import pygame
import pytest

from editing import Editing
from snagless_game.app.level_file import locate
from snagless_game.editor.previews import previews
from snagless_game.editor.previews.trail import LastRun, Trail
from snagless_game.formats import load
from snagless_game.formats.text import replay
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.tiles import TILE

FLAT = ("." * 30 + "\n") * 8 + ".P" + "." * 28 + "\n" + "#" * 30 + "\n"


@pytest.fixture(autouse=True)
def longer_slices(monkeypatch):
    monkeypatch.setattr(previews, "SLICE", 0.02)


@pytest.fixture
def ran(tmp_path):
    game = Editing(tmp_path / "flat.txt", FLAT)
    game.tap("e", mod=pygame.KMOD_SHIFT)
    game.hold("right", 1.5)
    game.tap("e")
    return game


def test_the_trail_bends_with_the_ground_and_comes_back_with_undo(ran):
    trail = ran.editor.previews.trail
    recorded = trail.trace.points.copy()
    ran.drag((6, 8))
    ran.settle()
    assert trail.trace.points[-1][0] == pytest.approx(6 * TILE - 5, abs=0.5)
    ran.ctrl("z")
    ran.drag((5, 9), (15, 9), button=3)
    ran.settle()
    assert trail.trace.count("die") == 1
    ran.ctrl("z")
    ran.settle()
    assert trail.trace.points == pytest.approx(recorded, abs=0.01)


def test_the_trail_shows_the_snags_of_the_mode_and_follows_the_spawn(ran):
    ran.brush("spawn")
    ran.drag((2, 8))
    ran.tap("m")
    ran.ctrl("left")
    ran.settle()
    trace = ran.editor.previews.trail.trace
    assert trace.points[0][0] == 3.5 * TILE
    assert trace.count("snag") > 0


def test_a_visit_to_play_with_no_button_pressed_keeps_the_trail(ran):
    trail = ran.editor.previews.trail
    ran.tap("e")
    ran.wait(0.1)
    ran.tap("e")
    assert ran.editor.previews.trail is trail


@pytest.mark.slow
def test_a_run_with_digging_and_falling_sand_is_played_again_as_it_went():
    name = "digging"
    level, last = load(locate(name)), LastRun()
    world = World(level)
    for controls in replay.per_tick(replay.read(locate(name, ".replay"))):
        last.step(world, controls)
    trail = Trail(last.run)
    trail.update(load(locate(name)), Mode(), seconds=1e9)
    assert trail.trace is not last.run.trace
    assert trail.trace.count("win") == 1
    assert trail.trace.points == pytest.approx(
        last.run.trace.points[: len(trail.trace.points)], abs=1
    )


def test_a_run_that_strays_far_still_finds_the_ground(tmp_path):
    game = Editing(
        tmp_path / "long.txt",
        "P#" + "." * 198 + "\n" + "#" * 200 + "\n---\nmovement.run_speed = 20",
    )
    game.tap("escape")
    game.hold("right", 4)
    game.tap("e")
    game.drag((1, 0), button=3)
    game.settle()
    trace = game.editor.previews.trail.trace
    assert (trace.count("die"), trace.points[-1][0] > 70 * TILE) == (0, True)


def test_the_arcs_are_jumps_with_the_levels_tuning_against_its_walls(tmp_path):
    game = Editing(tmp_path / "flat.txt", FLAT + "---\nmovement.jump_height = 5")
    game.drag((12, 0), (12, 8))
    game.hover((15, 7))
    game.settle()
    jumps = {key: trace.points / TILE for key, trace in game.editor.previews.arcs.jumps.items()}
    assert np.ptp(jumps[1, False][:, 1]) == pytest.approx(5, abs=0.3)
    assert jumps[1, True][-1, 0] > jumps[1, False][-1, 0] + 0.3 > 20
    assert jumps[-1, True][-1, 0] == pytest.approx(13 + 5 / TILE, abs=0.05)
    game.hover((12, 7))
    game.settle()
    assert game.editor.previews.arcs.jumps == {}
