import pytest
from hypothesis import given
from hypothesis import strategies as st

from mapping import FIXTURES
from snagless_game.controls import Controls
from snagless_game.formats.text import replay
from snagless_game.level import LevelError


def test_a_file_gives_its_stretches():
    assert replay.read(FIXTURES / "room.replay") == [
        (30, Controls.NONE),
        (90, Controls.RIGHT),
        (14, Controls.RIGHT | Controls.JUMP),
        (5, Controls.LEFT | Controls.THROW),
    ]


@given(st.lists(st.integers(0, 2 ** len(Controls) - 1).map(Controls)))
def test_what_is_dumped_reads_back(held):
    held = [controls for controls in held for _ in range(2)]
    assert list(replay.per_tick(replay.parse(replay.dumps(held)))) == held


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("1\n5 right jupm", "2:9: .*did you mean 'jump'"),
        ("right 5", "1:1: .*number of ticks"),
        (" -5 right", "1:2: .*number of ticks"),
        ("1.5", "1:1: .*whole number"),
        (f"{replay.MAX_TICKS}\n1", "2:1: .*limit"),
        ("9" * 5000, "1:1: .*limit"),
    ],
    ids=lambda value: value[:20],
)
def test_an_error_has_its_place_and_cause(written, message):
    with pytest.raises(LevelError, match=message):
        replay.parse(written)


@pytest.mark.parametrize(
    ("heading", "mode"),
    [
        ("; my level --merge off --no-guard --circle", ("off", False, "circle")),
        ("; a --guard --player capsule", (None, True, "capsule")),
        ("; a --merge rows --guard", ("rows", True, None)),
        ("; only a comment", (None, None, None)),
        ("3 left", (None, None, None)),
    ],
)
def test_a_recording_names_its_mode(tmp_path, heading, mode):
    (tmp_path / "a.replay").write_text(f"{heading}\n10 right\n")
    assert replay.heading_of(tmp_path / "a.replay")[:3] == mode
