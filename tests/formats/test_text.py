import pytest
from hypothesis import given
from hypothesis import strategies as st

from mapping import FIXTURES, boxes, drawn
from snagless_game import formats
from snagless_game.formats.text import reader as text
from snagless_game.level import LevelError, LiftPath, Sign
from snagless_game.problems import problems
from snagless_game.things import THINGS
from snagless_game.tiles import KINDS

ROOM = (FIXTURES / "room.txt").read_text()


def test_a_file_gives_its_grid_things_and_settings():
    level = formats.load(FIXTURES / "room.txt")
    assert drawn(level) == "########## #........# ###RS/=I##"
    assert (level.id, level.name, level.ambient) == ("room", "Small room", 0.25)
    assert level.spawn == (2.5, 1.5)
    assert [(thing.name, thing.x) for thing in level.things] == [
        ("torch", 5.5),
        ("gem", 7.5),
        ("goal", 8.5),
    ]
    assert boxes(level) == [("ice", 3.5, 1.5, 1, 0.5)]
    assert level.signs == (Sign(4, 1, "Mind the step"),)
    assert level.tuning.run_speed == 10
    assert level.files == (FIXTURES / "room.txt",)


@given(st.lists(st.text([kind.glyph for kind in KINDS], min_size=1), min_size=1))
def test_rows_are_read_in_either_case_and_filled_out(rows):
    width = max(map(len, rows))
    level = text.parse("\n".join(rows).lower())
    assert drawn(level).split() == [row.ljust(width, ".") for row in rows]


@pytest.mark.parametrize("name", sorted(THINGS.keys() - {"spawn"}))
def test_a_thing_is_at_the_centre_of_an_empty_cell(name):
    level = text.parse(f"P{THINGS[name].glyph}")
    assert (drawn(level), level.places(name)) == ("..", [(1.5, 0.5)])


@pytest.mark.parametrize(
    "respell",
    [
        lambda room: room.replace("\n", "\r\n"),
        lambda room: room.replace("\n", "\r"),
        lambda room: "\ufeff" + room,
        lambda room: room.replace("\n", " \t\n"),
        lambda room: "\n \n" + room.replace("---", "\n\n---"),
        lambda room: room.replace("#\n", "#\n  ; aside\n").replace("[[sign]]", "; aside\n[[sign]]"),
    ],
)
def test_spellings_that_change_nothing(respell):
    plain, other = text.parse(ROOM), text.parse(respell(ROOM))
    assert (drawn(other), other.spawn, other.signs) == (drawn(plain), plain.spawn, plain.signs)


def test_a_blank_line_within_the_grid_is_an_empty_row():
    assert drawn(text.parse("#\n\n#")) == "# . #"


BLOCK = "[[block]]\nx = 0\ny = 0\nwidth = 1\nheight = 1\n"


@pytest.mark.parametrize(
    ("written", "line", "column", "cause"),
    [
        ("", 1, 1, "no grid"),
        ("; note\n\n#?#", 3, 2, "unknown glyph '?'"),
        ("#é?", 1, 2, "unknown glyph 'é'"),
        ("##\n#\t#", 2, 2, "tab"),
        ("## ; note", 1, 4, "line of its own"),
        ('##\nname = "x"', 2, 2, "below a line of exactly ---"),
        (".P\n; note\nP.", 3, 1, "the first is at line 1, column 2"),
        ("#\n---\n\n  ambiant = 1", 4, 3, "did you mean 'ambient'"),
        ("#\n---\nambient = nan", 3, 1, "from 0 to 1"),
        ("#\n---\nambient = true", 3, 1, "a number"),
        ("#\n---\n# name = 1\nname = 5", 4, 1, "text in quotes"),
        ("#\n---\n\nname = oops", 4, 8, "not valid TOML"),
        ("#\n---\nname = [", 3, 9, "not valid TOML"),
        ("#\n---\n[movment]", 3, 2, "did you mean 'movement'"),
        ("#\n---\n[movement]\nrun_speed = 99", 4, 1, "from 2 to 20"),
        ("#\n---\nmovement = {jump = 3}", 3, 13, "unknown setting 'jump'"),
        ("#\n---\n[block]\nx = 1", 3, 2, "each headed [[block]]"),
        (f"#\n---\n{BLOCK}{BLOCK}kind = 'ise'", 13, 1, "did you mean 'ice'"),
        (f"#\n---\n{BLOCK}{BLOCK.replace('x = 0', 'x = inf')}", 9, 1, "'x' must be"),
        (f"#\n---\n{BLOCK}[[block]]\nx = 1", 8, 1, "needs 'y'"),
        ("#\n---\nname = " + "[" * 5000, 3, 1, "nest"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_error_has_its_place_and_cause(written, line, column, cause):
    with pytest.raises(LevelError) as caught:
        text.parse(written)
    assert (caught.value.line, caught.value.column) == (line, column)
    assert cause in caught.value.cause


def test_bytes_that_are_not_utf8_are_placed(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"##\n; caf\xe9")
    with pytest.raises(LevelError, match=r"a\.txt:2:6: .*UTF-8"):
        formats.load(tmp_path / "a.txt")


def test_split_keeps_every_line_and_says_which_are_rows():
    document = text.split("; top\n\n#P \n; middle\n##\n\n---\nname = 'x'\n")
    assert document.lines == ["; top", "", "#P ", "; middle", "##", ""]
    assert (document.row_lines, document.rows) == ([2, 4], ["#P", "##"])
    assert document.settings == "name = 'x'\n"


def test_lifts_and_lights_are_read_from_the_settings():
    level = text.parse(
        "P.\n##\n---\n[[lift]]\npath = [[4, 10], [12, 10.5]]\nspeed = 2\n"
        '[[light]]\nx = 1\ny = 0\ncolour = "#FF8040"\n[[light]]\nx = 1\ny = 0\ncolor = "f84"'
    )
    assert level.lifts == (LiftPath(((4, 10), (12, 10.5)), width=3, speed=2),)
    assert [light.colour for light in level.lights] == [(255, 128, 64), (255, 136, 68)]


@pytest.mark.parametrize(
    ("settings", "cause", "line"),
    [
        ("[[lift]]\npath = [4, 10]", "list of points", 4),
        ("[[lift]]\npath = []", "list of points", 4),
        ("[[lift]]\npath = [[1, nan]]", "too far outside", 4),
        ("[[lift]]\nwidth = 2", "needs 'path'", 3),
        ('[[light]]\nx = 0\ny = 0\ncolour = "red"', "such as", 6),
        ("name = \u201cCave\u201d", "\u201c is a curly quote", 3),
        ('name = "Cave\u201d', "\u201d is a curly quote", 3),
        ('name = "Cave\u201d\nambient = 1', "\u201d is a curly quote", 3),
    ],
)
def test_a_bad_setting_is_named_with_its_line(settings, cause, line):
    with pytest.raises(LevelError, match=cause) as caught:
        text.parse(f"P\n---\n{settings}")
    assert caught.value.line == line


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_level_opens_in_any_unicode_encoding(tmp_path, encoding):
    (tmp_path / "a.txt").write_text('P.\n##\n---\nname = "Höhle"\n', encoding)
    level = formats.load(tmp_path / "a.txt")
    assert (level.name, level.solid_cells) == ("Höhle", 2)


def test_a_block_that_cannot_be_dug_is_a_problem_and_not_a_guess_as_well():
    level = text.parse(f'P.\n##\n---\n{BLOCK}kind = "sand"')
    assert (level.guesses, len(problems(level))) == ((), 1)
