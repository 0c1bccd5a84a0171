"""Another editor's file and the levels in it: each by itself, or joined into its world."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from snagless_game.formats.maps import ldtk, ogmo2, ogmo3, tiled, tiled_world, tmx, world
from snagless_game.formats.maps.assemble import Importer
from snagless_game.formats.maps.cache import Contents, MapCache
from snagless_game.formats.maps.decode import read_document, reading
from snagless_game.formats.maps.hatches import with_hatches
from snagless_game.formats.maps.overrides import SIDE_SUFFIX, Corrections, Hints
from snagless_game.formats.maps.raw_map import Entry, Place, RawMap
from snagless_game.formats.maps.tiled_properties import nearest_project
from snagless_game.formats.source import exists
from snagless_game.level import Level, LevelError

Refusals = dict[str, LevelError]  # by level id


class MapFile:
    """A level is decoded when it is first needed. One that is damaged is noted in the others."""

    def __init__(self, path: Path, hints: Hints) -> None:
        self._path, self._cache = path, MapCache()
        self._index, self._entries = self._cache.listing(path, partial(_contents, path))
        self.ids = list(self._entries)
        # Of a Tiled world that was opened through one of its maps, only that map is the file's own.
        self._own_ids = self.ids if self._index == path else [path.stem]
        readers = {key: partial(self._cache.decode, key, self._entries[key]) for key in self.ids}
        shared = path if _has_side_file(path) else self._index
        self.importer = Importer(readers, Corrections(shared, hints))
        self._apart = {  # the maps of a Tiled world that have corrections of their own
            key: Importer({key: readers[key]}, Corrections(entry.file, hints))
            for key, entry in self._entries.items()
            if not entry.fingerprint and entry.file != shared and _has_side_file(entry.file)
        }

    @property
    def opening(self) -> str:
        return self._own_ids[0] if len(self._own_ids) == 1 else self.importer.opening

    def importer_of(self, level_id: str) -> Importer:
        return self._apart.get(level_id, self.importer)

    def room(self, level_id: str) -> Level:
        """The level by itself."""
        return self._finished([self.importer_of(level_id).level(level_id)], {})[0]

    def rooms(self) -> list[Level]:
        """Each level that can be read, by itself."""
        refused: Refusals = {}
        levels = [level for key in self._own_ids if (level := self._level(key, refused))]
        if not levels:
            raise refused[self._own_ids[0]]
        return self._finished(levels, refused)

    def playable(self, level_id: str) -> Level:
        """The level, joined with every room that it leads to."""
        level = with_hatches(self.importer_of(level_id).level(level_id))
        place = self._entries[level_id].place
        refused: Refusals = {}
        if place and len(self.ids) > 1:
            boxes, part_of = dict(self._boxes(place)), partial(self._part, refused)
            level = world.join(level_id, boxes, part_of, place.linear)
        return self._finished([level], refused)[0]

    def _level(self, level_id: str, refused: Refusals) -> Level | None:
        try:
            return self.importer_of(level_id).level(level_id)
        except LevelError as error:
            refused[level_id] = error
            return None

    def _boxes(self, beside: Place) -> Iterator[tuple[str, world.Box]]:
        """The pixels that each level covers, of those in the same world and at the same depth."""
        for key, (_, _, place, size, _) in self._entries.items():
            if place and (place.world, place.depth) == (beside.world, beside.depth):
                with suppress(LevelError):
                    x, y = (0.0, 0.0) if size else self.importer.raw_map(key).origin
                    width, height = size or self.importer.raw_map(key).size
                    yield key, (place.x + x, place.y + y, place.x + x + width, place.y + y + height)

    def _part(self, refused: Refusals, level_id: str) -> world.Part | None:
        level, place = self._level(level_id, refused), self._entries[level_id].place
        if not level or not place:
            return None
        importer = self.importer_of(level_id)
        (x, y), cell = importer.grid(level_id)
        return world.Part(
            with_hatches(level), (place.x + x, place.y + y), cell, importer.has_start(level_id)
        )

    def _finished(self, levels: list[Level], refused: Refusals) -> list[Level]:
        """With word of damaged levels, and with every file whose saving could change them."""
        damaged = self._cache.damaged | refused
        notes = [
            f"level '{key}' is left out: {error.cause.removeprefix(f'level {key!r}').lstrip(',: ')}"
            for key, error in damaged.items()
        ]
        files = dict.fromkeys([self._index, *(entry.file for entry in self._entries.values())])
        files |= dict.fromkeys(Path(error.source) for error in damaged.values())
        finished = []
        for level in levels:
            watched = tuple(dict.fromkeys((self._path, *level.files)) | files)
            finished.append(replace(level, guesses=(*notes, *level.guesses), files=watched))
            self._cache.keep_for(finished[-1])
        return finished


def _has_side_file(path: Path) -> bool:
    return exists(path.with_suffix(SIDE_SUFFIX))


def _contents(path: Path) -> Contents:
    """The contents say which editor made a file, since .json and .xml are shared."""
    if path.suffix.lower() == tiled_world.SUFFIX:
        return path, _world_entries(path, tiled_world.places(path))
    with reading(path):
        match root := read_document(path):
            case Element(tag="map") | {"layers": _, "tilewidth": _} | {"layers": _, "tilesets": _}:
                if found := tiled_world.world_beside(path):
                    return found[0], _world_entries(*found, opened=path)
                read = partial(_read_tiled, path, nearest_project(path.parent), root)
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
    index: Path, places: dict[Path, Place], opened: Path | None = None
) -> dict[str, Entry]:
    """Maps go by their names, and by their paths where two have one name."""
    stems = Counter(file.stem for file in places)
    entries, project_of = {}, cache(nearest_project)
    for file, place in places.items():
        is_opened = opened is not None and tiled_world.is_same(file, opened)
        file = opened if opened and is_opened else file
        plain = is_opened or stems[file.stem] == 1
        key = file.stem if plain else Path(os.path.relpath(file, index.parent)).as_posix()
        entries[key] = Entry(partial(_read_tiled, file, project_of(file.parent)), file, place)
    return entries


def _read_tiled(path: Path, project: Path | None, root: Any = None) -> RawMap:
    root = read_document(path) if root is None else root
    return tiled.read(path, tmx.as_json(root) if isinstance(root, Element) else root, project)
