"""Another program saves the level while the editor has it."""

from itertools import count
from pathlib import Path

import pygame
import pytest

from driving import Driver
from editing import PAINTED, ROOM, Editing
from snagless_game.formats.text.settings_writer import EntryId
from snagless_game.tiles import TILE

SIGN = "[[sign]]\nx = 5\ny = 1\ntext = 'old'\n"
SIGNED = f"{ROOM}---\nambient = 0.5\n{SIGN}"


def save_outside(game, *pieces):
    for text in pieces:
        game.path.write_text(text)
        game.wait(0.3)


def files(game):
    return {path.name: path.read_text() for path in game.path.parent.iterdir()}


@pytest.fixture
def signed(tmp_path):
    (tmp_path / "mine").mkdir()
    game = Editing(tmp_path / "mine" / "room.txt", SIGNED)
    game.tap("6")
    game.drag((5.0, 1.0))
    return game


@pytest.mark.parametrize("cut", ["[[sign]]", "---", "########"])
@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_save_in_two_pieces_gives_what_one_would(signed, cut, is_deleted):
    signed.tap("delete") if is_deleted else signed.enter("text", "new")
    whole = SIGNED.replace("0.5", "0.75")
    save_outside(signed, whole[: whole.index(cut)], whole)
    signed.save()
    expected = whole.replace(SIGN, "") if is_deleted else whole.replace("old", "new")
    assert files(signed) == {"room.txt": expected}
    signed.ctrl("z")
    assert (signed.level.ambient, signed.rows) == (0.5, ROOM.splitlines()[1:])


def test_what_is_painted_between_the_pieces_is_kept(signed):
    signed.enter("text", "new")
    save_outside(signed, SIGNED[: SIGNED.index("amb")])
    signed.tap("1")
    signed.drag((5, 2))
    save_outside(signed, SIGNED[: SIGNED.index("[[")], SIGNED)
    assert [sign.text for sign in signed.level.signs] == ["new"]
    assert (signed.rows, signed.level.ambient) == (PAINTED.splitlines()[1:], 0.5)


@pytest.mark.parametrize("is_saved", [False, True])
def test_an_outside_save_is_one_more_step_in_the_history(painted, is_saved):
    if is_saved:
        painted.save()
    save_outside(painted, f"{painted.path.read_text()}---\nambient = 0.9\n")
    painted.drag((0, 0))
    states = []
    for key in "zzzzyyyy":
        painted.ctrl(key)
        states.append((painted.level.solid_cells, painted.level.ambient))
    assert states[:4] == [(9, 0.9), (9, 0.3), (8, 0.3), (8, 0.3)]
    assert states[4:] == [(9, 0.3), (9, 0.9), (10, 0.9), (10, 0.9)]


def test_an_outside_save_that_is_taken_back_can_be_saved_over(room):
    save_outside(room, "P*\n##")
    room.ctrl("z")
    assert room.state.document.unsaved
    room.drag((5, 2))
    room.ctrl("y", "s")
    assert files(room) == {"room.txt": PAINTED}


def test_a_drag_goes_on_through_an_outside_save(room):
    room.send(pygame.MOUSEBUTTONDOWN, pos=room.point((3, 2)), button=1)
    save_outside(room, ROOM.replace("room\n", "room\n*.......\n"))
    room.hover((6, 2))
    room.send(pygame.MOUSEBUTTONUP, pos=room.point((6, 2)), button=1)
    spawn = room.point((1, 2))
    room.wait(0.3)
    assert room.rows == ["*.......", "........", "........", ".P.####.", "########"]
    assert room.point((1, 3)) == spawn


def test_the_selected_item_stays_selected(signed):
    save_outside(signed, SIGNED.replace("[[", "[[sign]]\nx = 0\ny = 0\ntext = 'first'\n[["))
    assert signed.state.selected_item.text == "old"


def test_selected_cells_stay_selected_as_they_move(room):
    room.tap("6")
    room.drag((0, 2), (2, 3))
    save_outside(room, ROOM.replace("room\n", "room\n*.......\n"))
    room.ctrl("left")
    room.tap("down", mod=pygame.KMOD_CTRL | pygame.KMOD_SHIFT)
    assert room.state.selection == pygame.Rect(1, 3, 3, 1)


def test_an_edit_whose_place_cannot_be_told_keeps_both_versions_and_says_so(tmp_path):
    text = "#########\n#P......#\n#########\n"
    game = Editing(tmp_path / "hall.txt", text.replace("P......", "P.....G"))
    game.brush("gem")
    game.drag((4, 1))
    mine = game.state.draft.version.text()
    save_outside(game, theirs := "###########\n#P.......G#\n###########\n")
    assert "not clear" in game.said[-1]
    game.save()
    kept = [game.path.with_name(f"hall-{tag}.txt").read_text() for tag in ("mine", "other")]
    assert kept == [mine, theirs] and game.path.read_text().count("*") == 1


def test_typing_goes_on_through_a_save_that_moves_the_sign(signed):
    row = signed.field("text")
    signed.drag_on_screen(row.field.typed_area(row.area).center)
    signed.type("ne")
    save_outside(signed, SIGNED.replace("[[", "[[sign]]\nx = 0\ny = 0\ntext = 'a'\n[[")[:-1])
    save_outside(signed, signed.path.read_text().replace("y = 1", "y = 2"))
    signed.type("w")
    assert [(sign.y, sign.text) for sign in signed.level.signs] == [(0, "a"), (2, "new")]


def test_a_first_piece_is_taken_back_if_the_whole_cannot_be_merged(tmp_path):
    rows = ["P.......", "#.#.#...", "..SS....", ".RR.R.R.", "########"]
    game = Editing(tmp_path / "room.txt", "\n".join(rows))
    game.drag((7, 2))
    whole = "\n".join(rows[:2] + rows[3:])
    save_outside(game, whole[:27], whole)
    assert game.rows == [*rows[:2], "..SS...#", *rows[3:]] and "copy" in game.said[-1]


def test_a_save_in_two_pieces_leaves_a_running_player_where_they_were(tmp_path):
    cave = "........\n########\n#......#\n#P*....#\n########\n"
    game = Driver(tmp_path / "cave.txt", cave)
    game.hold("right", 0.3)
    save_outside(game, cave[:22])
    game.hold("right", 0.5)
    save_outside(game, cave)
    world = game.world
    assert (world.player.position.y // TILE, len(world.pickups.taken), world.deaths) == (3, 1, 0)


def test_a_save_that_only_adds_to_the_last_keeps_the_play_between_them(tmp_path):
    game = Driver(tmp_path / "room.txt", ".P*.....\n########\n")
    save_outside(game, first := ".P*....*\n########\n")
    game.hold("right", 0.3)
    save_outside(game, f"{first}---\nambient = 1\n")
    assert (game.world.level.ambient, len(game.world.pickups.taken)) == (1, 1)


@pytest.mark.parametrize("nth", [0, 1, 2])
def test_a_save_is_reloaded_although_one_read_is_denied(painted, monkeypatch, nth):
    painted.path.write_text(ROOM.replace("room\n.", "hall\n*"), newline="")
    real, calls = Path.open, count()

    def denied_once(path, *arguments, **named):
        if path == painted.path and next(calls) == nth:
            raise PermissionError(13, "Access is denied")
        return real(path, *arguments, **named)

    monkeypatch.setattr(Path, "open", denied_once)
    painted.wait(0.3)
    assert painted.state.draft.version.text() == PAINTED.replace("room\n.", "hall\n*")
    assert not painted.play.opened.error


def test_a_save_that_has_my_edits_leaves_nothing_unsaved(painted):
    save_outside(painted, PAINTED)
    assert not painted.state.document.unsaved


def test_a_sign_that_i_deleted_does_not_stop_my_crop_from_being_merged(tmp_path):
    wide = f"P{'.' * 99}\n{'#' * 100}\n---\n[[sign]]\nx = 99\ny = 0\ntext = 'far'\n"
    game = Editing(tmp_path / "wide.txt", wide)
    game.state.draft.update({EntryId("sign"): None})
    game.state.draft.resize(pygame.Rect(0, 0, 4, 2))
    save_outside(game, wide.replace("P.", "P*"))
    assert (game.rows, game.level.signs) == (["P*..", "####"], ())
