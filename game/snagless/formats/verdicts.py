"""What each layer and item of a Sketch is taken for, and how that is told to the user."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from snagless.formats.names import GROUND, IGNORE
from snagless.formats.sketch import Item, Layer
from snagless.tiles import KIND

FULL = 0.95  # a layer of looks that covers this share of its cells is a floor seen from above
NAMES_WIDTH = 60  # characters of names in one line of the account
_SPOKEN: dict[str | None, str] = {
    IGNORE: "ignored",
    GROUND: "taken as solid",
    "platform": "taken as one-way",
    "lava": "taken as hazard",
    "rock": "taken as breakable",
}


class Verdict(NamedTuple):
    meaning: str | None  # the name of a kind or thing, IGNORE, or for now one of SOLID_CLUES
    reason: str
    told: bool = False  # by the user, and so not a guess


@dataclass(eq=False)
class Reading:
    """A layer, with a verdict on it and one on each of its items."""

    layer: Layer
    verdict: Verdict
    items: list[Verdict]
    counts: list[int]  # of each item

    def has(self, *clues: str) -> bool:
        return any(verdict.meaning in clues for verdict in self.items)

    def named(self, *clues: str | None) -> bool:
        return self.verdict.meaning in clues

    def present(self) -> Iterator[tuple[int, Item, Verdict]]:
        for index, item in enumerate(self.layer.items):
            if self.counts[index]:
                yield index, item, self.items[index]

    @property
    def solid_count(self) -> int:
        solid = (i for i, _, v in self.present() if v.meaning in KIND and KIND[v.meaning].solid)
        return sum(self.counts[index] for index in solid)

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

    def account(self, *, ignored: bool) -> Iterator[str]:
        """One line for each different verdict in the layer, of those that ignore or do not."""
        counts, labels = Counter[Verdict](), dict[Verdict, list[str]]()
        for index, item, verdict in self.present():
            counts[verdict] += self.counts[index]
            labels.setdefault(verdict, []).append(item.names[0] if item.names else item.label)
        for place, (verdict, count) in enumerate(counts.most_common()):
            if (verdict.meaning == IGNORE) != ignored:
                continue
            most_tiles = self.is_grid and not self.layer.logical and place == 0
            which = "" if most_tiles else f" ({_some(labels[verdict])})"
            taken = _SPOKEN.get(verdict.meaning, f"taken as {verdict.meaning}")
            what = f"layer '{self.layer.name}': {self._so_many(count)}{which}"
            yield f"{what} {taken}, {verdict.reason}"

    def summary(self) -> str:
        full = ", fills the map" if self.is_full else ""
        return f"'{self.layer.name}' ({self._so_many(sum(self.counts))}{full})"

    def _so_many(self, count: int) -> str:
        return f"{count:,} {'cell' if self.is_grid else 'object'}{'' if count == 1 else 's'}"


def _some(names: Iterable[str]) -> str:
    first, *others = dict.fromkeys(names)
    return textwrap.shorten(
        ", ".join([first, *others]), max(NAMES_WIDTH, len(first) + 5), placeholder=" ..."
    )
