"""Covering a mask with boxes: rows of left, top, right, bottom that never overlap."""

import numpy as np
from numpy.typing import NDArray

from snagless.geometry.masks import Integers, Mask


def tiles(mask: Mask) -> Integers:
    """Return a box for each solid cell, in reading order."""
    top, left = np.nonzero(mask)
    return unit_boxes(left, top)


def unit_boxes(left: Integers, top: Integers) -> Integers:
    return np.array([left, top, left + 1, top + 1]).T


def rows(mask: Mask) -> Integers:
    """Return a box for each horizontal run, in reading order.

    With an empty cell added at both ends of each row, the places where a cell differs from the
    one before it alternate: a run starts, that run ends, the next starts.
    """
    padded = np.zeros((mask.shape[0], mask.shape[1] + 2), bool)
    padded[:, 1:-1] = mask
    changes = (padded[:, 1:] != padded[:, :-1]).ravel().nonzero()[0]
    top, left = np.divmod(changes[::2], mask.shape[1] + 1)
    return np.array([left, top, left + changes[1::2] - changes[::2], top + 1]).T


def sweep(mask: Mask) -> Integers:
    """Return each row's runs, with runs of equal extent joined down the rows."""
    return join_stacked(rows(mask), np.ones(mask.shape[0] + 1, bool))


def join_stacked(boxes: Integers, may_join: Mask) -> Integers:
    """Join boxes of equal extent that stand on one another, on the lines where `may_join[y]`.

    Sorted by extent and then by height, the boxes of one stack are neighbours in the list. So a
    stack is a run in that list, and runs are found as in `rows`.
    """
    boxes = boxes.take(np.lexsort((boxes[:, 1], boxes[:, 2], boxes[:, 0])), axis=0)
    left, top, right, bottom = boxes.T
    starts = ~may_join[top]
    starts[1:] |= (left[1:] != left[:-1]) | (right[1:] != right[:-1]) | (top[1:] != bottom[:-1])
    starts[:1] = True
    stacks: Integers = boxes.compress(starts, axis=0)
    stacks[:, 3] = bottom[np.concatenate([starts[1:], starts[:1]])]
    return stacks


def labelled_boxes(labels: NDArray[np.int32]) -> tuple[Integers, Integers]:
    """Sweep a grid of labels, of which 0 is empty. Return the boxes, and the label of each."""
    stride = labels.shape[1] + 1
    padded = np.zeros((len(labels) + 1, stride), labels.dtype)
    padded[:-1, 1:] = labels
    flat = padded.ravel()
    changes = np.flatnonzero(flat[1:] != flat[:-1])
    top, left = np.divmod(changes[:-1], stride)
    label = flat[changes[:-1] + 1]
    left += label * stride  # each label is moved aside, so that only equal ones join
    runs = np.array([left, top, left + np.diff(changes), top + 1]).T[label > 0]
    boxes = join_stacked(runs, np.ones(len(padded), bool))
    moved = boxes[:, 0] // stride
    boxes[:, ::2] -= moved[:, None] * stride
    return boxes, moved
