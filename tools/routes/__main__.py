"""Remakes the replays in levels/, as after retuning the jump: python tools/routes [LEVEL ...]"""

import argparse
import sys
from pathlib import Path

from gauntlet import demonstration
from route import FOLDER, LostError, check_gems, solve

from snagless_game.controls import TICK
from snagless_game.formats import load
from snagless_game.formats.text import replay

LEVELS = Path(__file__).parents[2] / "levels"
GAUNTLET = "gauntlet"


def remake(name: str) -> str:
    """Write one level's replay, check its gems, and return a line about it."""
    level = load(LEVELS / f"{name}.txt")
    held = demonstration(level) if name == GAUNTLET else solve(level)[1]
    heading = "; Made by: python tools/routes\n"
    (LEVELS / f"{name}.replay").write_text(heading + replay.dumps(held), "utf-8", newline="\n")
    if name != GAUNTLET:
        check_gems(level)
    return f"{name:<12}{len(held) * TICK:5.1f} s"


def main() -> int:
    names = [*sorted(path.stem for path in FOLDER.glob("*.route")), GAUNTLET]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="*", metavar="LEVEL", help=f"any of {', '.join(names)}")
    chosen = parser.parse_args().levels or names
    if unknown := set(chosen) - set(names):
        parser.error(f"there is no route for {', '.join(sorted(unknown))}")
    status = 0
    for name in chosen:
        try:
            print(remake(name))
        except LostError as error:
            print(error, file=sys.stderr)
            status = 1
    return status


sys.exit(main())
