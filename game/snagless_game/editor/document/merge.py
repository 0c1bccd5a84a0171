"""A three-way merge, named as in version control.

`base` is the level as it was last read or saved, `mine` is that with my unsaved edits, and `theirs`
is what another program has saved since. The merge makes my edits again in theirs.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from pygame import Rect

from snagless_game.alignment import Lines, align
from snagless_game.editor.document import items
from snagless_game.editor.document.draft import Draft, Version, new_id, shift_between, slices
from snagless_game.formats.text.grid import SPAWN
from snagless_game.formats.text.settings_writer import EntryId, LevelEntry, LevelItem, LevelSettings
from snagless_game.level import LevelError
from snagless_game.tiles import EMPTY, Integers

NEIGHBOURS = 16  # how many tables away, in the file, the changed version of a table is looked for
MOST_NAMED = 3  # in each sentence of a report


class MergeReport(NamedTuple):
    """What the user should check after a merge."""

    conflicts: list[str]  # what both of us changed; my change was taken
    unclear: list[str]  # edits of mine that could as well belong somewhere else

    def __str__(self) -> str:
        text = ""
        if self.conflicts:
            text += f"\nBoth changed {_listed(self.conflicts)}. Yours is taken."
        if self.unclear:
            text += f"\nCheck {_listed(self.unclear)}: it is not clear where that edit now belongs."
            return f"{text} Saving keeps copies of both versions."
        return f"{text} Saving keeps a copy of the other version." if text else ""


def merge(base: Version, mine: Version, theirs: Draft) -> MergeReport:
    """Edit `theirs` as `base` was edited into `mine`.

    Raises a LevelError if they deleted a row or a column in which I painted.
    """
    if base == mine:
        return MergeReport([], [])
    old_grid, my_grid = base.grid(), mine.grid()
    right, down = shift_between(base, mine)
    my_area = mine.area.move(-right, -down)  # measured in the old grid
    to_old = my_area.y, my_area.x

    # Find my edits, by comparing with a base of my size, and where each goes in their grid.
    base = base.resized(my_area)
    painted = np.argwhere(base.grid() != my_grid)
    old_places = {items.centre(item) for item in base.items().values()}
    placed = [item for item in mine.items().values() if items.centre(item) not in old_places]
    edited = np.vstack([painted, *map(_cell_of, placed)])
    rows, columns, unclear = alignment = align(old_grid, theirs.grid, edited + to_old)
    is_deleted = alignment.is_deleted(painted + to_old)
    if (my_grid[tuple(painted[is_deleted].T)] != EMPTY.code).any():
        raise LevelError(theirs.source, "it has lost rows or columns that you changed")
    painted = painted[~is_deleted]

    # Resize theirs as I resized mine.
    they_changed = theirs.grid != EMPTY.code  # right for the lines that they added
    shared = np.ix_(rows.new, columns.new)
    they_changed[shared] = theirs.grid[shared] != old_grid[np.ix_(rows.old, columns.old)]
    they_moved_spawn = SPAWN in theirs.grid[they_changed]
    left, right = _span(columns, my_area.left, my_area.right, theirs.area.width)
    top, bottom = _span(rows, my_area.top, my_area.bottom, theirs.area.height)
    area = Rect(left, top, right - left, bottom - top)
    they_changed[slices(area.clip(theirs.area))] = False
    conflicts = ["cells that you cut off"] if they_changed.any() else []
    theirs.restore(theirs.version.resized(area))

    def in_theirs(cells: Integers) -> Integers:
        return alignment.moved(cells + to_old) - (top, left)

    def carried(item: LevelItem) -> LevelItem:
        [(down, right)] = (in_theirs(_cell_of(item)) - _cell_of(item)).tolist()
        return items.moved(item, right, down)

    # Make my edits again, and note where they overwrite theirs.
    cells = in_theirs(painted)
    was, wanted = base.grid()[tuple(painted.T)], my_grid[tuple(painted.T)]
    found = theirs.grid[tuple(cells.T)]
    conflicts += _named(cells[(found != was) & (found != wanted)])
    if they_moved_spawn and (found[wanted == SPAWN] != SPAWN).any():
        conflicts.append("the spawn")
    theirs.paint(cells, wanted)
    conflicts += _merge_settings(base.settings, mine.settings, theirs, carried)
    theirs.check_fit(theirs.version)  # only now, since I may have deleted the items that I cut off
    return MergeReport(conflicts, _named(in_theirs(edited[unclear])))


def pair_entries(old: LevelSettings, new: LevelSettings) -> Iterator[tuple[EntryId, EntryId]]:
    """Work out which entry became which: first those that are equal, then those most alike."""
    unclaimed: dict[LevelEntry, list[EntryId]] = {}
    for entry_id in sorted(new, reverse=True):
        unclaimed.setdefault(new[entry_id], []).append(entry_id)
    changed = []
    for entry_id in sorted(old):
        if unclaimed.get(old[entry_id]):
            yield entry_id, unclaimed[old[entry_id]].pop()
        else:
            changed.append(entry_id)
    rest = sorted(entry_id for ids in unclaimed.values() for entry_id in ids)
    for table in {entry_id.table for entry_id in changed}:
        olds, news = ([each for each in ids if each.table == table] for ids in (changed, rest))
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


def _span(lines: Lines, start: int, end: int, count: int) -> tuple[int, int]:
    """Turn my range of old lines into a range of their `count` lines.

    At an edge that I did not crop, any lines that they added are kept.
    """
    first, last = lines.moved(np.array([start, end])).tolist()
    if start <= 0:
        first = min(first, 0)
    if end >= len(lines.kept):
        last = max(last, count)
    return first, max(last, first + 1)


def _merge_settings(
    base: LevelSettings,
    mine: LevelSettings,
    theirs: Draft,
    carried: Callable[[LevelItem], LevelItem],
) -> list[str]:
    """Merge value by value, and return the conflicts. `carried` moves an item to their grid."""

    def moved(entry: LevelEntry) -> LevelEntry:
        return carried(entry) if isinstance(entry, LevelItem) else entry

    my_ids, their_ids = dict(pair_entries(base, mine)), dict(pair_entries(base, theirs.settings))
    their_entries = set(theirs.settings.values())
    conflicts, updates = [], dict[EntryId, LevelEntry | None]()
    for added in sorted(mine.keys() - my_ids.values()):
        if isinstance(item := moved(mine[added]), LevelItem) and item not in their_entries:
            updates[new_id(item)] = item
    for entry_id, old in base.items():
        my = mine[my_ids[entry_id]] if entry_id in my_ids else None
        their = theirs.settings[their_ids[entry_id]] if entry_id in their_ids else None
        if my == old:
            continue
        if my and their:
            my_changes = {name: vars(moved(my))[name] for name in _differences(old, my)}
            updates[their_ids[entry_id]] = merged = replace(their, **my_changes)
            their_changes = _differences(their, old) & _differences(their, moved(old))
            for name in sorted(their_changes & _differences(their, merged)):
                conflicts.append(f"{entry_id.table}'s {name}" if entry_id.table else name)
        elif isinstance(my, LevelItem):
            conflicts.append(f"a {entry_id.table} that the file deleted")
            updates[new_id(my)] = carried(my)
        elif their:
            if their not in (old, moved(old)):
                conflicts.append(f"a {entry_id.table} that you deleted")
            updates[their_ids[entry_id]] = None
    theirs.update(updates)
    return conflicts


def _differences(one: LevelEntry, other: LevelEntry) -> set[str]:
    return {name for name, value in vars(one).items() if value != vars(other)[name]}


def _cell_of(item: LevelItem) -> Integers:
    """The cell under an item's centre, as an array of one (row, column)."""
    return np.floor([items.centre(item)[::-1]]).astype(np.intp)


def _named(cells: Integers) -> list[str]:
    """Name cells by x and y, as the status line does."""
    return [f"cell {column}, {row}" for row, column in cells.tolist()]


def _listed(names: list[str]) -> str:
    more = len(names) - MOST_NAMED
    return "; ".join(names[:MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
