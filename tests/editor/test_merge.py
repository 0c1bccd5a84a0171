from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygame import Rect

from editing import add_item
from snagless_game.editor.document.draft import Draft
from snagless_game.editor.document.merge import merge
from snagless_game.formats.text.grid import NAMES, rows_of
from snagless_game.formats.text.settings_writer import GENERAL, EntryId
from snagless_game.level import LevelError, PointLight, Sign

GRID = "#......#\n#..==..#\n#P....G#\n########\n"
SIGNS = "---\n[[sign]]\nx = 1\ny = 1\ntext = 'one'\n[[sign]]\nx = 5\ny = 2\ntext = 'two'\n"
BASE = GRID + SIGNS


def draft_of(text):
    return Draft(text, Path("level.txt"))


def painted(*strokes, text=BASE):
    draft = draft_of(text)
    for x, y, name in strokes:
        draft.paint(np.array([[y, x]]), NAMES.index(name))
    return draft


def merged(mine, their_text, base=BASE):
    theirs = draft_of(their_text)
    conflicts, guesses = merge(draft_of(base).version, mine.version, theirs)
    return theirs, conflicts + [f"perhaps {guess}" for guess in guesses]


@given(st.integers(0, 10**6))
def test_changes_to_different_cells_are_both_kept(seed):
    chance = np.random.default_rng(seed)
    base, mine, theirs = chance.integers(0, 6, (3, 5, 7), np.uint8)
    whose = chance.integers(0, 3, (5, 7))
    texts = [
        "\n".join(rows_of(np.where(whose == n, grid, base)))
        for n, grid in enumerate((base, mine, theirs))
    ]
    result, conflicts = merged(draft_of(texts[1]), texts[2], texts[0])
    assert (result.grid == np.choose(whose, (base, mine, theirs))).all()
    assert conflicts == []


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: [rows[0], *rows],
        lambda rows: rows[1:],
        lambda rows: [row[:3] + row[2] * 2 + row[3:] for row in rows],
        lambda rows: [row[1:] for row in rows[:-1]],
        lambda rows: ["." * 10, *(f"..{row}" for row in rows), "." * 10],
    ],
)
def test_my_cells_follow_the_rows_and_columns_that_they_add_or_delete(change):
    mine = painted((4, 2, "gem"), text=GRID)
    result, conflicts = merged(mine, "\n".join(change(GRID.split())), GRID)
    assert (rows_of(result.grid), conflicts) == (change(rows_of(mine.grid)), [])


def test_their_changes_follow_my_resize():
    mine = draft_of(BASE)
    mine.resize(Rect(-2, 1, 10, 3))
    mine.paint(np.array([[0, 0]]), NAMES.index("ice"))
    result, conflicts = merged(mine, BASE.replace("#P.", "#PT").replace("one", "uno"))
    assert rows_of(result.grid) == ["I.#..==..#", "..#PT...G#", "..########"]
    assert (result.level().signs, conflicts) == ((Sign(3, 0, "uno"), Sign(7, 1, "two")), [])


def test_settings_merge_value_by_value_and_keep_their_comments():
    mine = draft_of(BASE)
    mine.update({EntryId("sign", 0): None})
    mine.update({EntryId("sign", 1): Sign(6, 2, "two")})
    mine.update({GENERAL: replace(mine.settings[GENERAL], ambient=0.9)})
    add_item(mine, PointLight(1, 1))
    first = "---\nname = 'Theirs'  # new\n[[sign]]\nx = 0\ny = 0\ntext = 'zero'\n"
    result, conflicts = merged(mine, BASE.replace("---\n", first).replace("two", "deux"))
    level = result.level()
    assert (level.name, level.ambient, level.lights) == ("Theirs", 0.9, (PointLight(1, 1),))
    assert (level.signs, conflicts) == ((Sign(0, 0, "zero"), Sign(6, 2, "deux")), [])
    assert "# new" in result.version.text()


def test_what_both_changed_is_named_and_mine_is_taken():
    mine = painted((2, 2, "ice"), (5, 0, "spawn"), (1, 0, "lava"))
    mine.update({EntryId("sign", 0): Sign(1, 1, "mine")})
    mine.update({EntryId("sign", 1): None})
    theirs = BASE.replace("#P...", "#.R.P").replace("#......#", "#~.....#").replace("'\n", "!'\n")
    result, conflicts = merged(mine, theirs)
    assert conflicts == ["cell 2, 2", "the spawn", "sign's text", "a sign that you deleted"]
    assert (result.grid == mine.grid).all()
    assert result.level().signs == (Sign(1, 1, "mine"),)


def test_cutting_off_what_they_changed_is_a_conflict():
    mine = draft_of(BASE)
    mine.resize(Rect(0, 1, 8, 3))
    assert merged(mine, BASE.replace("#......#", "#...*..#"))[1] == ["cells that you cut off"]


def test_an_edit_in_a_row_that_they_deleted_cannot_be_merged():
    with pytest.raises(LevelError, match="lost rows or columns"):
        merged(painted((2, 1, "gem")), BASE.replace("#..==..#\n", ""))
