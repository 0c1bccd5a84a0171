"""What is solid. The made-up layer names stand for words in any language."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mapping import CELL, boxes, drawn, ldtk, load_map, objects, rectangle, said, tiles
from snagless_game import formats
from snagless_game.formats.spawn import has_floor_under

EMPTY = "........"
FLOOR = f"{EMPTY} {EMPTY} {EMPTY} {EMPTY} 11111111"
SPECK = f"{EMPTY} {EMPTY} {EMPTY} ......1. {EMPTY}"
SHELF = f"{EMPTY} {EMPTY} ...1111. {EMPTY} {EMPTY}"
HILL = f"{EMPTY} 1111.... 111111.. 11111111 {EMPTY}"
ONLY_FLOOR = FLOOR.replace("1", "#")


def marks(name, *places):
    return objects("things", *(rectangle(x, y, 1, 1, name=name) for x, y in places))


PLAYER = marks("Player", (1, 3))


def test_a_second_nameless_layer_with_much_floor_is_asked_about(tmp_path):
    level = load_map(tmp_path, tiles("Ground", FLOOR), tiles("Quib", SHELF))
    assert drawn(level) == ONLY_FLOOR
    assert level.doubts == ("layer 'Quib' was left out, and may be solid",)


def test_of_nameless_layers_the_layer_with_the_floor_wins(tmp_path):
    assert drawn(load_map(tmp_path, tiles("Zor", FLOOR), tiles("Quib", SPECK))) == ONLY_FLOOR


@pytest.mark.parametrize("start", [[PLAYER], []])
def test_a_speck_named_for_collisions_does_not_hide_the_ground(tmp_path, start):
    level = load_map(tmp_path, tiles("ground", FLOOR), tiles("collide", SPECK), *start)
    assert drawn(level).split()[-2:] == ["......#.", "########"]


def test_a_floor_seen_from_above_does_not_join_the_walls(tmp_path):
    carpet = tiles("Floor", " ".join(["11121111"] * 5))
    assert drawn(load_map(tmp_path, carpet, tiles("Walls", FLOOR))) == ONLY_FLOOR


def test_one_object_called_floor_does_not_hide_the_layer_that_is_the_level(tmp_path):
    plank = objects("things", rectangle(0, 1, 1, 1, name="floor"))
    assert drawn(load_map(tmp_path, tiles("Foreground", FLOOR), plank)) == ONLY_FLOOR


@pytest.mark.parametrize("names", [("Ground", "Walls"), ("Ground", "Platforms"), ("Zor", "Solid")])
def test_tiles_over_collision_rectangles_are_only_art(tmp_path, names):
    art, shapes = names
    level = load_map(tmp_path, tiles(art, FLOOR), objects(shapes, rectangle(0, 4, 8, 1)), PLAYER)
    assert "#" not in drawn(level) and "=" not in drawn(level)
    assert (boxes(level), level.doubts) == ([("ground", 0, 4, 8, 1)], ())


def test_a_rectangle_round_the_whole_level_is_not_its_collision(tmp_path):
    level = load_map(tmp_path, tiles("Zor", FLOOR), objects("Quib", rectangle(0, 0, 8, 5)))
    assert (drawn(level), level.blocks) == (ONLY_FLOOR, ())


def test_tiles_that_things_stand_on_are_still_art_beside_collision_shapes(tmp_path):
    shapes, coins = objects("Ground", rectangle(0, 4, 8, 1)), marks("Coin", (3, 1), (4, 1), (5, 1))
    assert "#" not in drawn(load_map(tmp_path, tiles("Zor", SHELF), shapes, coins, PLAYER))


def test_platforms_that_are_painted_over_the_collision_layer_are_its_art(tmp_path):
    art = tiles("Platforms", f"{EMPTY} {EMPTY} {EMPTY} 22222222 11111111")
    assert drawn(load_map(tmp_path, art, tiles("Collision", FLOOR))) == ONLY_FLOOR


def test_shapes_on_a_painted_backdrop_do_not_trace_it(tmp_path):
    art = tiles("Zor", f"{EMPTY} 22222222 22222222 22222222 11111111")
    ground, walkers = (
        objects("Ground", rectangle(0, 4, 8, 1)),
        objects("Zib", rectangle(4, 3, 1, 1)),
    )
    assert boxes(load_map(tmp_path, art, ground, walkers)) == [("ground", 0, 4, 8, 1)]


def test_a_line_that_nearly_meets_itself_is_filled(tmp_path):
    corners = [(0, 0), (40, 0), (40, 20), (0, 20), (1, 2)]
    line = {"x": 0, "y": 10, "polyline": [{"x": x, "y": y} for x, y in corners]}
    assert load_map(tmp_path, objects("Ground", line)).polygons[0].closed


def test_a_lesser_value_with_no_name_is_asked_about(tmp_path):
    ldtk(tmp_path, {"Zor": f"{EMPTY} {EMPTY} ...22222 {EMPTY} 11111111"})
    project = json.loads((path := tmp_path / "game.ldtk").read_text())
    project["defs"] = {"layers": [{"uid": 1, "intGridValues": [{"identifier": "Solid"}]}]}
    project["levels"][0]["layerInstances"][0]["layerDefUid"] = 1
    path.write_text(json.dumps(project))
    level = formats.load(path)
    assert ["Zor:2" in doubt for doubt in level.doubts] == [True]


def test_flat_shapes_with_an_unknown_name_are_asked_about(tmp_path):
    layers = tiles("solid", FLOOR), objects("Zor", rectangle(3, 2, 3, 0.25))
    assert "'Zor' was left out" in load_map(tmp_path, *layers).doubts[0]
    for answer in ("checked = true", '[treat]\nZor = "one-way"'):
        (tmp_path / "map.snagless.toml").write_text(answer)
        assert load_map(tmp_path, *layers).doubts == ()


def test_platforms_are_one_way_only_if_they_are_thin(tmp_path):
    tower = " ".join([EMPTY, *["......11"] * 7, EMPTY])
    ground = tiles("Ground", " ".join([*[EMPTY] * 8, "11111111"]))
    assert "=" not in drawn(load_map(tmp_path, ground, tiles("Platforms", tower)))


def test_a_property_in_any_language_can_mark_the_solid_tiles(tmp_path):
    layer, described = tiles("Zor", "..2. 1111"), [{"properties": said(zibbable=True)}]
    assert drawn(load_map(tmp_path, layer, described=described)) == ".... ####"


def test_a_start_with_nothing_under_it_is_a_doubt(tmp_path):
    far_floor = tiles("solid", FLOOR.replace("11111111", "......11"))
    assert (
        "nothing solid was found under 'Player'"
        in load_map(tmp_path, far_floor, marks("Player", (1, 1))).doubts[0]
    )


def test_a_grid_of_tints_is_not_the_terrain(tmp_path):
    file = ldtk(tmp_path, {"TerrainColor": SPECK, "Zor": FLOOR, "Things": [("Player", 1, 3)]})
    assert drawn(file.room("Room0")) == ONLY_FLOOR


def test_the_rooms_of_a_project_agree_on_what_is_solid(tmp_path):
    first = {"Zor": FLOOR, "Quib": HILL, "Things": [("Player", 1, 3)]}
    shaft = {"Zor": " ".join([EMPTY] * 5), "Quib": SHELF}
    file = ldtk(tmp_path, first, {"Zor": SPECK, "Quib": SHELF}, shaft)
    assert [room.solid_cells for room in file.rooms()] == [8, 1, 0]
    assert not any(room.doubts for room in file.rooms())


NAMES = st.sampled_from(["Zor", "Ground", "Collision", "Background", "Platforms", "Lava", "Coins"])
DRAWINGS = st.lists(st.text("..12", min_size=4, max_size=4), min_size=4, max_size=4).map(" ".join)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.tuples(NAMES, DRAWINGS), min_size=1, max_size=3), st.booleans())
def test_any_map_has_a_floor_under_its_start_or_says_so(tmp_path_factory, layers, has_start):
    folder = tmp_path_factory.getbasetemp()
    start = marks("Player" if has_start else "Enemy", (1, 1))
    level = load_map(folder, *(tiles(*layer) for layer in layers), start)
    assert level.doubts or has_floor_under(level.spawn, level.cells)


@pytest.mark.parametrize(
    ("tagged", "hints", "row"),
    [
        ([0, 1], formats.NO_HINTS, "########"),
        ([0, 1], formats.Hints(treat=("Walls/Walls:1=ignore",)), "#......#"),
        ([0, 1], formats.Hints(solid=("Walls",)), "########"),
        ([0, 1], formats.Hints(treat=("Walls/Walls:1=solid",)), "########"),
        ([0, 1], formats.Hints(treat=("Walls/Walls:1=ignore", "Walls=solid")), "#......#"),
    ],
)
def test_an_intgrid_can_be_hollowed_by_the_tags_of_its_auto_tiles(tmp_path, tagged, hints, row):
    ldtk(tmp_path, {"Walls": f"{EMPTY} {EMPTY} 11111111 11111111 11111111"})
    project = json.loads((path := tmp_path / "game.ldtk").read_text())
    tags = [{"enumValueId": "Solid", "tileIds": tagged}]
    project["defs"] = {"tilesets": [{"uid": 1, "enumTags": tags}]}
    auto = [
        {"px": [x * CELL, y * CELL], "src": [0, 0], "t": int(tile)}
        for y, line in enumerate(["00000000", "12222221", "11111111"], 2)
        for x, tile in enumerate(line)
    ]
    project["levels"][0]["layerInstances"][0] |= {"__tilesetDefUid": 1, "autoLayerTiles": auto}
    path.write_text(json.dumps(project))
    assert drawn(formats.load(path, hints=hints)).split()[2:4] == ["########", row]


def test_a_layer_that_no_name_speaks_for_is_a_doubt(tmp_path):
    assert "no name says so" in load_map(tmp_path, tiles("Zor", FLOOR)).doubts[0]
    assert not load_map(tmp_path, tiles("Ground", FLOOR)).doubts


def test_a_layer_that_is_called_solid_is_not_left_with_nothing(tmp_path):
    more = {"described": [{"properties": said(collides=False)}]}
    level = load_map(tmp_path, tiles("Zor", FLOOR), hints=formats.Hints(solid=("Zor",)), **more)
    assert drawn(level) == ONLY_FLOOR


@pytest.mark.parametrize("name", ["LevelEnd", "NextLevel", "WorldBounds"])
def test_a_zone_is_not_solid_for_having_level_or_world_in_its_name(tmp_path, name):
    assert not load_map(tmp_path, tiles("Zor", FLOOR), objects(name, rectangle(6, 1, 2, 3))).blocks
