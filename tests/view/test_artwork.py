import os
import shutil
import subprocess

import numpy as np
import pygame
import pytest

from mapping import FIXTURES, copy_of_fixtures, objects, tiles, write_map
from snagless_game import formats
from snagless_game.tiles import KIND, TILE
from snagless_game.view.terrain.map_art import ArtworkPainter

SHEET = FIXTURES / "tiled/blocks.png"


def painted(level, window=TILE * 100):
    """The whole level as an array [x, y], painted in square windows of that size."""
    painter = ArtworkPainter(level.artwork)
    surface = pygame.Surface((level.width * TILE, level.height * TILE))
    for left in range(0, surface.get_width(), window):
        for top in range(0, surface.get_height(), window):
            part = surface.subsurface(surface.get_rect().clip(left, top, window, window))
            painter.paint(part, left, top)
    return pygame.surfarray.array3d(surface).astype(int)


def doubled_tile(column):
    sheet = pygame.surfarray.array3d(pygame.image.load(SHEET))
    return sheet[1 + column * 9 :][:8, 1:9].repeat(2, 0).repeat(2, 1)


def cell(pixels, column, row):
    return pixels[column * TILE :, row * TILE :][:TILE, :TILE]


def test_ldtk_tiles_flips_opacity_and_backgrounds():
    pixels, background = painted(formats.load(FIXTURES / "ldtk/caves.ldtk")), (0x10, 0x20, 0x30)
    assert (cell(pixels, 0, 2) == doubled_tile(0)[::-1]).all()
    assert abs(cell(pixels, 1, 2) - (doubled_tile(1) + background) / 2).max() <= 2
    assert (cell(pixels, 3, 0) == background).all()
    assert tuple(pixels[0, 0]) == (255, 0, 255)  # the corner of the background image


def test_an_image_layer_repeats():
    sky = painted(formats.load(FIXTURES / "tiled/hill.tmx"))[:, :TILE]
    period = 2 * pygame.image.load(SHEET).get_width()
    assert len(np.unique(sky[period:])) > 3
    assert (sky[period:] == sky[:-period]).all()


def test_what_the_game_takes_away_is_left_out_of_the_art():
    path = FIXTURES / "tiled/hill.tmx"
    kept = painted(formats.load(path, hints=formats.Hints(treat=("coin=ignore",))))
    differs = (painted(formats.load(path)) != kept).any(axis=2)
    assert cell(differs, 2, 1).all() and differs.sum() == TILE * TILE


@pytest.mark.parametrize(("content", "notice"), [(None, "is missing"), (b"?", "cannot be read")])
def test_our_tiles_stand_in_for_an_image_that_will_not_load(tmp_path, content, notice):
    folder = copy_of_fixtures(tmp_path) / "tiled"
    artwork = formats.load(folder / "hill.tmx").artwork
    whole = ArtworkPainter(artwork)
    assert (whole.complete, whole.notices) == (True, [])
    assert [whole.stands_in(KIND[name]) for name in ("ground", "rock")] == [False, True]
    (folder / "blocks.png").unlink()
    if content:
        (folder / "blocks.png").write_bytes(content)
    painter = ArtworkPainter(artwork)
    assert not painter.complete and painter.stands_in(KIND["ground"])
    assert [f"blocks.png {notice}" in line for line in painter.notices] == [True]


@pytest.fixture(params=["right-down", "left-up"])
def busy_map(request, tmp_path):
    """Oversize tiles in all eight flips, with offsets, tint, opacity, objects and an image."""
    shutil.copy(SHEET, tmp_path)
    image = {"image": SHEET.name, "transparentcolor": "#ff00ff"}
    tileset = {**image, "tilewidth": 17, "tileheight": 8, "margin": 1, "spacing": 1}
    tileset |= {"tileoffset": {"x": 2, "y": -3}, "columns": 2, "tilecount": 4}
    plain = {"opacity": 1, "visible": True}
    data = [1 + index % 4 + (index % 9 % 8 << 29) for index in range(36)]
    layer = tiles("solid", "111111 " * 6, data=data, **plain)
    faded = {**layer, "name": "a", "opacity": 0.5, "tintcolor": "#80c0ff", "data": data[::-1]}
    poses = [(1, 0), (2 + 2**31, 90), (3 + 2**30, 180)]
    things = [
        {"gid": gid, "x": 30 + degrees // 4, "y": 40, "width": 17, "height": 8, "rotation": degrees}
        for gid, degrees in poses
    ]
    return write_map(
        tmp_path,
        {"type": "imagelayer", "name": "sky", **image, **plain},
        layer,
        faded,
        objects("b", *({**thing, "visible": True} for thing in things), **plain),
        tileset=tileset,
        tilewidth=TILE,
        tileheight=TILE,
        orientation="orthogonal",
        renderorder=request.param,
    )


def test_windows_join_up_into_the_same_picture(busy_map):
    level = formats.load(busy_map)
    assert (painted(level, window=13) == painted(level)).all()


@pytest.mark.skipif(not shutil.which("tmxrasterizer"), reason="needs Tiled")
def test_the_picture_is_the_one_that_tiled_draws(busy_map):
    output = busy_map.with_suffix(".png")
    headless = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    subprocess.run(["tmxrasterizer", "--no-smoothing", busy_map, output], env=headless, check=True)
    theirs = pygame.image.load(output)
    on_black = pygame.Surface(theirs.get_size())
    on_black.blit(theirs, (0, 0))
    ours = painted(formats.load(busy_map))
    assert ours.any()
    assert np.abs(ours - pygame.surfarray.array3d(on_black)).max() <= 4  # rounding in blends


def test_many_missing_images_make_one_notice(tmp_path):
    described = [{"image": f"{name}.png"} for name in "abc"]
    level = formats.load(write_map(tmp_path, tiles("solid", "123"), described=described))
    notice = "a.png is missing (and 2 more like it), so our tiles stand in"
    assert ArtworkPainter(level.artwork).notices == [notice]
