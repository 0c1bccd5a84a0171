import numpy as np
import pygame
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from playing import world_of
from snagless_game.themes import THEMES
from snagless_game.view.light import canvas
from snagless_game.view.light.lighting import Lighting
from snagless_game.view.light.lights import Light
from view.light.pictures import SIZE, light_on, lit

OPEN_AIR = "\n".join(["P"] + ["." * 30] * 20)
ROOM = """
    ################
    #P.............#
    #..............#
    #....##....==..#
    #.........H....#
    #.../\\....H.^^.#
    ################
    ################
    ################
"""

channels = st.integers(0, 255)
lights = st.builds(
    Light,
    position=st.tuples(st.floats(0, 256), st.floats(0, 160)),
    radius=st.sampled_from([48, 96]),
    colour=st.tuples(channels, channels, channels),
    brightness=st.floats(0, 2),
    cone=st.just(False),
    flicker=st.just(0),
    phase=st.just(0),
    shadowed=st.booleans(),
)


def formula(scene, ambient, lights):
    """The formula in the canvas's docstring, in floats, with its blur and its 2 px texels."""
    x, y = np.mgrid[-2 : SIZE[0] // 2 + 2, -2 : SIZE[1] // 2 + 2]
    total = np.zeros((*x.shape, 3)) + ambient ** np.array(THEMES["cave"].shade)
    for light in lights:
        away = 2 * np.hypot(x - light.position[0] // 2, y - light.position[1] // 2)
        share = np.minimum(away / light.radius, 1)[..., None]
        strength = light.brightness * (1 - 3 * share**2 + 2 * share**3)
        total += (1 - ambient) * strength * np.array(light.colour) / 255
    total = np.minimum(total, 2)
    for axis in 0, 1:
        total = np.apply_along_axis(
            np.convolve, axis, total, np.array([1, 2, 2, 2, 1]) / 8, "valid"
        )
    total = np.minimum(total, canvas.CEILING).repeat(2, axis=0).repeat(2, axis=1)
    dusty = np.minimum(scene + (1 - ambient) * np.array(THEMES["cave"].dust), 255)
    return np.minimum(dusty * total, 255)


@settings(max_examples=30)
@given(st.floats(0, 1), st.lists(lights, max_size=3))
@example(0, [Light((99, 80), 48, (90, 0, 0))] * 2)
def test_the_picture_follows_the_formula(ambient, lights):
    scene = np.random.default_rng(0).integers(0, 256, (*SIZE, 3), np.uint8)
    surface = pygame.Surface(SIZE, 0, 32)
    pygame.surfarray.blit_array(surface, scene)
    Lighting(lit(OPEN_AIR, ambient).terrain).draw(surface, 0, 0, lights)
    error = abs(pygame.surfarray.array3d(surface) - formula(scene, ambient, lights))
    assert error.max() <= 4 + 2 * len(lights)  # each 8-bit step is doubled at the end
    assert error.mean() <= 1.5 + len(lights) / 2


def test_the_canvas_is_white_less_the_lights():
    surface = pygame.Surface(SIZE, 0, 32)
    red = Light((100, 80), 96, (255, 0, 0), brightness=2)
    Lighting(lit(OPEN_AIR, 0).terrain).draw(surface, 0, 0, [red], canvas_only=True)
    assert surface.get_at((250, 10))[:3] == (255, 255, 255)
    assert surface.get_at((100, 80))[:3] == pytest.approx((0, 255, 255), abs=3)


def test_a_level_that_needs_no_light_is_left_alone_and_its_lights_are_never_asked_for():
    untouched = iter([Light((50, 50), 96)])
    assert (light_on(lit(ROOM, 1), untouched) == 1).all()
    assert next(untouched)


def test_the_dark_is_cool_and_not_black():
    red, green, blue = light_on(world_of(ROOM), [])[40, 40]
    assert 0.1 < red <= green < blue - 0.05


def test_a_crowd_of_flames_stays_warm():
    red, green, blue = light_on(lit(OPEN_AIR, 0.2), [Light((99, 80), 96, (255, 160, 80))] * 20)[
        99, 80
    ]
    assert red > green + 0.25 > blue + 0.4


@given(st.integers(-40, 40), st.integers(-40, 40))
def test_scrolling_moves_the_light_and_changes_nothing_else(left, top):
    world = lit(ROOM, 0.1)
    lights = [Light((70.5, 30.2), 96), Light((170, 20), 120, cone=True)]
    before, after = light_on(world, lights), light_on(world, lights, (left, top))
    assert (before[40:-40, 40:-40] == after[40 - left :, 40 - top :][:176, :80]).all()


@pytest.mark.parametrize(
    "place",
    [(40, 96), (88, 63), (16 * 15, 40), (184, 49), (168, 72), (200, 92), (73, 89)],
    ids=["floor", "underside", "wall", "platform", "ladder", "spikes", "slope"],
)
def test_ledges_and_hazards_can_be_seen_in_near_darkness(place):
    light = light_on(lit(ROOM, 0.05), [])
    assert light[place].min() > 0.3
    assert light[40, 40].max() < 0.15  # the air
    assert light[40, 120].max() < 0.15  # deep rock
