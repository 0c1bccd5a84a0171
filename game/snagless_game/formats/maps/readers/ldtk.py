"""LDtk projects: several levels, perhaps in several worlds and in files of their own."""

import json
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from snagless_game.artwork import ArtLayer, Flips, Pair, Picture
from snagless_game.formats.maps.names import Clue, name_clue
from snagless_game.formats.maps.raw_map import Entry, Feature, MapLayer, Place, RawMap
from snagless_game.formats.maps.readers.decode import Node, read_document, reading, whole_numbers
from snagless_game.formats.maps.readers.ldtk_entities import entity_layer, fields, sheet_picture
from snagless_game.formats.maps.readers.sources import Sources
from snagless_game.limits import MAX_NUMBER

DEEPEST_STACK = 8  # tiles in one cell that can have a meaning; all of them are drawn
_FLIPS = (Flips.NONE, Flips.HORIZONTAL, Flips.VERTICAL, Flips.HORIZONTAL | Flips.VERTICAL)
_LINEAR = {"LinearHorizontal": (1, 0), "LinearVertical": (0, 1)}  # the way that each layout runs


def levels(path: Path, project: Node) -> dict[str, Entry]:
    """Each level, by id: WORLD/LEVEL if there are several worlds."""
    worlds = project.get("worlds") or [project]
    found: dict[str, Entry] = {}
    for world in worlds:
        name, x, y = str(world.get("identifier", "")), 0.0, 0.0
        for level in world["levels"]:
            level_id = f"{name}/{level['identifier']}" if len(worlds) > 1 else level["identifier"]
            place, size = None, None
            with suppress(KeyError, ValueError):  # it can still be played by itself
                size = level.pair("pxWid", "pxHei", low=1)
                if way := _LINEAR.get(world.get("worldLayout")):
                    place = Place(name, x, y, linear=True)
                    x, y = x + way[0] * size[0], y + way[1] * size[1]
                else:
                    x, y = level.pair("worldX", "worldY")
                    place = Place(name, x, y, level.integer("worldDepth", 0))
            own_file = level.get("externalRelPath")
            file = path.parent / own_file if own_file and "\0" not in own_file else path
            found[str(level_id)] = Entry(partial(_read, path, project, level), file, place, size)
    if not found:
        raise ValueError("the project has no levels")
    return found


def _read(path: Path, project: Node, level: Node) -> RawMap:
    sources, level_file = Sources(path), path
    if level.get("layerInstances") is None:
        level_file = sources.find(path, level["externalRelPath"])
        level = read_document(level_file)
    with reading(level_file):
        size = level.pair("pxWid", "pxHei", low=1)
        layers = [_backdrop(level, sources)] if level.get("__bgPos") else []
        for node in reversed(level["layerInstances"]):
            sources.add_layer()
            with reading(level_file, f"layer '{node['__identifier']}'"):
                layers.append(_layer(node, project["defs"], size, sources))
        cell = project.pair("defaultGridSize", "defaultGridSize", 16, low=1)
        return sources.raw_map(size, cell, layers, fields(level), level.colour("__bgColor"))


def _backdrop(level: Node, sources: Sources) -> MapLayer:
    position, image = level["__bgPos"], sources.image(sources.files[0], level["bgRelPath"])
    x, y, width, height = map(int, position.numbers("cropRect", 4))
    across, down = position.numbers("scale", 2)
    picture = Picture(image, (x, y, width, height), size=(width * across, height * down))
    places = np.array([(*position.numbers("topLeftPx", 2), 0)])
    repeat = level.get("bgPos") == "Repeat"
    art = ArtLayer((picture,), places=places, repeat=(repeat, repeat))
    return MapLayer(("background image",), art=art)


def _layer(node: Node, definitions: Node, level_size: Pair, sources: Sources) -> MapLayer:
    layer = MapLayer(
        (str(node["__identifier"]),),
        cell=node.pair("__gridSize", "__gridSize", low=1),
        offset=node.pair("__pxTotalOffsetX", "__pxTotalOffsetY", 0),
        visible=bool(node.get("visible", True)),
        logical=node["__type"] in ("IntGrid", "Entities"),
    )
    definition = definitions.find("layers", "uid", node.get("layerDefUid"))
    look = _look(layer, node, definition, level_size)
    if node["__type"] == "Entities":
        return entity_layer(layer, look, node["entityInstances"], definitions, sources)

    width, height = node.integer("__cWid"), node.integer("__cHei")
    sources.add_grid(width, height)
    tileset = definitions.find("tilesets", "uid", node.get("__tilesetDefUid"))
    tiles = node.children("gridTiles") or node.children("autoLayerTiles")
    # A row for each tile: x and y, x and y in its image, flips, number, opacity.
    rows = [(*t["px"], *t["src"], t.get("f", 0), t.get("t", 0), t.get("a", 1)) for t in tiles]
    table = np.array(rows, float).reshape(len(tiles), 7)
    if not (abs(table) <= MAX_NUMBER).all():
        raise ValueError("a tile lies too far from the level")
    _, first, look_of = np.unique(_look_keys(table), return_index=True, return_inverse=True)
    pictures: tuple[Picture, ...] = ()
    if tiles and node.get("__tilesetRelPath"):
        size = tileset.integer("tileGridSize", int(layer.cell[0]), low=1)
        pivot = definition.pair("tilePivotX", "tilePivotY", 0)
        image = sources.image(sources.files[0], node["__tilesetRelPath"])
        offset = pivot[0] * layer.cell[0], pivot[1] * layer.cell[1]
        pictures = tuple(
            Picture(
                image,
                (int(x), int(y), size, size),
                flips=_FLIPS[int(flips)],
                pivot=pivot,
                offset=offset,
                opacity=min(max(alpha, 0), 1),
            )
            for x, y, flips, _, alpha in table[first, 2:].tolist()
        )
        places = np.column_stack([table[:, :2], look_of])
        layer = replace(layer, art=replace(look, pictures=pictures, places=places))
    elif tiles and tileset.get("embedAtlas"):
        sources.leave_out("LDtk's built-in icons")

    cells = table[:, :2] // layer.cell
    if node["__type"] == "IntGrid":
        feature_of = partial(_value, layer.name, definition, definitions, sources)
        grid, (tag, tagged) = _int_grid(node, width, height), _solid_tiles(tileset)
        marks = cells[np.isin(table[:, 5], tagged)]
        if not len(marks):
            return sources.with_grid(layer, grid, feature_of)
        # Some games block only the cells whose auto tile is tagged. So that the user can say so,
        # each value becomes two features: those cells, and the rest.
        is_marked = _stacks(marks, np.ones(len(marks), np.int64), width, height)[0]
        return sources.with_grid(
            layer,
            np.where(grid, 2 * grid.astype(np.int64) + is_marked, 0),
            lambda n: replace(feature_of(n // 2), properties={tag: True} if n % 2 else {}),
        )
    values = (table[:, 5].astype(np.int64) + 1) * len(_FLIPS) + table[:, 4].astype(np.int64)
    picture_of = dict(zip(values[first].tolist(), pictures, strict=False))
    stacks = _stacks(cells, values, width, height)
    return sources.with_grid(layer, stacks, _Tiles(tileset, picture_of).feature)


def _solid_tiles(tileset: Node) -> tuple[str, list[int]]:
    """The first enum tag that is a word for collision, and the tiles that have any such."""
    tags = {str(tag["enumValueId"]): tag["tileIds"] for tag in tileset.children("enumTags")}
    solid = [name for name in tags if name_clue((name,)) == Clue.COLLISION]
    return next(iter(solid), ""), [tile for name in solid for tile in tags[name]]


def _look_keys(table: NDArray[np.float64]) -> NDArray[np.void]:
    """One value for each tile, equal for those that look alike."""
    columns = np.ascontiguousarray(table[:, 2:])
    return columns.view(f"V{columns.shape[1] * columns.itemsize}").ravel()


def _look(layer: MapLayer, node: Node, definition: Node, level_size: Pair) -> ArtLayer:
    """How the layer is drawn. LDtk's parallax factor is the share by which it lags."""
    x, y = definition.pair("parallaxFactorX", "parallaxFactorY", 0)
    scales = definition.get("parallaxScaling", True)
    return ArtLayer(
        (),
        layer.offset,
        (1, 1, 1, node.opacity("__opacity")),
        cell=layer.cell,
        parallax=(1 - x, 1 - y),
        parallax_origin=(0, 0) if scales else (level_size[0] / 2, level_size[1] / 2),
        scale=max(1 - x, 0.01) if scales else 1,
    )


def _int_grid(node: Node, width: int, height: int) -> NDArray[np.integer]:
    if "intGridCsv" in node:
        return whole_numbers(node["intGridCsv"], width, height)
    values = np.zeros(width * height, np.int64)  # before LDtk 0.8
    for cell in node["intGrid"]:
        values[cell.integer("coordId", low=0)] = cell.integer("v") + 1
    return values.reshape(height, width)


def _stacks(
    cells: NDArray[np.float64], values: NDArray[np.int64], width: int, height: int
) -> NDArray[np.integer]:
    """A grid of each cell's top tile, then one of the tiles under those, and so on."""
    columns, rows = cells.astype(np.int64).T
    inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
    at, values = (rows * width + columns)[inside][::-1], values[inside][::-1]
    order = np.argsort(at, kind="stable")
    at, values = at[order], values[order].clip(-1, 2**31 - 1)
    depth = np.arange(len(at)) - np.searchsorted(at, at)
    kept = depth < DEEPEST_STACK
    stacks = np.zeros((depth[kept].max(initial=0) + 1, height * width), np.int32)
    stacks[depth[kept], at[kept]] = values[kept]
    return stacks.reshape(-1, height, width)


def _value(name: str, definition: Node, definitions: Node, sources: Sources, value: int) -> Feature:
    """An IntGrid value, with its own name and then its group's."""
    entries = enumerate(definition.children("intGridValues"), 1)
    entry = next((entry for n, entry in entries if entry.get("value", n) == value), Node())
    group = definition.find("intGridValuesGroups", "uid", entry.get("groupUid"))
    names = tuple(str(each["identifier"]) for each in (entry, group) if each.get("identifier"))
    feature = Feature(f"{name}:{value}", names)
    with sources.optional(f"the picture of {feature.label}"):
        picture = sheet_picture(entry.child("tile"), definitions, sources, drawn=False)
        return replace(feature, picture=picture, colour=entry.colour("color"))
    return feature


class _Tiles:
    """A tileset's tiles, named by their enum tags and described by their custom data."""

    def __init__(self, tileset: Node, pictures: dict[int, Picture]) -> None:
        self._name, self._pictures = tileset.get("identifier", "tile"), pictures
        self._tags = [
            (str(t["enumValueId"]), set(t["tileIds"])) for t in tileset.children("enumTags")
        ]
        self._data = {
            entry["tileId"]: str(entry["data"]) for entry in tileset.children("customData")
        }

    def feature(self, value: int) -> Feature:
        number, flips = divmod(value - len(_FLIPS), len(_FLIPS))
        names = tuple(tag for tag, tiles in self._tags if number in tiles)
        data, said = self._data.get(number, "").strip(), {}
        if data.isidentifier():
            names += (data,)
        elif data.startswith("{"):
            with suppress(ValueError):  # it is free text
                said = json.loads(data)
        elif data:
            said = {"customData": True}  # often a collision shape, in its game's own notation
        label, picture = f"{self._name}:{number}", self._pictures.get(value)
        return Feature(label, names, said, flips=_FLIPS[flips], picture=picture)
