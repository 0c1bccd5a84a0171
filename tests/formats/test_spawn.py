import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from snagless_game.formats.spawn import clear_spawn, find_spawn
from snagless_game.formats.text import reader as text
from snagless_game.level import Block, Polygon
from snagless_game.tiles import KIND

GROUND = KIND["ground"]


def cells_of(drawing):
    return text.parse(drawing.replace(" ", "\n")).cells


@pytest.mark.parametrize(
    ("drawing", "spawn"),
    [
        ("..... ..... #####", (1.5, 1.5)),
        ("########### #...#.....# #...#.....# ###########", (6.5, 2.5)),  # not the smaller room
        ("........ ........ ~~~#^###", (6.5, 1.5)),  # not above harm
        ("....... ....... >>>>###", (4.5, 1.5)),  # not on a belt
        ("####... ....... #######", (4.5, 1.5)),  # with room to jump
        ("### ###", (0.5, -0.5)),
    ],
)
def test_the_spawn_is_safe_and_has_room(drawing, spawn):
    assert find_spawn(cells_of(drawing))[0] == spawn


def test_a_level_with_no_floor_says_so():
    assert "nothing safe to stand on" in text.parse("...").guesses[0]


def test_blocks_and_polygons_are_floors_and_are_never_started_in():
    cells = np.zeros((6, 12), np.uint8)
    floor = Block(GROUND, 0, 4.5, 12, 1)
    assert find_spawn(cells, [floor])[0] == (1.5, 3.5)
    wall = Polygon(GROUND, ((0, 0), (5.5, 0), (6.5, 4.5), (0, 4.5)))
    assert find_spawn(cells, [floor, wall])[0] == (8.5, 3.5)


def flood(mask, start):
    reached, edge = set(), [start]
    while edge:
        y, x = edge.pop()
        if (
            0 <= y < mask.shape[0]
            and 0 <= x < mask.shape[1]
            and mask[y, x]
            and (y, x) not in reached
        ):
            reached.add((y, x))
            edge += [(y + 1, x), (y - 1, x), (y, x + 1), (y, x - 1)]
    return reached


@given(arrays(np.uint8, (9, 9), elements=st.integers(0, 1), fill=st.nothing()))
def test_the_spawn_is_in_a_space_with_at_least_half_the_most_floor(cells):
    cells[0, 0], cells[1, 0] = 0, GROUND.code
    floors = set(map(tuple, np.argwhere((cells[:-1] == 0) & (cells[1:] != 0)).tolist()))
    (x, y), _ = find_spawn(cells)
    assert (int(y), int(x)) in floors
    most = max(len(flood(cells == 0, start) & floors) for start in floors)
    assert 2 * len(flood(cells == 0, (int(y), int(x))) & floors) >= most


def test_the_spawn_is_inside_a_room_and_not_on_its_roof():
    room = cells_of("........ .######. .#....#. .#....#. .#....#. .######. ........")
    assert find_spawn(room)[0] == (3.5, 4.5)
    cavity = cells_of("........ .######. .#....#. .######. ........")
    assert find_spawn(cavity)[0][1] == 0.5


@pytest.mark.parametrize(
    ("marked", "spawn"),
    [((1.2, 0.55), (1.2, 0.55)), ((1.4, 1.0), (1.5, 0.5)), ((9, 0.5), (2.5, 0.5))],
)
def test_a_marked_spawn_moves_if_the_player_does_not_fit(marked, spawn):
    assert clear_spawn(marked, cells_of("... ###")) == spawn


@pytest.mark.parametrize("floor", [".##", "~##"])
def test_a_marked_spawn_over_a_pit_or_a_hazard_moves_to_a_floor(floor):
    assert clear_spawn((0.5, 0.5), cells_of(f"... ... {floor}")) == (1.5, 1.5)


@pytest.mark.parametrize("peril", "FEG")
def test_a_found_spawn_is_not_on_a_fire_a_beetle_or_the_goal(peril):
    assert text.parse(f"#.{peril}.......#\n###########").spawn == (4.5, 0.5)
