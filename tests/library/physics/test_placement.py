import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena import Arena, cells, edges, rectangle, tiles
from snagless.physics.placement import nearest_free

BLOCK = [(x, y) for x in range(6) for y in range(6)]


def free_spot(outlines, position, is_round=False, **options):
    arena = Arena(outlines)
    runner = arena.runner(position, guarded=False, is_round=is_round)
    spot = nearest_free(arena.space, runner.shape, **options)
    assert runner.position == position
    return spot


def test_a_free_shape_stays_and_a_sunk_one_is_lifted():
    assert free_spot(tiles(BLOCK), (40, -20)) == (40, -20)
    assert free_spot(tiles(BLOCK), (40, -7)) == (40, -7)
    assert free_spot(tiles(BLOCK), (40, 20)) == pytest.approx((40, -7))


def test_it_finds_a_pocket_that_lies_in_no_straight_direction():
    rock = cells("""
        #######
        #######
        ####.##
        #######
        #######
        #######
        #######""")
    assert free_spot(tiles(rock), (50, 60)) == pytest.approx((69, 41), abs=1e-4)


def test_a_circle_is_lifted_off_a_slope_and_a_corner():
    ramp = [[(0, 0), (100, -100), (100, 0)]]
    assert free_spot(ramp, (50, -50), True) == pytest.approx((50 - 7 / 2**0.5, -50 - 7 / 2**0.5))
    assert free_spot(tiles(BLOCK), (-1, -1), True).length == pytest.approx(7, abs=0.05)


def test_the_inside_of_an_outline_is_free_unless_the_caller_says_not():
    def outside(point):
        return not (0 < point.x < 96 and 0 < point.y < 96)

    assert free_spot(edges(BLOCK), (40, 20)) == (40, 20)
    assert free_spot(edges(BLOCK), (40, 20), allowed=outside) == pytest.approx((40, -7))


def test_there_is_no_answer_beyond_reach():
    assert free_spot(tiles(BLOCK), (48, 48), reach=50) is None
    assert free_spot([rectangle(-999, -999, 999, 999)], (0, 0)) is None


def test_what_solid_turns_down_is_free():
    assert free_spot(tiles(BLOCK), (48, 48), solid=lambda shape: False) == (48, 48)


@given(st.sets(st.sampled_from(BLOCK), max_size=6), st.integers(0, 96), st.integers(0, 96))
def test_no_whole_pixel_is_both_free_and_nearer(holes, x, y):
    solid = set(BLOCK) - holes

    def is_free(x, y):
        corners = [(x + dx, y + dy) for dx in (-4.99, 4.99) for dy in (-6.99, 6.99)]
        return not any((cx // 16, cy // 16) in solid for cx, cy in corners)

    spot = free_spot(tiles(sorted(solid)), (x, y))
    assert is_free(*spot)
    reach = int(math.dist(spot, (x, y)) + 1)
    around = [(x + dx, y + dy) for dx in range(-reach, reach) for dy in range(-reach, reach)]
    nearer = [each for each in around if math.dist(each, (x, y)) < math.dist(spot, (x, y)) - 0.01]
    assert not any(is_free(*each) for each in nearer)
