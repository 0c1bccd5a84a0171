from pathlib import Path

import pytest

from snagless_game.app import released
from snagless_game.fingerprint import layout_of
from snagless_game.formats import load, text

ROOT = Path(__file__).parents[1]
ROOM = "#......#\n#.P.*.G#\n########\n---\n"
BLOCK = '[[block]]\nkind = "ice"\nx = 3\ny = 0\nwidth = 1\nheight = 0.5\n'
LIFT = "[[lift]]\npath = [[1, 0], [3, 0]]\n"


def layout(drawing):
    return layout_of(text.parse(drawing, Path("room.txt")))


def test_the_shipped_levels_keep_their_layouts():
    """Players' recordings and best times hang on these. Add a level instead of redrawing one."""
    extras = {"gauntlet": "7c87eeac6133", "sprawl": "4fc4862bed44"}
    now = {path.stem: layout_of(load(path)) for path in (ROOT / "levels").glob("*.txt")}
    assert now == released.LAYOUTS | extras


def test_the_redrawn_levels_are_those_of_the_first_release():
    for name, fingerprint in released.REDRAWN.items():
        assert layout_of(load(ROOT / f"tests/released/levels/{name}.txt")) == fingerprint


@pytest.mark.parametrize(
    "drawing",
    [
        ROOM + 'name = "Other"\ntheme = "frost"\nambient = 1',
        ROOM + '[[sign]]\nx = 1\ny = 1\ntext = "Hello"\n[[light]]\nx = 2\ny = 1',
        ROOM + "[movement]\nrun_speed = 8.5",
        ROOM.replace("#......#", "#.L..Y.#"),
        "; a comment\r\n" + ROOM.replace("\n", "\r\n"),
    ],
)
def test_words_and_looks_make_no_difference(drawing):
    assert layout(drawing) == layout(ROOM)


def test_everything_that_affects_play_does():
    drawings = [
        ROOM,
        *(ROOM.replace("#......#", f"#....{glyph}.#") for glyph in "#I^TCEKJF*"),
        ROOM.replace(".P", "P."),
        ROOM.replace("#\n---", "#\n########\n---"),
        ROOM + "[movement]\nrun_speed = 9",
        *(ROOM + BLOCK, ROOM + BLOCK.replace("ice", "ground"), ROOM + BLOCK + "merge = false"),
        *(ROOM + LIFT, ROOM + LIFT + "speed = 2", ROOM + LIFT.replace("3", "4")),
    ]
    assert len(set(map(layout, drawings))) == len(drawings)
