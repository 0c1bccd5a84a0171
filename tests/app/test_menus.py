"""The menus, and what the game remembers between runs."""

from argparse import Namespace
from dataclasses import replace
from math import prod
from pathlib import Path

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from driving import CAVES, Driver
from snagless_game.app.campaign import SHIPPED
from snagless_game.app.level_file import LevelFile
from snagless_game.app.scaling import LARGEST_SIZE, SIZE, fit
from snagless_game.commands import launch
from snagless_game.screens import progress
from snagless_game.screens.menus import file_menus
from snagless_game.sim.grid import in_pixels

FIXTURES = Path(__file__).parents[1] / "formats/fixtures"
ROOM = "#....#\n#.P..#\n######\n"


@pytest.fixture
def game(tmp_path):
    return Driver(tmp_path / "room.txt", ROOM, tmp_path / "settings.json")


def touch(game, thing, index=0):
    game.world.place(game.world.player, in_pixels(game.world.level.places(thing)[index]))
    game.tap("up")


def started_again(game, settings):
    game.app.quit()
    game = Driver(CAVES[0].path, preferences_path=settings)
    game.app.pop()
    options = Namespace(file=None, replay=None, merge=None, guard=None, player=None)
    launch._continue(options, SHIPPED, game.app)
    game.play = game.app.screens[0]
    return game


def test_a_won_level_keeps_its_records_and_leads_on_to_the_ending(tmp_path):
    levels, settings = CAVES, tmp_path / "settings.json"
    game = Driver(levels[-2].path, preferences_path=settings)
    for level in levels[-2:]:
        assert game.play.opened.file == level
        touch(game, "gem")
        touch(game, "goal")
        game.wait(1.3)
        game.tap("return")
    assert game.app.screens[-1].heading == "Daylight at last"
    game = started_again(game, settings)
    assert progress.summary(game.app.preferences, SHIPPED) == "2 of 8 levels finished, 2 gems found"
    game.choose("Levels")
    values = [item.value for item in game.app.screens[-1].items()]
    assert ["gems 1/" in value for value in values[:8]] == [False] * 6 + [True] * 2
    assert "best 0:00" in values[7]


@pytest.mark.parametrize(("keys", "counts"), [("pp", True), ("p.p", False), (",,,", False)])
def test_stepping_and_slow_motion_earn_no_best_time(keys, counts):
    game = Driver(CAVES[0].path)
    for key in keys:
        game.tap(key)
        game.wait(0.05)
    touch(game, "goal")
    assert "caves/1-seams.txt" in game.app.preferences.gems
    assert bool(game.app.preferences.best_ticks) == counts


def test_continue_goes_back_to_the_flag_with_the_gems_but_earns_no_best_time(tmp_path):
    settings = tmp_path / "settings.json"
    game = Driver(CAVES[2].path, preferences_path=settings)
    touch(game, "checkpoint")
    touch(game, "gem")
    flag, gems = game.world.pickups.checkpoint, game.world.pickups.taken
    game = started_again(game, settings)
    game.choose("Continue")
    assert game.play.opened.file == CAVES[2] and game.world.pickups.taken == gems
    assert game.world.player.position.get_distance(in_pixels(flag)) < 8
    touch(game, "goal")
    assert not game.app.preferences.best_ticks
    assert started_again(game, settings).play.opened.file == CAVES[3]


def test_a_key_is_rebound_and_a_clash_is_explained(game):
    game.tap("escape")
    game.choose("Options", "Keys…", "jump")
    game.tap("m")
    assert game.app.notice == 'M was the key for "merged or per-tile", which is now Space'
    game.tap("escape", "escape", "escape", "m")
    assert game.top == "Play" and game.world.player.velocity.y < 0
    assert game.app.preferences.name_keys("{jump} {nonsense} {0}") == "M {nonsense} {0}"


def test_a_second_enter_on_the_list_of_keys_restores_nothing(game):
    game.app.preferences.bind("jump", "q")
    game.tap("escape")
    game.choose("Options", "Keys…")
    game.tap("return", "escape")
    assert game.app.preferences.action_of("q") == "jump"
    game.choose("Restore the defaults")
    assert game.app.preferences.action_of("q") is None and "default" in game.app.notice


def test_new_makes_a_level_and_edits_it_but_replaces_none(game, tmp_path, monkeypatch):
    monkeypatch.setattr(file_menus, "data_folder", lambda: tmp_path)
    game.tap("escape")
    game.choose("New level…")
    game.type("../room")
    game.tap("return")
    assert game.top == "NewLevel" and "already" in game.app.notice and game.path.read_text() == ROOM
    game.tap("backspace")
    game.type("f")
    game.tap("return")
    assert game.top == "Editor" and game.play.opened.file.path == tmp_path / "roof.txt"


def test_open_walks_folders_and_recent_leads_back(game, tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/deep.txt").write_text(ROOM)
    game.tap("escape")
    game.choose("Open…", "maps/", "deep.txt")
    assert game.top == "Play" and game.world.level.id == "deep"
    game = started_again(game, tmp_path / "settings.json")
    game.choose("Recent")
    assert [item.label for item in game.app.screens[-1].items()] == ["deep.txt", "room.txt"]
    game.choose("room.txt")
    assert game.top == "Play" and game.world.level.id == "room"


@pytest.mark.parametrize("key", ["up", "escape", "e", "tab"])
def test_a_dropped_file_opens_from_any_screen_unless_it_is_broken(game, tmp_path, key):
    game.tap(key)
    top, dropped = game.top, tmp_path / "dropped.txt"
    dropped.write_text("?")
    game.send(pygame.DROPFILE, file=str(dropped))
    assert game.top == top and "dropped.txt:1:1" in game.app.notice
    dropped.write_text(ROOM)
    game.send(pygame.DROPFILE, file=str(dropped))
    assert game.top == "Play" and game.world.level.id == "dropped"


def test_levels_lists_the_open_file_s_rooms_first():
    game = Driver(FIXTURES / "ldtk/caves.ldtk")
    game.tap("escape")
    game.choose("Levels")
    second = game.app.screens[-1].items()[1].label
    game.choose(second)
    assert game.world.level.id == second and game.play.opened.file.path == game.path


@pytest.mark.parametrize("window", [(1080, 1920), (640, 1400), (5120, 1080)])
def test_upright_and_very_wide_displays_have_no_bars(window):
    assert fit(window).area.contains((0, 0), window)


@given(st.integers(1, 5000), st.integers(1, 3000), st.booleans())
def test_the_picture_fills_the_window_with_square_pixels(width, height, whole):
    size, area = fitted = fit((width, height), whole)
    for axis, side in enumerate((width, height)):
        assert SIZE[axis] <= size[axis] and prod(size) <= prod(LARGEST_SIZE)
        is_largest = prod(size) + max(size) > prod(LARGEST_SIZE)
        assert is_largest or 0 <= area.size[axis] - side <= fitted.scale + 1
        assert area.size[axis] == pytest.approx(size[axis] * fitted.scale, rel=0.005, abs=2)
    assert not whole or fitted.scale <= 1 or fitted.scale.is_integer()
    assert fitted.scale.is_integer() or (area.right <= width and area.bottom <= height)


@pytest.mark.parametrize("doubts", [(), ("which layer is the floor",)])
def test_the_layers_panel_opens_by_itself_only_on_a_doubtful_map(game, monkeypatch, doubts):
    load = LevelFile.load
    monkeypatch.setattr(LevelFile, "load", lambda file: replace(load(file), doubts=doubts))
    game.tap("f4")
    assert game.top == "Play"
    game.send(pygame.DROPFILE, file=str(FIXTURES / "tiled/hill.tmx"))
    assert game.top == ("Layers" if doubts else "Play")
    game.app.pop_to(game.play)
    game.tap("escape")
    game.choose("Layers")
    assert game.top == "Layers"
