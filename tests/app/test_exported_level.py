"""What `export` writes is enough to play a level with the library alone."""

import runpy
import sys
from collections import defaultdict
from pathlib import Path

import pygame
import pytest

from driving import CAVES
from snagless_game.cli import main
from snagless_game.tiles import KINDS

EXAMPLE = Path(__file__).parents[2] / "examples/exported_level.py"
COURSE = r"""
#......................#
#.P.*./II\..K.......*.G#
########>>####====######
"""


@pytest.fixture
def play(tmp_path, monkeypatch):
    def run(level, frames, *held):
        if isinstance(level, str):
            (tmp_path / "level.txt").write_text(level)
            level = tmp_path / "level.txt"
        assert main(["export", str(level), "-o", str(tmp_path / "level.json")]) == 0
        events = iter([[]] * frames + [[pygame.event.Event(pygame.QUIT)]])
        keys = defaultdict(bool, dict.fromkeys(held, True))
        monkeypatch.setattr(sys, "argv", [EXAMPLE.name, str(tmp_path / "level.json")])
        monkeypatch.setattr(pygame.event, "get", lambda: next(events))
        monkeypatch.setattr(pygame.key, "get_pressed", lambda: keys)
        monkeypatch.setattr(pygame.time, "Clock", lambda: type("Clock", (), {"tick": id}))
        return runpy.run_path(str(EXAMPLE))

    return run


def test_running_right_takes_the_gems_and_wins(play):
    game = play(COURSE, 200, pygame.K_RIGHT)
    assert game["won"] and [kind for kind, _ in game["things"] if kind == "gem"] == []
    assert set(game["NUMBERS"]) == {kind.name for kind in KINDS}


def test_lava_sends_the_player_back_to_the_flag(play):
    game = play(COURSE.replace("====", "~~~~"), 200, pygame.K_RIGHT)
    assert not game["won"] and 12 <= game["hero"].body.position.x / game["TILE"] < 17


def test_a_lift_carries_the_player(play):
    game = play("..P.......\n..........\n---\n[[lift]]\npath = [[1, 1], [7, 1]]", 60)
    assert game["hero"].on_ground and game["hero"].body.position.x / game["TILE"] > 5


@pytest.mark.parametrize("cave", CAVES, ids=lambda cave: cave.path.stem)
def test_the_player_stands_at_the_start_of_each_cave(play, cave):
    assert play(cave.path, 10)["hero"].on_ground
