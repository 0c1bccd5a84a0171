"""The real window, and the loop that paces an App in it."""

import warnings
from collections.abc import Callable

import pygame

from snagless.app.preferences import default_path
from snagless.app.shell import SIZE, App
from snagless.level import LevelError
from snagless.view.sprites import image

MOST_FRAMES_PER_SECOND = 240  # where the display gives no vertical sync
BLIND_DRIVERS = ("offscreen", "dummy")  # SDL falls back on these and shows nothing
NO_DISPLAY = (
    "there is no display to open a window on. These commands need none: check, export, replay, "
    "bench, compare --report DIR, and play --frames N --screenshot PNG"
)


def run(start: Callable[[App], object]) -> None:
    """Open the window, let `start` push the first screens, and loop until they are gone."""
    app = App(_open(), default_path(), present=pygame.display.flip)
    clock, fullscreen = pygame.time.Clock(), False
    try:
        start(app)
        while app.screens:
            if fullscreen != app.preferences.fullscreen:
                fullscreen = app.preferences.fullscreen
                _toggle_fullscreen(app)
            app.frame(clock.tick(MOST_FRAMES_PER_SECOND) / 1000, pygame.event.get())
            pygame.display.flip()
    finally:
        app.quit()  # even after Ctrl+C, so that unsaved work is kept


def _open() -> pygame.Surface:
    try:
        pygame.display.init()
    except pygame.error as error:
        raise LevelError("snagless", NO_DISPLAY) from error
    if pygame.display.get_driver() in BLIND_DRIVERS:
        raise LevelError("snagless", NO_DISPLAY)
    pygame.display.set_caption("Snagless")
    pygame.display.set_icon(image("icon"))
    with warnings.catch_warnings(action="ignore"):  # that a software renderer is slower
        return pygame.display.set_mode(SIZE, pygame.SCALED | pygame.RESIZABLE, vsync=1)


def _toggle_fullscreen(app: App) -> None:
    try:
        with warnings.catch_warnings(action="ignore"):
            pygame.display.toggle_fullscreen()
    except pygame.error as error:
        app.say(f"Cannot change to full screen: {error}")
