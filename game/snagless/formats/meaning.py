"""The one place that decides what another editor's layers, tiles and objects are."""

from collections.abc import Iterable, Iterator

import numpy as np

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
from snagless.formats.verdicts import Reading, Verdict
from snagless.level import LevelError
from snagless.tiles import KIND

OWN_PROPERTY = "snagless"
SOLID_NAMES = (COLLISION, TERRAIN, MATERIAL)
NO_CLUE = Verdict(None, "as nothing marks it")
UNMARKED = Verdict(IGNORE, NO_CLUE.reason)
BY_SHAPES = "by its collision shapes"


def interpret(sketch: Sketch, user: Corrections) -> tuple[list[Reading], list[str]]:
    """Each layer with every item's meaning settled, and an account of what is to be used."""
    notes = _check_names(sketch, user)
    readings = [_first_look(sketch, layer, user) for layer in sketch.layers if layer.items]
    tiers = () if user.solid else _evidence_of_solids(readings)
    chosen, reason = next((tier for tier in tiers if tier[0]), (list[Reading](), ""))
    for reading in readings:
        for_solids = reading.verdict.told or reading.named(COLLISION)
        if reading in chosen:
            reading.verdict = Verdict(GROUND, reason or reading.verdict.reason)
        elif reading.named(LEDGE) and reading.layer.visible:
            reading.verdict = reading.verdict._replace(meaning="platform")
        elif reading.named(*SOLID_CLUES):
            reading.verdict = Verdict(None, "as another layer is solid")
        reading.items = _settle(reading, for_solids, loose_solids=not user.solid)
        notes += reading.account(ignored=False)
    if not chosen and not user.solid and not any(r.solid_count for r in readings):
        layers = ", ".join(r.summary() for r in readings if any(r.counts))
        cause = f"no layer is clearly solid; pick one with --solid NAME. The layers are {layers}"
        raise LevelError(sketch.files[0], cause if layers else "it has no tiles and no objects")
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
            meaning, said_by = user.told[name.lower()]
            return Verdict(meaning, f"by {said_by}", told=True)
    for key, value in named.properties.items():
        if key.lower() == OWN_PROPERTY and value:
            word = str(value).lower().replace("one_way", "one-way")  # LDtk's enums have no hyphens
            if word not in MEANINGS:
                cause = f"the property {key} of '{_callings(named)[0]}' cannot be '{value}'"
                raise LevelError(sketch.files[0], f"{cause}; {suggest(word, MEANINGS)}")
            return Verdict(MEANINGS[word], f"by the property {key}", told=True)
    return None


def _guess(names: Iterable[str], properties: Properties, whose: str, noun: bool = False) -> Verdict:
    """A name outweighs the properties, unless all that it says is "solid"."""
    by_name = next(filter(None, (name_clue(name, noun) for name in names)), None)
    if by_name in (None, *SOLID_CLUES) and (by_property := property_clue(properties)):
        return Verdict(by_property[0], f"by the property {by_property[1]}")
    return Verdict(by_name, f"by {whose} name") if by_name else NO_CLUE


def _first_look(sketch: Sketch, layer: Layer, user: Corrections) -> Reading:
    verdict = _guess(layer.names, layer.properties, "the layer's")
    by_group = _guess(layer.groups, {}, "its group's")
    vague = (None, TERRAIN, LEDGE, MATERIAL, FOREGROUND)
    if verdict.meaning in vague and by_group.meaning not in vague:
        verdict = by_group
    items = [
        _told(sketch, item, user) or _guess(item.names, item.properties, "its", layer.grid is None)
        for item in layer.items
    ]
    counts = [1] * len(items)
    if layer.grid is not None:
        counts = [0, *np.bincount(layer.grid.ravel(), minlength=len(items))[1:].tolist()]
        # Painted crates are scenery or walls, and a layer of painted light is not made of lamps.
        items = [NO_CLUE if v.meaning == "crate" and not v.told else v for v in items]
        # A grid with walls in it is not all ladder for being called "Walls_and_ladders".
        mixed = layer.logical and any(v.meaning in SOLID_NAMES for v in items)
        if verdict.meaning in ("crate", "lamp") or (mixed and verdict.meaning in KIND):
            verdict = NO_CLUE
    return Reading(layer, _told(sketch, layer, user) or verdict, items, counts)


def _evidence_of_solids(readings: list[Reading]) -> Iterator[tuple[list[Reading], str]]:
    """The layers that each sort of evidence points to, surest first, and any reason of its own."""
    undecided = [r for r in readings if r.named(None, *SOLID_CLUES)]
    logical = [r for r in undecided if r.is_grid and r.layer.logical]
    painted = [r for r in undecided if any(r.counts) and not r.is_full]
    shown = [r for r in painted if r.layer.visible and not r.named(FOREGROUND)]
    tiles = [r for r in shown if r.is_grid]
    # Bare shapes in a layer named as terrain can be there only to collide with.
    shapes = [r for r in painted if r.named(TERRAIN) and not r.is_grid and not r.layer.is_pictured]

    named = [r for r in undecided if r.named(COLLISION) and (any(r.counts) or r in logical)]
    yield named and named + shapes, ""
    yield [r for r in logical if r.named(TERRAIN) or r.has(*SOLID_NAMES)], "by the names in it"
    yield logical if len(logical) == 1 else [], "as it is the only grid"
    marked = [r for r in undecided if r.is_grid and r.layer.visible and r.has(COLLISION)]
    marked = [r for r in marked if not r.named(FOREGROUND)]
    yield marked + shapes + [r for r in shown if r.named(TERRAIN)], ""
    yield [r for r in shown if r.named(LEDGE)], ""
    yield [r for r in tiles if _is_shaped(r)], BY_SHAPES

    from_above = any(r.named(TERRAIN) and r.is_full for r in undecided)
    solid_objects = any(r.has(COLLISION, TERRAIN) for r in undecided if not r.is_grid)
    if from_above or solid_objects or any(r.named(GROUND) for r in readings):
        return  # whatever is left is scenery
    yield [r for r in tiles if r.named(MATERIAL)], ""
    yield tiles if len(tiles) == 1 else [], "as it is the only layer left"
    yield [r for r in painted if r.named(TERRAIN, FOREGROUND)], ""


def _is_shaped(reading: Reading) -> bool:
    """Whether its author gave every solid tile a collision shape, and not only the odd ones."""
    shaped = sum(reading.counts[index] for index, item, _ in reading.present() if item.outlines)
    square = (0, 0, *reading.layer.cell)
    return shaped > sum(reading.counts) / 2 or any(
        len(outline.points) == 4 and bounds(outline.points) == square
        for item in reading.layer.items
        for outline in item.outlines
    )


def _settle(reading: Reading, for_solids: bool, loose_solids: bool) -> list[Verdict]:
    """Each item's meaning, from its own clue and its layer's.

    All that is in a layer `for_solids` is solid unless it says otherwise. With `loose_solids`, an
    object can be solid by its own word in a layer that is not.
    """
    layer, whole = reading.layer, reading.verdict
    marks_matter = reading.has(COLLISION) and not (for_solids or layer.logical)
    only_ledges = all(v.meaning == LEDGE for _, _, v in reading.present()) and not layer.logical

    def in_solid_layer(item: Item, own: Verdict) -> Verdict:
        if own.meaning == LEDGE and not only_ledges:
            return own._replace(meaning="platform")
        if marks_matter:
            return own._replace(meaning=GROUND) if own.meaning == COLLISION else UNMARKED
        if whole.reason == BY_SHAPES and not item.outlines:
            return Verdict(IGNORE, "as it has no collision shape")
        stranger = not reading.is_grid and item.names and own.meaning is None
        return UNMARKED if stranger and not for_solids else whole

    def in_other_layer(own: Verdict) -> Verdict:
        if own.meaning == LEDGE:
            return own._replace(meaning="platform")
        if own.meaning in (COLLISION, TERRAIN) and loose_solids and not reading.is_grid:
            return own._replace(meaning=GROUND)
        return whole._replace(meaning=IGNORE)

    def settle(item: Item, own: Verdict) -> Verdict:
        if own.told:
            return own
        if whole.meaning == IGNORE or (whole.told and whole.meaning != GROUND):
            return whole
        if whole.meaning is None and reading.is_grid and not (layer.visible or layer.logical):
            return Verdict(IGNORE, "as it is hidden")
        if own.meaning not in (None, IGNORE, *SOLID_CLUES):
            return own
        if whole.meaning not in (None, GROUND):
            someone_else = whole.meaning == "spawn" and item.names
            return UNMARKED if someone_else else whole
        if own.meaning == IGNORE:
            return own
        return in_solid_layer(item, own) if whole.meaning else in_other_layer(own)

    def unless_point(item: Item, verdict: Verdict) -> Verdict:
        if verdict.meaning in KIND and not (reading.is_grid or item.has_extent):
            return Verdict(IGNORE, "as it is only a point")
        return verdict

    return list(map(unless_point, layer.items, map(settle, layer.items, reading.items)))
