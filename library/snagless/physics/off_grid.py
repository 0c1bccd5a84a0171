"""Terrain that need not fit a map's grid. It is measured in tiles from the top left, y down."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from snagless.geometry.blocks import snapped
from snagless.geometry.convex import convex_parts
from snagless.geometry.masks import Floats
from snagless.geometry.pieces import Corners, Owner, Piece, Point, as_tuples, convex
from snagless.physics.material import Materials, MaterialTable, as_corners, pair


@dataclass(frozen=True)
class Block:
    """A tile of any size, anywhere. It merges with the tiles and blocks of its material."""

    material: Materials
    x: float
    y: float
    width: float
    height: float

    def __post_init__(self) -> None:
        pair((self.x, self.y), "a block's x and y")
        if min(pair((self.width, self.height), "a block's width and height")) < 0:
            raise ValueError(f"a block's size cannot be negative: {self.width} by {self.height}")


@dataclass(frozen=True)
class Polygon:
    """Free-form terrain on a body of its own. It is a line if it is open or crosses itself."""

    material: Materials
    points: Sequence[Point]
    closed: bool = True

    def __post_init__(self) -> None:
        vars(self)["points"] = as_corners(self.points, "points")


def blocks_and_pieces(
    terrain: Iterable[Block | Polygon], table: MaterialTable
) -> tuple[dict[int, Floats], set[tuple[int, Piece]]]:
    """Return the blocks that merge with each layer, and the pieces that merge with nothing."""
    boxes = defaultdict(list)
    lone, seen = set[tuple[int, Piece]](), Counter[Piece]()

    def owner(number: int, numbers: Iterable[float]) -> Owner:
        """Return a key for a body. It ends in a count, so that duplicates get a body each."""
        seen[number, key := tuple(numbers)] += 1
        return *key, seen[number, key]

    for each in terrain:
        if not isinstance(each, Block | Polygon):
            raise TypeError(f"off_grid holds Blocks and Polygons, not {each!r}")
        for number in table.numbers_of(each.material, "material"):
            if isinstance(each, Block):
                boxes[number].append((each.x, each.y, each.x + each.width, each.y + each.height))
            elif each.points:
                body = owner(number, chain(*each.points))
                lone.update((number, convex(part, body)) for part in _parts(each))
    merging = {}
    for number, given in boxes.items():
        layer, blocks = table.layers[number], snapped(np.array(given, float))
        if layer.makes_boxes:
            merging[number] = blocks
        else:
            for box in as_tuples(blocks):
                lone.update((number, piece) for piece in layer.fitted([box], owner(number, box)))
    return merging, lone


def _parts(polygon: Polygon) -> Iterator[Corners]:
    """Yield a polygon's convex parts or, if it has no clear inside, its sides."""
    points = tuple(polygon.points)
    (x0, y0), closed = points[0], polygon.closed
    # Measured from its first corner, so that copies of one polygon share a cached answer.
    parts = convex_parts(tuple((x - x0, y - y0) for x, y in points)) if closed else ()
    yield from (tuple((round(x + x0, 9), round(y + y0, 9)) for x, y in part) for part in parts)
    if not parts:
        lines = pairwise((*points, points[0]) if closed else points)
        yield from {frozenset(line): line for line in lines if line[0] != line[1]}.values()
