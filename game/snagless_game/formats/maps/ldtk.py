"""LDtk projects: several levels, perhaps in several worlds and in files of their own."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from snagless_game.artwork import ArtLayer, Flips, Picture
from snagless_game.formats.maps.decode import (
    MAX_NUMBER,
    Node,
    read_document,
    reading,
    whole_numbers,
)
from snagless_game.formats.maps.raw_map import Item, Layer, RawMap, box, entity, placed, with_grid
from snagless_game.formats.source import Ledger

_FLIPS = (Flips.NONE, Flips.HORIZONTAL, Flips.VERTICAL, Flips.HORIZONTAL | Flips.VERTICAL)


def levels(path: Path, project: Node) -> dict[str, Callable[[], RawMap]]:
    """A function that decodes each level, by id: WORLD/LEVEL if there are several worlds."""
    worlds = project.get("worlds") or [project]
    found: dict[str, Callable[[], RawMap]] = {}
    for world in worlds:
        for level in world["levels"]:
            prefix = f"{world['identifier']}/" if len(worlds) > 1 else ""
            level_id = f"{prefix}{level['identifier']}"
            found[level_id] = partial(_raw_map, path, project, level_id, level)
    if not found:
        raise ValueError("the project has no levels")
    return found


def _raw_map(path: Path, project: Node, level_id: str, level: Node) -> RawMap:
    ledger, level_file = Ledger([path]), path
    with reading(path, f"level '{level_id}'"):
        if level.get("layerInstances") is None:
            level_file = ledger.refer(path, level["externalRelPath"])
            level = read_document(level_file)
    with reading(level_file, f"level '{level_id}'"):
        layers = [_backdrop(level, ledger)] if level.get("__bgPos") else []
        for node in reversed(level["layerInstances"]):
            ledger.spend("layers")
            with reading(level_file, f"level '{level_id}', layer '{node['__identifier']}'"):
                layers.append(_layer(node, project["defs"], ledger))
        return RawMap(
            id=level_id,
            size=level.pair("pxWid", "pxHei", low=1),
            cell=project.pair("defaultGridSize", "defaultGridSize", 16, low=1),
            layers=tuple(layers),
            files=tuple(ledger.files),
            properties=_fields(level),
            background=level.colour("__bgColor"),
        )


def _fields(node: Node) -> dict[str, object]:
    return {str(f["__identifier"]): f["__value"] for f in node.children("fieldInstances")}


def _backdrop(level: Node, ledger: Ledger) -> Layer:
    position, image = level["__bgPos"], ledger.refer(ledger.files[0], level["bgRelPath"])
    x, y, width, height = map(int, position.numbers("cropRect", 4))
    across, down = position.numbers("scale", 2)
    left, top = position.numbers("topLeftPx", 2)
    picture = Picture(image, (x, y, width, height), size=(width * across, height * down))
    repeat = level.get("bgPos") == "Repeat"
    art = ArtLayer((picture,), places=((left, top, 0),), repeat=(repeat, repeat))
    return Layer(("background image",), art=art)


def _layer(node: Node, definitions: Node, ledger: Ledger) -> Layer:
    layer = Layer(
        (str(node["__identifier"]),),
        cell=node.pair("__gridSize", "__gridSize", low=1),
        offset=node.pair("__pxTotalOffsetX", "__pxTotalOffsetY", 0),
        visible=bool(node.get("visible", True)),
        logical=node["__type"] in ("IntGrid", "Entities"),
    )
    if node["__type"] == "Entities":
        ledger.spend("objects", len(node["entityInstances"]))
        items = tuple(_entity(entry, definitions) for entry in node["entityInstances"])
        return replace(layer, items=items)

    width, height = node.integer("__cWid"), node.integer("__cHei")
    ledger.reserve_grid(width, height)
    definition = definitions.find("layers", "uid", node.get("layerDefUid"))
    tileset = definitions.find("tilesets", "uid", node.get("__tilesetDefUid"))
    tiles = node.children("gridTiles") or node.children("autoLayerTiles")
    corners = np.array([tile["px"] for tile in tiles], np.int64).reshape(len(tiles), 2)
    if tiles and abs(corners).max() > MAX_NUMBER:
        raise ValueError("a tile lies too far from the level")
    if node["__type"] == "IntGrid":
        values, item_of = _int_grid(node, width, height), partial(_value, layer.name, definition)
    else:
        values, item_of = np.zeros((height, width), np.int64), partial(_tile, tileset)
        columns, rows = (corners // int(layer.cell[0])).T
        inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        ids = np.array([tile.get("t", 0) for tile in tiles], np.int64)
        values[rows[inside], columns[inside]] = ids[inside] + 1
    layer = with_grid(layer, values, item_of, ledger)
    if not tiles or not node.get("__tilesetRelPath"):
        return layer

    size = tileset.integer("tileGridSize", int(layer.cell[0]), low=1)
    across, down = definition.pair("tilePivotX", "tilePivotY", 0)
    sheet = Picture(
        ledger.refer(ledger.files[0], node["__tilesetRelPath"]),
        pivot=(across, down),
        offset=(across * layer.cell[0], down * layer.cell[1]),
    )
    pictures, places = _tile_art(tiles, corners, sheet, size)
    tint = (1, 1, 1, node.opacity("__opacity"))
    return replace(layer, art=ArtLayer(pictures, layer.offset, tint, places=places))


def _int_grid(node: Node, width: int, height: int) -> NDArray[np.integer]:
    if "intGridCsv" in node:
        return whole_numbers(node["intGridCsv"], width, height)
    values = np.zeros(width * height, np.int64)  # before LDtk 0.8
    for cell in node["intGrid"]:
        values[cell.integer("coordId", low=0)] = cell.integer("v") + 1
    return values.reshape(height, width)


def _value(layer_name: str, definition: Node, value: int) -> Item:
    """An IntGrid value, with its own name and then its group's."""
    names = []
    for position, entry in enumerate(definition.children("intGridValues"), 1):
        if entry.get("value", position) == value:
            group = definition.find("intGridValuesGroups", "uid", entry.get("groupUid"))
            names = [entry.get("identifier"), group.get("identifier")]
    return Item(f"{layer_name}:{value}", tuple(str(name) for name in names if name))


def _tile(tileset: Node, value: int) -> Item:
    """A tile, by its id plus one, named by its enum tags."""
    tags = (tag for tag in tileset.children("enumTags") if value - 1 in tag["tileIds"])
    label = f"{tileset.get('identifier', 'tile')}:{value - 1}"
    return Item(label, tuple(str(tag["enumValueId"]) for tag in tags))


def _tile_art(
    tiles: list[Node], corners: NDArray[np.int64], sheet: Picture, size: int
) -> tuple[tuple[Picture, ...], tuple[tuple[float, float, int], ...]]:
    seen: dict[tuple[object, ...], int] = {}
    looks = [
        seen.setdefault((*tile["src"], tile.get("f", 0), tile.get("a", 1)), len(seen))
        for tile in tiles
    ]
    pictures = []
    for tile in dict(zip(looks, tiles, strict=True)).values():
        x, y = map(int, tile.numbers("src", 2))
        flips, opacity = _FLIPS[tile.integer("f", 0, low=0)], tile.opacity("a")
        pictures.append(replace(sheet, area=(x, y, size, size), flips=flips, opacity=opacity))
    xs, ys = corners.T.tolist()
    return tuple(pictures), tuple(zip(xs, ys, looks, strict=True))


def _entity(node: Node, definitions: Node) -> Item:
    # Before LDtk 0.8 only the definition had a size and pivot.
    known = Node(definitions.find("entities", "uid", node.get("defUid")) | node)
    known.setdefault("__pivot", known.pair("pivotX", "pivotY", 0))
    (x, y), (across, down) = known.numbers("px", 2), known.numbers("__pivot", 2)
    frame = placed(box(known.pair("width", "height", 0), (across, down)), (x, y))
    return entity((node["__identifier"], *node.get("__tags", ())), _fields(node), frame)
