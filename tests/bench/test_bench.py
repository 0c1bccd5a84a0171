"""The benchmark does the work that it names. Nothing here judges a time."""

import pytest

from snagless_game import formats
from snagless_game.bench.features import time_features
from snagless_game.bench.harness import Harness, mask_of, written
from snagless_game.bench.sample_files import SAND_CELL, WRITERS


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "text.txt"])
def test_each_format_holds_the_same_terrain(tmp_path, name):
    mask, path = mask_of("cave", 0), tmp_path / name
    path.write_text(WRITERS[name](mask))
    assert (formats.load(path).cells.astype(bool) == mask).all()


def test_the_harness_really_digs_and_paints(tmp_path):
    harness = Harness(written(tmp_path / "cave.txt", mask_of("cave", 0), torches=64))
    assert len(harness.play.world.level.places("torch")) == 64
    harness.dig()
    assert harness.play.world.terrain.kind_at(SAND_CELL).name == "empty"
    harness.play.edit()
    counts = []
    for _ in range(3):
        harness.stroke()
        counts.append(harness.play.world.terrain.cells.astype(bool).sum())
    assert counts[0] == counts[2] > counts[1] + 9


def test_every_feature_is_timed(tmp_path):
    times = dict(time_features(tmp_path, "platforms", 0))
    assert {"read ldtk", "merge sizes", "tick", "toggle back", "start-up"} <= set(times)
    assert None not in times.values()


def test_the_harness_really_reloads_and_visits_the_editor(tmp_path):
    harness = Harness(written(tmp_path / "cave.txt", mask_of("cave", 0)))
    corner = harness.play.world.terrain.cells[0, 0]
    harness.reload()
    assert harness.play.world.terrain.cells[0, 0] != corner
    player = harness.play.world.player
    harness.visit_editor()
    assert harness.play.is_top and harness.play.world.player is not player
