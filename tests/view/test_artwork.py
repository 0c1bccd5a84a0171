import base64
import json
import os
import shutil
import subprocess

import numpy as np
import pygame
import pytest

import ldtk_projects as ldtk
from ldtk_projects import COLOURS, entity, room, write_project, write_sheet
from mapping import CELL, FIXTURES, copy_of_fixtures, load_map, objects, rectangle, tiles, write_map
from snagless_game import formats
from snagless_game.tiles import KINDS, TILE
from snagless_game.view.terrain.map_art import ArtworkPainter
from snagless_game.view.terrain.map_art_stamps import thumbnail

SHEET = FIXTURES / "tiled/blocks.png"
RED, GREEN, BLUE, YELLOW = COLOURS
LETTERS = {(0, 0, 0): ".", RED: "r", GREEN: "g", BLUE: "b", YELLOW: "y"}


def draw(painter, surface, view, clock=0):
    """As the game does it."""
    painter.draw_behind(surface, view, clock)
    still = pygame.Surface(view.size, pygame.SRCALPHA)
    painter.paint(still, *view.topleft)
    surface.blit(still, (0, 0), None, pygame.BLEND_PREMULTIPLIED)
    painter.draw_over(surface, view, clock)


def seen(level, clock=0, left=0):
    """A letter for the colour at the middle of each cell, in a view the size of the level."""
    surface = pygame.Surface((level.width * TILE, level.height * TILE))
    draw(ArtworkPainter(level.artwork), surface, surface.get_rect(left=left * TILE), clock)
    middles = pygame.surfarray.array3d(surface)[TILE // 2 :: TILE, TILE // 2 :: TILE]
    rows = middles.swapaxes(0, 1).tolist()
    return " ".join("".join(LETTERS.get(tuple(rgb), "?") for rgb in row) for row in rows)


def ours(level):
    """The kinds of terrain that the game must draw itself."""
    painter = ArtworkPainter(level.artwork)
    codes = level.cells[~painter.shows(level.cells, 0, 0)]
    shapes = [shape for shape in (*level.blocks, *level.polygons) if not painter.shows_shape(shape)]
    return {KINDS[code].name for code in codes if code} | {shape.kind.name for shape in shapes}


def painted(level, window=TILE * 100, clock=0):
    """The whole level as an array [x, y], painted in square windows of that size."""
    painter = ArtworkPainter(level.artwork)
    surface = pygame.Surface((level.width * TILE, level.height * TILE))
    for left in range(0, surface.get_width(), window):
        for top in range(0, surface.get_height(), window):
            part = surface.subsurface(surface.get_rect().clip(left, top, window, window))
            draw(painter, part, part.get_rect(topleft=(left, top)), clock)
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
    whole = formats.load(folder / "hill.tmx")
    assert (ArtworkPainter(whole.artwork).notices, ours(whole)) == ([], {"lava"})  # a bare shape
    (folder / "blocks.png").unlink()
    if content:
        (folder / "blocks.png").write_bytes(content)
    level = formats.load(folder / "hill.tmx")
    painter = ArtworkPainter(level.artwork)
    assert not painter.complete and "ground" in ours(level)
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
    poses = [(1, 0), (2 + 2**31, 90), (3 + 2**30, 180), (1 + 2**29, 0), (2 + 2**29 + 2**31, 270)]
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
        described=[{"animation": [{"tileid": n, "duration": 500} for n in (0, 1)]}],
        tilewidth=TILE,
        tileheight=TILE,
        orientation="orthogonal",
        renderorder=request.param,
    )


def test_windows_join_up_into_the_same_picture(busy_map):
    level = formats.load(busy_map)
    assert (painted(level, window=13, clock=0.7) == painted(level, clock=0.7)).all()
    assert (painted(level, clock=0.7) != painted(level)).any()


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


@pytest.fixture
def tiled(tmp_path):
    """Loads a Tiled map whose tiles 1 to 4 are red, green, blue and yellow."""
    write_sheet(tmp_path / "sheet.png", side=CELL)
    return lambda *layers, **more: load_map(
        tmp_path, *layers, tileset={"image": "sheet.png"}, **more
    )


def test_tiles_animate_in_their_place_among_the_layers(tiled):
    frames = [{"tileid": 1, "duration": 100}, {"tileid": 2, "duration": 300}]
    layers = tiles("back", "444 ..."), tiles("solid", "22. 111"), tiles("decor", ".1. ...")
    level = tiled(*layers, described=[{}, {"animation": frames}])
    rows = [seen(level, clock).split()[0] for clock in (0.05, 0.15, 0.35, 0.45)]
    assert rows == ["gry", "bry", "bry", "gry"]


def test_parallax_layers_scroll_at_their_own_speed_behind_and_in_front(tiled):
    far = tiles("sky", "..2... ...... ......", parallaxx=0.5)
    near = tiles("decor", "...... ....33 .....3", parallaxx=2)
    level = tiled(far, tiles("solid", "...... ...... 111111"), near, parallaxoriginx=3 * CELL)
    assert seen(level) == "..g... ....bb rrrrrb"
    assert seen(level, left=2) == ".g.... bb.... rbrr.."


def test_a_group_passes_its_parallax_on(tiled):
    group = {
        "type": "group",
        "parallaxx": 0.5,
        "layers": [tiles("sky", "...2 ....", parallaxx=0.5)],
    }
    level = tiled(group, tiles("solid", ".... 1111"), parallaxoriginx=2 * CELL)
    assert seen(level, left=4) == "..g. ...."


def test_ldtk_parallax(tmp_path):
    lagging = {"parallaxFactorX": 0.5, "parallaxScaling": False}
    only = room("A", "P... ####", art=ldtk.tiles("..1."))
    level = formats.load(write_project(tmp_path, only, art_layer=lagging))
    assert (seen(level), seen(level, left=2)) == ("..g. ....", ".g.. ....")


def test_a_tile_has_its_images_size_and_not_the_one_written_down(tmp_path):
    write_sheet(tmp_path / "tall.png", [GREEN], 2 * CELL)
    described = [{"image": "tall.png", "imagewidth": CELL, "imageheight": CELL}]
    assert seen(load_map(tmp_path, tiles("solid", "... 1.."), described=described)) == "gg. gg."


def test_a_lift_carries_its_own_picture_and_leaves_none_behind(tiled):
    follows = [{"name": "path", "type": "object", "value": 9}]
    lift = rectangle(0, 1, 2, 1, gid=2, type="MovingPlatform", properties=follows)
    line = {"id": 9, "polyline": [{"x": 0, "y": 0}, {"x": CELL, "y": 0}]}
    level = tiled(tiles("solid", "... 111"), objects("things", lift, line))
    surface, corner = ArtworkPainter(level.artwork).lift_picture(level.lifts[0])
    assert (surface.get_size(), surface.get_at((0, 0))[:3], corner) == ((32, 16), GREEN, (0, 0))
    assert seen(level) == "... rrr"


def from_sheet(first, count=1):
    return {"tilesetUid": 9, "x": first * ldtk.CELL, "y": 0, "w": count * ldtk.CELL, "h": ldtk.CELL}


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("Stretch", "rrggbb rrggbb rrggbb"),
        ("FitInside", "rrggbb rrggbb ......"),
        ("Cover", "rrrggg rrrggg rrrggg"),
        ("Repeat", "rgbrgb rgbrgb rgbrgb"),
        ("NineSlice", "rggggb rggggb rggggb"),
        ("FullSizeCropped", "rgb... ...... ......"),
        ("FullSizeUncropped", "rgb... ...... ......"),
    ],
)
def test_an_ldtk_entity_is_drawn_as_its_definition_says(tmp_path, mode, expected):
    definition = {"uid": 7, "tileRenderMode": mode, "nineSliceBorders": [0, 8, 0, 8]}
    banner = entity("Banner", 0, 0, 6, 3, defUid=7, __tile=from_sheet(0, 3))
    only = room("A", "...... ...... P..... ######", entities=[banner])
    level = formats.load(write_project(tmp_path, only, entities=[definition]))
    assert (seen(level), ours(level)) == (f"{expected} ......", {"ground"})


@pytest.mark.parametrize(
    ("spike", "art", "expected"),
    [
        ({"__tile": from_sheet(1)}, "..... 00000", set()),
        ({}, "..1.. 00000", set()),
        ({}, "..... 00000", {"spikes"}),
        ({}, "22222 00000", {"spikes"}),
    ],
    ids=["its own picture", "tiles under it", "nothing", "only a backdrop"],
)
def test_our_spikes_are_drawn_only_where_the_map_has_none(tmp_path, spike, art, expected):
    only = room("A", "P.... #####", entities=[entity("Spike", 2, 0, **spike)], art=ldtk.tiles(art))
    assert ours(formats.load(write_project(tmp_path, only))) == expected


def test_solid_entities_do_not_hide_the_tiles_that_show_them(tmp_path):
    blocks = [entity("SolidBlock", column, 1) for column in range(3)]
    only = room("A", "P.. ...", entities=blocks, art=ldtk.tiles("... 000"))
    level = formats.load(write_project(tmp_path, only))
    assert (level.solid_cells, seen(level), ours(level)) == (3, "... rrr", set())


def test_an_entitys_missing_image_does_not_cost_the_terrain_its_art(tiled):
    level = tiled(tiles("solid", ". 1"), {"type": "imagelayer", "name": "sky", "image": "sky.png"})
    assert ArtworkPainter(level.artwork).notices == ["sky.png is missing, so it is left out"]
    assert ours(level) == set()


def test_each_room_of_a_world_has_its_own_art_and_colour(tmp_path):
    west = room("A", "P. ##", art=ldtk.tiles(".. 00"), __bgColor="#0000c8")
    east = room("B", ".. ##", 2, 1, art=ldtk.tiles(".. 11"))
    level = formats.load(write_project(tmp_path, west, east, room("C", ". #", 4, 1)))
    assert seen(level) == "bb... rr... ..gg."
    shown = ArtworkPainter(level.artwork).shows(level.cells[2:, 1:], 2, 1)
    assert shown.tolist() == [[True, True, True, False]]


@pytest.mark.parametrize("embedded", [False, True])
@pytest.mark.parametrize(
    "cells",
    [{"data": [-1, -1, -1, 1, 2, 0]}, {"dataCoords": [[-1]] * 3 + [[1, 0], [2, 0], [0, 0]]}],
)
def test_ogmos_tiles_entities_and_decals(tmp_path, cells, embedded):
    write_sheet(tmp_path / "sheet.png")
    write_sheet(tmp_path / "props/sun.png", [YELLOW])
    tileset = {"label": "a", "path": "sheet.png", "tileWidth": 8, "tileHeight": 8}
    if embedded:
        tileset["image"] = (
            "data:," + base64.b64encode((tmp_path / "sheet.png").read_bytes()).decode()
        )
        (tmp_path / "sheet.png").unlink()
    project = {
        "layers": [{"name": "solid"}, {"name": "decor", "folder": "props"}],
        "tilesets": [tileset],
        "entities": [{"name": "sun", "size": {"x": 8, "y": 8}, "texture": "props/sun.png"}],
    }
    grid = {"gridCellWidth": 8, "gridCellHeight": 8, "gridCellsX": 3, "gridCellsY": 2}
    layers = [
        {"name": "things", "entities": [{"name": "sun", "x": 0, "y": 0}], **grid},
        {"name": "decor", "decals": [{"texture": "sun.png", "x": 20, "y": 4}], **grid},
        {"name": "solid", "tileset": "a", **cells, **grid},
    ]
    (tmp_path / "a.ogmo").write_text(json.dumps(project))
    (tmp_path / "a.json").write_text(json.dumps({"width": 24, "height": 16, "layers": layers}))
    level = formats.load(tmp_path / "a.json")
    assert (seen(level), ours(level)) == ("y.y gbr", set())


def test_a_thumbnail_fits_its_square(tiled):
    picture = tiled(tiles("solid", ". 3")).artwork.layers[0].pictures[1]
    assert (thumbnail(picture, 24).get_size(), thumbnail(picture, 24).get_at((9, 9))[:3]) == (
        (24, 24),
        BLUE,
    )
