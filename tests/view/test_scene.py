import gc
import weakref
from dataclasses import replace
from itertools import pairwise
from random import Random
from typing import get_args

import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from snagless_game.controls import Controls
from snagless_game.formats.text.reader import parse
from snagless_game.level import Block, LiftPath, PointLight, Room, Sign
from snagless_game.sim.events import Event, EventName
from snagless_game.sim.mode import Mode
from snagless_game.sim.reload import reload
from snagless_game.sim.world import World
from snagless_game.themes import THEMES
from snagless_game.tiles import KIND, KINDS, TILE
from snagless_game.view import palette
from snagless_game.view.actors.animations import Depth
from snagless_game.view.overlays.physics import Overlays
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


OTHER_MODES = Mode("off", False), Mode(player="circle")


@pytest.mark.parametrize(
    "mode", [Mode(), *(pytest.param(mode, marks=pytest.mark.slow) for mode in OTHER_MODES)]
)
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


CHANGES = {
    "blocks": (Block(KIND["rock"], 3.5, 1.25, 2, 0.5), Block(KIND["lava"], 12, 2, 2, 0.5)),
    "lights": (PointLight(8, 2, 4, (0, 255, 0)),),
    "lifts": (LiftPath(((2, 1), (6, 1), (6, 2))),),
    "signs": (Sign(9, 2, "new"),),
    "things": parse(EVERYTHING.replace("T", ".").replace("Y", "T")).things,
    "ambient": 0.6,
    "theme": "summit",
}


def layout(scene, lit=True):
    surface = pygame.Surface(SIZE, 0, 32)
    scene.stage.draw_layout(surface, (-8, -40), lit)
    return pygame.image.tobytes(surface, "RGB")


def test_a_dark_layout_shows_the_spawn_and_what_its_lantern_will_light():
    level = replace(parse("P" + "." * 18 + "\n" + "#" * 19), ambient=0)
    picture = pygame.image.frombytes(layout(Scene(World(level), SIZE)), SIZE, "RGB")
    spawn, near, far = (
        sum(pygame.transform.average_color(picture, (x, 46, 8, 8))[:3]) for x in (12, 32, 280)
    )
    assert spawn > 300 and near > far + 50


@settings(max_examples=12)
@given(
    st.sets(st.sampled_from(sorted(CHANGES))),
    st.lists(st.tuples(st.integers(0, 5), st.integers(8, 19), st.sampled_from(KINDS)), max_size=3),
)
def test_a_scene_follows_a_new_level_to_the_picture_that_a_new_scene_gives(changes, edits):
    world = World(level := parse(EVERYTHING))
    scene, cells = Scene(world, SIZE), level.cells.copy()
    for row, column, kind in edits:
        cells[row, column] = kind.code
    world.restart(replace(level, cells=cells, **{name: CHANGES[name] for name in changes}))
    assert layout(scene) == layout(Scene(world, SIZE))
    assert frame(scene) == frame(Scene(world, SIZE))


@pytest.mark.parametrize("name", sorted(CHANGES))
def test_each_change_shows_and_few_repaint_the_terrain(name, monkeypatch):
    world = World(parse(EVERYTHING))
    scene, painted, paint = Scene(world, SIZE), [], materials.paint
    before = [frame(scene) for _ in range(80)][-1]
    monkeypatch.setattr(materials, "paint", lambda *args: (painted.append(args), paint(*args)))
    reload(world, replace(world.level, **{name: CHANGES[name]}))
    assert frame(scene) != before
    assert bool(painted) == (name in ("blocks", "theme"))


def test_the_layout_shows_what_the_level_places_whatever_play_has_done():
    world = World(parse("......\n.P*C..\n######"))
    scene = Scene(world, SIZE)
    before = layout(scene)
    play(world, [Controls.RIGHT] * 10)
    frame(scene)
    assert world.pickups.taken
    assert layout(scene) == before != layout(scene, lit=False)


def test_a_scene_fills_a_surface_of_any_size():
    world = World(parse(EVERYTHING))
    scene, surface = Scene(world, SIZE), pygame.Surface((501, 233), 0, 32)
    scene.draw(surface, 1)
    assert pygame.image.tobytes(surface, "RGB") == frame(Scene(world, (501, 233)))


def test_a_scene_and_its_overlays_are_freed_without_the_collector():
    world, overlays = World(parse(EVERYTHING)), Overlays()
    scene = Scene(world, SIZE)
    overlays.on_action("colliders")
    play(world, [Controls.RIGHT] * 3, scene)
    overlays.draw(pygame.Surface(SIZE, 0, 32), world, scene.camera)
    parts = [weakref.ref(part) for part in (scene, scene.stage.painter, scene.stage.lighting)]
    gc.disable()
    try:
        played = weakref.ref(world)
        del scene
        assert not any(part() for part in parts)
        del world
        assert played() is None
    finally:
        gc.enable()


def test_every_theme_looks_different():
    level = parse(EVERYTHING)
    assert len({frame(Scene(World(replace(level, theme=t)), SIZE)) for t in THEMES}) == len(THEMES)


def test_under_a_sky_it_is_day_above_the_ground_and_dark_far_below():
    level = parse("P....\n" + ".....\n" * 3 + "#####\n" + ".....\n" * 12 + "#####")
    scene, looks = Scene(World(replace(level, theme="summit", ambient=0)), (80, 288)), []
    for scene.lighting_mode in ("on", "off"):
        picture = pygame.image.frombytes(frame(scene), (80, 288), "RGB")
        looks.append([picture.get_at((70, y)).b for y in (8, 240)])
    (sky, cave), (unlit_sky, unlit_cave) = looks
    assert sky == pytest.approx(unlit_sky, abs=3)
    assert cave < 5 < unlit_cave


def test_a_spring_bounces_once_and_comes_to_rest():
    scene = Scene(World(parse("P.....J\n#######")), SIZE)
    spring, heights = pygame.Rect(6 * TILE, 0, TILE, TILE), []
    scene.notice([Event("spring", spring.center)])
    for _ in range(30):
        frame(scene)
        picture, (_, y) = scene.stage.scenery.props.blits(Depth.BEHIND, spring, scene._clock)[0]
        heights.append(y + picture.get_bounding_rect().top)
        scene.update(1 / 30, 1)
    assert min(heights) < heights[-1] - 8
    assert len(set(heights[15:])) == 1


def test_the_camera_pans_from_room_to_room_and_never_loses_the_player():
    rooms = tuple(Room(name, name, x, 0, 20, 3, (x + 2, 1.5)) for name, x in (("a", 0), ("b", 20)))
    world = World(replace(parse("\n".join(["." * 40, "." * 17 + "P", "#" * 40])), rooms=rooms))
    scene, lefts = Scene(world, SIZE), []
    for _ in range(90):
        world.step(Controls.RIGHT), world.step(Controls.RIGHT)
        scene.update(1 / 60, 1)
        lefts.append(scene.camera.view.left)
        assert scene.camera.view.inflate(TILE, 0).collidepoint(world.player.position)
    assert (lefts[0], lefts[-1]) == (0, 320)
    assert all(0 <= after - before < 32 for before, after in pairwise(lefts))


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


def test_the_first_frame_does_not_have_to_paint_the_view(monkeypatch):
    scene, painted = Scene(World(parse("P" + "." * 99 + "\n" + "#" * 100)), SIZE), []
    monkeypatch.setattr(materials, "paint", lambda *arguments: painted.append(arguments))
    frame(scene)
    assert len(painted) <= 1


def test_a_backdrop_is_the_same_whatever_was_drawn_before_it():
    cave, summit = (parse(f"P..\n###\n---\ntheme = '{theme}'") for theme in ("cave", "summit"))
    views = [(SIZE, 0, cave), (SIZE, 40, cave), (SIZE, 40, summit), ((100, 90), 40, summit)]

    def drawn(size, left, level):
        backdrop.draw_backdrop(surface := pygame.Surface(size, 0, 32), left, -50, level)
        return pygame.image.tobytes(surface, "RGB")

    first = [drawn(*view) for view in views]
    assert len(set(first)) == len(views)
    assert [drawn(*views[n]) for n in (3, 0, 0, 2, 1)] == [first[n] for n in (3, 0, 0, 2, 1)]
