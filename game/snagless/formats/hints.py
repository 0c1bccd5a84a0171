"""The user's corrections to what a map's names are taken to mean."""

from dataclasses import dataclass, field
from pathlib import Path

from snagless.formats.names import GROUND, MEANINGS
from snagless.formats.settings import Table
from snagless.formats.source import exists, read_text, suggest
from snagless.level import LevelError
from snagless.tuning import Tuning

SIDE_SUFFIX = ".snagless.toml"


@dataclass(frozen=True)
class Hints:
    """The command line's flags, as typed."""

    solid: tuple[str, ...] = ()  # --solid NAME
    treat: tuple[str, ...] = ()  # --treat NAME=MEANING


@dataclass(frozen=True)
class Corrections:
    """The file beside the map and then the flags, which win."""

    side_file: Path
    told: dict[str, tuple[str, str]] = field(default_factory=dict)  # name: meaning, and who says
    solid: tuple[str, ...] = ()  # if there are any, no other layer is guessed to be solid
    ambient: float | None = None
    tuning: Tuning = field(default_factory=Tuning)


def corrections(path: Path, hints: Hints) -> Corrections:
    side_file = path.with_suffix(SIDE_SUFFIX)
    table = Table.parse(read_text(side_file) if exists(side_file) else "", side_file)
    table.allow("solid", "ambient", "treat", "movement")
    solid = hints.solid or table.texts("solid")
    said_by = "--solid" if hints.solid else side_file.name
    treat = table.table("treat")
    told = {
        name.lower(): (MEANINGS[treat.choice(name, MEANINGS)], side_file.name)
        for name in treat.values
    }
    told |= {name.lower(): (GROUND, said_by) for name in solid}
    for flag in hints.treat:
        name, _, word = (part.strip().lower() for part in flag.rpartition("="))
        if not name:
            raise LevelError(path, f"--treat takes NAME=MEANING, not '{flag}'")
        if word not in MEANINGS:
            raise LevelError(path, f"--treat {flag}: unknown meaning; {suggest(word, MEANINGS)}")
        told[name] = MEANINGS[word], "--treat"
    ambient = table.number("ambient", 0, 1) if "ambient" in table.values else None
    return Corrections(side_file, told, tuple(solid), ambient, table.movement())
