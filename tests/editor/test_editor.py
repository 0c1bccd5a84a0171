import shutil
from pathlib import Path

import pygame
import pytest
from pygame import KMOD_CTRL, KMOD_SHIFT, Rect

from driving import Driver
from snagless_game import formats
from snagless_game.app import level_file
from snagless_game.colliders import plan
from snagless_game.editor import bars, create_level, storage
from snagless_game.editor.keys import KEYS
from snagless_game.formats.text.writer import GLYPHS, NAMES
from snagless_game.level import LevelError
from snagless_game.tiles import TILE

TESTS = Path(__file__).parents[1]
ROOM = "; a room\n........\n........\n.P......\n########\n"
PAINTED = ROOM.replace(".P......", ".P...#..")


class Editing(Driver):
    def __init__(self, path, drawing=None):
        super().__init__(path, drawing)
        self.said = []
        self.app.say = self.said.append
        self.tap("e")
        self.editor = self.app.screens[-1]

    @property
    def rows(self):
        return ["".join(GLYPHS[NAMES[code]] for code in row) for row in self.editor.draft.grid]

    def point(self, cell):
        return self.editor.canvas.on_screen(Rect(cell, (1, 1))).center

    def drag_on_screen(self, start, end, button=1):
        self.send(pygame.MOUSEBUTTONDOWN, pos=start, button=button)
        self.send(pygame.MOUSEMOTION, pos=end)
        self.send(pygame.MOUSEBUTTONUP, pos=end, button=button)

    def drag(self, start, end=None, button=1):
        self.drag_on_screen(self.point(start), self.point(end or start), button)

    def choose(self, name):
        slot = bars.SLOTS[NAMES.index(name)].center
        self.drag_on_screen(slot, slot)

    def save(self):
        self.tap("s", mod=KMOD_CTRL)


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "user_data_path", lambda *_, **__: tmp_path / "data")
    return tmp_path / "data" / "levels"


@pytest.fixture
def room(tmp_path):
    (tmp_path / "mine").mkdir()
    return Editing(tmp_path / "mine" / "room.txt", ROOM)


@pytest.fixture
def painted(room):
    room.drag((5, 2))
    return room


def test_each_tool_does_its_job_and_is_one_step_to_undo(room):
    room.drag((0, 0), (7, 0))
    room.choose("ice")
    room.tap("3")
    room.drag((5, 2), (4, 1))
    room.choose("lava")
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
    assert not room.editor.unsaved
    room.tap("y", mod=KMOD_CTRL)
    assert room.rows[0] == "########"


def test_resizing_by_key_or_by_edge_leaves_the_map_still_on_screen(room):
    spawn = room.point((1, 2))
    room.tap("left", mod=KMOD_CTRL)
    room.tap("right", mod=KMOD_CTRL | KMOD_SHIFT)
    x, y = room.editor.canvas.on_screen(room.editor.draft.area).midtop
    room.drag_on_screen((x, y - 4), (x, y - 4 - 2 * TILE))
    assert room.rows == [*["........"] * 4, "..P.....", ".#######"]
    assert room.point((2, 4)) == spawn
    room.tap("escape")
    assert room.world.player.position.x == pytest.approx(2.5 * TILE)


def test_zoom_keeps_the_cell_under_the_pointer(tmp_path):
    game = Editing(tmp_path / "wide.txt", ("." * 400 + "\n") * 140 + "P")
    game.drag_on_screen((600, 60), (-2000, 900), button=2)
    game.send(pygame.MOUSEMOTION, pos=(203, 103))
    cell = game.editor.hand.cell
    for turn, zoom in ((1, 2), (1, 2), (-1, 1), (-1, 0.5), (-1, 0.25)):
        game.send(pygame.MOUSEWHEEL, y=turn)
        assert (game.editor.canvas.zoom, game.editor.hand.cell) == (zoom, cell)
    game.hold("right", 0.1)
    assert game.editor.hand.cell[0] > cell[0]


def test_a_play_test_starts_at_the_cursor_and_the_edits_outlive_it(painted):
    painted.send(pygame.MOUSEMOTION, pos=painted.point((5, 1)))
    painted.tap("e")
    painted.wait(0.3)
    assert painted.top == "Play"
    assert tuple(painted.world.player.position) == pytest.approx((5.5 * TILE, 2 * TILE - 7), abs=1)
    painted.tap("e")
    assert painted.editor.unsaved
    painted.send(pygame.MOUSEMOTION, pos=painted.point((5, 1)))
    painted.tap("e", mod=KMOD_SHIFT)
    assert painted.world.player.position.x == pytest.approx(1.5 * TILE)


def test_looking_without_editing_leaves_the_game_as_it_was(room):
    world = room.world
    room.tap("n", "o", "h", "escape", "escape")
    assert (room.top, room.world) == ("Play", world)


def test_a_level_that_cannot_be_played_says_why_and_stays(room, monkeypatch):
    monkeypatch.setattr(plan, "MAX_SHAPES", 5)
    room.choose("sand")
    room.drag((0, 0), (7, 0))
    room.tap("e")
    assert room.top == "Editor"
    assert "more than 5 collision shapes" in room.said[-1]


def test_a_save_is_not_taken_for_an_outside_change(painted):
    painted.save()
    painted.wait(0.4)
    assert painted.path.read_text() == PAINTED
    assert painted.said == ["Saved room.txt"]
    painted.tap("z", mod=KMOD_CTRL)
    assert painted.editor.unsaved


def test_an_outside_change_is_followed_when_nothing_is_unsaved(room):
    room.path.write_text("P..\n###")
    room.wait(0.4)
    room.drag((2, 0))
    room.save()
    assert room.path.read_text() == "P.#\n###"


@pytest.mark.parametrize("wait", [0, 0.4])
@pytest.mark.parametrize("theirs", ["P\n#", "half-writt?"])
def test_both_versions_survive_a_change_on_disk(painted, theirs, wait):
    painted.path.write_text(theirs)
    painted.wait(wait)
    painted.save()
    copy = painted.path.with_name("room-2.txt")
    assert (painted.path.read_text(), copy.read_text()) == (theirs, PAINTED)
    assert str(copy) in painted.said[-1]
    assert painted.play.sitting.file.path == copy


def test_a_file_that_broke_before_the_editor_opened_is_not_written_over(tmp_path):
    game = Driver(tmp_path / "room.txt", ROOM)
    game.path.write_text("broken?")
    game.tap("e")
    game.tap("s", mod=KMOD_CTRL)
    assert game.path.read_text() == "broken?"
    assert formats.load(tmp_path / "room-2.txt").solid_cells == 8


def test_quitting_keeps_unsaved_work_once_and_beside_older_work(painted, capsys):
    older = painted.path.with_name("room-unsaved.txt")
    older.write_text("older")
    painted.send(pygame.QUIT)
    texts = {path.name: path.read_text() for path in painted.path.parent.iterdir()}
    assert texts == {"room.txt": ROOM, older.name: "older", "room-unsaved-2.txt": PAINTED}
    assert "room-unsaved-2.txt" in capsys.readouterr().err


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
        monkeypatch.setattr(storage.os, "access", lambda path, _: path != folder)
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
    painted.send(pygame.QUIT)
    assert PAINTED in capsys.readouterr().err


def test_another_editors_map_is_saved_as_a_text_copy(tmp_path):
    folder = shutil.copytree(TESTS / "formats/fixtures/tiled", tmp_path / "maps")
    before = (folder / "hill.tmx").read_bytes()
    game = Editing(folder / "hill.tmx")
    game.save()
    assert (folder / "hill.tmx").read_bytes() == before
    assert (formats.load(folder / "hill.txt").cells == game.world.level.cells).all()
    assert "hill.txt" in game.said[-1]
    assert "art" in game.said[-1].splitlines()[-1]


def test_the_template_names_every_glyph_and_can_be_won(tmp_path):
    create_level(path := tmp_path / "new.txt")
    assert all(f"{glyph} {name}" in path.read_text() for name, glyph in GLYPHS.items())
    game = Driver(path)
    game.app.devices.translate(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_RIGHT))
    for _ in range(600):
        game.world.step(game.app.devices.controls())
    assert game.world.won


@pytest.mark.parametrize("name", ["new.tmx", "missing/new.txt", "taken.txt"])
def test_a_template_is_refused_where_it_does_not_belong(tmp_path, name):
    (tmp_path / "taken.txt").write_text("mine")
    with pytest.raises(LevelError):
        create_level(tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_manual_lists_every_key(room):
    manual = (TESTS.parent / "docs/editor.md").read_text(encoding="utf-8")
    labels = [key.label(room.app.preferences) for key in KEYS.values()]
    assert [label for label in labels if f"`{label}`" not in manual] == []


def test_the_results_still_come_if_the_level_is_saved_as_a_copy_just_after_the_win(tmp_path):
    game = Driver(tmp_path / "room.txt", "PG.\n###")
    game.path.chmod(0o444)
    game.hold("right", 0.2)
    game.tap("e")
    game.tap("s", mod=KMOD_CTRL)
    game.tap("escape")
    assert game.play.sitting.file.path.name == "room-2.txt"
    game.wait(1)
    assert game.top == "Results"
