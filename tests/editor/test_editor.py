from pathlib import Path

import pygame
import pytest
from pygame import KMOD_CTRL, KMOD_SHIFT

from driving import Driver
from editing import ROOM, Editing
from snagless_game.app import clipboard, keyboard
from snagless_game.colliders import plan
from snagless_game.controls import Controls
from snagless_game.editor import create_level
from snagless_game.editor.keys import COMMANDS
from snagless_game.formats.text.grid import GLYPHS
from snagless_game.level import Block, LevelError, LiftPath, PointLight, Sign
from snagless_game.sim.grid import cell_at
from snagless_game.tiles import KIND, TILE

HALL = ("." * 20 + "\n") * 10 + ".P" + "." * 18 + "\n" + "#" * 20 + "\n"


@pytest.fixture
def hall(tmp_path):
    return Editing(tmp_path / "hall.txt", HALL)


def test_each_tool_does_its_job_and_is_one_step_to_undo(room):
    room.drag((0, 0), (7, 0))
    room.brush("ice")
    room.tap("3")
    room.drag((5, 2), (4, 1))
    room.brush("lava")
    room.tap("4")
    room.drag((7, 1))
    room.tap("5")
    room.drag((1, 2))
    room.drag((0, 1), (3, 1))
    room.tap("2")
    room.drag((0, 3))
    room.tap("3")
    room.drag((6, 3), (7, 3), button=3)
    assert room.rows == ["########", "...PII~~", "....II~~", ".#####.."]
    room.tap(*"zzzzzz", mod=KMOD_CTRL)
    assert room.rows == ROOM.splitlines()[1:]
    assert not room.state.document.unsaved
    room.tap("y", mod=KMOD_CTRL)
    assert room.rows[0] == "########"


def test_resizing_by_key_or_by_edge_leaves_the_map_still_on_screen(room):
    spawn = room.point((1, 2))
    room.tap("left", mod=KMOD_CTRL)
    room.tap("right", mod=KMOD_CTRL | KMOD_SHIFT)
    x, y = room.state.viewport.on_screen(room.state.draft.area).midtop
    room.drag_on_screen((x, y - 4), (x, y - 4 - 2 * TILE))
    assert room.rows == [*["........"] * 4, "..P.....", ".#######"]
    assert room.point((2, 4)) == spawn
    room.tap("escape")
    assert room.world.player.position.x == pytest.approx(2.5 * TILE)


def test_zoom_keeps_the_cell_under_the_pointer(tmp_path):
    game = Editing(tmp_path / "wide.txt", ("." * 400 + "\n") * 140 + "P")
    game.drag_on_screen((600, 60), (-2000, 900), button=2)
    game.send(pygame.MOUSEMOTION, pos=(203, 103))
    cell = game.state.cell
    for turn, zoom in ((1, 2), (1, 2), (-1, 1), (-1, 0.5), (-1, 0.25)):
        game.send(pygame.MOUSEWHEEL, y=turn)
        assert (game.state.viewport.zoom, game.state.cell) == (zoom, cell)
    game.hold("right", 0.1)
    assert game.state.cell[1] > cell[1]


def test_a_play_test_starts_at_the_cursor_and_the_edits_outlive_it(painted):
    painted.send(pygame.MOUSEMOTION, pos=painted.point((5, 1)))
    painted.tap("e")
    painted.wait(0.3)
    assert painted.top == "Play"
    assert tuple(painted.world.player.position) == pytest.approx((5.5 * TILE, 2 * TILE - 7), abs=1)
    painted.tap("e")
    assert painted.state.document.unsaved
    painted.send(pygame.MOUSEMOTION, pos=painted.point((5, 1)))
    painted.tap("e", mod=KMOD_SHIFT)
    assert painted.world.player.position.x == pytest.approx(1.5 * TILE)


def test_a_play_test_from_deep_in_rock_does_not_bury_the_player(tmp_path):
    game = Editing(tmp_path / "deep.txt", "P" + "." * 29 + "\n" + ("#" * 30 + "\n") * 16)
    game.hover((15, 15))
    game.tap("e")
    game.wait(0.2)
    assert not game.world.terrain.kind_at(cell_at(*game.world.player.position)).solid


def test_strokes_reach_the_game_only_with_a_test(hall):
    terrain = hall.world.terrain
    hall.brush("rock")
    hall.tap("3")
    hall.drag((3, 0), (19, 9))
    hall.wait(0.3)
    assert hall.editor.picture.terrain.body_count == len(plan.colliders(hall.level, "sweep")) == 171
    assert terrain.body_count == 1
    hall.tap("e", mod=KMOD_SHIFT)
    assert (hall.top, hall.world.terrain.body_count) == ("Play", 171)
    assert hall.world.terrain is terrain


def test_looking_without_editing_leaves_the_game_as_it_was(tmp_path):
    game = Driver(tmp_path / "room.txt", ".P*SR\n#####")
    game.hold("right", 0.3)
    game.tap("x")
    game.hold("right", 0.3)
    game.tap("x", "e")
    world = game.world
    assert game.app.screens[-1].picture.terrain.kind_at((0, 3)).name == "sand"
    game.tap("o", "l", "h", "escape", "escape")
    assert (game.top, world.terrain.kind_at((0, 3)).name) == ("Play", "empty")
    assert (len(world.pickups.taken), world.terrain.damage) == (1, {(0, 4): 1})


def test_a_level_that_cannot_be_played_says_why_and_stays(tmp_path, monkeypatch):
    monkeypatch.setattr(plan, "MAX_SHAPES", 5)
    room = Editing(tmp_path / "room.txt", ROOM)
    room.brush("sand")
    room.drag((0, 0), (7, 0))
    room.tap("e")
    assert room.top == "Editor"
    assert "more than 5 collision shapes" in room.said[-1]
    room.ctrl("z")
    room.tap("e")
    assert room.top == "Play"


def test_a_sign_is_placed_typed_moved_and_deleted(hall):
    hall.brush("sign")
    hall.drag((5.0, 3.0))
    hall.type("Hello, wörld")
    hall.tap("left", "backspace", "e")  # a letter's key is no command while typing
    hall.tap("z", mod=KMOD_CTRL | pygame.KMOD_RALT)  # nor is AltGr a Ctrl
    hall.tap("return", mod=KMOD_SHIFT)
    hall.tap("return")
    assert hall.level.signs == (Sign(5, 3, "Hello, wör\nd"),)
    hall.drag((5.0, 3.0), (7.3, 4.0))
    assert hall.level.signs[0].x == 7.25
    hall.tap("delete")
    assert not hall.level.signs
    hall.ctrl(*"zz")
    assert hall.level.signs == (Sign(5, 3, "Hello, wör\nd"),)
    hall.ctrl("z")
    assert not hall.level.signs


def test_a_block_is_dragged_out_resized_and_changed(hall):
    hall.brush("block")
    hall.drag((4.25, 5.0), (6.0, 6.5))
    hall.drag((4.25, 5.0), (3.0, 4.75))
    hall.drag_on_screen(hall.field("kind").area.move(-2, 0).midright)
    hall.enter("height", "2,5")
    assert hall.level.blocks == (Block(KIND["ice"], 3, 4.75, 3, 2.5),)
    assert hall.editor.picture.terrain.body_count == 2
    hall.enter("width", "-1")
    hall.enter("x", "left")
    assert "'width' must be a number from" in hall.said[-2]
    assert hall.said[-1] == "Not done: 'x' must be a number"


def test_a_light_takes_a_colour_and_a_radius_and_glows_at_once(hall):
    hall.brush("light")
    hall.drag((5.0, 5.0))
    hall.drag((11.0, 5.0), (9.0, 7.0))
    hall.enter("colour", "#ff0000")
    assert hall.level.lights == (PointLight(5, 5, 4, (255, 0, 0)),)
    spot = hall.point((4, 3))
    lit = hall.app.surface.get_at(spot)
    hall.tap("l")
    unlit = hall.app.surface.get_at(spot)
    assert lit.r / max(lit.b, 1) > 1.5 * unlit.r / max(unlit.b, 1)


def test_a_lift_is_dragged_out_bent_and_straightened(hall):
    hall.brush("lift path")
    hall.drag((3, 8), (9, 8))
    assert hall.level.lifts == (LiftPath(((2, 8), (8, 8))),)
    hall.drag((6.5, 8.2), (6.5, 3.2))
    assert hall.level.lifts[0].path == ((2, 8), (5, 3), (8, 8))
    hall.drag((3.5, 8.2), button=3)
    hall.tap("e", mod=KMOD_SHIFT)
    assert [lift.path.path for lift in hall.world.lifts] == [((5, 3), (8, 8))]


def test_the_right_button_erases_an_item_where_there_is_no_tile_to_erase(tmp_path):
    game = Editing(tmp_path / "a.txt", "P...\n.#..\n####\n---\nsign = [{x=1.5, y=1.5, text='hi'}]")
    game.drag((1, 1), button=3)
    assert (game.rows[1], len(game.level.signs)) == ("....", 1)
    game.drag((1, 1), button=3)
    assert not game.level.signs


def test_the_level_panel_sets_the_name_the_light_and_the_movement(hall):
    hall.tap("t")
    hall.enter("name", "Great hall")
    hall.enter("jump_height", "6")
    x, y = hall.field("ambient").area.midright
    hall.drag_on_screen((x - 20, y), (x + 50, y))
    assert (hall.level.name, hall.level.ambient) == ("Great hall", 1)
    hall.tap("e")
    assert hall.world.player.tuning.jump_height == 6


def test_a_selection_is_moved_mirrored_and_pasted_with_its_items(tmp_path):
    settings = "---\n[[light]]\nx = 0.5  # glow\ny = 0.5\n"
    game = Editing(tmp_path / "a.txt", "./>.....\n.P(.....\n########\n" + settings)
    game.tap("6")
    game.drag((2, 1), (0, 0))
    game.drag((1, 1), (9, 1))
    game.ctrl("f", "c")
    assert game.rows[:2] == [".....<\\.", ".....)P."]
    assert "x = 7.5  # glow" in game.state.draft.version.text()
    assert clipboard.get_text().startswith("<\\.\n)P.\n")
    game.ctrl("v", "f")
    game.drag((1, 1))
    assert game.rows[:2] == ["./>..<\\.", "..(..)P."]
    assert [light.x for light in game.level.lights] == [7.5, 0.5]
    game.ctrl("x")
    assert (game.rows[0], len(game.level.lights)) == (".....<\\.", 1)


def test_text_from_another_program_is_pasted_or_refused(room):
    clipboard.put_text("hello, world")
    room.ctrl("v")
    assert "unknown glyph" in room.said[-1]
    clipboard.put_text("s*\r\n#")
    room.ctrl("v")
    room.drag((5, 1))
    assert room.rows[:2] == ["....S*..", "....#..."]


def test_what_will_not_work_is_marked_until_it_does(hall):
    hall.brush("rail")
    hall.drag((5, 5))
    hall.wait(0.1)
    hall.tap("9")
    assert "no lift uses this rail" in hall.said[-1]
    hall.brush("lift")
    hall.drag((6, 5))
    hall.wait(0.1)
    assert hall.editor.previews.problems == []


def test_its_keys_keep_clear_of_a_layouts_movement_keys(room, monkeypatch):
    swaps = {"a": "q", "q": "a", "w": "z", "z": "w", "-": ")"}
    azerty = {code: swaps.get(name, name) for code, name in keyboard.US_LAYOUT.items()}
    monkeypatch.setattr(keyboard, "layout", lambda: azerty)
    room.hover((1, 2))
    room.tap("q", ")")
    assert (room.state.brush, room.state.viewport.zoom) == ("ground", 0.5)
    room.hover((1, 2))
    room.tap("a")
    assert room.state.brush == "spawn"
    assert COMMANDS["sample"].label(room.app.preferences) == "A"


@pytest.mark.parametrize("size", [(640, 360), (665, 448), (1280, 720)])
def test_every_button_shows_whole_and_apart(room, size):
    room.resize(size)
    boxes = [*room.editor.bars.buttons.values(), *room.editor.bars.slots.values()]
    assert all(room.app.surface.get_rect().contains(box) for box in boxes)
    assert all(len(box.inflate(0, -2).collidelistall(boxes)) == 1 for box in boxes)


def test_the_template_names_every_glyph_and_can_be_won(tmp_path):
    create_level(path := tmp_path / "new.txt")
    words = " ".join([*path.read_text().split(), ""])
    assert all(f" {glyph} {name} " in words for name, glyph in GLYPHS.items())
    game = Driver(path)
    for _ in range(600):
        game.world.step(Controls.RIGHT)
    assert game.world.won


@pytest.mark.parametrize("name", ["new.tmx", "missing/new.txt", "taken.txt"])
def test_a_template_is_refused_where_it_does_not_belong(tmp_path, name):
    (tmp_path / "taken.txt").write_text("mine")
    with pytest.raises(LevelError):
        create_level(tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_manual_lists_every_key(room):
    manual = (Path(__file__).parents[2] / "docs/editor.md").read_text(encoding="utf-8")
    labels = [key.label(room.app.preferences) for key in COMMANDS.values()]
    assert [label for label in labels if f"`{label}`" not in manual] == []
