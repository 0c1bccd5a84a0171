"""Counts how often a merge misplaces unsaved edits, in random saves of the shipped levels.

python tools/merge_accuracy.py [SEED]

Each save adds some lines, deletes others and repaints a few strokes, so the right place for each
edit is known. An edit is as good as right if the line that it went to is a twin of the right one,
with only twins between: then the two files cannot show which of them was added or deleted.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from snagless_game.editor.document.draft import Draft
from snagless_game.editor.document.merge import merge
from snagless_game.formats.text.grid import NAMES, rows_of
from snagless_game.level import LevelError

MERGES, EDITS = 120, 5
AXES = {"rows": [0], "columns": [1], "both": [0, 1]}
MARK = NAMES.index("spring")  # what the unsaved edits paint
OUTCOMES = "right", "on a twin line", "refused", "wrong, and said so", "wrong, silently"


def draft_of(grid):
    return Draft("\n".join(rows_of(grid)), Path("level.txt"))


def add_and_delete(grid, chance):
    """Returns the new grid, and the old number of each of its rows, or -1."""
    origins = np.arange(len(grid))
    for adds in chance.permutation([True, False, *chance.integers(2, size=chance.integers(2))]):
        count = chance.integers(1, 4)
        at = chance.integers(len(grid) - count + 1)
        if adds:
            line = grid[at] * (grid[at] < NAMES.index("spawn")) * (chance.random() < 0.6)
            grid, origins = (
                np.insert(grid, [at] * count, line, 0),
                np.insert(origins, [at] * count, -1),
            )
        else:
            grid, origins = (np.delete(each, np.s_[at : at + count], 0) for each in (grid, origins))
    return grid, origins


def outcome(old, axes, chance):
    new, origins = old.copy(), [np.arange(side) for side in old.shape]
    for row, column in chance.integers(old.shape, size=(chance.integers(4), 2)):
        new[row, column : column + chance.integers(1, 8)] = chance.integers(5)
    for axis in axes:
        turned, origins[axis] = add_and_delete(new.swapaxes(0, axis), chance)
        new = turned.swapaxes(0, axis)
    floors = np.argwhere((old[:-1] == 0) & (old[1:] == NAMES.index("ground")))
    floors = floors[np.isin(floors[:, 0], origins[0]) & np.isin(floors[:, 1], origins[1])]
    cells = chance.choice(floors, EDITS, replace=False)
    right = [[origins[axis].tolist().index(cell[axis]) for axis in (0, 1)] for cell in cells]

    mine, theirs = draft_of(old), draft_of(new)
    mine.paint(cells, MARK)
    try:
        report = merge(draft_of(old).version, mine.version, theirs)
    except LevelError:
        return "refused"
    found = np.argwhere(theirs.grid == MARK).tolist()
    if all(cell in found for cell in right):
        return "right"
    if all(any(are_twins(new, cell, other) for other in found) for cell in right):
        return "on a twin line"
    return "wrong, and said so" if report.unclear else "wrong, silently"


def are_twins(grid, one, other):
    (top, bottom), (left, right) = np.sort([one, other], axis=0).T
    rows, columns = grid[top : bottom + 1], grid.T[left : right + 1]
    return (rows == rows[0]).all() and (columns == columns[0]).all()


def main(seed=0):
    paths = sorted((Path(__file__).parents[1] / "levels").glob("[0-9]*.txt"))
    grids = [Draft(path.read_text("utf-8"), path).grid for path in paths]
    grids = [np.where(grid == MARK, 0, grid) for grid in grids]
    print(f"{f'of {MERGES} merges':14}", *OUTCOMES, sep=" | ")
    for name, axes in AXES.items():
        chance = np.random.default_rng(int(seed))
        counts = Counter(outcome(grids[n % len(grids)], axes, chance) for n in range(MERGES))
        print(f"{name:14}", *(f"{counts[each]:{len(each)}}" for each in OUTCOMES), sep=" | ")


if __name__ == "__main__":
    main(*sys.argv[1:])
