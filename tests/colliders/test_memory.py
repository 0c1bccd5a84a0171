"""Switching the strategy never holds the old terrain and the new at once."""

import subprocess
import sys

import numpy as np
import pytest

from snagless_game.level import Level
from snagless_game.limits import MAX_SHAPES
from snagless_game.sim.terrain import Terrain

SWITCH_UNDER_A_CAP = """
import resource, sys
from pathlib import Path
resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2)
from snagless_game.bench.harness import Harness

game = Harness(Path(sys.argv[1]), warm_up=1)
for action in "guard", "merge", "merge":
    game.play.on_action(action)
    game.frame()
    print(game.play.world.mode.strategy, game.play.world.terrain.shape_count)
"""


def test_the_old_shapes_are_gone_before_the_new_are_made():
    terrain = Terrain(Level("", "", np.ones((3, 3), np.uint8), (0.5, 0.5)))
    terrain.build("off")
    space, seen = terrain.space, []
    terrain.build("sweep", lambda share: seen.append((share, len(space.shapes), len(space.bodies))))
    assert seen == [(0, 0, 0)]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it caps the address space")
def test_a_level_at_the_limit_switches_within_2_gb(tmp_path):
    rows = MAX_SHAPES // 500 - 1
    path = tmp_path / "rock.txt"  # rock is a body a tile under every strategy
    path.write_text("\n".join(["P" + "." * 499, *["R" * 500] * rows]))
    command = [sys.executable, "-c", SWITCH_UNDER_A_CAP, path]
    result = subprocess.run(command, capture_output=True, text=True)
    expected = [f"{strategy} {500 * rows}" for strategy in ("sweep", "off", "sweep")]
    assert result.stdout.splitlines()[-3:] == expected, result.stderr
