import gc
from dataclasses import replace
from weakref import WeakSet

import pygame
import pytest
from pytest import approx

from driving import CAVES, Driver
from snagless_game.app.recorder import Recorder
from snagless_game.app.tick_clock import CatchUpLimit, TickClock
from snagless_game.formats.text import reader as text
from snagless_game.formats.text import replay
from snagless_game.screens.play import Play
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.tiles import TILE
from snagless_game.tuning import Tuning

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


def modes_after(game, keys):
    for key in keys:
        game.tap(key)
        yield game.world.mode.strategy, game.world.mode.guarded


def test_m_flips_both_switches_and_g_only_the_guard(game):
    assert list(modes_after(game, "mgmnmm")) == [
        ("off", False), ("off", True), ("sweep", True),
        ("sizes", True), ("off", False), ("sizes", True),
    ]  # fmt: skip


def test_with_the_guard_turned_off_m_changes_merging_alone(game):
    assert list(modes_after(game, "gmm")) == [("sweep", False), ("off", False), ("sweep", False)]
    game.play.open(game.file)
    assert list(modes_after(game, "mm")) == [("off", False), ("sweep", False)]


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
    error = game.play.opened.error
    assert game.world is world and (error.line, error.column) == place

    replacement = game.path.with_name("new.tmp")
    replacement.write_text(ROOM + "---\nname = 'Mended'")
    replacement.replace(game.path)
    game.wait(0.4)
    assert game.world.level.name == "Mended" and not game.play.opened.error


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
    tick = game.world.tick
    game.path.write_text(ROOM + "---\nname = 'Edited'")
    game.wait(0.5)
    assert (game.world.level.name, game.world.tick) == ("Edited", tick)
    game.send(pygame.WINDOWFOCUSGAINED)
    assert game.world.tick > tick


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
    [row] = [
        row for row in game.play.instruments.tuner.panel.rows if row.field.name == "jump_height"
    ]
    game.send(pygame.MOUSEBUTTONDOWN, button=1, pos=row.field.control(row.area).center)
    game.send(pygame.MOUSEBUTTONUP, button=1, pos=(0, 0))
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


@pytest.mark.parametrize("floor", [3, 30])
def test_the_results_leave_the_player_in_sight(tmp_path, floor):
    game = Driver(tmp_path / "room.txt", "#....#\n" * floor + "#P..G#\n######")
    game.hold("right", 2)
    results, marked = game.app.screens[-1], game.app.surface.copy()
    marked.fill("red")
    results.draw(marked)
    place = game.play.opened.scene.camera.to_screen(game.world.player.position)
    assert game.top == "Results" and marked.get_at(place) == pygame.Color("red")


def test_a_gamepad_moves_and_lets_go_when_unplugged(game):
    axis = pygame.CONTROLLER_AXIS_LEFTX
    game.send(pygame.CONTROLLERAXISMOTION, instance_id=3, axis=axis, value=30000)
    game.send(pygame.CONTROLLERBUTTONDOWN, instance_id=3, button=pygame.CONTROLLER_BUTTON_A)
    velocity = game.world.player.velocity
    assert velocity.x > 0 and velocity.y < 0
    game.send(pygame.CONTROLLERDEVICEREMOVED, instance_id=3)
    game.wait(0.5)
    assert game.world.player.velocity.x == 0


def test_a_reload_and_a_restart_keep_the_world_its_shapes_and_the_scene(game):
    def kept():
        return game.world, game.world.space, game.play.opened.scene

    before = kept()
    game.path.write_text(ROOM.replace("#..........#", "#SS........#"))
    game.tap("f5", "r")
    assert kept() == before and game.world.tick < 5


def test_only_one_world_outlives_any_change(tmp_path):
    game = Driver(tmp_path / "room.txt", ROOM, collects=True)
    spaces, worlds = WeakSet(), WeakSet()

    def resize():
        game.path.write_text("#\n" + ROOM)
        game.tap("f5")

    def break_and_leave():
        game.path.write_text("?")
        game.tap("f5")
        game.play.open(CAVES[0])

    def compare():
        game.tap("tab")
        worlds.update(pane.world for pane in game.app.screens[-1].panes)
        game.tap("escape")

    def edit():
        game.tap("e", "e")

    game.tap("o", "i")
    for change in (lambda: game.tap("m", "r", "r"), resize, compare, edit, break_and_leave):
        spaces.add(game.world.space)
        worlds.add(game.world)
        change()
        game.wait(1 / 30)
        assert set(worlds) <= {game.world} and set(spaces) <= {game.world.space}
    gc.unfreeze()


def test_a_level_is_not_shown_until_the_last_is_freed_and_the_first_needs_no_freeing(
    tmp_path, monkeypatch
):
    steps = []
    monkeypatch.setattr(gc, "collect", lambda: steps.append("collect"))
    monkeypatch.setattr(Play, "draw", lambda play, _: steps.append(play.world.level.id))
    game = Driver(tmp_path / "room.txt", ROOM, collects=True)
    game.send(pygame.DROPFILE, file=str(CAVES[0].path))
    game.wait(1 / 60)
    gc.unfreeze()
    assert steps == [*["room"] * 12, "collect", "1-seams", "1-seams"]


def test_a_reload_pays_for_no_full_collection(game, monkeypatch):
    del game.app.collect_soon
    monkeypatch.setattr(gc, "collect", lambda: pytest.fail("it collected"))
    game.path.write_text(ROOM.replace("#..........#", "#SS........#"))
    game.tap("f5", "r", "r")
    assert game.world.terrain.kind_at((1, 1)).name == "sand"


@pytest.fixture
def past_a_flag(tmp_path):
    game = Driver(tmp_path / "flag.txt", f"#{'.' * 20}#\n#P.K*{'.' * 16}#\n{'#' * 22}")
    game.hold("right", 1)
    return game


def test_one_stray_r_wipes_nothing_and_a_second_restarts(past_a_flag):
    game = past_a_flag
    game.tap("r")
    game.wait(6)
    game.tap("r")
    assert game.world.pickups.taken and game.world.pickups.checkpoint
    game.tap("r")
    assert not game.world.pickups.taken and not game.world.pickups.checkpoint


@pytest.mark.parametrize(("key", "index"), [("page down", 2), ("page up", 0)])
def test_one_stray_page_key_wipes_nothing_and_a_second_changes_level(key, index):
    game = Driver(CAVES[1].path)
    game.world.pickups.taken.add(game.world.level.places("gem")[0])
    game.tap("r", key)
    assert game.world.pickups.taken and "again" in game.app.notice
    game.tap(key)
    assert game.play.opened.file == CAVES[index]


@pytest.mark.parametrize("by_menu", [False, True])
def test_going_back_to_the_flag_keeps_the_gems(past_a_flag, by_menu):
    game = past_a_flag
    game.tap("escape" if by_menu else "backspace")
    game.choose(*["Back to the last flag"] * by_menu)
    assert game.world.player.position.x == approx(3.5 * TILE, abs=4)
    assert game.world.pickups.taken and not game.world.deaths


def test_tuned_movement_stays_except_where_a_save_changes_it(game):
    game.tap("t")
    game.tap("right", "down", "right", mod=pygame.KMOD_SHIFT)
    tuned = game.world.player.tuning
    game.tap("f5", "r", "r")
    assert game.top == "Play" and game.world.player.tuning == tuned != Tuning()
    game.tap("tab")
    assert all(pane.world.player.tuning == tuned for pane in game.app.screens[-1].panes)
    game.tap("tab")
    game.path.write_text(ROOM + "---\n[movement]\nrun_speed = 3")
    game.tap("f5")
    assert game.world.player.tuning == replace(tuned, run_speed=3)
    game.tap("delete")
    assert game.world.player.tuning == Tuning(run_speed=3)


def test_a_switch_ends_the_recording_in_the_mode_that_it_began_in(game, tmp_path):
    game.play.recorder = Recorder(tmp_path / "run.replay")
    game.tap("r", "m")
    assert not game.play.recorder
    assert replay.heading_of(tmp_path / "run.replay")[:2] == ("sweep", True)


@pytest.mark.parametrize(("tick_cost", "longest"), [(0.002, 0.03), (0.01, 0.03), (0.03, 0.07)])
def test_slow_ticks_slow_the_game_evenly_and_never_pile_up(tick_cost, longest):
    limit, clock, frames = CatchUpLimit(), TickClock(), [0.5]
    for _ in range(60):
        seconds = limit.allow(frames[-1])
        ticks, _ = clock.advance(seconds)
        limit.note(seconds, ticks * tick_cost)
        frames.append(max(1 / 60, ticks * tick_cost + 0.005))
    assert max(frames[1:]) < longest and max(frames[1:]) - min(frames[1:]) <= tick_cost


def test_slow_drawing_alone_does_not_slow_the_game():
    limit = CatchUpLimit()
    for _ in range(5):
        limit.note(limit.allow(1 / 20), 0.001)
    assert limit.allow(1 / 20) == 1 / 20
