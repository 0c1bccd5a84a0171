import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from snagless_game.formats.maps.guessing import side_file

WRITTEN = """\
# Mine.
solid = ["Ground", "Walls"]  # both
ambient = 0.25

[treat]
Water = "hazard"  # it is acid
"Things/Gate" = "solid"

[movement]
jump_height = 5
"""


def test_a_changed_meaning_keeps_its_place_and_comment():
    changed = side_file.with_meaning(WRITTEN, "Water", "ice")
    assert changed == WRITTEN.replace("hazard", "ice")


@pytest.mark.parametrize(
    ("solid", "left"), [('["Ground", "Walls"]', ["Ground"]), ('"Walls"', None)]
)
def test_a_layer_that_is_no_longer_solid_leaves_the_list(solid, left):
    changed = tomllib.loads(side_file.with_meaning(f"solid = {solid}", "walls", "ladder"))
    assert (changed.get("solid"), changed["treat"]) == (left, {"walls": "ladder"})


def test_a_layers_meaning_replaces_those_of_its_parts():
    changed = tomllib.loads(side_file.with_meaning(WRITTEN, "things", "ignore"))
    assert changed["treat"] == {"Water": "hazard", "things": "ignore"}


def test_the_latest_start_comes_last():
    text = ""
    for level_id in "aba":
        text = side_file.with_start(text, level_id, (8.0, 2.5))
    assert list(tomllib.loads(text)["start"].items()) == [("b", [8, 2.5]), ("a", [8, 2.5])]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.sampled_from(
        [WRITTEN, WRITTEN.replace("\n", "\r\n"), 'treat = {a = "ice"}', "treat.a = 'ice'"]
    ),
    st.text(max_size=6),
)
def test_any_name_is_saved_and_all_else_stays(written, name):
    text = side_file.with_meaning(written, name, "ladder")
    text = side_file.as_checked(side_file.with_start(text, name, (1, 2)))
    before, after = tomllib.loads(written), tomllib.loads(text)
    assert (after["treat"][name], after["start"], after["checked"]) == (
        "ladder",
        {name: [1, 2]},
        True,
    )
    assert after.get("movement") == before.get("movement")
    assert text.count("#") >= written.count("#")
