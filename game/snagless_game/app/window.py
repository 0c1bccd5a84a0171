"""The real window, and the loop that paces an App in it."""

import signal
import sys
import warnings
from collections.abc import Callable

import pygame

from snagless_game.app.preferences import default_path
from snagless_game.app.shell import SIZE, App
from snagless_game.level import LevelError
from snagless_game.view.sprites import image
from snagless_game.view.surfaces import black

MOST_FRAMES_PER_SECOND = 240  # where the display gives no vertical sync
BLIND_DRIVERS = ("offscreen", "dummy")  # SDL falls back on these and shows nothing
NO_DISPLAY = (
    "there is no display to open a window on. These commands need none: check, export, replay, "
    "bench, compare --report DIR, and play --frames N --screenshot PNG"
)


def run(start: Callable[[App], object]) -> None:
    """Open the window, let `start` push the first screens, and loop until they are gone."""
    _open(fullscreen=False)
    canvas = black(SIZE)

    def present() -> None:
        pygame.display.get_surface().blit(canvas, (0, 0))
        pygame.display.flip()

    app, clock, fullscreen = App(canvas, default_path(), present), pygame.time.Clock(), False
    if sys.platform != "win32":  # closing the terminal is another way to quit
        signal.signal(signal.SIGHUP, lambda *_: sys.exit(1))
    try:
        start(app)
        while app.screens:
            if fullscreen != app.preferences.fullscreen:
                fullscreen = app.preferences.fullscreen
                _open(fullscreen)
                app.devices.let_go()
            app.frame(clock.tick(MOST_FRAMES_PER_SECOND) / 1000, pygame.event.get())
            present()
    finally:
        app.quit()  # even after Ctrl+C, so that unsaved work is kept


def _open(fullscreen: bool) -> None:
    """Always a new window: with a software renderer, `toggle_fullscreen` loses the scaling."""
    pygame.display.quit()
    try:
        pygame.display.init()
    except pygame.error as error:
        raise LevelError("snagless", NO_DISPLAY) from error
    if pygame.display.get_driver() in BLIND_DRIVERS:
        raise LevelError("snagless", NO_DISPLAY)
    pygame.display.set_caption("Snagless")
    pygame.display.set_icon(image("icon"))
    flags = pygame.SCALED | (pygame.FULLSCREEN if fullscreen else pygame.RESIZABLE)
    with warnings.catch_warnings(action="ignore"):  # that a software renderer is slower
        pygame.display.set_mode(SIZE, flags, vsync=1)
