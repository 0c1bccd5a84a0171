"""The boxes that fill an outline, so that it is solid inside.

They have seams, so they keep well under the surface, where no mover that runs along it touches
them. The solids are painted on a grid finer than the map's, whatever lies near the surface is
rubbed out, and the rest is merged. Seams down here do no harm, so this can be done in chunks.
"""

from itertools import product
from math import ceil, floor
from typing import Any

import numpy as np

from snagless.geometry.pieces import TINY, Convex, Piece, box_around, corners_of, grown
from snagless.geometry.rectangles import labelled_boxes
from snagless.geometry.surface import Surface

CHUNK = 16  # tiles
FINE = 4  # cells of the fine grid to a tile
_CENTRES = (np.arange(CHUNK * FINE) + 0.5) / FINE


class Core:
    def __init__(self, shape: tuple[int, ...], depth: float) -> None:
        self._shape, self._depth = shape, depth
        self._chunks: dict[tuple[int, int], set[tuple[int, Piece]]] = {}

    def update(self, surface: Surface, edited: list[Piece]) -> set[tuple[int, Piece]]:
        """Fill again the chunks that these boxes overlap. Returns the pieces that came or went."""
        height, width = self._shape

        def spanned(low: int, high: int, size: int) -> range:
            return range(max(low // CHUNK, -1) * CHUNK, min(high, size + CHUNK), CHUNK)

        changes = set[tuple[int, Piece]]()
        for corner in {
            corner
            for left, top, right, bottom in edited
            for corner in product(spanned(left, right, width), spanned(top, bottom, height))
        }:
            old, new = self._chunks.pop(corner, set()), self._fill(surface, *corner)
            changes |= old ^ new
            if new:
                self._chunks[corner] = new
        return changes

    def _fill(self, surface: Surface, x: int, y: int) -> set[tuple[int, Piece]]:
        chunk = x, y, x + CHUNK, y + CHUNK
        if not (solids := surface.solids_in(chunk)):
            return set()

        def cells(box: Piece, share: float) -> tuple[slice, slice]:
            """The fine cells that a box reaches more than this share of the way into."""
            left, top, right, bottom = box
            return (
                slice(
                    max(floor((top - y) * FINE + share), 0),
                    max(ceil((bottom - y) * FINE - share), 0),
                ),
                slice(
                    max(floor((left - x) * FINE + share), 0),
                    max(ceil((right - x) * FINE - share), 0),
                ),
            )

        def depths(at: tuple[slice, slice], nx: float, ny: float, offset: float) -> Any:
            return nx * (x + _CENTRES[at[1]]) + ny * (y + _CENTRES[at[0], None]) - offset

        painted = np.zeros((CHUNK * FINE, CHUNK * FINE), np.int32)
        labels: dict[Piece, int] = {}
        for solid in sorted(solids, key=lambda each: each.rank):
            at, label = cells(solid.box, 0.499), labels.setdefault(solid.label, len(labels) + 1)
            if solid.is_box:
                painted[at] = label
            else:
                inside = np.all([depths(at, *plane) > -TINY for plane in solid.planes], axis=0)
                painted[at][inside] = label
        for start, end, (dx, dy), _ in surface.faces_in(grown(chunk, self._depth)):
            at = cells(grown(box_around([start, end]), self._depth), TINY)
            if dx and dy:
                reach = self._depth + (abs(dx) + abs(dy)) / FINE / 2
                painted[at][abs(depths(at, -dy, dx, dx * start[1] - dy * start[0])) < reach] = 0
            else:
                painted[at] = 0
        boxes, numbers = labelled_boxes(painted)
        owners, found = list(labels), set[tuple[int, Piece]]()
        for box, label in zip(
            (boxes / FINE + (x, y, x, y)).tolist(), numbers.tolist(), strict=True
        ):
            substance, owner = owners[label - 1]
            found.add((substance, Convex._make((*box, corners_of(box), owner))))
        return found
