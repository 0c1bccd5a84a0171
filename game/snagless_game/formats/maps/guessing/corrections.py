"""The user's corrections to the guesses: flags, a side file, and a property in the map."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from snagless_game.artwork import Pair
from snagless_game.formats.maps.guessing.verdicts import Verdict, name_within, sort_of
from snagless_game.formats.maps.names import GROUND, MEANINGS, tags
from snagless_game.formats.maps.raw_map import Feature, MapLayer, Properties, RawMap
from snagless_game.formats.source import exists, read_text, suggest
from snagless_game.formats.toml_table import Table
from snagless_game.level import LevelError
from snagless_game.limits import MAX_NUMBER

SIDE_SUFFIX = ".snagless.toml"
OWN_PROPERTY = "snagless"


@dataclass(frozen=True)
class Hints:
    """The command line's flags, as typed."""

    solid: tuple[str, ...] = ()  # --solid NAME
    treat: tuple[str, ...] = ()  # --treat NAME=MEANING


class Corrections:
    """Flags outrank the side file, which outranks our property. Case does not matter in names."""

    def __init__(self, path: Path, hints: Hints, text: str | None = None) -> None:
        """If `text` is given, it stands in for what the side file holds."""
        self.path, self.side_file = path, path.with_suffix(SIDE_SUFFIX)
        if text is None:
            text = read_text(self.side_file) if exists(self.side_file) else ""
        self.text, side = text, Table.parse(text, self.side_file)
        side.allow("solid", "whole_tiles", "ambient", "checked", "treat", "start", "movement")
        self.checked = side.flag("checked", False)  # the user has seen the guesses, and agrees
        starts = side.table("start")
        self.starts = {level_id: _point(starts, level_id) for level_id in starts.values}
        self.ambient = side.number("ambient", 0, 1) if "ambient" in side.values else None
        self.tuning = side.movement()
        self.solid = hints.solid or side.texts("solid")  # with any, no other is guessed to be solid
        self._whole = {name.lower() for name in side.texts("whole_tiles")}

        self._told: dict[str, Verdict] = {}
        treat = side.table("treat")
        for name in treat.values:
            self._tell(name, MEANINGS[treat.choice(name, MEANINGS)])
        for name in self.solid:
            self._tell(name, GROUND, "--solid" if hints.solid else "")
        for flag in hints.treat:
            name, _, word = (part.strip() for part in flag.rpartition("="))
            if not name:
                raise LevelError(path, f"--treat takes NAME=MEANING, not '{flag}'")
            self._tell(name, self._meaning(word, f"--treat {name}"), "--treat")

    def layer_verdict(self, layer: MapLayer) -> Verdict | None:
        return self._verdict(_layer_names(layer), layer.name, layer.properties)

    def feature_verdict(self, layer: MapLayer, feature: Feature) -> Verdict | None:
        names = _feature_names(layer, feature) if self._told else []
        return self._verdict(names, feature.label, feature.properties)

    def whole_tiles(self, layer: MapLayer) -> frozenset[int]:
        """The indices of the tiles that are to fill their cells, whatever shapes they have."""
        return frozenset(
            index
            for index, feature in enumerate(layer.features if self._whole else ())
            if self._whole.intersection(_layer_names(layer))
            or self._whole.intersection(_feature_names(layer, feature))
        )

    def mentions(self, name: str) -> bool:
        return name.lower() in self._told

    def warnings(self, rooms: Iterable[RawMap]) -> tuple[str, ...]:
        """A line for each corrected name that is in no room. One given as `solid` is refused."""
        unknown, layers = {*self._told, *self._whole}, list[str]()
        for raw in rooms if unknown else ():
            unknown -= {path.name.lower() for path in raw.missing}
            for layer in raw.layers:
                layers.append(layer.name)
                unknown.difference_update(_layer_names(layer))
                unknown.difference_update(*(_feature_names(layer, f) for f in layer.features))
            if not unknown:
                break
        for name in self.solid:
            if name.lower() in unknown:
                raise LevelError(self.path, f"nothing is named '{name}'; {suggest(name, layers)}")
        return tuple(f"a correction names '{name}', which is not here" for name in sorted(unknown))

    def _tell(self, name: str, meaning: str, flag: str = "") -> None:
        reason = f"by {flag or self.side_file.name}"
        self._told[name.lower()] = Verdict(meaning, reason, told=True, by_flag=bool(flag))

    def _verdict(self, names: list[str], label: str, properties: Properties) -> Verdict | None:
        for name in names:
            if name in self._told:
                return self._told[name]
        for key, value in properties.items():
            if key.lower() == OWN_PROPERTY and value:
                meaning = self._meaning(str(value), f"the property {key} of '{label}'")
                return Verdict(meaning, f"by the property {key}", told=True)
        return None

    def _meaning(self, word: str, whose: str) -> str:
        spelt = word.lower().replace("one_way", "one-way")  # LDtk's enums have no hyphens
        if spelt not in MEANINGS:
            raise LevelError(self.path, f"{whose} cannot be '{word}'; {suggest(word, MEANINGS)}")
        return MEANINGS[spelt]


def _layer_names(layer: MapLayer) -> list[str]:
    return [name.lower() for name in (*layer.names, *tags(layer.properties), *layer.groups)]


def _feature_names(layer: MapLayer, feature: Feature) -> list[str]:
    """All the names by which the user can refer to it, the most exact first."""
    exact = name_within(layer, sort_of(layer, feature))
    return [n.lower() for n in (exact, feature.label, *feature.names, *tags(feature.properties))]


def _point(table: Table, key: str) -> Pair:
    match table.values[key]:
        case [int(x) | float(x), int(y) | float(y)] if abs(x) + abs(y) < MAX_NUMBER:
            return x, y
    raise table.error(key, f"the start of '{key}' must be [x, y], in the map's pixels")
