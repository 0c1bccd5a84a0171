from playing import play, world_of
from snagless_game.sim.fire import BURN_OUTS_PER_TICK
from snagless_game.tiles import where


def wood_left(world):
    return int(where(world.terrain.cells, lambda kind: kind.burns).sum())


def test_a_flame_from_a_torch_burns_joined_wood_tile_by_tile():
    world = world_of("""
        .......W..
        .......W..
        PT....WW.W
        ##########
    """)
    assert play(world, "1 throw") == []
    events = play(world, "20 right, 10 right, 1 throw, 100")
    assert events.index("take_flame") < events.index("throw") < events.index("ignite")
    counts = []
    for _ in range(40):
        counts.append(wood_left(world))
        play(world, "10")
    assert counts[0] == 5 and counts[-1] == 1 and len(set(counts)) > 2


def test_burning_wood_hurts_after_a_warning():
    world = world_of("FP\n#W\n##")
    assert "die" not in play(world, "30")
    assert "die" in play(world, "40")


def test_sand_falls_when_the_wood_under_it_burns_away():
    world = world_of("P..S\n#.FW\n####")
    play(world, "240")
    assert world.terrain.kind_at((1, 3)).name == "sand"


def test_falling_sand_smothers_a_hearth():
    world = world_of(".S\nPS\n#F\n##")
    assert "smother" in play(world, "1 dig, 60")
    assert not world.fire.hearths


def test_falling_sand_saves_burning_wood():
    world = world_of(".S..\nPS..\n#WF.\n####")
    play(world, "1 dig, 400")
    assert wood_left(world) == 1 and not len(world.fire.burning_in(0, 0, 4, 4))


def test_a_thrown_flame_kills_a_beetle():
    world = world_of("PT......E.\n##########")
    assert "stomp" in play(world, "14 right, 20, 1 throw, 90") and world.deaths == 0


def test_a_wildfire_burns_everything_a_little_at_a_time():
    rows = "..WFW" + "WFW" * 9, "." * 2 + "W" * 30
    world, at_once = world_of("P\n#\n" + "\n".join(rows * 6)), []
    world.terrain.subscribe(lambda rows, _: at_once.append(len(rows)))
    play(world, "200")
    assert wood_left(world) == 0 and max(at_once) == BURN_OUTS_PER_TICK
