"""Which editor made a file, told from its contents: the suffixes .json and .xml are shared."""

from collections.abc import Callable
from pathlib import Path
from xml.etree.ElementTree import Element

from snagless.formats import ldtk, ogmo, tiled, tmx
from snagless.formats.decode import Node, read_document, reading
from snagless.formats.sketch import Sketch
from snagless.level import LevelError

SUFFIXES = {".tmx", ".tmj", ".json", ".xml", ".ldtk", ".oel"}
COMPANIONS = {  # files that are easily taken for a level
    ".tsx": "a Tiled tileset; open a map that uses it",
    ".tsj": "a Tiled tileset; open a map that uses it",
    ".tx": "a Tiled template; open a map that uses it",
    ".tj": "a Tiled template; open a map that uses it",
    ".world": "a Tiled world; open one of its maps",
    ".tiled-project": "a Tiled project; open one of its maps",
    ".ldtkl": "one level of an LDtk project; open the .ldtk file, and pick the level with --level",
    ".ogmo": "an Ogmo project; open one of its levels",
    ".oep": "an Ogmo project; open one of its levels",
}


def sketches(path: Path) -> dict[str, Callable[[], Sketch]]:
    """For each level in the file, a function that gives its Sketch."""
    root = read_document(path)
    with reading(path):
        if isinstance(root, dict) and "defs" in root:
            return ldtk.levels(path, root)
        sketch = _from_json(path, root) if isinstance(root, dict) else _from_xml(path, root)
    if sketch is None:
        raise LevelError(path, "this is not a Tiled map, an LDtk project or an Ogmo level")
    return {sketch.id: lambda: sketch}


def _from_json(path: Path, root: Node) -> Sketch | None:
    if "layers" not in root:
        return None
    is_tiled = root.keys() & {"tilewidth", "tilesets", "orientation"}
    return tiled.read(path, root) if is_tiled else ogmo.read_version_3(path, root)


def _from_xml(path: Path, root: Element) -> Sketch | None:
    if root.tag == "map":
        return tiled.read(path, tmx.as_json(root))
    return ogmo.read_version_2(path, root) if root.tag == "level" else None
