"""A campaign's own pictures and sounds, and the reading of image files."""

import shutil
import struct
import zlib
from dataclasses import replace

import numpy as np
import pygame
import pytest

from snagless_game.artwork import Picture
from snagless_game.commands.launch import windowless_app
from snagless_game.controls import Controls
from snagless_game.formats.text.reader import parse
from snagless_game.level import Block, Polygon, Sign
from snagless_game.sim.world import World
from snagless_game.things import THINGS
from snagless_game.tiles import KIND, KINDS
from snagless_game.view import assets
from snagless_game.view.scene import Scene
from snagless_game.view.stage import icon
from snagless_game.view.surfaces import black, blank, decode
from snagless_game.view.terrain.map_art_stamps import thumbnail

LIME = (1, 255, 2)
ROOM = """
.......L..MM++......
H..==...............
H.T.P*.KJC.SW.E.Y.G.
###\\RS#<>II#WF^/####
######~~############
"""


@pytest.fixture(autouse=True)
def _ours_again():
    yield
    assets.use(None)


def paint(folder, name, colour=LIME, size=None):
    picture = blank(size or decode(assets.read(name.lower())).get_size())
    picture.fill(colour)
    (path := folder / "assets" / name).parent.mkdir(parents=True, exist_ok=True)
    pygame.image.save(picture, path)
    return path


def lime_pixels(theme="cave"):
    level, surface = replace(parse(ROOM), theme=theme, ambient=1), black((320, 180))
    Scene(World(level), (320, 180)).draw(surface, 1)
    return (pygame.surfarray.array3d(surface) == LIME).all(axis=2).sum()


@pytest.mark.parametrize(
    "name",
    [
        "sprites/miner.png",
        "sprites/gem_glow.png",
        "sprites/lift.png",
        "Sprites/Crate.PNG",
        "terrain/ground.png",
        "tiles/ladder.png",
        "tiles/floor.png",
        "backdrop/near.png",
    ],
)
def test_a_campaigns_picture_replaces_ours_until_the_campaign_is_left(tmp_path, name):
    assert not lime_pixels()
    paint(tmp_path, name)
    assert assets.use(tmp_path) == []
    assert lime_pixels() > 100
    assets.use(None)
    assert not lime_pixels()


def test_a_picture_serves_every_theme_unless_it_is_in_one_themes_folder(tmp_path):
    paint(tmp_path / "all", "terrain/ground.png")
    paint(tmp_path / "one", "themes/frost/terrain/ground.png")
    assets.use(tmp_path / "all")
    assert lime_pixels("frost") and lime_pixels("cave")
    assets.use(tmp_path / "one")
    assert lime_pixels("frost") and not lime_pixels("cave")


def test_each_file_that_is_refused_is_named_and_the_rest_are_used(tmp_path):
    paint(tmp_path, "sprites/crate.png", size=(20, 16))
    paint(tmp_path, "backdrop/far.png", size=(2, 2))
    paint(tmp_path, "sprites/miner.png").write_text("not a picture")
    paint(tmp_path, "sprites/gem.png", size=(16, 16))
    paint(tmp_path, "sprites/._beetle.png", size=(1, 1))
    paint(tmp_path, "tileset.png", size=(1, 1))
    paint(tmp_path, "backdrop/near.png", (0, 0, 0, 0), (640, 360))
    assert assets.use(tmp_path) == [
        "assets/backdrop/far.png is 2x2 and must be from 64 to 2048 px each way, so ours is used",
        "assets/sprites/crate.png is 20x16 and must be 16x16, so ours is used",
        "assets/sprites/gem.png is not used: the game looks for gem_glow.png",
        "assets/sprites/miner.png cannot be read, so ours is used",
    ]
    assert not lime_pixels()
    assert decode(assets.read("backdrop/near.png")).get_size() == (640, 360)


def test_nothing_is_made_again_until_a_file_changes_and_a_deleted_one_breaks_nothing(tmp_path):
    path = paint(tmp_path, "sprites/crate.png")
    assets.use(tmp_path)
    revision = assets.revision
    assets.use(tmp_path)
    assert assets.revision == revision
    path.unlink()
    assert lime_pixels()
    assets.use(tmp_path)
    assert not lime_pixels()


@pytest.mark.parametrize("alpha", [0, 128, 255])
def test_the_game_can_be_drawn_whatever_is_painted(tmp_path, alpha):
    for name in assets.OURS:
        if name.endswith(".png") and not name.startswith("themes/"):
            paint(tmp_path, name, (*LIME, alpha))
    assert assets.use(tmp_path) == []
    extras = {
        "signs": (Sign(5, 0, "é {jump}"),),
        "blocks": (Block(KIND["lava"], 1, 0, 2, 1),),
        "polygons": (Polygon(KIND["spikes"], ((3, 0), (5, 0), (4, 1))),),
    }
    world, surface = World(replace(parse(ROOM), theme="summit", **extras)), black((320, 180))
    scene = Scene(world, (320, 180))
    for held in [Controls.RIGHT | Controls.JUMP, Controls.DIG | Controls.DOWN, Controls.THROW] * 4:
        scene.notice([event for _ in range(20) for event in world.step(held)])
        scene.update(1 / 6, 1)
        scene.draw(surface, 1)
    assert {icon(subject).get_size() for subject in (*KINDS, *THINGS)} == {(16, 16)}


def test_a_campaigns_sound_is_played_and_a_broken_one_is_named_once(tmp_path):
    def length_played(name):
        pygame.mixer.stop()
        app.sound.effect(name)
        return pygame.mixer.Channel(1).get_sound().get_length()

    app, sounds = windowless_app(), tmp_path / "assets/sounds"
    sounds.mkdir(parents=True)
    shutil.copy(assets.OURS["sounds/win.wav"], sounds / "jump.wav")
    (sounds / "gem.wav").write_text("not a sound")
    gem = length_played("gem")
    app.use_assets(tmp_path)
    assert app.notice == "assets/sounds/gem.wav cannot be read, so ours is used"
    assert (length_played("jump"), length_played("gem")) == (length_played("win"), gem)
    app.say("")
    app.use_assets(tmp_path)
    assert not app.notice


def png(colour_type, depth, samples, width, **chunks):
    """One row of pixels, written by the PNG specification."""
    bits = "".join(f"{sample:0{depth}b}" for sample in samples)
    row = np.packbits([bit == "1" for bit in bits]).tobytes()
    header = struct.pack(">IIBBBBB", width, 1, depth, colour_type, 0, 0, 0)
    parts = {"IHDR": header, **chunks, "IDAT": zlib.compress(b"\0" + row), "IEND": b""}
    named = [name.encode() + data for name, data in parts.items()]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        (len(part) - 4).to_bytes(4) + part + zlib.crc32(part).to_bytes(4) for part in named
    )


WAYS_TO_SAVE = {  # black, a transparent grey, and white
    **{
        f"grey {bits}": png(0, bits, [0, third, 3 * third], 3, tRNS=third.to_bytes(2))
        for bits, third in {2: 1, 4: 5, 8: 85, 16: 21845}.items()
    },
    "grey and alpha": png(4, 8, [0, 255, 85, 0, 255, 255], 3),
    "colour": png(2, 8, [0] * 3 + [85] * 3 + [255] * 3, 3, tRNS=b"\0\x55" * 3),
    "palette": png(3, 2, [0, 1, 2], 3, PLTE=bytes([0] * 6 + [255] * 3), tRNS=b"\xff\0"),
}


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_a_transparent_colour_is_transparent_however_the_tileset_was_saved(tmp_path, way):
    (path := tmp_path / "tiles.png").write_bytes(WAYS_TO_SAVE[way])
    tile = thumbnail(Picture(path), 3)
    assert [tile.get_at((x, 0)) for x in range(3)] == [(0, 0, 0, 255), (0,) * 4, (255,) * 4]


@pytest.mark.parametrize("way", ["grey 8", "palette"])
def test_a_map_may_name_a_transparent_colour_of_its_own(tmp_path, way):
    (path := tmp_path / "tiles.png").write_bytes(WAYS_TO_SAVE[way])
    tile = thumbnail(Picture(path, see_through=(1, 1, 1, 1)), 3)
    assert [tile.get_at((x, 0)).a for x in range(3)] == [255, 0, 0]
