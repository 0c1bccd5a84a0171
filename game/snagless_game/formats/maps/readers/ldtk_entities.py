"""LDtk's entities: their fields, their paths and their pictures."""

from dataclasses import replace

from snagless_game.artwork import ArtLayer, Pair, Picture
from snagless_game.formats.maps.names import has_word
from snagless_game.formats.maps.raw_map import Feature, MapLayer, box, entity, placed
from snagless_game.formats.maps.readers.decode import Node
from snagless_game.formats.maps.readers.paths import PATH_WORDS, PLATFORM_WORDS, with_stops
from snagless_game.formats.maps.readers.sources import Sources


def fields(node: Node) -> dict[str, object]:
    return {str(f["__identifier"]): f["__value"] for f in node.children("fieldInstances")}


def entity_layer(
    layer: MapLayer, look: ArtLayer, nodes: list[Node], definitions: Node, sources: Sources
) -> MapLayer:
    sources.add_objects(len(nodes))
    by_id = {entry["uid"]: entry for entry in definitions.children("entities")}
    objects = []
    for node in nodes:
        # Before LDtk 0.8 only the definition had a size and pivot.
        known = Node(by_id.get(node.get("defUid"), {}) | node)
        known.setdefault("__pivot", known.pair("pivotX", "pivotY", 0))
        (x, y), (across, down) = known.numbers("px", 2), known.numbers("__pivot", 2)
        size = known.pair("width", "height", 0)
        names = node["__identifier"], *node.get("__tags", ())
        feature = entity(names, fields(node), placed(box(size, (across, down)), (x, y)))
        with sources.optional(f"the path of '{feature.label}'"):
            feature = _with_path(feature, known, layer.cell)
        with sources.optional(f"the picture of '{feature.label}'"):
            picture = sheet_picture(known.child("__tile"), definitions, sources)
            picture = picture and _fitted(picture, known, size, (across, down))
            feature = replace(feature, picture=picture, colour=known.colour("color"))
        objects.append((feature, (x, y)))
    return layer.with_objects(objects, look)


def sheet_picture(
    rectangle: Node, definitions: Node, sources: Sources, drawn: bool = True
) -> Picture | None:
    """A rectangle of a tileset. A missing image is reported only if it is to be `drawn`."""
    tileset = definitions.find("tilesets", "uid", rectangle.get("tilesetUid"))
    if not tileset.get("relPath"):
        if drawn and tileset.get("embedAtlas"):
            sources.leave_out("LDtk's built-in icons")
        return None
    if "srcRect" in rectangle:  # before LDtk 1.0
        x, y, width, height = map(int, rectangle.numbers("srcRect", 4))
    else:
        x, y, width, height = (rectangle.integer(key, low=0) for key in "xywh")
    find = sources.image if drawn else sources.find
    return Picture(find(sources.files[0], tileset["relPath"]), (x, y, width, height))


def _fitted(picture: Picture, node: Node, size: Pair, pivot: Pair) -> Picture | None:
    """The picture, fitted to the entity in the way that its definition says."""
    x, y, width, height = picture.area or (0, 0, 0, 0)
    if min(width, height, *size) <= 0:
        return None
    picture = replace(picture, size=size, pivot=pivot, opacity=node.opacity("tileOpacity"))
    ratios = size[0] / width, size[1] / height
    match mode := node.get("tileRenderMode"):
        case "Stretch":
            return picture
        case "Repeat":
            return replace(picture, borders=(0, 0, 0, 0))
        case "NineSlice":
            return replace(picture, borders=tuple(map(int, node.numbers("nineSliceBorders", 4))))
        case "FullSizeUncropped":
            return replace(picture, size=None)
        case "Cover" | "FullSizeCropped" | "Crop":
            scale = max(ratios) if mode == "Cover" else 1
            across, down = min(width, size[0] / scale), min(height, size[1] / scale)
            left, top = x + (width - across) * pivot[0], y + (height - down) * pivot[1]
            area = round(left), round(top), max(round(across), 1), max(round(down), 1)
            return replace(picture, area=area, size=(across * scale, down * scale))
    return replace(picture, size=(width * min(ratios), height * min(ratios)))


def _with_path(feature: Feature, node: Node, cell: Pair) -> Feature:
    """The entity with a path, if it is a platform or a field of points is named or drawn as one."""
    for field in node.children("fieldInstances"):
        if field.get("__type") not in ("Point", "Array<Point>") or not field["__value"]:
            continue
        look = str(node.find("fieldDefs", "uid", field.get("defUid")).get("editorDisplayMode"))
        value, named = field["__value"], has_word([field["__identifier"]], PATH_WORDS)
        drawn_as_path = isinstance(value, list) and look.startswith("PointPath")
        if named or drawn_as_path or has_word(feature.names, PLATFORM_WORDS):
            column, row = node.numbers("__grid", 2)
            stops = [
                p.pair("cx", "cy") for p in (value if isinstance(value, list) else [value]) if p
            ]
            moves = [((x - column) * cell[0], (y - row) * cell[1]) for x, y in stops]
            return with_stops(feature, [(0, 0), *moves], look == "PointPathLoop", cell)
    return feature
