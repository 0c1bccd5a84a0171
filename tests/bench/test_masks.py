import numpy as np
import pytest

from snagless import merge, trace
from snagless_game.bench.masks import TERRAINS, cave, checkerboard, maze


@pytest.mark.parametrize("name", TERRAINS)
@pytest.mark.parametrize("size", [1, 8, 33])
def test_a_terrain_is_a_square_mask_that_its_seed_repeats(name, size):
    mask = TERRAINS[name](size, 5)
    assert (mask.shape, mask.dtype) == ((size, size), bool)
    assert np.array_equal(mask, TERRAINS[name](size, 5))


def test_a_cave_is_smoother_than_noise_and_changes_with_its_seed():
    assert len(merge(cave(64))) < cave(64).sum() / 4
    assert not np.array_equal(cave(64, 1), cave(64, 2))


def test_every_corridor_of_a_maze_is_connected():
    assert len(trace(~maze(33))) == 1


def test_nothing_in_a_checkerboard_merges():
    assert len(merge(checkerboard(8))) == 32
