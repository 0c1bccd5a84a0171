"""The App: a stack of screens, and the notices, settings, input and sound that they share."""

import gc
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from time import perf_counter
from typing import Literal, TypeVar

import pygame

from snagless_game.app import widgets
from snagless_game.app.devices import Devices
from snagless_game.app.keyboard import has_ctrl, key_name
from snagless_game.app.level_file import LevelFile
from snagless_game.app.preferences import Preferences, PreferencesFile
from snagless_game.app.tick_clock import CatchUpLimit
from snagless_game.level import LevelError
from snagless_game.view import assets
from snagless_game.view.sound import Sound

KEY_REPEAT = 400, 35  # ms before a held key repeats in a text field, and between repeats
LONGEST_NOTICE = 12.0  # seconds
PATIENCE = 0.2  # seconds of waiting before a progress bar appears

Result = TypeVar("Result")
Toggle = Literal["muted", "calm", "fullscreen", "whole_pixels"]


class Screen:
    covers_all = True  # False: the screen beneath shows through
    notice_top: int | None = None  # the y of notices; None puts them at the bottom
    typing = False  # True while a text field is open: TEXTINPUT comes, and keys are not actions

    def __init__(self, app: "App") -> None:
        self.app = app

    @property
    def is_top(self) -> bool:
        return self.app.screens[-1:] == [self]

    def on_event(self, event: pygame.event.Event) -> bool:
        """Handle an event before it becomes an action. Return True if it should not become one."""
        return False

    def on_action(self, action: str) -> None:
        """React to a press, named as in the table of actions."""

    def on_drop(self, path: Path) -> None:
        """A file or a folder was dropped on the window. Only the lowest screen is told."""

    def on_save(self, as_new: bool) -> None:
        """Ctrl+S was pressed, with Shift if `as_new`. Only the lowest screen is told."""

    def asks_before(self, leave: Callable[[], object]) -> bool:
        """If leaving would lose work, ask the user and return True. Call `leave` if they agree."""
        return False

    def update(self, seconds: float) -> None:
        """Let time pass. Covered screens are updated too, so check `is_top` before playing on."""

    def draw(self, surface: pygame.Surface) -> None:
        raise NotImplementedError

    def close(self) -> None:
        """The program is ending: save what must not be lost."""


class App:
    """The running game. It needs no window: give it any surface, and call `frame`."""

    def __init__(self, surface: pygame.Surface, preferences_path: Path | None = None) -> None:
        self.surface = surface  # it may be replaced between frames, by one of another size
        self.present: Callable[[], None] = lambda: None  # shows the surface during slow work
        self.screens: list[Screen] = []
        self.notice, self._notice_seconds = "", 0.0
        self.mouse: tuple[int, int] | None = None  # on the surface; None outside the window
        self._typing: bool | None = None  # what SDL was last told
        self._share_done: float | None = None
        self._catch_up = CatchUpLimit()
        self._collection: Callable[[], None] | None = None  # of garbage, before the next draw
        self._file = preferences_path and PreferencesFile(preferences_path)
        self.preferences, trouble = self._file.load() if self._file else (Preferences(), "")
        self.say(trouble)
        self.devices = Devices(self.preferences)
        self.sound = Sound()
        self.refused_assets: list[str] = []  # a message for each file that cannot be used
        self._apply_volume()

    def push(self, screen: Screen) -> None:
        self.screens.append(screen)

    def pop(self) -> None:
        self.screens.pop()
        self.devices.forget_presses()

    def pop_to(self, screen: Screen) -> None:
        while self.screens and not screen.is_top:
            self.pop()

    def ask_to_quit(self) -> None:
        if not self.screens[0].asks_before(self.quit):
            self.quit()

    def quit(self) -> None:
        if self.screens:
            try:
                while self.screens:
                    self.screens.pop().close()
            finally:
                self.keep_preferences()

    def say(self, notice: str) -> None:
        """Show a line for as long as it takes to read."""
        self.notice, self._notice_seconds = notice, min(1.5 + len(notice) / 18, LONGEST_NOTICE)

    def say_also(self, line: str) -> None:
        """Add a line to the notice that is showing, if there is one."""
        self.say(f"{self.notice}\n{line}".strip())

    def say_refused(self, error: LevelError) -> None:
        """Say why a level cannot be built as asked: it may need too many shapes, for example."""
        self.say(f"This level {error.cause}")

    def note_opened(self, file: LevelFile) -> None:
        """Put a file first in the Recent menu."""
        if not file.is_shipped:
            path, recent = str(file.path.absolute()), self.preferences.recent
            recent[:] = [path, *(other for other in recent if other != path)]
            self.keep_preferences()

    def use_assets(self, folder: Path) -> bool:
        """Use the pictures and sounds in a folder's `assets`. Return True if any has changed."""
        revision, refused = assets.revision, assets.use(folder)
        if refused != self.refused_assets:
            self.refused_assets = refused
            self.say_also("\n".join(refused))
        if has_changed := assets.revision != revision:
            self.sound = Sound()
            self._apply_volume()
        return has_changed

    def flip(self, setting: Toggle) -> None:
        setattr(self.preferences, setting, not getattr(self.preferences, setting))
        self.keep_preferences()

    def keep_preferences(self) -> None:
        self._apply_volume()
        try:
            if self._file:
                self._file.save(self.preferences)
        except LevelError as error:
            self.say(str(error))

    def frame(self, seconds: float, events: Iterable[pygame.event.Event] = ()) -> None:
        for event in events:
            if self.screens:
                self._dispatch(event)
        self._follow_typing()
        seconds, started = self._catch_up.allow(seconds), perf_counter()
        for screen in self.screens.copy():
            screen.update(seconds)
        self._catch_up.note(seconds, perf_counter() - started)
        if collection := self._collection:  # now, while any progress bar is still showing
            self._collection = None
            self.work("Freeing memory", collection)
        self._draw(seconds)

    def collect_soon(self) -> None:
        """Run the garbage collector before the next frame is drawn, to free a replaced World.

        At start-up there is no old World, so it only exempts what exists from later scans.
        """
        self._collection = _collect if self.screens else gc.freeze

    def collect_now(self) -> None:
        """Run the collection that `collect_soon` asked for, before a new World adds to its work."""
        if self._collection:
            self._collection()
            self._collection = gc.freeze

    def work(self, label: str, job: Callable[..., Result], *arguments: object) -> Result:
        """Do something that may be slow, such as building a World, and keep the window alive.

        The job runs on another thread while this one waits, so nothing else touches its data.
        """
        self._share_done, patience = None, PATIENCE
        gc.disable()  # building makes many objects and little garbage, so scans only waste time
        try:
            with ThreadPoolExecutor(1) as worker:
                outcome = worker.submit(job, *arguments)
                while not wait([outcome], patience).done:
                    widgets.progress_bar(self.surface, label, self._share_done)
                    pygame.event.pump()
                    self.present()
                    patience = 1 / 20
            return outcome.result()
        finally:
            if self._collection:  # one scan is due already, so spare the new objects a second
                gc.freeze()
            gc.enable()

    def progress(self, share: float) -> None:
        """Set the progress bar of the job that `work` is running, from 0 to 1."""
        self._share_done = share

    def _dispatch(self, event: pygame.event.Event) -> None:
        action, top = self.devices.translate(event), self.screens[-1]
        is_typed = top.typing and event.type == pygame.KEYDOWN
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.WINDOWLEAVE):
            self.mouse = event.dict.get("pos")
        elif event.type == pygame.WINDOWFOCUSGAINED:
            self._typing = None  # Windows can be told only while the window has the focus
        if event.type == pygame.QUIT:
            self.ask_to_quit()
        elif event.type == pygame.DROPFILE:
            self.screens[0].on_drop(Path(event.file))
        elif top.on_event(event) or is_typed:
            return
        elif event.type == pygame.KEYDOWN and has_ctrl(event) and key_name(event) == "s":
            self.screens[0].on_save(as_new=bool(event.mod & pygame.KMOD_SHIFT))
        elif action == "fullscreen":
            self.flip("fullscreen")
        elif action == "mute":
            self.say("Sound on" if self.preferences.muted else "Sound off")
            self.flip("muted")
        elif action:
            top.on_action(action)

    def _draw(self, seconds: float) -> None:
        lowest = max((i for i, screen in enumerate(self.screens) if screen.covers_all), default=0)
        for screen in self.screens[lowest:]:
            screen.draw(self.surface)
        self._notice_seconds -= seconds
        if self._notice_seconds <= 0:
            self.notice = ""
        if self.notice and self.screens:
            widgets.notice(self.surface, self.notice, top=self.screens[-1].notice_top)

    def _follow_typing(self) -> None:
        """Turn text input on only for a text field, or an input method would swallow keys."""
        typing = any(screen.typing for screen in self.screens[-1:])
        if typing != self._typing:
            self._typing = typing
            (pygame.key.start_text_input if typing else pygame.key.stop_text_input)()
            pygame.key.set_repeat(*KEY_REPEAT if typing else ())

    def _apply_volume(self) -> None:
        self.sound.set_volume(0 if self.preferences.muted else self.preferences.volume / 10)


def _collect() -> None:
    gc.unfreeze()
    gc.collect()
    gc.freeze()  # what is left lasts for the level, and need not be scanned in mid-jump
