"""From names to meanings: what each layer and item says of itself, and what it is in the end.

`propose` reads the names. Ladders, hazards, gems and the like need no more than that. What is
solid is left open, as a Clue, for `solids` to decide from the geometry; then `settle` gives every
item its meaning.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from snagless_game.formats.maps.classification import FLOOR_KINDS, ClassifiedLayer, Verdict
from snagless_game.formats.maps.names import (
    GROUND,
    IGNORE,
    UNDECIDED,
    UNKNOWN,
    Clue,
    name_clue,
    property_clue,
)
from snagless_game.formats.maps.overrides import Corrections
from snagless_game.formats.maps.raw_map import Item, Layer, Properties
from snagless_game.tiles import KIND

MAX_SPAWN_TILES = 8  # a layer called "Player" with more is the one that the player walks in
NO_CLUE = Verdict(UNKNOWN, "as nothing marks it")
UNMARKED = Verdict(IGNORE, NO_CLUE.reason)


def propose(layer: Layer, user: Corrections) -> ClassifiedLayer:
    """What the layer and each item say of themselves, unless the user says otherwise."""
    is_grid = layer.grid is not None
    items = [user.item_verdict(layer, item) or _item_clue(item, is_grid) for item in layer.items]
    counts = [1] * len(items)
    if is_grid:
        stacked = sum(np.bincount(grid.ravel(), minlength=len(items)) for grid in layer.grids)
        counts = [0, *np.asarray(stacked)[1:].tolist()]
    verdict = user.layer_verdict(layer) or _layer_clue(layer, items, sum(counts))
    present = {own for own, count in zip(items, counts, strict=True) if count}
    if verdict.told and verdict.meaning == GROUND and len(present) == 1:
        # Items keep their own meanings in a layer that is called solid, unless that leaves none.
        [own] = present
        if not own.told and own.meaning not in {*UNDECIDED, *FLOOR_KINDS, "spawn"}:
            items = [NO_CLUE] * len(items)
    return ClassifiedLayer(layer, verdict, items, counts)


def _clue(names: tuple[str, ...], properties: Properties, whose: str, noun: bool) -> Verdict:
    """A name outweighs the properties, unless all that it says is "solid"."""
    by_name = name_clue(names, noun)
    if by_name in UNDECIDED and (by_property := property_clue(properties, noun and bool(names))):
        return Verdict(by_property[0], f"by the property {by_property[1]}")
    return Verdict(by_name, f"by {whose} name") if by_name else NO_CLUE


def _as_painted(verdict: Verdict) -> Verdict:
    """Painted crates are scenery or walls, and painted lifts stand still."""
    if verdict.meaning == "crate":
        return NO_CLUE
    return verdict._replace(meaning="platform") if verdict.meaning == "lift" else verdict


def _item_clue(item: Item, in_grid: bool) -> Verdict:
    if item.is_path:
        return Verdict(IGNORE, "as it is another object's path")
    if item.is_text:
        return Verdict(IGNORE, "as it is text")
    verdict = _clue(item.names, item.properties, "its", noun=not in_grid)
    return _as_painted(verdict) if in_grid else verdict


def _layer_clue(layer: Layer, items: list[Verdict], count: int) -> Verdict:
    verdict = _clue(layer.names, layer.properties, "the layer's", noun=False)
    by_group = _clue(layer.groups, {}, "its group's", noun=False)
    vague = UNDECIDED - {Clue.COLLISION}
    if verdict.meaning in vague and by_group.meaning not in vague:
        verdict = by_group
    if verdict.meaning in vague and layer.parallax != (1, 1):
        return Verdict(IGNORE, "as it scrolls with parallax")
    if verdict.meaning == "lamp" and (layer.grid is not None or layer.is_pictured):
        return Verdict(Clue.PROP, "as it is painted glow")
    if layer.grid is None:
        return verdict
    # A grid with walls in it is not all ladder for being called "Walls_and_ladders".
    has_walls = any(v.meaning in (Clue.COLLISION, Clue.TERRAIN, Clue.MATERIAL) for v in items)
    mixed = layer.logical and has_walls and verdict.meaning in KIND
    crowd = verdict.meaning == "spawn" and count > MAX_SPAWN_TILES
    return NO_CLUE if mixed or crowd else _as_painted(verdict)


def settle(proposed: ClassifiedLayer, judged: Mapping[int, Verdict]) -> ClassifiedLayer:
    """The layer with a kind, a thing or IGNORE for each item. `judged` is from the geometry."""
    layer, whole = proposed.layer, proposed.verdict
    is_solid = any(verdict.meaning in FLOOR_KINDS for verdict in judged.values())
    if is_solid and whole.meaning not in FLOOR_KINDS:
        whole = NO_CLUE  # whatever it was called, the map shows that it is terrain
    is_draft = proposed.is_painted and not layer.visible and not is_solid

    def meaning_of(index: int, item: Item, own: Verdict) -> Verdict:
        if own.told:
            return own
        if whole.meaning == IGNORE or (whole.told and whole.meaning != GROUND):
            return whole
        if is_draft and whole.meaning in UNDECIDED:
            return Verdict(IGNORE, "as it is hidden")
        if own.meaning != IGNORE and own.meaning not in UNDECIDED:
            return own
        if index in judged:
            return judged[index]
        if item.is_path or item.is_text:
            return own
        if whole.meaning not in UNDECIDED and whole.meaning != GROUND:
            is_someone_else = whole.meaning == "spawn" and item.names and len(layer.items) > 1
            return UNMARKED if is_someone_else else whole
        if own.meaning == Clue.LEDGE:
            return own._replace(meaning="platform")
        return own if own.meaning == IGNORE else UNMARKED

    def as_object(item: Item, verdict: Verdict) -> Verdict:
        if verdict.meaning in FLOOR_KINDS and item.path and not (verdict.told or whole.told):
            return Verdict("lift", "as it has a path")
        needs_extent = verdict.meaning in KIND or (verdict.meaning == "lift" and not verdict.told)
        if needs_extent and not item.has_extent and not item.path:
            return Verdict(IGNORE, "as it is only a point")
        return verdict

    items = list(map(meaning_of, range(len(layer.items)), layer.items, proposed.items))
    if not proposed.is_grid:
        items = list(map(as_object, layer.items, items))
    return replace(proposed, items=items)
