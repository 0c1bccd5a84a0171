"""The paths of the lifts that are drawn in a level's grid.

Lift cells side by side are one deck. Its track is a line of rails from each of two ends: its left
and right if it can, or else its top and bottom. A line may then bend, and the cell of the deck
that it started from follows it::

    ......+.      the deck's right cell goes four to the right, then two up
    ......+.
    .MM++++.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import dist
from typing import NamedTuple

from snagless_game.level import Level, LiftPath

Cell = tuple[int, int]  # column, row
Line = list[Cell]  # a cell of the deck, then rails

STRAIGHT = (-1, 0), (1, 0), (0, -1), (0, 1)
DIAGONAL = (-1, -1), (1, -1), (-1, 1), (1, 1)


class Tracks(NamedTuple):
    lifts: list[LiftPath]
    unused_rails: set[Cell]


def lift_paths(level: Level) -> list[LiftPath]:
    """Every lift of the level, drawn or declared."""
    return [*tracks(level).lifts, *level.lifts]


def tracks(level: Level) -> Tracks:
    cells, rails = ({(int(x), int(y)) for x, y in level.places(name)} for name in ("lift", "rail"))
    decks = [_line(cells, (x, y), (1, 0)) for x, y in sorted(cells) if (x - 1, y) not in cells]
    sideways = [[_line(rails, d[0], (-1, 0)), _line(rails, d[-1], (1, 0))] for d in decks]
    upright = [[_line(rails, cell, (0, dy)) for dy in (-1, 1) for cell in deck] for deck in decks]

    # Straight lines are claimed first, so that a bend never leads onto another lift's track.
    free, ends = set(rails), []
    for deck, sides, posts in zip(decks, sideways, upright, strict=True):
        lines = sides if any(len(line) > 1 for line in sides) else posts
        free.difference_update(*lines)
        half = len(deck) if lines is posts else 1
        ends.append([max(lines[:half], key=len), max(lines[half:], key=len)])
    lifts = []
    for deck, lines in zip(decks, ends, strict=True):
        for line in sorted(lines, key=len, reverse=True):
            _follow_bends(line, free, deck)
        lifts.append(_path(deck, *lines))
    return Tracks(lifts, free)


def _line(cells: set[Cell], start: Cell, step: Cell) -> Line:
    """`start`, and those of `cells` that follow on from it without a break."""
    line = [start]
    while (cell := (line[-1][0] + step[0], line[-1][1] + step[1])) in cells:
        line.append(cell)
    return line


def _follow_bends(line: Line, free: set[Cell], deck: Line) -> None:
    """Lengthen the line with free rails: straight on where it can, and never past a fork."""
    if len(line) == 1:  # the deck may itself stand on a bend
        line[:] = next(([cell] for cell in deck if any(_beside(cell, STRAIGHT, free))), line)
    while True:
        (x0, y0), (x, y) = line[max(len(line) - 2, 0)], line[-1]
        choices = (
            list(_beside((x, y), steps, free)) for steps in ([(x - x0, y - y0)], STRAIGHT, DIAGONAL)
        )
        onward = next(filter(None, choices), [])
        if len(onward) != 1:
            return
        free.remove(onward[0])
        line.append(onward[0])


def _beside(cell: Cell, steps: tuple[Cell, ...] | list[Cell], cells: set[Cell]) -> Iterator[Cell]:
    return (near for dx, dy in steps if (near := (cell[0] + dx, cell[1] + dy)) in cells)


def _path(deck: Line, back: Line, forth: Line) -> LiftPath:
    left, top = deck[0]
    behind, ahead = (
        [(left + x - line[0][0], top + y - line[0][1]) for x, y in line] for line in (back, forth)
    )
    points = behind[::-1] + ahead[1:]
    corners = [
        (x, y)
        for index, (x, y) in enumerate(points)
        if index in (0, len(points) - 1)
        or points[index + 1] != (2 * x - points[index - 1][0], 2 * y - points[index - 1][1])
    ]
    return LiftPath(tuple(corners), len(deck), start=sum(dist(*leg) for leg in pairwise(behind)))
