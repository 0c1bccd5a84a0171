import json

import pytest

from ldtk_projects import entity, room, tile, tiles, write_project
from mapping import FIXTURES, copy_of_fixtures, drawn
from snagless_game import formats
from snagless_game.level import LevelError

CAVES = FIXTURES / "ldtk/caves.ldtk"


def test_values_groups_tags_entities_and_fields():
    level = formats.load(CAVES)
    assert drawn(level) == "....H ....H #I#~#"
    assert (level.spawn, level.places("torch")) == ((0.5, 1.5), [(1.5, 0.5)])
    assert level.ambient < 1
    assert "layer 'Map': 1 cell (water) ignored, by its name" in level.guesses


def test_levels_are_listed_by_world_and_found_with_or_without_it():
    assert formats.level_ids(CAVES) == ["Upper/Mouth", "Lower/Pit"]
    assert [level.id for level in formats.load_all(CAVES)] == ["Upper/Mouth", "Lower/Pit"]
    assert formats.load(CAVES, "pit").id == "Lower/Pit"
    with pytest.raises(LevelError, match="did you mean 'Lower/Pit'"):
        formats.load(CAVES, "Lower/Pot")


def test_a_separate_level_file_is_read_and_listed():
    level = formats.load(CAVES, "Lower/Pit")
    assert (drawn(level), level.artwork) == ("#.. ###", None)
    assert level.files[:2] == (CAVES, CAVES.parent / "caves/Pit.ldtkl")


def with_layers(tmp_path, *layers):
    folder = copy_of_fixtures(tmp_path) / "ldtk"
    level = {"pxWid": 16, "pxHei": 16, "layerInstances": layers}
    (folder / "caves/Pit.ldtkl").write_text(json.dumps(level))
    return formats.load(folder / "caves.ldtk", "Pit")


def grid(name, size, **more):
    cells = {"__gridSize": size, "__cWid": 16 // size, "__cHei": 16 // size}
    return {"__identifier": name, "__type": "IntGrid", **cells, **more}


def test_the_solid_layer_sets_the_cell_size(tmp_path):
    floor = grid("Collisions", 4, intGridCsv=[0] * 12 + [1] * 4)
    level = with_layers(tmp_path, grid("Ladders", 8, intGridCsv=[0, 1, 0, 0]), floor)
    assert drawn(level) == ".... .... .... ####"
    assert [(b.x, b.y, b.width, b.height) for b in level.blocks] == [(2, 0, 2, 2)]


def test_a_grid_with_walls_in_it_is_solid_whatever_it_is_called(tmp_path):
    mixed = grid("Stone_and_ladders", 8, layerDefUid=1, intGridCsv=[3, 0, 1, 1])
    assert drawn(with_layers(tmp_path, mixed)) == "H. ##"


def test_custom_data_on_most_tiles_marks_them_as_the_solid_ones(tmp_path):
    painted = [
        {"px": [x, y], "src": [0, 0], "t": t} for x, y, t in ((0, 0, 1), (0, 8, 2), (8, 8, 2))
    ]
    layer = grid("Zor", 8, __type="Tiles", __tilesetDefUid=1, gridTiles=painted)
    level = {"identifier": "A", "pxWid": 16, "pxHei": 16, "layerInstances": [layer]}
    tileset = {"uid": 1, "customData": [{"tileId": 2, "data": "0,0 8,0 8,8 0,8"}]}
    (path := tmp_path / "a.ldtk").write_text(
        json.dumps({"defs": {"tilesets": [tileset]}, "levels": [level]})
    )
    assert drawn(formats.load(path)) == ".. ##"


def test_a_refusal_names_the_level_and_the_layer(tmp_path):
    with pytest.raises(LevelError, match="Pit\\.ldtkl: layer 'Map': its data has 1 cells"):
        with_layers(tmp_path, grid("Map", 8, intGridCsv=[1]))


def test_a_grid_from_before_ldtk_0_8(tmp_path):
    old = grid("Map", 8, intGrid=[{"coordId": 2, "v": 0}])
    assert drawn(with_layers(tmp_path, old)) == ".. #."


def tagged(**tags):
    return {"enumTags": [{"enumValueId": tag, "tileIds": [number]} for tag, number in tags.items()]}


def test_every_tile_of_a_stack_counts(tmp_path):
    art = [*tiles("... 000"), tile(1, 1, 1), tile(1, 1, 2), tile(2, 1, 1)]
    path = write_project(tmp_path, room("A", "P.. ...", art=art), tileset=tagged(Solid=0))
    assert drawn(formats.load(path)) == "... ###"


def test_a_mirrored_slope_or_belt_goes_the_other_way(tmp_path):
    art = [tile(1, 0, 1), tile(2, 0, 1, flips=1), tile(3, 1, 2, flips=1), *tiles(".... 000.")]
    tags = tagged(Solid=0, SlopeUp=1, ConveyorLeft=2)
    path = write_project(tmp_path, room("A", "P... ....", art=art), tileset=tags)
    assert drawn(formats.load(path)) == "./\\. ###>"


def test_a_tiles_custom_data_is_a_name_or_properties(tmp_path):
    notes = ["solid", "ice", '{"oneWay": true}', "{ not json"]
    data = {"customData": [{"tileId": n, "data": note} for n, note in enumerate(notes)]}
    path = write_project(tmp_path, room("A", "P... ....", art=tiles("...3 0012")), tileset=data)
    assert drawn(formats.load(path)).split()[1] == "##I="


def test_a_simple_export_says_what_to_open(tmp_path):
    (tmp_path / "data.json").write_text('{"uniqueIdentifer": "a", "layers": ["Walls.png"]}')
    with pytest.raises(LevelError, match=r"open the \.ldtk file"):
        formats.load(tmp_path / "data.json")


def test_in_play_a_ladder_passes_through_a_floor_but_not_into_the_ground(tmp_path):
    ladders = entity("Ladder", 1, 1, 1, 4), entity("Ladder", 2, 2, 1, 3)
    path = write_project(tmp_path, room("A", "P.. ### ### ... ### ...", entities=ladders))
    assert drawn(formats.load(path)) == "... #.# #.# ... ### ..."
    assert drawn(formats.load_room(path)) == "... ### ### ... ### ..."
