"""A stack of screens, and the few things that they all share."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

import pygame

from snagless.app import preferences, widgets
from snagless.app.devices import Devices
from snagless.level import LevelError
from snagless.sim.terrain import Progress
from snagless.view.sound import Sound

SIZE = 640, 360
LONGEST_FRAME = 0.1  # seconds; after a longer stall the game slows instead of leaping
PATIENCE = 0.2  # seconds of waiting before a progress bar appears


class Screen:
    covers_all = True  # False: the screen beneath shows through

    def __init__(self, app: "App") -> None:
        self.app = app

    @property
    def is_top(self) -> bool:
        return self.app.screens[-1:] == [self]

    def on_event(self, event: pygame.event.Event) -> bool:
        """See a raw event first. True keeps it from being taken as an action."""
        return False

    def on_action(self, action: str) -> None:
        """React to a press, named as in the table of actions."""

    def update(self, seconds: float) -> None:
        """Called for every screen in the stack; ask `is_top` before letting time pass."""

    def draw(self, surface: pygame.Surface) -> None:
        raise NotImplementedError

    def close(self) -> None:
        """The program is ending: save what must not be lost."""


class App:
    """Needs no window: give it any surface, and call `frame`."""

    def __init__(
        self,
        surface: pygame.Surface,
        preferences_path: Path | None = None,
        present: Callable[[], None] = lambda: None,
    ) -> None:
        self.surface, self._present, self._preferences_path = surface, present, preferences_path
        self.screens: list[Screen] = []
        self.notice, self._notice_seconds = "", 0.0
        self.preferences = preferences.Preferences()
        if preferences_path:
            self.preferences, trouble = preferences.load(preferences_path)
            self.say(trouble)
        self.devices = Devices(self.preferences)
        self.sound = Sound()
        self._apply_volume()

    def push(self, screen: Screen) -> None:
        self.screens.append(screen)

    def pop(self) -> None:
        self.screens.pop()
        self.devices.forget_presses()

    def quit(self) -> None:
        while self.screens:
            self.screens.pop().close()

    def say(self, notice: str) -> None:
        """Show a line at the foot of the screen for as long as it takes to read."""
        self.notice, self._notice_seconds = notice, 1.5 + len(notice) / 18

    def keep_preferences(self) -> None:
        self._apply_volume()
        try:
            if self._preferences_path:
                self.preferences.save(self._preferences_path)
        except LevelError as error:
            self.say(str(error))

    def frame(self, seconds: float, events: Iterable[pygame.event.Event] = ()) -> None:
        for event in events:
            if self.screens:
                self._dispatch(event)
        seconds = min(seconds, LONGEST_FRAME)
        for screen in self.screens.copy():
            screen.update(seconds)
        lowest = max((i for i, screen in enumerate(self.screens) if screen.covers_all), default=0)
        for screen in self.screens[lowest:]:
            screen.draw(self.surface)
        self._notice_seconds -= seconds
        if self.notice and self._notice_seconds > 0:
            widgets.notice(self.surface, self.notice)

    @contextmanager
    def working(self, label: str) -> Iterator[Progress]:
        """Around anything that may be slow or makes many objects, such as building a World."""
        next_draw = perf_counter() + PATIENCE

        def progress(share: float) -> None:
            nonlocal next_draw
            if perf_counter() > next_draw:
                widgets.progress_bar(self.surface, label, share)
                pygame.event.pump()
                self._present()
                next_draw = perf_counter() + 1 / 20

        gc.disable()
        try:
            yield progress
        finally:
            # What survives now lasts for the level. Frozen, it is not scanned again in mid-jump.
            gc.enable()
            gc.unfreeze()
            gc.collect()
            gc.freeze()

    def _dispatch(self, event: pygame.event.Event) -> None:
        action, top = self.devices.translate(event), self.screens[-1]
        if event.type == pygame.QUIT:
            self.quit()
        elif top.on_event(event):
            return
        elif action == "fullscreen":
            self.preferences.fullscreen ^= True
            self.keep_preferences()
        elif action == "mute":
            self.preferences.muted ^= True
            self.say("Sound off" if self.preferences.muted else "Sound on")
            self.keep_preferences()
        elif action:
            top.on_action(action)

    def _apply_volume(self) -> None:
        self.sound.volume = 0 if self.preferences.muted else self.preferences.volume / 10
