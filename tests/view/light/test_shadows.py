import numpy as np
import pygame
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view

from snagless_game.level import Block, Level, Polygon
from snagless_game.sim.world import World
from snagless_game.tiles import KIND, KINDS, TILE
from snagless_game.view.light import lighting, occluders
from snagless_game.view.light.lighting import Lighting
from snagless_game.view.light.lights import Light
from view.light.pictures import SIZE, light_on, lit

GROUND = KIND["ground"]
TRIANGLES = {
    "/": [(0, 1), (1, 0), (1, 1)],
    "\\": [(0, 1), (0, 0), (1, 1)],
    "Z": [(0, 0), (1, 0), (0, 1)],
    "N": [(0, 0), (1, 0), (1, 1)],
}
SOFTNESS = 4  # texels either side of a shadow's edge: two of blur, one of rounding, one of rays


def convex_solids(level):
    """Every solid on its own, clockwise, in px: nothing merged, nothing shared with the code."""
    boxes = [(b.x, b.y, b.x + b.width, b.y + b.height) for b in level.blocks]
    solids = [polygon.points for polygon in level.polygons]
    for (y, x), code in np.ndenumerate(level.cells):
        if corners := TRIANGLES.get(KINDS[code].glyph):
            solids.append(np.add(corners, (x, y)))
        elif KINDS[code].solid:
            boxes.append((x, y, x + 1, y + 1))
    solids += [[(x0, y0), (x1, y0), (x1, y1), (x0, y1)] for x0, y0, x1, y1 in boxes]
    return [np.array(solid) * TILE for solid in solids]


def ray_test(level, origin, x, y):
    """Which points are inside a solid, and which the origin cannot see: clip each ray exactly."""
    inside, hidden = np.zeros((2, *x.shape), bool)
    for solid in convex_solids(level):
        enters, leaves, within = np.zeros(x.shape), np.ones(x.shape), True
        for (x0, y0), (x1, y1) in zip(solid, np.roll(solid, -1, axis=0), strict=True):
            start = (x1 - x0) * (origin[1] - y0) - (y1 - y0) * (origin[0] - x0)
            end = (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)
            with np.errstate(divide="ignore", invalid="ignore"):
                crossing = start / (start - end)
            if start < 0:
                enters = np.maximum(enters, np.where(end >= 0, crossing, np.inf))
            else:
                leaves = np.minimum(leaves, np.where(end < 0, crossing, 1))
            within &= end >= 0
        inside |= within
        hidden |= enters <= leaves
    return inside, hidden


def all_round(mask):
    window = 2 * SOFTNESS + 1
    return sliding_window_view(np.pad(mask, SOFTNESS), (window, window)).all(axis=(2, 3))


def random_level(random):
    """Scattered solids that overlap and touch every way, across the corner of four chunks."""
    codes = [kind.code for kind in KINDS if kind.glyph in (*".#R", *TRIANGLES)]
    cells = np.zeros((32, 32), np.uint8)
    cells[10:22, 8:24] = random.choice(codes, (12, 16), p=[0.86, 0.04, *[0.02] * 5])
    blocks = [Block(GROUND, *random.uniform(10, 20, 2), *random.uniform(0.3, 2, 2)) for _ in "abc"]
    x, y = random.uniform(11, 19, 2)
    wedge = Polygon(GROUND, ((x, y), (x + 2.3, y + 0.4), (x + 0.7, y + 1.6)))
    return Level("x", "x", cells, (1, 1), blocks=tuple(blocks), polygons=(wedge,), ambient=0)


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_shadows_agree_with_an_exact_ray_test(seed):
    random = np.random.default_rng(seed)
    level, corner = random_level(random), (128, 176)
    origin = random.uniform(224, 288, 2)
    beside = np.mgrid[-4:5, -4:5].reshape(2, -1)  # a light nearer to a solid than this is moved
    while ray_test(level, origin, *origin[:, None] + beside)[0].any():
        origin = random.uniform(224, 288, 2)
    world, light = World(level), Light(tuple(origin), 112, brightness=2)
    shaded, unshaded = (
        light_on(world, [each], corner)[::2, ::2, 0]
        for each in (light, light._replace(shadowed=False))
    )
    x, y = np.mgrid[1 : SIZE[0] : 2, 1 : SIZE[1] : 2] + np.reshape(corner, (2, 1, 1))
    inside, hidden = ray_test(level, origin, x, y)
    seen, unseen = all_round(~hidden), all_round(hidden & ~inside)
    assume(seen.any() and (unshaded[unseen] > 0.5).any())
    assert (abs(shaded - unshaded)[seen] < 0.04).all()
    assert (shaded[unseen] < 0.04).all()


DIAGONAL = """
    P........#......
    ........#.......
    .......#........
    ......#.........
    .....#..........
    ....#...........
    ...#............
    ..#.............
    .#..............
    #...............
"""


@given(st.integers(2, 8), st.floats(1, 30), st.floats(1, 30) | st.none())
def test_no_light_leaks_between_tiles_that_touch_at_a_corner(step, left, up):
    aimed_at_a_corner = step * TILE - left, (10 - step) * TILE - (up or left)
    world = lit(DIAGONAL)
    gained = light_on(world, [Light(aimed_at_a_corner, 160, brightness=2)]) - light_on(world, [])
    x, y = np.indices(SIZE)
    assert gained[x + y < 9 * TILE].max() > 1
    beyond = (x // TILE + y // TILE >= 10) & (x + y > 11 * TILE) & (x > TILE) & (y > TILE)
    assert gained[beyond].max() < 0.04


BOX = """
    ################
    ################
    ###P......R....#
    ###.......R....#
    ###.......R....#
    ###.......R....#
    ################
    ################
"""


def test_every_face_toward_a_light_glows_a_few_pixels_deep():
    world = lit(BOX)
    gained = (light_on(world, [Light((104, 64), 160)]) - light_on(world, []))[..., 0]
    inward = gained[104, 96:], gained[104, 31::-1], gained[160:, 64], gained[47::-1, 64]
    for depths in inward:
        assert depths[2] > 0.4
        assert depths[12] == 0


WALLS = {  # each cuts the level in two, between x = 96 and x = 144
    "tiles": {"row": "###"},
    "rock": {"row": "RRR"},
    "floor slopes": {"row": "/#\\"},
    "ceiling slopes": {"row": "N#Z"},
    "a block": {"blocks": (Block(GROUND, 6.3, -1, 2.45, 12),)},
    "a sliver": {"blocks": (Block(GROUND, 7, -1, 1 / 16, 12),)},
    "a polygon": {"polygons": (Polygon(GROUND, ((6, -1), (8, -1), (9, 11), (7, 11))),)},
    "a line": {"polygons": (Polygon(GROUND, ((7, -1), (8, 11)), closed=False),)},
}


def gains_beside(position, row="...", **shapes):
    """The most light that reaches the left of a wall, and the right."""
    world = lit("\n".join([f"P.....{row}.......", *[f"......{row}......."] * 9]), **shapes)
    gained = light_on(world, [Light(position, 160, brightness=2)]) - light_on(world, [])
    return gained[:84, 40:120].max(), gained[156:, 40:120].max()


@pytest.mark.parametrize("wall", WALLS)
@settings(max_examples=15)
@given(st.integers(22, 38).map(lambda n: 4 * n) | st.floats(90, 150), st.sampled_from([80, 84, 88]))
def test_a_light_on_or_in_a_wall_never_shines_on_both_sides(wall, x, y):
    assert min(gains_beside((x, y), **WALLS[wall])) < 0.04


@pytest.mark.parametrize(
    ("row", "position", "sides"),
    [
        ("###", (96, 88), (True, False)),
        ("###", (144, 80), (False, True)),
        ("###", (136, 88), (False, True)),
        ("###", (120, 88), (False, False)),
        ("/#\\", (104, 88), (True, False)),
        ("N#Z", (136, 88), (False, True)),
        ("N#Z", (144, 80), (False, True)),
    ],
    ids=["face", "corner", "just inside", "buried", "slope", "ceiling slope", "its tip"],
)
def test_a_light_that_touches_a_wall_shines_on_the_side_that_it_is_near(row, position, sides):
    assert tuple(gain > 0.5 for gain in gains_beside(position, row)) == sides


def test_a_platform_blocks_a_cone_but_not_a_round_light():
    world = lit("P\n.\n.\n...=====\n.\n.\n.")
    lamp = Light((88, 8), 160, cone=True)
    assert light_on(world, [lamp])[88, 40, 0] > 0.5
    assert light_on(world, [lamp])[88, 70, 0] == 0
    assert light_on(world, [lamp._replace(cone=False)])[88, 70, 0] > 0.5


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("lamp", "behind"), [(40, 130), (130, 40)])
def test_polygons_and_lines_cast_shadows_whichever_way_they_are_drawn(closed, order, lamp, behind):
    wall = Polygon(GROUND, ((5, 1), (6, 4), (5, 7))[::order], closed)
    light = light_on(lit("P" + "\n.........." * 9, polygons=(wall,)), [Light((lamp, 64), 160)])
    assert light[lamp, 64, 0] > 0.9
    assert light[behind, 64, 0] == 0


@pytest.fixture
def cast(monkeypatch):
    """The lights whose shadows have been worked out."""
    lights, original = [], lighting.lit_polygons

    def noting(batch, edges):
        lights.extend(batch)
        return original(batch, edges)

    monkeypatch.setattr(lighting, "lit_polygons", noting)
    return lights


def test_breaking_a_wall_lets_light_through_and_recasts_only_the_lights_that_reach_it(cast):
    world = lit(BOX)
    kept = Lighting(world.terrain)
    near, far = Light((140, 56), 96), Light((60, 56), 48)
    assert light_on(world, [near, far], lighting=kept)[190, 56, 0] == 0
    world.terrain[3, 10] = 0
    cast.clear()
    after = light_on(world, [near, far], lighting=kept)
    assert cast == [near]
    assert after[190, 56, 0] > 0.3
    assert (after == light_on(world, [near, far])).all()


@settings(max_examples=15)
@given(st.integers(0, 10**6))
def test_kept_shadows_never_go_stale_as_tiles_come_and_go(seed):
    random = np.random.default_rng(seed)
    world, corner = World(random_level(random)), (128, 176)
    lights = [Light(tuple(random.uniform(190, 320, 2)), 64) for _ in range(6)]
    kept = Lighting(world.terrain)
    for column, row in random.integers(12, 20, (8, 2)).tolist():
        light_on(world, lights, corner, kept)
        if world.terrain.kind_at((row, column)).strokes:
            world.terrain[row, column] = 0
        else:
            world.terrain[row, column] = KIND["sand"].code
        assert (light_on(world, lights, corner, kept) == light_on(world, lights, corner)).all()


def test_a_crowd_of_lights_takes_turns_to_follow_a_change(cast):
    world = lit(BOX)
    kept = Lighting(world.terrain)
    lights = [Light((110 + n, 56), 96, brightness=0.1) for n in range(2 * lighting.RECASTS + 1)]
    light_on(world, lights, lighting=kept)
    world.terrain[3, 10] = 0
    for _ in range(3):
        cast.clear()
        picture = light_on(world, lights, lighting=kept)
        assert 0 < len(cast) <= lighting.RECASTS
    assert (picture == light_on(world, lights)).all()


def test_flicker_casts_nothing_again(cast):
    world = lit(BOX)
    kept, torch = Lighting(world.terrain), Light((100, 56), 96, flicker=0.3)
    levels = {light_on(world, [torch], lighting=kept, tick=n * 9)[100, 56, 0] for n in range(5)}
    assert len(levels) > 3
    assert cast == [torch]


def test_a_mover_casts_a_shadow_that_goes_with_it_and_is_kept_while_it_rests(cast):
    world = lit(BOX)
    kept, torch = Lighting(world.terrain), Light((60, 56), 96)
    crate, elsewhere = pygame.Rect(80, 49, 14, 14), pygame.Rect(30, 49, 14, 14)
    behind = [
        light_on(world, [torch], lighting=kept, movers=movers)[110, 56, 0] > 0.1
        for movers in ([], [crate], [crate.copy()], [elsewhere], [])
    ]
    assert behind == [True, False, False, True, True]
    assert len(cast) == 4


def test_memory_stays_bounded_on_a_long_journey():
    world = World(Level("x", "x", np.zeros((16, 2048), np.uint8), (1, 1)))
    kept = Lighting(world.terrain)
    for left in range(0, 2048 * TILE, 400):
        light_on(world, [Light((left + 99, 60), 96)], (left, 0), kept)
    assert len(kept._kept) == 1
    assert len(kept._occluders.chunks) == occluders.KEPT_CHUNKS
