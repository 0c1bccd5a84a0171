"""Going to and fro between the editor and play."""

import pygame
import pytest

from driving import Driver, key_event
from editing import PAINTED, ROOM, Editing
from snagless_game import formats
from snagless_game.tiles import TILE

CLIFF = "......\n" * 3 + "....G.\n" + "...III\n" * 5 + ".P.III\n######\n"


def tune_the_jump(game, height):
    game.tap("t")
    [row] = [r for r in game.play.instruments.tuner.panel.rows if r.field.name == "jump_height"]
    game.send(pygame.MOUSEBUTTONDOWN, button=1, pos=row.field.typed_area(row.area).center)
    game.type(str(height))
    game.tap("return", "t")


def test_play_the_trail_the_arcs_and_the_file_share_one_movement(tmp_path):
    game = Editing(tmp_path / "cliff.txt", CLIFF)
    game.tap("e", mod=pygame.KMOD_SHIFT)
    tune_the_jump(game, 7.5)
    game.app.frame(1 / 60, [key_event(pygame.KEYDOWN, "space")])
    game.hold("right", 1)
    game.wait(1)
    assert game.top == "Results"
    game.tap("e")
    game.hover((1, 9))
    game.settle()
    previews = game.editor.previews
    assert previews.trail.trace.count("win") == 1
    assert previews.arcs.jumps[-1, False].points[:, 1].min() < 3 * TILE
    game.save()
    assert formats.load(game.path).tuning.jump_height == 7.5
    game.ctrl("z")
    game.settle()
    assert previews.trail.trace.count("win") == 0
    game.tap("escape")
    assert game.world.player.tuning.jump_height == 3.3


def test_tuned_movement_is_kept_by_ctrl_s_and_else_is_no_reason_to_ask(tmp_path):
    game = Driver(tmp_path / "room.txt", ROOM)
    tune_the_jump(game, 5)
    assert not game.play.asks_before(pytest.fail)
    game.tap("s", mod=pygame.KMOD_CTRL)
    assert formats.load(game.path).tuning.jump_height == 5 and not game.play.opened.is_tuned


def test_a_death_returns_to_where_the_test_began_until_a_flag_is_passed(tmp_path):
    game = Editing(tmp_path / "pit.txt", "P..........\n#####.#####")
    game.hover((7, 0))
    game.tap("e")
    game.hold("left", 0.25)
    game.wait(1.5)
    assert (game.world.deaths, game.world.player.position.x // TILE) == (1, 7)
    game.tap("e")
    game.drag((10, 0))
    game.settle()
    assert game.editor.previews.trail.trace.points[-1][0] // TILE == 7


@pytest.mark.parametrize("keys", [["e"], ["e", "escape"], ["e", "tab"]])
def test_ctrl_s_saves_in_a_play_test_and_whatever_covers_it(painted, keys):
    painted.tap(*keys)
    painted.save()
    assert (painted.path.read_text(), painted.said[-1]) == (PAINTED, "Saved room.txt")


def test_escape_returns_to_play_as_it_was_with_the_edits(tmp_path):
    game = Editing(tmp_path / "room.txt", ".......\nP*.....\n#######")
    game.tap("escape")
    game.hold("right", 0.2)
    game.tap("e")
    game.drag((6, 1))
    game.ctrl("up")
    game.tap("escape")
    assert (game.world.level.solid_cells, game.world.pickups.taken) == (8, {(1.5, 2.5)})


def test_an_items_panel_moves_only_if_it_would_cover_the_item(tmp_path):
    game = Editing(tmp_path / "wide.txt", ("." * 38 + "\n") * 15 + "P\n#")
    game.brush("light")
    sides = []
    for start, end in (20, 20), (20, 34), (34, 20), (20, 16), (16, 2), (2, 20):
        game.drag((start + 0.0, 2.0), (end + 0.0, 2.0))
        sides.append("left" if game.editor.panel.area.x < 100 else "right")
    assert sides == ["right", "left", "left", "left", "right", "right"]
