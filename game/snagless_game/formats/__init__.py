"""File to Level. Whatever is wrong with a file, the exception is a LevelError.

Another editor's file goes through four steps: its reader (tiled, ldtk, ogmo) decodes it to a
RawMap, `meaning` settles what each part is, `layout` puts the parts on one grid, and `assemble`
adds the spawn, the light and the art.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import Element

from snagless_game.formats.maps import ldtk, ogmo, tiled, tmx
from snagless_game.formats.maps.assemble import assemble
from snagless_game.formats.maps.decode import read_document, reading
from snagless_game.formats.maps.overrides import Corrections, Hints
from snagless_game.formats.maps.raw_map import RawMap
from snagless_game.formats.source import read_text, suggest
from snagless_game.formats.text import reader as text
from snagless_game.formats.text import replay
from snagless_game.level import Level, LevelError

__all__ = ["Hints", "is_text", "level_ids", "load", "load_all", "loaders", "replay", "text"]

NO_HINTS = Hints()
MAP_SUFFIXES = {".tmx", ".tmj", ".json", ".xml", ".ldtk", ".oel"}
COMPANIONS = {  # files that are easily taken for a level
    **dict.fromkeys((".tsx", ".tsj"), "a Tiled tileset; open a map that uses it"),
    **dict.fromkeys((".tx", ".tj"), "a Tiled template; open a map that uses it"),
    **dict.fromkeys((".world", ".tiled-project"), "a set of Tiled maps; open one of them"),
    **dict.fromkeys((".ogmo", ".oep"), "an Ogmo project; open one of its levels"),
    ".ldtkl": "one level of an LDtk project; open the .ldtk file, and pick the level with --level",
}


def is_text(path: Path | str) -> bool:
    """Whether the file is read as our own format, and so is not another editor's."""
    return Path(path).suffix.lower() not in {*MAP_SUFFIXES, *COMPANIONS}


def loaders(path: Path | str, hints: Hints = NO_HINTS) -> dict[str, Callable[[], Level]]:
    """For each level in the file, in order and by id, a function that builds it. Parses once."""
    path = Path(path)
    if is_text(path):
        if hints != NO_HINTS:
            raise LevelError(path, "--solid and --treat are for other editors' maps, not text")
        return {path.stem: partial(text.parse, read_text(path), path)}
    if companion := COMPANIONS.get(path.suffix.lower()):
        raise LevelError(path, f"this is {companion}")
    with reading(path):
        raw_maps, user = _raw_maps(path), Corrections(path, hints)

    def build(level_id: str) -> Level:
        with reading(path):
            raw_map = raw_maps[level_id]()
        return assemble(raw_map, user)

    return {level_id: partial(build, level_id) for level_id in raw_maps}


def _raw_maps(path: Path) -> dict[str, Callable[[], RawMap]]:
    """The contents say which editor made a file, since .json and .xml are shared."""
    match root := read_document(path):
        case Element(tag="map"):
            return {path.stem: partial(tiled.read, path, tmx.as_json(root))}
        case Element(tag="level"):
            return {path.stem: partial(ogmo.read_version_2, path, root)}
        case {"defs": _}:
            return ldtk.levels(path, root)
        case {"layers": _, "tilewidth": _} | {"layers": _, "tilesets": _}:
            return {path.stem: partial(tiled.read, path, root)}
        case {"layers": _}:
            return {path.stem: partial(ogmo.read_version_3, path, root)}
    raise ValueError("this is not a Tiled map, an LDtk project or an Ogmo level")


def level_ids(path: Path | str) -> list[str]:
    return list(loaders(path))


def load_all(path: Path | str, hints: Hints = NO_HINTS) -> list[Level]:
    return [build() for build in loaders(path, hints).values()]


def load(path: Path | str, level_id: str | None = None, hints: Hints = NO_HINTS) -> Level:
    """The level with that id, in any case and with or without its world; by default, the first."""
    found = loaders(path, hints)
    if not level_id or level_id in found:
        return found[level_id or next(iter(found))]()
    near = [key for key in found if f"/{key.lower()}".endswith(f"/{level_id.lower()}")]
    if len(near) != 1:
        raise LevelError(
            path, f"there is no level '{level_id}'; {suggest(level_id, near or found)}"
        )
    return found[near[0]]()
