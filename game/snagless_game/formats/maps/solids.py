"""What is solid beside a map's main solid, and which of these calls were close.

The other candidates are taken in order of their points. Each joins what is solid so far, or is
left out, by the first rule that applies to it.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from snagless_game.formats.maps.candidates import Claim
from snagless_game.formats.maps.classification import FLOOR_KINDS, ClassifiedLayer, Verdict
from snagless_game.formats.maps.contest import Contest, Entrant, Main
from snagless_game.formats.maps.names import GROUND, IGNORE, UNDECIDED, UNKNOWN, Clue, name_clue
from snagless_game.formats.maps.raw_map import UNNAMED
from snagless_game.formats.maps.survey import size_of
from snagless_game.formats.masks import MOSTLY, NEARLY_ALL, SLIGHT, Mask, neighbour, share, walkable

THIN = 0.25  # of a platform layer's cells, at least, are floors
NOTABLE = 0.04  # of a grid's cells: a value with fewer is not worth a question
CLOSE = 1.5  # points
FEWEST = 3  # things or cells from which anything is concluded without a name
MAX_SORTS_SURVEYED = 16  # in one grid


class Ruling(NamedTuple):
    is_solid: bool
    reason: str = ""  # with none, whatever its name says stands


ANOTHER_IS = Ruling(False, "as another layer is solid")


class Solids:
    """`verdicts` has one for each item that this decides. Unless `guessing`, the user has."""

    def __init__(self, contest: Contest, main: Main, guessing: bool) -> None:
        self._contest, self._survey, self._main = contest, contest.survey, main
        self._guessing = guessing
        self.mask = np.zeros(self._survey.shape, bool)
        self._lead = next((e for e in contest.points if e.candidate.key == main.key), None)
        self.verdicts = defaultdict[ClassifiedLayer, dict[int, Verdict]](dict)
        self.doubts: list[str] = []

        def order(entrant: Entrant) -> tuple[bool, float]:
            return entrant.candidate.key != main.key, -contest.points.get(entrant, entrant.claim)

        chosen: dict[Entrant, str] = {}
        for entrant in sorted(contest.entrants, key=order):
            candidate, ruling = entrant.candidate, self._ruling(entrant)
            is_solid, reason = ruling
            if is_solid:
                chosen[entrant] = reason or candidate.verdict.reason
                if entrant in contest.points:
                    self.mask |= entrant.mask
            elif reason:
                is_passed_over = ruling is ANOTHER_IS and candidate.source.is_grid
                ledges = candidate.source.indices([Clue.LEDGE]) if is_passed_over else []
                left_out = dict.fromkeys({*candidate.indices} - {*ledges}, Verdict(IGNORE, reason))
                self.verdicts[candidate.source] |= left_out
        guessed = (e for e in chosen if not e.candidate.verdict.told)
        has_ground = any(e.claim > Claim.LEDGE or e.candidate.is_logical_grid for e in guessed)
        for entrant, reason in chosen.items():
            is_extra = entrant.candidate.key != main.key and main.claim != Claim.LEDGE
            self._take(entrant, reason, has_ground or is_extra or not guessing)
        if guessing and self._lead:
            self.doubts += self._close_calls(self._lead, chosen)

    def _ruling(self, entrant: Entrant) -> Ruling:
        candidate, claim = entrant.candidate, entrant.claim
        meaning = candidate.verdict.meaning
        is_ledge = meaning in (Clue.LEDGE, "platform")
        if candidate.verdict.told:
            return Ruling(True)
        if not self._guessing:
            if meaning in FLOOR_KINDS or (is_ledge and not entrant.is_hidden):
                return Ruling(True)
            return ANOTHER_IS if meaning in UNDECIDED else Ruling(False)
        if candidate.key == self._main.key:
            return Ruling(True, "" if claim > Claim.NAMELESS else "by where it lies")
        if claim == Claim.COLLISION:
            return Ruling(True)
        if entrant.is_hidden or claim <= Claim.SCENERY:
            return Ruling(False)
        if meaning in UNDECIDED and entrant.fills_map:
            return Ruling(False, "as it fills the map")
        if entrant.art_of and share(entrant.tops, self.mask) >= MOSTLY:
            return Ruling(False, f"as it is the art of {entrant.art_of.candidate}")
        if why := self._why_needed(entrant):
            return Ruling(True, "" if claim >= Claim.MATERIAL else why)
        if claim == Claim.PROP:
            return Ruling(False)
        if meaning in FLOOR_KINDS and not is_ledge:  # ice, say
            return Ruling(True)
        if self._buries(entrant):
            return Ruling(False, "as the start or many things would be inside it")
        if meaning == "platform" and not _is_thin(entrant):
            return Ruling(False, "as it is too thick for platforms")
        if is_ledge:
            return Ruling(True)
        return (
            self._grid_ruling(entrant) if candidate.source.is_grid else self._object_ruling(entrant)
        )

    def _grid_ruling(self, entrant: Entrant) -> Ruling:
        claim, main = entrant.claim, self._main
        if entrant.candidate.is_logical_grid:
            joins = claim >= Claim.TERRAIN and main.claim < Claim.COLLISION
        elif main.is_for_collisions:  # then tiles are art, unless they are most of the level
            has_more = self._lead and self._new_floor(entrant) > self._lead.floor
            joins = claim >= Claim.TERRAIN and bool(has_more)
        elif claim == Claim.MATERIAL < main.claim:
            joins = not self._is_trim(entrant)
        else:
            joins = claim >= Claim.MATERIAL
        return Ruling(True) if joins else ANOTHER_IS

    def _object_ruling(self, entrant: Entrant) -> Ruling:
        candidate, claim = entrant.candidate, entrant.claim
        is_drawn = self._contest.is_drawn_over(entrant)
        if candidate.is_bare and not is_drawn and self._main.is_grid and _may_be_marker(entrant):
            return Ruling(False, "as nothing is drawn there")
        if candidate.is_bare and is_drawn and not self._main.is_grid and claim < Claim.MATERIAL:
            return Ruling(True, "as the art is drawn over it")
        return Ruling(claim >= Claim.MATERIAL)

    def _why_needed(self, entrant: Entrant) -> str:
        """Why it must be solid, if the start or many things stand on it and on nothing else."""
        survey, candidate = self._survey, entrant.candidate
        if entrant not in self._contest.points or entrant.sky:
            return ""
        masks, is_named = (entrant.mask, self.mask), entrant.claim >= Claim.MATERIAL
        on_it, so_far = (survey.footing(mask, survey.start) for mask in masks)
        if ((on_it.lands if is_named else on_it.stands) & ~so_far.lands & ~so_far.buried).any():
            return "as the start stands on it"
        if not is_named and self._lead and self._lead.candidate.verdict.told:
            return ""
        if entrant.claim == Claim.PROP or not (candidate.source.is_grid or candidate.is_bare):
            return ""
        on_it, so_far = (survey.footing(mask, survey.things) for mask in masks)
        held_up = np.count_nonzero(on_it.stands & ~so_far.stands & ~so_far.buried)
        enough = max(1 if is_named else FEWEST, len(survey.things) / 5, 2 * on_it.buried.sum())
        return "as things stand on it" if held_up >= enough else ""

    def _buries(self, entrant: Entrant) -> bool:
        survey = self._survey
        if entrant not in self._contest.points:
            return False
        buried = survey.footing(entrant.mask, survey.things).buried
        is_many = buried.sum() >= max(2, len(buried) / 3)
        return bool(is_many or survey.footing(entrant.mask, survey.start).buried.any())

    def _is_trim(self, entrant: Entrant) -> bool:
        """Whether it is mostly painted on the solids or just above them, as grass is."""
        return share(entrant.tops, self.mask | neighbour(self.mask, down=1)) >= MOSTLY

    def _new_floor(self, entrant: Entrant) -> int:
        return walkable(entrant.tops & ~self.mask)

    def _take(self, entrant: Entrant, reason: str, is_beside_ground: bool) -> None:
        """Whatever is called a platform is one-way if it is thin and there is other ground."""
        candidate, source = entrant.candidate, entrant.candidate.source
        meaning, verdicts = candidate.verdict.meaning, self.verdicts[source]
        if meaning not in FLOOR_KINDS:
            is_ledge = meaning == Clue.LEDGE and entrant.claim == Claim.LEDGE
            is_thin = not self._guessing or (is_ledge and _is_thin(entrant))
            meaning = "platform" if is_ledge and is_beside_ground and is_thin else GROUND
        verdicts |= dict.fromkeys(candidate.indices, Verdict(meaning, reason))
        if not source.is_grid:
            return
        ledges = {*source.indices([Clue.LEDGE])}
        if entrant is not self._lead or not ledges.issuperset(candidate.indices):
            verdicts |= {i: source.items[i]._replace(meaning="platform") for i in ledges}
        is_nameless = entrant is self._lead and entrant.claim < Claim.MATERIAL
        if (candidate.is_logical_grid or is_nameless) and entrant.floor:
            is_told = candidate.verdict.told or source.verdict.told
            verdicts |= {} if is_told else dict(self._odd_sorts(entrant))
        for index, item in enumerate(source.layer.items[1:], 1):
            if index == entrant.sky or item.label == self._main.sky:
                verdicts[index] = Verdict(IGNORE, "as it is the open space")

    def _odd_sorts(self, entrant: Entrant) -> Iterator[tuple[int, Verdict]]:
        """A grid's lesser, unknown tiles and values are solid, unless where they lie says not."""
        source, survey = entrant.candidate.source, self._survey
        noun, chosen = "tile" if source.is_painted else "value", set(entrant.candidate.indices)
        buried = survey.footing(entrant.mask, survey.things).buried
        holds_things = buried.sum() >= max(2, len(buried) / 5)
        if source.is_painted and not holds_things:
            return
        rows, columns = (axis[buried] for axis in survey.cells_under(survey.things))
        sorts = {sort: [*chosen.intersection(each)] for sort, each in source.sorts().items()}
        by_count = sorted(sorts.items(), key=lambda each: -source.count(each[1]))
        for sort, indices in by_count[1:MAX_SORTS_SURVEYED]:
            if source.count(indices) < FEWEST or source.items[indices[0]].meaning != UNKNOWN:
                continue
            cells = survey.resampled(source, source.cells_of(indices))
            verdict = None if source.is_painted else _by_its_shape(cells, entrant)
            if holds_things and cells[rows, columns].any():
                verdict = verdict or Verdict(IGNORE, "as things would be inside it")
            if verdict:
                yield from dict.fromkeys(indices, verdict).items()
                self.doubts.append(f"the {noun} {sort} was {verdict}")
            elif not source.is_painted and share(entrant.mask, cells) >= NOTABLE:
                self.doubts.append(f"the value {sort} was taken as solid, but nothing says so")

    def _close_calls(self, lead: Entrant, chosen: dict[Entrant, str]) -> Iterator[str]:
        name, is_guess = lead.candidate, not lead.candidate.verdict.told
        if is_guess and lead.sky and lead.candidate.source.is_painted:
            yield f"{name} is painted all over, and its tile {self._main.sky} was taken for the sky"
        elif is_guess and lead.claim <= Claim.PROP:
            yield f"{name} was taken as solid only for want of anything better"
        is_open = is_guess and not self._main.is_for_collisions
        weakest = Claim.FOREGROUND if lead.claim < Claim.LEDGE else lead.claim
        for other in self._contest.points:
            if other is lead or other.art_of or other.sky or other.is_hidden:
                continue
            if other in chosen:
                if is_open and max(lead.claim, other.claim) <= Claim.NAMELESS:
                    yield f"{name} and {other.candidate} were both taken as solid"
            elif is_open and self._is_rival(other, lead):
                yield f"{name} was taken as solid, but {other.candidate} is about as likely"
            elif self._buries(other):
                continue
            elif _looks_like_ledges(other) and share(other.tops, self.mask) < MOSTLY:
                yield f"{other.candidate} was left out, and its shapes look like platforms"
            elif is_open and other.claim >= weakest and self._is_more_floor(other, lead):
                yield f"{other.candidate} was left out, and may be solid too"

    def _is_rival(self, entrant: Entrant, lead: Entrant) -> bool:
        """Whether it came close in points, and would make a different level."""
        points = self._contest.points
        is_close = points[entrant] > points[lead] - CLOSE
        return is_close and share(entrant.mask, self.mask) < NEARLY_ALL

    def _is_more_floor(self, entrant: Entrant, lead: Entrant) -> bool:
        return self._new_floor(entrant) > SLIGHT * lead.floor and not self._is_trim(entrant)


def _is_thin(entrant: Entrant) -> bool:
    cells, tops = np.count_nonzero(entrant.mask[1:]), np.count_nonzero(entrant.tops)
    return not entrant.candidate.source.is_painted or bool(tops >= THIN * cells)


def _may_be_marker(entrant: Entrant) -> bool:
    """Objects that are called something else as well as "wall", such as a hint about walls."""
    source = entrant.candidate.source
    if entrant.claim < Claim.MATERIAL or source.verdict.meaning not in (UNKNOWN, Clue.PROP):
        return False
    names = (source.layer.items[index].names or ("",) for index in entrant.candidate.indices)
    vague = (UNKNOWN, Clue.PROP)
    is_odd = all(any(name_clue((name,), noun=True) in vague for name in each) for each in names)
    return is_odd or source.verdict.meaning == Clue.PROP


def _looks_like_ledges(entrant: Entrant) -> bool:
    """Nameless, invisible shapes that are all wide and flat."""
    candidate = entrant.candidate
    sizes = (size_of(candidate.source.layer.items[index]) for index in candidate.indices)
    is_nameless = entrant.claim == Claim.NAMELESS and candidate.sort == UNNAMED
    return is_nameless and candidate.is_bare and all(across >= 2 * down for across, down in sizes)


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
