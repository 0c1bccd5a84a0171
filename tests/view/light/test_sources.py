from dataclasses import replace

import pygame
import pytest

from playing import play, world_of
from snagless_game.level import Block, PointLight, Polygon
from snagless_game.sim.reload import reload
from snagless_game.things import THINGS
from snagless_game.tiles import KIND
from snagless_game.view.light import sources
from snagless_game.view.stage import Stage
from view.light.pictures import lit

SIZE = 640, 360


def lights_in(world, left=0, stage=None):
    stage, view = stage or Stage(world.terrain), pygame.Rect((left, 0), SIZE)
    stage.scenery.look_at(view, 0, world)
    return list(stage.lights.in_play(world, view, 1.0))


def count(world, source, left=0):
    return sum((light.radius, light.colour) == source[:2] for light in lights_in(world, left))


def test_only_lights_that_reach_the_view_are_given():
    world = world_of("P.T" + "." * 38 + "T" + "." * 60 + "T\n" + "#" * 110)
    assert count(world, THINGS["torch"].glow) == 2
    assert count(world, THINGS["torch"].glow, left=1300) == 1


def test_the_lantern_grows_and_warms_with_a_flame_and_a_thrown_flame_shines():
    world = world_of("P.T.........\n############")
    lantern = lights_in(world)[0]
    play(world, "40 right")
    flame = lights_in(world)[0]
    assert flame.radius > lantern.radius
    assert flame.colour[2] < lantern.colour[2]
    assert flame.position[0] == round(world.player.position.x)
    play(world, "3 throw")
    assert count(world, sources.THROWN_FLAME) == 1


def test_torches_flicker_out_of_step():
    _, first, second = lights_in(world_of("P....T.T\n########"))
    assert first.flicker == second.flicker > 0
    assert first.phase != second.phase


def test_a_levels_own_light_has_its_colour_and_radius_and_follows_a_reload():
    world = lit("P.......\n########", lights=(PointLight(4, 0.5, 3, (0, 255, 0)),))
    stage = Stage(world.terrain)
    assert lights_in(world, stage=stage)[1][:3] == ((64, 8), 48, (0, 255, 0))
    reload(world, replace(world.level, lights=()))
    assert len(lights_in(world, stage=stage)) == 1


def test_a_taken_gem_goes_dark_and_a_checkpoint_lights_up():
    world = world_of("P.*.K.......\n############")
    assert (count(world, THINGS["gem"].glow), count(world, sources.CHECKPOINT)) == (1, 0)
    play(world, "80 right")
    assert (count(world, THINGS["gem"].glow), count(world, sources.CHECKPOINT)) == (0, 1)


def test_fire_shines_until_it_is_out():
    world = world_of("P.....FW.\n#########")
    assert count(world, THINGS["fire"].glow) == 1
    assert count(world, sources.BURNING) > 0
    world.fire.smother([(0, 6)])
    assert count(world, THINGS["fire"].glow) == count(world, sources.BURNING) == 0


def test_lava_shines_from_its_surface_and_from_the_same_places_wherever_the_camera_is():
    world = world_of("P\n" + "#" * 20 + "~~~~~#~#\n" + "#" * 20 + "~~~~~###")
    lava = lights_in(world)[1:]
    assert {int(light.position[0] // 16) for light in lava} == {20, 22, 24, 26}
    assert {int(light.position[1] // 16) for light in lava} == {1}
    for left in range(-40, 200, 7):
        assert lights_in(world, left)[1:] == lava


@pytest.mark.parametrize(
    "shape",
    [
        {"blocks": (Block(KIND["lava"], 20, 3, 6, 2),)},
        {"polygons": (Polygon(KIND["lava"], ((23, 6), (26, 3), (20, 3))),)},
        {"polygons": (Polygon(KIND["lava"], ((26, 3), (20, 3)), closed=False),)},
    ],
)
def test_lava_off_the_grid_shines_from_its_surface_too(shape):
    world = lit("P\n#", **shape)
    lava = lights_in(world)[1:]
    assert [[int(at // 16) for at in light.position] for light in lava] == [
        [20, 3],
        [22, 3],
        [24, 3],
    ]
    assert lights_in(world, left=150)[1:] == lava


def test_an_endless_or_upright_stream_of_lava_gives_a_few_lights():
    for line in ((-1e6, 3), (1e6, 3)), ((9, 2), (9, 8)):
        world = lit("P\n#", polygons=(Polygon(KIND["lava"], line, closed=False),))
        assert 0 < count(world, sources.LAVA) < 30


def test_a_wall_of_torches_is_cut_short():
    world = world_of("P\n#\n" + ("T" * 40 + "\n") * 20)
    assert len(lights_in(world)) == 1 + sources.MAX_LIGHTS


def test_a_crowd_of_torches_is_about_as_bright_as_one_alone_wherever_the_camera_is():
    world = world_of("P..T" + "." * 20 + "TTTT\n" + "#" * 30)
    alone, *crowd = lights_in(world)[1:]
    assert alone.brightness == THINGS["torch"].glow.brightness
    assert alone.brightness < sum(light.brightness for light in crowd) < 1.5 * alone.brightness
    assert lights_in(world, left=540)[1:] == crowd[-1:]
