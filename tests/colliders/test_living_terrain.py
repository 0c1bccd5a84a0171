"""The game's Terrain, edited, against the colliders of a level made afresh."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pymunk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from drawn_levels import level
from playing import feet, play, world_of
from snagless.geometry import merged_grid
from snagless.geometry.strategies import STRATEGIES
from snagless_game.colliders import plan
from snagless_game.colliders.plan import colliders
from snagless_game.level import Block, Level, LevelError, Polygon, Room
from snagless_game.sim.mode import Mode
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import EMPTY, KIND, KINDS, TILE

GROUND, SAND = KIND["ground"], KIND["sand"]
EVERYWHERE = -99, -99, 99, 99
every_strategy = pytest.mark.parametrize("strategy", STRATEGIES)


def built(level, strategy="sweep"):
    terrain = Terrain(level)
    terrain.build(strategy)
    return terrain


def in_space(terrain):
    return Counter(
        (terrain.kinds[shape], shape.bb, shape.sensor, shape.collision_type, shape.radius)
        for shape in terrain.space.shapes
    )


def assert_fresh(terrain, level):
    fresh = built(level, terrain.strategy)
    assert Counter(terrain.colliders_in(*EVERYWHERE)) == Counter(colliders(level, fresh.strategy))
    assert in_space(terrain) == in_space(fresh)
    assert terrain.shape_count == plan.count_shapes(level, fresh.strategy)
    assert terrain.body_count == len(terrain.space.bodies) == fresh.body_count


def random_block(rng, kinds):
    step = rng.choice([1, 0.5, 0.1])
    x, y, width, height = (step * (rng.uniform([-2, -2, 1, 1], [10, 8, 4, 4]) // step)).tolist()
    return Block(rng.choice(kinds), x, y, width, rng.choice([height, 1, 0.1]), rng.random() < 0.9)


def random_change(rng, level, kinds):
    match rng.integers(6):
        case 0 | 1:
            kept = [block for block in level.blocks if rng.random() < 0.8]
            added = [random_block(rng, kinds) for _ in range(rng.integers(4))]
            return replace(level, blocks=(*kept, *added, *added[: rng.integers(2)]))
        case 2:
            points = tuple(map(tuple, rng.integers(9, size=(rng.integers(1, 6), 2)).tolist()))
            polygon = Polygon(rng.choice(kinds), points, rng.random() < 0.7)
            return replace(level, polygons=(*level.polygons[-1:], polygon))
    cells = level.cells.copy()
    changed = rng.random(cells.shape) < rng.choice([0.02, 0.2])
    cells[changed] = rng.choice([kind.code for kind in kinds], changed.sum())
    return replace(level, cells=cells)


@every_strategy
@settings(max_examples=10, deadline=None)
@given(st.integers(0, 2**32), st.sampled_from([64, 2]))
def test_after_any_changes_the_shapes_are_those_of_a_fresh_build(strategy, seed, cluster):
    rng = np.random.default_rng(seed)
    kinds = [EMPTY, GROUND, *rng.choice([*KINDS, KIND["slope_up"], KIND["slope_down"]], 2)]
    cells = rng.choice([kind.code for kind in kinds], (7, 9)).astype(np.uint8)
    now = Level("", "", cells, (0, 0))
    terrain = built(now, strategy)
    for _ in range(6):
        now = random_change(rng, now, kinds)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(merged_grid, "CLUSTER", cluster)
            terrain.adopt(now)
        assert_fresh(terrain, now)


@pytest.mark.parametrize("strategy", ["off", "rows", "sweep", "outline"])
@settings(max_examples=8, deadline=None)
@given(st.integers(0, 2**32))
def test_rooms_merge_as_one_map(strategy, seed):
    rng = np.random.default_rng(seed)
    names = ["empty", "slope_up", "slope_down", "ladder", "platform", *["ground"] * 8]
    boxes = [(0, 0, 5, 4), (5, 1, 6, 6), (2, 4, 3, 6), (9, 5, 4, 4)]
    rooms = tuple(Room("", "", *box, (0, 0)) for box in rng.permutation(boxes).tolist())
    cells = np.zeros((10, 13), np.uint8)
    for x, y, width, height in boxes:
        codes = [KIND[name].code for name in names]
        cells[y : y + height, x : x + width] = rng.choice(codes, (height, width))
    whole = Level("", "", cells, (0, 0), blocks=(Block(GROUND, 3.5, 2.25, 4, 3),))
    world = replace(whole, rooms=rooms)
    assert Counter(colliders(world, strategy)) == Counter(colliders(whole, strategy))


@pytest.mark.parametrize("strategy", ["off", "rows", "sweep", "outline"])
def test_a_world_is_never_looked_at_between_its_rooms(strategy, monkeypatch):
    rooms = Room("a", "", 0, 0, 4, 2, (0, 0)), Room("b", "", 4000, 4000, 4, 2, (0, 0))
    cells = np.zeros((4002, 4004), np.uint8)
    cells[1, :4] = cells[-1, -4:] = GROUND.code
    seen, part = [], merged_grid.MergedGrid._mask
    monkeypatch.setattr(
        merged_grid.MergedGrid, "_mask", lambda *args: seen.append(part(*args)) or seen[-1]
    )
    terrain = built(Level("", "", cells, (0, 0), rooms=rooms), strategy)
    shape_count = terrain.shape_count
    terrain[[1, -1], [1, -2]] = EMPTY.code
    terrain.reset()
    assert terrain.shape_count == shape_count
    assert sum(each.size for each in seen) < 500


def test_falling_sand_takes_its_body_with_it():
    terrain = built(level("S . ."))
    [body] = terrain.space.bodies
    terrain[[0, 2], 0] = EMPTY.code, SAND.code
    assert terrain.space.point_query_nearest((8, 40), 0, pymunk.ShapeFilter()).shape.body is body
    assert terrain.space.point_query_nearest((8, 8), 0, pymunk.ShapeFilter()) is None


@every_strategy
def test_a_kind_that_merges_can_be_dug(strategy, monkeypatch):
    monkeypatch.setitem(vars(GROUND), "strokes", 2)
    world = world_of("..P..\n#####\n#####\nIIIII", Mode(strategy))
    play(world, "10, 200 down dig")
    assert feet(world) == pytest.approx((2.5, 3), abs=0.03)
    dug = colliders(level("..... ##.## ##.## IIIII"), strategy)
    assert world.terrain.colliders_in(*EVERYWHERE) == dug


def test_listeners_hear_of_each_changed_cell_once_and_of_no_other():
    terrain, heard = built(level("#R.. ####")), []
    terrain.subscribe(lambda rows, columns: heard.append((rows.tolist(), columns.tolist())))
    terrain[0, :] = GROUND.code
    terrain[1, :] = GROUND.code
    terrain.reset()
    terrain.strike((0, 1))
    terrain.reset()
    terrain.adopt(replace(terrain.level, blocks=(Block(GROUND, 2.5, 0.5, 1, 0.2),)))
    row = [0, 0, 0], [1, 2, 3]
    assert heard == [row, row, ([0], [1]), ([0], [1]), ([0, 0], [2, 3])]
    assert terrain.damage == {}


def test_a_listening_method_does_not_keep_its_object_alive():
    class Watcher:
        def listen(self, rows, columns):
            pytest.fail("it should be gone")

    terrain = built(level("#"))
    terrain.subscribe(Watcher().listen)
    terrain[0, 0] = EMPTY.code
    assert terrain.shape_count == 0


def test_adopting_a_level_keeps_what_was_dug_elsewhere():
    terrain = built(level("SS##"))
    terrain[0, 0] = EMPTY.code
    terrain.adopt(level("SS#I"))
    assert_fresh(terrain, level(".S#I"))


@every_strategy
def test_edits_past_the_limit_are_held_and_the_shapes_come_back(strategy, monkeypatch):
    monkeypatch.setattr(plan, "MAX_SHAPES", 12)
    terrain = built(level("#" + "." * 29), strategy)
    terrain[0, ::2] = GROUND.code
    terrain[0, 1] = SAND.code
    assert "more than 12" in terrain.overflow.cause
    with pytest.raises(LevelError, match="more than 12"):
        terrain.build(strategy)
    terrain[0, 3:] = EMPTY.code
    assert terrain.overflow is None
    assert_fresh(terrain, level("#S#" + "." * 27))


def test_an_edit_that_passes_the_limit_only_half_way_through_is_no_overflow(monkeypatch):
    monkeypatch.setattr(plan, "MAX_SHAPES", 4)
    terrain = built(level("RRRR"))
    terrain[0, :] = SAND.code
    assert terrain.overflow is None
    assert_fresh(terrain, level("SSSS"))


@pytest.mark.parametrize("code", [-1, len(KINDS), 256, 0.5])
def test_a_code_that_is_no_kind_changes_nothing(code):
    terrain = built(level("##"))
    with pytest.raises(ValueError, match="cell"):
        terrain[0, :] = EMPTY.code, code
    assert_fresh(terrain, level("##"))


def test_colliders_in_an_area_are_those_near_it():
    terrain = built(level("#.S...S.# ......^.. ........."))
    assert [each.kind.name for each in terrain.colliders_in(0.5, 0, 2.5, 1)] == ["ground", "sand"]
    assert [each.kind.name for each in terrain.colliders_in(6, 2.1, 7, 3)] == ["spikes"]


def test_the_space_holds_what_export_lists():
    drawing = level("".join(kind.glyph * 2 for kind in KINDS))
    pieces = [(kind, p) for kind, shapes in colliders(drawing, "sweep") for p in shapes]
    expected = Counter(
        (kind, (*np.min(p.points, axis=0) * TILE, *np.max(p.points, axis=0) * TILE), p.sensor)
        for kind, p in pieces
    )
    assert Counter(key[:3] for key in in_space(built(drawing))) == expected
