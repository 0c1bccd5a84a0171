from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from snagless_game import formats
from snagless_game.formats.text.reader import MAX_BLOCKS, parse
from snagless_game.formats.text.writer import NAMES, dumps, grid_of, rewrite
from snagless_game.level import Block, Polygon, Sign, Thing
from snagless_game.tiles import KIND
from snagless_game.tuning import Tuning

FIXTURES = Path(__file__).parents[1] / "formats" / "fixtures"
MAPS = ["tiled/hill.tmx", "tiled/endless.tmj", "ldtk/caves.ldtk", "ogmo2/room.oel"]
UNTIDY = '; top\n\n p  t\n; between\n\n#i##  \n\n ---\n; x = 1\nname = "x = 1"  # y = 2\n'


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_only_the_row_that_changed_is_written_differently(start, ending):
    text = start + UNTIDY.replace("\n", ending)
    grid = grid_of(text)
    assert rewrite(text, grid) == text
    grid[0, 0] = NAMES.index("gem")
    assert rewrite(text, grid) == text.replace(" p  t", "*P..T")


def test_a_comment_between_rows_stays_between_them_when_the_grid_grows():
    grid = np.pad(grid_of("P\n; floor\n#"), 1)
    assert rewrite("P\n; floor\n#", grid, (1, 1)) == "...\n.P.\n; floor\n.#.\n..."


def test_a_shift_moves_coordinates_however_they_are_spelt_and_nothing_else():
    settings = """---
; it's x = {0}
block = [{{ "x" = {1}, y={2}, width = 1, height = 1 }}]  # "x = 1
[[sign]]
text = '''it's
x = 1'''
x = {3}
'y' = {4}
[[sign]]
text = "\\" y = 1"
x = {3}
y = {4}
"""
    text = "P\n" + settings.format(1, "0x1", "1e-1", "+1_0", -0.7)
    moved = rewrite(text, grid_of(text), (2, 1))
    assert moved == "P\n" + settings.format(1, 3, 1.1, 12, 0.3)
    assert parse(moved).signs[0] == Sign(12, 0.3, "it's\nx = 1")


@given(st.text(), st.floats(0, 1))
def test_any_words_and_settings_survive(words, ambient):
    level = replace(
        parse("P*\n#I"),
        name=words,
        ambient=ambient,
        signs=(Sign(0.1, 2, words),),
        blocks=(Block(KIND["ice"], 0.1, -1, 1 / 3, 2, merge=False),),
        tuning=Tuning(jump_height=5),
    )
    text, losses = dumps(level)
    copy = parse(text)
    for field in ("name", "ambient", "signs", "blocks", "tuning", "things", "spawn"):
        assert getattr(copy, field) == getattr(level, field)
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
