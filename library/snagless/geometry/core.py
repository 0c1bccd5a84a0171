"""The boxes that fill an outline, so that it is solid inside.

They have seams, so they keep well under the surface, where no mover that runs along it touches
them. The solids are painted on a grid finer than the map's, whatever lies near the surface is
rubbed out, and the rest is merged. Seams down here do no harm, so this can be done in chunks.
"""

from itertools import product
from math import ceil, floor
from typing import Any

import numpy as np

from snagless.geometry.pieces import TINY, Owner, Piece, as_tuples, convex, corners_of, grown
from snagless.geometry.rectangles import labelled_boxes
from snagless.geometry.surface import IslandSurface

CHUNK = 16  # tiles
FINE = 4  # cells of the fine grid to a tile
_CENTRES = (np.arange(CHUNK * FINE) + 0.5) / FINE


class Core:
    """The boxes inside one island."""

    def __init__(self, shape: tuple[int, ...], depth: float) -> None:
        """The map has this `shape`, and the boxes keep `depth` tiles under its surface."""
        self._shape, self._depth = shape, depth
        self._chunks: dict[tuple[int, int], set[tuple[int, Piece]]] = {}

    def update(self, surface: IslandSurface, edited: list[Piece]) -> set[tuple[int, Piece]]:
        """Refill the chunks that these boxes overlap, and return the pieces that came or went."""
        height, width = self._shape

        def spanned(low: int, high: int, size: int) -> range:
            return range(max(low // CHUNK, -1) * CHUNK, min(high, size + CHUNK), CHUNK)

        corners = set[tuple[int, int]]()
        for left, top, right, bottom in edited:
            corners.update(product(spanned(left, right, width), spanned(top, bottom, height)))
        changes = set[tuple[int, Piece]]()
        for corner in corners:
            old, new = self._chunks.pop(corner, set()), self._fill(surface, *corner)
            changes |= old ^ new
            if new:
                self._chunks[corner] = new
        return changes

    def _fill(self, surface: IslandSurface, x: int, y: int) -> set[tuple[int, Piece]]:
        """Return the boxes of the chunk whose top left corner is here, each with its substance."""
        chunk = x, y, x + CHUNK, y + CHUNK
        if not (solids := surface.solids_in(chunk)):
            return set()

        def cells(x0: float, y0: float, x1: float, y1: float, margin: float) -> tuple[slice, slice]:
            """Return the fine cells that overlap a box, once it is grown by a margin."""
            left, right = floor((x0 - margin - x) * FINE), ceil((x1 + margin - x) * FINE)
            top, bottom = floor((y0 - margin - y) * FINE), ceil((y1 + margin - y) * FINE)
            return slice(max(top, 0), max(bottom, 0)), slice(max(left, 0), max(right, 0))

        def depths(at: tuple[slice, slice], nx: float, ny: float, offset: float) -> Any:
            """Return how far behind a plane the centre of each of these fine cells is."""
            return nx * (x + _CENTRES[at[1]]) + ny * (y + _CENTRES[at[0], None]) - offset

        painted = np.zeros((CHUNK * FINE, CHUNK * FINE), np.int32)
        labels: dict[tuple[int, Owner], int] = {}
        for solid in sorted(solids, key=lambda each: each.rank):
            at = cells(*solid.box, margin=-0.499 / FINE)  # those whose centres are in its box
            label = labels.setdefault((solid.substance, solid.owner), len(labels) + 1)
            if solid.is_box:
                painted[at] = label
            else:
                inside = np.all([depths(at, *plane) > -TINY for plane in solid.planes], axis=0)
                painted[at][inside] = label
        for (ax, ay), (bx, by), (dx, dy), _ in surface.faces_in(grown(chunk, self._depth)):
            at = cells(min(ax, bx), min(ay, by), max(ax, bx), max(ay, by), self._depth - TINY)
            if dx and dy:
                reach = self._depth + (abs(dx) + abs(dy)) / FINE / 2
                painted[at][abs(depths(at, -dy, dx, dx * ay - dy * ax)) < reach] = 0
            else:
                painted[at] = 0
        fine_boxes, numbers = labelled_boxes(painted)
        meanings, found = list(labels), set[tuple[int, Piece]]()
        boxes = fine_boxes / FINE + (x, y, x, y)
        for box, label in zip(as_tuples(boxes), numbers.tolist(), strict=True):
            substance, owner = meanings[label - 1]
            found.add((substance, convex(corners_of(box), owner) if owner else box))
        return found
