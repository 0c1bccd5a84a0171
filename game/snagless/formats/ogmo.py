"""Ogmo levels: version 3 in JSON and version 2 in XML, each with a project file beside or above."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from snagless.artwork import Pair
from snagless.formats.decode import (
    Ledger,
    Node,
    check_length,
    comma_separated,
    indexed,
    integer,
    number,
    pair,
    read_document,
    reading,
)
from snagless.formats.sketch import NOTHING, Item, Layer, Sketch, box, entity, placed

PROJECT_SEARCH_DEPTH = 5  # folders, counting the level's own
_COORDINATE_STRIDE = 4096  # makes one number of a tile's column and row in its sheet
_XSI_TYPE = "{http://www.w3.org/2001/XMLSchema-instance}type"
_OGMO3_CELLS = ("grid", "grid2D", "data", "data2D", "dataCoords", "dataCoords2D")


def read_version_3(path: Path, root: Node) -> Sketch:
    ledger, layers = Ledger([path]), []
    wanted = {node["name"] for node in root["layers"]}
    project = _project(ledger, ".ogmo", wanted, lambda p: [n["name"] for n in p["layers"]]) or {}
    for node in reversed(root["layers"]):
        ledger.spend("layers")
        with reading(path, f"layer '{node['name']}'"):
            layers.append(_layer_3(node, project, ledger))
    return _sketch(root, layers, root.get("values", {}), ledger)


def read_version_2(path: Path, root: Element) -> Sketch:
    ledger, layers = Ledger([path]), []
    names = "LayerDefinitions/LayerDefinition/Name"
    wanted = {node.tag for node in root}
    project = _project(ledger, ".oep", wanted, lambda p: [n.text for n in p.iterfind(names)])
    if project is None:
        raise ValueError(
            "an Ogmo 2 level's grid size is in its project, and no .oep file that defines its "
            "layers is beside it or in the folders above"
        )
    for definition in project.iterfind("LayerDefinitions/LayerDefinition"):
        name = definition.findtext("Name")
        for node in (node for node in root if node.tag == name):
            ledger.spend("layers")
            with reading(path, f"layer '{name}'"):
                size = pair(root.attrib, "width", "height", low=1)
                layers.append(_layer_2(node, definition, project, size, ledger))
    return _sketch(root.attrib, layers, root.attrib, ledger)


def _sketch(root: Node, layers: list[Layer], values: Node, ledger: Ledger) -> Sketch:
    size = pair(root, "width", "height", low=1)
    cell = layers[0].cell if layers else size
    files = tuple(ledger.files)
    return Sketch(files[0].stem, size, cell, tuple(layers), files, properties=dict(values))


def _project(
    ledger: Ledger, suffix: str, wanted: set[str], layer_names: Callable[[Any], list[str]]
) -> Any:
    """Of the nearest projects that define any of the level's layers, the one with the most."""
    for folder in ledger.files[0].resolve().parents[:PROJECT_SEARCH_DEPTH]:
        found: list[tuple[int, Path, Any]] = []
        for path in sorted(folder.glob(f"*{suffix}")):
            project: Any = read_document(path)
            with reading(path):
                found.append((len(wanted.intersection(layer_names(project))), path, project))
        shared, path, project = max(found, key=lambda f: f[0], default=(0, folder, None))
        if shared:
            ledger.files.append(path)
            return project
    return None


def _with_grid(
    layer: Layer, values: NDArray[np.integer], symbols: Mapping[int, object], ledger: Ledger
) -> Layer:
    """A grid's values are called by their symbols, and tiles by their numbers."""
    grid, used = indexed(values, ledger)
    items = (Item(f"{layer.name}:{symbols.get(value, value - 1)}") for value in used)
    return replace(layer, grid=grid, items=(NOTHING, *items))


def _padded(rows: Sequence[Any], width: int, height: int) -> NDArray[np.int64]:
    """Ogmo trims rows, and leaves them too long when a level shrinks."""
    values = np.zeros((height, width), np.int64)
    for target, row in zip(values, rows, strict=False):
        target[: len(row)] = row[:width]
    return values


def _tile_number(column: int, row: int = 0) -> int:
    """Zero for an empty cell, which Ogmo writes as -1."""
    return column + row * _COORDINATE_STRIDE + 1


def _layer_3(node: Node, project: Node, ledger: Ledger) -> Layer:
    name, cell = str(node["name"]), pair(node, "gridCellWidth", "gridCellHeight", low=1)
    if "entities" in node:
        ledger.spend("objects", len(node["entities"]))
        templates = {entry["name"]: entry for entry in project.get("entities", ())}
        radians = project.get("anglesRadians", False)
        items = (_entity_3(e, templates.get(e["name"], {}), radians) for e in node["entities"])
        return Layer((name,), tuple(items), cell=cell)
    key = next((key for key in _OGMO3_CELLS if key in node), None)
    if key is None:  # decals
        return Layer((name,), cell=cell)

    width, height = integer(node, "gridCellsX"), integer(node, "gridCellsY")
    ledger.reserve_grid(width, height)
    rows = node[key]
    if not key.endswith("2D") and not node.get("arrayMode"):
        check_length(len(rows), width, height)
        rows = [rows[start : start + width] for start in range(0, len(rows), width)]
    symbols = {}
    logical = "tileset" not in node if key == "data" else key.startswith("grid")
    if logical:
        legends = {entry["name"]: entry.get("legend") for entry in project.get("layers", ())}
        empty = next(iter(legends.get(name) or "0"))
        seen = {empty: 0, None: 0, 0: 0}
        rows = [[seen.setdefault(value, len(seen)) for value in row] for row in rows]
        symbols = {code: symbol for symbol, code in seen.items()}
    elif "Coords" in key or node.get("exportMode"):
        rows = [[_tile_number(*tile) for tile in row] for row in rows]
    else:
        rows = [np.array(row, np.int64) + 1 for row in rows]
    layer = Layer((name,), cell=cell, offset=pair(node, "offsetX", "offsetY", 0), logical=logical)
    return _with_grid(layer, _padded(rows, width, height), symbols, ledger)


def _entity_3(node: Node, template: Node, radians: bool) -> Item:
    width, height = pair(template.get("size", {}), "x", "y", 0)
    size = number(node, "width", width), number(node, "height", height)
    angle = number(node, "rotation", 0)
    names = node["name"], *template.get("tags", ())
    x, y = pair(template.get("origin", {}), "x", "y", 0)
    origin = number(node, "originX", x), number(node, "originY", y)
    return _entity(names, node, dict(node.get("values", {})), size, origin, angle, radians)


def _entity(
    names: Sequence[object],
    node: Node,
    values: Node,
    size: Pair,
    origin: Pair,
    angle: float,
    radians: bool,
) -> Item:
    frame = placed(box(size), (-origin[0], -origin[1]))
    frame = placed(frame, pair(node, "x", "y"), math.degrees(angle) if radians else angle)
    return entity(map(str, names), values, frame)


def _children(element: Element, path: str) -> dict[str, str | None]:
    return {child.tag: child.text for child in element.iterfind(f"{path}/*")}


def _layer_2(
    node: Element, definition: Element, project: Element, size: Pair, ledger: Ledger
) -> Layer:
    cell = pair(_children(definition, "Grid"), "Width", "Height", low=1)
    sort = definition.get(_XSI_TYPE)
    if sort == "EntityLayerDefinition":
        ledger.spend("objects", len(node))
        templates = {entry.get("Name"): entry for entry in project.iter("EntityDefinition")}
        radians = project.findtext("AngleMode") == "Radians"
        items = (_entity_2(e, templates.get(e.tag, Element("")), radians) for e in node)
        return Layer((node.tag,), tuple(items), cell=cell)

    width, height = math.ceil(size[0] / cell[0]), math.ceil(size[1] / cell[1])
    ledger.reserve_grid(width, height)
    logical = sort == "GridLayerDefinition"
    lines = [line.strip() for line in (node.text or "").split("\n", height)[:height]]
    if logical:
        if any(line.strip("01") for line in lines):
            raise ValueError("a grid must be made of 0 and 1")
        rows = [np.frombuffer(line.encode(), np.uint8) == ord("1") for line in lines]
    else:
        rows = [comma_separated(line) + 1 for line in lines]
    values = _padded(rows, width, height)
    mode = node.get("exportMode") or definition.findtext("ExportMode")
    unit = cell if mode == "Rectangles" else (1, 1)  # GridRectangles and tiles count in cells
    for part in (child.attrib for child in node):
        x, y = pair(part, "x", "y", low=0)
        column, row = int(x / unit[0]), int(y / unit[1])
        if logical:
            across, down = pair(part, "w", "h", low=0)
            values[row : row + int(down / unit[1]), column : column + int(across / unit[0])] = 1
        else:
            keys = ("id",) if "id" in part else ("tx", "ty")
            tile = _tile_number(*(integer(part, key) for key in keys))
            values[row : row + 1, column : column + 1] = tile
    layer = Layer((node.tag,), cell=cell, logical=logical)
    return _with_grid(layer, values, {1: 1} if logical else {}, ledger)


def _entity_2(node: Element, template: Element, radians: bool) -> Item:
    width, height = pair(_children(template, "Size"), "Width", "Height", 0)
    size = number(node.attrib, "width", width), number(node.attrib, "height", height)
    origin = pair(_children(template, "Origin"), "X", "Y", 0)
    angle = number(node.attrib, "angle", 0)
    return _entity((node.tag,), node.attrib, node.attrib, size, origin, angle, radians)
