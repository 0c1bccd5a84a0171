import numpy as np
import pytest
from hypothesis import given

from drawn_levels import blocks_of, grids, level
from snagless_game.colliders.plan import colliders
from snagless_game.colliders.seams import exposed_seams
from snagless_game.level import Block, Level, Polygon
from snagless_game.tiles import KIND

UP, DOWN, LEFT, RIGHT = (0, -1), (0, 1), (-1, 0), (1, 0)
GROUND = KIND["ground"]


def seams(drawing, strategy):
    found = exposed_seams(colliders(drawing, strategy)).round(3).tolist()
    return sorted(((x, y), (nx, ny)) for x, y, nx, ny in found)


def seams_by_looking(found, shape):
    """Give each cell its shape's number, and look at the four cells round every grid point."""
    owner = np.zeros(np.add(shape, 2), int)
    for number, piece in enumerate((p for c in found for p in c.shapes), start=1):
        (left, top), _, (right, bottom), _ = np.array(piece.points, int) + 1
        owner[top:bottom, left:right] = number
    expected = []
    for y, x in np.ndindex(*np.add(shape, 1)):
        four = owner[y : y + 2, x : x + 2]
        for normal, (air, face) in (
            (UP, four),
            (DOWN, four[::-1]),
            (LEFT, four.T),
            (RIGHT, four.T[::-1]),
        ):
            if not air.any() and face.all() and face[0] != face[1]:
                expected.append(((x, y), normal))
    return sorted(expected)


@pytest.mark.parametrize("strategy", ["off", "rows", "sweep", "sizes"])
@given(grids("empty", "empty", "ground", "ground", "ice", "rock"))
def test_seams_are_where_two_shapes_share_a_face_that_is_in_the_open(strategy, cells):
    drawing = Level("", "", cells, (0, 0))
    assert seams(drawing, strategy) == seams_by_looking(colliders(drawing, strategy), cells.shape)


@given(grids("empty", "ground"), blocks_of("ground"))
def test_an_outline_of_one_material_has_none(cells, blocks):
    assert seams(Level("", "", cells, (0, 0), blocks=blocks), "outline") == []


def test_an_outline_has_none_where_it_meets_another_material():
    assert seams(level("../I /#RS"), "outline") == []


def test_a_crest_is_a_seam_unless_the_ramp_has_the_ground_to_join_it():
    assert seams(level("./## /###"), "sweep") == []
    assert seams(level("./## /#.."), "sweep") == [((2, 0), (-0.707, -0.707))]
    assert seams(level("#Z.. Z..."), "sweep") == []


def test_the_foot_of_a_ramp_is_a_seam():
    assert seams(level("./#\\. #####"), "sweep") == [
        ((1, 1), (-0.707, -0.707)),
        ((4, 1), (0.707, -0.707)),
    ]


def test_rows_leaves_walls_and_sweep_leaves_unequal_strips():
    drawing = level("#. #. ##")
    assert seams(drawing, "rows") == [((0, 1), LEFT), ((0, 2), LEFT), ((1, 1), RIGHT)]
    assert seams(drawing, "sweep") == [((0, 2), LEFT)]


def test_a_ramp_removes_the_seams_of_its_slopes():
    drawing = level("../ ./# /##")
    slanting = [point for point, normal in seams(drawing, "off") if normal == (-0.707, -0.707)]
    assert slanting == [(1, 2), (2, 1)]
    assert seams(drawing, "sweep") == []


def test_a_block_sunk_flush_into_a_floor_has_a_seam_at_each_end():
    block = Block(GROUND, 0.5, 0, 1, 0.5, merge=False)
    assert seams(level("###", block), "sweep") == [((0.5, 0), UP), ((1.5, 0), UP)]


def test_joints_buried_inside_another_shape_are_not_seams():
    cover = Block(GROUND, -1, -1, 4, 3, merge=False)
    assert seams(level("RR", cover), "sweep") == []


def test_the_base_of_spikes_has_seams_but_sensors_and_platforms_have_none():
    assert seams(level(".^^. ####"), "sweep") == [((1, 1), UP), ((3, 1), UP)]
    assert seams(level("==~~HH"), "off") == []


def test_a_straight_line_in_two_parts_has_a_seam_on_each_side():
    line = Polygon(GROUND, ((0, 0), (1, 0), (2, 0), (3, 1)), closed=False)
    assert seams(level(".", polygons=(line,)), "sweep") == [((1, 0), UP), ((1, 0), DOWN)]
