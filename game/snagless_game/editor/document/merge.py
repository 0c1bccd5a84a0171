"""A three-way merge: my unsaved edits, made again on the text that somebody else has saved."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
from pygame import Rect

from snagless_game.editor.document import items
from snagless_game.editor.document.draft import SPAWN, Draft, slices
from snagless_game.formats.text.settings_writer import Entry, EntryId, LevelItem, Settings
from snagless_game.level import LevelError
from snagless_game.tiles import Cells, Integers

NEIGHBOURS = 16  # how far along its file a changed table is looked for


class Lines:
    """Where each row of the old grid is in theirs; or each column, given both transposed."""

    def __init__(self, old: Cells, new: Cells) -> None:
        self.old_count, self.new_count = len(old), len(new)
        if len(old) <= len(new):
            self.old, self.new = np.arange(len(old)), _embedding(old, new)
        else:
            self.old, self.new = _embedding(new, old), np.arange(len(new))

    def position(self, line: Integers) -> Integers:
        """A line that they deleted goes to the next. Past either end, lines count on."""
        within = np.clip(line, 0, self.old_count)
        places: Integers = np.append(self.new, self.new[-1] + 1)[np.searchsorted(self.old, within)]
        return places + line - within

    def span(self, start: int, end: int) -> tuple[int, int]:
        """What is left of theirs, or added to it, after my resize to these lines."""
        first, last = self.position(np.array([start, end])).tolist()
        first = first if start > 0 else min(first, 0)
        return first, max(last if end < self.old_count else max(last, self.new_count), first + 1)


def merge(base: Draft, mine: Draft, shift: tuple[int, int], theirs: Draft) -> list[str]:
    """Change `theirs` as `base` was changed into `mine`, in which its corner is at `shift`.

    Where both changed the same thing, mine is taken, and the result names the thing. Raises a
    LevelError if an edit of mine has nowhere to go.
    """
    columns, rows = _line_up(base.grid, theirs.grid)
    kept = mine.area.move(-shift[0], -shift[1])
    (left, right), (top, bottom) = (
        columns.span(kept.left, kept.right),
        rows.span(kept.top, kept.bottom),
    )
    area = Rect(left, top, right - left, bottom - top)

    their_changes = theirs.grid != 0  # in the lines that they added
    shared = np.ix_(rows.new, columns.new)
    their_changes[shared] = theirs.grid[shared] != base.grid[np.ix_(rows.old, columns.old)]
    their_changes[slices(area.clip(theirs.area))] = False
    conflicts = ["cells that you cut off"] * bool(their_changes.any())

    def in_theirs(cells: Integers) -> Integers:
        x, y = (cells - shift).T
        return np.column_stack([columns.position(x), rows.position(y)]) - area.topleft

    base.resize(kept)
    theirs.resize(area)
    cells = np.argwhere(base.grid != mine.grid)[:, ::-1]
    places = in_theirs(cells)
    if (in_theirs(cells + 1) == places).any():
        raise LevelError(theirs.source, "it has lost rows or columns that you changed")
    was, wanted = (draft.grid[cells[:, 1], cells[:, 0]] for draft in (base, mine))
    found = theirs.grid[places[:, 1], places[:, 0]]
    conflicts += [f"cell {x}, {y}" for x, y in places[(found != was) & (found != wanted)].tolist()]
    if (
        SPAWN in wanted
        and theirs.has_spawn
        and SPAWN not in found[np.maximum(was, wanted) >= SPAWN]
    ):
        conflicts.append("the spawn")
    theirs.paint(places, wanted)

    def carried(entry: Entry) -> Entry:
        if not isinstance(entry, LevelItem):
            return entry
        cell = np.floor([items.centre(entry)]).astype(np.intp)
        return items.moved(entry, *(in_theirs(cell) - cell)[0].tolist())

    my_keys, their_keys = (dict(_pairs(base.settings, d.settings)) for d in (mine, theirs))
    their_entries = set(theirs.settings.values())
    for key in sorted(mine.settings.keys() - my_keys.values()):
        if isinstance(item := carried(mine.settings[key]), LevelItem) and item not in their_entries:
            theirs.add(item)
    for key, old in base.settings.items():
        my = mine.settings[my_keys[key]] if key in my_keys else None
        if my == old or not (my or key in their_keys):
            continue
        their = theirs.settings[their_keys[key]] if key in their_keys else None
        if my and their:
            changes = {name: vars(carried(my))[name] for name in _differences(old, my)}
            merged = replace(their, **changes)
            both = _differences(their, old) & _differences(their, carried(old)) & changes.keys()
            names = sorted(both & _differences(their, merged))
            conflicts += [f"{key.table}'s {name}" if key.table else name for name in names]
            theirs.set(their_keys[key], merged)
        elif isinstance(my, LevelItem) and isinstance(item := carried(my), LevelItem):
            conflicts.append(f"a {key.table} that the file deleted")
            theirs.add(item)
        else:
            conflicts += [f"a {key.table} that you deleted"] * (their not in (old, carried(old)))
            theirs.set(their_keys[key], None)
    return conflicts


def _line_up(old: Cells, new: Cells) -> tuple[Lines, Lines]:
    """Columns and rows. Each needs the other, so they are found by turns."""
    width = min(old.shape[1], new.shape[1])
    rows = Lines(old[:, :width], new[:, :width])
    for _ in range(2):
        columns = Lines(old[rows.old].T, new[rows.new].T)
        rows = Lines(old[:, columns.old], new[:, columns.new])
    return columns, rows


def _embedding(short: Cells, long: Cells) -> Integers:
    """The rows of `long`, in order, that agree with those of `short` in the most cells."""
    skips = len(long) - len(short)
    # best[row, n] is the most agreement up to that row, with exactly n rows skipped before it.
    best = np.column_stack([(short == long[n:][: len(short)]).sum(1) for n in range(skips + 1)])
    for row in range(1, len(short)):
        best[row] += np.maximum.accumulate(best[row - 1])
    rows = np.arange(len(short))
    for row in reversed(range(len(short))):
        skips = int(best[row, : skips + 1].argmax())
        rows[row] += skips
    return rows


def _pairs(old: Settings, new: Settings) -> Iterator[tuple[EntryId, EntryId]]:
    """Which entry became which: first those that are equal, then those that are most alike."""
    unclaimed: dict[Entry, list[EntryId]] = {}
    for key in sorted(new, reverse=True):
        unclaimed.setdefault(new[key], []).append(key)
    changed = []
    for key in sorted(old):
        if unclaimed.get(old[key]):
            yield key, unclaimed[old[key]].pop()
        else:
            changed.append(key)
    rest = sorted(key for keys in unclaimed.values() for key in keys)
    for table in {key.table for key in changed}:
        olds, news = ([key for key in keys if key.table == table] for keys in (changed, rest))
        candidates = sorted(
            (len(_differences(old[olds[n]], new[news[n + gap]])), abs(gap), olds[n], news[n + gap])
            for n, gap in product(range(len(olds)), range(-NEIGHBOURS, NEIGHBOURS + 1))
            if 0 <= n + gap < len(news)
        )
        free_olds, free_news = set(olds), set(news)
        for *_, was, now in candidates:
            if was in free_olds and now in free_news:
                free_olds.remove(was)
                free_news.remove(now)
                yield was, now


def _differences(one: Entry, other: Entry) -> set[str]:
    return {name for name, value in vars(one).items() if value != vars(other)[name]}
