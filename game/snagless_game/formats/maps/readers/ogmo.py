"""What the two versions of Ogmo share: a project beside or above the level, tiles and entities."""

import base64
import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from snagless_game.artwork import ArtLayer, Flips, Pair, Picture, Rgba
from snagless_game.formats.maps.raw_map import Feature, MapLayer, box, entity, placed, turned
from snagless_game.formats.maps.readers.decode import Node, read_document, reading
from snagless_game.formats.maps.readers.paths import with_stops
from snagless_game.formats.maps.readers.sources import Sources, png_size
from snagless_game.formats.source import exists

_SHEET_STRIDE = 4096  # makes one number of a tile's column and row in its sheet
FLAGS = 8  # Ogmo's flags for a flipped tile are below this; doubled, they are our Flips
_CIRCUIT, _FAN = 1, 2  # ways to join an entity's nodes


class Sheet(NamedTuple):
    """A tileset: its first tile, the step to the next, and how many make a row."""

    first: Picture
    step: Pair
    columns: int


def find_project(
    sources: Sources, suffix: str, wanted: set[str], layer_names: Callable[[Any], list[str]]
) -> Any:
    """The nearest project that defines any of the level's layers; of several, the best match.

    It becomes `sources.files[1]`. The paths of images are relative to it.
    """
    for paths in sources.projects(suffix):
        projects, shared = {}, {}
        for path in paths:
            with reading(path):
                projects[path] = read_document(path)
                shared[path] = len(wanted.intersection(layer_names(projects[path])))
        if any(shared.values()):
            sources.files.append(max(shared, key=shared.__getitem__))
            return projects[sources.files[-1]]
    return None


def colour_of(text: str | None) -> Rgba | None:
    """From #RRGGBBAA."""
    digits = str(text).removeprefix("#")
    with suppress(ValueError):  # it is only for show
        return Node(colour=digits[6:] + digits[:6]).colour("colour")
    return None


def padded(rows: Sequence[Any], width: int, height: int) -> NDArray[np.int64]:
    """The rows, padded or cut to the layer's size. Ogmo may save them shorter or longer."""
    values = np.zeros((height, width), np.int64)
    for target, row in zip(values, rows, strict=False):
        target[: len(row)] = row[:width]
    return values


def tile_number(column: int, row: int = 0) -> int:
    """One number for a tile's place in its sheet. An empty cell, -1 in Ogmo, gives zero."""
    return column + row * _SHEET_STRIDE + 1


def image_of(name: str, data_uri: str | None, sources: Sources) -> Picture:
    """Ogmo 3 keeps a copy of each image in the project, and shows that if the file has gone."""
    return Picture(sources.find(sources.files[1], name), embedded=_decoded(data_uri or ""))


@lru_cache(maxsize=16)
def _decoded(data_uri: str) -> bytes:
    return base64.b64decode(data_uri.partition(",")[2])


def size_of(picture: Picture) -> Pair:
    if not (size := png_size(picture.image, picture.embedded)):
        trouble = "is not a PNG" if exists(picture.image) else "is missing"
        raise ValueError(f"{picture.image.name} {trouble}")
    return size


def sheet_of(picture: Picture, tile: Pair, gap: Pair, first: Pair, border: float) -> Sheet:
    """`border` is how much of the image's width is neither tiles nor the gaps after them."""
    area = int(first[0]), int(first[1]), int(tile[0]), int(tile[1])
    step = tile[0] + gap[0], tile[1] + gap[1]
    columns = max(int((size_of(picture)[0] - border) // step[0]), 1)
    return Sheet(replace(picture, area=area), step, columns)


def flips_of(across: object, down: object) -> Flips:
    return Flips(Flips.HORIZONTAL * bool(across) | Flips.VERTICAL * bool(down))


def tile_layer(
    layer: MapLayer, values: NDArray[np.int64], sheet: Sheet | None, by_row: bool, sources: Sources
) -> MapLayer:
    """Each value is a tile's number times FLAGS, plus its flags.

    If `by_row`, the numbers came from `tile_number`; if not, they count along the sheet.
    """

    def feature(value: int) -> Feature:
        number, flags = divmod(value - FLAGS, FLAGS)
        flips, picture = Flips(flags * 2), None
        if sheet and sheet.first.area:
            row, column = divmod(number, _SHEET_STRIDE if by_row else sheet.columns)
            x, y, width, height = sheet.first.area
            area = int(x + column * sheet.step[0]), int(y + row * sheet.step[1]), width, height
            picture = replace(sheet.first, area=area, flips=flips)
        return Feature(f"{layer.name}:{number}", flips=flips, picture=picture)

    return sources.with_grid(layer, values, feature).with_tile_art(ArtLayer(()))


def degrees_of(node: Node, radians: bool) -> float:
    return math.degrees(node.number("rotation", 0)) if radians else node.number("rotation", 0)


def entity_of(
    names: Iterable[object], node: Node, picture: Picture | None, radians: bool, cell: Pair
) -> tuple[Feature, Pair]:
    """An entity and its position. The node has Ogmo 3's keys, with the project's defaults."""
    at, (x, y) = node.pair("x", "y"), node.pair("originX", "originY")
    degrees, flips = degrees_of(node, radians), flips_of(node.get("flippedX"), node.get("flippedY"))
    frame = placed(placed(box(node.pair("width", "height")), (-x, -y)), at, degrees)
    feature = replace(
        entity(names, dict(node.child("values")), frame),
        flips=turned(flips, degrees),
        picture=picture and replace(picture, flips=flips, offset=(-x, -y), rotation=degrees),
        colour=colour_of(node.get("color")),
    )
    stops = (stop.pair("x", "y") for stop in node.children("nodes"))
    moves = [(0.0, 0.0), *((x - at[0], y - at[1]) for x, y in stops)]
    if node.get("nodeDisplay") != _FAN:
        feature = with_stops(feature, moves, node.get("nodeDisplay") == _CIRCUIT, cell)
    return feature, at
