"""Keeps decoded maps while their level lives, so that a reload redoes only what has changed."""

import os
from collections.abc import Hashable
from contextlib import suppress
from functools import cache
from pathlib import Path
from weakref import WeakKeyDictionary

from snagless_game.formats.maps.raw_map import Entry, RawMap
from snagless_game.formats.maps.readers.decode import reading
from snagless_game.formats.maps.readers.sources import names_in
from snagless_game.formats.source import read_bytes
from snagless_game.level import Level, LevelError

Kept = dict[Hashable, tuple[RawMap, list[object]]]  # each map, and the state of its sources

_BY_LEVEL = WeakKeyDictionary[Level, Kept]()


class MapCache:
    """Serves one reading of a file.

    A map is reused if its files hold the same bytes, since editors also save what has not changed,
    and if the folders that were searched for them hold the same names.
    """

    def __init__(self, path: Path) -> None:
        self._earlier = {key: kept for maps in _BY_LEVEL.values() for key, kept in maps.items()}
        self._used: Kept = {}
        self._hash, self._names = cache(_hash), cache(names_in)
        self._hash(path)  # before it is parsed, so that a save in between counts as a change

    def decode(self, level_id: str, entry: Entry) -> RawMap:
        key = entry.file, level_id, entry.fingerprint and entry.fingerprint()
        raw, state = self._earlier.get(key, (None, None))
        if not raw or state != self._state(raw, entry):
            with reading(entry.file):
                raw = entry.read()
        self._used[key] = raw, self._state(raw, entry)
        return raw

    def keep_for(self, level: Level) -> None:
        _BY_LEVEL[level] = self._used

    def _state(self, raw: RawMap, entry: Entry) -> list[object]:
        files = (
            raw.files[1:] if entry.fingerprint else raw.files
        )  # the fingerprint covers the first
        return [*map(self._hash, files), *(self._names(*search) for search in raw.searched)]


def _hash(path: Path) -> int | None:
    with suppress(LevelError):
        return hash(read_bytes(path)) if os.path.isfile(path) else None  # noqa: PTH113
    return None
