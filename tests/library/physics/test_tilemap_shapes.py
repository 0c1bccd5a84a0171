"""Tiles of any outline, the grid queries, and what an edit does to the bodies round it."""

import math
import subprocess
import sys
from random import Random

import numpy as np
import pymunk
import pytest
from pytest import approx

from snagless import STRATEGIES, Material, TileMap
from versions import on_collision

every_strategy = pytest.mark.parametrize("strategy", STRATEGIES)
every_merging_strategy = pytest.mark.parametrize("strategy", ["rows", "sweep", "sizes", "outline"])

TILES = {
    "#": Material(),
    "_": Material(polygon=[(0, 0.5), (1, 0.5), (1, 1), (0, 1)]),
    "/": Material(slope=1),
    "\\": Material(slope=-1),
    "a": Material(polygon=[(0, 1), (1, 0.5), (1, 1)]),  # a, b: a 1:2 slope
    "b": Material(polygon=[(0, 0.5), (1, 0), (1, 1), (0, 1)]),
    "c": Material(polygon=[(0, 1), (0.5, 0), (1, 0), (1, 1)]),  # c under d: a 2:1 slope
    "d": Material(polygon=[(0.5, 1), (1, 0), (1, 1)]),
    "N": Material(polygon=[(0, 0), (1, 0), (1, 1)]),
    "L": Material(polygon=[(0, 0), (0.5, 0), (0.5, 0.5), (1, 0.5), (1, 1), (0, 1)]),
    "I": Material(name="ice"),
    "S": Material(merge=False),
    "s": Material(merge=False, slope=1),
    "~": Material(sensor=True, collision_type=2),
}
VALUES = {glyph: value for value, glyph in enumerate([".", *TILES])}


def mapped(text, **options):
    space = pymunk.Space()
    space.gravity = 0, 1400
    cells = [[VALUES[glyph] for glyph in row] for row in text.split()]
    return space, TileMap(space, cells, 16, dict(enumerate(TILES.values(), 1)), **options)


def box_at(space, x, y, size=(10, 14)):
    body = pymunk.Body(1, math.inf)
    body.position = x, y
    space.add(body, pymunk.Poly.create_box(body, size))
    return body


def run(space, steps):
    for _ in range(steps):
        space.step(1 / 120)


def outlines(tiles):
    return sorted(sorted(tiles.corners_of(shape)) for shape in tiles.shapes)


@pytest.mark.parametrize(
    ("drawing", "corners"),
    [
        ("____", [(0, 0.5), (0, 1), (4, 0.5), (4, 1)]),
        ("..ab ab##", [(0, 2), (4, 0), (4, 2)]),
        (".d .c d# c#", [(0, 4), (2, 0), (2, 4)]),
        ("N## .N# ..N", [(0, 0), (3, 0), (3, 3)]),
        ("./##\\. /####\\", [(0, 2), (2, 0), (4, 0), (6, 2)]),
    ],
    ids=["half tiles", "1:2", "2:1", "ceiling", "hill"],
)
def test_shaped_tiles_merge_into_one_shape(drawing, corners):
    assert outlines(mapped(drawing)[1]) == [corners]


def test_a_concave_tile_is_cut_into_convex_parts():
    _, tiles = mapped("L")
    assert [len(tiles.shapes), sum(shape.area for shape in tiles.shapes)] == [2, approx(192)]


def test_a_polygon_is_given_with_y_down_even_where_y_points_up():
    [shape] = mapped("_", y_up=True)[1].shapes
    assert tuple(shape.bb) == (0, 0, 16, 8)


@every_strategy
def test_a_ray_finds_the_shaped_tile_that_it_hits(strategy):
    space, tiles = mapped("..ab__ ab####", strategy=strategy)
    rays = [((x * 16 + 8, -9), (x * 16 + 8, 40)) for x in range(6)]
    hits = [space.segment_query_first(*ray, 0, pymunk.ShapeFilter()) for ray in rays]
    assert list(map(tiles.cell_of, hits)) == [(1, 0), (1, 1), (0, 2), (0, 3), (0, 4), (0, 5)]


@pytest.mark.parametrize(("y_up", "low"), [(False, 7), (True, 19)])
def test_the_grid_queries(y_up, low):
    tiles = TileMap(pymunk.Space(), np.ones((2, 3)), (16, 12), origin=(-5, 7), y_up=y_up)
    assert (tiles.shape, tiles.tile_size, tiles.origin) == ((2, 3), (16, 12), (-5, 7))
    assert tiles.bb_of((0, 1)) == pymunk.BB(11, low, 27, low + 12)
    assert tiles.cells_in(tiles.bb_of((0, 1))) == [(0, 1)]
    assert tiles.cells_in(pymunk.BB(12, -99, math.inf, 99)) == [(0, 1), (0, 2), (1, 1), (1, 2)]
    assert tiles.cells_in(pymunk.BB(-50, 0, -40, 99)) == []
    with pytest.raises(IndexError, match="outside the map"):
        tiles[tiles.cell_at((-50, 0))]


def test_in_a_merged_sensor_the_cell_is_where_the_mover_is():
    space, tiles = mapped(" ".join(["~" * 20] * 6))
    box_at(space, 168, 40)
    found = []
    on_collision(space, 2, begin=lambda arbiter, *_: found.append(tiles.cell_of(arbiter)))
    run(space, 1)
    assert found == [(2, 10)]


def test_a_contact_that_has_ended_has_no_cell_without_assertions_too():
    program = """
import pymunk, snagless
from versions import on_collision
space, body = pymunk.Space(), pymunk.Body(1, 1)
tiles = snagless.TileMap(space, [[1]], 16)
space.add(body, pymunk.Circle(body, 4))
on_collision(space, separate=lambda arbiter, *_: print(tiles.cell_of(arbiter)))
space.step(1)
body.position = 99, 99
space.step(1)
"""
    command = [sys.executable, "-O", "-c", f"import sys; sys.path = {sys.path!r}{program}"]
    assert subprocess.run(command, capture_output=True, text=True).stdout.split()[-1] == "None"


@every_strategy
@pytest.mark.parametrize("top", ["." * 60, "_" * 60, "/" + "#" * 58 + "\\"], ids=list("#_/"))
def test_a_distant_edit_leaves_a_standing_body_its_contact(strategy, top):
    space, tiles = mapped(f"{top} {'#' * 60} {'#' * 60}", strategy=strategy)
    body, events = box_at(space, 56, -8), []
    run(space, 60)
    on_collision(space, begin=lambda *_: events.append(1), separate=lambda *_: events.append(2))
    before = tiles[:2, 54]
    for values in 0, before:
        tiles[:2, 54] = values
        contacts = []
        body.each_arbiter(contacts.append)
        assert contacts
        run(space, 1)
    assert events == []


@every_merging_strategy
def test_a_distant_edit_wakes_nothing(strategy):
    space, tiles = mapped("#" * 60, strategy=strategy)
    space.sleep_time_threshold = 0.2
    body = box_at(space, 56, -7)
    run(space, 60)
    tiles[0, 54] = 0
    assert body.is_sleeping


@every_strategy
def test_a_body_that_is_built_over_leaves_by_the_nearest_side(strategy):
    space, tiles = mapped(" ".join(["." * 12] * 6 + ["#" * 12]), strategy=strategy)
    body = box_at(space, 5.4 * 16, 89)
    run(space, 60)
    tiles[3:6, 4:7] = 1
    run(space, 120)
    assert body.position / 16 == approx((3.69, 5.56), abs=0.01)


def test_nothing_stays_buried_in_an_outline():
    hill = "../IS\\.. ./#SS#\\. /#I##SS\\"
    for seed in range(30):
        space, tiles = mapped(hill, strategy="outline")
        cells, chance = tiles[:], Random(seed)
        tiles[:] = 0
        body = box_at(space, chance.uniform(24, 104), chance.uniform(24, 44), (4, 4))
        tiles[:] = cells
        space.gravity = 0, 0
        run(space, 120)
        solid = mapped(hill)[0]
        assert not solid.point_query(body.position, 0, pymunk.ShapeFilter()), seed


def path(drawing, strategy, form, seed):
    """Where a mover goes that is pushed to the right and kicked upwards, with no guard."""
    space, _ = mapped(drawing, strategy=strategy)
    space.iterations, chance = 100, Random(seed)
    body = pymunk.Body(1, math.inf)
    body.position = chance.uniform(10, 20), chance.uniform(30, 70)
    space.add(
        body, pymunk.Circle(body, 7) if form == "ball" else pymunk.Poly.create_box(body, (10, 14))
    )
    places = []
    for _ in range(300):
        body.force = 12 * (150 - body.velocity.x), 0
        if chance.random() < 0.01:
            body.velocity -= 0, chance.uniform(50, 150)
        space.step(1 / 120)
        places.append(body.position)
    return places


PLAIN_HILL = r"""
    ........................
    ........................
    ........................
    .........../####\.......
    ........../######\......
    ........./########\.....
    ########################
"""


def mixed(drawing, seed):
    """The same terrain, with other materials and bodies strewn through it."""
    chance, others = Random(seed), {"#": "#ISS", "/": "/s"}
    return "".join(chance.choice(others.get(glyph, glyph)) for glyph in drawing)


def strays(strategy, form, seed):
    paths = (path(each, strategy, form, seed) for each in (PLAIN_HILL, mixed(PLAIN_HILL, seed)))
    return max(map(math.dist, *paths))


@pytest.mark.parametrize("form", ["box", "ball"])
@pytest.mark.parametrize("seed", range(15))
def test_a_path_on_a_mixed_outline_is_the_path_on_a_plain_one(form, seed):
    assert strays("outline", form, seed) < 0.5


def test_a_path_on_mixed_boxes_is_not():
    assert max(strays("sweep", "box", seed) for seed in range(3)) > 16


def test_comparing_the_map_itself_makes_no_mask():
    _, tiles = mapped("#.")
    for mistake in tiles == 1, tiles != 1:
        with pytest.raises(IndexError, match=r"tiles\[:\] == 1"):
            tiles[mistake] = 0
    assert tiles[:].tolist() == [[1, 0]]


def test_a_one_way_ladder_is_refused_as_a_ladder():
    with pytest.raises(ValueError, match="not a ladder"):
        Material(one_way=True, ladder=True)
