"""The ways to merge tiles, by name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from numpy.typing import ArrayLike

from snagless.geometry.masks import Integers, Mask, as_mask
from snagless.geometry.rectangles import rows, sweep, tiles
from snagless.geometry.sizes import STRIP_SIZES, by_sizes

Cover = Callable[[Mask], Integers]  # a mask -> boxes of left, top, right, bottom


@dataclass(frozen=True)
class Strategy:
    """One way to merge tiles."""

    name: str
    summary: str
    areas: Cover  # for tiles that may merge in both directions
    strips: Cover = rows  # for tiles that may merge only along a row
    merges: bool = True  # False: a body for every tile
    traces: bool = False  # True: the boxes only serve to find the outline


STRATEGIES = {
    strategy.name: strategy
    for strategy in (
        Strategy("off", "a body for every tile", tiles, tiles, merges=False),
        Strategy("rows", "horizontal strips: cures floors, not walls", rows),
        Strategy("sweep", "strips, joined downwards where equally wide", sweep),
        Strategy(
            "sizes",
            "boxes from a list of sizes, largest first",
            by_sizes,
            partial(by_sizes, sizes=STRIP_SIZES),
        ),
        Strategy("outline", "a chain of segments round each island", sweep, traces=True),
    )
}


def strategy_named(name: str) -> Strategy:
    if name not in STRATEGIES:
        raise ValueError(f"unknown strategy {name!r}: choose from {', '.join(STRATEGIES)}")
    return STRATEGIES[name]


def merge(mask: ArrayLike, strategy: str = "sweep") -> Integers:
    """Return rectangles that cover a mask's non-zero cells: an (n, 4) array of x, y, w, h.

    The strategy is "sweep", "rows", "sizes" or "off". For the outline, call `trace`.

    >>> mask = [[1, 1, 0], [1, 1, 0], [1, 1, 1]]
    >>> merge(mask).tolist()
    [[0, 0, 2, 2], [0, 2, 3, 1]]
    >>> merge(mask, "rows").tolist()
    [[0, 0, 2, 1], [0, 1, 2, 1], [0, 2, 3, 1]]
    """
    if strategy_named(strategy).traces:
        raise ValueError(f"{strategy!r} gives loops, not rectangles: call trace(mask)")
    boxes = STRATEGIES[strategy].areas(as_mask(mask))
    boxes[:, 2:] -= boxes[:, :2]
    return boxes
