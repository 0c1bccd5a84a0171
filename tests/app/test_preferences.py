import pytest
from hypothesis import given
from hypothesis import strategies as st

from snagless_game.app.actions import ACTIONS
from snagless_game.app.preferences import Preferences, load

KEYS = sorted({key for action in ACTIONS.values() for key in action.keys} | {"q", "f9"})


def test_saved_preferences_come_back(tmp_path):
    path, chosen = tmp_path / "new" / "settings.json", Preferences(volume=3, calm=True)
    chosen.bind("jump", "q")
    chosen.best_ticks["1-seams"] = 1234
    chosen.save(path)
    assert load(path) == (chosen, "")
    assert [file.name for file in path.parent.iterdir()] == ["settings.json"]


@pytest.mark.parametrize(
    "damaged",
    [b"", b'{"volume": 3', b"[]", b"\xff\xfe\x01", b'{"volume": "loud"}', b'{"keys": {"jump": 4}}'],
)
def test_a_damaged_file_is_kept_aside(tmp_path, damaged):
    path = tmp_path / "settings.json"
    for _ in range(2):
        path.write_bytes(damaged)
        preferences, message = load(path)
        assert preferences == Preferences() and "damaged" in message
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [damaged] * 2


@given(st.lists(st.tuples(st.sampled_from(list(ACTIONS)[:12]), st.sampled_from(KEYS))))
def test_rebinding_leaves_every_action_a_key_of_its_own(bindings):
    preferences = Preferences()
    for action, key in bindings:
        preferences.bind(action, key)
    keys = [key for action in ACTIONS for key in preferences.keys_of(action)]
    assert len(keys) == len(set(keys))
    assert all(preferences.keys_of(action) for action in ACTIONS)
    assert preferences.action_of("escape") == "menu"
