"""Ogmo 2 levels, in XML."""

import math
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from snagless_game.artwork import ArtLayer, Pair
from snagless_game.formats.maps.raw_map import Feature, MapLayer, RawMap
from snagless_game.formats.maps.readers import ogmo
from snagless_game.formats.maps.readers.decode import Node, comma_separated, reading
from snagless_game.formats.maps.readers.sources import Sources

_LAYER_DEFINITIONS = "LayerDefinitions/LayerDefinition"
_TEMPLATE = {
    "width": "Size/Width",
    "height": "Size/Height",
    "originX": "Origin/X",
    "originY": "Origin/Y",
}
_XSI_TYPE = "{http://www.w3.org/2001/XMLSchema-instance}type"


def read(path: Path, root: Element) -> RawMap:
    sources, layers = Sources(path), []
    wanted, names = {node.tag for node in root}, f"{_LAYER_DEFINITIONS}/Name"
    project = ogmo.find_project(
        sources, ".oep", wanted, lambda p: [n.text for n in p.iterfind(names)]
    )
    if project is None:
        raise ValueError(
            "an Ogmo 2 level's grid size is in its project, and no .oep file that defines its "
            "layers is beside it or in the folders above"
        )
    size = Node(root.attrib).pair("width", "height", low=1)
    for definition in project.iterfind(_LAYER_DEFINITIONS):
        for node in (node for node in root if node.tag == definition.findtext("Name")):
            sources.add_layer()
            with reading(path, f"layer '{node.tag}'"):
                layers.append(_layer(node, definition, project, size, sources))
    colours = (Node(colour.attrib) for colour in project.iterfind("BackgroundColor"))
    background = next(
        (tuple(min(c.number(k, 255, 0) / 255, 1) for k in "RGBA") for c in colours), None
    )
    return sources.raw_map(size, layers[0].cell, layers, root.attrib, background)


def _layer(
    node: Element, definition: Element, project: Element, size: Pair, sources: Sources
) -> MapLayer:
    grid = Node({side.tag: side.text for side in definition.iterfind("Grid/*")})
    cell, sort = grid.pair("Width", "Height", low=1), definition.get(_XSI_TYPE)
    layer = MapLayer(
        (node.tag,), cell=cell, logical=sort in ("GridLayerDefinition", "EntityLayerDefinition")
    )
    if sort == "EntityLayerDefinition":
        sources.add_objects(len(node))
        return layer.with_objects(list(_entities(node, project, cell, sources)), ArtLayer(()))

    width, height = math.ceil(size[0] / cell[0]), math.ceil(size[1] / cell[1])
    sources.add_grid(width, height)
    lines = [line.strip() for line in (node.text or "").split("\n", height)[:height]]
    if not layer.logical:
        rows = [comma_separated(line) + 1 for line in lines]
    elif any(line.strip("01") for line in lines):
        raise ValueError("a grid must be made of 0 and 1")
    else:
        rows = [np.frombuffer(line.encode(), np.uint8) == ord("1") for line in lines]
    values = ogmo.padded(rows, width, height)
    mode = node.get("exportMode") or definition.findtext("ExportMode")
    unit = cell if mode == "Rectangles" else (1, 1)  # GridRectangles and tiles count in cells
    for part in (Node(child.attrib) for child in node):
        left, top = map(int, np.divide(part.pair("x", "y", low=0), unit))
        across, down = map(int, np.divide(part.pair("w", "h", 1, low=0), unit))
        keys = ("id",) if "id" in part else ("tx", "ty")
        value = 1 if layer.logical else ogmo.tile_number(*map(part.integer, keys))
        values[top : top + down, left : left + across] = value
    if layer.logical:
        return sources.with_grid(layer, values, lambda value: Feature(f"{node.tag}:{value}"))
    sheet = _sheet(node, project, sources)
    return ogmo.tile_layer(layer, values * ogmo.FLAGS, sheet, mode == "XMLCoords", sources)


def _sheet(node: Element, project: Element, sources: Sources) -> ogmo.Sheet | None:
    for tileset in project.iterfind("Tilesets/Tileset"):
        if tileset.findtext("Name") == node.get("tileset"):
            with sources.optional(f"the art of layer '{node.tag}'"):
                known = Node({part.tag: part.text for part in tileset.iter()})
                gap, tile = known.number("TileSep", 0, low=0), known.pair("Width", "Height", low=1)
                image = ogmo.image_of(known["FilePath"], None, sources)
                return ogmo.sheet_of(image, tile, (gap, gap), (0, 0), -gap)
    return None


def _entities(
    layer: Element, project: Element, cell: Pair, sources: Sources
) -> Iterable[tuple[Feature, Pair]]:
    templates = {entry.get("Name"): entry for entry in project.iter("EntityDefinition")}
    radians = project.findtext("AngleMode") == "Radians"
    for node in layer:
        template = templates.get(node.tag, Element(""))
        known = {key: template.findtext(place, "0") for key, place in _TEMPLATE.items()}
        full = Node(known | node.attrib, rotation=node.get("angle", 0), values=node.attrib)
        full["nodes"] = [Node(stop.attrib) for stop in node.iterfind("node")]
        picture = None
        for look in template.iterfind("ImageDefinition[@DrawMode='Image']"):
            with sources.optional(f"the picture of '{node.tag}'"):
                picture = replace(
                    ogmo.image_of(look.attrib["ImagePath"], None, sources),
                    size=full.pair("width", "height"),
                    borders=(0, 0, 0, 0) if look.get("Tiled") == "true" else None,
                )
        yield ogmo.entity_of([node.tag], full, picture, radians, cell)
