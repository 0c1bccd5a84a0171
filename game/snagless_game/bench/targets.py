"""The ratios that the project holds itself to. Both sides of each are timed by turns."""

from collections.abc import Iterator
from itertools import cycle
from math import inf
from pathlib import Path
from statistics import mean, median
from time import thread_time
from typing import NamedTuple

import numpy as np
import pymunk

from snagless import add_tiles, guard
from snagless_game import formats
from snagless_game.app.level_file import LevelFile
from snagless_game.app.scaling import SIZE
from snagless_game.bench.harness import Harness, mask_of, written
from snagless_game.bench.heavy_levels import HEAVY_LEVELS
from snagless_game.bench.lights import LIGHTS, frame_unit, moving_lights
from snagless_game.bench.timing import Work, best_seconds
from snagless_game.controls import TICK, TICK_RATE, Controls
from snagless_game.formats.text import replay
from snagless_game.level import Level
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.study.random_play import starting_places, wander
from snagless_game.tiles import PLAYER_SIZE, TILE
from snagless_game.view.surfaces import black

TICKS = 4800  # of random play, for each timing of the guard
STRIDE = 50  # ticks each way, which keeps a runner in the room
IDLE_TICKS = 5 * TICK_RATE  # of watching a heavy level, in which the most is going on


class Target(NamedTuple):
    work: str
    value: float
    limit: float
    unit: str = "x"


def measure_targets(folder: Path, size: int, levels: list[LevelFile]) -> Iterator[Target]:
    def ratio(work: Work, baseline: Work, batch: int = 10) -> float:
        seconds, baseline_seconds = best_seconds(work, baseline, patience=1.5, batch=batch)
        return seconds / baseline_seconds

    cave = formats.load(written(folder / "cave.txt", mask_of("cave", 256)))
    for work, seconds in (
        ("the game's physics step, with the guard against without", _step_seconds),
        ("the same for a bare pymunk box", _pace_a_box),
    ):
        guarded, bare = np.min([(seconds(cave, True), seconds(cave, False)) for _ in range(3)], 0)
        yield Target(work, float(guarded / bare), 2)

    screen = mask_of("cave", 0, size)
    for terrain, place in ("platforms", "an open room with ledges"), ("cave", "a cave"):
        torchlit = Harness(written(folder / "torchlit.txt", mask_of(terrain, 0), torches=LIGHTS))
        frame = ratio(torchlit.frame, frame_unit())
        yield Target(f"a whole frame with 64 torches in {place}", frame, 30, "F")
        torchlit.play.script = cycle([Controls.LEFT] * STRIDE + [Controls.RIGHT] * STRIDE)
        yield Target("the same, running to and fro", ratio(torchlit.frame, frame_unit()), 30, "F")
    lighting = moving_lights(torchlit.play.world, black(SIZE))
    yield Target("lighting with 64 moving lights", ratio(lighting, frame_unit()), 30, "F")

    small = Harness(written(folder / "small.txt", screen))
    large = Harness(written(folder / "large.txt", mask_of("cave", size)))
    against = f"at {size}x{size}, against one screen"
    yield Target(f"a frame {against}", ratio(large.frame, small.frame), 1.2)
    yield Target(f"digging {against}", ratio(large.dig, small.dig), 1.5)
    yield Target(f"a reload {against}", ratio(large.reload, small.reload), 1.5)
    visits = ratio(large.visit_editor, small.visit_editor)
    yield Target(f"to the editor and back {against}", visits, 1.5)
    small.play.edit()
    large.play.edit()
    yield Target(f"an editor stroke {against}", ratio(large.stroke, small.stroke), 1.5)
    del small, large

    playthroughs = [_frames(file.path, file.path.with_suffix(".replay")) for file in levels]
    worst = max(max(frames) / median(frames) for frames in playthroughs)
    yield Target("the worst frame of a playthrough, against its level's median", worst, 3)
    single, triple = Harness(levels[0].path), Harness(levels[0].path)
    triple.play.on_action("compare")
    yield Target("a side-by-side frame, against one of play", ratio(triple.frame, single.frame), 3)
    usual = mean(playthroughs[0])
    for name, rows in HEAVY_LEVELS.items():
        (path := folder / "heavy.txt").write_text("\n".join(rows()))
        frames = _frames(path)
        yield Target(f"{name}: the mean frame, against level 1's", mean(frames) / usual, 4)
        yield Target(f"{name}: the worst frame, likewise", max(frames) / usual, 10)


def _step_seconds(level: Level, guarded: bool) -> float:
    """The time inside `space.step` alone, during the same random play."""
    return sum(each.step_seconds for each in wander(World(level, Mode(guarded=guarded)), TICKS))


def _pace_a_box(level: Level, guarded: bool) -> float:
    """Seconds for a box with the simplest of controllers to run and hop about a cave."""

    def run(body: pymunk.Body, gravity: pymunk.Vec2d, damping: float, dt: float) -> None:
        body.velocity = speed, -300 if tick % 90 == 0 else min(body.velocity.y + 1000 * dt, 340)

    space, body = pymunk.Space(), pymunk.Body(1, inf)
    add_tiles(space, level.cells, TILE)
    box = pymunk.Poly.create_box(body, PLAYER_SIZE)
    space.add(body, box)
    body.velocity_func = run
    if guarded:
        guard(space, box)
    places = iter(starting_places(level)[::97])
    started = thread_time()
    for tick in range(TICKS):
        speed = 136 if tick % 240 < 120 else -136
        if tick % 480 == 0:
            body.position = pymunk.Vec2d(*next(places)) * TILE
        space.step(TICK)
    return thread_time() - started


def _frames(path: Path, buttons: Path | None = None) -> list[float]:
    """Seconds for each frame after the first, which is part of loading.

    Each counts at the quicker of two playthroughs, to leave out other programs' noise.
    """
    stretches = replay.read(buttons) if buttons else [replay.Stretch(IDLE_TICKS, Controls.NONE)]
    playthroughs = []
    for _ in range(2):
        harness, frames = Harness(path, warm_up=0), []
        harness.play.script = replay.per_tick(stretches)
        while harness.play.script and not harness.play.world.won:
            frames.append(best_seconds(harness.frame, patience=0)[0])
        playthroughs.append(frames[1:])
    return list(map(min, *playthroughs))
