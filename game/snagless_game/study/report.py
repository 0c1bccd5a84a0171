"""Every cure tried on one level, and written up: a table, its data, a chart and pictures."""

import json
import re
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryFile

from snagless import STRATEGIES
from snagless_game.colliders.pieces import Collider
from snagless_game.colliders.plan import colliders
from snagless_game.escaping import printable
from snagless_game.level import Level, LevelError
from snagless_game.saving import refuse_own_file, write_atomically
from snagless_game.sim.mode import Mode
from snagless_game.study.chart import Column, chart, markdown
from snagless_game.study.cures import UNCURED, name_of
from snagless_game.study.memory import BuildCost
from snagless_game.study.trial import SEED, Outcome, run_trials
from snagless_game.tiles import Colour
from snagless_game.view import palette
from snagless_game.view.overlays.diagram import collider_picture, seams_inside
from snagless_game.view.surfaces import png_of

BOUTS = 200  # for each cure
EVIDENCE = 5  # with fewer snags than this in the uncured row, a clean row may be luck
RARE = 0.05  # of the uncured row's dead stops
NUDGE = 0.01  # px; a cure that lets the player leave the floor by more has not cured it
PAGE, DATA, CHART = "report.md", "report.json", "chart.png"
PICTURES = {strategy: f"colliders-{strategy}.png" for strategy in STRATEGIES}
EXPLANATION = """\
Every cure is put through the same {bouts:,} bouts: short runs at full speed along surfaces picked
at random. Half start with a landing, and the rest on a floor, a wall or a ceiling.

- A seam is met when the player snags, or passes a tile boundary while touching terrain.
- Dead stops, speed lost and bumps (hops of over half a pixel) are read from the player's path, on
  flat, clear floor. A cure is good enough if it removes at least 19 dead stops in 20.
- The ledge figure is how far past an edge the player's centre can be, and still stand level.
- An exposed seam is a joint between two shapes on an open, flat face.
- Memory is how much a fresh process grows to hold the terrain, C allocations included."""


def write_report(level: Level, folder: Path, bouts: int = BOUTS) -> str:
    """Write the files into the folder, and return the tables."""
    _prepare(folder, level)
    built: dict[str, list[Collider]] = {}
    refusals: dict[str, str] = {}
    for strategy in STRATEGIES:
        try:
            built[strategy] = colliders(level, strategy)
        except LevelError as error:
            refusals[strategy] = error.cause
    outcomes, costs = run_trials(level, list(built), bouts)
    builds = {name: _build_figures(level, built[name], costs[name]) for name in built}
    verdicts = {mode: verdict(each, outcomes.get(UNCURED)) for mode, each in outcomes.items()}
    tables = {
        "What each cure buys": _cure_columns(outcomes, verdicts),
        "What each strategy builds": _build_columns(builds),
    }
    parts = [*map(markdown, tables.values()), "Snags are per 1,000 seams (snags/seams met)."]
    parts += [f"Refused: this level {printable(cause)}." for cause in refusals.values()]
    text = "\n\n".join(parts)
    data = {
        "level": level.name,
        "seed": SEED,
        "strategies": builds,
        "refused": refusals,
        "cures": {
            name_of(mode): {**asdict(each), "verdict": verdicts[mode]}
            for mode, each in outcomes.items()
        },
    }
    for strategy, shapes in built.items():
        write_atomically(folder / PICTURES[strategy], png_of(collider_picture(level, shapes)))
    write_atomically(folder / DATA, json.dumps(data, indent=2) + "\n")
    write_atomically(folder / CHART, png_of(chart(printable(level.name), tables)))
    write_atomically(folder / PAGE, _page(level, text, list(built), bouts))
    return text


def verdict(outcome: Outcome, uncured: Outcome | None) -> str:
    """A cure is praised for lacking a fault only if the same bouts show that fault without it."""
    price = outcome.price
    if price.stops:
        is_rare = uncured and price.stops <= RARE * uncured.price.stops
        return "good enough, but for a rare stop" if is_rare else "stops dead"
    if not uncured or uncured.snags < EVIDENCE:
        return "too few snags to tell"
    if price.bumps:
        return "good enough, but it bumps"
    return "good enough" if outcome.snags or price.highest_bump > NUDGE else "cured"


def _prepare(folder: Path, level: Level) -> None:
    """Make the folder, and refuse now if the report cannot or must not be written in it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise LevelError(folder, f"cannot write a report there: {error.strerror}") from error
    refuse_own_file(level, folder / DATA, begins=b'{\n  "level": ')
    for name in (PAGE, CHART, *PICTURES.values()):
        refuse_own_file(level, folder / name)


def _cure_columns(outcomes: dict[Mode, Outcome], verdicts: dict[Mode, str]) -> list[Column]:
    each = list(outcomes.values())
    snags = [f"{one.snags_per_thousand:,.0f} ({one.snags}/{one.seams})" for one in each]
    return [
        Column("cure", [name_of(mode) for mode in outcomes]),
        Column("snags", snags, [one.snags_per_thousand for one in each], palette.BAD),
        _figures("dead stops", [one.price.stops for one in each], ",", palette.BAD),
        _figures("speed lost", [one.price.speed_lost for one in each], ".1%", palette.EMBER),
        _figures("bumps", [one.price.bumps for one in each], ",", palette.EMBER),
        _figures("ledge, px", [one.overhang for one in each], ".1f", palette.GOOD),
        _figures("step, µs", [one.step_seconds * 1e6 for one in each], ",.0f"),
        Column("verdict", list(verdicts.values())),
    ]


def _build_figures(level: Level, built: list[Collider], cost: BuildCost) -> dict[str, float]:
    return {
        "shapes": sum(len(collider.shapes) for collider in built),
        "bodies": len(built),
        "exposed_seams": len(seams_inside(level, built)),
        **cost._asdict(),
    }


def _build_columns(builds: dict[str, dict[str, float]]) -> list[Column]:
    each = list(builds.values())
    return [
        Column("--merge", list(builds)),
        _figures("shapes", [one["shapes"] for one in each], ","),
        _figures("bodies", [one["bodies"] for one in each], ","),
        _figures("exposed seams", [one["exposed_seams"] for one in each], ","),
        _figures("build, ms", [one["build_seconds"] * 1e3 for one in each], ",.1f"),
        _figures("memory, MB", [one["memory_bytes"] / 1e6 for one in each], ",.2f"),
    ]


def _figures(
    heading: str, values: list[float], style: str, colour: Colour = palette.COOL
) -> Column:
    return Column(heading, [format(value, style) for value in values], values, colour)


def _page(level: Level, tables: str, strategies: list[str], bouts: int) -> str:
    title = printable(" ".join(level.name.split()))
    name = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", title)  # escaped, so that it stays text
    parts = [
        f"# {name}",
        f"{level.width}x{level.height} tiles, {level.solid_cells:,} of them solid.",
        tables,
        EXPLANATION.format(bouts=bouts),
        f"![The tables as bar charts]({CHART})",
    ]
    for strategy in strategies:
        parts.append(f"## {strategy}: {STRATEGIES[strategy].summary}")
        parts.append(f"![Its colliders, with exposed seams marked]({PICTURES[strategy]})")
    return "\n\n".join(parts) + "\n"
