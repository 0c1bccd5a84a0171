"""Which object or tile in a map is the player's start, and which of a file's levels comes first."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from snagless_game.artwork import Pair
from snagless_game.formats.maps.guessing.verdicts import JudgedLayer, sort_of
from snagless_game.formats.maps.names import (
    GROUND,
    IGNORE,
    SPAWN_WORDS,
    UNDECIDED,
    has_word,
    spawn_rank,
    tags,
)

TOLD, CHECKPOINT = -1, len(SPAWN_WORDS)  # ranks; those of SPAWN_WORDS lie between these two
NOT_FOR_PLAY = {"menu", "title", "screen", "credits", "splash", "template", "test", "debug", "ui"}
FOR_STARTING = {"start", "starting", "first", "entrance"}


class Start(NamedTuple):
    rank: int  # a lower one is likelier
    centre: Pair  # in the map's pixels
    description: str


def starts(layers: Sequence[JudgedLayer]) -> list[Start]:
    """The marked spawns, likeliest first; or, with none, the checkpoints."""
    found = [
        _start(judged, index, rank)
        for judged in layers
        for index, count in enumerate(judged.layer.counts)
        if count and (rank := _rank(judged, index)) is not None
    ]
    found.sort(key=lambda start: start.rank)  # among equals, games take the first in the file
    return [start for start in found if start.rank < CHECKPOINT] or found


def level_rank(level_id: str) -> int:
    """0 for a level whose name says that play starts there, 2 for a menu or a test, or else 1."""
    name = level_id.rpartition("/")[2]
    if has_word([name], NOT_FOR_PLAY):
        return 2
    return 0 if has_word([name], FOR_STARTING) or re.fullmatch(r"(?i)level_?0+", name) else 1


def _start(judged: JudgedLayer, index: int, rank: int) -> Start:
    layer, feature = judged.layer, judged.layer.features[index]
    x, y = layer.offset[0] + feature.centre[0], layer.offset[1] + feature.centre[1]
    if layer.is_grid:
        x, y = layer.centres(layer.cells_of([index]), most=1)[0].tolist()
    name = f"'{feature.names[0]}'" if feature.names else "the mark"
    return Start(rank, (x, y), f"{name} in layer '{layer.name}'")


def _rank(judged: JudgedLayer, index: int) -> int | None:
    """How likely a feature is to be the start, or None if it cannot be."""
    layer, whole, own = judged.layer, judged.verdict, judged.verdicts[index]
    feature = layer.features[index]
    deciding = whole if whole.told and not own.told else own
    if deciding.told and deciding.meaning != GROUND:
        return TOLD if deciding.meaning == "spawn" else None
    is_anonymous = layer.is_grid or not feature.names or len(layer.features) == 1
    if own.meaning == "spawn" and not (layer.is_grid and whole.meaning == IGNORE):
        names = (*feature.names, sort_of(layer, feature), *tags(feature.properties))
    elif whole.meaning == "spawn" and own.meaning in UNDECIDED and is_anonymous:
        names = (*layer.names, *layer.groups)
    else:
        is_checkpoint = "checkpoint" in (own.meaning, whole.meaning) and not layer.is_grid
        return CHECKPOINT if is_checkpoint else None
    ranks = [rank for name in names if (rank := spawn_rank(name)) is not None]
    return min(ranks, default=CHECKPOINT - 1)
