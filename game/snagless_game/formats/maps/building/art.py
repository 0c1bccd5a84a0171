"""Which of a map's pictures the game shows, and for which kinds of terrain it draws its own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from snagless_game.artwork import NO_PARALLAX, ArtLayer, Artwork, Pair, Picture
from snagless_game.formats.maps.guessing.verdicts import JudgedLayer
from snagless_game.formats.maps.raw_map import Coverage, MapLayer, RawMap
from snagless_game.limits import MAX_CELLS
from snagless_game.things import THINGS
from snagless_game.tiles import KIND, KINDS, Floats, Integers, Kind, Mask

# We draw a kind of terrain ourselves if the map's art shows less than this share of it. The share
# is small for solids, since art often shows only their edges. Whatever kills must be shown in full.
SOLID_SHOWN, OTHER_SHOWN = 0.1, 0.5
SAMPLE = 2_000  # cells of a harmless kind that are looked at

_STILL_THINGS = ("torch", "lamp", "crystal", "goal", "checkpoint")
_LOOSE_KINDS = frozenset(kind.name for kind in KINDS if kind.loose)
_LIVE = _LOOSE_KINDS | (THINGS.keys() - _STILL_THINGS)  # these move or vanish, so we draw them


def artwork(raw: RawMap, layers: Sequence[JudgedLayer], origin: Pair, cell: Pair) -> Artwork | None:
    """The map's pictures, less those of whatever the game moves, breaks or takes away."""
    arts = {
        layer: layer.art
        for layer in raw.layers
        if layer.visible and layer.art and layer.art.tint[3] and layer.is_pictured
    }
    lifts = {}
    for judged in layers:
        if art := arts.get(layer := judged.layer):
            arts[layer] = _without_live(judged, art)
            for index in () if layer.is_grid else judged.indices(["lift"]):
                start = np.add(layer.features[index].route.points[0], layer.offset)
                if picture := _from_corner(art, index, start):
                    lifts[tuple(((start - origin) / cell).tolist())] = picture
    shown = tuple(art for art in arts.values() if any(art.pictures))
    if not shown and not lifts:
        return None
    return Artwork(shown, origin, cell, raw.background, _unpictured(layers, arts), lifts)


def _without_live(judged: JudgedLayer, art: ArtLayer) -> ArtLayer:
    """A layer's art, less the pictures of whatever moves or vanishes in play."""
    layer, live = judged.layer, set(judged.indices(_LIVE))
    has_terrain = layer.is_grid or any(layer.features[i].picture for i in judged.indices(KIND))
    art = replace(art, has_terrain=has_terrain)
    if not live:
        return art
    if layer.is_grid and art.grid is None:  # LDtk's tiles are placed freely
        return replace(art, places=art.places[~layer.coverage([*live]).holds(_tiles(art)[0])])
    pictures = (None if index in live else picture for index, picture in enumerate(art.pictures))
    return replace(art, pictures=tuple(pictures))


def _from_corner(art: ArtLayer, index: int, corner: Floats) -> Picture | None:
    """An object's picture, if it has one, with its offset measured from that corner."""
    if not (picture := art.pictures[index]):
        return None
    [place] = art.places[art.places[:, 2] == index, :2]
    x, y = (place + art.offset - corner + picture.offset).tolist()
    return replace(picture, offset=(x, y))


def _unpictured(layers: Sequence[JudgedLayer], arts: dict[MapLayer, ArtLayer]) -> frozenset[str]:
    """The names of the kinds of terrain that the map's art does not show."""
    if not any(layer.features and any(art.pictures) for layer, art in arts.items()):
        return frozenset(KIND)  # there is only a backdrop
    found = set(_LOOSE_KINDS)
    for judged in layers:
        for name in {verdict.meaning for verdict in judged.verdicts} & KIND.keys() - found:
            indices = judged.indices([name])
            if indices and not _is_pictured(judged.layer, indices, KIND[name], arts):
                found.add(name)
    # A tile may have become another of its family, by its collision shape or by being turned.
    if "ground" in found:
        found |= {kind.name for kind in KINDS if kind.polygon}
    for family in (
        {kind.name for kind in KINDS if getattr(kind, trait)}
        for trait in ("impales", "belt", "polygon")
    ):
        if found & family:
            found |= family
    return frozenset(found)


def _is_pictured(
    layer: MapLayer, indices: list[int], kind: Kind, arts: dict[MapLayer, ArtLayer]
) -> bool:
    """Whether the map's art shows these features, which are all of that kind."""
    is_deadly, is_int_grid = kind.harmful or kind.impales, layer.is_grid and layer.logical
    if layer in arts and not is_int_grid and all(layer.features[i].picture for i in indices):
        return True
    if layer.is_painted and layer.visible:
        return False  # its tileset has no image
    if not layer.logical and not is_deadly:
        return True  # Tiled's collision shapes are drawn over art, or meant to be unseen
    if layer.is_grid:
        points = layer.centres(layer.cells_of(indices), MAX_CELLS if is_deadly else SAMPLE)
    else:
        points = np.add([layer.features[index].centre for index in indices], layer.offset)
    shown, coverage = np.zeros(len(points), bool), layer.coverage(indices)
    by_chance = coverage.mask.mean() if layer.is_grid else 0
    for other, art in arts.items():
        if other.is_grid and art.parallax == NO_PARALLAX:
            shown |= _shown(points, art, coverage, by_chance)
    return bool(shown.mean() >= (1 if is_deadly else SOLID_SHOWN if kind.solid else OTHER_SHOWN))


def _shown(points: Floats, art: ArtLayer, coverage: Coverage, by_chance: float) -> Mask:
    """Which of the points have a picture of their terrain over them, in this layer of art.

    A tile is taken for such a picture if it is used mostly where that terrain is: on `coverage`.
    A backdrop's tiles are everywhere, so only a share of them, `by_chance`, is there.
    """
    centres, pictures = _tiles(art)
    is_on = coverage.holds(centres)
    on, in_all = (np.bincount(p, minlength=len(art.pictures)) for p in (pictures[is_on], pictures))
    is_picture = (on >= in_all * (1 + by_chance) / 2) & [bool(each) for each in art.pictures]

    def cell_numbers(of: Floats) -> Integers:
        return np.asarray(((of - art.offset) // art.cell).astype(np.int64) @ (1, 2**31))

    return np.isin(cell_numbers(points), cell_numbers(centres[is_on & is_picture[pictures]]))


def _tiles(art: ArtLayer) -> tuple[Floats, Integers]:
    """The centre of each tile in a layer, and the index of its picture."""
    places = art.places
    if art.grid is not None:
        rows, columns = np.nonzero(art.grid)
        places = np.stack([columns, rows, art.grid[rows, columns]], 1) * (*art.cell, 1.0)
    return places[:, :2] + art.offset + np.divide(art.cell, 2), places[:, 2].astype(int)
