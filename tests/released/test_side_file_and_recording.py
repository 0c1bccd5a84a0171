"""Files in their first released formats, and what that release made of them."""

import json
from pathlib import Path

from pytest import approx

from snagless_game import formats
from snagless_game.cli import main

MAP = Path(__file__).parent / "map" / "yard.tmj"


def test_a_side_file_opens_whole():
    level = formats.load(MAP)
    assert (level.solid_cells, level.ambient, level.tuning.jump_height) == (7, 0.25, 4)
    assert level.cells[1, 4] == level.cells[0, 0] == 0 and level.cells[2, 6]


def test_a_recording_ends_where_it_did(capsys):
    assert main(["replay", str(MAP), str(MAP.with_suffix(".replay")), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["path"][-1] == approx([6.03989198, 1.56885492])
