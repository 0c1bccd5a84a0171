import pytest
from pytest import approx

from playing import PER_TILE, feet, path, play, world_of
from snagless.geometry.strategies import STRATEGIES
from snagless_game.sim.mode import Mode
from snagless_game.tiles import KINDS, TILE


def drawing(world):
    return ["".join(KINDS[code].glyph for code in row) for row in world.terrain.cells]


def test_sand_takes_one_stroke_and_rock_three():
    world = world_of("SPR\n###")
    assert play(world, "6 left, 1 dig").count("break") == 1
    strokes = play(world, "12 right, 60 dig")
    assert [name for name in strokes if name in ("chip", "break")] == ["chip", "chip", "break"]
    assert drawing(world)[0] == "..."


def test_ground_cannot_be_dug():
    world = world_of("P#\n##")
    play(world, "90 dig, 90 down dig")
    assert drawing(world) == [".#", "##"]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_digging_removes_only_that_body_and_leaves_the_level_alone(strategy):
    world = world_of("PSS.\n#RR#", Mode(strategy))
    before = set(world.space.bodies)
    play(world, "1 dig")
    assert len(before - set(world.space.bodies)) == 1 and set(world.space.bodies) < before
    assert KINDS[world.level.cells[0, 1]].name == "sand"


PIT = """
    ..P...
    #RRRR#
    #....#
    ######
"""


def test_breaking_the_rock_under_one_foot_then_both():
    world = world_of(PIT)
    world.place(world.player, (3 * TILE + 1, world.player.position.y))
    assert path(world, "60 down dig, 60")[-1][1] == approx(1, abs=0.02)
    assert drawing(world)[1] == "#RR.R#"
    assert path(world, "60 down dig, 90")[-1][1] == approx(3, abs=0.03)
    assert world.snags == 0


def test_walks_on_through_a_rock_broken_while_pressing_against_it():
    world = world_of("P.R...\n##R###")
    assert path(world, "160 right dig")[-1] == approx((5.69, 1), abs=0.1)
    assert world.snags == 0


def test_sand_hangs_until_what_held_it_is_dug_away():
    world = world_of("""
        .S.S
        .S..
        PS..
        ####
    """)
    play(world, "60")
    assert drawing(world) == [".S.S", ".S..", ".S..", "####"]
    play(world, "1 dig, 60")
    assert drawing(world) == ["...S", ".S..", ".S..", "####"]


def test_falling_sand_waits_for_the_player_to_move():
    world = world_of(".S..\n.S..\n.P..\n####")
    play(world, "1 up dig, 90")
    assert drawing(world)[:3] == ["....", ".S..", "...."]
    play(world, "40 right, 30")
    assert drawing(world)[:3] == ["....", "....", ".S.."]


def test_sand_rests_on_an_off_grid_block():
    block = '---\n[[block]]\nkind = "ground"\nx = 1\ny = 2.5\nwidth = 1\nheight = 0.25'
    world = world_of(f".S\nPS\n#.\n##\n{block}")
    play(world, "1 dig, 90")
    assert drawing(world) == ["..", ".S", "#.", "##"]


@pytest.mark.parametrize("lead_up", ["20 right, 20 right jump", "110 right, 10 right jump"])
def test_switching_keeps_place_speed_and_holes(lead_up):
    world = world_of(".......#\n.......#\n.......#\nSP.....#\n########")
    play(world, f"6 left, 1 dig, {lead_up}")
    before = world.player.position, world.player.velocity
    for mode in (PER_TILE, Mode()):
        world.switch(mode)
        assert (world.player.body.position, world.player.body.velocity) == before
        assert "sand" not in {kind.name for kind in world.terrain.kinds.values()}
    play(world, "200 right")
    assert feet(world) == approx((6.69, 4), abs=0.03)
    assert world.snags == 0


def test_switching_counts_snags_afresh_and_keeps_their_marks():
    world = world_of("P" + "." * 39 + "\n" + "#" * 40, PER_TILE)
    play(world, "400 right")
    assert world.snags == 1
    world.switch(Mode())
    assert (world.snags, world.seams, len(world.snag_marks)) == (0, 0, 1)


def test_counts_bodies_and_shapes():
    merged, per_tile = (world_of("P.....\n####RR\n######", mode) for mode in (Mode(), PER_TILE))
    assert (merged.terrain.body_count, merged.terrain.shape_count) == (3, 4)
    assert (per_tile.terrain.body_count, per_tile.terrain.shape_count) == (12, 12)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_player_placed_inside_the_ground_comes_out_at_the_nearest_face(strategy):
    world = world_of("P......\n" + "#######\n" * 7, Mode(strategy))
    world.place(world.player, (3.5 * TILE, 3 * TILE))
    assert feet(world) == approx((3.5, 1), abs=0.01)


@pytest.mark.parametrize("is_round", [False, True])
def test_sand_falls_past_a_ramp_and_a_round_player(is_round):
    world = world_of(
        ".S..\nPS..\n#../\n#./#\n#/##\n####", Mode(player="circle" if is_round else "box")
    )
    assert "sand_fall" in play(world, "5 dig, 20 right, 120")
    assert world.terrain.kind_at((0, 1)).name == "empty"


def test_a_falling_column_changes_only_its_two_ends():
    world, changed = world_of("P.S\n" + "#.S\n" * 20 + "#.#\n#..\n###"), []
    world.terrain[21, 2] = 0
    world.terrain.subscribe(lambda rows, _: changed.append(sorted(rows.tolist())))
    play(world, "60")
    assert changed == [[0, 21], [1, 22]]
