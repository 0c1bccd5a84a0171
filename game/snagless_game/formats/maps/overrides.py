"""The user's corrections to what a map's names are taken to mean."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from snagless_game.artwork import Pair
from snagless_game.formats.maps.classification import Verdict, sort_of
from snagless_game.formats.maps.decode import MAX_NUMBER
from snagless_game.formats.maps.names import GROUND, MEANINGS, is_on
from snagless_game.formats.maps.raw_map import Item, Layer, Properties, RawMap
from snagless_game.formats.source import exists, read_text, suggest
from snagless_game.formats.toml_table import Table
from snagless_game.level import LevelError

SIDE_SUFFIX = ".snagless.toml"
OWN_PROPERTY = "snagless"


@dataclass(frozen=True)
class Hints:
    """The command line's flags, as typed."""

    solid: tuple[str, ...] = ()  # --solid NAME
    treat: tuple[str, ...] = ()  # --treat NAME=MEANING


class Corrections:
    """The flags; under them the file beside the map; and under that our property in the map."""

    def __init__(self, path: Path, hints: Hints, text: str | None = None) -> None:
        """With `text`, that stands in for what the side file holds."""
        self.path, self.side_file = path, path.with_suffix(SIDE_SUFFIX)
        if text is None:
            text = read_text(self.side_file) if exists(self.side_file) else ""
        self.text, side = text, Table.parse(text, self.side_file)
        side.allow("solid", "ambient", "checked", "treat", "start", "movement")
        self.fingerprint = self.side_file, text, hints  # equal, if the corrections are
        self.checked = side.flag("checked", False)  # the user has seen the guesses, and agrees
        starts = side.table("start")
        self.starts = {level_id: _point(starts, level_id) for level_id in starts.values}
        self.ambient = side.number("ambient", 0, 1) if "ambient" in side.values else None
        self.tuning = side.movement()
        self.solid = hints.solid or side.texts("solid")  # with any, no layer is guessed to be solid
        self._told: dict[str, tuple[str, str]] = {}  # name: its meaning, and who says so
        treat = side.table("treat")
        for name in treat.values:
            self._told[name.lower()] = MEANINGS[treat.choice(name, MEANINGS)], self.side_file.name
        for name in self.solid:
            self._told[name.lower()] = GROUND, "--solid" if hints.solid else self.side_file.name
        for flag in hints.treat:
            name, _, word = (part.strip() for part in flag.rpartition("="))
            if not name:
                raise LevelError(path, f"--treat takes NAME=MEANING, not '{flag}'")
            self._told[name.lower()] = self._meaning(word, f"--treat {name}"), "--treat"

    def layer_verdict(self, layer: Layer) -> Verdict | None:
        return self._verdict(_layer_names(layer), layer.name, layer.properties)

    def item_verdict(self, layer: Layer, item: Item) -> Verdict | None:
        names = _item_names(layer, item) if self._told else []
        return self._verdict(names, item.label, item.properties)

    def _verdict(self, names: list[str], label: str, properties: Properties) -> Verdict | None:
        for name in names:
            if name.lower() in self._told:
                meaning, said_by = self._told[name.lower()]
                return Verdict(meaning, f"by {said_by}", told=True)
        for key, value in properties.items():
            if key.lower() == OWN_PROPERTY and value:
                whose = f"the property {key} of '{label}'"
                return Verdict(self._meaning(str(value), whose), f"by the property {key}", True)
        return None

    def speaks_of(self, name: str) -> bool:
        return name.lower() in self._told

    def warnings(self, raw: RawMap, rooms: Iterable[RawMap]) -> list[str]:
        """Refuses a solid that none of the file's `rooms` has."""
        unknown = dict(self._told)
        for room in chain([raw], rooms) if unknown else ():
            for name in _names_in(room):
                unknown.pop(name.lower(), None)
            if not unknown:
                break
        for name in self.solid:
            if name.lower() in unknown:
                layers = suggest(name, (layer.name for layer in raw.layers))
                raise LevelError(self.path, f"nothing is named '{name}'; {layers}")
        return [
            f"{said_by} names '{name}', which is not in this level"
            for name, (_, said_by) in unknown.items()
        ]

    def _meaning(self, word: str, whose: str) -> str:
        spelt = word.lower().replace("one_way", "one-way")  # LDtk's enums have no hyphens
        if spelt not in MEANINGS:
            raise LevelError(self.path, f"{whose} cannot be '{word}'; {suggest(word, MEANINGS)}")
        return MEANINGS[spelt]


def name_within(layer: Layer, sort: str) -> str:
    """The name for one sort of item in one layer, and nowhere else."""
    return f"{layer.name}/{sort}"


def _layer_names(layer: Layer) -> list[str]:
    return [*layer.names, *_tags(layer.properties), *layer.groups]


def _item_names(layer: Layer, item: Item) -> list[str]:
    """All the names by which the user can point at it, the most exact first."""
    exact = name_within(layer, sort_of(layer, item))
    return [exact, item.label, *item.names, *_tags(item.properties)]


def _tags(properties: Properties) -> list[str]:
    return [key for key, value in properties.items() if is_on(value)]


def _names_in(raw: RawMap) -> Iterator[str]:
    yield from (path.name for path in raw.missing)
    for layer in raw.layers:
        yield from _layer_names(layer)
        yield from (name for item in layer.items for name in _item_names(layer, item))


def _point(table: Table, key: str) -> Pair:
    match table.values[key]:
        case [int(x) | float(x), int(y) | float(y)] if abs(x) + abs(y) < MAX_NUMBER:
            return x, y
    raise table.error(key, f"the start of '{key}' must be [x, y], in the map's pixels")
