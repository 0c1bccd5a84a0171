"""The one place that decides what another editor's layers, tiles and objects are."""

from collections.abc import Iterable, Iterator

import numpy as np

from snagless_game.formats.maps.classification import SOLID_KINDS, Reading, Verdict
from snagless_game.formats.maps.names import GROUND, IGNORE, UNKNOWN, Clue, name_clue, property_clue
from snagless_game.formats.maps.overrides import Corrections
from snagless_game.formats.maps.raw_map import Item, Layer, Properties, Sketch, bounds
from snagless_game.level import LevelError
from snagless_game.tiles import KIND

MAX_SPAWN_TILES = 8  # a layer called "Player" with more is the one that the player walks in
UNDECIDED = (UNKNOWN, *Clue)
SOLID_NAMES = (Clue.COLLISION, Clue.TERRAIN, Clue.MATERIAL)
NO_CLUE = Verdict(UNKNOWN, "as nothing marks it")
UNMARKED = Verdict(IGNORE, NO_CLUE.reason)
BY_SHAPES = "by its collision shapes"


def interpret(sketch: Sketch, user: Corrections) -> list[Reading]:
    """Each layer, with every item's meaning settled."""
    readings = [_first_look(layer, user) for layer in sketch.layers if layer.items]
    evidence = () if user.solid else _evidence_of_solids(readings)
    solid, reason = next((found for found in evidence if found[0]), (list[Reading](), ""))
    for reading in readings:
        all_solid = reading.verdict.told or reading.named(Clue.COLLISION)
        if reading in solid:
            reading.verdict = Verdict(GROUND, reason or reading.verdict.reason)
        elif reading.named(Clue.LEDGE) and reading.layer.visible:
            reading.verdict = reading.verdict._replace(meaning="platform")
        elif reading.named(*Clue):
            why = "as it fills the map" if reading.is_full else "as another layer is solid"
            reading.verdict = Verdict(UNKNOWN, why if solid or user.solid else NO_CLUE.reason)
        reading.items = _settle(reading, all_solid, loose_solids=not user.solid)
    if not solid and not user.solid and not any(r.has(*SOLID_KINDS) for r in readings):
        raise LevelError(sketch.files[0], _why_refused(sketch, readings))
    return readings


def _why_refused(sketch: Sketch, readings: list[Reading]) -> str:
    level = "" if sketch.id == sketch.files[0].stem else f"level '{sketch.id}': "
    if not (layers := ", ".join(r.summary() for r in readings if any(r.counts))):
        return f"{level}it has no tiles and no objects"
    advice = "pick one with --solid NAME"
    if any(r.is_full for r in readings):
        advice += ", and clear its sky or floor with --treat TILE=ignore"
    return f"{level}no layer is clearly solid; {advice}. The layers are {layers}"


def _guess(names: Iterable[str], properties: Properties, whose: str, noun: bool = False) -> Verdict:
    """A name outweighs the properties, unless all that it says is "solid"."""
    by_name = next(filter(None, (name_clue(name, noun) for name in names)), UNKNOWN)
    if by_name in UNDECIDED and (by_property := property_clue(properties)):
        return Verdict(by_property[0], f"by the property {by_property[1]}")
    return Verdict(by_name, f"by {whose} name") if by_name else NO_CLUE


def _first_look(layer: Layer, user: Corrections) -> Reading:
    """What the layer and each item say of themselves."""
    verdict = _guess(layer.names, layer.properties, "the layer's")
    by_group = _guess(layer.groups, {}, "its group's")
    vague = set(UNDECIDED) - {Clue.COLLISION}
    if verdict.meaning in vague and by_group.meaning not in vague:
        verdict = by_group
    items = [
        user.verdict(item) or _guess(item.names, item.properties, "its", noun=layer.grid is None)
        for item in layer.items
    ]
    counts = [1] * len(items)
    if verdict.meaning == "lamp" and (layer.grid is not None or layer.is_pictured):
        verdict = NO_CLUE  # it is painted glow, not lamps
    if layer.grid is not None:
        counts = [0, *np.bincount(layer.grid.ravel(), minlength=len(items))[1:].tolist()]
        # Painted crates are scenery or walls.
        items = [NO_CLUE if v.meaning == "crate" and not v.told else v for v in items]
        crowd = verdict.meaning == "spawn" and sum(counts) > MAX_SPAWN_TILES
        # A grid with walls in it is not all ladder for being called "Walls_and_ladders".
        mixed = layer.logical and any(v.meaning in SOLID_NAMES for v in items)
        if verdict.meaning == "crate" or crowd or (mixed and verdict.meaning in KIND):
            verdict = NO_CLUE
    return Reading(layer, user.verdict(layer) or verdict, items, counts)


def _evidence_of_solids(readings: list[Reading]) -> Iterator[tuple[list[Reading], str]]:
    """The layers that each sort of evidence points to, surest first, and any reason of its own."""
    undecided = [r for r in readings if r.named(*UNDECIDED)]
    logical = [r for r in undecided if r.is_grid and r.layer.logical]
    painted = [r for r in undecided if any(r.counts) and not r.is_full]
    behind = [r for r in undecided if r.layer.visible and not r.named(Clue.FOREGROUND)]
    shown = [r for r in behind if r in painted]
    tiles = [r for r in shown if r.is_grid]
    # Bare shapes in a layer named like terrain can be there only to collide with.
    bare = [r for r in painted if not r.is_grid and not r.layer.is_pictured]
    shapes = [r for r in bare if r.named(Clue.TERRAIN, Clue.MATERIAL)]

    named = [r for r in undecided if r.named(Clue.COLLISION) and (any(r.counts) or r in logical)]
    yield named and named + shapes, ""
    yield [r for r in logical if r.named(Clue.TERRAIN) or r.has(*SOLID_NAMES)], "by the names in it"
    yield logical if len(logical) == 1 else [], "as it is the only grid"
    marked = [r for r in behind if r.is_grid and r.has(Clue.COLLISION)]
    terrain = marked + [r for r in shown + bare if r.named(Clue.TERRAIN)]
    yield terrain and terrain + shapes, ""
    yield [r for r in shown if r.named(Clue.LEDGE)], ""
    yield [r for r in tiles if _is_shaped(r)], BY_SHAPES

    from_above = any(r.named(Clue.TERRAIN) and r.is_full for r in undecided)
    solid_objects = any(r.has(Clue.COLLISION, Clue.TERRAIN) for r in undecided if not r.is_grid)
    if from_above or solid_objects or any(r.named(GROUND) for r in readings):
        return  # whatever is left is scenery
    yield [r for r in tiles if r.named(Clue.MATERIAL)] + shapes, ""
    yield tiles if len(tiles) == 1 else [], "as it is the only layer left"
    yield [r for r in painted if r.named(Clue.TERRAIN, Clue.FOREGROUND)], ""
    grids = [r for r in readings if r.is_grid and any(r.counts) and r.named(IGNORE, *UNDECIDED)]
    if len(grids) == 1 and not grids[0].is_full and not grids[0].verdict.told:
        yield grids, "as it is the only tile layer"


def _is_shaped(reading: Reading) -> bool:
    """Whether its author gave every solid tile a collision shape, and not only the odd ones."""
    items, square = reading.layer.items, (0, 0, *reading.layer.cell)
    shaped = sum(count for item, count in zip(items, reading.counts, strict=True) if item.outlines)
    return shaped > sum(reading.counts) / 2 or any(
        len(points) == 4 and bounds(points) == square
        for item in items
        for points, _ in item.outlines
    )


def _settle(reading: Reading, all_solid: bool, loose_solids: bool) -> list[Verdict]:
    """Each item's meaning, from its own clue and its layer's: the first rule that applies.

    In a layer that is `all_solid`, an item needs no mark. With `loose_solids`, an object can be
    solid by its own word in a layer that is not.
    """
    layer, whole, is_grid = reading.layer, reading.verdict, reading.is_grid
    marks_matter = reading.has(Clue.COLLISION) and not (all_solid or layer.logical)
    only_ledges = reading.count([Clue.LEDGE]) == sum(reading.counts) and not layer.logical

    def settle(item: Item, own: Verdict) -> Verdict:
        if own.told:
            return own
        if whole.meaning == IGNORE or (whole.told and whole.meaning != GROUND):
            return whole
        if whole.meaning == UNKNOWN and is_grid and not (layer.visible or layer.logical):
            return Verdict(IGNORE, "as it is hidden")
        if own.meaning not in (IGNORE, *UNDECIDED):
            return own
        if whole.meaning not in (UNKNOWN, GROUND):
            someone_else = whole.meaning == "spawn" and item.names
            return UNMARKED if someone_else else whole
        if own.meaning == IGNORE:
            return own
        if own.meaning == Clue.LEDGE and not (only_ledges and whole.meaning == GROUND):
            return own._replace(meaning="platform")
        if whole.meaning == UNKNOWN:
            loose = loose_solids and not is_grid and own.meaning in (Clue.COLLISION, Clue.TERRAIN)
            return own._replace(meaning=GROUND) if loose else whole._replace(meaning=IGNORE)
        if marks_matter:
            return own._replace(meaning=GROUND) if own.meaning == Clue.COLLISION else UNMARKED
        if whole.reason == BY_SHAPES and not item.outlines:
            return Verdict(IGNORE, "as it has no collision shape")
        stranger = not is_grid and item.names and own.meaning == UNKNOWN
        return UNMARKED if stranger and not all_solid else whole

    def unless_point(item: Item, verdict: Verdict) -> Verdict:
        if verdict.meaning in KIND and not (is_grid or item.has_extent):
            return Verdict(IGNORE, "as it is only a point")
        return verdict

    return list(map(unless_point, layer.items, map(settle, layer.items, reading.items)))
