"""What each layer and item of a RawMap is taken for, and how that is told to the user."""

import textwrap
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from snagless_game.formats.maps.names import GROUND, IGNORE, type_of
from snagless_game.formats.maps.raw_map import UNNAMED, Item, Layer
from snagless_game.tiles import KIND
from snagless_game.wording import counted

SOLID_KINDS = frozenset(name for name, kind in KIND.items() if kind.solid)
FLOOR_KINDS = SOLID_KINDS | {name for name, kind in KIND.items() if kind.one_way}
NAMES_WIDTH = 60  # characters of names in one line of the account
_SPOKEN = {GROUND: "solid", "platform": "one-way", "lava": "hazard", "rock": "breakable"}

Area = tuple[slice, slice]


class Verdict(NamedTuple):
    meaning: str  # the name of a kind or thing, or IGNORE; until settled, also a Clue or UNKNOWN
    reason: str
    told: bool = False  # by the user, and so not a guess

    def __str__(self) -> str:
        taken = "ignored" if self.meaning == IGNORE else f"taken as {spoken(self.meaning)}"
        return f"{taken}, {self.reason}"


def spoken(meaning: str) -> str:
    """The word for a meaning in messages and side files."""
    return _SPOKEN.get(meaning, meaning)


def sort_of(layer: Layer, item: Item) -> str:
    """What items of one sort have in common: "Coin" for Coin1 and Coin2, or a tile's number."""
    if layer.grid is not None:
        if not layer.logical:
            return item.label
        return " ".join([item.names[0] if item.names else item.label, *item.properties])
    name = item.names[0] if item.names else type_of(item.properties)
    return name.rstrip("0123456789 _-") or name or item.label


@dataclass(eq=False)
class ClassifiedLayer:
    """A layer, with a verdict on it and one on each of its items."""

    layer: Layer
    verdict: Verdict
    items: list[Verdict]
    counts: list[int]  # of each item

    @property
    def is_grid(self) -> bool:
        return self.layer.grid is not None

    @property
    def is_painted(self) -> bool:
        """A layer of tiles, as against one of objects or of an IntGrid's values."""
        return self.is_grid and not self.layer.logical

    def holding(self, meanings: Collection[str]) -> Iterator[tuple[int, Item, Verdict]]:
        """The items that have any of these meanings, each with its index and verdict."""
        for index, (item, verdict) in enumerate(zip(self.layer.items, self.items, strict=True)):
            if self.counts[index] and verdict.meaning in meanings:
                yield index, item, verdict

    def indices(self, meanings: Collection[str]) -> list[int]:
        return [index for index, _, _ in self.holding(meanings)]

    def count(self, indices: Sequence[int]) -> int:
        return sum(self.counts[index] for index in indices)

    def sorts(self) -> dict[str, list[int]]:
        """The indices of the items of each sort."""
        found: dict[str, list[int]] = {}
        for index, item in enumerate(self.layer.items):
            if self.counts[index]:
                found.setdefault(sort_of(self.layer, item), []).append(index)
        return found

    def cells_of(self, indices: Sequence[int], area: Area = np.s_[:, :]) -> NDArray[np.bool_]:
        """The mask of the grid's cells that hold any of these items."""
        wanted = np.zeros(len(self.items), bool)
        wanted[list(indices)] = True
        mask, *beneath = (wanted.take(grid[area]) for grid in self.layer.grids)
        for more in beneath:
            mask |= more
        return mask

    def account(self, meanings: Collection[str]) -> Iterator[str]:
        """A line for each different verdict in the layer that has one of these meanings."""
        counts, labels = Counter[Verdict](), dict[Verdict, dict[str, None]]()
        for index, item, verdict in self.holding(meanings):
            counts[verdict] += self.counts[index]
            labels.setdefault(verdict, {})[item.names[0] if item.names else item.label] = None
        for verdict, count in counts.most_common():
            names = ", ".join(labels[verdict])
            most_tiles = self.is_painted and 2 * count > sum(self.counts)
            width = max(NAMES_WIDTH, len(next(iter(labels[verdict]))) + 5)
            which = f" ({textwrap.shorten(names, width, placeholder=' ...')})"
            what = self.so_many(count) + ("" if most_tiles or names == UNNAMED else which)
            yield f"layer '{self.layer.name}': {what} {verdict}"

    def paths_left_out(self) -> Iterator[str]:
        """A line for the objects that have a path and are not lifts, such as enemies on patrol."""
        pairs = zip(self.layer.items, self.items, strict=True)
        still = [item for item, verdict in pairs if item.path and verdict.meaning != "lift"]
        if still:
            yield f"layer '{self.layer.name}': the path of {self.so_many(len(still))} is left out"

    def so_many(self, count: int) -> str:
        return counted(count, "cell" if self.is_grid else "object")
