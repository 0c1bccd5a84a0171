"""Which editor made a file, and which levels it holds or lists."""

import os
from collections import Counter
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import Element

from snagless_game.formats.maps.raw_map import Entry, Place
from snagless_game.formats.maps.readers import ldtk, ogmo2, ogmo3, tiled, tiled_world
from snagless_game.formats.maps.readers.decode import read_document, reading


def contents(path: Path) -> tuple[Path, dict[str, Entry]]:
    """The file that lists the levels, which for a Tiled map may be a world; and the levels by id.

    It goes by what is in the file, since the editors share .json and .xml.
    """
    if path.suffix.lower() == tiled_world.SUFFIX:
        return path, _world_entries(path, tiled_world.places(path))
    with reading(path):
        match root := read_document(path):
            case Element(tag="map") | {"layers": _, "tilewidth": _} | {"layers": _, "tilesets": _}:
                if found := tiled_world.world_beside(path):
                    return found[0], _world_entries(*found, opened=path)
                read = partial(tiled.read, path, root)
            case Element(tag="level"):
                read = partial(ogmo2.read, path, root)
            case {"defs": _}:
                return path, ldtk.levels(path, root)
            case {"uniqueIdentifer": _} | {"layerInstances": _}:
                raise ValueError("this is one level that LDtk exported; open the .ldtk file")
            case {"layers": _}:
                read = partial(ogmo3.read, path, root)
            case _:
                raise ValueError("this is not a Tiled map, an LDtk project or an Ogmo level")
    return path, {path.stem: Entry(read, path)}


def _world_entries(
    world: Path, places: dict[Path, Place], opened: Path | None = None
) -> dict[str, Entry]:
    """A map's id is its name, or its path if two have the same name."""
    stems, entries = Counter(file.stem for file in places), {}
    for file, place in places.items():
        is_opened = opened is not None and tiled_world.is_same(file, opened)
        file = opened if opened and is_opened else file
        is_plain = is_opened or stems[file.stem] == 1
        key = file.stem if is_plain else Path(os.path.relpath(file, world.parent)).as_posix()
        entries[key] = Entry(partial(tiled.read, file), file, place)
    return entries
