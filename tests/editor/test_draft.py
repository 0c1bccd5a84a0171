from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygame import Rect

from snagless_game import formats
from snagless_game.editor import tools
from snagless_game.editor.draft import Draft
from snagless_game.editor.storage import Storage
from snagless_game.formats.text.writer import NAMES
from snagless_game.level import LevelError
from snagless_game.tiles import KINDS

TEXT = """; A comment
.p.  t
; between the rows

##=i
---
name = "Kept"  # as it is
[[sign]]
x = 1.1
y = 0
text = "x = 1"
; another
[[block]]
x = 2
y = 0.5
width = 1
height = 1
"""
cells = st.tuples(st.integers(-1, 7), st.integers(-1, 4))
paints = st.tuples(cells, cells, st.sampled_from(NAMES) | st.just("spawn"))
offsets, sizes = st.integers(-2, 2), st.integers(1, 8)
edits = st.lists(paints | st.builds(Rect, offsets, offsets, sizes, sizes), max_size=8)


def draft_of(text):
    return Draft(text, Path("level.txt"))


def perform(draft, edit):
    if isinstance(edit, Rect):
        draft.resize(edit)
    else:
        draft.paint(tools.line(*edit[:2]), NAMES.index(edit[2]))
        draft.end_step()


def contents(level):
    found = {(x, y): KINDS[level.cells[y, x]].name for y, x in np.argwhere(level.cells).tolist()}
    found |= {(int(thing.x), int(thing.y)): thing.name for thing in level.things}
    return found if level.guesses else found | {tuple(map(int, level.spawn)): "spawn"}


@given(edits, st.sampled_from(["\n", "\r\n"]))
def test_what_is_edited_and_saved_is_what_loads_again(tmp_path_factory, edits, ending):
    path = tmp_path_factory.mktemp("trip") / "level.txt"
    path.write_bytes(TEXT.replace("\n", ending).encode())
    level = formats.load(path)
    storage = Storage(path, level)
    draft = Draft(storage.text, path)
    expected, bounds = contents(level), Rect(0, 0, level.width, level.height)
    for edit in edits:
        perform(draft, edit)
        if isinstance(edit, Rect):
            bounds = edit.move(bounds.topleft)
            expected = {at: name for at, name in expected.items() if bounds.collidepoint(at)}
            continue
        stroke = list(
            filter(bounds.collidepoint, (tools.line(*edit[:2]) + bounds.topleft).tolist())
        )
        if stroke and edit[2] == "spawn":
            expected = {at: name for at, name in expected.items() if name != "spawn"}
            stroke = stroke[-1:]
        expected |= dict.fromkeys(map(tuple, stroke), edit[2])
    storage.save(draft.text())

    loaded, text = formats.load(path), path.read_bytes().decode()
    assert (loaded.width, loaded.height) == bounds.size
    assert contents(loaded) == {
        (x - bounds.x, y - bounds.y): name for (x, y), name in expected.items() if name != "empty"
    }
    (sign,), (block,) = loaded.signs, loaded.blocks
    assert (sign.x + bounds.x, sign.y + bounds.y, sign.text) == (pytest.approx(1.1), 0, "x = 1")
    assert (block.x + bounds.x, block.y + bounds.y) == (2, 0.5)
    for kept in ("; A comment", "; between the rows", "; another", 'name = "Kept"  # as it is'):
        assert kept + ending in text
    assert text.count("\n") == text.count(ending)


@given(edits)
def test_undo_and_redo_retrace_every_step(edits):
    draft = draft_of(TEXT)
    history = [(draft.version, draft.text())]
    for edit in edits:
        perform(draft, edit)
        if draft.version is not history[-1][0]:
            history.append((draft.version, draft.text()))
    for step, states in ((draft.undo, history[-2::-1]), (draft.redo, history[1:])):
        for version, text in states:
            step()
            assert draft.version is version
            assert draft.text() == text
            assert (draft.cells == draft.level().cells).all()


def test_a_change_that_would_not_load_again_is_refused():
    draft = draft_of("P" + "." * 600 + "\n---\n[[sign]]\nx = 600\ny = 0\ntext = 'far'")
    with pytest.raises(LevelError, match="limit of 500"):
        draft.paint(tools.cells_of(draft.area), NAMES.index("crate"))
    with pytest.raises(LevelError, match="block or sign"):
        draft.resize(Rect(0, 0, 100, 1))
    with pytest.raises(LevelError, match="over the limit"):
        draft.resize(Rect(0, 0, 50_000, 50_000))
    assert not draft.is_edited


@given(st.tuples(st.integers(-50, 50), st.integers(-50, 50)), cells)
def test_a_line_has_no_gaps(start, end):
    line = tools.line(start, end)
    assert (tuple(line[0]), tuple(line[-1])) == (start, end)
    assert (abs(np.diff(line, axis=0)).sum(axis=1) == 1).all()


@given(st.integers(0, 10**6))
def test_a_fill_spreads_through_sides_and_not_corners(seed):
    grid = (np.random.default_rng(seed).random((7, 9)) < 0.35).astype(np.uint8)
    alike = {(x, y) for y, x in np.argwhere(grid == grid[3, 4]).tolist()}
    reached = [(4, 3)]
    for x, y in reached:
        reached += ({(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)} & alike) - set(reached)
    assert sorted(map(tuple, tools.flood(grid, (4, 3)).tolist())) == sorted(reached)
