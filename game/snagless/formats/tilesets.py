"""What a Tiled map's numbers refer to: tilesets, their tiles, templates and objects."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from snagless.artwork import Flips, Pair, Picture
from snagless.formats import tmx
from snagless.formats.decode import (
    Ledger,
    Node,
    colour,
    integer,
    number,
    pair,
    read_document,
    reading,
    share,
)
from snagless.formats.sketch import Item, Outline, box, flipped, middle, placed
from snagless.formats.source import exists

FLAG_SHIFT = 28  # a global tile id keeps its flips in the bits from here up
ELLIPSE_SIDES = 16
BOTTOM_LEFT = (0.0, 1.0)


class Tile(NamedTuple):
    """A tile as its tileset has it: unflipped, with outlines from its own top left corner."""

    item: Item
    size: Pair
    picture: Picture | None = None
    offset: Pair = (0, 0)
    alignment: Pair = BOTTOM_LEFT  # as an object
    fits_grid: bool = False

    def posed(self, flips: Flips, size: Pair, pivot: Pair) -> "Tile":
        """Flipped and stretched, with its outlines measured from the pivot."""
        scale = size[0] / self.size[0], size[1] / self.size[1]
        offset = self.offset[0] * scale[0], self.offset[1] * scale[1]
        width, height = size[::-1] if flips & Flips.DIAGONAL else size
        corner = offset[0] - pivot[0] * width, offset[1] - pivot[1] * height
        outlines = tuple(
            placed(flipped(placed(outline, (0, 0), scale=scale), flips, size), corner)
            for outline in self.item.outlines
        )
        picture = self.picture and replace(
            self.picture, size=size, flips=flips, pivot=pivot, offset=offset
        )
        return Tile(replace(self.item, outlines=outlines, flips=flips), size, picture, offset)


class Scope(NamedTuple):
    """A map or template: the file that paths start from, and its tilesets by first id."""

    path: Path
    tilesets: Sequence[Node]


def properties(node: Node) -> dict[str, object]:
    given = node.get("properties") or {}
    if isinstance(given, dict):  # TMX, and JSON before Tiled 1.2
        return given
    return {str(entry["name"]): entry.get("value", "") for entry in given}


def names(node: Node) -> tuple[str, ...]:
    """Tiled 1.9 alone wrote `class` where the others write `type`."""
    return tuple(str(node[key]) for key in ("class", "type", "name") if node.get(key))


@dataclass
class Library:
    """Opens each tileset and template once, and only if the map uses it."""

    ledger: Ledger
    cell: Pair
    missing: list[Path] = field(default_factory=list)
    _documents: dict[tuple[Path, str], tuple[Path, Node | None]] = field(default_factory=dict)
    _tiles_by_id: dict[int, dict[int, Node]] = field(default_factory=dict)

    def tile(self, scope: Scope, tile_id: int) -> Tile:
        owners = [entry for entry in scope.tilesets if integer(entry, "firstgid") <= tile_id]
        unknown = Tile(Item(f"tile {tile_id}"), self.cell)
        if not owners:
            return unknown
        entry = max(owners, key=lambda entry: integer(entry, "firstgid"))
        path, tileset = self._open(scope, entry["source"]) if "source" in entry else (None, entry)
        if tileset is None:
            return unknown
        path = path or scope.path
        with reading(path, f"tileset '{tileset.get('name', '')}'"):
            return self._tile(path, tileset, tile_id - integer(entry, "firstgid"))

    def object(self, scope: Scope, node: Node) -> tuple[Item, Picture | None, Pair]:
        """An object, its picture if it has one, and where that goes."""
        node, scope = self._with_template(scope, node)
        at, degrees = pair(node, "x", "y", 0), number(node, "rotation", 0)
        item, picture = Item(""), None
        if gid := int(node.get("gid", 0)):
            tile = self.tile(scope, gid & (2**FLAG_SHIFT - 1))
            width, height = pair(node, "width", "height", 0, low=0)
            size = width or tile.size[0], height or tile.size[1]
            flips = Flips(gid >> FLAG_SHIFT & (Flips.HORIZONTAL | Flips.VERTICAL))
            posed = tile.posed(flips, size, tile.alignment)
            item, frame = posed.item, placed(box(size, tile.alignment), posed.offset)
            if posed.picture and node.get("visible", True):
                picture = replace(posed.picture, rotation=degrees, opacity=share(node, "opacity"))
        else:
            frame = self._shape(node)
        outlines = () if node.get("text") else item.outlines or (frame,)
        self.ledger.spend("polygon points", sum(len(o.points) for o in item.outlines))
        called = names(node) + item.names
        item = Item(
            called[0] if called else item.label or "unnamed",
            called,
            {**item.properties, **properties(node)},
            tuple(placed(outline, at, degrees) for outline in outlines),
            middle(placed(frame, at, degrees)),
        )
        return item, picture, at

    def picture(self, owner: Path, node: Node) -> Picture | None:
        if not node.get("image"):
            return None
        image = self.ledger.refer(owner, node["image"])
        return Picture(image, see_through=colour(node.get("transparentcolor")))

    def _open(self, scope: Scope, relative: str) -> tuple[Path, Node | None]:
        if (key := (scope.path, relative)) not in self._documents:
            path = self.ledger.refer(*key)
            self._documents[key] = path, None
            if exists(path):
                document = read_document(path)
                with reading(path):
                    node = document if isinstance(document, dict) else tmx.as_json(document)
                self._documents[key] = path, node
            else:
                self.missing.append(path)
        return self._documents[key]

    def _with_template(self, scope: Scope, node: Node) -> tuple[Node, Scope]:
        path, template = self._open(scope, node["template"]) if "template" in node else (None, None)
        if not path or template is None:
            return node, scope
        with reading(path, "template"):
            base = template["object"]
            if "template" in base:
                raise ValueError("it refers to a template itself, which Tiled does not allow")
            merged = {**base, **node, "properties": properties(base) | properties(node)}
            if "gid" in base and "gid" not in node:
                scope = Scope(path, [template["tileset"]])
        return merged, scope

    def _tile(self, path: Path, tileset: Node, index: int) -> Tile:
        node = self._described(tileset).get(index, {})
        width, height = integer(tileset, "tilewidth", low=0), integer(tileset, "tileheight", low=0)
        if picture := self.picture(path, node):  # one of a collection of images
            width = integer(node, "width", integer(node, "imagewidth", width), low=0)
            height = integer(node, "height", integer(node, "imageheight", height), low=0)
            if "width" in node:
                area = integer(node, "x", 0), integer(node, "y", 0), width, height
                picture = replace(picture, area=area)
        elif picture := self.picture(path, tileset):
            margin, spacing = (integer(tileset, key, 0, low=0) for key in ("margin", "spacing"))
            area = margin, margin, width, height
            picture = replace(picture, area=area, index=index, spacing=spacing)

        outlines, said = [], properties(tileset)
        for shape in node.get("objectgroup", {}).get("objects", ()):
            shape, _ = self._with_template(Scope(path, ()), shape)
            at, degrees = pair(shape, "x", "y", 0), number(shape, "rotation", 0)
            outlines.append(placed(self._shape(shape), at, degrees))
            said = said | properties(shape)
        label = f"{tileset.get('name', '')}:{index}"
        return Tile(
            Item(label, names(node), said | properties(node), tuple(outlines)),
            (width or self.cell[0], height or self.cell[1]),
            picture,
            pair(tileset.get("tileoffset", {}), "x", "y", 0),
            _ALIGNMENTS.get(tileset.get("objectalignment", ""), BOTTOM_LEFT),
            tileset.get("tilerendersize") == "grid",
        )

    def _described(self, tileset: Node) -> dict[int, Node]:
        """The tiles that the tileset says something about."""
        if id(tileset) not in self._tiles_by_id:
            tiles: Any = tileset.get("tiles", ())
            if isinstance(tiles, dict):  # JSON before Tiled 1.2
                tiles = [{**tile, "id": key} for key, tile in tiles.items()]
            by_id = {integer(tile, "id"): tile for tile in tiles}
            for key, given in tileset.get("tileproperties", {}).items():
                by_id[int(key)] = {**by_id.get(int(key), {}), "properties": given}
            self._tiles_by_id[id(tileset)] = by_id
        return self._tiles_by_id[id(tileset)]

    def _shape(self, node: Node) -> Outline:
        for key in ("polygon", "polyline"):
            if points := node.get(key):
                self.ledger.spend("polygon points", len(points))
                return Outline(tuple(pair(point, "x", "y") for point in points), key == "polygon")
        width, height = pair(node, "width", "height", 0)
        if not node.get("ellipse"):
            return box((width, height))
        angles = (math.tau * side / ELLIPSE_SIDES for side in range(ELLIPSE_SIDES))
        circle = Outline(tuple((1 + math.cos(angle), 1 + math.sin(angle)) for angle in angles))
        return placed(circle, (0, 0), scale=(width / 2, height / 2))


_ALIGNMENTS = {
    (down + across or "center"): (x, y)
    for down, y in (("top", 0.0), ("", 0.5), ("bottom", 1.0))
    for across, x in (("left", 0.0), ("", 0.5), ("right", 1.0))
}
