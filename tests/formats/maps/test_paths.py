"""Moving platforms follow the lines and points that their maps give them."""

import json

import pytest

from ldtk_projects import entity, room, write_project
from mapping import CELL, load_map, objects, rectangle, said, tiles
from playing import feet, play
from snagless_game import formats
from snagless_game.level import LIFT_SPEED, LiftPath
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World

FLOOR = tiles("solid", ".......... " * 7 + "1111111111")


def line(points, shape="polyline", **more):
    corners = [{"x": x * CELL, "y": y * CELL} for x, y in points]
    return {"id": 9, "x": 0, "y": 0, shape: corners, **more}


def platform(*properties, **more):
    return rectangle(1, 4, 2, 1, type="MovingPlatform", properties=list(properties), **more)


FOLLOWS = {"name": "follows", "type": "object", "value": 9}
BENT = ((1, 4), (5, 4), (5, 2))


@pytest.mark.parametrize(
    "things",
    [
        [platform(FOLLOWS), line(BENT)],
        [platform(*said(path="track A")), line(BENT, name="track A")],
        [platform(), line(BENT, type="Path")],
        [platform(FOLLOWS), line(BENT[::-1])],
        [platform(FOLLOWS), line([(x + 1, y + 0.5) for x, y in BENT])],
    ],
    ids=["by reference", "by name", "by touching", "drawn backwards", "through its centre"],
)
def test_a_tiled_platform_follows_its_line_which_is_not_terrain(tmp_path, things):
    level = load_map(tmp_path, FLOOR, objects("collision", *things))
    assert level.lifts == (LiftPath(BENT, 2, LIFT_SPEED),)
    assert (level.blocks, level.polygons) == ((), ())


def test_a_polygon_is_a_loop_and_a_line_may_be_in_a_layer_with_an_offset(tmp_path):
    lines = objects("lines", line([(4, 4), (4, 2), (0, 4)], "polygon"), offsetx=CELL)
    [lift] = load_map(tmp_path, FLOOR, objects("things", platform(FOLLOWS)), lines).lifts
    assert (lift.path, lift.loop) == (BENT, True)


def test_a_platform_goes_to_the_point_that_it_refers_to(tmp_path):
    end = {"id": 9, "x": 6 * CELL, "y": 4.5 * CELL, "point": True}
    [lift] = load_map(tmp_path, FLOOR, objects("things", platform(FOLLOWS), end)).lifts
    assert lift.path == ((1, 4), (5, 4))


def test_a_line_that_is_called_a_moving_platform_is_one(tmp_path):
    things = objects("things", line([(3, 4), (7, 4)], type="MovingPlatform"))
    assert load_map(tmp_path, FLOOR, things).lifts == (LiftPath(((1.5, 4), (5.5, 4))),)


@pytest.mark.parametrize(
    ("stated", "tiles_a_second"), [(25, 2.5), ("25", 2.5), (3, 3), (1e6, 20), ("fast", LIFT_SPEED)]
)
def test_a_speed_is_in_pixels_unless_it_is_too_small_for_that(tmp_path, stated, tiles_a_second):
    things = objects("things", platform(FOLLOWS, *said(moveSpeed=stated)), line(BENT))
    assert load_map(tmp_path, FLOOR, things).lifts[0].speed == tiles_a_second


def test_the_path_of_an_enemy_is_said_to_be_left_out(tmp_path):
    enemy = rectangle(1, 4, 1, 1, type="Enemy", properties=[FOLLOWS])
    level = load_map(tmp_path, FLOOR, objects("things", enemy, line(BENT)))
    assert not level.lifts
    assert any("path" in guess and "left out" in guess for guess in level.guesses)


def test_the_player_rides_an_ldtk_platform_along_its_points(tmp_path):
    points = [{"cx": 5, "cy": 3}, {"cx": 5, "cy": 1}]
    fields = [("stops", "Array<Point>", points), ("speed", "Float", 16)]
    drawing = "........ ........ ..P..... ........ ........ ########"
    lift = entity("MovingPlatform", 1, 3, 3, fields=fields)
    level = formats.load(write_project(tmp_path, room("A", drawing, entities=[lift])))
    assert level.lifts == (LiftPath(((1, 3), (5, 3), (5, 1)), 3, 2),)
    world = World(level, Mode())
    play(world, "360")
    assert feet(world) == pytest.approx((6.5, 1), abs=0.3)


def test_a_point_that_is_not_a_path_moves_nothing(tmp_path):
    door = entity("SolidDoor", 1, 0, fields=[("leads_to", "Point", {"cx": 2, "cy": 0})])
    level = formats.load(write_project(tmp_path, room("A", "P.. ###", entities=[door])))
    assert not level.lifts


def test_an_ogmo_platform_follows_its_nodes(tmp_path):
    cell = {"gridCellWidth": 8, "gridCellHeight": 8, "gridCellsX": 6, "gridCellsY": 2}
    lift = {"name": "platform", "x": 8, "y": 0, "width": 16, "height": 4}
    layers = [
        {"name": "things", **cell, "entities": [{**lift, "nodes": [{"x": 24, "y": 0}]}]},
        {"name": "solid", **cell, "grid": list("000000111111")},
    ]
    (tmp_path / "a.json").write_text(json.dumps({"width": 48, "height": 16, "layers": layers}))
    assert formats.load(tmp_path / "a.json").lifts == (LiftPath(((1, 0), (3, 0)), 2),)


def test_a_patrol_along_a_platform_does_not_set_it_moving(tmp_path):
    ledge = rectangle(1, 4, 4, 1, type="Platform")
    level = load_map(tmp_path, FLOOR, objects("things", ledge, line(BENT[:2], type="Patrol")))
    assert (level.lifts, len(level.blocks)) == ((), 1)


def test_terrain_stays_terrain_when_something_refers_to_it(tmp_path):
    enemy = objects("things", rectangle(1, 3, 1, 1, type="Enemy", properties=[FOLLOWS]))
    assert load_map(tmp_path, FLOOR, objects("collision", line(BENT, "polygon")), enemy).polygons
