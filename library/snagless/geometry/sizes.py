"""Covering a mask from a list of box sizes, largest first.

For each size in turn, scan column by column, top to bottom, and claim every spot whose cells are
all solid and unclaimed. A summed-area table of the unclaimed cells tests every spot at once. Only
the spots that pass are visited, to settle those that overlap each other: the earlier one wins.
"""

import numpy as np
from numpy.typing import NDArray

from snagless.geometry.masks import Integers, Mask

# fmt: off
SIZES = (  # width, height
    (128, 24), (32, 128), (64, 12), (12, 64), (32, 12), (12, 32), (12, 12), (8, 8), (7, 7), (6, 6),
    (5, 5), (5, 4), (4, 4), (5, 3), (20, 2), (15, 2), (10, 2), (6, 2), (5, 2), (4, 5), (4, 2),
    (4, 3), (3, 10), (3, 4), (3, 3), (2, 4), (1, 32), (32, 1), (30, 1), (20, 1), (1, 20), (7, 1),
    (6, 1), (5, 1), (4, 1), (2, 3), (1, 4), (3, 1), (1, 3), (2, 2), (2, 1), (1, 2), (1, 1),
)
# fmt: on
STRIP_SIZES = tuple(size for size in SIZES if size[1] == 1)


def by_sizes(mask: Mask, sizes: tuple[tuple[int, int], ...] = SIZES) -> Integers:
    """Return the boxes, in the order in which they were claimed."""
    free = mask.T.copy()  # [column, row], so that memory order is the order of the scan
    table = _summed_areas(free)
    boxes = [np.empty((0, 4), np.intp)]
    for width, height in sizes:
        bands = table[width:] - table[:-width]
        fits = bands[:, height:] - bands[:, :-height] == width * height
        if not fits.any():
            continue
        left, top = _first_come(fits, width, height)
        boxes.append(np.column_stack([left, top, left + width, top + height]))
        across, down = np.ogrid[:width, :height]
        free[left[:, None, None] + across, top[:, None, None] + down] = False
        table = _summed_areas(free)
    return np.concatenate(boxes)


def _summed_areas(mask: Mask) -> NDArray[np.int32]:
    """Return a table that counts the solid cells above and to the left of each grid point."""
    table = np.zeros((mask.shape[0] + 1, mask.shape[1] + 1), np.int32)
    table[1:, 1:] = mask
    np.cumsum(table, axis=1, out=table)
    return np.cumsum(table, axis=0, out=table)


def _first_come(fits: Mask, width: int, height: int) -> tuple[Integers, Integers]:
    """Return the columns and rows of the spots that no earlier spot of this size overlaps."""
    if width == height == 1:
        columns, rows = np.nonzero(fits)
        return columns, rows
    # Spare rows under each column, so that striking out spots never wraps into the next column.
    stride = fits.shape[1] + height
    spots = bytearray(np.pad(fits, ((0, width), (height, 0))).tobytes())
    overlapping = bytes(2 * height - 1)
    claimed = []
    spot = spots.find(True)
    while spot >= 0:
        claimed.append(spot - height)
        for start in range(spot + stride - height + 1, spot + width * stride - height, stride):
            spots[start : start + len(overlapping)] = overlapping
        spot = spots.find(True, spot + height)
    return np.divmod(claimed, stride)
