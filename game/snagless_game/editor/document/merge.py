"""A three-way merge: my unsaved edits are made again on the text that someone else has saved."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from pygame import Rect

from snagless_game.alignment import Lines, align
from snagless_game.editor.document import items
from snagless_game.editor.document.draft import SPAWN, Draft, Shift, slices
from snagless_game.formats.text.settings_writer import Entry, EntryId, LevelItem, Settings
from snagless_game.level import LevelError
from snagless_game.tiles import EMPTY, Integers

NEIGHBOURS = 16  # how many tables away, in the file, the changed version of a table is looked for


class Doubts(NamedTuple):
    """What the user should look at after a merge, in words."""

    conflicts: list[str]  # what both of us changed; mine was taken
    guesses: list[str]  # edits of mine that could as well belong somewhere else


def merge(base: Draft, mine: Draft, shift: Shift, theirs: Draft) -> Doubts:
    """Change `theirs` as `base` was changed into `mine`, where the base's corner is at `shift`.

    Raises a LevelError if something that I painted has nowhere to go.
    """
    old_grid, my_area = base.grid.copy(), mine.area.move(-shift[0], -shift[1])
    base.resize(my_area)
    to_old = my_area.y, my_area.x
    painted = np.argwhere(base.grid != mine.grid)
    old_places = {items.centre(item) for item in base.items().values()}
    placed = [item for item in mine.items().values() if items.centre(item) not in old_places]
    edited = np.vstack([painted, *map(_cell_of, placed)])
    rows, columns, unclear = alignment = align(old_grid, theirs.grid, edited + to_old)

    is_deleted = alignment.is_deleted(painted + to_old)
    if (mine.grid[tuple(painted[is_deleted].T)] != EMPTY.code).any():
        raise LevelError(theirs.source, "it has lost rows or columns that you changed")
    painted = painted[~is_deleted]

    they_changed = theirs.grid != EMPTY.code  # this stands in the lines that they added
    shared = np.ix_(rows.new, columns.new)
    they_changed[shared] = theirs.grid[shared] != old_grid[np.ix_(rows.old, columns.old)]
    they_moved_spawn = SPAWN in theirs.grid[they_changed]
    left, right = _span(columns, my_area.left, my_area.right, theirs.area.width)
    top, bottom = _span(rows, my_area.top, my_area.bottom, theirs.area.height)
    area = Rect(left, top, right - left, bottom - top)
    they_changed[slices(area.clip(theirs.area))] = False
    conflicts = ["cells that you cut off"] if they_changed.any() else []
    theirs.resize(area)

    def in_theirs(cells: Integers) -> Integers:
        return alignment.moved(cells + to_old) - (top, left)

    cells = in_theirs(painted)
    was, wanted = base.grid[tuple(painted.T)], mine.grid[tuple(painted.T)]
    found = theirs.grid[tuple(cells.T)]
    conflicts += _named(cells[(found != was) & (found != wanted)])
    if they_moved_spawn and (found[wanted == SPAWN] != SPAWN).any():
        conflicts.append("the spawn")
    theirs.paint(cells, wanted)

    def carried(item: LevelItem) -> LevelItem:
        [(down, right)] = (in_theirs(_cell_of(item)) - _cell_of(item)).tolist()
        return items.moved(item, right, down)

    conflicts += _merge_settings(base.settings, mine.settings, theirs, carried)
    return Doubts(conflicts, _named(in_theirs(edited[unclear])))


def _span(lines: Lines, start: int, end: int, count: int) -> tuple[int, int]:
    """The lines of theirs that my resize keeps or adds. Where I did not crop, all stay."""
    first, last = lines.moved(np.array([start, end])).tolist()
    if start <= 0:
        first = min(first, 0)
    if end >= len(lines.kept):
        last = max(last, count)
    return first, max(last, first + 1)


def _merge_settings(
    base: Settings, mine: Settings, theirs: Draft, carried: Callable[[LevelItem], LevelItem]
) -> Iterator[str]:
    """Merge value by value, and yield the conflicts. `carried` moves an item to their grid."""

    def moved(entry: Entry) -> Entry:
        return carried(entry) if isinstance(entry, LevelItem) else entry

    my_ids, their_ids = dict(_pairs(base, mine)), dict(_pairs(base, theirs.settings))
    their_entries = set(theirs.settings.values())
    for added in sorted(mine.keys() - my_ids.values()):
        if isinstance(item := moved(mine[added]), LevelItem) and item not in their_entries:
            theirs.add(item)
    for entry_id, old in base.items():
        my = mine[my_ids[entry_id]] if entry_id in my_ids else None
        their = theirs.settings[their_ids[entry_id]] if entry_id in their_ids else None
        if my == old:
            continue
        if my and their:
            changes = {name: vars(moved(my))[name] for name in _differences(old, my)}
            merged = replace(their, **changes)
            their_changes = _differences(their, old) & _differences(their, moved(old))
            for name in sorted(their_changes & _differences(their, merged)):
                yield f"{entry_id.table}'s {name}" if entry_id.table else name
            theirs.set(their_ids[entry_id], merged)
        elif isinstance(my, LevelItem):
            yield f"a {entry_id.table} that the file deleted"
            theirs.add(carried(my))
        elif their:
            if their not in (old, moved(old)):
                yield f"a {entry_id.table} that you deleted"
            theirs.set(their_ids[entry_id], None)


def _pairs(old: Settings, new: Settings) -> Iterator[tuple[EntryId, EntryId]]:
    """Which entry became which: first those that are equal, then those that are most alike."""
    unclaimed: dict[Entry, list[EntryId]] = {}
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


def _differences(one: Entry, other: Entry) -> set[str]:
    return {name for name, value in vars(one).items() if value != vars(other)[name]}


def _cell_of(item: LevelItem) -> Integers:
    """The cell under its centre, as an array of one."""
    return np.floor([items.centre(item)[::-1]]).astype(np.intp)


def _named(cells: Integers) -> list[str]:
    return [f"cell {column}, {row}" for row, column in cells.tolist()]
