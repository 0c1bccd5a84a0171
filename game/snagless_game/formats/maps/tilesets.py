"""What a Tiled map's numbers refer to: tilesets, their tiles, templates and objects."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from snagless_game.artwork import Flips, Pair, Picture
from snagless_game.formats.maps import tmx
from snagless_game.formats.maps.decode import Node, read_document, reading
from snagless_game.formats.maps.raw_map import UNNAMED, Item, Outline, box, flipped, middle, placed
from snagless_game.formats.source import Ledger, exists

FLAG_SHIFT = 28  # a global tile id keeps its flips in the bits from here up
ELLIPSE_SIDES = 16
BOTTOM_LEFT = (0.0, 1.0)
_ALIGNMENTS = {
    (down + across or "center"): (x, y)
    for down, y in (("top", 0.0), ("", 0.5), ("bottom", 1.0))
    for across, x in (("left", 0.0), ("", 0.5), ("right", 1.0))
}


class Tile(NamedTuple):
    """A tile as its tileset has it: unflipped, with outlines from its own top left corner."""

    item: Item
    size: Pair
    offset: Pair = (0, 0)
    alignment: Pair = BOTTOM_LEFT  # as an object
    fits_grid: bool = False

    def posed(self, flips: Flips, size: Pair, pivot: Pair, at: Pair = (0, 0)) -> Item:
        """Flipped, stretched to the size, and moved so that its pivot is at the point."""
        scale = size[0] / self.size[0], size[1] / self.size[1]
        offset = at[0] + self.offset[0] * scale[0], at[1] + self.offset[1] * scale[1]
        width, height = size[::-1] if flips & Flips.DIAGONAL else size
        corner = offset[0] - pivot[0] * width, offset[1] - pivot[1] * height
        outlines = tuple(
            placed(flipped(placed(outline, (0, 0), scale=scale), flips, size), corner)
            for outline in self.item.outlines
        )
        picture = self.item.picture
        picture = picture and replace(picture, size=size, flips=flips, pivot=pivot, offset=offset)
        return replace(self.item, outlines=outlines, flips=flips, picture=picture)


class Scope(NamedTuple):
    """A map or template: the file that paths start from, and its tilesets by first id."""

    path: Path
    tilesets: Sequence[Node]


def properties(node: Node) -> dict[str, object]:
    given = node.get("properties") or {}
    if isinstance(given, dict):  # TMX, and JSON before Tiled 1.2
        return given
    found: dict[str, object] = {}
    for entry in given:
        value = entry.get("value", "")
        found |= value if isinstance(value, dict) else {str(entry["name"]): value}  # dict: a class
    return found


def names(node: Node) -> tuple[str, ...]:
    """Tiled 1.9 alone wrote `class` where the others write `type`."""
    return tuple(str(node[key]) for key in ("class", "type", "name") if node.get(key))


class Library:
    """Opens each tileset and template once, and only if the map uses it."""

    def __init__(self, ledger: Ledger, cell: Pair) -> None:
        self.ledger, self.cell = ledger, cell
        self.missing: list[Path] = []
        self._open = cache(self._read)
        self._tiles_by_id: dict[int, dict[int, Node]] = {}

    def tile(self, scope: Scope, tile_id: int) -> Tile:
        owners = [entry for entry in scope.tilesets if entry.integer("firstgid") <= tile_id]
        entry = max(owners, key=lambda entry: entry.integer("firstgid"), default=Node())
        path, tileset = scope.path, entry
        if "source" in entry:
            path, tileset = self._open(scope.path, entry["source"])
        if not tileset:
            return Tile(Item(f"tile {tile_id}"), self.cell)
        with reading(path, f"tileset '{tileset.get('name', '')}'"):
            return self._tile(path, tileset, tile_id - entry.integer("firstgid"))

    def object(self, scope: Scope, node: Node) -> tuple[Item, Pair]:
        """An object, and where its picture goes."""
        node, scope = self._with_template(scope, node)
        at, degrees = node.pair("x", "y", 0), node.number("rotation", 0)
        item, frame = Item(UNNAMED), self._shape(node)
        if gid := int(node.get("gid", 0)):
            tile = self.tile(scope, gid & (2**FLAG_SHIFT - 1))
            width, height = node.pair("width", "height", 0, low=0)
            size = width or tile.size[0], height or tile.size[1]
            flips = Flips(gid >> FLAG_SHIFT & (Flips.HORIZONTAL | Flips.VERTICAL))
            item = tile.posed(flips, size, tile.alignment)
            whole = tile._replace(item=Item("", outlines=(box(tile.size),)))
            [frame] = whole.posed(Flips.NONE, size, tile.alignment).outlines
            self.ledger.spend("polygon points", sum(len(o.points) for o in item.outlines))
        outlines = () if node.get("text") else item.outlines or (frame,)
        picture = item.picture if node.get("visible", True) else None
        called = names(node) + item.names
        return Item(
            called[0] if called else item.label,
            called,
            {**item.properties, **properties(node)},
            tuple(placed(outline, at, degrees) for outline in outlines),
            middle(placed(frame, at, degrees)),
            picture=picture and replace(picture, rotation=degrees, opacity=node.opacity("opacity")),
        ), at

    def picture(self, owner: Path, node: Node) -> Picture | None:
        if not node.get("image"):
            return None
        image = self.ledger.refer(owner, node["image"])
        return Picture(image, see_through=node.colour("transparentcolor"))

    def _read(self, owner: Path, relative: str) -> tuple[Path, Node]:
        """A tileset or template, in either form; empty if it is missing."""
        if not exists(path := self.ledger.refer(owner, relative)):
            self.missing.append(path)
            return path, Node()
        with reading(path):
            document = read_document(path)
            return path, document if isinstance(document, Node) else tmx.as_json(document)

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
            merged = Node(base | node, properties=properties(base) | properties(node))
            if "gid" in base and "gid" not in node:
                scope = Scope(path, [template["tileset"]])
        return merged, scope

    def _tile(self, path: Path, tileset: Node, index: int) -> Tile:
        node = self._described(tileset).get(index, Node())
        width, height = tileset.integer("tilewidth", low=0), tileset.integer("tileheight", low=0)
        if picture := self.picture(path, node):  # one of a collection of images
            width = node.integer("width", node.integer("imagewidth", width), low=0)
            height = node.integer("height", node.integer("imageheight", height), low=0)
            if "width" in node:
                area = node.integer("x", 0), node.integer("y", 0), width, height
                picture = replace(picture, area=area)
        elif picture := self.picture(path, tileset):
            margin, spacing = (tileset.integer(key, 0, low=0) for key in ("margin", "spacing"))
            area = margin, margin, width, height
            picture = replace(picture, area=area, index=index, spacing=spacing)

        outlines, called, said = [], names(node), properties(tileset)
        for shape in node.child("objectgroup").children("objects"):
            shape, _ = self._with_template(Scope(path, ()), shape)
            at, degrees = shape.pair("x", "y", 0), shape.number("rotation", 0)
            outlines.append(placed(self._shape(shape), at, degrees))
            called, said = called + names(shape), said | properties(shape)
        label = f"{tileset.get('name', '')}:{index}"
        return Tile(
            Item(label, called, said | properties(node), tuple(outlines), picture=picture),
            (width or self.cell[0], height or self.cell[1]),
            tileset.child("tileoffset").pair("x", "y", 0),
            _ALIGNMENTS.get(tileset.get("objectalignment", ""), BOTTOM_LEFT),
            tileset.get("tilerendersize") == "grid",
        )

    def _described(self, tileset: Node) -> dict[int, Node]:
        """The tiles that the tileset says something about."""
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
                self.ledger.spend("polygon points", len(points))
                return Outline(tuple(point.pair("x", "y") for point in points), key == "polygon")
        width, height = node.pair("width", "height", 0)
        if not node.get("ellipse"):
            return box((width, height))
        angles = (math.tau * side / ELLIPSE_SIDES for side in range(ELLIPSE_SIDES))
        circle = Outline(tuple((1 + math.cos(angle), 1 + math.sin(angle)) for angle in angles))
        return placed(circle, (0, 0), scale=(width / 2, height / 2))
