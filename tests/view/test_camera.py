from itertools import pairwise

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from snagless_game.view.camera import Camera

SIZE, LEVEL = (640, 360), pygame.Rect(0, 0, 9000, 4000)


def test_a_small_level_is_centred():
    camera = Camera(SIZE, pygame.Rect(0, 0, 240, 160))
    camera.jump_to((10, 10))
    camera.follow((230, 150), 100, 1)
    assert camera.view.center == (120, 80)


@given(st.lists(st.tuples(st.floats(1, 8999), st.floats(1, 3999)), min_size=1))
def test_the_view_holds_the_target_and_stays_in_the_level(targets):
    camera = Camera(SIZE, LEVEL)
    for target in targets:
        camera.follow(target, 0, 1 / 60)
        assert camera.view.collidepoint(target)
        assert LEVEL.contains(camera.view)


@pytest.mark.parametrize("rate", [30, 60, 75, 144])
def test_a_steady_runner_holds_still_on_screen_and_the_scenery_never_backs_up(rate):
    camera, lefts, on_screen = Camera(SIZE, LEVEL), [], []
    camera.jump_to((1000, 500))
    for frame in range(8 * rate):
        target = 1000 + 136 * frame / rate, 500
        camera.follow(target, 136, 1 / rate)
        lefts.append(camera.view.left)
        on_screen.append(camera.to_screen(target)[0])
    assert all(before <= after for before, after in pairwise(lefts))
    assert len(set(on_screen[-2 * rate :])) == 1
    assert on_screen[-1] < SIZE[0] / 2, "it looks ahead"
