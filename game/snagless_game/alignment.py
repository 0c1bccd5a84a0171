"""Lines up a level's old grid with a new one, to tell where each cell went.

A save may add and delete lines (rows or columns), and repaint cells, all at once. Along each axis,
lines are paired as a diff pairs lines of text, by the Needleman-Wunsch algorithm. Comparing two
rows needs the columns to be paired already, and the other way round, so the axes take turns.

Among lines that are all alike, such as rows of sky, the grids cannot show where one was added.
The caller then names the cells that matter to it, and each stays with the terrain nearest to it.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from snagless_game.tiles import Cells, Floats, Integers, Mask

# Pairing two lines costs from 0, if they are the same, to just under 1. So a line that was painted
# over is always cheaper to pair than to delete and add again.
LINE_COST = 0.5  # to add or delete one line
GAP_COST = 0.1  # more, once for each stretch of such lines
DRIFT = 64  # lines that the terrain may have moved by, beyond the change in size
MOST_PAIRS = 10_000_000  # to compare along one axis
TURNS = 4  # of each axis, at most
SAMPLE = 128  # rows and columns, from the top left, that give the first guess at the columns
REACH = 16  # lines within which terrain counts as near a cell
CLEARLY = 1.5  # a gap's place is clear if every other place has this many times the strain

Shift = tuple[int, int]  # tiles to the right and down, when all cells have moved alike


class Gap(NamedTuple):
    """Lines that were added before an old line, or deleted from that line on."""

    line: int
    change: int  # negative for a deletion

    @property
    def deleted(self) -> int:
        return max(-self.change, 0)


class Lines:
    """Where the old rows went, or the old columns."""

    def __init__(self, count: int, gaps: list[Gap]) -> None:
        self.gaps, self.kept = gaps, np.ones(count, bool)
        steps = np.zeros(count + 1, np.intp)
        for gap in gaps:
            if gap.deleted:
                self.kept[gap.line : gap.line + gap.deleted] = False
                steps[gap.line + 1 : gap.line + 1 + gap.deleted] -= 1
            elif gap.line < count:
                steps[gap.line] += gap.change
        self._offsets = steps.cumsum()
        self.old = np.flatnonzero(self.kept)
        self.new = self.moved(self.old)

    def moved(self, lines: Integers) -> Integers:
        """The new number of each old line. A deleted one gives the line that took its place."""
        moved: Integers = lines + self._offsets.take(lines, mode="clip")
        return moved

    def is_deleted(self, lines: Integers) -> Mask:
        return (lines >= 0) & (lines < len(self.kept)) & ~self.kept.take(lines, mode="clip")


class Alignment(NamedTuple):
    """Where the old grid's rows and columns went. Its methods take arrays of (row, column)."""

    rows: Lines
    columns: Lines
    unclear: Mask  # for each cell given to `align`, whether it could as well have gone elsewhere

    def moved(self, cells: Integers) -> Integers:
        return np.column_stack([self.rows.moved(cells[:, 0]), self.columns.moved(cells[:, 1])])

    def is_deleted(self, cells: Integers) -> Mask:
        return self.rows.is_deleted(cells[:, 0]) | self.columns.is_deleted(cells[:, 1])


def align(old: Cells, new: Cells, cells: Integers) -> Alignment:
    """Line up two grids. Where lines are alike, keep these old cells with the terrain near them.

    >>> old, new = np.c_[[1, 0, 0, 0, 1]], np.c_[[1, 0, 0, 0, 0, 1]]  # a room is made taller
    >>> cells = np.array([(1, 0), (3, 0)])  # one under the ceiling, and one on the floor
    >>> align(old, new, cells).moved(cells).tolist()
    [[1, 0], [4, 0]]
    """
    if old.shape == new.shape and np.count_nonzero(old != new) <= 2:  # no gaps could be cheaper
        return Alignment(Lines(len(old), []), Lines(len(old.T), []), np.zeros(len(cells), bool))
    rows, columns = _by_turns(old, new)
    cells = cells.clip(0, np.subtract(old.shape, 1))
    rows, unclear_row = _slide(old, new, rows, columns, cells, upright=True)
    columns, unclear_column = _slide(old.T, new.T, columns, rows, cells[:, ::-1], upright=False)
    return Alignment(rows, columns, unclear_row | unclear_column)


def _by_turns(old: Cells, new: Cells) -> tuple[Lines, Lines]:
    """Pair the rows and the columns in turn, until the pairing stops changing."""
    right = _likeliest_shift(old, new)
    was, now = old[:, max(-right, 0) :], new[:, max(right, 0) :]
    width = min(was.shape[1], now.shape[1])
    rows = _pair(was[:, :width], now[:, :width])
    for _ in range(TURNS):
        columns = _pair(old[rows.old].T, new[rows.new].T)
        earlier, rows = rows, _pair(old[:, columns.old], new[:, columns.new])
        if rows.gaps == earlier.gaps:
            break
    return rows, columns


def _likeliest_shift(old: Cells, new: Cells) -> int:
    """How many columns to the right most of the terrain has gone, by phase correlation."""
    old, new = old[:SAMPLE, :SAMPLE], new[:SAMPLE, :SAMPLE]
    size = np.add(old.shape, new.shape).tolist()
    spectrum = np.fft.rfft2(new > 0, size) * np.fft.rfft2(old > 0, size).conj()
    likeness = np.fft.irfft2(spectrum / (abs(spectrum) + 1), size).max(axis=0)
    shifts = np.arange(1 - old.shape[1], new.shape[1])
    return int(shifts[likeness[shifts].argmax()])


def _pair(old: Cells, new: Cells) -> Lines:
    """Pair the rows of two grids of one width. Those that are the same at each end need no work."""
    count, shared = len(old), min(len(old), len(new))
    head = _leading((old[:shared] == new[:shared]).all(axis=1))
    tail = _leading((old[::-1][: shared - head] == new[::-1][: shared - head]).all(axis=1))
    gaps = _cheapest_gaps(old[head : count - tail], new[head : len(new) - tail])
    return Lines(count, [Gap(head + line, change) for line, change in gaps])


def _cheapest_gaps(old: Cells, new: Cells) -> list[Gap]:
    """Find the cheapest rows to add and delete, by dynamic programming in a band of offsets.

    `best[i, k]` is the least cost of turning i old rows into i + `offsets[k]` new ones.
    """
    growth, shared = len(new) - len(old), min(len(old), len(new))
    # To drift by a line and back costs more than any pairing, so few changes allow little drift.
    drift = min(DRIFT, int(np.count_nonzero(_differences(old, new, 0, shared, 0))))
    offsets = np.arange(min(growth, 0) - drift, max(growth, 0) + drift + 1)
    if not shared or len(old) * len(offsets) > MOST_PAIRS:
        return [Gap(shared, growth)] if growth else []
    costs = _pairing_costs(old, new, offsets)
    ramp = LINE_COST * offsets
    best = np.empty((len(old) + 1, len(offsets)))
    arrived = np.where(offsets == 0, 0, np.inf)
    deleting = np.full(len(offsets), np.inf)
    for row in range(len(old) + 1):
        adding = np.minimum.accumulate(arrived - ramp) + ramp + GAP_COST
        best[row] = np.minimum(arrived, adding)
        deleting[:-1] = np.minimum(deleting, best[row] + GAP_COST)[1:] + LINE_COST
        if row < len(old):
            arrived = np.minimum(best[row] + costs[row], deleting)
    return _trace_back(best, costs, -offsets[0], growth - offsets[0])


def _pairing_costs(old: Cells, new: Cells, offsets: Integers) -> Floats:
    """For each old row, the cost of pairing it with the new row at each offset."""
    old, new = np.ascontiguousarray(old), np.ascontiguousarray(new)
    costs = np.full((len(old), len(offsets)), np.inf)
    for index, offset in enumerate(offsets.tolist()):
        start, end = max(-offset, 0), min(len(old), len(new) - offset)
        if start < end:
            costs[start:end, index] = _differences(old, new, start, end, offset)
    # While the other axis is paired badly, even the right row differs in this many cells.
    noise = np.median(costs.min(axis=1))
    possible = np.isfinite(costs)
    costs[possible] /= costs[possible] + noise + 1
    # If a platform changes places with a blank row, this tie-break pairs the platform with itself.
    edges = np.count_nonzero(old[:, 1:] != old[:, :-1], axis=1)
    costs -= (costs == 0) * edges[:, None] * 1e-6
    return costs


def _trace_back(best: Floats, costs: Floats, first: int, last: int) -> list[Gap]:
    """The gaps on the cheapest way from `best[0, first]` to `best[-1, last]`."""
    gaps, row, index = list[Gap](), len(costs), int(last)
    while (row, index) != (0, first):
        if row and abs(best[row - 1, index] + costs[row - 1, index] - best[row, index]) < 1e-9:
            row -= 1
            continue
        ways = {added: best[row, index - added] for added in range(1, index + 1)}
        for deleted in range(1, min(row, best.shape[1] - 1 - index) + 1):
            ways[-deleted] = best[row - deleted, index + deleted]
        _, change = min((cost + LINE_COST * abs(change), change) for change, cost in ways.items())
        row, index = row + min(change, 0), index - change
        gaps.append(Gap(row, change))
    return gaps[::-1]


def _slide(
    old: Cells, new: Cells, rows: Lines, columns: Lines, cells: Integers, upright: bool
) -> tuple[Lines, Mask]:
    """Among rows that are alike, a gap fits in several places. Move each to the least strain.

    Also returns a mask of the cells whose new row is unclear. `upright` is False if the grids
    are transposed, so that these rows are really columns, and none of them is a floor.
    """
    was, now = old[:, columns.old], new[:, columns.new]
    gaps, unclear, offset, start = list[Gap](), np.zeros(len(cells), bool), 0, 0
    for gap, following in zip(rows.gaps, [*rows.gaps[1:], Gap(len(old), 0)], strict=False):
        # Sliding it by a row swaps a pair of rows on one side for a pair on the other.
        skip, end = gap.deleted, following.line - gap.deleted
        before = _differences(was, now, start, end, offset)
        is_free = before == _differences(was, now, start + skip, end + skip, offset + gap.change)
        first = gap.line - _leading(is_free[: gap.line - start][::-1])
        last = gap.line + _leading(is_free[gap.line - start :])
        among = np.flatnonzero((cells[:, 0] >= first) & (cells[:, 0] < last + skip))
        line = first
        if len(among):
            strain = _strain(old, cells[among], first, last, skip, upright)
            line += int(strain.argmin())
            rivals = first + np.flatnonzero(strain < CLEARLY * strain.min())
            unclear[among] |= (cells[among, 0] >= rivals[0]) & (cells[among, 0] < rivals[-1] + skip)
        gaps.append(Gap(line, gap.change))
        offset, start = offset + gap.change, line + skip
    rows = Lines(len(old), gaps)
    return rows, unclear | np.isin(cells[:, 0], _swapped(was, now, rows))


def _swapped(old: Cells, new: Cells, rows: Lines) -> list[int]:
    """The old rows that were paired as if repainted, but may instead have changed places."""
    olds, news = [row.tobytes() for row in old], [row.tobytes() for row in new]
    movable = {row for row, count in Counter(olds).items() if count == 1}.intersection(news)
    pairs = zip(rows.old.tolist(), rows.new.tolist(), strict=True)
    return [i for i, j in pairs if olds[i] != news[j] and olds[i] in movable]


def _strain(
    grid: Cells, cells: Integers, first: int, last: int, skip: int, upright: bool
) -> Floats:
    """Score a gap of `skip` deleted rows at each row from `first` to `last`. Lower is better.

    The strain is the strongest bond that the gap would break. A cell's bond to terrain is 1 over
    the distance to it, and twice that to a floor. The bond between two of the cells that touch is
    stronger still, and deleting one of the cells is worst of all.
    """
    rows, columns, count = cells[:, 0] - first, cells[:, 1], last + skip - first
    to_earlier, to_later = np.zeros((2, count + 1))  # by row; the second is one place further on
    earlier, later = grid[: first + 1][::-1], grid[last + skip - 1 :]
    np.maximum.at(to_earlier, rows, 1 / (rows + _distance_to_terrain(earlier)[columns]))
    bonds = (2 if upright else 1) / (count - 1 - rows + _distance_to_terrain(later)[columns])
    np.maximum.at(to_later, rows + 1, bonds)
    strain: Floats = np.maximum(
        np.maximum.accumulate(to_earlier[::-1])[::-1][skip:],
        np.maximum.accumulate(to_later)[: count + 1 - skip],
    )
    filled = np.zeros((count + skip + 2, grid.shape[1]), bool)
    filled[rows + 1, columns] = True
    if not skip:
        return strain + 4 * (filled[:-1] & filled[1:]).any(axis=1)
    lost: Floats = np.convolve(filled.sum(axis=1)[1:], np.ones(skip), "valid")
    return strain + 100 * lost[: len(strain)]


def _distance_to_terrain(grid: Cells) -> Floats:
    """From each cell of the first row, the steps to the nearest cell that is unlike that row."""
    unlike = grid[: REACH + 1] != grid[0]
    down = np.where(unlike.any(axis=0), unlike.argmax(axis=0), grid.size)
    across = np.arange(len(down), dtype=float)
    from_left = np.minimum.accumulate(down - across) + across
    from_right = np.minimum.accumulate((down + across)[::-1])[::-1] - across
    distance: Floats = np.minimum(from_left, from_right)
    return distance


def _differences(old: Cells, new: Cells, start: int, end: int, offset: int) -> Integers:
    """For each old row from `start` to `end`, count the cells unlike those `offset` rows on."""
    counts: Integers = (old[start:end] != new[start + offset : end + offset]).sum(1, np.int32)
    return counts


def _leading(flags: Mask) -> int:
    """Count the true values before the first false one."""
    return len(flags) if flags.all() else int(flags.argmin())
