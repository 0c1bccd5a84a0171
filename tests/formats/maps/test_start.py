import pytest

from mapping import ldtk, load_map, objects, rectangle, tiles
from snagless_game.controls import Controls
from snagless_game.level import LevelError
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.tiles import TILE

FLOOR = "........ ........ ........ ........ 11111111"
BARE = FLOOR.replace("1", ".")


@pytest.mark.parametrize(
    ("other", "marked"),
    [
        ("EnemySpawn", "Spawn Point"),
        ("BoxSpawn", "Start"),
        ("spawn", "mainPlayer"),
        ("PlayerBullet", "player_start"),
        ("Zib", "Jugador"),
        ("Zib", "Checkpoint"),
        ("Zib", "Begin"),
        ("Spawn", "playerspawn"),
        ("Spawn", "obj_player"),
    ],
)
def test_the_likeliest_mark_is_the_start(tmp_path, other, marked):
    things = objects("a", rectangle(0, 3, 1, 1, name=other), rectangle(5, 3, 1, 1, name=marked))
    assert load_map(tmp_path, tiles("solid", FLOOR), things).spawn == (5.5, 3.5)


@pytest.mark.parametrize("name", ["Gate", "BossStart", ""])
def test_a_lone_object_is_not_taken_for_the_start(tmp_path, name):
    lone = objects("a", rectangle(5, 3, 1, 1, name=name))
    assert load_map(tmp_path, tiles("solid", FLOOR), lone).spawn == (1.5, 3.5)


def test_of_equal_spawns_the_first_in_the_file_is_the_start(tmp_path):
    pair = objects("a", *(rectangle(x, 3, 1, 1, name="Player") for x in (5, 1)))
    assert load_map(tmp_path, tiles("solid", FLOOR), pair).spawn == (5.5, 3.5)


def test_a_start_on_the_maps_lower_edge_has_that_for_a_floor(tmp_path):
    player = objects("a", rectangle(1, 4, 1, 1, name="Player"))
    level = load_map(tmp_path, tiles("solid", FLOOR.replace("1", ".", 6)), player)
    assert "lower edge" in level.doubts[0]
    world = World(level, Mode())
    for _ in range(120):
        world.step(Controls(0))
    assert world.player.position.y + world.player.height / 2 == pytest.approx(5 * TILE, abs=0.5)
    assert not world.deaths


def room(*entities, walls=FLOOR):
    return {"Walls": walls, "Things": [(name, 1, 3) for name in entities]}


@pytest.mark.parametrize(
    ("rooms", "names"),
    [
        ([room(walls=BARE), room("Player")], ["A", "B"]),
        ([room(walls=BARE), room()], ["A", "B"]),
        ([room("Spawn"), room("Player")], ["A", "B"]),
        ([room("Player"), room("Player")], ["Title_screen", "B"]),
        ([room("Player"), room("Player")], ["Cellar", "Level_0"]),
    ],
)
def test_the_level_that_holds_the_start_opens(tmp_path, rooms, names):
    assert ldtk(tmp_path, *rooms, names=names).opening == names[1]


def test_a_start_in_the_side_file_outranks_the_maps_and_chooses_the_level(tmp_path):
    (tmp_path / "game.snagless.toml").write_text("[start]\nRoom1 = [65, 35]")
    file = ldtk(tmp_path, room("Player"), room("Player"))
    assert (file.opening, file.room("Room1").spawn) == ("Room1", (6.5, 3.5))
    assert file.room("Room0").spawn == (1.5, 3.5)


@pytest.mark.parametrize("value", ["3", "[1]", "[1, nan]", '["a", 2]', "[1, 1e300]"])
def test_a_mistaken_start_is_refused_with_its_place(tmp_path, value):
    (tmp_path / "map.snagless.toml").write_text(f"[start]\nmap = {value}")
    with pytest.raises(LevelError, match=r"snagless\.toml:2:1: .*\[x, y\]"):
        load_map(tmp_path, tiles("solid", FLOOR))
