"""Ogmo levels: version 3 in JSON and version 2 in XML, each with a project file beside or above."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from snagless_game.artwork import Pair
from snagless_game.formats.maps.decode import (
    Node,
    check_length,
    comma_separated,
    read_document,
    reading,
)
from snagless_game.formats.maps.raw_map import Item, Layer, RawMap, box, entity, placed, with_grid
from snagless_game.formats.source import Ledger

PROJECT_SEARCH_DEPTH = 5  # folders, counting the level's own
_SHEET_STRIDE = 4096  # makes one number of a tile's column and row in its sheet
_CELL_KEYS = ("grid", "grid2D", "data", "data2D", "dataCoords", "dataCoords2D")
_LAYER_DEFINITIONS = "LayerDefinitions/LayerDefinition"
_TEMPLATE_2 = {
    "width": "Size/Width",
    "height": "Size/Height",
    "originX": "Origin/X",
    "originY": "Origin/Y",
}
_XSI_TYPE = "{http://www.w3.org/2001/XMLSchema-instance}type"


def read_version_3(path: Path, root: Node) -> RawMap:
    ledger, layers = Ledger([path]), []
    wanted = {node["name"] for node in root["layers"]}
    project = _project(ledger, ".ogmo", wanted, lambda p: [n["name"] for n in p["layers"]])
    for node in reversed(root["layers"]):
        ledger.spend("layers")
        with reading(path, f"layer '{node['name']}'"):
            layers.append(_layer_3(node, project or Node(), ledger))
    return _raw_map(root.pair("width", "height", low=1), layers, root.child("values"), ledger)


def read_version_2(path: Path, root: Element) -> RawMap:
    ledger, layers = Ledger([path]), []
    wanted, names = {node.tag for node in root}, f"{_LAYER_DEFINITIONS}/Name"
    project = _project(ledger, ".oep", wanted, lambda p: [n.text for n in p.iterfind(names)])
    if project is None:
        raise ValueError(
            "an Ogmo 2 level's grid size is in its project, and no .oep file that defines its "
            "layers is beside it or in the folders above"
        )
    size = Node(root.attrib).pair("width", "height", low=1)
    for definition in project.iterfind(_LAYER_DEFINITIONS):
        for node in (node for node in root if node.tag == definition.findtext("Name")):
            ledger.spend("layers")
            with reading(path, f"layer '{node.tag}'"):
                layers.append(_layer_2(node, definition, project, size, ledger))
    return _raw_map(size, layers, Node(root.attrib), ledger)


def _raw_map(size: Pair, layers: list[Layer], values: Node, ledger: Ledger) -> RawMap:
    cell, files = layers[0].cell if layers else size, tuple(ledger.files)
    return RawMap(files[0].stem, size, cell, tuple(layers), files, properties=dict(values))


def _project(
    ledger: Ledger, suffix: str, wanted: set[str], layer_names: Callable[[Any], list[str]]
) -> Any:
    """Of the nearest projects that define any of the level's layers, the one with the most."""
    for folder in ledger.files[0].resolve().parents[:PROJECT_SEARCH_DEPTH]:
        shared = {}
        for path in sorted(folder.glob(f"*{suffix}")):
            with reading(path):
                shared[path] = len(wanted.intersection(layer_names(read_document(path))))
        if any(shared.values()):
            ledger.files.append(max(shared, key=shared.__getitem__))
            return read_document(ledger.files[-1])
    return None


def _padded(rows: Sequence[Any], width: int, height: int) -> NDArray[np.int64]:
    """Ogmo trims rows, and leaves them too long when a level shrinks."""
    values = np.zeros((height, width), np.int64)
    for target, row in zip(values, rows, strict=False):
        target[: len(row)] = row[:width]
    return values


def _tile_number(column: int, row: int = 0) -> int:
    """Zero for an empty cell, which Ogmo writes as -1."""
    return column + row * _SHEET_STRIDE + 1


def _entity(names: Iterable[object], node: Node, radians: bool) -> Item:
    """From version 3's keys, with whatever the level leaves to the project filled in."""
    (x, y), angle = node.pair("originX", "originY"), node.number("rotation", 0)
    frame = placed(box(node.pair("width", "height")), (-x, -y))
    frame = placed(frame, node.pair("x", "y"), math.degrees(angle) if radians else angle)
    return entity(names, dict(node.child("values")), frame)


def _layer_3(node: Node, project: Node, ledger: Ledger) -> Layer:
    name, cell = str(node["name"]), node.pair("gridCellWidth", "gridCellHeight", low=1)
    key = next((key for key in _CELL_KEYS if key in node), None)
    if key is None:
        entities, decals = node.children("entities"), node.children("decals")
        ledger.spend("objects", len(entities) + len(decals))
        items = [_entity_3(entry, project) for entry in entities]
        return Layer((name,), (*items, *(Item(str(d["texture"])) for d in decals)), cell=cell)

    width, height = node.integer("gridCellsX"), node.integer("gridCellsY")
    ledger.reserve_grid(width, height)
    rows, symbols = node[key], {}
    # The first releases wrote every sort of layer under "data", told apart by its other keys.
    if not key.endswith("2D") and not node.get("arrayMode"):
        check_length(len(rows), width, height)
        rows = [rows[start : start + width] for start in range(0, len(rows), width)]
    logical = "tileset" not in node if key == "data" else key.startswith("grid")
    if logical:
        empty = next(iter(project.find("layers", "name", name).get("legend") or "0"))
        codes = {empty: 0, None: 0, 0: 0}
        rows = [[codes.setdefault(symbol, len(codes)) for symbol in row] for row in rows]
        symbols = {code: symbol for symbol, code in codes.items()}
    elif "Coords" in key or node.get("exportMode"):
        rows = [[_tile_number(*tile) for tile in row] for row in rows]
    else:
        rows = [np.array(row, np.int64) + 1 for row in rows]
    layer = Layer((name,), cell=cell, offset=node.pair("offsetX", "offsetY", 0), logical=logical)
    values = _padded(rows, width, height)
    return with_grid(layer, values, lambda v: Item(f"{name}:{symbols.get(v, v - 1)}"), ledger)


def _entity_3(node: Node, project: Node) -> Item:
    template = project.find("entities", "name", node["name"])
    width, height = template.child("size").pair("x", "y", 0)
    x, y = template.child("origin").pair("x", "y", 0)
    full = Node({"width": width, "height": height, "originX": x, "originY": y, **node})
    names = node["name"], *template.get("tags", ())
    return _entity(names, full, project.get("anglesRadians", False))


def _layer_2(
    node: Element, definition: Element, project: Element, size: Pair, ledger: Ledger
) -> Layer:
    grid = Node({side.tag: side.text for side in definition.iterfind("Grid/*")})
    cell, sort = grid.pair("Width", "Height", low=1), definition.get(_XSI_TYPE)
    layer = Layer((node.tag,), cell=cell, logical=sort == "GridLayerDefinition")
    if sort == "EntityLayerDefinition":
        ledger.spend("objects", len(node))
        return replace(layer, items=tuple(_entities_2(node, project)))

    width, height = math.ceil(size[0] / cell[0]), math.ceil(size[1] / cell[1])
    ledger.reserve_grid(width, height)
    lines = [line.strip() for line in (node.text or "").split("\n", height)[:height]]
    if not layer.logical:
        rows = [comma_separated(line) + 1 for line in lines]
    elif any(line.strip("01") for line in lines):
        raise ValueError("a grid must be made of 0 and 1")
    else:
        rows = [np.frombuffer(line.encode(), np.uint8) == ord("1") for line in lines]
    values = _padded(rows, width, height)
    mode = node.get("exportMode") or definition.findtext("ExportMode")
    unit = cell if mode == "Rectangles" else (1, 1)  # GridRectangles and tiles count in cells
    for part in (Node(child.attrib) for child in node):
        left, top = map(int, np.divide(part.pair("x", "y", low=0), unit))
        across, down = map(int, np.divide(part.pair("w", "h", 1, low=0), unit))
        keys = ("id",) if "id" in part else ("tx", "ty")
        value = 1 if layer.logical else _tile_number(*map(part.integer, keys))
        values[top : top + down, left : left + across] = value
    first = 1 if layer.logical else 0  # tiles are numbered from 0
    return with_grid(layer, values, lambda v: Item(f"{node.tag}:{v - 1 + first}"), ledger)


def _entities_2(layer: Element, project: Element) -> Iterable[Item]:
    templates = {entry.get("Name"): entry for entry in project.iter("EntityDefinition")}
    radians = project.findtext("AngleMode") == "Radians"
    for node in layer:
        template = templates.get(node.tag, Element(""))
        known = {key: template.findtext(place, "0") for key, place in _TEMPLATE_2.items()}
        full = Node(known | node.attrib, rotation=node.get("angle", 0), values=node.attrib)
        yield _entity([node.tag], full, radians)
