import pygame
import pytest
from pytest import approx

from driving import Driver
from snagless_game.app.level_file import campaign
from snagless_game.formats.text import reader as text
from snagless_game.formats.text import replay
from snagless_game.screens.recorder import Recorder
from snagless_game.screens.tuner import SLIDERS
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.tiles import TILE

ROOM = """\
############
#..........#
#.P......G.#
############
"""


@pytest.fixture
def game(tmp_path):
    game = Driver(tmp_path / "room.txt", ROOM)
    yield game
    game.app.quit()


def test_m_flips_both_switches_and_g_only_the_guard(game):
    modes = []
    for key in "mgmgnmm":
        game.tap(key)
        modes.append((game.world.mode.strategy, game.world.mode.guarded))
    assert modes == [
        ("off", False), ("off", True), ("sweep", True), ("sweep", False),
        ("sizes", False), ("off", False), ("sizes", True),
    ]  # fmt: skip


@pytest.mark.parametrize("key", ["right", "d"])
def test_arrows_and_wasd_move(game, key):
    game.hold(key, 0.3)
    assert game.world.player.position.x > 4 * TILE


def test_a_tap_between_two_ticks_still_jumps(game):
    game.tap("space")
    assert game.world.player.velocity.y < 0


@pytest.mark.parametrize("rate", [30, 60, 144, 500])
def test_a_second_is_120_ticks_at_any_frame_rate(game, rate):
    before = game.world.tick
    for _ in range(rate):
        game.play.update(1 / rate)
    assert game.world.tick - before == approx(120, abs=1)


def test_freeze_step_and_slow_motion(game):
    game.tap("p")
    before = game.world.tick
    game.tap(".", ".")
    game.wait(0.2)
    assert game.world.tick == before + 2
    game.tap(",")
    game.wait(1)
    assert game.world.tick - before == approx(32, abs=2)


def test_saving_reloads_within_half_a_second_and_keeps_the_place(game):
    game.hold("right", 0.3)
    game.wait(0.2)
    place = game.world.player.position
    game.path.write_text(ROOM.replace("#..........#", "#SS........#"))
    game.wait(0.4)
    assert game.world.terrain.kind_at((1, 1)).name == "sand"
    assert game.world.player.position == approx(place, abs=0.2)


def test_a_player_who_is_built_over_moves_to_the_nearest_free_spot(game):
    game.path.write_text(ROOM.replace("#.P....", "####.P."))
    game.tap("f5")
    assert game.world.player.position / TILE == approx((2.5, 1.56), abs=0.02)


@pytest.mark.parametrize(
    ("damage", "place"),
    [
        (lambda path: path.write_text(ROOM.replace("G", "?")), (3, 10)),
        (lambda path: path.write_text(ROOM + "---\nname = "), (6, 8)),
        (lambda path: path.write_text(""), (1, 1)),
        (lambda path: path.unlink(), (None, None)),
    ],
)
def test_a_broken_file_leaves_the_last_good_level_running(game, damage, place):
    world = game.world
    damage(game.path)
    game.wait(0.4)
    error = game.play.sitting.error
    assert game.world is world and (error.line, error.column) == place

    replacement = game.path.with_name("new.tmp")
    replacement.write_text(ROOM + "---\nname = 'Mended'")
    replacement.replace(game.path)
    game.wait(0.4)
    assert game.world.level.name == "Mended" and not game.play.sitting.error


def test_the_save_that_completes_a_half_written_grid_puts_the_player_back(game):
    game.hold("right", 0.3)
    game.wait(0.2)
    place = game.world.player.position
    for text_so_far in (ROOM[:20], ROOM):
        game.path.write_text(text_so_far)
        game.wait(1)
    assert game.world.player.position == approx(place, abs=0.2)


def test_losing_the_focus_pauses_but_still_reloads(game):
    game.send(pygame.WINDOWFOCUSLOST)
    game.path.write_text(ROOM + "---\nname = 'Edited'")
    game.wait(0.5)
    assert (game.world.level.name, game.world.tick) == ("Edited", 0)
    game.send(pygame.WINDOWFOCUSGAINED)
    assert game.world.tick


def test_a_switch_past_the_shape_limit_is_refused_and_play_goes_on(tmp_path):
    game = Driver(tmp_path / "big.txt", "P\n" + ("#" * 600 + "\n") * 500)
    game.tap("m")
    assert game.world.mode == Mode() and "250,000" in game.app.notice


def test_a_recording_replays_to_the_same_place(game, tmp_path):
    game.play.recorder = Recorder(tmp_path / "run.replay")
    game.hold("left", 0.1)
    game.tap("r")
    game.hold("right", 0.2)
    game.hold("space", 0.2)
    played = game.world
    game.app.quit()
    again = World(played.level)
    for controls in replay.per_tick(replay.read(tmp_path / "run.replay")):
        again.step(controls)
    assert again.player.position == played.player.position


def test_the_tuner_changes_movement_and_prints_settings_that_load(game, capsys):
    game.tap("t")
    game.send(pygame.MOUSEBUTTONDOWN, button=1, pos=SLIDERS["jump_height"].center)
    game.tap("right", mod=pygame.KMOD_SHIFT)
    game.tap("return")
    tuning = game.world.player.tuning
    assert tuning.jump_height == approx(4.67, abs=0.01)
    assert text.parse(f"{ROOM}---\n{capsys.readouterr().out}").tuning == tuning


def test_one_key_gets_from_the_title_to_play(game):
    game.play.show_title()
    game.tap("space")
    assert game.top == "Play" and game.world.player.floors


def test_the_button_that_closes_a_menu_does_not_throw_the_flame(game):
    game.world.player.has_flame = True
    game.tap("escape")
    game.hold("c", 0.1)
    assert game.top == "Play" and game.world.player.has_flame


def test_reaching_the_goal_shows_the_results(game):
    game.hold("right", 2)
    assert game.top == "Results"


def test_a_won_level_keeps_a_best_time_and_leads_on_to_the_ending(tmp_path):
    levels, settings = campaign(), tmp_path / "settings.json"
    game = Driver(levels[-2].path, preferences_path=settings)
    for level in levels[-2:]:
        assert game.play.sitting.file == level
        ((x, y),) = game.world.level.places("goal")
        game.world.place(game.world.player, (x * TILE, y * TILE))
        game.wait(1.3)
        heading = game.app.screens[-1].heading
        game.tap("return")
    assert heading == "The End"
    best = Driver(levels[0].path, preferences_path=settings).app.preferences.best_ticks
    assert list(best) == [level.path.stem for level in levels[-2:]]


def test_a_gamepad_moves_and_lets_go_when_unplugged(game):
    axis = pygame.CONTROLLER_AXIS_LEFTX
    game.send(pygame.CONTROLLERAXISMOTION, instance_id=3, axis=axis, value=30000)
    game.send(pygame.CONTROLLERBUTTONDOWN, instance_id=3, button=pygame.CONTROLLER_BUTTON_A)
    velocity = game.world.player.velocity
    assert velocity.x > 0 and velocity.y < 0
    game.send(pygame.CONTROLLERDEVICEREMOVED, instance_id=3)
    game.wait(0.5)
    assert game.world.player.velocity.x == 0


def test_a_key_is_rebound_through_the_menus(game):
    game.tap("escape", "down", "down", "down", "return")
    game.tap("up", "up", "return", *["down"] * 5, "return", "q")
    game.tap("escape", "escape", "escape", "q")
    assert game.top == "Play" and game.world.player.velocity.y < 0
    assert game.app.preferences.name_keys("{jump} {nonsense} {0}") == "Q {nonsense} {0}"
