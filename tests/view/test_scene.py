from dataclasses import replace
from random import Random
from typing import get_args

import pygame
import pytest

from snagless_game.controls import Controls
from snagless_game.formats.text.reader import parse
from snagless_game.level import Sign
from snagless_game.sim.events import Event, EventName
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.tiles import KIND
from snagless_game.view import palette
from snagless_game.view.scene import Scene
from snagless_game.view.terrain import backdrop, materials

SIZE = (320, 180)
EVERYTHING = """
####################
#...L....MM++..*..Y#
#H..==.............#
#H.T.P.*.KC.SW.E..G#
###\\RS#<>II#WF^/####
######~~############
"""


def frame(scene):
    surface = pygame.Surface(scene.camera.size, 0, 32)
    scene.draw(surface, 1)
    return pygame.image.tobytes(surface, "RGB")


def play(world, controls, scene=None):
    for held in controls:
        events = [event for _ in range(6) for event in world.step(held)]
        if scene:
            scene.notice(events)
            scene.update(1 / 20, 0.5)
            frame(scene)


@pytest.mark.parametrize("mode", [Mode(), Mode("off", False), Mode(round_player=True)])
def test_watching_random_play_does_not_change_it(mode):
    rng = Random(1)
    controls = [held for _ in range(40) for held in [Controls(rng.randrange(64))] * 5]
    watched, alone = (World(parse(EVERYTHING), mode) for _ in range(2))
    play(watched, controls, Scene(watched, SIZE))
    play(alone, controls)
    assert watched.player.position == alone.player.position
    assert (watched.terrain.cells == alone.terrain.cells).all()


@pytest.mark.parametrize("name", sorted(set(get_args(EventName)) - {"swing"}))
def test_every_event_shows(name):
    world = World(parse("......\n.P....\n######"))
    quiet, told = Scene(world, SIZE), Scene(world, SIZE)
    told.notice([Event(name, (60, 16), KIND["sand"])])
    assert frame(told) != frame(quiet)


def test_a_dug_tile_leaves_the_picture():
    world = World(parse("......\n.PS...\n######"))
    scene = Scene(world, SIZE)
    before = frame(scene)
    world.terrain[1, 2] = 0
    assert before != frame(scene)
    assert frame(scene) == frame(Scene(world, SIZE))


def test_a_gem_taken_leaves_the_picture():
    world = World(parse("......\n.P..*.\n######"))
    scene, without = Scene(world, SIZE), Scene(World(parse("......\n.P....\n######")), SIZE)
    scene.lighting_mode = without.lighting_mode = "off"
    assert frame(scene) != frame(without)
    world.pickups.taken.add((4.5, 1.5))
    assert frame(scene) == frame(without)


def test_the_lighting_modes_differ():
    scene, frames = Scene(World(parse(EVERYTHING)), SIZE), set()
    for scene.lighting_mode in ("on", "canvas", "off"):
        frames.add(frame(scene))
    assert len(frames) == 3


@pytest.mark.parametrize("calm", [False, True])
def test_a_death_shakes_the_view_unless_calm(calm):
    scene = Scene(World(parse(EVERYTHING)), SIZE)
    scene.calm, still = calm, scene.camera.view
    scene.notice([Event("die", still.center)])
    scene.update(1 / 60, 1)
    assert (scene.camera.view == still) == calm


def signed(text, x=9):
    return Scene(World(replace(parse(EVERYTHING), signs=(Sign(x, 2, text),))), SIZE)


def inked(scene, colour):
    return frame(scene).count(bytes(colour)) - frame(signed("")).count(bytes(colour))


def test_signs_pass_through_the_hook():
    hooked = signed("press m")
    hooked.sign_text = str.upper
    assert frame(hooked) == frame(signed("PRESS M")) != frame(signed("press m"))


def test_the_keys_on_a_sign_stand_out():
    assert inked(signed("press {merge}"), palette.ACCENT) > 0
    assert inked(signed("press merge"), palette.ACCENT) <= 0


def test_a_sign_at_the_edge_of_the_view_is_shown_whole():
    whole = inked(signed("a sign of some length"), palette.TEXT)
    assert inked(signed("a sign of some length", x=2), palette.TEXT) == whole > 0


def test_whatever_moves_keeps_its_colours_in_the_dark():
    world = World(replace(parse("P...............E.C\n" + "#" * 19), ambient=0))
    scene, looks = Scene(world, SIZE), []
    for scene.lighting_mode in ("on", "off"):
        picture = pygame.image.frombytes(frame(scene), SIZE, "RGB")
        movers = world.player, *world.beetles, *world.crates
        looks.append([picture.get_at(scene.camera.to_screen(each.position)) for each in movers])
    assert looks[0] == looks[1]


def test_the_pick_swings_the_way_that_it_digs():
    frames = set()
    for aim in Controls.NONE, Controls.UP, Controls.DOWN:
        world = World(parse("......\n.P....\n######"))
        scene = Scene(world, SIZE)
        play(world, [aim | Controls.DIG], scene)
        frames.add(frame(scene))
    assert len(frames) == 3


def test_neither_the_first_frame_nor_a_distant_respawn_paints_the_view(monkeypatch):
    world = World(parse("P" + "." * 999 + "\n" + "#" * 1000))
    scene, painted = Scene(world, SIZE), []
    monkeypatch.setattr(materials, "paint", lambda *arguments: painted.append(arguments))
    for x in (8, *range(300, 16000, 300), 8):
        painted.clear()
        scene.camera.jump_to((x, 8))
        frame(scene)
        assert len(painted) <= 1 or x > 8


def test_panes_on_surfaces_of_their_own_do_not_share_coded_backdrops():
    """Sharing would have SDL code each layer again for every pane, at fifty times the cost."""
    panes = [pygame.Surface(SIZE, 0, 32) for _ in range(3)]
    backdrop._layer.cache_clear()
    for pane in panes * 2:
        backdrop.draw_backdrop(pane, 0, 0, "cave")
    assert backdrop._layer.cache_info().misses == len(panes) * len(backdrop.PARALLAX)
