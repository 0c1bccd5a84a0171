"""Geometry against names. The made-up layer names stand for words in any language."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mapping import boxes, drawn, ldtk, load_map, objects, rectangle, said, tiles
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


@pytest.mark.parametrize("other", [SPECK, HILL])
@pytest.mark.parametrize("step", [1, -1])
def test_the_floor_is_found_by_where_it_lies(tmp_path, other, step):
    layers = [tiles("Zor", FLOOR), tiles("Quib", other)][::step]
    level = load_map(tmp_path, *layers, PLAYER)
    assert (drawn(level), level.doubts) == (ONLY_FLOOR, ())


def test_with_no_start_the_layer_with_the_floor_wins(tmp_path):
    assert drawn(load_map(tmp_path, tiles("Zor", FLOOR), tiles("Quib", SPECK))) == ONLY_FLOOR


@pytest.mark.parametrize("start", [[PLAYER], []])
def test_a_speck_named_for_collisions_does_not_hide_the_ground(tmp_path, start):
    level = load_map(tmp_path, tiles("ground", FLOOR), tiles("collide", SPECK), *start)
    assert drawn(level).split()[-2:] == ["......#.", "########"]


def test_a_backdrop_that_buries_the_start_is_not_solid_for_being_called_walls(tmp_path):
    level = load_map(tmp_path, tiles("Walls", HILL), tiles("Zor", FLOOR), PLAYER)
    assert drawn(level) == ONLY_FLOOR
    assert any("'Walls'" in line and "inside it" in line for line in level.guesses)


def test_a_floor_seen_from_above_does_not_join_the_walls(tmp_path):
    carpet = tiles("Floor", " ".join(["11121111"] * 5))
    assert drawn(load_map(tmp_path, carpet, tiles("Walls", FLOOR))) == ONLY_FLOOR


def test_one_object_called_floor_does_not_hide_the_layer_that_is_the_level(tmp_path):
    plank = objects("things", rectangle(0, 1, 1, 1, name="floor"))
    assert drawn(load_map(tmp_path, tiles("Foreground", FLOOR), plank)) == ONLY_FLOOR


@pytest.mark.parametrize("names", [("Ground", "Walls"), ("Zor", "Quib"), ("Platforms", "Quib")])
def test_tiles_over_collision_rectangles_are_only_art(tmp_path, names):
    art, shapes = names
    level = load_map(tmp_path, tiles(art, FLOOR), objects(shapes, rectangle(0, 4, 8, 1)), PLAYER)
    assert "#" not in drawn(level) and "=" not in drawn(level)
    assert (boxes(level), level.doubts) == ([("ground", 0, 4, 8, 1)], ())


def test_a_rectangle_round_the_whole_level_is_not_its_collision(tmp_path):
    level = load_map(tmp_path, tiles("Zor", FLOOR), objects("Quib", rectangle(0, 0, 8, 5)))
    assert (drawn(level), level.blocks) == (ONLY_FLOOR, ())


@pytest.mark.parametrize(
    ("layer", "more"),
    [
        ("Zor", {"name": "Zib", "type": "wall"}),
        ("Zor", {"name": "Zib", "properties": said(type="wall")}),
        ("Tutorial", {"type": "wall"}),
    ],
)
def test_a_marker_about_walls_is_no_invisible_wall(tmp_path, layer, more):
    level = load_map(
        tmp_path, tiles("Ground", FLOOR), objects(layer, rectangle(4, 2, 1, 2, **more))
    )
    assert level.blocks == ()


def test_a_second_nameless_layer_joins_if_things_stand_on_it(tmp_path):
    layers = tiles("Zor", FLOOR), tiles("Quib", SHELF), PLAYER
    alone = load_map(tmp_path, *layers)
    assert drawn(alone) == ONLY_FLOOR
    assert alone.doubts == ("layer 'Quib' was left out, and may be solid too",)
    coins = marks("Coin", (3, 1), (4, 1), (5, 1))
    assert drawn(load_map(tmp_path, *layers, coins)).split()[2] == "...####."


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
    assert drawn(load_map(tmp_path, ground, tiles("Passthrough", tower))).count(".") == 64


def test_a_property_in_any_language_can_mark_the_solid_tiles(tmp_path):
    layer, described = tiles("Zor", "..2. 1111"), [{"properties": said(zibbable=True)}]
    assert drawn(load_map(tmp_path, layer, described=described)) == ".... ####"


def test_a_start_with_nothing_under_it_is_a_doubt(tmp_path):
    far_floor = tiles("solid", FLOOR.replace("11111111", "......11"))
    assert (
        "nothing solid was found under 'Player'" in load_map(tmp_path, far_floor, PLAYER).doubts[0]
    )


def test_a_grid_of_tints_is_not_the_terrain(tmp_path):
    file = ldtk(tmp_path, {"TerrainColor": SPECK, "Zor": FLOOR, "Things": [("Player", 1, 3)]})
    assert drawn(file.room("Room0")) == ONLY_FLOOR


def test_nameless_values_go_by_their_shapes(tmp_path):
    drawing = "........ .2...... .2...... .2..333. 11444111"
    level = ldtk(tmp_path, {"Zor": drawing}).room("Room0")
    assert drawn(level) == "........ .H...... .H...... .H...... ########"
    assert len(level.doubts) == 2


def test_a_value_that_holds_the_start_is_open_space(tmp_path):
    drawing = "........ ........ 2222222. 2222222. 11111111"
    file = ldtk(tmp_path, {"Zor": drawing, "Things": [("Player", 1, 3)]})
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
