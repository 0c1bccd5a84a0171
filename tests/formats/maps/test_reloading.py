"""A reload equals a fresh load, whatever has changed in the files around a map."""

import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ldtk_projects import write_sheet
from mapping import CELL, boxes, drawn, objects, rectangle, tiles, write_map
from snagless_game import formats

SHAFT = "1..1 1..1 1..1"
LAYERS = {
    "shaft": [
        tiles("Ground", "1... 1... 1..."),
        objects("a", rectangle(3, 2, 1, 1, name="Player")),
    ],
    "floor": [tiles("Ground", ".... .... 1111")],
    "two": [tiles("Ground", ".... .... 1111"), tiles("Collision", ".... 11.. ....")],
    "start": [
        tiles("Collision", ".... .... 1111"),
        objects("a", rectangle(1, 1, 1, 1, name="Hero")),
    ],
    "water": [tiles("Ground", SHAFT), tiles("Water", ".... .... .11.")],
    "bare": [tiles("Ground", ".... .... ....")],
}


def seen(level):
    return drawn(level), boxes(level), level.spawn, level.guesses, level.doubts


def assert_reloads_as_fresh(path, elsewhere):
    """Returns the reloaded level. A copy in another folder stands for a fresh load."""
    reloaded = formats.load(path)
    shutil.copytree(path.parent, elsewhere / "copy")
    assert seen(reloaded) == seen(formats.load(elsewhere / "copy" / path.name))
    return reloaded


def write_world(folder, rooms):
    maps = []
    for name, (layers, (row, column)) in zip("abc", rooms, strict=False):
        write_map(folder, *LAYERS[layers]).replace(folder / f"{name}.tmj")
        maps.append({"fileName": f"{name}.tmj", "x": column * 4 * CELL, "y": row * 3 * CELL})
    (folder / "game.world").write_text(json.dumps({"maps": maps}))
    return folder / "game.world"


def test_a_room_moved_under_a_shaft_takes_away_the_floor_that_was_made_for_it(tmp_path_factory):
    folder = tmp_path_factory.mktemp("world")
    before = formats.load(write_world(folder, [("shaft", (0, 0)), ("floor", (9, 9))]))
    path = write_world(folder, [("shaft", (0, 0)), ("floor", (1, 0))])
    after = assert_reloads_as_fresh(path, tmp_path_factory.mktemp("fresh"))
    assert (len(before.blocks), len(after.blocks)) == (1, 0)


PLACES = st.tuples(st.integers(0, 1), st.integers(0, 1))
ROOMS = st.lists(st.tuples(st.sampled_from(list(LAYERS)), PLACES), min_size=2, max_size=3)


@settings(max_examples=10, deadline=None, derandomize=True)
@given(ROOMS, ROOMS)
def test_whatever_happens_to_the_other_rooms(tmp_path_factory, rooms, later):
    folder = tmp_path_factory.mktemp("world")
    (folder / "game.snagless.toml").write_text('[treat]\nWater = "hazard"')
    before = formats.load(write_world(folder, rooms))
    assert_reloads_as_fresh(write_world(folder, [rooms[0], *later[1:]]), folder.with_suffix(".new"))
    del before


def add_project(folder):
    member = {"name": "snagless", "value": "ice"}
    project = {"propertyTypes": [{"name": "Zor", "members": [member]}]}
    (folder / "a.tiled-project").write_text(json.dumps(project))


@pytest.mark.parametrize("add", [add_project, lambda folder: write_sheet(folder / "img/Rock.png")])
def test_a_file_that_was_looked_for_turns_up(tmp_path_factory, add):
    folder, more = tmp_path_factory.mktemp("map"), {"tileset": {"image": "rock.png"}}
    path = write_map(folder, tiles("solid", ".. 11"), described=[{"type": "Zor"}], **more)
    before = formats.load(path)
    add(folder)
    assert seen(assert_reloads_as_fresh(path, tmp_path_factory.mktemp("fresh"))) != seen(before)
