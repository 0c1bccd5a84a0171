"""Changes to the text of a map's .snagless.toml, which keep its comments and all else in it."""

from collections.abc import MutableMapping
from typing import Any

import tomlkit

from snagless_game.artwork import Pair


def with_meaning(text: str, name: str, meaning: str | None) -> str:
    """Give a name that meaning or, with None, leave it to be guessed.

    Whatever would overrule this is removed: the name in `solid`, and entries for parts of it.
    """
    document = tomlkit.parse(text)
    solid: Any = document.get("solid", [])
    if meaning != "solid" and isinstance(solid, str) and solid.lower() == name.lower():
        del document["solid"]
    elif meaning != "solid" and not isinstance(solid, str):
        for entry in [entry for entry in solid if str(entry).lower() == name.lower()]:
            solid.remove(entry)
    treat = _table(document, "treat")
    for key in list(treat):
        is_replaced = key == name and meaning  # in place, so that its comment stays
        if _is_part_of(key, name) and not is_replaced:
            del treat[key]
    if meaning:
        treat[name] = meaning
    return tomlkit.dumps(document)


def with_whole_tiles(text: str, name: str, is_whole: bool) -> str:
    """Have the tiles of that name fill their cells, or go back to their own collision shapes."""
    document = tomlkit.parse(text)
    given: Any = document.get("whole_tiles", [])
    listed = [given] if isinstance(given, str) else given
    others = [each for each in listed if not (_is_part_of(each, name) or _is_part_of(name, each))]
    document["whole_tiles"] = [*others, name] if is_whole else others
    return tomlkit.dumps(document)


def with_start(text: str, level_id: str, place: Pair) -> str:
    """Start there, in the map's pixels. The last level in the table is the one that opens."""
    document = tomlkit.parse(text)
    starts = _table(document, "start")
    if list(starts)[-1:] != [level_id]:
        starts.pop(level_id, None)
    starts[level_id] = [int(n) if n == int(n) else round(n, 2) for n in place]
    return tomlkit.dumps(document)


def as_checked(text: str) -> str:
    document = tomlkit.parse(text)
    document["checked"] = True
    return tomlkit.dumps(document)


def _is_part_of(key: str, name: str) -> bool:
    return f"{key}/".lower().startswith(f"{name}/".lower())


def _table(document: tomlkit.TOMLDocument, name: str) -> MutableMapping[str, Any]:
    table: MutableMapping[str, Any] = document.setdefault(name, tomlkit.table())
    return table
