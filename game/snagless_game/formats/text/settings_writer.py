"""A level's settings as entries that can be changed one by one, and written back into their TOML.

tomlkit keeps comments and layout, but regroups `[[block]]` and `[[sign]]` tables that alternate,
and is slow on thousands of them. So it is given one table at a time, and only those that changed.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import tomlkit
from tomlkit.items import Comment

from snagless_game.formats.text.reader import COMMENT
from snagless_game.level import DEFAULT_AMBIENT, Block, Level, LiftPath, PointLight, Sign
from snagless_game.themes import DEFAULT_THEME
from snagless_game.tiles import Colour, Kind
from snagless_game.tuning import Tuning


@dataclass(frozen=True)
class General:
    """The settings that stand above the first table."""

    name: str
    theme: str = DEFAULT_THEME
    ambient: float = DEFAULT_AMBIENT


class EntryId(NamedTuple):
    """Names one entry of the settings, for as long as its text is being edited."""

    table: str
    number: int = 0  # among the file's tables of that name; a new entry takes a higher one


LevelItem = Block | Sign | LiftPath | PointLight
LevelEntry = General | Tuning | LevelItem
LevelSettings = Mapping[EntryId, LevelEntry]

GENERAL, MOVEMENT = EntryId(""), EntryId("movement")
TABLES = {Block: "block", Sign: "sign", LiftPath: "lift", PointLight: "light"}

_HEADER = re.compile(r"""\s*\[\[?\s*(["']?)(\w+)\1\s*\]\]?\s*(#.*)?""")
_DISGUISE = "#\ue000"  # stands for the `;` of a comment while tomlkit has the text


def settings_of(level: Level) -> dict[EntryId, LevelEntry]:
    settings: dict[EntryId, LevelEntry] = {GENERAL: General(level.name, level.theme, level.ambient)}
    settings[MOVEMENT] = level.tuning
    for table in TABLES.values():
        settings |= {EntryId(table, n): item for n, item in enumerate(getattr(level, f"{table}s"))}
    return settings


def toml_values(entry: LevelEntry) -> dict[str, Any]:
    """The entry as TOML values, which the reader would turn back into it."""
    values = {name: _plain(value) for name, value in vars(entry).items() if name != "start"}
    if isinstance(entry, PointLight):
        values["colour"] = colour_text(entry.colour)
    return values


def colour_text(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"


def edited(text: str, old: LevelSettings, new: LevelSettings) -> str:
    """Change TOML text that reads as `old` so that it reads as `new`. Comment lines are kept.

    >>> old = {EntryId("sign", 0): Sign(1, 2, "hi"), EntryId("sign", 1): Sign(3, 4, "bye")}
    >>> text = "[[sign]]\\nx = 1  # left\\ny = 2\\ntext = 'hi'\\n; Last\\n[[sign]]\\nx = 3\\n"
    >>> print(edited(text, old, {EntryId("sign", 0): Sign(1.5, 2, "hi")}), end="")
    [[sign]]
    x = 1.5  # left
    y = 2
    text = 'hi'
    ; Last
    """
    if old == new:
        return text
    sections = dict(_sections(re.sub(rf"(?m)^([^\S\n]*){COMMENT}", rf"\1{_DISGUISE}", text)))
    inline = tomllib.loads(sections[GENERAL])  # as in `sign = [{x = 1, ...}]`
    # Deletions come last and run backwards, so that the other numbers stay true.
    for key in sorted(new, key=lambda key: key.number) + sorted(old.keys() - new.keys())[::-1]:
        before, after = old.get(key), new.get(key)
        if before == after:
            continue
        if key in sections or key.table in inline:
            home = key if key in sections else GENERAL
            sections[home] = _edited_section(sections[home], key, home, before, after)
        elif after:
            header = f"[{key.table}]" if before else f"[[{key.table}]]"
            sections[key] = f"\n{header}\n{tomlkit.dumps(_changes(before, after))}"
    return re.sub(rf"(?m)^([^\S\n]*){_DISGUISE}", rf"\1{COMMENT}", "".join(sections.values()))


def _sections(text: str) -> Iterator[tuple[EntryId, str]]:
    """Split the text into tables. Each takes the blank lines and comments just above it."""
    key, lines, seen = GENERAL, list[str](), Counter[str]()
    for line in text.removesuffix("\n").split("\n") if text else ():
        if (header := _HEADER.fullmatch(line)) and _is_whole("".join(lines)):
            end = _end_of_values(lines)
            yield key, "".join(lines[:end])
            key, lines = EntryId(header[2], seen[header[2]]), lines[end:]
            seen[key.table] += 1
        lines.append(f"{line}\n")
    end = _end_of_values(lines)
    yield key, "".join(lines[:end])
    yield EntryId("", 1), "".join(lines[end:])


def _is_whole(toml: str) -> bool:
    """False if the text stops inside a multi-line string, where a line can look like a header."""
    try:
        tomllib.loads(toml if '"""' in toml or "'''" in toml else "")
    except tomllib.TOMLDecodeError:
        return False
    return True


def _end_of_values(lines: list[str]) -> int:
    end = len(lines)
    while end and lines[end - 1].strip()[:1] in ("", "#") and _is_whole("".join(lines[: end - 1])):
        end -= 1
    return end


def _edited_section(
    text: str, key: EntryId, home: EntryId, before: LevelEntry | None, after: LevelEntry | None
) -> str:
    """Change one entry. `home` is the section that holds it: its own, or the top if inline."""
    document = tomlkit.parse(text)
    table: Any = document[key.table] if key.table else document
    if key in (GENERAL, MOVEMENT):
        assert after
    elif not after and key == home:
        lines = [item for _, item in (*document.body, *table[0].value.body)]
        return "".join(line.as_string() for line in lines if isinstance(line, Comment))
    elif not after:
        del table[key.number]
    elif not before:
        table.append(_changes(None, after))
    else:
        table = table[0 if key == home else key.number]
    for name, value in _changes(before, after).items() if before and after else ():
        _assign(table, "color" if name == "colour" and "color" in table else name, value)
    return document.as_string()


def _assign(table: Any, name: str, value: Any) -> None:
    """A list is changed in place, since comments may stand between its items."""
    if not (isinstance(value, list) and name in table):
        table[name] = value
        return
    items = table[name]
    while len(items) != len(value):
        pairs = enumerate(zip(items, value, strict=False))
        at = next((n for n, (old, new) in pairs if old != new), min(len(items), len(value)))
        items.insert(at, value[at]) if len(items) < len(value) else items.pop(at)
    for at, item in enumerate(value):
        if items[at] != item:
            items[at] = item


def _changes(before: LevelEntry | None, after: LevelEntry) -> dict[str, Any]:
    """The values that must be written. A new entry leaves out flags that have their default."""
    was = toml_values(before) if before else {"merge": True, "loop": False}
    return {name: value for name, value in toml_values(after).items() if value != was.get(name)}


def _plain(value: Any) -> Any:
    match value:
        case Kind():
            return value.name
        case tuple():
            return list(map(_plain, value))
        case float() if value.is_integer():
            return int(value)
        case str():
            return value.encode(errors="replace").decode()
    return value
