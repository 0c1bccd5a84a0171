"""What a Tiled map's numbers refer to: tilesets, their tiles, templates and objects."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from snagless_game.artwork import Flips, Frame, Pair, Picture
from snagless_game.formats.maps import raw_map
from snagless_game.formats.maps.names import words
from snagless_game.formats.maps.raw_map import UNNAMED, Feature, Outline, Properties, box, placed
from snagless_game.formats.maps.readers import tmx
from snagless_game.formats.maps.readers.decode import Node, read_document, reading
from snagless_game.formats.maps.readers.sources import Sources, png_size
from snagless_game.formats.maps.readers.tiled_properties import Classes, class_of
from snagless_game.formats.source import exists

FLAG_SHIFT = 28  # a global tile id keeps its flips in the bits from here up
FLIPS = Flips.DIAGONAL | Flips.HORIZONTAL | Flips.VERTICAL  # the fourth flag is for hexagons
ELLIPSE_SIDES = 16
BOTTOM_LEFT = (0.0, 1.0)
_SHAPES = frozenset(("polygon", "polyline", "ellipse", "capsule", "point", "text"))
_ALIGNMENTS = {
    (down + across or "center"): (x, y)
    for down, y in (("top", 0.0), ("", 0.5), ("bottom", 1.0))
    for across, x in (("left", 0.0), ("", 0.5), ("right", 1.0))
}


class Tile(NamedTuple):
    """A tile as its tileset has it: unflipped, with outlines from its own top left corner."""

    feature: Feature  # without what its class gives it
    size: Pair
    class_name: str = ""
    offset: Pair = (0, 0)
    alignment: Pair = BOTTOM_LEFT  # as an object
    fits_grid: bool = False
    keeps_aspect: bool = False

    def posed(self, flips: Flips, size: Pair, foot: Pair) -> Feature:
        """The tile stretched to a size and flipped, with its bottom left corner at `foot`."""
        scale = size[0] / self.size[0], size[1] / self.size[1]
        if self.keeps_aspect:
            scale = min(scale), min(scale)
            spare = (size[0] - self.size[0] * scale[0]) / 2, (size[1] - self.size[1] * scale[1]) / 2
            across, up = spare[::-1] if flips & Flips.DIAGONAL else spare
            foot, size = (foot[0] + across, foot[1] - up), times(self.size, scale)
        x, y = foot[0] + self.offset[0] * scale[0], foot[1] + self.offset[1] * scale[1]
        corner = x, y - size[0 if flips & Flips.DIAGONAL else 1]
        outlines = tuple(
            placed(raw_map.flipped(placed(outline, (0, 0), scale=scale), flips, size), corner)
            for outline in self.feature.outlines
        )
        picture = self.feature.picture
        picture = picture and replace(picture, size=size, flips=flips, offset=corner)
        return replace(self.feature, outlines=outlines, flips=flips, picture=picture)


class Scope(NamedTuple):
    """A map or template: the file that paths start from, and its tilesets by first id."""

    path: Path
    tilesets: Sequence[Node]


def times(a: Pair, b: Pair) -> Pair:
    return a[0] * b[0], a[1] * b[1]


def _slope(properties: Properties, size: Pair) -> list[Outline]:
    """The shape of a tile whose properties say how far down its left and right ends are."""
    width, height = size
    drops = {
        side: height if float(str(value)) >= height - 1 else int(str(value))
        for key, value in properties.items()
        for side in ("left", "right")
        if {"slope", side} <= set(words(key)) and str(value).isdecimal()
    }
    if len(drops) < 2:
        return []
    return [Outline(((0, drops["left"]), (width, drops["right"]), (width, height), (0, height)))]


class Library:
    """Opens each tileset and template once, and only if the map uses it."""

    def __init__(self, sources: Sources, cell: Pair, classes: Classes) -> None:
        self.sources, self.cell, self.classes = sources, cell, classes
        self.missing: list[Path] = []
        self._open, self._png_size = cache(self._read), cache(png_size)
        self._tiles_by_id: dict[int, dict[int, Node]] = {}
        self._tiles: dict[tuple[Path, int], Tile] = {}
        self._poses: dict[tuple[Path, int, Pair], tuple[Feature, Outline, str]] = {}

    def cell_feature(self, scope: Scope, tile_id: int, flips: Flips) -> Feature:
        """A tile in a tile layer, where it stands on its cell's bottom left corner."""
        tile = self._tile_by_id(scope, tile_id)
        feature = tile.posed(flips, self.cell if tile.fits_grid else tile.size, (0, self.cell[1]))
        if name := tile.class_name:
            said = {**self.classes.defaults(name), **feature.properties}
            return replace(feature, names=(name, *feature.names), properties=said)
        return feature

    def object(self, scope: Scope, node: Node) -> tuple[Feature, Pair]:
        """An object, and where its picture goes."""
        node, scope = self._with_template(scope, node)
        at, degrees = node.pair("x", "y", 0), node.number("rotation", 0)
        if gid := int(node.get("gid", 0)):
            feature, frame, of_tile = self._posed(
                scope, gid, node.pair("width", "height", 0, low=0)
            )
            self.sources.add_corners(sum(len(o.points) for o in feature.outlines))
        else:
            feature, frame, of_tile = Feature(UNNAMED), self._shape(node), ""
        frame = placed(frame, at, degrees)
        outlines = tuple(placed(outline, at, degrees) for outline in feature.outlines) or (frame,)
        if node.get("text"):
            self.sources.leave_out("the words of a text object")
        visible, opacity = bool(node.get("visible", True)), node.opacity("opacity")
        picture = feature.picture if visible else None
        if picture and (degrees or opacity < 1):
            picture = replace(picture, rotation=degrees, opacity=opacity)
        own_class = class_of(node)  # it replaces its tile's
        name = str(node.get("name") or "")
        called = (own_class, name, *feature.names) if own_class else (name, of_tile, *feature.names)
        names = tuple(filter(None, called))
        defaults = self.classes.defaults(own_class or of_tile)
        return Feature(
            names[0] if names else feature.label,
            names,
            {**defaults, **feature.properties, **self.classes.own(node)},
            outlines,
            raw_map.middle(frame),
            raw_map.turned(feature.flips, degrees),
            picture,
            frame=frame if feature.outlines else None,
            id=str(node.get("id", "")),
            is_line=bool(node.get("polygon") or node.get("polyline")) and len(outlines) == 1,
            is_text=bool(node.get("text")),
        ), at

    def picture(self, owner: Path, node: Node) -> Picture | None:
        if not node.get("image"):
            if node.get("embedded"):
                self.sources.leave_out("an image that is embedded in the map")
            return None
        image = self.sources.image(owner, node["image"])
        return Picture(image, see_through=node.colour("transparentcolor"))

    def _posed(self, scope: Scope, gid: int, size: Pair) -> tuple[Feature, Outline, str]:
        """A tile as an object at the origin, the rectangle around it, and its class."""
        if (key := (scope.path, gid, size)) not in self._poses:
            tile = self._tile_by_id(scope, gid & (2**FLAG_SHIFT - 1))
            size = size[0] or tile.size[0], size[1] or tile.size[1]
            foot = times((-tile.alignment[0], 1 - tile.alignment[1]), size)
            feature = tile.posed(Flips(gid >> FLAG_SHIFT & FLIPS), size, foot)
            whole = tile._replace(feature=Feature("", outlines=(box(tile.size),)))
            [frame] = whole.posed(feature.flips & Flips.DIAGONAL, size, foot).outlines
            self._poses[key] = feature, frame, tile.class_name
        return self._poses[key]

    def _read(self, owner: Path, relative: str) -> tuple[Path, Node]:
        """A tileset or template, in either form; empty if it is missing."""
        if not exists(path := self.sources.find(owner, relative)):
            self.missing.append(path)
            return path, Node()
        with reading(path):
            return path, tmx.as_node(read_document(path))

    def _with_template(self, scope: Scope, node: Node) -> tuple[Node, Scope]:
        if "template" not in node:
            return node, scope
        path, template = self._open(scope.path, node["template"])
        if not template:
            return node, scope
        with reading(path, "template"):
            base = template["object"]
            if "template" in base:
                raise ValueError("it refers to a template itself, which Tiled does not allow")
            merged = Node(base | node, properties=self.classes.own(base) | self.classes.own(node))
            merged["class"] = class_of(node) or class_of(base)
            if _SHAPES & node.keys():
                merged |= dict.fromkeys(_SHAPES - node.keys())
            if "gid" in base and "gid" not in node:
                scope = Scope(path, [template["tileset"]])
        return merged, scope

    def _tile_by_id(self, scope: Scope, tile_id: int) -> Tile:
        if (key := (scope.path, tile_id)) not in self._tiles:
            owners = [entry for entry in scope.tilesets if entry.integer("firstgid") <= tile_id]
            entry = max(owners, key=lambda entry: entry.integer("firstgid"), default=Node())
            path, tileset = scope.path, entry
            if "source" in entry:
                path, tileset = self._open(scope.path, entry["source"])
            if not tileset:
                return Tile(Feature(f"tile {tile_id}"), self.cell)
            with reading(path, f"tileset '{tileset.get('name', '')}'"):
                self._tiles[key] = self._tile(path, tileset, tile_id - entry.integer("firstgid"))
        return self._tiles[key]

    def _tile(self, path: Path, tileset: Node, index: int) -> Tile:
        node = self._described(tileset).get(index, Node())
        picture, (width, height) = self._tile_picture(path, tileset, index)
        if picture and node.get("animation"):
            with self.sources.optional(f"the animation of tile {index}"):
                picture = replace(picture, frames=tuple(self._frames(path, tileset, node)))

        outlines, called, said = [], tuple[str, ...](), self.classes.all(tileset)
        for shape in node.child("objectgroup").children("objects"):
            shape, _ = self._with_template(Scope(path, ()), shape)
            at, degrees = shape.pair("x", "y", 0), shape.number("rotation", 0)
            outlines.append(placed(self._shape(shape), at, degrees))
            called += tuple(str(name) for name in (class_of(shape), shape.get("name")) if name)
            said |= {**self.classes.defaults(class_of(shape)), **self.classes.own(shape)}
        label = f"{tileset.get('name', '')}:{index}"
        said, size = said | self.classes.own(node), (width or self.cell[0], height or self.cell[1])
        return Tile(
            Feature(label, called, said, tuple(outlines or _slope(said, size)), picture=picture),
            size,
            class_of(node),
            tileset.child("tileoffset").pair("x", "y", 0),
            _ALIGNMENTS.get(tileset.get("objectalignment", ""), BOTTOM_LEFT),
            tileset.get("tilerendersize") == "grid",
            tileset.get("fillmode") == "preserve-aspect-fit",
        )

    def _frames(self, path: Path, tileset: Node, tile: Node) -> Iterator[Frame]:
        for frame in tile["animation"]:
            shown, _ = self._tile_picture(path, tileset, frame.integer("tileid", low=0))
            if shown and (seconds := frame.number("duration", low=0) / 1000):
                yield Frame(shown.image, shown.area, shown.index, seconds)

    def _tile_picture(self, path: Path, tileset: Node, index: int) -> tuple[Picture | None, Pair]:
        node = self._described(tileset).get(index, Node())
        width, height = tileset.integer("tilewidth", low=0), tileset.integer("tileheight", low=0)
        if picture := self.picture(path, node):  # one of a collection of images
            # The size that is written down is stale once the image has been edited.
            stated = node.integer("imagewidth", width, 0), node.integer("imageheight", height, 0)
            width, height = self._png_size(picture.image) or stated
            if "width" in node:
                width, height = node.integer("width", low=0), node.integer("height", height, low=0)
                area = node.integer("x", 0), node.integer("y", 0), width, height
                picture = replace(picture, area=area)
        elif picture := self.picture(path, tileset):
            margin, spacing = (tileset.integer(key, 0, low=0) for key in ("margin", "spacing"))
            area = margin, margin, width, height
            picture = replace(picture, area=area, index=index, spacing=spacing)
        return picture, (width, height)

    def _described(self, tileset: Node) -> dict[int, Node]:
        """The tiles that have properties, shapes or images of their own, by number."""
        if id(tileset) not in self._tiles_by_id:
            tiles: Any = tileset.get("tiles", ())
            if isinstance(tiles, dict):  # JSON before Tiled 1.2
                tiles = [Node(tile, id=key) for key, tile in tiles.items()]
            by_id = {tile.integer("id"): tile for tile in tiles}
            for key, given in tileset.child("tileproperties").items():
                by_id[int(key)] = Node(by_id.get(int(key), {}), properties=given)
            self._tiles_by_id[id(tileset)] = by_id
        return self._tiles_by_id[id(tileset)]

    def _shape(self, node: Node) -> Outline:
        for key in ("polygon", "polyline"):
            if points := node.get(key):
                self.sources.add_corners(len(points))
                return Outline(tuple(point.pair("x", "y") for point in points), key == "polygon")
        width, height = node.pair("width", "height", 0)
        if not node.get("ellipse"):
            return box((width, height))
        angles = (math.tau * side / ELLIPSE_SIDES for side in range(ELLIPSE_SIDES))
        circle = Outline(tuple((1 + math.cos(angle), 1 + math.sin(angle)) for angle in angles))
        return placed(circle, (0, 0), scale=(width / 2, height / 2))
