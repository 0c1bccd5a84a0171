"""The tiles and values in a solid grid that are open all the same: spikes, coins, ladders."""

from itertools import compress

import numpy as np

from snagless_game.formats.maps.candidates import Claim
from snagless_game.formats.maps.classification import Verdict
from snagless_game.formats.maps.contest import Entrant
from snagless_game.formats.maps.names import IGNORE, UNKNOWN, Clue
from snagless_game.formats.maps.survey import Survey
from snagless_game.formats.masks import (
    FEWEST,
    MOSTLY,
    NEARLY_ALL,
    NOTABLE,
    SLIGHT,
    Mask,
    neighbour,
    share,
)

MAX_SORTS_SURVEYED = 16  # in one grid
BLANK = Verdict(IGNORE, "as games leave the first tile of an Ogmo tileset blank")
HOLDS_THINGS = Verdict(IGNORE, "as things would be inside it")
ANIMATED = Verdict(IGNORE, "as it is animated, as water, fire and coins are")
UNNAMED = Verdict(IGNORE, "as it has no name, and another value is named for collisions")
HOLDS_START = Verdict(IGNORE, "as the start would be inside it")


def open_tiles(grid: Entrant, survey: Survey) -> tuple[dict[int, Verdict], list[str]]:
    """Verdicts on its nameless items that do not lie as ground does; and any doubts."""
    source, chosen = grid.candidate.source, set(grid.candidate.indices)
    sorts = {sort: own for sort, each in source.sorts().items() if (own := [*chosen & {*each}])}
    buried = survey.footing(grid.mask, survey.things).buried
    is_telling = buried.sum() >= max(2, len(buried) / 5)
    is_telling &= not source.is_painted or grid.claim < Claim.MATERIAL  # else: a coin in a block
    inside = survey.cells_under([*compress(survey.things, buried & is_telling)])
    holds_start = survey.footing(grid.mask, survey.start).buried.any()

    named = (item for _, item, _ in source.holding([Clue.COLLISION]) if not item.properties)
    has_solid_value = source.layer.logical and any(named)

    noun = "tile" if source.is_painted else "value"
    verdicts, doubts = dict[int, Verdict](), list[str]()
    by_count = sorted(sorts.items(), key=lambda each: -source.count(each[1]))
    for place, (sort, indices) in enumerate(by_count[:MAX_SORTS_SURVEYED]):
        item = source.layer.items[indices[0]]
        is_blank = place and item.is_often_blank
        moves = item.picture and item.picture.frames and not item.outlines
        is_suspect = is_blank or moves or is_telling or holds_start or not source.is_painted
        if not is_suspect or source.items[indices[0]].meaning != UNKNOWN:
            continue  # before its mask is made, which is slow in a large map
        cells, verdict = survey.cells_of(source, indices), None
        if is_blank and share(cells, ~neighbour(grid.mask, down=-1)) < NEARLY_ALL:  # not a corner
            verdicts |= dict.fromkeys(indices, BLANK)
            continue
        if holds_start and survey.footing(grid.mask & ~cells, survey.start).lands.any():
            verdict = HOLDS_START
        elif has_solid_value and not item.names:
            verdict = UNNAMED
        elif place and moves and grid.claim < Claim.MARKED:
            verdict = ANIMATED
        elif place and source.count(indices) >= FEWEST:
            verdict = None if source.is_painted else _by_its_shape(cells, grid)
            verdict = verdict or (HOLDS_THINGS if cells[inside].any() else None)
        if verdict:
            verdicts |= dict.fromkeys(indices, verdict)
            doubts.append(f"the {noun} {sort} was {verdict}")
        elif place and not source.is_painted and share(grid.mask, cells) >= NOTABLE:
            doubts.append(f"the value {sort} was taken as solid, but nothing says so")
    return verdicts, doubts


def _by_its_shape(cells: Mask, grid: Entrant) -> Verdict | None:
    """What one value of a grid looks like, if not like more of the ground."""
    left, right = (neighbour(grid.mask, right=step) for step in (-1, 1))
    in_column = neighbour(cells, down=1) | neighbour(cells, down=-1)
    if share(cells, in_column & ~(left & right)) == 1 and share(cells, left | right) <= SLIGHT:
        return Verdict("ladder", "as it stands in thin columns")
    if share(cells, ~(left | right) & (grid.tops | ~neighbour(grid.mask, down=1))) >= NEARLY_ALL:
        return Verdict(IGNORE, "as it is dotted about, as coins or lights are")
    rest = grid.mask & ~cells
    lies_on_floor = share(cells, grid.tops & neighbour(rest, down=1)) >= NEARLY_ALL
    walled = np.count_nonzero(cells & (neighbour(rest, right=1) | neighbour(rest, right=-1)))
    is_raised = np.count_nonzero(cells & ~(left & right)) > walled
    if lies_on_floor and is_raised and share(grid.tops, cells) < MOSTLY:
        return Verdict(IGNORE, "as it lies on the floor, as spikes or plants do")
    return None
