"""Tiled maps, as TMX or JSON."""

import base64
import sys
import zlib
from collections.abc import Iterator
from dataclasses import replace
from operator import mul
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from snagless_game.artwork import WHITE, ArtLayer, Flips, Pair
from snagless_game.formats.maps.raw_map import Feature, MapLayer, RawMap, bounds, box, placed
from snagless_game.formats.maps.readers import decode, tmx
from snagless_game.formats.maps.readers.decode import Node, reading
from snagless_game.formats.maps.readers.paths import link_lines
from snagless_game.formats.maps.readers.sources import Sources
from snagless_game.formats.maps.readers.tiled_properties import Classes
from snagless_game.formats.maps.readers.tilesets import FLAG_SHIFT, FLIPS, Library, Scope, times
from snagless_game.limits import MAX_GROUP_DEPTH

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_FLAG_BITS = 32 - FLAG_SHIFT
_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32


def read(path: Path, document: Any = None) -> RawMap:
    """Pass the `document` if the file has been parsed already."""
    root = tmx.as_node(decode.read_document(path) if document is None else document)
    orientation = root.get("orientation", "orthogonal")
    if orientation != "orthogonal":
        called = "staggered isometric" if orientation == "staggered" else orientation
        raise ValueError(f"{called} maps are not supported, only orthogonal ones")
    reader = _Reader(path, root)
    look = ArtLayer((), parallax_origin=root.pair("parallaxoriginx", "parallaxoriginy", 0))
    layers = link_lines(list(reader.layers(root, MapLayer(()), look)), reader.cell)
    origin, size = (0.0, 0.0), times(root.pair("width", "height", low=0), reader.cell)
    if root.get("infinite") and (corners := [p for layer in layers for p in _corners(layer)]):
        left, top, right, bottom = bounds(corners)
        origin, size = (left, top), (right - left, bottom - top)
    properties, background = reader.library.classes.all(root), root.colour("backgroundcolor")
    raw = reader.sources.raw_map(size, reader.cell, layers, properties, background)
    missing = tuple(reader.library.missing)
    return replace(raw, origin=origin, endless=bool(root.get("infinite")), missing=missing)


def _plus(a: Pair, b: Pair) -> Pair:
    return a[0] + b[0], a[1] + b[1]


def _corners(layer: MapLayer) -> Iterator[Pair]:
    if layer.grid is None:
        for outline in (outline for feature in layer.features for outline in feature.outlines):
            yield from placed(outline, layer.offset).points
    else:
        height, width = layer.grid.shape
        yield from placed(box((width, height)), layer.offset, scale=layer.cell).points


class _Reader:
    def __init__(self, path: Path, root: Node) -> None:
        self.root = root
        self.cell = root.pair("tilewidth", "tileheight", low=1)
        self.scope = Scope(path, root.children("tilesets"))
        self.sources = Sources(path)
        self.library = Library(self.sources, self.cell, Classes(self.sources))

    def layers(self, group: Node, parent: MapLayer, parent_look: ArtLayer) -> Iterator[MapLayer]:
        """The group's layers, each with the offset, tint and properties that it inherits."""
        if len(parent.groups) >= MAX_GROUP_DEPTH:
            raise ValueError(f"groups nest deeper than the limit of {MAX_GROUP_DEPTH}")
        for node in group.children("layers"):
            self.sources.add_layer()
            name = str(node.get("name", ""))
            with reading(self.scope.path, f"layer '{name}'"):
                *rgb, alpha = node.colour("tintcolor") or WHITE
                look = replace(
                    parent_look,
                    offset=_plus(parent.offset, node.pair("offsetx", "offsety", 0)),
                    tint=tuple(map(mul, parent_look.tint, (*rgb, alpha * node.opacity("opacity")))),
                    parallax=times(parent_look.parallax, node.pair("parallaxx", "parallaxy", 1)),
                )
                if node.get("mode", "normal") != "normal":
                    self.sources.leave_out(f"the blend mode of layer '{name}'")
                layer = MapLayer(
                    (name, str(node["class"])) if node.get("class") else (name,),
                    cell=self.cell,
                    offset=look.offset,
                    groups=parent.names[:1] + parent.groups,
                    properties={**parent.properties, **self.library.classes.all(node)},
                    visible=parent.visible and bool(node.get("visible", True)),
                )
                match node["type"]:
                    case "group":
                        yield from self.layers(node, layer, look)
                    case "tilelayer":
                        yield self._tile_layer(node, layer, look)
                    case "objectgroup":
                        yield self._object_layer(node, layer, look)
                    case "imagelayer":
                        yield self._image_layer(node, layer, look)

    def _tile_layer(self, node: Node, layer: MapLayer, look: ArtLayer) -> MapLayer:
        if self.root.get("infinite") and not node.get("chunks"):
            return layer
        corner, gids = self._gids(node)
        gids[gids << _FLAG_BITS == 0] = 0  # flags may be left on an empty cell
        layer = replace(layer, offset=_plus(layer.offset, times(corner, self.cell)))
        # With the flags moved to the low end, the numbers are small enough to index a table.
        layer = self.sources.with_grid(layer, gids << _FLAG_BITS | gids >> FLAG_SHIFT, self._tile)
        drawn = str(self.root.get("renderorder"))
        order = -1 if "left" in drawn else 1, -1 if "up" in drawn else 1
        return layer.with_tile_art(replace(look, order=order))

    def _tile(self, id_and_flags: int) -> Feature:
        tile_id, flags = divmod(id_and_flags, 2**_FLAG_BITS)
        return self.library.cell_feature(self.scope, tile_id, Flips(flags & FLIPS))

    def _gids(self, node: Node) -> tuple[Pair, NDArray[np.uint32]]:
        """The cell at the layer's top left, and its global tile ids."""
        chunks = node.get("chunks") or [node]
        areas = [
            (c.integer("x", 0), c.integer("y", 0), c.integer("width"), c.integer("height"))
            for c in chunks
        ]
        left, top = min(x for x, _, _, _ in areas), min(y for _, y, _, _ in areas)
        right, bottom = max(x + w for x, _, w, _ in areas), max(y + h for _, y, _, h in areas)
        self.sources.add_grid(right - left, bottom - top)
        if sum(abs(w * h) for _, _, w, h in areas) > (right - left) * (bottom - top):
            raise ValueError("its chunks overlap")
        gids = np.zeros((bottom - top, right - left), np.uint32)
        for chunk, (x, y, width, height) in zip(chunks, areas, strict=True):
            values = decode.whole_numbers(
                _unpack(chunk["data"], node, width * height), width, height
            )
            if values.min() < -(2**31) or values.max() >= 2**32:
                raise ValueError("its data has a tile id that does not fit in 32 bits")
            gids[y - top : y - top + height, x - left : x - left + width] = values
        return (left, top), gids

    def _object_layer(self, node: Node, layer: MapLayer, look: ArtLayer) -> MapLayer:
        self.sources.add_objects(len(node.children("objects")))
        objects = []
        for index, entry in enumerate(node.children("objects")):
            with reading(self.scope.path, f"layer '{layer.name}', object {entry.get('id', index)}"):
                objects.append(self.library.object(self.scope, entry))
        layer = layer.with_objects(objects, look)
        if layer.art and node.get("draworder", "topdown") == "topdown":
            layer.art.places[:] = layer.art.places[layer.art.places[:, 1].argsort(kind="stable")]
        return layer

    def _image_layer(self, node: Node, layer: MapLayer, look: ArtLayer) -> MapLayer:
        picture = self.library.picture(self.scope.path, node)
        place = (*node.pair("x", "y", 0), 0)  # x and y are from before Tiled had offsets
        repeat = bool(node.get("repeatx")), bool(node.get("repeaty"))
        art = replace(look, pictures=(picture,), places=np.array([place], float), repeat=repeat)
        return replace(layer, art=art)


def _unpack(data: Any, layer: Node, count: int) -> Any:
    """A layer's or chunk's data as a flat sequence of numbers."""
    if not isinstance(data, str):
        return data
    if (encoding := layer.get("encoding") or "csv") == "csv":
        return decode.comma_separated(data)
    if encoding != "base64":
        raise ValueError(f"the encoding {encoding!r:.40} is not supported")
    raw, size = base64.b64decode(data), count * 4
    if compression := layer.get("compression"):
        if compression not in ("zlib", "gzip", "zstd"):
            raise ValueError(f"the compression {compression!r:.40} is not supported")
        stream = (
            zstd.ZstdDecompressor() if compression == "zstd" else zlib.decompressobj(_ZLIB_OR_GZIP)
        )
        try:
            raw = stream.decompress(raw, max(size, 0) + 1)
        except (zlib.error, zstd.ZstdError) as error:
            raise ValueError(f"its {compression} data is damaged ({error})") from error
        if len(raw) > size:
            raise ValueError(f"its {compression} data unpacks to more than its {count:,} cells")
        if not stream.eof:
            raise ValueError(f"its {compression} data is cut short")
    if len(raw) % 4:
        raise ValueError("its base64 data is cut short")
    return np.frombuffer(raw, "<u4")
