"""Files are found where people really leave them, and whatever is left out is listed."""

import pytest

from ldtk_projects import write_sheet
from mapping import drawn, load_map, objects, rectangle, tiles


def image_of(folder, name):
    folder.mkdir(parents=True, exist_ok=True)
    level = load_map(folder, tiles("solid", ". 1"), tileset={"image": name})
    image = level.artwork.layers[0].pictures[1].image
    assert image in level.files
    return image, [guess for guess in level.guesses if guess.startswith("left out")]


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("art/rock.PNG", "maps/Art/Rock.png"),
        ("..\\SHARED\\rock.png", "shared/rock.png"),
        ("C:\\Users\\Kim\\Desktop\\rock.png", "maps/rock.png"),
        ("D:/game/pictures/cave/rock.png", "pictures/cave/rock.png"),
        ("/home/kim/game/rock.png", "maps/img/rock.png"),
        ("rock.png", "images/rock.png"),
        ("../../../Downloads/rock.png", "maps/images/rock.png"),
        ("rock.aseprite", "maps/rock.png"),
    ],
)
def test_an_image_is_found_near_its_map(tmp_path, written, kept):
    write_sheet(tmp_path / "game" / kept)
    image, left_out = image_of(tmp_path / "game/maps", written)
    assert image.samefile(tmp_path / "game" / kept) and not left_out


@pytest.mark.parametrize("kept", ["rock.png", "images/rock.png", "game/other/rock.png"])
def test_the_search_goes_no_further(tmp_path, kept):
    write_sheet(tmp_path / kept)
    image, left_out = image_of(tmp_path / "game/maps", "C:/game/rock.png")
    assert not image.exists()
    assert left_out == ["left out: images that are missing: rock.png"]


def test_the_file_that_is_named_comes_before_any_other(tmp_path):
    for kept in ("maps/rock.png", "shared/rock.png"):
        write_sheet(tmp_path / kept)
    assert image_of(tmp_path / "maps", "../shared/rock.png")[0].samefile(tmp_path / kept)


def test_a_tileset_is_found_in_the_same_way(tmp_path):
    (tmp_path / "Tilesets").mkdir()
    (tmp_path / "Tilesets/Cave.tsx").write_text(
        '<tileset tilewidth="10" tileheight="10"><tile id="0" type="ice"/></tileset>'
    )
    tilesets = [{"firstgid": 1, "source": "C:\\game\\tilesets\\cave.tsx"}]
    assert drawn(load_map(tmp_path, tiles("solid", ". 1"), tilesets=tilesets)) == ". I"


def test_what_is_not_drawn_is_listed(tmp_path):
    write_sheet(tmp_path / "a.png")
    words = rectangle(0, 0, 1, 1, text={"text": "Hello"})
    level = load_map(
        tmp_path,
        tiles("solid", ". 1", mode="multiply"),
        objects("notes", words, words),
        tileset={"image": "a.png"},
        described=[{"animation": [{"tileid": 1}]}],
    )
    assert [guess for guess in level.guesses if guess.startswith("left out")] == [
        "left out: the blend mode of layer 'solid'",
        "left out: the animation of tile 0, as 'duration' is missing",
        "left out: the words of a text object (2 times)",
    ]
