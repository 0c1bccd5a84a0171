"""Keeps decoded maps while their level lives, so that a reload redoes only what has changed."""

import os
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from snagless_game.artwork import Pair
from snagless_game.formats.maps.decode import reading
from snagless_game.formats.maps.raw_map import Entry, Place, RawMap
from snagless_game.formats.source import read_bytes
from snagless_game.level import Level, LevelError


class _Kept(NamedTuple):
    raw: RawMap
    contents: list[int | None]  # a hash of each file that it was read from


class _Index(NamedTuple):
    """What an LDtk project lists, without the parsed file, which is many times its size."""

    places: dict[str, tuple[Path, Place | None, Pair | None]]
    fingerprints: dict[str, int]  # of the levels that have been decoded


Contents = tuple[Path, dict[str, Entry]]  # the file that lists the levels, and those

_BY_LEVEL = WeakKeyDictionary[Level, dict[Hashable, _Kept | _Index]]()


class MapCache:
    """For one reading of a file. Contents are compared, since editors save what has not changed."""

    def __init__(self) -> None:
        self._earlier = {key: kept for maps in _BY_LEVEL.values() for key, kept in maps.items()}
        self._used: dict[Hashable, _Kept | _Index] = {}
        self._hash = cache(_hash)
        self.damaged: dict[str, LevelError] = {}

    def listing(self, path: Path, parse: Callable[[], Contents]) -> Contents:
        """A project that has not changed is parsed again only for a level that is not kept."""
        key, parsed = (path, self._hash(path)), cache(parse)
        index = self._earlier.get(key)
        if not isinstance(index, _Index):
            entries = parsed()[1]
            if not all(entry.fingerprint for entry in entries.values()):
                return parsed()
            index = _Index({name: (e.file, e.place, e.size) for name, e in entries.items()}, {})
        self._used[key], known = index, index.fingerprints

        def entry_of(name: str) -> Entry:
            if name not in parsed()[1]:
                raise LevelError(path, "it changed while it was being read")
            return parsed()[1][name]

        def fingerprint(name: str) -> int:
            if name not in known and (compute := entry_of(name).fingerprint):
                known[name] = compute()
            return known.get(name, 0)

        def read(name: str) -> RawMap:
            return entry_of(name).read()

        return path, {
            name: Entry(partial(read, name), *place, partial(fingerprint, name))
            for name, place in index.places.items()
        }

    def decode(self, level_id: str, entry: Entry) -> RawMap:
        if level_id in self.damaged:
            raise self.damaged[level_id]
        key = entry.file, level_id, entry.place, entry.fingerprint and entry.fingerprint()
        kept = self._earlier.get(key)
        if not isinstance(kept, _Kept) or kept.contents != self._contents(kept.raw, entry):
            try:
                with reading(entry.file):
                    raw = replace(entry.read(), id=level_id, place=entry.place)
            except LevelError as error:
                self.damaged[level_id] = error
                raise
            kept = _Kept(raw, self._contents(raw, entry))
        self._used[key] = kept
        return kept.raw

    def keep_for(self, level: Level) -> None:
        _BY_LEVEL[level] = self._used

    def _contents(self, raw: RawMap, entry: Entry) -> list[int | None]:
        return list(map(self._hash, raw.files[1:] if entry.fingerprint else raw.files))


def _hash(path: Path) -> int | None:
    with suppress(LevelError):
        return hash(read_bytes(path)) if os.path.isfile(path) else None  # noqa: PTH113
    return None
