"""LDtk projects: several levels, perhaps in several worlds and in files of their own."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from snagless.artwork import ArtLayer, Flips, Picture
from snagless.formats.decode import (
    MAX_NUMBER,
    Ledger,
    Node,
    colour,
    indexed,
    integer,
    listed,
    pair,
    read_document,
    reading,
    share,
    whole_numbers,
)
from snagless.formats.sketch import NOTHING, Item, Layer, Properties, Sketch, box, entity, placed

_FLIPS = (Flips.NONE, Flips.HORIZONTAL, Flips.VERTICAL, Flips.HORIZONTAL | Flips.VERTICAL)


def levels(path: Path, project: Node) -> dict[str, Callable[[], Sketch]]:
    """A function that decodes each level, by id: WORLD/LEVEL if there are several worlds."""
    worlds = project.get("worlds") or [project]
    found: dict[str, Callable[[], Sketch]] = {}
    for world in worlds:
        for level in world["levels"]:
            prefix = f"{world['identifier']}/" if len(worlds) > 1 else ""
            level_id = f"{prefix}{level['identifier']}"
            found[level_id] = partial(_sketch, path, project, level_id, level)
    if not found:
        raise ValueError("the project has no levels")
    return found


def _sketch(path: Path, project: Node, level_id: str, level: Node) -> Sketch:
    ledger, level_file = Ledger([path]), path
    with reading(path, f"level '{level_id}'"):
        if level.get("layerInstances") is None:
            level_file = ledger.refer(path, level["externalRelPath"])
            document = read_document(level_file)
            level = document if isinstance(document, dict) else {}
    with reading(level_file, f"level '{level_id}'"):
        layers = [_backdrop(level, ledger)] if level.get("__bgPos") else []
        for node in reversed(level["layerInstances"]):
            ledger.spend("layers")
            with reading(level_file, f"level '{level_id}', layer '{node['__identifier']}'"):
                layers.append(_layer(node, project["defs"], ledger))
        return Sketch(
            id=level_id,
            size=pair(level, "pxWid", "pxHei", low=1),
            cell=pair(project, "defaultGridSize", "defaultGridSize", 16, low=1),
            layers=tuple(layers),
            files=tuple(ledger.files),
            properties=_fields(level),
            background=colour(level.get("__bgColor")),
        )


def _fields(node: Node) -> Properties:
    return {str(f["__identifier"]): f["__value"] for f in node.get("fieldInstances", ())}


def _defined(definitions: Node, section: str, uid: object) -> Node:
    return next((entry for entry in definitions.get(section, ()) if entry["uid"] == uid), {})


def _backdrop(level: Node, ledger: Ledger) -> Layer:
    position, image = level["__bgPos"], ledger.refer(ledger.files[0], level["bgRelPath"])
    x, y, width, height = map(int, listed(position, "cropRect", "x", "y", "width", "height"))
    across, down = listed(position, "scale", "x", "y")
    left, top = listed(position, "topLeftPx", "x", "y")
    picture = Picture(image, (x, y, width, height), size=(width * across, height * down))
    repeat = level.get("bgPos") == "Repeat"
    art = ArtLayer((picture,), places=((left, top, 0),), repeat=(repeat, repeat))
    return Layer(("background image",), art=art)


def _layer(node: Node, definitions: Node, ledger: Ledger) -> Layer:
    layer = Layer(
        (str(node["__identifier"]),),
        cell=pair(node, "__gridSize", "__gridSize", low=1),
        offset=pair(node, "__pxTotalOffsetX", "__pxTotalOffsetY", 0),
        visible=bool(node.get("visible", True)),
        logical=node["__type"] in ("IntGrid", "Entities"),
    )
    if node["__type"] == "Entities":
        ledger.spend("objects", len(node["entityInstances"]))
        items = tuple(_entity(entry, definitions) for entry in node["entityInstances"])
        return replace(layer, items=items)

    width, height = integer(node, "__cWid"), integer(node, "__cHei")
    ledger.reserve_grid(width, height)
    definition = _defined(definitions, "layers", node.get("layerDefUid"))
    tileset = _defined(definitions, "tilesets", node.get("__tilesetDefUid"))
    tiles = node.get("gridTiles") or node.get("autoLayerTiles") or []
    corners = np.array([tile["px"] for tile in tiles], np.int64).reshape(len(tiles), 2)
    if tiles and abs(corners).max() > MAX_NUMBER:
        raise ValueError("a tile lies too far from the level")
    if node["__type"] == "IntGrid":
        grid, used = indexed(_int_grid(node, width, height), ledger)
        called = _value_names(definition)
        labels = [f"{layer.name}:{value}" for value in used]
    else:
        values = np.zeros((height, width), np.int64)
        columns, rows = (corners // int(layer.cell[0])).T
        inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        ids = np.array([tile.get("t", 0) for tile in tiles], np.int64)
        values[rows[inside], columns[inside]] = ids[inside] + 1
        grid, used = indexed(values, ledger)
        called = _tile_tags(tileset)
        labels = [f"{tileset.get('identifier', layer.name)}:{value - 1}" for value in used]
    items = (NOTHING, *map(Item, labels, (tuple(called.get(value, ())) for value in used)))
    layer = replace(layer, items=items, grid=grid)
    if not tiles or not node.get("__tilesetRelPath"):
        return layer

    size = integer(tileset, "tileGridSize", int(layer.cell[0]), low=1)
    across, down = pair(definition, "tilePivotX", "tilePivotY", 0)
    sheet = Picture(
        ledger.refer(ledger.files[0], node["__tilesetRelPath"]),
        pivot=(across, down),
        offset=(across * layer.cell[0], down * layer.cell[1]),
    )
    pictures, places = _tile_art(tiles, corners, sheet, size)
    tint = (1, 1, 1, share(node, "__opacity"))
    return replace(layer, art=ArtLayer(pictures, layer.offset, tint, places=places))


def _int_grid(node: Node, width: int, height: int) -> NDArray[np.integer]:
    if "intGridCsv" in node:
        return whole_numbers(node["intGridCsv"], width, height)
    values = np.zeros(width * height, np.int64)  # before LDtk 0.8
    for cell in node["intGrid"]:
        values[integer(cell, "coordId", low=0)] = integer(cell, "v") + 1
    return values.reshape(height, width)


def _value_names(definition: Node) -> dict[int, list[str]]:
    """Each IntGrid value's own name, then its group's."""
    names = {}
    for position, entry in enumerate(definition.get("intGridValues", ()), 1):
        group = _defined(definition, "intGridValuesGroups", entry.get("groupUid"))
        given = entry.get("identifier"), group.get("identifier")
        names[entry.get("value", position)] = [str(name) for name in given if name]
    return names


def _tile_tags(tileset: Node) -> dict[int, list[str]]:
    """By tile id plus one, as in the grid."""
    tags = defaultdict(list)
    for tag in tileset.get("enumTags", ()):
        for tile_id in tag["tileIds"]:
            tags[tile_id + 1].append(str(tag["enumValueId"]))
    return tags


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
        x, y = map(int, listed(tile, "src", "x", "y"))
        flips, opacity = _FLIPS[integer(tile, "f", 0, low=0)], share(tile, "a")
        pictures.append(replace(sheet, area=(x, y, size, size), flips=flips, opacity=opacity))
    xs, ys = corners.T.tolist()
    return tuple(pictures), tuple(zip(xs, ys, looks, strict=True))


def _entity(node: Node, definitions: Node) -> Item:
    # Before LDtk 0.8 only the definition had a size and pivot.
    known = {**_defined(definitions, "entities", node.get("defUid")), **node}
    known.setdefault("__pivot", (known.get("pivotX", 0), known.get("pivotY", 0)))
    x, y = listed(known, "px", "x", "y")
    across, down = listed(known, "__pivot", "x", "y")
    frame = placed(box(pair(known, "width", "height", 0), (across, down)), (x, y))
    return entity(map(str, (node["__identifier"], *node.get("__tags", ()))), _fields(node), frame)
