"""The overlays show what is in the engine, follow digging, and point at the real culprit."""

import numpy as np
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playing import PER_TILE, play, ticks_of, world_of
from snagless import STRATEGIES
from snagless_game.colliders.plan import colliders
from snagless_game.colliders.seams import exposed_seams
from snagless_game.controls import Controls
from snagless_game.sim.mode import Mode
from snagless_game.tiles import KIND, TILE
from snagless_game.view import palette
from snagless_game.view.camera import Camera
from snagless_game.view.overlays import contacts, magnifier
from snagless_game.view.overlays.diagram import SEAM_COLOUR
from snagless_game.view.overlays.lessons import LESSON_TICKS, Lessons
from snagless_game.view.overlays.physics import Overlays

SIZE = 640, 208
FLOOR = "\n".join(["." * 40] * 11 + [".P" + "." * 38, "#" * 40])
SANDY = "\n".join(["." * 40] * 10 + ["." * 8 + "P" + "." * 31, "#" * 8 + "S" + "#" * 31, "#" * 40])
HOPPING = "30 right jump, 50 right," * 4


def drawn(overlay, world, *more, size=SIZE):
    """The overlay alone, on black, as [x, y, channel]. The view starts at the level's corner."""
    surface = pygame.Surface(size, depth=32)
    for _ in range(3):  # an update may take a few frames
        surface.fill(0)
        overlay.draw(surface, world, Camera(size, surface.get_rect()), *more)
    return pygame.surfarray.array3d(surface)


def showing(*actions):
    overlays = Overlays()
    for action in actions:
        overlays.on_action(action)
    return overlays


def spots(pixels, colour):
    return np.argwhere((pixels == colour).all(axis=2))


def snagged_world():
    world = world_of(FLOOR, PER_TILE)
    next(_ for _ in ticks_of(world, HOPPING) if world.snags)
    return world


def test_nothing_is_drawn_until_asked_for_nor_once_switched_off():
    assert not drawn(Overlays(), world_of(FLOOR)).any()
    assert not drawn(showing("colliders", "seams", "seams", "colliders"), world_of(FLOOR)).any()


def test_a_snag_is_marked_where_it_happened_boldly_and_then_quietly():
    world, overlays = snagged_world(), Overlays()
    fresh = spots(drawn(overlays, world), palette.BAD)
    play(world, "120")
    assert len(spots(drawn(overlays, world), palette.BAD)) > len(fresh) / 4  # named while stuck
    world.place(world.player, world.player.position - (3 * TILE, 0))
    old = spots(drawn(overlays, world), palette.BAD)
    assert len(fresh) > 3 * len(old) > 0
    assert old.mean(axis=0) == pytest.approx(world.snag_marks[0].point, abs=1)


def test_colliders_follow_a_switch_and_a_new_world():
    world, overlays = world_of(FLOOR), showing("colliders")
    on_a_seam, beside_it = (20 * TILE, 12 * TILE + 8), (20 * TILE + 8, 12 * TILE + 8)
    merged = drawn(overlays, world)
    world.switch(PER_TILE)
    per_tile = drawn(overlays, world)
    assert merged[on_a_seam].sum() == merged[beside_it].sum() > 0
    assert per_tile[on_a_seam].sum() > 2 * per_tile[beside_it].sum()
    assert (drawn(overlays, world_of(FLOOR)) == merged).all()


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_colliders_follow_a_merge_that_changes_far_from_the_edit(strategy):
    world = world_of(FLOOR + "\n" + "#" * 40, Mode(strategy))
    overlays, size = showing("colliders", "seams"), (640, 240)
    drawn(overlays, world, size=size)
    world.terrain[12, 39] = 0
    fresh = drawn(showing("colliders", "seams"), world, size=size)
    assert (drawn(overlays, world, size=size) == fresh).all()


def test_a_sensor_is_hollow_and_a_solid_is_filled():
    pixels = drawn(showing("colliders"), world_of(FLOOR.replace(".P..", ".P.H")))
    air = pixels[8 * TILE, 8 * TILE]
    assert (pixels[3 * TILE + 8, 11 * TILE + 8] == air).all()
    assert len(spots(pixels[:, 11 * TILE :], KIND["ladder"].colour))
    assert pixels[3 * TILE + 8, 12 * TILE + 8].sum() > 2 * air.sum()


def test_digging_redraws_all_that_it_changes_even_in_the_next_chunk():
    world, overlays = world_of(SANDY), showing("colliders", "seams")
    before = drawn(overlays, world)
    assert "break" in play(world, "2 down dig, 90")
    after = drawn(overlays, world)
    assert (after == drawn(showing("colliders", "seams"), world)).all()
    above_the_joint = 8 * TILE - 1, 11 * TILE - 4
    assert tuple(before[above_the_joint]) == SEAM_COLOUR != tuple(after[above_the_joint])


@pytest.mark.parametrize("strategy", [name for name in STRATEGIES if name != "outline"])
@settings(max_examples=25)
@given(st.lists(st.text("....####IR/\\=^", min_size=9, max_size=9), min_size=9, max_size=9))
def test_seams_read_from_a_window_on_the_space_are_those_of_the_whole_level(strategy, rows):
    world = world_of("\n".join(["P........", *rows]), Mode(strategy))
    window = pygame.Rect(2 * TILE, 3 * TILE, 4 * TILE, 4 * TILE)

    def within(seams):
        inner = window.inflate(-2, -2)
        return {tuple(s) for s in seams if inner.collidepoint(s[0] * TILE, s[1] * TILE)}

    whole = exposed_seams(colliders(world.level, strategy)).round(6).tolist()
    near = world.terrain.colliders_in(2, 3, 6, 7)
    assert within(exposed_seams(near).round(6).tolist()) == within(whole)


def test_the_overlays_read_no_more_of_a_large_level_than_of_a_small_one(monkeypatch):
    def shapes_read(width):
        world, read = world_of(f"P{'.' * (width - 1)}\n" + f"{'#' * width}\n" * 3, PER_TILE), []
        real = world.terrain.colliders_in
        monkeypatch.setattr(
            world.terrain, "colliders_in", lambda *area: read.extend(real(*area)) or real(*area)
        )
        drawn(showing("colliders", "seams"), world)
        return len(read)

    assert shapes_read(60) == shapes_read(500) > 0


def test_the_close_up_of_a_snag_goes_when_a_cure_is_switched_on():
    world, lessons = world_of(FLOOR, PER_TILE), Lessons()
    world.place(world.player, (TILE, 11 * TILE))
    for tick in range(320):
        hop = Controls.JUMP if tick % 80 < 30 else Controls.NONE
        lessons.notice(world.step(Controls.RIGHT | hop), world)
    assert drawn(lessons, world, False).any()
    world.switch(Mode())
    assert not drawn(lessons, world, False).any()


def test_the_close_up_shows_itself_at_the_first_snag_and_at_the_first_cure_after_it():
    world, lessons = world_of(FLOOR, Mode("off")), Lessons()

    def colours_shown_while_hopping():
        shown = set()
        world.place(world.player, (TILE, 11 * TILE))
        for tick in range(320):
            hop = Controls.JUMP if tick % 80 < 30 else Controls.NONE
            lessons.notice(world.step(Controls.RIGHT | hop), world)
        pixels = drawn(lessons, world, False)
        shown |= {colour for colour in (palette.BAD, palette.GOOD) if len(spots(pixels, colour))}
        play(world, f"{LESSON_TICKS}")
        assert not drawn(lessons, world, False).any()
        return shown

    assert colours_shown_while_hopping() == set()  # a cure means nothing before the disease
    world.switch(PER_TILE)
    assert colours_shown_while_hopping() == {palette.BAD}
    assert colours_shown_while_hopping() == set()
    world.switch(Mode("off"))
    assert colours_shown_while_hopping() == {palette.BAD, palette.GOOD}
    assert colours_shown_while_hopping() == set()


def test_the_ghost_contact_pushes_backwards_and_is_shown_in_red():
    world = snagged_world()
    found, turned_to = contacts.ghost(world)
    assert (found.normal, turned_to) == ((-1, 0), None)
    inset = np.s_[-magnifier.SIZE[0] :, : magnifier.SIZE[1]]
    assert len(spots(drawn(Lessons(), world, True)[inset], palette.BAD))
    play(world, "10 jump")
    assert contacts.ghost(world) is None
    assert not len(spots(drawn(Lessons(), world, True), palette.BAD))


def test_the_guard_is_seen_turning_the_very_contact_that_snags_an_unguarded_player():
    snagged, guarded = snagged_world(), world_of(FLOOR, Mode("off"))
    next(_ for _ in ticks_of(guarded, HOPPING) if guarded.tick == snagged.tick)
    disease, cure = contacts.ghost(snagged), contacts.ghost(guarded)
    assert cure.found.shape.bb == disease.found.shape.bb
    assert cure.found.normal == disease.found.normal
    assert cure.turned_to == pytest.approx((0, -1))


def test_where_there_is_no_seam_the_guard_is_never_shown_at_work():
    world = world_of(FLOOR.replace(".P......", ".P.....#"))
    assert not any(contacts.ghost(world) for _ in ticks_of(world, HOPPING))
    assert world.player.position.x > 9 * TILE


@pytest.mark.parametrize("player", ["box", "bevelled", "rounded", "capsule", "circle"])
def test_a_real_contact_is_shown_and_not_in_red(player):
    world = world_of(FLOOR, Mode("outline", player=player))
    play(world, "20")
    pixels = drawn(Lessons(), world, True)
    assert len(spots(pixels, palette.COOL))
    assert not len(spots(pixels, palette.BAD))
