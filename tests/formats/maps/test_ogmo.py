import json
import math

import pytest

from mapping import FIXTURES, boxes, copy_of_fixtures, drawn
from snagless_game import formats
from snagless_game.level import LevelError

YARD = FIXTURES / "ogmo3/levels/yard.json"


def test_version_3_with_ragged_rows_and_its_project_above():
    level = formats.load(YARD)
    assert (drawn(level), level.spawn) == (".... #... ####", (1.5, 1.5))
    assert boxes(level) == [("lava", 3.5, 0, 0.5, 1)]
    assert (FIXTURES / "ogmo3/game.ogmo").resolve() in level.files


def test_values_and_tiles_are_named_by_layer_and_symbol():
    hints = formats.Hints(solid=("paint",), treat=("grid:b=ice", "paint:0=wood"))
    assert drawn(formats.load(YARD, hints=hints)) == ".... .... WWI."


@pytest.mark.parametrize(
    "cells",
    [
        '"grid": ["0", "1", "1", "1"]',
        '"data2D": [[-1, 0], [3, 4]]',
        '"dataCoords": [[-1], [0, 0], [0, 1], [2, 1]]',
        '"dataCoords2D": [[[-1], [0, 0]], [[0, 1], [2, 1]]]',
    ],
)
def test_version_3_in_each_export_mode_with_no_project(tmp_path, cells):
    sizes = '"gridCellWidth": 8, "gridCellHeight": 8, "gridCellsX": 2, "gridCellsY": 2'
    layer = f'{{"name": "solid", {sizes}, {cells}}}'
    (tmp_path / "a.json").write_text(f'{{"width": 16, "height": 16, "layers": [{layer}]}}')
    assert drawn(formats.load(tmp_path / "a.json")) == ".# ##"


def test_decals_are_said_to_be_ignored(tmp_path):
    path = tmp_path / "a.json"
    path.write_text(YARD.read_text().replace('"decals": []', '"decals": [{"texture": "oak.png"}]'))
    guess = "layer 'stickers': 1 object (oak.png) ignored, as nothing marks it"
    assert guess in formats.load(path).guesses


def test_version_2_with_trimmed_rows():
    level = formats.load(FIXTURES / "ogmo2/room.oel")
    assert (drawn(level), level.spawn) == (".... #... ###.", (2.5, 1.5))


@pytest.mark.parametrize(
    "layer",
    [
        '<Blocks exportMode="Bitstring">00\r\n01</Blocks>',
        '<Blocks exportMode="Rectangles"><rect x="10" y="10" w="10" h="10"/></Blocks>',
        '<Blocks exportMode="GridRectangles"><rect x="1" y="1" w="1" h="1"/></Blocks>',
        '<Paint exportMode="TrimmedCSV">\n-1,0</Paint>',
        '<Paint exportMode="XML"><tile x="1" y="1" id="0"/></Paint>',
        '<Paint exportMode="XMLCoords">\n <tile x="1" y="1" tx="0" ty="2"/>\n</Paint>',
    ],
)
def test_version_2_in_each_export_mode(tmp_path, layer):
    path = copy_of_fixtures(tmp_path) / "ogmo2/room.oel"
    path.write_text(f'<level width="20" height="20">{layer}</level>', newline="")
    assert drawn(formats.load(path)) == ".. .#"


def test_version_2_needs_its_project(tmp_path):
    folder = copy_of_fixtures(tmp_path) / "ogmo2"
    (folder / "game.oep").unlink()
    with pytest.raises(LevelError, match=r"no \.oep file"):
        formats.load(folder / "room.oel")


def load_level(folder, width, height, *layers):
    cell = {"gridCellWidth": 8, "gridCellHeight": 8, "gridCellsX": 2, "gridCellsY": 2}
    level = {"width": width, "height": height, "layers": [cell | layer for layer in layers]}
    (folder / "a.json").write_text(json.dumps(level))
    return formats.load(folder / "a.json")


@pytest.mark.parametrize(("width", "height"), [(16, 12), (12, 16), (9, 15)])
@pytest.mark.parametrize(
    "cells",
    [{"grid": list("0111")}, {"grid2D": ["01", "11"]}, {"data": [-1, 0, 0, 0], "tileset": ""}],
)
def test_a_size_that_is_not_whole_cells_is_stated_one_too_large(tmp_path, width, height, cells):
    stated = {"gridCellsX": 2 + (width < 16), "gridCellsY": 2 + (height < 16)}
    assert drawn(load_level(tmp_path, width, height, {"name": "solid"} | stated | cells)) == ".# ##"


def test_angles_are_in_radians_unless_the_project_says_otherwise(tmp_path):
    wall = {"name": "wall", "x": 8, "y": 0, "width": 8, "height": 4, "rotation": math.pi / 2}
    layers = {"name": "things", "entities": [wall]}, {"name": "solid", "grid": list("0011")}
    assert boxes(load_level(tmp_path, 16, 16, *layers)) == [("ground", 0.5, 0, 0.5, 1)]


def test_a_tileset_that_cannot_be_drawn_is_left_out(tmp_path):
    project = {"layers": [{"name": "solid"}], "tilesets": [{"label": "a"}]}
    (tmp_path / "a.ogmo").write_text(json.dumps(project))
    level = load_level(tmp_path, 16, 16, {"name": "solid", "tileset": "a", "data": [-1, -1, 0, 0]})
    assert (drawn(level), level.artwork) == (".. ##", None)
    assert "left out: the art of layer 'solid', as 'path' is missing" in level.guesses
