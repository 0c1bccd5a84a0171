"""Keeps decoded maps while their level lives, so that a reload redoes only what has changed."""

import os
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from snagless_game.formats.maps.decode import reading
from snagless_game.formats.maps.raw_map import Entry, RawMap
from snagless_game.formats.source import read_bytes
from snagless_game.level import Level, LevelError


class _Kept(NamedTuple):
    raw: RawMap
    contents: list[int | None]  # a hash of each file that it was read from


_BY_LEVEL = WeakKeyDictionary[Level, dict[Hashable, _Kept]]()


class MapCache:
    """For one reading of a file. Contents are compared, since editors save what has not changed."""

    def __init__(self) -> None:
        self._earlier = {key: kept for maps in _BY_LEVEL.values() for key, kept in maps.items()}
        self._used: dict[Hashable, _Kept] = {}
        self._hash = cache(_hash)
        self.damaged: dict[str, LevelError] = {}

    def decode(self, level_id: str, entry: Entry) -> RawMap:
        if level_id in self.damaged:
            raise self.damaged[level_id]
        key = entry.file, level_id, entry.place, entry.fingerprint and entry.fingerprint()
        kept = self._earlier.get(key)
        if not kept or kept.contents != self._contents(kept.raw, entry):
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
