"""The widgets that the game and the editor share, and which keys count as the game's."""

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from driving import Driver
from snagless_game.app.widgets.dialogs import NameBox, Question
from snagless_game.app.widgets.menu import MenuItem
from snagless_game.app.widgets.scrolling import Scrolling
from snagless_game.app.widgets.slider import Slider
from snagless_game.level import LevelError


@pytest.fixture
def game(tmp_path):
    return Driver(tmp_path / "room.txt", "#.....#\n#.P..G#\n#######\n")


@given(st.integers(1, 60), st.integers(20, 200), st.integers(-2000, 2000), st.data())
def test_a_revealed_row_is_in_view_and_under_the_pointer(count, height, scrolled, data):
    scrolling, index = Scrolling(15), data.draw(st.integers(0, count - 1))
    scrolling.area, scrolling.height = pygame.Rect(5, 9, 80, height), count * 15
    scrolling.by(scrolled)
    scrolling.reveal(index)
    assert scrolling.area.contains(scrolling.row(index))
    assert scrolling.index_at(scrolling.row(index).center) == index
    in_view = [n for n in range(count) if scrolling.area.colliderect(scrolling.row(n))]
    assert list(scrolling.visible(count)) == in_view


def test_a_slider_keeps_to_its_steps_and_its_range():
    slider, bar = Slider(1, 5, 0.5), pygame.Rect(100, 0, 40, 6)
    assert [slider.value_at(bar, x) for x in (0, 106, 120, 999)] == [1, 1.5, 3, 5]
    assert (slider.nudged(2, 1), slider.nudged(1.2, -1)) == (2.5, 1)


def test_a_question_closes_before_its_answer_runs_and_esc_gives_none(game):
    seen = []
    for key in ("escape", "return"):
        game.app.push(Question(game.app, "Sure?", MenuItem("Yes", lambda: seen.append(game.top))))
        game.tap(key)
    assert seen == ["Play"] and game.top == "Play"


def test_a_name_stays_in_its_folder_and_a_failure_brings_the_box_back(game, tmp_path):
    def refuse(path):
        raise LevelError(path, "the disk is full")

    game.app.push(NameBox(game.app, "Save as", tmp_path, "old", refuse))
    game.type("../new")
    game.tap("return")
    assert game.top == "NameBox" and game.app.notice == f"{tmp_path / 'new.txt'}: the disk is full"


@pytest.mark.parametrize("way_in", ["down", "e", "tab", "escape"])
def test_a_chord_of_the_system_s_is_not_an_action_on_any_screen(game, way_in):
    game.tap(way_in)
    screen, mode = game.top, game.world.mode
    for mod in pygame.KMOD_LGUI, pygame.KMOD_RCTRL, pygame.KMOD_LALT:
        for key in "m", "h", "tab", "f4", "space", "w":
            game.tap(key, mod=mod)
            assert game.top == screen and game.world.mode == mode and not game.app.notice
            assert game.world.player.velocity.y > -1


def test_caps_lock_shift_and_a_modifier_that_jumps_make_no_chord(game):
    game.app.preferences.bind("jump", pygame.key.name(pygame.K_LCTRL))
    game.tap("h", mod=pygame.KMOD_LCTRL | pygame.KMOD_CAPS | pygame.KMOD_LSHIFT)
    assert game.top == "Help"


@pytest.mark.parametrize(("key", "screen"), [("e", "Editor"), ("tab", "Compare")])
def test_the_win_panel_leads_to_the_editor_and_the_side_by_side(game, key, screen):
    game.hold("right", 1.5)
    assert game.top == "Results"
    game.tap(key)
    assert [type(each).__name__ for each in game.app.screens] == ["Play", screen]
