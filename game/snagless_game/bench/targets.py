"""The ratios that the project holds itself to. Both sides of each are timed in one run."""

from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from snagless_game import formats
from snagless_game.app.level_file import SHIPPED_FOLDER
from snagless_game.app.scaling import SIZE
from snagless_game.bench.harness import Harness
from snagless_game.bench.lights import frame_unit, moving_lights
from snagless_game.bench.masks import mask_of
from snagless_game.bench.sample_files import HEAVY_LEVELS, TORCHES, as_text
from snagless_game.bench.timing import Work, best_seconds
from snagless_game.controls import TICK_RATE, Controls
from snagless_game.formats.text import replay
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.study.random_play import wander
from snagless_game.view.surfaces import black

TICKS = 4800  # of random play, for each timing of the guard
TO_AND_FRO = [Controls.LEFT] * 50 + [Controls.RIGHT] * 50
REPLAYS = sorted(SHIPPED_FOLDER.glob("*.replay"))


class Target(NamedTuple):
    work: str
    value: float
    limit: float
    unit: str = "x"


def guard(folder: Path, quick: bool) -> Iterator[Target]:
    def step_seconds(guarded: bool) -> float:
        return sum(each.step_seconds for each in wander(World(cave, Mode(guarded=guarded)), TICKS))

    cave = formats.load(_written(folder, as_text(mask_of("cave", 256))))
    guarded, bare = map(min, *[(step_seconds(True), step_seconds(False)) for _ in range(3)])
    yield Target("the game's physics step, with the guard against without", guarded / bare, 2)


def lights(folder: Path, quick: bool) -> Iterator[Target]:
    unit = frame_unit()
    for place, text in TORCHES.items():
        torchlit = Harness(_written(folder, text))
        yield Target(
            f"a whole frame with 64 torches {place}", _ratio(torchlit.frame, unit), 30, "F"
        )
        torchlit.play.script = cycle(TO_AND_FRO)
        yield Target("the same, running to and fro", _ratio(torchlit.frame, unit), 30, "F")
    lighting = moving_lights(torchlit.play.world, black(SIZE))
    yield Target("lighting with 64 moving lights", _ratio(lighting, unit), 30, "F")


def size(folder: Path, quick: bool) -> Iterator[Target]:
    side = 256 if quick else 1024
    small = Harness(_written(folder, as_text(mask_of("cave", 0, side)), "small"))
    large = Harness(_written(folder, as_text(mask_of("cave", side)), "large"))
    against = f"at {side}x{side}, against one screen"
    yield Target(f"a frame {against}", _ratio(large.frame, small.frame), 1.2)
    yield Target(f"digging {against}", _ratio(large.dig, small.dig), 1.5)
    yield Target(f"a reload {against}", _ratio(large.reload, small.reload), 1.5)
    yield Target(f"to the editor and back {against}", _ratio(large.visit, small.visit), 1.5)
    small.play.edit()
    large.play.edit()
    yield Target(f"an editor stroke {against}", _ratio(large.stroke, small.stroke), 1.5)


def play(folder: Path, quick: bool) -> Iterator[Target]:
    playthroughs = [
        _frames(path.with_suffix(".txt"), path) for path in REPLAYS[: 1 if quick else None]
    ]
    worst = max(max(frames) / median(frames) for frames in playthroughs)
    yield Target("the worst frame of a playthrough, against its level's median", worst, 3)
    single, triple = (Harness(REPLAYS[0].with_suffix(".txt")) for _ in range(2))
    triple.play.on_action("compare")
    yield Target("a side-by-side frame, against one of play", _ratio(triple.frame, single.frame), 3)


def heavy(folder: Path, quick: bool) -> Iterator[Target]:
    usual = mean(_frames(REPLAYS[0].with_suffix(".txt"), REPLAYS[0]))
    for name, rows in HEAVY_LEVELS.items():
        frames = _frames(_written(folder, "\n".join(rows)))
        yield Target(f"{name}: the mean frame, against level 1's", mean(frames) / usual, 4)
        yield Target(f"{name}: the worst frame, likewise", max(frames) / usual, 10)


GROUPS = {group.__name__: group for group in (guard, lights, size, play, heavy)}


def _written(folder: Path, text: str, name: str = "level") -> Path:
    (path := folder / f"{name}.txt").write_text(text)
    return path


def _ratio(work: Work, baseline: Work) -> float:
    seconds, baseline_seconds = best_seconds(work, baseline, patience=1.5, batch=10)
    return seconds / baseline_seconds


def _frames(path: Path, buttons: Path | None = None) -> list[float]:
    """Seconds for each frame of a replay or, with none, of five idle seconds.

    Each counts at the quicker of two runs, to leave out other programs. The first is loading.
    """
    stretches = replay.read(buttons) if buttons else [replay.Stretch(5 * TICK_RATE, Controls.NONE)]
    runs: list[list[float]] = [[], []]
    for frames in runs:
        harness = Harness(path, warm_up=0)
        harness.play.script = replay.per_tick(stretches)
        while harness.play.script and not harness.play.world.won:
            frames += best_seconds(harness.frame, patience=0)
    return list(map(min, *runs))[1:]
