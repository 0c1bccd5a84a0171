import numpy as np
import pytest
from hypothesis import given

from drawn_masks import AWKWARD, masks, ring_edges, signed_area, winding
from snagless import trace


def flood_labels(mask):
    """Each solid cell's island, as the highest cell number that side-by-side steps can reach."""
    labels = np.arange(1, mask.size + 1).reshape(mask.shape) * mask
    while True:
        p = np.pad(labels, 1)
        spread = np.max([labels, p[:-2, 1:-1], p[2:, 1:-1], p[1:-1, :-2], p[1:-1, 2:]], axis=0)
        if np.array_equal(spread * mask, labels):
            return labels
        labels = spread * mask


def island_beside(loop, labels):
    (x0, y), (x1, _) = loop[:2]
    return labels[y, x0] if x1 > x0 else labels[y - 1, x1]


@given(masks)
def test_loops_enclose_exactly_the_solid_cells(mask):
    y, x = np.indices(mask.shape) + 0.5
    edges = [edge for loop in trace(mask) for edge in ring_edges(loop)]
    assert np.array_equal(winding(edges, x, y), mask)


@given(masks)
def test_every_point_of_a_loop_is_a_corner(mask):
    for loop in trace(mask):
        moves = np.roll(loop, -1, axis=0) != loop
        assert (moves[::2] == (True, False)).all() and (moves[1::2] == (False, True)).all()


@given(masks)
def test_each_island_has_one_positive_loop_and_its_holes_take_the_rest_away(mask):
    labels, traced = flood_labels(mask), trace(mask)
    for label in np.unique(labels[mask]):
        areas = [signed_area(loop) for loop in traced if island_beside(loop, labels) == label]
        assert sum(area > 0 for area in areas) == 1
        assert sum(areas) == (labels == label).sum()


@pytest.mark.parametrize(
    ("name", "areas"),
    [
        ("centred rows", [12]),
        ("ring", [9, -1]),
        ("corner touch", [1, 1]),
        ("other corner touch", [1, 1]),
        ("ring closed at a corner", [7]),
        ("island in a lake", [25, -9, 1]),
        ("checkerboard", [1] * 8),
    ],
)
def test_signed_areas_of_awkward_shapes(name, areas):
    assert [signed_area(loop) for loop in trace(AWKWARD[name])] == areas


@pytest.mark.parametrize("length", [253, 254, 255, 256, 21843, 65535, 65536, 70000])
def test_sizes_at_which_narrow_integers_would_wrap(length):
    assert trace(np.ones((1, length)))[0].tolist() == [[0, 0], [length, 0], [length, 1], [0, 1]]
    assert trace(np.ones((length, 1)))[0].tolist() == [[0, 0], [1, 0], [1, length], [0, length]]
