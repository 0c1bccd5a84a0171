"""What a layer and its features say of themselves, by their names and properties.

`propose` comes first, and may leave a mere Clue that something is solid. Once `solids` has chosen
among those, `settle` gives every feature its final meaning.
"""

from collections.abc import Mapping
from dataclasses import replace

from snagless_game.artwork import NO_PARALLAX
from snagless_game.formats.maps.guessing.corrections import Corrections
from snagless_game.formats.maps.guessing.verdicts import FLOOR_KINDS, JudgedLayer, Verdict
from snagless_game.formats.maps.names import (
    ENEMY_WORDS,
    GROUND,
    IGNORE,
    UNDECIDED,
    UNKNOWN,
    Clue,
    has_word,
    name_clue,
    property_clue,
)
from snagless_game.formats.maps.raw_map import Feature, MapLayer, Properties, RawMap
from snagless_game.tiles import KIND

NO_CLUE = Verdict(UNKNOWN, "as nothing marks it")
UNMARKED = Verdict(IGNORE, NO_CLUE.reason)


def propose(raw: RawMap, user: Corrections) -> list[JudgedLayer]:
    return [_proposed(layer, user) for layer in raw.layers if layer.features]


def _proposed(layer: MapLayer, user: Corrections) -> JudgedLayer:
    verdicts = [
        user.feature_verdict(layer, feature) or _feature_verdict(layer, feature)
        for feature in layer.features
    ]
    whole = user.layer_verdict(layer) or _layer_verdict(layer)
    # Features keep their own meanings in a layer that the user calls solid, unless that would
    # leave nothing solid in it.
    present = {own for own, count in zip(verdicts, layer.counts, strict=True) if count}
    if whole.told and whole.meaning == GROUND and len(present) == 1:
        [own] = present
        if not own.told and own.meaning not in {*UNDECIDED, *FLOOR_KINDS, "spawn"}:
            verdicts = [NO_CLUE] * len(verdicts)
    return JudgedLayer(layer, whole, verdicts, user.whole_tiles(layer))


def _verdict(names: tuple[str, ...], properties: Properties, whose: str, noun: bool) -> Verdict:
    """A name such as "Ladder" decides. A vague one such as "Wall" gives way to the properties."""
    by_name = name_clue(names, noun)
    if by_name in UNDECIDED and (by_property := property_clue(properties)):
        return Verdict(by_property[0], f"by the property {by_property[1]}")
    return Verdict(by_name, f"by {whose} name") if by_name else NO_CLUE


def _as_painted(verdict: Verdict) -> Verdict:
    """Tiles cannot move: painted crates are scenery or walls, and painted lifts are platforms."""
    if verdict.meaning == "crate":
        return NO_CLUE
    return verdict._replace(meaning="platform") if verdict.meaning == "lift" else verdict


def _as_marker(layer: MapLayer, feature: Feature) -> Verdict | None:
    """The verdict on an object that is never terrain, whatever its layer is called."""
    if feature.is_path:
        return Verdict(IGNORE, "as it is another object's path")
    if feature.is_text:
        return Verdict(IGNORE, "as it is text")
    if not layer.is_grid and has_word(feature.names, ENEMY_WORDS):
        return Verdict(IGNORE, "as it marks an enemy")
    return None


def _feature_verdict(layer: MapLayer, feature: Feature) -> Verdict:
    verdict = _verdict(feature.names, feature.properties, "its", noun=not layer.is_grid)
    return _as_painted(verdict) if layer.is_grid else _as_marker(layer, feature) or verdict


def _layer_verdict(layer: MapLayer) -> Verdict:
    verdict = _verdict(layer.names, layer.properties, "the layer's", noun=False)
    by_group = _verdict(layer.groups, {}, "its group's", noun=False)
    vague = UNDECIDED - {Clue.COLLISION}
    if verdict.meaning in vague and by_group.meaning not in vague:
        verdict = by_group
    if verdict.meaning in vague and layer.art and layer.art.parallax != NO_PARALLAX:
        return Verdict(IGNORE, "as it scrolls with parallax")
    if verdict.meaning == "lamp" and (layer.is_grid or layer.is_pictured):
        return Verdict(Clue.PROP, "as it is painted glow")
    return _as_painted(verdict) if layer.is_grid else verdict


def settle(proposed: JudgedLayer, chosen: Mapping[int, Verdict]) -> JudgedLayer:
    """Give each feature a kind, a thing or IGNORE. `chosen` has the verdicts from `solids`."""
    layer, whole = proposed.layer, proposed.verdict
    is_solid = any(verdict.meaning in FLOOR_KINDS for verdict in chosen.values())
    if is_solid and whole.meaning not in FLOOR_KINDS:
        whole = NO_CLUE  # it is terrain, whatever it is called
    elif layer.is_painted and not layer.visible and whole.meaning in UNDECIDED:
        whole = Verdict(IGNORE, "as it is hidden")

    def final(index: int, feature: Feature, own: Verdict) -> Verdict:
        """`own` is the verdict on the feature by itself, and `whole` is that on its layer."""
        if own.told:
            return own
        if whole.meaning == IGNORE or (whole.told and whole.meaning != GROUND):
            return whole
        if own.meaning not in (IGNORE, *UNDECIDED) or _as_marker(layer, feature):
            return own
        if index in chosen:
            return chosen[index]
        if whole.meaning == "spawn" and feature.names and len(layer.features) > 1:
            return UNMARKED  # a bat in a layer called "Spawns" is not the player
        if whole.meaning not in (GROUND, *UNDECIDED):
            return whole
        if own.meaning == Clue.LEDGE:
            return own._replace(meaning="platform")
        return own if own.meaning == IGNORE else UNMARKED

    def as_object(feature: Feature, verdict: Verdict) -> Verdict:
        if verdict.meaning in FLOOR_KINDS and feature.path and not (verdict.told or whole.told):
            return Verdict("lift", "as it has a path")
        needs_extent = verdict.meaning in KIND or (verdict.meaning == "lift" and not verdict.told)
        if needs_extent and not feature.has_extent and not feature.path:
            return Verdict(IGNORE, "as it is only a point")
        return verdict

    verdicts = list(map(final, range(len(layer.features)), layer.features, proposed.verdicts))
    if not layer.is_grid:
        verdicts = list(map(as_object, layer.features, verdicts))
    return replace(proposed, verdicts=verdicts)
