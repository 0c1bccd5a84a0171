"""Which candidates are solid.

1. Tiles that are painted over a map's own collision layer or shapes are only its art.
2. Of the rest, the main solid is the one with the strongest name, if it has a fair share of the
   floor. The room that opens chooses it for all, so that a layer means the same in each.
3. Any other is solid if its name says so. But where the main solid is kept apart from the art, as
   an IntGrid is, a layer of tiles called "Ground" is art too.

Candidates are compared by their `Claim` and their length of floor; there are no points to tune.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from snagless_game.formats.maps.guessing.candidates import Candidate, Claim, candidates
from snagless_game.formats.maps.guessing.verdicts import (
    FLOOR_KINDS,
    Doubt,
    JudgedLayer,
    Verdict,
)
from snagless_game.formats.maps.names import GROUND, IGNORE, UNKNOWN, Clue

FAIR_SHARE = 0.25  # of the longest floor that any candidate has
THIN = 0.25  # a layer of platforms has at least this share of its cells on top
FULL = 0.95  # a layer of tiles that covers this share of the map has its sky painted in
SAMPLE = 500  # cells of a layer that are tested for lying over another


class MainSolid(NamedTuple):
    """What each room of a project needs to know of the main solid."""

    name: str
    layer: str
    claim: Claim
    is_apart: bool  # its author keeps collisions apart from the art


class Solids:
    """What is solid in one room. `guessing` is False if the user has listed the solid layers."""

    def __init__(self, layers: Sequence[JudgedLayer], main: MainSolid | None, guessing: bool):
        found = [candidate for layer in layers for candidate in candidates(layer)]
        self._guessing, self._art = guessing, _art_among(found)
        if not main or all(judged.layer.name != main.layer for judged in layers):
            main = _main_of([each for each in found if each not in self._art], bool(self._art))
        self.main = main
        self.verdicts = defaultdict[JudgedLayer, dict[int, Verdict]](dict)
        self.doubts: list[Doubt] = []
        if not main:
            return
        chosen = [each for each in found if self._is_solid(each, main)]
        has_ground = main.claim != Claim.LEDGE or not guessing
        has_ground |= any(each.claim > Claim.LEDGE and not each.verdict.told for each in chosen)
        for each in found:
            if each.claim >= Claim.MATERIAL and each.layer.is_grid and not each.is_hidden:
                passed_over = Verdict(IGNORE, "as another layer is solid")
                self.verdicts[each.judged] |= dict.fromkeys(each.indices, passed_over)
        for each in chosen:
            self._take(each, has_ground)
            if guessing and not each.verdict.told:
                self.doubts += _doubts_of(each, main)
        if guessing:
            self.doubts += self._left_out(found, chosen, main)

    def _is_solid(self, candidate: Candidate, main: MainSolid) -> bool:
        meaning, claim = candidate.verdict.meaning, candidate.claim
        if candidate.verdict.told or (self._guessing and candidate.name == main.name):
            return True
        if candidate.is_hidden:
            return False
        if not self._guessing:
            return meaning in (Clue.LEDGE, *FLOOR_KINDS)
        if claim == Claim.COLLISION or meaning in FLOOR_KINDS:
            return True
        if claim < Claim.MATERIAL or candidate in self._art or _is_full(candidate):
            return False
        if meaning == Clue.LEDGE or not candidate.layer.is_grid:
            return True
        if candidate.is_int_grid:
            return claim >= max(main.claim, Claim.TERRAIN)
        return not main.is_apart

    def _take(self, candidate: Candidate, has_ground: bool) -> None:
        """Make it solid; or one-way, if it is a thin "platform" and there is other ground."""
        judged, layer, (meaning, reason, *_) = candidate.judged, candidate.layer, candidate.verdict
        if meaning not in FLOOR_KINDS:
            is_ledge = meaning == Clue.LEDGE and candidate.claim == Claim.LEDGE and has_ground
            if is_ledge and layer.is_painted and self._guessing:
                is_ledge = candidate.tops.sum() >= THIN * layer.count(candidate.indices)
            meaning = "platform" if is_ledge else GROUND
        if candidate.claim <= Claim.NAMELESS:
            reason = "as it is the likeliest"
        self.verdicts[judged] |= dict.fromkeys(candidate.indices, Verdict(meaning, reason))
        ledges = judged.indices([Clue.LEDGE]) if layer.is_grid else []
        if not {*ledges}.issuperset(candidate.indices):  # they are beside other ground
            for index in ledges:
                self.verdicts[judged][index] = judged.verdicts[index]._replace(meaning="platform")

    def _left_out(
        self, found: list[Candidate], chosen: list[Candidate], main: MainSolid
    ) -> Iterator[Doubt]:
        """Doubts about nameless layers that look like more of the level."""
        floor, taken = sum(each.floor for each in chosen), {*chosen, *self._art}
        for each in found:
            if each.claim != Claim.NAMELESS or each in taken or each.is_hidden:
                continue
            if main.is_apart and (each.layer.is_grid or each.layer.is_pictured):
                continue
            if each.layer.is_grid:
                is_likely = each.floor >= FAIR_SHARE * floor > 0
            else:
                across, down = each.layer.cell
                sizes = (each.layer.features[index].size for index in each.indices)
                is_likely = all(width >= 2 * across and height <= down for width, height in sizes)
            if is_likely:
                yield Doubt(f"{each} was left out, and may be solid", each.layer.name, each.sort)


def _is_full(candidate: Candidate) -> bool:
    layer = candidate.layer
    return layer.is_painted and layer.count(candidate.indices) >= FULL * layer.grids[0].size


def _art_among(found: list[Candidate]) -> set[Candidate]:
    """The layers of tiles whose cells, or whose floors, lie mostly on the map's own collisions."""

    def is_for_collisions(each: Candidate) -> bool:
        if each.layer.is_painted:
            return each.claim == Claim.COLLISION
        is_drawn = each.layer.is_pictured and not each.layer.is_grid
        return each.claim >= Claim.LEDGE and not is_drawn

    if not (under := max(filter(is_for_collisions, found), key=lambda c: c.floor, default=None)):
        return set()
    holds = under.layer.coverage(under.indices).holds

    def is_art(each: Candidate) -> bool:
        masks = each.tops, each.layer.cells_of(each.indices)
        return any(holds(each.layer.centres(m, SAMPLE)).mean() >= 0.5 for m in masks if m.any())

    painted = (each for each in found if each.layer.is_painted and each.claim < Claim.COLLISION)
    return {each for each in painted if not each.verdict.told and is_art(each)}


def _main_of(found: list[Candidate], has_art: bool) -> MainSolid | None:
    """`has_art` says that some layer was found to be only the art over the collisions."""
    floors = (each.floor for each in found if each.claim > Claim.PROP and not each.is_hidden)
    enough = FAIR_SHARE * max(floors, default=0)

    def rank(each: Candidate) -> tuple[bool, bool, Claim, bool, float]:
        """The best candidate wins on the first of these in which two differ."""
        is_possible = each.claim > Claim.SCENERY and not each.is_hidden
        return is_possible, each.floor >= enough, each.claim, each.layer.is_grid, each.floor

    told = [each for each in found if each.verdict.told]
    others = [each for each in found if not each.verdict.told]
    if any(each.floor >= enough for each in told):  # the user's choice is floor enough
        others = [
            each
            for each in others
            if (each.claim >= Claim.LEDGE or each.is_int_grid) and rank(each)[0]
        ]
    if not (best := max(reversed(others or told), key=rank, default=None)):
        return None
    is_apart = has_art or best.claim == Claim.COLLISION or best.is_int_grid
    return MainSolid(best.name, best.layer.name, best.claim, is_apart)


def _doubts_of(taken: Candidate, main: MainSolid) -> Iterator[Doubt]:
    """Doubts about a candidate that was guessed to be solid."""
    layer = taken.layer
    if _is_full(taken):
        sky = layer.features[max(taken.indices, key=layer.counts.__getitem__)].label
        yield Doubt(f"{taken} is solid all over; its tile {sky} may be the sky", layer.name, sky)
    elif taken.is_int_grid:
        sorts = taken.judged.sorts()
        _, *lesser = sorted(sorts, key=lambda sort: -layer.count(sorts[sort]))
        unnamed = {layer.features[index].label for index in taken.judged.indices([UNKNOWN])}
        if sort := next((sort for sort in lesser if sort in unnamed), ""):
            yield Doubt(f"the value {sort} was taken as solid, but has no name", layer.name, sort)
    elif taken.name == main.name and taken.claim <= Claim.NAMELESS:
        yield Doubt(f"{taken} was taken as solid, but no name says so", layer.name, taken.sort)
