import base64
import gzip
import json
import struct
import zlib

import pytest

from mapping import FIXTURES, boxes, drawn, load_map, objects, rectangle, said, tiles
from snagless_game import formats
from snagless_game.formats.maps.readers.tiled import zstd
from snagless_game.level import LevelError

HORIZONTAL, VERTICAL, DIAGONAL = 2**31, 2**30, 2**29
GIDS = [0, 1 | HORIZONTAL, 0, 1, 1, 1]


def shaped(*shapes):
    return {"objectgroup": {"objects": shapes}}


def points(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


def test_a_map_with_a_tileset_a_template_a_group_and_objects():
    level = formats.load(FIXTURES / "tiled/hill.tmx")
    assert drawn(level) == "........ .....==. .......H ./#\\..^H ########"
    assert boxes(level) == [("ground", 5, 3.5, 1, 0.5), ("ground", 3, 0, 1.5, 0.5)]
    assert [(p.kind.name, p.points) for p in level.polygons] == [
        ("lava", ((4, 4), (4.5, 3.5), (5, 4)))
    ]
    assert (level.spawn, level.places("gem"), level.ambient) == ((0.5, 1.5), [(2.5, 1.5)], 1)
    assert (level.part_tiles, level.solid_cells) == (3, 14)
    assert {path.name for path in level.files} == {
        "hill.tmx",
        "blocks.tsx",
        "blocks.png",
        "coin.tx",
        "hill.snagless.toml",
    }
    assert "layer 'Things': 1 object (Old oak) ignored, as nothing marks it" in level.guesses


def test_an_infinite_map_is_as_large_as_its_chunks():
    level = formats.load(FIXTURES / "tiled/endless.tmj")
    assert (drawn(level), level.spawn, level.ambient) == (".... ####", (2.5, 0.5), 0.5)
    assert boxes(level) == [("platform", 3, 0.25, 1, 0.25)]


def test_an_infinite_map_gains_sky_if_its_top_row_is_its_only_floor(tmp_path):
    layer = {"type": "tilelayer", "name": "solid", "chunks": [tiles("", "111")]}
    level = load_map(tmp_path, layer, infinite=True)
    assert (drawn(level), level.spawn) == ("... " * 8 + "###", (1.5, 7.5))


def packed(compression, compress):
    data = base64.b64encode(compress(struct.pack("<6I", *GIDS))).decode()
    return f'<data encoding="base64" compression="{compression}">\n {data}\n</data>'


@pytest.mark.parametrize(
    "data",
    [
        '<data encoding="csv">\n{},{},{},\n{},{},{}\n</data>'.format(*GIDS),
        "<data>" + "".join(f'<tile gid="{g}"/>' if g else "<tile/>" for g in GIDS) + "</data>",
        packed("", bytes),
        packed("zlib", zlib.compress),
        packed("gzip", gzip.compress),
        packed("zstd", zstd.compress),
    ],
    ids=["csv", "xml", "base64", "zlib", "gzip", "zstd"],
)
def test_every_encoding(tmp_path, data):
    size = 'width="3" height="2"'
    layer = f'<layer name="solid" {size}>{data}</layer>'
    (tmp_path / "a.tmx").write_text(f'<map {size} tilewidth="7" tileheight="7">{layer}</map>')
    assert drawn(formats.load(tmp_path / "a.tmx")) == ".#. ###"


@pytest.mark.parametrize("orientation", ["isometric", "hexagonal", "staggered", "oblique"])
def test_other_orientations_are_refused_by_name(tmp_path, orientation):
    with pytest.raises(LevelError, match=orientation):
        load_map(tmp_path, tiles("solid", "1"), orientation=orientation)


@pytest.mark.parametrize(
    ("flips", "block"),
    [
        (0, (0, 0, 0.5, 0.2)),
        (HORIZONTAL, (0.5, 0, 0.5, 0.2)),
        (VERTICAL, (0, 0.8, 0.5, 0.2)),
        (DIAGONAL, (0, 0, 0.2, 0.5)),
        (DIAGONAL | HORIZONTAL, (0.8, 0, 0.2, 0.5)),
    ],
)
def test_a_part_tile_flips_with_its_tile(tmp_path, flips, block):
    layer = tiles("solid", "1", data=[1 | flips])
    level = load_map(tmp_path, layer, described=[shaped(rectangle(0, 0, 0.5, 0.2))])
    assert boxes(level)[0][1:] == pytest.approx(block)
    assert (drawn(level), level.solid_cells) == (".", 1)


def test_whole_squares_and_slopes_are_ordinary_tiles(tmp_path):
    triangle = shaped({"polygon": points((0, 10), (10, 0), (10, 10))})
    heights = {"properties": said(slopeLeft=0, slopeRight=9)}
    described = [shaped(rectangle(0.01, 0, 0.98, 1.02)), triangle, heights]
    layer = tiles("solid", "11111", data=[1, 2, 3, 3 | HORIZONTAL, 2 | VERTICAL])
    level = load_map(tmp_path, layer, described=described)
    assert drawn(level) == "#/\\/N" and not level.polygons


def test_shapes_of_a_tall_tile_are_measured_from_its_own_top(tmp_path):
    described, tall = [shaped(rectangle(0, 0.5, 1, 1.5))], {"tileheight": 20}
    level = load_map(tmp_path, tiles("solid", ". . 1"), described=described, tileset=tall)
    assert boxes(level) == [("ground", 0, 1.5, 1, 1.5)]


def test_offsets_add_up_through_groups_and_may_widen_the_level(tmp_path):
    group = {
        "type": "group",
        "name": "g",
        "offsetx": 10,
        "layers": [tiles("solid", ".. 11", offsetx=10)],
    }
    level = load_map(tmp_path, tiles("ladders", "1. .."), group, tiles("lava", "1. ..", offsety=5))
    assert drawn(level) == "H... ..##"
    assert boxes(level) == [("lava", 0, 0.5, 1, 1)]


def test_the_grid_follows_a_solid_layer_that_is_off_the_maps(tmp_path):
    start = objects("things", {"name": "start", "x": 8, "y": 5})
    level = load_map(tmp_path, tiles("solid", ".. 11", offsetx=3), start)
    assert (drawn(level), level.spawn) == (".. ##", (0.5, 0.5))
    assert "the level's corner is at 3, 0 in the map's pixels" in level.guesses


def test_objects_of_every_shape(tmp_path):
    layer = objects(
        "collisions",
        rectangle(2, 0, 2, 1, rotation=90),
        rectangle(0, 3, 2, 1, gid=1),
        {"x": 10, "y": 10, "polyline": points((0, 0), (10, 5), (20, 0))},
        rectangle(0, 0, 2, 2, ellipse=True),
        rectangle(0, 0, 2, 2, text={"text": "hello"}),
        {"x": 0, "y": 0, "point": True},
    )
    level = load_map(tmp_path, layer)
    assert boxes(level) == [("ground", 1, 0, 1, 2), ("ground", 0, 2, 2, 1)]
    line, ellipse = level.polygons
    assert (line.points, line.closed) == (((1, 1), (2, 1.5), (3, 1)), False)
    assert [(x - 1) ** 2 + (y - 1) ** 2 for x, y in ellipse.points] == pytest.approx([1] * 16, 1e-4)


def test_a_tile_object_has_its_tiles_class_shapes_and_alignment(tmp_path):
    described = [{"class": "wall", **shaped(rectangle(0, 0.5, 1, 0.5))}]
    layer = objects("things", rectangle(2, 1, 2, 2, gid=1))
    level = load_map(tmp_path, layer, described=described, tileset={"objectalignment": "top"})
    assert boxes(level) == [("ground", 1, 2, 2, 1)]


def test_a_tile_takes_the_class_of_its_collision_shape(tmp_path):
    described = [shaped(rectangle(0, 0, 1, 0.2, type="OneWay"))]
    assert drawn(load_map(tmp_path, tiles("solid", "12"), described=described)) == "=#"


@pytest.mark.parametrize(("deadly", "row"), [(True, "#~"), (False, "##")])
def test_a_property_that_is_a_class_speaks_by_its_members_in_both_forms(tmp_path, deadly, row):
    described = [{}, {"properties": said(hazard={"deadly": deadly})}]
    assert drawn(load_map(tmp_path, tiles("solid", "12"), described=described)) == row
    member = f'<properties><property name="deadly" value="{str(deadly).lower()}"/></properties>'
    (tmp_path / "a.tsx").write_text(
        '<tileset tilewidth="10" tileheight="10"><tile id="1"><properties>'
        f'<property name="hazard" type="class">{member}</property></properties></tile></tileset>'
    )
    assert drawn(load_map(tmp_path, tiles("solid", "12"), tileset={"source": "a.tsx"})) == row


def test_json_from_before_tiled_1_2(tmp_path):
    old = {"tiles": {"0": {"type": "ladder"}}, "tileproperties": {"1": {"solid": "true"}}}
    level = load_map(tmp_path, tiles("a", "123"), tileset=old, properties={"dark": "true"})
    assert (drawn(level), level.ambient < 1) == ("H#.", True)


@pytest.mark.parametrize(
    ("name", "flips", "glyph"),
    [
        ("SlopeUp", HORIZONTAL, "\\"),
        ("SlopeUp", DIAGONAL, "/"),
        ("SlopeDown", HORIZONTAL, "/"),
        ("ConveyorLeft", HORIZONTAL, ">"),
        ("ConveyorLeft", VERTICAL, "<"),
        ("spikes", VERTICAL, "V"),
        ("spikes", DIAGONAL, "("),
        ("spikes", DIAGONAL | HORIZONTAL, ")"),
    ],
)
def test_a_flipped_tile_faces_the_way_that_it_is_drawn(tmp_path, name, flips, glyph):
    layer = tiles("solid", "... 111", data=[0, 2 | flips, 0, 1, 1, 1])
    assert drawn(load_map(tmp_path, layer, described=[{}, {"type": name}])) == f".{glyph}. ###"


def test_a_slope_upside_down_hangs_from_the_ceiling(tmp_path):
    layer = tiles("solid", "... 111", data=[0, 2 | VERTICAL, 0, 1, 1, 1])
    assert drawn(load_map(tmp_path, layer, described=[{}, {"type": "SlopeUp"}])) == ".N. ###"


@pytest.mark.parametrize(("own", "gems"), [({}, 1), ({"name": "Bob"}, 1), ({"type": "Sign"}, 0)])
def test_an_objects_class_replaces_its_tiles(tmp_path, own, gems):
    things = objects("things", rectangle(0, 1, 1, 1, gid=2, **own))
    level = load_map(tmp_path, tiles("solid", ".. 11"), things, described=[{}, {"type": "coin"}])
    assert len(level.places("gem")) == gems


def test_an_instances_shape_replaces_its_templates(tmp_path):
    (tmp_path / "a.tx").write_text(
        '<template><object><polygon points="0,0 20,0 20,-20"/></object></template>'
    )
    points = [{"x": x, "y": y} for x, y in ((0, 0), (10, 0), (20, -5))]
    instance = {"template": "a.tx", "x": 10, "y": 20, "polyline": points}
    [line] = load_map(tmp_path, objects("solid", instance)).polygons
    assert (line.points, line.closed) == (((1, 2), (2, 2), (3, 1.5)), False)


def test_classes_within_classes_read_alike_in_json_and_xml(tmp_path):
    nested = [{"name": "physics", "type": "class", "value": {"flags": {"oneWay": True}}}]
    floor = objects("solid", rectangle(0, 2, 4, 1))
    from_json = load_map(tmp_path, floor, objects("a", rectangle(1, 1, 2, 1, properties=nested)))
    (tmp_path / "a.tmx").write_text(
        """<map width="4" height="3" tilewidth="10" tileheight="10">
        <objectgroup name="solid"><object y="20" width="40" height="10"/></objectgroup>
        <objectgroup name="a"><object x="10" y="10" width="20" height="10"><properties>
        <property name="physics" type="class"><properties><property name="flags" type="class">
        <properties><property name="oneWay" type="bool" value="true"/></properties>
        </property></properties></property></properties></object></objectgroup></map>"""
    )
    assert boxes(from_json) == boxes(formats.load(tmp_path / "a.tmx"))
    assert ("platform", 1, 1, 2, 1) in boxes(from_json)


def write_classes(folder, **classes):
    types = [{"name": name, "type": "class", "members": got} for name, got in classes.items()]
    (folder / "game.tiled-project").write_text(json.dumps({"propertyTypes": types}))


def test_the_defaults_that_a_project_gives_a_class_count_until_overridden(tmp_path):
    inner = {"name": "body", "type": "class", "propertyType": "Slick", "value": {}}
    write_classes(tmp_path, Slick=said(slippery=True, hazard=""), Pane=[inner])
    (tmp_path / "maps").mkdir()
    described = [{}, {"type": "Slick"}, {"type": "Pane"}]
    described.append({"type": "Slick", "properties": said(slippery=False)})
    level = load_map(tmp_path / "maps", tiles("solid", ".... 1234"), described=described)
    assert drawn(level) == ".... #II#"
    assert (tmp_path / "game.tiled-project").resolve() in level.files


def test_object_types_from_before_tiled_1_9(tmp_path):
    (tmp_path / "a.tiled-project").write_text('{"objectTypesFile": "types.xml"}')
    (tmp_path / "types.xml").write_text(
        '<objecttypes><objecttype name="Plank"><property name="oneWay" default="true"/>'
        "</objecttype></objecttypes>"
    )
    things = objects("things", rectangle(0, 0, 2, 1, type="Plank"))
    assert boxes(load_map(tmp_path, tiles("solid", ".. .. 11"), things)) == [
        ("platform", 0, 0, 2, 1)
    ]


def test_a_map_opens_without_a_faulty_project(tmp_path):
    write_classes(tmp_path, A=[{"name": "a", "propertyType": "A", "value": {}}])
    level = load_map(tmp_path, tiles("solid", ". 1"), described=[{"type": "A"}])
    assert level.guesses[-1].startswith("left out: the defaults of classes in game.tiled-project")
