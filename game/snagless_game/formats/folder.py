"""Which of the files in a folder are levels."""

import os
import re
from contextlib import suppress
from pathlib import Path

from snagless_game.formats.maps.readers import tiled_world
from snagless_game.formats.source import files_in, read_bytes, read_text
from snagless_game.formats.text import reader
from snagless_game.formats.text.grid import GLYPHS
from snagless_game.level import LevelError

EDITOR_SUFFIXES = {".tmx", ".tmj", ".world", ".ldtk", ".oel"}
SHARED_SUFFIXES = {".json", ".xml"}  # maps have these, and so do many other files
_SIGN_OF_A_MAP = re.compile(rb'"layers"\s*:|<map[\s>]|<level[\s>]')


def levels_in(folder: Path) -> list[Path]:
    """The folder's level files, in natural order: 2 comes before 10.

    Tilesets, projects, side files, notes and hidden files are left out. So is a map that a .world
    here lists, and an export such as cave.json beside its cave.tmx. A damaged level is kept, so
    that opening it can say what is wrong.
    """
    found = [path for path in files_in(folder) if _is_level(path)]
    rooms = set()
    for world in files_in(folder, tiled_world.SUFFIX):
        with suppress(LevelError):
            rooms |= {os.path.realpath(room) for room in tiled_world.places(world)}
    originals = {path.stem for path in found if path.suffix.lower() in (".tmx", ".ldtk")}
    exports = {p for p in found if p.stem in originals and p.suffix.lower() in (".json", ".tmj")}
    levels = [p for p in found if p not in exports and os.path.realpath(p) not in rooms]
    return sorted(levels, key=_natural_order)


def _is_level(path: Path) -> bool:
    suffix = path.suffix.lower()
    try:
        if suffix == ".txt":
            return _is_drawing(read_text(path))
        if suffix in SHARED_SUFFIXES:
            return bool(_SIGN_OF_A_MAP.search(read_bytes(path)))
    except LevelError:
        return suffix == ".txt"
    return suffix in EDITOR_SUFFIXES


def _is_drawing(text: str) -> bool:
    """Whether nine tenths of its grid are glyphs. That allows for typing slips, but not prose."""
    characters = "".join("".join(reader.split(text).rows).upper().split())
    unknown = characters.translate(dict.fromkeys(map(ord, GLYPHS.values())))
    return bool(characters) and len(unknown) <= len(characters) / 10


def _natural_order(path: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name
