"""The cures that people try for snags, and the line-ups in which the side-by-side shows them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from snagless_game.sim.mode import DEFAULT_STRATEGY, PER_TILE, Mode

UNCURED = Mode(PER_TILE, guarded=False)
UNCURED_NAME = "A body per tile"
UNCURED_VERDICT = "Each tile pushes the player out by itself, so any seam can act as a wall."


class Cure(NamedTuple):
    """A cure changes one setting of the Mode, and nothing else."""

    name: str
    setting: str
    value: Any
    verdict: str  # what the report finds, in one line for the side-by-side


def merging(strategy: str) -> Cure:
    if strategy == "outline":
        verdict = "A cure: one chain of segments has no seams. But it rounds ledges off."
        return Cure("Ghost vertices (outline)", "strategy", strategy, verdict)
    verdict = "Enough for flat, plain ground. Rock, sand and the feet of ramps keep their seams."
    return Cure(f"Merged ({strategy})", "strategy", strategy, verdict)


BEVELLED = Cure(
    "Bevelled box", "player", "bevelled",
    "Enough for most games. But it bumps, and a hard landing can still stop it dead.",
)  # fmt: skip
ROUNDED = Cure(
    "Rounded box", "player", "rounded",
    "Enough until it lands hard. Then it often stops dead.",
)  # fmt: skip
CAPSULE = Cure(
    "Capsule", "player", "capsule",
    "Nearly always enough, if your player may slip off ledges.",
)  # fmt: skip
CIRCLE = Cure(
    "Circle", "player", "circle",
    "Enough, if your player may slip off ledges, and be as wide as it is tall.",
)  # fmt: skip
LESS_SLOP = Cure(
    "Less slop", "slop", 0.01,
    "Not enough: the player rests higher, but a landing sinks it as deep as ever.",
)  # fmt: skip
SUBSTEPS = Cure(
    "4 substeps", "substeps", 4,
    "No help: the player sinks less, but it also takes smaller steps into the seam.",
)  # fmt: skip
GUARD = Cure(
    "Seam guard", "guarded", True,
    "A cure: it aims each contact out of the real surface, and the box stays a box.",
)  # fmt: skip
FOLK_CURES = BEVELLED, ROUNDED, CAPSULE, CIRCLE, LESS_SLOP, SUBSTEPS


def line_ups(strategy: str = DEFAULT_STRATEGY) -> dict[str, list[list[Cure]]]:
    """Return, for each line-up, the cures in each of its three panes."""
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
    """Return the cures that turn the uncured Mode into this one."""
    known = [merging(mode.strategy)] if mode.merged else []
    known += *FOLK_CURES, GUARD
    return [cure for cure in known if getattr(mode, cure.setting) == cure.value]


def name_of(mode: Mode) -> str:
    names = " + ".join(cure.name for cure in cures_in(mode))
    return names.capitalize() or UNCURED_NAME
