"""A folder of levels is a campaign."""

import json
import shutil
from pathlib import Path

import pygame
import pytest

from driving import CAVES, Driver
from snagless_game.app.widgets import clock_text
from snagless_game.cli import main
from snagless_game.editor.document.storage import data_folder
from snagless_game.sim.grid import in_pixels
from snagless_game.view import assets
from snagless_game.view.sprites import image

ROOM = "#........#\n#P.K.*..G#\n##########\n"
FIXTURES = Path(__file__).parents[1] / "formats/fixtures"


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "mines").mkdir()
    for depth, name in enumerate(["1-top", "2-middle", "10-bottom"]):
        (folder / f"{name}.txt").write_text(ROOM + "##########\n" * depth)
    (folder / "README.txt").write_text("Three levels that I made over the weekend.\n")
    (folder / "._1-top.txt").write_bytes(b"\0\5\26\7")
    yield folder
    assets.use(None)


@pytest.fixture
def game(tmp_path, folder):
    return started(tmp_path, folder)


def started(tmp_path, folder):
    game = Driver(tmp_path / "elsewhere.txt", ROOM, tmp_path / "settings.json")
    game.send(pygame.DROPFILE, file=str(folder))
    return game


def touch(game, thing):
    game.world.place(game.world.player, in_pixels(game.world.level.places(thing)[0]))
    game.tap("up")


def win(game):
    touch(game, "gem")
    touch(game, "goal")
    game.wait(1.2)
    game.tap("return")


def rows(game):
    return {item.label.split("  ")[-1].strip(): item.value for item in game.app.screens[-1].items()}


def test_a_folder_plays_in_natural_order_to_an_ending_with_records(game):
    for name in ["1-top", "2-middle", "10-bottom"]:
        assert game.world.level.id == name
        win(game)
    assert game.top == "Ending"
    game.choose("Levels")
    assert game.app.screens[-1].footnote == "3 of 3 levels finished, 3 gems found"
    assert list(rows(game)) == ["top", "middle", "bottom", "The eight caves"]
    assert rows(game)["middle"].startswith("best 0:00") and "gems 1/1" in rows(game)["middle"]
    game.tap("escape")
    game.choose("From the top")
    assert game.top == "Play" and game.world.level.id == "1-top"


def test_the_results_show_the_time_at_the_goal(game):
    touch(game, "goal")
    game.wait(1.2)
    [best] = game.app.preferences.best_ticks.values()
    assert game.app.screens[-1].figures["time"] == clock_text(best)


def test_each_campaign_continues_from_its_own_place(game, tmp_path, folder):
    win(game)
    touch(game, "checkpoint")
    game.play.open(CAVES[3])
    touch(game, "checkpoint")
    game.app.quit()
    game = started(tmp_path, folder)
    assert game.world.level.id == "2-middle" and game.world.pickups.checkpoint == (3.5, 1.5)
    game.tap("escape")
    game.choose("Levels", "→  The eight caves", "Continue")
    assert game.play.opened.file == CAVES[3] and game.world.pickups.checkpoint


def test_a_best_time_belongs_to_the_layout_and_the_list_follows_the_folder(game, folder):
    win(game)
    game.tap("escape")
    game.choose("Levels")
    first = folder / "1-top.txt"
    for text, record in [
        (ROOM.replace("P.", ".P"), "finished"),
        (ROOM + "---\nambient = 1", "best"),
        (ROOM.replace("K", "?"), "broken"),
    ]:
        first.write_text(text)
        game.wait(0.4)
        assert next(iter(rows(game).values())).startswith(record)
    (folder / "3-new.txt").write_text(ROOM)
    game.wait(0.4)
    assert list(rows(game))[2] == "new"


@pytest.mark.parametrize("go_on", [win, lambda game: game.tap("page down")])
def test_a_broken_level_is_named_and_skipped(game, folder, go_on):
    (folder / "2-middle.txt").write_text(ROOM.replace("K", "?"))
    go_on(game)
    assert game.world.level.id == "10-bottom" and "2-middle.txt:2:4" in game.app.notice


def test_a_broken_first_level_is_skipped_too(tmp_path, folder):
    (folder / "1-top.txt").write_text(ROOM.replace("K", "?"))
    game = started(tmp_path, folder)
    assert game.world.level.id == "2-middle" and "1-top.txt:2:4" in game.app.notice


@pytest.mark.parametrize("broken", ["1-top", "2-middle", "10-bottom"])
def test_a_level_that_is_too_big_to_build_is_skipped(tmp_path, folder, broken, shape_limit):
    (folder / f"{broken}.txt").write_text(ROOM + "RRRRRRRRRR\n" * 9)
    shape_limit(50)
    game, played, notices = started(tmp_path, folder), [], ""
    for _ in range(2):
        played.append(game.world.level.id)
        notices += game.app.notice
        win(game)
    assert game.top == "Ending" and len({broken, *played}) == 3
    assert f"{broken}.txt" in notices + game.app.notice


def test_continue_goes_on_past_a_level_that_has_since_broken(game, tmp_path, folder):
    win(game)
    game.app.quit()
    (folder / "2-middle.txt").write_text(ROOM.replace("K", "?"))
    game = started(tmp_path, folder)
    assert game.world.level.id == "10-bottom" and "2-middle.txt:2:4" in game.app.notice


def test_a_level_with_no_goal_takes_its_turn_unless_it_comes_after_the_last_goal(game, folder):
    for name in "2-middle.txt", "11-sandbox.txt":
        (folder / name).write_text(ROOM.replace("G", "."))
    win(game)
    assert game.world.level.id == "2-middle" and "PgDn" in game.app.notice
    game.tap("page down")
    win(game)
    assert game.top == "Ending"


def test_other_editors_maps_take_their_turn(game, folder):
    shutil.copytree(FIXTURES / "tiled", folder, dirs_exist_ok=True)
    visited = []
    for _ in range(5):
        game.tap("page down")
        game.app.pop_to(game.play)
        visited.append(game.play.opened.file.path.name)
    assert visited == ["2-middle.txt", "10-bottom.txt", "endless.tmj", "hill.tmx", "1-top.txt"]


def test_a_file_by_itself_does_not_make_its_folder_a_campaign(folder):
    game = Driver(folder / "1-top.txt")
    game.tap("page down")
    assert game.world.level.id == "1-top" and not game.play.campaign


def test_new_level_adds_the_next_one_to_the_open_folder(game, folder):
    game.tap("escape")
    game.choose("New level…")
    game.type("lake")
    game.tap("return")
    assert game.top == "Editor" and game.play.opened.file.path == folder / "11-lake.txt"


def test_an_empty_folder_asks_for_its_first_level(tmp_path):
    (empty := tmp_path / "empty").mkdir()
    game = started(tmp_path, empty)
    game.type("start")
    game.tap("return")
    assert game.top == "Editor" and game.play.campaign.paths() == [empty / "1-start.txt"]


def test_the_data_folder_and_campaigns_copied_into_it_show_under_levels(folder):
    game = Driver(CAVES[0].path)
    game.tap("escape")
    game.choose("Levels")
    shutil.copytree(folder, data_folder() / "mines")
    (data_folder() / "mine.txt").write_text(ROOM)
    game.wait(0.4)
    assert list(rows(game))[-2:] == ["My levels", "mines"]
    game.choose("→  mines", "2   middle")
    win(game)
    assert game.world.level.id == "10-bottom"


def test_a_folder_s_pictures_last_while_it_is_played(tmp_path, folder):
    ours = image("sprites/crate").copy()
    own = pygame.Surface(ours.get_size())
    own.fill("magenta")
    (folder / "assets/sprites").mkdir(parents=True)
    pygame.image.save(own, folder / "assets/sprites/crate.png")
    pygame.image.save(pygame.Surface((3, 3)), folder / "assets/sprites/beetle.png")
    game = started(tmp_path, folder)
    assert image("sprites/crate").get_at((8, 8)) == pygame.Color("magenta")
    assert "beetle.png is 3x3" in game.app.notice
    game.play.open(CAVES[0])
    assert image("sprites/crate").get_at((8, 8)) == ours.get_at((8, 8))


@pytest.mark.parametrize("way", ["f5", "focus"])
def test_a_picture_that_is_added_outside_shows_without_a_restart(game, folder, way):
    def has_magenta():
        colours = pygame.surfarray.array3d(game.app.surface).reshape(-1, 3)
        return (colours == (255, 0, 255)).all(axis=1).any()

    game.tap("l")
    assert not has_magenta()
    own = pygame.Surface(image("sprites/miner").get_size())
    own.fill("magenta")
    (folder / "assets/sprites").mkdir(parents=True)
    pygame.image.save(own, folder / "assets/sprites/miner.png")
    if way == "f5":
        game.tap("f5")
    else:
        game.send(pygame.WINDOWFOCUSLOST)
        game.send(pygame.WINDOWFOCUSGAINED)
    assert has_magenta()


def test_with_no_window_each_broken_level_and_picture_is_named_in_the_terminal(folder, capsys):
    (folder / "1-top.txt").write_text(ROOM.replace("K", "?"))
    (folder / "assets/sprites").mkdir(parents=True)
    for name in "beetle", "crate":
        pygame.image.save(pygame.Surface((3, 3)), folder / f"assets/sprites/{name}.png")
    assert main([str(folder), "--frames", "1"]) == 0
    said = capsys.readouterr().err
    assert "1-top.txt:2:4" in said and "beetle.png is 3x3" in said and "crate.png is 3x3" in said


def test_check_has_an_entry_for_each_level_even_a_broken_one(folder, capsys):
    assert main(["check", str(folder), "--json"]) == 0
    levels = json.loads(capsys.readouterr().out)["levels"]
    assert [(each["file"], each["height"], each["opens"]) for each in levels] == [
        ("1-top.txt", 3, True),
        ("2-middle.txt", 4, False),
        ("10-bottom.txt", 5, False),
    ]
    (folder / "2-middle.txt").write_text(ROOM.replace("K", "?"))
    assert main(["check", str(folder), "--json"]) == 2
    out, err = capsys.readouterr()
    assert ["error" in each for each in json.loads(out)["levels"]] == [False, True, False]
    assert "2-middle.txt:2:4" in err


def test_a_folder_with_no_level_is_refused_and_hides_no_shipped_one(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in ("empty", "ice"):
        Path(name).mkdir()
    assert main(["empty"]) == 2 and "holds no level" in capsys.readouterr().err
    assert main(["check", "ice"]) == 0 and capsys.readouterr().out.startswith("2-ice")
    Path("ice/mine.txt").write_text(ROOM)
    assert main(["check", "ice"]) == 0 and capsys.readouterr().out.startswith("mine")
