"""Changes to the text of a map's .snagless.toml, which keep its comments and all else in it."""

from collections.abc import MutableMapping
from typing import Any

import tomlkit

from snagless_game.artwork import Pair


def with_meaning(text: str, name: str, meaning: str | None) -> str:
    """Treat that name so, or with None leave it to be guessed.

    Whatever would overrule this goes: the name in `solid`, and entries for parts of the layer.
    """
    document, folded = tomlkit.parse(text), name.lower()
    solid: Any = document.get("solid", [])
    if isinstance(solid, str):
        if solid.lower() == folded and meaning != "solid":
            del document["solid"]
    elif meaning != "solid":
        for entry in [entry for entry in solid if str(entry).lower() == folded]:
            solid.remove(entry)
    treat = _table(document, "treat")
    for key in list(treat):
        is_replaced = key == name and meaning  # in place, so that its comment stays
        if f"{key.lower()}/".startswith(f"{folded}/") and not is_replaced:
            del treat[key]
    if meaning:
        treat[name] = meaning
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


def _table(document: tomlkit.TOMLDocument, name: str) -> MutableMapping[str, Any]:
    table: MutableMapping[str, Any] = document.setdefault(name, tomlkit.table())
    return table
