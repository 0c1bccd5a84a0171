"""Random outside saves against random unsaved edits, where the answer is known by construction."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygame import Rect

from editing import add_item
from snagless_game.alignment import align
from snagless_game.editor.document.draft import Draft
from snagless_game.editor.document.merge import merge
from snagless_game.formats.text.grid import NAMES, grid_of, rows_of
from snagless_game.level import LevelError, PointLight

GEM, ICE = NAMES.index("gem"), NAMES.index("ice")
HEADROOM = [
    "############",
    "#..........#",
    "#..........#",
    "#....===...#",
    "#..........#",
    "#.P......G.#",
    "############",
    "############",
]


def draft_of(rows):
    return Draft("\n".join(rows), Path("level.txt"))


def merged(base, mine, theirs):
    result = draft_of(theirs)
    report = merge(draft_of(base).version, draft_of(mine).version, result)
    return rows_of(result.grid), report.conflicts + report.unclear


def lines_after_a_save(chance, count, spare):
    """Which lines of a larger plane a save leaves. The old level had the first `count`.

    Up to three stretches are added or deleted. They keep apart, or they would be one repainting.
    """
    lines, fresh = list(range(count)), iter(range(count, count + spare))
    places = chance.choice(np.arange(0, count + 1, 6), chance.integers(4), replace=False)
    for at in sorted(places, reverse=True):
        length = chance.integers(1, 4)
        if chance.random() < 0.5:
            lines[at:at] = [next(fresh) for _ in range(length)]
        else:
            del lines[at : at + length]
    return lines


@given(st.integers(0, 10**6))
def test_a_merge_is_the_outside_save_of_a_level_that_had_my_edits(seed):
    """Both grids are cut from one random plane, and my edits are made on that plane."""
    chance, height, width = np.random.default_rng(seed), 24, 36
    plane = chance.choice(np.uint8([0, 0, 0, 1, 1, 3, 6]), (height + 9, width + 9))
    rows, columns = lines_after_a_save(chance, height, 9), lines_after_a_save(chance, width, 9)
    base = rows_of(plane[:height, :width])
    theirs, expected = plane.copy(), plane.copy()
    cells = chance.permutation(np.argwhere(np.ones((height, width))))
    their_cells, my_cells = cells[: chance.integers(12)], cells[-chance.integers(1, 5) :]
    theirs[tuple(their_cells.T)] = expected[tuple(their_cells.T)] = ICE
    expected[tuple(my_cells.T)] = GEM
    mine, grown = draft_of(base), int(chance.integers(3))
    mine.paint(my_cells, GEM)
    row, column = my_cells[0].tolist()
    add_item(mine, PointLight(column + 0.5, row + 0.25))
    mine.resize(Rect(-grown, 0, width + grown, height))

    result = draft_of(rows_of(theirs[np.ix_(rows, columns)]))
    if not all(row in rows and column in columns for row, column in my_cells):
        with pytest.raises(LevelError, match="lost rows or columns"):
            merge(draft_of(base).version, mine.version, result)
        return
    assert merge(draft_of(base).version, mine.version, result) == ([], [])
    margin = result.area.width - len(columns)  # their new columns may fill what I added
    assert 0 <= margin <= grown and not result.grid[:, :margin].any()
    assert rows_of(result.grid[:, margin:]) == rows_of(expected[np.ix_(rows, columns)])
    [light] = result.level().lights
    assert (light.x, light.y) == (margin + columns.index(column) + 0.5, rows.index(row) + 0.25)


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: [*rows[:2], HEADROOM[1], *rows[2:-1]],
        lambda rows: [*rows[:2], *[HEADROOM[1]] * 3, *rows[2:]],
        lambda rows: [rows[0], *rows[2:]],
        lambda rows: [f"#.{row[1:]}" if "." in row else f"#{row}" for row in rows[:-1]],
    ],
)
def test_a_gem_stays_on_its_platform_among_blank_rows(change):
    mine = [*HEADROOM[:2], "#.....*....#", *HEADROOM[3:]]
    assert merged(HEADROOM, mine, change(HEADROOM)) == (change(mine), [])


@given(st.integers(-3, 6), st.integers(1, 8))
def test_each_edit_keeps_to_the_ceiling_or_the_floor_that_it_touches(added, column):
    def room(sky, top="", bottom=""):
        edited = [f"#{'.' * (column - 1)}{glyph}".ljust(9, ".") + "#" for glyph in (top, bottom)]
        return ["#" * 10, edited[0], *["#........#"] * sky, edited[1], "#" * 10]

    assert merged(room(5), room(5, "L", "*"), room(5 + added)) == (room(5 + added, "L", "*"), [])


@pytest.mark.parametrize("order", [(0, 1, 3, 2, 4), (0, 1, 2, 4, 3)])
def test_an_edit_goes_with_a_platform_that_is_moved_by_a_row(order):
    def reordered(rows):
        return [*(rows[n] for n in order), *rows[5:]]

    mine = [*HEADROOM[:3], "#....===.*.#", *HEADROOM[4:]]
    assert merged(HEADROOM, mine, reordered(HEADROOM)) == (reordered(mine), [])


def test_an_edit_in_a_row_that_has_changed_places_with_a_far_one_is_in_doubt():
    mine = [*HEADROOM[:3], "#....===.*.#", *HEADROOM[4:]]
    theirs = [HEADROOM[3], *HEADROOM[1:3], HEADROOM[0], *HEADROOM[4:]]
    result = draft_of(theirs)
    assert merge(draft_of(HEADROOM).version, draft_of(mine).version, result).unclear == [
        "cell 9, 3"
    ]


def test_a_level_with_one_busy_row_can_lose_sky_and_gain_ground():
    base, mine = ["......", "......", "P...G.", "######"], ["......", "......", "P.*.G.", "######"]
    assert merged(base, mine, [*base[1:], "######"]) == ([*mine[1:], "######"], [])


def test_what_i_painted_in_one_piece_is_not_split():
    base, mine = ["#............I"], ["#.=======....I"]
    assert merged(base, mine, ["#...............I"]) == (["#.=======.......I"], [])


@given(st.integers(0, 10**6))
def test_painting_alone_moves_nothing(seed):
    chance, old = np.random.default_rng(seed), grid_of(HEADROOM)
    new, (row, column) = old.copy(), chance.integers(old.shape)
    new[row : row + chance.integers(1, 4), column : column + chance.integers(1, 9)] = (
        chance.integers(3)
    )
    cells = np.argwhere(old >= 0)
    assert (align(old, new, cells).moved(cells) == cells).all()


@given(st.integers(0, 10**6))
def test_any_two_grids_give_an_order_that_stays_inside_the_new_one(seed):
    chance = np.random.default_rng(seed)
    old, new = (chance.random(chance.integers(1, 9, 2)) < chance.random() for _ in range(2))
    cells = chance.integers(-2, 10, (chance.integers(4), 2))
    for lines, count in zip(align(old, new, cells)[:2], new.shape, strict=True):
        assert (np.diff(lines.new) > 0).all() and set(lines.new) <= set(range(count))
