import json
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snagless_game.app.actions import ACTIONS
from snagless_game.app.preferences import Preferences, PreferencesFile

RELEASED = Path(__file__).parents[1] / "released/settings/settings.json"
KEYS = sorted({key for action in ACTIONS.values() for key in action.keys} | {"q", "f9"})


def test_saved_preferences_come_back(tmp_path):
    path, chosen = tmp_path / "new" / "settings.json", Preferences(volume=3, calm=True)
    chosen.bind("jump", "q")
    chosen.best_ticks["1-seams"] = 1234
    PreferencesFile(path).save(chosen)
    assert PreferencesFile(path).load() == (chosen, "")
    assert [file.name for file in path.parent.iterdir()] == ["settings.json"]


@pytest.mark.parametrize(
    "damaged",
    [b"", b'{"volume": 3', b"[]", b"\xff\xfe\x01", b'{"volume": "loud"}', b'{"keys": {"jump": 4}}'],
)
def test_a_damaged_file_is_kept_aside(tmp_path, damaged):
    path = tmp_path / "settings.json"
    for _ in range(2):
        path.write_bytes(damaged)
        preferences, message = PreferencesFile(path).load()
        assert preferences == Preferences() and "damaged" in message
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [damaged] * 2


def test_the_first_release_s_settings_open_whole(tmp_path):
    path = Path(shutil.copy(RELEASED, tmp_path))
    file, before = PreferencesFile(path), json.loads(RELEASED.read_text())
    preferences, message = file.load()
    assert not message and before.items() <= asdict(preferences).items()
    assert preferences.action_of("q") == "jump" and preferences.has_finished("1-seams")
    assert preferences.action_of("backspace") == "dig" and preferences.keys_of("flag")
    file.save(preferences)
    assert before.items() <= json.loads(path.read_text()).items()


def test_two_games_keep_each_other_s_records_and_settings(tmp_path):
    files = [PreferencesFile(tmp_path / "settings.json") for _ in range(3)]
    one, other = files[0].load()[0], files[1].load()[0]
    one.best_ticks, one.gems, one.volume = {"a": 5, "b": 9}, {"a": 1}, 2
    other.best_ticks, other.gems, other.calm = {"b": 7, "c": 3}, {"a": 4}, True
    for file, preferences in ((files[0], one), (files[1], other), (files[0], one)):
        file.save(preferences)
    assert files[2].load()[0] == Preferences(
        volume=2, calm=True, best_ticks={"a": 5, "b": 7, "c": 3}, gems={"a": 4}
    )


@given(st.lists(st.tuples(st.sampled_from(list(ACTIONS)[:12]), st.sampled_from(KEYS))))
def test_rebinding_leaves_every_action_a_key_of_its_own(bindings):
    preferences = Preferences()
    for action, key in bindings:
        preferences.bind(action, key)
    keys = [key for action in ACTIONS for key in preferences.keys_of(action)]
    assert len(keys) == len(set(keys))
    assert all(preferences.keys_of(action) for action in ACTIONS)
    assert preferences.action_of("escape") == "menu"
