"""The user's corrections to what a map's names are taken to mean."""

from dataclasses import dataclass
from pathlib import Path

from snagless_game.formats.maps.classification import Verdict
from snagless_game.formats.maps.names import GROUND, MEANINGS, is_on
from snagless_game.formats.maps.raw_map import Item, Layer, Sketch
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

    def __init__(self, path: Path, hints: Hints) -> None:
        self.path, self.side_file = path, path.with_suffix(SIDE_SUFFIX)
        written = read_text(self.side_file) if exists(self.side_file) else ""
        side = Table.parse(written, self.side_file)
        side.allow("solid", "ambient", "treat", "movement")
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

    def verdict(self, named: Layer | Item) -> Verdict | None:
        for name in _callings(named) if self._told else ():
            if name.lower() in self._told:
                meaning, said_by = self._told[name.lower()]
                return Verdict(meaning, f"by {said_by}", told=True)
        for key, value in named.properties.items():
            if key.lower() == OWN_PROPERTY and value:
                whose = f"the property {key} of '{_callings(named)[0]}'"
                return Verdict(self._meaning(str(value), whose), f"by the property {key}", True)
        return None

    def warnings(self, sketch: Sketch) -> list[str]:
        """Refuses a missing file or solid. Any other missing name may be in another level."""
        notes = []
        for path in sketch.missing:
            if path.name.lower() not in self._told:
                remedy = f"--treat {path.name}=ignore does without it"
                raise LevelError(self.path, f"it needs {path}, which is missing; {remedy}")
            notes.append(f"{path.name} is missing, so any shapes and properties in it are too")
        known = {path.name.lower() for path in sketch.missing}
        for layer in sketch.layers if self._told else ():
            known.update(map(str.lower, _callings(layer)))
            known.update(name.lower() for item in layer.items for name in _callings(item))
        for name in self.solid:
            if name.lower() not in known:
                layers = suggest(name, (layer.name for layer in sketch.layers))
                raise LevelError(self.path, f"nothing is named '{name}'; {layers}")
        return notes + [
            f"{said_by} names '{name}', which is not in this level"
            for name, (_, said_by) in self._told.items()
            if name not in known
        ]

    def _meaning(self, word: str, whose: str) -> str:
        spelt = word.lower().replace("one_way", "one-way")  # LDtk's enums have no hyphens
        if spelt not in MEANINGS:
            raise LevelError(self.path, f"{whose} cannot be '{word}'; {suggest(word, MEANINGS)}")
        return MEANINGS[spelt]


def _callings(named: Layer | Item) -> list[str]:
    """All the names by which the user can point at it."""
    tags = [key for key, value in named.properties.items() if is_on(value)]
    if isinstance(named, Layer):
        return [*named.names, *tags, *named.groups]
    return [named.label, *named.names, *tags]
