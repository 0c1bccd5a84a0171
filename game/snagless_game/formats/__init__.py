"""From a file to a Level. Whatever is wrong with a file, the exception is a LevelError.

`text` reads our own format, and `maps` those of other editors.
"""

from collections.abc import Sequence
from pathlib import Path

from snagless_game.formats.folder import EDITOR_SUFFIXES, SHARED_SUFFIXES, levels_in
from snagless_game.formats.maps.guessing.corrections import Hints
from snagless_game.formats.maps.map_file import MapFile
from snagless_game.formats.source import read_text, suggest
from snagless_game.formats.text import reader as text
from snagless_game.formats.text import replay
from snagless_game.level import Level, LevelError

__all__ = ["Hints", "MapFile", "levels_in", "replay", "text"]  # passed on from the modules above

NO_HINTS = Hints()
MAP_SUFFIXES = EDITOR_SUFFIXES | SHARED_SUFFIXES
COMPANIONS = {  # files that are easily taken for a level
    **dict.fromkeys((".tsx", ".tsj"), "a Tiled tileset; open a map that uses it"),
    **dict.fromkeys((".tx", ".tj"), "a Tiled template; open a map that uses it"),
    ".tiled-project": "a Tiled project; open one of its maps or worlds",
    **dict.fromkeys((".ogmo", ".oep"), "an Ogmo project; open one of its levels"),
    ".ldtkl": "one level of an LDtk project; open the .ldtk file, and pick the level with --level",
}


def is_text(path: Path | str) -> bool:
    """Whether the file is read as our own format, and so is not another editor's."""
    return Path(path).suffix.lower() not in {*MAP_SUFFIXES, *COMPANIONS}


def load(path: Path | str, level_id: str | None = None, hints: Hints = NO_HINTS) -> Level:
    """The level to play: a room of a world comes joined with all that it leads to.

    The id may be in any case, with or without its world. By default, it is the one with the start.
    """
    if is_text(path):
        return _text_level(Path(path), level_id, hints)
    file = open_map(path, hints)
    return file.playable(_found(path, level_id, file.ids) if level_id else file.opening)


def load_room(path: Path | str, level_id: str | None = None, hints: Hints = NO_HINTS) -> Level:
    """As `load`, but a room of a world comes by itself."""
    if is_text(path):
        return _text_level(Path(path), level_id, hints)
    file = open_map(path, hints)
    return file.room(_found(path, level_id, file.ids) if level_id else file.opening)


def load_all(path: Path | str, hints: Hints = NO_HINTS) -> list[Level]:
    """Each of the file's levels that is not damaged, by itself."""
    return [load(path, hints=hints)] if is_text(path) else open_map(path, hints).rooms()


def level_ids(path: Path | str) -> list[str]:
    """The ids of the file's levels. A Tiled map that is part of a world gives the world's."""
    return [Path(path).stem] if is_text(path) else open_map(path).ids


def open_map(path: Path | str, hints: Hints = NO_HINTS) -> MapFile:
    if companion := COMPANIONS.get(Path(path).suffix.lower()):
        raise LevelError(path, f"this is {companion}")
    return MapFile(Path(path), hints)


def _text_level(path: Path, level_id: str | None, hints: Hints) -> Level:
    if hints != NO_HINTS:
        raise LevelError(path, "--solid and --treat are for other editors' maps, not text")
    content = read_text(path)
    if level_id:
        _found(path, level_id, [path.stem])
    return text.parse(content, path)


def _found(path: Path | str, level_id: str, ids: Sequence[str]) -> str:
    if level_id in ids:
        return level_id
    near = [key for key in ids if f"/{key.lower()}".endswith(f"/{level_id.lower()}")]
    if len(near) != 1:
        raise LevelError(path, f"there is no level '{level_id}'; {suggest(level_id, near or ids)}")
    return near[0]
