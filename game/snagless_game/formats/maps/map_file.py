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

from snagless_game.formats.maps import ldtk, ogmo, tiled, tiled_world, tmx, world
from snagless_game.formats.maps.assemble import Importer
from snagless_game.formats.maps.cache import MapCache
from snagless_game.formats.maps.decode import read_document, reading
from snagless_game.formats.maps.overrides import Corrections, Hints
from snagless_game.formats.maps.raw_map import Entry, Place, RawMap
from snagless_game.level import Level, LevelError


class MapFile:
    """A level is decoded when it is first needed. One that is damaged is noted in the others."""

    def __init__(self, path: Path, hints: Hints) -> None:
        self._path, self._cache = path, MapCache()
        self._damage: dict[str, LevelError] = {}
        self._index, self._entries = _contents(path)  # the file that lists the levels, and those
        self._raw = cache(self._decode)
        readers = {key: partial(self._raw, key) for key in self._entries}
        self.importer = Importer(readers, Corrections(self._index, hints))
        self.ids = list(self._entries)
        # Of a Tiled world that was opened through one of its maps, only that one.
        self.own_ids = self.ids if self._index == path else [path.stem]

    @property
    def opening(self) -> str:
        return self.own_ids[0] if len(self.own_ids) == 1 else self.importer.opening

    def room(self, level_id: str) -> Level:
        """The level by itself."""
        return self._finished(self.importer.level(level_id))

    def rooms(self) -> list[Level]:
        """Each level that can be read, by itself."""
        levels = [level for key in self.own_ids if (level := self._level(key))]
        if not levels:
            raise self._damage[self.own_ids[0]]
        return list(map(self._finished, levels))

    def playable(self, level_id: str) -> Level:
        """The level, joined with every room that can be reached from it."""
        level, place = self.importer.level(level_id), self._entries[level_id].place
        if place and len(self._entries) > 1 and hasattr(self.importer, "grid"):
            boxes = dict(self._boxes(place.world, place.depth))

            def part_of(key: str) -> world.Part | None:
                found = level if key == level_id else self._level(key)
                return self._part(found) if found else None

            level = world.join(level_id, boxes, part_of, place.linear)
        return self._finished(level)

    def _decode(self, level_id: str) -> RawMap:
        if level_id not in self._damage:
            try:
                with reading(self._entries[level_id].file):
                    return self._cache.decode(level_id, self._entries[level_id])
            except LevelError as error:
                self._damage[level_id] = error
        raise self._damage[level_id]

    def _level(self, level_id: str) -> Level | None:
        try:
            return self.importer.level(level_id)
        except LevelError as error:
            self._damage[level_id] = error
            return None

    def _boxes(self, name: str, depth: int) -> Iterator[tuple[str, world.Box]]:
        for key, (_, _, place, size, _) in self._entries.items():
            if place and (place.world, place.depth) == (name, depth):
                with suppress(LevelError):
                    x, y = (0.0, 0.0) if size else self._raw(key).origin
                    width, height = size or self._raw(key).size
                    yield key, (place.x + x, place.y + y, place.x + x + width, place.y + y + height)

    def _part(self, level: Level) -> world.Part:
        place, ((x, y), cell) = self._entries[level.id].place, self.importer.grid(level.id)
        assert place is not None
        corner = place.x + x, place.y + y
        return world.Part(level, corner, cell, place.linear and self.importer.has_start(level.id))

    def _finished(self, level: Level) -> Level:
        """With word of damaged levels, and with every file whose saving could change it."""
        notes = [
            f"level '{key}' is left out: {error.cause.removeprefix(f'level {key!r}').lstrip(',: ')}"
            for key, error in self._damage.items()
        ]
        files = [self._path, *level.files, self._index]
        files += [entry.file for entry in self._entries.values()]
        files += [Path(error.source) for error in self._damage.values()]
        level = replace(level, guesses=(*notes, *level.guesses), files=tuple(dict.fromkeys(files)))
        self._cache.keep_for(level)
        return level


def _contents(path: Path) -> tuple[Path, dict[str, Entry]]:
    """The contents say which editor made a file, since .json and .xml are shared."""
    if path.suffix.lower() == tiled_world.SUFFIX:
        return path, _world_entries(path, tiled_world.places(path))
    with reading(path):
        match root := read_document(path):
            case Element(tag="map") | {"layers": _, "tilewidth": _} | {"layers": _, "tilesets": _}:
                if found := tiled_world.world_beside(path):
                    return found[0], _world_entries(*found, opened=path)
                read = partial(_read_tiled, path, root)
            case Element(tag="level"):
                read = partial(ogmo.read_version_2, path, root)
            case {"defs": _}:
                return path, ldtk.levels(path, root)
            case {"uniqueIdentifer": _} | {"layerInstances": _}:
                raise ValueError("this is one level that LDtk exported; open the .ldtk file")
            case {"layers": _}:
                read = partial(ogmo.read_version_3, path, root)
            case _:
                raise ValueError("this is not a Tiled map, an LDtk project or an Ogmo level")
    return path, {path.stem: Entry(read, path)}


def _world_entries(
    index: Path, places: dict[Path, Place], opened: Path | None = None
) -> dict[str, Entry]:
    """Maps go by their names, and by their paths where two have one name."""
    stems = Counter(file.stem for file in places)
    entries = {}
    for file, place in places.items():
        is_opened = opened is not None and tiled_world.is_same(file, opened)
        file = opened if opened and is_opened else file
        plain = is_opened or stems[file.stem] == 1
        key = file.stem if plain else Path(os.path.relpath(file, index.parent)).as_posix()
        entries[key] = Entry(partial(_read_tiled, file), file, place)
    return entries


def _read_tiled(path: Path, root: Any = None) -> RawMap:
    root = read_document(path) if root is None else root
    return tiled.read(path, tmx.as_json(root) if isinstance(root, Element) else root)
