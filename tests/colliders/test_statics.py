import numpy as np
import pymunk
import pytest
from hypothesis import given

from drawn_masks import blocks_of, drawn, grids, level, masks, winding
from snagless import add_tiles
from snagless.geometry.strategies import STRATEGIES
from snagless_game.colliders.plan import colliders
from snagless_game.colliders.statics import build, scattered
from snagless_game.level import Block, Level
from snagless_game.tiles import KIND, TILE

EVERYTHING = pymunk.ShapeFilter()


def space_of(found, scale):
    space = pymunk.Space()
    for collider in found:
        body, shapes = build(collider, scale)
        space.add(body, *shapes)
    return space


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


def test_sensors_are_built_as_sensors():
    space = space_of(colliders(level("^"), "sweep"), TILE)
    assert {(shape.sensor, shape.bb.bottom) for shape in space.shapes} == {(True, 8), (False, 16)}


@given(grids("empty", "ground"), blocks_of("ground"))
def test_an_outlines_capsules_reach_its_surface_and_never_stand_proud(cells, blocks):
    found = colliders(Level("", "", cells, (0, 0), blocks=blocks), "outline")
    edges = [piece.points for collider in found for piece in collider.shapes]
    space = space_of(found, 1)
    for middle in np.reshape(edges, (-1, 2, 2)).mean(axis=1):
        assert space.point_query_nearest(tuple(middle), 1e-9, EVERYTHING)
    angles = np.arange(16) * np.pi / 8
    circle = 0.99 * np.column_stack([np.cos(angles), np.sin(angles)])
    rims = [
        end + shape.radius * circle
        for shape in space.shapes
        for end in np.array([shape.a, shape.b])
    ]
    assert winding(edges, *np.reshape(rims, (-1, 2)).T).all()


def pushed_box(space, start, seconds=1):
    """Where a frictionless box ends up under a gravity that leans to the right."""
    body = pymunk.Body(1, float("inf"))
    body.position = start
    space.add(body, pymunk.Poly.create_box(body, (10, 14)))
    space.gravity = 100, 1000
    for _ in range(120 * seconds):
        space.step(1 / 120)
    return body.position


@pytest.mark.parametrize("strategy", [name for name in STRATEGIES if name != "off"])
def test_a_lip_of_one_pixel_is_a_real_wall(strategy):
    lip = Block(KIND["ground"], 2, 1 - 1 / TILE, 3, 1 / TILE)
    space = space_of(colliders(level("..... #####", lip), strategy), TILE)
    assert pushed_box(space, (20, 9)) == pytest.approx((27, 9), abs=0.2)


def test_a_box_slides_the_length_of_a_merged_floor():
    space = pymunk.Space()
    add_tiles(space, drawn("................ ################"), TILE)
    assert pushed_box(space, (8, 9), seconds=2) == pytest.approx((208, 9), abs=1)


def test_scattering_is_the_same_every_time_and_loses_nothing():
    assert scattered(range(99)) == scattered(range(99)) != list(range(99))
    assert sorted(scattered(range(99))) == list(range(99))
