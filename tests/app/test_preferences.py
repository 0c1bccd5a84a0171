import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snagless_game.app.actions import ACTIONS, FIXED
from snagless_game.app.campaign import SHIPPED
from snagless_game.app.preferences import Preferences, PreferencesFile
from snagless_game.fingerprint import layout_of
from snagless_game.formats import load
from snagless_game.screens import progress

RELEASED = Path(__file__).parents[1] / "released"
PLACE = "last_level", "last_flag", "last_gems"
MOVES = list(ACTIONS)[:12]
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
    [
        b"",
        b'{"volume": 3',
        b"[]",
        b"\xff\xfe\x01",
        b'{"volume": "loud"}',
        b'{"keys": {"jump": 4}}',
        b'{"gems": [1]}',
        b'{"format": 2, "places": {"caves": {}}}',
    ],
)
def test_a_damaged_file_is_kept_aside(tmp_path, damaged):
    path = tmp_path / "settings.json"
    for _ in range(2):
        path.write_bytes(damaged)
        preferences, message = PreferencesFile(path).load()
        assert preferences == Preferences() and "damaged" in message
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [damaged] * 2


def released(tmp_path, name):
    """Settings that an earlier version saved: as they open, and as they were."""
    file = PreferencesFile(Path(shutil.copy(RELEASED / name / "settings.json", tmp_path)))
    before, (preferences, message) = json.loads(file.path.read_text()), file.load()
    assert not message
    for setting in before.keys() - {"format", "best_ticks", "gems", *PLACE}:
        assert getattr(preferences, setting) == before[setting]
    file.save(preferences)
    assert file.load() == (preferences, "")
    return preferences, before


def records(preferences):
    return [progress.records(preferences, SHIPPED, listing) for listing in SHIPPED.listings()[:8]]


def test_the_first_release_s_settings_open_whole(tmp_path):
    preferences, _ = released(tmp_path, "settings")
    assert preferences.action_of("q") == "jump"
    assert preferences.action_of("backspace") == "dig" and preferences.keys_of("flag")
    redrawn, unchanged, *rest = records(preferences)
    assert redrawn.startswith("finished") and unchanged.startswith("best 0:25.4") and not any(rest)
    assert preferences.best_ticks[layout_of(load(RELEASED / "levels/1-seams.txt"))] == 2211


def test_the_second_release_s_settings_open_whole(tmp_path):
    preferences, before = released(tmp_path, "0.2.0")
    first, second, *rest = records(preferences)
    assert first.startswith("best 0:20.0    gems 4/") and not any(rest)
    assert second.startswith("best 0:25.4    gems 2/")
    place = {"level": "3-digging.txt", "flag": before["last_flag"], "gems": before["last_gems"]}
    assert preferences.places == {SHIPPED.key: place}


def test_a_time_that_0_2_0_only_inherited_does_not_stand_on_a_redrawn_level(tmp_path):
    times = {listing.path.stem: 1200 for listing in SHIPPED.listings()[:8]}
    path = tmp_path / "settings.json"
    path.write_text(json.dumps({"format": 1, "best_ticks": times, "gems": {"7-crates": 1}}))
    shown = records(PreferencesFile(path).load()[0])
    assert [n for n, record in enumerate(shown, 1) if record.startswith("finished")] == [1, 4, 8]


def test_two_games_keep_each_other_s_keys_and_places(tmp_path):
    files = [PreferencesFile(tmp_path / "settings.json") for _ in range(3)]
    one, other = files[0].load()[0], files[1].load()[0]
    one.bind("jump", "q")
    other.bind("dig", "u")
    one.places["a"] = other.places["b"] = {"level": "2.txt", "flag": [], "gems": []}
    for file, preferences in ((files[0], one), (files[1], other), (files[0], one)):
        file.save(preferences)
    both = files[2].load()[0]
    assert [both.action_of(key) for key in "qu"] == ["jump", "dig"] and set(both.places) == set(
        "ab"
    )


@given(st.lists(st.tuples(st.integers(0, 1), st.sampled_from(MOVES), st.sampled_from(KEYS))))
def test_in_two_games_the_last_rebinding_holds_and_no_key_does_two_things(tmp_path_factory, steps):
    path = tmp_path_factory.mktemp("two") / "settings.json"
    files = [PreferencesFile(path), PreferencesFile(path)]
    games = [file.load()[0] for file in files]
    for game, action, key in steps[:6]:
        if games[game].action_of(key) not in (action, *FIXED):
            games[game].bind(action, key)
            files[game].save(games[game])
            saved = PreferencesFile(path).load()[0]
            keys = [key for action in ACTIONS for key in saved.keys_of(action)]
            assert saved.action_of(key) == action and len(keys) == len(set(keys))
            assert all(saved.keys_of(action) for action in ACTIONS)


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


@given(st.lists(st.tuples(st.sampled_from(MOVES), st.sampled_from(KEYS))))
def test_rebinding_leaves_every_action_a_key_of_its_own(bindings):
    preferences = Preferences()
    for action, key in bindings:
        preferences.bind(action, key)
    keys = [key for action in ACTIONS for key in preferences.keys_of(action)]
    assert len(keys) == len(set(keys))
    assert all(preferences.keys_of(action) for action in ACTIONS)
    assert preferences.action_of("escape") == "menu"
