"""Which candidate is a map's main solid. A name proposes, and the geometry decides.

Each candidate starts with the points of its name's Claim, and wins or loses more by where it lies.
The one with the most is the main solid.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from snagless_game.formats.maps.candidates import Candidate, Claim, Key, candidates
from snagless_game.formats.maps.classification import ClassifiedLayer, Verdict
from snagless_game.formats.maps.names import Clue
from snagless_game.formats.maps.survey import Survey
from snagless_game.formats.masks import MOSTLY, SLIGHT, Mask, floors, share, walkable

MAX_SURVEYED = 24  # grids, and as many with the best claims; the rest go by their names alone
FULL = 0.95  # a painted layer that covers this share of its cells has its sky painted in

# Points, to go with those of a Claim.
LOGICAL_GRID = 4  # an IntGrid is made to carry meaning
HIDDEN = -3  # a hidden layer of tiles is a draft, unless it is named for collisions
START = 3  # if the start lands on it; as many off if it falls for ever or is buried
THINGS = 3  # if all the coins, enemies and so on stand on it; as many off if all are buried
FLOOR = 3  # for the candidate with the most floor
BEHIND = -2  # if another layer is painted over all of it
FILLS_MAP = -5  # what is left of a backdrop without its sky can look like anything
OUTCLASSED = -8  # for too little floor, or for being the art of an invisible layer


@dataclass(eq=False)
class Entrant:
    """A candidate, surveyed."""

    candidate: Candidate
    mask: Mask
    tops: Mask  # its floors
    floor: int  # how much of them there is
    sky: int = 0  # the item that was taken out of it, as being open space
    art_of: "Entrant | None" = None

    @property
    def claim(self) -> Claim:
        return self.candidate.claim

    @cached_property
    def fills_map(self) -> bool:
        """Whether it is tiles that are painted all over, sky and all."""
        if not self.candidate.source.is_painted:
            return False
        return bool(self.sky or np.count_nonzero(self.mask) >= FULL * self.mask.size)

    @property
    def is_hidden(self) -> bool:
        source = self.candidate.source
        return source.is_painted and not source.layer.visible and self.claim < Claim.COLLISION


class Evidence(NamedTuple):
    points: int
    reason: str = ""


class Main(NamedTuple):
    """What each room of a project needs to know of the main solid."""

    layer: str
    key: Key
    claim: Claim
    is_grid: bool
    is_for_collisions: bool  # its author keeps collisions apart from the art
    sky: str  # the label of the item in it that is open space
    has_start: bool  # in the room that it was chosen from
    agreed: tuple[tuple[Key, Evidence], ...] = ()  # the calls made there on the other candidates


class Contest:
    """The candidates of one room."""

    def __init__(self, layers: Sequence[ClassifiedLayer], survey: Survey) -> None:
        self.survey, self._nowhere = survey, np.zeros(survey.shape, bool)
        found = [candidate for layer in layers for candidate in candidates(layer)]
        best = sorted(found, key=lambda candidate: (-candidate.claim, -len(candidate.indices)))
        chosen = {*best[:MAX_SURVEYED], *[c for c in best if c.source.is_grid][:MAX_SURVEYED]}
        self.entrants = [self._enter(candidate, candidate in chosen) for candidate in found]
        surveyed = [entrant for entrant in self.entrants if entrant.mask is not self._nowhere]
        self._painted = [entrant for entrant in surveyed if _is_art(entrant)]
        self._art = self._nowhere.copy()
        for entrant in self._painted:
            self._art |= entrant.mask
        for entrant in surveyed:
            self._find_art(entrant)
        is_named = any(e.claim > Claim.NAMELESS and not e.sky for e in surveyed)
        rivals = [e for e in surveyed if not ((e.sky and is_named) or e.art_of or e.is_hidden)]
        self._most_floor = max((e.floor for e in rivals), default=0)
        self._enough_floor = SLIGHT * max(
            (e.floor for e in rivals if e.claim > Claim.UNKNOWN_OBJECT), default=0
        )
        self.points = {entrant: self._points(entrant) for entrant in surveyed}

    def is_drawn_over(self, entrant: Entrant) -> bool:
        return share(entrant.mask, self._art) >= MOSTLY

    def traces_art(self, entrant: Entrant) -> bool:
        """Whether its floors are those of a painted layer."""
        return any(share(entrant.tops, art.tops) >= MOSTLY for art in self._painted)

    def _contenders(self) -> list[Entrant]:
        """Once the user has named a solid of some size, no nameless one is guessed beside it."""
        told = [entrant for entrant in self.points if entrant.candidate.verdict.told]
        others = [entrant for entrant in self.points if entrant not in told]
        if not any(entrant.floor >= self._enough_floor for entrant in told):
            return others or told
        grids = [e for e in self.points if e.candidate.is_logical_grid and e.claim > Claim.PROP]
        named = [e for e in others if e.claim >= Claim.LEDGE or [e] == grids]
        plain = [e for e in named if not (e.is_hidden or e.fills_map)]
        return [e for e in plain if not e.candidate.source.verdict.told] or told

    @cached_property
    def winner(self) -> Main | None:
        if not self.points:
            return None
        entrant = max(reversed(self._contenders()), key=self.points.__getitem__)
        candidate, layer = entrant.candidate, entrant.candidate.source.layer
        has_art = any(art.art_of is entrant for art in self._painted)
        apart = has_art or candidate.claim == Claim.COLLISION or candidate.is_logical_grid
        sky = layer.items[entrant.sky].label if entrant.sky else ""
        is_grid, has_start = layer.grid is not None, bool(self.survey.start)
        return Main(layer.name, candidate.key, candidate.claim, is_grid, apart, sky, has_start)

    def _enter(self, candidate: Candidate, is_surveyed: bool) -> Entrant:
        if not is_surveyed:
            return Entrant(candidate, self._nowhere, self._nowhere, 0)
        if sky := self._sky(candidate):
            rest = replace(candidate, indices=[i for i in candidate.indices if i != sky])
            if (cleared := self._surveyed(rest, sky)).floor:
                return cleared
        return self._surveyed(candidate, 0)

    def _surveyed(self, candidate: Candidate, sky: int) -> Entrant:
        mask = self.survey.mask(candidate)
        return Entrant(candidate, mask, tops := floors(mask), walkable(tops), sky)

    def _sky(self, candidate: Candidate) -> int:
        """In a grid that fills the map: a common item with the start in it, or the commonest."""
        source, survey, grid = candidate.source, self.survey, candidate.source.layer.grid
        if grid is None or candidate.verdict.told or candidate.claim <= Claim.SCENERY:
            return 0
        is_full = source.count(candidate.indices) >= grid.size * (FULL if source.is_painted else 1)
        is_full &= len(candidate.indices) > 1 or (
            source.is_painted and candidate.claim < Claim.MARKED
        )
        if not is_full:
            return 0
        rows, columns = survey.cells_under(survey.start)
        # The start may be a little way into its floor, so the cell above it is the surer one.
        held = survey.resampled(source, grid)[(rows - 1).clip(0), columns].tolist()
        sky: int = max(candidate.indices, key=source.counts.__getitem__)
        if held and source.counts[held[0]] >= SLIGHT * source.counts[sky]:  # else: a door, say
            sky = held[0]
        is_marked = source.items[sky].meaning in (Clue.COLLISION, Clue.TERRAIN)
        return sky if sky in candidate.indices and not is_marked else 0

    def _find_art(self, unseen: Entrant) -> None:
        """Shapes or a grid that follow a painted layer's floors are its collisions, by any name."""
        candidate = unseen.candidate
        if not (candidate.is_logical_grid or candidate.is_bare) or unseen.claim < Claim.PROP:
            return
        for art in self._painted if self.is_drawn_over(unseen) else ():
            if art.claim == Claim.COLLISION or share(art.tops, unseen.mask) < MOSTLY:
                continue
            if unseen.claim < Claim.LEDGE and art.floor >= SLIGHT * unseen.floor:
                candidate.claim = Claim.TERRAIN
                candidate.verdict = Verdict(Clue.TERRAIN, f"as {art.candidate} is drawn over it")
            if unseen.claim >= Claim.LEDGE:
                art.art_of = art.art_of or unseen

    def _points(self, entrant: Entrant) -> float:
        candidate, survey = entrant.candidate, self.survey
        points: float = candidate.claim
        if candidate.is_logical_grid and candidate.claim > Claim.PROP:
            points = max(points, Claim.MATERIAL - 1) + LOGICAL_GRID
        if entrant.is_hidden:
            points += HIDDEN

        if survey.start:
            points += START if survey.footing(entrant.mask, survey.start).lands.any() else -START
        buried, stands, lands = map(np.count_nonzero, survey.footing(entrant.mask, survey.things))
        points += THINGS * float((stands + lands) / 2 - buried) / (len(survey.things) + 2)

        points += FLOOR * min(entrant.floor / max(self._most_floor, 1), 1)
        if entrant.art_of or entrant.floor < self._enough_floor or not entrant.mask.any():
            points += OUTCLASSED
        if entrant.fills_map:
            points += FILLS_MAP
        elif entrant in self._painted:
            later = self._painted[self._painted.index(entrant) + 1 :]
            points += BEHIND * max((share(entrant.mask, e.mask) for e in later), default=0)
        return points


def _is_art(entrant: Entrant) -> bool:
    """Whether it is tiles that are seen, and that leave some of the map open."""
    source = entrant.candidate.source
    return source.is_painted and source.layer.visible and not entrant.fills_map
