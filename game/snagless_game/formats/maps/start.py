"""Which mark in a map is the player's start, and which of a file's levels comes first."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from snagless_game.artwork import Pair
from snagless_game.formats.maps.classification import ClassifiedLayer, sort_of
from snagless_game.formats.maps.names import (
    FIRST_WORDS,
    IGNORE,
    SPAWN_WORDS,
    UNDECIDED,
    UNKNOWN,
    Clue,
    is_on,
    spawn_rank,
    words,
)
from snagless_game.formats.maps.raw_map import UNNAMED, Item

TOLD = -1  # ranks; those of SPAWN_WORDS lie between this and the next
LOOSELY_NAMED, CHECKPOINT, LONE = range(len(SPAWN_WORDS), len(SPAWN_WORDS) + 3)
MAX_LONE = 6  # in one layer; more tiles than this that are used once are scenery
NOT_FOR_PLAY = {"menu", "title", "screen", "credits", "splash", "template", "test", "debug", "ui"}
FOR_STARTING = {"start", "starting", "first", "entrance"}
LOOSE_WORDS = {"player", "hero", "start", "starting", "entrance", "entry"}  # as in "StartFlag"


class Mark(NamedTuple):
    """Something that may show where the player starts. A lower rank is likelier."""

    rank: int
    doubt: int  # among those of one rank
    centre: Pair  # in the map's pixels
    height: float
    description: str

    @property
    def is_spawn(self) -> bool:
        return self.rank < LOOSELY_NAMED


def marks(layers: Sequence[ClassifiedLayer]) -> list[Mark]:
    """The marked spawns, likeliest first; or else whatever else the player may start at."""
    found = [mark for layer in layers for mark in _marks(layer)]
    found.sort(key=lambda mark: (mark.rank, mark.doubt))  # of equals, games take the first
    return [mark for mark in found if mark.is_spawn] or found


def lone_tiles(layers: Sequence[ClassifiedLayer]) -> Iterator[Mark]:
    """Tiles that are used once, and stand free. In a map with no objects, one may be the player."""
    for source in layers:
        grid, whole = source.layer.grid, source.verdict
        if grid is None or whole.meaning not in UNDECIDED - {Clue.PROP}:
            continue
        once = [i for i, *more in source.sorts().values() if not more and source.counts[i] == 1]
        once = [index for index in once if source.items[index].meaning == UNKNOWN]
        if not 0 < len(once) <= MAX_LONE:
            continue
        for row, column in np.argwhere(source.cells_of(once)).tolist():
            around = grid[max(row - 1, 0) : row + 1, max(column - 1, 0) : column + 2]
            if grid[row, column] and np.count_nonzero(around) == 1:
                yield _mark(source, int(grid[row, column]), LONE)


def level_rank(level_id: str) -> int:
    """Lower for a level whose name says that play starts there; higher for a menu or a test."""
    said = set(words(name := level_id.rpartition("/")[2]))
    is_first = said & FOR_STARTING or re.fullmatch(r"(?i)level_?0+", name)
    return 2 if said & NOT_FOR_PLAY else 0 if is_first else 1


def _marks(source: ClassifiedLayer) -> Iterator[Mark]:
    for indices in source.sorts().values():
        for index in indices:
            if (rank := _rank(source, index, is_alone=source.count(indices) == 1)) is not None:
                yield _mark(source, index, rank)


def _mark(source: ClassifiedLayer, index: int, rank: int) -> Mark:
    layer, item = source.layer, source.layer.items[index]
    (x, y), height = item.centre, item.size[1]
    name = f"'{item.names[0]}'" if item.names else "the mark"
    if layer.grid is not None:
        row, column = divmod(int(source.cells_of([index]).argmax()), layer.grid.shape[1])
        x, y, height = (column + 0.5) * layer.cell[0], (row + 0.5) * layer.cell[1], layer.cell[1]
    centre = layer.offset[0] + x, layer.offset[1] + y
    return Mark(rank, _doubt(item), centre, height, f"{name} in layer '{layer.name}'")


def _rank(source: ClassifiedLayer, index: int, is_alone: bool) -> int | None:
    layer, whole, own = source.layer, source.verdict, source.items[index]
    item, sort = layer.items[index], sort_of(layer, layer.items[index])
    deciding = own if own.told or not whole.told else whole
    if deciding.told and deciding.meaning != "ground":
        return TOLD if deciding.meaning == "spawn" else None
    is_left_out = whole.meaning == IGNORE and source.is_grid
    if own.meaning == "spawn" and not is_left_out:
        names = (*item.names, sort, *(key for key, on in item.properties.items() if is_on(on)))
    elif whole.meaning == "spawn" and own.meaning in UNDECIDED:
        if sort != UNNAMED and not source.is_grid and len(layer.items) > 1:
            return _guessed_rank(source, index, is_alone)
        names = (*layer.names, *layer.groups)
    else:
        return None if deciding.told else _guessed_rank(source, index, is_alone)
    ranks = [rank for name in names if (rank := spawn_rank(name)) is not None]
    return min(ranks, default=len(SPAWN_WORDS) - 1)


def _guessed_rank(source: ClassifiedLayer, index: int, is_alone: bool) -> int | None:
    """For what is not called a spawn. A lone object is no guide: it is as often the exit."""
    layer, whole, own = source.layer, source.verdict.meaning, source.items[index].meaning
    item = layer.items[index]
    if source.is_grid:
        return None
    said = {word for name in item.names or layer.names for word in words(name)}
    said |= {"player" for word in said if "player" in word}
    if whole not in (UNKNOWN, Clue.PROP, "checkpoint", "spawn"):
        return None
    if own in (UNKNOWN, Clue.PROP) and is_alone and said & LOOSE_WORDS:
        return LOOSELY_NAMED
    return CHECKPOINT if "checkpoint" in (own, whole) else None


def _doubt(item: Item) -> int:
    """`Initial_Spawn` is likelier than `Spawn`, and that than `Spawn_Zone` or `Spawn2`."""
    tags = [key for key, value in item.properties.items() if value is True or value == "true"]
    said = {word for name in (*item.names, *tags) for word in words(name)}
    is_later = any(name[-1:] in "23456789" for name in item.names)
    is_first = bool(said & {*FIRST_WORDS, "start", "starting", "active"})
    return bool(said & {"zone", "area"}) + is_later - is_first
