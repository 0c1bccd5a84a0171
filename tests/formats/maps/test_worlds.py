"""Rooms that touch are one place."""

import gc
import json
import weakref
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ldtk_projects import CELL, entity, room, tiles, write_project
from mapping import CELL as TILED_CELL
from mapping import drawn, objects, rectangle, write_map
from mapping import tiles as tile_layer
from playing import feet, play
from snagless_game import formats
from snagless_game.formats.maps.building import world as joining
from snagless_game.level import LevelError
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World

WEST, EAST = "#... #P.. ####", "...# .*.# ####"


def places(level):
    return {room.id: (room.x, room.y, room.width, room.height) for room in level.rooms}


@pytest.mark.parametrize("layout", ["Free", "GridVania"])
def test_rooms_join_where_they_lie_and_play_starts_in_the_one_with_the_player(tmp_path, layout):
    rooms = room("East", EAST, -1, 7), room("Under", "#.# ###", -3, 10), room("West", WEST, -5, 7)
    level = formats.load(write_project(tmp_path, *rooms, layout=layout))
    assert drawn(level) == "#......# #......# ######## ..#.#... ..###..."
    assert places(level) == {"West": (0, 0, 4, 3), "East": (4, 0, 4, 3), "Under": (2, 3, 3, 2)}
    assert (level.id, level.rooms[0].id, level.spawn) == ("West", "West", (1.5, 1.5))
    assert level.places("gem") == [(5.5, 1.5)]


def test_a_start_over_a_shaft_stays_there_only_if_a_room_lies_below(tmp_path):
    top, under = room("Top", "#...P# #....# ####.#"), room("Under", "#....# ######", 0, 3)
    level = formats.load(write_project(tmp_path, top, under))
    assert (level.spawn, level.doubts) == ((4.5, 0.5), ())
    assert formats.load(write_project(tmp_path, top)).spawn == (3.5, 1.5)


def test_any_room_can_be_started_in_or_had_by_itself(tmp_path):
    path = write_project(tmp_path, room("West", WEST), room("East", EAST, 4))
    level = formats.load(path, "east")
    assert level.rooms[0].id == "East" and level.rooms[0].holds(*level.spawn)
    assert [drawn(alone) for alone in formats.load_all(path)] == [
        "#... #... ####",
        "...# ...# ####",
    ]
    alone = formats.load_room(path, "East")
    assert (alone.rooms, alone.places("gem")) == ((), [(1.5, 1.5)])


@pytest.mark.parametrize("mode", [Mode(), Mode("rows", guarded=False), Mode("off")])
def test_the_player_walks_and_falls_from_room_to_room_without_a_snag(tmp_path, mode):
    east, pit = room("East", "...# ...# ##.#", 4), room("Pit", "#.# #.# ###", 5, 3)
    world = World(formats.load(write_project(tmp_path, room("West", WEST), east, pit)), mode)
    play(world, "120 right, 60")
    assert (world.room.id, world.deaths, round(feet(world)[1])) == ("Pit", 0, 5)
    assert world.snags == 0


@pytest.mark.parametrize(
    "other",
    [
        room("B", EAST, 5),
        room("B", EAST, 4, 3),
        room("B", EAST, 4, worldDepth=1),
        room("B", EAST, 3),
        room("B", EAST, 10**6),
    ],
    ids=["a gap", "corner to corner", "another depth", "overlapping", "far away"],
)
def test_rooms_that_do_not_share_an_edge_are_separate_places(tmp_path, other):
    path = write_project(tmp_path, room("A", WEST), other)
    assert [formats.load(path, name).cells.shape for name in "AB"] == [(3, 4), (3, 4)]


def test_of_two_rooms_in_one_spot_only_the_first_is_joined(tmp_path):
    rooms = room("A", WEST), room("B", EAST, 4), room("Copy", "#### #### ####", 4)
    level = formats.load(write_project(tmp_path, *rooms))
    assert list(places(level)) == ["A", "B"]
    assert "level 'Copy' is not joined on, as it lies over another" in level.guesses


@pytest.mark.parametrize(
    ("layout", "second", "joined"),
    [
        ("LinearHorizontal", EAST, True),
        ("LinearHorizontal", "...# .P.# ####", False),
        ("LinearHorizontal", "#..# #..# ####", False),
        ("LinearVertical", EAST, False),
    ],
    ids=["carries on", "has its own start", "is walled off", "is under a floor"],
)
def test_a_linear_level_is_joined_only_if_it_carries_on_from_the_last(
    tmp_path, layout, second, joined
):
    path = write_project(
        tmp_path, room("A", WEST, -1, -1), room("B", second, -1, -1), layout=layout
    )
    assert [len(formats.load(path, name).rooms) for name in "AB"] == [2 * joined] * 2


def test_a_shaft_of_linear_levels(tmp_path):
    rooms = room("A", "#P.# ##.#"), room("B", "##.# ####")
    level = formats.load(write_project(tmp_path, *rooms, layout="LinearVertical"))
    assert drawn(level) == "#..# ##.# ##.# ####"


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(st.integers(17, 40), min_size=1, max_size=3),
    st.lists(st.integers(17, 40), min_size=2, max_size=3),
)
def test_rooms_of_any_size_in_pixels_join_whole_with_no_gap(tmp_path_factory, widths, heights):
    rooms = []
    for column, width in enumerate(widths):
        for row, height in enumerate(heights):
            drawing = ("#" * -(-width // CELL) + " ") * -(-height // CELL)
            at = {"worldX": sum(widths[:column]), "worldY": sum(heights[:row])}
            rooms.append(room(f"{column}_{row}", drawing, pxWid=width, pxHei=height, **at))
    level = formats.load(write_project(tmp_path_factory.mktemp("w"), *rooms))
    assert len(level.rooms) == len(rooms) and level.cells.all()
    assert level.solid_cells == level.cells.size
    for a, b in combinations(level.rooms, 2):
        assert not a.holds(max(a.x, b.x), max(a.y, b.y)) or not b.holds(
            max(a.x, b.x), max(a.y, b.y)
        )


def test_everything_in_a_room_moves_with_it(tmp_path):
    path = [("path", "Array<Point>", [{"cx": 2, "cy": 0}])]
    extras = entity("Lift", 0, 0, 2, fields=path), entity("SolidBlock", 2, 1, 0.5)
    level = formats.load(write_project(tmp_path, room("A", WEST), room("B", EAST, 4, 1, extras)))
    assert [lift.path for lift in level.lifts] == [((4, 1), (6, 1))]
    assert [(block.x, block.y) for block in level.blocks] == [(6, 2)]
    assert level.rooms[1].holds(*level.rooms[1].spawn)


def test_a_world_stops_growing_at_the_limits_of_a_level(tmp_path):
    crowded = [room(f"R{n}", "C" * 200 + " " + "#" * 200, n * 200) for n in range(3)]
    level = formats.load(write_project(tmp_path, *crowded))
    assert list(places(level)) == ["R0", "R1"]
    assert "level 'R2' is not joined on, as the world would be too large" in level.guesses


def test_the_span_of_a_world_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(joining, "MAX_WORLD_SPAN", 8 * 5)
    stairs = [room(f"R{n}", WEST, 4 * n, 2 * n) for n in range(3)]
    assert list(places(formats.load(write_project(tmp_path, *stairs)))) == ["R0", "R1"]


@pytest.mark.parametrize("layout", ["Free", "LinearHorizontal"])
def test_a_damaged_level_does_not_take_the_others_with_it(tmp_path, layout):
    bad = room("A", EAST)
    bad["layerInstances"][1]["intGridCsv"].pop()
    path = write_project(tmp_path, bad, room("B", WEST, 4), layout=layout)
    notice = "level 'A' is left out: layer 'Map': its data has 11 cells, not the 4x3 stated"
    for level in (formats.load(path), formats.load(path, "B"), *formats.load_all(path)):
        assert (level.id, level.guesses[0]) == ("B", notice)
    with pytest.raises(LevelError, match="level 'A': layer 'Map'"):
        formats.load(path, "A")


def test_nothing_of_a_world_outlives_its_level(tmp_path):
    level = formats.load(
        write_project(tmp_path, room("A", WEST, art=tiles("0")), room("B", EAST, 4))
    )
    art = weakref.ref(level.artwork.rooms[0, 0, 4, 3])
    del level
    gc.collect()
    assert art() is None


def tiled_rooms(folder, **drawings):
    for number, (name, drawing) in enumerate(drawings.items()):
        start = [objects("things", rectangle(0, 0, 1, 1, name="player"))] * (number == 0)
        write_map(folder, tile_layer("solid", drawing), *start).rename(folder / f"{name}.tmj")


def tiled_world(folder, **columns):
    maps = [{"fileName": f"{name}.tmj", "x": x * TILED_CELL, "y": 0} for name, x in columns.items()]
    (folder / "game.world").write_text(json.dumps({"maps": maps}))
    return folder / "game.world"


def test_a_tiled_world_opens_by_its_own_file_or_by_any_of_its_maps(tmp_path):
    tiled_rooms(tmp_path, west=".. 11", east="..1 111", stray="1")
    world = tiled_world(tmp_path, east=2, west=0)
    for path, first in ((world, "west"), (tmp_path / "east.tmj", "east")):
        level = formats.load(path)
        assert (drawn(level), level.id, level.files[0]) == ("....# #####", first, path)
        assert {world, tmp_path / "east.tmj", tmp_path / "west.tmj"} <= set(level.files)
        assert formats.level_ids(path) == ["east", "west"]
    assert [level.id for level in formats.load_all(world)] == ["east", "west"]
    assert [drawn(level) for level in formats.load_all(tmp_path / "east.tmj")] == ["..# ###"]
    assert formats.level_ids(tmp_path / "stray.tmj") == ["stray"]


def test_a_room_whose_layer_is_moved_past_its_edge_still_lines_up(tmp_path):
    tiled_rooms(tmp_path, west=".. 11")
    tall = tile_layer("solid", ".1 ..", offsety=-TILED_CELL), tile_layer("walls solid", ".. 11")
    write_map(tmp_path, *tall).rename(tmp_path / "east.tmj")
    assert drawn(formats.load(tiled_world(tmp_path, west=0, east=2))) == "...# .... ####"


def test_a_tiled_world_by_pattern(tmp_path):
    tiled_rooms(tmp_path, **{"m-1_0": ".. 11", "m0_0": ".1 .1", "m0_1": "1. 11", "other": "1"})
    steps = {"multiplierX": 2 * TILED_CELL, "multiplierY": 2 * TILED_CELL, "offsetX": 5}
    pattern = {"regexp": r"m(?<x>-?\d+)_(\d+)\.tmj", **steps}
    (tmp_path / "a.world").write_text(json.dumps({"patterns": [pattern]}))
    assert drawn(formats.load(tmp_path / "a.world")) == "...# ##.# ..#. ..##"


def test_each_map_of_a_world_keeps_its_own_side_file(tmp_path):
    tiled_rooms(tmp_path, west=".. 11", east=".. 11")
    world = tiled_world(tmp_path, west=0, east=2)
    (tmp_path / "east.snagless.toml").write_text('[treat]\n"set:0" = "ice"')
    assert drawn(formats.load(world)) == drawn(formats.load(tmp_path / "west.tmj")) == ".... ##II"
    assert drawn(formats.load_room(tmp_path / "east.tmj")) == ".. II"


def test_a_missing_map_is_named_and_watched_for(tmp_path):
    tiled_rooms(tmp_path, west=".. 11")
    level = formats.load(tiled_world(tmp_path, gone=2, west=0))
    assert level.guesses[0].startswith("level 'gone' is left out: cannot read it")
    assert tmp_path / "gone.tmj" in level.files


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{", "not valid JSON"),
        ("[]", "not a Tiled world"),
        ('{"maps": []}', "lists no maps"),
        ('{"patterns": [{"regexp": "("}]}', "is not valid"),
        ('{"patterns": [{"regexp": "(a)"}]}', "two groups"),
    ],
)
def test_a_damaged_world_is_refused_but_its_maps_still_open(tmp_path, content, message):
    tiled_rooms(tmp_path, west=".. 11")
    (tmp_path / "a.world").write_text(content)
    with pytest.raises(LevelError, match=message):
        formats.load(tmp_path / "a.world")
    assert drawn(formats.load(tmp_path / "west.tmj")) == ".. ##"
