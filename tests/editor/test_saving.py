import os
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import pygame
import pytest
from pygame import KMOD_CTRL

from driving import Driver
from editing import PAINTED, ROOM, Editing
from snagless_game import formats
from snagless_game.app import level_file
from snagless_game.editor.document import recovery
from snagless_game.screens.play.recovery import offer_recovery

TESTS = Path(__file__).parents[1]


def test_a_save_is_not_taken_for_an_outside_change(painted):
    painted.save()
    painted.wait(0.4)
    assert painted.path.read_text() == PAINTED
    assert painted.said == ["Saved room.txt"]
    painted.tap("z", mod=KMOD_CTRL)
    assert painted.state.document.unsaved


def test_an_outside_change_is_followed_when_nothing_is_unsaved(room):
    room.path.write_text("P..\n###")
    room.wait(0.4)
    room.drag((2, 0))
    room.save()
    assert room.path.read_text() == "P.#\n###"


@pytest.mark.parametrize("wait", [0, 0.4])
@pytest.mark.parametrize("theirs", ["P\n#", "half-writt?"])
def test_both_versions_survive_a_change_that_cannot_be_merged(painted, theirs, wait):
    painted.path.write_text(theirs)
    painted.wait(wait)
    painted.save()
    copy = painted.path.with_name("room-2.txt")
    assert (painted.path.read_text(), copy.read_text()) == (theirs, PAINTED)
    assert str(copy) in painted.said[-1]
    assert painted.play.opened.file.path == copy


def test_a_file_that_broke_before_the_editor_opened_is_not_written_over(tmp_path):
    game = Driver(tmp_path / "room.txt", ROOM)
    game.path.write_text("broken?")
    game.tap("e")
    game.tap("s", mod=KMOD_CTRL)
    assert game.path.read_text() == "broken?"
    assert formats.load(tmp_path / "room-2.txt").solid_cells == 8


def leave_by(game, way):
    other = game.path.with_name("two.txt")
    other.write_text("P\n#")
    if way == "the window's button":
        game.send(pygame.QUIT)
    elif way == "a dropped file":
        game.send(pygame.DROPFILE, file=str(other))
    else:
        game.tap("escape", "escape")
        game.choose("Quit")


WAYS_OUT = ["the window's button", "a dropped file", "the menu"]


@pytest.mark.parametrize("way", WAYS_OUT)
@pytest.mark.parametrize(("answer", "text"), [("Save them", PAINTED), ("Throw them away", ROOM)])
def test_leaving_with_unsaved_edits_asks(painted, way, answer, text):
    painted.wait(0.6)
    leave_by(painted, way)
    painted.choose(answer)
    assert not painted.app.screens or painted.play.opened.file.path.name == "two.txt"
    assert painted.path.read_text() == text
    assert {path.name for path in painted.path.parent.iterdir()} == {"room.txt", "two.txt"}
    assert list(recovery.folder().iterdir()) == []


@pytest.mark.parametrize("way", WAYS_OUT)
def test_the_question_can_be_backed_out_of(painted, way):
    leave_by(painted, way)
    painted.choose("Stay here")
    assert painted.play.opened.file.path == painted.path and painted.state.document.unsaved


def test_a_failed_save_does_not_leave(painted, data_folder):
    shutil.rmtree(painted.path.parent)
    data_folder.parent.write_text("a file where the folder should be")
    painted.send(pygame.QUIT)
    painted.choose("Save them")
    assert painted.top == "Editor" and painted.said[-1].startswith("Not saved")


def test_closing_the_window_twice_leaves_the_edits_for_the_next_start(painted, capsys):
    painted.send(pygame.QUIT)
    painted.send(pygame.QUIT)
    assert [edits.text for _, edits in recovery.abandoned()] == [PAINTED]
    assert "next start" in capsys.readouterr().err
    assert list(painted.path.parent.iterdir()) == [painted.path]


@pytest.mark.parametrize("keys", [[], ["e"]], ids=["in the editor", "in a play test"])
def test_save_as_moves_the_level_to_a_new_file(painted, keys):
    painted.tap(*keys)
    painted.tap("s", mod=KMOD_CTRL | pygame.KMOD_SHIFT)
    painted.type("attic")
    painted.tap("return")
    attic = painted.path.with_name("attic.txt")
    assert (painted.path.read_text(), attic.read_text()) == (ROOM, PAINTED)
    assert painted.play.opened.file.path == attic and not painted.state.document.unsaved


def test_a_share_that_refuses_chmod_is_saved_to_in_place(painted, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(1, "Operation not permitted")

    monkeypatch.setattr(os, "chmod", refuse)
    painted.save()
    assert [path.read_text() for path in painted.path.parent.iterdir()] == [PAINTED]


@pytest.mark.parametrize("call", ["replace", "open"])
@pytest.mark.parametrize("nth", [0, 1, 2])
def test_one_denial_of_access_does_not_fork_the_file(painted, monkeypatch, call, nth):
    real, calls = getattr(Path, call), count()

    def denied_once(*arguments, **named):
        if next(calls) == nth:
            raise PermissionError(13, "Access is denied")
        return real(*arguments, **named)

    with monkeypatch.context() as patch:
        patch.setattr(Path, call, denied_once)
        painted.save()
    assert [path.read_text() for path in painted.path.parent.iterdir()] == [PAINTED]


def test_a_folder_where_no_file_can_be_replaced_costs_one_copy(painted, data_folder, monkeypatch):
    real = Path.replace

    def replace(path, target):
        if target.parent == painted.path.parent and target.exists():
            raise OSError(16, "Device or resource busy")
        return real(path, target)

    monkeypatch.setattr(Path, "replace", replace)
    for column in range(3):
        painted.drag((column, 0))
        painted.save()
    assert len([*painted.path.parent.iterdir(), *data_folder.iterdir()]) == 2


def test_a_read_only_file_gets_a_copy_beside_it(painted):
    painted.path.chmod(0o444)
    painted.save()
    assert painted.path.read_text() == ROOM
    assert painted.path.with_name("room-2.txt").read_text() == PAINTED


@pytest.mark.parametrize("obstacle", ["installed", "read-only folder", "folder gone"])
def test_the_data_folder_takes_what_the_levels_cannot(painted, obstacle, data_folder, monkeypatch):
    folder = painted.path.parent
    if obstacle == "installed":
        monkeypatch.setattr(level_file, "SHIPPED_FOLDER", folder)
    elif obstacle == "read-only folder":
        real = Path.open

        def opened(path, mode="r", *others, **named):
            if path.parent == folder and "r" not in mode:
                raise PermissionError(13, "Permission denied")
            return real(path, mode, *others, **named)

        monkeypatch.setattr(Path, "open", opened)
    else:
        shutil.rmtree(folder)
    painted.save()
    assert str(data_folder / "room.txt") in painted.said[-1]
    painted.drag((0, 0))
    painted.save()
    assert [path.name for path in data_folder.iterdir()] == ["room.txt"]
    assert formats.load(data_folder / "room.txt").solid_cells == 10
    assert [path.read_text() for path in folder.glob("*")] in ([ROOM], [])


def test_with_nowhere_to_write_the_work_is_printed(painted, data_folder, capsys):
    shutil.rmtree(painted.path.parent)
    data_folder.parent.write_text("a file where the folder should be")
    painted.save()
    assert painted.said[-1].startswith("Not saved")
    recovery.folder().parent.write_text("another")
    painted.app.quit()
    assert PAINTED in capsys.readouterr().err.replace("\r", "")


def test_another_editors_map_is_saved_as_a_text_copy(tmp_path):
    folder = shutil.copytree(TESTS / "formats/fixtures/tiled", tmp_path / "maps")
    before = (folder / "hill.tmx").read_bytes()
    game = Editing(folder / "hill.tmx")
    game.save()
    assert (folder / "hill.tmx").read_bytes() == before
    assert (formats.load(folder / "hill.txt").cells == game.world.level.cells).all()
    assert "hill.txt" in game.said[-1]
    assert "art" in game.said[-1].splitlines()[-1]


def test_the_results_still_come_if_the_level_is_saved_as_a_copy_just_after_the_win(tmp_path):
    game = Driver(tmp_path / "room.txt", "PG.\n###")
    game.path.chmod(0o444)
    game.hold("right", 0.2)
    game.tap("e")
    game.tap("s", mod=KMOD_CTRL)
    game.tap("escape")
    assert game.play.opened.file.path.name == "room-2.txt"
    game.wait(1)
    assert game.top == "Results"


@pytest.mark.parametrize("when", ["before it is noticed", "in the editor", "in a play test"])
def test_an_outside_save_and_unsaved_edits_give_one_level(painted, when):
    if when == "in a play test":
        painted.tap("escape")
    painted.path.write_text(ROOM.replace("room\n.", "hall\n*"))
    if when != "before it is noticed":
        painted.wait(0.4)
        if when == "in the editor":
            painted.tap("escape")
        level = painted.world.level
        assert (level.places("gem"), level.solid_cells) == ([(0.5, 0.5)], 9)
        painted.tap("e")
    painted.save()
    assert painted.path.read_text() == PAINTED.replace("room\n.", "hall\n*")
    assert list(painted.path.parent.iterdir()) == [painted.path]


def test_where_both_changed_one_cell_the_other_version_is_kept_beside_the_level(painted):
    painted.path.write_text(theirs := ROOM.replace(".P......", ".P...R.*"))
    painted.wait(0.4)
    assert "Both changed cell 5, 2" in painted.said[-1]
    painted.save()
    assert painted.path.read_text() == ROOM.replace(".P......", ".P...#.*")
    assert painted.path.with_name("room-other.txt").read_text() == theirs


def restarted_after_a_kill(game, other_level):
    game.wait(0.6)
    game.state.document._recovery._writer.shutdown()
    assert list(recovery.abandoned()) == []  # its editor is still running
    game.state.document._recovery._lock.release(force=True)  # as the system does at a kill
    game = Driver(other_level, "P\n#")
    offer_recovery(game.app, game.play)
    return game


KEEP_A_COPY = """
import sys
from pathlib import Path
from snagless_game.editor.document import recovery
recovery.folder = lambda: Path(sys.argv[1])
copy = recovery.RecoveryCopy()
copy.keep(lambda: recovery.Edits("a.txt", None, "P", (0, 0), "P#"))
copy._last.result()
print("kept", flush=True)
input()
"""


def test_a_copy_is_offered_only_once_its_process_has_gone_whatever_the_clock_says():
    command = [sys.executable, "-c", KEEP_A_COPY, recovery.folder()]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as editor:
        assert any(line.startswith(b"kept") for line in editor.stdout)
        for path in recovery.folder().iterdir():
            os.utime(path, (0, 0))
        assert list(recovery.abandoned()) == []
        editor.kill()
    assert [edits.text for _, edits in recovery.abandoned()] == ["P#"]


def test_edits_outlive_a_kill_and_join_what_was_saved_since(painted, tmp_path):
    painted.ctrl("left")
    game = restarted_after_a_kill(painted, tmp_path / "other.txt")
    painted.path.write_text(ROOM.replace("room\n.", "room\n*"))
    game.choose("Restore them")
    game.tap("s", mod=KMOD_CTRL)
    assert painted.path.read_text() == "; a room\n.*.......\n.........\n..P...#..\n.########\n"
    assert list(recovery.folder().iterdir()) == []


def test_edits_to_a_level_that_has_gone_come_back_as_a_file(painted, tmp_path):
    game = restarted_after_a_kill(painted, tmp_path / "other.txt")
    painted.path.unlink()
    game.choose("Restore them")
    assert game.play.opened.file.path.read_text() == PAINTED


@pytest.mark.parametrize(("answer", "copies"), [("Ask me next time", 1), ("Throw them away", 0)])
def test_a_recovery_copy_goes_only_when_told_to(painted, tmp_path, answer, copies):
    game = restarted_after_a_kill(painted, tmp_path / "other.txt")
    game.choose(answer)
    assert (game.top, len(list(recovery.abandoned()))) == ("Play", copies)


def test_edits_that_are_undone_leave_nothing_to_recover(painted, tmp_path):
    painted.wait(0.6)
    painted.ctrl("z")
    assert restarted_after_a_kill(painted, tmp_path / "other.txt").top == "Play"


def test_a_level_read_again_between_visits_is_the_one_that_is_edited(room):
    room.tap("escape")
    room.path.write_text("P.*\n###")
    room.play.opened.adopt(room.file.load())
    room.tap("e")
    assert room.rows == ["P.*", "###"]
