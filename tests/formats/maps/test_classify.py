import re
from pathlib import Path

import pytest

from mapping import boxes, drawn, load_map, objects, rectangle, said, tiles
from snagless_game.formats import Hints
from snagless_game.formats.maps import names
from snagless_game.level import LevelError

LEFT, RIGHT, ALL = ".. 1.", ".. .1", "11 11"


@pytest.mark.parametrize(
    ("left", "right", "row"),
    [
        ("Collision", "Ground", "#."),
        ("terrain", "Platforms", "#="),
        ("Ground", "Walls", "##"),
        ("Platforms", "Foreground", "#."),
        ("Tiles", "Foreground", "#."),
        ("Foreground", "Background", "#."),
        ("Tile Layer 1", "BG_walls", "#."),
        ("Tile Layer 1", "Wall_shadows", "#."),
        ("solids", "NoCollision", "#."),
        ("solids", "OneWayCollision", "#="),
        ("main", "Don't Touch", "#~"),
        ("main", "Saws2", "#~"),
        ("main", "killing_floor", "#~"),
        ("Suelo", "Decoración", "#."),
        ("Стены", "plateformes", "#="),
        ("main", "skills", "#."),
        ("main", "Ladders", "#H"),
        ("main", "IceBlocks", "#I"),
        ("main", "Breakable walls", "#R"),
        ("main", "non-destructible", "#."),
        ("main", "Water", "#."),
        ("ground", "obstacles", "##"),
        ("collisionlayer", "groundlayer", "#."),
        ("main", "killzones", "#~"),
        ("main", "onewayplatforms", "#="),
        ("Ground", "backwall", "#."),
        ("Ground", "ForeGround", "#."),
        ("Ground", "noncollidable", "#."),
    ],
)
def test_layers_are_known_by_their_names(tmp_path, left, right, row):
    level = load_map(tmp_path, tiles(left, LEFT), tiles(right, RIGHT))
    assert drawn(level) == f".. {row}"
    for name in (left, right):
        assert any(guess.startswith(f"layer '{name}': 1 cell") for guess in level.guesses)


def test_a_hidden_layer_counts_only_if_it_is_for_collisions(tmp_path):
    ground = tiles("Ground", LEFT)
    assert drawn(load_map(tmp_path, ground, tiles("Old ground", RIGHT, visible=False))) == ".. #."
    assert drawn(load_map(tmp_path, ground, tiles("Collision", RIGHT, visible=False))) == ".. .#"


def test_the_only_tile_layer_is_solid_even_if_it_is_called_scenery(tmp_path):
    level = load_map(tmp_path, tiles("background", LEFT), tiles("Coins", RIGHT))
    assert drawn(level) == ".. #."
    assert "no name says so" in level.doubts[0]
    bare = load_map(tmp_path, tiles("background", LEFT), hints=Hints(treat=("background=ignore",)))
    assert bare.doubts == ("nothing in it was found to be solid",)


def test_bare_shapes_named_after_a_material_join_the_ground(tmp_path):
    layers = [
        objects(name, rectangle(x, 2, 1, 1)) for x, name in enumerate(["Ground", "Bricks", "Rooms"])
    ]
    assert [box[1] for box in boxes(load_map(tmp_path, *layers))] == [0, 1]


def test_where_some_objects_are_marked_as_solid_the_rest_of_their_layer_is_not(tmp_path):
    marked = rectangle(0, 2, 1, 1, properties=said(bodyType="static"))
    level = load_map(tmp_path, objects("Ground", marked, rectangle(2, 2, 1, 1)))
    assert [box[1] for box in boxes(level)] == [0]


def test_what_is_solid_is_told_first_then_the_spawn_and_last_what_is_ignored(tmp_path):
    marks = objects("Things", *(rectangle(1, 0, 1, 1, name=name) for name in ("Spawn", "Player")))
    layers = tiles("Sky", "11 .."), tiles("Coins", "1. .."), marks, tiles("Ground", ".. 11")
    assert load_map(tmp_path, *layers).guesses == (
        "layer 'Ground': 2 cells taken as solid, by the layer's name",
        "the player starts at 'Player' in layer 'Things', the likeliest of 2 spawns",
        "layer 'Coins': 1 cell taken as gem, by the layer's name",
        "layer 'Sky': 2 cells ignored, by the layer's name",
    )


def test_a_side_view_painted_over_its_sky_asks_about_the_sky(tmp_path):
    layer = tiles("World", "111 112")
    level = load_map(tmp_path, layer)
    assert "tile set:0 may be the sky" in level.doubts[0]
    hints = Hints(solid=("World",), treat=("set:0=ignore",))
    assert drawn(load_map(tmp_path, layer, hints=hints)) == "... ..#"


def test_an_obstacle_property_marks_a_tile_and_a_number_marks_nothing(tmp_path):
    door = objects("things", rectangle(0, 0, 1, 1, name="Door", properties=said(floor=1)))
    level = load_map(
        tmp_path, tiles("a", "12"), door, described=[{"properties": said(obstacle=True)}]
    )
    assert (drawn(level), level.blocks) == ("#.", ())


@pytest.mark.parametrize(("more", "lamps"), [({}, 1), ({"gid": 1}, 0)])
def test_a_layer_of_light_holds_lamps_unless_it_is_pictures(tmp_path, more, lamps):
    layers = tiles("solid", LEFT), objects("Lights", rectangle(0, 0, 1, 1, **more))
    assert len(load_map(tmp_path, *layers, tileset={"image": "a.png"}).places("lamp")) == lamps


def test_a_group_lends_its_name(tmp_path):
    group = {"type": "group", "name": "Background", "layers": [tiles("Walls", RIGHT)]}
    assert drawn(load_map(tmp_path, tiles("Layer", LEFT), group)) == ".. #."


def test_where_some_tiles_are_marked_solid_the_rest_are_not(tmp_path):
    marks = [said(collides=True), said(collides=False), said(collides=True, isSpike=True), []]
    described = [{"properties": mark} for mark in marks]
    assert drawn(load_map(tmp_path, tiles("Ground", "1234"), described=described)) == "#.^."
    assert drawn(load_map(tmp_path, tiles("Solid", "1234"), described=described)) == "#.(#"
    layers = tiles("Ground", "1. .."), tiles("Lava", ".1 .."), tiles("Ladders", ".. 2.")
    assert drawn(load_map(tmp_path, *layers, described=described)) == "#~ H."


def test_shapes_on_a_few_tiles_leave_the_rest_solid(tmp_path):
    described = [{}, {"objectgroup": {"objects": [rectangle(0, 0, 1, 1)]}}]
    level = load_map(tmp_path, tiles("a", "..... 11112"), described=described)
    assert drawn(level) == "..... #####"


def test_collision_shapes_alone_can_mark_the_solid_tiles(tmp_path):
    described = [{"objectgroup": {"objects": [rectangle(0, 0, 1, 1)]}}]
    layers = tiles("a", "2.. 11."), tiles("b", "... ..2")
    assert drawn(load_map(tmp_path, *layers, described=described)) == "... ##."


def test_solid_wins_a_cell_from_a_hazard_and_ice_wins_it_from_solid(tmp_path):
    layers = tiles("ice", "1.."), tiles("solid", "11."), tiles("lava", "111")
    assert drawn(load_map(tmp_path, *layers)) == "I#~"


def test_objects_speak_for_themselves(tmp_path):
    entries = [
        rectangle(x, 0, 1, 1, **more)
        for x, more in enumerate(
            [
                {"type": "StoneWall"},
                {"type": "WallSwitch"},
                {"class": "platform"},
                {"properties": said(bodyType="static")},
                {"properties": said(bodyType="dynamic")},
                {"name": "WallTorch"},
            ]
        )
    ]
    level = load_map(tmp_path, tiles("solid", "...... 111111"), objects("things", *entries))
    assert [box[:2] for box in boxes(level)] == [("ground", 0), ("platform", 2), ("ground", 3)]
    assert [thing.name for thing in level.things] == ["crate", "torch"]


def test_the_more_telling_of_an_objects_names_wins(tmp_path):
    pair = [rectangle(x, 2, 1, 1, type="Block", name=n) for x, n in enumerate(["wall", "death"])]
    assert [box[0] for box in boxes(load_map(tmp_path, objects("a", *pair)))] == ["ground", "lava"]


def test_spikes_point_away_from_what_they_are_fixed_to(tmp_path):
    walls = tiles("Walls", "11111 1...1 1...1 1...1 11111")
    level = load_map(tmp_path, walls, tiles("Spikes", "..... ..1.. .1.1. ..1.. ....."))
    assert drawn(level) == "##### #.V.# #).(# #.^.# #####"
    hanging = objects("things", rectangle(2, 1, 1, 1, name="Spike"))
    assert boxes(load_map(tmp_path, walls, hanging)) == [("spikes_down", 2, 1, 1, 1)]


def test_a_lift_with_no_path_stands_where_it_is_drawn(tmp_path):
    lifts = objects("Moving Platforms", rectangle(1, 0, 2, 1))
    [lift] = load_map(tmp_path, tiles("solid", ".... 1111"), lifts).lifts
    assert (lift.path, lift.width) == (((1, 0),), 2)


@pytest.mark.parametrize(
    "layers",
    [
        (("a", LEFT), ("b", RIGHT)),
        (("Ground", ALL), ("b", RIGHT)),
        (("Collision", LEFT), ("b", RIGHT)),
    ],
)
def test_a_solid_that_the_user_names_is_the_only_one(tmp_path, layers):
    level = load_map(tmp_path, *(tiles(*layer) for layer in layers), hints=Hints(solid=("B",)))
    assert (drawn(level), level.doubts) == (".. .#", ())


def test_a_name_can_be_held_to_one_layer(tmp_path):
    layers = [objects(name, rectangle(x, 0, 1, 1)) for x, name in enumerate("ab")]
    hints = Hints(treat=("b/unnamed=ladder",))
    level = load_map(tmp_path, tiles("solid", ".. 11"), *layers, hints=hints)
    assert boxes(level) == [("ladder", 1, 0, 1, 1)]


def test_flags_outrank_the_side_file_which_outranks_a_property(tmp_path):
    layers = tiles("Ground", LEFT), tiles("Water", RIGHT, properties=said(snagless="hazard"))
    assert drawn(load_map(tmp_path, *layers)) == ".. #~"
    side = 'ambient = 0.2\n[treat]\nWater = "ice"\n[movement]\njump_height = 6'
    (tmp_path / "map.snagless.toml").write_text(side)
    level = load_map(tmp_path, *layers)
    assert (drawn(level), level.ambient, level.tuning.jump_height) == (".. #I", 0.2, 6)
    assert "layer 'Water': 1 cell taken as ice, by map.snagless.toml" in level.guesses
    assert drawn(load_map(tmp_path, *layers, hints=Hints(treat=("water=one-way",)))) == ".. #="


def test_one_tile_can_be_corrected_by_its_tileset_and_number(tmp_path):
    hints = Hints(treat=("set:1=sand", "Nope=ignore"))
    level = load_map(tmp_path, tiles("solid", "12"), hints=hints)
    assert drawn(level) == "#S"
    assert "a correction names 'nope', which is not here" in level.guesses


@pytest.mark.parametrize(
    ("hints", "message"),
    [
        (Hints(solid=("Grund",)), "did you mean 'Ground'"),
        (Hints(treat=("Ground",)), "NAME=MEANING"),
        (Hints(treat=("Ground=hazzard",)), "did you mean 'hazard'"),
    ],
)
def test_a_mistaken_flag_is_refused(tmp_path, hints, message):
    with pytest.raises(LevelError, match=message):
        load_map(tmp_path, tiles("Ground", LEFT), hints=hints)


def test_a_mistake_in_the_side_file_or_a_property_is_refused(tmp_path):
    with pytest.raises(LevelError, match="'Ground' cannot be 'soild'; did you mean 'solid'"):
        load_map(tmp_path, tiles("Ground", LEFT, properties=said(snagless="soild")))
    (tmp_path / "map.snagless.toml").write_text('[treat]\n"Tile Layer" = "soild"')
    with pytest.raises(LevelError, match=r"map\.snagless\.toml:2:1: "):
        load_map(tmp_path, tiles("Ground", LEFT))


def test_the_manual_lists_every_word_and_meaning():
    page = (Path(__file__).parents[3] / "docs/other-editors.md").read_text(encoding="utf-8")
    vocabulary = {word for _, words in names.VOCABULARY for word in words.split()}
    known = vocabulary | {*names.SPAWN_WORDS, *names.MEANINGS}
    assert known - set(re.findall(r"[\w-]+", page)) == set()


def test_one_more_solid_from_the_user_leaves_the_named_ones_as_they_were(tmp_path):
    layers, hints = (tiles("Platforms", LEFT), tiles("Zor", RIGHT)), Hints(treat=("Zor=solid",))
    assert drawn(load_map(tmp_path, *layers, hints=hints)) == ".. ##"
    assert drawn(load_map(tmp_path, *layers, hints=Hints(solid=("Zor",)))) == ".. =#"


def test_text_is_not_solid_unless_the_user_says_so(tmp_path):
    shapes = objects(
        "solid", rectangle(0, 2, 4, 1), rectangle(0, 0, 2, 1, name="a", text={"text": "b"})
    )
    assert len(load_map(tmp_path, shapes).blocks) == 1
    assert len(load_map(tmp_path, shapes, hints=Hints(treat=("a=solid",))).blocks) == 2


@pytest.mark.parametrize("name", ["set:0", "solid/set:0", "Solid"])
def test_the_side_file_can_set_aside_the_shapes_of_tiles_and_tile_objects(tmp_path, name):
    described = [{"objectgroup": {"objects": [rectangle(0, 0.5, 1, 0.5)]}}]
    layers = tiles("solid", ".. 1."), objects("solid", rectangle(1, 2, 1, 1, gid=1))
    assert [box[4] for box in boxes(load_map(tmp_path, *layers, described=described))] == [0.5] * 2
    (tmp_path / "map.snagless.toml").write_text(f'whole_tiles = "{name}"')
    level = load_map(tmp_path, *layers, described=described)
    assert (drawn(level), boxes(level)) == (".. #.", [("ground", 1, 1, 1, 1)])
