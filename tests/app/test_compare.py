"""The side-by-side screen, driven by keys."""

import pygame
import pytest

from driving import Driver
from snagless_game.app.level_file import LevelFile, locate
from snagless_game.colliders import plan
from snagless_game.formats.text import replay
from snagless_game.screens.compare import Compare
from snagless_game.screens.compare import screen as compare
from snagless_game.sim.mode import Mode
from snagless_game.tiles import TILE
from snagless_game.view.overlays.contacts import ghost

# Plain ground, which merging cures, and then rock, which only the guard does.
TRACK = "\n".join(["." * 70] * 5 + [".P" + "." * 68, "#" * 14 + "R" * 56])
HOPPING = "10\n" + "30 right jump\n50 right\n" * 6


@pytest.fixture
def driver(tmp_path):
    return Driver(tmp_path / "track.txt", TRACK)


def opened(driver, strategy="sweep", **options):
    screen = Compare(driver.app, driver.world.level, strategy, **options)
    driver.app.push(screen)
    return screen


def hopping(driver):
    return opened(driver, script=replay.parse(HOPPING))


def run(screen, ticks):
    """Let time pass without drawing."""
    screen.update(ticks / 120)


def each(screen, question):
    return [question(one.world) for one in screen.panes]


def test_the_shipped_demonstration_shows_each_cure_doing_better_than_the_last(driver):
    level = LevelFile(locate(compare.DEMONSTRATION)).load()
    screen = Compare(driver.app, level, "sweep")
    driver.app.push(screen)
    run(screen, sum(ticks for ticks, _ in replay.read(locate(compare.DEMONSTRATION, ".replay"))))
    per_tile, merged, guarded = each(screen, lambda world: world.snags)
    assert per_tile > merged > guarded == 0


def test_the_panes_are_per_tile_merged_and_guarded_even_when_asked_for_off(driver):
    modes = each(opened(driver, "off"), lambda world: world.mode)
    assert modes == [Mode("off", False), Mode("sweep", False), Mode("off", True)]


def test_panes_in_one_mode_stay_in_step(driver):
    screen = hopping(driver)
    driver.tap("1", "m", "g", "2", "g", "3", "m", "r")
    run(screen, 400)
    assert each(screen, lambda world: world.mode) == [Mode()] * 3
    [place] = set(each(screen, lambda world: world.player.position))
    assert place.x > 10 * TILE


def test_a_replay_beside_the_level_is_played_and_looped(driver):
    driver.path.with_suffix(".replay").write_text("60 right\n")
    screen = opened(driver)
    run(screen, 70)
    first_time = each(screen, lambda world: (world.tick, world.player.position))
    run(screen, 60 + compare.CURTAIN_TICKS)
    assert each(screen, lambda world: (world.tick, world.player.position)) == first_time
    assert first_time[0][1].x > 3 * TILE


def test_opened_from_play_it_starts_where_the_player_stands_and_moves_by_itself(driver):
    driver.path.with_suffix(".replay").write_text("not even read\n")
    driver.world.place(driver.world.player, (40 * TILE, 5.5 * TILE))
    driver.tap("tab")
    screen = driver.app.screens[-1]
    assert each(screen, lambda world: world.player.position.x // TILE) == pytest.approx(
        [40] * 3, 1 / 40
    )
    run(screen, 600)
    assert all(each(screen, lambda world: world.seams))
    driver.tap("escape")
    assert driver.top == "Play"


def test_moving_takes_over_from_a_level_start_and_idling_gives_it_back(driver):
    screen = hopping(driver)
    run(screen, 400)
    assert len(set(each(screen, lambda world: world.player.position))) > 1
    driver.tap("up")
    assert not screen.demonstration
    xs = each(screen, lambda world: world.player.position.x)
    assert max(xs) - min(xs) < 4
    run(screen, compare.IDLE_TICKS + 10)
    assert screen.demonstration
    assert screen.panes[0].world.tick < 20


def test_a_click_chooses_the_pane_that_switches_and_it_counts_afresh(driver):
    screen = hopping(driver)
    run(screen, 400)
    assert screen.panes[0].world.snags
    driver.send(pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_LEFT, pos=(300, 50))
    driver.tap("p", "n")
    assert each(screen, lambda world: world.mode.strategy) == ["rows", "sweep", "off"]
    assert screen.panes[0].world.snags == 0


def test_a_refused_switch_leaves_the_pane_running(driver, monkeypatch):
    screen = hopping(driver)
    monkeypatch.setattr(plan, "MAX_SHAPES", 60)
    driver.tap("2", "m", "r")
    run(screen, 200)
    world = screen.panes[1].world
    assert world.mode == Mode(guarded=False)
    assert world.player.position.x > 5 * TILE


def test_it_can_run_to_the_very_tick_of_the_next_snag_and_step_on(driver):
    screen = hopping(driver)
    driver.tap("]")
    run(screen, 400)
    assert screen.clock.frozen
    assert sum(each(screen, lambda world: world.snags)) >= 1
    tick = screen.panes[0].world.tick
    driver.tap(".")
    assert each(screen, lambda world: world.tick) == [tick + 1] * 3


def test_the_panes_share_a_view_but_never_lose_their_own_player(tmp_path):
    driver = Driver(tmp_path / "tall.txt", f"{'.' * 70}\n" * 9 + TRACK + f"\n{'#' * 70}" * 9)
    screen = opened(driver, script=replay.parse("999"))
    driver.wait(0.1)
    assert len({tuple(one.scene.camera.view) for one in screen.panes}) == 1
    stray = screen.panes[0]
    stray.world.place(stray.world.player, (65 * TILE, 2 * TILE))
    driver.wait(0.05)
    x, y = stray.scene.camera.to_screen(stray.world.player.position)
    assert 0 < x < screen.pane_size[0]
    assert 0 < y < screen.pane_size[1]


def test_one_key_steps_through_the_line_ups_and_round_again(driver):
    screen, seen = hopping(driver), []
    for _ in range(6):
        seen.append(each(screen, lambda world: world.mode))
        run(screen, 50)
        driver.tap("f")
        assert screen.panes[0].world.tick < 5
    assert seen[0] == seen[5]
    modes = [mode for line_up in seen for mode in line_up]
    assert {mode.player for mode in modes} == {"box", "bevelled", "rounded", "capsule", "circle"}
    assert {mode.strategy for mode in modes} == {"off", "sweep", "outline"}
    assert len({(mode.slop, mode.substeps) for mode in modes}) == 3


def test_a_click_on_its_name_shows_a_line_up_and_from_play_the_key_opens_the_bevels(driver):
    driver.tap("f")
    screen = driver.app.screens[-1]
    assert screen.panes[0].world.mode.player == "bevelled"
    driver.send(pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_LEFT, pos=(40, 6))
    assert screen.panes[0].world.mode.player == "box"


def test_at_each_snag_that_is_run_to_the_guarded_pane_shows_the_same_contact_turned(driver):
    screen = hopping(driver)
    for _ in range(3):
        driver.tap("]")
        run(screen, 400)
        snagged, _, guarded = screen.panes
        assert snagged.still.tick == guarded.still.tick == guarded.world.tick
        assert ghost(guarded.world).found.normal == ghost(snagged.world).found.normal
        assert ghost(guarded.world).turned_to == pytest.approx((0, -1))


def test_its_help_gives_the_keys_their_meanings_here(driver):
    opened(driver)
    driver.tap("h")
    groups = [group for column in driver.app.screens[-1].columns for group in column.values()]
    assert [group["next"] for group in groups if "next" in group] == ["run to the next snag"]
