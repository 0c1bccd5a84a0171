"""What each layer and feature of a map is taken for, and how that is told to the user."""

import textwrap
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from snagless_game.formats.maps.names import GROUND, IGNORE, type_of
from snagless_game.formats.maps.raw_map import UNNAMED, Feature, MapLayer
from snagless_game.tiles import KIND
from snagless_game.wording import counted

SOLID_KINDS = frozenset(name for name, kind in KIND.items() if kind.solid)
FLOOR_KINDS = SOLID_KINDS | {name for name, kind in KIND.items() if kind.one_way}
NAMES_WIDTH = 60  # characters of features' names in one line of `account`
_SPOKEN = {GROUND: "solid", "platform": "one-way", "lava": "hazard", "rock": "breakable"}


class Verdict(NamedTuple):
    meaning: str  # the name of a kind or thing, or IGNORE; or a Clue, before `by_name.settle`
    reason: str
    told: bool = False  # the user gave this meaning, so it is not a guess
    by_flag: bool = False  # they gave it on the command line, which outranks the side file

    def __str__(self) -> str:
        taken = "ignored" if self.meaning == IGNORE else f"taken as {spoken(self.meaning)}"
        return f"{taken}, {self.reason}"


class Doubt(NamedTuple):
    """A guess that is too weak to trust without asking."""

    text: str
    layer: str = ""  # the name of the layer that it is about, if any
    sort: str = ""  # and the sort within that, unless it is about the whole layer


def spoken(meaning: str) -> str:
    """The word for a meaning in messages and side files."""
    return _SPOKEN.get(meaning, meaning)


def sort_of(layer: MapLayer, feature: Feature) -> str:
    """The name that like features share: "Coin" for Coin1 and Coin2, "cave:5" for a tile's flips.

    Features of one sort are judged together, and have one row in the layers panel.
    """
    if layer.is_painted:
        return feature.label
    if layer.is_grid:
        return " ".join([feature.names[0] if feature.names else feature.label, *feature.properties])
    name = feature.names[0] if feature.names else type_of(feature.properties)
    return name.rstrip("0123456789 _-") or name or feature.label


def name_within(layer: MapLayer, sort: str) -> str:
    """What a side file calls one sort in one layer."""
    return f"{layer.name}/{sort}"


@dataclass(eq=False)
class JudgedLayer:
    """A layer, with a verdict on the whole and one on each feature."""

    layer: MapLayer
    verdict: Verdict
    verdicts: list[Verdict]
    whole_tiles: frozenset[int]  # the features whose own collision shapes the user has set aside

    def indices(self, meanings: Collection[str]) -> list[int]:
        """The features that are in use and have any of these meanings."""
        counts = self.layer.counts
        return [n for n, each in enumerate(self.verdicts) if counts[n] and each.meaning in meanings]

    def sorts(self) -> dict[str, list[int]]:
        """The indices of the features of each sort."""
        found: dict[str, list[int]] = {}
        for index, feature in enumerate(self.layer.features):
            if self.layer.counts[index]:
                found.setdefault(sort_of(self.layer, feature), []).append(index)
        return found

    def account(self, meanings: Collection[str]) -> Iterator[str]:
        """Lines that tell the user what in the layer was given any of these meanings, and why."""
        layer, counts, labels = self.layer, Counter[Verdict](), dict[Verdict, dict[str, None]]()
        for index in self.indices(meanings):
            feature, verdict = layer.features[index], self.verdicts[index]
            counts[verdict] += layer.counts[index]
            labels.setdefault(verdict, {})[(*feature.names, feature.label)[0]] = None
        for verdict, count in counts.most_common():
            what, names = self.amount(count), ", ".join(labels[verdict])
            if names != UNNAMED and not (layer.is_painted and 2 * count > sum(layer.counts)):
                width = max(NAMES_WIDTH, len(next(iter(labels[verdict]))) + 5)
                what += f" ({textwrap.shorten(names, width, placeholder=' ...')})"
            yield f"layer '{layer.name}': {what} {verdict}"

    def amount(self, count: int) -> str:
        return counted(count, "cell" if self.layer.is_grid else "object")
