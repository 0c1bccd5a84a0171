"""A replay that no longer gives the run that was recorded says so."""

import json
import re
from pathlib import Path

import pytest

from driving import Driver
from snagless_game.app.playback import Playback
from snagless_game.cli import main

ROOM = "#............#\n#.P...*....G.#\n##############\n"
RELEASED = Path(__file__).parents[1] / "released/levels"


@pytest.fixture(autouse=True)
def recording(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("room.txt").write_text(ROOM)
    Path("typed.replay").write_text("100 right\n")
    assert (
        main(["room.txt", "--replay", "typed.replay", "--frames", "45", "--record", "a.replay"])
        == 0
    )
    return Path("a.replay")


def warnings(capsys, level="room.txt", replay="a.replay"):
    capsys.readouterr()
    assert main(["replay", str(level), str(replay), "--json"]) == 0
    out, err = capsys.readouterr()
    assert err.splitlines() == [f"snagless: {each}" for each in json.loads(out)["warnings"]]
    return err


def test_a_true_replay_says_nothing_whatever_became_of_the_signs(capsys, recording):
    assert re.search(r"; layout: \w{12}\n; ending: ticks=\d+ .* gems=1 ", recording.read_text())
    Path("room.txt").write_text(ROOM + '---\n[[sign]]\nx = 1\ny = 1\ntext = "Hello"')
    recording.write_text(recording.read_text().replace("\n", " \r\n"), encoding="utf-8-sig")
    assert not warnings(capsys) and not warnings(capsys, replay="typed.replay")


@pytest.mark.parametrize(("old", "new", "strays"), [("G.", "G#", False), ("*", "#", True)])
def test_a_changed_level_is_named_and_so_is_a_changed_ending(capsys, old, new, strays):
    Path("room.txt").write_text(ROOM.replace(old, new))
    said = warnings(capsys)
    assert "level has changed" in said and ("strayed" in said) == strays


def test_a_run_that_ends_elsewhere_on_the_same_level_has_strayed(capsys, recording):
    recording.write_text(re.sub(r"x=\S+", "x=1.00", recording.read_text()))
    said = warnings(capsys)
    assert "strayed" in said and "x=1.00" in said and "level has changed" not in said


def test_the_window_says_so_at_the_start_and_at_the_end(recording):
    game = Driver(Path("room.txt"), ROOM.replace("*", "#"))
    game.play.opened.rebuild()
    game.play.script = Playback(recording, game.world.level).script(game.world, game.app.say_also)
    game.wait(0.05)
    assert "level has changed" in game.app.notice
    game.wait(1)
    assert "strayed" in game.app.notice


def test_a_recording_from_before_fingerprints_says_that_it_may_stray(capsys, recording):
    recording.write_text("; room --merge sweep --guard\n100 right\n")
    assert "may stray" in warnings(capsys)


def test_a_first_release_replay_of_a_redrawn_level_says_that_the_level_has_changed(capsys):
    assert "4-spikes was redrawn" in warnings(capsys, "4", RELEASED / "4-spikes.replay")
    assert not warnings(capsys, "4", "typed.replay")
    Path("made.replay").write_text("; Made by a tool\n100 right\n")
    assert main(["replay", "4", "made.replay", "--merge", "off"]) == 0
    assert not capsys.readouterr().err
