import gc
import math
import pickle
import weakref

import numpy as np
import pymunk
import pytest
from pytest import approx

from snagless import Material, TileMap
from snagless.geometry.strategies import STRATEGIES
from snagless.physics.engine import free_before_its_body
from versions import on_collision

EVERYTHING = pymunk.ShapeFilter()
every_strategy = pytest.mark.parametrize("strategy", STRATEGIES)


def digits(text):
    return [[int(glyph.replace(".", "0")) for glyph in row] for row in text.split()]


def mapped(text, materials=None, tile_size=16, **options):
    space = pymunk.Space()
    space.gravity = 0, -900 if options.get("y_up") else 900
    return space, TileMap(space, digits(text), tile_size, materials, **options)


def box_at(space, *position):
    body = pymunk.Body(1, math.inf)
    body.position = position
    space.add(body, box := pymunk.Poly.create_box(body, (10, 10)))
    free_before_its_body(box)
    return body


def run(space, seconds):
    for _ in range(round(seconds * 120)):
        space.step(1 / 120)


def bounds(tiles):
    return sorted(tuple(shape.bb) for shape in tiles.shapes)


def test_values_with_equal_materials_merge_and_others_do_not():
    _, tiles = mapped("12345", {2: Material(), 4: Material(friction=1), 5: Material(friction=1.0)})
    assert bounds(tiles) == [(0, 0, 48, 16), (48, 0, 80, 16)]


def test_shapes_have_their_materials_properties():
    material = Material(0.7, 0.3, 5, pymunk.ShapeFilter(2, 4, 8), [30, 0], sensor=True)
    _, tiles = mapped("1.", {1: material})
    tiles[0, 1] = 1
    [shape] = tiles.shapes
    assert (shape.friction, shape.elasticity, shape.collision_type) == (0.7, 0.3, 5)
    assert (shape.filter, shape.surface_velocity, shape.sensor) == ((2, 4, 8), (30, 0), True)


def test_tiles_that_do_not_merge_have_a_body_at_the_centre_of_each():
    space, _ = mapped("11", {1: Material(merge=False)})
    assert sorted(body.position for body in space.bodies) == [(8, 8), (24, 8)]


def test_a_sensor_is_never_hollow():
    space, _ = mapped("111 111 111", {1: Material(sensor=True)}, strategy="outline")
    assert space.bb_query(pymunk.BB(20, 20, 28, 28), EVERYTHING)


@every_strategy
@pytest.mark.parametrize("y_up", [False, True])
def test_the_map_stands_at_its_origin_with_row_0_on_top(strategy, y_up):
    options = {"origin": (-100, 50), "y_up": y_up, "strategy": strategy}
    space, tiles = mapped("1... 1.21", {2: Material(slope=1)}, (20, 10), **options)
    start, end = (99, 0) if y_up else (0, 99)
    heights = []
    for x in -90, -70, -55, -30:
        hit = space.segment_query_first((x, start), (x, end), 0, EVERYTHING)
        heights.append(hit and (hit.point.y - 50 if y_up else 70 - hit.point.y))
        assert not hit or tiles.cell_of(hit) == (int(x > -80), (x + 100) // 20)
    assert heights == [approx(20), None, approx(2.5), approx(10)]


@pytest.mark.parametrize(("y_up", "rows"), [(False, [0, 0, 1]), (True, [1, 1, 0])])
def test_a_cell_owns_its_edges_of_least_x_and_y(y_up, rows):
    _, tiles = mapped("11 11", y_up=y_up, origin=(-16, 0))
    assert [tiles.cell_at((y - 16, y)) for y in (0, 15.9, 16)] == list(
        zip(rows, [0, 0, 1], strict=True)
    )
    for outside in (-16.1, 5), (16, 5), (0, -0.1), (0, 32), (math.nan, 0), (0, math.inf):
        assert tiles.cell_at(outside) is None


def test_a_flight_of_slopes_is_one_ramp_until_its_ground_is_dug():
    space, tiles = mapped("..2 .21 211", {2: Material(slope=1)})
    assert [shape.area for shape in tiles.shapes] == [48 * 48 / 2]
    tiles[2, 2] = 0
    assert sum(shape.area for shape in tiles.shapes) == 48 * 48 / 2 - 16 * 16
    assert space.point_query_nearest((40, 40), 0, EVERYTHING) is None


def test_cells_are_copied_in_and_out():
    cells = np.ones((1, 2), np.uint8)
    tiles = TileMap(pymunk.Space(), cells, 16)
    cells[:] = 0
    tiles[0, 1] = 0x8000_0001  # a flipped tile of Tiled's
    assert tiles[0].tolist() == [1, 0x8000_0001]
    with pytest.raises(ValueError, match="read-only"):
        tiles[0][0] = 0


@pytest.mark.parametrize("cells", [[], [[]], [[0]]])
@every_strategy
def test_an_empty_map_adds_nothing(cells, strategy):
    space = pymunk.Space()
    assert TileMap(space, cells, 16, strategy=strategy).shapes == []
    assert len(space.bodies) == 0


@pytest.mark.parametrize("material", [Material(), Material(merge=False)])
@pytest.mark.parametrize("edit", [{(1, 1): 0}, {(1, 1): 0, (1, 3): 1}], ids=["dug", "moved"])
def test_digging_wakes_what_slept_on_the_tile(material, edit):
    space, tiles = mapped(".... 111.", {1: material})
    space.sleep_time_threshold = 0.2
    body = box_at(space, 24, 11)
    run(space, 1)
    assert body.is_sleeping
    tiles[tuple(zip(*edit, strict=True))] = list(edit.values())
    run(space, 1)
    assert body.position.y > 100


def test_a_new_tile_wakes_what_sleeps_in_its_way():
    space, tiles = mapped(".. 11", {2: Material(friction=1)})
    space.sleep_time_threshold = 0.2
    body = box_at(space, 13, 11)
    run(space, 1)
    tiles[0, 1] = 2
    run(space, 1)
    assert body.position.x == approx(11, abs=1)


@every_strategy
@pytest.mark.parametrize("phase", ["begin", "pre_solve", "post_solve"])
def test_a_callback_can_dig_the_tile_that_it_hit(strategy, phase):
    space, tiles = mapped("... 111 111", strategy=strategy)
    body, dug, unchanged = box_at(space, 24, 0), [], []

    def dig(arbiter, space, data):
        before = tiles.shapes
        if (cell := tiles.cell_of(arbiter))[1] == 1 and tiles[cell]:
            tiles[cell] = 0
            dug.append(cell)
        unchanged.append(tiles.shapes == before)

    on_collision(space, **{phase: dig})
    run(space, 1)
    assert dug == [(1, 1), (2, 1)] and all(unchanged)
    assert body.position.y > 100
    assert bounds(tiles) == bounds(mapped("... 1.1 1.1", strategy=strategy)[1])


def test_an_edit_may_set_off_a_separate_callback_that_edits_again():
    space, tiles = mapped("... 1.1")
    box_at(space, 8, 11)
    run(space, 0.2)
    on_collision(space, separate=lambda *_: tiles.__setitem__((1, 2), 0))
    space.add_post_step_callback(lambda *_: tiles.__setitem__((1, 0), 0), None)
    space.step(0.01)
    assert len(space.shapes) == 1 and tiles.shapes == []


def test_a_separate_callback_may_edit_when_a_post_step_callback_removes_the_mover():
    space, tiles = mapped(". 1")
    body = box_at(space, 8, 11)
    run(space, 0.2)
    on_collision(space, separate=lambda *_: tiles.__setitem__((1, 0), 0))
    space.add_post_step_callback(lambda *_: space.remove(body, *body.shapes), None)
    space.step(0.01)
    assert not space.shapes


def test_a_contact_with_another_shape_has_no_cell():
    space, tiles = mapped("... ... 1..")
    box_at(space, 30, 0), box_at(space, 35, 0)
    cells = []
    on_collision(space, begin=lambda arbiter, *_: cells.append(tiles.cell_of(arbiter)))
    run(space, 0.01)
    assert cells == [None]


def test_a_contact_that_has_ended_has_no_cell():
    space, tiles = mapped(". 1")
    body, cells = box_at(space, 8, 11), []
    on_collision(space, separate=lambda arbiter, *_: cells.append(tiles.cell_of(arbiter)))
    run(space, 0.1)
    body.velocity = 0, -200
    run(space, 0.1)
    assert cells == [None]


@every_strategy
def test_a_map_that_is_pickled_with_its_space_can_still_be_dug(strategy):
    space, tiles = pickle.loads(pickle.dumps(mapped("111", strategy=strategy)))
    tiles[0, 1] = 0
    assert sorted(shape.bb for shape in space.shapes) == bounds(mapped("1.1", strategy=strategy)[1])


@every_strategy
def test_removing_leaves_the_space_as_it_was_found(strategy):
    space = pymunk.Space()
    body = box_at(space, 0, 0)
    materials = {2: Material(merge=False), 3: Material(slope=1)}
    tiles = TileMap(space, digits("1123 2211"), 16, materials, strategy=strategy)
    tiles[0] = 2, 0, 1, 1
    tiles.remove()
    tiles.remove()
    assert (list(space.bodies), list(space.shapes), tiles.shapes) == ([body], list(body.shapes), [])
    with pytest.raises(RuntimeError, match="removed"):
        tiles[0, 0] = 1


def test_a_callback_can_remove_the_map():
    space, tiles = mapped(". 1")
    body = box_at(space, 8, 8)
    on_collision(space, begin=lambda *_: tiles.remove())
    run(space, 0.5)
    assert list(space.bodies) == [body]


@pytest.mark.parametrize("material", [Material(), Material(merge=False)])
def test_a_shape_that_was_dug_is_freed(material):
    space, tiles = mapped("1.1", {1: material})
    shape = weakref.ref(min(tiles.shapes, key=lambda shape: shape.bb))
    tiles[0, 0] = 0
    space.step(1)
    gc.collect()
    assert shape() is None


def test_the_game_may_have_removed_a_tile_itself():
    space, tiles = mapped("11.", {1: Material(merge=False)})
    first, second = tiles.shapes
    space.remove(first, first.body, second)
    tiles[0] = 0, 0, 1
    assert (bounds(tiles), len(space.shapes), len(space.bodies)) == ([(32, 0, 48, 16)], 1, 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"space": None}, "pymunk.Space"),
        ({"cells": [1, 0]}, "2-D"),
        ({"cells": [[1], []]}, "same length"),
        ({"cells": ["##"]}, "2-D"),
        ({"cells": [[0.5]]}, "whole numbers"),
        ({"tile_size": 0}, "tile_size"),
        ({"tile_size": (16, -1)}, "tile_size"),
        ({"tile_size": "16"}, "tile_size"),
        ({"origin": (0, math.nan)}, "origin"),
        ({"strategy": "greedy"}, "sweep"),
        ({"materials": [Material()]}, "must map"),
        ({"materials": {1: {"friction": 1}}}, "must be a Material"),
        ({"materials": {0: Material()}}, "other than 0"),
        ({"materials": {"1": Material()}}, "whole number"),
    ],
)
def test_bad_arguments_are_named_and_add_nothing(arguments, cause):
    space = pymunk.Space()
    with pytest.raises((TypeError, ValueError), match=cause):
        TileMap(**{"space": space, "cells": [[1]], "tile_size": 16} | arguments)
    assert (len(space.shapes), len(space.bodies)) == (0, 0)


@pytest.mark.parametrize(
    "arguments",
    [
        {"friction": -1},
        {"elasticity": math.nan},
        {"collision_type": 1.5},
        {"filter": 1},
        {"surface_velocity": 3},
        {"slope": 2},
        {"one_way": True, "slope": 1},
    ],
)
def test_a_bad_material_is_refused(arguments):
    with pytest.raises((TypeError, ValueError), match=list(arguments)[-1]):
        Material(**arguments)


@pytest.mark.parametrize(
    ("index", "values"),
    [
        (None, 0),  # what cell_at gives outside the map
        ((0, 2), 0),
        (([0, 0], [0, 5]), 0),
        ((0.0, 1.0), 0),
        (0, [0, 0, 0]),
        (0, [0, 0.5]),
        (0, math.nan),
        (0, None),
        (0, "0"),
    ],
)
def test_a_bad_assignment_changes_nothing(index, values):
    _, tiles = mapped("11")
    shapes = tiles.shapes
    with pytest.raises((IndexError, ValueError)):
        tiles[index] = values
    assert (tiles[:].tolist(), tiles.shapes) == ([[1, 1]], shapes)
