"""The paths of the lifts that are drawn in a level's grid.

Lift cells side by side are one deck. Its track is the rails that lead away from its left and right
ends or, if there are none, from its top and bottom. The rails may bend. The cell of the deck that
they start from follows them::

    ......+.      the deck's right cell goes four to the right, then two up
    ......+.
    .MM++++.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import dist
from typing import NamedTuple

from snagless_game.level import Level, LiftPath
from snagless_game.tiles import Cell

Line = list[Cell]  # a cell of the deck, then rails

LEFT, RIGHT, UP, DOWN = STRAIGHT = (0, -1), (0, 1), (-1, 0), (1, 0)
DIAGONAL = (-1, -1), (1, -1), (-1, 1), (1, 1)


class Tracks(NamedTuple):
    lifts: list[LiftPath]
    unused_rails: set[Cell]


def lift_paths(level: Level) -> list[LiftPath]:
    """Every lift of the level, whether drawn in its grid or listed in its settings."""
    return [*tracks(level).lifts, *level.lifts]


def tracks(level: Level) -> Tracks:
    cells, rails = ({(int(y), int(x)) for x, y in level.places(name)} for name in ("lift", "rail"))
    left_ends = [(row, column) for row, column in cells if (row, column - 1) not in cells]
    decks = [_line(cells, end, RIGHT) for end in sorted(left_ends, key=lambda cell: cell[::-1])]
    sideways = [[_line(rails, deck[0], LEFT), _line(rails, deck[-1], RIGHT)] for deck in decks]
    upright = [[_line(rails, cell, way) for way in (UP, DOWN) for cell in deck] for deck in decks]

    # Straight lines are claimed first, so that a bend never leads onto another lift's track.
    free, ends = set(rails), []
    for sides, posts in zip(sideways, upright, strict=True):
        lines = sides if any(len(line) > 1 for line in sides) else posts
        free.difference_update(*lines)
        half = len(lines) // 2  # the first half lead one way, and the rest the other
        ends.append([max(lines[:half], key=len), max(lines[half:], key=len)])
    lifts = []
    for deck, lines in zip(decks, ends, strict=True):
        for line in sorted(lines, key=len, reverse=True):
            _follow_bends(line, free, deck)
        lifts.append(_path(deck, *lines))
    return Tracks(lifts, free)


def _line(cells: set[Cell], start: Cell, step: Cell) -> Line:
    """Return `start`, and the unbroken run of `cells` that follows it in one direction."""
    line = [start]
    while (cell := (line[-1][0] + step[0], line[-1][1] + step[1])) in cells:
        line.append(cell)
    return line


def _follow_bends(line: Line, free: set[Cell], deck: Line) -> None:
    """Lengthen the line with free rails: straight on where it can, and never past a fork."""
    if len(line) == 1:  # the deck may itself stand on a bend
        line[:] = next(([cell] for cell in deck if any(_beside(cell, STRAIGHT, free))), line)
    while True:
        before, last = line[max(len(line) - 2, 0)], line[-1]
        ahead = last[0] - before[0], last[1] - before[1]
        choices = (list(_beside(last, steps, free)) for steps in ([ahead], STRAIGHT, DIAGONAL))
        onward = next(filter(None, choices), [])
        if len(onward) != 1:
            return
        free.remove(onward[0])
        line.append(onward[0])


def _beside(cell: Cell, steps: tuple[Cell, ...] | list[Cell], cells: set[Cell]) -> Iterator[Cell]:
    around = ((cell[0] + down, cell[1] + right) for down, right in steps)
    return (near for near in around if near in cells)


def _path(deck: Line, back: Line, forth: Line) -> LiftPath:
    """Return the path that the deck's left end takes between the far ends of two lines."""
    top, left = deck[0]
    behind, ahead = (
        [(left + column - line[0][1], top + row - line[0][0]) for row, column in line]
        for line in (back, forth)
    )
    points = behind[::-1] + ahead[1:]
    corners = [
        (x, y)
        for index, (x, y) in enumerate(points)
        if index in (0, len(points) - 1)
        or points[index + 1] != (2 * x - points[index - 1][0], 2 * y - points[index - 1][1])
    ]
    return LiftPath(tuple(corners), len(deck), start=sum(dist(*leg) for leg in pairwise(behind)))
