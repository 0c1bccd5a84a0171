"""The cures that people try for snags, and the line-ups in which the side-by-side shows them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from snagless_game.sim.mode import DEFAULT_STRATEGY, PER_TILE, Mode

UNCURED = Mode(PER_TILE, guarded=False)
UNCURED_NAME = "A body per tile"
UNCURED_IDEA = "Each tile is a box of its own, and the engine pushes the player out of each alone."


class Cure(NamedTuple):
    """A cure changes one setting of the Mode, and nothing else."""

    name: str
    setting: str
    value: Any
    idea: str  # one sentence, for the side-by-side


def merging(strategy: str) -> Cure:
    if strategy == "outline":
        idea = "One chain of segments runs round the ground, and each knows its neighbours."
        return Cure("Ghost vertices (outline)", "strategy", strategy, idea)
    idea = "Plain ground becomes a few slabs, with no seams to meet. Rock and sand keep theirs."
    return Cure(f"Merged ({strategy})", "strategy", strategy, idea)


BEVELLED = Cure(
    "Bevelled box", "player", "bevelled",
    "Its cut corners glance off a seam, unless a landing sinks it deeper than the cut.",
)  # fmt: skip
ROUNDED = Cure(
    "Rounded box", "player", "rounded",
    "Its corners roll over a seam, unless a landing sinks it deeper than their radius.",
)  # fmt: skip
CAPSULE = Cure(
    "Capsule", "player", "capsule",
    "It has no corner to catch, but each seam still nudges it, and it slips off ledges.",
)  # fmt: skip
CIRCLE = Cure(
    "Circle", "player", "circle",
    "It has no corner to catch, but it is as wide as it is tall, and it slips off ledges.",
)  # fmt: skip
LESS_SLOP = Cure(
    "Less slop", "slop", 0.01,
    "At rest it sinks a tenth as far. A landing sinks it as far as ever.",
)  # fmt: skip
SUBSTEPS = Cure(
    "4 substeps", "substeps", 4,
    "A landing sinks it a quarter as far, but its corner takes smaller steps into the seam.",
)  # fmt: skip
GUARD = Cure(
    "Seam guard", "guarded", True,
    "The guard looks at all the tiles together, and aims each contact out of the real surface.",
)  # fmt: skip
FOLK_CURES = BEVELLED, ROUNDED, CAPSULE, CIRCLE, LESS_SLOP, SUBSTEPS


def line_ups(strategy: str = DEFAULT_STRATEGY) -> dict[str, list[list[Cure]]]:
    """For each line-up, the cures in each of its three panes."""
    merged = merging(strategy)
    return {
        "Merge or guard": [[], [merged], [GUARD]],
        "Bevels": [[BEVELLED], [ROUNDED], [GUARD]],
        "Round players": [[CAPSULE], [CIRCLE], [GUARD]],
        "Engine settings": [[LESS_SLOP], [SUBSTEPS], [GUARD]],
        "Ghost vertices": [[merged], [merging("outline")], [merged, GUARD]],
    }


def cured(cures: Iterable[Cure], mode: Mode = UNCURED) -> Mode:
    return replace(mode, **{cure.setting: cure.value for cure in cures})


def cures_in(mode: Mode) -> list[Cure]:
    """The cures that make this Mode out of the uncured one."""
    known = [merging(mode.strategy)] if mode.merged else []
    return [c for c in (*known, *FOLK_CURES, GUARD) if getattr(mode, c.setting) == c.value]


def name_of(mode: Mode) -> str:
    names = " + ".join(cure.name for cure in cures_in(mode))
    return names.capitalize() or UNCURED_NAME
