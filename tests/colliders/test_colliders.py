import json

import numpy as np
import pytest
from hypothesis import given

from drawn_levels import blocks_of, grids, level
from drawn_masks import ring_edges, signed_area, winding
from snagless import STRATEGIES
from snagless.geometry import blocks as merging_blocks
from snagless_game.bench.masks import checkerboard
from snagless_game.colliders.materials import SPIKE_BASE
from snagless_game.colliders.pieces import as_json
from snagless_game.colliders.plan import colliders
from snagless_game.level import Block, Level, LevelError, Polygon
from snagless_game.limits import MAX_SHAPES
from snagless_game.tiles import KIND, KINDS, where

GROUND = KIND["ground"]
MERGING = [name for name, strategy in STRATEGIES.items() if strategy.merges]
every_strategy = pytest.mark.parametrize("strategy", STRATEGIES)
every_box_strategy = pytest.mark.parametrize("strategy", ["rows", "sweep", "sizes"])
every_merging_strategy = pytest.mark.parametrize("strategy", MERGING)


def bounds(piece):
    return (*np.min(piece.points, axis=0), *np.max(piece.points, axis=0))


def boxes(found):
    """For each body, the bounds of each of its shapes."""
    return sorted(sorted(bounds(piece) for piece in collider.shapes) for collider in found)


def depth(found, x, y):
    """How many shapes of solid kinds each point is in."""
    pieces = [piece for collider in found if collider.kind.solid for piece in collider.shapes]
    edges = [e for p in pieces if not p.traced for e in ring_edges(p.points)]
    edges += [p.points for collider in found for p in collider.shapes if p.capsule]
    return winding(edges, x, y)


def as_drawn(drawing, x, y):
    cells = np.pad(drawing.cells, 9)[np.floor(y).astype(int) + 9, np.floor(x).astype(int) + 9]
    across, down = x % 1, y % 1
    open_part = {
        "/": down < 1 - across,
        "\\": down < across,
        "Z": down > 1 - across,
        "N": down > across,
    }
    solid, glyphs = where(cells, lambda kind: kind.solid), np.array([k.glyph for k in KINDS])[cells]
    for glyph, is_open in open_part.items():
        solid &= ~((glyphs == glyph) & is_open)
    for b in drawing.blocks:
        solid |= (b.x < x) & (x < b.x + b.width) & (b.y < y) & (y < b.y + b.height)
    return solid


X, Y = np.random.default_rng(0).uniform(-2, 10, (2, 3000))


@every_strategy
@given(grids(*KIND, *["ground", "slope_up", "slope_down"] * 6))
def test_tiles_of_every_kind_are_covered_once(strategy, cells):
    drawing = Level("", "", cells, (0, 0))
    found, drawn = depth(colliders(drawing, strategy), X, Y), as_drawn(drawing, X, Y)
    if strategy == "outline":  # it goes round the thin bases of spikes too
        above = np.pad(cells, 9)[np.floor(Y).astype(int) + 8, np.floor(X).astype(int) + 9]
        drawn |= (above == KIND["spikes"].code) & (Y % 1 < SPIKE_BASE)
    assert np.array_equal(found, drawn)


@every_strategy
@given(grids("empty", "ground", "ice"), blocks_of("ground", "ice", "rock", "conveyor_left"))
def test_tiles_and_blocks_are_covered(strategy, cells, blocks):
    drawing = Level("", "", cells, (0, 0), blocks=blocks)
    assert np.array_equal(depth(colliders(drawing, strategy), X, Y) > 0, as_drawn(drawing, X, Y))


@every_merging_strategy
@pytest.mark.parametrize("spare_cells", [merging_blocks.SPARE_CELLS, 10], ids=["whole", "in parts"])
@given(grids("empty", "ground"), blocks_of("ground"))
def test_merged_blocks_overlap_nothing(strategy, spare_cells, cells, blocks):
    drawing = Level("", "", cells, (0, 0), blocks=blocks)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(merging_blocks, "SPARE_CELLS", spare_cells)
        found = colliders(drawing, strategy)
    assert np.array_equal(depth(found, X, Y), as_drawn(drawing, X, Y))


def test_thousands_of_blocks_are_cut_in_parts_of_bounded_size():
    corners = np.random.default_rng(0).uniform(0, 255, (2000, 2))
    parts = merging_blocks.cut_grids(
        np.zeros((256, 256), bool), (0, 0), np.hstack([corners, corners + 0.5]), True
    )
    assert max(cells.size for cells, _, _ in parts) < 2 * merging_blocks.SPARE_CELLS


def test_with_merging_off_every_tile_and_block_is_a_body():
    glyphs = "".join(kind.glyph * 2 for kind in KINDS[1:])
    found = colliders(level(f"{glyphs} {glyphs}", *[Block(GROUND, 0, 2, 1, 1)] * 2), "off")
    assert len(found) == 2 * len(glyphs) + 2


def test_ground_and_ice_merge_apart_each_on_one_body():
    found = colliders(level("##II.# ##II.#"), "sweep")
    assert boxes(found) == [[(0, 0, 2, 2), (5, 0, 6, 2)], [(2, 0, 4, 2)]]


def test_an_outline_has_a_segment_for_each_edge_holes_included():
    found = colliders(level("###. #.#. ###. ...#"), "outline")
    assert [sum(bool(piece.capsule) for piece in each.shapes) for each in found] == [12]


@every_strategy
def test_what_can_be_taken_away_is_a_body_a_tile(strategy):
    extents = [
        (np.min(each, axis=0), np.max(each, axis=0))
        for each in boxes(colliders(level("SSRRWW"), strategy))
    ]
    assert [(*low[:2], *high[2:]) for low, high in extents] == [(x, 0, x + 1, 1) for x in range(6)]


@every_merging_strategy
def test_platforms_are_thin_strips_that_never_join_downwards(strategy):
    assert boxes(colliders(level("=== ==="), strategy)) == [[(0, 0, 3, 0.25), (0, 1, 3, 1.25)]]


def test_sizes_cuts_platforms_by_its_entries_that_are_one_high():
    [strips] = boxes(colliders(level("=" * 41), "sizes"))
    assert [right - left for left, _, right, _ in strips] == [32, 7, 2]


@every_merging_strategy
def test_spikes_are_a_sensor_over_a_base_level_with_the_floor(strategy):
    [spikes] = colliders(level("^^^"), strategy)
    assert [bounds(piece) for piece in spikes.shapes if piece.sensor] == [(0, 0.5, 3, 1)]
    base = np.concatenate([piece.points for piece in spikes.shapes if not piece.sensor])
    assert (*base.min(axis=0), *base.max(axis=0)) == (0, 1, 3, 1.125)


@every_merging_strategy
def test_ladders_and_lava_are_sensor_strips(strategy):
    found = colliders(level("HH~~ HH.."), strategy)
    assert boxes(found) == [[(0, 0, 1, 2)], [(1, 0, 2, 2)], [(2, 0.25, 4, 1)]]
    assert all(piece.sensor for collider in found for piece in collider.shapes)


@every_box_strategy
def test_each_run_of_conveyor_is_one_body(strategy):
    found = colliders(level(">" * 9 + "<<.>"), strategy)
    assert boxes(found) == [[(0, 0, 9, 1)], [(9, 0, 11, 1)], [(12, 0, 13, 1)]]


@every_box_strategy
def test_a_hill_is_one_shape_that_takes_over_its_ground(strategy):
    [[_, [hill]]] = colliders(level(r"../##\.. ./####\. /######\ "), strategy)
    assert set(hill.points) == {(0, 3), (3, 0), (5, 0), (8, 3)}


@pytest.mark.parametrize("under", ".S")
def test_a_ramp_never_takes_over_what_is_or_may_become_empty(under):
    [ramp] = [c for c in colliders(level(f"../ ./# /#{under}"), "sweep") if c.kind.rise]
    assert boxes([ramp]) == [[(0, 1, 2, 3), (2, 0, 3, 1)]]


@pytest.mark.parametrize("strategy", ["rows", "sweep", "sizes"])
@pytest.mark.parametrize("name", ["ground", "platform", "spikes", "lava", "conveyor_left"])
def test_a_block_joins_the_strip_that_it_touches(strategy, name):
    kind = KIND[name]
    joined = colliders(level(kind.glyph * 2, Block(kind, 2, 0, 1.5, 1)), strategy)
    assert boxes(joined) == boxes(colliders(level(".", Block(kind, 0, 0, 3.5, 1)), "off"))


def test_a_block_lengthens_a_ladder():
    found = colliders(level("H H", Block(KIND["ladder"], 0, 2, 1, 0.5)), "sweep")
    assert boxes(found) == [[(0, 0, 1, 2.5)]]


def test_platform_blocks_at_one_height_join_whatever_their_thickness():
    blocks = Block(KIND["platform"], 0, 1.5, 2, 1), Block(KIND["platform"], 2, 1.5, 1, 0.1)
    assert boxes(colliders(level(".", *blocks), "sweep")) == [[(0, 1.5, 3, 1.75)]]


def test_edges_that_differ_by_float_noise_meet():
    spans = (0.1, 0.7), (0.8, 0.19999), (1, 1)
    blocks = [Block(GROUND, x, 0, width, 1) for x, width in spans]
    assert boxes(colliders(level(".", *blocks), "sweep")) == [[(0.1, 0, 2, 1)]]


def test_a_distant_block_does_not_split_a_strip():
    found = colliders(level("##....", Block(GROUND, 4, 0.5, 1, 0.25)), "rows")
    assert boxes(found) == [[(0, 0, 2, 1), (4, 0.5, 5, 0.75)]]


def test_a_strip_is_not_chopped_up_by_the_edges_of_other_blocks():
    others = [Block(KIND["platform"], 0.1 * n, 2 + n, 0.05, 1) for n in range(1, 7)]
    [strips] = boxes(colliders(level("=", *others), "sizes"))
    assert len(strips) == 7


def test_a_block_that_opts_out_or_is_of_a_loose_kind_is_its_own_body():
    blocks = Block(GROUND, 1, 0, 1, 1, merge=False), Block(KIND["rock"], 2, 0, 2, 1)
    found = colliders(level("#", *blocks), "sweep")
    assert boxes(found) == [[(0, 0, 1, 1)], [(1, 0, 2, 1)], [(2, 0, 4, 1)]]


@every_strategy
def test_blocks_of_no_area_or_no_substance_make_nothing(strategy):
    blocks = [Block(kind, 0.5, 0.5, 1, 1e-7) for kind in KINDS] + [Block(KINDS[0], 0, 0, 1, 1)]
    assert colliders(level(".", *blocks), strategy) == []


def test_a_concave_polygon_becomes_convex_pieces_on_one_body():
    dart = Polygon(GROUND, ((0, 0), (2, 1), (4, 0), (2, 3)))
    [found] = colliders(level(".", polygons=(dart,)), "sweep")
    assert [signed_area(piece.points) for piece in found.shapes] == [2, 2]


@pytest.mark.parametrize(
    ("points", "closed", "segments"),
    [
        (((0, 0), (1, 1), (1, 1), (2, 0)), False, 2),
        (((0, 0), (2, 0)), True, 1),
        (((0, 0), (2, 2), (2, 0), (0, 2)), True, 4),
        (((1, 1),), True, 0),
    ],
    ids=["open", "flat", "crossed", "point"],
)
def test_a_polygon_with_no_clear_inside_becomes_its_edges(points, closed, segments):
    found = colliders(level(".", polygons=(Polygon(GROUND, points, closed),)), "sweep")
    assert [len(piece.points) for collider in found for piece in collider.shapes] == [2] * segments


@every_strategy
def test_a_level_of_too_many_shapes_is_refused(strategy):
    cells = checkerboard(int((2 * MAX_SHAPES) ** 0.5) + 1).astype(np.uint8)
    with pytest.raises(LevelError, match=f"huge: .*250,000.*{strategy}"):
        colliders(Level("huge", "", cells, (0, 0)), strategy)


@every_merging_strategy
def test_the_limit_counts_all_kinds_together(strategy):
    cells = checkerboard(int(MAX_SHAPES**0.5) + 1).astype(np.uint8) + GROUND.code
    with pytest.raises(LevelError, match="250,000"):
        colliders(Level("huge", "", cells, (0, 0)), strategy)


def test_export_lists_bodies_with_their_kind_and_shapes():
    shape = {"points": [[0, 0], [2, 0], [2, 1], [0, 1]], "sensor": False}
    exported = json.loads(json.dumps(as_json(colliders(level("##"), "sweep"))))
    assert exported == {"bodies": [{"kind": "ground", "shapes": [shape]}]}
