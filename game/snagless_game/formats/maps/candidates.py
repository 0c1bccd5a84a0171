"""The parts of a map that might be solid, and how strongly their names claim to be."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from snagless_game.artwork import Pair
from snagless_game.formats.maps.classification import FLOOR_KINDS, ClassifiedLayer, Verdict, sort_of
from snagless_game.formats.maps.names import IGNORE, UNDECIDED, UNKNOWN, Clue, is_on, type_of, words
from snagless_game.formats.maps.raw_map import UNNAMED, Item, bounds
from snagless_game.formats.masks import FEWEST, MOSTLY, NEARLY_ALL, floors, share, walkable
from snagless_game.things import THINGS

Key = tuple[str, str, bool]


class Claim(IntEnum):
    """The points that a candidate starts with."""

    COLLISION = 8
    MARKED = 6  # its tiles have a property that says so
    TERRAIN = 5
    LEDGE = 4  # also, its tiles have collision shapes
    MATERIAL = 3
    NAMELESS = 1
    FOREGROUND = 0
    UNKNOWN_OBJECT = -1  # it has a name, but none that is known
    PROP = -2
    SCENERY = -4
    OTHER = -6  # a layer that is named for ladders or a hazard


@dataclass(eq=False)
class Candidate:
    """Items of one layer that are solid together or not at all."""

    source: ClassifiedLayer
    indices: list[int]
    claim: Claim
    verdict: Verdict  # what its name makes it, and why
    sort: str = ""  # of its objects

    @property
    def key(self) -> Key:
        """The same in every room of a project."""
        return self.source.layer.name, self.sort, self.source.is_grid

    @property
    def is_logical_grid(self) -> bool:
        return self.source.is_grid and self.source.layer.logical

    @cached_property
    def is_bare(self) -> bool:
        """Shapes that are not drawn in the game."""
        layer = self.source.layer
        items = [] if self.source.is_grid else [layer.items[index] for index in self.indices]
        if not items or any(item.picture for item in items):
            return False
        return not layer.logical or len({item.size for item in items}) >= FEWEST  # stretched to fit

    def __str__(self) -> str:
        layer = self.source.layer
        is_whole = self.source.is_grid or len(self.indices) == len(layer.items)
        return f"layer '{layer.name}'" if is_whole else f"'{self.sort}' in layer '{layer.name}'"


def candidates(source: ClassifiedLayer) -> Iterator[Candidate]:
    """One for a grid, and one for each sort of object; and apart, whatever the user calls solid."""
    whole = source.verdict
    firm = source.indices(FLOOR_KINDS)
    if told := [index for index in firm if source.items[index].told]:
        yield Candidate(source, told, Claim.TERRAIN, source.items[told[0]], "told")
    if whole.meaning in THINGS or (whole.told and whole.meaning not in FLOOR_KINDS):
        return
    usable = sorted({*source.indices(UNDECIDED), *firm} - set(told))
    if not source.is_grid:
        yield from _objects(source, [i for i in usable if source.layer.items[i].has_extent])
    elif usable:
        yield _values(source, usable) if source.layer.logical else _tiles(source, usable)


def _claim(verdict: Verdict) -> Claim:
    if verdict.meaning in FLOOR_KINDS:
        return Claim.LEDGE if verdict.meaning == "platform" else Claim.TERRAIN
    if verdict.meaning == UNKNOWN:
        return Claim.NAMELESS
    if verdict.meaning in UNDECIDED:
        return Claim[verdict.meaning.upper()]
    return Claim.SCENERY if verdict.meaning == IGNORE else Claim.OTHER


def _is_all_solid(source: ClassifiedLayer) -> bool:
    """Whether the layer's own name leaves no need for a mark on each item."""
    return source.verdict.meaning == Clue.COLLISION or source.verdict.meaning in FLOOR_KINDS


def _values(source: ClassifiedLayer, usable: list[int]) -> Candidate:
    """An IntGrid speaks through its auto tiles' tags and its values' names, as well as its name."""
    verdict = source.verdict
    if _claim(verdict) <= Claim.SCENERY or verdict.told:
        return Candidate(source, usable, _claim(verdict), verdict)
    tagged = [index for index in usable if source.layer.items[index].properties]
    if tagged and share(floors(source.cells_of(usable)), source.cells_of(tagged)) >= NEARLY_ALL:
        kept = {*tagged, *source.indices([Clue.LEDGE, *FLOOR_KINDS])} & {*usable}
        reason = source.items[tagged[0]].reason
        return Candidate(source, sorted(kept), Claim.COLLISION, Verdict(Clue.COLLISION, reason))
    for clue in () if _is_all_solid(source) else (Clue.COLLISION, Clue.TERRAIN, Clue.MATERIAL):
        if source.indices([clue]) and Claim[clue.upper()] > _claim(verdict):
            verdict = Verdict(clue, "by the names in it")
    usable = [index for index in usable if source.items[index].meaning != Clue.PROP] or usable
    return Candidate(source, usable, _claim(verdict), verdict)


def _tiles(source: ClassifiedLayer, usable: list[int]) -> Candidate:
    """Where the author has marked some tiles as solid, the others are not."""
    verdict, claim = source.verdict, _claim(source.verdict)
    if verdict.meaning in FLOOR_KINDS or not (found := _marks(source, usable)):
        return Candidate(source, usable, claim, verdict)
    marked, by_marks, reason = found
    # A tileset's marks come along into every layer, so they do not make a foreground solid.
    if claim >= Claim.NAMELESS:
        claim = max(claim, by_marks)
    named = {Clue.TERRAIN, Clue.LEDGE, *FLOOR_KINDS}
    kept = [index for index in usable if index in marked or source.items[index].meaning in named]
    return Candidate(source, kept, claim, verdict._replace(reason=reason))


def _marks(source: ClassifiedLayer, usable: list[int]) -> tuple[set[int], Claim, str] | None:
    """The marked tiles: by a word for collision, by collision shapes, or by any common property."""
    layer, half = source.layer, source.count(usable) / 2
    marked = source.indices([Clue.COLLISION])
    if _is_all_solid(source):  # then only tiles that nobody has described at all can be left out
        if source.count(marked) <= half:
            return None
        marked += [index for index in usable if layer.items[index].properties]
    if marked:
        return set(marked), Claim.MARKED, source.items[marked[0]].reason

    shaped = [index for index in usable if layer.items[index].outlines]
    # Nobody draws a square around a tile that is solid anyway, unless it is one of a set of slopes.
    squares = [index for index in shaped if _fills(layer.items[index], layer.cell)]
    is_named = _claim(source.verdict) >= Claim.LEDGE
    if source.count(squares if is_named else shaped) > half or (
        squares and not is_named and _floor(source, shaped) >= MOSTLY * _floor(source, usable)
    ):
        return set(shaped), Claim.LEDGE, "by its collision shapes"

    tagged, cells = dict[str, set[int]](), Counter[str]()
    for index in usable:
        for key, value in layer.items[index].properties.items():
            if is_on(value) and value != "" and source.items[index].meaning not in FLOOR_KINDS:
                tagged.setdefault(key, set()).add(index)
                cells[key] += source.counts[index]
    for key, count in cells.most_common(1):
        if count > half:
            return tagged[key], Claim.MATERIAL, f"by the property {key}"
    return None


def _floor(source: ClassifiedLayer, indices: list[int]) -> int:
    return walkable(floors(source.cells_of(indices)))


def _fills(tile: Item, cell: Pair) -> bool:
    return any(len(points) == 4 and bounds(points) == (0, 0, *cell) for points, _ in tile.outlines)


def _objects(source: ClassifiedLayer, usable: list[int]) -> Iterator[Candidate]:
    """An object goes by its own name; with none, or in a collision layer, by its layer's."""
    layer, whole = source.layer, source.verdict
    groups: dict[tuple[Claim, Verdict, str], list[int]] = {}
    if _claim(whole) <= Claim.SCENERY:
        return
    is_marked = layer.is_pictured and bool(source.indices([Clue.COLLISION]))
    for index in usable:
        item, own = layer.items[index], source.items[index]
        is_named = any(map(words, item.names)) or type_of(item.properties)
        if (_is_all_solid(source) and own.meaning not in (Clue.LEDGE, *FLOOR_KINDS)) or (
            own.meaning == UNKNOWN and not (is_named or is_marked)
        ):
            own, claim = whole, _claim(whole)
        elif own.meaning == UNKNOWN and (is_marked or _claim(whole) < Claim.MATERIAL):
            claim = Claim.PROP if is_marked else min(_claim(whole), Claim.UNKNOWN_OBJECT)
        else:
            claim = _claim(own)
        sort = sort_of(layer, item) if is_named else UNNAMED
        groups.setdefault((claim, own, sort), []).append(index)
    for (claim, own, sort), indices in groups.items():
        yield Candidate(source, indices, claim, own, sort)
