"""The one place that decides what another editor's layers, tiles and objects are."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from snagless.formats.hints import Corrections
from snagless.formats.names import (
    COLLISION,
    FOREGROUND,
    GROUND,
    IGNORE,
    LEDGE,
    MATERIAL,
    MEANINGS,
    SOLID_CLUES,
    TERRAIN,
    is_on,
    name_clue,
    property_clue,
)
from snagless.formats.sketch import Item, Layer, Properties, Sketch, bounds
from snagless.formats.source import suggest
from snagless.level import LevelError
from snagless.tiles import KIND

OWN_PROPERTY = "snagless"
FULL = 0.95  # a layer of looks that covers this share of its cells is a floor seen from above
MOST_NAMES = 8  # in one line of a message


class Verdict(NamedTuple):
    meaning: str | None  # the name of a kind or thing, IGNORE, or for now one of SOLID_CLUES
    reason: str
    told: bool = False  # by the user, and so not a guess


NO_CLUE = Verdict(None, "nothing marks it")
BY_SHAPES = "its tiles' collision shapes"
_SPOKEN: dict[str | None, str] = {
    IGNORE: "ignored",
    GROUND: "taken for solid ground",
    "platform": "taken for one-way platform",
    "lava": "taken for a hazard",
    "rock": "taken for breakable rock",
}


@dataclass(eq=False)
class Reading:
    """A layer, with a verdict on it and one on each of its items."""

    layer: Layer
    verdict: Verdict
    items: list[Verdict]
    counts: list[int]  # of each item

    def has(self, *clues: str) -> bool:
        return any(verdict.meaning in clues for verdict in self.items)

    def named(self, *clues: str | None) -> bool:
        return self.verdict.meaning in clues

    def present(self) -> Iterator[tuple[int, Item, Verdict]]:
        for index, item in enumerate(self.layer.items):
            if self.counts[index]:
                yield index, item, self.items[index]

    @property
    def solid_count(self) -> int:
        solid = (i for i, _, v in self.present() if v.meaning in KIND and KIND[v.meaning].solid)
        return sum(self.counts[index] for index in solid)

    def cells_of(self, indices: list[int]) -> NDArray[np.bool_]:
        """The mask of the grid's cells that hold any of these items."""
        assert self.layer.grid is not None
        return np.isin(range(len(self.items)), indices).take(self.layer.grid)


def interpret(sketch: Sketch, user: Corrections) -> tuple[list[Reading], list[str]]:
    """Each layer with every item's meaning settled, and an account of all that was decided."""
    notes = _check_names(sketch, user)
    readings = [_first_look(sketch, layer, user) for layer in sketch.layers if layer.items]
    chosen, reason = ([], "") if user.solid else _solid_layers(readings)
    for reading in readings:
        if reading in chosen:
            reading.verdict = Verdict(GROUND, reason or reading.verdict.reason)
        elif reading.named(LEDGE) and reading.layer.visible:
            reading.verdict = Verdict("platform", "its name, beside other solid ground")
        elif reading.named(*SOLID_CLUES):
            reading.verdict = Verdict(None, "another layer is solid")
    for reading in readings:
        reading.items = _settle(reading, loose_solids=not user.solid)
        notes += _account(reading)
    if not chosen and not user.solid and not any(r.solid_count for r in readings):
        raise LevelError(sketch.files[0], _nothing_solid(readings))
    return readings, notes


def _callings(named: Layer | Item) -> list[str]:
    """All the names by which the user can point at it."""
    tags = [key for key, value in named.properties.items() if is_on(value)]
    if isinstance(named, Layer):
        return [*named.names, *tags, *named.groups]
    return [named.label, *named.names, *tags]


def _check_names(sketch: Sketch, user: Corrections) -> list[str]:
    """Refuse missing files and a solid that is not there; other misses may be in another level."""
    notes = []
    for path in sketch.missing:
        if path.name.lower() not in user.told:
            cause = f"it needs {path}, which is missing; --treat {path.name}=ignore does without it"
            raise LevelError(sketch.files[0], cause)
        notes.append(f"{path.name} is missing, so any shapes and properties in it are too")
    if user.told:
        items = (item for layer in sketch.layers for item in layer.items)
        everything: list[Layer | Item] = [*sketch.layers, *items]
        known = {name.lower() for named in everything for name in _callings(named)}
        known |= {path.name.lower() for path in sketch.missing}
        for name in user.solid:
            if name.lower() not in known:
                layers = suggest(name, (layer.name for layer in sketch.layers))
                raise LevelError(sketch.files[0], f"nothing is named '{name}'; {layers}")
        notes += [
            f"{said_by} names '{name}', which is not in this level"
            for name, (_, said_by) in user.told.items()
            if name not in known
        ]
    return notes


def _told(sketch: Sketch, named: Layer | Item, user: Corrections) -> Verdict | None:
    for name in _callings(named) if user.told else ():
        if name.lower() in user.told:
            return Verdict(*user.told[name.lower()], told=True)
    for key, value in named.properties.items():
        if key.lower() == OWN_PROPERTY and value:
            word = str(value).lower().replace("one_way", "one-way")  # LDtk's enums have no hyphens
            if word not in MEANINGS:
                cause = f"the property {key} of '{_callings(named)[0]}' cannot be '{value}'"
                raise LevelError(sketch.files[0], f"{cause}; {suggest(word, MEANINGS)}")
            return Verdict(MEANINGS[word], f"the property {key}", told=True)
    return None


def _guess(names: Iterable[str], properties: Properties, noun: bool) -> Verdict:
    """A name outweighs the properties, unless all that it says is "solid"."""
    by_name = next(filter(None, (name_clue(name, noun) for name in names)), None)
    if by_name in (None, *SOLID_CLUES) and (by_property := property_clue(properties)):
        return Verdict(by_property[0], f"the property {by_property[1]}")
    return Verdict(by_name, "its name") if by_name else NO_CLUE


def _first_look(sketch: Sketch, layer: Layer, user: Corrections) -> Reading:
    verdict = _guess(layer.names, layer.properties, noun=False)
    by_group = _guess(layer.groups, {}, noun=False).meaning
    vague = (None, TERRAIN, LEDGE, MATERIAL, FOREGROUND)
    if verdict.meaning in vague and by_group not in vague:
        verdict = Verdict(by_group, "its group's name")
    objects = layer.grid is None
    items = [
        _told(sketch, item, user) or _guess(item.names, item.properties, noun=objects)
        for item in layer.items
    ]
    counts = [1] * len(items)
    if layer.grid is not None:
        counts = [0, *np.bincount(layer.grid.ravel(), minlength=len(items))[1:].tolist()]
        # Painted crates are scenery or walls, and a layer of painted light is not made of lamps.
        verdict = NO_CLUE if verdict.meaning in ("crate", "lamp") else verdict
        items = [NO_CLUE if v.meaning == "crate" and not v.told else v for v in items]
    return Reading(layer, _told(sketch, layer, user) or verdict, items, counts)


def _solid_layers(readings: list[Reading]) -> tuple[list[Reading], str]:
    """The layers that the surest evidence in this map points to, and what that evidence is."""
    undecided = [r for r in readings if r.named(None, *SOLID_CLUES)]
    logical = [r for r in undecided if r.layer.logical and r.layer.grid is not None]
    painted = [r for r in undecided if any(r.counts) and not _is_full(r)]
    shown = [r for r in painted if r.layer.visible and not r.named(FOREGROUND)]
    tiles = [r for r in shown if r.layer.grid is not None]
    marked = [r for r in undecided if r.layer.grid is not None and r.has(COLLISION)]
    marked = [r for r in marked if r.layer.visible and not r.named(FOREGROUND)]
    terrain = [r for r in shown if r.named(TERRAIN)]
    # With solid objects, or a floor seen from above, whatever is left over is only scenery.
    no_leftovers = any(
        r.has(COLLISION, TERRAIN) if r.layer.grid is None else r.named(TERRAIN) and _is_full(r)
        for r in undecided
    ) or any(r.named(GROUND) for r in readings)
    evidence = (
        ([r for r in undecided if r.named(COLLISION) and (any(r.counts) or r in logical)], ""),
        (
            [r for r in logical if r.named(TERRAIN) or r.has(COLLISION, TERRAIN, MATERIAL)],
            "the names in it",
        ),
        (logical if len(logical) == 1 else [], "the only grid"),
        (marked + terrain, ""),
        ([r for r in shown if r.named(LEDGE)], ""),
        ([r for r in tiles if _is_shaped(r)], BY_SHAPES),
        ([] if no_leftovers else [r for r in tiles if r.named(MATERIAL)], ""),
        (tiles if len(tiles) == 1 and not no_leftovers else [], "the only layer left"),
        ([] if no_leftovers else [r for r in painted if r.named(TERRAIN, FOREGROUND)], ""),
    )
    return next(((found, why) for found, why in evidence if found), ([], ""))


def _is_full(reading: Reading) -> bool:
    grid = reading.layer.grid
    return (
        grid is not None and not reading.layer.logical and sum(reading.counts) >= FULL * grid.size
    )


def _is_shaped(reading: Reading) -> bool:
    """Whether its author gave every solid tile a collision shape, and not only the odd ones."""
    shaped = sum(reading.counts[index] for index, item, _ in reading.present() if item.outlines)
    square = (0, 0, *reading.layer.cell)
    return shaped > sum(reading.counts) / 2 or any(
        len(outline.points) == 4 and bounds(outline.points) == square
        for item in reading.layer.items
        for outline in item.outlines
    )


def _settle(reading: Reading, loose_solids: bool) -> list[Verdict]:
    """Each item's meaning, from its own clue and its layer's."""
    layer, whole = reading.layer, reading.verdict
    objects = layer.grid is None
    # Where some tiles are marked solid, the others are not, unless the whole layer is for that.
    by_name = whole.told or _guess(layer.names, layer.properties, False).meaning == COLLISION
    choosy = reading.has(COLLISION) and not (by_name or layer.logical)
    only_ledges = all(v.meaning == LEDGE for _, _, v in reading.present()) and not layer.logical
    unmarked = NO_CLUE._replace(meaning=IGNORE)

    def settle(item: Item, own: Verdict) -> Verdict:
        if own.told:
            return own
        if whole.meaning == IGNORE or (whole.told and whole.meaning != GROUND):
            return whole
        if whole.meaning is None and not (layer.visible or objects or layer.logical):
            return Verdict(IGNORE, "hidden")
        if own.meaning not in (None, IGNORE, *SOLID_CLUES):
            return own
        if whole.meaning not in (None, GROUND):
            someone_else = whole.meaning == "spawn" and item.names
            return unmarked if someone_else else whole
        if own.meaning == LEDGE and not (only_ledges and whole.meaning == GROUND):
            return own._replace(meaning="platform")
        if own.meaning == IGNORE:
            return own
        if whole.meaning is None:
            if objects and loose_solids and own.meaning in (COLLISION, TERRAIN):
                return own._replace(meaning=GROUND)
            return whole._replace(meaning=IGNORE)
        if choosy:
            return own._replace(meaning=GROUND) if own.meaning == COLLISION else unmarked
        if whole.reason == BY_SHAPES and not item.outlines:
            return Verdict(IGNORE, "no collision shape")
        if objects and not by_name and item.names and own.meaning is None:
            return unmarked
        return whole

    return list(map(settle, layer.items, reading.items))


def _some(names: Iterable[str]) -> str:
    names = list(dict.fromkeys(names))
    more = f" and {len(names) - MOST_NAMES} more" if len(names) > MOST_NAMES else ""
    return ", ".join(f"'{name}'" for name in names[:MOST_NAMES]) + more


def _account(reading: Reading) -> Iterator[str]:
    """One line for each different verdict in the layer."""
    layer = reading.layer
    counts, labels = Counter[Verdict](), dict[Verdict, list[str]]()
    for index, item, verdict in reading.present():
        counts[verdict] += reading.counts[index]
        labels.setdefault(verdict, []).append(item.names[0] if item.names else item.label)
    for verdict, count in counts.most_common():
        unit = ("object" if layer.grid is None else "cell") + "s" * (count != 1)
        detailed = layer.grid is None or layer.logical or verdict != counts.most_common(1)[0][0]
        which = f" of {_some(labels[verdict])}" if detailed else ""
        taken = _SPOKEN.get(verdict.meaning, f"taken for {verdict.meaning}")
        yield f"layer '{layer.name}': {count:,} {unit}{which} {taken} ({verdict.reason})"


def _nothing_solid(readings: list[Reading]) -> str:
    candidates = [r for r in readings if any(r.counts)]
    if not candidates:
        return "it has no tiles or objects, so there is nothing to stand on"
    layers = ", ".join(
        f"'{r.layer.name}' ({sum(r.counts):,} {'objects' if r.layer.grid is None else 'cells'}"
        + (", fills the map)" if _is_full(r) else ")")
        for r in candidates
    )
    return f"no layer is clearly solid; pick one with --solid NAME. The layers are {layers}"
