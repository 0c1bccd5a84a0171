"""How long each feature takes on one level."""

import gc
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from snagless import STRATEGIES, merge, trace
from snagless_game import formats
from snagless_game.bench.harness import Harness
from snagless_game.bench.masks import mask_of
from snagless_game.bench.sample_files import WRITERS
from snagless_game.bench.timing import Work, best_seconds
from snagless_game.level import LevelError
from snagless_game.sim.world import World
from snagless_game.study.random_play import wander


def time_features(folder: Path, terrain: str, size: int) -> Iterator[tuple[str, float | None]]:
    """Each feature and its seconds. What the limit on shapes refuses is None, or left out."""

    def timed(name: str, work: Work, batch: int = 1) -> tuple[str, float]:
        return name, best_seconds(work, batch=batch)[0]

    mask = mask_of(terrain, size)
    for name, writer in WRITERS.items():
        path = folder / name
        path.write_text(writer(mask))
        yield timed(f"read {path.stem}", partial(formats.load, path))
    for name in STRATEGIES:
        work = partial(trace, mask) if name == "outline" else partial(merge, mask, name)
        yield timed(f"merge {name}", work)

    path = folder / "text.txt"
    try:
        harness = Harness(path)
    except LevelError:
        return
    play = harness.play
    yield timed("build", partial(World, play.world.level))
    ticks = wander(World(play.world.level), sys.maxsize)
    next(ticks)  # the first one also lists the places to start from
    yield timed("tick", partial(next, ticks), batch=960)
    ticks.close()
    gc.unfreeze()
    gc.collect()  # or else a toggle would be charged for all that came before it
    yield timed("frame", harness.frame, batch=10)
    yield "lighting", min(harness.lighting_seconds() for _ in range(50))
    yield timed("dig + frame", harness.dig, batch=10)
    yield timed("reload + frame", harness.reload)
    for name in ("toggle to per-tile", "toggle back"):
        before = play.world.mode
        seconds = best_seconds(harness.toggle, patience=0)[0]
        yield name, seconds if play.world.mode != before else None
    yield timed("editor and back", harness.visit)
    play.edit()
    yield timed("stroke + frame", harness.stroke, batch=10)
    command = [sys.executable, "-m", "snagless_game", "play", str(path), "--frames", "1"]
    yield timed("start-up", partial(subprocess.run, command, check=True))
