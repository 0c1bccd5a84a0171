"""Which mark in a map is the player's start, and which of a file's levels comes first."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from snagless_game.artwork import Pair
from snagless_game.formats.maps.classification import ClassifiedLayer, Verdict, sort_of
from snagless_game.formats.maps.names import (
    FIRST_WORDS,
    IGNORE,
    SPAWN_WORDS,
    UNDECIDED,
    UNKNOWN,
    Clue,
    is_on,
    spawn_rank,
    type_of,
    words,
)
from snagless_game.formats.maps.raw_map import UNNAMED, Item
from snagless_game.formats.maps.survey import MAX_MARKER_SIZE, Survey, size_of
from snagless_game.formats.masks import Mask

TOLD = -1  # ranks; those of SPAWN_WORDS lie between this and the next
LOOSELY_NAMED, CHECKPOINT, ONE_OF_A_KIND, NAMELESS = range(len(SPAWN_WORDS), len(SPAWN_WORDS) + 4)
MAX_LONE_TILES = 16  # that are looked at in one layer
NOT_FOR_PLAY = {"menu", "title", "screen", "credits", "splash", "template", "test", "debug", "ui"}
FOR_STARTING = {"start", "starting", "first", "entrance"}
LOOSE_WORDS = {"player", "hero", "start", "starting", "entrance", "entry"}  # as in "StartFlag"


class Mark(NamedTuple):
    """Something that may show where the player starts. The least is the likeliest."""

    rank: int
    doubt: int  # among those of one rank
    centre: Pair  # in the map's pixels; so of equals, the leftmost is the likeliest
    height: float
    description: str
    item: tuple[int, int] = (0, 0)  # the indices of its layer, and of itself in that

    @property
    def is_spawn(self) -> bool:
        return self.rank < LOOSELY_NAMED


def marks(layers: Sequence[ClassifiedLayer]) -> list[Mark]:
    """The marked spawns, likeliest first; or else whatever else the player may start at."""
    found = sorted(mark for number, layer in enumerate(layers) for mark in _marks(layer, number))
    return [mark for mark in found if mark.is_spawn] or found


def plausible(guesses: Sequence[Mark], survey: Survey, solid: Mask) -> list[Mark]:
    """Those that lie as a start does: in the open, over a floor.

    One with no name must also be close to that floor, and in the left third of the map.
    """
    markers = [survey.marker(mark.centre, mark.height) for mark in guesses]
    nameless = [each for each, mark in zip(markers, guesses, strict=True) if mark.rank == NAMELESS]
    solid = solid.copy()
    solid[survey.cells_under(nameless)] = False  # it may be painted in the solid layer
    _, stands, lands = survey.footing(solid, markers)
    return [
        mark
        for n, mark in enumerate(guesses)
        if mark.rank < ONE_OF_A_KIND
        or (lands[n] if mark.rank < NAMELESS else stands[n] and 3 * markers[n].x < survey.shape[1])
    ]


def claim_nameless(found: Sequence[Mark], layers: Sequence[ClassifiedLayer]) -> None:
    """A mark with no name that holds the start is a spawn, unless its layer is named as ground."""
    if found and found[0].rank == NAMELESS:
        number, index = found[0].item
        if layers[number].verdict.meaning in (UNKNOWN, Clue.FOREGROUND):
            layers[number].items[index] = Verdict("spawn", "as it stands alone on a floor")


def doubts(found: Sequence[Mark]) -> Iterator[str]:
    if len(found) > 1 and found[0].rank == found[1].rank == ONE_OF_A_KIND:
        yield f"the start may be {found[0].description}, or {found[1].description}"


def level_rank(level_id: str) -> int:
    """Lower for a level whose name says that play starts there; higher for a menu or a test."""
    said = set(words(level_id.rpartition("/")[2]))
    return 2 if said & NOT_FOR_PLAY else 0 if said & FOR_STARTING else 1


def _marks(source: ClassifiedLayer, number: int) -> Iterator[Mark]:
    layer, lone_tiles = source.layer, 0
    for indices in source.sorts().values():
        for index in indices:
            item = layer.items[index]
            if (rank := _rank(source, index, is_alone=source.count(indices) == 1)) is None:
                continue
            (x, y), height = item.centre, size_of(item)[1]
            name = f"'{item.names[0]}'" if item.names else "the mark"
            if layer.grid is not None:
                if rank == NAMELESS and (lone_tiles := lone_tiles + 1) > MAX_LONE_TILES:
                    continue
                row, column = divmod(int(source.cells_of([index]).argmax()), layer.grid.shape[1])
                around = layer.grid[max(row - 1, 0) : row + 1, max(column - 1, 0) : column + 2]
                if rank == NAMELESS and np.count_nonzero(around) > 1:
                    continue  # a corner of the ground, or a part of a larger picture
                x, y = (column + 0.5) * layer.cell[0], (row + 0.5) * layer.cell[1]
                height = layer.cell[1]
            centre, where = (layer.offset[0] + x, layer.offset[1] + y), f"in layer '{layer.name}'"
            yield Mark(rank, _doubt(item), centre, height, f"{name} {where}", (number, index))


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
    """For what is not called a spawn: a hero often goes by its own name, or by a tile's number."""
    layer, whole, own = source.layer, source.verdict.meaning, source.items[index].meaning
    item = layer.items[index]
    if source.is_grid:
        is_open = whole in UNDECIDED - {Clue.PROP} and own == UNKNOWN and not item.outlines
        return NAMELESS if is_alone and is_open else None
    said = {word for name in item.names or layer.names for word in words(name)}
    if whole not in (UNKNOWN, Clue.PROP, "checkpoint", "spawn"):
        return None
    if own in (UNKNOWN, Clue.PROP) and is_alone and said & LOOSE_WORDS:
        return LOOSELY_NAMED
    if "checkpoint" in (own, whole):
        return CHECKPOINT
    if own != UNKNOWN or not is_alone or max(size_of(item)) > MAX_MARKER_SIZE * max(layer.cell):
        return None
    return ONE_OF_A_KIND if item.names or type_of(item.properties) else NAMELESS


def _doubt(item: Item) -> int:
    """`Initial_Spawn` is likelier than `Spawn`, and that than `Spawn_Zone` or `Spawn2`."""
    tags = [key for key, value in item.properties.items() if value is True or value == "true"]
    said = {word for name in (*item.names, *tags) for word in words(name)}
    is_later = any(name[-1:] in "23456789" for name in item.names)
    is_first = bool(said & {*FIRST_WORDS, "start", "starting", "active"})
    return bool(said & {"zone", "area"}) + is_later - is_first
