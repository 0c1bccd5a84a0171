"""Which candidates are solid. A name proposes, and the geometry decides.

1. Each candidate starts with the points of its name's Claim, and wins or loses more by where it
   lies (`Contest.points`).
2. The one with the most points, over a few rooms of the project, is the main solid.
3. Each of the others joins it or is left out, by the first rule that applies (`_joins`).
4. A close call becomes a doubt, which the user is asked about.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from snagless_game.formats.maps.candidates import Candidate, Claim, candidates
from snagless_game.formats.maps.classification import FLOOR_KINDS, ClassifiedLayer, Verdict
from snagless_game.formats.maps.names import GROUND, IGNORE, UNDECIDED, Clue
from snagless_game.formats.maps.raw_map import UNNAMED
from snagless_game.formats.maps.survey import Survey, floors, share, size_of, walkable
from snagless_game.formats.spawn import Mask

MAX_SURVEYED = 24  # candidates, those with the best claims; the rest go by their names alone
FULL = 0.95  # a painted layer that covers this share of its cells has its sky painted in
SLIGHT = 0.25  # of the most floor that any candidate has: with less, one is not the main solid
THIN = 0.25  # of a platform layer's cells, at least, are floors

# Points, to go with those of a Claim.
LOGICAL_GRID = 4  # an IntGrid is made to carry meaning
HIDDEN = -3  # a hidden layer of tiles is a draft, unless it is named for collisions
START_STANDS, START_LANDS, START_FALLS, START_BURIED = 3, 1.5, -3, -5
THINGS = 3  # if all the coins, enemies and so on stand on it; as many off if all are buried
FLOOR = 3  # for the candidate with the most floor
BEHIND = -2  # if it is all painted over by other layers
SKY_CLEARED = -4  # what is left of a backdrop without its sky can look like anything
OUTCLASSED = -8  # for too little floor, or for being the art of an invisible layer


@dataclass(eq=False)
class Entrant:
    """A candidate, surveyed."""

    candidate: Candidate
    mask: Mask
    tops: Mask
    floor: int
    sky: list[int]  # the items that were taken out of it, as being open space
    art_of: "Entrant | None" = None

    @property
    def claim(self) -> Claim:
        return self.candidate.claim


class Main(NamedTuple):
    """What the rooms of a project need to know of its main solid."""

    key: tuple[str, str, bool]
    claim: Claim
    is_logical_grid: bool
    sky: frozenset[str]  # labels

    @property
    def is_for_collisions(self) -> bool:
        """Whether the author keeps collisions apart from the art."""
        return self.claim == Claim.COLLISION or self.is_logical_grid


class Outcome(NamedTuple):
    verdicts: dict[ClassifiedLayer, dict[int, Verdict]]
    doubts: list[str]


class Contest:
    """The candidates of one room."""

    def __init__(self, layers: Sequence[ClassifiedLayer], survey: Survey) -> None:
        self._survey, self._nowhere = survey, np.zeros(survey.shape, bool)
        found = [candidate for layer in layers for candidate in candidates(layer)]
        best = sorted(found, key=lambda c: (not c.source.is_grid, -c.claim, -len(c.indices)))
        surveyed = {*best[:MAX_SURVEYED], *sorted(best, key=lambda c: -c.claim)[:MAX_SURVEYED]}
        self._entrants = [self._enter(candidate, candidate in surveyed) for candidate in found]
        self._surveyed = [e for e in self._entrants if e.mask is not self._nowhere]
        self._painted = [e for e in self._surveyed if _is_art(e) and not e.sky]
        self._art = np.logical_or.reduce([self._nowhere, *(e.mask for e in self._painted)])
        self._find_art()
        self.points = {entrant: self._points(entrant) for entrant in self._surveyed}

    def _enter(self, candidate: Candidate, is_surveyed: bool) -> Entrant:
        if not is_surveyed:
            return Entrant(candidate, self._nowhere, self._nowhere, 0, [])
        if sky := self._sky(candidate):
            candidate = replace(candidate, indices=sorted({*candidate.indices} - {*sky}))
        mask = self._survey.mask(candidate)
        return Entrant(candidate, mask, tops := floors(mask), walkable(tops), sky)

    def _sky(self, candidate: Candidate) -> list[int]:
        """A tile or value that stands for open space: the start is in it, or it fills the map."""
        source, survey = candidate.source, self._survey
        if source.layer.grid is None or candidate.verdict.told or candidate.claim <= Claim.SCENERY:
            return []
        is_full = source.count(candidate.indices) >= FULL * source.layer.grid.size
        is_full &= source.is_painted and candidate.claim < Claim.MARKED
        sky = max(candidate.indices, key=source.counts.__getitem__) if is_full else 0
        for row, column in zip(*survey.cells_under(survey.start), strict=True):
            above = max(row - 1, 0)
            around = survey.resampled(source, source.layer.grid)[above : row + 5, column].tolist()
            is_on_another = any(i != around[0] and i in candidate.indices for i in around[2:])
            if around[0] == around[row - above] and (is_full or is_on_another):
                sky = around[0]
        is_marked = source.items[sky].meaning in (Clue.COLLISION, Clue.TERRAIN)
        return [sky] if sky in candidate.indices and not is_marked else []

    def _find_art(self) -> None:
        """Shapes or a grid that follow a painted layer's floors are its collisions."""
        for unseen in self._surveyed:
            candidate = unseen.candidate
            is_unseen = candidate.is_logical_grid or candidate.is_bare
            if is_unseen and unseen.claim > Claim.PROP and self._is_drawn(unseen):
                for art in self._painted:
                    if art.claim < Claim.COLLISION and share(art.tops, unseen.mask) >= 0.5:
                        art.art_of = art.art_of or unseen
                        if unseen.claim < Claim.LEDGE and art.claim > Claim.PROP:
                            why = f"as {art.candidate} is drawn over it"
                            candidate.claim = Claim.TERRAIN
                            candidate.verdict = Verdict(Clue.TERRAIN, why)

    def _is_drawn(self, entrant: Entrant) -> bool:
        return share(entrant.tops, self._art) >= 0.5

    def _points(self, entrant: Entrant) -> float:
        candidate, survey = entrant.candidate, self._survey
        points: float = candidate.claim
        if candidate.is_logical_grid and candidate.claim > Claim.PROP:
            points = max(points, Claim.MATERIAL - 1) + LOGICAL_GRID
        if _is_hidden(entrant):
            points += HIDDEN
        if survey.start:
            start = survey.footing(entrant.mask, survey.start)
            fares = [*start.buried, *start.stands, *start.lands, True].index(True)
            points += (START_BURIED, START_STANDS, START_LANDS, START_FALLS)[fares]
        things = survey.footing(entrant.mask, survey.things)
        fit = (things.stands.sum() + things.lands.sum()) / 2 - things.buried.sum()
        points += THINGS * fit / (len(survey.things) + 2)

        plain = [e for e in self._surveyed if not (e.sky or e.art_of or _is_hidden(e))]
        most = max((e.floor for e in plain), default=0)
        points += FLOOR * min(entrant.floor / max(most, 1), 1)
        most = max((e.floor for e in plain if e.claim > Claim.PROP), default=0)
        if entrant.art_of or entrant.floor < SLIGHT * most or not entrant.mask.any():
            points += OUTCLASSED
        if entrant.sky and candidate.source.is_painted:
            points += SKY_CLEARED
        elif entrant in self._painted:
            later = self._painted[self._painted.index(entrant) + 1 :]
            points += BEHIND * max((share(entrant.mask, e.mask) for e in later), default=0)
        return points

    def may_lead(self) -> list[Entrant]:
        """Once the user has named a solid of some size, no nameless one is guessed beside it."""
        most = max((entrant.floor for entrant in self._surveyed), default=0)
        if not any(e.candidate.verdict.told and e.floor >= SLIGHT * most for e in self._surveyed):
            return self._surveyed
        return [e for e in self._surveyed if e.claim >= Claim.LEDGE or e.candidate.is_logical_grid]

    def outcome(self, main: Main, guessing: bool) -> Outcome:
        """The verdict on each candidate's items. Unless `guessing`, the user has named the solids."""
        chosen: dict[Entrant, str] = {}  # with the reason
        left_out: dict[Entrant, str] = {}
        solid = self._nowhere.copy()

        def order(entrant: Entrant) -> tuple[bool, float]:
            return entrant.candidate.key != main.key, -self.points.get(entrant, entrant.claim)

        for entrant in sorted(self._entrants, key=order):
            joins, reason = self._joins(entrant, main, solid, guessing)
            (chosen if joins else left_out)[entrant] = reason
            if joins and entrant in self.points:
                solid |= entrant.mask

        verdicts: dict[ClassifiedLayer, dict[int, Verdict]] = {}
        has_ground = any(e.claim > Claim.LEDGE or e.candidate.is_logical_grid for e in chosen)
        for entrant in self._entrants:
            candidate = entrant.candidate
            found = verdicts.setdefault(candidate.source, {})
            if entrant in chosen:
                is_beside = has_ground or (candidate.key != main.key and main.claim != Claim.LEDGE)
                found |= _as_solid(entrant, chosen[entrant], is_beside)
                for index, item in enumerate(candidate.source.layer.items):
                    if index in entrant.sky or (
                        item.label in main.sky and candidate.key == main.key
                    ):
                        found[index] = Verdict(IGNORE, "as it is the open space")
            elif left_out[entrant]:
                found |= dict.fromkeys(candidate.indices, Verdict(IGNORE, left_out[entrant]))
        doubts = list(self._doubts(chosen, main, solid)) if guessing else []
        return Outcome(verdicts, doubts)

    def _joins(self, entrant: Entrant, main: Main, solid: Mask, guessing: bool) -> tuple[bool, str]:
        """Whether it is solid too, beside all that is `solid` so far, and why."""
        candidate, claim = entrant.candidate, entrant.claim
        by_name = True, candidate.verdict.reason
        is_ledge = candidate.verdict.meaning in (Clue.LEDGE, "platform")
        if candidate.verdict.told:
            return by_name
        if not guessing and not is_ledge and candidate.verdict.meaning in UNDECIDED:
            return False, "as another layer is solid"
        if guessing and candidate.key == main.key:
            return by_name if claim > Claim.NAMELESS else (True, "by where it lies")
        if claim == Claim.COLLISION:
            return by_name
        if _is_hidden(entrant):
            return False, ""
        if entrant.art_of and share(entrant.tops, solid) >= 0.5:
            return False, f"as it is the art of {entrant.art_of.candidate}"
        if why := self._is_needed(entrant, solid):
            return by_name if claim >= Claim.MATERIAL else (True, why)
        if claim <= Claim.PROP:
            return False, ""
        if candidate.verdict.meaning in FLOOR_KINDS - {"platform"}:
            return by_name
        if self._buries(entrant):
            return False, "as the start or most things would be inside it"
        if candidate.verdict.meaning == "platform" and not _is_thin(entrant):
            return False, "as it is too thick for platforms"
        if is_ledge:
            return by_name

        if not candidate.source.is_grid:
            is_own_word = candidate.verdict != candidate.source.verdict and claim < Claim.MARKED
            if candidate.is_bare and is_own_word and main.key[2] and not self._is_drawn(entrant):
                return False, "as nothing is drawn there"
            if claim >= Claim.MATERIAL:
                return by_name
            if candidate.is_bare and not main.key[2] and self._is_drawn(entrant):
                return True, "as the art is drawn over it"
            return False, "as nothing marks it"
        if candidate.is_logical_grid:
            joins = claim >= Claim.TERRAIN and main.claim < Claim.COLLISION
        else:
            is_trim = claim < Claim.LEDGE and main.claim > claim and _is_trim(entrant, solid)
            joins = claim >= Claim.MATERIAL and not is_trim and not main.is_for_collisions
        return by_name if joins else (False, "as another layer is solid")

    def _is_needed(self, entrant: Entrant, solid: Mask) -> str:
        """Why it must be solid, if the start or many things stand on it and on nothing else."""
        survey, candidate = self._survey, entrant.candidate
        if entrant not in self.points or entrant.sky or entrant.claim <= Claim.SCENERY:
            return ""
        on_it, without = (survey.footing(mask, survey.start) for mask in (entrant.mask, solid))
        is_named = entrant.claim >= Claim.MATERIAL
        if (on_it.lands if is_named else on_it.stands).any() and not without.lands.any():
            return "as the start stands on it" * (not without.buried.any())
        if entrant.claim <= Claim.PROP or not (candidate.source.is_grid or candidate.is_bare):
            return ""
        on_it, without = (survey.footing(mask, survey.things) for mask in (entrant.mask, solid))
        held_up = np.count_nonzero(on_it.stands & ~without.stands & ~without.buried)
        enough = max(1 if is_named else 3, len(survey.things) / 5, 2 * on_it.buried.sum())
        return "as things stand on it" if held_up >= enough else ""

    def _buries(self, entrant: Entrant) -> bool:
        survey = self._survey
        if entrant not in self.points:
            return False
        buried = survey.footing(entrant.mask, survey.things).buried
        is_most = buried.sum() >= max(2, len(buried) / 3)
        return bool(is_most or survey.footing(entrant.mask, survey.start).buried.any())

    def _doubts(self, chosen: dict[Entrant, str], main: Main, solid: Mask) -> Iterator[str]:
        lead = next((e for e in chosen if e.candidate.key == main.key), None)
        if not lead:
            return
        is_guess = not lead.candidate.verdict.told
        if is_guess and lead.sky and lead.candidate.source.is_painted:
            sky = lead.candidate.source.layer.items[lead.sky[0]].label
            yield f"{lead.candidate} is painted all over, and its tile {sky} was taken for the sky"
        elif is_guess and lead.claim <= Claim.PROP:
            yield f"{lead.candidate} was taken as solid only for want of anything better"
        for entrant in self._surveyed:
            if entrant in chosen or entrant.art_of or entrant.sky or self._buries(entrant):
                continue
            is_rival = is_guess and not main.is_for_collisions and not _is_hidden(entrant)
            is_rival &= entrant.claim >= (
                Claim.FOREGROUND if lead.claim < Claim.LEDGE else lead.claim
            )
            more_floor = walkable(entrant.tops & ~solid)
            if is_rival and more_floor > SLIGHT * lead.floor and not _is_trim(entrant, solid):
                yield f"{entrant.candidate} was left out, and may be solid too"
            elif _looks_like_ledges(entrant) and share(entrant.tops, solid) < 0.5:
                yield f"{entrant.candidate} was left out, and its shapes look like platforms"


def main_solid(contests: Sequence[Contest]) -> Main | None:
    """The candidate with the most points over these rooms. Of equals, the one drawn last."""
    totals, mains = Counter[tuple[str, str, bool]](), {}
    for contest in contests:
        best = {
            e.candidate.key: e for e in sorted(contest.may_lead(), key=contest.points.__getitem__)
        }
        for key, entrant in reversed(best.items()):
            candidate = entrant.candidate
            sky = frozenset(candidate.source.layer.items[index].label for index in entrant.sky)
            mains.setdefault(key, Main(key, entrant.claim, candidate.is_logical_grid, sky))
            totals[key] += contest.points[entrant] - 2 * OUTCLASSED  # so that absence costs
    return mains[totals.most_common(1)[0][0]] if totals else None


def _as_solid(entrant: Entrant, reason: str, is_beside: bool) -> dict[int, Verdict]:
    """Whatever is called a platform is one-way if it is thin and there is other ground."""
    candidate, source = entrant.candidate, entrant.candidate.source
    meaning = candidate.verdict.meaning
    if meaning not in FLOOR_KINDS:
        is_ledge = meaning == Clue.LEDGE and entrant.claim == Claim.LEDGE
        meaning = "platform" if is_ledge and is_beside and _is_thin(entrant) else GROUND
    ledges = {*source.indices([Clue.LEDGE])} if source.is_grid else set()
    if ledges >= {*candidate.indices} and not is_beside:
        ledges = set()
    verdict = Verdict(meaning, reason)
    return {
        index: source.items[index]._replace(meaning="platform") if index in ledges else verdict
        for index in candidate.indices
    }


def _is_art(entrant: Entrant) -> bool:
    """Whether it is tiles that are seen, and that leave some of the map open."""
    source = entrant.candidate.source
    return source.is_painted and source.layer.visible and entrant.mask.mean() < FULL


def _is_hidden(entrant: Entrant) -> bool:
    source = entrant.candidate.source
    return source.is_painted and not source.layer.visible and entrant.claim < Claim.COLLISION


def _is_thin(entrant: Entrant) -> bool:
    cells = np.count_nonzero(entrant.mask[1:])
    return not entrant.candidate.source.is_painted or entrant.tops.sum() >= THIN * cells


def _is_trim(entrant: Entrant, solid: Mask) -> bool:
    """Whether it is mostly painted on the solids or just above them, as grass is."""
    return share(entrant.tops, solid | np.roll(solid, -1, axis=0)) >= 0.5


def _looks_like_ledges(entrant: Entrant) -> bool:
    """Nameless, invisible shapes that are all wide and flat."""
    candidate = entrant.candidate
    sizes = (size_of(candidate.source.layer.items[index]) for index in candidate.indices)
    is_nameless = entrant.claim == Claim.NAMELESS and candidate.sort == UNNAMED
    return is_nameless and candidate.is_bare and all(across >= 2 * down for across, down in sizes)
