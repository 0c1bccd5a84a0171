"""The benchmark does the work that it names. Nothing here judges a time."""

import json

import pytest

from snagless_game import formats
from snagless_game.bench.features import time_features
from snagless_game.bench.harness import Harness
from snagless_game.bench.masks import mask_of
from snagless_game.bench.sample_files import HEAVY_LEVELS, SAND_CELL, TORCHES, WRITERS
from snagless_game.cli import main


def opened(folder):
    (path := folder / "cave.txt").write_text(TORCHES["in a cave"])
    return Harness(path, warm_up=2)


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "text.txt"])
def test_each_format_holds_the_same_terrain(tmp_path, name):
    mask, path = mask_of("cave", 0), tmp_path / name
    path.write_text(WRITERS[name](mask))
    assert (formats.load(path).cells.astype(bool) == mask).all()


def test_the_harness_really_digs_and_paints(tmp_path):
    harness = opened(tmp_path)
    assert len(harness.play.world.level.places("torch")) == 64
    harness.dig()
    assert (
        harness.play.world.level.cells[SAND_CELL] > harness.play.world.terrain.cells[SAND_CELL] == 0
    )
    harness.play.edit()
    counts = []
    for _ in range(3):
        harness.stroke()
        counts.append(harness.app.screens[-1].picture.terrain.cells.astype(bool).sum())
    assert counts[0] == counts[2] > counts[1] + 9


@pytest.mark.slow
def test_every_feature_is_timed(tmp_path):
    times = dict(time_features(tmp_path, "platforms", 0))
    assert {"read ldtk", "merge sizes", "tick", "toggle back", "start-up"} <= set(times)
    assert None not in times.values()


def test_the_harness_really_reloads_and_visits_the_editor(tmp_path):
    harness = opened(tmp_path)
    corner = harness.play.world.terrain.cells[0, 0]
    harness.reload()
    assert harness.play.world.terrain.cells[0, 0] != corner
    player = harness.play.world.player
    harness.visit()
    assert harness.play.is_top and harness.play.world.player is not player


@pytest.mark.parametrize("name", HEAVY_LEVELS)
def test_a_heavy_level_holds_what_its_name_says(name):
    text = "".join(HEAVY_LEVELS[name])
    glyph = {"crates": "C", "beetles": "E", "sand": "S", "wildfire": "W"}
    [count] = [text.count(glyph[word]) for word in glyph if word in name]
    assert f"{count:,} " in name


@pytest.mark.slow
@pytest.mark.parametrize("group", ["guard", "lights", "size", "play", "heavy"])
def test_each_group_of_targets_is_measured(group, capsys):
    assert main(["bench", "--quick", "--json", "--only", group]) == 0
    targets = json.loads(capsys.readouterr().out)["targets"]
    assert targets and all(target["value"] > 0 for target in targets)
