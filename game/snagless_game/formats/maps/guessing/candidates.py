"""The parts of a map that might be solid, and how strongly their names say so."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import cached_property

import numpy as np

from snagless_game.formats.maps.guessing.verdicts import (
    FLOOR_KINDS,
    JudgedLayer,
    Verdict,
    name_within,
    sort_of,
)
from snagless_game.formats.maps.names import IGNORE, UNDECIDED, UNKNOWN, Clue, tags, type_of, words
from snagless_game.formats.maps.raw_map import UNNAMED, MapLayer
from snagless_game.formats.masks import neighbour
from snagless_game.things import THINGS
from snagless_game.tiles import Mask


class Claim(IntEnum):
    """How strongly a candidate's names say that it is solid, weakest first."""

    OTHER = auto()  # it is named for ladders or a hazard
    SCENERY = auto()
    PROP = auto()
    UNKNOWN_OBJECT = auto()  # it has a name, but not one that we know
    FOREGROUND = auto()
    NAMELESS = auto()
    MATERIAL = auto()
    LEDGE = auto()
    TERRAIN = auto()
    MARKED = auto()  # its tiles have a property such as `collides`
    COLLISION = auto()


@dataclass(eq=False)
class Candidate:
    """Features of one layer that are solid together or not at all."""

    judged: JudgedLayer
    indices: list[int]
    claim: Claim
    verdict: Verdict  # what its names make it, and why
    sort: str = ""  # for objects

    @property
    def layer(self) -> MapLayer:
        return self.judged.layer

    @property
    def name(self) -> str:
        """What a side file calls it. That is the same in every room of a project."""
        return name_within(self.layer, self.sort) if self.sort else self.layer.name

    @property
    def is_int_grid(self) -> bool:
        return self.layer.is_grid and self.layer.logical

    @property
    def is_hidden(self) -> bool:
        """Whether it is hidden tiles. Those are a draft, unless they are named for collisions."""
        return self.layer.is_painted and not self.layer.visible and self.claim < Claim.COLLISION

    @cached_property
    def tops(self) -> Mask:
        """The cells of a grid that could be stood on."""
        cells = self.layer.cells_of(self.indices)
        tops = cells & ~neighbour(cells, down=-1)
        tops[0] = False
        return tops

    @cached_property
    def floor(self) -> float:
        """The length of floor that it would give, in pixels."""
        if self.layer.is_grid:
            return int(np.count_nonzero(self.tops)) * self.layer.cell[0]
        return sum(self.layer.features[index].size[0] for index in self.indices)

    def __str__(self) -> str:
        layer = f"layer '{self.layer.name}'"
        is_whole = self.layer.is_grid or len(self.indices) == len(self.layer.features)
        return layer if is_whole else f"'{self.sort}' in {layer}"


def candidates(judged: JudgedLayer) -> Iterator[Candidate]:
    """A layer's candidates: its grid or each sort of object, and what the user calls solid."""
    layer, whole, floors = judged.layer, judged.verdict, judged.indices(FLOOR_KINDS)
    if told := [index for index in floors if judged.verdicts[index].told]:
        first = told[0]
        sort = sort_of(layer, layer.features[first])
        yield Candidate(judged, told, Claim.TERRAIN, judged.verdicts[first], sort)
    if whole.meaning in THINGS or (whole.told and whole.meaning not in FLOOR_KINDS):
        return
    usable = sorted({*judged.indices(UNDECIDED), *floors} - {*told})
    if not layer.is_grid:
        yield from _objects(judged, [i for i in usable if layer.features[i].has_extent])
    elif usable:
        grid = Candidate(judged, usable, _claim(whole), whole)
        yield _without_props(grid) if layer.logical else _only_marked(grid)


def _claim(verdict: Verdict) -> Claim:
    if verdict.meaning in FLOOR_KINDS:
        return Claim.LEDGE if verdict.meaning == "platform" else Claim.TERRAIN
    if isinstance(verdict.meaning, Clue):
        return Claim[verdict.meaning.name]
    return {UNKNOWN: Claim.NAMELESS, IGNORE: Claim.SCENERY}.get(verdict.meaning, Claim.OTHER)


def _is_all_solid(judged: JudgedLayer) -> bool:
    """Whether the layer's own name leaves no need for a mark on each feature."""
    return judged.verdict.meaning in (Clue.COLLISION, *FLOOR_KINDS)


def _without_props(grid: Candidate) -> Candidate:
    """In an IntGrid, values with names such as "plant" or "door" are open."""
    kept = [index for index in grid.indices if grid.judged.verdicts[index].meaning != Clue.PROP]
    return replace(grid, indices=kept) if kept and not grid.verdict.told else grid


def _only_marked(grid: Candidate) -> Candidate:
    """Where the author has marked some tiles as solid, the others are open.

    A name or property such as `collides` is always a mark. A collision shape, or a true property
    of any other name, is one only if most of the layer's cells have it.
    """
    judged, layer, marks = grid.judged, grid.layer, dict[str, list[int]]()
    if _is_all_solid(judged):
        return grid
    if marked := judged.indices([Clue.COLLISION]):
        claim, reason = Claim.MARKED, judged.verdicts[marked[0]].reason
    else:
        for index in grid.indices:
            if layer.features[index].outlines:
                marks.setdefault("by its collision shapes", []).append(index)
            for key in tags(layer.features[index].properties):
                marks.setdefault(f"by the property {key}", []).append(index)
        reason, marked = max(marks.items(), key=lambda m: layer.count(m[1]), default=("", []))
        claim = Claim.MATERIAL
        if 2 * layer.count(marked) <= layer.count(grid.indices):
            return grid
    kept = {*marked, *judged.indices([Clue.TERRAIN, Clue.LEDGE, *FLOOR_KINDS])} & {*grid.indices}
    # A marked tile keeps its mark in every layer, so the mark does not make scenery solid.
    claim = max(claim, grid.claim) if grid.claim >= Claim.NAMELESS else grid.claim
    return Candidate(judged, sorted(kept), claim, grid.verdict._replace(reason=reason))


def _objects(judged: JudgedLayer, usable: list[int]) -> Iterator[Candidate]:
    """An object is judged by its name; or by its layer's, if it has none or that means solid.

    As with tiles, where the author has marked some objects as solid, the unmarked ones are not.
    """
    layer, whole, has_marks = judged.layer, judged.verdict, judged.indices([Clue.COLLISION])
    groups: dict[tuple[Claim, Verdict, str], list[int]] = {}
    for index in usable if _claim(whole) > Claim.SCENERY else ():
        feature, own = layer.features[index], judged.verdicts[index]
        is_named = any(map(words, feature.names)) or type_of(feature.properties)
        claim = _claim(own)
        if (_is_all_solid(judged) and own.meaning not in (Clue.LEDGE, *FLOOR_KINDS)) or (
            own.meaning == UNKNOWN and not is_named and not has_marks
        ):
            own, claim = whole, _claim(whole)
        elif own.meaning == UNKNOWN:
            claim = min(_claim(whole), Claim.UNKNOWN_OBJECT)
        sort = sort_of(layer, feature) if is_named else UNNAMED
        groups.setdefault((claim, own, sort), []).append(index)
    for (claim, own, sort), indices in groups.items():
        yield Candidate(judged, indices, claim, own, sort)
