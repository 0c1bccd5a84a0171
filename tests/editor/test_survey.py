from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pygame import Rect

from snagless.geometry.strategies import STRATEGIES
from snagless_game.bench.masks import cave
from snagless_game.colliders.plan import colliders
from snagless_game.editor import collider_preview as module
from snagless_game.editor import merge_windows
from snagless_game.editor.collider_preview import Survey
from snagless_game.editor.draft import slices
from snagless_game.level import Block, Level, Polygon
from snagless_game.tiles import KIND, KINDS

GROUND = KIND["ground"]
WIDTH, HEIGHT = 20, 24


def true_counts(level, strategy, cells):
    built = colliders(level, strategy, cells)
    return len(built), sum(len(collider.shapes) for collider in built)


def some_area(random, largest):
    corner = random.integers((WIDTH, HEIGHT))
    return Rect(corner, random.integers(1, largest + 1, 2)).clip(0, 0, WIDTH, HEIGHT)


def some_kind(random):
    return GROUND if random.random() < 0.4 else KINDS[random.integers(len(KINDS))]


def some_level(random):
    cells = np.zeros((HEIGHT, WIDTH), np.uint8)
    for _ in range(random.integers(30)):
        kind = some_kind(random)
        cells[slices(some_area(random, 1 if kind.rise else 9))] = kind.code
    if random.random() < 0.4:  # a ramp, which takes over the ground beneath it
        x, y = random.integers(WIDTH - 5), random.integers(HEIGHT - 5)
        hill = np.tri(5, k=-1) * GROUND.code + np.eye(5) * KIND["slope_down"].code
        cells[y : y + 5, x : x + 5] = hill
    blocks = tuple(
        Block(
            some_kind(random),
            *random.integers(-8, 100, 2) / 4,
            *random.integers(1, 12, 2) / 4,
            merge,
        )
        for merge in (random.random(random.integers(4)) < 0.7).tolist()
    )
    return Level(
        "l",
        "l",
        cells,
        (0, 0),
        blocks=blocks,
        polygons=(Polygon(GROUND, ((0, 0), (2, 1), (0, 3))),),
    )


def is_above_ramp(box, points):
    if len(points) != 3 or points[0, 1] != points[2, 1]:
        return False
    (width, height), (peak_x, peak_y) = np.ptp(points, axis=0), points[1]
    return (box[1, 1] - peak_y) / height <= abs(box[:, 0] - peak_x).min() / width


def seen_in(view, groups):
    """Each shape's bounds, as far as they show in the view."""
    boxes = []
    for pieces, origin in groups:
        for piece in pieces:
            points = np.add(piece.points, origin)
            box = np.clip([points.min(axis=0), points.max(axis=0)], view.topleft, view.bottomright)
            if (box[1] > box[0]).all() and not is_above_ramp(box, points):
                boxes.append(box.round(6).ravel().tolist())
    return sorted(boxes)


@pytest.mark.parametrize("strategy", STRATEGIES)
@settings(max_examples=15)
@given(seed=st.integers(0, 10**9), largest_window=st.sampled_from([300, 10**6]))
def test_counts_and_shapes_that_claim_to_be_exact_are_the_games(strategy, seed, largest_window):
    random = np.random.default_rng(seed)
    level = some_level(random)
    cells = level.cells.copy()
    with patch.object(merge_windows, "LARGEST_WINDOW", largest_window):
        survey = Survey(level, cells, strategy)
        for _ in range(4):
            edit, view = some_area(random, 3), some_area(random, 8)
            cells[slices(edit)] = some_kind(random).code
            survey.update(edit)
            survey.shapes_in(view)
            if not survey.exact:
                assert largest_window < cells.size
                survey.recount()
            built = colliders(level, strategy, cells)
            assert survey.counts == (len(built), sum(len(body.shapes) for body in built))
            shown = [([piece for piece, _ in group], at) for group, at in survey.shapes_in(view)]
            assert seen_in(view, shown) == seen_in(view, [(body.shapes, (0, 0)) for body in built])


def test_an_edit_in_a_large_cave_merges_only_its_neighbourhood_and_is_exact():
    level = Level("l", "l", cave(256).astype(np.uint8) * np.uint8(GROUND.code), (0, 0))
    cells = level.cells.copy()
    survey = Survey(level, cells, "sweep")
    with patch.object(module, "colliders", wraps=colliders) as merging:
        for column in range(100, 120):
            cells[90, column] ^= GROUND.code
            survey.update(Rect(column, 90, 1, 1))
    assert 0 < max(call.args[0].cells.size for call in merging.call_args_list) < 200
    assert survey.exact
    assert survey.counts == true_counts(level, "sweep", cells)


def test_too_many_shapes_is_reported_until_they_are_gone():
    level = Level("l", "l", np.full((600, 600), KIND["sand"].code, np.uint8), (0, 0))
    cells = level.cells.copy()
    survey = Survey(level, cells, "sweep")
    assert "250,000" in survey.trouble
    cells[:] = GROUND.code
    survey.update(Rect(0, 0, 600, 600))
    assert not survey.exact
    survey.recount()
    assert (survey.trouble, survey.counts) == ("", (1, 1))
