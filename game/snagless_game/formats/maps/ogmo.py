"""Ogmo levels: version 3 in JSON and version 2 in XML, each with a project file beside or above."""

import base64
import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from snagless_game.artwork import ArtLayer, Flips, Pair, Picture, Rgba
from snagless_game.formats.maps.decode import (
    Node,
    check_length,
    comma_separated,
    read_document,
    reading,
)
from snagless_game.formats.maps.paths import with_stops
from snagless_game.formats.maps.raw_map import (
    Item,
    Layer,
    RawMap,
    box,
    entity,
    placed,
    turned,
    with_grid,
)
from snagless_game.formats.maps.sources import Sources, png_size, project_files
from snagless_game.formats.source import exists

_SHEET_STRIDE = 4096  # makes one number of a tile's column and row in its sheet
_CELL_KEYS = ("grid", "grid2D", "data", "data2D", "dataCoords", "dataCoords2D")
_FLAGS = 8  # a tile's flags are below this, and are those of Flips halved
_CIRCUIT, _FAN = 1, 2  # ways to join an entity's nodes
_LAYER_DEFINITIONS = "LayerDefinitions/LayerDefinition"
_TEMPLATE_2 = {
    "width": "Size/Width",
    "height": "Size/Height",
    "originX": "Origin/X",
    "originY": "Origin/Y",
}
_XSI_TYPE = "{http://www.w3.org/2001/XMLSchema-instance}type"


class _Sheet(NamedTuple):
    """A tileset: its first tile, the step to the next, and how many make a row."""

    first: Picture
    step: Pair
    columns: int


def read_version_3(path: Path, root: Node) -> RawMap:
    sources, layers = Sources(path), []
    wanted = {node["name"] for node in root["layers"]}
    project = _project(sources, ".ogmo", wanted, lambda p: [n["name"] for n in p["layers"]])
    project, size = project or Node(), root.pair("width", "height", low=1)
    for node in reversed(root["layers"]):
        sources.spend("layers")
        with reading(path, f"layer '{node['name']}'"):
            layers.append(_layer_3(node, project, size, sources))
    background = _colour(project.get("backgroundColor"))
    return _raw_map(size, layers, root.child("values"), background, sources)


def read_version_2(path: Path, root: Element) -> RawMap:
    sources, layers = Sources(path), []
    wanted, names = {node.tag for node in root}, f"{_LAYER_DEFINITIONS}/Name"
    project = _project(sources, ".oep", wanted, lambda p: [n.text for n in p.iterfind(names)])
    if project is None:
        raise ValueError(
            "an Ogmo 2 level's grid size is in its project, and no .oep file that defines its "
            "layers is beside it or in the folders above"
        )
    size = Node(root.attrib).pair("width", "height", low=1)
    for definition in project.iterfind(_LAYER_DEFINITIONS):
        for node in (node for node in root if node.tag == definition.findtext("Name")):
            sources.spend("layers")
            with reading(path, f"layer '{node.tag}'"):
                layers.append(_layer_2(node, definition, project, size, sources))
    colours = (Node(colour.attrib) for colour in project.iterfind("BackgroundColor"))
    background = next(
        (tuple(min(c.number(k, 255, 0) / 255, 1) for k in "RGBA") for c in colours), None
    )
    return _raw_map(size, layers, Node(root.attrib), background, sources)


def _raw_map(
    size: Pair, layers: list[Layer], values: Node, background: Rgba | None, sources: Sources
) -> RawMap:
    return RawMap(
        id=sources.files[0].stem,
        size=size,
        cell=layers[0].cell if layers else size,
        layers=tuple(layers),
        files=tuple(sources.files),
        properties=dict(values),
        background=background,
        left_out=sources.left_out,
    )


def _project(
    sources: Sources, suffix: str, wanted: set[str], layer_names: Callable[[Any], list[str]]
) -> Any:
    """Of the nearest projects that define any of the level's layers, the one with the most.

    It becomes the second of the level's files, and the names of images start from it.
    """
    for paths in project_files(sources.files[0].parent, suffix):
        shared = {}
        for path in paths:
            with reading(path):
                shared[path] = len(wanted.intersection(layer_names(read_document(path))))
        if any(shared.values()):
            sources.files.append(max(shared, key=shared.__getitem__))
            return read_document(sources.files[-1])
    return None


def _colour(text: str | None) -> Rgba | None:
    """From #RRGGBBAA."""
    digits = str(text).removeprefix("#")
    with suppress(ValueError):  # it is only for show
        return Node(colour=digits[6:] + digits[:6]).colour("colour")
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


def _image(name: str, data_uri: str | None, sources: Sources) -> Picture:
    """Ogmo 3 keeps a copy of each image in the project, and shows that if the file has gone."""
    return Picture(sources.find(sources.files[1], name), embedded=_decoded(data_uri or ""))


@lru_cache(maxsize=16)
def _decoded(data_uri: str) -> bytes:
    return base64.b64decode(data_uri.partition(",")[2])


def _size(picture: Picture) -> Pair:
    if not (size := png_size(picture.image, picture.embedded)):
        trouble = "is not a PNG" if exists(picture.image) else "is missing"
        raise ValueError(f"{picture.image.name} {trouble}")
    return size


def _sheet(picture: Picture, tile: Pair, gap: Pair, first: Pair, border: float) -> _Sheet:
    """`border` is the width of the image that is left when the tiles and their gaps are taken."""
    area = int(first[0]), int(first[1]), int(tile[0]), int(tile[1])
    step = tile[0] + gap[0], tile[1] + gap[1]
    columns = max(int((_size(picture)[0] - border) // step[0]), 1)
    return _Sheet(replace(picture, area=area), step, columns)


def _flips(across: object, down: object) -> Flips:
    return Flips(Flips.HORIZONTAL * bool(across) | Flips.VERTICAL * bool(down))


def _tile_layer(
    layer: Layer, values: NDArray[np.int64], sheet: _Sheet | None, by_row: bool, sources: Sources
) -> Layer:
    """`values` are tile numbers times _FLAGS, plus flags. `by_row` if from columns and rows."""

    def item(value: int) -> Item:
        number, flags = divmod(value - _FLAGS, _FLAGS)
        flips, picture = Flips(flags * 2), None
        if sheet and sheet.first.area:
            row, column = divmod(number, _SHEET_STRIDE if by_row else sheet.columns)
            x, y, width, height = sheet.first.area
            area = int(x + column * sheet.step[0]), int(y + row * sheet.step[1]), width, height
            picture = replace(sheet.first, area=area, flips=flips)
        return Item(f"{layer.name}:{number}", flips=flips, picture=picture)

    layer = with_grid(layer, values, item, sources)
    pictures = tuple(item.picture for item in layer.items)
    return replace(layer, art=ArtLayer(pictures, layer.offset, grid=layer.grid, cell=layer.cell))


def _object_layer(layer: Layer, objects: Sequence[tuple[Item, Pair]]) -> Layer:
    items = tuple(item for item, _ in objects)
    places = np.array([(*at, n) for n, (_, at) in enumerate(objects)], float).reshape(-1, 3)
    art = ArtLayer(tuple(item.picture for item in items), places=places)
    return replace(layer, items=items, art=art)


def _degrees(node: Node, radians: bool) -> float:
    return math.degrees(node.number("rotation", 0)) if radians else node.number("rotation", 0)


def _entity(
    names: Iterable[object], node: Node, picture: Picture | None, radians: bool, cell: Pair
) -> tuple[Item, Pair]:
    """From version 3's keys, with whatever the level leaves to the project filled in."""
    at, (x, y) = node.pair("x", "y"), node.pair("originX", "originY")
    degrees, flips = _degrees(node, radians), _flips(node.get("flippedX"), node.get("flippedY"))
    frame = placed(placed(box(node.pair("width", "height")), (-x, -y)), at, degrees)
    item = replace(
        entity(names, dict(node.child("values")), frame),
        flips=turned(flips, degrees),
        picture=picture and replace(picture, flips=flips, offset=(-x, -y), rotation=degrees),
        colour=_colour(node.get("color")),
    )
    stops = (stop.pair("x", "y") for stop in node.children("nodes"))
    moves = [(0.0, 0.0), *((x - at[0], y - at[1]) for x, y in stops)]
    if node.get("nodeDisplay") != _FAN:
        item = with_stops(item, moves, node.get("nodeDisplay") == _CIRCUIT, cell)
    return item, at


def _layer_3(node: Node, project: Node, size: Pair, sources: Sources) -> Layer:
    name, cell = str(node["name"]), node.pair("gridCellWidth", "gridCellHeight", low=1)
    definition = project.find("layers", "name", name)
    key = next((key for key in _CELL_KEYS if key in node), None)
    if key is None:
        entities, decals = node.children("entities"), node.children("decals")
        sources.spend("objects", len(entities) + len(decals))
        objects = [_entity_3(entry, project, cell, sources) for entry in entities]
        objects += [_decal(entry, definition, project, sources) for entry in decals]
        return _object_layer(Layer((name,), cell=cell, logical="entities" in node), objects)

    layer = Layer((name,), cell=cell, offset=node.pair("offsetX", "offsetY", 0))
    flat = not key.endswith("2D") and not node.get("arrayMode")
    width, height = _cells_3(node, layer, size, len(node[key]) if flat else None)
    sources.reserve_grid(width, height)

    def rows_of(cells: Any) -> Any:
        return [cells[at : at + width] for at in range(0, len(cells), width)] if flat else cells

    # The first releases wrote every sort of layer under "data", told apart by its other keys.
    if "tileset" not in node if key == "data" else key.startswith("grid"):
        legend = definition.child("legend")
        codes: dict[Any, int] = {next(iter(legend or "0")): 0, None: 0, 0: 0}
        rows: list[Any] = [
            [codes.setdefault(symbol, len(codes)) for symbol in row] for row in rows_of(node[key])
        ]
        items = {
            code: Item(f"{name}:{symbol}", colour=_colour(legend.get(symbol)))
            for symbol, code in codes.items()
        }
        values = _padded(rows, width, height)
        return with_grid(replace(layer, logical=True), values, items.__getitem__, sources)

    if by_row := bool("Coords" in key or node.get("exportMode")):
        rows = [[_tile_number(*tile) for tile in row] for row in rows_of(node[key])]
    else:
        rows = [np.array(row, np.int64) + 1 for row in rows_of(node[key])]
    values = _padded(rows, width, height)
    flags = _padded(rows_of(node.get("tileFlags") or node.get("tileFlags2D") or []), width, height)
    values = np.where(values, values * _FLAGS + flags % _FLAGS, 0)
    return _tile_layer(layer, values, _sheet_3(node, project, sources), by_row, sources)


def _cells_3(node: Node, layer: Layer, size: Pair, count: int | None) -> tuple[int, int]:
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


def _sheet_3(node: Node, project: Node, sources: Sources) -> _Sheet | None:
    with sources.optional(f"the art of layer '{node['name']}'"):
        if not (tileset := project.find("tilesets", "label", node.get("tileset"))):
            raise ValueError("no .ogmo project has its tileset")
        gap = tileset.pair("tileSeparationX", "tileSeparationY", 0, low=0)
        x, y = tileset.pair("tileMarginX", "tileMarginY", 0, low=0)
        image = _image(tileset["path"], tileset.get("image"), sources)
        tile = tileset.pair("tileWidth", "tileHeight", low=1)
        return _sheet(image, tile, gap, (gap[0] + x, gap[1] + y), gap[0] + 2 * x)
    return None


def _entity_3(node: Node, project: Node, cell: Pair, sources: Sources) -> tuple[Item, Pair]:
    template = project.find("entities", "name", name := node["name"])
    width, height = template.child("size").pair("x", "y", 0)
    x, y = template.child("origin").pair("x", "y", 0)
    known = {"width": width, "height": height, "originX": x, "originY": y}
    full = Node(known | {key: template.get(key) for key in ("color", "nodeDisplay")} | node)
    picture = None
    if template.get("texture") and width and height:
        with sources.optional(f"the picture of '{name}'"):
            image = _image(template["texture"], template.get("textureImage"), sources)
            own, (across, down) = _size(image), full.pair("width", "height")
            picture = replace(image, size=(own[0] * across / width, own[1] * down / height))
    names = name, *template.get("tags", ())
    return _entity(names, full, picture, project.get("anglesRadians", True), cell)


def _decal(node: Node, definition: Node, project: Node, sources: Sources) -> tuple[Item, Pair]:
    name, at, picture = str(node["texture"]), node.pair("x", "y", 0), None
    with sources.optional("a decal"):
        if not project:
            raise ValueError("no .ogmo project was found")
        image = _image(f"{definition.get('folder') or '.'}/{name}", None, sources)
        (across, down), own = node.pair("scaleX", "scaleY", 1), _size(image)
        x, y = node.pair("originX", "originY", 0.5)
        picture = replace(
            image,
            size=(own[0] * abs(across), own[1] * abs(down)),
            flips=_flips(across < 0, down < 0),
            pivot=(1 - x if across < 0 else x, 1 - y if down < 0 else y),
            rotation=_degrees(node, project.get("anglesRadians", True)),
        )
    return Item(name, centre=at, picture=picture), at


def _layer_2(
    node: Element, definition: Element, project: Element, size: Pair, sources: Sources
) -> Layer:
    grid = Node({side.tag: side.text for side in definition.iterfind("Grid/*")})
    cell, sort = grid.pair("Width", "Height", low=1), definition.get(_XSI_TYPE)
    layer = Layer(
        (node.tag,), cell=cell, logical=sort in ("GridLayerDefinition", "EntityLayerDefinition")
    )
    if sort == "EntityLayerDefinition":
        sources.spend("objects", len(node))
        return _object_layer(layer, list(_entities_2(node, project, cell, sources)))

    width, height = math.ceil(size[0] / cell[0]), math.ceil(size[1] / cell[1])
    sources.reserve_grid(width, height)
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
    if layer.logical:
        return with_grid(layer, values, lambda value: Item(f"{node.tag}:{value}"), sources)
    sheet = _sheet_2(node, project, sources)
    return _tile_layer(layer, values * _FLAGS, sheet, mode == "XMLCoords", sources)


def _sheet_2(node: Element, project: Element, sources: Sources) -> _Sheet | None:
    for tileset in project.iterfind("Tilesets/Tileset"):
        if tileset.findtext("Name") == node.get("tileset"):
            with sources.optional(f"the art of layer '{node.tag}'"):
                known = Node({part.tag: part.text for part in tileset.iter()})
                gap, tile = known.number("TileSep", 0, low=0), known.pair("Width", "Height", low=1)
                image = _image(known["FilePath"], None, sources)
                return _sheet(image, tile, (gap, gap), (0, 0), -gap)
    return None


def _entities_2(
    layer: Element, project: Element, cell: Pair, sources: Sources
) -> Iterable[tuple[Item, Pair]]:
    templates = {entry.get("Name"): entry for entry in project.iter("EntityDefinition")}
    radians = project.findtext("AngleMode") == "Radians"
    for node in layer:
        template = templates.get(node.tag, Element(""))
        known = {key: template.findtext(place, "0") for key, place in _TEMPLATE_2.items()}
        full = Node(known | node.attrib, rotation=node.get("angle", 0), values=node.attrib)
        full["nodes"] = [Node(stop.attrib) for stop in node.iterfind("node")]
        picture = None
        for look in template.iterfind("ImageDefinition[@DrawMode='Image']"):
            with sources.optional(f"the picture of '{node.tag}'"):
                picture = replace(
                    _image(look.attrib["ImagePath"], None, sources),
                    size=full.pair("width", "height"),
                    borders=(0, 0, 0, 0) if look.get("Tiled") == "true" else None,
                )
        yield _entity([node.tag], full, picture, radians, cell)
