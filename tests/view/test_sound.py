import wave
from typing import get_args

import numpy as np
import pygame
import pytest

from snagless_game.sim.events import Event, EventName
from snagless_game.view import assets
from snagless_game.view.sound import MOST_AT_ONCE, Sound

EFFECTS = [*get_args(EventName), "menu_move", "menu_select"]


@pytest.fixture(autouse=True)
def _own_mixer():
    pygame.mixer.quit()
    yield
    pygame.mixer.quit()


def samples(name):
    with assets.OURS[f"sounds/{name}.wav"].open("rb") as file, wave.open(file) as sound:
        return np.frombuffer(sound.readframes(sound.getnframes()), np.int16) / 2**15


def playing():
    channels = map(pygame.mixer.Channel, range(pygame.mixer.get_num_channels()))
    return [channel.get_sound() for channel in channels if channel.get_busy()]


@pytest.mark.parametrize("name", EFFECTS)
def test_each_effect_is_gentle_and_starts_and_ends_in_silence(name):
    sound = samples(name)
    assert 0.05 < np.abs(sound).max() < 0.5
    assert np.abs(sound[[0, -1]]).max() < 0.002


def test_the_ambience_loops_without_a_click():
    sound = samples("ambience")
    assert abs(sound[0] - sound[-1]) <= np.quantile(np.abs(np.diff(sound)), 0.99)


def test_a_flood_of_one_event_leaves_channels_for_others():
    sound = Sound()
    for _ in range(30):
        sound.play([Event("win", (0, 0))] * 5)
    assert len(playing()) == 1 + MOST_AT_ONCE  # with the ambience


def test_muting_reaches_what_is_already_playing():
    sound = Sound()
    sound.effect("win")
    sound.set_volume(0)
    assert [each.get_volume() for each in playing()] == [0, 0]


def test_with_no_mixer_it_is_silent(monkeypatch):
    class Missing:
        def __getattr__(self, name):
            raise NotImplementedError

    with monkeypatch.context() as patch:
        patch.setattr(pygame, "mixer", Missing())
        Sound().play([Event("jump", (0, 0))])
    assert pygame.mixer.get_init() is None


def test_with_no_device_it_is_silent(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    sound = Sound()
    sound.set_volume(0.5)
    sound.play([Event("jump", (0, 0))])
    assert pygame.mixer.get_init() is None
