"""The overlays show what is in the engine, follow digging, and point at the real culprit."""

import numpy as np
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playing import PER_TILE, play, ticks_of, world_of
from snagless.geometry.strategies import STRATEGIES
from snagless_game.colliders.plan import colliders
from snagless_game.colliders.seams import exposed_seams
from snagless_game.controls import Controls
from snagless_game.sim.mode import Mode
from snagless_game.tiles import KIND, TILE
from snagless_game.view import palette
from snagless_game.view.camera import Camera
from snagless_game.view.overlays import magnifier, space_query
from snagless_game.view.overlays.diagram import SEAM_COLOUR
from snagless_game.view.overlays.physics import LESSON_TICKS, Overlays

SIZE = 640, 208
FLOOR = "\n".join(["." * 40] * 11 + [".P" + "." * 38, "#" * 40])
SANDY = "\n".join(["." * 40] * 10 + ["." * 8 + "P" + "." * 31, "#" * 8 + "S" + "#" * 31, "#" * 40])
HOPPING = "30 right jump, 50 right," * 4


def drawn(overlays, world, contacts=False, size=SIZE):
    """The overlay alone, on black, as [x, y, channel]. The view starts at the level's corner."""
    surface = pygame.Surface(size, depth=32)
    overlays.draw(surface, world, Camera(size, surface.get_rect()), contacts)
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
    assert not pixels[3 * TILE + 8, 11 * TILE + 8].any()
    assert len(spots(pixels[:, 11 * TILE :], KIND["ladder"].colour))
    assert pixels[3 * TILE + 8, 12 * TILE + 8].any()


def test_digging_redraws_all_that_it_changes_even_in_the_next_chunk():
    world, overlays = world_of(SANDY), showing("colliders", "seams")
    before = drawn(overlays, world)
    assert "break" in play(world, "2 down dig, 90")
    after = drawn(overlays, world)
    assert (after == drawn(showing("colliders", "seams"), world)).all()
    above_the_joint = 8 * TILE - 1, 11 * TILE - 4
    assert tuple(before[above_the_joint]) == SEAM_COLOUR != tuple(after[above_the_joint])


@pytest.mark.parametrize("strategy", STRATEGIES)
@settings(max_examples=25)
@given(st.lists(st.text("....####IR/\\=^", min_size=9, max_size=9), min_size=9, max_size=9))
def test_seams_read_from_a_window_on_the_space_are_those_of_the_whole_level(strategy, rows):
    world = world_of("\n".join(["P........", *rows]), Mode(strategy))
    window = pygame.Rect(2 * TILE, 3 * TILE, 4 * TILE, 4 * TILE)

    def within(seams):
        inner = window.inflate(-2, -2)
        return {tuple(s) for s in seams if inner.collidepoint(s[0] * TILE, s[1] * TILE)}

    whole = exposed_seams(colliders(world.level, strategy)).round(6).tolist()
    assert within(space_query.seams_among(space_query.terrain_in(world, window))) == within(whole)


def test_the_overlays_read_no_more_of_a_large_level_than_of_a_small_one(monkeypatch):
    def shapes_read(width):
        world, read = world_of(f"P{'.' * (width - 1)}\n" + f"{'#' * width}\n" * 3, PER_TILE), []
        with monkeypatch.context() as patch:
            patch.setattr(
                space_query, "hull", lambda s, real=space_query.hull: read.append(s) or real(s)
            )
            drawn(showing("colliders", "seams"), world)
        return len(read)

    assert shapes_read(50) == shapes_read(500) > 0


def test_the_first_snag_alone_shows_its_close_up_for_a_while():
    world, overlays = world_of(FLOOR, PER_TILE), Overlays()
    inset = np.s_[-magnifier.SIZE[0] :, : magnifier.SIZE[1]]
    for _ in range(2):
        snags = world.snags
        while world.snags == snags:
            hop = Controls.JUMP if world.tick % 80 < 30 else Controls.NONE
            overlays.notice(world.step(Controls.RIGHT | hop), world)
        play(world, "60")
        assert drawn(overlays, world)[inset].any() == (not snags)
        play(world, f"{LESSON_TICKS}")
        assert not drawn(overlays, world)[inset].any()


def test_the_ghost_contact_pushes_backwards_and_is_shown_in_red():
    world = snagged_world()
    assert magnifier.ghost_contact(world).normal == (-1, 0)
    inset = np.s_[-magnifier.SIZE[0] :, : magnifier.SIZE[1]]
    assert len(spots(drawn(Overlays(), world, contacts=True)[inset], palette.BAD))
    play(world, "10 jump")
    assert magnifier.ghost_contact(world) is None
    assert not len(spots(drawn(Overlays(), world, contacts=True)[inset], palette.BAD))


@pytest.mark.parametrize("mode", [Mode("outline"), Mode("outline", player="circle")])
def test_a_real_contact_is_shown_and_not_in_red(mode):
    pixels = drawn(showing("colliders"), world_of(FLOOR, mode), contacts=True)
    assert len(spots(pixels, palette.COOL))
    assert not len(spots(pixels, palette.BAD))
