"""Tiled's XML, restated in the shape of Tiled's JSON so that one reader serves both."""

from xml.etree.ElementTree import Element

from snagless_game.formats.maps.readers.decode import Node

_LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects"}
_SWITCHES = ("visible", "infinite", "repeatx", "repeaty")


def as_node(element: Element | Node) -> Node:
    """JSON is returned as it is. In XML, numbers stay as text until the reader checks them."""
    if isinstance(element, Node):
        return element
    node = Node(element.attrib)
    node.update({key: node[key] not in ("0", "false") for key in _SWITCHES if key in node})
    for child in element:
        match element.tag, child.tag:
            case _, "properties":
                node["properties"] = [Node(p.attrib, value=_value(p)) for p in child]
            case "layer", "data":
                node.update(child.attrib)
                if chunks := child.findall("chunk"):
                    node["chunks"] = [Node(c.attrib, data=_data(c, node)) for c in chunks]
                else:
                    node["data"] = _data(child, node)
            case _, "image":
                node["image"] = child.get("source")
                node["embedded"] = child.find("data") is not None
                node["transparentcolor"] = child.get("trans")
                sides = (side for side in ("width", "height") if side in child.attrib)
                node.update({f"image{side}": child.get(side) for side in sides})
            case _, "polygon" | "polyline":
                points = (point.partition(",") for point in child.attrib["points"].split())
                node[child.tag] = [Node(x=x, y=y) for x, _, y in points]
            case "tile", "animation":
                node["animation"] = [Node(frame.attrib) for frame in child]
            case "object", shape:
                node[shape] = True
            case "map" | "group", tag if tag in _LAYER_TYPES:
                node.setdefault("layers", []).append(Node(as_node(child), type=_LAYER_TYPES[tag]))
            case "map" | "tileset" | "objectgroup", tag if tag in _LISTS:
                node.setdefault(_LISTS[tag], []).append(as_node(child))
            case _, "objectgroup" | "tileoffset" | "tileset" | "object":
                node[child.tag] = as_node(child)
    return node


def _value(entry: Element) -> object:
    if entry.get("type") == "class":
        return Node({m.get("name", ""): _value(m) for m in entry.iterfind("properties/property")})
    if entry.get("type") == "list":
        return list(map(_value, entry))
    return entry.get("value", entry.text or "")


def _data(element: Element, layer: Node) -> str:
    if layer.get("encoding"):
        return element.text or ""
    return ",".join(tile.get("gid", "0") for tile in element)
