"""What is solid beside a map's main solid, and which of these calls were close.

Each other candidate has points for its name, and more or fewer for how it lies against what is
solid so far. With more than none it is solid too. Near none, the user is asked.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from snagless_game.formats.maps.candidates import Claim, Key
from snagless_game.formats.maps.classification import FLOOR_KINDS, ClassifiedLayer, Verdict
from snagless_game.formats.maps.contest import Contest, Entrant, Evidence, Main
from snagless_game.formats.maps.names import GROUND, IGNORE, UNDECIDED, UNKNOWN, Clue, name_clue
from snagless_game.formats.maps.open_tiles import open_tiles
from snagless_game.formats.maps.raw_map import UNNAMED
from snagless_game.formats.masks import FEWEST, MOSTLY, NOTABLE, neighbour, share, walkable

BY_NAME = {
    **dict.fromkeys((Claim.MARKED, Claim.TERRAIN, Claim.LEDGE), 3),
    Claim.MATERIAL: 2,
    **dict.fromkeys((Claim.NAMELESS, Claim.UNKNOWN_OBJECT), -2),
    Claim.FOREGROUND: -3,
    Claim.PROP: -6,
}
HOLDS_START = Evidence(12, "as the start stands on it")
HOLDS_THINGS = Evidence(4, "as things stand on it")
MOST_FLOOR = Evidence(4, "as it has most of the floor")
TRACES_ART = Evidence(4, "as the art is drawn over it")
BUILT = Evidence(3, "as it is built like the ground")
LEDGES = Evidence(2, "as its shapes look like platforms")
BULKY = Evidence(1)
TRIM = Evidence(-4, "as it only trims the ground")
KEPT_APART = Evidence(-5, "as another layer is solid")
MARKER = Evidence(-5, "as nothing is drawn there")
TOO_THICK = Evidence(-5, "as it is too thick for platforms")
BURIES = Evidence(-6, "as the start or many things would be inside it")
ART = Evidence(-12, "as it is the art of what is solid")
SURE, CLOSE = 99, 1  # points either side of none
TAKEN, LEFT_OUT = "taken as solid, but may not be", "left out, and may be solid"
THIN = 0.25  # of a platform layer's cells, at least, are floors


class Solids:
    """`verdicts` has one for each item that this decides. Unless `guessing`, the user has."""

    def __init__(self, contest: Contest, main: Main, guessing: bool) -> None:
        self._contest, self._survey, self._main = contest, contest.survey, main
        self._guessing = guessing
        self._lead = next((e for e in contest.points if e.candidate.key == main.key), None)
        self._mask = np.zeros(self._survey.shape, bool)  # what is solid so far
        self.verdicts = defaultdict[ClassifiedLayer, dict[int, Verdict]](dict)
        self.doubts: list[str] = []
        self.calls: dict[Key, Evidence] = dict(main.agreed)  # on candidates that no name decides

        def order(entrant: Entrant) -> tuple[bool, float]:
            return entrant.candidate.key != main.key, -contest.points.get(entrant, entrant.claim)

        chosen: dict[Entrant, str] = {}
        for entrant in sorted(contest.entrants, key=order):
            candidate, call = entrant.candidate, self._settled(entrant) or self._weighed(entrant)
            if abs(call.points) <= CLOSE and self._matters(entrant):
                self.doubts.append(f"{candidate} was {TAKEN if call.points > 0 else LEFT_OUT}")
            if call.points > 0:
                chosen[entrant] = call.reason or candidate.verdict.reason
                if entrant in contest.points:
                    self._mask |= entrant.mask
            elif call.reason:
                is_passed_over = call.reason == KEPT_APART.reason and candidate.source.is_grid
                ledges = candidate.source.indices([Clue.LEDGE]) if is_passed_over else []
                left_out, verdict = {*candidate.indices} - {*ledges}, Verdict(IGNORE, call.reason)
                self.verdicts[candidate.source] |= dict.fromkeys(left_out, verdict)
        guessed = (e for e in chosen if not e.candidate.verdict.told)
        has_ground = any(e.claim > Claim.LEDGE or e.candidate.is_logical_grid for e in guessed)
        for entrant, reason in chosen.items():
            is_extra = entrant.candidate.key != main.key and main.claim != Claim.LEDGE
            self._take(entrant, reason, has_ground or is_extra or not guessing)
        if guessing and self._lead and not self._lead.candidate.verdict.told:
            self.doubts += self._doubts_of_main(self._lead)

    def _settled(self, entrant: Entrant) -> Evidence | None:
        """The call on a candidate that the user, the contest or a plain name has decided."""
        candidate, claim = entrant.candidate, entrant.claim
        meaning = candidate.verdict.meaning
        if candidate.verdict.told:
            return Evidence(SURE)
        if not self._guessing:
            if meaning in FLOOR_KINDS or (meaning == Clue.LEDGE and not entrant.is_hidden):
                return Evidence(SURE)
            return Evidence(-SURE, KEPT_APART.reason if meaning in UNDECIDED else "")
        if candidate.key == self._main.key or claim == Claim.COLLISION:
            return Evidence(SURE, "" if claim > Claim.NAMELESS else "by where it lies")
        if entrant.is_hidden or claim <= Claim.SCENERY:
            return Evidence(-SURE)
        if meaning in UNDECIDED and entrant.fills_map:
            return Evidence(-SURE, "as it fills the map")
        if meaning in FLOOR_KINDS - {"platform"}:  # ice, say
            return Evidence(SURE)
        return None if entrant in self._contest.points else Evidence(BY_NAME[claim])

    def _weighed(self, entrant: Entrant) -> Evidence:
        """Its points in all, and the strongest reason on that side."""
        candidate, by_name = entrant.candidate, BY_NAME[entrant.claim]
        of_its_sort = self._of_grid if candidate.source.is_grid else self._of_objects
        found = sorted([Evidence(0), *self._of_footing(entrant), *of_its_sort(entrant)])
        points = by_name + sum(each.points for each in found)
        needs_no_reason = by_name > 0 if points > 0 else entrant.claim <= Claim.UNKNOWN_OBJECT
        call = Evidence(points, "" if needs_no_reason else found[-1 if points > 0 else 0].reason)
        is_its_own = by_name > 0 or HOLDS_START in found
        return call if is_its_own else self.calls.setdefault(candidate.key, call)

    def _of_footing(self, entrant: Entrant) -> Iterator[Evidence]:
        """What would stand on it and on nothing else, and what would be inside it."""
        survey, candidate, is_named = self._survey, entrant.candidate, BY_NAME[entrant.claim] > 0
        start, so_far = (survey.footing(mask, survey.start) for mask in (entrant.mask, self._mask))
        if ((start.lands if is_named else start.stands) & ~so_far.lands & ~so_far.buried).any():
            yield HOLDS_START
        things, so_far = (survey.footing(m, survey.things) for m in (entrant.mask, self._mask))
        held = things.stands & ~so_far.stands & ~so_far.buried
        are_things = not candidate.source.is_grid and not is_named  # and so are in their own cells
        held &= ~(entrant.mask[survey.cells_under(survey.things)] & are_things)
        enough = max(1 if is_named else FEWEST, len(survey.things) / 5, 2 * things.buried.sum())
        if held.sum() >= enough and (candidate.source.is_grid or candidate.is_bare):
            yield HOLDS_THINGS
        is_many = things.buried.sum() >= max(2, len(survey.things) / 3)
        if start.buried.any() or (is_many and not are_things):
            yield BURIES

    def _of_grid(self, entrant: Entrant) -> Iterator[Evidence]:
        candidate, claim, main = entrant.candidate, entrant.claim, self._main
        if candidate.verdict.meaning == "platform":
            yield from [] if _is_thin(entrant) else [TOO_THICK]
            return
        covered = max(share(cells, self._mask) for cells in (entrant.mask, entrant.tops))
        if main.is_for_collisions and covered >= MOSTLY:
            yield ART
        if candidate.verdict.meaning == Clue.LEDGE:
            return
        if candidate.is_logical_grid:
            is_art = claim < max(main.claim, Claim.TERRAIN)
        else:
            is_art = main.is_for_collisions or (claim < Claim.MATERIAL and not main.is_grid)
        if is_art or (claim < Claim.MATERIAL and self._lead and self._lead.candidate.verdict.told):
            yield KEPT_APART
        new_floor = walkable(entrant.tops & ~self._mask)
        if claim >= Claim.TERRAIN and self._lead and new_floor > self._lead.floor:
            yield MOST_FLOOR
        on_ground = self._mask | neighbour(self._mask, down=1)
        is_lesser = claim <= Claim.NAMELESS or claim == Claim.MATERIAL < main.claim
        if is_lesser and share(entrant.tops, on_ground) >= MOSTLY:
            yield TRIM
        elif claim <= Claim.NAMELESS and self._is_built(entrant):
            yield BUILT

    def _is_built(self, entrant: Entrant) -> bool:
        """Whether it is thin runs of one tile. A tree's tiles differ, and a backdrop is thick."""
        source = entrant.candidate.source
        if source.layer.grid is None or share(entrant.mask, self._mask) > NOTABLE:
            return False
        tiles = self._survey.resampled(source, source.layer.grid)
        repeats = (tiles == neighbour(tiles, right=1)) | (tiles == neighbour(tiles, down=1))
        before, after = (neighbour(entrant.mask, right=step, down=step) for step in (-1, 1))
        return share(entrant.mask, repeats & ~(before & after)) >= MOSTLY

    def _of_objects(self, entrant: Entrant) -> Iterator[Evidence]:
        candidate, contest = entrant.candidate, self._contest
        if candidate.is_bare and not self._main.is_grid and contest.traces_art(entrant):
            yield TRACES_ART
        if self._main.is_grid and _may_be_marker(entrant) and not contest.is_drawn_over(entrant):
            yield MARKER
        if candidate.sort == UNNAMED and not candidate.is_bare:  # pictures, of any size
            return
        across, down = self._survey.sizes(candidate).T
        is_flat = ((down <= 1) & (across >= 2)).all()
        is_bulky = len(down) >= FEWEST and (across * down >= 4).mean() >= MOSTLY
        if is_flat or is_bulky:
            yield BULKY
        if is_flat and len(down) >= FEWEST and across.mean() >= 3:
            yield LEDGES

    def _matters(self, entrant: Entrant) -> bool:
        new = np.count_nonzero(entrant.mask & ~self._mask)
        return bool(new > NOTABLE * np.count_nonzero(self._mask))

    def _take(self, entrant: Entrant, reason: str, is_beside_ground: bool) -> None:
        """Whatever is called a platform is one-way if it is thin and there is other ground."""
        candidate, source = entrant.candidate, entrant.candidate.source
        meaning, verdicts = candidate.verdict.meaning, self.verdicts[source]
        if meaning not in FLOOR_KINDS:
            is_ledge = meaning == Clue.LEDGE and entrant.claim == Claim.LEDGE
            is_ledge &= is_beside_ground and (not self._guessing or _is_thin(entrant))
            meaning = "platform" if is_ledge or reason == LEDGES.reason else GROUND
        verdicts |= dict.fromkeys(candidate.indices, Verdict(meaning, reason))
        if not source.is_grid:
            return
        ledges = {*source.indices([Clue.LEDGE])}
        if entrant is not self._lead or not ledges.issuperset(candidate.indices):
            verdicts |= {i: source.items[i]._replace(meaning="platform") for i in ledges}
        is_told = candidate.verdict.told or source.verdict.told
        if (candidate.is_logical_grid or entrant is self._lead) and entrant.floor and not is_told:
            found, doubts = open_tiles(entrant, self._survey)
            verdicts |= found
            self.doubts += doubts
        for index, item in enumerate(source.layer.items[1:], 1):
            if index == entrant.sky or item.label == self._main.sky:
                verdicts[index] = Verdict(IGNORE, "as it is the open space")

    def _doubts_of_main(self, lead: Entrant) -> Iterator[str]:
        name = lead.candidate
        if lead.sky and name.source.is_painted:
            yield f"{name} is painted all over, and its tile {self._main.sky} was taken for the sky"
        elif lead.claim <= Claim.UNKNOWN_OBJECT:
            yield f"{name} was taken as solid only for want of anything better"
        elif lead.claim <= Claim.NAMELESS and not (name.is_logical_grid or self._main.has_start):
            yield f"all of {name} was taken as solid, but no name or start says so"


def _is_thin(entrant: Entrant) -> bool:
    cells, tops = np.count_nonzero(entrant.mask[1:]), np.count_nonzero(entrant.tops)
    return not entrant.candidate.source.is_painted or bool(tops >= THIN * cells)


def _may_be_marker(entrant: Entrant) -> bool:
    """Objects that are called something else as well as "wall", such as a hint about walls."""
    source, vague = entrant.candidate.source, (UNKNOWN, Clue.PROP)
    is_shapes = entrant.candidate.is_bare and not source.layer.logical
    if not is_shapes or entrant.claim < Claim.MATERIAL or source.verdict.meaning not in vague:
        return False
    names = (source.layer.items[index].names or ("",) for index in entrant.candidate.indices)
    is_odd = all(any(name_clue((name,), noun=True) in vague for name in each) for each in names)
    return is_odd or source.verdict.meaning == Clue.PROP
