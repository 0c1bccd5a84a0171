import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from drawn_masks import masks, ring_edges, signed_area, winding
from snagless import trace
from snagless.geometry.convex import convex_pieces, cross


def assert_convex_cover(polygon):
    pieces = convex_pieces(polygon)
    for piece in pieces:
        steps = np.roll(piece, -1, axis=0) - piece
        assert len(piece) >= 3 and (cross(steps, np.roll(steps, -1, axis=0)) > 0).all()
    x, y = np.random.default_rng(0).uniform(polygon.min(), polygon.max(), (2, 500))
    covered = winding([edge for piece in pieces for edge in ring_edges(piece)], x, y)
    assert np.array_equal(covered, abs(winding(ring_edges(polygon), x, y)))
    assert sum(map(signed_area, pieces)) == pytest.approx(abs(signed_area(polygon)))


@given(st.lists(st.floats(0.5, 9), min_size=3, max_size=30), st.sampled_from([1, -1]))
def test_stars_drawn_either_way_round_are_covered(reaches, way):
    angles = way * np.linspace(0, 2 * np.pi, len(reaches), endpoint=False)
    assert_convex_cover(np.column_stack([reaches * np.cos(angles), reaches * np.sin(angles)]))


@given(masks)
def test_outlines_that_wind_about_are_covered(mask):
    for loop in sorted(trace(mask[:12, :12]), key=len)[-2:]:
        touches_itself = len(np.unique(loop, axis=0)) < len(loop)
        if convex_pieces(loop) or not touches_itself:
            assert_convex_cover(loop)


def test_an_l_shape_takes_two_pieces():
    assert len(convex_pieces([(0, 0), (1, 0), (1, 2), (3, 2), (3, 3), (0, 3)])) == 2


def test_repeated_points_and_points_along_an_edge_are_dropped():
    [piece] = convex_pieces([(0, 0), (1, 0), (2, 0), (2, 0), (2, 2), (0, 2), (0, 0)])
    assert sorted(piece.tolist()) == [[0, 0], [0, 2], [2, 0], [2, 2]]


@pytest.mark.parametrize(
    "points",
    [
        [],
        [(1, 1)] * 3,
        [(0, 0), (1, 1), (3, 3)],
        [(0, 0), (2, 2), (2, 0), (0, 2)],
        [(0, -9), (5, 7), (-8, -3), (8, -3), (-5, 7)],
    ],
    ids=["nothing", "point", "line", "bow tie", "pentagram"],
)
def test_a_polygon_with_no_clear_inside_has_no_pieces(points):
    assert convex_pieces(points) == []


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=3, max_size=8))
def test_a_scribble_is_covered_exactly_or_not_at_all(points):
    if convex_pieces(points):
        assert_convex_cover(np.array(points))


def test_a_ring_that_goes_round_twice_through_one_corner_has_no_pieces():
    assert convex_pieces([(0, 0), (2, 1), (0, 2), (0, 0), (1, 1), (0, 2)]) == []
