import doctest
import re
import runpy
from collections import defaultdict
from pathlib import Path

import pytest
from pytest import approx

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
SLIDING_BOX = (EXAMPLES / "sliding_box.py").read_text()
GUARD_LINE = "snagless.guard(space, box)\n"


def tiles_and_snags(source, capsys):
    exec(source, {})
    printed = capsys.readouterr().out
    return [int(number) for number in re.findall(r"(?:Ran|Snagged) (\d+)", printed)]


def test_the_sliding_box_runs_the_whole_way(capsys):
    tiles, snags = tiles_and_snags(SLIDING_BOX, capsys)
    assert tiles > 80
    assert snags == 0


def test_the_sliding_box_snags_without_its_guard_line(capsys):
    assert SLIDING_BOX.count(GUARD_LINE) == 1
    tiles, snags = tiles_and_snags(SLIDING_BOX.replace(GUARD_LINE, ""), capsys)
    assert tiles < 40
    assert snags > 0


def run_with_keys(monkeypatch, name, script):
    """Run a pygame example. The script is like "30 LEFT SPACE, 60": frames, and the keys held."""
    pygame, frames = pytest.importorskip("pygame"), []
    for count, *keys in map(str.split, script.split(",")):
        frames += [{getattr(pygame, f"K_{key}"): True for key in keys}] * int(count)

    def next_frame():
        if not frames:
            return [pygame.event.Event(pygame.QUIT)]
        held = defaultdict(bool, frames.pop(0))
        monkeypatch.setattr(pygame.key, "get_pressed", lambda: held)
        return []

    monkeypatch.setattr(pygame.event, "get", next_frame)
    monkeypatch.setattr(pygame.time, "Clock", lambda: type("Clock", (), {"tick": id}))
    return runpy.run_path(str(EXAMPLES / name))


def test_the_platformers_gems_can_all_be_gathered(monkeypatch):
    hills = "20, 140 RIGHT, 20"
    ledges = "40 SPACE, 5, 40 SPACE, 5, 40 SPACE, 30"
    lift = "33 LEFT, 175, 14 LEFT, 78, 30 SPACE, 70, 50 LEFT"
    ladder = "15 RIGHT, 10, 38 DOWN, 25 RIGHT"
    game = run_with_keys(monkeypatch, "platformer.py", f"{hills}, {ledges}, {lift}, {ladder}")
    assert not game["gems"]


def test_digging_under_the_player_lets_it_down_a_tile(monkeypatch):
    pygame = pytest.importorskip("pygame")
    monkeypatch.setattr(pygame.mouse, "get_pressed", lambda: (True, False, False))
    monkeypatch.setattr(pygame.mouse, "get_pos", lambda: (490, 230))
    sandbox = run_with_keys(monkeypatch, "digging.py", "90")
    assert sandbox["hills"][11, 24] and not sandbox["tiles"][11, 24]
    assert sandbox["box"].bb.top == approx(12 * 20, abs=0.2)


def test_the_ball_rolls_down_the_tiled_hillside_to_the_far_wall(capsys):
    pytest.importorskip("pytmx")
    runpy.run_path(str(EXAMPLES / "tiled_layer.py"))
    assert capsys.readouterr().out.splitlines()[-2:] == [
        "48 tiles became 9 shapes.",
        "The ball ended in row 4, column 18.",
    ]


def test_the_arcade_player_runs_into_a_dug_hole_and_jumps_out():
    arcade = pytest.importorskip("arcade")
    game = runpy.run_path(str(EXAMPLES / "arcade_platformer.py"))["Game"]()

    def feet_after(frames):
        for _ in range(frames):
            game.on_fixed_update(1 / 60)
        return game.player.bottom / 48

    for column in 4, 5, 6:
        game.on_mouse_press(column * 48 + 24, 72, arcade.MOUSE_BUTTON_LEFT, 0)
    game.on_key_press(arcade.key.RIGHT, 0)
    assert feet_after(90) == approx(1, abs=0.02)
    game.on_key_release(arcade.key.RIGHT, 0)
    game.on_key_press(arcade.key.UP, 0)
    assert feet_after(20) > 3
    game.on_draw()
    game.close()


@pytest.mark.parametrize("page", ["library.md", "tiles.md"])
def test_the_manuals_examples_are_true(page):
    failed, attempted = doctest.testfile(str(ROOT / "docs" / page), module_relative=False)
    assert (failed, attempted > 0) == (0, True)
