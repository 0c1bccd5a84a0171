from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from snagless_game import formats
from snagless_game.formats.text.grid import NAMES, grid_of
from snagless_game.formats.text.reader import parse, split
from snagless_game.formats.text.settings_writer import (
    GENERAL,
    MOVEMENT,
    EntryId,
    General,
    settings_of,
)
from snagless_game.formats.text.writer import dumps, rewrite
from snagless_game.level import Block, LiftPath, PointLight, Polygon, Sign, Thing
from snagless_game.limits import MAX_BLOCKS
from snagless_game.tiles import KIND
from snagless_game.tuning import Tuning

FIXTURES = Path(__file__).parents[1] / "formats" / "fixtures"
MAPS = ["tiled/hill.tmx", "tiled/endless.tmj", "ldtk/caves.ldtk", "ogmo2/room.oel"]
UNTIDY = '; top\n\n p  t\n; between\n\n#i##  \n\n ---\n; x = 1\nname = "x = 1"  # y = 2\n'


def with_settings(text, changes):
    old = settings_of(parse(text))
    new = {key: entry for key, entry in (old | changes).items() if entry}
    return rewrite(text, grid_of(split(text).rows), (0, 0), old, new)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_only_the_row_that_changed_is_written_differently(ending):
    text = UNTIDY.replace("\n", ending)
    grid = grid_of(split(text).rows).copy()
    assert rewrite(text, grid, (0, 0), {}, {}) == text
    grid[0, 0] = NAMES.index("gem")
    assert rewrite(text, grid, (0, 0), {}, {}) == text.replace(" p  t", "*P..T")


def test_a_comment_between_rows_stays_between_them_when_the_grid_grows():
    grid = np.pad(grid_of(["P", "#"]), 1)
    assert rewrite("P\n; floor\n#", grid, (1, 1), {}, {}) == "...\n.P.\n; floor\n.#.\n..."


def test_only_the_values_that_changed_are_written_differently():
    text = """P
---
; it's x = 1
block = [{{ "x" = {0}, y=1e-1, width = 1, height = 1 }}]  # "x = 1
[[sign]]
text = '''it's
[[light]]
# x = 1'''
x = {1}
'y' = +1_0

# Alternating tables stay in their order.
[[light]]
  x=1
  y=2
  color = {2}
[[lift]]
path = [
    [0, 0],  # the dock
    {3},
    [9, 9],  # the top
]
[[sign]]
text = "\\" y = 1"
x = 1  # here
y = {4}
"""
    before = text.format("0x1", 3, "'F00'", "[4, 0]", -0.7)
    level = parse(before)
    changes = {
        EntryId("block"): replace(level.blocks[0], x=2),
        EntryId("sign"): replace(level.signs[0], x=3.5),
        EntryId("light"): replace(level.lights[0], colour=(0, 255, 16)),
        EntryId("lift"): replace(level.lifts[0], path=((0, 0), (4, 0), (4, 9), (9, 9))),
        EntryId("sign", 1): replace(level.signs[1], y=0),
    }
    after = text.format(2, 3.5, "'#00ff10'", "[4, 0],\n    [4, 9]", 0)
    assert with_settings(before, changes) == after


def test_new_settings_go_where_they_belong_and_comments_stay_with_their_tables():
    text = "P\n---\nambient = 1\n\n; The first\n[[sign]]\nx = 1\n# inside\ny = 1\ntext = ''\n"
    changes = {
        GENERAL: General("Cave", ambient=1),
        MOVEMENT: Tuning(run_speed=9),
        EntryId("sign"): None,
        EntryId("light", 7): PointLight(1, 2.5, 3, (255, 0, 0)),
    }
    assert with_settings(text, changes).split("\n") == [
        *("P", "---", "ambient = 1", 'name = "Cave"', "; The first", "# inside", ""),
        *("[movement]", "run_speed = 9", ""),
        *("[[light]]", "x = 1", "y = 2.5", "radius = 3", 'colour = "#ff0000"', ""),
    ]


@given(st.text(), st.floats(0, 1))
def test_any_words_and_settings_survive(words, ambient):
    level = replace(
        parse("P*\n#I"),
        name=words,
        ambient=ambient,
        signs=(Sign(0.1, 2, words),),
        blocks=(Block(KIND["ice"], 0.1, -1, 1 / 3, 2, merge=False),),
        lifts=(LiftPath(((0, 0), (1, 0.5)), 2, 3, loop=True),),
        lights=(PointLight(1, 1, 2, (1, 2, 3)),),
        tuning=Tuning(jump_height=5),
    )
    text, losses = dumps(level)
    copy = parse(text)
    assert (settings_of(copy), copy.things, copy.spawn) == (
        settings_of(level),
        level.things,
        level.spawn,
    )
    assert losses == []


@pytest.mark.parametrize("name", MAPS)
def test_an_imported_map_keeps_its_terrain_and_things(name):
    for level in formats.load_all(FIXTURES / name):
        copy = parse(dumps(level)[0])
        assert (copy.cells == level.cells).all()
        assert copy.blocks == level.blocks
        assert sorted(t.name for t in copy.things) == sorted(t.name for t in level.things)
        assert copy.spawn == pytest.approx(level.spawn, abs=1.5)


def test_what_the_format_cannot_hold_is_named_and_the_rest_still_loads():
    ground = KIND["ground"]
    level = replace(
        parse("P..\n###"),
        things=(Thing("torch", 1.5, 1.5), Thing("gem", 50, 0)),
        blocks=(Block(ground, -900, 0, 2000, 0.001), *[Block(ground, 0, 5, 1, 1)] * MAX_BLOCKS),
        polygons=(Polygon(ground, ((0, 0), (1, 1), (0, 1))),),
    )
    text, losses = dumps(level)
    assert parse(text).things == (Thing("torch", 1.5, 0.5),)
    assert losses == [
        "torch in a taken cell, so moved (1)",
        "gem with no empty cell near (1)",
        "blocks trimmed to the format's limits (1)",
        "blocks past the limit of 2,000 (1)",
        "polygons (1)",
    ]
