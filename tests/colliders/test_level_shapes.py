import numpy as np
import pymunk
import pytest
from hypothesis import given

from drawn_levels import blocks_of, grids, level
from drawn_masks import winding
from snagless.geometry.strategies import STRATEGIES
from snagless_game.colliders.plan import colliders
from snagless_game.level import Block, Level
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import KIND, TILE

EVERYTHING = pymunk.ShapeFilter()


def space_of(drawing, strategy):
    terrain = Terrain(drawing)
    terrain.build(strategy)
    return terrain.space


def test_sensors_are_built_as_sensors():
    space = space_of(level("^"), "sweep")
    assert {(shape.sensor, shape.bb.bottom) for shape in space.shapes} == {(True, 8), (False, 16)}


@given(grids("empty", "ground"), blocks_of("ground"))
def test_an_outlines_capsules_reach_its_surface_and_never_stand_proud(cells, blocks):
    drawing = Level("", "", cells, (0, 0), blocks=blocks)
    faces = [
        piece.points
        for each in colliders(drawing, "outline")
        for piece in each.shapes
        if piece.capsule
    ]
    edges, space = np.multiply(faces, TILE), space_of(drawing, "outline")
    for start, end in np.reshape(edges, (-1, 2, 2)):  # the ends may be rounded off
        spots = np.linspace(start, end, 9).tolist()
        assert any(space.point_query_nearest(spot, 0.05, EVERYTHING) for spot in spots)
    angles = np.arange(16) * np.pi / 8
    circle = 0.99 * np.column_stack([np.cos(angles), np.sin(angles)])
    rims = [
        end + shape.radius * circle
        for shape in space.shapes
        if shape.radius
        for end in np.array([shape.a, shape.b])
    ]
    assert winding(edges, *np.reshape(rims, (-1, 2)).T).all()


def pushed_box(space, start):
    """Where a frictionless box ends up under a gravity that leans to the right."""
    body = pymunk.Body(1, float("inf"))
    body.position = start
    space.add(body, pymunk.Poly.create_box(body, (10, 14)))
    space.gravity = 100, 1000
    for _ in range(120):
        space.step(1 / 120)
    return body.position


@pytest.mark.parametrize("strategy", [name for name in STRATEGIES if name != "off"])
def test_a_lip_of_one_pixel_is_a_real_wall(strategy):
    lip = Block(KIND["ground"], 2, 1 - 1 / TILE, 3, 1 / TILE)
    space = space_of(level("..... #####", lip), strategy)
    assert pushed_box(space, (20, 9)) == pytest.approx((27, 9), abs=0.2)
