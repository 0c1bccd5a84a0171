import json
import os
import subprocess
import sys
from pathlib import Path

import pygame
import pytest
from pytest import approx

from snagless_game.cli import main

ROOM = "; A first room\n##############\n#.P...T....G.#\n###RR#SS##II##\n"


@pytest.fixture(autouse=True)
def room(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "room.txt").write_text(ROOM)
    (tmp_path / "run.replay").write_text("30\n150 right ; to the goal\n")


def printed(capsys, command):
    assert main(command.split()) == 0
    return json.loads(capsys.readouterr().out)


def test_check(capsys):
    (level,) = printed(capsys, "check room.txt --json")["levels"]
    assert (level["width"], level["height"], level["solid_cells"]) == (14, 3, 30)
    assert level["spawn"] == [2.5, 1.5]


@pytest.mark.parametrize("name", ["1-seams", "seams", "1", "1-seams.txt"])
def test_shipped_levels_go_by_name(capsys, name):
    assert printed(capsys, f"check {name} --json")["levels"][0]["id"] == "1-seams"


def test_export_lists_the_bodies_that_the_game_builds(capsys, tmp_path):
    merged, per_tile = (printed(capsys, f"export room.txt --merge {m}") for m in ("sweep", "off"))
    assert [body["kind"] for body in merged["bodies"]].count("rock") == 2
    assert (len(merged["bodies"]), len(per_tile["bodies"])) == (6, 30)
    for _ in ("new", "over the last"):
        assert main(["export", "room.txt", "-o", "out.json"]) == 0
    assert json.loads((tmp_path / "out.json").read_text()) == merged
    assert main(["export", "room.txt", "-o", "out.png"]) == 0
    assert pygame.image.load("out.png").get_width() > 14


def test_export_gives_the_rest_of_the_level(capsys):
    settings = '[[block]]\nkind = "ice"\nx = 1\ny = 0\nwidth = 2\nheight = 0.5\n'
    settings += '[[sign]]\nx = 1\ny = 0\ntext = "Hi"\n[movement]\nrun_speed = 4'
    Path("all.txt").write_text(f".P*MM+\n#=/..I\n---\n{settings}")
    level = printed(capsys, "export all.txt")
    assert level["cells"] == [
        ["empty"] * 6,
        ["ground", "platform", "slope_up", "empty", "empty", "ice"],
    ]
    assert level["spawn"] == [1.5, 0.5] and {"kind": "gem", "x": 2.5, "y": 0.5} in level["things"]
    assert level["blocks"] == [
        {"kind": "ice", "x": 1, "y": 0, "width": 2, "height": 0.5, "merge": True}
    ]
    assert level["lifts"][0]["path"] == [[3, 0], [4, 0]] and level["lifts"][0]["width"] == 2
    assert level["signs"][0]["text"] == "Hi" and level["movement"]["run_speed"] == 4


def test_check_refuses_what_play_would(capsys, tmp_path):
    (tmp_path / "big.txt").write_text("P\n" + ("#" * 600 + "\n") * 500)
    assert printed(capsys, "check big.txt --json")["levels"][0]["shapes"] == 1
    assert main(["check", "big.txt", "--merge", "off"]) == 2


@pytest.mark.parametrize("level", ["map.tmx", "room.txt"])
@pytest.mark.parametrize("command", ["play --screenshot", "compare --screenshot", "export -o"])
def test_no_picture_is_written_over_a_map_s_tileset(tmp_path, command, level):
    tile = 'tilewidth="16" tileheight="16"'
    (tmp_path / "map.tmx").write_text(
        f'<map width="1" height="2" {tile}><tileset firstgid="1" {tile}><image source="tiles.png"/>'
        '</tileset><layer name="solid" width="1" height="2"><data encoding="csv">0,1</data></layer>'
        "</map>"
    )
    pygame.image.save(pygame.Surface((16, 16)), "tiles.png")
    assert main([*command.split(), "tiles.png", level]) == 2
    assert pygame.image.load("tiles.png").get_size() == (16, 16)


def test_export_does_not_replace_another_level(tmp_path):
    (other := tmp_path / "other.json").write_text('{"layers": []}')
    assert main(["export", "room.txt", "-o", "other.json"]) == 2
    assert other.read_text() == '{"layers": []}'


def test_a_read_only_file_is_left_alone(capsys, tmp_path):
    (out := tmp_path / "out.json").touch(0o444)
    assert main(["export", "room.txt", "-o", "out.json"]) == 2
    assert "read-only" in capsys.readouterr().err and not out.read_text()
    assert not list(tmp_path.glob(".*"))


def test_check_names_what_will_not_work(capsys, tmp_path):
    (tmp_path / "rail.txt").write_text("P.+\n###")
    assert main(["check", "rail.txt"]) == 0
    assert "problem at 2.5, 0.5: no lift uses this rail" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("flags", "same_as"),
    [("", "--merge off --circle"), ("--no-circle --merge rows", "--merge rows"),
     ("--guard --no-circle", "--merge off --guard")],
)  # fmt: skip
def test_a_recording_replays_in_its_own_mode_unless_a_flag_says_otherwise(capsys, flags, same_as):
    recording = "play gauntlet --replay gauntlet --frames 90 --merge off --circle --record r.replay"
    assert main(recording.split()) == 0
    Path("bare.replay").write_text(Path("r.replay").read_text().partition("\n")[2])
    expected = printed(capsys, f"replay gauntlet bare.replay --json {same_as}")
    assert printed(capsys, f"replay gauntlet r.replay --json {flags}") == expected


def test_replay(capsys):
    outcome = printed(capsys, "replay room.txt run.replay --json")
    assert (outcome["ticks"], outcome["snags"], outcome["won"]) == (180, 0, True)
    assert len(outcome["path"]) == 180 and outcome["path"][29] == approx([2.5, 1.56], abs=0.02)


def test_one_of_anything_is_singular(capsys):
    Path("one.txt").write_text("P\n#")
    assert main(["check", "one.txt"]) == 0
    assert "1 solid cell\n  1 collision shape " in capsys.readouterr().out


def test_the_guard_is_off_by_default_only_without_merging(capsys):
    snags = [
        printed(capsys, f"replay gauntlet gauntlet --json --merge off {flag}")["snags"]
        for flag in ("", "--no-guard", "--guard")
    ]
    assert snags[0] == snags[1] > snags[2] == 0


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("check missing.txt", "missing.txt: cannot read it"),
        ("check semas", "did you mean '1-seams'"),
        ("export .", "folder"),
        ("check . --level room", "need a file"),
        ("export room.txt -o room.tmx", "must end in .png or .json"),
        ("check room.txt --solid Walls", "for other editors' maps"),
        ("export room.txt -o room.jpg", "must end in .png"),
        ("play run.replay --frames 1", "run.replay:1:1:"),
        ("replay room.txt room.txt", "room.txt:2:1:"),
        ("export room.txt -o room.txt", "room.txt: the level is read from this file"),
        ("export room.txt -o run.replay", "not an earlier output"),
        ("play room.txt --frames 1 --replay run.replay --record ./run.replay", "an input"),
        ("export room.txt -o nowhere/out.json", "cannot write it"),
        ("play room.txt --frames 1 --record room.txt", "not a .replay file"),
        (f"play room.txt --frames 1 --record {'n' * 300}", "cannot write it"),
        (f"play room.txt --frames 1 --record {'n' * 300}/run.replay", "no such folder"),
        ("play room.txt --frames 1 --screenshot room.txt", "must end in .png"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(capsys, tmp_path, command, message):
    assert main(command.split()) == 2
    out, err = capsys.readouterr()
    assert not out and message in err and err.count("\n") == 1
    assert (tmp_path / "room.txt").read_text() == ROOM


@pytest.mark.parametrize("command", ["play", "compare", "edit", "check", "export", "replay"])
def test_an_empty_name_is_refused(capsys, command):
    with pytest.raises(SystemExit, match="2"):
        main([command, ""])
    assert "the name is empty" in capsys.readouterr().err


def run_without_devices(*words, stdout=subprocess.PIPE, **settings):
    bare = {k: v for k, v in os.environ.items() if not k.startswith("SDL") and "DISPLAY" not in k}
    command = [sys.executable, "-m", "snagless_game", *words]
    return subprocess.run(
        command, env=bare | settings, stdout=stdout, stderr=subprocess.PIPE, text=True, timeout=60
    )


def test_names_reach_any_terminal_as_text(capsys, tmp_path):
    layer = {"type": "tilelayer", "name": "solid Пол\x1b[2J\a", "width": 1, "height": 2}
    sizes = {"width": 1, "height": 2, "tilewidth": 16, "tileheight": 16, "tilesets": []}
    (tmp_path / "map.tmj").write_text(json.dumps({**sizes, "layers": [layer | {"data": [0, 1]}]}))
    done = run_without_devices("check", "map.tmj", PYTHONIOENCODING="cp1252")
    assert done.returncode == 0 and r"\u041f\u043e\u043b\x1b[2J\x07" in done.stdout
    assert main(["check", "no\x1b.txt"]) == 2
    assert r"no\x1b.txt" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_on_standard_output_gets_one_message():
    with Path("/dev/full").open("w") as full:
        done = run_without_devices("check", "room.txt", stdout=full)
    assert done.returncode == 2
    assert done.stderr == "standard output: cannot write it: No space left on device\n"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_names_the_commands_that_need_none():
    done = run_without_devices()
    assert done.returncode == 2 and "no display" in done.stderr and "check" in done.stderr


def test_frames_need_no_display_and_print_nothing():
    done = run_without_devices("room.txt", "--frames", "30", "--screenshot", "shot.png")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert pygame.image.load("shot.png").get_size() == (640, 360)
