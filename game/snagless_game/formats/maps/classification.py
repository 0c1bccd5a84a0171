"""What each layer and item of a Sketch is taken for, and how that is told to the user."""

import textwrap
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from snagless_game.formats.maps.names import GROUND, IGNORE
from snagless_game.formats.maps.raw_map import UNNAMED, Item, Layer
from snagless_game.tiles import KIND

SOLID_KINDS = [name for name, kind in KIND.items() if kind.solid]
FULL = 0.95  # a layer of looks that covers this share of its cells is a floor seen from above
NAMES_WIDTH = 60  # characters of names in one line of the account
_SPOKEN = {GROUND: "solid", "platform": "one-way", "lava": "hazard", "rock": "breakable"}


class Verdict(NamedTuple):
    meaning: str  # the name of a kind or thing, or IGNORE; until settled, a solid clue or UNKNOWN
    reason: str
    told: bool = False  # by the user, and so not a guess


@dataclass(eq=False)
class Reading:
    """A layer, with a verdict on it and one on each of its items."""

    layer: Layer
    verdict: Verdict
    items: list[Verdict]
    counts: list[int]  # of each item

    def named(self, *meanings: str) -> bool:
        return self.verdict.meaning in meanings

    def has(self, *meanings: str) -> bool:
        return any(self.holding(meanings))

    def holding(self, meanings: Collection[str]) -> Iterator[tuple[int, Item, Verdict]]:
        """The items that have any of these meanings, each with its index and verdict."""
        for index, (item, verdict) in enumerate(zip(self.layer.items, self.items, strict=True)):
            if self.counts[index] and verdict.meaning in meanings:
                yield index, item, verdict

    def count(self, meanings: Collection[str]) -> int:
        return sum(self.counts[index] for index, _, _ in self.holding(meanings))

    def cells_of(self, indices: list[int]) -> NDArray[np.bool_]:
        """The mask of the grid's cells that hold any of these items."""
        assert self.layer.grid is not None
        return np.isin(range(len(self.items)), indices).take(self.layer.grid)

    @property
    def is_grid(self) -> bool:
        return self.layer.grid is not None

    @property
    def is_full(self) -> bool:
        grid = self.layer.grid
        return grid is not None and not self.layer.logical and sum(self.counts) >= FULL * grid.size

    def account(self, meanings: Collection[str]) -> Iterator[str]:
        """A line for each different verdict in the layer that has one of these meanings."""
        counts, labels = Counter[Verdict](), dict[Verdict, dict[str, None]]()
        for index, item, verdict in self.holding(meanings):
            counts[verdict] += self.counts[index]
            labels.setdefault(verdict, {})[item.names[0] if item.names else item.label] = None
        for verdict, count in counts.most_common():
            names = ", ".join(labels[verdict])
            most_tiles = self.is_grid and not self.layer.logical and 2 * count > sum(self.counts)
            width = max(NAMES_WIDTH, len(next(iter(labels[verdict]))) + 5)
            which = f" ({textwrap.shorten(names, width, placeholder=' ...')})"
            what = self._so_many(count) + ("" if most_tiles or names == UNNAMED else which)
            taken = f"taken as {_SPOKEN.get(verdict.meaning, verdict.meaning)}"
            taken = "ignored" if verdict.meaning == IGNORE else taken
            yield f"layer '{self.layer.name}': {what} {taken}, {verdict.reason}"

    def summary(self) -> str:
        """With a full layer's commonest tile, which in a side view is the sky."""
        commonest = self.layer.items[int(np.argmax(self.counts))].label
        full = f", fills the map, most often with {commonest}" if self.is_full else ""
        return f"'{self.layer.name}' ({self._so_many(sum(self.counts))}{full})"

    def _so_many(self, count: int) -> str:
        return f"{count:,} {'cell' if self.is_grid else 'object'}{'' if count == 1 else 's'}"
