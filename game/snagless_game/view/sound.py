"""Plays a sound for each event, over a quiet ambience. With no audio device it does nothing."""

from collections.abc import Iterable
from contextlib import suppress
from io import BytesIO

import pygame

from snagless_game.sim.events import Event
from snagless_game.view import assets

CHANNELS = 16
MOST_AT_ONCE = 2  # copies of one sound, or a spreading fire would take every channel
LOUDEST_LANDING = 330.0  # px/s
AMBIENCE_FADE = 1500  # ms


class Sound:
    """Loads its sounds once, so a change of assets needs a new Sound."""

    def __init__(self) -> None:
        self._sounds: dict[str, pygame.mixer.Sound] = {}
        with suppress(pygame.error, NotImplementedError):  # no device, or no mixer module
            pygame.mixer.init()
            pygame.mixer.set_num_channels(CHANNELS)
            pygame.mixer.set_reserved(1)  # for the ambience
            self._sounds = {
                path.stem: pygame.mixer.Sound(BytesIO(assets.read(name)))
                for name, path in assets.OURS.items()
                if name.startswith("sounds/")
            }
            pygame.mixer.Channel(0).play(self._sounds["ambience"], loops=-1, fade_ms=AMBIENCE_FADE)

    def set_volume(self, volume: float) -> None:
        """Set the volume, from 0 to 1, of every sound, even one that is playing."""
        for sound in self._sounds.values():
            sound.set_volume(volume)

    def play(self, events: Iterable[Event]) -> None:
        """Play one sound for each kind of event, since copies that start together are too loud."""
        for name, strength in {event.name: event.strength for event in events}.items():
            self.effect(name, min(1.0, strength / LOUDEST_LANDING) if strength else 1.0)

    def effect(self, name: str, loudness: float = 1.0) -> None:
        """Play an event's sound, or `menu_move` or `menu_select`."""
        if self._sounds:
            sound = self._sounds[name]
            if sound.get_num_channels() < MOST_AT_ONCE and (channel := sound.play()):
                channel.set_volume(loudness)
