"""Whatever is in a file, it gives a Level or a LevelError."""

import base64
import os
import random
import re
import tracemalloc
import zlib

import pygame
import pytest

from mapping import FIXTURES, copy_of_fixtures, load_map, objects, rectangle, tiles, write_map
from snagless_game import formats
from snagless_game.colliders.plan import colliders
from snagless_game.formats import source
from snagless_game.formats.maps.readers.tiled import zstd
from snagless_game.formats.text import reader as text
from snagless_game.level import LevelError
from snagless_game.view.terrain.map_art import ArtworkPainter

ROUNDS = int(os.environ.get("SNAGLESS_FUZZ_ROUNDS", 60))  # for each file
OPENED_BY = {
    "room.txt": "room.txt",
    "room.replay": "room.replay",
    "tiled/hill.tmx": "tiled/hill.tmx",
    "tiled/blocks.tsx": "tiled/hill.tmx",
    "tiled/coin.tx": "tiled/hill.tmx",
    "tiled/endless.tmj": "tiled/endless.tmj",
    "ldtk/caves.ldtk": "ldtk/caves.ldtk",
    "ldtk/caves/Pit.ldtkl": "ldtk/caves.ldtk",
    "ogmo3/levels/yard.json": "ogmo3/levels/yard.json",
    "ogmo3/game.ogmo": "ogmo3/levels/yard.json",
    "ogmo2/room.oel": "ogmo2/room.oel",
    "ogmo2/game.oep": "ogmo2/room.oel",
}
NUMBERS = b"0 -1 0.5 1e-9 700 99999999 -99999999 1e400 NaN 4294967297 123456789012345678901".split()
VALUES = [*NUMBERS, *rb'null true "" "." "\u0000" "\ud800" [] {} [[]] [null] {"x":1}'.split()]
TOKENS = (
    (rb"-?\d+(?:\.\d+)?", NUMBERS),
    (rb'"[^"\n]*"|-?\d+|\[[^][]*\]|\{[^{}]*\}', VALUES),
    (rb'"[^"\n]*"', [b'""', b'"x"', b'"nan"', b'"' + b"a" * 300 + b'"']),
    (rb".*\n|(?s:.)", [b"", b"\xff", b"\0"]),
    (rb'<[^<>]*/>|\w+="[^"]*"|"\w+": [^][{},]*,|\w', [b""]),
)


def damaged(content, chance):
    if chance.random() < 0.05:
        return content[: chance.randrange(len(content) + 1)]
    pattern, replacements = chance.choice(TOKENS)
    start, end = chance.choice([(0, 0), *(m.span() for m in re.finditer(pattern, content))])
    content = content[:start] + chance.choice(replacements) + content[end:]
    return damaged(content, chance) if chance.random() < 0.2 else content


def use(path):
    """Do with a file what the game would."""
    if path.suffix == ".replay":
        formats.replay.read(path)
        return
    ids = formats.level_ids(path)
    for level in [*formats.load_all(path), *(formats.load(path, level_id) for level_id in ids)]:
        colliders(level, "sweep")
        "".join([level.name, *level.guesses]).encode()
        if level.artwork:
            ArtworkPainter(level.artwork).paint(pygame.Surface((64, 64)), 0, 0)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", OPENED_BY)
def test_damage_to_any_file(tmp_path, name):
    folder, chance, refused = copy_of_fixtures(tmp_path), random.Random(name), 0
    for _ in range(ROUNDS):
        (folder / name).write_bytes(damaged((FIXTURES / name).read_bytes(), chance))
        try:
            use(folder / OPENED_BY[name])
        except LevelError as error:
            assert str(folder) in str(error)
            refused += 1
    assert 0 < refused < ROUNDS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tmx", "<map>\n <layer", r"a\.tmx:2:2: not valid XML"),
        ("a.json", '{"layers":\n [', r"a\.json:2:3: not valid JSON"),
        ("a.ldtk", "", "empty"),
        ("a.json", "[" * 100_000, "nests too deeply"),
        ("a.tmx", "<map>" + "<group>" * 5000 + "</group>" * 5000 + "</map>", "nests too deeply"),
        ("a.json", '{"name": "a package"}', "not a Tiled map"),
        ("a.json", '{"layers": [{"name": "\\ud800"}]}', "surrogates"),
        ("a.tsx", "<tileset/>", "a Tiled tileset"),
        ("a.ogmo", "{}", "one of its levels"),
    ],
    ids=lambda value: value[:12],
)
def test_files_that_are_not_levels(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(LevelError, match=message):
        formats.load(tmp_path / name)


def test_a_folder_and_a_missing_file(tmp_path):
    with pytest.raises(LevelError, match="folder"):
        formats.load(tmp_path)
    with pytest.raises(LevelError, match=r"gone\.tmx: cannot read"):
        formats.load(tmp_path / "gone.tmx")


def test_a_missing_tileset_is_a_doubt_until_the_user_does_without_it(tmp_path):
    folder = copy_of_fixtures(tmp_path) / "tiled"
    (folder / "blocks.tsx").unlink()
    level = formats.load(folder / "hill.tmx")
    assert level.solid_cells and level.doubts[0].startswith("blocks.tsx is missing")
    level = formats.load(folder / "hill.tmx", hints=formats.Hints(treat=("blocks.tsx=ignore",)))
    assert folder / "blocks.tsx" in level.files and not level.doubts
    assert level.guesses[0].startswith("blocks.tsx is missing")


def test_a_name_that_no_file_can_have(tmp_path):
    level = load_map(tmp_path, objects("solid", {"template": "a" * 300}))
    assert "is missing" in level.guesses[0] and level.doubts


def test_a_template_that_refers_to_itself(tmp_path):
    (tmp_path / "a.tx").write_text('<template><object template="a.tx"/></template>')
    with pytest.raises(LevelError, match=r"a\.tx: template: it refers to a template"):
        load_map(tmp_path, objects("solid", {"template": "a.tx"}))


def nested(depth):
    return {"type": "group", "layers": [nested(depth - 1)] if depth else []}


def bomb(compression, compress):
    data = base64.b64encode(compress(bytes(20_000_000))).decode()
    return tiles("solid", "11", data=data, encoding="base64", compression=compression)


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        (lambda: tiles("solid", "11", data=[1]), "layer 'solid': .*1 cells, not the 2x1"),
        (lambda: tiles("solid", "11", data=[1, "a"]), "whole numbers"),
        (lambda: tiles("solid", "11", offsetx=float("nan")), "'offsetx' must be a number"),
        (lambda: tiles("solid", "11", width=50_000, height=50_000), "over the limit"),
        (lambda: tiles("solid", "11", data=[1, 2**27]), "out of range"),
        (lambda: objects("solid", rectangle(0, 0, 1e6, 1)), "reaches past the limit"),
        (lambda: objects("crates", *[rectangle(0, 0, 1, 1)] * 501), "crates.* over the limit"),
        (lambda: objects("solid", *[{}] * 50_001), "objects is over the limit"),
        (lambda: objects("solid", *[rectangle(0, 0, 9e4, 1)] * 3), "edges is over the limit"),
        (
            lambda: objects("solid", {"polygon": [{"x": 1, "y": 1}, {"x": 2, "y": 1}] * 1001}),
            "one shape",
        ),
        (lambda: nested(40), "groups nest deeper"),
        (lambda: bomb("zlib", zlib.compress), "unpacks to more"),
        (lambda: bomb("zstd", zstd.compress), "unpacks to more"),
    ],
)
def test_contradictions_and_excess_are_refused_in_little_memory(tmp_path, layer, message):
    path = write_map(tmp_path, tiles("solid", "1"), layer())
    tracemalloc.start()
    try:
        with pytest.raises(LevelError, match=message):
            formats.load(path)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "written",
    [
        "#" * 100_000 + "\n#" * 50,
        "*" * 50_001,
        "C" * 501,
        "\n" * 1_000_001,
        "#\n---\n" + "[[block]]\n" * 2001,
    ],
    ids=["cells", "things", "moving", "lines", "blocks"],
)
def test_the_limits_of_a_text_level(written):
    with pytest.raises(LevelError, match="over the limit"):
        text.parse(written)


@pytest.mark.parametrize(
    ("start", "unit", "count"),
    [
        ("<map>", "<a/>", 3_000_001),
        ("[", "[],", 3_000_001),
        ("[", '"",', 5_000_001),
        ("[", "1.5,", 5_000_001),
    ],
)
def test_a_flood_is_refused_by_its_count_and_not_parsed(tmp_path, start, unit, count):
    (tmp_path / "a.json").write_text(start + unit * count)  # a parser would find it cut short
    with pytest.raises(LevelError, match="over the limit"):
        formats.load(tmp_path / "a.json")


def test_a_huge_file_is_not_read(tmp_path):
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(source.MAX_FILE_BYTES + 1)
    with pytest.raises(LevelError, match="over the limit"):
        formats.load(tmp_path / "a.txt")
