"""Plays a route: a file beside this one that lists the way through the level of the same name.

A line is a move from pilot.py and the cells, as column,row from 0,0, to make it to in turn.
A line that starts with * is a detour for gems. Comments start with ; as in a level.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from pilot import MOVES

from snagless_game.controls import TICK_RATE, Controls
from snagless_game.formats.text.reader import COMMENT
from snagless_game.level import Level
from snagless_game.sim.grid import cell_at
from snagless_game.sim.world import World
from snagless_game.tiles import Cell, Point

FOLDER = Path(__file__).parent
DETOUR = "*"
PATIENCE = 20 * TICK_RATE  # ticks for one move; the longest waits for a lift
PAUSE, LONGEST_PAUSE = TICK_RATE // 2, 2 * TICK_RATE


class LostError(Exception):
    """The route no longer fits the level or the tuning. Says where."""


def solve(level: Level, detours: bool = False) -> tuple[World, list[Controls]]:
    """The world at its goal, and the buttons held in each tick on the way there.

    Beetles and lifts keep their own time. So after a mishap, start again, and wait a little
    longer at the checkpoint before it.
    """
    pauses: Counter[Point | None] = Counter()
    while True:
        world = World(level)
        try:
            return world, _follow(world, detours, pauses.copy())
        except LostError:
            pauses[world.pickups.checkpoint] += PAUSE
            if pauses[world.pickups.checkpoint] > LONGEST_PAUSE:
                raise


def check_gems(level: Level) -> None:
    """Take every detour, and raise LostError unless that gathers every gem in one life."""
    world, _ = solve(level, detours=True)
    if missed := set(level.places("gem")) - world.pickups.taken:
        cells = sorted((int(x), int(y)) for x, y in missed)
        raise LostError(f"{level.source}: no detour reaches the gems at {cells}")


def _follow(world: World, detours: bool, pauses: Counter[Point | None]) -> list[Controls]:
    path, held = FOLDER / f"{world.level.id}.route", []
    for line, move, cell in _steps(path, detours):
        pause = [Controls.NONE] * pauses.pop(world.pickups.checkpoint, 0)
        for tick, controls in enumerate(chain(pause, MOVES[move](world, cell))):
            row, column = cell_at(*world.player.position)
            world.step(controls)
            held.append(controls)
            if world.deaths or tick > PATIENCE:
                fate = "died" if world.deaths else "is stuck"
                goal = f"{move} to {cell[1]},{cell[0]}"
                raise LostError(f"{path}:{line}: {goal}: the player {fate} at {column},{row}")
            if world.won:
                return held
    raise LostError(f"{path}: it ends short of the goal")


def _steps(path: Path, detours: bool) -> Iterator[tuple[int, str, Cell]]:
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        words = line.partition(COMMENT)[0].removeprefix(DETOUR).split()
        if detours or not line.startswith(DETOUR):
            for word in words[1:]:
                column, row = map(int, word.split(","))
                yield number, words[0], (row, column)
