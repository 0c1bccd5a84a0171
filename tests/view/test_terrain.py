from dataclasses import replace

import numpy as np
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from snagless_game.artwork import ArtLayer, Artwork, Picture
from snagless_game.level import Block, Level, Polygon
from snagless_game.sim.terrain import Terrain
from snagless_game.themes import THEMES
from snagless_game.things import THINGS
from snagless_game.tiles import KIND, KINDS, TILE
from snagless_game.view.actors.animations import Depth
from snagless_game.view.stage import Stage, icon
from snagless_game.view.surfaces import blank
from snagless_game.view.terrain import materials
from snagless_game.view.terrain.painter import STRIP

GROUND, SAND, ROCK = KIND["ground"], KIND["sand"], KIND["rock"]
RED = (255, 0, 0, 255)


def level_of(*rows, **more):
    codes = {kind.glyph: kind.code for kind in KINDS}
    cells = np.array([[codes[glyph] for glyph in row] for row in rows], np.uint8)
    return Level("test", "test", cells, (-9, -9), **more)


def jumble(seed, side=24):
    """Lumps of ground with every other kind scattered over them."""
    rng = np.random.default_rng(seed)
    lumps = (rng.random((side // 4, side // 4)) < 0.6).repeat(4, 0).repeat(4, 1) * GROUND.code
    scatter = rng.integers(0, len(KINDS), (side, side))
    cells = np.where(rng.random((side, side)) < 0.12, scatter, lumps).astype(np.uint8)
    return Level("test", "test", cells, (0, 0))


def picture(stage, size=(128, 96), corner=(0, 0)):
    surface = blank(size)
    stage.look_at(surface.get_rect(topleft=corner))
    stage.draw_terrain(surface)
    surface.blits([*stage.props(Depth.FRONT), *stage.props(Depth.GLOW)])
    return surface


def fresh(level, **view):
    return picture(Stage(Terrain(level)), **view)


def raw(surface):
    return pygame.image.tobytes(surface, "RGBA")


@settings(max_examples=15)
@given(
    st.integers(0, 99),
    st.lists(st.tuples(st.integers(0, 23), st.integers(0, 23), st.sampled_from(KINDS)), max_size=4),
)
def test_patching_gives_the_same_picture_as_starting_again(seed, edits):
    level, view = jumble(seed), {"size": (512, 512), "corner": (-64, -64)}
    stage = Stage(terrain := Terrain(level))
    picture(stage, **view)
    for column, row, kind in edits:
        terrain[row, column] = kind.code
    rows, columns = np.random.default_rng(seed).integers(0, 24, (2, seed % 4))
    terrain[rows, columns] = ROCK.code
    assert raw(picture(stage, **view)) == raw(fresh(replace(level, cells=terrain.cells), **view))


@pytest.mark.parametrize("seed", range(4))
def test_chunks_prepared_ahead_in_strips_match_those_painted_whole(seed):
    level, view = jumble(seed, 32), {"size": (256, 256), "corner": (256, 0)}
    stage = Stage(Terrain(level))
    for _ in range(80):
        stage.look_at(pygame.Rect(100, 100, 100, 100))
    assert raw(picture(stage, **view)) == raw(fresh(level, **view))


@pytest.fixture
def painted(monkeypatch):
    """The areas that get painted, in order."""
    areas, paint = [], materials.paint
    monkeypatch.setattr(materials, "paint", lambda *args: (areas.append(args[-1]), paint(*args)))
    return areas


def test_a_dig_repaints_only_its_neighbourhood(painted):
    level = jumble(0)
    stage = Stage(terrain := Terrain(level))
    picture(stage)
    painted.clear()
    terrain[5, 5] = SAND.code
    picture(stage)
    assert [area.size for area in painted] == [(5 * TILE, 5 * TILE)]


def test_a_fast_fall_paints_a_strip_a_frame_at_most_and_memory_is_bounded(painted, monkeypatch):
    monkeypatch.setattr("snagless_game.view.terrain.painter.KEPT_CHUNKS", 30)
    level = jumble(1, 256)
    stage, view = Stage(Terrain(level)), pygame.Rect(300, 0, 640, 360)
    for _ in range(60):
        stage.look_at(view)
    for frame in range(400):
        painted.clear()
        stage.look_at(view.move(0, round(5.6 * frame)))
        assert sum(area.height for area in painted) <= STRIP
    painted.clear()
    stage.look_at(view)
    assert len(painted) > 1, "the chunks at the start were let go"


def test_each_stroke_shows_on_a_rock():
    stage, looks = Stage(terrain := Terrain(level_of("...", ".R.", "..."))), set()
    for _ in range(3):
        looks.add(raw(picture(stage)))
        terrain.strike((1, 1))
    assert len(looks) == 3


def test_a_block_is_drawn_exactly_where_it_collides():
    level = level_of(*["." * 8] * 6, blocks=(Block(ROCK, 1.5, 2.25, 2.5, 1),))
    assert fresh(level).get_bounding_rect() == (24, 36, 40, 16)


@pytest.mark.parametrize("kind", KINDS[1:], ids=lambda kind: kind.name)
def test_every_kind_can_be_drawn_off_the_grid(kind):
    shapes = {
        "blocks": (Block(kind, 1.5, 1.5, 2.5, 1.5),),
        "polygons": (Polygon(kind, ((1.5, 3), (2, 1.5), (4, 3))),),
    }
    for field, shape in shapes.items():
        ink = fresh(level_of(*["." * 8] * 6, **{field: shape})).get_bounding_rect()
        assert ink.width > TILE
        assert pygame.Rect(24, 24, 40, 24).inflate(8, 8).contains(ink)


def test_polygons_of_every_kind_look_different():
    kinds = [kind for kind in KINDS[1:] if not kind.polygon]
    shapes = [(Polygon(kind, ((1, 5), (3, 1), (7, 5))),) for kind in kinds]
    looks = {raw(fresh(level_of(*["." * 8] * 6, polygons=shape))) for shape in shapes}
    assert len(looks) == len(kinds)


@pytest.mark.parametrize("theme", THEMES)
def test_ceiling_slopes_join_the_ground_and_end_where_they_collide(theme):
    def solid(*rows):
        stage, surface = Stage(Terrain(level_of(*rows, theme=theme))), blank((96, 64))
        stage.look_at(surface.get_rect())
        stage.painter.draw(surface)
        return pygame.surfarray.array_alpha(surface) > 0

    x, y = np.indices((96, 64)) + 0.5
    depth = 64 - y - abs(x - 48)  # px inside the wedge, measured straight up
    drawn = solid("######", "N####Z", ".N##Z.", "..NZ..", "......")
    assert drawn[depth >= 2].all() and not drawn[depth < 0].any()


def test_solid_edges_run_on_beyond_the_level_and_open_ones_do_not():
    surface = fresh(level_of("#..", "#..", "#.."), corner=(-48, 0))
    assert surface.get_at((5, 24)).a == 255
    assert surface.get_at((120, 24)).a == 0


def test_every_kind_and_thing_has_an_icon_of_its_own():
    icons = [icon(subject) for subject in (*KINDS, *THINGS)]
    assert {each.get_size() for each in icons} == {(TILE, TILE)}
    assert len(set(map(raw, icons))) == len(icons)


@pytest.fixture
def red_map(tmp_path):
    """Two tiles of sand, which the map's own art shows as red squares."""
    level, tile = level_of("....", ".SS.", "...."), blank((TILE, TILE))
    tile.fill(RED)
    pygame.image.save(tile, tmp_path / "red.png")
    grid, cell = (level.cells > 0).astype(np.uint16), (TILE, TILE)
    layer = ArtLayer((None, Picture(tmp_path / "red.png")), grid=grid, cell=cell, has_terrain=True)
    return replace(level, artwork=Artwork((layer,), (0, 0), cell))


def test_a_maps_own_art_follows_digging_and_falling_sand(red_map):
    stage = Stage(terrain := Terrain(red_map))
    assert picture(stage).get_at((24, 24)) == RED
    terrain[1:3, 1] = 0, SAND.code
    after = picture(stage)
    assert after.get_at((24, 24)).a == 0
    assert after.get_at((40, 24)) == RED
    assert after.get_at((24, 40)).a == 255


def test_our_tiles_stand_in_for_a_missing_image(red_map, tmp_path):
    (tmp_path / "red.png").unlink()
    stage = Stage(Terrain(red_map))
    assert "red.png" in stage.painter.notices[0]
    assert raw(picture(stage)) == raw(fresh(replace(red_map, artwork=None)))


def test_props_show_over_a_maps_opaque_art(red_map):
    artwork = replace(red_map.artwork, background=(0, 0, 0, 1), unpictured=frozenset({"ladder"}))
    bare = replace(red_map, artwork=artwork)
    laddered = replace(bare, cells=level_of("H...", ".SS.", "....").cells)
    assert raw(fresh(laddered)) != raw(fresh(bare))
