"""Ogmo 3 levels, in JSON."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from snagless_game.artwork import ArtLayer, Pair
from snagless_game.formats.maps.raw_map import Feature, MapLayer, RawMap
from snagless_game.formats.maps.readers import ogmo
from snagless_game.formats.maps.readers.decode import Node, check_length, reading
from snagless_game.formats.maps.readers.sources import Sources

_CELL_KEYS = ("grid", "grid2D", "data", "data2D", "dataCoords", "dataCoords2D")


def read(path: Path, root: Node) -> RawMap:
    sources, layers = Sources(path), []
    wanted = {node["name"] for node in root["layers"]}
    project = ogmo.find_project(
        sources, ".ogmo", wanted, lambda p: [n["name"] for n in p["layers"]]
    )
    project, size = project or Node(), root.pair("width", "height", low=1)
    for node in reversed(root["layers"]):
        sources.add_layer()
        with reading(path, f"layer '{node['name']}'"):
            layers.append(_layer(node, project, size, sources))
    background = ogmo.colour_of(project.get("backgroundColor"))
    cell = layers[0].cell if layers else size
    return sources.raw_map(size, cell, layers, dict(root.child("values")), background)


def _layer(node: Node, project: Node, size: Pair, sources: Sources) -> MapLayer:
    name, cell = str(node["name"]), node.pair("gridCellWidth", "gridCellHeight", low=1)
    definition = project.find("layers", "name", name)
    key = next((key for key in _CELL_KEYS if key in node), None)
    if key is None:
        entities, decals = node.children("entities"), node.children("decals")
        sources.add_objects(len(entities) + len(decals))
        objects = [_entity(entry, project, cell, sources) for entry in entities]
        objects += [_decal(entry, definition, project, sources) for entry in decals]
        layer = MapLayer((name,), cell=cell, logical="entities" in node)
        return layer.with_objects(objects, ArtLayer(()))

    layer = MapLayer((name,), cell=cell, offset=node.pair("offsetX", "offsetY", 0))
    flat = not key.endswith("2D") and not node.get("arrayMode")
    width, height = _cells(node, layer, size, len(node[key]) if flat else None)
    sources.add_grid(width, height)

    def rows_of(cells: Any) -> Any:
        return [cells[at : at + width] for at in range(0, len(cells), width)] if flat else cells

    # The first releases wrote every sort of layer under "data", told apart by its other keys.
    if "tileset" not in node if key == "data" else key.startswith("grid"):
        legend = definition.child("legend")
        codes: dict[Any, int] = {next(iter(legend or "0")): 0, None: 0, 0: 0}
        rows: list[Any] = [
            [codes.setdefault(symbol, len(codes)) for symbol in row] for row in rows_of(node[key])
        ]
        features = {
            code: Feature(f"{name}:{symbol}", colour=ogmo.colour_of(legend.get(symbol)))
            for symbol, code in codes.items()
        }
        values = ogmo.padded(rows, width, height)
        return sources.with_grid(replace(layer, logical=True), values, features.__getitem__)

    if by_row := bool("Coords" in key or node.get("exportMode")):
        rows = [[ogmo.tile_number(*tile) for tile in row] for row in rows_of(node[key])]
    else:
        rows = [np.array(row, np.int64) + 1 for row in rows_of(node[key])]
    values = ogmo.padded(rows, width, height)
    flags = ogmo.padded(
        rows_of(node.get("tileFlags") or node.get("tileFlags2D") or []), width, height
    )
    values = np.where(values, values * ogmo.FLAGS + flags % ogmo.FLAGS, 0)
    return ogmo.tile_layer(layer, values, _sheet(node, project, sources), by_row, sources)


def _cells(node: Node, layer: MapLayer, size: Pair, count: int | None) -> tuple[int, int]:
    """The layer's columns and rows. Ogmo states one too many where the last is only part of one."""
    stated = node.integer("gridCellsX"), node.integer("gridCellsY")
    axes = zip(size, layer.offset, layer.cell, stated, strict=True)
    width, height = (
        n - (n == math.ceil((length - offset) / cell) + 1) for length, offset, cell, n in axes
    )
    if count is None or count == width * height:
        return width, height
    check_length(count, *stated)
    return stated


def _sheet(node: Node, project: Node, sources: Sources) -> ogmo.Sheet | None:
    with sources.optional(f"the art of layer '{node['name']}'"):
        if not (tileset := project.find("tilesets", "label", node.get("tileset"))):
            raise ValueError("no .ogmo project has its tileset")
        gap = tileset.pair("tileSeparationX", "tileSeparationY", 0, low=0)
        x, y = tileset.pair("tileMarginX", "tileMarginY", 0, low=0)
        image = ogmo.image_of(tileset["path"], tileset.get("image"), sources)
        tile = tileset.pair("tileWidth", "tileHeight", low=1)
        return ogmo.sheet_of(image, tile, gap, (gap[0] + x, gap[1] + y), gap[0] + 2 * x)
    return None


def _entity(node: Node, project: Node, cell: Pair, sources: Sources) -> tuple[Feature, Pair]:
    template = project.find("entities", "name", name := node["name"])
    width, height = template.child("size").pair("x", "y", 0)
    x, y = template.child("origin").pair("x", "y", 0)
    known = {"width": width, "height": height, "originX": x, "originY": y}
    full = Node(known | {key: template.get(key) for key in ("color", "nodeDisplay")} | node)
    picture = None
    if template.get("texture") and width and height:
        with sources.optional(f"the picture of '{name}'"):
            image = ogmo.image_of(template["texture"], template.get("textureImage"), sources)
            own, (across, down) = ogmo.size_of(image), full.pair("width", "height")
            picture = replace(image, size=(own[0] * across / width, own[1] * down / height))
    names = name, *template.get("tags", ())
    return ogmo.entity_of(names, full, picture, project.get("anglesRadians", True), cell)


def _decal(node: Node, definition: Node, project: Node, sources: Sources) -> tuple[Feature, Pair]:
    name, at, picture = str(node["texture"]), node.pair("x", "y", 0), None
    with sources.optional("a decal"):
        if not project:
            raise ValueError("no .ogmo project was found")
        image = ogmo.image_of(f"{definition.get('folder') or '.'}/{name}", None, sources)
        (across, down), own = node.pair("scaleX", "scaleY", 1), ogmo.size_of(image)
        x, y = node.pair("originX", "originY", 0.5)
        picture = replace(
            image,
            size=(own[0] * abs(across), own[1] * abs(down)),
            flips=ogmo.flips_of(across < 0, down < 0),
            pivot=(1 - x if across < 0 else x, 1 - y if down < 0 else y),
            rotation=ogmo.degrees_of(node, project.get("anglesRadians", True)),
        )
    return Feature(name, centre=at, picture=picture), at
