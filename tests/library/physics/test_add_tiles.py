import pymunk
import pytest
from hypothesis import given

from drawn_masks import masks
from snagless import add_tiles
from snagless.geometry.strategies import STRATEGIES

EVERYTHING = pymunk.ShapeFilter()


@pytest.mark.parametrize("strategy", STRATEGIES)
@given(masks)
def test_add_tiles_puts_the_ground_where_the_tiles_are(strategy, mask):
    space = pymunk.Space()
    shapes = add_tiles(space, mask, 0.5, strategy)
    assert set(shapes) == set(space.shapes)
    assert all(shape.body.body_type == pymunk.Body.STATIC for shape in shapes)
    for column in range(mask.shape[1]):
        x = (column + 0.5) * 0.5
        hit = space.segment_query_first((x, -1), (x, 99), 0, EVERYTHING)
        if mask[:, column].any():
            assert hit.point.y == pytest.approx(mask[:, column].argmax() * 0.5)
        else:
            assert hit is None


@pytest.mark.parametrize("tile_size", [0, -16, float("nan"), float("inf")])
def test_add_tiles_refuses_a_tile_size_that_is_no_size(tile_size):
    with pytest.raises(ValueError, match="tile_size"):
        add_tiles(pymunk.Space(), [[1]], tile_size)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_removing_what_add_tiles_returned_leaves_nothing(strategy):
    space = pymunk.Space()
    space.remove(*add_tiles(space, [[1, 1]], 16, strategy))
    assert (len(space.shapes), len(space.bodies)) == (0, 0)


def test_add_tiles_is_not_shifted_by_a_static_body_that_the_game_has_moved():
    space = pymunk.Space()
    space.static_body.position = 100, 100
    [floor] = add_tiles(space, [[1, 1]], 16)
    assert floor.bb == (0, 0, 32, 16)
