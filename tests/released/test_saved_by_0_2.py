"""Files that version 0.2.0 saved, which must open whole."""

import json
import shutil
from pathlib import Path

from pygame import KMOD_CTRL

from driving import Driver
from snagless_game import formats
from snagless_game.cli import main
from snagless_game.editor.document import recovery
from snagless_game.level import Block, LiftPath, PointLight, Sign
from snagless_game.screens.play.recovery import offer_recovery
from snagless_game.tiles import KIND

SAVED = Path(__file__).parent / "0.2.0"


def printed(capsys, *command):
    assert main([*map(str, command), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_every_glyph_means_what_it_did(capsys):
    [level] = printed(capsys, "check", SAVED / "everything.txt")["levels"]
    [then] = json.loads((SAVED / "everything.json").read_text())["levels"]
    del then["shapes"]  # how tiles merge is free to change
    assert {key: level[key] for key in then} == then


def test_every_table_means_what_it_did():
    level = formats.load(SAVED / "everything.txt")
    assert (level.name, level.ambient, level.theme) == ("Everything", 0.5, "frost")
    assert (level.tuning.jump_height, level.tuning.coyote_time) == (4, 0.2)
    assert level.blocks == (Block(KIND["ice"], 5.25, 2.5, 1.5, 0.5, merge=False),)
    assert level.signs == (Sign(6, 1.5, "{jump} jumps, and {round} makes you round"),)
    assert level.lifts == (LiftPath(((2, 2), (4, 2), (4, 3)), width=1.5, speed=2, loop=True),)
    assert level.lights == (PointLight(12, 2, 5, (128, 192, 255)),)


def test_a_side_file_gives_its_meanings_and_its_start(capsys):
    [level] = printed(capsys, "check", SAVED / "yard.tmj")["levels"]
    assert level["tiles"] == {"ground": 8, "spikes_right": 1}
    assert (level["spawn"], level["doubts"]) == ([2.5, 1.5], [])


def test_a_recovery_copy_gives_its_edits_back(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(recovery, "user_state_path", lambda *_, **__: tmp_path)
    Path("cave.txt").write_text("########\n#P....G#\n########\n")
    recovery.folder().mkdir()
    shutil.copy(SAVED / "recovery.edits", recovery.folder() / "4000000-1790000000-0f.edits")
    game = Driver(tmp_path / "other.txt", "P\n#")
    offer_recovery(game.app, game.play)
    game.choose("Restore them")
    game.tap("s", mod=KMOD_CTRL)
    assert Path("cave.txt").read_text() == "........\n########\n#P..*.G#\n########\n"
