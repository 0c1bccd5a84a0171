"""Which of a map's pictures the game shows, once its items have their meanings."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from snagless_game.artwork import NO_PARALLAX, ArtLayer, Artwork, Pair, Picture
from snagless_game.formats.maps.raw_map import Layer, RawMap
from snagless_game.things import THINGS
from snagless_game.tiles import KIND, KINDS, Grouping

# The share of a kind that tiles must depict for ours to be left off. Rock is often only outlined.
SOLID_COVER, OTHER_COVER = 0.1, 0.5

_PICTURED_THINGS = ("torch", "lamp", "crystal", "goal", "checkpoint")  # the others move or vanish
_LOOSE_KINDS = frozenset(kind.name for kind in KINDS if kind.grouping is Grouping.TILE)
_LIVE = _LOOSE_KINDS | (THINGS.keys() - _PICTURED_THINGS)

Points = NDArray[np.float64]  # a row of x and y for each


def artwork(
    raw: RawMap, meanings: Mapping[Layer, Sequence[str]], origin: Pair, cell: Pair
) -> Artwork | None:
    """The map's pictures, less those of whatever the game moves, breaks or takes away.

    `meanings` has the name of a kind or thing, or any other word, for each item of a layer.
    """
    arts = {
        layer: _without_live(layer, layer.art, meanings.get(layer, ()))
        for layer in raw.layers
        if layer.visible and layer.art and layer.is_pictured
    }
    if not arts:
        return None
    tiles = [art for layer, art in arts.items() if layer.grid is not None]
    unpictured, lifts = set(_LOOSE_KINDS), {}
    for layer, meant in meanings.items():
        in_use = meant if layer.grid is None else meant[1:]
        for kind in (KIND.keys() & in_use) - unpictured:
            indices = [index for index, meaning in enumerate(meant) if meaning == kind]
            if not _is_pictured(layer, indices, kind, arts, tiles):
                unpictured.add(kind)
        for index, item in enumerate(layer.items):
            if meant[index] == "lift" and layer.grid is None and layer.art and layer in arts:
                start = np.add(item.route.points[0], layer.offset)
                x, y = ((start - origin) / cell).tolist()
                if picture := _from_corner(layer.art, index, start):
                    lifts[x, y] = picture
    if not any(layer.items and any(art.pictures) for layer, art in arts.items()):
        unpictured = set(KIND)  # there is only a backdrop
    elif "ground" in unpictured:  # ground whose collision shape is a triangle has become a slope
        unpictured |= {kind.name for kind in KINDS if kind.rise}
    for family in ({k.name for k in KINDS if k.impales}, {k.name for k in KINDS if k.belt}):
        unpictured |= family if unpictured & family else set()  # they may yet be turned round
    layers = tuple(art for art in arts.values() if any(art.pictures))
    if not layers and not lifts:
        return None
    return Artwork(layers, origin, cell, raw.background, frozenset(unpictured), lifts)


def _without_live(layer: Layer, art: ArtLayer, meant: Sequence[str]) -> ArtLayer:
    pictured = (m for m, item in zip(meant, layer.items, strict=False) if item.picture)
    art = replace(art, has_terrain=layer.grid is not None or not KIND.keys().isdisjoint(pictured))
    live = [index for index, meaning in enumerate(meant) if meaning in _LIVE]
    if not live:
        return art
    if layer.grid is not None and art.grid is None:  # LDtk's tiles are placed freely
        return replace(art, places=art.places[~_holds(layer, live, _tile_centres(art)[0])])
    pairs = zip(art.pictures, meant, strict=True)
    return replace(art, pictures=tuple(None if m in _LIVE else picture for picture, m in pairs))


def _from_corner(art: ArtLayer, index: int, corner: Points) -> Picture | None:
    """An object's picture, if it has one, placed from that corner of the object."""
    if not (picture := art.pictures[index]):
        return None
    [place] = art.places[art.places[:, 2] == index, :2]
    x, y = (place + art.offset - corner + picture.offset).tolist()
    return replace(picture, offset=(x, y))


def _is_pictured(
    layer: Layer,
    indices: list[int],
    kind: str,
    arts: Mapping[Layer, ArtLayer],
    tiles: Sequence[ArtLayer],
) -> bool:
    """Whether the map's art shows these items, which all mean that kind."""
    is_grid = layer.grid is not None
    if layer in arts and not (is_grid and layer.logical):
        if all(layer.items[index].picture for index in indices):
            return True
    elif is_grid and layer.visible and not layer.logical:
        return False  # its tileset has no image
    if not layer.logical:
        return True  # Tiled's collision shapes are drawn over art, or meant to be unseen
    area = _area(layer, indices)
    covered = sum(_depicting(art, layer, indices, area) for art in tiles)
    return covered >= area * (SOLID_COVER if KIND[kind].solid else OTHER_COVER)


def _depicting(art: ArtLayer, layer: Layer, indices: list[int], area: float) -> float:
    """The area of the tiles that lie on these items and mostly nowhere else, as a backdrop does."""
    if art.parallax != NO_PARALLAX:
        return 0
    centres, pictures = _tile_centres(art)
    on = np.bincount(pictures[_holds(layer, indices, centres)], minlength=len(art.pictures))
    everywhere = np.bincount(pictures, minlength=len(art.pictures))
    whole = layer.grid.size * math.prod(layer.cell) if layer.grid is not None else math.inf
    by_chance = area / whole
    return int(on[on >= everywhere * (1 + by_chance) / 2].sum()) * math.prod(art.cell)


def _area(layer: Layer, indices: list[int]) -> float:
    if layer.grid is not None:
        return int(np.isin(layer.grid, indices).sum()) * math.prod(layer.cell)
    boxes = (layer.items[index].bounds for index in indices)
    return sum((right - left) * (bottom - top) for left, top, right, bottom in boxes)


def _tile_centres(art: ArtLayer) -> tuple[Points, NDArray[np.int64]]:
    """Where a tile layer's tiles are, and the index of each one's picture."""
    places = art.places
    if art.grid is not None:
        rows, columns = np.nonzero(art.grid)
        places = np.stack([columns, rows, art.grid[rows, columns]], 1) * (*art.cell, 1.0)
    return places[:, :2] + art.offset + np.divide(art.cell, 2), places[:, 2].astype(np.int64)


def _holds(layer: Layer, indices: list[int], points: Points) -> NDArray[np.bool_]:
    """For each point, whether its cell of the layer has one of these items."""
    columns, rows = np.floor((points - layer.offset) / layer.cell).astype(np.int64).T
    if layer.grid is not None:
        mask = np.logical_or.reduce(np.isin(layer.grids, indices))
    else:
        mask = np.zeros(
            (min(rows.max(initial=0), 4096) + 1, min(columns.max(initial=0), 4096) + 1), bool
        )
        for index in indices:
            left, top, right, bottom = np.divide(layer.items[index].bounds, layer.cell * 2).clip(0)
            mask[int(top) : math.ceil(bottom), int(left) : math.ceil(right)] = True
    height, width = mask.shape
    inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
    return np.asarray(inside & mask[rows.clip(0, height - 1), columns.clip(0, width - 1)])
