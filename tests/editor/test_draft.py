from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pygame import Rect

from editing import add_item
from snagless_game import formats
from snagless_game.app.level_file import LevelFile
from snagless_game.editor.document import items
from snagless_game.editor.document.document import Document
from snagless_game.editor.document.draft import Draft, new_id
from snagless_game.editor.tools import cells as tools
from snagless_game.editor.tools.clip import Clip
from snagless_game.formats.text.grid import NAMES, rows_of
from snagless_game.formats.text.reader import parse
from snagless_game.formats.text.settings_writer import GENERAL, MOVEMENT, General, settings_of
from snagless_game.level import Block, LevelError, LiftPath, PointLight, Sign
from snagless_game.themes import THEMES
from snagless_game.tiles import KINDS
from snagless_game.tuning import RANGES

GRID = "; A comment\n.p.  t\n; between the rows\n\n##=i\n"
TABLES = (
    """---
name = "Kept"  # after a value
[[sign]]
x = 1.1
# within a table
y = 0
text = """
    + '''"""
[[block]]"""
; another
[[block]]
x = 2
y = 0.5
width = 1
height = 1

[movement]
; in the movement
run_speed = 9

  # before a lift
[[lift]]
path = [[0, 1], [4, 1]]
[[sign]]
x = 3
y = 1
text = 'two'
# at the end'''
)
INLINE = """---
# above
movement.run_speed = 9
sign = [{x = 1, y = 0, text = "a"}, {x = 2, y = 0, text = "b"}]
; between
light = [
    {x = 1, y = 1, color = "f00"},
]
"""
TEXTS = st.sampled_from([GRID, GRID + TABLES, GRID + INLINE])

cells = st.tuples(st.integers(-1, 4), st.integers(-1, 7))
areas = st.builds(Rect, *[st.integers(-2, 2)] * 2, *[st.integers(1, 8)] * 2)
spots, sizes = st.integers(-32, 128).map(lambda n: n / 16), st.floats(0.5, 9)
new_items = st.one_of(
    st.builds(Sign, spots, spots, st.text(max_size=6) | st.just("a\n; b\n---\n[[sign]]")),
    st.builds(Block, st.sampled_from(KINDS[1:]), spots, spots, sizes, sizes, st.booleans()),
    st.builds(PointLight, spots, spots, sizes, st.tuples(*[st.integers(0, 255)] * 3)),
    st.builds(
        LiftPath, st.tuples(*[st.tuples(spots, spots)] * 3), sizes, sizes, loop=st.booleans()
    ),
)


def paint(draft, draw):
    code = NAMES.index(draw(st.sampled_from(NAMES) | st.just("spawn")))
    draft.paint(tools.line(draw(cells), draw(cells)), code)


def resize(draft, draw):
    draft.resize(draw(areas))


def add(draft, draw):
    add_item(draft, draw(new_items))


def change_an_item(draft, draw):
    if not draft.version.items():
        return
    key, item = draw(st.sampled_from(sorted(draft.version.items().items())))
    other, way = draw(new_items), (draw(spots), draw(spots))
    reshaped = [new for h in items.handles(item) for new in (h.dragged(*way), h.removed)]
    changes = [None, items.moved(item, *way), *reshaped, *[other] * (type(other) is type(item))]
    draft.update({key: draw(st.sampled_from(changes))})


def change_the_level(draft, draw):
    general = st.builds(
        General, st.text(max_size=4), st.sampled_from(list(THEMES)), st.floats(0, 1)
    )
    draft.update({GENERAL: draw(general)})


def tune(draft, draw):
    name = draw(st.sampled_from(list(RANGES)))
    draft.update(
        {MOVEMENT: replace(draft.settings[MOVEMENT], **{name: draw(st.floats(*RANGES[name]))})}
    )


def move_or_paste(draft, draw):
    if area := draw(areas).clip(draft.area):
        clip, is_copy = Clip.copied(draft, area), draw(st.booleans())
        if is_copy:
            clip = Clip.parsed(clip.text())
        else:
            clip.erase(draft, area.topleft)
        clip.mirrored(draw(st.integers(0, 1))).stamp(draft, draw(cells)[::-1], is_copy)


EDITS = st.sampled_from([paint, resize, add, change_an_item, change_the_level, tune, move_or_paste])


def draft_of(text):
    return Draft(text, Path("level.txt"))


def contents(level):
    return level.cells.tolist(), level.things, level.spawn, list(settings_of(level).values())


@settings(max_examples=30)
@given(
    TEXTS,
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.data(),
)
def test_what_is_edited_and_saved_is_what_loads_again(
    tmp_path_factory, text, ending, encoding, data
):
    path = tmp_path_factory.mktemp("trip") / "level.txt"
    path.write_bytes(text.replace("\n", ending).encode(encoding))
    document = Document(LevelFile(path), formats.load(path))
    draft = document.draft
    for edit in data.draw(
        st.lists(EDITS | st.sampled_from([document.undo, document.save]), max_size=8)
    ):
        edit() if hasattr(edit, "__self__") else edit(draft, data.draw)
        document.end_step()
    document.save()

    assert contents(formats.load(path)) == contents(draft.level())
    saved = path.read_bytes().decode(encoding)
    assert path.read_bytes() == saved.encode(encoding)
    assert saved.count("\n") == saved.count(ending)
    comments = [line for line in text.split("\n") if line.strip()[:2] in ("; ", "# ")]
    assert [line for line in saved.split(ending) if line in comments] == comments
    assert ("# after a value" in saved) == ("# after a value" in text)


@settings(max_examples=30)
@given(TEXTS, st.data())
def test_undo_and_redo_retrace_every_step(tmp_path_factory, text, data):
    (path := tmp_path_factory.mktemp("undo") / "level.txt").write_text(text, newline="")
    document = Document(LevelFile(path), formats.load(path))
    draft = document.draft
    history = [(draft.version, text, contents(draft.level()))]
    for edit in data.draw(st.lists(EDITS, max_size=6)):
        edit(draft, data.draw)
        document.end_step()
        if draft.version != history[-1][0]:
            history.append((draft.version, draft.version.text(), contents(draft.level())))
    for steps, states in ((1, history[-2::-1]), (-1, history[1:])):
        for state in states:
            document.undo(steps)
            assert (draft.version, draft.version.text(), contents(draft.level())) == state


def test_a_resize_leaves_everything_where_it_was_on_the_map():
    draft = draft_of(GRID + TABLES)
    draft.resize(Rect(-2, -1, 6, 4))
    level = parse(draft.version.text())
    assert rows_of(draft.grid) == ["......", "...P..", "......", "..##=I"]
    assert (level.signs[0].x, level.blocks[0].y, level.lifts[0].path) == (
        3.1,
        1.5,
        ((2, 2), (6, 2)),
    )


def test_a_change_that_would_not_load_again_is_refused():
    draft = draft_of(text := "P" + "." * 600 + "\n---\n[[sign]]\nx = 600\ny = 0\ntext = 'far'")
    lift = LiftPath(((0, 0),))
    for change, cause in (
        (lambda: draft.paint(tools.cells_of(draft.area), NAMES.index("crate")), "limit of 500"),
        (lambda: draft.resize(Rect(0, 0, 100, 1)), "too far outside"),
        (lambda: draft.resize(Rect(0, 0, 50_000, 50_000)), "over the limit"),
        (lambda: add_item(draft, PointLight(0, -65)), "'y' must be"),
        (lambda: draft.update({new_id(lift): lift for _ in range(501)}), "limit of 500"),
    ):
        with pytest.raises(LevelError, match=cause):
            change()
        assert draft.version.text() == text


def test_mirroring_turns_slopes_belts_spikes_and_items_round():
    clip = Clip.parsed("/<(^.\n#V)*H\n---\n[[lift]]\npath = [[0, 0], [1, 1]]\nwidth = 2")
    assert rows_of(clip.mirrored(0).grid) == [".^)>\\", "H*(V#"]
    assert rows_of(clip.mirrored(1).grid) == ["#^)*H", "N<(V."]
    assert [lift.path for lift in clip.mirrored(0).items.values()] == [((3, 0), (2, 1))]


@given(st.lists(new_items, max_size=3), st.integers(0, 1))
def test_mirroring_twice_changes_nothing(added, axis):
    draft = draft_of("\n".join(rows_of(np.arange(len(NAMES), dtype=np.uint8)[None])))
    clip = Clip(draft.grid, dict(enumerate(added)))
    twice = clip.mirrored(axis).mirrored(axis)
    assert (twice.grid == clip.grid).all()
    for key, item in clip.items.items():
        assert items.bounds(twice.items[key]) == pytest.approx(items.bounds(item))


@given(st.tuples(st.integers(-50, 50), st.integers(-50, 50)), cells)
def test_a_line_has_no_gaps(start, end):
    line = tools.line(start, end)
    assert (tuple(line[0]), tuple(line[-1])) == (start, end)
    assert (abs(np.diff(line, axis=0)).sum(axis=1) == 1).all()


@given(st.integers(0, 10**6))
def test_a_fill_spreads_through_sides_and_not_corners(seed):
    grid = (np.random.default_rng(seed).random((7, 9)) < 0.35).astype(np.uint8)
    alike = {(x, y) for x, y in np.argwhere(grid == grid[3, 4]).tolist()}
    reached = [(3, 4)]
    for x, y in reached:
        reached += ({(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)} & alike) - set(reached)
    assert sorted(map(tuple, tools.flood(grid, (3, 4)).tolist())) == sorted(reached)
