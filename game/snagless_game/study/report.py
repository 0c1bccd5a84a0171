"""Every cure tried on one level, and written up: a table, its data, a chart and pictures."""

import json
import re
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryFile

from tqdm import tqdm

from snagless.geometry.strategies import STRATEGIES
from snagless_game.colliders.plan import colliders
from snagless_game.controls import TICK_RATE
from snagless_game.escaping import printable
from snagless_game.level import Level, LevelError
from snagless_game.saving import refuse_own_file, write_atomically
from snagless_game.study.chart import COSTS, SNAG_RATES, chart
from snagless_game.study.trial import PLAYERS, SEED, Trial, run_trial
from snagless_game.view.overlays.diagram import collider_picture
from snagless_game.view.surfaces import png_of

TICKS = 120 * TICK_RATE  # of random play, for each player on each strategy
PAGE, DATA, CHART = "report.md", "report.json", "chart.png"
PICTURES = {strategy: f"colliders-{strategy}.png" for strategy in STRATEGIES}
EXPLANATION = """\
Each player gets {seconds:g} s of random play, with the same seeded buttons. A seam is met when the
player snags, or passes a tile boundary while touching terrain, merged or not. An exposed seam is
a joint between two shapes on an open, flat face. Build time is the best of four.
Memory is how much a fresh process grows to hold the bodies and shapes in a space, C allocations
included."""


def write_report(level: Level, folder: Path, ticks: int = TICKS) -> str:
    """Write the files into the folder, and return the table."""
    _prepare(folder, level)
    trials: dict[str, Trial] = {}
    refusals: dict[str, str] = {}
    with tqdm(total=len(STRATEGIES) * len(PLAYERS), unit="run", leave=False, disable=None) as bar:
        for strategy in STRATEGIES:
            bar.set_description(strategy)
            try:
                built = colliders(level, strategy)
            except LevelError as error:
                refusals[strategy] = error.cause
                bar.update(len(PLAYERS))
                continue
            trials[strategy] = run_trial(level, strategy, built, ticks, bar.update)
            write_atomically(folder / PICTURES[strategy], png_of(collider_picture(level, built)))

    table = _table(trials, refusals)
    data = {
        "level": level.name,
        "seed": SEED,
        "strategies": {strategy: asdict(trial) for strategy, trial in trials.items()},
        "refused": refusals,
    }
    write_atomically(folder / DATA, json.dumps(data, indent=2) + "\n")
    write_atomically(folder / CHART, png_of(chart(printable(level.name), trials)))
    write_atomically(folder / PAGE, _page(level, table, trials, ticks))
    return table


def _prepare(folder: Path, level: Level) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise LevelError(folder, f"cannot write a report there: {error.strerror}") from error
    refuse_own_file(level, folder / DATA, begins=b'{\n  "level": ')
    for name in (PAGE, CHART, *PICTURES.values()):
        refuse_own_file(level, folder / name)


def _table(trials: dict[str, Trial], refusals: dict[str, str]) -> str:
    """Markdown, padded so that it also reads as plain text."""
    headings = ["--merge", *(cost.heading for cost in COSTS)]
    headings += [f"snags: {rate.heading}" for rate in SNAG_RATES]
    rows = [headings]
    for strategy in STRATEGIES:
        if trial := trials.get(strategy):
            rates = [
                f"{t.snags_per_thousand:,.0f} ({t.snags}/{t.seams})" for t in trial.tallies.values()
            ]
            rows.append([strategy, *(cost.text(trial) for cost in COSTS), *rates])
        else:
            rows.append([strategy, "refused", *["-"] * (len(headings) - 2)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * (width - 1) + ":" for width in widths])
    lines = [f"| {' | '.join(map(str.rjust, row, widths))} |" for row in rows]
    notes = ["Snags are per 1,000 seams (snags/seams met)."]
    notes += [f"Refused: this level {printable(cause)}." for cause in refusals.values()]
    return "\n".join([*lines, "", *notes])


def _page(level: Level, table: str, trials: dict[str, Trial], ticks: int) -> str:
    title = printable(" ".join(level.name.split()))
    name = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", title)  # not markup
    parts = [
        f"# {name}",
        f"{level.width}x{level.height} tiles, {level.solid_cells:,} of them solid.",
        table,
        EXPLANATION.format(seconds=ticks / TICK_RATE),
        f"![The table as bar charts]({CHART})",
    ]
    for strategy in trials:
        parts.append(f"## {strategy}: {STRATEGIES[strategy].summary}")
        parts.append(f"![Its colliders, with exposed seams marked]({PICTURES[strategy]})")
    return "\n\n".join(parts) + "\n"
