import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given

from drawn_masks import AWKWARD, drawn, masks, noise
from snagless import merge, trace
from snagless.geometry.sizes import SIZES
from snagless.geometry.strategies import STRATEGIES

BOX_STRATEGIES = [name for name, strategy in STRATEGIES.items() if not strategy.traces]


def times_covered(shape, rectangles):
    counts = np.zeros(shape, int)
    for x, y, width, height in rectangles:
        assert 0 <= x < x + width <= shape[1] and 0 <= y < y + height <= shape[0]
        counts[y : y + height, x : x + width] += 1
    return counts


def sizes_by_nested_loops(mask):
    free, claimed = mask.copy(), []
    for width, height in SIZES:
        for x in range(mask.shape[1] - width + 1):
            for y in range(mask.shape[0] - height + 1):
                spot = free[y : y + height, x : x + width]
                if spot[0, 0] and spot.all():
                    spot[:] = False
                    claimed.append([x, y, width, height])
    return claimed


@pytest.mark.parametrize("strategy", BOX_STRATEGIES)
@given(mask=masks)
def test_every_solid_cell_is_covered_once_and_nothing_else(strategy, mask):
    before = mask.copy()
    assert np.array_equal(times_covered(mask.shape, merge(mask, strategy)), before)
    assert np.array_equal(mask, before)


@pytest.mark.parametrize("strategy", BOX_STRATEGIES)
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_shapes_are_covered_exactly(strategy, name):
    mask = AWKWARD[name]
    assert np.array_equal(times_covered(mask.shape, merge(mask, strategy)), mask)


def test_sweep_joins_only_strips_of_equal_extent_that_touch():
    mask = drawn("""
        ##.
        ##.
        ###
        ...
        ###
    """)
    assert sorted(merge(mask).tolist()) == [[0, 0, 2, 2], [0, 2, 3, 1], [0, 4, 3, 1]]


@given(masks)
def test_rows_and_sweep_leave_no_joint_in_a_floor(mask):
    padded = np.pad(mask, ((0, 0), (1, 1)))
    for x, y, width, height in [*merge(mask, "rows"), *merge(mask, "sweep")]:
        assert not padded[y : y + height, [x, x + width + 1]].any()


@given(masks)
def test_sizes_follows_its_rule(mask):
    assert merge(mask, "sizes").tolist() == sizes_by_nested_loops(mask)


@pytest.mark.parametrize("fill", [0.99, 0.9998])
def test_sizes_follows_its_rule_where_the_largest_boxes_fit(fill):
    mask = noise((135, 170), fill, seed=1)
    assert merge(mask, "sizes").tolist() == sizes_by_nested_loops(mask)


@pytest.mark.parametrize("mask", [[], [[]], [[0]], np.zeros((0, 3)), np.zeros((3, 0))])
def test_nothing_solid_gives_nothing(mask):
    assert trace(mask) == []
    for strategy in BOX_STRATEGIES:
        assert merge(mask, strategy).shape == (0, 4)
        assert merge(mask, strategy).dtype.kind == "i"


@pytest.mark.parametrize(
    "mask", [[[0, 256, -1]], ((0.0, 0.5, 2.0),), np.array([[0], [7], [9]], np.uint8).T]
)
def test_any_number_but_zero_is_solid(mask):
    assert merge(mask).tolist() == [[1, 0, 2, 1]]


@pytest.mark.parametrize("function", [merge, trace])
@pytest.mark.parametrize(
    ("mask", "cause"),
    [([1, 0], "2-D"), ([[[1]]], "2-D"), (None, "2-D"), ([[1], []], "length"), ([["#"]], "numbers")],
)
def test_what_is_not_a_mask_is_refused(function, mask, cause):
    with pytest.raises(ValueError, match=cause):
        function(mask)


@pytest.mark.parametrize(("strategy", "advice"), [("outline", "trace"), ("greedy", "sweep")])
def test_a_strategy_without_rectangles_is_refused_with_advice(strategy, advice):
    with pytest.raises(ValueError, match=advice):
        merge([[1]], strategy)


def test_the_library_does_not_import_pygame():
    code = "import sys; from snagless import *; sys.exit('pygame' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
