"""Tiled's .world files, which list maps and say where each lies."""

import os
import re
from contextlib import suppress
from pathlib import Path

from snagless_game.formats.maps.raw_map import Place
from snagless_game.formats.maps.readers.decode import Node, read_document, reading
from snagless_game.formats.maps.readers.sources import Sources
from snagless_game.formats.source import files_in
from snagless_game.level import LevelError

SUFFIX = ".world"
MAP_SUFFIXES = (".tmx", ".tmj", ".json", ".xml")


def places(path: Path) -> dict[Path, Place]:
    """The maps that it lists, and then those beside it that its patterns match."""
    sources, found = Sources(path), dict[Path, Place]()
    with reading(path):
        world = read_document(path)
        if not isinstance(world, Node):
            raise ValueError("this is not a Tiled world")
        for entry in world.children("maps"):
            if not (file := sources.find(path, entry["fileName"])).name:
                raise ValueError("a map has no file name")
            found.setdefault(file, Place(path.stem, *entry.pair("x", "y", 0)))
        for pattern in world.children("patterns"):
            regexp = _compiled(pattern["regexp"])
            across, down = pattern.pair("multiplierX", "multiplierY", 1)
            left, top = pattern.pair("offsetX", "offsetY", 0)
            for file in files_in(path.parent):
                if file.suffix.lower() in MAP_SUFFIXES and (match := regexp.search(file.name)):
                    x, y = (
                        int(n) if re.fullmatch(r"[-+]?\d{1,9}", n or "") else 0
                        for n in match.groups()
                    )
                    found.setdefault(file, Place(path.stem, left + x * across, top + y * down))
        if not found:
            raise ValueError("it lists no maps, and no map beside it matches a pattern")
    return found


def world_beside(path: Path) -> tuple[Path, dict[Path, Place]] | None:
    """The first world in the map's folder that lists it, with its places."""
    for world in files_in(path.parent, SUFFIX):
        with suppress(LevelError):  # the map plays without it
            found = places(world)
            if any(is_same(path, file) for file in found):
                return world, found
    return None


def is_same(one: Path, other: Path) -> bool:
    return os.path.normcase(os.path.abspath(one)) == os.path.normcase(os.path.abspath(other))  # noqa: PTH100


def _compiled(regexp: str) -> re.Pattern[str]:
    try:
        compiled = re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", regexp))  # Qt's named groups
    except re.error as error:
        raise ValueError(f"the pattern {regexp!r:.60} is not valid: {error}") from error
    if compiled.groups != 2:
        raise ValueError(f"the pattern {regexp!r:.60} must have two groups, for x and y")
    return compiled
