import json
import random
import tomllib

import pygame
import pytest

from driving import Driver
from mapping import CELL, boxes, drawn, objects, rectangle, tiles, write_map
from snagless_game import formats
from snagless_game.tiles import TILE

FLOOR = "........ ........ ........ ........ 11112222"


class Panel(Driver):
    """A map with a floor, and a shelf whose meaning only its game knows."""

    def __init__(self, folder, path=None):
        shelf = objects("float", rectangle(3, 2, 3, 0.25))
        super().__init__(path or write_map(folder, tiles("solid", FLOOR), shelf))
        self.side_file = self.path.with_suffix(".snagless.toml")
        self.tap("f4")

    @property
    def screen(self):
        return self.app.screens[-1]

    def click(self, pixel):
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.send(kind, pos=pixel, button=pygame.BUTTON_LEFT)
        self.wait(0.1)

    def button(self, label, meaning):
        rows = self.screen.list
        return rows.buttons([row.label for row in rows.rows].index(label))[meaning].center

    def press(self, label):
        self.click(
            next(box for each, box in self.screen.buttons().items() if each.label == label).center
        )

    def choose(self, row, label):
        self.click(self.button(row, "more"))
        self.click(
            next(
                box for each, box in self.screen.menu.choices.items() if each.label == label
            ).center
        )

    def pixel(self, x, y):
        return tuple(map(round, self.screen.map.viewport.point_of((x, y))))


@pytest.fixture
def panel(tmp_path):
    return Panel(tmp_path)


def test_it_opens_by_itself_for_a_doubt_but_not_once_that_is_answered(panel):
    panel.tap("escape")
    panel.play.open(panel.file)
    assert panel.top == "Layers"
    panel.press("Looks right")
    panel.play.open(panel.file)
    assert panel.top == "Play"


def test_looking_saves_nothing(panel):
    panel.tap("down", "down", "escape")
    assert panel.top == "Play" and not panel.side_file.exists()


@pytest.mark.parametrize("size", [(640, 360), (1280, 720)])
def test_one_click_mends_the_live_map_and_is_saved(panel, size):
    panel.resize(size)
    panel.click(panel.button("float", "platform"))
    for level in (panel.world.level, formats.load(panel.path)):
        assert (boxes(level), level.doubts) == ([("platform", 3, 2, 3, 0.25)], ())
    panel.press("Undo")
    assert panel.world.level.blocks == formats.load(panel.path).blocks == ()


def test_pointing_at_a_row_lights_it_on_the_map(panel):
    def brightness():
        return [sum(panel.app.surface.get_at(panel.pixel(4.5, y))[:3]) for y in (2.12, 4.5)]

    panel.click(panel.pixel(0.5, 0.5))  # on nothing, so that no row is chosen
    shelf, floor = brightness()
    panel.send(pygame.MOUSEMOTION, pos=panel.button("float", "more"))
    assert brightness()[0] > shelf and brightness()[1] < floor


def test_a_tile_is_found_by_clicking_it_and_given_any_meaning(panel):
    panel.click(panel.pixel(6.5, 4.5))
    panel.choose("set:1", "ice")
    assert drawn(panel.world.level).endswith("####IIII")
    panel.choose("set:1", "guess")
    assert drawn(panel.world.level).endswith("########")


def test_a_tiles_own_collision_shape_can_be_set_aside_and_taken_up_again(tmp_path):
    described = [{}, {"objectgroup": {"objects": [rectangle(0, 0.5, 1, 0.5)]}}]
    panel = Panel(tmp_path, write_map(tmp_path, tiles("solid", FLOOR), described=described))
    panel.click(panel.pixel(6.5, 4.5))
    panel.choose("set:1", "use whole tile")
    for level in (panel.world.level, formats.load(panel.path)):
        assert drawn(level).endswith("########") and not level.blocks
    panel.choose("set:1", "use tile's shape")
    assert len(panel.world.level.blocks) == 4


def test_it_opens_on_the_row_that_a_doubt_is_about(tmp_path):
    panel = Panel(tmp_path, write_map(tmp_path, tiles("Ground", "2222 2222 2111")))
    panel.tap("left", "escape")
    assert drawn(panel.world.level) == ".... .... .###"


def test_a_click_finds_the_solid_tile_under_ignored_art(tmp_path):
    panel = Panel(tmp_path, write_map(tmp_path, tiles("solid", FLOOR), tiles("decor", FLOOR)))
    panel.click(panel.pixel(6.5, 4.5))
    panel.tap("left")
    panel.wait(0.1)
    assert drawn(panel.world.level).endswith("####....")


def test_the_keys_alone_can_mend_it(panel):
    panel.tap("right", "right", "escape")  # the row that is in doubt is chosen already
    assert [box[0] for box in boxes(panel.world.level)] == ["platform"]


def test_start_here_moves_the_player_and_the_spawn(panel):
    panel.press("Start here")
    panel.click(panel.pixel(7.2, 3.7))
    assert formats.load(panel.path).spawn == (7.5, 3.5)
    assert panel.world.player.position.x == 7.5 * TILE


def test_what_is_saved_from_outside_meanwhile_is_kept(panel):
    panel.side_file.write_text("ambient = 0.5  # dusk\n")
    panel.click(panel.button("float", "ladder"))
    panel.wait(0.3)
    text = panel.side_file.read_text()
    assert "# dusk" in text and tomllib.loads(text)["treat"] == {"float/unnamed": "ladder"}


def test_a_change_that_cannot_be_saved_is_still_played_and_says_so(panel):
    panel.side_file.write_text("")
    panel.side_file.chmod(0o444)
    panel.wait(0.3)
    panel.click(panel.button("float", "ground"))
    assert panel.world.level.blocks and "not saved" in panel.app.notice


def test_in_a_world_it_shows_the_players_room_and_mends_them_all(tmp_path):
    for name in "ab":
        write_map(tmp_path, tiles("solid", FLOOR)).rename(tmp_path / f"{name}.tmj")
    maps = [{"fileName": f"{name}.tmj", "x": n * 8 * CELL, "y": 0} for n, name in enumerate("ab")]
    (path := tmp_path / "game.world").write_text(json.dumps({"maps": maps}))
    panel = Panel(tmp_path, path)
    panel.tap("escape")
    panel.world.place(panel.world.player, (10.5 * TILE, 3.5 * TILE))
    panel.wait(0.1)
    panel.tap("f4")
    panel.press("Start here")
    panel.click(panel.pixel(6.5, 3.5))
    assert panel.world.player.position.x == 14.5 * TILE
    panel.click(panel.button("solid", "platform"))
    assert drawn(panel.world.level).endswith("=" * 16)
    assert formats.load(path).id == "b"


def test_a_change_that_passes_a_limit_is_taken_back(tmp_path):
    wide = " ".join(["." * 600, "1" * 600])
    panel = Panel(tmp_path, write_map(tmp_path, tiles("solid", wide)))
    panel.choose("solid", "beetle")
    assert "over the limit" in panel.app.notice and not panel.side_file.exists()
    assert panel.screen.list.rows[0].meaning == "ground"


def test_random_clicks_leave_the_game_playing_what_is_saved(panel):
    rng = random.Random(1)
    for _ in range(150):
        if panel.top != "Layers":
            panel.tap("f4")
        pixel = rng.choice(
            [(rng.randrange(640), rng.randrange(360)), (rng.randrange(480, 640), 35)]
        )
        panel.send(pygame.MOUSEBUTTONDOWN, pos=pixel, button=pygame.BUTTON_LEFT)
        panel.send(pygame.MOUSEWHEEL, y=rng.randrange(-1, 2))
        panel.send(pygame.MOUSEBUTTONUP, pos=pixel, button=pygame.BUTTON_LEFT)
    panel.wait(0.1)
    live, saved = panel.world.level, formats.load(panel.path)
    assert panel.side_file.exists()
    assert (drawn(live), boxes(live), live.spawn) == (drawn(saved), boxes(saved), saved.spawn)
