"""Which of a map's pictures the game shows, once its items have their meanings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from snagless_game.artwork import Artwork, Pair
from snagless_game.formats.maps.raw_map import Layer, RawMap
from snagless_game.things import THINGS
from snagless_game.tiles import KIND, KINDS, Grouping

_PICTURED_THINGS = ("torch", "lamp", "crystal", "goal", "checkpoint")  # the others move or vanish
_LOOSE_KINDS = frozenset(kind.name for kind in KINDS if kind.grouping is Grouping.TILE)
_LIVE = _LOOSE_KINDS | (THINGS.keys() - _PICTURED_THINGS)


def artwork(
    raw: RawMap, meanings: Mapping[Layer, Sequence[str]], origin: Pair, cell: Pair
) -> Artwork | None:
    """The map's pictures, less those of whatever the game moves, breaks or takes away.

    `meanings` has the name of a kind or thing, or any other word, for each item of a layer.
    """
    unpictured = set(_LOOSE_KINDS)
    arts = {layer: layer.art for layer in raw.layers if layer.visible and layer.art}
    for layer, meant in meanings.items():
        if layer in arts and any(item.picture for item in layer.items):
            pairs = zip(layer.items, meant, strict=True)
            kept = [None if meaning in _LIVE else item.picture for item, meaning in pairs]
            arts[layer] = replace(arts[layer], pictures=tuple(kept))
        is_grid = layer.grid is not None
        if (layer in arts and not layer.is_pictured) if is_grid else layer.logical:
            unpictured |= KIND.keys() & meant[is_grid:]
    arts = {layer: art for layer, art in arts.items() if any(art.pictures)}
    if not arts:
        return None
    if not any(layer.items for layer in arts):  # there is only a backdrop
        unpictured = set(KIND)
    elif "ground" in unpictured:  # ground whose collision shape is a triangle has become a slope
        unpictured |= {kind.name for kind in KINDS if kind.rise}
    return Artwork(tuple(arts.values()), origin, cell, raw.background, frozenset(unpictured))
