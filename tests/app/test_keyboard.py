"""Keys on other layouts than the US one. tests/test_window.py presses real ones."""

import pygame
import pytest

from driving import Driver
from snagless_game.app import keyboard
from snagless_game.app.actions import ACTIONS
from snagless_game.app.preferences import Preferences

ROWS = {
    "us": "qwertyuiop[] asdfghjkl;' zxcvbnm,./",
    "french": "azertyuiop^$ qsdfghjklmù wxcvbn,;:!",
    "german": "qwertzuiopü+ asdfghjklöä yxcvbnm,.-",
    "dvorak": "',.pyfgcrl/= aoeuidhtns- ;qjkxbmwvz",
    "russian": "йцукенгшщзхъ фывапролджэ ячсмитьбю.",
}


@pytest.fixture(params=ROWS)
def printed(request, monkeypatch):
    """What is on each key, by the US key in its position."""
    letters = dict(zip(ROWS["us"], ROWS[request.param], strict=True))
    on_keys = {code: letters.get(us, f"key {code}") for code, us in keyboard.US_LAYOUT.items()}
    monkeypatch.setattr(keyboard, "_printed_on", on_keys.get)
    keyboard.layout.cache_clear()
    yield letters
    keyboard.layout.cache_clear()


def test_every_action_has_a_key_of_its_own_that_is_on_the_keyboard(printed):
    keys = [Preferences().keys_of(action) for action in ACTIONS]
    every = [key for some in keys for key in some]
    assert all(keys) and len(every) == len(set(every)) and all(map(keyboard.has_key, every))


def test_movement_goes_by_position_and_m_by_its_letter(printed, tmp_path):
    def press(us_key):
        scancode = next(code for code, name in keyboard.US_LAYOUT.items() if name == us_key)
        event = pygame.event.Event(
            pygame.KEYDOWN, key=ord(printed[us_key]), scancode=scancode, mod=0
        )
        return game.app.devices.translate(event)

    game = Driver(tmp_path / "room.txt", "P\n#")
    assert list(map(press, "wasdzx")) == ["up", "left", "down", "right", "jump", "dig"]
    assert press(next((us for us, letter in printed.items() if letter == "m"), "m")) == "merge"


def test_a_saved_key_stays_on_its_letter(printed):
    preferences = Preferences(keys={"dig": ["z"]})
    assert preferences.action_of("z") == "dig"
    assert all(preferences.keys_of(action) for action in ACTIONS)
