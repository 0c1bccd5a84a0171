import json

import pytest

from mapping import copy_of_fixtures, drawn, tiles, write_map
from snagless_game import formats

APPLE_DOUBLE = b"\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X        \x00\x02\xff"


def names(folder):
    return [path.name for path in formats.levels_in(folder)]


def test_only_levels_are_listed_and_in_natural_order(tmp_path):
    tiled = write_map(tmp_path, tiles("solid", ".. 11")).read_text()
    files = {
        "10.txt": "P.\n##",
        "2.txt": "; A slip of the finger.\nP.........\n#####?####",
        "3.json": tiled,
        "cave.tmx": "<map",
        "cave.json": tiled,
        "README.txt": "These are my levels. Have fun!",
        "package.json": '{"name": "game"}',
        "rock.json": '{"type": "tileset", "tiles": []}',
        "all.world": json.dumps({"maps": [{"fileName": "map.tmj"}]}),
        **dict.fromkeys(["a.tsx", "a.ogmo", "cave.snagless.toml", "2.replay", "._2.txt"], "P.\n##"),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "folder.tmx").mkdir()
    assert names(tmp_path) == ["2.txt", "3.json", "10.txt", "all.world", "cave.tmx"]


def leave_mac_files(folder):
    for path in list(folder.rglob("*")):
        path.with_name(f"._{path.name}").write_bytes(APPLE_DOUBLE)


@pytest.mark.parametrize("name", ["ogmo3/levels/yard.json", "ogmo2/room.oel", "tiled/hill.tmx"])
def test_a_macs_hidden_files_change_nothing(tmp_path, name):
    path = copy_of_fixtures(tmp_path) / name
    (path.parent / "a.tiled-project").write_text("{}")
    clean, listed = formats.load(path), names(path.parent)
    leave_mac_files(tmp_path)
    level = formats.load(path)
    assert (drawn(level), level.guesses, level.files) == (drawn(clean), clean.guesses, clean.files)
    assert names(path.parent) == listed


def test_a_macs_hidden_files_are_no_rooms(tmp_path):
    write_map(tmp_path, tiles("solid", ".. 11")).rename(tmp_path / "m0_0.tmj")
    (tmp_path / "a.world").write_text(json.dumps({"patterns": [{"regexp": r"m(\d)_(\d)"}]}))
    leave_mac_files(tmp_path)
    assert formats.level_ids(tmp_path / "a.world") == ["m0_0"]
