"""Which mark in a map is the player's start, and which of a file's levels comes first."""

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
from snagless_game.formats.maps.survey import MAX_MARKER_SIZE, size_of

TOLD = -1  # ranks; those of SPAWN_WORDS lie between this and the next
LOOSELY_NAMED, CHECKPOINT, ONE_OF_A_KIND = range(len(SPAWN_WORDS), len(SPAWN_WORDS) + 3)
NOT_FOR_PLAY = {"menu", "title", "screen", "credits", "splash", "template", "test", "debug", "ui"}
FOR_STARTING = {"start", "starting", "first", "entrance"}


class Mark(NamedTuple):
    """Something that may show where the player starts. The least is the likeliest."""

    rank: int
    doubt: int  # among those of one rank
    centre: Pair  # in the map's pixels; so of equals, the leftmost is the likeliest
    height: float
    description: str

    @property
    def is_spawn(self) -> bool:
        return self.rank < LOOSELY_NAMED


def marks(layers: Sequence[ClassifiedLayer]) -> list[Mark]:
    """The marked spawns, likeliest first; or else whatever else the player may start at."""
    found = sorted(mark for layer in layers for mark in _marks(layer))
    return [mark for mark in found if mark.is_spawn] or found[:1]


def level_rank(level_id: str) -> int:
    """Lower for a level whose name says that play starts there; higher for a menu or a test."""
    said = set(words(level_id.rpartition("/")[2]))
    return 2 if said & NOT_FOR_PLAY else 0 if said & FOR_STARTING else 1


def _marks(source: ClassifiedLayer) -> Iterator[Mark]:
    layer = source.layer
    for indices in source.sorts().values():
        for index in indices:
            item = layer.items[index]
            if (rank := _rank(source, index, is_alone=len(indices) == 1)) is None:
                continue
            (x, y), height = item.centre, size_of(item)[1]
            if layer.grid is not None:
                row, column = np.argwhere(source.cells_of([index]))[0].tolist()
                x, y = (column + 0.5) * layer.cell[0], (row + 0.5) * layer.cell[1]
                height = layer.cell[1]
            name = f"'{item.names[0]}'" if item.names else "the mark"
            centre = layer.offset[0] + x, layer.offset[1] + y
            yield Mark(rank, _doubt(item), centre, height, f"{name} in layer '{layer.name}'")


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
            return ONE_OF_A_KIND if is_alone and own.meaning == UNKNOWN else None
        names = (*layer.names, *layer.groups)
    elif source.is_grid or whole.meaning not in (UNKNOWN, Clue.PROP, "checkpoint"):
        return None
    elif "checkpoint" in (own.meaning, whole.meaning):
        return CHECKPOINT
    elif own.meaning != UNKNOWN or not is_alone or sort == UNNAMED:
        return None
    elif {"player", "hero"} & {word for name in item.names for word in words(name)}:
        return LOOSELY_NAMED
    else:
        is_small = max(size_of(item)) <= MAX_MARKER_SIZE * max(layer.cell)
        return ONE_OF_A_KIND if is_small else None
    ranks = [rank for name in names if (rank := spawn_rank(name)) is not None]
    return min(ranks, default=len(SPAWN_WORDS) - 1)


def _doubt(item: Item) -> int:
    """`Initial_Spawn` is likelier than `Spawn`, and that than `Spawn_Zone` or `Spawn2`."""
    tags = [key for key, value in item.properties.items() if value is True or value == "true"]
    said = {word for name in (*item.names, *tags) for word in words(name)}
    is_later = any(name[-1:] in "23456789" for name in item.names)
    is_first = bool(said & {*FIRST_WORDS, "start", "starting", "active"})
    return bool(said & {"zone", "area"}) + is_later - is_first
