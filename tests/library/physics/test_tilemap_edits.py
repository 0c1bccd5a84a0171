"""Edited maps against fresh builds, and both against the tiles as they are drawn."""

from contextlib import suppress

import numpy as np
import pymunk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from drawn_masks import ring_edges, winding
from snagless import STRATEGIES, Block, Material, Polygon, TileMap, merge
from snagless.geometry import merged_grid

SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1)]
OUTLINES = {
    10: [(0, 1), (1, 0), (1, 1)],  # 45 degrees, up and down
    11: [(0, 1), (0, 0), (1, 1)],
    12: [(0, 0), (1, 0), (1, 1)],  # the same on a ceiling
    13: [(0, 0), (1, 0), (0, 1)],
    14: [(0, 1), (1, 0.5), (1, 1)],  # 1:2
    15: [(0, 0.5), (1, 0), (1, 1), (0, 1)],
    16: [(0, 1), (0.5, 0), (1, 0), (1, 1)],  # 2:1
    17: [(0.5, 1), (1, 0), (1, 1)],
    18: [(0, 0.5), (1, 0.5), (1, 1), (0, 1)],  # halves
    19: [(0, 0), (0.5, 0), (0.5, 1), (0, 1)],
    20: [(0, 0), (0.5, 0), (0.5, 0.5), (1, 0.5), (1, 1), (0, 1)],  # a step: concave
    21: [(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)],
    22: [(0, 1), (0, 1 / 3), (1 / 3, 0), (1, 0), (1, 1)],  # a chipped corner
}
MATERIALS = {
    2: Material(),  # merges with 1
    3: Material(friction=0.5),
    4: Material(merge="rows", friction=2),
    5: Material(merge="columns", sensor=True),
    6: Material(merge=False, elasticity=1),
    7: Material(sensor=True),
    8: Material(one_way=True, collision_type=8),
    9: [Material(sensor=True, polygon=OUTLINES[19]), Material(polygon=OUTLINES[18], friction=3)],
    **{value: Material(polygon=outline) for value, outline in OUTLINES.items()},
    23: Material(polygon=OUTLINES[20], merge=False),
}
SOLIDS = {**dict.fromkeys([1, 2, 3, 4, 6], SQUARE), **OUTLINES, 9: OUTLINES[18], 23: OUTLINES[20]}
FLIGHTS = [  # the tiles that repeat, each with the step to the next
    [(10, -1, 1)],
    [(11, 1, 1)],
    [(12, 1, 1)],
    [(13, -1, 1)],
    [(14, 0, 1), (15, -1, 1)],
    [(16, -1, 0), (17, -1, 1)],
    [(18, 0, 1)],
]
SIZE, ORIGIN = (16, 12), (-5, 7)

every_strategy = pytest.mark.parametrize("strategy", STRATEGIES)


@pytest.fixture(autouse=True, scope="module")
def _segments_show_their_ghosts():
    """pymunk has no way to read a segment's ghost vertices back."""
    set_neighbors = pymunk.Segment.set_neighbors

    def recorded(segment, *ghosts):
        set_neighbors(segment, *ghosts)
        segment.ghosts = ghosts

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pymunk.Segment, "set_neighbors", recorded)
        yield


def described(shape):
    """All that the engine knows of a shape."""
    points = [shape.a, shape.b] if isinstance(shape, pymunk.Segment) else shape.get_vertices()
    points = tuple(sorted(tuple(shape.body.local_to_world(point)) for point in points))
    ghosts = getattr(shape, "ghosts", ())
    material = shape.friction, shape.elasticity, shape.sensor, shape.collision_type
    return points, shape.radius, shape.bb, tuple(shape.body.position), material, ghosts


def built(cells, strategy, off_grid=()):
    space = pymunk.Space()
    options = {"origin": ORIGIN, "strategy": strategy, "off_grid": off_grid}
    return space, TileMap(space, cells, SIZE, MATERIALS, **options)


def random_values(rng, shape):
    """Mostly a few values, so that long runs and ramps are common."""
    return rng.choice([0, 1, 1, 1, *rng.integers(0, 24, rng.integers(4))], shape)


def random_edit(rng, height, width):
    row, column = rng.integers(height), rng.integers(width)
    match rng.integers(7):
        case 0:
            area = np.s_[row : row + rng.integers(6), column : column + rng.integers(9)]
            return area, rng.integers(3)
        case 1:
            return rng.random((height, width)) < 0.03, rng.integers(24)
        case 2:  # may name a cell twice
            return tuple(rng.integers(0, [[height], [width]], (2, 5))), random_values(rng, 5)
        case 3 | 4:
            values, *steps = np.array(FLIGHTS[rng.integers(len(FLIGHTS))] * rng.integers(1, 5)).T
            down, across = np.cumsum(steps, axis=1) - steps
            return ((row + down) % height, (column + across) % width), values
    return (row, column), random_values(rng, ())


def random_extra(rng):
    material, step = MATERIALS[rng.choice([2, 2, 3, 4, 6, 8, 9, 10])], rng.choice([1, 0.5, 0.1])
    if rng.random() < 0.7:
        return Block(material, *(step * (rng.uniform([-2, -2, 1, 1], [9, 9, 4, 4]) // step)))
    return Polygon(material, rng.integers(9, size=(rng.integers(1, 6), 2)), rng.random() < 0.8)


def check_edits(strategy, seed):
    rng = np.random.default_rng(seed)
    height, width = rng.integers(1, 19, 2)
    cells, extras = random_values(rng, (height, width)), []
    space, tiles = built(cells, strategy)
    bystander = pymunk.Body(body_type=pymunk.Body.KINEMATIC)  # so that shapes are reshaped, too
    space.add(bystander, pymunk.Circle(bystander, 40, tuple(rng.uniform(0, 150, 2))))
    for _ in range(10):
        before = {described(shape): shape for shape in tiles.shapes}
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(merged_grid, "CLUSTER", rng.choice([2, 64]))
            if seed % 2 and rng.random() < 0.3:
                tiles.off_grid = extras = [*extras[-2:], random_extra(rng), random_extra(rng)]
            else:
                index, values = random_edit(rng, height, width)
                cells[index] = tiles[index] = values
        fresh_space, fresh = built(cells, strategy, extras)
        assert np.array_equal(tiles[:], cells)
        assert sorted(map(described, tiles.shapes)) == sorted(map(described, fresh.shapes))
        assert set(tiles.shapes) == set(space.shapes) - set(bystander.shapes)
        assert tiles.counts == (len(fresh_space.shapes), len(fresh_space.bodies))
        assert len(space.bodies) == len(fresh_space.bodies) + 1
        assert sum(len(body.shapes) for body in space.bodies) == len(space.shapes)
        if not extras:  # those may give two shapes that look the same
            assert all(before.get(described(shape), shape) is shape for shape in tiles.shapes)


@every_strategy
@settings(max_examples=10)
@given(st.integers(0, 2**32))
def test_after_any_edits_the_shapes_are_those_of_a_fresh_build(strategy, seed):
    check_edits(strategy, seed)


@pytest.mark.slow
@every_strategy
def test_the_same_for_many_more_maps(strategy):
    for seed in range(40):
        check_edits(strategy, seed)


def random_material(rng):
    """A polygon with corners on a coarse or a fine grid, many of them on the cell's edge."""
    while True:
        steps = rng.choice([2, 3, 4, 16, 1000])
        corners = (rng.uniform(-0.3, 1.3, (rng.integers(3, 8), 2)).clip(0, 1) * steps).round()
        with suppress(ValueError):  # it crosses itself, or is flat
            return Material(polygon=corners / steps)


@pytest.mark.slow
@pytest.mark.parametrize("strategy", ["sweep", "outline"])
def test_the_same_for_tiles_of_random_shapes(strategy, monkeypatch):
    for seed in range(20):
        rng = np.random.default_rng(seed)
        for value in OUTLINES:
            monkeypatch.setitem(MATERIALS, value, random_material(rng))
        check_edits(strategy, seed)


@every_strategy
@settings(max_examples=15)
@given(st.integers(0, 2**32))
def test_the_shapes_cover_the_tiles_and_nothing_else(strategy, seed):
    rng = np.random.default_rng(seed)
    cells = random_values(rng, (9, 9))
    for _ in range(8):
        index, values = random_edit(rng, 9, 9)
        cells[index] = values
    space, _ = built(cells, strategy)
    x, y = rng.uniform(-0.5, 9.5, (2, 1000))
    edges = [
        edge
        for (row, column), value in np.ndenumerate(cells)
        if value in SOLIDS
        for edge in ring_edges(np.add(SOLIDS[value], (column, row)))
    ]
    drawn = winding(edges, x, y) != 0
    found = np.array(
        [
            any(not (hit.shape.sensor or hit.shape.collision_type) for hit in hits)
            for point in np.column_stack([x, y]) * SIZE + ORIGIN
            for hits in [space.point_query(tuple(point), 0, pymunk.ShapeFilter())]
        ]
    )
    if strategy != "outline":
        assert np.array_equal(found, drawn)
        return
    assert not (found & ~drawn).any()
    # Corners are rounded off, and slits are left between the segments and the core.
    for point in np.column_stack([x, y])[drawn & ~found] * SIZE + ORIGIN:
        assert space.point_query(tuple(point), max(SIZE) / 4, pymunk.ShapeFilter())
    assert found.sum() >= 0.9 * drawn.sum()


@pytest.mark.parametrize("strategy", ["off", "rows", "sweep", "sizes"])
def test_a_large_map_that_is_dug_all_over_keeps_the_boxes_that_merge_gives(strategy):
    rng = np.random.default_rng(0)
    mask = np.zeros((150, 200), int)
    mask[140:] = mask[:, 190:] = 1
    tiles = TileMap(pymunk.Space(), mask, 1, strategy=strategy)
    for count in [1] * 20 + [3] * 10 + [300]:
        index = rng.integers(150, size=count), rng.integers(180, 200, count) * rng.integers(2)
        mask[index] = tiles[index] = 1 - mask[index]
    boxes = [
        (x, y, x + width, y + height) for x, y, width, height in merge(mask, strategy).tolist()
    ]
    assert sorted(shape.bb for shape in tiles.shapes) == sorted(boxes)


@pytest.mark.parametrize("strategy", ["rows", "sweep"])
def test_an_edit_merges_no_more_than_its_own_rows(strategy, monkeypatch):
    tiles = TileMap(pymunk.Space(), np.ones((300, 300)), 1, strategy=strategy)
    merged, cover = [], merged_grid.MergedGrid._mask
    monkeypatch.setattr(
        merged_grid.MergedGrid, "_mask", lambda *args: merged.append(cover(*args)) or merged[-1]
    )
    tiles[150, 150] = 0
    assert 0 < sum(part.size for part in merged) <= 5 * 300
