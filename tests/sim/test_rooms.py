from dataclasses import replace
from textwrap import dedent

from pytest import approx

from playing import feet, path, play
from snagless_game.formats.text.reader import parse
from snagless_game.level import Room
from snagless_game.sim.reload import reload
from snagless_game.sim.world import World


def level_of(drawing, **boxes):
    rooms = tuple(Room(name, name, *box, spawn=(0, 0)) for name, box in boxes.items())
    return replace(parse(dedent(drawing)), rooms=rooms)


def world_of(drawing, **boxes):
    return World(level_of(drawing, **boxes))


def test_walks_into_the_next_room_and_is_stopped_at_the_last():
    world = world_of("P.......\nSSSSSSSS", a=(0, 0, 4, 2), b=(4, 0, 4, 2))
    assert world.room.id == "a"
    assert path(world, "200 right")[-1][0] == approx(7.69, abs=0.02)
    assert world.room.id == "b" and not world.snags


def test_a_side_with_no_room_beyond_is_a_wall():
    world = world_of("P.......\n########", a=(0, 0, 4, 2), b=(6, 0, 2, 2))
    assert path(world, "200 right")[-1][0] == approx(3.69, abs=0.02)


def test_a_pit_over_a_room_is_a_way_in_and_any_other_is_a_death():
    drawing = "..P..\n..#..\n" + ".....\n" * 12 + "##..."
    world = world_of(drawing, top=(0, 0, 5, 2), below=(0, 2, 2, 13))
    play(world, "25 left, 200")
    assert (world.room.id, world.deaths) == ("below", 0)
    world.restart()
    play(world, "40 right, 100")
    assert (world.room.id, world.deaths) == ("top", 1)


def test_a_death_leads_back_to_the_start_of_its_room():
    world = world_of("PK......~.\n##########", a=(0, 0, 4, 2), b=(4, 0, 6, 2))
    while not world.deaths:
        play(world, "1 right")
    assert feet(world)[0] == approx(4, abs=0.1)


def test_the_player_stays_in_their_room_when_another_is_added_to_its_left():
    world = world_of("P*K.\n####", a=(0, 0, 4, 2))
    play(world, "90 right")
    x, _ = feet(world)
    reload(world, level_of("...P*K.\n#######", a=(3, 0, 4, 2), b=(0, 0, 3, 2)))
    assert feet(world)[0] == approx(x + 3, abs=0.01) and world.room.id == "a"
    assert (world.pickups.taken, world.pickups.checkpoint) == ({(4.5, 0.5)}, (5.5, 0.5))
