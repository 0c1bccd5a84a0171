"""Edited maps against fresh builds."""

import numpy as np
import pymunk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from snagless import Material, TileMap, merge
from snagless.geometry import merged_grid
from snagless.geometry.strategies import STRATEGIES
from versions import HAS_PYMUNK_7

MATERIALS = {
    2: Material(),  # merges with 1
    3: Material(friction=0.5),
    4: Material(slope=1),
    5: Material(slope=-1),
    6: Material(merge=False, elasticity=1),
    7: Material(sensor=True),
}
if HAS_PYMUNK_7:
    MATERIALS[8] = Material(one_way=True, collision_type=8)

every_strategy = pytest.mark.parametrize("strategy", STRATEGIES)


def described(shape):
    """All that the engine knows of a shape."""
    if isinstance(shape, pymunk.Segment):
        points, radius = [shape.a, shape.b], shape.radius
    else:
        points, radius = shape.get_vertices(), 0
    points = tuple(tuple(shape.body.local_to_world(point)) for point in points)
    material = shape.friction, shape.elasticity, shape.sensor, shape.collision_type
    return points, radius, shape.bb, material


def built(cells, strategy):
    space = pymunk.Space()
    return space, TileMap(space, cells, (16, 12), MATERIALS, origin=(-5, 7), strategy=strategy)


def random_values(rng, shape):
    """Mostly a few values, so that long runs and ramps are common."""
    choices = [0, 1, 1, 1, *rng.integers(0, 9, rng.integers(4))]
    return rng.choice(choices, shape)


def random_edit(rng, height, width):
    row, column = rng.integers(height), rng.integers(width)
    match rng.integers(6):
        case 0:
            return np.s_[
                row : row + rng.integers(6), column : column + rng.integers(9)
            ], rng.integers(4)
        case 1:
            return rng.random((height, width)) < 0.03, rng.integers(9)
        case 2:  # may name a cell twice
            return tuple(rng.integers(0, [[height], [width]], (2, 5))), random_values(rng, 5)
        case 3:  # a flight of slopes
            steps, rise = np.arange(rng.integers(1, 7)), rng.choice([1, -1])
            return ((row - steps) % height, (column + rise * steps) % width), 4 if rise > 0 else 5
    return (row, column), random_values(rng, ())


@every_strategy
@pytest.mark.parametrize("cluster", [merged_grid.CLUSTER, 2], ids=["together", "in clusters"])
@settings(max_examples=12, deadline=None)
@given(st.integers(0, 2**32))
def test_after_any_edits_the_shapes_are_those_of_a_fresh_build(strategy, cluster, seed):
    rng = np.random.default_rng(seed)
    height, width = rng.integers(1, 15, 2)
    cells = random_values(rng, (height, width))
    space, tiles = built(cells, strategy)
    for _ in range(12):
        before = {described(shape): shape for shape in tiles.shapes}
        index, values = random_edit(rng, height, width)
        cells[index] = values
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(merged_grid, "CLUSTER", cluster)
            tiles[index] = values
        fresh_space, fresh = built(cells, strategy)
        assert np.array_equal(tiles[:], cells)
        assert sorted(map(described, space.shapes)) == sorted(map(described, fresh.shapes))
        assert set(tiles.shapes) == set(space.shapes)
        assert len(space.bodies) == len(fresh_space.bodies)
        assert sum(len(body.shapes) for body in space.bodies) == len(space.shapes)
        assert all(before.get(described(shape), shape) is shape for shape in tiles.shapes)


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
    merged, cover = [], merged_grid.MergedGrid._part
    monkeypatch.setattr(
        merged_grid.MergedGrid, "_part", lambda *args: merged.append(cover(*args)) or merged[-1]
    )
    tiles[150, 150] = 0
    assert 0 < sum(part.size for part in merged) <= 5 * 300
